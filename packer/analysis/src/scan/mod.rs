//! Lists what a mod ships: its own files and its includes, without junk.

mod patterns;
mod walk;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use modpacker_core::{LeftOut, fold};
use modpacker_format::internal::parent_folders;
use rayon::prelude::*;

pub(crate) use self::walk::ScannedFile;
use self::walk::{Visited, Walk};
use crate::config::{Config, Globs};
use crate::error::why_unusable;
use crate::rules::{BAD_CONFIG, CLOUD_PLACEHOLDER, LONG_PATH, PATH_COLLISION};
use crate::{Finding, Place, Vfs, junk};

/// Windows stops at 260 characters, and a path into Steam's folders takes about 90 of them.
const LONG: usize = 170;

#[derive(Clone, Default)]
pub(crate) struct Scan {
    /// Sorted by path.
    pub files: Vec<ScannedFile>,
    pub left_out: Vec<LeftOut>,
    /// The Aseprite files among those, sorted by path.
    pub art_sources: Vec<ScannedFile>,
    /// The real paths of the mod and of its includes.
    pub roots: Vec<PathBuf>,
}

/// `root` must be a real path, without links.
pub(crate) fn scan(
    vfs: &dyn Vfs,
    root: &Path,
    config: &Config,
    findings: &mut Vec<Finding>,
) -> Scan {
    let mut roots = vec![root.to_owned()];
    let mut includes = Vec::new();
    for include in &config.includes {
        match vfs.real_path(&include.from.value) {
            Ok(from) => {
                roots.push(from.clone());
                includes.push((from, include));
            }
            Err(error) => {
                let message = format!("this cannot be included: {}", why_unusable(&error));
                findings.push(BAD_CONFIG.at(include.from.at.clone(), message));
            }
        }
    }
    let mut walk = Walk::new(vfs, &roots, Globs::of(&config.exclude));
    let mut seen = walk.folder(root, "", &[]);
    for (from, include) in includes {
        let included = walk.include(&from, include);
        if included.iter().all(|seen| matches!(seen, Visited::LeftOut(_))) {
            findings.push(BAD_CONFIG.at(include.from.at.clone(), "this include adds no file"));
        } else if vfs.is_dir(&from) {
            let paths = included.iter().filter_map(|seen| seen.path().strip_prefix(&include.to));
            let paths: Vec<_> = paths.map(|path| path.trim_start_matches('/')).collect();
            findings.extend(patterns::unmatched("only", &include.only, &paths));
        }
        seen.extend(included);
    }

    if let Some(finding) = walk.past_the_limit() {
        seen = vec![Visited::Fault(finding.into())];
    } else if !config.exclude.is_empty() || !config.executable.is_empty() {
        let paths: Vec<_> = seen.iter().map(Visited::path).collect();
        findings.extend(patterns::unmatched("exclude", &config.exclude, &paths));
        findings.extend(patterns::unmatched("executable", &config.executable, &paths));
    }

    let mut scan = Scan { roots, ..Scan::default() };
    for seen in seen {
        match seen {
            Visited::File(file) => scan.files.push(file),
            Visited::ArtSource(file) => {
                let reason = junk::WORKING_FILE.into();
                scan.left_out.push(LeftOut { path: file.path.to_string(), reason });
                scan.art_sources.push(file);
            }
            Visited::LeftOut(left_out) => scan.left_out.push(left_out),
            Visited::Fault(finding) => findings.push(*finding),
        }
    }

    scan.files.par_sort_by(|a, b| a.path.cmp(&b.path));
    scan.art_sources.sort_by(|a, b| a.path.cmp(&b.path));
    scan.files.dedup_by(|a, b| a.path == b.path && a.source == b.source);
    paths_suit_every_system(&mut scan.files, findings);
    scan.find_placeholders(&Globs::of(&config.exclude), findings);
    scan
}

impl Scan {
    fn find_placeholders(&mut self, exclude: &Globs, findings: &mut Vec<Finding>) {
        let absent = self.left_out.iter().filter_map(|left| junk::placeholder_for(&left.path));
        let is_there =
            |path: &str| self.files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok();
        let absent: Vec<_> =
            absent.filter(|path| !exclude.matches(path) && !is_there(path)).collect();
        for path in absent {
            let message =
                format!("`{path}` is in iCloud and not on this disk, so it does not ship");
            let finding = CLOUD_PLACEHOLDER.at(Place::file(&path), message);
            findings.push(finding.help("download it, and keep the mod's folder downloaded"));

            let reason = "only its iCloud placeholder is on this disk".into();
            self.left_out.push(LeftOut { path, reason });
        }
    }

    /// Makes files of the art sources that are `wanted`, by their folded paths.
    pub(crate) fn add_art_sources(
        &mut self,
        wanted: &HashSet<String>,
        findings: &mut Vec<Finding>,
    ) {
        let is_wanted = |path: &str| wanted.contains(&fold(path));
        let mut taken = Vec::from_iter(self.art_sources.extract_if(.., |it| is_wanted(&it.path)));
        taken.dedup_by(|a, b| a.path == b.path && a.source == b.source);
        paths_suit_every_system(&mut taken, findings);

        let paths: HashSet<_> = taken.iter().map(|file| file.path.as_str()).collect();
        self.left_out.retain(|left| !paths.contains(left.path.as_str()));
        self.files.append(&mut taken);
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// Drops the file whose real path is `source`.
    pub(crate) fn leave_out(&mut self, source: &Path, reason: &'static str) {
        self.leave_out_if(|file| file.source == source, reason);
    }

    /// Drops what a game's mods never ship, once the game is known.
    pub(crate) fn exclude(&mut self, patterns: &[String]) {
        let globs = Globs::new(patterns);
        self.leave_out_if(|file| globs.matches(&file.path), "this game's mods never ship it");
    }

    fn leave_out_if(&mut self, is_left_out: impl Fn(&ScannedFile) -> bool, reason: &'static str) {
        for file in self.files.extract_if(.., |file| is_left_out(file)) {
            self.left_out.push(LeftOut { path: file.path.to_string(), reason: reason.into() });
        }
    }
}

fn paths_suit_every_system(files: &mut Vec<ScannedFile>, findings: &mut Vec<Finding>) {
    let folded: Vec<_> = files.iter().map(|file| fold(&file.path)).collect();
    let mut first = HashMap::with_capacity(files.len());
    for (at, path) in folded.iter().enumerate() {
        first.entry(path.as_str()).or_insert(at);
    }
    for (at, (file, path)) in files.iter().zip(&folded).enumerate() {
        // An earlier file with its path, or a file with that of one of its folders.
        let mut others = [path.as_str()].into_iter().chain(parent_folders(path));
        if let Some(&other) = others.find_map(|path| first.get(path).filter(|it| **it != at)) {
            let other = &files[other].path;
            let message = if *other == file.path {
                format!(
                    "two files would ship as `{other}`: an included file has the path of another file"
                )
            } else {
                format!("`{}` and `{other}` cannot both exist on Windows or macOS", file.path)
            };
            findings.push(
                PATH_COLLISION.at(Place::file(&*file.path), message).help("rename or exclude one"),
            );
        }

        let length = file.path.encode_utf16().count();
        if length > LONG {
            let message = format!(
                "this path has {length} characters, and Windows may refuse more than {LONG} inside a mod"
            );
            findings.push(LONG_PATH.at(Place::file(&*file.path), message));
        }
    }
    files.dedup_by(|a, b| a.path == b.path);
}
