//! Gives an older mod's change the names that the game has now.

use compact_str::CompactString;

use crate::merge::{Change, Operation};
use crate::record_change::RecordChange;
use crate::shape::{FieldShape, FieldShapes, Kind, Shape, TableShape, present_field};
use crate::{Fields, Value};

/// Of the types of an `either` that are tried for one record.
const MAX_TRIES: usize = 1000;

/// What an id in one of some tables is now, if it has changed.
type NewId<'a> = dyn Fn(&[String], &str) -> Option<String> + 'a;

/// What the renames in `shape` make of the id of a record in `table`, and of the ids within it.
pub fn present_id(shape: &Shape, table: &str, id: &str) -> String {
    let Some((name, table)) = shape.get_key_value(table) else { return id.into() };
    let parts = Vec::from_iter(id.splitn(table.id.len(), '/'));
    let mut given = RecordChange::default();
    if parts.len() == table.id.len() && !id.contains('\\') {
        for (name, part) in table.id.iter().zip(parts) {
            let Some(field) = table.fields.get(name) else { continue };
            given.change.set.insert(name.clone(), table.key_as_value(field, part));
        }
    }

    let new_id = |tables: &[String], id: &str| renamed(shape, tables, id);
    let mut migrator = Migrator::new(name, table, &new_id);
    migrator.change(&mut given.change);
    migrator.id(id, &mut given).into()
}

/// The same for the keys that lead to a value in such a record.
pub fn present_path(shape: &Shape, table: &str, path: &[String]) -> Vec<String> {
    let mut path = path.to_vec();
    if let Some((name, table)) = shape.get_key_value(table) {
        let new_id = |tables: &[String], id: &str| renamed(shape, tables, id);
        Migrator::new(name, table, &new_id).path(&table.fields, &mut path);
    }
    path
}

fn renamed(shape: &Shape, tables: &[String], id: &str) -> Option<String> {
    tables.iter().find_map(|table| shape.get(table)?.renamed.get(id)).cloned()
}

pub(super) struct Migrator<'a> {
    name: &'a String,
    table: &'a TableShape,
    new_id: &'a NewId<'a>,
    /// The items of a list are whole, so they get their defaults.
    fills_items: bool,
    tries: usize,
}

impl<'a> Migrator<'a> {
    pub(super) fn new(name: &'a String, table: &'a TableShape, new_id: &'a NewId<'a>) -> Self {
        Self { name, table, new_id, fills_items: true, tries: MAX_TRIES }
    }

    /// Gives the fields that `change` would set or edit, and that the table lacks.
    pub(super) fn change(&mut self, change: &mut Change) -> Vec<String> {
        let fields = &self.table.fields;
        self.fields(fields, &mut change.set);
        for path in &mut change.unset {
            self.path(fields, path);
        }
        for (operation, name, operand) in &mut change.edits {
            let Some((present, field)) = present_field(fields, name) else { continue };
            name.clone_from(present);
            self.fills_items = *operation == Operation::Add;
            self.value(field, operand);
        }

        let edited = change.edits.iter().map(|(_, name, _)| name.as_str());
        let named = change.set.iter().map(|(name, _)| name).chain(edited);
        named.filter(|name| !fields.contains_key(*name)).map(String::from).collect()
    }

    /// The present id of the record that had the id `old`, and whose change has been updated.
    pub(super) fn id(&self, old: &str, given: &mut RecordChange) -> CompactString {
        let (table, set) = (self.table, &mut given.change.set);
        let is_named_by_fields = table.id.iter().any(|name| set.get(name).is_some());
        let of_fields = if is_named_by_fields { table.id_of(set) } else { None };
        let of_fields = of_fields.filter(|id| !id.is_empty());

        let written = of_fields.as_deref().unwrap_or(old);
        let Some(id) = (self.new_id)(std::slice::from_ref(self.name), written) else {
            return of_fields.unwrap_or_else(|| old.into());
        };
        if let ([name], Some(_)) = (&table.id[..], of_fields) {
            set.insert(name.clone(), table.id_as_value(&id));
        }
        id.into()
    }

    fn fields(&mut self, fields: &FieldShapes, map: &mut Fields) {
        let mut renamed = Vec::new();
        for (key, value) in map.iter_mut() {
            let Some((present, field)) = present_field(fields, key) else { continue };
            self.value(field, value);
            if present != key {
                renamed.push((key.to_owned(), present.clone()));
            }
        }

        for (old, new) in renamed {
            let value = map.remove(&old).expect("it has just been read");
            map.insert(new, value);
        }
    }

