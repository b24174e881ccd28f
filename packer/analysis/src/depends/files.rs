//! The contents of the files that a mod builds on.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::sync::{Arc, Mutex};

use modpacker_core::{FilesBelow, Format};
use modpacker_format::Layers;

use crate::Vfs;
use crate::probe::probe;
use crate::scan::ScannedFile;

pub(crate) struct LayerFiles {
    layers: Layers,
    /// By the name of a layer that was made of a folder, and so has no contents.
    folders: HashMap<String, Arc<FolderFiles>>,
    sizes: Mutex<HashMap<String, Option<(u32, u32)>>>,
}

pub(super) struct FolderFiles {
    pub vfs: Arc<dyn Vfs>,
    /// Sorted by path.
    pub files: Vec<ScannedFile>,
    /// Its layer lists these pictures as files, since they were not decoded to give frames.
    pub only_in_atlas: HashSet<String>,
}

impl LayerFiles {
    pub(crate) fn of(layers: Layers) -> Self {
        Self { layers, folders: HashMap::new(), sizes: Mutex::default() }
    }

    pub(super) fn add_folder(&mut self, name: &str, files: Arc<FolderFiles>) {
        self.folders.insert(name.into(), files);
    }

    fn measure(&self, path: &str) -> Option<(u32, u32)> {
        if let Ok(frame) = self.layers.frame(path) {
            return Some((frame.full_width, frame.full_height));
        }

        let bytes = self.read(path)?;
        let size = bytes.len() as u64;
        probe(Cursor::new(bytes), size, Format::promised_by(path), false).ok()?.size()
    }
}

impl FilesBelow for LayerFiles {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let Some(folder) = self.folders.get(self.layers.origin_of_file(path).ok()?.name()) else {
            return self.layers.file(path).ok();
        };
        let FolderFiles { vfs, files, .. } = &**folder;
        let file = &files[files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?];
        vfs.read_up_to(&file.source, file.size).ok()
    }

    fn ships(&self, path: &str) -> bool {
        let Ok(layer) = self.layers.origin_of_file(path) else { return false };
        self.folders.get(layer.name()).is_none_or(|folder| !folder.only_in_atlas.contains(path))
    }

    fn picture_size(&self, path: &str) -> Option<(u32, u32)> {
        let mut sizes = self.sizes.lock().expect("no probe panics");
        *sizes.entry(path.into()).or_insert_with(|| self.measure(path))
    }
}
