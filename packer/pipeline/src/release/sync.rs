//! Makes a folder, the bundle or an installed mod, equal the mod's files without losing anyone else's.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use modpacker_analysis::junk::ICON;
use modpacker_analysis::rules::{EDITED_OUTPUT, STRANGER_FILE};
use modpacker_analysis::{Error, Finding, Place, Shipped};
use modpacker_core::fold;
use modpacker_format::Hash;
use modpacker_format::internal::make_executable;
use rayon::prelude::*;

use super::names::RESCUED;
use crate::cache::Cache;
use crate::ledger::{self, Ledger};
use crate::listing::{Present, hash_file, is_protected, list};
use crate::stage::{Disk, Stage};
use crate::stamp::Stamp;

/// In the stage, a folder that is yet to be moved in.
const NEW_FOLDER: &str = "new";

pub(super) struct FolderSync<'a> {
    pub pruned: usize,
    pub folder: PathBuf,
    /// The preview that someone put into the folder, where it stays in place of the mod's.
    pub own_icon: Option<String>,
    pub stage: Stage<'a>,
    disk: Disk<'a>,
    ledger: Ledger,
    /// The folder does not exist yet, so it is staged as a whole and moved in at once.
    is_new: bool,
    /// The positions, among the mod's files, of those to write.
    to_write: BTreeSet<usize>,
    to_remove: Vec<PathBuf>,
    /// Other people's files that are about to be replaced or pruned, and where their copies go.
    to_rescue: Vec<(PathBuf, PathBuf)>,
    /// The files that are right already.
    kept: HashMap<String, (Stamp, Hash)>,
}

