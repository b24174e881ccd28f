//! The file system that a mod sees: all that was dropped on the page.

use std::io;
use std::path::{Path, PathBuf};

use modpacker_analysis::{Entries, MemoryVfs, Metadata, Reader, Vfs};

use crate::discover::{folders_in, is_output_folder};

/// A page is not told where a dropped thing stands on the disk. So a path that leads out of a mod
/// is made a link to the dropped thing of its name.
#[derive(Clone)]
pub(crate) struct Files {
    pub memory: MemoryVfs,
    /// The folder of each drop, and the folders of outputs in it. The first counts.
    places: Vec<PathBuf>,
    /// A path as a config has it, and the real one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Files {
    pub(crate) fn new(memory: MemoryVfs, drops: &[PathBuf]) -> Self {
        let mut places = Vec::new();
        for drop in drops {
            let mut outputs = folders_in(&memory, drop);
            outputs.retain(|folder| is_output_folder(&memory, folder));
            places.push(drop.clone());
            places.append(&mut outputs);
        }
        Self { memory, places, links: Vec::new() }
    }

    /// Whether it, or a folder that it stands in, was dropped. The mod in `root` is no candidate.
    pub(crate) fn link(&mut self, path: &Path, root: &Path) -> bool {
        for dropped in path.ancestors() {
            let (Some(name), Ok(rest)) = (dropped.file_name(), path.strip_prefix(dropped)) else {
                break;
            };

            let mut candidates = self.places.iter().map(|place| place.join(name).join(rest));
            if let Some(real) = candidates.find(|it| it != root && self.metadata(it).is_ok()) {
                self.links.push((path.into(), real));
                return true;
            }
        }
        false
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let mut links = self.links.iter();
        let linked = links.find_map(|(link, real)| Some(real.join(path.strip_prefix(link).ok()?)));
        linked.unwrap_or_else(|| path.into())
    }
}

impl Vfs for Files {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        self.memory.list(&self.resolve(folder))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.memory.metadata(&self.resolve(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.memory.real_path(&self.resolve(path))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        self.memory.open(&self.resolve(path))
    }

    fn pack_folders(&self) -> Vec<PathBuf> {
        self.places.clone()
    }
}
