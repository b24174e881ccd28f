//! What was parsed of each file, kept from one analysis to the next.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use modpacker_format::Hash;

use super::FileId;

/// A result is kept by the hash of its file, or by a key. Whoever owns the memo must
/// [`clear`](Self::clear) it when anything else changes that a parser may look at: the list of
/// files, a file that is not text, or the config.
#[derive(Default)]
pub struct Memo(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    results: HashMap<(FileId, TypeId), (Hash, Arc<dyn Any + Send + Sync>)>,
    parsed: BTreeSet<FileId>,
    parts: HashMap<Vec<u8>, CachedPart>,
    /// For a path that leads nowhere, the file that may be meant.
    similar: HashMap<String, Option<FileId>>,
}

/// What was read of something other than one whole file.
struct CachedPart {
    result: Arc<dyn Any + Send + Sync>,
    is_in_use: bool,
}

impl Memo {
    pub fn clear(&self) {
        let mut kept = self.lock();
        kept.results.clear();
        kept.parts.clear();
        kept.similar.clear();
    }

    pub(super) fn part<T: Any + Send + Sync>(
        &self,
        key: Vec<u8>,
        read: impl FnOnce() -> T,
    ) -> Arc<T> {
        if let Some(part) = self.lock().parts.get_mut(&key)
            && let Ok(result) = part.result.clone().downcast()
        {
            part.is_in_use = true;
            return result;
        }
        let result = Arc::new(read());
        self.lock().parts.insert(key, CachedPart { result: result.clone(), is_in_use: true });
        result
    }

    /// Forgets the parts that nobody has asked for since this was last called.
    pub fn drop_unused_parts(&self) {
        self.lock().parts.retain(|_, part| std::mem::take(&mut part.is_in_use));
    }

    pub(super) fn similar(
        &self,
        path: &str,
        find: impl FnOnce() -> Option<FileId>,
    ) -> Option<FileId> {
        if let Some(&known) = self.lock().similar.get(path) {
            return known;
        }
        let found = find();
        self.lock().similar.insert(path.into(), found);
        found
    }

    /// The files that had to be parsed since this was last asked.
    pub fn take_parsed(&self) -> BTreeSet<FileId> {
        std::mem::take(&mut self.lock().parsed)
    }

    pub(super) fn get<T: Any + Send + Sync + Clone>(&self, file: FileId, hash: Hash) -> Option<T> {
        let (_, kept) =
            self.lock().results.get(&(file, TypeId::of::<T>())).filter(|it| it.0 == hash)?.clone();
        kept.downcast_ref().cloned()
    }

    pub(super) fn insert<T: Any + Send + Sync>(&self, file: FileId, hash: Hash, result: T) {
        let mut kept = self.lock();
        kept.results.insert((file, TypeId::of::<T>()), (hash, Arc::new(result)));
        kept.parsed.insert(file);
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
