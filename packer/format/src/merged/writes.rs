//! Which values each step writes. That tells which pack set a field, and where two mods disagree.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::{Key, Merged, Step};
use crate::merge::Operation;
use crate::record_change::Intent;
use crate::shape::{FRAMES, FieldShape, Kind, Parts, TableShape};
use crate::sorted::{SortedMap, distinct};
use crate::{Error, Fields, Value};

/// A part of a record in which a mod undoes what an earlier one has done.
pub(crate) struct Overwrite {
    pub key: Key,
    /// Empty for the record as a whole.
    pub path: Vec<String>,
    /// The positions of the packs that write there.
    pub packs: Vec<usize>,
    /// Each of them adds the record.
    pub is_added: bool,
}

struct Write<'a> {
    pack: usize,
    path: Vec<Cow<'a, str>>,
    /// The last key of `path` stands for an item of a list.
    is_item: bool,
    effect: Effect<'a>,
}

enum Effect<'a> {
    Set(Cow<'a, Value>),
    Unset,
    /// All of the record is replaced.
    Whole(&'a Fields),
    /// It is a map, of this variant if any, and its keys have writes of their own.
    Parts(Option<&'a str>),
    /// A number is changed, from whatever it is.
    Amount,
    /// What is changed within it is for this variant.
    Within(&'a str),
}

impl Write<'_> {
    /// Whether nothing is left of `self` after `later`, whose path is the start of its own.
    fn is_undone_by(&self, later: &Self) -> bool {
        let rest = self.field().get(later.path.len()..).unwrap_or_default();
        let value = match (&later.effect, rest) {
            (Effect::Parts(variant), _) => {
                return match self.effect {
                    Effect::Parts(own) => own != *variant,
                    Effect::Within(own) => Some(own) != *variant,
                    Effect::Amount => false,
                    _ => true,
                };
            }
            (Effect::Set(value), _) => rest.iter().try_fold(&**value, |value, key| value.get(key)),
            (Effect::Whole(_), []) => return matches!(self.effect, Effect::Unset),
            (Effect::Whole(fields), _) => value_at(fields, rest),
            _ => None,
        };

        let is_within_list = self.is_item && !later.is_item;
        let items = value.and_then(Value::as_list).unwrap_or_default();
        match &self.effect {
            Effect::Set(item) if is_within_list => !items.contains(item),
            Effect::Unset if is_within_list => {
                items.iter().any(|item| Some(&item.word()) == self.path.last())
            }
            Effect::Set(own) => value != Some(own),
            Effect::Unset => value.is_some(),
            Effect::Amount => true,
            Effect::Whole(_) => matches!(later.effect, Effect::Unset),
            Effect::Parts(_) | Effect::Within(_) => false,
        }
    }

    /// Whether `record` has what it sets, whoever has given that.
    fn is_met_by(&self, record: &Fields) -> bool {
        let Effect::Set(own) = &self.effect else { return false };
        !self.is_item && value_at(record, &self.path) == Some(own)
    }

    fn touches(&self, path: &[&str]) -> bool {
        let field = self.field();
        let is_above =
            field.len() < path.len() && matches!(self.effect, Effect::Parts(_) | Effect::Within(_));
        !field.is_empty() && !is_above && field.iter().zip(path).all(|(a, b)| a == b)
    }

    /// Whether nothing from before it is left at `path`, which it touches.
    fn settles(&self, path: &[&str]) -> bool {
        !self.is_item
            && self.path.len() <= path.len()
            && matches!(self.effect, Effect::Set(_) | Effect::Unset)
    }

    fn field(&self) -> &[Cow<'_, str>] {
        &self.path[..self.path.len() - usize::from(self.is_item)]
    }
}

fn value_at<'f>(fields: &'f Fields, path: &[Cow<str>]) -> Option<&'f Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(fields.get(first)?, |value, key| value.get(key))
}

struct Writes<'a> {
    table: &'a TableShape,
    pack: usize,
    path: Vec<Cow<'a, str>>,
    all: Vec<Write<'a>>,
}

