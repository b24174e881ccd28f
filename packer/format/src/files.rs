//! Where paths lead: to the disk, or to what a host such as a browser has.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::shared::Shared;

pub trait Files: Sync {
    fn open(&self, path: &Path) -> io::Result<Shared>;

    /// The paths of what is in `folder` and is no folder itself.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
}

pub(crate) struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Shared> {
        Shared::of_file(File::open(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| !path.is_dir());
        Ok(paths)
    }
}

/// Does what the methods of [`Layers`](crate::Layers) that take a path do, among any files.
#[derive(Clone, Copy)]
pub struct Opener<'a> {
    pub files: &'a dyn Files,
    /// For many mods.
    pub starts_threads: bool,
}

pub const DISK: Opener = Opener { files: &Disk, starts_threads: true };
