//! The finished records of a mod, and of what it builds on, as checks read them.

use std::cell::OnceCell;

use foldhash::HashMap;
use modpacker_core::schema::Schema;
use modpacker_core::{ExternalRecords, Reading, StoredRecord};
use modpacker_format::Value;

use crate::finish::Places;

/// A table's rows from all of its files, in the order of reading.
pub(crate) struct Finished {
    pub table: &'static str,
    pub reading: Reading,
    /// For each row. Empty, unless the table is read back.
    pub places: Vec<Places>,
    /// Some of its rows could not be read.
    pub is_unread: bool,
}

pub(super) struct Records<'a> {
    schema: &'a Schema,
    external_records: &'a ExternalRecords,
    finished: HashMap<&'a str, &'a Finished>,
    tables: HashMap<&'a str, OnceCell<TableRecords<'a>>>,
}

struct TableRecords<'a> {
    ids: Value,
    by_id: HashMap<&'a str, Record<'a>>,
}

enum Record<'a> {
    Own(&'a StoredRecord, OnceCell<Value>),
    Base(&'a Value),
    Faulty,
}

impl<'a> Records<'a> {
    pub(super) fn new(
        schema: &'a Schema,
        external_records: &'a ExternalRecords,
        finished: &'a [Finished],
    ) -> Self {
        let tables = schema.tables.keys().map(|name| (name.as_str(), OnceCell::new())).collect();
        let finished = finished.iter().map(|it| (it.table, it)).collect();
        Self { schema, external_records, finished, tables }
    }

    /// The mod's own rows of `table`, but for those with a field that is missing or wrong.
    pub(super) fn valid(
        &self,
        table: &str,
    ) -> impl Iterator<Item = (&'a StoredRecord, &'a Places)> + use<'a> {
        let finished = self.finished.get(table).copied();
        let rows = finished.into_iter().flat_map(|it| it.reading.stored.iter().zip(&it.places));
        rows.filter(|(_, places)| !places.is_faulty)
    }

    pub(super) fn id_as_value(&self, table: &str, id: &str) -> Value {
        let table = &self.schema.tables[table];
        let is_number = table.numbered || table.id_positions().is_empty();
        match id.parse::<i64>() {
            Ok(number) if is_number => number.into(),
            _ => id.into(),
        }
    }

    fn table(&self, name: &str) -> &TableRecords<'a> {
        self.tables[name].get_or_init(|| {
            let (mut ids, mut by_id) = (Vec::new(), HashMap::default());
            let mut add = |id: &'a str, record| {
                by_id.entry(id).or_insert_with(|| {
                    ids.push(self.id_as_value(name, id));
                    record
                });
            };

            if let Some(&finished) = self.finished.get(name) {
                for (row, stored) in finished.reading.stored.iter().enumerate() {
                    if finished.places.get(row).is_some_and(|places| places.is_faulty) {
                        add(&stored.id, Record::Faulty);
                    } else {
                        add(&stored.id, Record::Own(stored, OnceCell::new()));
                    }
                }
            }
            for (id, record) in self.external_records.get(name).into_iter().flatten() {
                add(id, Record::Base(record));
            }
            TableRecords { ids: ids.into(), by_id }
        })
    }

    /// `None` if some could not be read.
    pub(super) fn ids(&self, table: &str) -> Option<&Value> {
        let is_unread = self.finished.get(table).is_some_and(|it| it.is_unread);
        if is_unread { None } else { Some(&self.table(table).ids) }
    }

    /// The first of `tables` that has `id`.
    pub(super) fn table_of(&self, tables: &'static [String], id: &str) -> Option<&'static str> {
        tables.iter().map(String::as_str).find(|table| self.table(table).by_id.contains_key(id))
    }

    /// `None` if there is no such record, or if it has a mistake.
    pub(super) fn get(&self, tables: &[String], id: &str) -> Option<&Value> {
        match tables.iter().find_map(|table| self.table(table).by_id.get(id))? {
            Record::Own(stored, decoded) => Some(decoded.get_or_init(|| stored.fields().into())),
            Record::Base(record) => Some(record),
            Record::Faulty => None,
        }
    }
}
