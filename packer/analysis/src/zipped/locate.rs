//! Finds the mod in a zip: at its root, or under any number of folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use modpacker_core::{Registry, fold, is_for_people};
use modpacker_format::ModPath;

use super::title::Title;
use crate::config::{self, Config};
use crate::junk::{is_mod_material, never_shipped};
use crate::nested::is_part_of_a_mod;
use crate::scan::scan;
use crate::{MOD_FOLDERS, Vfs, game_file, game_in, mods_in, vfs};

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
        let is_within_the_mod = !is_named_after(&inner) && (is_released(&outer) || is_part(&inner));
        if is_within_the_mod || is_described(vfs, root, &outer) {
            break;
        }
        outer = inner;
    }

    let found = mods_in(vfs, games, &outer);
    let described = found.iter().filter(|folder| is_described(vfs, root, folder));
    let described = Vec::from_iter(described.cloned());
    if !described.is_empty() {
        return described;
    }

    // To take parts for the whole would leave the rest unchecked, so that needs good reasons.
    if is_released(&outer) || found.iter().any(|folder| is_part(folder)) {
        return vec![outer];
    }
    let paths = Vec::from_iter(found.iter().flat_map(|folder| shipped_paths(vfs, folder)));
    let are_mods = match &found[..] {
        [] => false,
        [only] => is_named_after(only) || paths.len() * 2 > shipped_paths(vfs, &outer).len(),
        _ => share_a_path(&paths) || differ_in_game(vfs, games, &found),
    };
    if are_mods { found } else { vec![outer] }
}

/// Whether the mod in `folder` has a game file, or a config anywhere in the zip `root`.
pub(super) fn is_described(vfs: &dyn Vfs, root: &Path, folder: &Path) -> bool {
    let mut folders = folder.ancestors().take_while(|it| it.starts_with(root));
    folders.any(|it| config::find(vfs, it).is_some()) || game_file::find(vfs, folder).is_some()
}

fn shipped_paths(vfs: &dyn Vfs, folder: &Path) -> Vec<ModPath> {
    let files = scan(vfs, folder, &Config::default(), &mut Vec::new()).files;
    files.into_iter().map(|file| file.path).collect()
}

fn share_a_path(paths: &[ModPath]) -> bool {
    let mut seen = HashSet::new();
    paths.iter().any(|path| !seen.insert(path))
}

fn differ_in_game(vfs: &dyn Vfs, games: &Registry, folders: &[PathBuf]) -> bool {
    let game = |folder: &PathBuf| Some(game_in(vfs, games, folder).ok()??.name());
    folders.iter().map(game).collect::<HashSet<_>>().len() > 1
}

/// The folders that all of the zip stands in, from the outermost. A README may stand beside each.
pub(super) fn wrappers(vfs: &dyn Vfs, root: &Path) -> Vec<PathBuf> {
    let only_folder_in = |folder: &PathBuf| {
        let paths = vfs::paths_in(vfs, folder, |path| {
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
