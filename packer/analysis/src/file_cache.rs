//! Something that was learnt of each file, for as long as the file is unchanged.

use std::collections::BTreeMap;

use modpacker_format::Hash;
use serde::{Deserialize, Serialize};

use crate::scan::ScannedFile;

#[derive(Serialize, Deserialize)]
pub(crate) struct FileCache<T>(BTreeMap<String, Entry<T>>);

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    stamp: Option<Hash>,
    /// It was learnt from the present listing, so it needs no stamp to vouch for it.
    #[serde(skip)]
    is_current: bool,
    value: T,
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> FileCache<T> {
    pub(crate) fn get(&self, file: &ScannedFile) -> Option<&T> {
        let entry = self.0.get(file.path.as_str())?;
        let holds = entry.stamp == file.stamp && (entry.stamp.is_some() || entry.is_current);
        if holds { Some(&entry.value) } else { None }
    }

    pub(crate) fn insert(&mut self, file: &ScannedFile, value: T) {
        self.0.insert(file.path.to_string(), Entry { stamp: file.stamp, is_current: true, value });
    }

    /// Also those that may no longer hold.
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values().map(|entry| &entry.value)
    }

    /// The folder was listed anew.
    pub(crate) fn expire(&mut self) {
        for entry in self.0.values_mut() {
            entry.is_current = false;
        }
    }

    /// One file was listed anew.
    pub(crate) fn expire_file(&mut self, file: &ScannedFile) {
        if let Some(entry) = self.0.get_mut(file.path.as_str()) {
            entry.is_current = false;
        }
    }

    /// Forgets all but `files`, which are sorted by path.
    pub(crate) fn retain(&mut self, files: &[ScannedFile]) {
        let mut paths = files.iter().map(|file| file.path.as_str()).peekable();
        self.0.retain(|path, _| {
            while paths.next_if(|listed| *listed < path.as_str()).is_some() {}
            paths.peek() == Some(&path.as_str())
        });
    }
}
