//! What a game file says beyond the model that the built-in games have.

use std::ops::Range;

use crate::{ByName, FILES, Schema, Settings, Table};

#[derive(Debug)]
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
    pub sheet: Option<String>,
    /// The positions of the fields that make up an id. Without any, rows are numbered.
    pub id: Vec<usize>,
}

impl Schema {
    /// The title is the game's name, and stays for the rest of the process.
    pub fn of_game_file(title: &str, version: u32, tables: ByName<Table>, file: GameFile) -> Self {
        let Settings { decode_pictures, loads_any_file, .. } = FILES.settings;
        Self {
            name: String::from(title).leak(),
            settings: Settings {
                title: title.into(),
                version,
                decode_pictures,
                loads_any_file,
                ..Settings::default()
            },
            tables,
            ids: ByName::default(),
            vocabularies: ByName::default(),
            game_file: Some(file),
            starter: "",
            argument_types: Default::default(),
        }
    }
}
