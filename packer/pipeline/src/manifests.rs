//! Opens packs and manifests on the disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use modpacker_diff::version_order;
use modpacker_format::{Error as FormatError, Manifest, Pack};
use modpacker_games::Registry;

use modpacker_analysis::Error;

/// A larger file is no manifest of any mod within our limits.
const MAX_MANIFEST: u64 = 512 << 20;

/// Orders two releases of one mod by version.
pub(crate) fn order(one: &Manifest, other: &Manifest) -> std::cmp::Ordering {
    let decimal = Registry::default()
        .get(&one.game)
        .is_some_and(|game| game.schema().settings.decimal_version);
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
    let read = || match Pack::open(path) {
        Err(FormatError::WrongKind(_)) => {
            let mut json = Vec::new();
            File::open(path)?.take(MAX_MANIFEST).read_to_end(&mut json)?;
            Manifest::from_json(&json).map_err(|error| match error {
                FormatError::WrongKind(_) => FormatError::WrongKind("pack or a manifest"),
                other => other,
            })
        }
        pack => Ok(pack?.manifest()),
    };
    read().map_err(|error| Error::reading(path, error))
}
