//! Our files in a folder that people write to as well. A file that we did not write, or that was
//! edited since, is replaced or removed only with a warning and a copy.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use modpacker_analysis::IoContext;
use modpacker_analysis::rules::EDITED_OUTPUT;
use modpacker_analysis::{Error, Finding, Place};
use modpacker_format::Hash;

use super::names::RESCUED;
use crate::ledger::Ledger;
use crate::listing::hash_file;
use crate::stage::{Disk, Stage};
use crate::workshop;

/// A pack and a zip end in an index with the checksum of every file. So their size and this much
/// of their end show any edit, and hashing all of them would slow each build.
const TAIL: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Nobody,
    Us,
    /// We wrote it, and someone has changed it.
    Editor,
    Stranger,
}

/// Files are named by their path from `folder`, with `/`.
pub(super) struct TrackedFolder {
    folder: PathBuf,
    ledger_file: PathBuf,
    ledger: Ledger,
    /// The output folder, which gets the copies.
    out: PathBuf,
    to_rescue: Vec<(PathBuf, PathBuf)>,
    to_remove: Vec<String>,
    /// Staged files, and what they become. They are moved in reverse.
    staged: Vec<(PathBuf, String)>,
    pub findings: Vec<Finding>,
}

impl TrackedFolder {
    pub(super) fn load(folder: &Path, ledger_name: &str, out: &Path) -> Self {
        let ledger_file = folder.join(format!(".{ledger_name}.written"));
        Self {
            folder: folder.into(),
            ledger: Ledger::load(&ledger_file),
            ledger_file,
            out: out.into(),
            to_rescue: Vec::new(),
            to_remove: Vec::new(),
            staged: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The files that we have written here.
    pub(super) fn written(&self) -> Vec<String> {
        let names =
            self.ledger.paths().filter(|name| modpacker_format::ModPath::new(*name).is_ok());
        names.map(Into::into).collect()
    }

    pub(super) fn owner(&self, name: &str) -> Result<Owner, Error> {
        let path = self.path(name);
        Ok(if !path.is_file() {
            Owner::Nobody
        } else if !self.ledger.lists(name) {
            Owner::Stranger
        } else if self.ledger.holds(name, fingerprint(name, &path).context("read", &path)?) {
            Owner::Us
        } else {
            Owner::Editor
        })
    }

    /// Whether `bytes` are what we last wrote as `name`.
    #[cfg(feature = "patches")]
    pub(super) fn wrote(&self, name: &str, bytes: &[u8]) -> bool {
        self.ledger.holds(name, Hash::of(bytes))
    }

    /// Prepares to replace `name`. The ledger may be lost, or from before there was one, so for a
    /// file that it does not list `looks_ours` decides.
    pub(super) fn replace(
        &mut self,
        name: &str,
        looks_ours: impl FnOnce(&Path) -> bool,
    ) -> Result<(), Error> {
        match self.owner(name)? {
            Owner::Stranger if looks_ours(&self.path(name)) => Ok(()),
            owner => self.rescue(name, owner, "is replaced"),
        }
    }

    pub(super) fn remove(&mut self, name: &str, why: &str) -> Result<(), Error> {
        let owner = self.owner(name)?;
        if owner != Owner::Nobody {
            self.to_remove.push(name.into());
        }
        self.rescue(name, owner, &format!("is removed, because {why}"))
    }

    fn rescue(&mut self, name: &str, owner: Owner, fate: &str) -> Result<(), Error> {
        let whose = match owner {
            Owner::Nobody | Owner::Us => return Ok(()),
            Owner::Editor => "was edited",
            Owner::Stranger => "was not written by modpacker",
        };
        let path = self.path(name);
        let copy = self.out.join(RESCUED).join(format!("{:.8}", hash_file(&path)?)).join(name);
        let message = format!("`{}` {whose}, and {fate}", path.display());
        let help = format!("a copy is kept as `{}`", copy.display());
        self.findings.push(EDITED_OUTPUT.at(Place::file("."), message).help(help));
        self.to_rescue.push((path, copy));
        Ok(())
    }

    /// Where to write what will become `name`.
    pub(super) fn stage(&mut self, name: &str, stage: &Stage) -> PathBuf {
        let staged = stage.path(&format!("output-{}", self.staged.len()));
        self.staged.push((staged.clone(), name.into()));
        staged
    }

    /// Where the content that `name` is about to have stands now.
    pub(super) fn next_content(&self, name: &str) -> PathBuf {
        let staged = self.staged.iter().find(|(_, to)| to == name);
        staged.map_or_else(|| self.path(name), |(from, _)| from.clone())
    }

    /// Makes the copies, and then the changes. Meanwhile the ledger has the old content and the new.
    pub(super) fn commit(&mut self, stage: &Stage, disk: Disk) -> Result<(), Error> {
        let mut new = Vec::new();
        for (staged, name) in &self.staged {
            new.push((name.as_str(), fingerprint(name, staged).context("read", staged)?));
        }
        for (file, copy) in &self.to_rescue {
            disk.rescue(file, copy)?;
        }
        let during = self.ledger.clone().with(new.iter().copied());
        let mut after = self.ledger.clone();
        self.to_remove
            .iter()
            .map(String::as_str)
            .chain(new.iter().map(|it| it.0))
            .for_each(|name| after.forget(name));
        let after = after.with(new.into_iter());
        if during != self.ledger {
            stage.replace(&self.ledger_file, &during.to_json())?;
        }
        for path in self.to_remove.iter().map(|name| self.path(name)) {
            disk.step("remove", &path, || fs::remove_file(&path))?;
        }
        let moves: Vec<_> =
            self.staged.iter().rev().map(|(from, name)| (from.clone(), self.path(name))).collect();
        disk.move_in(moves.iter())?;
        if after != during {
            // The outputs are whole by now, and a ledger that lists too much does no harm.
            let _ = stage.replace(&self.ledger_file, &after.to_json());
        }
        Ok(())
    }
}

/// What the ledger knows the content of `file` by, where that is or will be `name`.
fn fingerprint(name: &str, file: &Path) -> io::Result<Hash> {
    let mut file = File::open(file)?;
    let is_archive = name.ends_with(".zip") || name.ends_with(".pack");
    let skipped = if is_archive { file.metadata()?.len().saturating_sub(TAIL) } else { 0 };
    file.seek(SeekFrom::Start(skipped))?;
    if name.ends_with(".vdf") {
        let mut bytes = Vec::new();
        file.take(TAIL).read_to_end(&mut bytes)?;
        return Ok(workshop::fingerprint(&bytes));
    }
    let mut hasher = blake3::Hasher::new();
    if skipped > 0 {
        hasher.update(&skipped.to_le_bytes());
    }
    Ok(<[u8; 32]>::from(hasher.update_reader(file)?.finalize()).into())
}
