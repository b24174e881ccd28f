//! The packs' files, as Bevy's asset server reads them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use bevy_asset::io::{AssetReader, AssetReaderError, PathStream, Reader, VecReader};
use modpacker_format::Error;

use crate::Packs;

pub(crate) struct PackReader(pub Packs);

/// As a pack spells it: with `/`, and without `.` and `..`, which loaders make when they join paths.
fn in_pack(path: &Path) -> String {
    let mut names = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if names.last().is_some_and(|name| name != "..") => {
                names.pop();
            }
            other => names.push(other.as_os_str().to_string_lossy()),
        }
    }
    names.join("/")
}

impl PackReader {
    /// Whole, so that no loader sees a byte before the hash is checked.
    fn file(&self, path: &str) -> Result<VecReader, AssetReaderError> {
        self.0.layers().file(path).map(VecReader::new).map_err(|error| match error {
            Error::NotFound(_) => AssetReaderError::NotFound(path.into()),
            other => io::Error::other(other).into(),
        })
    }

    fn entries(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let (layers, folder) = (self.0.layers(), PathBuf::from(in_pack(folder)));
        let within =
            layers.paths().filter_map(|path| Path::new(path.as_str()).strip_prefix(&folder).ok());
        within.filter_map(|rest| Some(folder.join(rest.iter().next()?))).collect()
    }
}

impl AssetReader for PackReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.file(&in_pack(path))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.file(&format!("{}.meta", in_pack(path)))
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let mut entries = self.entries(path);
        if entries.is_empty() {
            return Err(AssetReaderError::NotFound(path.into()));
        }
        entries.retain(|entry| entry.extension().is_none_or(|extension| extension != "meta"));
        Ok(Box::new(futures_lite::stream::iter(entries)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        if self.0.layers().file_hash(&in_pack(path)).is_ok() {
            return Ok(false);
        }
        if self.entries(path).is_empty() {
            return Err(AssetReaderError::NotFound(path.into()));
        }
        Ok(true)
    }
}
