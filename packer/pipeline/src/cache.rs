//! What the last build learnt, so that the next need not read or deflate the same files again.
//!
//! Each result in it has a key that covers all that it depends on. Each build replaces it whole, so
//! it never outgrows the mod.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::{Facts, KeptTables};
use modpacker_format::Hash;
use modpacker_format::internal::Blob;
use serde::{Deserialize, Serialize};

use crate::stamp::Stamp;

/// For each picture's hash, what `--optimize` made of it; `None` if it could not be made smaller.
pub(crate) type Optimized = HashMap<Hash, Option<Facts>>;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cache {
    /// What the mod's workspace saved.
    #[serde(with = "serde_bytes")]
    pub workspace: Vec<u8>,
    pub tables: Arc<KeptTables>,
    /// The files of each synced folder, by folder and by path within it.
    pub synced: HashMap<PathBuf, HashMap<String, (Stamp, Hash)>>,
    pub release: Option<CachedRelease>,
    pub optimized: Optimized,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CachedRelease {
    /// Covers all that the bytes of the pack, zip and manifest depend on.
    pub key: Hash,
    /// The same, as far as it can be told without the records.
    pub inputs: Option<Hash>,
    /// The release's own hash.
    pub hash: Hash,
    /// The pack's file name, in the folder of the cache.
    pub pack: String,
    /// Of the manifest, the zip and the pack.
    pub stamps: [Option<Stamp>; 3],
    /// How each file's content was stored, and where in that pack.
    pub blobs: HashMap<Hash, (Blob, u64)>,
}

impl CachedRelease {
    /// Whether its manifest, zip and pack are as it left them.
    pub(crate) fn is_intact(&self, outputs: &[PathBuf; 3]) -> bool {
        let stamps = outputs.each_ref().map(|output| Stamp::at(output));
        self.stamps == stamps && stamps.iter().all(Option::is_some)
    }

    /// The same of its pack alone.
    pub(crate) fn has_pack_at(&self, path: &Path) -> bool {
        let [.., of_pack] = self.stamps;
        of_pack.is_some() && Stamp::at(path) == of_pack
    }
}

impl Cache {
    /// Empty if the file is missing, damaged, or from another build of the tool.
    pub(crate) fn load(path: &Path) -> Self {
        let read = || {
            let bytes = std::fs::read(path).ok()?;
            let (seal, body) = bytes.split_first_chunk()?;
            if *seal == sealed(body) { postcard::from_bytes(body).ok() } else { None }
        };
        read().unwrap_or_default()
    }

    /// `None` if a path in it is not Unicode.
    pub(crate) fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = postcard::to_extend(self, vec![0; 32]).ok()?;
        let (seal, body) = bytes.split_first_chunk_mut()?;
        *seal = sealed(body);
        Some(bytes)
    }
}

/// A checksum that also tells this very executable from any other, schemas and compressors included.
fn sealed(body: &[u8]) -> [u8; 32] {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
    let executable = executable.map(|file| (file.len(), file.modified().ok()));
    let tool = format!("modpacker {} {executable:?}", env!("CARGO_PKG_VERSION"));
    blake3::Hasher::new().update(tool.as_bytes()).update(body).finalize().into()
}
