//! A game's records, with the changes of its mods. Only what they reach is held here.

mod agreement;
mod apply;
mod checks;
mod fault;
mod index;
mod inheritance;
mod migrate;
mod rows;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

pub(crate) use self::apply::Applied;
pub use self::apply::ModChanges;
pub use self::fault::{Fault, FaultKind};
use self::index::Index;
use self::inheritance::Inheritance;
pub use self::migrate::{present_id, present_path};
use self::rows::Rows;
pub(crate) use self::writes::Overwrite;
use crate::needs::part;
use crate::record_change::{Intent, RecordChange};
use crate::shape::{Shape, TableShape};
use crate::shared::Shared;
use crate::sorted::{SortedMap, distinct};
use crate::{Error, Fields, Pack, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub table: Arc<str>,
    /// Or a template's name.
    pub id: CompactString,
}

impl Key {
    pub fn new(table: &str, id: &str) -> Self {
        Self { table: table.into(), id: id.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Record,
    /// It is only a parent.
    Template,
    /// By the pack at this position. It is still its children's parent.
    Deleted(usize),
}

impl Presence {
    /// Whether there is something that a mod can change.
    pub fn is_there(self) -> bool {
        matches!(self, Self::Record | Self::Template)
    }
}

#[derive(Clone)]
pub struct Merged {
    /// `None` where the first pack holds only changes itself.
    game: Option<Pack<Shared>>,
    shape: Arc<Shape>,
    known: Arc<SortedMap<String, Vec<String>>>,
    /// The names of the packs, in load order.
    packs: Vec<String>,
    entries: HashMap<Arc<str>, BTreeMap<CompactString, Entry>>,
    inheritance: Inheritance,
    indexes: Vec<Index>,
    rows: Rows,
}

/// A record that a mod has changed, or whose parent it has.
#[derive(Clone, Default)]
struct Entry {
    /// `None` for a template, and for one that is deleted.
    record: Option<Arc<Fields>>,
    steps: Vec<Step>,
}

/// What one pack does to one record.
#[derive(Clone)]
struct Step {
    pack: usize,
    /// Nothing before it counts.
    starts_anew: bool,
    given: RecordChange,
}

impl Merged {
    /// Without any pack.
    pub(crate) fn empty(shape: Arc<Shape>) -> Self {
        Self {
            game: None,
            shape,
            known: Arc::default(),
            packs: Vec::new(),
            entries: HashMap::default(),
            inheritance: Inheritance::default(),
            indexes: Vec::new(),
            rows: Rows::default(),
        }
    }

    pub(crate) fn of_game(mut game: Pack<Shared>, shape: Arc<Shape>) -> Result<Self, Error> {
        let mut known: SortedMap<_, Vec<_>> = game.part(part::KNOWN)?;
        for ids in known.values_mut() {
            *ids = distinct(std::mem::take(ids));
        }

        let packs = vec![game.name().into()];
        Ok(Self { known: known.into(), packs, game: Some(game), ..Self::empty(shape) })
    }

    pub fn shape(&self) -> &Arc<Shape> {
        &self.shape
    }

    pub(crate) fn set_shape(&mut self, shape: Arc<Shape>) {
        self.shape = shape;
        // They list tables of the other shape.
        self.indexes.clear();
    }

    /// By table, the ids that the game's code defines, sorted.
    pub fn known(&self) -> &SortedMap<String, Vec<String>> {
        &self.known
    }

    /// The name of the pack at `position`.
    pub fn pack_name(&self, position: usize) -> &str {
        &self.packs[position]
    }

    /// The game's pack, if that has `table`.
    pub(crate) fn game_with(&self, table: &str) -> Option<Pack<Shared>> {
        self.game.as_ref().filter(|game| game.count(table).is_some()).cloned()
    }

    fn entry(&self, key: &Key) -> Option<&Entry> {
        self.entries.get(&key.table)?.get(&key.id)
    }

    fn steps(&self, key: &Key) -> &[Step] {
        self.entry(key).map_or(&[], |entry| &entry.steps)
    }

    /// The steps that count, and whether the game's own record comes before them.
    fn chain(&self, key: &Key) -> (&[Step], bool) {
        let steps = self.steps(key);
        match steps.iter().rposition(|step| step.starts_anew) {
            Some(first) => (&steps[first..], false),
            None => (steps, true),
        }
    }

    fn table_with_parents(&self, key: &Key) -> Option<&TableShape> {
        self.shape.get(&*key.table).filter(|table| table.inherit.is_some())
    }

    pub fn presence(&self, key: &Key) -> Result<Presence, Error> {
        let is_new_record = |it: &Step| it.given.intent == Intent::New && !it.given.is_template;
        let is_template = match self.chain(key) {
            ([.., last], _) if last.given.intent == Intent::Delete => {
                return Ok(Presence::Deleted(last.pack));
            }
            (steps, _) if steps.iter().any(is_new_record) => false,
            ([first, ..], false) => first.given.is_template,
            _ if self.is_in_game(&key.table, &key.id)? => false,
            _ if self.source_in_game(key)?.is_some() => true,
            _ => return Ok(Presence::Absent),
        };
        Ok(if is_template { Presence::Template } else { Presence::Record })
    }

    fn is_in_game(&self, table: &str, id: &str) -> Result<bool, Error> {
        self.game.as_ref().map_or(Ok(false), |game| game.contains(table, id))
    }

    /// Whether there is such a record now.
    pub(crate) fn contains(&self, table: &str, id: &str) -> Result<bool, Error> {
        match self.changed(table, id) {
            Some(record) => Ok(record.is_some()),
            None => self.is_in_game(table, id),
        }
    }

    /// Whether a reference can name it: it is a record, or an id that the game's code defines.
    fn can_be_named(&self, table: &str, id: &str) -> Result<bool, Error> {
        let ids = self.known.get(table).map_or(&[][..], Vec::as_slice);
        let is_known = ids.binary_search_by(|it| it.as_str().cmp(id)).is_ok();
        Ok(is_known && self.changed(table, id).is_none() || self.contains(table, id)?)
    }

    /// The position of the pack that first gave a record.
    pub fn creator(&self, key: &Key) -> Result<usize, Error> {
        if self.is_in_game(&key.table, &key.id)? || self.source_in_game(key)?.is_some() {
            return Ok(0);
        }
        Ok(self.steps(key).first().map_or(0, |step| step.pack))
    }

    /// Each record that a mod adds though an earlier pack has it, with the positions of that mod
    /// and of that pack.
    pub fn taken_ids(&self) -> Result<Vec<(Key, usize, usize)>, Error> {
        let mut taken = Vec::new();
        for table in self.changed_tables() {
            for (id, entry) in &self.entries[table] {
                // A deleted record's id is free again.
                let steps = entry.steps.iter().take_while(|it| it.given.intent != Intent::Delete);
                for step in steps.filter(|it| it.given.intent == Intent::New) {
                    let key = Key::new(table, id);
                    let creator = self.creator(&key)?;
                    if creator != step.pack {
                        taken.push((key, step.pack, creator));
                    }
                }
            }
        }
        Ok(taken)
    }

    /// The position of the last pack that says something about the record itself.
    pub(crate) fn last_changer(&self, key: &Key) -> usize {
        self.steps(key).last().map_or(0, |step| step.pack)
    }

    /// `None` if no mod has reached the record, and `Some(None)` if it is gone.
    pub fn changed(&self, table: &str, id: &str) -> Option<Option<&Fields>> {
        Some(self.entries.get(table)?.get(id)?.record.as_deref())
    }

    /// The same for all of a table, sorted by id.
    pub fn all_changed(&self, table: &str) -> impl Iterator<Item = (&str, Option<&Fields>)> {
        let entries = self.entries.get(table).into_iter().flatten();
        entries.map(|(id, entry)| (&**id, entry.record.as_deref()))
    }

    /// Sorted.
    pub fn changed_tables(&self) -> impl Iterator<Item = &str> {
        let tables = self.entries.iter().filter(|(_, entries)| !entries.is_empty());
        distinct(tables.map(|(name, _)| &**name)).into_iter()
    }

    pub fn record(&self, key: &Key) -> Result<Option<Fields>, Error> {
        match self.changed(&key.table, &key.id) {
            Some(record) => Ok(record.cloned()),
            None => self.record_in_game(key),
        }
    }

    fn record_in_game(&self, key: &Key) -> Result<Option<Fields>, Error> {
        let Some(game) = &self.game else { return Ok(None) };
        match game.look_up(&key.table, &key.id)? {
            Some(Value::Map(record)) => Ok(Some(record)),
            Some(_) => Err(Error::Damaged(format!("`{}` in `{}` is no record", key.id, key.table))),
            None => Ok(None),
        }
    }
}
