//! Finds the mods, and the folders of outputs, in what was dropped.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::junk::MARKER;
use modpacker_analysis::zipped::ZipFolder;
use modpacker_analysis::{Vfs, config, mods_in, packs};

/// Why a folder is offered, the best reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It has a config, or it is the mod of a zip.
    Certain,
    /// It was dropped and looks like a mod, or a repository lists it.
    Named,
    Dropped,
    FoundWithin,
}

/// The likeliest first. A dropped folder is the mod, as it is for the command, unless a config
/// further in says otherwise.
pub(crate) fn mods(files: Arc<dyn Vfs>, root: &Path, is_from_zip: bool) -> Vec<PathBuf> {
    let (games, vfs) = (modpacker_games::registry(), &*files);
    let mut offered = Vec::new();
    for folder in folders_in(vfs, root) {
        if is_output_folder(vfs, &folder) {
            continue;
        }
        if is_from_zip {
            let mods = ZipFolder::unpacked(files.clone(), &folder).mods(&games);
            offered.extend(mods.into_iter().map(|found| (Reason::Certain, found)));
            continue;
        }

        let found = mods_in(vfs, &games, &folder);
        let is_repository = matches!(config::members(vfs, &games, &folder), Some(Ok(_)));
        if !found.contains(&folder) && !is_repository {
            offered.push((Reason::Dropped, folder.clone()));
        }
        for found in found {
            let reason = if config::find(vfs, &found).is_some() {
                Reason::Certain
            } else if found == folder || is_repository {
                Reason::Named
            } else {
                Reason::FoundWithin
            };
            offered.push((reason, found));
        }
    }

    offered.sort();
    offered.into_iter().map(|(_, folder)| folder).collect()
}

/// Whether it holds releases and no mod, as `dist` does.
pub(crate) fn is_output_folder(vfs: &dyn Vfs, folder: &Path) -> bool {
    if vfs.metadata(&folder.join(MARKER)).is_ok() {
        return true;
    }
    !packs::packs_in(vfs, folder).is_empty()
        && folders_in(vfs, folder).is_empty()
        && !packs::has_sources(vfs, &modpacker_games::registry(), folder)
}

pub(crate) fn entries_in(vfs: &dyn Vfs, folder: &Path) -> Vec<PathBuf> {
    let entries = vfs.list(folder).into_iter().flatten().flatten();
    entries.map(|(name, _)| folder.join(name)).collect()
}

/// A dropped zip has become one.
pub(crate) fn folders_in(vfs: &dyn Vfs, folder: &Path) -> Vec<PathBuf> {
    let mut entries = entries_in(vfs, folder);
    entries.retain(|path| vfs.is_dir(path));
    entries
}
