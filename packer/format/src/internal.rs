//! What modpacker itself needs beyond reading: the writer, and the links between records.
//! Nothing here is promised to other programs.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::cbor::Cbor;
#[cfg(feature = "deflate")]
pub use crate::deflate::deflate;
pub use crate::encode::serialize;
use crate::encode::{write_header, write_index};
pub use crate::entries::Entries;
pub use crate::executable::make_executable;
pub use crate::files::{DISK, Files, Opener, is_pack_name};
pub use crate::graph::{Order, order};
pub use crate::hash::HashingWriter;
pub use crate::language::{LanguagePart, fallbacks, normal_language};
pub use crate::layers::{EachRow, Refusal, cause, folder_order, load_order};
pub use crate::layout::Blob;
use crate::layout::{Blocks, File, HEADER, Index, MAGIC};
pub use crate::lock::FolderLock;
pub use crate::merge::{Change, ChangePart, Failure, Operation, as_by_hand, inherit, merge};
pub use crate::merged::{Fault, FaultKind, Given, Key, Merged, Presence, present_id, present_path};
pub use crate::needs::{
    Dependency, Needs, Repeats, RowRange, RowRanges, check_range, is_in_range, part, version_order,
};
#[cfg(feature = "patch")]
pub use crate::patch::{OpenFile, PATCH_MAGIC, Side, write_folder_patch, write_pack_patch};
pub use crate::path::parent_folders;
pub use crate::record_change::{Changes, DELETE, Intent, NEW, RecordChange};
pub use crate::record_writer::{RecordWriter, encode};
pub use crate::shape::{
    ANIMATIONS, FRAMES, FieldShape, FieldShapes, Flaw, FlawKind, Kind, Pattern, Renamed, Shape,
    TableShape, join_id, may_repeat, present_field, present_table,
};
pub use crate::shared::Shared;
use crate::sorted::distinct;
pub use crate::sorted::{SortedMap, number_in, number_order, sort_by};
pub use crate::stream::cause as cause_of_io;
use crate::{Error, FileEntry, Hash, Layer, Layers, Pack, Value};

/// A table of a game file that has more records than this is stored in blocks.
pub const MAX_SMALL_TABLE: usize = 64;

/// For each large table, the first id and the hash of each of its blocks.
pub type BlockLists<'a> = BTreeMap<&'a str, Vec<(&'a str, Hash)>>;

/// What an index says that a manifest does not.
#[derive(Default)]
pub struct Extras<'a> {
    pub blocks: BlockLists<'a>,
    pub encoding: Option<&'a str>,
    pub sources: Vec<&'a str>,
    pub more_sources: bool,
}

pub fn needs<R: Read + Seek>(pack: &mut Pack<R>) -> Result<Needs, Error> {
    pack.needs()
}

pub fn shape<R: Read + Seek>(pack: &mut Pack<R>) -> Result<Shape, Error> {
    pack.shape()
}

/// The keys in the game's own PO files, if fields hold such keys.
pub fn text_keys(layer: &Layer) -> Result<Vec<String>, Error> {
    layer.pack.clone().part(part::TEXT_KEYS)
}

/// Whether tables are read from the file at `path`.
pub fn is_source<R>(pack: &Pack<R>, path: &str) -> bool {
    pack.index.is_source(path)
}

pub fn format<R>(pack: &Pack<R>) -> u32 {
    pack.format
}

/// A measure of the memory that `value` takes: a long text counts as several values.
pub fn weight(value: &Value) -> usize {
    value.weight()
}

/// The pack of this `length` whose bytes `read_at` gives.
pub fn open_layer(
    length: u64,
    read_at: impl Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync + 'static,
) -> Result<Layer, Error> {
    Layer::new(Shared::of_other(length, Arc::new(read_at)))
}

pub fn layer_of_bytes(bytes: Vec<u8>) -> Result<Layer, Error> {
    Layer::new(Shared::of_bytes(bytes))
}

/// What modpacker itself asks of a [`Layer`].
pub trait LayerInside {
    fn needs(&self) -> &Needs;
    fn pack(&self) -> Pack<impl Read + Seek + use<Self>>;
}

impl LayerInside for Layer {
    fn needs(&self) -> &Needs {
        &self.needs
    }

    fn pack(&self) -> Pack<impl Read + Seek + use<>> {
        self.pack.clone()
    }
}

type EachRecord<'a> = dyn FnMut(&str, Value) -> Result<(), Error> + 'a;

