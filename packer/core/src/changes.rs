//! What the mod of a game that loads packs is laid on, and what it does to that.

use std::sync::Arc;

use modpacker_format::Layers;
use modpacker_format::internal::{NEW, RecordChange, Repeats, RowRanges};

use crate::{Span, StoredRecord, loose};

/// The game's pack, and those of the mods that this one depends on.
#[derive(Clone)]
pub struct Below {
    pub layers: Layers,
    /// The names of the packs that a player need not have, and the layers without those.
    pub optional: Vec<String>,
    pub required: Layers,
    pub files: Arc<dyn FilesBelow>,
}

/// The files of what a mod builds on, by their paths. `None` for one that cannot be had.
pub trait FilesBelow: Send + Sync {
    fn read(&self, path: &str) -> Option<Vec<u8>>;

    /// False for a picture that is only in an atlas.
    fn ships(&self, path: &str) -> bool;

    /// The width and the height of a picture, whether it ships or is in an atlas.
    fn picture_size(&self, path: &str) -> Option<(u32, u32)>;
}

/// How a mod's records are written. For a game, only those of its tables with parents.
#[derive(Clone, Default)]
pub struct Changes {
    /// Each holds a [`RecordChange`]. Sorted by table and id, and each id once.
    pub records: Vec<StoredRecord>,
    /// For each of those.
    pub places: Vec<WrittenAt>,
    pub rows: RowRanges,
    pub repeats: Repeats,
}

/// Where a record writes what it does.
#[derive(Clone, Default)]
pub struct WrittenAt {
    /// By the position of the field.
    pub fields: Vec<(usize, Span)>,
    /// The keys within its groups and maps, by their paths as they are typed.
    pub parts: Vec<(String, Span)>,
}

impl Changes {
    /// [`Self::sort`] must follow.
    pub fn push(
        &mut self,
        record: (&'static str, &str, Span),
        change: &RecordChange,
        places: WrittenAt,
    ) {
        self.records.push(StoredRecord::of_fields(record, &[], &change.to_fields(), None, None));
        self.places.push(places);
    }

    /// Of two records with one id, the first stays.
    pub fn sort(&mut self) {
        let mut all = Vec::from_iter(self.records.drain(..).zip(self.places.drain(..)));
        all.sort_by(|(a, _), (b, _)| (a.table, &a.id).cmp(&(b.table, &b.id)));
        all.dedup_by(|(a, _), (b, _)| (a.table, &a.id) == (b.table, &b.id));
        (self.records, self.places) = all.into_iter().unzip();
    }

    /// Those of one table.
    pub fn table(&self, table: &str) -> &[StoredRecord] {
        let start = self.records.partition_point(|record| record.table < table);
        let end = self.records.partition_point(|record| record.table <= table);
        &self.records[start..end]
    }

    fn position(&self, table: &str, id: &str) -> Option<usize> {
        self.records.binary_search_by(|it| (it.table, it.id.as_str()).cmp(&(table, id))).ok()
    }

    /// Whether it has this record, and that is not a new one.
    pub fn changes_earlier(&self, table: &str, id: &str) -> bool {
        self.position(table, id).is_some_and(|at| self.records[at].get(NEW).is_none())
    }

    /// Where a record writes `path`, or else the field at `position`, or else where it stands.
    pub fn place(
        &self,
        table: &str,
        id: &str,
        path: &str,
        position: Option<usize>,
    ) -> Option<Span> {
        let at = self.position(table, id)?;
        let WrittenAt { fields, parts } = &self.places[at];
        let path = loose(path);
        let part = parts.iter().find(|(typed, _)| loose(typed) == path).map(|it| it.1);
        let field = fields.iter().find(|(field, _)| Some(*field) == position).map(|it| it.1);
        Some(part.or(field).unwrap_or(self.records[at].span))
    }
}
