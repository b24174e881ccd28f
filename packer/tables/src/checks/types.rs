//! The types that a rule's expressions have.

use modpacker_core::schema::{Field, Ref, Schema, Type};
use modpacker_core::with_article;
use modpacker_format::Value;

#[derive(Clone)]
pub(super) enum ExprType<'s> {
    /// Only the value can tell.
    Any,
    Bool,
    Int,
    Number,
    Text,
    /// One of these words.
    Word(Vec<&'s str>),
    /// An id in one of these tables, and whether that is a number.
    Id(&'static [String], bool),
    /// A list that an expression makes.
    List(Box<ExprType<'s>>),
    /// A type that is made of others.
    Compound(&'s Field),
}

impl<'s> ExprType<'s> {
    pub(super) fn of(field: &'s Field, schema: &'s Schema) -> Self {
        let field = schema.types().resolve(field);
        match &field.ty {
            Type::Int(_) => Self::Int,
            Type::Number(_) => Self::Number,
            Type::Text | Type::File(_) => Self::Text,
            Type::Bool => Self::Bool,
            Type::Choice(words) => Self::Word(words.iter().map(String::as_str).collect()),
            Type::Ref(Ref { to, names_numbers, .. }) => Self::Id(to, *names_numbers),
            Type::Data => Self::Any,
            _ => Self::Compound(field),
        }
    }

    pub(super) fn of_literal(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Int(_) => Self::Int,
            Value::Float(_) => Self::Number,
            Value::Text(_) => Self::Text,
            _ => Self::Any,
        }
    }

    /// Itself, or each type that an `either` allows.
    pub(super) fn alternatives(&self, schema: &'s Schema) -> Vec<Self> {
        match self {
            Self::Compound(field) => {
                let all = schema.types().alternatives(field);
                all.into_iter().map(|it| Self::of(it, schema)).collect()
            }
            other => vec![other.clone()],
        }
    }

    pub(super) fn may_be(&self, is_it: fn(&Self) -> bool, schema: &'s Schema) -> bool {
        self.alternatives(schema).iter().any(|ty| matches!(ty, Self::Any) || is_it(ty))
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Number | Self::Id(_, true))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::Word(_) | Self::Id(_, false))
    }

    pub(super) fn is_bool(&self) -> bool {
        matches!(self, Self::Bool)
    }

    /// What a loop over it is given: a list's items, or a map's keys.
    pub(super) fn item(&self, schema: &'s Schema) -> Option<Self> {
        self.alternatives(schema).into_iter().find_map(|ty| match ty {
            Self::Any => Some(Self::Any),
            Self::List(item) => Some(*item),
            Self::Compound(field) => match &field.ty {
                Type::List(list) => Some(Self::of(&list.item, schema)),
                Type::Map(map) => Some(Self::of(&map.key, schema)),
                Type::Tuple(tuple) => {
                    Some(Self::shared(tuple.parts.iter().map(|it| Self::of(it, schema))))
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// The one type that all have.
    pub(super) fn shared(all: impl IntoIterator<Item = Self>) -> Self {
        let both = |a: Self, b: Self| match (a, b) {
            (Self::Int, Self::Int) => Self::Int,
            (Self::Bool, Self::Bool) => Self::Bool,
            (Self::Word(a), Self::Word(b)) => Self::Word([a, b].concat()),
            (Self::Id(a, is_number), Self::Id(b, _)) if a == b => Self::Id(a, is_number),
            (Self::Compound(a), Self::Compound(b)) if std::ptr::eq(a, b) => Self::Compound(a),
            (a, b) if a.is_number() && b.is_number() => Self::Number,
            (a, b) if a.is_text() && b.is_text() => Self::Text,
            _ => Self::Any,
        };
        all.into_iter().reduce(both).unwrap_or(Self::Any)
    }

    /// Whether a value of it can be equal to one of `other`.
    pub(super) fn is_comparable(&self, other: &Self, schema: &'s Schema) -> bool {
        let is_compound = |ty: &Self| matches!(ty, Self::List(_) | Self::Compound(_));
        let kinds: [fn(&Self) -> bool; 4] =
            [Self::is_number, Self::is_text, Self::is_bool, is_compound];
        kinds.into_iter().any(|kind| self.may_be(kind, schema) && other.may_be(kind, schema))
    }

    pub(super) fn in_words(&self, schema: &Schema) -> String {
        match self {
            Self::Any => "a value".into(),
            Self::Bool => "true or false".into(),
            Self::Int | Self::Number => "a number".into(),
            Self::Text | Self::Word(_) => "a text".into(),
            Self::Id(tables, _) => with_article(schema.noun(&tables[0])),
            Self::List(_) => "a list".into(),
            Self::Compound(field) if field.is_list() => "a list".into(),
            Self::Compound(field) => with_article(field.type_name().as_str()),
        }
    }
}
