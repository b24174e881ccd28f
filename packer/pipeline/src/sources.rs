//! Changes a modder's own files: all of them, or none, and one run at a time.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use modpacker_analysis::{Created, Edited, Error, IoContext};
use modpacker_format::internal::FolderLock;

use crate::disk::refuse_zip;
use crate::journal::{Change, Journal};
use crate::observer::Observer;
use crate::stage::Disk;

/// The right to change a mod's files. Take it before they are read, so that no edit is lost.
pub struct SourceWriter<'a> {
    root: PathBuf,
    disk: Disk<'a>,
    /// An earlier run was stopped half-way, and its changes were taken back.
    pub has_recovered: bool,
    _lock: FolderLock,
}

impl<'a> SourceWriter<'a> {
    /// Waits for any other writer of the mod whose real path is `root`.
    pub fn open(root: &Path, observer: &'a dyn Observer) -> Result<Self, Error> {
        refuse_zip(root)?;
        let lock = match FolderLock::try_take(root).context("lock", root)? {
            Some(lock) => lock,
            None => {
                observer.waiting();
                FolderLock::wait(root).context("lock", root)?
            }
        };

        let disk = Disk(observer);
        let has_recovered = Journal::recover(root, disk)?;
        Ok(Self { root: root.into(), disk, has_recovered, _lock: lock })
    }

    /// Writes the `edited` files, and then moves the file that is `moved`.
    pub fn write(
        &self,
        edited: &[Edited],
        moved: Option<&(PathBuf, PathBuf)>,
    ) -> Result<(), Error> {
        self.make(Change { edited, moved, ..Change::default() })
    }

    /// Writes the `edited` files, and makes the `created` ones.
    pub fn add(&self, edited: &[Edited], created: &[Created]) -> Result<(), Error> {
        self.make(Change { edited, created, ..Change::default() })
    }

    fn make(&self, change: Change) -> Result<(), Error> {
        let _locks = self.lock_includes(change.edited)?;
        for Edited { source, before, .. } in change.edited {
            if fs::read(source).context("read", source)? != *before {
                return Err(Error::Changed(source.clone()));
            }
        }

        let journal = Journal::begin(&self.root, change, self.disk);
        let result = journal.and_then(|journal| journal.carry_out(&self.root, self.disk));
        if result.is_err() {
            // If even this fails, the journal stays for the next run.
            let _ = Journal::recover(&self.root, Disk(&modpacker_analysis::Silent));
        }
        result
    }

    /// Another mod may include the same files. To wait for it could be to wait for each other.
    fn lock_includes(&self, edited: &[Edited]) -> Result<Vec<FolderLock>, Error> {
        let folders = edited.iter().filter_map(|file| file.source.parent());
        let outside: BTreeSet<_> = folders.filter(|it| !it.starts_with(&self.root)).collect();

        let mut locks = Vec::new();
        for folder in outside {
            let Some(lock) = FolderLock::try_take(folder).context("lock", folder)? else {
                return Err(Error::Input(format!(
                    "another run is changing `{}`, so nothing was written: try again",
                    folder.display()
                )));
            };
            locks.push(lock);
        }
        Ok(locks)
    }
}
