//! The releases that `--release` keeps for good.

use std::path::{Path, PathBuf};

use modpacker_analysis::rules::{ALREADY_RELEASED, LOWER_VERSION, RELEASED_VERSION};
use modpacker_analysis::{Checked, Error, Finding, Place, Summary};
use modpacker_core::path_word;
use modpacker_format::Manifest;
use modpacker_format::internal::original;

use super::names::{MANIFEST, PACK, ZIP};
use super::tracked::TrackedFolder;
use crate::kept::{FOLDER, KEPT_MARKER, kept_releases, newest, same_content, same_rows};
use crate::manifests::{manifest_of, order};
use crate::stage::{Disk, Stage};

pub(super) fn kept_name(checked: &Summary, suffix: &str) -> String {
    format!("{FOLDER}/{}.{suffix}", checked.stem())
}

/// Where `--release` keeps the pack of `checked`.
pub(super) fn kept_pack(out: &Path, checked: &Summary) -> PathBuf {
    out.join(kept_name(checked, PACK))
}

/// What is wrong with the version of `checked`, given those that are released.
pub(super) fn check_version(
    whole: &Checked,
    out: &Path,
    files: &[modpacker_analysis::Shipped],
    releasing: bool,
) -> Result<Option<Finding>, Error> {
    let checked = &whole.summary;
    let at = checked
        .config
        .version
        .as_ref()
        .map_or_else(|| Place::file("."), |version| version.at.clone());
    let kept = kept_pack(out, checked);
    if !releasing && !kept.exists() {
        return Ok(None);
    }
    let new = &whole.manifest_to_compare(files)?;
    if !kept.exists() {
        // A damaged release of another version is no reason to stop this one.
        let newest = newest(kept_releases(out, &new.name).flatten(), &checked.games);
        return Ok(newest.filter(|(old, _)| order(old, new, &checked.games).is_gt()).map(
            |(old, _)| {
                let message = format!(
                    "{} is lower than {}, which is released already",
                    checked.title(),
                    old.version.unwrap_or_default()
                );
                LOWER_VERSION
                    .at(at, message)
                    .help("raise the version, unless this is a fix for an older version")
            },
        ));
    }
    let originals = |manifest: &Manifest| {
        Vec::from_iter(manifest.files.iter().map(|(path, file)| (path.clone(), original(file))))
    };
    let (rule, differs) = if releasing {
        (&ALREADY_RELEASED, !same_content(&manifest_of(&kept)?, new))
    } else {
        (
            &RELEASED_VERSION,
            manifest_of(&kept).is_ok_and(|old| {
                !same_rows(&old, new)
                    || !same_content(&old, new) && originals(&old) != originals(new)
            }),
        )
    };
    if !differs {
        return Ok(None);
    }

    let finding =
        rule.at(at, format!("{} is released already, with other content", checked.title()));
    let (kept, folder) = (path_word(&kept), path_word(&checked.folder));
    let language =
        checked.language.as_ref().map(|code| format!(" --lang {code}")).unwrap_or_default();
    let help =
        format!("raise the version; `modpacker diff {kept} {folder}{language}` shows what changed");
    Ok(Some(finding.help(help)))
}

/// The kinds of file that `--release` has yet to keep. It never replaces those beside a kept pack.
pub(super) fn to_keep(
    checked: &Summary,
    tracked: &mut TrackedFolder,
) -> Result<Vec<&'static str>, Error> {
    let is_released = tracked.path(&kept_name(checked, PACK)).exists();
    let mut suffixes = Vec::new();
    for suffix in [PACK, MANIFEST, ZIP] {
        let name = kept_name(checked, suffix);
        if !is_released || !tracked.path(&name).exists() {
            tracked.replace(&name, |_| false)?;
            suffixes.push(suffix);
        }
    }
    Ok(suffixes)
}

/// Stages lasting copies of the outputs with these `suffixes`.
pub(super) fn keep(
    suffixes: &[&str],
    checked: &Summary,
    tracked: &mut TrackedFolder,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let pack = tracked.path(&kept_name(checked, PACK));
    for &suffix in suffixes {
        let output = tracked.next_content(&format!("{}.{suffix}", checked.stem()));
        let staged = tracked.stage(&kept_name(checked, suffix), stage);
        if suffix == MANIFEST && pack.exists() {
            // Another version of modpacker may have made the pack, with other records.
            disk.write(&staged, manifest_of(&pack)?.to_json().as_bytes())?;
        } else {
            disk.copy_for_good(&output, &staged)?;
        }
    }
    if !suffixes.is_empty() {
        let marker = pack.with_file_name(KEPT_MARKER);
        disk.create_folder(&tracked.path(FOLDER))?;
        disk.step("write", &marker, || std::fs::write(&marker, ""))?;
    }
    Ok(())
}
