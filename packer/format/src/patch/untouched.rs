//! Checks the files of a release that a patch does not change.

use std::io;
use std::path::Path;

use super::installed::{PathState, state_of};
use super::layout::{FolderChanges, Untouched};
use crate::Hash;

/// Enough to say which file differs. That none does is told by [`Untouched::hash`].
pub(super) fn short_hash(hash: Hash) -> u32 {
    let [a, b, c, d, ..] = *hash.as_bytes();
    u32::from_le_bytes([a, b, c, d])
}

pub(super) fn hash_of_all(hashes: &[Hash]) -> Hash {
    let bytes: Vec<u8> = hashes.iter().flat_map(|hash| *hash.as_bytes()).collect();
    Hash::of(&bytes)
}

/// Each such file in `root` that is not as the release has it, and how.
pub(super) fn differences(changes: &FolderChanges, root: &Path) -> io::Result<Vec<String>> {
    let mut differences = Vec::new();
    for (path, hash) in &changes.witnesses {
        let found = state_of(root, path)?;
        if found != PathState::File(*hash) {
            differences.push(found.describe(path));
        }
    }

    let Some(Untouched { paths, short_hashes, hash }) = &changes.untouched else {
        return Ok(differences);
    };
    let mut hashes = Vec::new();
    for (path, short) in paths.iter().zip(short_hashes) {
        match state_of(root, path)? {
            PathState::File(found) if short_hash(found) == *short => hashes.push(found),
            found => differences.push(found.describe(path)),
        }
    }

    if differences.is_empty() && hash_of_all(&hashes) != *hash {
        differences.push("one of the files that the patch does not change differs".into());
    }
    Ok(differences)
}
