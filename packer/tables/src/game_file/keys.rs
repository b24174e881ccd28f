//! Every key of a game file, once: what it takes, and what it means. This gives both the check of
//! a file's shape and its JSON Schema.

use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::{Findings, a, one_of, shown};
use serde_json::{Map, Value as Json, json};

use super::super::node::{Kind, Node};

pub(super) const TYPES: [&str; 10] =
    ["int", "number", "text", "bool", "range", "choice", "ref", "file", "group", "data"];
const ROLES: [&str; 7] = ["gives", "sells", "drops", "takes", "tests", "fight", "mentions"];

#[derive(Clone, Copy)]
enum Shape {
    Text,
    /// One text, or a list of them.
    Texts,
    /// A list of texts or whole numbers.
    Words,
    Word(&'static [&'static str]),
    Flag,
    Number,
    Count,
    /// `[width, height]`.
    Size,
    Any,
    /// Things of this kind, by name.
    Each(Section),
}

#[derive(Clone, Copy)]
enum Section {
    Game,
    Table,
    Field,
    Atlas,
}

struct Key {
    name: &'static str,
    shape: Shape,
    doc: &'static str,
    /// For a key of a field, the types that take it. Empty for all.
    types: &'static [&'static str],
}

const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, types: &[] }
}

impl Key {
    const fn of(self, types: &'static [&'static str]) -> Self {
        Self { types, ..self }
    }
}

const GAME: &[Key] = &[
    key("title", Shape::Text, "The game's name. A mod is for the game whose title its pack holds."),
    key(
        "version",
        Shape::Count,
        "A number of your own for this game file. Packs hold it as `schema`.",
    ),
    key(
        "ship_tables",
        Shape::Flag,
        "Whether the tables' own files ship beside their records. By default, all but workbooks do.",
    ),
    key("tables", Shape::Each(Section::Table), "The tables, by name."),
    key(
        "atlases",
        Shape::Each(Section::Atlas),
        "The atlases, by name. They add the table `frames`.",
    ),
];

const TABLE: &[Key] = &[
    key(
        "files",
        Shape::Texts,
        "Paths or patterns, relative to the mod's folder: .csv, .tsv, .xlsx, .ods, .json or .toml.",
    ),
    key(
        "sheet",
        Shape::Text,
        "Its sheet in a workbook, or its key in JSON or TOML, if that is not the table's name.",
    ),
    key(
        "id",
        Shape::Texts,
        "The field that tells records apart, or a list of fields. Without it, rows are numbered.",
    ),
    key("display", Shape::Text, "The field that holds the name that players see."),
    key("noun", Shape::Text, "What one record is called in messages."),
    key("doc", Shape::Text, "What the table holds."),
    key(
        "internal",
        Shape::Flag,
        "Players do not know these records, so a change note only counts them.",
    ),
    key("saved", Shape::Flag, "Saved games hold these ids, so removing one is a breaking change."),
    key("fields", Shape::Each(Section::Field), "The fields, by name."),
];

const ATLAS: &[Key] = &[
    key("files", Shape::Texts, "Paths or patterns of pictures, relative to the mod's folder."),
    key("max_size", Shape::Count, "The greatest width and height of a page. The default is 2048."),
    key("padding", Shape::Count, "Empty pixels between pictures. The default is 1."),
    key(
        "extrude",
        Shape::Count,
        "How far each picture's edge is repeated outwards. The default is 1.",
    ),
    key("trim", Shape::Flag, "Whether transparent borders are cut off. The default is true."),
    key("power_of_two", Shape::Flag, "Makes each side of a page a power of two."),
    key("ship_sources", Shape::Flag, "Ships the pictures' own files too."),
];

const NUMBERS: &[&str] = &["int", "number", "range"];

