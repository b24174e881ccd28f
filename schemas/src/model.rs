//! What a schema file may say.

use indexmap::IndexMap;
use modpacker_format::Value;
use serde::{Deserialize, Serialize};

/// All that is known of one game as data.
#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    pub settings: Settings,
    pub tables: IndexMap<String, Table>,
    /// What the base game defines, by kind. A kind may be a table, or something that no mod defines.
    pub ids: IndexMap<String, IdList>,
    pub vocabularies: IndexMap<&'static str, Vocabulary>,
    pub(crate) starter: &'static str,
}

impl Schema {
    /// The paths and texts of a new mod. `{{name}}` and `{{guid:N}}` are still to be filled in.
    pub fn starter(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.starter.split("=== ").filter_map(|file| file.split_once('\n'))
    }

    /// What a modder calls one id of `kind`, which names a table or an id list.
    pub fn noun<'a>(&'a self, kind: &'a str) -> &'a str {
        let table = self.tables.get(kind).map(|table| table.noun.as_str());
        table.or_else(|| self.ids.get(kind)?.noun.as_deref()).unwrap_or(kind)
    }

    /// The one kind `name`, in the shape of [`Field::to`].
    ///
    /// # Panics
    /// If the schema has no such table or id list, which is a fault in the game's code.
    pub fn kind(&self, name: &str) -> &[String] {
        let table = self.tables.get_key_value(name).map(|(kind, _)| kind);
        let kind = table.or_else(|| Some(self.ids.get_key_value(name)?.0));
        std::slice::from_ref(kind.unwrap_or_else(|| panic!("the schema has no kind `{name}`")))
    }

    /// Every kind of id: the keys that `[known]` takes.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        let lists = self.ids.keys().filter(|kind| !self.tables.contains_key(*kind));
        self.tables.keys().chain(lists).map(String::as_str)
    }
}

/// `game.toml`: how the game's mods are handled as a whole.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: String,
    /// Raise it, once released, with any change that gives the same sources other records.
    pub version: u32,
    /// What `[files]` may call a text file, besides `text`.
    #[serde(default)]
    pub file_kinds: Vec<String>,
    /// Globs of files that this game's mods never ship.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// The game uploads from a `steam_uploads` folder, so every mod gets a bundle.
    #[serde(default)]
    pub workshop: bool,
    /// Decode JPEG, BMP and GIF in full. Otherwise their structure is checked; PNG is always decoded.
    #[serde(default)]
    pub decode_pictures: bool,
    /// How bad a broken picture or sound is where something uses it: an error unless given.
    pub broken_assets: Option<Severity>,
    /// An empty sound file is a way to get silence.
    #[serde(default)]
    pub empty_audio_is_silence: bool,
    /// Extensions of the files in which zero bytes throughout are an empty list.
    #[serde(default)]
    pub may_be_zeros: Vec<String>,
    /// The tables in `--base` are read, and their ids resolve. Otherwise only its files count.
    #[serde(default)]
    pub base_has_tables: bool,
    /// Versions are decimal numbers, such as 1.381, and not semver.
    #[serde(default)]
    pub decimal_version: bool,
    /// A file that the game itself rewrites for each release.
    pub version_file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    /// The gravest first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// Fields by name, in the order that the schema gives them.
