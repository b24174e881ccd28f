//! The words that scripts are made of.

use modpacker_core::Piece;
use modpacker_core::schema::{Form, Schema};

use crate::heartwood::lines::KeyAndValue;
use crate::heartwood::words::Word;

/// A form of the vocabulary `of`, with its name.
pub(super) fn form(
    schema: &'static Schema,
    of: &str,
    name: &str,
) -> Option<(&'static str, &'static Form)> {
    schema.vocabularies[of].forms.get_key_value(name).map(|(name, form)| (name.as_str(), form))
}

/// Whether a line, which has these parts, looks like a line of script.
pub(in crate::heartwood) fn is_line(code: Piece, (key, colon, value): KeyAndValue) -> bool {
    let key = key.until(|c| c == '(' || c == '{').0.text;
    let word = Word::of(key);
    // A table's `name:` is plain text, and a script's is an expression.
    let known = word.is_instruction && (key != "name" || !colon || value.text.starts_with('"'));
    known || word.is_attribute || code.text.starts_with(['@', '{', '}'])
}
