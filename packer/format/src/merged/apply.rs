//! Makes the changes of one mod, in such a way that they can be taken back.

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

use super::fault::{Fault, FaultKind};
use super::migrate::Migrator;
use super::rows::Moves;
use super::{Entry, Key, Merged, Presence, Step};
use crate::merge::{Failure, merge};
use crate::needs::{Repeats, RowRanges};
use crate::record_change::{Changes, Intent, RecordChange};
use crate::shape::{Shape, TableShape, may_repeat, present_table};
use crate::sorted::distinct;
use crate::{Error, Fields};

/// What a mod's pack gives.
pub struct ModChanges<'a> {
    pub name: &'a str,
    pub changes: Changes,
    /// Those of the game's records that have been read already, in the order of `changes`.
    pub originals: Vec<Option<Fields>>,
    pub rows: RowRanges,
    pub repeats: Repeats,
    /// Whether the mod or a pack before it has a file.
    pub has_file: &'a dyn Fn(&str) -> bool,
}

/// What a mod has done.
#[derive(Default)]
pub struct Applied {
    pub faults: Vec<Fault>,
    /// Each record that it has reached, with the fields that may differ now.
    pub(super) changed: Vec<(Key, Vec<CompactString>)>,
    /// The records that were there, and no longer are.
    pub(super) gone: Vec<Key>,
    /// Those of tables with parents, which are worked out once all have their steps.
    pub(super) pending: Vec<Key>,
    /// For each write, what the entry was before, if there was one.
    undo: Vec<(Key, Option<Before>)>,
}

/// An entry's record, and the count of its steps.
type Before = (Option<Arc<Fields>>, usize);

impl Merged {
    /// Makes all of the changes that can be made. After an error, nothing has changed.
    pub fn apply(&mut self, given: ModChanges) -> Result<Applied, Error> {
        self.packs.push(given.name.into());
        let mut applied = Applied::default();
        match self.apply_into(given, &mut applied) {
            Ok(()) => Ok(applied),
            Err(error) => {
                self.roll_back(applied);
                Err(error)
            }
        }
    }

    fn apply_into(&mut self, given: ModChanges, applied: &mut Applied) -> Result<(), Error> {
        let shape = self.shape.clone();
        let mut moves = self.append_rows(&given.rows)?;
        self.follow_repeats(&given.repeats, &mut moves);

        let changes = self.migrate(given.changes, given.originals, &shape, &moves, applied)?;
        applied.changed.reserve(changes.len());
        applied.undo.reserve(changes.len());
        for (key, change, original) in changes {
            let old = match original {
                Some(_) if self.entry(&key).is_none() => original,
                _ => self.record(&key)?,
            };
            self.add_step(key, change, old, &shape, applied)?;
        }
        self.resolve_inheritance(applied)?;
        self.check(applied, given.has_file)
    }

    /// Takes back the last mod.
    pub(crate) fn roll_back(&mut self, applied: Applied) {
        let name = self.packs.pop().expect("the mod has been added");
        self.rows.roll_back(&name);
        self.inheritance.clear_cache();

        for (key, before) in applied.undo.into_iter().rev() {
            let entries = self.entries.get_mut(&key.table).expect("it has been written");
            let Some((record, steps)) = before else {
                entries.remove(&key.id);
                continue;
            };

            let entry = entries.get_mut(&key.id).expect("it has been written");
            entry.steps.truncate(steps);
            entry.record.clone_from(&record);
            self.add_to_indexes(&key, record.as_deref());
        }
    }

    pub(super) fn write(
        &mut self,
        key: &Key,
        record: Option<Fields>,
        step: Option<Step>,
        applied: &mut Applied,
    ) {
        self.add_to_indexes(key, record.as_ref());

        let mut is_new = false;
        let entry = self.entries.entry(key.table.clone()).or_default().entry(key.id.clone());
        let entry = entry.or_insert_with(|| {
            is_new = true;
            Entry { record: None, steps: Vec::with_capacity(1) }
        });
        let before =
            (std::mem::replace(&mut entry.record, record.map(Arc::new)), entry.steps.len());
        entry.steps.extend(step);
        applied.undo.push((key.clone(), if is_new { None } else { Some(before) }));
    }

