//! Earlier releases: the copies that `--release` keeps, and the update that `--since` makes.

use std::path::{Path, PathBuf};

use modpacker_diff::{Diff, Release};
use modpacker_format::{Hash, Manifest};

use super::players_zip::Zip;
use super::stage::{Disk, Stage};
use super::{Contents, blobs};
use crate::releases::{self, manifest_of};
use crate::rules::ALREADY_RELEASED;
use crate::{Error, Finding, Mod, Options, Place};

/// Stands in the update zip, beside the mod's folder.
const REMOVALS: &str = "DELETE THESE FILES.txt";

/// Marks the folder of kept releases, so that no build takes it for its `--out`.
pub(super) const KEPT_MARKER: &str = ".modpacker-releases";

/// Where `--release` keeps the pack of `checked`.
pub(super) fn kept_pack(out: &Path, checked: &Mod) -> PathBuf {
    out.join("releases").join(format!("{}.pack", checked.stem()))
}

/// Refuses other files under a version that is released already.
pub(super) fn conflict(
    kept: &Path,
    checked: &Mod,
    manifest: &Manifest,
) -> Result<Option<Finding>, Error> {
    let differs = kept.exists() && manifest_of(kept)?.files != manifest.files;
    Ok(differs.then(|| {
        let at = checked
            .config
            .version
            .as_ref()
            .map_or_else(|| Place::file("."), |version| version.at.clone());
        let finding = ALREADY_RELEASED
            .at(at, format!("{} is released already, with other content", checked.title()));
        finding.help(format!(
            "raise the version; `modpacker diff {} {}` shows what changed",
            kept.display(),
            checked.folder.display()
        ))
    }))
}

/// What changed since `since`, which may be the word `last`. `None` for a first `--release`.
pub(super) fn changes(
    since: &Path,
    out: &Path,
    checked: &Mod,
    contents: &Contents,
    releasing: bool,
    disk: Disk,
) -> Result<Option<Diff>, Error> {
    let new = checked.release_of(contents);
    let old = match since == Path::new("last") {
        true => last(&out.join("releases"), &new.manifest, releasing)?,
        false => Some(
            releases::open_one(
                since,
                &checked.name,
                &Options { game: checked.game, ..Options::default() },
                disk.0,
            )?
            .release,
        ),
    };
    let diff = old.map(|old| modpacker_diff::diff(&old, &new)).transpose();
    diff.map_err(|why| Error::Input(format!("cannot compare with `{}`: {why}", since.display())))
}

/// The newest kept release of this mod up to its present version, other than this very release.
fn last(folder: &Path, new: &Manifest, releasing: bool) -> Result<Option<Release>, Error> {
    let mut kept = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&new.name) && name.ends_with(".pack") {
            kept.push((manifest_of(&entry.path())?, entry.path()));
        }
    }
    kept.retain(|(old, _)| {
        old.name == new.name && (new.version.is_none() || releases::order(old, new).is_le())
    });
    let other = |old: &Manifest| old.version != new.version || old.files != new.files;
    match kept
        .iter()
        .max_by(|(a, _), (b, _)| other(a).cmp(&other(b)).then_with(|| releases::order(a, b)))
    {
        Some((old, _)) if releasing && !other(old) => Ok(None),
        Some((_, path)) => Ok(Some(releases::open_file(path)?.release)),
        None if releasing => Ok(None),
        None => Err(Error::Usage(format!(
            "`{}` holds no earlier release of `{}`: `pack --release` keeps one there",
            folder.display(),
            new.name
        ))),
    }
}

/// Writes a zip of the files that a player of the old release lacks, and a list of those to delete.
pub(super) fn write_update(
    path: &Path,
    diff: &Diff,
    checked: &Mod,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let mut zip = Zip::new(disk.create(path)?, checked);
    let mut arriving: Vec<_> =
        diff.files.arriving().filter_map(|(path, _)| checked.file(path)).collect();
    arriving.sort_by_key(|file| &file.path);
    for file in arriving {
        blobs::with_stored(file, stage, disk, |blob, stored| {
            disk.step("write", path, || zip.add(file, blob, stored))
        })?;
    }
    let leaving: String = diff.files.leaving().map(|path| format!("{path}\r\n")).collect();
    if !leaving.is_empty() {
        let list = format!(
            "These files are no longer part of {}. Delete them from its folder.\r\n\r\n{leaving}",
            checked.title()
        );
        let crc32 = crc32fast::hash(list.as_bytes());
        let (blob, stored) = blobs::store(Hash::of(list.as_bytes()), None, list.into());
        disk.step("write", path, || zip.add_as(REMOVALS, crc32, blob, &stored))?;
    }
    disk.step("write", path, || zip.finish())
}
