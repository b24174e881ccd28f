//! Walks folders in parallel, and follows the links that stay inside the mod and its includes.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use modpacker_core::LeftOut;
use modpacker_core::rules::{OUTSIDE_MOD, OVER_LIMIT};
use modpacker_format::{Hash, ModPath};
use rayon::prelude::*;

use crate::config::{Globs, Include};
use crate::junk::WORKING_FILE;
use crate::rules::{BAD_FILE_NAME, SPECIAL_FILE, UNREADABLE};
use crate::{Entries, FileKind, Finding, Metadata, Place, Vfs, junk};

/// Files and folders in one mod.
const MAX_ENTRIES: usize = 500_000;
const MAX_DEPTH: usize = 200;

#[derive(Clone)]
pub(crate) struct ScannedFile {
    pub path: ModPath,
    /// Its real path.
    pub source: PathBuf,
    pub size: u64,
    /// As in [`Metadata`].
    pub stamp: Option<Hash>,
    pub touched: Hash,
    pub is_executable: bool,
}

impl ScannedFile {
    pub(crate) fn new(path: ModPath, source: PathBuf, metadata: Metadata) -> Self {
        let Metadata { size, stamp, touched, is_executable, .. } = metadata;
        Self { path, source, size, stamp, touched, is_executable }
    }
}

/// What became of one entry that is no folder to go into.
pub(super) enum Visited {
    File(ScannedFile),
    /// An Aseprite file, which is left out unless the game asks for it.
    ArtSource(ScannedFile),
    LeftOut(LeftOut),
    Fault(Box<Finding>),
}

impl Visited {
    pub(super) fn path(&self) -> &str {
        match self {
            Self::File(file) | Self::ArtSource(file) => &file.path,
            Self::LeftOut(left_out) => &left_out.path,
            Self::Fault(finding) => &finding.at.path,
        }
    }
}

pub(super) struct Walk<'a> {
    roots: &'a [PathBuf],
    exclude: Globs,
    /// An include's `only`, and how much of a path stands before what it is matched against.
    only: Option<(Globs, usize)>,
    vfs: &'a dyn Vfs,
    entries: AtomicUsize,
}

impl<'a> Walk<'a> {
    /// Links may lead into `roots`, which are real paths.
    pub(super) fn new(vfs: &'a dyn Vfs, roots: &'a [PathBuf], exclude: Globs) -> Self {
        Self { roots, exclude, only: None, vfs, entries: AtomicUsize::new(0) }
    }

    /// If there is one, what was seen is only a part, and which part is a matter of chance.
    pub(super) fn past_the_limit(&self) -> Option<Finding> {
        if self.entries.load(Ordering::Relaxed) <= MAX_ENTRIES {
            return None;
        }

        let message =
            format!("the mod holds more than the limit of {MAX_ENTRIES} files and folders");
        Some(OVER_LIMIT.at(Place::file("."), message))
    }

    pub(super) fn include(&mut self, from: &Path, include: &Include) -> Vec<Visited> {
        let to = include.to.as_str();
        self.only = None;
        if self.vfs.is_dir(from) {
            if !include.only.is_empty() {
                let skip = if to.is_empty() { 0 } else { to.len() + 1 };
                self.only = Some((Globs::of(&include.only), skip));
            }
            return self.folder(from, to, &[]);
        }

        // For a single file, `to` is its new name if it has an extension, and else its folder.
        let (parent, name) = to.rsplit_once('/').unwrap_or(("", to));
        let own_name = from.file_name().unwrap_or_default();
        let (parent, name) =
            if name.contains('.') { (parent, OsStr::new(name)) } else { (to, own_name) };
        self.entry(from.to_owned(), parent, name, self.vfs.metadata(from), &[])
    }

    /// The files of `folder` ship under `path`. It and the folders `above` it are real paths.
    pub(super) fn folder(&self, folder: &Path, path: &str, above: &[&Path]) -> Vec<Visited> {
        let shown = if path.is_empty() { "." } else { path };
        if above.len() >= MAX_DEPTH {
            let message = format!("folders nest deeper than the limit of {MAX_DEPTH}");
            return fault(OVER_LIMIT.at(Place::file(shown), message));
        }
        let list = |entries: Entries| {
            let within_limit =
                entries.take_while(|_| self.entries.fetch_add(1, Ordering::Relaxed) < MAX_ENTRIES);
            within_limit.collect::<io::Result<Vec<_>>>()
        };
        let entries = match self.vfs.list(folder).and_then(list) {
            Ok(entries) => entries,
            Err(error) => return fault(unreadable(shown, &format!("cannot be read: {error}"))),
        };
        let above = [above, &[folder]].concat();
        entries
            .into_par_iter()
            .flat_map_iter(|(name, metadata)| {
                self.entry(folder.join(&name), path, &name, metadata, &above)
            })
            .collect()
    }