impl<'a> FolderSync<'a> {
    /// Works out what to do, and does none of it. Copies of edited files will go under `out`.
    pub(super) fn plan(
        folder: &Path,
        files: &[Shipped],
        prune: bool,
        out: &Path,
        cache: &Cache,
        disk: Disk<'a>,
    ) -> Result<(Self, Vec<Finding>), Error> {
        // The stage must be on the disk that the folder is really on.
        let real = crate::disk::real_path(folder)?;
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let stage = Stage::new(real.parent().unwrap_or(&real), &name, "sync", disk)?;
        let started = SystemTime::now();
        let (ledger, present) =
            rayon::join(|| Ledger::load(&ledger::path_for(&real)), || list(folder));
        let present = present?;
        let wanted: HashMap<_, _> =
            files.iter().map(|file| (file.path.as_str(), file.facts.hash)).collect();
        let cached = cache.synced.get(folder);
        let hashes = present.par_iter().map(|(path, file)| {
            let known = cached
                .and_then(|cached| cached.get(path))
                .filter(|(stamp, _)| Some(*stamp) == file.stamp);
            match known {
                Some((_, hash)) => Ok(Some(*hash)),
                None if file.is_file => hash_file(&file.location).map(Some).or_else(|error| {
                    let needed = wanted.contains_key(path.as_str()) || ledger.lists(path);
                    if needed { Err(error) } else { Ok(None) }
                }),
                None => Ok(None),
            }
        });
        let hashes = hashes.collect::<Result<Vec<_>, Error>>()?;

        let mut sync = Self {
            pruned: 0,
            own_icon: None,
            folder: folder.into(),
            stage,
            disk,
            ledger,
            is_new: folder.symlink_metadata().is_err(),
            to_write: BTreeSet::new(),
            to_remove: Vec::new(),
            to_rescue: Vec::new(),
            kept: HashMap::new(),
        };
        let mut findings = Vec::new();
        let mut right = HashSet::new();
        let mut folded: Option<HashSet<_>> = None;
        for ((path, file), hash) in present.iter().zip(hashes) {
            let want = wanted.get(path.as_str()).copied();
            if let Some(hash) = hash.filter(|hash| Some(*hash) == want) {
                right.insert(path.as_str());
                let trusted = |stamp: &Stamp| {
                    cached.and_then(|it| it.get(path)).is_some_and(|it| it.0 == *stamp)
                };
                let stamp = file.stamp.filter(trusted).or_else(|| file.stamp?.settled_by(started));
                sync.kept.extend(stamp.map(|stamp| (path.clone(), (stamp, hash))));
                continue;
            }
            // On Windows, writing `hero.png` replaces `Hero.png`. So it does on every system.
            let folded =
                folded.get_or_insert_with(|| wanted.keys().map(|path| fold(path)).collect());
            let replaced = want.is_some() || folded.contains(&fold(path));
            if is_protected(path) && !replaced {
                continue;
            }
            let ours = hash.is_some_and(|hash| sync.ledger.holds(path, hash));
            let shown = folder.join(path);
            if path.eq_ignore_ascii_case(ICON) && want.is_none() && !ours {
                let twin =
                    wanted.keys().find(|wanted| wanted.eq_ignore_ascii_case(ICON)).unwrap_or(&ICON);
                let message = format!(
                    "`{}` was put there by hand, and stays in place of the mod's `{twin}`",
                    shown.display()
                );
                findings.push(STRANGER_FILE.at(Place::file(*twin), message).help(
                    "Windows treats the two as one file: remove the one that you do not want",
                ));
                right.insert(twin);
                sync.own_icon = Some(path.clone());
                continue;
            }
            if !ours && !replaced && !prune {
                let message =
                    format!("`{}` is not part of the mod, and stays there", shown.display());
                findings.push(
                    STRANGER_FILE
                        .at(Place::file(path), message)
                        .help("move it into the mod, or remove it with `--prune`"),
                );
                continue;
            }
            let copy = match hash {
                Some(hash) if !ours => {
                    Some(out.join(RESCUED).join(&*name).join(format!("{hash:.8}")).join(path))
                }
                _ => None,
            };
            if replaced && !ours {
                let message = format!(
                    "`{}` was changed there, and is replaced by the mod's own",
                    shown.display()
                );
                let mut finding = EDITED_OUTPUT.at(Place::file(path), message);
                finding.help.extend(
                    copy.iter().map(|copy| format!("a copy is kept as `{}`", copy.display())),
                );
                findings.push(finding);
            }
            sync.pruned += usize::from(!ours && !replaced);
            sync.to_rescue.extend(copy.map(|copy| (file.location.clone(), copy)));
            if want.is_none() {
                sync.to_remove.push(file.location.clone());
            }
        }
        sync.to_write =
            (0..files.len()).filter(|at| !right.contains(files[*at].path.as_str())).collect();
        sync.nothing_is_in_the_way(files, &present)?;
        Ok((sync, findings))
    }

    /// A file or link that stays must not stand where a folder is needed, nor in a folder that
    /// stands where a file is.
    fn nothing_is_in_the_way(
        &self,
        files: &[Shipped],
        present: &BTreeMap<String, Present>,
    ) -> Result<(), Error> {
        let removed: HashSet<_> = self.to_remove.iter().collect();
        for path in self.to_write.iter().map(|at| files[*at].path.as_str()) {
            let above = path.match_indices('/').filter_map(|(end, _)| present.get(&path[..end]));
            let below = present.range(format!("{path}/")..format!("{path}0")).map(|(_, file)| file);
            if let Some(obstacle) =
                above.chain(below).find(|file| !removed.contains(&file.location))
            {
                let obstacle = obstacle.location.display();
                return Err(Error::Usage(format!(
                    "`{obstacle}` is in the way of `{path}`: move it, or remove it with `--prune`"
                )));
            }
        }
        Ok(())
    }

    /// Makes the folders that the staged files need.
    pub(super) fn prepare(&self, files: &[Shipped]) -> Result<(), Error> {
        if self.is_new {
            self.create_folders(&self.stage.path(NEW_FOLDER), files)?;
        }
        Ok(())
    }

