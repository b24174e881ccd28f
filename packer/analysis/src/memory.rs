//! Files in memory: by themselves, or laid over another file system as an editor's unsaved text is.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use modpacker_format::Hash;

use crate::vfs::{Entries, FileKind, Metadata, Reader, Vfs};

type File = (Arc<[u8]>, Hash);

/// Paths are real paths. A folder exists for as long as a file stands in it.
#[derive(Clone, Default)]
pub struct MemoryVfs {
    /// `None` hides the file below.
    files: BTreeMap<PathBuf, Option<File>>,
    below: Option<Arc<dyn Vfs>>,
}

impl MemoryVfs {
    pub(crate) fn over(below: Arc<dyn Vfs>) -> Self {
        Self { files: BTreeMap::new(), below: Some(below) }
    }

    pub fn insert(&mut self, path: impl Into<PathBuf>, bytes: &[u8]) {
        self.files.insert(path.into(), Some((bytes.into(), Hash::of(bytes))));
    }

    pub(crate) fn hide(&mut self, path: &Path) {
        self.files.insert(path.into(), None);
    }

    /// Drops the file, or all in the folder, and so lets what is below show again.
    pub fn forget(&mut self, path: &Path) {
        self.files.retain(|file, _| !file.starts_with(path));
    }

    /// The paths, from `folder`, of the files in it at any depth.
    fn within<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_here = self.files.range(folder.to_owned()..).map(|(path, _)| path);
        from_here.map_while(move |path| path.strip_prefix(folder).ok())
    }

    fn below(&self) -> io::Result<&dyn Vfs> {
        self.below.as_deref().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Vfs for MemoryVfs {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        let below = self.below().and_then(|below| below.list(folder));
        let folder = plain(folder);
        let mut own = BTreeMap::new();
        for name in self.within(&folder).filter_map(|path| path.iter().next()) {
            own.entry(name.to_owned()).or_insert_with(|| self.metadata(&folder.join(name)).ok());
        }
        if own.is_empty() {
            return below;
        }

        let is_covered = |entry: &io::Result<(_, _)>| {
            entry.as_ref().is_ok_and(|(name, _)| own.contains_key(name))
        };
        let mut entries: Vec<_> =
            below.into_iter().flatten().filter(|entry| !is_covered(entry)).collect();
        for (name, metadata) in own {
            // A file that is hidden has none.
            if let Some(metadata) = metadata {
                entries.push(Ok((name, Ok(metadata))));
            }
        }
        Ok(Box::new(entries.into_iter()))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let own = plain(path);
        match self.files.get(&own) {
            Some(Some((bytes, hash))) => Ok(Metadata {
                kind: FileKind::File,
                size: bytes.len() as u64,
                stamp: Some(*hash),
                touched: *hash,
                is_executable: false,
            }),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None if self.within(&own).next().is_some() => Ok(Metadata {
                kind: FileKind::Folder,
                size: 0,
                stamp: None,
                touched: [0; 32].into(),
                is_executable: false,
            }),
            None => self.below()?.metadata(path),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        match self.below().and_then(|below| below.real_path(path)) {
            Err(_) if self.metadata(path).is_ok() => Ok(plain(path)),
            result => result,
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        match self.files.get(&plain(path)) {
            Some(Some((bytes, _))) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None => self.below()?.open(path),
        }
    }

    fn pack_folders(&self) -> Vec<PathBuf> {
        self.below.iter().flat_map(|below| below.pack_folders()).collect()
    }

    fn is_link(&self, path: &Path) -> bool {
        self.below().is_ok_and(|below| below.is_link(path))
    }
}

/// Without `.` and `..`.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            part => plain.push(part),
        }
    }
    plain
}
