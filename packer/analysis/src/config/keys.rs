//! Every key of the config, once: how it is read, its JSON Schema, and its lines in a new mod.

use std::path::PathBuf;

use modpacker_core::Registry;
use serde_json::{Map, Value as Json, json};

use super::model::{Config, Include, Setting, Workshop};
use super::reader::{LEVELS, Reader, VISIBILITIES, Value};
use crate::rules::{self, BAD_CONFIG};

struct Key<T> {
    name: &'static str,
    doc: &'static str,
    /// The JSON Schema of its value.
    shape: fn(&Registry) -> Json,
    /// How a new mod's config shows it, if at all.
    example: &'static str,
    read: fn(&mut Reader, &Value, &mut T),
}

const KEYS: &[Key<Config>] = &[
    Key {
        name: "game",
        doc: "A game's name, if the files do not show which game it is; or the path of a game file, or of a pack that was built from one.",
        shape: |games| json!({"type": "string", "anyOf": [{"enum": games.names()}, {"pattern": "[./\\\\]"}]}),
        example: "",
        read: |reader, value, config| config.game = reader.game(value),
    },
    Key {
        name: "name",
        doc: "What the outputs are called. The default is the folder's name, or the one in the game's own files.",
        shape: text,
        example: "name = \"MyMod\"",
        read: |reader, value, config| config.name = reader.text(value),
    },
    Key {
        name: "version",
        doc: "Part of the outputs' names.",
        shape: |_| json!({"type": ["string", "number"]}),
        example: "version = \"0.1.0\"",
        read: |reader, value, config| config.version = reader.version(value),
    },
    Key {
        name: "encoding",
        doc: "The code page of text that is not Unicode.",
        shape: text,
        example: "encoding = \"windows-1251\"",
        read: |reader, value, config| config.encoding = reader.encoding(value),
    },
    Key {
        name: "members",
        doc: "Makes this folder a repository of the mods that these patterns match. They inherit its settings.",
        shape: texts,
        example: "",
        read: |reader, value, config| config.members = Some(reader.texts(value)),
    },
    Key {
        name: "exclude",
        doc: "Patterns of files that are not shipped, in addition to dot files, backups and art sources.",
        shape: texts,
        example: "exclude = [\"notes/**\"]",
        read: |reader, value, config| config.exclude = reader.globs(value),
    },
    Key {
        name: "executable",
        doc: "Patterns of files that get the executable bit, in addition to `#!` scripts and programs for Linux and macOS.",
        shape: texts,
        example: "",
        read: |reader, value, config| config.executable = reader.globs(value),
    },
    Key {
        name: "depends",
        doc: "Folders or packs whose ids may be used here. Their files are not shipped.",
        shape: texts,
        example: "depends = [\"../Commons\"]",
        read: |reader, value, config| config.depends = reader.paths(value),
    },
    Key {
        name: "include",
        doc: "Files from elsewhere, shipped as if they were in the mod.",
        shape: |games| json!({"type": "array", "items": table(INCLUDE_KEYS, games)}),
        example: "[[include]]\nfrom = \"../common-art\"\nto = \"art/shared\"",
        read: |reader, value, config| config.includes = includes(reader, value),
    },
    Key {
        name: "files",
        doc: "What each file is, by path or pattern, if its content does not show that.",
        shape: |games| json!({"type": "object", "additionalProperties": text(games)}),
        example: "[files]\n\"story-notes.txt\" = \"text\"",
        read: |reader, value, config| {
            config.files = reader.entries(value, |reader, kind| reader.text(kind))
        },
    },
    Key {
        name: "known",
        doc: "More ids of the base game, by kind. A function or an instruction may list its arguments: `has_item(item)`.",
        shape: |_| {
            let ids = json!({"type": "array", "items": {"type": ["string", "integer"]}});
            json!({"type": "object", "additionalProperties": ids})
        },
        example: "",
        read: |reader, value, config| {
            config.known = reader.entries(value, |reader, ids| Some(reader.ids(ids)))
        },
    },
    Key {
        name: "rules",
        doc: "A rule's level: allow, warn or deny. `modpacker explain` lists the rules.",
        shape: |games| {
            let level = json!({"enum": LEVELS.map(|(name, _)| name)});
            closed(
                rules::every(games)
                    .map(|(rule, _)| (rule.name, rule.explanation().0, level.clone())),
            )
        },
        example: "[rules]\nunknown-field = \"deny\"",
        read: |reader, value, config| config.rules = reader.rules(value).into_iter().collect(),
    },
    Key {
        name: "workshop",
        doc: "For uploads with steamcmd.",
        shape: |games| table(WORKSHOP_KEYS, games),
        example: "[workshop]\napp_id = 0\nitem_id = 0",
        read: |reader, value, config| {
            config.workshop =
                reader.table(value).map(|table| read_table(reader, table, WORKSHOP_KEYS));
        },
    },
];

/// An include as far as it could be read.
#[derive(Default)]
struct Draft {
    from: Option<Setting<PathBuf>>,
    to: String,
    only: Vec<Setting<String>>,
    is_faulty: bool,
}

