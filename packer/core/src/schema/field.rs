//! A field: its type, and what else is known of it.

use std::sync::LazyLock;

use modpacker_format::Value;
use modpacker_format::internal::Renamed;
use serde::Deserialize;

use super::{
    ByName, FieldSet, FieldSpec, FileType, Limits, List, Pattern, Ref, Role, Type, TypeName,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "FieldSpec")]
pub struct Field {
    pub ty: Type,
    pub doc: String,
    /// What a change note calls it, if not by its name.
    pub label: Option<String>,
    /// Leaving it out is a finding.
    pub required: bool,
    pub default: Option<Value>,
    /// No two records have the same value.
    pub unique: bool,
    /// For a list of groups, the fields that people know one item by.
    pub known_by: Vec<String>,
    /// What the ids in it are used for.
    pub role: Option<Role>,
    /// The game refuses a breach of this field's limits, so that is an error and not a warning.
    pub strict: bool,
    /// We work it out; a modder cannot write it.
    pub derived: bool,
    /// Players read it, so it is translated. For a list, this is said of its items.
    pub translate: bool,
    /// The most characters that a text may have, in any language.
    pub max_chars: Option<usize>,

    // These are for game files alone.
    /// Null is a value of it, and does not mean that it is left out.
    pub nullable: bool,
    /// In XML, an empty element or attribute means true.
    pub flag: bool,
    pub pattern: Option<Pattern>,
    /// The keys that the game's own PO files must have. `{}` stands for the value.
    pub msgid: Vec<String>,
    /// One text may hold its parts, with this between them.
    pub split: Option<String>,
    /// For a union, the field beside it that names its variant.
    pub by: Option<String>,
    /// The ids in it never lead back to their record.
    pub acyclic: bool,
    /// Its name in generated code, and those of a choice's words.
    pub code: Option<String>,
    pub codes: ByName<String>,
    /// The names that it has had, and for a choice the present word for each earlier one.
    pub was: Vec<String>,
    pub renamed: Renamed,

    // The rest is for the built-in games alone.
    /// The key may be given again, and the record holds a list of all that were given.
    pub repeats: bool,
    /// A chance in percent, in which more than 100 means nothing more.
    pub chance: bool,
    /// People write it, and the game does not read it.
    pub ignored: bool,
    /// The ids and the words that may stand in the place of a number or a path.
    pub may_be: Ref,
    /// The numbers that stand for a word, such as 0 for "automatic".
    pub means: ByName<String>,
    /// For a sum of flags, what each bit means, from the lowest.
    pub bits: Vec<String>,
    /// For a number, the vocabulary whose forms say what it means.
    pub class: Option<String>,
    pub grammar: Option<Grammar>,
}

/// For a list, these tell of its items. Where the type has no such thing, the answer is empty.
impl Field {
    #[inline]
    pub fn type_name(&self) -> TypeName {
        self.ty.name()
    }

    #[inline]
    pub fn limits(&self) -> Limits {
        match self.ty.item() {
            Type::Int(limits) | Type::Number(limits) | Type::Range(limits) => *limits,
            _ => Limits::default(),
        }
    }

    /// The kinds of id that it may name.
    #[inline]
    pub fn to(&self) -> &'static [String] {
        match self.ty.item() {
            Type::Ref(reference) => reference.to,
            _ => self.may_be.to,
        }
    }

    /// A choice's words, or those that a field of another type takes too.
    #[inline]
    pub fn values(&self) -> &[String] {
        match self.ty.item() {
            Type::Choice(words) | Type::Ref(Ref { words, .. }) => words,
            _ => &self.may_be.words,
        }
    }

    #[inline]
    pub fn fields(&self) -> &FieldSet {
        static NONE: LazyLock<FieldSet> = LazyLock::new(FieldSet::default);
        match self.ty.item() {
            Type::Group(fields) => fields,
            _ => &NONE,
        }
    }

    pub fn file(&self) -> &FileType {
        static NONE: LazyLock<FileType> = LazyLock::new(FileType::default);
        match self.ty.item() {
            Type::File(file) => file,
            _ => &NONE,
        }
    }
}

impl Field {
    #[inline]
    pub fn list(&self) -> Option<&List> {
        if let Type::List(list) = &self.ty { Some(list) } else { None }
    }

    #[inline]
    pub fn is_list(&self) -> bool {
        self.list().is_some()
    }

    /// How many items its list must have.
    #[inline]
    pub fn exact_len(&self) -> Option<usize> {
        self.list()?.len
    }

    /// What a record of a built-in game holds where the field is left out. A group whose default
    /// is `{}` gets its own fields' defaults, and a list is empty unless told otherwise.
    pub(crate) fn default_value(&self) -> Option<Value> {
        match &self.default {
            Some(Value::Map(_)) if self.type_name() == TypeName::Group => {
                Some(self.group_of(Self::default_value))
            }
            None if self.is_list() || self.repeats => Some(Value::List(Vec::new())),
            default => default.clone(),
        }
    }

    /// The same for a game that reads what is left out as zero.
    pub fn default_or_zero(&self) -> Option<Value> {
        let of_part = |part: &Self| if part.derived { None } else { part.default_or_zero() };
        self.default_value().or_else(|| match self.ty {
            Type::Int(_) | Type::Number(_) | Type::Ref(_) => Some(0.into()),
            Type::Text => Some("".into()),
            Type::Group(_) => Some(self.group_of(of_part)),
            _ => None,
        })
    }

    fn group_of(&self, value: impl Fn(&Self) -> Option<Value>) -> Value {
        let part = |(name, part): (&String, _)| Some((name.clone(), value(part)?));
        Value::Map(self.fields().iter().filter_map(part).collect())
    }
}

/// A field with its name.
#[derive(Clone, Copy, Debug)]
pub struct Key<'s, Name = &'s str> {
    pub name: Name,
    pub field: &'s Field,
}

impl<'s> Key<'s> {
    /// # Panics
    /// If `fields` lacks `name`, which is a fault in the game's code.
    pub fn of(fields: &'s FieldSet, name: &str) -> Self {
        let (name, field) = fields.get_key_value(name).expect("the schema has this field");
        Self { name, field }
    }

    /// # Panics
    /// If `fields` has no such position.
    #[inline]
    pub fn at(fields: &'s FieldSet, position: usize) -> Self {
        let (name, field) = fields.get_index(position).expect("the position is that of a field");
        Self { name, field }
    }

    /// The fields that a modder can write, in their order.
    pub fn all(fields: &'s FieldSet) -> impl Iterator<Item = Self> + Clone {
        fields.iter().filter(|(_, field)| !field.derived).map(|(name, field)| Self { name, field })
    }

    /// The one of those that is called `name`, if need be in another letter case.
    pub fn find(fields: &'s FieldSet, name: &str) -> Option<Self> {
        let exact = Self::all(fields).find(|key| key.name == name);
        exact.or_else(|| Self::all(fields).find(|key| key.name.eq_ignore_ascii_case(name)))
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
