//! Where paths lead: to the disk, or to what a host such as a browser has.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::shared::Shared;

pub trait Files: Sync {
    fn open(&self, path: &Path) -> io::Result<Shared>;

    /// The paths of the files in `folder` that have [a pack's name](is_pack_name), in any order.
    fn packs_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
}

pub(crate) struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Shared> {
        Shared::of_file(File::open(path)?)
    }

    fn packs_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| is_pack_name(path) && !path.is_dir());
        Ok(paths)
    }
}

/// Not one of the files that macOS puts beside others.
pub fn is_pack_name(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pack"))
}

/// Does what the methods of [`Layers`](crate::Layers) that take a path do, among any files.
#[derive(Clone, Copy)]
pub struct Opener<'a> {
    pub files: &'a dyn Files,
    /// For many mods.
    pub starts_threads: bool,
}

pub const DISK: Opener = Opener { files: &Disk, starts_threads: true };
