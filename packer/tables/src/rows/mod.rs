//! The rows that one file gives one table, and the limit on those of a mod.

mod builder;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use modpacker_core::schema::Table;
use modpacker_core::{FileId, Lookup, Name, Reading, Reference, Span, StoredRecord};

pub(crate) use self::builder::{RowBuilder, WrittenRecord};
use crate::draft::Draft;
use crate::finish::{Places, Unique};

/// Of a whole mod. A cell counts whether it is filled or not.
const MAX_CELLS: usize = 50_000_000;

#[derive(Clone)]
pub(crate) struct Rows {
    pub table: &'static str,
    pub file: FileId,
    /// One that is to be numbered has an empty id.
    pub rows: Vec<StoredRecord>,
    /// In their place, for a mod, and for a table whose records may have parents.
    pub drafts: Vec<Draft>,
    /// For each row, if the table is read back.
    pub places: Vec<Places>,
    /// All else.
    pub reading: Reading,
    pub unique: Vec<Unique>,
    /// The file is a sheet.
    pub has_columns: bool,
    /// Some of its rows could not be read.
    pub is_unread: bool,
    /// The cells of the rows that have too many. One of them is an id that is not also unknown.
    pub lost: Vec<Name>,
    /// What it has added to the mod's count.
    pub cells: usize,
    /// It was left unfinished, so it says nothing about the file by itself.
    pub is_past_limit: bool,
}

impl Rows {
    fn new(table: &Table, file: FileId) -> Self {
        Self {
            table: table.name,
            file,
            rows: Vec::new(),
            drafts: Vec::new(),
            places: Vec::new(),
            reading: Reading::default(),
            unique: Vec::new(),
            has_columns: false,
            is_unread: false,
            lost: Vec::new(),
            cells: 0,
            is_past_limit: false,
        }
    }
}

/// One more place of an id. If that is unknown, its first place has the finding.
pub(crate) fn repeated_use(to: &'static [String], id: &str, at: Span) -> Reference {
    Reference { lookup: Lookup::Optional, ..Reference::new(to, id, at) }
}

/// No more rows are taken.
#[derive(Clone, Copy)]
pub(crate) struct PastLimit;

/// What so many of its rows count against the limit.
pub(crate) fn cells_of(table: &Table, rows: usize) -> usize {
    rows * table.fields.len().max(4)
}

pub(crate) fn count_cells(cells_in_mod: &AtomicUsize, cells: usize) -> Result<(), PastLimit> {
    if cells_in_mod.fetch_add(cells, Relaxed) > MAX_CELLS { Err(PastLimit) } else { Ok(()) }
}
