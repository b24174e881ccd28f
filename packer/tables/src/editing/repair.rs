//! A key that is being typed has no value yet, and some parsers take it for no key without one.

use std::ops::Range;

use modpacker_core::syntax::{Document, Syntax};

use crate::parse::Format;

pub(super) struct Repair {
    pub text: String,
    /// The bytes of that which the document lacks.
    inserted: Range<usize>,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Repair {
    /// While a word is typed, only the digit that stands for the cursor is wanted.
    pub(super) fn of(document: &Document, format: Format) -> Option<Self> {
        let (text, cursor) = (document.text.text, &document.wanted);
        if text.get(cursor.clone()) != Some("0") {
            return None;
        }

        let before = text[..cursor.start].trim_end_matches(is_in_word);
        let after = text[cursor.end..].trim_start_matches(is_in_word);
        let line_start = before.rsplit('\n').next().unwrap_or_default();
        let starts_line = line_start.trim().is_empty();
        let ends_line = after.lines().next().unwrap_or_default().trim().is_empty();
        let missing = match format {
            // A list that is not indented holds records. Any other may hold plain words.
            Format::Yaml if ends_line && (starts_line || line_start == "- ") => ":",
            Format::Toml if ends_line && starts_line => " = 0",
            Format::Xml => missing_in_xml(before, after)?,
            _ => return None,
        };

        // A name in XML cannot start with a digit.
        let end = text.len() - after.len();
        let text = format!("{}x{}{missing}{after}", &text[..cursor.start], &text[cursor.end..end]);
        Some(Self { text, inserted: end..end + missing.len() })
    }

    /// Moves the tokens of the repaired text to their places in the document.
    pub(super) fn undo(&self, syntax: &mut Syntax) {
        let inserted = &self.inserted;
        let moved = |at: usize| at - (at.clamp(inserted.start, inserted.end) - inserted.start);
        for token in &mut syntax.tokens {
            token.range = moved(token.range.start)..moved(token.range.end);
        }
        syntax.tokens.retain(|token| !token.range.is_empty());
    }
}

/// What makes an element or an attribute of the word between `before` and `after`.
fn missing_in_xml(before: &str, after: &str) -> Option<&'static str> {
    let in_tag = &before[before.rfind('<')? + 1..];
    let is_in_quotes = ['"', '\''].iter().any(|quote| in_tag.matches(*quote).count() % 2 == 1);
    if in_tag.is_empty() {
        let is_closed = after.split('<').next().is_some_and(|rest| rest.contains('>'));
        Some(if is_closed { "" } else { "/>" })
    } else if in_tag.contains('>') || is_in_quotes || !in_tag.ends_with(char::is_whitespace) {
        None
    } else {
        Some(if after.trim_start().starts_with('=') { "" } else { "=''" })
    }
}
