//! Whether the records that a mod has reached are still what the game file promises.

use super::apply::Applied;
use super::fault::{Fault, FaultKind};
use super::index::IndexKind;
use super::inheritance::reachable;
use super::{Key, Merged, Presence, Step};
use crate::shape::{FRAMES, FieldShape, Kind, TableShape, ViolationKind};
use crate::sorted::SortedMap;
use crate::{Error, Fields, Value};

impl Merged {
    pub(super) fn gone(&self, key: &Key, presence: Presence) -> Fault {
        match presence {
            Presence::Deleted(by) => {
                let why = format!("it is to be changed, and “{}” deletes it", self.packs[by]);
                Fault::new(FaultKind::Gone, key, why).with(Some(by))
            }
            _ => Fault::new(FaultKind::Gone, key, "it is to be changed, and no longer exists"),
        }
    }

    pub(super) fn check(
        &mut self,
        applied: &mut Applied,
        has_file: &dyn Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let (shape, faults) = (self.shape.clone(), &mut applied.faults);
        // By table and field, the records in which an `acyclic` one has changed.
        let mut acyclic = SortedMap::<_, Vec<_>>::new();
        for (key, names) in &applied.changed {
            let Some(record) = self.entry(key).and_then(|it| it.record.clone()) else { continue };
            let table = &shape[&*key.table];
            for (name, field) in names.iter().filter_map(|name| table.fields.get_key_value(&**name))
            {
                let Some(value) = record.get(name) else {
                    if field.is_required() {
                        let (kind, why) = (ViolationKind::Missing, format!("it needs `{name}`"));
                        faults.push(Fault::new(FaultKind::Value(kind), key, why).of(name));
                    }
                    continue;
                };

                for violation in table.check(name, field, value) {
                    let fault =
                        Fault::new(FaultKind::Value(violation.kind), key, violation.why).of(name);
                    faults.push(fault.with(self.other_changer(key, name)));
                }
                if self.check_names(key, table, (name, field), value, has_file, faults)? {
                    acyclic.get_or_default((&*key.table, name.as_str())).push(key.clone());
                }
                if field.unique && *value != Value::Null {
                    self.check_unique(key, name, value, faults)?;
                }
            }

            for (name, violation) in table.unmatched_variants(|name| record.get(name)) {
                let fault =
                    Fault::new(FaultKind::Value(violation.kind), key, violation.why).of(name);
                faults.push(fault.with(self.other_changer(key, name)));
            }
        }

        for key in &applied.gone {
            self.check_unused(key, faults)?;
        }
        self.check_circles(&acyclic, faults)
    }

    /// The last earlier pack that has changed a field, in the record or else in an ancestor. None
    /// counts that stands behind one which sets all of it.
    fn other_changer(&self, key: &Key, field: &str) -> Option<usize> {
        let ancestry = self.ancestry(key).ok()?;
        for Step { pack, given, .. } in
            ancestry.iter().flat_map(|key| self.chain(key).0.iter().rev())
        {
            let changes_parents = !given.parents.is_empty();
            let changes_field = given.change.fields().any(|name| name == field);
            if *pack < self.packs.len() - 1 && (changes_field || changes_parents) {
                return Some(*pack);
            }
            if given.change.set.get(field).is_some_and(|value| value.as_map().is_none()) {
                break;
            }
        }
        None
    }

    /// Tells whether one of the names in `value` must not lead back.
    fn check_names(
        &self,
        key: &Key,
        table: &TableShape,
        (name, field): (&str, &FieldShape),
        value: &Value,
        has_file: &dyn Fn(&str) -> bool,
        faults: &mut Vec<Fault>,
    ) -> Result<bool, Error> {
        let (mut has_acyclic, mut found) = (false, Vec::new());
        table.names(field, value, &mut |shape, named, is_acyclic| {
            has_acyclic |= is_acyclic;
            found.extend(self.unknown_name(key, name, shape, named, has_file).transpose());
        });

        for fault in found {
            faults.push(fault?.of(name));
        }
        Ok(has_acyclic)
    }

    fn unknown_name(
        &self,
        key: &Key,
        field: &str,
        shape: &FieldShape,
        named: &str,
        has_file: &dyn Fn(&str) -> bool,
    ) -> Result<Option<Fault>, Error> {
        if shape.ty == Kind::File {
            if !shape.shipped || has_file(named) || self.can_be_named(FRAMES, named)? {
                return Ok(None);
            }
            let why = format!("`{field}` names the file “{named}”, which does not exist");
            return Ok(Some(Fault::new(FaultKind::NoFile, key, why)));
        }

        if shape.may_be_absent || self.table_of(&shape.to, named)?.is_some() {
            return Ok(None);
        }
        let mut fault = None;
        for target in shape.to.iter().map(|table| Key::new(table, named)) {
            let (fate, by) = match self.presence(&target)? {
                Presence::Deleted(by) => (format!("“{}” deletes", self.packs[by]), Some(by)),
                _ if fault.is_some() => continue,
                _ => ("does not exist".into(), None),
            };
            let why = format!("`{field}` names “{named}”, which {fate}");
            let by = by.filter(|by| *by < self.packs.len() - 1);
            fault = Some(Fault::new(FaultKind::Dangling(target), key, why).with(by));
        }
        Ok(fault)
    }