/// The same of [`Layers`].
pub trait LayersInside: Sized {
    fn of(game: Layer) -> Result<Self, Error>;
    /// `shape` takes the place of the pack's own.
    fn on(game: Layer, shape: Arc<Shape>) -> Result<Self, Error>;
    fn add_layer(&mut self, layer: Layer) -> Result<(), Error>;
    fn try_layer(&mut self, layer: Layer) -> Result<Option<Refusal>, Error>;
    /// Makes as many of a mod's changes as can be made, whatever it needs.
    fn force_layer(&mut self, layer: Layer) -> Result<(), Error>;
    /// The shape in the game's pack, even if [`Self::on`] has given another.
    fn stored_shape(&self) -> Result<Shape, Error>;
    /// For layers that [`Self::on`] has made.
    fn merged(&self) -> &Merged;
    /// The table and the id of each record that a mod has reached.
    fn changed_records(&self) -> Vec<(&str, &str)>;
    /// The shape that mods are checked against, which is read only once.
    fn shape_in_use(&self) -> Result<Arc<Shape>, Error>;
    /// The shape in the JSON of generated code, if the packs fit it. `None` if there is no table to read.
    fn expect(&self, table: &str, json: &str) -> Result<Option<TableShape>, Error>;
    /// Hands `each` one record after another, sorted by id.
    fn each_record(&self, table: &str, each: &mut EachRecord) -> Result<(), Error>;
    /// The same with its fields, sorted by name.
    fn each_row(&self, table: &str, each: &mut EachRow) -> Result<(), Error>;
    /// Sorted.
    fn ids(&self, table: &str) -> Result<Vec<String>, Error>;
    /// Whether the language that is set has a translation of this text.
    fn translates(&self, table: &str, id: &str, field: &str, source: &str) -> bool;
}

impl LayersInside for Layers {
    fn of(game: Layer) -> Result<Self, Error> {
        Self::new(game, None)
    }

    fn on(game: Layer, shape: Arc<Shape>) -> Result<Self, Error> {
        Self::new(game, Some(shape))
    }

    fn add_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.add(layer)
    }

    fn try_layer(&mut self, layer: Layer) -> Result<Option<Refusal>, Error> {
        self.try_add(layer, None)
    }

    fn force_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.add_anyway(layer)
    }

    fn stored_shape(&self) -> Result<Shape, Error> {
        self.packs()[0].pack.clone().shape()
    }

    fn merged(&self) -> &Merged {
        self.0.merged.as_ref().expect("it has been given a shape")
    }

    fn changed_records(&self) -> Vec<(&str, &str)> {
        let Some(merged) = &self.0.merged else { return Vec::new() };
        let ids = |table| merged.all_changed(table).map(move |(id, _)| (table, id));
        merged.changed_tables().flat_map(ids).collect()
    }

    fn shape_in_use(&self) -> Result<Arc<Shape>, Error> {
        self.shape_in_use()
    }

    fn expect(&self, table: &str, json: &str) -> Result<Option<TableShape>, Error> {
        self.expect(table, json)
    }

    fn each_record(&self, table: &str, each: &mut EachRecord) -> Result<(), Error> {
        self.each_record(table, each)
    }

    fn each_row(&self, table: &str, each: &mut EachRow) -> Result<(), Error> {
        self.each_row(table, each)
    }

    fn ids(&self, table: &str) -> Result<Vec<String>, Error> {
        let of_game = self.unchanged(table).map(|mut game| game.read_ids(table));
        let mut ids = of_game.transpose()?.unwrap_or_default();
        let merged = self.merged();
        ids.retain(|id| merged.changed(table, id).is_none());

        let changed = merged.all_changed(table).filter(|(_, record)| record.is_some());
        ids.extend(changed.map(|(id, _)| id.into()));
        ids.sort();
        Ok(ids)
    }

    fn translates(&self, table: &str, id: &str, field: &str, source: &str) -> bool {
        let table = self.0.language.as_ref().and_then(|it| it.dictionary.table(table));
        table.is_some_and(|table| table.get(id, field, source).is_some())
    }
}

/// Whether it has records from files that it does not ship.
pub fn has_unshipped_sources<R>(pack: &Pack<R>) -> bool {
    let index = &pack.index;
    // A game's own table may be called `animations` too, but only atlases add `frames` beside it.
    let is_own =
        |name: &str| name != FRAMES && (name != ANIMATIONS || !index.tables.contains_key(FRAMES));
    let has_rows = index.tables.iter().any(|(name, ids)| is_own(name) && !ids.is_empty())
        || index.large_tables.keys().any(|name| is_own(name));
    index.more_sources || index.game_file.is_some() && has_rows && index.sources.is_empty()
}

