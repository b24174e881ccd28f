//! The file system, as far as an analysis needs one. It is only read.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use modpacker_format::Hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A socket, a pipe or a device.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    /// Something that any later edit is certain to change, where the system has such a thing.
    pub stamp: Option<Hash>,
    /// Something that nearly every edit changes, and nothing else does.
    pub touched: Hash,
    /// Its owner may run it. Never so on Windows.
    pub is_executable: bool,
}

impl Metadata {
    pub fn is_dir(&self) -> bool {
        self.kind == FileKind::Folder
    }
}

pub trait Reader: Read + Seek + Send + Sync {}
impl<T: Read + Seek + Send + Sync> Reader for T {}

/// The names in a folder, in any order.
pub type Entries<'a> = Box<dyn Iterator<Item = io::Result<(OsString, io::Result<Metadata>)>> + 'a>;

pub trait Vfs: Send + Sync {
    /// A link among the entries is described itself.
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>>;

    /// Links are followed.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The absolute path, without links, of something that exists.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>>;

    /// Where this machine keeps the packs of games and mods.
    fn pack_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|it| it.kind == FileKind::File)
    }

    fn is_dir(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|it| it.is_dir())
    }

    /// Reads one byte more than `size` at most, which shows that the file has grown.
    fn read_up_to(&self, path: &Path, size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(size as usize + 1);
        self.open(path)?.take(size + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The file `name` in `folder`. Windows would find it in any letter case, so every system does.
    fn in_any_case(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let names = self.list(folder).ok()?.flatten().map(|(found, _)| found);
        let paths =
            names.filter(|found| found.eq_ignore_ascii_case(name)).map(|found| folder.join(found));
        paths
            .filter(|path| self.is_file(path))
            .min_by_key(|path| (!path.ends_with(name), path.clone()))
    }
}

/// What stands in `folder` and `is_wanted`, sorted. A folder that cannot be listed has nothing.
pub(crate) fn paths_in(
    vfs: &dyn Vfs,
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let names = vfs.list(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(names.map(|(name, _)| folder.join(name)));
    paths.retain(|path| is_wanted(path));
    paths.sort();
    paths
}

/// The zip that `path` is or leads into, and the rest of the path.
pub fn zip_around<'a>(vfs: &dyn Vfs, path: &'a Path) -> Option<(&'a Path, &'a Path)> {
    let is_zip = |path: &&Path| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && vfs.is_file(path)
    };
    let zip = path.ancestors().find(is_zip)?;
    Some((zip, path.strip_prefix(zip).ok()?))
}