impl<'a> Writes<'a> {
    fn of(steps: &'a [Step], key: &Key, table: &'a TableShape) -> Vec<Write<'a>> {
        let mut writes = Self { table, pack: 0, path: Vec::new(), all: Vec::new() };
        for step in steps {
            writes.pack = step.pack;
            match step.given.change.set.get("pixels") {
                // Each mod has its own pages, so only the picture itself can be the same.
                Some(pixels) if *key.table == *FRAMES => {
                    writes.push(Effect::Set(Cow::Borrowed(pixels)))
                }
                _ => writes.step(step),
            }
        }
        writes.all
    }

    fn push(&mut self, effect: Effect<'a>) {
        self.all.push(Write { pack: self.pack, path: self.path.clone(), is_item: false, effect });
    }

    fn push_item(&mut self, name: Cow<'a, str>, effect: Effect<'a>) {
        let path = [&self.path[..], &[name]].concat();
        self.all.push(Write { pack: self.pack, path, is_item: true, effect });
    }

    /// What tells `item` from the others of its list, if that has `known_by`.
    fn key_of(&self, list: Option<&'a FieldShape>, item: &Value) -> Option<String> {
        let known_by = &self.table.resolve(list?).known_by;
        if known_by.is_empty() {
            return None;
        }

        let keys: Value =
            known_by.iter().map(|key| item.get(key).cloned()).collect::<Option<_>>()?;
        Some(keys.to_string())
    }

    fn variant(&self, shape: Option<&'a FieldShape>, value: &'a Value) -> Option<&'a str> {
        let shape = self.table.resolve(shape?);
        if shape.ty == Kind::Union { shape.variant_of(value) } else { None }
    }

    fn under(&mut self, key: impl Into<Cow<'a, str>>, write: impl FnOnce(&mut Self)) {
        self.path.push(key.into());
        write(self);
        self.path.pop();
    }

    fn step(&mut self, Step { given, starts_anew, .. }: &'a Step) {
        let (table, change) = (self.table, &given.change);
        if given.intent == Intent::Delete {
            return self.push(Effect::Unset);
        }
        if *starts_anew {
            self.push(Effect::Whole(&change.set));
        }

        if let Some(name) = &table.inherit
            && !given.parents.is_empty()
        {
            let parents = given.parents.iter().map(|(_, id)| id.as_str()).collect();
            self.under(name, |it| it.push(Effect::Set(Cow::Owned(parents))));
        }
        for path in &change.unset {
            let path = path.iter().map(Cow::from).collect();
            self.all.push(Write { pack: self.pack, path, is_item: false, effect: Effect::Unset });
        }
        for (name, value) in change.set.iter() {
            if table.id.iter().all(|id| id != name) {
                self.under(name, |it| it.set(table.fields.get(name), value));
            }
        }
        for (operation, name, operand) in &change.edits {
            self.under(name, |it| it.edit(*operation, table.fields.get(name), operand));
        }
    }

    /// The keys of `value` with their shapes, if it is a map that is changed key by key.
    fn parts(
        &self,
        shape: Option<&'a FieldShape>,
        value: &'a Value,
    ) -> Option<impl Iterator<Item = (&'a str, Option<&'a FieldShape>, &'a Value)> + use<'a>> {
        let (shape, map) = (self.table.resolve(shape?), value.as_map()?);
        let parts = Parts::of(shape, map, self.table)?;
        let keys = map.iter().filter(|(key, _)| Some(*key) != shape.tag.as_deref());
        Some(keys.map(move |(key, part)| (key, parts.get(key), part)))
    }

    fn set(&mut self, shape: Option<&'a FieldShape>, value: &'a Value) {
        let Some(parts) = self.parts(shape, value) else {
            self.push(Effect::Set(Cow::Borrowed(value)));
            for item in value.as_list().unwrap_or_default() {
                if let Some(key) = self.key_of(shape, item) {
                    self.push_item(key.into(), Effect::Set(Cow::Borrowed(item)));
                }
            }
            return;
        };

        self.push(Effect::Parts(self.variant(shape, value)));
        for (key, shape, part) in parts {
            self.under(key, |it| it.set(shape, part));
        }
    }

    fn edit(&mut self, operation: Operation, written: Option<&'a FieldShape>, operand: &'a Value) {
        if let Some(parts) = self.parts(written, operand) {
            if let Some(variant) = self.variant(written, operand) {
                self.push(Effect::Within(variant));
            }
            for (key, shape, part) in parts {
                self.under(key, |it| it.edit(operation, shape, part));
            }
            return;
        }

        let kind = written.map_or(&Kind::Data, |shape| &self.table.resolve(shape).ty);
        if let (Kind::Data, Value::Map(parts)) = (kind, operand) {
            for (key, part) in parts.iter() {
                self.under(key, |it| it.edit(operation, None, part));
            }
            return;
        }

        let effect = |value| match operation {
            Operation::Add => Effect::Set(Cow::Borrowed(value)),
            Operation::Remove => Effect::Unset,
            Operation::Increase | Operation::Multiply => Effect::Amount,
        };
        let Some(items) = operand.as_list() else { return self.push(effect(operand)) };
        for item in items {
            match self.key_of(written, item) {
                Some(key) => self.push_item(key.into(), effect(item)),
                None if operation >= Operation::Increase => self.push(Effect::Amount),
                None if *kind == Kind::Map => self.under(item.word(), |it| it.push(effect(item))),
                None => self.push_item(item.word(), effect(item)),
            }
        }
    }
}