/// What one record refers to within its own mod.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses {
    pub files: Vec<String>,
    /// Each by its table and id.
    pub records: Vec<(String, String)>,
}

/// What the records refer to, by table and id. A record that refers to nothing is left out.
pub type Links = BTreeMap<String, BTreeMap<String, Uses>>;

/// The value that [`encode`] made `bytes` of.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    T::deserialize(&mut Cbor::new(bytes)).ok()
}

pub fn is_pack(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

/// The rest of its fields are set afterwards.
pub fn file_entry(blake3: Hash, size: u64) -> FileEntry {
    FileEntry { blake3, size, lf: None, source: None, executable: false }
}

/// The hash of the modder's own file, whether or not `--optimize` has repacked it.
pub fn original(file: &FileEntry) -> Hash {
    file.source.unwrap_or(file.blake3)
}

/// How many bytes a file takes in the pack, and so in a zip.
pub fn stored_size<R>(pack: &Pack<R>, path: &str) -> Option<u64> {
    Some(pack.index.blobs[pack.index.files.get(path)?.blob].stored().0)
}

/// The code page of the pack's text, where its mod's config named one.
pub fn encoding<R>(pack: &Pack<R>) -> Option<&str> {
    pack.index.encoding.as_deref()
}

pub fn links<R: Read + Seek>(pack: &mut Pack<R>) -> Result<Links, Error> {
    pack.decode(pack.index.links, "its list of links")
}

/// Writes a pack from front to back: first every blob, then the index that names them.
pub struct Writer<W> {
    out: W,
    blobs: Vec<Blob>,
    numbers: HashMap<Hash, usize>,
    position: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, format: u32) -> io::Result<Self> {
        write_header(&mut out, format)?;
        Ok(Self { out, blobs: Vec::new(), numbers: HashMap::default(), position: HEADER })
    }

    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Makes room for this many more blobs.
    pub fn reserve(&mut self, blobs: usize) {
        self.blobs.reserve_exact(blobs);
        self.numbers.reserve(blobs);
    }

    /// Has `write` append the stored bytes of `blob`, unless equal content is there already.
    /// Gives their offset if it did.
    pub fn add(
        &mut self,
        blob: Blob,
        write: impl FnOnce(&mut W) -> io::Result<()>,
    ) -> io::Result<Option<u64>> {
        let Entry::Vacant(entry) = self.numbers.entry(blob.hash) else { return Ok(None) };
        write(&mut self.out)?;
        entry.insert(self.blobs.len());
        self.blobs.push(blob);
        let offset = self.position;
        self.position += blob.stored().0;
        Ok(Some(offset))
    }

    /// Writes the index. Every hash in `entries` and `extras`, and `links`, must have been added.
    pub fn finish<'a>(
        mut self,
        entries: &Entries<'a>,
        links: Hash,
        extras: Extras,
    ) -> io::Result<W> {
        let Extras { blocks, encoding, sources, more_sources } = extras;
        let numbers = &self.numbers;
        let file = |file: &FileEntry| File {
            blob: numbers[&file.blake3],
            lf: file.lf,
            source: file.source,
            executable: file.executable,
        };
        let large_tables = entries.large_tables.iter().map(|(name, table)| {
            let blocks = blocks[name].iter().map(|(first, hash)| ((*first).into(), numbers[hash]));
            (name.to_string(), Blocks { records: table.records, blocks: blocks.collect() })
        });
        let numbered = |ids: &[(&'a str, Hash)]| {
            Numbered(ids.iter().map(|(id, hash)| (*id, numbers[hash])).collect())
        };
        let files = entries.files.iter().map(|(path, entry)| ((*path).clone(), file(entry)));
        let tables = entries.records.iter().map(|(table, ids)| ((*table).into(), numbered(ids)));
        let parts = entries.parts.iter().map(|(name, hash)| (name.to_string(), numbers[hash]));

        let index = Index {
            name: entries.name.into(),
            version: entries.version.map(Into::into),
            game: entries.game.into(),
            schema: entries.schema,
            blobs: self.blobs,
            files: files.collect(),
            tables: tables.collect(),
            links: numbers[&links],
            encoding: encoding.map(Into::into),
            large_tables: large_tables.collect(),
            parts: parts.collect(),
            shape: None,
            base: None,
            depends: Vec::new(),
            sources: distinct(sources.into_iter().map(Into::into)),
            more_sources,
            game_file: entries.game_file.map(|hash| numbers[&hash]),
        };
        write_index(&mut self.out, &index)?;
        Ok(self.out)
    }
}

/// A table's ids, each with the number of its blob.
struct Numbered<'a>(Vec<(&'a str, usize)>);

impl Serialize for Numbered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
