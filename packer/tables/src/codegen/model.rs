//! The pack's shape as a program declares it: with docs, and with a name for each type that needs one.

use modpacker_core::schema::ByName;

/// By table, for those that ask for them.
pub type Constants = ByName<Vec<Constant>>;

pub struct Constant {
    pub id: String,
    /// The words that it is named after.
    pub label: String,
}

pub(super) struct Model {
    pub title: String,
    pub tables: Vec<TableModel>,
    /// By name, in the order to print them.
    pub items: ByName<Item>,
    pub has_texts: bool,
}

pub(super) struct TableModel {
    pub name: String,
    pub doc: String,
    /// The names of its two items.
    pub record: String,
    pub id: String,
    pub has_number_ids: bool,
    /// In JSON, what the code expects of a pack. The reader compares it with the pack's own shape.
    pub shape: String,
}

pub(super) struct Item {
    pub doc: String,
    pub body: Body,
}

pub(super) enum Body {
    /// Each constant is an id and its name.
    Id {
        ty: TypeRef,
        constants: Vec<(String, String)>,
    },
    /// One that `is_closed` must be told from another map by its keys.
    Record {
        members: Vec<Member>,
        is_closed: bool,
    },
    /// The parts after `min_len` may be left off.
    Tuple {
        parts: Vec<TypeRef>,
        min_len: usize,
    },
    Choice(Vec<Variant>),
    Union {
        tag: Option<String>,
        variants: Vec<Variant>,
    },
    Either(Vec<Variant>),
    Alias {
        ty: TypeRef,
        holds_itself: bool,
    },
}

pub(super) struct Member {
    /// Its key in a record.
    pub key: String,
    /// The name that the game file gives it in code.
    pub code: Option<String>,
    pub doc: String,
    pub ty: TypeRef,
    pub may_be_absent: bool,
}

pub(super) struct Variant {
    /// As a record has it. An `either` has none.
    pub word: String,
    pub name: String,
    pub doc: String,
    /// By this the reader's cells name it.
    pub position: usize,
    pub ty: Option<TypeRef>,
}

#[derive(Clone, PartialEq)]
pub(super) enum TypeRef {
    /// One that `is_wide` has a limit beyond what a 64-bit float holds exactly.
    Int {
        is_wide: bool,
    },
    Range {
        is_wide: bool,
    },
    Number,
    Bool,
    Text,
    Data,
    /// A number or a text.
    RowId,
    /// A map's key, which a record holds as text although it may be a number.
    NumberKey(Box<TypeRef>),
    Item(String),
    /// An item that would have no size if it were held in place.
    Boxed(String),
    Nullable(Box<TypeRef>),
    List(Box<TypeRef>),
    Map(Box<TypeRef>, Box<TypeRef>),
    Tuple(Vec<TypeRef>),
}

impl Member {
    /// The words that it is named after.
    pub(super) fn label(&self) -> &str {
        self.code.as_ref().unwrap_or(&self.key)
    }
}

/// Each of `members` with its name, in the order that the reader's cells have them.
pub(super) fn in_cell_order<'m>(
    members: &'m [Member],
    names: &'m [String],
) -> Vec<(&'m Member, &'m String)> {
    let mut all = Vec::from_iter(members.iter().zip(names));
    all.sort_by_key(|(member, _)| &member.key);
    all
}
