//! What a game file says of its records, as far as a reader of packs needs it.

mod check;
mod compare;
mod values;

use std::ops::Not;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

pub use self::check::{Violation, ViolationKind};
pub(crate) use self::values::Parts;
pub use self::values::join_id;
use crate::Value;
use crate::sorted::SortedMap;

/// The tables that atlases add.
pub const FRAMES: &str = "frames";
pub const ANIMATIONS: &str = "animations";

pub type Shape = SortedMap<String, TableShape>;
pub type FieldShapes = SortedMap<String, FieldShape>;
/// From an earlier name to the present one.
pub type Renamed = SortedMap<String, String>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TableShape {
    /// The fields that make up an id.
    pub id: Vec<String>,
    pub fields: FieldShapes,
    /// The named types that its fields use.
    #[serde(default, skip_serializing_if = "SortedMap::is_empty")]
    pub types: FieldShapes,
    /// The key that names a record's parents.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherit: Option<String>,
    /// The fields that a child does not inherit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_inherited: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeated_ids: Vec<String>,
    /// A mod's new record takes the place of one that has its id by then.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub replaced: bool,
    /// Mods may not change it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub closed: bool,
    /// The game's code names its records, so mods may not delete those.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub constants: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
    /// Of its ids.
    #[serde(default, skip_serializing_if = "SortedMap::is_empty")]
    pub renamed: Renamed,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldShape {
    #[serde(rename = "type")]
    pub ty: Kind,
    /// Format 2's short form of a list, which `TableShape::spell_out_lists` takes away.
    #[serde(skip_serializing)]
    pub list: bool,
    /// No record lacks it. Without a default, it is required.
    #[serde(skip_serializing_if = "Not::not")]
    pub always: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub to: Vec<String>,
    /// A group's fields, or a union's variants.
    #[serde(skip_serializing_if = "SortedMap::is_empty")]
    pub fields: FieldShapes,
    /// What a `list`, a `tuple` or an `either` is of. For a `map`, its key and its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<FieldShape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,

    // Generated code states none of the rest.
    /// For a list, the fields that tell its items apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known_by: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// The limits of a number, or of a list's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    /// For a union, the field beside it that names its variant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub unique: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub acyclic: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub translate: bool,
    /// The file that it names must be in a pack.
    #[serde(skip_serializing_if = "Not::not")]
    pub shipped: bool,
    /// The record that it names need not exist.
    #[serde(skip_serializing_if = "Not::not")]
    pub may_be_absent: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
    /// Of a choice's words.
    #[serde(skip_serializing_if = "SortedMap::is_empty")]
    pub renamed: Renamed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Kind {
    Int,
    Number,
    Text,
    Bool,
    Range,
    Choice,
    Ref,
    RefToNumbers,
    File,
    Group,
    List,
    Map,
    Tuple,
    Either,
    Union,
    #[default]
    Data,
    /// One of [`TableShape::types`].
    Named(String),
}

/// Packs and generated code hold these words, so they never change.
const KINDS: [(Kind, &str); 16] = [
    (Kind::Int, "int"),
    (Kind::Number, "number"),
    (Kind::Text, "text"),
    (Kind::Bool, "bool"),
    (Kind::Range, "range"),
    (Kind::Choice, "choice"),
    (Kind::Ref, "ref"),
    (Kind::RefToNumbers, "ref to numbers"),
    (Kind::File, "file"),
    (Kind::Group, "group"),
    (Kind::List, "list"),
    (Kind::Map, "map"),
    (Kind::Tuple, "tuple"),
    (Kind::Either, "either"),
    (Kind::Union, "union"),
    (Kind::Data, "data"),
];

impl Kind {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Named(name) => name,
            _ => KINDS.iter().find(|(kind, _)| kind == self).expect("each has a word").1,
        }
    }

    pub(crate) fn is_ref(&self) -> bool {
        matches!(self, Self::Ref | Self::RefToNumbers)
    }
}

impl From<String> for Kind {
    fn from(word: String) -> Self {
        match KINDS.iter().find(|(_, known)| *known == word) {
            Some((kind, _)) => kind.clone(),
            None => Self::Named(word),
        }
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.as_str().into()
    }
}

