//! Finds the mods in what was dropped.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::config::Setting;
use modpacker_analysis::zipped::ZipFolder;
use modpacker_analysis::{NamedGame, Summary, Vfs, config, mods_in};

/// A dropped folder is the mod, as it is for the command, unless a config further in says otherwise.
pub(crate) fn likeliest_first(files: Arc<dyn Vfs>, root: &Path, is_from_zip: bool) -> Vec<PathBuf> {
    let (games, vfs) = (modpacker_games::registry(), &*files);
    let mut ranked = Vec::new();
    for folder in dropped(vfs, root) {
        if is_from_zip {
            let mods = ZipFolder::unpacked(files.clone(), &folder).mods(&games);
            ranked.extend(mods.into_iter().map(|found| (0, found)));
            continue;
        }

        let found = mods_in(vfs, &games, &folder);
        let is_repository = matches!(config::members(vfs, &games, &folder), Some(Ok(_)));
        if !found.contains(&folder) && !is_repository {
            ranked.push((2, folder.clone()));
        }
        for found in found {
            let rank = if config::find(vfs, &found).is_some() {
                0
            } else if found == folder || is_repository {
                1
            } else {
                3
            };
            ranked.push((rank, found));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(_, folder)| folder).collect()
}

/// The folders in `root`. A zip has become one.
pub(crate) fn dropped(vfs: &dyn Vfs, root: &Path) -> Vec<PathBuf> {
    let entries = vfs.list(root).into_iter().flatten().flatten();
    entries.map(|(name, _)| root.join(name)).filter(|path| vfs.is_dir(path)).collect()
}

/// The paths, as its config writes them, that lead out of the mod to something that was not dropped.
pub(crate) fn outside(summary: &Summary, vfs: &dyn Vfs) -> Vec<String> {
    let config = &summary.config;
    let game = config.game.as_ref().and_then(|Setting { value, .. }| match value {
        NamedGame::Path(path) => Some(path),
        NamedGame::Known(_) => None,
    });
    let named = config.includes.iter().map(|it| &it.from.value).chain(config.dependency_paths());
    let absent = named.chain(game).filter(|path| vfs.metadata(path).is_err());
    let written = absent.map(|path| path.strip_prefix(&summary.root).unwrap_or(path));
    let leads_out =
        |path: &String| path.starts_with('/') || path.contains("..") || path.contains(':');
    written.map(|path| path.display().to_string()).filter(leads_out).collect()
}
