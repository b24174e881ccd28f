//! What the mod of a game that loads packs is laid on, and what it does to that.

use modpacker_format::Layers;
use modpacker_format::internal::{NEW, RecordChange, RowRanges};

use crate::{Span, StoredRecord};

/// The game's pack, and those of the mods that this one depends on.
#[derive(Clone)]
pub struct Below {
    pub layers: Layers,
    /// The names of the packs that a player need not have, and the layers without those.
    pub optional: Vec<String>,
    pub required: Layers,
}

/// How a mod's records are written. For a game, only those of its tables with parents.
#[derive(Clone, Default)]
pub struct Changes {
    /// Each holds a [`RecordChange`]. Sorted by table and id, and each id once.
    pub records: Vec<StoredRecord>,
    /// For each of those, the position and the place of each field that it writes.
    pub places: Vec<Vec<(usize, Span)>>,
    pub rows: RowRanges,
}

impl Changes {
    /// [`Self::sort`] must follow.
    pub fn push(
        &mut self,
        record: (&'static str, &str, Span),
        change: &RecordChange,
        places: Vec<(usize, Span)>,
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

    fn position(&self, table: &str, id: &str) -> Option<usize> {
        self.records.binary_search_by(|it| (it.table, it.id.as_str()).cmp(&(table, id))).ok()
    }

    /// Whether it has this record, and that is not a new one.
    pub fn changes_earlier(&self, table: &str, id: &str) -> bool {
        self.position(table, id).is_some_and(|at| self.records[at].get(NEW).is_none())
    }

    /// Where a record writes the field at `position`, or else where it stands.
    pub fn place(&self, table: &str, id: &str, position: Option<usize>) -> Option<Span> {
        let at = self.position(table, id)?;
        let written = self.places[at].iter().find(|(field, _)| Some(*field) == position);
        Some(written.map_or(self.records[at].span, |(_, place)| *place))
    }
}
