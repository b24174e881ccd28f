//! A value that is to be written, in no format yet.

use modpacker_core::loose;
use modpacker_core::tree::{Kind, Node};

#[derive(Clone)]
pub enum Literal {
    /// A number, `true` or `false`.
    Plain(String),
    /// It is written in quotes.
    Text(String),
    /// A text that goes without quotes where the format allows that.
    Word(String),
    /// The range from this number to itself.
    Range(i64),
    Nested(Shape, Vec<Entry>),
    /// A value under the name of a variant, or of a struct.
    Tagged(String, Box<Literal>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    List,
    Tuple,
    Group,
    Map,
}

/// An item, or a member if it has a key.
#[derive(Clone)]
pub struct Entry {
    pub key: Option<Literal>,
    pub value: Literal,
}

impl Entry {
    pub fn item(value: Literal) -> Self {
        Self { key: None, value }
    }

    pub fn field(name: &str, value: Literal) -> Self {
        Self { key: Some(Literal::Word(name.into())), value }
    }

    pub(super) fn name(&self) -> &str {
        self.key.as_ref().and_then(Literal::text).unwrap_or_default()
    }
}

impl Literal {
    /// `None` unless it is one word or one number.
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Plain(text) | Self::Text(text) | Self::Word(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        let Self::Nested(_, entries) = self else { return None };
        entries.iter().find(|entry| entry.name() == name).map(|entry| &entry.value)
    }

    /// The same value, spelt as the modder has spelt `example`: with its keys and their order, its
    /// quotes or its lack of them, and the name of its struct.
    #[must_use]
    pub fn like(self, example: &Node) -> Self {
        match (self, &example.kind) {
            (Self::Text(text), Kind::Cell(_)) => Self::Word(text),
            (Self::Word(text), Kind::Text(_)) => Self::Text(text),
            (Self::Range(end), Kind::Text(_)) => Self::Text(format!("{end}-{end}")),
            (Self::Range(end), Kind::Cell(_)) => Self::Word(format!("{end}-{end}")),
            (Self::Range(end), Kind::List(_)) => {
                Self::Nested(Shape::List, vec![Entry::item(Self::Plain(end.to_string())); 2])
            }
            (group @ Self::Nested(Shape::Group, _), Kind::Tagged(tagged)) => {
                Self::Tagged(tagged.name.to_string(), Box::new(group.like(&tagged.value)))
            }
            (Self::Nested(Shape::Group, entries), Kind::Map(members)) => {
                // A field that the example lacks stays after the one before it.
                let (mut placed, mut previous) = (Vec::new(), 0);
                for entry in entries {
                    match members.iter().find(|it| loose(&it.name) == loose(entry.name())) {
                        Some(member) => {
                            let entry = Entry::field(&member.name, entry.value.like(&member.value));
                            previous = member.at.range().map_or(0, |at| at.start);
                            placed.push((previous, entry));
                        }
                        None => placed.push((previous, entry)),
                    }
                }
                placed.sort_by_key(|(at, _)| *at);
                Self::Nested(Shape::Group, placed.into_iter().map(|(_, entry)| entry).collect())
            }
            (other, _) => other,
        }
    }
}