const FIELD: &[Key] = &[
    key("type", Shape::Word(&TYPES), "What it holds. `data` is anything at all."),
    key("doc", Shape::Text, "What it means."),
    key("label", Shape::Text, "What a change note calls it, if not by its name."),
    key("required", Shape::Flag, "Every record must have it."),
    key("default", Shape::Any, "Its value where it is left out."),
    key("unique", Shape::Flag, "No two records may have the same value."),
    key("list", Shape::Flag, "It holds a list of this type. In a cell: `fly|reed`."),
    key("len", Shape::Count, "How many items the list must have."),
    key("min_len", Shape::Count, "The fewest items that the list may have."),
    key("max_len", Shape::Count, "The most items that the list may have."),
    key("min", Shape::Number, "The lowest value.").of(NUMBERS),
    key("max", Shape::Number, "The highest value.").of(NUMBERS),
    key(
        "values",
        Shape::Words,
        "For a choice, its words. For a ref, the words that are not ids, such as `none`.",
    )
    .of(&["choice", "ref"]),
    key(
        "to",
        Shape::Texts,
        "The table whose ids it holds, or a list of tables. The first that has the id counts.",
    )
    .of(&["ref"]),
    key("role", Shape::Word(&ROLES), "What `where` calls this use of an id.").of(&["ref"]),
    key("media", Shape::Word(&["picture", "audio"]), "What the file must hold.").of(&["file"]),
    key("size", Shape::Size, "The width and the height that the picture must have.").of(&["file"]),
    key("max_size", Shape::Size, "The greatest width and height that the picture may have.")
        .of(&["file"]),
    key("folder", Shape::Text, "The folder that the written paths are relative to.").of(&["file"]),
    key("extension", Shape::Text, "The extension, where paths are written without it.")
        .of(&["file"]),
    key("may_be_absent", Shape::Flag, "The file need not exist.").of(&["file"]),
    key("fields", Shape::Each(Section::Field), "The group's own fields, by name.").of(&["group"]),
    key(
        "known_by",
        Shape::Texts,
        "For a list of groups, the fields by which `diff` names an item.",
    )
    .of(&["group"]),
];

impl Section {
    fn keys(self) -> &'static [Key] {
        [GAME, TABLE, FIELD, ATLAS][self as usize]
    }

    fn name(self) -> &'static str {
        ["game", "table", "field", "atlas"][self as usize]
    }

    fn required(self) -> &'static [&'static str] {
        [&[][..], &["files", "fields"], &["type"], &["files"]][self as usize]
    }
}

/// Reports each key that is unknown, missing, or has a value of the wrong shape.
pub(super) fn check(root: &Node, findings: &mut Findings) {
    check_section(Section::Game, root, root.span, findings);
}

fn check_section(
    section: Section,
    node: &Node,
    named_at: modpacker_core::Span,
    findings: &mut Findings,
) {
    let Some(members) = node.members() else {
        let finding =
            BAD_GAME_FILE.at(node.span, format!("{} needs keys of its own", a(section.name())));
        return findings.push(finding.help(match (section, node.text()) {
            (Section::Field, Some(ty)) if TYPES.contains(&ty) => {
                format!("write `{{ type = \"{ty}\" }}`")
            }
            _ => format!("give it {}", one_of(section.required())),
        }));
    };
    let (keys, mut meant) = (section.keys(), Vec::new());
    let ty = node.get("type").and_then(Node::text).filter(|ty| TYPES.contains(ty));
    for member in members {
        let Some(key) = keys.iter().find(|key| key.name == member.name) else {
            let message = format!("{} has no key `{}`", a(section.name()), shown(&member.name));
            let names = keys.iter().map(|key| key.name);
            let finding = BAD_GAME_FILE.at(member.at, message).suggest_among(&member.name, names);
            meant.extend(finding.meant.clone());
            findings.push(finding);
            continue;
        };
        if let Some(ty) = ty.filter(|ty| !key.types.is_empty() && !key.types.contains(ty)) {
            let message =
                format!("`{}` is for the type {}, and not `{ty}`", key.name, one_of(key.types));
            findings
                .push(BAD_GAME_FILE.at(member.at, message).help("remove it, or change the type"));
        }
        check_value(key, &member.value, findings);
    }
    let is_missing = |name: &str| node.get(name).is_none() && !meant.iter().any(|it| **it == *name);
    for key in
        keys.iter().filter(|key| section.required().contains(&key.name) && is_missing(key.name))
    {
        let message = format!("this {} needs `{}`", section.name(), key.name);
        findings.push(BAD_GAME_FILE.at(named_at, message).help(key.doc));
    }
}

