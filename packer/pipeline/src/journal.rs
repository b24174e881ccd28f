//! Makes a change to several files one step, even if the run is killed.
//!
//! The new content and a copy of the old are staged in a hidden folder of the mod. Then the journal
//! is written there, the files are replaced, and the journal is deleted. While it exists, the mod
//! does not pass, and the next writer takes the change back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::junk::{CHANGE_FOLDER, JOURNAL};
use modpacker_analysis::{Created, Edited, Error, IoContext};
use modpacker_format::Hash;
use serde::{Deserialize, Serialize};

use crate::disk::real_path;
use crate::files::writable_permissions;
use crate::listing::hash_file;
use crate::stage::Disk;

/// A path leads from the mod's folder, unless it is outside that.
#[derive(Serialize, Deserialize)]
pub(crate) struct Journal {
    /// Of the mod's real path.
    root: Hash,
    replaced: Vec<Replaced>,
    #[serde(default)]
    made: Vec<Made>,
    moved: Option<Moved>,
}

/// What is to become of a mod's files.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change<'a> {
    pub edited: &'a [Edited],
    pub created: &'a [Created],
    pub moved: Option<&'a (PathBuf, PathBuf)>,
}

#[derive(Serialize, Deserialize)]
struct Made {
    path: PathBuf,
    content: Hash,
    /// The folders that are made for it, from the innermost.
    new_folders: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Replaced {
    path: PathBuf,
    before: Hash,
    after: Hash,
}

#[derive(Serialize, Deserialize)]
struct Moved {
    from: PathBuf,
    to: PathBuf,
    /// The folders that are made for it, from the innermost.
    new_folders: Vec<PathBuf>,
}

impl Journal {
    /// Stages the change. No file of the mod is touched.
    pub(crate) fn begin(root: &Path, change: Change, disk: Disk) -> Result<Self, Error> {
        let Change { edited, created, moved } = change;
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let new_folders = |file: &Path| {
            file.ancestors().skip(1).take_while(|folder| !folder.exists()).map(relative).collect()
        };
        disk.create_folder(&root.join(CHANGE_FOLDER))?;

        let mut replaced = Vec::new();
        for (number, Edited { source, before, after, .. }) in edited.iter().enumerate() {
            let permissions = writable_permissions(source).context("write", source)?;
            for (copy, bytes) in [(old_copy(root, number), before), (new_copy(root, number), after)]
            {
                disk.step("write", &copy, || write_for_good(&copy, bytes, permissions.clone()))?;
            }
            let (before, after) = (Hash::of(before), Hash::of(after));
            replaced.push(Replaced { path: relative(source), before, after });
        }

        let mut made = Vec::new();
        for (number, Created { source, bytes, .. }) in (edited.len()..).zip(created) {
            let copy = new_copy(root, number);
            disk.step("write", &copy, || write_for_good(&copy, bytes, None))?;
            let (path, content) = (relative(source), Hash::of(bytes));
            made.push(Made { path, content, new_folders: new_folders(source) });
        }

        let moved = moved.map(|(from, to)| Moved {
            from: relative(from),
            to: relative(to),
            new_folders: new_folders(to),
        });
        let journal = Self { root: hash_of_path(root), replaced, made, moved };

        let (file, unfinished) = (root.join(JOURNAL), root.join(CHANGE_FOLDER).join("unfinished"));
        disk.step("write", &unfinished, || {
            write_for_good(&unfinished, &serde_json::to_vec_pretty(&journal)?, None)
        })?;
        disk.rename(&unfinished, &file)?;
        Ok(journal)
    }

    pub(crate) fn carry_out(&self, root: &Path, disk: Disk) -> Result<(), Error> {
        for (number, Replaced { path, before, .. }) in self.replaced.iter().enumerate() {
            let file = root.join(path);
            // An editor takes no lock.
            if hash_file(&file)? != *before {
                return Err(Error::Changed(file));
            }
            disk.step("write", &file, || move_over(&new_copy(root, number), &file))?;
        }

        for (number, Made { path, .. }) in (self.replaced.len()..).zip(&self.made) {
            let file = root.join(path);
            if file.symlink_metadata().is_ok() {
                return Err(Error::Changed(file));
            }
            disk.create_folder(file.parent().unwrap_or(root))?;
            disk.step("write", &file, || move_over(&new_copy(root, number), &file))?;
        }

        if let Some(Moved { from, to, .. }) = &self.moved {
            let (from, to) = (root.join(from), root.join(to));
            disk.create_folder(to.parent().unwrap_or(root))?;
            disk.step("write", &to, || fs::rename(&from, &to))?;
        }
        finish(root, disk)
    }

    /// Takes back what a run has left unfinished. Gives whether it had begun to change the mod.
    pub(crate) fn recover(root: &Path, disk: Disk) -> Result<bool, Error> {
        let (folder, file) = (root.join(CHANGE_FOLDER), root.join(JOURNAL));
        if !folder.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(false);
        }
        if !file.exists() {
            disk.step("remove", &folder, || fs::remove_dir_all(&folder))?;
            return Ok(false);
        }

