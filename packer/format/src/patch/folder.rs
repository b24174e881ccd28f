//! Applies a patch to an installed mod. Every new file is staged before any old one goes, and each
//! file is old or new at every moment. So what is left to do can be read from the folder itself.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use super::installed::{PathState, exists_in_exact_case, files_below, may_ship, state_of};
use super::layout::{FileChange, FolderChanges, NewFile};
use super::{Applied, Hook, IfEdited, PatchOutcome, untouched, write_whole};
use crate::executable::make_executable;
use crate::hash::HashingWriter;
use crate::lock::FolderLock;
use crate::path::parent_folders;
use crate::stream::damaged;
use crate::{Error, Hash};

const STAGE: &str = ".modpacker-apply";

/// Whether two real releases could have given it.
pub(super) fn is_sound(changes: &FolderChanges) -> bool {
    let has_content = |new: &NewFile| new.delta.is_some() || new.base.is_some();
    let is_a_change = |it: &FileChange| it.new.as_ref().map_or(it.old.is_some(), has_content);
    let new_paths: HashSet<_> = changes.new_paths().collect();
    let is_within_a_file =
        |path: &str| parent_folders(path).any(|folder| new_paths.contains(folder));

    changes.files.is_sorted_by(|a, b| a.path < b.path)
        && changes.files.iter().all(|it| may_ship(&it.path) && is_a_change(it))
        && new_paths.iter().all(|path| may_ship(path) && !is_within_a_file(path))
        && changes.executables.iter().all(|path| new_paths.contains(path.as_str()))
        && changes.untouched.as_ref().is_none_or(|it| it.paths.len() == it.short_hashes.len())
}

/// What is still to be done.
#[derive(Default)]
struct Plan<'a> {
    deletions: Vec<&'a str>,
    writes: Vec<Write<'a>>,
    conflicts: Vec<String>,
}

struct Write<'a> {
    path: &'a str,
    new: &'a NewFile,
    /// From the target.
    staged: String,
    is_staged: bool,
}

impl<'a> Plan<'a> {
    fn of(changes: &'a FolderChanges, root: &Path) -> io::Result<Self> {
        let mut plan = Self::default();
        let recased = plan.add_deletions(changes, root)?;
        plan.add_writes(changes, &recased, root)?;

        if !matches!(state_of(root, STAGE)?, PathState::Nothing | PathState::Folder) {
            plan.conflict(STAGE, PathState::Folder);
        }
        Ok(plan)
    }

    /// Gives the files that only change their letter case, and have not yet, by their paths in lower case.
    fn add_deletions(
        &mut self,
        changes: &'a FolderChanges,
        root: &Path,
    ) -> io::Result<HashMap<String, Hash>> {
        let arriving = |it: &FileChange| Some((it.path.to_lowercase(), it.new.as_ref()?.hash));
        let arriving: HashMap<_, _> = changes.files.iter().filter_map(arriving).collect();
        let mut recased = HashMap::new();
        for FileChange { path, old, .. } in changes.files.iter().filter(|it| it.new.is_none()) {
            let twin = arriving.get(&path.to_lowercase());
            match state_of(root, path)? {
                PathState::Nothing | PathState::Folder => {}
                PathState::File(_) if twin.is_some() && !exists_in_exact_case(root, path) => {}
                PathState::File(hash) if Some(hash) == *old => {
                    self.deletions.push(path);
                    if twin.is_some() {
                        recased.insert(path.to_lowercase(), hash);
                    }
                }
                PathState::File(hash) if twin == Some(&hash) => {}
                found => self.conflict(path, found),
            }
        }
        Ok(recased)
    }

    fn add_writes(
        &mut self,
        changes: &'a FolderChanges,
        recased: &HashMap<String, Hash>,
        root: &Path,
    ) -> io::Result<()> {
        let leaving: HashSet<_> = self.deletions.iter().copied().collect();
        let leaving_in_any_case: HashSet<_> = leaving.iter().map(|it| it.to_lowercase()).collect();
        // On Windows, the path `a` may lead to the file `A`.
        let is_leaving = |path: &str| {
            leaving.contains(path)
                || leaving_in_any_case.contains(&path.to_lowercase())
                    && !exists_in_exact_case(root, path)
        };
        let holds_only_leaving = |folder: &str| {
            files_below(root, folder).map(|files| files.iter().all(|file| is_leaving(file)))
        };

        for (number, FileChange { path, old, new }) in changes.files.iter().enumerate() {
            let Some(new) = new else { continue };
            let twin = recased.get(&path.to_lowercase());
            let is_in_the_way = |folder: &&str| root.join(folder).is_file() && !is_leaving(folder);
            match state_of(root, path)? {
                PathState::File(hash) if hash == new.hash && twin.is_none() => continue,
                PathState::File(hash)
                    if hash == new.hash || old.as_ref().or(twin) == Some(&hash) => {}
                PathState::Nothing if old.is_none() => {
                    if let Some(file) = parent_folders(path).find(is_in_the_way) {
                        self.conflict(file, PathState::Folder);
                    }
                }
                PathState::Folder if old.is_none() && holds_only_leaving(path)? => {}
                PathState::File(_) if old.is_none() => self.conflict(path, PathState::Folder),
                found => self.conflict(path, found),
            }

            let staged = format!("{STAGE}/{number}");
            let is_staged = state_of(root, &staged)? == PathState::File(new.hash);
            // A file that is made from its own old version has been looked at above.
            if !is_staged
                && let Some((base, hash)) = &new.base
                && (base != path || old.is_none())
            {
                let found = state_of(root, base)?;
                if found != PathState::File(*hash) {
                    self.conflict(base, found);
                }
            }
            self.writes.push(Write { path, new, staged, is_staged });
        }
        Ok(())
    }

