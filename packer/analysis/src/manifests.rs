//! Reads the manifests of releases, and orders their versions.

use std::cmp::Ordering;
use std::io::Read;
use std::path::Path;

use modpacker_format::{Error as FormatError, Manifest, Pack};

use crate::{Error, Vfs};

/// A larger file is no manifest of any mod within our limits.
const MAX_MANIFEST: u64 = 512 << 20;

/// The manifest of a pack, or in a manifest file.
pub fn manifest_of(vfs: &dyn Vfs, path: &Path) -> Result<Manifest, Error> {
    let read = || match Pack::new(vfs.open(path)?) {
        Err(FormatError::WrongKind(_)) => {
            let mut json = Vec::new();
            vfs.open(path)?.take(MAX_MANIFEST).read_to_end(&mut json)?;
            Manifest::from_json(&json).map_err(|error| match error {
                FormatError::WrongKind(_) => FormatError::WrongKind("pack or a manifest"),
                other => other,
            })
        }
        pack => Ok(pack?.manifest()),
    };
    read().map_err(|error| Error::reading(path, error))
}

/// Orders versions as people do. As decimals, 1.10 comes before 1.9.
pub fn version_order(one: &str, other: &str, decimal: bool) -> Ordering {
    if let (true, Ok(one), Ok(other)) = (decimal, one.parse::<f64>(), other.parse::<f64>()) {
        return one.total_cmp(&other);
    }
    modpacker_format::internal::version_order(one, other)
}
