//! What each word of the tables and blocks is, for an editor.

use modpacker_core::Piece;
use modpacker_core::schema::{FieldSet, Schema, TypeName};

use super::blocks::{self, braces};
use super::classify::FileKind;
use super::lines::{CodeLine, key_and_value, lines};
use super::{script, values};
use crate::aliases::{Document, Key, Meaning, Syntax, Words};

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    let Document { text, schema, starts_in: Some(kind), .. } = *document else { return };
    match FileKind::declared(kind) {
        FileKind::Script => return script::mark(text, schema, syntax),
        FileKind::Blocks => mark_blocks(text, schema, syntax),
        FileKind::Entries(table) => mark_entries(text, table, schema, syntax),
        FileKind::Pairs(table) => {
            for (id, _, value) in lines(text).map(|line| key_and_value(line.code)) {
                syntax.add(id, Meaning::Definition(table));
                syntax.add(value, Meaning::Text);
            }
        }
        FileKind::Rewards => {
            for line in lines(text) {
                match key_and_value(line.code) {
                    (id, true, _) => syntax.add(id, Meaning::Definition("rewards")),
                    _ => mark_value(
                        Key::of(&schema.tables["rewards"].fields, "items"),
                        line.code,
                        syntax,
                    ),
                }
            }
        }
    }
    for line in text.lines() {
        syntax.add(CodeLine::of_code(line).comment, Meaning::Comment);
    }
}

pub(super) fn mark_value(key: Key, value: Piece, syntax: &mut Syntax) {
    match key.field.type_name() {
        TypeName::Text | TypeName::File => syntax.add(value.unquoted(), Meaning::Value(key)),
        TypeName::Bool => {
            syntax.add(value, Meaning::Value(key));
            syntax.add(value, Meaning::keyword(&["0", "1"]));
        }
        // A spell's line gives its id, and a status's its parts in order.
        TypeName::Group => {
            for (key, item) in Key::all(key.field.fields()).zip(values::items(value)) {
                mark_value(key, item, syntax);
            }
        }
        _ => values::items(value).for_each(|item| syntax.add(item.unquoted(), Meaning::Value(key))),
    }
}

/// Marks a `key: value` line, and gives its field.
fn mark_field(code: Piece, words: Words, syntax: &mut Syntax) -> Option<Key> {
    let (name, _, value) = key_and_value(code);
    syntax.add_key(name, Meaning::Word(words), ": ");
    let key = words.field(name.text)?;
    mark_value(key, value, syntax);
    Some(key)
}

fn words(fields: &'static FieldSet, record: Piece) -> Words {
    Words { fields: Some(fields), record: record.range().start, ..Words::default() }
}

fn mark_entries(text: Piece, table: &'static str, schema: &'static Schema, syntax: &mut Syntax) {
    let of_record =
        |start| Words { first_key: Some("id"), ..words(&schema.tables[table].fields, start) };
    let (mut record, mut group) = (of_record(text), Words::default());
    for CodeLine { code, .. } in lines(text) {
        let (name, _, value) = key_and_value(code);
        if name.text == "id" {
            record = of_record(code);
            syntax.add_key(name, Meaning::Word(record), ": ");
            syntax.add(value.first_word().0, Meaning::Definition(table));
        } else if let Some(setting) = code.strip_prefix(">") {
            mark_field(setting.trim(), group, syntax);
        } else if let Some(key) = mark_field(code, record, syntax) {
            group = words(key.field.fields(), code);
        }
    }
}

/// What stands between a pair of braces.
#[derive(Clone, Copy)]
enum Inside {
    Fields(Words),
    Items(Key),
}

fn mark_blocks(text: Piece, schema: &'static Schema, syntax: &mut Syntax) {
    // What the next `{` would open, if the text before it tells.
    let (mut open, mut next) = (Vec::new(), None);
    for braces::Token { piece, .. } in braces::tokens(text) {
        let (word, colon, id) = key_and_value(piece);
        let header = if !colon && open.len() < 2 { blocks::table_of(word.text) } else { None };
        match (piece.text, header, open.last().copied()) {
            ("{", _, above) => {
                let scenario = || Inside::Fields(words(&schema.tables["scenarios"].fields, piece));
                open.push(next.take().or(above).unwrap_or_else(scenario));
            }
            ("}", ..) => (_, next) = (open.pop(), None),
            (_, Some(table), _) => {
                syntax.add(word, Meaning::keyword(&blocks::WORDS));
                syntax.add(id, Meaning::Definition(table));
                next = Some(Inside::Fields(words(&schema.tables[table].fields, piece)));
                open.clear();
            }
            (_, _, None) => syntax.add(word, Meaning::keyword(&blocks::WORDS)),
            (_, _, Some(Inside::Items(key))) => mark_value(key, piece, syntax),
            (_, _, Some(Inside::Fields(fields))) => {
                next = mark_field(piece, fields, syntax).map(|key| match key.field.type_name() {
                    TypeName::Group => Inside::Fields(words(key.field.fields(), piece)),
                    _ => Inside::Items(key),
                });
            }
        }
    }
}
