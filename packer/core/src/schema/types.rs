//! What a value may be.

use serde::{Deserialize, Serialize};

use super::{Field, FieldSet};

#[derive(Clone, Debug, Default)]
pub enum Type {
    Int(Limits),
    /// A number that may have a fraction.
    Number(Limits),
    /// `{min, max}`, both whole.
    Range(Limits),
    Text,
    Bool,
    /// One of these words.
    Choice(Vec<String>),
    Ref(Ref),
    /// The path of a shipped file.
    File(Box<FileType>),
    List(Box<List>),
    /// A map of these fields.
    Group(FieldSet),
    Map(Box<Map>),
    Tuple(Tuple),
    /// The first of these that fits.
    Either(Vec<Field>),
    Union(Box<Union>),
    /// A position in the game file's [`Types`](super::Types).
    Named(usize),
    /// Anything at all. In a built-in game, a shape that its code builds and `doc` describes.
    #[default]
    Data,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// The id of something.
#[derive(Clone, Debug, Default)]
pub struct Ref {
    /// The kinds of id that it may name, the usual one first.
    pub to: &'static [String],
    /// The words or numbers that are no id, such as `none`.
    pub words: Vec<String>,
    /// In a game file: the ids that it names are whole numbers.
    pub names_numbers: bool,
    /// In a game file: the game copes with an id that no record has.
    pub may_be_absent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FileType {
    /// What it must hold.
    pub media: Option<Media>,
    /// For a picture: its width and height, and the most that they may be.
    pub size: Option<(u32, u32)>,
    pub max_size: Option<(u32, u32)>,
    /// For a file that is named without them, the folder that it stands in and its extension.
    pub folder: Option<String>,
    pub extension: Option<String>,
    pub may_be_absent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    pub item: Field,
    /// How many items it must have. In a built-in game, `min_len` beside it allows fewer.
    pub len: Option<usize>,
    pub min_len: Option<usize>,
    pub max_len: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub key: Field,
    pub value: Field,
}

#[derive(Clone, Debug)]
pub struct Tuple {
    pub parts: Vec<Field>,
    /// The parts after this many may be left out.
    pub min_len: usize,
}

#[derive(Clone, Debug)]
pub struct Union {
    /// The key that names the variant, beside the variant's own fields.
    pub tag: Option<String>,
    /// One that holds nothing is a group without fields.
    pub variants: FieldSet,
}

/// What the whole of a text must match.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    pub regex: regex_lite::Regex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Media {
    Picture,
    Audio,
}

impl Media {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Audio => "audio",
        }
    }
}

/// What `type` says in a schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TypeName {
    Int,
    Number,
    Text,
    Bool,
    Range,
    Choice,
    Ref,
    File,
    Group,
    List,
    Map,
    Tuple,
    Either,
    Union,
    #[default]
    Data,
}

impl TypeName {
    /// In the order of the variants. Packs and generated code hold these words.
    pub const WORDS: [&str; 15] = [
        "int", "number", "text", "bool", "range", "choice", "ref", "file", "group", "list", "map",
        "tuple", "either", "union", "data",
    ];

    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}

impl Type {
    /// Itself, or for a list the type of its innermost items.
    #[inline]
    pub fn item(&self) -> &Self {
        let mut ty = self;
        while let Self::List(list) = ty {
            ty = &list.item.ty;
        }
        ty
    }

    /// A list is called after its items. Only [`Types`](super::Types) knows what a named type is.
    #[inline]
    pub fn name(&self) -> TypeName {
        match self {
            Self::Int(_) => TypeName::Int,
            Self::Number(_) => TypeName::Number,
            Self::Range(_) => TypeName::Range,
            Self::Text => TypeName::Text,
            Self::Bool => TypeName::Bool,
            Self::Choice(_) => TypeName::Choice,
            Self::Ref(_) => TypeName::Ref,
            Self::File(_) => TypeName::File,
            Self::List(list) => list.item.ty.name(),
            Self::Group(_) => TypeName::Group,
            Self::Map(_) => TypeName::Map,
            Self::Tuple(_) => TypeName::Tuple,
            Self::Either(_) => TypeName::Either,
            Self::Union(_) => TypeName::Union,
            Self::Named(_) | Self::Data => TypeName::Data,
        }
    }

    /// Whether a value is one word or one number.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        use Type::{Bool, Choice, File, Int, Number, Ref, Text};
        matches!(self, Int(_) | Number(_) | Text | Bool | Choice(_) | Ref(_) | File(_))
    }

    /// Whether a list of it is described by the keys of its own field, as with `list = true`.
    pub(crate) fn is_plain_item(&self) -> bool {
        self.is_scalar() || matches!(self, Self::Group(_) | Self::Range(_) | Self::Data)
    }

    /// Whether it is a variant that holds nothing.
    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Group(fields) if fields.is_empty())
    }

    /// The types that it is made of.
    pub fn inner(&self) -> Vec<&Field> {
        match self {
            Self::List(list) => vec![&list.item],
            Self::Group(fields) => fields.values().collect(),
            Self::Map(map) => vec![&map.key, &map.value],
            Self::Tuple(Tuple { parts, .. }) | Self::Either(parts) => parts.iter().collect(),
            Self::Union(union) => union.variants.values().collect(),
            _ => Vec::new(),
        }
    }
}
