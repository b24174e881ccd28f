//! Parents and children. A change to a record is made again for each of its descendants.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::apply::{Applied, changed};
use super::fault::{Fault, FaultKind};
use super::{Key, Merged, Presence, Step};
use crate::graph::order;
use crate::merge::inherit;
use crate::needs::part;
use crate::record_change::RecordChange;
use crate::shape::TableShape;
use crate::sorted::SortedMap;
use crate::{Error, Fields, Value};

/// Of the values in the records that one mod has worked out again.
const MAX_INHERITED: usize = 40_000_000;

#[derive(Clone, Default)]
pub(super) struct Inheritance {
    of_game: Arc<OnceLock<Sources>>,
    /// Those that a mod has given a parent. One may have another by now.
    children: HashMap<Key, Vec<Key>>,
    /// What records hand on to their children: all that they have, but for their defaults.
    values: HashMap<Key, Arc<Fields>>,
}

/// How the game's own records are written, where their finished fields do not tell.
#[derive(Default)]
struct Sources {
    records: SortedMap<Key, Step>,
    children: HashMap<Key, Vec<Key>>,
}

fn keys(parents: &[(String, String)]) -> impl Iterator<Item = Key> {
    parents.iter().map(|(table, id)| Key::new(table, id))
}

impl Inheritance {
    pub(super) fn add_child(&mut self, child: &Key, parents: &[(String, String)]) {
        for parent in keys(parents) {
            self.children.entry(parent).or_default().push(child.clone());
        }
    }

    pub(super) fn clear_cache(&mut self) {
        self.values.clear();
    }
}

/// The keys that can be reached from some, each after all that it leads to.
pub(super) struct Reachable {
    pub keys: Vec<Key>,
    pub circles: Vec<Vec<Key>>,
}

pub(super) fn reachable(
    starts: impl IntoIterator<Item = Key>,
    mut next: impl FnMut(&Key) -> Result<Vec<Key>, Error>,
) -> Result<Reachable, Error> {
    let (mut keys, mut positions) = (Vec::new(), HashMap::default());
    let mut position = |key: Key, keys: &mut Vec<Key>| {
        *positions.entry(key).or_insert_with_key(|key: &Key| {
            keys.push(key.clone());
            keys.len() - 1
        })
    };
    for key in starts {
        position(key, &mut keys);
    }

    let mut edges = Vec::new();
    while let Some(key) = keys.get(edges.len()) {
        edges.push(next(key)?.into_iter().map(|key| position(key, &mut keys)).collect());
    }

    let order = order(&edges);
    let named = |nodes: Vec<usize>| nodes.into_iter().map(|node| keys[node].clone()).collect();
    Ok(Reachable {
        keys: named(order.nodes),
        circles: order.circles.into_iter().map(named).collect(),
    })
}

impl Merged {
    fn sources(&self) -> Result<&Sources, Error> {
        if let Some(sources) = self.inheritance.of_game.get() {
            return Ok(sources);
        }

        let mut tables = SortedMap::<String, SortedMap<String, Value>>::new();
        if let Some(game) = &self.game {
            tables = game.clone().part(part::PARENTS)?;
        }
        let mut sources = Sources::default();
        for (table, records) in tables {
            for (id, record) in records {
                let (key, given) = (Key::new(&table, &id), RecordChange::from_value(record)?);
                for parent in keys(&given.parents) {
                    sources.children.entry(parent).or_default().push(key.clone());
                }
                sources.records.insert(key, Step { pack: 0, starts_anew: true, given });
            }
        }
        Ok(self.inheritance.of_game.get_or_init(|| sources))
    }

    pub(super) fn source_in_game(&self, key: &Key) -> Result<Option<&Step>, Error> {
        match self.table_with_parents(key) {
            Some(_) => Ok(self.sources()?.records.get(key)),
            None => Ok(None),
        }
    }

    /// A record, and then its ancestors.
    pub fn ancestry(&self, key: &Key) -> Result<Vec<Key>, Error> {
        let mut keys = reachable([key.clone()], |key| self.parents(key))?.keys;
        keys.reverse();
        Ok(keys)
    }