    /// `value` may also be what an edit changes one by, so it need not have the type of `shape`.
    fn value(&mut self, shape: &FieldShape, value: &mut Value) {
        let (table, shape) = (self.table, self.table.resolve(shape));
        match (&shape.ty, &mut *value) {
            (Kind::Either, _) => self.either(shape, value),
            (Kind::Choice, Value::Text(word)) => {
                if let Some(new) = shape.renamed.get(word) {
                    word.clone_from(new);
                }
            }
            (Kind::Ref | Kind::RefToNumbers, Value::Text(_) | Value::Int(_)) => {
                let id = value.id();
                let is_word = shape.values.iter().any(|word| **word == *id);
                if !is_word && let Some(new) = (self.new_id)(&shape.to, &id) {
                    *value = table.key_as_value(shape, &new);
                }
            }
            (Kind::List | Kind::Tuple, Value::List(items)) => {
                for (position, item) in items.iter_mut().enumerate() {
                    let Some(shape) = shape.item(position) else { break };
                    self.value(shape, item);
                    if self.fills_items {
                        table.fill(shape, item);
                    }
                }
            }
            (Kind::Map, _) => self.map(shape, value),
            (Kind::Group, Value::Map(parts)) => self.fields(&shape.fields, parts),
            (Kind::Union, _) => self.union(shape, value),
            _ => {}
        }
    }

    fn either(&mut self, shape: &FieldShape, value: &mut Value) {
        let table = self.table;
        if let Some(shape) = table.narrow(shape, value) {
            return self.value(shape, value);
        }

        for shape in table.alternatives(shape) {
            let Some(rest) = self.tries.checked_sub(1) else { return };
            self.tries = rest;

            let mut tried = value.clone();
            self.value(shape, &mut tried);
            if table.fits(shape, &tried) {
                *value = tried;
                return;
            }
        }
    }

    fn map(&mut self, shape: &FieldShape, value: &mut Value) {
        let [of_key, of_value] = &shape.of[..] else { return };
        match value {
            Value::List(keys) => keys.iter_mut().for_each(|key| self.value(of_key, key)),
            Value::Map(entries) => {
                let entry = |(key, mut value): (CompactString, Value)| {
                    self.value(of_value, &mut value);
                    (self.key(of_key, &key), value)
                };
                *entries = std::mem::take(entries).into_pairs().map(entry).collect();
            }
            _ => {}
        }
    }

    fn key(&mut self, shape: &FieldShape, key: &str) -> String {
        let written = self.table.key_as_value(shape, key);
        let mut updated = written.clone();
        self.value(shape, &mut updated);
        if updated == written { key.into() } else { updated.word().into() }
    }

    fn union(&mut self, shape: &FieldShape, value: &mut Value) {
        let named = shape.variant_of(value).and_then(|name| present_field(&shape.fields, name));
        match (value, &shape.tag, named) {
            // It held nothing when the mod was built.
            (value @ Value::Text(_), _, Some((name, variant)))
                if !self.table.resolve(variant).fields.is_empty() =>
            {
                *value = Fields::new().with(name.clone(), Fields::new()).into();
            }
            (Value::Text(word), _, Some((name, _))) => word.clone_from(name),
            (Value::Map(parts), None, _) => self.fields(&shape.fields, parts),
            (Value::Map(parts), Some(tag), Some((name, variant))) => {
                parts.insert(tag.clone(), name.as_str());
                self.fields(&self.table.resolve(variant).fields, parts);
            }
            _ => {}
        }
    }

    /// The keys that lead to a value, the first of which is one of `fields`.
    fn path(&mut self, fields: &'a FieldShapes, path: &mut [String]) {
        let (table, mut sets) = (self.table, vec![fields]);
        let mut map: Option<&[FieldShape]> = None;
        for key in path {
            let inner = match map {
                Some([of_key, of_value]) => {
                    *key = self.key(of_key, key);
                    of_value
                }
                _ => {
                    let found = sets.iter().find_map(|fields| present_field(fields, key));
                    let Some((present, field)) = found else { return };
                    key.clone_from(present);
                    field
                }
            };

            let inner = table.resolve(inner);
            map = if inner.ty == Kind::Map { Some(&inner.of) } else { None };
            sets = match inner.tag {
                Some(_) => inner.fields.values().map(|it| &table.resolve(it).fields).collect(),
                None => vec![&inner.fields],
            };
        }
    }
}
