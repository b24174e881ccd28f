//! Puts the records that were read in order, and keeps one of each id.

use foldhash::HashSet;

use super::duplicates::{defined_twice, included_twice};
use super::{Occurrence, Reading, Records, StoredRecord};
use crate::schema::{Role, Schema, Severity};

/// Nearly all ids differ in their first bytes, and as numbers those are quick to compare.
#[derive(Clone, Copy)]
struct SortKey {
    start: (u64, u32),
    /// Its position in the order of reading.
    number: u32,
}

impl SortKey {
    fn of(id: &str, number: u32) -> Self {
        let mut start = [0; 16];
        for (to, byte) in start.iter_mut().zip(id.bytes()) {
            *to = byte;
        }
        let start = u128::from_be_bytes(start);
        Self { start: ((start >> 64) as u64, (start >> 32) as u32), number }
    }
}

impl Reading {
    /// Moves `stored` to `sorted`, which must be empty. Of two records with one id, the first stays.
    pub fn sort(&mut self, schema: &Schema) {
        let mut records = std::mem::take(&mut self.stored);
        let overridden = HashSet::from_iter(std::mem::take(&mut self.overridden));

        let mut positions = vec![None; records.len()];
        let (mut count, mut blamed) = (0, HashSet::default());
        // Records that an include has pasted again, each with the position of the one that stays.
        let mut copies = Vec::new();
        for keys in sorted_keys(&records) {
            let mut previous: Option<SortKey> = None;
            for key in keys {
                let record = &records[key.number as usize];
                let first = previous.filter(|previous| previous.start == key.start);
                let first = first.map(|first| &records[first.number as usize]);

                if overridden.contains(&key.number) {
                    self.occurrences.push(definition(record));
                } else if let Some(first) = first.filter(|first| first.id == record.id) {
                    self.report_duplicate(record, first, schema, &mut blamed);
                    if record.span == first.span
                        && self.included_again.contains_key(&first.span.file)
                    {
                        copies.push((key.number as usize, count - 1));
                    }
                } else {
                    positions[key.number as usize] = Some(count);
                    count += 1;
                    previous = Some(key);
                }
            }
        }

        // What a copy names stands in the text of the one that stays.
        for &(copy, position) in &copies {
            positions[copy] = Some(position);
        }
        self.renumber(&positions);
        for (copy, _) in copies {
            positions[copy] = None;
        }

        move_to(&mut records, positions, count);
        self.sorted = Records::of(records);
    }

    /// An include is `blamed` once, however many records it repeats.
    fn report_duplicate(
        &mut self,
        again: &StoredRecord,
        first: &StoredRecord,
        schema: &Schema,
        blamed: &mut HashSet<crate::Span>,
    ) {
        let table = &schema.tables[again.table];
        let (noun, severity) = (&table.noun, table.duplicates.unwrap_or(Severity::Error));
        let include = self.included_again.get(&again.span.file).and_then(|lines| lines.first());

        match include {
            Some(&include) if again.span == first.span => {
                if blamed.insert(include) {
                    self.findings
                        .push(included_twice(noun, &again.id, include, first.span, severity));
                }
            }
            _ => {
                self.findings
                    .push(defined_twice(noun, &again.id, again.span, first.span, severity));
                self.occurrences.push(definition(again));
            }
        }
    }
}

fn definition(record: &StoredRecord) -> Occurrence {
    Occurrence::new(record.table, record.id.clone(), record.span, Role::Defines)
}

/// For each table in order of name: by id, and then in the order of reading.
fn sorted_keys(records: &[StoredRecord]) -> Vec<Vec<SortKey>> {
    let (mut tables, mut numbers) = (std::collections::BTreeMap::<_, Vec<_>>::new(), 0..);
    for run in records.chunk_by(|a, b| std::ptr::eq(a.table, b.table)) {
        let keys = run.iter().zip(&mut numbers).map(|(it, number)| SortKey::of(&it.id, number));
        tables.entry(run[0].table).or_default().extend(keys);
    }

    let mut tables = Vec::from_iter(tables.into_values());
    for keys in &mut tables {
        keys.sort_unstable_by_key(|key| key.start);
        for alike in keys.chunk_by_mut(|a, b| a.start == b.start) {
            alike.sort_unstable_by_key(|key| (&records[key.number as usize].id, key.number));
        }
    }
    tables
}

/// Gives each record its position, in place, and drops those without one. `count` have one.
fn move_to(records: &mut Vec<StoredRecord>, positions: Vec<Option<u32>>, count: u32) {
    let mut spare = count..;
    let mut positions =
        Vec::from_iter(positions.into_iter().flat_map(|it| it.or_else(|| spare.next())));

    for at in 0..records.len() {
        while positions[at] as usize != at {
            let to = positions[at] as usize;
            records.swap(at, to);
            positions.swap(at, to);
        }
    }
    records.truncate(count as usize);
}
