//! Every write goes through here: into a staging folder first, and under a lock.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::Error;
use modpacker_analysis::IoContext;
use rayon::prelude::*;

use crate::observer::Observer;

/// The file system, with each step announced to the observer and named in its error.
#[derive(Clone, Copy)]
pub(crate) struct Disk<'a>(pub &'a dyn Observer);

impl Disk<'_> {
    pub(crate) fn step<T>(
        self,
        action: &'static str,
        path: &Path,
        step: impl FnOnce() -> io::Result<T>,
    ) -> Result<T, Error> {
        self.0.before_write(path).and_then(|()| step()).context(action, path)
    }

    pub(crate) fn create(self, path: &Path) -> Result<File, Error> {
        self.step("write", path, || {
            File::options().read(true).write(true).create_new(true).open(path)
        })
    }

    pub(crate) fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.create(path)?.write_all(bytes).context("write", path)
    }

    /// Copies a file that cannot be rebuilt, so the copy must outlast a power cut.
    pub(crate) fn copy_for_good(self, from: &Path, to: &Path) -> Result<(), Error> {
        self.step("write", to, || {
            let mut copy = File::create(to)?;
            io::copy(&mut File::open(from)?, &mut copy)?;
            copy.sync_all()
        })
    }

    /// The same for a copy that is not staged, and so gets its name only once it is whole.
    pub(crate) fn rescue(self, from: &Path, to: &Path) -> Result<(), Error> {
        let partial = to.with_file_name(".partial");
        self.create_folder(to.parent().unwrap_or(to))?;
        self.copy_for_good(from, &partial)?;
        self.rename(&partial, to)
    }

    pub(crate) fn rename(self, from: &Path, to: &Path) -> Result<(), Error> {
        self.step("replace", to, || fs::rename(from, to))
    }

    /// Gives each output its staged content, in order, and then frees what they held before.
    pub(crate) fn move_in<'p>(
        self,
        staged: impl Iterator<Item = &'p (PathBuf, PathBuf)>,
    ) -> Result<(), Error> {
        let mut old = Vec::new();
        for (from, to) in staged {
            self.step("replace", to, || {
                if swap(from, to) {
                    old.push(from);
                    Ok(())
                } else {
                    fs::rename(from, to)
                }
            })?;
        }
        // What cannot be removed here goes with the stage.
        old.par_iter().for_each(|old| drop(fs::remove_file(old)));
        Ok(())
    }

    pub(crate) fn create_folder(self, path: &Path) -> Result<(), Error> {
        self.step("create the folder", path, || fs::create_dir_all(path))
    }
}

/// Exchanges two files at once, where the system can. Before ext4 renames one file over another,
/// it sends all of it to the disk, which for a pack takes longer than building it.
#[cfg(target_os = "linux")]
fn swap(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    other.symlink_metadata().is_ok_and(|other| other.is_file())
        && renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn swap(_: &Path, _: &Path) -> bool {
    false
}

/// A hidden folder beside a destination, on the same disk, that one build at a time may use.
pub(crate) struct Stage<'a> {
    folder: PathBuf,
    disk: Disk<'a>,
    _lock: File,
}

impl<'a> Stage<'a> {
    /// Waits for any other build of `name` into `parent`, and clears what a killed one left.
    pub(crate) fn new(
        parent: &Path,
        name: &str,
        role: &str,
        disk: Disk<'a>,
    ) -> Result<Self, Error> {
        disk.create_folder(parent)?;
        let path = parent.join(format!(".{name}.{role}.lock"));
        let lock = disk.step("write", &path, || {
            File::options().write(true).create(true).truncate(false).open(&path)
        })?;
        // A file system without locks gives another error, and must still be usable.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            disk.0.waiting();
            lock.lock().context("lock", &path)?;
        }
        let folder = parent.join(format!(".{name}.{role}.staging"));
        if folder.symlink_metadata().is_ok() {
            disk.step("remove", &folder, || fs::remove_dir_all(&folder))?;
        }
        disk.create_folder(&folder)?;
        Ok(Self { folder, disk, _lock: lock })
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Gives `file` the content `bytes`, all at once.
    pub(crate) fn replace(&self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        let staged = self.path("replacement");
        self.disk.write(&staged, bytes)?;
        self.disk.rename(&staged, file)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next build.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
