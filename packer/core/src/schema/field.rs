//! What a schema may say about a field.

use modpacker_format::Value;
use serde::{Deserialize, Serialize};

use super::model::{ByName, FieldSet};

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
    /// The numbers that stand for a word, such as 0 for "automatic".
    #[serde(default)]
    pub means: ByName<String>,
    /// For a sum of flags, what each bit means, from the lowest.
    #[serde(default)]
    pub bits: Vec<String>,
    /// For a number, the vocabulary whose forms say what it means.
    pub class: Option<String>,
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
