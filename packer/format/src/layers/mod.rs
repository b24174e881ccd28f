//! A game's pack and its mods' packs, read as one.

mod adding;
mod collisions;
mod compatibility;
mod folder;
mod language;
mod layer;
mod sprites;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::de::{DeserializeOwned, IgnoredAny};

pub use self::adding::{Refusal, cause};
pub use self::collisions::Collision;
pub use self::folder::{LeftOut, folder_order, load_order};
use self::language::Language;
pub use self::layer::Layer;
pub use self::sprites::{Animation, Border, DIRECTIONS, Direction, Frame, Point, Slice};
use crate::cbor::Cbor;
use crate::files::{DISK, Opener};
use crate::layout::Blob;
use crate::merged::{Key, Merged};
use crate::record_writer::RecordWriter;
use crate::shape::Shape;
use crate::shared::Shared;
use crate::sorted::{distinct, id_order};
use crate::stream::Stream;
use crate::tables::{mismatch, no_record};
use crate::{Error, Fields, ModPath, Pack, Value};

/// Takes a record's id and its fields.
pub(crate) type EachRow<'a> =
    dyn FnMut(&str, &mut dyn Iterator<Item = (&str, &Value)>) -> Result<(), Error> + 'a;

/// A game's pack, and the packs of any mods in their load order. A mod's changes are made to the
/// records as they are by then, and its files replace the earlier ones.
///
/// Any number of threads may read from it at once, and a clone is cheap.
#[derive(Clone)]
pub struct Layers(pub(crate) Arc<State>);

#[derive(Clone)]
pub(crate) struct State {
    packs: Vec<Layer>,
    /// The position of each pack by its name, and of the last mod that has a file by its path.
    positions: HashMap<String, usize>,
    files: HashMap<ModPath, usize>,
    /// `None` until there is a mod, so that a game without one reads nothing more.
    pub merged: Option<Merged>,
    pub language: Option<Language>,
    /// The game's, once it has been asked for.
    shape: OnceLock<Arc<Shape>>,
}

impl fmt::Debug for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layers").field(&self.packs()).finish()
    }
}

impl Opener<'_> {
    /// As [`Layers::open`].
    pub fn open(self, path: &Path) -> Result<Layers, Error> {
        Layers::new(Layer::new(self.files.open(path)?)?, None)
    }
}