    /// Gives the changes in the game's present names, each with the record that it is for, and with
    /// its original if that is still the one.
    fn migrate(
        &mut self,
        changes: Changes,
        originals: Vec<Option<Fields>>,
        shape: &Shape,
        moves: &Moves,
        applied: &mut Applied,
    ) -> Result<Vec<(Key, RecordChange, Option<Fields>)>, Error> {
        let count = changes.iter().map(|(_, records)| records.len()).sum();
        let (mut all, mut moved) = (Vec::with_capacity(count), HashMap::default());
        let (mut repeats, mut originals) = (HashMap::default(), originals.into_iter());
        for (written, records) in changes {
            let records = records.into_iter().map(|(id, it)| (id, it, originals.next().flatten()));
            let Some((name, table)) = present_table(shape, &written).filter(|(_, it)| !it.closed)
            else {
                let table = Arc::<str>::from(written);
                let keyed = records.map(|(id, it, _)| (Key { table: table.clone(), id }, it, None));
                let keyed = Vec::from_iter(keyed);
                if shape.is_empty() {
                    all.extend(keyed);
                } else if let Some((key, ..)) = keyed.first() {
                    let why = "the game has no such table that mods may change";
                    applied.faults.push(Fault::new(FaultKind::Closed, key, why));
                }
                continue;
            };

            let shared = Arc::<str>::from(name.as_str());
            for (old_id, mut given, mut original) in records {
                let new_id = |tables: &[String], id: &str| self.present_id(tables, id, moves);
                let mut migrator = Migrator::new(name, table, &new_id);
                let unknown = migrator.change(&mut given.change);
                let mut id = migrator.id(&old_id, &mut given);
                if may_repeat(&table.repeated_ids, &id) && given.intent == Intent::New {
                    id = self.next_repeat(name, (&id, &old_id), &mut repeats)?.into();
                }

                if id != old_id || *name != written {
                    original = None;
                }
                if id != old_id && table.inherit.is_some() {
                    moved.insert((written.clone(), old_id.into()), id.to_string());
                }
                let key = Key { table: shared.clone(), id };
                for field in unknown {
                    applied.faults.push(Fault::unknown_field(&key, &field));
                }
                all.push((key, given, original));
            }
        }

        for parent in all.iter_mut().flat_map(|(_, given, _)| &mut given.parents) {
            let Some((table, _)) = present_table(shape, &parent.0) else { continue };
            let id = match moved.get(parent) {
                Some(id) => Some(id.clone()),
                None => self.present_id(std::slice::from_ref(table), &parent.1, moves),
            };
            *parent = (table.clone(), id.unwrap_or_else(|| parent.1.clone()));
        }
        Ok(all)
    }

    fn add_step(
        &mut self,
        key: Key,
        mut given: RecordChange,
        old: Option<Fields>,
        shape: &Shape,
        applied: &mut Applied,
    ) -> Result<(), Error> {
        let table = shape.get(&*key.table);
        let presence = if old.is_some() { Presence::Record } else { self.presence(&key)? };
        let is_there = presence.is_there();
        let starts_anew = match given.intent {
            Intent::Change if !is_there => {
                applied.faults.push(self.gone(&key, presence));
                return Ok(());
            }
            Intent::Delete if presence == Presence::Absent => {
                let why = "there is no such record to delete";
                applied.faults.push(Fault::new(FaultKind::Skipped, &key, why));
                return Ok(());
            }
            Intent::Change | Intent::Delete => false,
            Intent::New => !is_there || table.is_some_and(|table| table.replaced),
            Intent::Replace => true,
        };
        if let Some(table) = table
            && !starts_anew
        {
            // A template that becomes a record may have no id yet.
            if presence != Presence::Template || given.intent != Intent::New {
                for field in &table.id {
                    given.change.set.remove(field);
                }
            }
            given.change.agreed = self.shared_additions(&key, &given.change);
        }

        let step = Step { pack: self.packs.len() - 1, starts_anew, given };
        match table {
            Some(table) if table.inherit.is_some() => {
                self.inheritance.add_child(&key, &step.given.parents);
                self.write(&key, old, Some(step), applied);
                applied.pending.push(key);
            }
            _ if step.given.intent == Intent::Delete => {
                self.write(&key, None, Some(step), applied);
                applied.gone.push(key);
            }
            _ if step.given.is_template || !step.given.parents.is_empty() => {
                let why = "it has a parent or is a template, and this table has none";
                applied.faults.push(Fault::new(FaultKind::NoParent, &key, why));
            }
            Some(table) => self.change_record(key, old, step, table, applied),
            None => self.write(&key, Some(step.given.change.set.clone()), Some(step), applied),
        }
        Ok(())
    }

    /// For a table without parents, whose finished records can be changed as they are.
    fn change_record(
        &mut self,
        key: Key,
        old: Option<Fields>,
        step: Step,
        table: &TableShape,
        applied: &mut Applied,
    ) {
        let old = if step.starts_anew { None } else { old };
        let fields = distinct(match old {
            Some(_) => Vec::from_iter(step.given.change.fields().map(CompactString::from)),
            None => table.fields.keys().map(CompactString::from).collect(),
        });

        let mut record = changed(old, &key, &step, table, &mut applied.faults);
        for (name, field) in fields.iter().filter_map(|name| table.fields.get_key_value(&**name)) {
            table.fill_field(&mut record, name, field);
        }
        self.write(&key, Some(record), Some(step), applied);
        applied.changed.push((key, fields));
    }
}

/// `earlier` with the change of `step`. What cannot be made is added to `faults`.
pub(super) fn changed(
    earlier: Option<Fields>,
    key: &Key,
    step: &Step,
    table: &TableShape,
    faults: &mut Vec<Fault>,
) -> Fields {
    let change = &step.given.change;
    if earlier.is_none() && change.only_sets() {
        return change.set.clone();
    }

    let mut record = earlier.unwrap_or_default();
    for Failure { part, why } in merge(&mut record, change, table) {
        faults.push(Fault::new(FaultKind::Skipped, key, why).of(change.field_of(part)));
    }
    record
}
