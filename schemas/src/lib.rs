//! Each game's tables, instructions and base-game ids, as data. Internal to modpacker: this API
//! changes without notice.
//!
//! A game is a folder beside this crate's `src`, which holds `game.toml` ([`Settings`]),
//! `tables.toml` ([`Table`]s), `ids.toml` ([`IdList`]s) and any number of [`Vocabulary`] files,
//! and `starter.txt`, the mod that `modpacker new` makes.

mod model;

use std::sync::LazyLock;

pub use model::{
    Field, FieldSet, Form, IdList, Media, Schema, Settings, Severity, Table, Type, Vocabulary,
};

/// Embeds a game's folder. It is parsed on first use, so a run pays for one game only.
macro_rules! game {
    ($name:literal $(, $vocabulary:literal)*) => {
        ($name, {
            static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema {
                name: $name,
                settings: embed!($name, "game"),
                tables: embed!($name, "tables"),
                ids: embed!($name, "ids"),
                starter: include_str!(concat!("../", $name, "/starter.txt")),
                vocabularies: [$(($vocabulary, embed!($name, $vocabulary))),*].into(),
            });
            &SCHEMA
        })
    };
}

macro_rules! embed {
    ($game:literal, $file:literal) => {
        toml::from_str(include_str!(concat!("../", $game, "/", $file, ".toml")))
            .unwrap_or_else(|error| panic!("schemas/{}/{}.toml: {error}", $game, $file))
    };
}

#[rustfmt::skip]
static SCHEMAS: &[(&str, &LazyLock<Schema>)] = &[
    game!("heartwood", "instructions", "functions", "variables"),
    game!("well-of-souls", "commands", "conditions", "objects", "item_classes"),
    game!("frosthaven"),
    game!("centauri", "event_types"),
    game!("heroquest", "keywords"),
];

/// The schema of the game that `--game` calls `name`.
pub fn of(name: &str) -> Option<&'static Schema> {
    SCHEMAS.iter().find(|(known, _)| *known == name).map(|(_, schema)| LazyLock::force(schema))
}
