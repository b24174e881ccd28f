//! Each place where a mod names something, and what it does with it.

use std::ops::Range;
use std::sync::Arc;

use super::{FileId, Span};
use crate::schema::Role;

/// An id or another name. A short one needs no allocation.
pub type Name = compact_str::CompactString;

/// The kinds of symbol that are no table.
pub const COOKIES: &str = "cookies";
pub const FILES: &str = "files";
pub const LABELS: &str = "labels";
pub const VARIABLES: &str = "variables";

#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// A table, one of the game's lists of ids, or one of the constants above.
    pub kind: &'static str,
    /// In lower case where the game ignores case. For a computed name, the part that it is known
    /// to start with. Empty for a range.
    pub name: Name,
    pub span: Span,
    pub role: Role,
    pub spelling: Spelling,
    /// The position of the record that it stands in.
    pub owner: Option<u32>,
}

/// How the text at an occurrence comes to name its symbol.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// It spells the name.
    Written,
    /// By way of something else, such as a constant. It stays right if the symbol is renamed.
    Indirect,
    /// The game works the name out, as it does a job's sprite from the job's id.
    Derived,
    /// It stands in a file that is not text.
    Binary,
    /// A script completes the name when it runs.
    Computed,
    /// It takes in every id from the first number to the second.
    Range(i32, i32),
    /// It picks records by their fields, as a shop does by level.
    Among(Arc<Selection>),
}

impl Spelling {
    /// An end that no id can have stands for the furthest that one can.
    pub fn range(first: i64, last: i64) -> Self {
        let id = |end: i64| end.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self::Range(id(first), id(last))
    }
}

#[derive(Debug, PartialEq)]
pub struct Selection {
    /// Sorted so that what one occurrence picks stands together.
    pub ids: Arc<[Name]>,
    pub picked: Range<usize>,
}

impl Occurrence {
    pub fn new(kind: &'static str, name: impl Into<Name>, span: Span, role: Role) -> Self {
        Self { kind, name: name.into(), span, role, spelling: Spelling::Written, owner: None }
    }

    #[must_use]
    pub fn spelt(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// Whether it is certain to name `id`.
    pub fn names(&self, id: &str) -> bool {
        match &self.spelling {
            Spelling::Computed => false,
            Spelling::Range(first, last) => {
                id.parse().is_ok_and(|id| (*first..=*last).contains(&id))
            }
            Spelling::Among(selection) => {
                selection.ids[selection.picked.clone()].iter().any(|it| it == id)
            }
            _ => self.name == id,
        }
    }

    /// Whether a script could complete it to `id`.
    pub fn may_name(&self, id: &str) -> bool {
        self.spelling == Spelling::Computed && id.starts_with(self.name.as_str())
    }
}

/// What a record uses within its own mod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// A position among the records.
    Record(u32),
    File(FileId),
}
