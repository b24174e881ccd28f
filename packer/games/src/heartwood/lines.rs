//! Lines and comments, which all of the game's files have in common.

use modpacker_core::rules::SYNTAX;
use modpacker_core::{Finding, Piece, shown};

use super::rules::TEXT_CUT_SHORT;

#[derive(Clone, Copy)]
pub(super) struct CodeLine<'a> {
    /// Trimmed, and without the comment.
    pub code: Piece<'a>,
    /// With its mark; empty if there is none.
    pub comment: Piece<'a>,
}

impl<'a> CodeLine<'a> {
    /// A comment mark inside a quoted string belongs to the string.
    pub(super) fn of_code(line: Piece<'a>) -> Self {
        let bytes = line.text.as_bytes();
        let mut at = memchr::memchr3(b'"', b'/', b'-', bytes).unwrap_or(bytes.len());
        let mut quotes_close = true;
        while at < bytes.len() && !is_comment_mark(&bytes[at..]) {
            if bytes[at] != b'"' || !quotes_close {
                at += 1;
            } else if let Some(length) = string_length(&line.text[at..]) {
                at += length;
            } else {
                quotes_close = false;
            }
        }
        Self::split(line, at)
    }

    /// In text for players, a quote is just a character.
    pub(super) fn of_text(line: Piece<'a>) -> Self {
        let bytes = line.text.as_bytes();
        Self::split(
            line,
            (0..bytes.len()).find(|&at| is_comment_mark(&bytes[at..])).unwrap_or(bytes.len()),
        )
    }

    fn split(line: Piece<'a>, at: usize) -> Self {
        let (code, comment) = line.split_at(at);
        Self { code: code.trim(), comment: comment.trim() }
    }

    /// Whether the comment starts right where `code` ends.
    pub(super) fn comment_touches(self, code: Piece) -> bool {
        let both = code.span.range().zip(self.comment.span.range());
        both.is_some_and(|(code, comment)| code.end == comment.start)
    }

    /// The comment up to a mark that follows a blank, which is plainly meant as one.
    pub(super) fn before_plain_comment(self) -> &'a str {
        let text = self.comment.text;
        let mut blanks = text.match_indices([' ', '\t']).map(|(at, _)| at);
        blanks
            .find(|at| is_comment_mark(&text.as_bytes()[at + 1..]))
            .map_or(text, |at| text[..at].trim_end())
    }

    /// For a line that ends in text for players: a finding, if its comment reads like more of it.
    pub(super) fn cut_short(self) -> Option<Finding> {
        let dropped = self.comment.text.trim_start_matches(['/', '-']);
        let mark = &self.comment.text[..self.comment.text.len() - dropped.len()];
        let touches = self.comment_touches(self.code);
        let ends_sentence = |text: &str| text.ends_with(['.', '!', '?', '"', '…', ')']);
        let goes_on = !ends_sentence(self.code.text)
            && (ends_sentence(dropped) && !dropped.ends_with(')') || self.code.text.ends_with(','));
        if dropped.trim().is_empty() || !(goes_on || touches && !ends_sentence(self.code.text)) {
            return None;
        }

        let message = format!(
            "`{}` starts a comment, so players never see `{}`",
            shown(mark),
            shown(dropped.trim())
        );
        Some(
            TEXT_CUT_SHORT
                .at(self.comment.span, message)
                .help("reword the text; if this is a comment, put it on a line of its own"),
        )
    }
}

/// Adds the fix, if `code` is a comment as other languages mark it. `#name` is a constant.
pub(super) fn with_comment_mark(finding: Finding, code: Piece) -> Finding {
    let (mark, rest) = code.until(|c| c != '#');
    if mark.is_empty() || !rest.text.chars().next().is_none_or(char::is_whitespace) {
        return finding;
    }
    finding.fix(mark.span, "//")
}

pub(super) fn is_comment_mark(bytes: &[u8]) -> bool {
    bytes.starts_with(b"//") || bytes.starts_with(b"---")
}

/// The length, quotes included, of the string that `line` starts with; `None` if it is not closed.
/// The guide does not say whether `\"` is an escape, so it is one unless that leaves the string open.
pub(super) fn string_length(line: &str) -> Option<usize> {
    /// More in one string are no text, and looking through them all for each would be slow.
    const ESCAPED_QUOTES: usize = 100;
    let mut quotes = line.match_indices('"').skip(1).map(|(at, _)| at);
    let unescaped =
        |at: &usize| line[..*at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
    quotes.clone().take(ESCAPED_QUOTES).find(unescaped).or_else(|| quotes.next()).map(|at| at + 1)
}

/// The text of a string, given what stands between its quotes.
pub(super) fn unescape(inside: &str) -> String {
    let mut text = String::with_capacity(inside.len());
    let mut chars = inside.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && matches!(next, 'n' | '"' | '\\')) {
            Some('n') => text.push('\n'),
            escaped => text.push(escaped.unwrap_or(c)),
        }
    }
    text
}

/// The lines of a table that say something. Dashes, and a spreadsheet's empty cells, do not.
pub(super) fn lines(text: Piece<'_>) -> impl Iterator<Item = CodeLine<'_>> {
    let filler =
        |c: char| c.is_whitespace() || matches!(c, '-' | '–' | '—' | ',' | ';' | '\u{feff}');
    text.lines().map(CodeLine::of_code).filter(move |line| !line.code.text.chars().all(filler))
}

/// A line's first word, whether a colon follows that, and the rest.
pub(super) type KeyAndValue<'a> = (Piece<'a>, bool, Piece<'a>);

#[inline]
pub(super) fn key_and_value(code: Piece<'_>) -> KeyAndValue<'_> {
    let (key, rest) = code.until(|c| c.is_whitespace() || c == ':' || c == '=');
    let rest = rest.trim();
    match rest.strip_prefix(":") {
        Some(value) => (key, true, cell(value).unwrap_or(value).trim()),
        None => (key, false, rest),
    }
}

/// The value, where a spreadsheet has saved it as a cell after that of its key.
fn cell(value: Piece<'_>) -> Option<Piece<'_>> {
    let separator = value.text.chars().next().filter(|c| matches!(c, ',' | ';'))?;
    let cell = value.text.trim_matches(separator);
    // Text for players may start with a separator of its own, as `;)` does.
    let starts_a_value = |c: char| c.is_alphanumeric() || matches!(c, '"' | '-' | '#');
    if cell.chars().next().is_none_or(starts_a_value) { Some(value.part(cell)) } else { None }
}

/// The one finding for a table that a spreadsheet has saved as CSV.
pub(super) fn saved_as_csv(text: Piece) -> Option<Finding> {
    let separator = lines(text).find_map(|line| {
        let value =
            line.code.split_at(key_and_value(line.code).0.text.len()).1.strip_prefix(":")?;
        cell(value).map(|_| value.split_at(1).0)
    })?;
    let message = format!(
        "a `{}` follows the colon, as when a spreadsheet saves a table as CSV",
        separator.text
    );
    Some(
        SYNTAX.at(separator.span, message).help(
            "the game may read it as part of the value: save the table as tab-separated text",
        ),
    )
}
