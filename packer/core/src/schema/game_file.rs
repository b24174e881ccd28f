//! What a game file says beyond the model that the built-in games have.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use modpacker_format::internal::{Operation, Renamed, Shape};

use super::{ByName, Schema, Settings, Table, Types};
use crate::{CodePage, Tag};

#[derive(Debug, Default)]
pub struct GameFile {
    /// Decoded, and with LF line ends.
    pub text: String,
    /// Whether the files that its tables are read from ship too, if it says.
    pub ships_tables: Option<bool>,
    pub atlases: ByName<Atlas>,
    pub shipping: Shipping,
    pub types: Arc<Types>,
    pub translations: TranslationSettings,
    /// Whether any table has `renamed`, so that most games need not look up each id there.
    pub has_renamed_ids: bool,
    /// The ids that its defaults and its rules name.
    pub named_ids: Vec<NamedId>,
    /// Its tables as a pack describes them, once that has been asked for.
    pub shape: OnceLock<Arc<Shape>>,
}

#[derive(Clone, Debug)]
pub struct NamedId {
    /// Those that may have it.
    pub tables: &'static [String],
    pub id: String,
    /// Of the text that it stands in.
    pub at: Range<usize>,
    /// The table whose rule names it. `None` for a default.
    pub in_rule_of: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct TranslationSettings {
    /// The language of those of the game's own PO files that hold its texts under keys.
    pub source_language: Option<String>,
    /// The game's own, besides the usual ones.
    pub placeholders: Vec<regex_lite::Regex>,
    /// It has all the letters that the game can show.
    pub encoding: Option<CodePage>,
}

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
    /// It ships with the JSON that PixiJS and Phaser load.
    pub has_json: bool,
    /// By a pattern, which is among `files` too.
    pub sheets: ByName<Sheet>,
}

/// A picture that is a grid of frames.
#[derive(Debug, serde::Serialize)]
pub struct Sheet {
    /// The size of a cell.
    pub grid: (u32, u32),
    /// Around the cells, and between them.
    pub margin: u32,
    pub spacing: u32,
    /// Of each frame, in milliseconds.
    pub duration: u32,
    pub tags: Vec<Tag>,
}

/// What a release may leave out, and how large it may be.
#[derive(Debug, Default)]
pub struct Shipping {
    /// Patterns of the files that ship only if something uses them. As a table's.
    pub only_used: Vec<(String, Range<usize>)>,
    /// In bytes, with its place in the game file.
    pub budget: Option<(u64, Range<usize>)>,
    /// The folder in which the tables ship as JSON.
    pub json_folder: Option<String>,
}

/// Where a table's rows come from.
#[derive(Debug, Default)]
pub struct TableSource {
    /// Patterns from the mod's root, each with its place in the game file.
    pub files: Vec<(String, Range<usize>)>,
    /// Its sheets in a workbook, or its keys in JSON and TOML. Empty for the table's own name.
    pub sheets: Vec<String>,
    /// The keys that hold its records. One with dots may lead through several maps.
    pub at: Vec<String>,
    /// The usual extension of the format that its files have, where their own does not tell.
    pub format: Option<String>,
    pub layout: Option<MapLayout>,
    /// Its files may be those of Tiled or LDtk, whose objects are then its records.
    pub reads_maps: bool,
    /// It is `frames` or `animations`, and has no files.
    pub is_of_atlases: bool,
    /// Each key that a record must have to be one of this table's, with the values that will do.
    pub matches: ByName<Vec<String>>,
    /// How many rows under a header are not read.
    pub skip_rows: usize,
    /// A row without an id adds to the lists of the record above it.
    pub spans_rows: bool,
    /// The position of the field that takes all that is written for a record.
    pub value_field: Option<usize>,
    /// A list of ids gives a record for each.
    pub many_ids: bool,
    /// The ids that several records may have.
    pub repeated_ids: Vec<String>,
    /// The key that names a record's parents, and the other tables that those may be in.
    pub inherit: Option<String>,
    pub parent_tables: Vec<String>,
    /// The keys that say how a record differs from its parent, or from an earlier one.
    pub change_words: ByName<ChangeWord>,
    /// Something reads the fields of its finished records, and so of those that a mod builds on.
    pub is_read_back: bool,
    /// The positions of the fields that make up an id. Without any, rows are numbered.
    pub id: Vec<usize>,
    pub mods: Modding,
    /// Generated code has a constant for each id.
    pub has_constants: bool,
    /// The names that the table has had, and the present id for each earlier one.
    pub was: Vec<String>,
    pub renamed: Renamed,
}

/// What a mod's record does to an earlier one with its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Modding {
    #[default]
    Merge,
    Replace,
    /// A mod may have no records of the table.
    None,
}

impl Modding {
    /// In the order of the variants.
    pub const WORDS: [&str; 3] = ["merge", "replace", "none"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeWord {
    Operation(Operation),
    Unset,
    Replace,
    Delete,
    Template,
}

impl ChangeWord {
    /// Each with its name. A record writes `_` before that.
    pub const ALL: [(&str, Self); 8] = [
        ("add", Self::Operation(Operation::Add)),
        ("remove", Self::Operation(Operation::Remove)),
        ("increase", Self::Operation(Operation::Increase)),
        ("multiply", Self::Operation(Operation::Multiply)),
        ("unset", Self::Unset),
        ("replace", Self::Replace),
        ("delete", Self::Delete),
        ("template", Self::Template),
    ];
}

impl TableSource {
    /// Whether `key` says where a record belongs, or how it differs from its parent.
    pub fn is_about_record(&self, key: &str) -> bool {
        self.inherit.as_deref() == Some(key)
            || self.matches.contains_key(key)
            || self.change_words.contains_key(key)
    }
}

/// What a map in a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MapLayout {
    Record,
    /// Its keys are ids, and its values records.
    ById,
    /// The table's only record. A sheet has one of its fields in each row.
    Settings,
}

impl MapLayout {
    /// In the order of the variants.
    pub const WORDS: [&str; 3] = ["record", "by_id", "settings"];
}

impl Table {
    pub fn is_of_atlases(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.is_of_atlases)
    }
}

impl Schema {
    /// Whether atlases have added `table`. A game may have one of its own with such a name.
    pub fn is_of_atlases(&self, table: &str) -> bool {
        self.tables.get(table).is_some_and(Table::is_of_atlases)
    }

    /// The folder in which its tables ship as JSON, if they do.
    pub fn json_folder(&self) -> Option<&str> {
        self.game_file.as_ref()?.shipping.json_folder.as_deref()
    }

    pub fn types(&self) -> &Types {
        self.game_file.as_ref().map_or(Types::none(), |file| &file.types)
    }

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