    pub(super) fn parents(&self, key: &Key) -> Result<Vec<Key>, Error> {
        let (steps, starts_in_game) = self.chain(key);
        let of_game = if starts_in_game { self.source_in_game(key)? } else { None };
        let last = steps.iter().rev().chain(of_game).find(|step| !step.given.parents.is_empty());
        Ok(last.map_or(Vec::new(), |step| keys(&step.given.parents).collect()))
    }

    /// The templates of `table`, and the records that have a name beside their id: each name with
    /// what it stands for.
    pub fn parent_names(&self, table: &str) -> Result<Vec<(&str, &str)>, Error> {
        let from_table = self.sources()?.records.tail(&Key::new(table, ""));
        let of_game = from_table.iter().take_while(|(key, _)| *key.table == *table);
        let entries = self.entries.get(table).into_iter().flatten();
        let of_mods = entries.flat_map(|(id, entry)| entry.steps.iter().map(move |it| (id, it)));

        let mut names = Vec::new();
        for (id, Step { given, .. }) in of_game.map(|(key, step)| (&key.id, step)).chain(of_mods) {
            if let Some(name) = &given.name {
                names.push((name.as_str(), id.as_str()));
            }
            if given.is_template {
                names.push((id, id));
            }
        }
        Ok(names)
    }

    fn children(&self, parent: &Key) -> Result<Vec<Key>, Error> {
        let mut children = Vec::new();
        let lists = [self.sources()?.children.get(parent), self.inheritance.children.get(parent)];
        for child in lists.into_iter().flatten().flatten() {
            if self.parents(child)?.contains(parent) {
                children.push(child.clone());
            }
        }
        Ok(children)
    }

    /// Finishes the records that have got a step, and their descendants.
    pub(super) fn resolve_inheritance(&mut self, applied: &mut Applied) -> Result<(), Error> {
        let (shape, changed_keys) = (self.shape.clone(), std::mem::take(&mut applied.pending));
        let mut children = HashSet::default();
        let Reachable { keys: mut reached, circles } =
            reachable(changed_keys.iter().cloned(), |key| {
                self.children(key).inspect(|found| children.extend(found.iter().cloned()))
            })?;
        reached.reverse();
        for mut circle in circles {
            circle.reverse();
            let steps = circle.iter().flat_map(|key| self.chain(key).0);
            let packs = steps.filter(|step| !step.given.parents.is_empty()).map(|step| step.pack);
            let other = packs.filter(|pack| *pack < self.packs.len() - 1).max();
            let fault = Fault::circle(FaultKind::Ancestry, &circle, "its parents lead");
            applied.faults.push(fault.with(other));
        }

        // Where nothing above a record has changed, its new step is all that is left to make.
        let mut unchanged = HashMap::default();
        for key in &reached {
            let (value, step) = (self.inheritance.values.remove(key), self.steps(key).last());
            let goes_on = step.is_some_and(|it| !it.starts_anew && it.given.parents.is_empty());
            if goes_on
                && !children.contains(key)
                && let Some(value) = value
            {
                unchanged.insert(key.clone(), value);
            }
        }

        let mut weight = 0;
        for key in &reached {
            let Some(table) = shape.get(&*key.table) else { continue };
            let value = match unchanged.remove(key).zip(self.steps(key).last()) {
                Some((value, step)) => {
                    let earlier = Some(Arc::unwrap_or_clone(value));
                    changed(earlier, key, step, table, &mut applied.faults)
                }
                None => self.compute(key, self.packs.len(), &mut applied.faults)?,
            };

            weight += value.weight();
            if weight > MAX_INHERITED {
                let why = format!("the records with parents hold more than {MAX_INHERITED} values");
                applied.faults.push(Fault::new(FaultKind::Size, key, why));
                break;
            }
            self.finish(key, &value, table, applied)?;
            self.inheritance.values.insert(key.clone(), Arc::new(value));
        }
        Ok(())
    }

    /// What a record hands on to its children.
    pub fn inherited_values(&mut self, key: &Key) -> Result<Arc<Fields>, Error> {
        let is_lacking = |key: &Key| !self.inheritance.values.contains_key(key);
        if is_lacking(key) {
            let lacking =
                |key: &Key| Ok(self.parents(key)?.into_iter().filter(is_lacking).collect());
            for key in reachable([key.clone()], lacking)?.keys {
                let value = self.fold(&key, self.packs.len(), &mut Vec::new())?;
                self.inheritance.values.insert(key, Arc::new(value));
            }
        }
        Ok(self.inheritance.values[key].clone())
    }

