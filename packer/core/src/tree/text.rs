//! Places and faults in a text that is being parsed.

use std::ops::Range;

use crate::rules::SYNTAX;
use crate::spelling::is_curly;
use crate::{Finding, Piece, Span};

/// A text that is being parsed. In a cell it may differ from what stands in the file, and then all
/// of it has the cell's span.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub Piece<'a>);

impl Text<'_> {
    #[inline]
    pub fn span(self, part: Range<usize>) -> Span {
        let Piece { text, span } = self.0;
        match span.range() {
            Some(whole) if whole.len() == text.len() && text.get(part.clone()).is_some() => {
                span.file.span(whole.start + part.start..whole.start + part.end)
            }
            _ => span,
        }
    }

    pub fn fault(self, format: &str, why: &str, at: Range<usize>) -> Box<Finding> {
        let text = self.0.text;
        let (before, after) = text.split_at_checked(at.start).unwrap_or((text, ""));
        let line =
            [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default);
        let at = if text.get(at.clone()).is_some() { at } else { before.len()..before.len() };
        let finding = SYNTAX.at(self.span(at), format!("this is not valid {format}: {why}"));
        Box::new(if text.starts_with("{\\rtf") {
            finding.help("this is a rich-text document: save it as plain text")
        } else if line.iter().any(|part| part.contains(|c| is_curly(c) || "‘’".contains(c))) {
            finding.help("the line has curly quotes, as word processors write them: use plain `\"`")
        } else if line.iter().any(|part| part.contains("```")) {
            finding
                .help("this is a code fence from a chat or a forum: remove the lines of backticks")
        } else if line.iter().any(|part| part.contains('\u{a0}')) {
            finding
                .help("the line has a non-breaking space (U+00A0): type a plain one in its place")
        } else if line.iter().any(|part| part.contains('\\')) {
            finding.help("a backslash starts an escape between double quotes: write paths with `/`")
        } else {
            finding
        })
    }
}
