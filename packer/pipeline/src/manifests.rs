//! Opens packs and manifests on the disk.

use std::path::Path;

use modpacker_analysis::{Error, version_order};
use modpacker_core::Registry;
use modpacker_format::{Manifest, Pack};

use crate::disk::DiskVfs;

/// Orders two releases of one mod by version.
pub(crate) fn order(one: &Manifest, other: &Manifest, games: &Registry) -> std::cmp::Ordering {
    let decimal = games.get(&one.game).is_some_and(|game| game.schema().settings.decimal_version);
    version_order(
        one.version.as_deref().unwrap_or_default(),
        other.version.as_deref().unwrap_or_default(),
        decimal,
    )
}

pub(crate) fn open_pack(path: &Path) -> Result<Pack, Error> {
    Pack::open(path).map_err(|error| Error::reading(path, error))
}

/// The manifest of a pack, or in a manifest file.
pub(crate) fn manifest_of(path: &Path) -> Result<Manifest, Error> {
    modpacker_analysis::manifest_of(&DiskVfs, path)
}