    /// The first of `tables` that has `id`.
    fn table_of<'t>(&self, tables: &'t [String], id: &str) -> Result<Option<&'t str>, Error> {
        for table in tables {
            if self.can_be_named(table, id)? {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    fn check_unique(
        &mut self,
        key: &Key,
        name: &str,
        value: &Value,
        faults: &mut Vec<Fault>,
    ) -> Result<(), Error> {
        let kind = IndexKind::Field { table: key.table.to_string(), name: name.into() };
        let matches = self.matches(&kind, &value.word())?;
        if let Some((other, _)) = matches.into_iter().find(|(other, _)| other != key) {
            let why = format!("`{name}` must be unique, and “{}” has {value} too", other.id);
            let by = self.other_changer(&other, name);
            faults.push(Fault::new(FaultKind::Duplicate(other), key, why).of(name).with(by));
        }
        Ok(())
    }

    /// One fault is enough, however many records name it.
    fn check_unused(&mut self, gone: &Key, faults: &mut Vec<Fault>) -> Result<(), Error> {
        if self.shape.get(&*gone.table).is_some_and(|table| table.constants)
            && self.is_in_game(&gone.table, &gone.id)?
        {
            let why = "it cannot be deleted, since the game's code names it";
            faults.push(Fault::new(FaultKind::Constant, gone, why));
            return Ok(());
        }

        let mut users = Vec::new();
        for (user, name) in self.matches(&IndexKind::Uses(gone.table.to_string()), &gone.id)? {
            let table = &self.shape[&*user.table];
            let Some(value) = self.record(&user)?.and_then(|mut it| it.remove(&name)) else {
                continue;
            };

            // Another of the field's tables may have the same id.
            let (field, mut found) = (&table.fields[&name], Vec::new());
            self.check_names(&user, table, (&name, field), &value, &|_| true, &mut found)?;
            let is_this =
                |it: &Fault| matches!(&it.kind, FaultKind::Dangling(to) if to.id == gone.id);
            if found.iter().any(is_this) {
                users.push((user, name));
            }
        }

        let Some((user, name)) = users.first() else { return Ok(()) };
        let mut why =
            format!("this is deleted, and `{name}` of “{}” in “{}” names it", user.id, user.table);
        if users.len() > 1 {
            why += &format!(", among {} in all", users.len());
        }
        let by = self.other_changer(user, name);
        faults.push(Fault::new(FaultKind::InUse(user.clone()), gone, why).with(by));
        Ok(())
    }

    /// A field is checked by itself within its table, since `parent` and `children` go round
    /// together and are right. Across tables, all fields count as one.
    fn check_circles(
        &self,
        changed: &SortedMap<(&str, &str), Vec<Key>>,
        faults: &mut Vec<Fault>,
    ) -> Result<(), Error> {
        for (&(_, field), keys) in changed {
            let within =
                |key: &Key| self.leads_to(key, &|name, to| name == field && *to == *key.table);
            let across = |key: &Key| self.leads_to(key, &|_, to| *to != *key.table);
            let circles = [reachable(keys.clone(), within)?, reachable(keys.clone(), across)?];
            for circle in circles.iter().flat_map(|reached| &reached.circles) {
                let fault = Fault::circle(FaultKind::Circle, circle, &format!("`{field}` leads"));
                let by = circle.iter().find_map(|key| self.other_changer(key, field));
                faults.push(fault.of(field).with(by));
            }
        }
        Ok(())
    }

    /// What the `acyclic` fields of a record name, as far as `counts` takes a field and a table.
    fn leads_to(&self, key: &Key, counts: &dyn Fn(&str, &str) -> bool) -> Result<Vec<Key>, Error> {
        let record = self.record(key)?.unwrap_or_else(Fields::new);
        let Some(table) = self.shape.get(&*key.table) else { return Ok(Vec::new()) };

        let mut named = Vec::new();
        for (name, value) in record.iter() {
            let Some(field) = table.fields.get(name) else { continue };
            table.names(field, value, &mut |shape, id, is_acyclic| {
                if is_acyclic {
                    named.push((name, &shape.to, id.to_owned()));
                }
            });
        }

        let mut keys = Vec::new();
        for (name, tables, id) in named {
            if let Some(to) = self.table_of(tables, &id)?
                && counts(name, to)
            {
                keys.push(Key::new(to, &id));
            }
        }
        Ok(keys)
    }
}
