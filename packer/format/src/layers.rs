//! A game's pack and its mods' packs, read as one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::shape::Shape;
use crate::shared::Shared;
use crate::stream::Stream;
use crate::{Error, ModPath, Pack};

/// A game's pack, and the packs of any mods in their load order. A later pack's record or file
/// replaces an earlier one's.
///
/// Any number of threads may read from it at once, and a clone is cheap.
#[derive(Clone, Debug)]
pub struct Layers(pub(crate) Vec<Layer>);

/// One of the packs in [`Layers`].
#[derive(Clone)]
pub struct Layer(pub(crate) Pack<Shared>);

/// A record or a file that more than one mod gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision {
    /// `None` for a file.
    pub table: Option<String>,
    /// The record's id, or the file's path.
    pub id: String,
    /// Their names, in load order. The last one counts.
    pub mods: Vec<String>,
}

/// Where a picture stands in an atlas.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// The path of the PNG file that holds it.
    pub page: String,
    /// Its left edge on the page.
    pub x: u32,
    /// Its top edge on the page.
    pub y: u32,
    /// Its width on the page.
    pub width: u32,
    /// Its height on the page.
    pub height: u32,
    /// How many transparent columns were cut from its left.
    pub left: u32,
    /// How many transparent rows were cut from its top.
    pub top: u32,
    /// Its width before it was trimmed.
    pub full_width: u32,
    /// Its height before it was trimmed.
    pub full_height: u32,
}

impl Layer {
    /// The game's or the mod's name.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Its version, if it has one.
    pub fn version(&self) -> Option<&str> {
        self.0.version()
    }

    /// The pack, at a position of its own.
    pub(crate) fn pack(&self) -> Pack<Shared> {
        self.0.clone()
    }

    pub(crate) fn shape(&self) -> Result<Shape, Error> {
        self.0.index.shape.map_or(Ok(Shape::new()), |blob| self.pack().decode(blob, "its shape"))
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layer").field(&self.name()).finish()
    }
}

