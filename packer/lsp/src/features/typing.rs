//! The syntax round the cursor, in the editor's latest text.

use std::ops::Range;

use modpacker_core::FileId;
use modpacker_core::syntax::Syntax;

use super::Query;
use crate::lines::Lines;

/// It goes in at the cursor, so that there is a word even where nothing is typed yet. A digit may
/// stand in any word or number of any game.
const PLACEHOLDER: char = '0';

pub(super) struct Typing<'a> {
    pub file: FileId,
    /// Of the editor's text.
    pub lines: Lines<'a>,
    pub cursor: usize,
    /// The same text with the placeholder, which `syntax` points into.
    pub text: String,
    pub syntax: Syntax<'a>,
}

impl<'a> Typing<'a> {
    pub(super) fn of(query: &Query<'a>) -> Option<Self> {
        let (file, analysis) = (query.file?, query.view.analysis);
        let open = query.documents.get(query.path).map(|document| document.text.as_str());
        let lines = Lines::new(open.or_else(|| Some(&analysis.source(file)?.text))?);
        let (cursor, mut text) = (lines.offset(query.params.position?), lines.text.to_owned());
        text.insert(cursor, PLACEHOLDER);
        let syntax = analysis.syntax(file, &text, cursor..cursor + 1);
        Some(Self { file, lines, cursor, text, syntax })
    }

    pub(super) fn follows_blank_line(&self) -> bool {
        self.text[..self.cursor].rsplit('\n').nth(1).is_none_or(|line| line.trim().is_empty())
    }

    pub(super) fn has_cursor(&self, range: &Range<usize>) -> bool {
        range.contains(&self.cursor)
    }
}
