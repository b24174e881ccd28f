//! Finds the releases that `--release` has kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::{Error, Options, Purpose, Silent, Workspace, config, game_in};
use modpacker_core::{Registry, one_of};
use modpacker_format::Manifest;
use modpacker_format::internal::part;

use crate::destination::Destination;
use crate::disk::DiskVfs;
use crate::manifests::{manifest_of, order};
use crate::options::PackOptions;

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

type Kept = (Manifest, PathBuf);

/// Those whose file names have this `start`.
fn packs_in(folder: &Path, start: &str) -> impl Iterator<Item = Result<Kept, Error>> + use<> {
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

/// Whether `path` stands for a kept release. A file or a folder may have that name too.
pub fn is_last(path: &Path) -> bool {
    path == Path::new("last") && !path.exists()
}

/// The pack of the newest release that is kept in `out`, or else where a build of the current folder
/// would write. Of several mods, it is that of the mod in the current folder.
pub fn newest_kept(out: Option<&Path>, games: &Registry) -> Result<PathBuf, Error> {
    let here = Path::new(".");
    let mut workspace =
        Workspace::open(Arc::new(DiskVfs), here, Options::new(games.clone(), Purpose::Check))?;
    let out = match out {
        Some(out) => out.into(),
        None => Destination::of(&workspace.unread(), &PackOptions::default())?.out,
    };

    let folder = out.join(FOLDER);
    let mut kept = packs_in(&folder, "").collect::<Result<Vec<_>, _>>()?;
    let names = BTreeSet::from_iter(kept.iter().map(|(manifest, _)| manifest.name.clone()));
    let is_in_mod = || {
        Ok::<_, Error>(
            config::find(&DiskVfs, here).is_some() || game_in(&DiskVfs, games, here)?.is_some(),
        )
    };
    if names.len() > 1 && is_in_mod()? {
        let name = &workspace.check(&Silent)?.summary.name;
        if names.contains(name) {
            kept.retain(|(manifest, _)| manifest.name == *name);
        }
    }

    if kept.iter().any(|(manifest, _)| manifest.name != kept[0].0.name) {
        return Err(Error::Usage(format!(
            "`last` could be a release of {}: name one of the packs in `{}`",
            one_of(names),
            folder.display()
        )));
    }
    let why =
        || format!("`{}` holds no release: `pack --release` keeps one there", folder.display());
    newest(kept.into_iter(), games).map(|(_, pack)| pack).ok_or_else(|| Error::Usage(why()))
}
