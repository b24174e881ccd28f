//! One pack among the layers.

use std::fmt;
use std::sync::Arc;

use crate::needs::Needs;
use crate::record_change::{Changes, RecordChange};
use crate::shared::Shared;
use crate::{Error, Fields, Pack, Value};

/// One of the packs in [`Layers`](super::Layers).
#[derive(Clone)]
pub struct Layer {
    pub(crate) pack: Pack<Shared>,
    pub(crate) needs: Arc<Needs>,
    pub(super) skipped: Vec<String>,
}

/// What can be read for a mod before its turn has come.
pub(crate) struct Prepared {
    pub changes: Changes,
    /// For each change, the game's record of that name.
    pub originals: Vec<Option<Fields>>,
}

impl Layer {
    pub(crate) fn new(source: Shared) -> Result<Self, Error> {
        let mut pack = Pack::new(source)?;
        Ok(Self { needs: pack.needs()?.into(), pack, skipped: Vec::new() })
    }

    /// The game's or the mod's name.
    pub fn name(&self) -> &str {
        self.pack.name()
    }

    /// Its version, if it has one.
    pub fn version(&self) -> Option<&str> {
        self.pack.version()
    }

    /// The changes of a mod that had nothing to be made on, such as the removal of an item that is
    /// not in its list. They do no harm. Each is a sentence, for a log.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }

    pub(super) fn prepare(&self, game: &Layer) -> Result<Prepared, Error> {
        let changes = self.changes()?;
        let mut originals = Vec::with_capacity(changes.iter().map(|(_, all)| all.len()).sum());
        for (table, records) in &changes {
            for (id, _) in records {
                originals.push(match game.pack.look_up(table, id)? {
                    Some(Value::Map(record)) if !game.needs.changes => Some(record),
                    _ => None,
                });
            }
        }
        Ok(Prepared { changes, originals })
    }

    /// Each record of a pack that holds no changes replaces an earlier one.
    fn changes(&self) -> Result<Changes, Error> {
        let (mut pack, mut all) = (self.pack.clone(), Changes::new());
        let small = self.pack.index.tables.iter().filter(|(_, ids)| !ids.is_empty());
        let large = self.pack.index.large_tables.keys().map(String::as_str);
        for table in small.map(|(name, _)| name.as_str()).chain(large) {
            let mut records = Vec::with_capacity(pack.capacity_for::<RecordChange>(table));
            pack.each_record(table, &mut |id, record| {
                let change = match record {
                    Value::Map(record) if !self.needs.changes => RecordChange::whole(record),
                    other => RecordChange::from_value(other)?,
                };
                records.push((id.into(), change));
                Ok(())
            })?;
            all.push((table.into(), records));
        }
        Ok(all)
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layer").field(&self.name()).finish()
    }
}
