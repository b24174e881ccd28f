//! The words that scripts are made of.

use modpacker_core::Piece;
use modpacker_core::schema::{Form, Schema};

use crate::heartwood::lines::key_and_value;

/// A form of the vocabulary `of`, with its name.
pub(super) fn form(
    schema: &'static Schema,
    of: &str,
    name: &str,
) -> Option<(&'static str, &'static Form)> {
    schema.vocabularies[of].forms.get_key_value(name).map(|(name, form)| (name.as_str(), form))
}

/// Whether a line looks like a line of script.
pub(in crate::heartwood) fn is_line(code: Piece, schema: &Schema) -> bool {
    let (word, colon, value) = key_and_value(code);
    let word = word.text.split(['(', '{']).next().unwrap_or_default();
    // A table's `name:` is plain text, and a script's is an expression.
    let known = schema.vocabularies["instructions"].forms.contains_key(word)
        && (word != "name" || !colon || value.text.starts_with('"'));
    known
        || schema.tables["events"].fields.contains_key(word)
        || code.text.starts_with(['@', '{', '}'])
}
