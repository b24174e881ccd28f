//! Finds the mods in a folder that an editor has open, and the mod that a file belongs to.
//!
//! A folder is *marked* as a mod by a config, a game file, or a file that settles its game. Any
//! other must be small, and have files that are plainly a game's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_core::{Format, Registry, Source, is_for_people};

use crate::junk::{is_mod_material, never_shipped};
use crate::{FileKind, Vfs, config, game_file};

/// How far below an open folder, or above a file, a mod is looked for.
const DEPTH: usize = 3;
const MAX_FOLDERS: usize = 300;
/// A larger folder needs a mark. It may be somebody's Downloads.
const MAX_FILES: usize = 3000;
const MAX_BYTES: u64 = 300 << 20;
const HEAD: u64 = 16 << 10;
/// The scores of [`Game::recognise`](modpacker_core::Game::recognise).
const PLAIN: u32 = 10;
const BY_ITS_FOLDER: u32 = 100;
const SETTLED: u32 = 1000;

#[derive(Clone, Copy)]
struct Search<'a> {
    vfs: &'a dyn Vfs,
    games: &'a Registry,
}

/// The mods at or below `folder`, which is a real path.
pub fn mods_in(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> Vec<PathBuf> {
    let search = Search { vfs, games };
    let (mut mods, mut unmarked, mut level) = (Vec::new(), Vec::new(), vec![folder.to_owned()]);
    for _ in 0..=DEPTH {
        for folder in std::mem::take(&mut level).into_iter().take(MAX_FOLDERS) {
            match search.marked(&folder) {
                Some(marked) => mods.extend(marked),
                None => {
                    level.extend(search.list(&folder).1);
                    unmarked.push(folder);
                }
            }
        }
    }

    for folder in unmarked {
        let overlaps = mods.iter().any(|it| it.starts_with(&folder) || folder.starts_with(it));
        if !overlaps && search.by_content(&folder).is_some() {
            mods.push(folder);
        }
    }
    mods
}

/// The mod that `file`, a real path, stands in.
pub fn mod_of(vfs: &dyn Vfs, games: &Registry, file: &Path) -> Option<PathBuf> {
    let (search, folders) = (Search { vfs, games }, file.ancestors().skip(1));
    if let Some(marked) = folders.clone().find_map(|folder| search.marked(folder)) {
        return marked.into_iter().find(|root| file.starts_with(root));
    }
    let games = folders.take(DEPTH + 1).map(|folder| (folder, search.by_content(folder)));
    let mut from_nearest = games.skip_while(|(_, game)| game.is_none());
    let (nearest, game) = from_nearest.next()?;
    let outermost = from_nearest.take_while(|(_, outer)| *outer == game).last();
    Some(outermost.map_or(nearest, |(folder, _)| folder).into())
}

impl Search<'_> {
    /// The name and the size of each file in `folder`, and the folders in it, sorted.
    fn list(self, folder: &Path) -> (Vec<(String, u64)>, Vec<PathBuf>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, found) in
            self.vfs.list(folder).into_iter().flatten().flatten().take(MAX_FILES + 1)
        {
            let (path, name) = (folder.join(&name), name.to_string_lossy());
            match found.map(|found| (found.kind, found.size)) {
                Ok((FileKind::Folder, _)) if is_mod_material(self.vfs, &path) => folders.push(path),
                Ok((FileKind::File, size)) if never_shipped(&name, false).is_none() => {
                    files.push((name.into(), size))
                }
                _ => {}
            }
        }
        folders.sort();
        (files, folders)
    }

    /// The game that the file speaks for most, with its score.
    fn score(self, folder: &Path, path: &str) -> (u32, &'static str) {
        let head = self.vfs.read_up_to(&folder.join(path), HEAD).unwrap_or_default();
        let head = Source::decode(&head).text;
        let scores = self.games.all().iter().map(|game| (game.recognise(path, &head), game.name()));
        scores.max().unwrap_or_default()
    }

    /// The mod that `folder` is marked as, or the members that it lists.
    fn marked(self, folder: &Path) -> Option<Vec<PathBuf>> {
        if let Some(members) = config::members(self.vfs, self.games, folder) {
            let real = |member: PathBuf| self.vfs.real_path(&member).ok();
            return Some(members.unwrap_or_default().into_iter().filter_map(real).collect());
        }
        // Only a file whose very name speaks for a game is read.
        let settles = |(name, _): &(String, u64)| {
            self.games.all().iter().any(|game| game.recognise(name, "") > 0)
                && self.score(folder, name).0 >= SETTLED
        };
        let is_marked = config::find(self.vfs, folder).is_some()
            || game_file::find(self.vfs, folder).is_some()
            || self.list(folder).0.iter().any(settles);
        if is_marked { Some(vec![folder.into()]) } else { None }
    }

    /// The path of each file at any depth, unless they are too many or too large.
    fn all_files(self, root: &Path) -> Option<Vec<String>> {
        let (mut all, mut bytes, mut pending) =
            (Vec::new(), 0, vec![(root.to_owned(), String::new())]);
        for _ in 0..MAX_FOLDERS {
            let Some((folder, prefix)) = pending.pop() else { return Some(all) };
            let (files, folders) = self.list(&folder);
            bytes += files.iter().map(|(_, size)| size).sum::<u64>();
            all.extend(files.into_iter().map(|(name, _)| format!("{prefix}{name}")));
            if all.len() > MAX_FILES || bytes > MAX_BYTES {
                break;
            }
            for inner in folders {
                let name = inner.file_name().unwrap_or_default().to_string_lossy();
                pending.push((inner.clone(), format!("{prefix}{name}/")));
            }
        }
        None
    }

    /// The game of a folder that has one of its files, or whose folders are the parts of one mod.
    fn by_content(self, folder: &Path) -> Option<&'static str> {
        let is_data = |path: &str| Format::promised_by(path).is_none() && !is_for_people(path);
        let direct: Vec<_> = self.list(folder).0.into_iter().filter(|it| is_data(&it.0)).collect();
        if !direct.is_empty() {
            let (score, game) = direct.iter().map(|(name, _)| self.score(folder, name)).max()?;
            let is_mod = score >= PLAIN && self.all_files(folder).is_some();
            return if is_mod { Some(game) } else { None };
        }
        let files = self.all_files(folder)?;
        let (mut parts, mut owners) = (BTreeMap::<_, Option<_>>::new(), BTreeMap::new());
        // A file's path speaks for the game only from here.
        let mut is_needed = false;
        for (path, (part, inner)) in files.iter().filter_map(|it| Some((it, it.split_once('/')?))) {
            let best = parts.entry(part).or_default();
            if is_data(path) {
                // Two folders with files of the same name are two mods.
                if *owners.entry(path.rsplit('/').next()).or_insert(part) != part {
                    return None;
                }
                let score = self.score(folder, path);
                is_needed |=
                    score.0 == BY_ITS_FOLDER && self.score(&folder.join(part), inner) < score;
                *best = (*best).max(Some(score));
            }
        }

        let (_, game) = parts.values().flatten().copied().max()?;
        let agree = parts.values().flatten().all(|part| part.0 >= PLAIN && part.1 == game);
        if agree && (parts.len() > 1 || is_needed) { Some(game) } else { None }
    }
}
