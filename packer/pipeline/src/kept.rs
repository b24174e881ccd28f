//! Finds the releases that `--release` has kept.

use std::path::{Path, PathBuf};

use modpacker_analysis::Error;
use modpacker_core::Registry;
use modpacker_format::Manifest;
use modpacker_format::internal::part;

use crate::manifests::{manifest_of, order};

pub(crate) const FOLDER: &str = "releases";
/// Marks the folder of kept releases, so that no build takes it for its `--out`.
pub(crate) const KEPT_MARKER: &str = ".modpacker-releases";

/// A game file never ships, and its tables need not, so equal files do not show this.
pub(crate) fn same_rows(one: &Manifest, other: &Manifest) -> bool {
    let has_equal_rows = || one.records == other.records && one.large_tables == other.large_tables;
    // Only format 3 has parts, and two versions of modpacker may write a game file's shape differently.
    let [ours, theirs] = [one, other]
        .map(|it| [part::NEEDS, part::PARENTS, part::KNOWN].map(|name| it.parts.get(name)));
    let loads_alike = ours == theirs || [one, other].iter().any(|it| it.format == 2);
    let languages = |it: &Manifest| {
        let mut parts = it.parts.clone();
        parts.retain(|name, _| name.starts_with(part::LANGUAGE));
        parts
    };

    loads_alike
        && languages(one) == languages(other)
        && one.game_file == other.game_file
        && (one.game_file.is_none() || has_equal_rows())
}

pub(crate) fn same_content(one: &Manifest, other: &Manifest) -> bool {
    same_rows(one, other)
        && one.files.keys().eq(other.files.keys())
        && one.files.values().zip(other.files.values()).all(|(a, b)| a.blake3 == b.blake3)
}

pub(crate) type Kept = (Manifest, PathBuf);

/// Those whose file names have this `start`.
pub(crate) fn packs_in(
    folder: &Path,
    start: &str,
) -> impl Iterator<Item = Result<Kept, Error>> + use<> {
    let start = start.to_owned();
    let packs = folder.read_dir().into_iter().flatten().flatten().filter(move |entry| {
        let file = entry.file_name().to_string_lossy().into_owned();
        file.starts_with(&start) && file.ends_with(".pack")
    });
    packs.map(|entry| Ok((manifest_of(&entry.path())?, entry.path())))
}

pub(crate) fn kept_releases(out: &Path, name: &str) -> impl Iterator<Item = Result<Kept, Error>> {
    // The version stands before the language of `Bog.de`.
    let kept = packs_in(&out.join(FOLDER), name.split('.').next().unwrap_or(name));
    kept.filter(move |kept: &Result<Kept, Error>| {
        !kept.as_ref().is_ok_and(|(old, _)| old.name != name)
    })
}

pub(crate) fn newest(kept: impl Iterator<Item = Kept>, games: &Registry) -> Option<Kept> {
    kept.max_by(|(a, _), (b, _)| order(a, b, games))
}
