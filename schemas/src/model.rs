//! What a schema file may say.

use std::sync::OnceLock;

use indexmap::IndexMap;
use modpacker_format::Value;
use serde::{Deserialize, Serialize};

use crate::game_file::{GameFile, TableSource};
use crate::scripts::{Effect, Flow, Scripts};

/// All that is known of one game as data.
#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    pub settings: Settings,
    pub tables: ByName<Table>,
    /// What the base game defines, by kind. A kind may be a table, or something that no mod defines.
    pub ids: ByName<IdList>,
    pub vocabularies: ByName<Vocabulary>,
    /// `None` for a game that is built in.
    pub game_file: Option<GameFile>,
    pub(crate) starter: &'static str,
    pub(crate) argument_types: OnceLock<FieldSet>,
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

    /// What `[known]` may call the type of an argument: a plain type, or the noun of a kind of id.
    pub fn argument_types(&self) -> &FieldSet {
        self.argument_types.get_or_init(|| {
            let field = |ty, to: &[&str], doc: &str| Field {
                ty,
                to: to.iter().map(|kind| kind.to_string()).collect(),
                required: true,
                doc: doc.into(),
                ..Field::default()
            };
            let plain = [
                ("int", field(Type::Int, &[], "A whole number.")),
                ("text", field(Type::Text, &[], "A text.")),
                ("any", field(Type::Data, &[], "Any value.")),
            ];
            let ids =
                self.kinds().map(|kind| (self.noun(kind), field(Type::Ref, &[kind], "An id.")));
            plain.into_iter().chain(ids).map(|(name, field)| (name.into(), field)).collect()
        })
    }

    /// Every kind of id: the keys that `[known]` takes.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        let lists = self.ids.keys().filter(|kind| !self.tables.contains_key(*kind));
        self.tables.keys().chain(lists).map(String::as_str)
    }
}

/// `game.toml`: how the game's mods are handled as a whole.
#[derive(Debug, Default, Deserialize)]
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
    /// The game's code loads files that no record names, in formats of its own choosing.
    #[serde(default)]
    pub loads_any_file: bool,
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
    /// Where ids are written bare: the signs that `rename` allows in one, besides letters and digits.
    pub id_signs: Option<String>,
    pub scripts: Option<Scripts>,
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
pub type FieldSet = ByName<Field>;

/// A map in the order of its file. Readers look names up in these for every word that they read.
pub type ByName<T> = IndexMap<String, T, foldhash::fast::FixedState>;

/// What an occurrence of a name does with the thing that it names.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Defines,
    Gives,
    Sells,
    /// The owner is dropped by this monster.
    Drops,
    Takes,
    Tests,
    Sets,
    Reads,
    Goto,
    Call,
    Fight,
    Quest,
    Includes,
    #[default]
    Mentions,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Defines => "defines",
            Self::Gives => "gives",
            Self::Sells => "sells",
            Self::Drops => "drops",
            Self::Takes => "takes",
            Self::Tests => "tests",
            Self::Sets => "sets",
            Self::Reads => "reads",
            Self::Goto => "goto",
            Self::Call => "call",
            Self::Fight => "fight",
            Self::Quest => "quest",
            Self::Includes => "includes",
            Self::Mentions => "mentions",
        }
    }
}

/// The small language that a field is written in, where its type does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grammar {
    /// `T12+V30|G5`.
    Condition,
    /// `47@name`.
    Target,
    /// `text=@name`.
    Choice,
    /// `I17.2`.
    Object,
    /// `-40.10.80`.
    Fighter,
    /// `3.7-9`.
    Droppers,
    /// `3x12, 1x40`.
    Trophies,
    /// A number that may be hexadecimal.
    Flags,
    /// The name of a cookie.
    Cookie,
    /// The start of the names of several.
    Cookies,
    /// Text that ends up in a cookie, and so may be a label.
    Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub doc: String,
    /// What a modder calls one record.
    pub noun: String,
    /// The field that holds the name that players see.
    pub display: Option<String>,
    /// The field that holds its script, if it has one.
    pub script: Option<String>,
    /// The kind of name that its records declare, where scripts use their ids as such.
    pub declares: Option<String>,
    /// Saved games or other mods may hold these ids, so removing one breaks them.
    #[serde(default)]
    pub saved: bool,
    /// Ids are row numbers, so a row under a new name may be something else altogether.
    #[serde(default)]
    pub numbered: bool,
    /// Its `display` is a line of prose or a title, so rewording that does not make it something else.
    #[serde(default)]
    pub captioned: bool,
    /// Players do not know its records, so a change note only counts them.
    #[serde(default)]
    pub internal: bool,
    /// Records may share a name. Their ids are then `QUALIFIER:NAME`, which is our doing.
    #[serde(default)]
    pub namesakes: bool,
    /// How bad it is to define an id twice: an error unless given. The first definition counts.
    pub duplicates: Option<Severity>,
    /// The game gives each id its meaning, or we make the ids ourselves, so none can be renamed.
    #[serde(default)]
    pub fixed_ids: bool,
    /// The ids that the game gives a meaning of its own.
    #[serde(default)]
    pub reserved: Vec<String>,
    #[serde(default)]
    pub fields: FieldSet,
    #[serde(skip)]
    pub source: Option<TableSource>,
    #[serde(skip)]
    defaults: OnceLock<Vec<(String, Vec<u8>)>>,
    #[serde(skip)]
    sorted: OnceLock<Vec<(&'static str, usize)>>,
}