    /// What the last mod's own step has been made on, with its changes to the record's parents.
    pub fn before_last_step(&mut self, key: &Key) -> Result<Fields, Error> {
        self.compute(key, self.packs.len() - 1, &mut Vec::new())
    }

    /// A record as the first `packs` packs have it.
    fn compute(
        &mut self,
        key: &Key,
        packs: usize,
        faults: &mut Vec<Fault>,
    ) -> Result<Fields, Error> {
        for parent in self.parents(key)? {
            if self.presence(&parent)? == Presence::Absent {
                let why = format!("its parent “{}” does not exist", parent.id);
                faults.push(Fault::new(FaultKind::NoParent, key, why));
            }
            self.inherited_values(&parent)?;
        }
        self.fold(key, packs, faults)
    }

    /// The same, for when its parents' values are known. Only the last pack's faults are given.
    fn fold(&self, key: &Key, packs: usize, faults: &mut Vec<Fault>) -> Result<Fields, Error> {
        let Some(table) = self.shape.get(&*key.table) else { return Ok(Fields::new()) };
        let mut record = None;
        for parent in self.parents(key)? {
            let of = self.shape.get(&*parent.table);
            if let Some((value, of)) = self.inheritance.values.get(&parent).zip(of) {
                inherit(record.get_or_insert_default(), table, value.iter(), of);
            }
        }

        let (steps, starts_in_game) = self.chain(key);
        let of_game = if starts_in_game { self.written_in_game(key, table)? } else { None };
        for step in of_game.iter().chain(steps).filter(|step| step.pack < packs) {
            let is_last = step.pack == self.packs.len() - 1;
            let faults = if is_last { &mut *faults } else { &mut Vec::new() };
            record = Some(changed(record, key, step, table, faults));
        }
        Ok(record.unwrap_or_default())
    }

    /// A record without a source has no parent, and writes all of its fields but their defaults.
    pub(super) fn written_in_game(
        &self,
        key: &Key,
        table: &TableShape,
    ) -> Result<Option<Step>, Error> {
        if let Some(source) = self.source_in_game(key)? {
            return Ok(Some(source.clone()));
        }

        let Some(record) = self.record_in_game(key)? else { return Ok(None) };
        let written = record.into_pairs().filter(|(name, value)| !table.is_default(name, value));
        Ok(Some(Step {
            pack: 0,
            starts_anew: true,
            given: RecordChange::whole(Fields::of(written.collect())),
        }))
    }

    fn finish(
        &mut self,
        key: &Key,
        value: &Fields,
        table: &TableShape,
        applied: &mut Applied,
    ) -> Result<(), Error> {
        let old = self.record(key)?;
        if self.presence(key)? != Presence::Record {
            if old.is_some() {
                applied.gone.push(key.clone());
            }
            self.write(key, None, None, applied);
            return Ok(());
        }

        let mut record = value.clone();
        self.name_parents(key, table, &mut record)?;
        let mut differing = Vec::new();
        for (name, field) in &table.fields {
            table.fill_field(&mut record, name, field);
            if old.as_ref().is_none_or(|old| old.get(name) != record.get(name)) {
                differing.push(name.into());
            }
        }

        self.write(key, Some(record), None, applied);
        applied.changed.push((key.clone(), differing));
        Ok(())
    }

    /// Fills the field that names the parents, if the table declares it.
    fn name_parents(
        &self,
        key: &Key,
        table: &TableShape,
        record: &mut Fields,
    ) -> Result<(), Error> {
        let Some(name) = table.inherit.as_ref().filter(|name| table.fields.contains_key(*name))
        else {
            return Ok(());
        };

        let mut ids = Vec::new();
        for parent in self.parents(key)? {
            if self.presence(&parent)? == Presence::Record
                && let Some(of) = self.shape.get(&*parent.table)
            {
                ids.push(of.id_as_value(&parent.id));
            }
        }

        match table.parents_as_value(ids) {
            Some(value) => record.insert(name.clone(), value),
            None => _ = record.remove(name),
        }
        Ok(())
    }
}
