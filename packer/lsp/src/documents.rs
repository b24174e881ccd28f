//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::TextDocumentContentChangeEvent as Change;

use crate::lines::Lines;

/// By real path.
pub(crate) type Documents = BTreeMap<PathBuf, Document>;

#[derive(Clone)]
pub(crate) struct Document {
    /// With `\n` for each line end, as in an analysis.
    pub text: Arc<String>,
    pub version: i32,
    /// It was edited since it was saved, or has never been saved. Only then does it outlive its file.
    pub is_unsaved: bool,
    /// The editor has sent one, and may not count it as a line end.
    pub has_lone_cr: bool,
}

impl Document {
    pub(crate) fn new(text: &str, version: i32, is_unsaved: bool) -> Self {
        let has_lone_cr = has_lone_cr(text.as_bytes());
        Self { text: Arc::new(with_plain_line_ends(text)), version, is_unsaved, has_lone_cr }
    }

    pub(crate) fn apply(&mut self, change: &Change) {
        let (bytes, text) = match change {
            Change::TextDocumentContentChangePartial(part) => {
                (Lines::new(&self.text).bytes(part.range), &part.text)
            }
            Change::TextDocumentContentChangeWholeDocument(whole) => {
                self.has_lone_cr = false;
                (0..self.text.len(), &whole.text)
            }
        };
        Arc::make_mut(&mut self.text).replace_range(bytes, &with_plain_line_ends(text));
        self.has_lone_cr |= has_lone_cr(text.as_bytes());
        self.is_unsaved = true;
    }

    /// Whether the editor shows U+FFFD for letters of the file that has the bytes `saved`.
    pub(crate) fn is_garbled(&self, saved: &[u8]) -> bool {
        const MARK: &str = "\u{fffd}";
        let in_file = saved.windows(MARK.len()).filter(|bytes| *bytes == MARK.as_bytes());
        self.text.contains(MARK) && self.text.matches(MARK).count() > in_file.count()
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a carriage return stands without a line feed after it.
pub(crate) fn has_lone_cr(bytes: &[u8]) -> bool {
    // In UTF-16, a zero stands between the two.
    let mut after_each = bytes.split(|byte| *byte == b'\r').skip(1);
    after_each.any(|rest| !matches!(rest, [b'\n', ..] | [0, b'\n', ..]))
}