impl Table {
    /// The name and the position of each field, sorted by name.
    pub fn sorted_fields(&'static self) -> &'static [(&'static str, usize)] {
        self.sorted.get_or_init(|| {
            let mut sorted: Vec<_> = self.fields.keys().map(String::as_str).zip(0..).collect();
            sorted.sort_unstable();
            sorted
        })
    }

    /// The field that holds a record's id, if one alone does.
    pub fn id_field(&self) -> Option<&Field> {
        match self.source.as_ref().map(|source| &source.id[..]) {
            Some(&[position]) => Some(&self.fields[position]),
            Some(_) => None,
            None => self.fields.get("id"),
        }
    }
    /// The name and the CBOR of each field's default, sorted by name.
    pub fn encoded_defaults(&'static self) -> &'static [(String, Vec<u8>)] {
        self.defaults.get_or_init(|| {
            let encoded = |(name, field): (&String, &'static Field)| {
                Some((name.clone(), modpacker_format::internal::encode(&field.default_value()?)))
            };
            let mut defaults: Vec<_> = self.fields.iter().filter_map(encoded).collect();
            defaults.sort();
            defaults
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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
    #[default]
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Media {
    Picture,
    Audio,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    #[serde(rename = "type")]
    pub ty: Type,
    pub doc: String,
    /// What a change note calls it, if not by its name.
    pub label: Option<String>,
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
    /// A chance in percent, in which more than 100 means nothing more.
    #[serde(default)]
    pub chance: bool,
    /// How many items a list must have.
    pub len: Option<usize>,
    /// Where the game takes a shorter list too, how short it may be.
    pub min_len: Option<usize>,
    pub max_len: Option<usize>,
    /// No two records have the same value. This and the next three are for game files.
    #[serde(skip)]
    pub unique: bool,
    /// For a picture: its width and height, and the most that they may be.
    #[serde(skip)]
    pub size: Option<(u32, u32)>,
    #[serde(skip)]
    pub max_size: Option<(u32, u32)>,
    /// For a ref: the ids that it names are whole numbers.
    #[serde(skip)]
    pub names_numbers: bool,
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
    /// What the ids in it are used for.
    pub role: Option<Role>,
    pub grammar: Option<Grammar>,
    /// For a file: naming one that does not exist is allowed.
    #[serde(default)]
    pub may_be_absent: bool,
    /// For a file, what it must hold.
    pub media: Option<Media>,
    /// For a file that is named without them, the folder that it stands in and its extension.
    pub folder: Option<String>,
    pub extension: Option<String>,
    #[serde(default)]
    pub fields: FieldSet,
}

impl Field {
    /// What a record holds where the field is left out. A group whose default is `{}` gets its own
    /// fields' defaults, and a list is empty unless told otherwise.
    pub fn default_value(&'static self) -> Option<Value> {
        match &self.default {
            Some(Value::Map(_)) if self.ty == Type::Group => {
                Some(self.group_of(Self::default_value))
            }
            None if self.list || self.repeats => Some(Value::List(Vec::new())),
            default => default.clone(),
        }
    }

    /// The same for a game that reads what is left out as zero.
    pub fn default_or_zero(&'static self) -> Option<Value> {
        self.default_value().or_else(|| match self.ty {
            Type::Int | Type::Number | Type::Ref => Some(0.into()),
            Type::Text => Some("".into()),
            Type::Group => {
                Some(self.group_of(|part| part.default_or_zero().filter(|_| !part.derived)))
            }
            _ => None,
        })
    }

    fn group_of(&'static self, value: impl Fn(&'static Self) -> Option<Value>) -> Value {
        let parts =
            self.fields.iter().filter_map(|(name, part)| Some((name.as_str(), value(part)?)));
        Value::Map(parts.collect())
    }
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
    pub forms: ByName<Form>,
}

impl Vocabulary {
    /// Whether its forms are written with arguments, as functions are.
    pub fn takes_arguments(&self) -> bool {
        self.forms.values().any(|form| !form.fields.is_empty())
    }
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
    pub flow: Option<Flow>,
    pub effect: Option<Effect>,
    /// What it works out, such as `+`, where the shared flow graph has an operator for that.
    pub operator: Option<String>,
    /// What it gives an amount of, such as `gold`.
    pub gives: Option<String>,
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
