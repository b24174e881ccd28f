//! What a mod builds on, and does not find.

use std::path::{Path, PathBuf};

use modpacker_analysis::{NamedGame, Summary, Vfs, game_file, named_game};
use serde_json::{Value, json};

/// The paths in its config that lead out of the mod, to something that is not there.
pub(crate) fn paths<'a>(summary: &'a Summary, vfs: &dyn Vfs) -> Vec<&'a PathBuf> {
    let config = &summary.config;
    let mut paths = Vec::from_iter(config.includes.iter().map(|include| &include.from.value));
    paths.extend(config.dependency_paths());
    if let Some(NamedGame::Path(path)) = config.game.as_ref().map(|game| &game.value) {
        paths.push(path);
    }

    paths.retain(|path| {
        let written = as_written(path, summary);
        let leads_out = written.starts_with('/') || written.contains("..") || written.contains(':');
        leads_out && vfs.metadata(path).is_err()
    });
    paths
}

fn as_written(path: &Path, summary: &Summary) -> String {
    path.strip_prefix(&summary.root).unwrap_or(path).display().to_string()
}

/// The title of its game, if no pack has that.
pub(crate) fn game(summary: &Summary) -> Option<&str> {
    match (&summary.game, &summary.config.game, &summary.config.game_title) {
        (None, None, Some(title)) => Some(&title.value),
        _ => None,
    }
}

/// The one of `folders` that has the sources of the game with this title.
pub(crate) fn game_among(folders: &[PathBuf], title: &str, vfs: &dyn Vfs) -> Option<NamedGame> {
    let games = modpacker_games::registry();
    let is_the_game = |folder: &&PathBuf| {
        let Ok(named) = named_game(vfs, &games, folder, None) else { return false };
        // A mod of that game has the title too, from a pack or from another folder.
        let is_own = |path: &PathBuf| {
            vfs.real_path(path).is_ok_and(|real| real.starts_with(folder))
                && !game_file::is_pack(vfs, path)
        };
        named.game.is_some_and(|game| game.schema().settings.title == title)
            && named.sources.last().is_some_and(is_own)
    };
    folders.iter().find(is_the_game).cloned().map(NamedGame::Path)
}

/// A `Missing`.
pub(crate) fn describe(summary: &Summary, vfs: &dyn Vfs) -> Value {
    let paths = paths(summary, vfs).into_iter().map(|path| as_written(path, summary));
    let needed = summary.config.depends.iter().filter(|it| it.path.is_none() && !it.optional);
    json!({
        "game": game(summary),
        "mods": Vec::from_iter(needed.filter_map(|dependency| dependency.name.as_ref())),
        "paths": Vec::from_iter(paths),
    })
}
