//! A repository of many mods: `members = ["mods/*"]` at its root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use modpacker_core::Registry;

use super::file;
use super::globs::Glob;
use super::model::{Config, Setting};
use crate::junk::{CONFIG, is_mod_material};
use crate::rules::BAD_CONFIG;
use crate::vfs::paths_in;
use crate::{Finding, Place, Vfs};

/// The settings of the mod in `root`, with those of the repository that lists it as a member.
pub(crate) fn load(
    vfs: &dyn Vfs,
    games: &Registry,
    root: &Path,
    findings: &mut Vec<Finding>,
) -> Config {
    let own = file::read(vfs, games, root, "", findings);
    // Windows hides the extension that Notepad adds.
    let misnamed = format!("{CONFIG}.txt");
    if vfs.is_file(&root.join(&misnamed)) {
        let message = format!("`{misnamed}` would be shipped, and its settings ignored");
        findings.push(
            BAD_CONFIG.at(Place::file(&misnamed), message).help("remove `.txt` from its name"),
        );
    }
    match repository_of(vfs, games, root, findings) {
        Some(repository) => own.inheriting(repository),
        None => own,
    }
}

/// The mods of the repository at `root`, sorted; `None` if `root` is no repository.
pub fn members(
    vfs: &dyn Vfs,
    games: &Registry,
    root: &Path,
) -> Option<Result<Vec<PathBuf>, Vec<Finding>>> {
    let mut findings = Vec::new();
    let config = file::read(vfs, games, root, "", &mut findings);
    let mut members = Vec::new();
    for pattern in config.members? {
        let found = expand(vfs, root, &pattern.value);
        if found.is_empty() {
            findings
                .push(BAD_CONFIG.at(pattern.at, format!("no folder matches `{}`", pattern.value)));
        }
        members.extend(found);
    }
    if let Some(name) = config.name {
        let finding = BAD_CONFIG.at(name.at, "a repository of many mods has no `name`");
        findings.push(
            finding.help("each member is named after its folder, or in its own modpacker.toml"),
        );
    }
    members.sort();
    members.dedup();
    Some(if findings.is_empty() { Ok(members) } else { Err(findings) })
}

/// Whether the config in `folder` says which game it is for.
pub fn names_a_game(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> bool {
    let config = file::read(vfs, games, folder, "", &mut Vec::new());
    config.game.is_some() || config.game_title.is_some()
}

pub fn is_repository(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> bool {
    file::read(vfs, games, folder, "", &mut Vec::new()).members.is_some()
}

/// Whether `folder` has a config, and that is one mod's and not a repository's.
pub fn has_mod_config(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> bool {
    super::find(vfs, folder).is_some() && !is_repository(vfs, games, folder)
}

/// The config of the nearest repository above `root` that has it as a member. A member then
/// builds alike whether it is named alone or through its repository.
fn repository_of(
    vfs: &dyn Vfs,
    games: &Registry,
    root: &Path,
    findings: &mut Vec<Finding>,
) -> Option<Config> {
    root.ancestors().enumerate().skip(1).find_map(|(depth, folder)| {
        let mut faults = Vec::new();
        let config = file::read(vfs, games, folder, &"../".repeat(depth), &mut faults);
        let path = root.strip_prefix(folder).ok()?;
        let lists = |pattern: &Setting<String>| {
            let names: Vec<_> = names(&pattern.value).collect();
            let fits = |(name, part): (&&str, &OsStr)| {
                Glob::anchored(name).is_ok_and(|glob| glob.matches_name(part))
            };
            names.len() == depth && names.iter().zip(path).all(fits)
        };
        if !config.members.iter().flatten().any(lists) || !is_mod_material(vfs, root) {
            return None;
        }

        findings.append(&mut faults);
        Some(config)
    })
}

fn names(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."))
}

/// The folders that `pattern` matches, one name at a time.
fn expand(vfs: &dyn Vfs, root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut folders = vec![root.to_owned()];
    for name in names(pattern) {
        let Ok(glob) = Glob::anchored(name) else { return Vec::new() };
        let matches = |path: &Path| path.file_name().is_some_and(|name| glob.matches_name(name));
        let is_wanted =
            |path: &Path| matches(path) && vfs.is_dir(path) && is_mod_material(vfs, path);
        folders = folders.iter().flat_map(|folder| paths_in(vfs, folder, is_wanted)).collect();
    }

    folders.retain(|folder| folder != root);
    folders
}