pub type FieldSet = IndexMap<String, Field>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub doc: String,
    /// What a modder calls one record.
    pub noun: String,
    /// The field that holds the name that players see.
    pub display: Option<String>,
    /// Saved games or other mods may hold these ids, so removing one breaks them.
    #[serde(default)]
    pub saved: bool,
    /// Ids are row numbers, so a row under a new name may be something else altogether.
    #[serde(default)]
    pub numbered: bool,
    /// Its `display` is a line of prose or a title, so rewording that does not make it something else.
    #[serde(default)]
    pub captioned: bool,
    /// Records may share a name. Their ids are then `QUALIFIER:NAME`, which is our doing.
    #[serde(default)]
    pub namesakes: bool,
    /// How bad it is to define an id twice: an error unless given. The first definition counts.
    pub duplicates: Option<Severity>,
    #[serde(default)]
    pub fields: FieldSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Int,
    /// A number that may have a fraction.
    Number,
    Text,
    Bool,
    /// `{min, max}`, both whole.
    Range,
    /// One of `values`.
    Choice,
    /// The id of one of the kinds in `to`.
    Ref,
    /// The path of a shipped file.
    File,
    /// A map of the nested `fields`.
    Group,
    /// A shape that the game's own code builds, and `doc` describes.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Media {
    Picture,
    Audio,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    #[serde(rename = "type")]
    pub ty: Type,
    pub doc: String,
    /// Leaving it out is a finding.
    #[serde(default)]
    pub required: bool,
    /// The game refuses a breach of this field's limits, so that is an error and not a warning.
    #[serde(default)]
    pub strict: bool,
    /// The record holds a list of this type.
    #[serde(default)]
    pub list: bool,
    /// The key may be given again, and the record holds a list of all that were given.
    #[serde(default)]
    pub repeats: bool,
    /// We work it out; a modder cannot write it.
    #[serde(default)]
    pub derived: bool,
    pub default: Option<Value>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// How many items a list must have.
    pub len: Option<usize>,
    /// Where the game takes a shorter list too, how short it may be.
    pub min_len: Option<usize>,
    /// People write it, and the game does not read it.
    #[serde(default)]
    pub ignored: bool,
    /// For a list of groups, the fields that people know one item by.
    #[serde(default)]
    pub known_by: Vec<String>,
    /// For a choice, its words. For a ref, the words or numbers that are no id, such as `none`.
    #[serde(default)]
    pub values: Vec<String>,
    /// For a ref, the kinds of id that it may name, the usual one first.
    #[serde(default, deserialize_with = "one_or_many")]
    pub to: Vec<String>,
    /// For a file, what it must hold.
    pub media: Option<Media>,
    /// For a file that is named without them, the folder that it stands in and its extension.
    pub folder: Option<String>,
    pub extension: Option<String>,
    #[serde(default)]
    pub fields: FieldSet,
}

/// Ids that the base game defines. The forms of a vocabulary of the same name count among them.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdList {
    /// Where the list comes from, and what it lacks.
    pub doc: String,
    /// Needed where the kind is no table.
    pub noun: Option<String>,
    /// The source lists them all. An id that a partial list lacks is reported once, not at each use.
    pub whole: bool,
    #[serde(default)]
    pub ignore_case: bool,
    /// How bad an unknown id is, where that differs from its rule.
    pub severity: Option<Severity>,
    #[serde(default)]
    pub ids: Vec<String>,
    /// The list has next to none of them, so an id that it lacks is a note, unless it is near another.
    #[serde(default)]
    pub mostly_unlisted: bool,
    /// Those of `ids` that a source only uses in an example. They are the ground of no error.
    #[serde(default)]
    pub inferred: Vec<String>,
    /// Ids that follow a pattern but stand in no source. Using one is a note.
    #[serde(default)]
    pub guessed: Vec<String>,
}

/// Named things with fields that are no tables: instructions, functions, event types.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub title: String,
    pub doc: String,
    pub forms: IndexMap<String, Form>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub doc: String,
    /// A class that the vocabulary's `doc` explains.
    pub kind: Option<String>,
    /// For a shorthand, the long form that it stands for.
    pub means: Option<String>,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// No source states it, so it is the ground of no error.
    #[serde(default)]
    pub inferred: bool,
    /// Its arguments or parameters.
    #[serde(default)]
    pub fields: FieldSet,
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Kinds {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Kinds::deserialize(deserializer)? {
        Kinds::One(kind) => vec![kind],
        Kinds::Many(kinds) => kinds,
    })
}