    fn conflict(&mut self, path: &str, found: PathState) {
        self.conflicts.push(found.describe(path));
    }
}

pub(super) fn apply(
    changes: &FolderChanges,
    patch: &mut (impl Read + Seek),
    root: &Path,
    if_edited: IfEdited,
    hook: Hook,
) -> Result<PatchOutcome, Error> {
    let _lock = FolderLock::wait(root)?;
    let plan = Plan::of(changes, root)?;
    let differences = untouched::differences(changes, root)?;

    if !plan.conflicts.is_empty() {
        let mut conflicts = [plan.conflicts, differences].concat();
        conflicts.sort();
        conflicts.dedup();
        return Err(Error::Conflict(conflicts));
    }
    if !differences.is_empty() && if_edited == IfEdited::Refuse {
        return Err(Error::Conflict(differences));
    }

    let applied = execute(plan, changes, patch, root, hook)?;
    for path in &changes.executables {
        // One that differs is not the release's, and may be a link.
        if matches!(state_of(root, path)?, PathState::File(_)) {
            make_executable(&root.join(path.as_str()))?;
        }
    }
    Ok(PatchOutcome { applied, differences })
}

fn execute(
    Plan { deletions, writes, .. }: Plan,
    changes: &FolderChanges,
    patch: &mut (impl Read + Seek),
    root: &Path,
    hook: Hook,
) -> Result<Applied, Error> {
    let stage = root.join(STAGE);
    let is_resumed = stage.exists();
    if deletions.is_empty() && writes.is_empty() && !is_resumed {
        return Ok(Applied::UpToDate);
    }

    hook(&stage)?;
    fs::create_dir_all(&stage)?;
    let staged = writes
        .iter()
        .filter(|write| !write.is_staged)
        .try_for_each(|write| write.stage(patch, root, hook));
    if staged.is_err() && !is_resumed {
        let _ = fs::remove_dir_all(&stage);
    }
    staged?;

    for path in deletions {
        hook(&root.join(path))?;
        fs::remove_file(root.join(path))?;
    }
    for change in changes.files.iter().filter(|it| it.new.is_none()) {
        // This removes only a folder that is empty, and no link to one.
        for folder in parent_folders(&change.path).rev() {
            if matches!(state_of(root, folder), Ok(PathState::Folder)) {
                let _ = fs::remove_dir(root.join(folder));
            }
        }
    }
    for Write { path, staged, .. } in &writes {
        let target = root.join(path);
        hook(&target)?;
        match target.metadata() {
            // It holds nothing but empty folders.
            Ok(old) if old.is_dir() => fs::remove_dir_all(&target)?,
            Ok(old) => fs::set_permissions(root.join(staged), old.permissions())?,
            Err(_) => fs::create_dir_all(target.parent().unwrap_or(root))?,
        }
        fs::rename(root.join(staged), target)?;
    }
    hook(&stage)?;
    fs::remove_dir_all(&stage)?;
    Ok(Applied::Updated)
}

impl Write<'_> {
    fn stage(&self, patch: &mut (impl Read + Seek), root: &Path, hook: Hook) -> Result<(), Error> {
        let NewFile { hash, base, delta } = self.new;
        let mut old: Box<dyn Read> = match base {
            Some((base, _)) => Box::new(File::open(root.join(base.as_str()))?),
            None => Box::new(io::empty()),
        };
        let what = format!("the new `{}`", self.path);
        write_whole(&root.join(&self.staged), &root.join(STAGE).join("unfinished"), hook, |file| {
            match delta {
                Some(delta) => delta.apply(patch, old, file, (*hash, &what)),
                None => {
                    let mut copy = HashingWriter::new(file);
                    io::copy(&mut old, &mut copy)?;
                    if copy.finish().1 == *hash { Ok(()) } else { Err(damaged(&what)) }
                }
            }
        })
    }
}
