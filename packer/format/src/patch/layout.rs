//! The bytes of a patch, as `docs/pack-format.md` describes them.

use serde::{Deserialize, Serialize};

use crate::{Hash, ModPath};

pub(super) const MAGIC: [u8; 8] = *b"MODPATCH";
pub(super) const FORMAT: u32 = 2;
/// The index's stored length, and the hash of all that stands before this hash.
pub(super) const TRAILER: u64 = 40;
pub(super) const MAX_INDEX: usize = 64 << 20;
/// Of all that a patch makes.
pub(super) const MAX_TOTAL: u64 = 64 << 30;
/// A content is cut into pieces of this size, and each is a delta of its own.
pub(super) const WINDOW: u64 = 16 << 20;
/// How far a piece's delta may look beyond the same stretch of the old content.
pub(super) const MARGIN: u64 = 4 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Index {
    pub name: String,
    pub from: Release,
    pub to: Release,
    pub target: Target,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Release {
    pub version: Option<String>,
    pub hash: Hash,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Target {
    Folder(FolderChanges),
    Pack(PackChanges),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FolderChanges {
    /// Sorted by path.
    pub files: Vec<FileChange>,
    /// Format 1 lists only a sample of the files that stay.
    #[serde(default, skip_serializing)]
    pub witnesses: Vec<(ModPath, Hash)>,
    /// `None` in format 1.
    pub untouched: Option<Untouched>,
    /// Of the new release.
    #[serde(default)]
    pub executables: Vec<ModPath>,
}

/// Every file that stays. Paths and hashes stand apart, because the paths then deflate well.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Untouched {
    pub paths: Vec<ModPath>,
    pub short_hashes: Vec<u32>,
    /// Of their whole hashes, one after another.
    pub hash: Hash,
}

impl FolderChanges {
    /// The files of the new release, as far as the patch lists them.
    pub(super) fn new_paths(&self) -> impl Iterator<Item = &str> {
        let arriving = self.files.iter().filter(|it| it.new.is_some()).map(|it| &it.path);
        let untouched = self.untouched.iter().flat_map(|it| &it.paths);
        arriving.chain(untouched).map(ModPath::as_str)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FileChange {
    pub path: ModPath,
    /// `None` for a file that is added.
    pub old: Option<Hash>,
    /// `None` for a file that is deleted.
    pub new: Option<NewFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct NewFile {
    pub hash: Hash,
    /// The file of the old release that it is made from.
    pub base: Option<(ModPath, Hash)>,
    /// `None` where it is its base, unchanged.
    pub delta: Option<Delta>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PackChanges {
    pub format: u32,
    /// The hashes of the two packs' indexes, without what those say of deflating.
    pub old_index: Hash,
    pub new_index: Hash,
    pub index: Delta,
    /// The contents that the old pack lacks, in the order of the new one's blobs.
    pub blobs: Vec<NewBlob>,
}

/// The old pack's blob that it is made from, its delta, and the level that it is deflated at.
pub(super) type NewBlob = (Option<usize>, Delta, Option<u8>);

/// The size of the content, where its first piece starts in the patch, and the length of each piece.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Delta(pub u64, pub u64, pub Vec<u32>);

impl Index {
    pub(super) fn deltas(&self) -> Vec<&Delta> {
        match &self.target {
            Target::Folder(folder) => {
                folder.files.iter().filter_map(|it| it.new.as_ref()?.delta.as_ref()).collect()
            }
            Target::Pack(pack) => pack.blobs.iter().map(|it| &it.1).chain([&pack.index]).collect(),
        }
    }
}