/// What the whole of a text must match.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    pub written: String,
    #[serde(skip)]
    regex: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn new(written: String) -> Self {
        Self { written, regex: OnceLock::new() }
    }

    fn matches(&self, text: &str) -> bool {
        let compile = || Regex::new(&format!("\\A(?:{})\\z", self.written)).ok();
        self.regex.get_or_init(compile).as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

impl FieldShape {
    pub fn is_required(&self) -> bool {
        self.always && self.default.is_none()
    }

    fn spell_out_lists(&mut self) {
        self.fields.values_mut().chain(&mut self.of).for_each(Self::spell_out_lists);
        if self.list {
            let (always, nullable) = (self.always, self.nullable);
            let item = Self { list: false, always: false, nullable: false, ..std::mem::take(self) };
            *self = Self { ty: Kind::List, always, nullable, of: vec![item], ..Self::default() };
        }
    }
}

impl TableShape {
    pub(crate) fn spell_out_lists(&mut self) {
        self.fields
            .values_mut()
            .chain(self.types.values_mut())
            .for_each(FieldShape::spell_out_lists);
    }

    /// What `shape` stands for, if its type is a name.
    pub fn resolve<'s>(&'s self, mut shape: &'s FieldShape) -> &'s FieldShape {
        // A damaged pack's names may go round.
        for _ in 0..self.types.len() {
            let Kind::Named(name) = &shape.ty else { break };
            let Some(named) = self.types.get(name) else { break };
            shape = named;
        }
        shape
    }

    /// The same, or else each type that an `either` allows.
    pub fn alternatives<'s>(&'s self, shape: &'s FieldShape) -> Vec<&'s FieldShape> {
        let mut all = self.reached([shape], |kind| *kind == Kind::Either);
        all.retain(|shape| !matches!(shape.ty, Kind::Either | Kind::Named(_)));
        all
    }

    /// `shapes`, and all that they are made of.
    pub fn within<'s>(
        &'s self,
        shapes: impl IntoIterator<Item = &'s FieldShape>,
    ) -> Vec<&'s FieldShape> {
        self.reached(shapes, |_| true)
    }

    fn reached<'s>(
        &'s self,
        shapes: impl IntoIterator<Item = &'s FieldShape>,
        is_open: impl Fn(&Kind) -> bool,
    ) -> Vec<&'s FieldShape> {
        let (mut all, mut seen) = (Vec::new(), foldhash::HashSet::default());
        let mut waiting = Vec::from_iter(shapes);
        while let Some(shape) = waiting.pop() {
            all.push(shape);
            match &shape.ty {
                Kind::Named(name) if seen.insert(name) => waiting.extend(self.types.get(name)),
                kind if is_open(kind) => {
                    waiting.extend(shape.fields.values().chain(&shape.of).rev());
                }
                _ => {}
            }
        }
        all
    }

    /// Whether one of its fields can name a record of `table`.
    pub fn refers_to(&self, table: &str) -> bool {
        self.within(self.fields.values()).iter().any(|shape| shape.to.iter().any(|to| to == table))
    }
}

/// The one of `fields` that is called `name`, or else the one that was.
pub fn present_field<'s>(
    fields: &'s FieldShapes,
    name: &str,
) -> Option<(&'s String, &'s FieldShape)> {
    let renamed = || fields.iter().find(|(_, field)| field.was.iter().any(|was| was == name));
    fields.get_key_value(name).or_else(renamed)
}

/// The same for a table.
pub fn present_table<'s>(shape: &'s Shape, name: &str) -> Option<(&'s String, &'s TableShape)> {
    let renamed = || shape.iter().find(|(_, table)| table.was.iter().any(|was| was == name));
    shape.get_key_value(name).or_else(renamed)
}

/// Whether a table with these `repeated_ids` may have several records with `id`.
pub fn may_repeat(repeated_ids: &[String], id: &str) -> bool {
    repeated_ids.iter().any(|it| it == id || (it == "*" && !id.is_empty()))
}
