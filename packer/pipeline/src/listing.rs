//! What stands in a folder that is not scanned as a mod, such as a bundle.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use modpacker_analysis::Error;
use modpacker_analysis::IoContext;
use modpacker_analysis::junk::ICON;
use modpacker_analysis::junk::MODINFO;
use modpacker_format::Hash;
use rayon::prelude::*;

use crate::stamp::Stamp;

/// A file, or a link, which is never followed.
pub(crate) struct Present {
    pub location: PathBuf,
    pub is_file: bool,
    pub stamp: Option<Stamp>,
}

/// Whether a path there is the game's or the modder's, and never ours to delete.
pub(crate) fn is_protected(path: &str) -> bool {
    path.eq_ignore_ascii_case(ICON)
        || path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(MODINFO))
}

/// All that stands in `folder` but folders, by path. A folder that does not exist is empty.
pub(crate) fn list(folder: &Path) -> Result<BTreeMap<String, Present>, Error> {
    Ok(if folder.exists() { below(folder, "")?.into_iter().collect() } else { BTreeMap::new() })
}

fn below(folder: &Path, prefix: &str) -> Result<Vec<(String, Present)>, Error> {
    let (mut present, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder).context("read", folder)? {
        let entry = entry.context("read", folder)?;
        let (location, path) =
            (entry.path(), [prefix, &entry.file_name().to_string_lossy()].concat());
        let metadata = entry.metadata().context("read", &location)?;
        if metadata.is_dir() {
            folders.push((location, path + "/"));
        } else {
            present.push((
                path,
                Present { location, is_file: metadata.is_file(), stamp: Stamp::of(&metadata) },
            ));
        }
    }
    let deeper = folders.par_iter().map(|(folder, prefix)| below(folder, prefix));
    present.extend(deeper.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
    Ok(present)
}

pub(crate) fn hash_file(path: &Path) -> Result<Hash, Error> {
    File::open(path).and_then(hash_of).context("read", path)
}

pub(crate) fn hash_of(content: impl std::io::Read) -> std::io::Result<Hash> {
    let hash = blake3::Hasher::new().update_reader(content)?.finalize();
    Ok(<[u8; 32]>::from(hash).into())
}
