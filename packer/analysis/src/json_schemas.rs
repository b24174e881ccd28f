//! JSON Schemas of `modpacker.toml`, and of a game file, for editors, and of the manifest.

use serde_json::{Value, json};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub fn config(games: &modpacker_core::Registry) -> Value {
    let mut schema = crate::config::json_schema(games);
    (schema["$schema"], schema["title"]) = (DRAFT.into(), "modpacker.toml".into());
    schema
}

pub fn game() -> Value {
    let mut schema = modpacker_tables::json_schema();
    (schema["$schema"], schema["title"]) = (DRAFT.into(), "A modpacker game file".into());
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
            "format": {"type": "integer", "minimum": 1, "maximum": modpacker_format::FORMAT},
            "name": {"type": "string"},
            "version": {"type": ["string", "null"]},
            "game": {"type": "string"},
            "schema": {"type": "integer", "description": "Record hashes can be compared only if this is equal."},
            "hash": hash,
            "files": map(json!({
                "type": "object",
                "required": ["blake3", "size"],
                "properties": {"blake3": hash, "size": {"type": "integer", "minimum": 0}, "lf": hash, "source": hash, "executable": {"type": "boolean"}},
            })),
            "records": map(map(hash.clone())),
            "large_tables": map(json!({
                "type": "object",
                "required": ["blake3", "records"],
                "properties": {"blake3": hash, "records": {"type": "integer", "minimum": 0}},
            })),
            "game_file": hash,
            "parts": map(hash.clone()),
        },
    })
}
