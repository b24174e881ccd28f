//! Where in a record a value stands, as findings say it: `effects[2].amount`.

use std::fmt;

use modpacker_core::Key;
use modpacker_core::schema::Field;

/// A value's place and its type.
pub(crate) type Slot<'p> = Key<'p, Path<'p>>;

#[derive(Clone, Copy)]
pub(crate) enum Path<'p> {
    Field(&'p str),
    Part(&'p Path<'p>, &'p str),
    /// From 0.
    Item(&'p Path<'p>, usize),
}

impl<'p> Path<'p> {
    pub(crate) fn part(&'p self, name: &'p str, field: &'p Field) -> Slot<'p> {
        Slot { name: Self::Part(self, name), field }
    }

    pub(crate) fn item(&'p self, position: usize, field: &'p Field) -> Slot<'p> {
        Slot { name: Self::Item(self, position), field }
    }

    /// The innermost name.
    pub(crate) fn last(&self) -> &str {
        match self {
            Self::Field(name) | Self::Part(_, name) => name,
            Self::Item(above, _) => above.last(),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => f.write_str(name),
            Self::Part(above, name) => write!(f, "{above}.{}", modpacker_core::shown(name)),
            Self::Item(above, position) => write!(f, "{above}[{position}]"),
        }
    }
}
