//! What modpacker itself needs beyond reading: the writer, and the links between records.
//! Nothing here is promised to other programs.

mod layers;
mod writer;

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::layers::{LayerExt, LayersExt};
pub use self::writer::{BlockLists, Extras, Writer};
use crate::cbor::Cbor;
#[cfg(feature = "deflate")]
pub use crate::deflate::deflate;
pub use crate::encode::serialize;
pub use crate::entries::Entries;
pub use crate::executable::make_executable;
pub use crate::files::{DISK, Files, Opener, is_pack_name};
pub use crate::graph::{Order, order};
pub use crate::hash::HashingWriter;
pub use crate::language::{LanguagePart, fallbacks, normal_language};
pub use crate::layers::{DIRECTIONS, Refusal, cause, folder_order, load_order};
pub use crate::layout::Blob;
use crate::layout::MAGIC;
pub use crate::lock::FolderLock;
pub use crate::merge::{Change, ChangePart, Failure, Operation, inherit, merge, round_decimal};
pub use crate::merged::{
    Fault, FaultKind, Key, Merged, ModChanges, Presence, present_id, present_path,
};
pub use crate::needs::{
    Dependency, Needs, Repeats, RowRange, RowRanges, check_range, is_in_range, part, version_order,
};
#[cfg(feature = "patch")]
pub use crate::patch::{OpenFile, PATCH_MAGIC, Side, write_folder_patch, write_pack_patch};
pub use crate::path::parent_folders;
pub use crate::record_change::{Changes, DELETE, Intent, NEW, RecordChange};
pub use crate::record_writer::{RecordWriter, encode};
pub use crate::shape::{
    ANIMATIONS, FRAMES, FieldShape, FieldShapes, Kind, Pattern, Renamed, Shape, TableShape,
    Violation, ViolationKind, join_id, may_repeat, present_field, present_table,
};
pub use crate::shared::Shared;
pub use crate::sorted::{SortedMap, number_in, number_order, sort_by};
pub use crate::stream::cause as cause_of_io;
use crate::{Collision, Error, FileEntry, Hash, Layer, Pack, Value};

/// A table of a game file that has more records than this is stored in blocks.
pub const MAX_SMALL_TABLE: usize = 64;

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

/// Whether the mods of `collision` each add its record.
pub fn is_added_twice(collision: &Collision) -> bool {
    collision.is_added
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