impl Layers {
    /// Opens the game's pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(vec![Layer(Pack::new(Shared::of_file(File::open(path)?)?)?)]))
    }

    /// The same for a pack in memory, such as one from `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Ok(Self(vec![Layer(Pack::new(Shared::of_bytes(bytes))?)]))
    }

    /// Lays a mod's pack on top. After an error nothing has changed, so the game can go on
    /// without that mod. [`Error::Refused`] is worded for players.
    pub fn add_mod(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.add(Shared::of_file(File::open(path)?)?)
    }

    /// The same for a pack in memory.
    pub fn add_mod_from_bytes(
        &mut self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.add(Shared::of_bytes(bytes))
    }

    fn add(&mut self, source: Shared) -> Result<(), Error> {
        let layer = Layer(Pack::new(source)?);
        if let Some(why) = self.refusal(&layer)? {
            return Err(Error::Refused(format!("the mod “{}” {why}", layer.name())));
        }
        self.0.push(layer);
        Ok(())
    }

    fn refusal(&self, layer: &Layer) -> Result<Option<String>, Error> {
        let (game, ours, theirs) = (&self.0[0], &self.0[0].0.index, &layer.0.index);
        let is_loaded = |name: &str| self.0.iter().any(|loaded| loaded.name() == name);
        // Without a game file, only the pack that a mod was built on tells its game.
        let (made_for, this_is) = match (&theirs.base, theirs.game.as_str()) {
            (Some(base), "files") if ours.game == "files" => (base, &ours.name),
            _ => (&theirs.game, &ours.game),
        };
        if made_for != this_is {
            return Ok(Some(format!("is for “{made_for}”, and not for “{this_is}”")));
        }
        if is_loaded(layer.name()) {
            return Ok(Some("is loaded already".into()));
        }
        if let Some(needed) = theirs.depends.iter().find(|name| !is_loaded(name)) {
            return Ok(Some(format!("needs the mod “{needed}”, which must be loaded before it")));
        }
        let (expected, given) = (game.shape()?, layer.shape()?);
        let mut filled = given.iter().filter(|(table, _)| layer.0.count(table) != Some(0));
        let misfit = filled.find_map(|(table, given)| match expected.get(table) {
            Some(expected) => expected.misfit(table, given),
            None => Some(format!("the game has no `{table}`")),
        });
        let is_other_schema = ours.game_file.is_none() && ours.schema != theirs.schema;
        let misfit = misfit.or_else(|| is_other_schema.then(|| "it has other records".into()));
        Ok(misfit.map(|why| {
            format!("was made for another version of “{this_is}”, and needs an update ({why})")
        }))
    }

    /// The game's pack, and then the mods'.
    pub fn packs(&self) -> &[Layer] {
        &self.0
    }

    /// The name of every table, sorted.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        BTreeSet::from_iter(self.0.iter().flat_map(|layer| layer.0.tables())).into_iter()
    }

    /// The path of every file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &ModPath> {
        BTreeSet::from_iter(self.0.iter().flat_map(|layer| layer.0.paths())).into_iter()
    }

    /// Reads one record into your own struct, or into a [`Value`](crate::Value).
    pub fn record<T: DeserializeOwned>(&self, table: &str, id: &str) -> Result<T, Error> {
        self.find(table, id).map(|(_, record)| record)
    }

    /// The pack that gives a record.
    pub fn origin_of_record(&self, table: &str, id: &str) -> Result<&Layer, Error> {
        self.find::<serde::de::IgnoredAny>(table, id).map(|(layer, _)| layer)
    }

    fn find<T: DeserializeOwned>(&self, table: &str, id: &str) -> Result<(&Layer, T), Error> {
        for layer in self.0[1..].iter().rev() {
            match layer.pack().record(table, id) {
                Err(Error::NotFound(_)) => {}
                found => return Ok((layer, found?)),
            }
        }
        Ok((&self.0[0], self.0[0].pack().record(table, id)?))
    }

    /// Reads every record of `table`, each with its id, sorted by id.
    pub fn records<T: DeserializeOwned>(&self, table: &str) -> Result<Vec<(String, T)>, Error> {
        let mut having = self.0.iter().rev().filter(|layer| layer.0.count(table).is_some());
        let mut records = having.next().unwrap_or(&self.0[0]).pack().records(table)?;
        for layer in having {
            records.extend(layer.pack().records(table)?);
            records.sort_by(|(a, _), (b, _)| a.cmp(b));
            records.dedup_by(|(earlier, _), (later, _)| earlier == later);
        }
        Ok(records)
    }

    /// Where the picture that had this `path` stands in an atlas.
    pub fn frame(&self, path: &str) -> Result<Frame, Error> {
        self.record("frames", path)
    }

    /// The pack that gives a file.
    pub fn origin_of_file(&self, path: &str) -> Result<&Layer, Error> {
        let found = self.0.iter().rfind(|layer| layer.0.index.files.contains_key(path));
        found.ok_or_else(|| Error::NotFound(format!("file `{path}`")))
    }

    /// The hash of a file, without reading it.
    pub fn file_hash(&self, path: &str) -> Result<crate::Hash, Error> {
        let index = &self.origin_of_file(path)?.0.index;
        Ok(index.blobs[index.files[path].blob].hash)
    }

    /// Reads one file.
    pub fn file(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.origin_of_file(path)?.pack().file(path)
    }

    /// Streams one file. Its hash is known only at its end: after an error, throw away what was read.
    pub fn open_file(&self, path: &str) -> Result<impl Read + Send + Sync + use<>, Error> {
        let mut pack = self.origin_of_file(path)?.pack();
        let blob = pack.seek_to(pack.index.files[path].blob)?;
        Ok(Stream::new(pack.reader().clone(), blob, &format!("file `{path}`")))
    }

    /// What more than one mod gives: files first, and then by table and id. To replace something of
    /// the game's own is no collision.
    pub fn collisions(&self) -> Result<Vec<Collision>, Error> {
        let mut givers = BTreeMap::<_, Vec<_>>::new();
        for layer in &self.0[1..] {
            let mut given = Vec::from_iter(layer.0.paths().map(|path| (None, path.to_string())));
            for table in layer.0.tables() {
                given.extend(layer.pack().read_ids(table)?.into_iter().map(|id| (Some(table), id)));
            }
            // Each mod's tables stand in files of the same names, which no game reads.
            given.retain(|(table, path)| table.is_some() || !layer.0.index.sources.contains(path));
            given
                .into_iter()
                .for_each(|key| givers.entry(key).or_default().push(layer.name().to_owned()));
        }
        let shared = givers.into_iter().filter(|(_, mods)| mods.len() > 1);
        Ok(shared
            .map(|((table, id), mods)| Collision { table: table.map(Into::into), id, mods })
            .collect())
    }
}
