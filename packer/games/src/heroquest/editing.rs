//! What each word of HeroScribe's XML is, for an editor. A tag that is still being typed ends at
//! the next `<`.

use modpacker_core::Piece;
use modpacker_core::schema::{FieldSet, Schema};

use crate::aliases::{Document, Key, Meaning, Syntax};

const IN_QUEST: &[&str] = &[
    "quest",
    "board",
    "dark",
    "object",
    "bridge",
    "title",
    "subtitle",
    "speech",
    "questtext",
    "note",
    "notes",
    "mark",
    "wanderingmonster",
    "monster",
    "monsterstat",
];
const IN_LIST: &[&str] =
    &["objectList", "kind", "board", "corridor", "object", "icon", "note", "monsterstat"];

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    let (mut rest, mut is_in_list) = (document.text, false);
    loop {
        rest = rest.until(|c| c == '<').1;
        if rest.text.starts_with("<!--") {
            let comment;
            (comment, rest) =
                rest.split_at(rest.text.find("-->").map_or(rest.text.len(), |at| at + 3));
            syntax.add(comment, Meaning::Comment);
            continue;
        }
        let Some(tag) = rest.strip_prefix("<") else { return };
        let (name, attributes) = tag.strip_prefix("/").unwrap_or(tag).until(|c| !is_name(c));
        is_in_list = name.text == "objectList" || is_in_list && name.text != "quest";
        syntax.add(name, Meaning::keyword(if is_in_list { IN_LIST } else { IN_QUEST }));
        rest = mark_attributes(name, attributes, is_in_list, document.schema, syntax);
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | ':')
}

/// The table or the group that an element's attributes belong to.
fn fields_of(
    element: &str,
    is_in_list: bool,
    schema: &'static Schema,
) -> Option<&'static FieldSet> {
    let (table, groups): (_, &[&str]) = match (element, is_in_list) {
        ("monsterstat", _) => ("monsters", &[]),
        ("quest", _) => ("quests", &[]),
        ("dark", false) => ("quests", &["boards", "dark"]),
        ("object", false) => ("quests", &["boards", "objects"]),
        ("bridge", false) => ("quests", &["bridges"]),
        ("objectList", _) => ("icon_lists", &[]),
        ("kind", true) => ("kinds", &[]),
        ("board", true) => ("boards", &[]),
        ("corridor", true) => ("boards", &["corridors"]),
        ("object", true) => ("icons", &[]),
        ("icon", true) => ("icons", &["icons"]),
        _ => return None,
    };
    Some(groups.iter().fold(&schema.tables[table].fields, |fields, group| fields[*group].fields()))
}

/// Gives what follows the tag.
fn mark_attributes<'a>(
    element: Piece,
    mut rest: Piece<'a>,
    is_in_list: bool,
    schema: &'static Schema,
    syntax: &mut Syntax,
) -> Piece<'a> {
    let fields = fields_of(element.text, is_in_list, schema);
    loop {
        let name;
        (name, rest) =
            rest.until(|c| is_name(c) || matches!(c, '<' | '>')).1.until(|c| !is_name(c));
        if name.is_empty() {
            return rest;
        }
        if let Some(fields) = fields {
            syntax.add_key(name, Meaning::field(fields, element.range().start), "=");
        }

        let Some(written) = rest.trim_start().strip_prefix("=").map(Piece::trim_start) else {
            continue;
        };
        let quote = written.text.chars().next().filter(|c| matches!(c, '"' | '\''));
        let value;
        (value, rest) = match quote {
            Some(quote) => written.split_at(1).1.until(|c| c == quote || c == '<'),
            None => written.until(|c| !is_name(c)),
        };
        let meaning = match fields.and_then(|fields| Key::find(fields, name.text)) {
            Some(key) => Meaning::Value(key),
            None if element.text == "monster" && name.text == "id" => Meaning::Name("icons"),
            None => continue,
        };
        syntax.add_bare(value, meaning, quote.is_none());
    }
}
