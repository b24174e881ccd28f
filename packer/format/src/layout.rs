//! The bytes of a pack, as `docs/pack-format.md` describes them.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::cbor::Cbor;
use crate::sorted::{SortedMap, id_order};
use crate::{Hash, ModPath};

pub(crate) const MAGIC: [u8; 8] = *b"MODPACK\x1a";
/// The magic and the format version.
pub(crate) const HEADER: u64 = 12;
/// The index's length and its hash.
pub(crate) const TRAILER: u64 = 40;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Index<Ids = SortedMap<CompactString, usize>> {
    pub name: String,
    pub version: Option<String>,
    pub game: String,
    pub schema: u32,
    pub blobs: Vec<Blob>,
    pub files: SortedMap<ModPath, File>,
    pub tables: SortedMap<CompactString, Ids>,
    pub links: usize,
    /// The code page that the mod's config gives its text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(default, skip_serializing_if = "SortedMap::is_empty")]
    pub large_tables: SortedMap<String, Blocks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_file: Option<usize>,
    /// The blobs that decide how it loads, by name.
    #[serde(default, skip_serializing_if = "SortedMap::is_empty")]
    pub parts: SortedMap<String, usize>,
    /// Before format 3, these three stand in the place of `parts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<String>,
    /// The files that tables were read from, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    /// Tables were also read from files that do not ship. Not stated where none of them ships.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more_sources: bool,
}

impl Index {
    /// Not generic, so that it is compiled once and not in each crate that opens a pack.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, serde::de::value::Error> {
        Self::deserialize(&mut Cbor::strict(bytes))
    }

    pub(crate) fn is_source(&self, path: &str) -> bool {
        self.sources.binary_search_by(|source| source.as_str().cmp(path)).is_ok()
    }

    pub(crate) fn format(&self) -> u32 {
        match (self.parts.is_empty(), self.game_file) {
            (false, _) => 3,
            (true, Some(_)) => 2,
            (true, None) => 1,
        }
    }
}

/// A large table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blocks {
    pub records: u64,
    /// The first id and the blob of each, in order of id.
    pub blocks: Vec<(CompactString, usize)>,
}

impl Blocks {
    /// The position of the one in which `id` would stand.
    pub(crate) fn around(&self, id: &str) -> Option<usize> {
        self.blocks.partition_point(|(first, _)| id_order(first, id).is_le()).checked_sub(1)
    }
}

/// Content as it is stored. Blobs follow one another without gaps, so none needs an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub struct Blob {
    /// The length of the content.
    pub size: u64,
    /// The hash of the content.
    pub hash: Hash,
    /// The length and hash of the stored bytes, where they are deflated.
    pub deflated: Option<(u64, Hash)>,
}

type Row = (u64, Hash, Option<(u64, Hash)>);

impl From<Row> for Blob {
    fn from((size, hash, deflated): Row) -> Self {
        Self { size, hash, deflated }
    }
}

impl From<Blob> for Row {
    fn from(blob: Blob) -> Self {
        (blob.size, blob.hash, blob.deflated)
    }
}

impl Blob {
    /// The length and hash of the bytes that stand in the pack.
    pub fn stored(&self) -> (u64, Hash) {
        self.deflated.unwrap_or((self.size, self.hash))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct File {
    pub blob: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lf: Option<Hash>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Hash>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}
