//! The game's own folder, named where a mod was meant. Packing it would publish the game, and the
//! player's saves.

use std::path::{Path, PathBuf};

use modpacker_core::{Registry, fold, shown};

use crate::game_file::relative;
use crate::junk::{CONFIG, is_mod_material};
use crate::rules::GAME_FOLDER;
use crate::scan::Scan;
use crate::{Finding, Place, Vfs, mods_in};

/// What games call the folder that they load mods from.
pub const MOD_FOLDERS: [&str; 2] = ["mods", "worlds"];
const PROGRAMS: [&str; 5] = [".exe", ".x86_64", ".x86", ".app", ".jar"];
const MAX_NAMED: usize = 10;

pub(crate) struct Suspect<'a> {
    pub vfs: &'a dyn Vfs,
    pub games: &'a Registry,
    pub root: &'a Path,
    pub scan: &'a Scan,
    pub has_config: bool,
}

impl Suspect<'_> {
    /// The finding, if it is a game's folder.
    pub(crate) fn finding(&self) -> Option<Finding> {
        let mut mod_folders = self.folders_in(self.root);
        mod_folders.retain(|folder| {
            MOD_FOLDERS
                .iter()
                .any(|name| folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        });
        let mods: Vec<_> = mod_folders.iter().flat_map(|folder| self.folders_in(folder)).collect();

        // The first part of each path that would ship.
        let mut names: Vec<_> =
            self.scan.files.iter().filter_map(|file| file.path.split('/').next()).collect();
        names.dedup();
        let names: Vec<_> = names.into_iter().map(fold).collect();
        let programs: Vec<_> = names.iter().filter_map(|name| program_stem(name)).collect();
        let is_unity_game = programs.iter().any(|stem| names.contains(&format!("{stem}_data")));
        let has_program_and_mods = !programs.is_empty() && !mod_folders.is_empty();

        if is_unity_game || has_program_and_mods {
            return Some(self.refusal("this is the game's folder, and not a mod", &mods));
        }

        // A program need not have an extension, so mods beside other things count too.
        let is_mod = |folder: &PathBuf| mods_in(self.vfs, self.games, folder).contains(folder);
        if !self.has_config && names.len() > 1 && mods.iter().any(is_mod) {
            let finding = self.refusal("this folder holds mods, as a game's does", &mods);
            return Some(
                finding.help(format!("if it is a mod itself, put an empty {CONFIG} here")),
            );
        }
        None
    }

    fn refusal(&self, message: &str, mods: &[PathBuf]) -> Finding {
        let finding = GAME_FOLDER.at(Place::file("."), message);
        if mods.is_empty() {
            return finding
                .help("name the mod's own folder")
                .option_help("`modpacker new` starts one");
        }

        let name = |folder: &PathBuf| format!("`{}`", shown(&relative(self.root, folder)));
        let mut names: Vec<_> = mods.iter().take(MAX_NAMED).map(name).collect();
        if mods.len() > MAX_NAMED {
            names.push(format!("and {} more", mods.len() - MAX_NAMED));
        }
        finding.help(format!("name the mod that you mean: {}", names.join(", ")))
    }

    /// Sorted.
    fn folders_in(&self, parent: &Path) -> Vec<PathBuf> {
        let entries = self.vfs.list(parent).into_iter().flatten().flatten();
        let mut folders: Vec<_> = entries.map(|(name, _)| parent.join(name)).collect();
        folders.retain(|path| self.vfs.is_dir(path) && is_mod_material(self.vfs, path));
        folders.sort();
        folders
    }
}

fn program_stem(name: &str) -> Option<&str> {
    PROGRAMS.iter().find_map(|extension| name.strip_suffix(extension))
}