    /// Where to stage `file`, the mod's number `at`, if this folder needs it.
    pub(super) fn staged(&self, at: usize, file: &Shipped) -> Option<PathBuf> {
        if self.is_new {
            return Some(self.stage.path(NEW_FOLDER).join(file.path.as_str()));
        }
        self.to_write.contains(&at).then(|| self.stage.path(&at.to_string()))
    }

    /// Makes `root`, and in it those that the files to write stand in.
    fn create_folders(&self, root: &Path, files: &[Shipped]) -> Result<(), Error> {
        let parents = self.to_write.iter().filter_map(|at| files[*at].path.rsplit_once('/'));
        self.disk.create_folder(root)?;
        for parent in BTreeSet::from_iter(parents.map(|(parent, _)| parent)) {
            self.disk.create_folder(&root.join(parent))?;
        }
        Ok(())
    }

    pub(super) fn is_idle(&self) -> bool {
        self.to_write.is_empty() && self.to_remove.is_empty()
    }

    /// Moves the staged files in. Gives what a cache may keep about the folder, if one `keeps_stamps`.
    pub(super) fn commit(
        mut self,
        files: &[Shipped],
        keeps_stamps: bool,
    ) -> Result<HashMap<String, (Stamp, Hash)>, Error> {
        let disk = self.disk;
        for (at, file) in files.iter().enumerate().filter(|(_, file)| file.is_executable) {
            let copy =
                self.staged(at, file).unwrap_or_else(|| self.folder.join(file.path.as_str()));
            disk.step("write", &copy, || make_executable(&copy))?;
        }

        let entries = || files.iter().map(|file| (file.path.as_str(), file.facts.hash));
        if self.is_idle() && self.ledger.is_exactly(entries()) && self.folder.is_dir() {
            return Ok(self.kept);
        }
        self.record(self.ledger.clone().with(entries()))?;
        for (edited, copy) in &self.to_rescue {
            disk.rescue(edited, copy)?;
        }
        for file in &self.to_remove {
            // Windows removes a link to a folder as it does a folder.
            disk.step("remove", file, || {
                fs::remove_file(file).or_else(|error| fs::remove_dir(file).map_err(|_| error))
            })?;
            let mut above = file.ancestors().skip(1).take_while(|folder| *folder != self.folder);
            above.all(|folder| fs::remove_dir(folder).is_ok());
        }

        if self.is_new {
            disk.rename(&self.stage.path(NEW_FOLDER), &self.folder)?;
        } else {
            self.move_in(files)?;
        }
        let stamped = |at: &usize| {
            let Shipped { path, facts, .. } = &files[*at];
            Some((path.to_string(), (Stamp::of_new(&self.folder.join(path.as_str()))?, facts.hash)))
        };
        if keeps_stamps {
            self.kept.par_extend(self.to_write.par_iter().filter_map(stamped));
        }
        self.record(Ledger::default().with(entries()))?;
        Ok(self.kept)
    }

    fn move_in(&self, files: &[Shipped]) -> Result<(), Error> {
        self.create_folders(&self.folder, files)?;
        for at in &self.to_write {
            let (staged, target) =
                (self.stage.path(&at.to_string()), self.folder.join(files[*at].path.as_str()));
            // Only empty folders can be left where the file belongs: the plan saw to that.
            self.disk.rename(&staged, &target).or_else(|error| match remove_empty(&target) {
                Ok(()) => self.disk.rename(&staged, &target),
                Err(_) => Err(error),
            })?;
        }
        Ok(())
    }

    fn record(&mut self, ledger: Ledger) -> Result<(), Error> {
        if ledger != self.ledger {
            let path = ledger::path_for(&crate::disk::real_path(&self.folder)?);
            self.stage.replace(&path, &ledger.to_json())?;
            self.ledger = ledger;
        }
        Ok(())
    }
}

fn remove_empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_empty(&entry.path())?;
        }
    }
    fs::remove_dir(folder)
}
