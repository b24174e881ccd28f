//! The releases that `--release` keeps for good.

use std::path::{Path, PathBuf};

use modpacker_format::Manifest;
use modpacker_format::internal::original;

use super::claims::Claims;
use super::stage::{Disk, Stage};
use super::{MANIFEST, PACK, ZIP};
use crate::releases::{self, manifest_of};
use crate::rules::{ALREADY_RELEASED, LOWER_VERSION, RELEASED_VERSION};
use crate::{Error, Finding, Mod, Place};

const FOLDER: &str = "releases";
/// Marks the folder of kept releases, so that no build takes it for its `--out`.
pub(crate) const KEPT_MARKER: &str = ".modpacker-releases";

fn kept_name(checked: &Mod, suffix: &str) -> String {
    format!("{FOLDER}/{}.{suffix}", checked.stem())
}

/// Where `--release` keeps the pack of `checked`.
pub(super) fn kept_pack(out: &Path, checked: &Mod) -> PathBuf {
    out.join(kept_name(checked, PACK))
}

/// What is wrong with the version of `checked`, given those that are released.
pub(super) fn check_version(
    out: &Path,
    checked: &Mod,
    new: &Manifest,
    releasing: bool,
) -> Result<Option<Finding>, Error> {
    let at = checked
        .config
        .version
        .as_ref()
        .map_or_else(|| Place::file("."), |version| version.at.clone());
    let kept = kept_pack(out, checked);
    if !kept.exists() {
        // A damaged release of another version is no reason to stop this one.
        let newest = releasing.then(|| newest(kept_releases(out, &new.name).flatten())).flatten();
        return Ok(newest.filter(|(old, _)| releases::order(old, new).is_gt()).map(|(old, _)| {
            let message = format!(
                "{} is lower than {}, which is released already",
                checked.title(),
                old.version.unwrap_or_default()
            );
            LOWER_VERSION
                .at(at, message)
                .help("raise the version, unless this is a fix to an older line")
        }));
    }
    let originals = |manifest: &Manifest| {
        Vec::from_iter(manifest.files.iter().map(|(path, file)| (path.clone(), original(file))))
    };
    let (rule, differs) = if releasing {
        (&ALREADY_RELEASED, !same_files(&manifest_of(&kept)?, new))
    } else {
        (
            &RELEASED_VERSION,
            manifest_of(&kept)
                .is_ok_and(|old| !same_files(&old, new) && originals(&old) != originals(new)),
        )
    };
    Ok(differs.then(|| {
        let finding =
            rule.at(at, format!("{} is released already, with other content", checked.title()));
        finding.help(format!(
            "raise the version; `modpacker diff {} {}` shows what changed",
            kept.display(),
            checked.folder.display()
        ))
    }))
}

fn same_files(one: &Manifest, other: &Manifest) -> bool {
    one.files.keys().eq(other.files.keys())
        && one.files.values().zip(other.files.values()).all(|(a, b)| a.blake3 == b.blake3)
}

/// The kinds of file that `--release` has yet to keep. It never replaces those beside a kept pack.
pub(super) fn to_keep(checked: &Mod, claims: &mut Claims) -> Result<Vec<&'static str>, Error> {
    let is_released = claims.path(&kept_name(checked, PACK)).exists();
    let mut suffixes = Vec::new();
    for suffix in [PACK, MANIFEST, ZIP] {
        let name = kept_name(checked, suffix);
        if !is_released || !claims.path(&name).exists() {
            claims.replace(&name, |_| false)?;
            suffixes.push(suffix);
        }
    }
    Ok(suffixes)
}

/// Stages lasting copies of the outputs with these `suffixes`.
pub(super) fn keep(
    suffixes: &[&str],
    checked: &Mod,
    claims: &mut Claims,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let pack = claims.path(&kept_name(checked, PACK));
    for &suffix in suffixes {
        let output = claims.next_content(&format!("{}.{suffix}", checked.stem()));
        let staged = claims.stage(&kept_name(checked, suffix), stage);
        if suffix == MANIFEST && pack.exists() {
            // Another version of modpacker may have made the pack, with other records.
            disk.write(&staged, manifest_of(&pack)?.to_json().as_bytes())?;
        } else {
            disk.copy_for_good(&output, &staged)?;
        }
    }
    if !suffixes.is_empty() {
        let marker = pack.with_file_name(KEPT_MARKER);
        disk.create_folder(&claims.path(FOLDER))?;
        disk.step("write", &marker, || std::fs::write(&marker, ""))?;
    }
    Ok(())
}

type Kept = (Manifest, PathBuf);

fn kept_releases(out: &Path, name: &str) -> impl Iterator<Item = Result<Kept, Error>> {
    let packs = out.join(FOLDER).read_dir().into_iter().flatten().flatten().filter(move |entry| {
        let file = entry.file_name().to_string_lossy().into_owned();
        file.starts_with(name) && file.ends_with(".pack")
    });
    let kept = packs.map(|entry| Ok((manifest_of(&entry.path())?, entry.path())));
    kept.filter(move |kept: &Result<Kept, Error>| {
        !kept.as_ref().is_ok_and(|(old, _)| old.name != name)
    })
}

fn newest(kept: impl Iterator<Item = Kept>) -> Option<Kept> {
    kept.max_by(|(a, _), (b, _)| releases::order(a, b))
}

/// The newest kept release of a mod up to its present version, other than this very release.
pub(super) fn before(out: &Path, new: &Manifest) -> Result<Option<PathBuf>, Error> {
    let kept = kept_releases(out, &new.name).collect::<Result<Vec<_>, _>>()?;
    let earlier = kept.into_iter().filter(|(old, _)| {
        (new.version.is_none() || releases::order(old, new).is_le())
            && (old.version != new.version || !same_files(old, new))
    });
    Ok(newest(earlier).map(|(_, path)| path))
}

/// What `last` means: the release [`before`] this one, or else this very one.
pub(crate) fn last_kept(out: &Path, new: &Manifest) -> Result<PathBuf, Error> {
    let same =
        || kept_releases(out, &new.name).flatten().find(|(old, _)| old.version == new.version);
    before(out, new)?.or_else(|| Some(same()?.1)).ok_or_else(|| {
        Error::Usage(format!(
            "`{}` holds no earlier release of `{}`: `pack --release` keeps one there",
            out.join(FOLDER).display(),
            new.name
        ))
    })
}
