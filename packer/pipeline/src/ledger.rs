//! What we put into a folder. Only a file that still matches it is replaced or deleted in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use modpacker_format::Hash;
use serde::{Deserialize, Serialize};

/// While a build is under way, a path has both its old hash and its new one.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    files: BTreeMap<String, BTreeSet<Hash>>,
}

/// Beside the folder, so that it is neither uploaded nor loaded.
pub(crate) fn path_for(folder: &Path) -> PathBuf {
    folder.with_file_name(format!(
        ".{}.ledger",
        folder.file_name().unwrap_or_default().to_string_lossy()
    ))
}

impl Ledger {
    /// A ledger that is lost or damaged vouches for nothing, so nothing is deleted.
    pub(crate) fn load(file: &Path) -> Self {
        let json = std::fs::read(file).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    pub(crate) fn holds(&self, path: &str, hash: Hash) -> bool {
        self.files.get(path).is_some_and(|hashes| hashes.contains(&hash))
    }

    pub(crate) fn lists(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn forget(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// `files` must be sorted by path.
    pub(crate) fn is_exactly<'a>(&self, mut files: impl Iterator<Item = (&'a str, Hash)>) -> bool {
        let mut own = self
            .files
            .iter()
            .flat_map(|(path, hashes)| hashes.iter().map(move |hash| (path, *hash)));
        files.all(|(path, hash)| own.next().is_some_and(|own| own.0 == path && own.1 == hash))
            && own.next().is_none()
    }

    pub(crate) fn with<'a>(mut self, files: impl Iterator<Item = (&'a str, Hash)>) -> Self {
        for (path, hash) in files {
            self.files.entry(path.into()).or_default().insert(hash);
        }
        self
    }

    pub(crate) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("paths and hashes always serialise")
    }
}