impl Layers {
    /// Opens the game's pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        DISK.open(path.as_ref())
    }

    /// The same for a pack in memory, such as one from `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Self::new(Layer::new(Shared::of_bytes(bytes))?, None)
    }

    /// The game's pack, and then the mods'.
    pub fn packs(&self) -> &[Layer] {
        &self.0.packs
    }

    /// The name of every table, sorted.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        let of_mods = self.0.merged.iter().flat_map(Merged::changed_tables);
        distinct(self.0.packs[0].pack.tables().chain(of_mods)).into_iter()
    }

    /// The path of every file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &ModPath> {
        distinct(self.0.packs[0].pack.paths().chain(self.0.files.keys())).into_iter()
    }

    /// The pack that has the records of `table` which no mod has reached, if there is one.
    pub(crate) fn unchanged(&self, table: &str) -> Option<Pack<Shared>> {
        let game = &self.0.packs[0].pack;
        match &self.0.merged {
            Some(merged) => merged.game_with(table),
            None if game.count(table).is_some() => Some(game.clone()),
            None => None,
        }
    }

    /// Reads one record into your own struct, or into a [`Value`].
    pub fn record<T: DeserializeOwned>(&self, table: &str, id: &str) -> Result<T, Error> {
        let Some(translate) = self.translator(table) else { return self.source_record(table, id) };
        translated(self.source_record(table, id)?, translate, table, id, &mut Vec::new())
    }

    fn source_record<T: DeserializeOwned>(&self, table: &str, id: &str) -> Result<T, Error> {
        match self.0.merged.as_ref().and_then(|merged| merged.changed(table, id)) {
            Some(Some(record)) => read_as(record, table, id, &mut Vec::new()),
            Some(None) => Err(no_record(table, id)),
            None => self.unchanged(table).ok_or_else(|| no_record(table, id))?.record(table, id),
        }
    }

    /// Reads every record of `table`, each with its id, sorted by id.
    pub fn records<T: DeserializeOwned>(&self, table: &str) -> Result<Vec<(String, T)>, Error> {
        if self.unchanged(table).is_none() && self.tables().all(|name| name != table) {
            return Err(Error::NotFound(format!("table `{table}`")));
        }
        self.keyed_records(table, |id| Ok(id.into()))
    }

    /// The same with keys of any type, which `key` makes of the ids.
    pub(crate) fn keyed_records<K, T: DeserializeOwned>(
        &self,
        table: &str,
        key: impl Fn(&str) -> Result<K, Error>,
    ) -> Result<Vec<(K, T)>, Error> {
        let room = self.unchanged(table).map_or(0, |game| game.capacity_for::<(K, T)>(table));
        let of_mods = self.0.merged.iter().flat_map(|merged| merged.all_changed(table)).count();

        let mut records = Vec::with_capacity(room + of_mods);
        self.each_record(table, |id, record| {
            records.push((key(id)?, record));
            Ok(())
        })?;
        Ok(records)
    }

    /// Hands `each` one record after another, sorted by id.
    pub(crate) fn each_record<T: DeserializeOwned>(
        &self,
        table: &str,
        mut each: impl FnMut(&str, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(translate) = self.translator(table) else {
            return self.each_source_record(table, each);
        };

        let mut scratch = Vec::new();
        self.each_source_record(table, |id, record| {
            each(id, translated(record, &translate, table, id, &mut scratch)?)
        })
    }

    /// The same with each record's fields, sorted by name. It is faster for a large table that
    /// nothing changes.
    pub(crate) fn each_row(&self, table: &str, each: &mut EachRow) -> Result<(), Error> {
        let is_as_stored = !self.is_changed(table) && self.translator(table).is_none();
        if let Some(mut game) = self.unchanged(table)
            && is_as_stored
            && game.index.large_tables.contains_key(table)
        {
            return game.each_block(table, &mut |block| {
                let mut fields = Vec::new();
                block.ids().enumerate().try_for_each(|(position, id)| {
                    block
                        .read_fields(position, &mut fields)
                        .map_err(|it| mismatch(table, id, it))?;
                    each(id, &mut fields.iter().map(|(name, value)| (*name, value)))
                })
            });
        }

        self.each_record(table, |id, record: Value| {
            each(id, &mut record.as_map().into_iter().flat_map(Fields::iter))
        })
    }

    fn is_changed(&self, table: &str) -> bool {
        self.0.merged.as_ref().is_some_and(|it| it.all_changed(table).next().is_some())
    }

    fn each_source_record<T: DeserializeOwned>(
        &self,
        table: &str,
        mut each: impl FnMut(&str, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let changed = self.0.merged.iter().flat_map(|merged| merged.all_changed(table));
        let mut changed = Vec::from_iter(changed).into_iter().peekable();
        let mut scratch = Vec::new();

        if let Some(mut game) = self.unchanged(table) {
            game.each_record(table, &mut |id, record| {
                while let Some(next) = changed.next_if(|(next, _)| id_order(next, id).is_le()) {
                    if let (id, Some(record)) = next {
                        each(id, read_as(record, table, id, &mut scratch)?)?;
                    }
                    if next.0 == id {
                        return Ok(());
                    }
                }
                each(id, record)
            })?;
        }

        for (id, record) in changed.filter_map(|(id, record)| Some((id, record?))) {
            each(id, read_as(record, table, id, &mut scratch)?)?;
        }
        Ok(())
    }

    /// The last pack that gives a record, or changes it.
    pub fn origin_of_record(&self, table: &str, id: &str) -> Result<&Layer, Error> {
        self.source_record::<IgnoredAny>(table, id)?;
        let merged = self.0.merged.as_ref();
        Ok(&self.0.packs[merged.map_or(0, |merged| merged.last_changer(&Key::new(table, id)))])
    }

    /// The last pack that sets or changes `field`, in the record or in the parent that it has the
    /// field from. `field` may lead into a group or a map, as `stats.leap` does.
    pub fn origin_of_field(&self, table: &str, id: &str, field: &str) -> Result<&Layer, Error> {
        let record: Value = self.source_record(table, id)?;
        let path =
            if record.get(field).is_some() { vec![field] } else { field.split('.').collect() };
        if path.iter().try_fold(&record, |value, key| value.get(key)).is_none() {
            return Err(Error::NotFound(format!("`{field}` of the record `{id}` in `{table}`")));
        }

        match &self.0.merged {
            Some(merged) => Ok(&self.0.packs[merged.last_writer(&Key::new(table, id), &path)?]),
            None => Ok(&self.0.packs[0]),
        }
    }

    /// The pack that gives a file.
    pub fn origin_of_file(&self, path: &str) -> Result<&Layer, Error> {
        let layer = &self.0.packs[self.0.files.get(path).copied().unwrap_or(0)];
        layer.pack.blob_of(path)?;
        Ok(layer)
    }

    /// The hash of a file, without reading it.
    pub fn file_hash(&self, path: &str) -> Result<crate::Hash, Error> {
        self.blob_of(path).map(|blob| blob.hash)
    }

    /// How many bytes a file has, without reading it.
    pub fn file_size(&self, path: &str) -> Result<u64, Error> {
        self.blob_of(path).map(|blob| blob.size)
    }

    fn blob_of(&self, path: &str) -> Result<Blob, Error> {
        let index = &self.origin_of_file(path)?.pack.index;
        Ok(index.blobs[index.files[path].blob])
    }

    /// Reads one file.
    pub fn file(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.origin_of_file(path)?.pack.clone().file(path)
    }

    /// Streams one file. Its hash is known only at its end: after an error, throw away what was read.
    pub fn open_file(&self, path: &str) -> Result<impl Read + Send + Sync + use<>, Error> {
        let mut pack = self.origin_of_file(path)?.pack.clone();
        let blob = pack.seek_to(pack.index.files[path].blob)?;
        Ok(Stream::new(pack.reader().clone(), blob, &format!("file `{path}`")))
    }
}

fn translated<T: DeserializeOwned>(
    record: Value,
    translate: impl Fn(&str, &mut Fields),
    table: &str,
    id: &str,
    scratch: &mut Vec<u8>,
) -> Result<T, Error> {
    let Value::Map(mut fields) = record else {
        return Err(Error::Damaged(format!("the record `{id}` in `{table}` has no fields")));
    };
    translate(id, &mut fields);
    read_as(&fields, table, id, scratch)
}

/// By way of its bytes, so that it is read just as the game's own records are.
fn read_as<T: DeserializeOwned>(
    record: &Fields,
    table: &str,
    id: &str,
    scratch: &mut Vec<u8>,
) -> Result<T, Error> {
    scratch.clear();
    RecordWriter::new(scratch).fields(record);
    T::deserialize(&mut Cbor::new(scratch)).map_err(|error| mismatch(table, id, error))
}
