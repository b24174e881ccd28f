//! Finds the records that hold a value. A table is read for that only once, and only if asked.

use foldhash::HashMap;

use super::{Key, Merged};
use crate::shape::{Shape, TableShape};
use crate::sorted::distinct;
use crate::{Error, Fields, Value};

#[derive(Clone, PartialEq)]
pub(super) enum IndexKind {
    /// The ids of this table, wherever a record names one.
    Uses(String),
    /// The values of one field.
    Field { table: String, name: String },
}

#[derive(Clone)]
pub(super) struct Index {
    kind: IndexKind,
    /// Those that can hold such values.
    tables: Vec<String>,
    /// Nothing is taken out, so a record may no longer hold what it is listed under.
    matches: HashMap<String, Vec<Key>>,
}

impl IndexKind {
    fn is_in(&self, name: &str, table: &TableShape) -> bool {
        match self {
            Self::Uses(target) => table.refers_to(target),
            Self::Field { table, .. } => table == name,
        }
    }

    /// Shows `visit` each field of `record` with the values in it.
    fn values(&self, table: &TableShape, record: &Fields, visit: &mut dyn FnMut(&str, &str)) {
        match self {
            Self::Field { name, .. } => {
                if let Some(value) = record.get(name) {
                    visit(name, &value.word());
                }
            }
            Self::Uses(target) => {
                for (name, value) in record.iter() {
                    let Some(field) = table.fields.get(name) else { continue };
                    table.names(field, value, &mut |shape, id, _| {
                        if shape.to.contains(target) {
                            visit(name, id);
                        }
                    });
                }
            }
        }
    }
}

impl Index {
    fn add(&mut self, shape: &Shape, key: &Key, record: &Fields) {
        if self.tables.iter().any(|table| **table == *key.table) {
            self.kind.values(&shape[&*key.table], record, &mut |_, value| {
                self.matches.entry(value.into()).or_default().push(key.clone());
            });
        }
    }
}

impl Merged {
    pub(super) fn add_to_indexes(&mut self, key: &Key, record: Option<&Fields>) {
        let Some(record) = record else { return };
        for index in &mut self.indexes {
            index.add(&self.shape, key, record);
        }
    }

    /// The records that hold `value` now, sorted, each with the field that it stands in.
    pub(super) fn matches(
        &mut self,
        kind: &IndexKind,
        value: &str,
    ) -> Result<Vec<(Key, String)>, Error> {
        if self.indexes.iter().all(|index| index.kind != *kind) {
            self.indexes.push(self.new_index(kind)?);
        }
        let index = self.indexes.iter().find(|index| index.kind == *kind);
        let listed = distinct(index.and_then(|it| it.matches.get(value)).into_iter().flatten());

        let mut matches = Vec::new();
        for key in listed {
            let Some(record) = self.record(key)? else { continue };
            kind.values(&self.shape[&*key.table], &record, &mut |field, held| {
                if held == value {
                    matches.push((key.clone(), field.to_owned()));
                }
            });
        }
        matches.dedup();
        Ok(matches)
    }

    fn new_index(&self, kind: &IndexKind) -> Result<Index, Error> {
        let tables = self.shape.iter().filter(|(name, table)| kind.is_in(name, table));
        let tables = Vec::from_iter(tables.map(|(name, _)| name.clone()));
        let mut index = Index { kind: kind.clone(), tables, matches: HashMap::default() };

        for table in index.tables.clone() {
            let shared = std::sync::Arc::<str>::from(table.as_str());
            let mut add = |id: &str, record: &Fields| {
                index.add(&self.shape, &Key { table: shared.clone(), id: id.into() }, record);
            };

            if let Some(mut game) = self.game_with(&table) {
                game.each_record(&table, &mut |id, record: Value| {
                    if let Value::Map(record) = &record {
                        add(id, record);
                    }
                    Ok(())
                })?;
            }
            for (id, record) in self.all_changed(&table) {
                if let Some(record) = record {
                    add(id, record);
                }
            }
        }
        Ok(index)
    }
}
