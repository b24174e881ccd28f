//! What a game file says beyond the model that the built-in games have.

use std::ops::Range;

use super::{ByName, Schema, Settings, Table};

#[derive(Debug, Default)]
pub struct GameFile {
    /// Decoded, and with LF line ends.
    pub text: String,
    /// Whether the files that its tables are read from ship too, if it says.
    pub ships_tables: Option<bool>,
    pub atlases: ByName<Atlas>,
}

/// The table that atlases add.
pub const FRAMES: &str = "frames";

/// Pictures that are packed onto a few pages. All sizes are in pixels.
#[derive(Debug)]
pub struct Atlas {
    /// As a table's.
    pub files: Vec<(String, Range<usize>)>,
    pub max_size: u32,
    pub padding: u32,
    pub extrude: u32,
    pub trim: bool,
    pub power_of_two: bool,
    pub ship_sources: bool,
}

/// Where a table's rows come from.
#[derive(Debug, Default)]
pub struct TableSource {
    /// Patterns from the mod's root, each with its place in the game file.
    pub files: Vec<(String, Range<usize>)>,
    /// Its sheets in a workbook, or its keys in JSON and TOML. Empty for the table's own name.
    pub sheets: Vec<String>,
    pub layout: Option<MapLayout>,
    /// The positions of the fields that make up an id. Without any, rows are numbered.
    pub id: Vec<usize>,
}

/// What a map in JSON or TOML is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MapLayout {
    Record,
    /// Its keys are ids, and its values records.
    ById,
}

impl MapLayout {
    /// In the order of the variants.
    pub const WORDS: [&str; 2] = ["record", "by_id"];
}

impl Schema {
    /// A game whose own code loads packs. Without a game file, it has no tables.
    pub fn of_own_game(
        name: &str,
        settings: Settings,
        tables: ByName<Table>,
        game_file: Option<GameFile>,
    ) -> Self {
        let mut schema = Self {
            name: crate::intern::name(name),
            settings: Settings { decode_pictures: true, loads_any_file: true, ..settings },
            tables,
            ids: ByName::default(),
            vocabularies: ByName::default(),
            game_file,
            starter: "",
            argument_types: Default::default(),
        };
        schema.name_tables();
        schema
    }
}
