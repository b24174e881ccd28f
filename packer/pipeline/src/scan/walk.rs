//! Walks folders, and follows the links that stay inside the mod and its includes.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use modpacker_format::ModPath;
use modpacker_games::LeftOut;
use modpacker_games::rules::{OUTSIDE_MOD, OVER_LIMIT};

use super::{Found, Scan, junk};
use crate::config::{Globs, Include};
use crate::rules::{BAD_FILE_NAME, SPECIAL_FILE, UNREADABLE};
use crate::stamp::Stamp;
use crate::{Finding, Place};

/// Files and folders in one mod.
const MAX_ENTRIES: usize = 500_000;
const MAX_DEPTH: usize = 200;

pub(super) struct Walk<'a> {
    pub scan: Scan,
    pub findings: &'a mut Vec<Finding>,
    pub exclude: Globs,
    /// An include's `only`, and how much of a path stands before what it is matched against.
    pub only: Option<(Globs, usize)>,
    pub started: SystemTime,
    pub seen: usize,
    /// The real paths of the folders that we are in.
    pub trail: Vec<PathBuf>,
}

impl Walk<'_> {
    pub(super) fn include(&mut self, from: &Path, include: &Include) {
        let to = include.to.as_str();
        if from.is_dir() {
            let skip = to.len() + usize::from(!to.is_empty());
            self.only = (!include.only.is_empty()).then(|| (Globs::new(&include.only), skip));
            return self.folder(from, to);
        }
        // For a single file, `to` is its new name if it has an extension, and else its folder.
        self.only = None;
        let (parent, name) = to.rsplit_once('/').unwrap_or(("", to));
        let own_name = from.file_name().unwrap_or_default();
        let (parent, name) =
            if name.contains('.') { (parent, OsStr::new(name)) } else { (to, own_name) };
        self.entry(from.to_owned(), parent, name, fs::metadata(from));
    }

    /// `folder` is a real path; its files ship under `path`.
    pub(super) fn folder(&mut self, folder: &Path, path: &str) {
        let shown = if path.is_empty() { "." } else { path };
        if self.trail.len() >= MAX_DEPTH {
            let message = format!("folders nest deeper than the limit of {MAX_DEPTH}");
            return self.findings.push(OVER_LIMIT.at(Place::file(shown), message));
        }
        let entries = fs::read_dir(folder).and_then(|entries| {
            entries
                .map(|entry| entry.map(|entry| (entry.file_name(), entry.metadata())))
                .collect::<io::Result<Vec<_>>>()
        });
        let mut entries = match entries {
            Ok(entries) => entries,
            Err(error) => return self.unreadable(shown, format!("cannot be read: {error}")),
        };
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.trail.push(folder.to_owned());
        for (name, metadata) in entries {
            self.seen += 1;
            if self.seen > MAX_ENTRIES {
                let message =
                    format!("the mod holds more than the limit of {MAX_ENTRIES} files and folders");
                self.findings.extend(
                    (self.seen == MAX_ENTRIES + 1)
                        .then(|| OVER_LIMIT.at(Place::file("."), message)),
                );
                self.scan.files.clear();
                break;
            }
            self.entry(folder.join(&name), path, &name, metadata);
        }
        self.trail.pop();
    }

    fn entry(
        &mut self,
        source: PathBuf,
        parent: &str,
        name: &OsStr,
        metadata: io::Result<Metadata>,
    ) {
        let readable = name.to_string_lossy();
        let path =
            if parent.is_empty() { readable.to_string() } else { format!("{parent}/{readable}") };
        let excluded =
            || self.exclude.matches(&path).then_some("`exclude` in modpacker.toml lists it");
        let own = || junk::is_output(&source, &readable).then_some("it is a build's output");
        if let Some(reason) = junk::by_name(&readable).or_else(excluded).or_else(own) {
            return self.scan.left_out.push(LeftOut { path, reason });
        }
        let wanted = self.only.as_ref().is_none_or(|(only, skip)| only.matches(&path[*skip..]));
        if !wanted && !source.is_dir() {
            return self
                .scan
                .left_out
                .push(LeftOut { path, reason: "its include's `only` does not list it" });
        }
        let target = match metadata {
            Ok(metadata) if metadata.is_symlink() => self.follow(&source, &path, wanted),
            Ok(metadata) => Some((source, metadata)),
            Err(error) => return self.unreadable(&path, format!("cannot be read: {error}")),
        };
        let Some((source, metadata)) = target else { return };
        if metadata.is_dir() {
            match junk::by_mark(&source) {
                Some(reason) => self.scan.left_out.push(LeftOut { path, reason }),
                None if name.to_str().is_none() => self.bad_name(&path, "its name is not Unicode"),
                None => self.folder(&source, &path),
            }
        } else if !metadata.is_file() {
            let message = format!("`{path}` is a socket, a pipe or a device, and is not shipped");
            self.findings.push(SPECIAL_FILE.at(Place::file(&path), message));
        } else if name.to_str().is_none() {
            self.bad_name(&path, "its name is not Unicode");
        } else {
            let touched = (Stamp::of(&metadata), metadata.modified().ok());
            let stamp = touched.0.and_then(|stamp| stamp.settled_by(self.started));
            match ModPath::new(&path) {
                Ok(path) => self.scan.files.push(Found {
                    path,
                    source,
                    size: metadata.len(),
                    stamp,
                    touched,
                }),
                Err(fault) => self.bad_name(&path, &fault.to_string()),
            }
        }
    }

    /// Where a link leads, if it may be followed. One that is not `wanted` is no fault.
    fn follow(&mut self, link: &Path, path: &str, wanted: bool) -> Option<(PathBuf, Metadata)> {
        let target = dunce::canonicalize(link).and_then(|target| Ok((target.metadata()?, target)));
        let before = self.findings.len();
        match target {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.unreadable(path, "is a link that leads nowhere".into())
            }
            Err(error) => {
                self.unreadable(path, format!("is a link that cannot be followed: {error}"))
            }
            Ok((_, target)) if !self.scan.roots.iter().any(|root| target.starts_with(root)) => {
                let finding = OUTSIDE_MOD
                    .at(Place::file(path), format!("`{path}` is a link that leads out of the mod"));
                self.findings.push(finding.help(
                    "to ship what it leads to, name that in an `[[include]]` in modpacker.toml",
                ));
            }
            Ok((_, target)) if self.trail.iter().any(|folder| folder.starts_with(&target)) => {
                self.unreadable(
                    path,
                    "is a link that loops back to a folder that it stands in".into(),
                );
            }
            Ok((metadata, target)) => return Some((target, metadata)),
        }
        if !wanted {
            self.findings.truncate(before);
        }
        None
    }

    fn unreadable(&mut self, path: &str, why: String) {
        self.findings.push(UNREADABLE.at(Place::file(path), format!("`{path}` {why}")));
    }

    fn bad_name(&mut self, path: &str, why: &str) {
        let finding =
            BAD_FILE_NAME.at(Place::file(path), format!("`{path}` cannot be shipped: {why}"));
        self.findings.push(finding.help("rename it, or list it under `exclude`"));
    }
}
