//! A field as a schema or a game file writes it, with all its keys side by side.

use modpacker_format::Value;
use serde::{Deserialize, Deserializer};

use super::{
    ByName, Field, FieldSet, FileType, Grammar, Limits, List, Media, Ref, Role, Type, TypeName,
};
use crate::intern;

/// [`Field`] and [`Type`] say what the keys mean.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FieldSpec {
    #[serde(rename = "type")]
    pub ty: TypeName,
    pub doc: String,
    pub label: Option<String>,
    pub required: bool,
    pub default: Option<Value>,
    pub unique: bool,
    pub list: bool,
    pub len: Option<usize>,
    pub min_len: Option<usize>,
    pub max_len: Option<usize>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub values: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub to: Vec<String>,
    /// Its type, where that is made of others which only a game file has.
    #[serde(skip)]
    pub compound: Option<Type>,
    #[serde(skip)]
    pub names_numbers: bool,
    pub role: Option<Role>,
    pub media: Option<Media>,
    pub size: Option<(u32, u32)>,
    pub max_size: Option<(u32, u32)>,
    pub folder: Option<String>,
    pub extension: Option<String>,
    pub may_be_absent: bool,
    pub fields: FieldSet,
    pub known_by: Vec<String>,
    pub strict: bool,
    pub derived: bool,
    pub translate: bool,
    pub max_chars: Option<usize>,
    pub repeats: bool,
    pub chance: bool,
    pub ignored: bool,
    pub means: ByName<String>,
    pub bits: Vec<String>,
    pub class: Option<String>,
    pub grammar: Option<Grammar>,
}

impl FieldSpec {
    /// What is wrong with it, and what to do.
    pub fn contradiction(&self) -> Option<(&'static str, &'static str)> {
        let has_lengths = self.len.or(self.min_len).or(self.max_len).is_some();
        let is_list = self.list || self.ty == TypeName::List;
        Some(match self.ty {
            TypeName::Ref if self.to.is_empty() => {
                ("a ref needs `to`", "name the table whose ids it holds")
            }
            TypeName::Choice if self.values.is_empty() => {
                ("a choice needs `values`", "list its words")
            }
            TypeName::Group if self.fields.is_empty() => {
                ("a group needs `fields`", "list them, or give it the type `data`")
            }
            _ if self.min.zip(self.max).is_some_and(|(min, max)| min > max) => {
                ("`min` is above `max`", "swap them")
            }
            _ if self.min_len.zip(self.max_len).is_some_and(|(min, max)| min > max) => {
                ("`min_len` is above `max_len`", "swap them")
            }
            _ if has_lengths && !is_list && self.ty != TypeName::Tuple => {
                ("only a list has a length", "add `list = true`")
            }
            _ if self.unique && is_list => ("a list cannot be `unique`", "remove that key"),
            _ if self.media == Some(Media::Audio) && self.size.or(self.max_size).is_some() => {
                ("only a picture has a size", "remove it, or change `media`")
            }
            _ => return None,
        })
    }

    pub fn into_field(self) -> Field {
        let limits = Limits { min: self.min, max: self.max };
        let to = intern::names(&self.to);
        let mut names = Ref {
            to,
            words: self.values,
            names_numbers: self.names_numbers,
            may_be_absent: self.may_be_absent,
        };
        let mut ty = match self.ty {
            TypeName::Int => Type::Int(limits),
            TypeName::Number => Type::Number(limits),
            TypeName::Range => Type::Range(limits),
            TypeName::Text => Type::Text,
            TypeName::Bool => Type::Bool,
            TypeName::Choice => Type::Choice(std::mem::take(&mut names).words),
            TypeName::Ref => Type::Ref(std::mem::take(&mut names)),
            TypeName::File => Type::File(Box::new(FileType {
                media: self.media.or(self.size.or(self.max_size).map(|_| Media::Picture)),
                size: self.size,
                max_size: self.max_size,
                folder: self.folder,
                extension: self.extension,
                may_be_absent: self.may_be_absent,
            })),
            TypeName::Group => Type::Group(self.fields),
            _ => self.compound.unwrap_or_default(),
        };
        if self.list {
            let Self { len, min_len, max_len, strict, role, translate, .. } = self;
            let doc = self.doc.clone();
            let item = Field { ty, doc, strict, role, translate, ..Field::default() };
            ty = Type::List(Box::new(List { item, len, min_len, max_len }));
        }

        Field {
            ty,
            doc: self.doc,
            label: self.label,
            required: self.required,
            default: self.default,
            unique: self.unique,
            known_by: self.known_by,
            role: self.role,
            strict: self.strict,
            derived: self.derived,
            translate: self.translate && !self.list,
            max_chars: self.max_chars,
            repeats: self.repeats,
            chance: self.chance,
            ignored: self.ignored,
            may_be: names,
            means: self.means,
            bits: self.bits,
            class: self.class,
            grammar: self.grammar,
            ..Field::default()
        }
    }
}

impl TryFrom<FieldSpec> for Field {
    type Error = &'static str;

    fn try_from(spec: FieldSpec) -> Result<Self, Self::Error> {
        match spec.contradiction() {
            Some((message, _)) => Err(message),
            None => Ok(spec.into_field()),
        }
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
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