fn check_value(key: &Key, node: &Node, findings: &mut Findings) {
    let is_text = |node: &Node| matches!(node.kind, Kind::Text(_));
    let is_count = |node: &Node| node.value().as_int().is_some_and(|it| u32::try_from(it).is_ok());
    let is_word = |node: &Node| is_text(node) || node.value().as_int().is_some();
    let all =
        |fits: &dyn Fn(&Node) -> bool| node.items().is_some_and(|items| items.iter().all(fits));
    let wanted = match (key.shape, node.members()) {
        (Shape::Each(section), Some(members)) => {
            return members
                .iter()
                .for_each(|it| check_section(section, &it.value, it.at, findings));
        }
        (Shape::Word(words), _) if is_text(node) => {
            let word = node.text().unwrap_or_default();
            if !words.contains(&word) {
                let finding = BAD_GAME_FILE
                    .at(node.span, format!("`{}` cannot be `{}`", key.name, shown(word)));
                findings.push(match our_word_for(word).filter(|ours| words.contains(ours)) {
                    Some(ours) => finding.suggest(Some(ours)),
                    None => finding.suggest_among(word, words.iter().copied()),
                });
            }
            return;
        }
        (Shape::Each(_), None) => "a section for each name",
        (Shape::Text | Shape::Word(_), _) if !is_text(node) => "text in quotes",
        (Shape::Texts, _) if !is_text(node) && !all(&is_text) => {
            "text in quotes, or a list of texts"
        }
        (Shape::Words, _) if !all(&is_word) => "a list of words in quotes",
        (Shape::Flag, _) if !matches!(node.kind, Kind::Bool(_)) => "`true` or `false`",
        (Shape::Number, _) if node.value().as_float().is_none() => "a number",
        (Shape::Count, _) if !is_count(node) => "a whole number that is not below 0",
        (Shape::Size, _) if !all(&is_count) || node.items().is_some_and(|it| it.len() != 2) => {
            "`[width, height]`"
        }
        _ => return,
    };
    findings.push(BAD_GAME_FILE.at(node.span, format!("`{}` takes {wanted}", key.name)));
}

/// What programming languages and other tools call our types.
fn our_word_for(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "string" | "str" => "text",
        "integer" | "long" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" => "int",
        "float" | "double" | "decimal" | "f32" | "f64" => "number",
        "boolean" => "bool",
        "enum" => "choice",
        "reference" | "id" => "ref",
        "path" => "file",
        "object" | "struct" | "table" => "group",
        "any" | "json" => "data",
        "image" | "texture" | "sprite" => "picture",
        "sound" | "music" => "audio",
        _ => return None,
    })
}

pub fn json_schema() -> Json {
    let mut schema = section_schema(Section::Game);
    for section in [Section::Table, Section::Field, Section::Atlas] {
        schema["definitions"][section.name()] = section_schema(section);
    }
    schema
}

fn section_schema(section: Section) -> Json {
    let count = json!({"type": "integer", "minimum": 0});
    let mut properties = Map::new();
    for key in section.keys() {
        let mut shape = match key.shape {
            Shape::Text => json!({"type": "string"}),
            Shape::Texts => json!({"type": ["string", "array"], "items": {"type": "string"}}),
            Shape::Words => json!({"type": "array", "items": {"type": ["string", "integer"]}}),
            Shape::Word(words) => json!({"enum": words}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Number => json!({"type": "number"}),
            Shape::Count => count.clone(),
            Shape::Size => json!({"type": "array", "items": count, "minItems": 2, "maxItems": 2}),
            Shape::Any => json!({}),
            Shape::Each(inner) => {
                let each = json!({"$ref": format!("#/definitions/{}", inner.name())});
                json!({"type": "object", "additionalProperties": each})
            }
        };
        shape["description"] = key.doc.into();
        properties.insert(key.name.into(), shape);
    }
    json!({"type": "object", "additionalProperties": false, "required": section.required(), "properties": properties})
}
