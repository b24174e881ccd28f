//! JSON Schemas of `modpacker.toml`, for editors, and of the manifest.

use serde_json::{Map, Value, json};

use crate::config::{LEVELS, VISIBILITIES};
use crate::rules;

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

fn texts(description: &str) -> Value {
    json!({"type": "array", "items": {"type": "string"}, "description": description})
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

pub fn config() -> Value {
    let closed = |properties: Value| {
        json!({
            "type": "object",
            "additionalProperties": false,
            "properties": properties,
        })
    };
    let steam_id = |description| json!({"type": ["integer", "string"], "description": description});
    let visibilities: Vec<_> = VISIBILITIES
        .iter()
        .map(|name| json!(name))
        .chain((0..VISIBILITIES.len()).map(|number| json!(number)))
        .collect();
    let rule = |(rule, _): (&modpacker_games::Rule, _)| {
        (
            rule.name.into(),
            json!({"enum": LEVELS.map(|(name, _)| name), "description": rule.explanation().0}),
        )
    };
    let mut schema = closed(json!({
        "name": text("What the outputs are called. The default is the folder's \
             name, or the one in the game's own files."),
        "version": {"type": ["string", "number"], "description": "Part of the outputs' names."},
        "game": {"enum": modpacker_games::names(), "description": "Needed only where the files do not tell."},
        "encoding": text("The code page of text that is not Unicode, such as windows-1251."),
        "members": texts("Makes this folder a repository of the mods that these \
             patterns match. They inherit its settings."),
        "exclude": texts("Patterns of files that are not shipped."),
        "depends": texts("Folders or packs whose ids resolve. Their files are not shipped."),
        "include": {"type": "array", "description": "Files from elsewhere, shipped as if they stood in the mod.", "items": closed(json!({
            "from": text("A folder or a file."),
            "to": text("Where it stands in the mod. The default is the root."),
            "only": texts("Patterns, from `from`, of the files to take."),
        }))},
        "files": {"type": "object", "additionalProperties": {"type": "string"}, "description": "What each file is, by path or pattern."},
        "known": {"type": "object", "description": "More ids of the base game, by kind.",
            "additionalProperties": {"type": "array", "items": {"type": ["string", "integer"]}}},
        "rules": closed(rules::every().map(rule).collect::<Map<_, _>>().into()),
        "workshop": closed(json!({
            "app_id": steam_id("The number in the address of the game's store page."),
            "item_id": steam_id("The number in the address of the mod's Workshop page."),
            "title": text("Up to 128 bytes."),
            "description": text("Up to 7,999 bytes."),
            "visibility": {"enum": visibilities},
        })),
    }));
    (schema["$schema"], schema["title"]) = (DRAFT.into(), "modpacker.toml".into());
    schema
}

pub fn manifest() -> Value {
    let hash = json!({"type": "string", "pattern": "^[0-9a-f]{64}$"});
    let map = |of: Value| json!({"type": "object", "additionalProperties": of});
    json!({
        "$schema": DRAFT,
        "title": "A modpacker manifest",
        "type": "object",
        "required": ["format", "name", "version", "game", "schema", "hash", "files", "records"],
        "properties": {
            "format": {"const": modpacker_format::FORMAT},
            "name": {"type": "string"},
            "version": {"type": ["string", "null"]},
            "game": {"type": "string"},
            "schema": {"type": "integer", "description": "Record hashes compare only where this is equal."},
            "hash": hash,
            "files": map(json!({
                "type": "object",
                "required": ["blake3", "size"],
                "properties": {"blake3": hash, "size": {"type": "integer", "minimum": 0}, "lf": hash, "source": hash},
            })),
            "records": map(map(hash)),
        },
    })
}
