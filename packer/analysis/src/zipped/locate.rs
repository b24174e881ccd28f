//! Finds the mod in a zip: at its root, or under any number of folders.

use std::path::{Path, PathBuf};

use modpacker_core::{Registry, fold, is_for_people};

use super::title::Title;
use crate::discover::marked_mods;
use crate::junk::{is_mod_material, never_shipped};
use crate::nested::is_part_of_a_mod;
use crate::{MOD_FOLDERS, Vfs, mods_in};

const MAX_WRAPPERS: usize = 16;

/// `root` is the zip, and `stem` its name.
pub(super) fn mods(vfs: &dyn Vfs, games: &Registry, root: &Path, stem: &str) -> Vec<PathBuf> {
    let is_part = |folder: &Path| {
        let name = fold(&name_of(folder));
        let mut schemas = games.all().iter().map(|game| game.schema());
        !MOD_FOLDERS.contains(&name.as_str()) && schemas.any(|it| is_part_of_a_mod(&name, it))
    };
    let is_named_after = |folder: &Path| {
        let title = Title::of_folder(&name_of(folder), stem);
        title.version.is_some() || title.name == stem
    };
    // `Bog-1.0.zip` has the mod in `Bog`, even if all of that stands in one folder.
    let is_released = |it: &Path| it != root && name_of(it) != stem && is_named_after(it);

    let mut outer = root.to_owned();
    for inner in wrappers(vfs, root) {
        if let Some(marked) = marked_mods(vfs, games, &outer).filter(|it| !it.is_empty()) {
            return marked;
        }

        if !is_named_after(&inner) && (is_released(&outer) || is_part(&inner)) {
            break;
        }
        outer = inner;
    }

    let found = mods_in(vfs, games, &outer);
    let (marked, unmarked): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|folder| marked_mods(vfs, games, folder).is_some());
    if !marked.is_empty() {
        marked
    } else if is_released(&outer)
        || unmarked.is_empty()
        || unmarked.iter().any(|folder| is_part(folder))
    {
        vec![outer]
    } else {
        unmarked
    }
}

/// The folders that all of the zip stands in, from the outermost. A README may stand beside each.
pub(super) fn wrappers(vfs: &dyn Vfs, root: &Path) -> Vec<PathBuf> {
    let only_folder_in = |folder: &PathBuf| {
        let entries = vfs.list(folder).ok()?.flatten();
        let mut paths = Vec::from_iter(entries.map(|(name, _)| folder.join(name)));
        paths.retain(|path| {
            if vfs.is_dir(path) {
                return is_mod_material(vfs, path);
            }
            let name = name_of(path);
            never_shipped(&name, false).is_none() && !is_for_people(&name)
        });

        match &paths[..] {
            [only] if vfs.is_dir(only) => Some(only.clone()),
            _ => None,
        }
    };
    let folders = std::iter::successors(Some(root.to_owned()), only_folder_in);
    folders.skip(1).take(MAX_WRAPPERS).collect()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