        let json = fs::read(&file).context("read", &file)?;
        let journal: Self =
            serde_json::from_slice(&json).map_err(|_| stuck(root, "its journal is damaged"))?;
        journal.check_paths(root)?;
        journal.take_back(root, disk)?;
        finish(root, disk)?;
        Ok(true)
    }

    /// A journal may have come with somebody else's mod, and then must not lead out of it.
    fn check_paths(&self, root: &Path) -> Result<(), Error> {
        if self.root == hash_of_path(root) {
            return Ok(());
        }

        let moved =
            self.moved.iter().flat_map(|it| it.new_folders.iter().chain([&it.from, &it.to]));
        let made = self.made.iter().flat_map(|it| it.new_folders.iter().chain([&it.path]));
        for path in self.replaced.iter().map(|it| &it.path).chain(made).chain(moved) {
            if !real_path(&root.join(path))?.starts_with(root) {
                return Err(stuck(root, &format!("`{}` is outside the mod", path.display())));
            }
        }
        Ok(())
    }

    fn take_back(&self, root: &Path, disk: Disk) -> Result<(), Error> {
        let done_move = self.moved.as_ref().filter(|moved| moved.is_done(root));
        let mut to_restore = Vec::new();
        for (number, Replaced { path, before, after }) in self.replaced.iter().enumerate() {
            let now_at = match done_move {
                Some(Moved { from, to, .. }) if from == path => to,
                _ => path,
            };
            let now = hash_file(&root.join(now_at)).ok();
            let copy = old_copy(root, number);
            let was_replaced = !new_copy(root, number).exists() && copy.exists();

            if now == Some(*after) {
                to_restore.push((copy, root.join(path)));
            } else if was_replaced && now != Some(*before) {
                let why = format!(
                    "`{}` was edited since. Its earlier content is in `{}`",
                    path.display(),
                    copy.display()
                );
                return Err(stuck(root, &why));
            }
        }

        if let Some(Moved { from, to, .. }) = done_move {
            let from = root.join(from);
            disk.create_folder(from.parent().unwrap_or(root))?;
            disk.rename(&root.join(to), &from)?;
        }
        for (copy, file) in to_restore {
            disk.step("write", &file, || move_over(&copy, &file))?;
        }

        // A new file that was edited since is the modder's own, and stays.
        for Made { path, content, .. } in &self.made {
            let file = root.join(path);
            if hash_file(&file).is_ok_and(|now| now == *content) {
                disk.step("remove", &file, || fs::remove_file(&file))?;
            }
        }

        // Each of these is absent or in use, unless the run has left it.
        for Replaced { path, .. } in &self.replaced {
            let _ = fs::remove_file(beside(&root.join(path)));
        }
        let of_made = self.made.iter().flat_map(|made| &made.new_folders);
        for folder in of_made.chain(self.moved.iter().flat_map(|moved| &moved.new_folders)) {
            let _ = fs::remove_dir(root.join(folder));
        }
        Ok(())
    }
}

impl Moved {
    fn is_done(&self, root: &Path) -> bool {
        let (from, to) = (root.join(&self.from), root.join(&self.to));
        // Where letter case is ignored, the old path may still lead to it.
        to.exists() && dunce::canonicalize(&from).ok().is_none_or(|real| real == to)
    }
}

/// Deleting the journal is the one step that settles the mod as it stands.
fn finish(root: &Path, disk: Disk) -> Result<(), Error> {
    let (folder, file) = (root.join(CHANGE_FOLDER), root.join(JOURNAL));
    disk.step("remove", &file, || fs::remove_file(&file))?;

    // What cannot be removed now is removed by the next writer.
    let _ = disk.step("remove", &folder, || fs::remove_dir_all(&folder));
    Ok(())
}

fn stuck(root: &Path, why: &str) -> Error {
    Error::Input(format!(
        "a change to this mod was left unfinished, and cannot be taken back: {why}. To keep the mod as it is now, delete `{}`",
        root.join(CHANGE_FOLDER).display()
    ))
}

fn old_copy(root: &Path, number: usize) -> PathBuf {
    root.join(CHANGE_FOLDER).join(format!("{number}.old"))
}

fn new_copy(root: &Path, number: usize) -> PathBuf {
    root.join(CHANGE_FOLDER).join(format!("{number}.new"))
}

fn hash_of_path(path: &Path) -> Hash {
    Hash::of(path.as_os_str().as_encoded_bytes())
}

/// A source cannot be rebuilt, so it must outlast a power cut.
fn write_for_good(
    path: &Path,
    bytes: &[u8],
    permissions: Option<fs::Permissions>,
) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.sync_all()
}

/// Replaces `file` all at once. It needs no free space, unless an include is on another disk.
fn move_over(copy: &Path, file: &Path) -> io::Result<()> {
    match fs::rename(copy, file) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let near = beside(file);
            let _ = fs::remove_file(&near);
            write_for_good(&near, &fs::read(copy)?, Some(copy.metadata()?.permissions()))?;
            fs::rename(&near, file)?;
            fs::remove_file(copy)
        }
        renamed => renamed,
    }
}

fn beside(file: &Path) -> PathBuf {
    file.with_file_name(format!("{CHANGE_FOLDER}.new"))
}
