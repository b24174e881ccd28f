//! What modpacker itself needs beyond reading: the writer, and the links between records.
//! Nothing here is promised to other programs.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Seek, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::cbor::Cbor;
#[cfg(feature = "deflate")]
pub use crate::deflate::deflate;
pub use crate::encode::serialize;
use crate::encode::{write_header, write_index};
pub use crate::entries::Entries;
pub use crate::executable::make_executable;
pub use crate::hash::HashingWriter;
pub use crate::layout::Blob;
use crate::layout::{Blocks, File, HEADER, Index, MAGIC};
pub use crate::lock::FolderLock;
pub use crate::merge::{Change, ChangePart, Failure, Operation, as_by_hand, merge};
#[cfg(feature = "patch")]
pub use crate::patch::{OpenFile, PATCH_MAGIC, Side, write_folder_patch, write_pack_patch};
pub use crate::record_writer::{RecordWriter, encode};
pub use crate::shape::{FieldShape, FieldShapes, Shape, TableShape};
use crate::{Error, FileEntry, Hash, Pack};

/// A table of a game file that has more records than this is stored in blocks.
pub const MAX_SMALL_TABLE: usize = 64;

/// For each large table, the first id and the hash of each of its blocks.
pub type BlockLists<'a> = BTreeMap<&'a str, Vec<(&'a str, Hash)>>;

/// What an index says that a manifest does not.
#[derive(Default)]
pub struct Extras<'a> {
    pub blocks: BlockLists<'a>,
    pub shape: Option<Hash>,
    pub encoding: Option<&'a str>,
    pub needs: Needs,
    pub sources: Vec<&'a str>,
    pub more_sources: bool,
}

/// The names of the packs that a mod is to be laid on.
#[derive(Clone, Debug, Default, Hash)]
pub struct Needs {
    pub base: Option<String>,
    pub depends: Vec<String>,
}

/// For a mod, the name of the game's pack that it was built on.
pub fn base<R>(pack: &Pack<R>) -> Option<&str> {
    pack.index.base.as_deref()
}

/// Whether it has records from files that it does not ship.
pub fn has_unshipped_sources<R>(pack: &Pack<R>) -> bool {
    let index = &pack.index;
    let has_rows = index.tables.iter().any(|(name, ids)| name != "frames" && !ids.is_empty())
        || index.large_tables.keys().any(|name| name != "frames");
    index.more_sources || index.game_file.is_some() && has_rows && index.sources.is_empty()
}

/// What one record refers to within its own mod.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses<Text = String> {
    pub files: Vec<Text>,
    /// Each by its table and id.
    pub records: Vec<(Text, Text)>,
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
        Ok(Self { out, blobs: Vec::new(), numbers: HashMap::new(), position: HEADER })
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
        if self.numbers.contains_key(&blob.hash) {
            return Ok(None);
        }
        write(&mut self.out)?;
        self.numbers.insert(blob.hash, self.blobs.len());
        self.blobs.push(blob);
        let offset = self.position;
        self.position += blob.stored().0;
        Ok(Some(offset))
    }

    /// Writes the index. Every hash in `entries` and `extras`, and `links`, must have been added.
    pub fn finish(mut self, entries: &Entries, links: Hash, extras: Extras) -> io::Result<W> {
        let Extras { blocks, shape, encoding, needs, sources, more_sources } = extras;
        let Needs { base, depends } = needs;
        let numbers = &self.numbers;
        let file = |file: &FileEntry| File {
            blob: numbers[&file.blake3],
            lf: file.lf,
            source: file.source,
            executable: file.executable,
        };
        let large_tables = entries.large_tables.iter().map(|(name, table)| {
            let blocks =
                blocks[name].iter().map(|(first, hash)| (first.to_string(), numbers[hash]));
            (name.to_string(), Blocks { records: table.records, blocks: blocks.collect() })
        });
        let index = Index {
            name: entries.name.into(),
            version: entries.version.map(Into::into),
            game: entries.game.into(),
            schema: entries.schema,
            blobs: self.blobs,
            files: entries
                .files
                .iter()
                .map(|(path, entry)| ((*path).clone(), file(entry)))
                .collect(),
            tables: entries
                .records
                .iter()
                .map(|(table, ids)| (table.to_string(), Numbered(ids, numbers)))
                .collect(),
            links: numbers[&links],
            encoding: encoding.map(Into::into),
            large_tables: large_tables.collect(),
            shape: shape.map(|hash| numbers[&hash]),
            base,
            depends,
            sources: sources.into_iter().map(Into::into).collect(),
            more_sources,
            game_file: entries.game_file.map(|hash| numbers[&hash]),
        };
        write_index(&mut self.out, &index)?;
        Ok(self.out)
    }
}

/// A table's ids, each with the number of its blob.
struct Numbered<'a>(&'a [(&'a str, Hash)], &'a HashMap<Hash, usize>);

impl Serialize for Numbered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, hash)| (id, self.1[hash])))
    }
}
