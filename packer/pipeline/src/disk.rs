//! The real file system, as an analysis sees it.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use modpacker_analysis::{Entries, Error, FileKind, IoContext, Metadata, Reader, Vfs, zip_around};
use modpacker_format::Hash;

use crate::stamp::Stamp;

pub struct DiskVfs;

impl Vfs for DiskVfs {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        let now = SystemTime::now();
        let describe = move |entry: fs::DirEntry| {
            (entry.file_name(), entry.metadata().map(|it| metadata(&it, now)))
        };
        Ok(Box::new(fs::read_dir(folder)?.map(move |entry| entry.map(describe))))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let now = SystemTime::now();
        Ok(metadata(&path.metadata()?, now))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(File::open(path)?))
    }

    fn pack_folders(&self) -> Vec<PathBuf> {
        let listed = std::env::var_os(modpacker_analysis::packs::PACK_FOLDERS).unwrap_or_default();
        std::env::split_paths(&listed).filter_map(|path| self.real_path(&path).ok()).collect()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}

/// `asked` is a moment before the system was asked for `found`.
fn metadata(found: &fs::Metadata, asked: SystemTime) -> Metadata {
    let kind = match found.file_type() {
        kind if kind.is_file() => FileKind::File,
        kind if kind.is_dir() => FileKind::Folder,
        kind if kind.is_symlink() => FileKind::Link,
        _ => FileKind::Special,
    };
    let stamp = Stamp::of(found);
    let modified =
        found.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let mut buffer = [0; 128];
    let bytes =
        postcard::to_slice(&(stamp, found.len(), modified), &mut buffer).expect("nine numbers fit");
    let touched = Hash::of(bytes);
    Metadata {
        kind,
        size: found.len(),
        stamp: stamp.and_then(|it| it.settled_by(asked)).map(|_| touched),
        touched,
        is_executable: is_executable(found),
    }
}

#[cfg(unix)]
fn is_executable(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}

/// Whether `path` is a zip, or leads into one.
pub fn is_in_zip(path: &Path) -> bool {
    zip_around(&DiskVfs, path).is_some()
}

/// For all that would change the mod at `path`.
pub fn refuse_zip(path: &Path) -> Result<(), Error> {
    modpacker_analysis::refuse_zip(&DiskVfs, path)
}

/// The path without links and `..`, even where its end does not exist yet.
pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).context("write to", path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                real = dunce::canonicalize(real.join(name)).unwrap_or_else(|_| real.join(name))
            }
            other => real.push(other),
        }
    }
    Ok(real)
}