impl Merged {
    /// `knows` tells whether one pack depends on another, and so overwrites it on purpose.
    pub(crate) fn overwrites(&self, knows: &dyn Fn(usize, usize) -> bool) -> Vec<Overwrite> {
        let (mut found, none) = (Vec::new(), TableShape::default());
        for table in self.changed_tables() {
            for (id, entry) in self.entries[table].iter().filter(|(_, entry)| entry.steps.len() > 1)
            {
                let key = Key { table: table.into(), id: id.clone() };
                let shape = self.shape.get(table).unwrap_or(&none);
                let mut report = |path, packs, is_added| {
                    found.push(Overwrite { key: key.clone(), path, packs, is_added })
                };

                let rivals = rivals(&entry.steps, shape, knows);
                if !rivals.is_empty() {
                    report(Vec::new(), rivals.clone(), true);
                }

                let writes = Writes::of(&entry.steps, &key, shape);
                for (path, packs) in lost(&writes, entry.record.as_deref(), knows) {
                    if !packs.iter().all(|pack| rivals.contains(pack)) {
                        let path = path.iter().map(ToString::to_string).collect();
                        report(path, distinct(packs), false);
                    }
                }
            }
        }
        found
    }

    /// The position of the last pack that has a part in the value at `path`, in the record or in a
    /// parent. For a default, that of the pack which gave the record.
    pub(crate) fn last_writer(&self, record: &Key, path: &[&str]) -> Result<usize, Error> {
        let (mut waiting, mut seen, mut last) = (vec![record.clone()], HashSet::default(), None);
        while let Some(key) = waiting.pop() {
            let Some(table) = self.shape.get(&*key.table) else { continue };
            if !seen.insert(key.clone()) {
                continue;
            }

            let (chain, starts_in_game) = self.chain(&key);
            let has_parents =
                table.inherit.is_some() && table.not_inherited.iter().all(|it| it != path[0]);
            let of_game = if starts_in_game && has_parents {
                self.written_in_game(&key, table)?
            } else {
                None
            };
            let mut writes = Writes::of(of_game.as_slice(), &key, table);
            writes.extend(Writes::of(chain, &key, table));
            writes.retain(|write| write.touches(path));

            last = last.max(writes.last().map(|write| write.pack));
            if writes.iter().any(|write| write.settles(path)) {
                break;
            }
            if has_parents {
                waiting.extend(self.parents(&key)?.into_iter().rev());
            }
        }

        let (chain, starts_in_game) = self.chain(record);
        Ok(last.unwrap_or(if starts_in_game { 0 } else { chain[0].pack }))
    }
}

/// The packs that add different records under this one id, without knowing of each other.
fn rivals(steps: &[Step], table: &TableShape, knows: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut adders, mut rivals) = (Vec::<&Step>::new(), Vec::new());
    for step in steps {
        match step.given.intent {
            Intent::New => {
                for earlier in &adders {
                    if !knows(step.pack, earlier.pack) && !agree(earlier, step, table) {
                        rivals.extend([earlier.pack, step.pack]);
                    }
                }
                adders.push(step);
            }
            Intent::Delete => adders.clear(),
            Intent::Change | Intent::Replace => {}
        }
    }
    distinct(rivals)
}

/// Whether `later` says the same as `earlier`. Only the first step of a record keeps its id fields.
fn agree(earlier: &Step, later: &Step, table: &TableShape) -> bool {
    let covers = |one: &Step, other: &Step| {
        other.given.change.set.iter().all(|(name, value)| {
            table.id.iter().any(|id| id == name) || one.given.change.set.get(name) == Some(value)
        })
    };

    let (a, b) = (&earlier.given, &later.given);
    covers(earlier, later)
        && covers(later, earlier)
        && a.is_template == b.is_template
        && a.parents == b.parents
        && a.change.edits == b.change.edits
        && a.change.unset == b.change.unset
}

/// The fields in which one of `writes` is undone, each with the packs that write there.
fn lost<'w>(
    writes: &'w [Write],
    record: Option<&Fields>,
    knows: &dyn Fn(usize, usize) -> bool,
) -> SortedMap<&'w [Cow<'w, str>], Vec<usize>> {
    let mut by_path = HashMap::<_, Vec<_>>::default();
    for write in writes.iter().filter(|it| !matches!(it.effect, Effect::Amount | Effect::Within(_)))
    {
        by_path.entry(&write.path[..]).or_default().push(write);
    }

    let mut lost = HashMap::<_, Vec<_>>::default();
    for write in writes.iter().filter(|write| !record.is_some_and(|it| write.is_met_by(it))) {
        // For each start of its path, the later writes there, from the last.
        let later = (0..=write.path.len()).filter_map(|length| by_path.get(&write.path[..length]));
        let later = later.map(|others| {
            let others = others.iter().rev().take_while(|other| other.pack > write.pack);
            others.filter(|it| {
                it.path.len() == write.path.len() || !matches!(it.effect, Effect::Parts(_))
            })
        });
        let last = later.clone().filter_map(|mut others| others.next());
        let Some(winner) = last.max_by_key(|it| (it.pack, it.path.len())) else { continue };

        if write.is_undone_by(winner) && !later.flatten().any(|it| knows(it.pack, write.pack)) {
            let place = if let Effect::Whole(_) = winner.effect { write } else { *winner };
            lost.entry(place.field()).or_default().extend([write.pack, winner.pack]);
        }
    }

    for (field, packs) in lost.iter_mut().filter(|(field, _)| !field.is_empty()) {
        packs.extend(by_path.get(field).into_iter().flatten().map(|write| write.pack));
    }
    lost.into_iter().collect()
}
