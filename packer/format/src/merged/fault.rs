//! What keeps a mod's change from being made.

use super::Key;
use crate::shape::ViolationKind;

/// What is wrong with a record after a mod's changes.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub key: Key,
    pub field: Option<String>,
    pub why: String,
    /// The position of an earlier mod that has a part in it.
    pub(crate) with: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A part of a change has nothing to be made on, which leaves the record sound.
    Skipped,
    Value(ViolationKind),
    /// The record that is to be changed does not exist.
    Gone,
    /// Nor does its table, as far as mods go.
    Closed,
    NoParent,
    /// It names this id, which does not exist.
    Dangling(Key),
    NoFile,
    /// It is deleted, and this record names it.
    InUse(Key),
    /// It is deleted, and the game's code names it.
    Constant,
    /// This record has the same value in a field that is `unique`.
    Duplicate(Key),
    Ancestry,
    Circle,
    Size,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, key: &Key, why: impl Into<String>) -> Self {
        Self { kind, key: key.clone(), field: None, why: why.into(), with: None }
    }

    pub(super) fn of(self, field: &str) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    /// The game is no other mod.
    pub(super) fn with(self, pack: Option<usize>) -> Self {
        Self { with: pack.filter(|pack| *pack > 0), ..self }
    }

    pub(super) fn unknown_field(key: &Key, field: &str) -> Self {
        let why = format!("the game does not read `{field}`");
        Self::new(FaultKind::Value(ViolationKind::Unknown), key, why).of(field)
    }

    pub(super) fn circle(kind: FaultKind, circle: &[Key], what_leads: &str) -> Self {
        const SHOWN: usize = 8;
        let round = circle.iter().chain(&circle[..1]).take(SHOWN);
        let names = Vec::from_iter(round.map(|key| format!("“{}”", key.id))).join(" → ");
        Self::new(kind, &circle[0], format!("{what_leads} round in a circle: {names}"))
    }
}