const INCLUDE_KEYS: &[Key<Draft>] = &[
    Key {
        name: "from",
        doc: "A folder or a file.",
        shape: text,
        example: "",
        read: |reader, value, include| include.from = reader.path(value),
    },
    Key {
        name: "to",
        doc: "Where it goes in the mod. The default is the root.",
        shape: text,
        example: "",
        read: |reader, value, include| match reader.inside_the_mod(value) {
            Some(to) => include.to = to,
            None => include.is_faulty = true,
        },
    },
    Key {
        name: "only",
        doc: "Patterns of the files to take, relative to `from`.",
        shape: texts,
        example: "",
        read: |reader, value, include| include.only = reader.globs(value),
    },
];

const WORKSHOP_KEYS: &[Key<Workshop>] = &[
    Key {
        name: "app_id",
        doc: "The number in the address of the game's store page.",
        shape: steam_id,
        example: "",
        read: |reader, value, workshop| workshop.app_id = reader.steam_id(value),
    },
    Key {
        name: "item_id",
        doc: "The number in the address of the mod's Workshop page.",
        shape: steam_id,
        example: "",
        read: |reader, value, workshop| workshop.item_id = reader.steam_id(value),
    },
    Key {
        name: "title",
        doc: "Up to 128 bytes.",
        shape: text,
        example: "",
        read: |reader, value, workshop| workshop.title = reader.text(value),
    },
    Key {
        name: "description",
        doc: "Up to 7,999 bytes.",
        shape: text,
        example: "",
        read: |reader, value, workshop| workshop.description = reader.text(value),
    },
    Key {
        name: "visibility",
        doc: "Who may see the item: a word, or Steam's number for it.",
        shape: |_| {
            let numbers = (0..VISIBILITIES.len()).map(Json::from);
            json!({"enum": Vec::from_iter(VISIBILITIES.map(Json::from).into_iter().chain(numbers))})
        },
        example: "",
        read: |reader, value, workshop| workshop.visibility = reader.visibility(value),
    },
];

pub(super) fn read(reader: &mut Reader) -> Config {
    match toml::de::DeTable::parse(&reader.source.text) {
        Ok(table) => read_table(reader, table.get_ref(), KEYS),
        Err(error) => {
            reader.not_toml(&error);
            Config::default()
        }
    }
}

fn read_table<T: Default>(reader: &mut Reader, table: &toml::de::DeTable, keys: &[Key<T>]) -> T {
    let mut result = T::default();
    for (name, value) in table {
        match keys.iter().find(|key| key.name == name.get_ref()) {
            Some(key) => (key.read)(reader, value, &mut result),
            None => {
                let known: Vec<_> = keys.iter().map(|key| key.name).collect();
                reader.unknown("key", name.get_ref(), reader.place(name.span()), &known);
            }
        }
    }
    result
}

fn includes(reader: &mut Reader, value: &Value) -> Vec<Include> {
    if value.get_ref().is_table() {
        return include(reader, value).into_iter().collect();
    }
    reader.list(value).filter_map(|item| include(reader, item)).collect()
}

fn include(reader: &mut Reader, value: &Value) -> Option<Include> {
    let table = reader.table(value)?;
    let faults = reader.findings.len();
    let Draft { from, to, only, is_faulty } = read_table(reader, table, INCLUDE_KEYS);
    if from.is_none() && reader.findings.len() == faults {
        let message = "an include needs `from`, the folder or file to take";
        reader.findings.push(BAD_CONFIG.at(reader.place(value.span()), message));
    }
    Some(Include { from: from.filter(|_| !is_faulty)?, to, only })
}

fn text(_: &Registry) -> Json {
    json!({"type": "string"})
}

fn texts(games: &Registry) -> Json {
    json!({"type": "array", "items": text(games)})
}

fn steam_id(_: &Registry) -> Json {
    json!({"type": ["integer", "string"]})
}

fn table<T>(keys: &[Key<T>], games: &Registry) -> Json {
    closed(keys.iter().map(|key| (key.name, key.doc, (key.shape)(games))))
}

/// An object with these names, descriptions and shapes, and no others.
fn closed(properties: impl Iterator<Item = (&'static str, &'static str, Json)>) -> Json {
    let mut described = Map::new();
    for (name, doc, mut shape) in properties {
        shape["description"] = doc.into();
        described.insert(name.into(), shape);
    }
    json!({"type": "object", "additionalProperties": false, "properties": described})
}

pub(crate) fn json_schema(games: &Registry) -> Json {
    table(KEYS, games)
}

/// The config of a new mod. The keys that it does not set stand in comments.
pub fn starter(game: &str, with_version: bool) -> String {
    let mut text = format!(
        "# Settings for modpacker. Every line is optional, and this file is never shipped.\ngame = {}\n",
        Json::from(game)
    );
    for key in KEYS.iter().filter(|key| !key.example.is_empty()) {
        let comment = if with_version && key.name == "version" { "" } else { "# " };
        let mut lines = key.example.lines().map(|line| format!("{comment}{line}"));
        let gap = if key.example.starts_with('[') { "\n" } else { "" };
        text += &format!("{gap}{:31} # {}\n", lines.next().unwrap_or_default(), key.doc);
        text.extend(lines.map(|line| line + "\n"));
    }
    text
}
