//! A mod's records, sorted by table and id. Each table stands by itself, so that one which has not
//! changed is shared with the analysis before.

use std::hash::BuildHasher;
use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::StoredRecord;

/// A record is known by its position among all of them.
#[derive(Clone, Default)]
pub struct Records {
    /// Each with the position of its first record. None is empty.
    tables: Vec<(usize, Arc<TableRecords>)>,
}

pub(super) struct TableRecords {
    name: &'static str,
    records: Box<[StoredRecord]>,
    by_id: OnceLock<HashTable<u32>>,
    hasher: RandomState,
}

impl TableRecords {
    pub(super) fn all(&self) -> &[StoredRecord] {
        &self.records
    }

    /// For many look-ups: the first makes an index.
    pub(super) fn position(&self, id: &str) -> Option<u32> {
        let id_at = |at: &u32| self.records[*at as usize].id.as_str();
        let by_id = self.by_id.get_or_init(|| {
            let hash = |at: &u32| self.hasher.hash_one(id_at(at));
            let mut by_id = HashTable::with_capacity(self.records.len());
            for at in 0..self.records.len() as u32 {
                by_id.insert_unique(hash(&at), at, hash);
            }
            by_id
        });
        by_id.find(self.hasher.hash_one(id), |at| id_at(at) == id).copied()
    }
}

impl Records {
    /// `sorted` has each id of a table once.
    pub(super) fn of(mut sorted: Vec<StoredRecord>) -> Self {
        let mut tables = Vec::new();
        while let Some(last) = sorted.last() {
            let name = last.table;
            let first = sorted.partition_point(|record| record.table != name);
            let records = match first {
                0 => std::mem::take(&mut sorted),
                _ => sorted.split_off(first),
            };

            let (records, by_id, hasher) = (records.into(), OnceLock::new(), Default::default());
            tables.push((first, Arc::new(TableRecords { name, records, by_id, hasher })));
        }
        tables.reverse();
        Self { tables }
    }

    /// Adds tables whose names come after all that it has.
    pub(super) fn append(&mut self, later: Self) {
        let offset = self.len();
        self.tables.extend(later.tables.into_iter().map(|(first, table)| (offset + first, table)));
    }

    pub fn len(&self) -> usize {
        self.tables.last().map_or(0, |(first, table)| first + table.records.len())
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &StoredRecord> + Clone {
        self.tables().flatten()
    }

    /// The records of each table that has any.
    pub fn tables(&self) -> impl Iterator<Item = &[StoredRecord]> + Clone {
        self.tables.iter().map(|(_, table)| table.all())
    }

    /// Those of one table.
    pub fn table(&self, name: &str) -> &[StoredRecord] {
        self.with_first(name).map_or(&[], |(_, table)| table.all())
    }

    /// Their positions.
    pub fn positions(&self, table: &str) -> Range<usize> {
        self.with_first(table).map_or(0..0, |(first, table)| first..first + table.records.len())
    }

    pub fn find(&self, table: &str, id: &str) -> Option<usize> {
        let (first, table) = self.with_first(table)?;
        let at = table.records.binary_search_by(|record| record.id.as_str().cmp(id)).ok()?;
        Some(first + at)
    }

    /// A table that has records, and the position of its first.
    pub(super) fn with_first(&self, name: &str) -> Option<(usize, &TableRecords)> {
        let at = self.tables.binary_search_by(|(_, table)| table.name.cmp(name)).ok()?;
        let (first, table) = &self.tables[at];
        Some((*first, table))
    }
}

impl Index<usize> for Records {
    type Output = StoredRecord;

    fn index(&self, position: usize) -> &StoredRecord {
        let after = self.tables.partition_point(|(first, _)| *first <= position);
        let (first, table) = &self.tables[after - 1];
        &table.records[position - first]
    }
}
