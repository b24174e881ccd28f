//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use crate::lines::{Lines, TextRange};

/// By real path.
pub(crate) type Documents = BTreeMap<PathBuf, Document>;

#[derive(Clone)]
pub(crate) struct Document {
    /// With `\n` for each line end, as in an analysis.
    pub text: Arc<String>,
    pub version: i64,
    /// It was edited since it was saved, or has never been saved. Only then does it outlive its file.
    pub is_unsaved: bool,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    /// `None` for all of the text.
    range: Option<TextRange>,
    text: String,
}

pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Document {
    pub(crate) fn apply(&mut self, change: &Change) {
        let all = 0..self.text.len();
        let bytes = change.range.map_or(all, |range| Lines::new(&self.text).bytes(range));
        Arc::make_mut(&mut self.text).replace_range(bytes, &with_plain_line_ends(&change.text));
        self.is_unsaved = true;
    }
}
