//! Applies a patch to an installed mod. Every new file is staged before any old one goes, and each
//! file is old or new at every moment. So what is left to do can be read from the folder itself.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;

use super::layout::{FileChange, FolderChanges, NewFile};
use super::{Applied, Hook, write_whole};
use crate::hash::HashingWriter;
use crate::stream::damaged;
use crate::{Error, Hash};

const STAGE: &str = ".modpacker-apply";

/// No release has a hidden file or the game's `modinfo.dat`, so no patch may touch one.
pub(super) fn is_sound(changes: &FolderChanges) -> bool {
    let is_ours = |path: &str| {
        path.split('/')
            .all(|name| !name.starts_with('.') && !name.eq_ignore_ascii_case("modinfo.dat"))
    };
    let has_content = |new: &NewFile| new.delta.is_some() || new.base.is_some();
    let arriving: HashSet<_> =
        changes.files.iter().filter(|it| it.new.is_some()).map(|it| it.path.as_str()).collect();
    let is_within_a_file = |path: &&str| folders(path).any(|folder| arriving.contains(folder));
    changes.files.is_sorted_by(|a, b| a.path < b.path)
        && changes
            .files
            .iter()
            .all(|it| is_ours(&it.path) && it.new.as_ref().map_or(it.old.is_some(), has_content))
        && !arriving.iter().any(is_within_a_file)
}

fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).rev()
}

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    File(Hash),
    Folder,
    /// At the path, or on the way there.
    Link,
}

fn look(root: &Path, path: &str) -> io::Result<Found> {
    for part in folders(path).chain([path]) {
        let kind = match root.join(part).symlink_metadata() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Found::Nothing);
            }
            metadata => metadata?.file_type(),
        };
        if !kind.is_dir() && !kind.is_file() {
            return Ok(Found::Link);
        }
        if part == path && kind.is_file() {
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(File::open(root.join(path))?)?;
            return Ok(Found::File(Hash::so_far(&hasher)));
        }
    }
    Ok(Found::Folder)
}

/// Whether `path` exists in this very letter case, which Windows does not otherwise tell.
fn is_spelt_so(root: &Path, path: &str) -> bool {
    folders(path).chain([path]).all(|part| {
        let (parent, name) = part.rsplit_once('/').unwrap_or(("", part));
        root.join(parent)
            .read_dir()
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() == name))
    })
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
        let arriving = changes
            .files
            .iter()
            .filter_map(|it| Some((it.path.to_lowercase(), it.new.as_ref()?.hash)));
        let arriving: HashMap<_, _> = arriving.collect();
        // The files that only change their letter case, and have not yet.
        let mut respelt = HashMap::new();
        for FileChange { path, old, .. } in changes.files.iter().filter(|it| it.new.is_none()) {
            let twin = arriving.get(&path.to_lowercase());
            match look(root, path)? {
                Found::Nothing | Found::Folder => {}
                Found::File(_) if twin.is_some() && !is_spelt_so(root, path) => {}
                Found::File(hash) if Some(hash) == *old => {
                    plan.deletions.push(path);
                    respelt.extend(twin.map(|_| (path.to_lowercase(), hash)));
                }
                Found::File(hash) if twin == Some(&hash) => {}
                found => plan.conflict(path, found),
            }
        }
        let leaving: HashSet<_> = plan.deletions.iter().copied().collect();
        let leaving_in_any_case: HashSet<_> = leaving.iter().map(|it| it.to_lowercase()).collect();
        // On Windows, the path `a` may lead to the file `A`.
        let is_leaving = |path: &str| {
            leaving.contains(path)
                || leaving_in_any_case.contains(&path.to_lowercase()) && !is_spelt_so(root, path)
        };
        for (number, FileChange { path, old, new }) in changes.files.iter().enumerate() {
            let Some(new) = new else { continue };
            let twin = respelt.get(&path.to_lowercase());
            let is_in_the_way = |folder: &&str| root.join(folder).is_file() && !is_leaving(folder);
            match look(root, path)? {
                Found::File(hash) if hash == new.hash && twin.is_none() => continue,
                Found::File(hash) if hash == new.hash || old.as_ref().or(twin) == Some(&hash) => {}
                Found::Nothing if old.is_none() => {
                    plan.conflicts.extend(
                        folders(path)
                            .find(is_in_the_way)
                            .map(|file| format!("`{file}` is in the way")),
                    );
                }
                Found::Folder if old.is_none() && holds_only(root, path, &is_leaving)? => {}
                Found::File(_) if old.is_none() => plan.conflict(path, Found::Folder),
                found => plan.conflict(path, found),
            }
            let staged = format!("{STAGE}/{number}");
            let is_staged = look(root, &staged)? == Found::File(new.hash);
            if let Some((base, hash)) =
                new.base.as_ref().filter(|(base, _)| !is_staged && (base != path || old.is_none()))
            {
                match look(root, base)? {
                    Found::File(found) if found == *hash => {}
                    found => plan.conflict(base, found),
                }
            }
            plan.writes.push(Write { path, new, staged, is_staged });
        }
        plan.check_witnesses(changes, root)?;
        if !matches!(look(root, STAGE)?, Found::Nothing | Found::Folder) {
            plan.conflict(STAGE, Found::Folder);
        }
        plan.conflicts.sort();
        plan.conflicts.dedup();
        Ok(plan)
    }

    /// A player may have edited some files that the patch leaves alone, but not most.
    fn check_witnesses(&mut self, changes: &FolderChanges, root: &Path) -> io::Result<()> {
        let mut odd = Vec::new();
        for (path, hash) in &changes.witnesses {
            let found = look(root, path)?;
            if found != Found::File(*hash) {
                odd.push((path, found));
            }
        }
        let has_other_proof = changes.files.iter().any(|it| it.old.is_some() && it.new.is_some());
        if odd.len() * 2 > changes.witnesses.len() && (odd.len() > 2 || !has_other_proof) {
            odd.into_iter().for_each(|(path, found)| self.conflict(path, found));
        }
        Ok(())
    }

    fn conflict(&mut self, path: &str, found: Found) {
        let why = match found {
            Found::Nothing => "is missing",
            Found::File(_) => "differs",
            Found::Folder => "is in the way",
            Found::Link => "is a link, or is inside a linked folder",
        };
        self.conflicts.push(format!("`{path}` {why}"));
    }
}

/// Whether `folder` has no files but those that are leaving.
fn holds_only(root: &Path, folder: &str, is_leaving: &dyn Fn(&str) -> bool) -> io::Result<bool> {
    for entry in root.join(folder).read_dir()? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if !(is_leaving(&path)
            || entry.file_type()?.is_dir() && holds_only(root, &path, is_leaving)?)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn apply(
    changes: &FolderChanges,
    patch: &mut (impl Read + Seek),
    root: &Path,
    hook: Hook,
) -> Result<Applied, Error> {
    let Plan { deletions, writes, conflicts } = Plan::of(changes, root)?;
    if !conflicts.is_empty() {
        return Err(Error::Conflict(conflicts));
    }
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
        let is_folder =
            |folder: &&str| look(root, folder).is_ok_and(|found| found == Found::Folder);
        folders(&change.path)
            .rev()
            .filter(is_folder)
            .for_each(|folder| drop(fs::remove_dir(root.join(folder))));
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