    fn entry(
        &self,
        source: PathBuf,
        parent: &str,
        name: &OsStr,
        metadata: io::Result<Metadata>,
        above: &[&Path],
    ) -> Vec<Visited> {
        let readable = name.to_string_lossy();
        let path = if parent.is_empty() {
            readable.to_string()
        } else {
            [parent, "/", &readable].concat()
        };
        let is_dir = metadata.as_ref().is_ok_and(Metadata::is_dir);
        match junk::never_shipped(&readable, is_dir) {
            None => self.shippable(source, path, name, metadata, above),
            Some(WORKING_FILE) if junk::is_aseprite(&path) => {
                match self.shippable(source, path.clone(), name, metadata, above).pop() {
                    Some(Visited::File(file)) if *file.path == path => {
                        vec![Visited::ArtSource(file)]
                    }
                    _ => left_out(path, WORKING_FILE),
                }
            }
            Some(reason) => left_out(path, reason),
        }
    }

    /// An entry that is no junk by its name.
    fn shippable(
        &self,
        source: PathBuf,
        path: String,
        name: &OsStr,
        metadata: io::Result<Metadata>,
        above: &[&Path],
    ) -> Vec<Visited> {
        if self.exclude.matches(&path) {
            return left_out(path, "`exclude` in modpacker.toml lists it");
        }
        if junk::is_output(self.vfs, &source, &name.to_string_lossy()) {
            return left_out(path, "it is a build's output");
        }

        let wanted = self.only.as_ref().is_none_or(|(only, skip)| only.matches(&path[*skip..]));
        let target = match metadata {
            Ok(metadata) if metadata.kind == FileKind::Link => self.follow(&source, &path, above),
            Ok(metadata) => Ok((source, metadata)),
            Err(error) => Err(unreadable(&path, &format!("cannot be read: {error}")).into()),
        };
        let (source, metadata) = match target {
            Ok(target) if wanted || target.1.is_dir() => target,
            Err(finding) if wanted => return fault(*finding),
            _ => return left_out(path, "its include's `only` does not list it"),
        };

        if metadata.is_dir()
            && let Some(reason) = junk::by_mark(self.vfs, &source)
        {
            return left_out(path, reason);
        }
        if name.to_str().is_none() {
            return fault(bad_name(&path, "its name is not Unicode"));
        }
        if metadata.is_dir() {
            return self.folder(&source, &path, above);
        }
        if metadata.kind != FileKind::File {
            let message = format!("`{path}` is a socket, a pipe or a device, and is not shipped");
            return fault(SPECIAL_FILE.at(Place::file(&path), message));
        }
        match ModPath::new(&path) {
            Ok(path) => {
                vec![Visited::File(ScannedFile::new(path, source, metadata))]
            }
            Err(why) => fault(bad_name(&path, &why.to_string())),
        }
    }

    /// Where a link leads, if it may be followed.
    fn follow(
        &self,
        link: &Path,
        path: &str,
        above: &[&Path],
    ) -> Result<(PathBuf, Metadata), Box<Finding>> {
        let target = self.vfs.real_path(link);
        let finding = match target.and_then(|target| Ok((self.vfs.metadata(&target)?, target))) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                unreadable(path, "is a link that leads nowhere")
            }
            Err(error) => unreadable(path, &format!("is a link that cannot be followed: {error}")),
            Ok((_, target)) if !self.roots.iter().any(|root| target.starts_with(root)) => {
                OUTSIDE_MOD
                    .at(Place::file(path), format!("`{path}` is a link that leads out of the mod"))
                    .help(
                        "to ship its target, name the target in an `[[include]]` in modpacker.toml",
                    )
            }
            Ok((_, target)) if above.iter().any(|folder| folder.starts_with(&target)) => {
                unreadable(path, "is a link that loops back to a folder that contains it")
            }
            Ok((metadata, target)) => return Ok((target, metadata)),
        };
        Err(finding.into())
    }
}

fn left_out(path: String, reason: &'static str) -> Vec<Visited> {
    vec![Visited::LeftOut(LeftOut { path, reason: reason.into() })]
}

fn fault(finding: Finding) -> Vec<Visited> {
    vec![Visited::Fault(finding.into())]
}

fn unreadable(path: &str, why: &str) -> Finding {
    UNREADABLE.at(Place::file(path), format!("`{path}` {why}"))
}

fn bad_name(path: &str, why: &str) -> Finding {
    BAD_FILE_NAME
        .at(Place::file(path), format!("`{path}` cannot be shipped: {why}"))
        .help("rename it, or list it under `exclude`")
}
