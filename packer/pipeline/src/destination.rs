//! Where a mod's outputs go, and the places where they must not.

use std::path::{Path, PathBuf};

use modpacker_analysis::config::is_repository;
use modpacker_analysis::junk::{CONFIG, MARKER, MODINFO};
use modpacker_analysis::layout::Placement;
use modpacker_analysis::{Error, IoContext, Silent, Summary, is_among_mods, ships_anything};
use modpacker_core::Registry;

use crate::disk::{DiskVfs, real_path};
use crate::kept::KEPT_MARKER;
use crate::options::PackOptions;
use crate::stage::Disk;

const BUNDLES: &str = "steam_uploads";
const CACHE: &str = ".cache";

pub(crate) struct Destination {
    pub out: PathBuf,
    /// The parent of the bundle.
    bundles: PathBuf,
    install: Option<PathBuf>,
    /// The cache is needed before the mod's name is known, so it is named after the folder.
    cache: Option<String>,
}

impl Destination {
    pub(crate) fn of(unread: &Summary, options: &PackOptions) -> Result<Self, Error> {
        let named = std::path::absolute(&unread.folder).context("open the mod", &unread.folder)?;
        let around = |folder| game_around(folder, &unread.games);
        let game = if options.out.is_some() {
            None
        } else {
            around(&named).or_else(|| around(&unread.root))
        };

        let out = options
            .out
            .clone()
            .unwrap_or_else(|| game.map_or_else(|| "dist".into(), |game| game.join("dist")));
        let bundles =
            options.steam_uploads.clone().unwrap_or_else(|| game.unwrap_or(&out).join(BUNDLES));
        let cache = (!options.no_cache).then(|| format!(".{}{CACHE}", unread.name));
        Ok(Self { out, bundles, install: options.install.clone(), cache })
    }

    /// A translated release has a cache of its own.
    pub(crate) fn for_language(mut self, language: Option<&str>) -> Self {
        if let Some((cache, language)) = self.cache.as_mut().zip(language) {
            cache.insert_str(cache.len() - CACHE.len(), &format!(".{language}"));
        }
        self
    }

    pub(crate) fn cache_file(&self) -> Option<PathBuf> {
        self.cache.as_ref().map(|name| self.out.join(name))
    }

    /// The bundle and the installed mod. Refuses any destination that would harm a source, or
    /// that a later build would take for one.
    pub(crate) fn synced_folders(
        &self,
        summary: &Summary,
        sources: &[PathBuf],
    ) -> Result<(Option<PathBuf>, Option<PathBuf>), Error> {
        if self.install.is_some() && matches!(Placement::of(summary), Placement::OverGame(_)) {
            return Err(Error::Usage(format!(
                "the game would not load `{}` from a folder of its own: pack it without `--install`, \
                 and extract its zip into the game's folder",
                summary.name
            )));
        }

        let out = guard_out(&self.out, summary, sources)?;
        let bundle = self.bundle(summary);
        let installed = self.install.as_ref().map(|parent| parent.join(&summary.name));
        let mut earlier: Option<PathBuf> = None;
        for folder in bundle.iter().chain(&installed) {
            let real = real_path(folder)?;
            let overlaps = |other: &Path| real.starts_with(other) || other.starts_with(&real);
            // Inside a source, only what lies under our marked folder is safe from the next scan.
            let hidden = |source: &Path| {
                real.starts_with(&out) && out.starts_with(source) && !source.starts_with(&real)
            };
            let why = if sources.iter().any(|source| overlaps(source) && !hidden(source)) {
                "it would overwrite the mod's own files, or become part of them"
            } else if Some(folder) == installed.as_ref()
                && [".git", CONFIG].iter().any(|name| real.join(name).exists())
            {
                "it is somebody's working copy, with a `.git` or a modpacker.toml of its own"
            } else if out.starts_with(&real) {
                "the output folder would be inside it"
            } else if earlier.as_deref().is_some_and(overlaps) {
                "the bundle goes there"
            } else {
                earlier = Some(real);
                continue;
            };
            return Err(refusal(folder, why));
        }
        Ok((bundle, installed))
    }

    /// `None` for a mod that is not meant for the Workshop.
    pub(crate) fn bundle(&self, summary: &Summary) -> Option<PathBuf> {
        summary.has_bundle().then(|| self.bundles.join(&summary.name))
    }
}

/// The game's folder, if `folder` stands in its `mods` or `worlds`.
fn game_around<'a>(folder: &'a Path, games: &Registry) -> Option<&'a Path> {
    if folder.file_name().is_none() || !is_among_mods(folder) {
        return None;
    }

    let game = folder.parent()?.parent()?;
    (!is_repository(&DiskVfs, games, game) || game.join(BUNDLES).is_dir()).then_some(game)
}

/// Creates and marks a folder for other outputs of `summary`, with the same care as for a release.
pub(crate) fn prepare_out(out: &Path, summary: &Summary) -> Result<(), Error> {
    guard_out(out, summary, &summary.roots)?;
    mark(out, &summary.roots, Disk(&Silent))
}

/// The real path of `out`, unless marking it would hide a source or spoil a bundle.
fn guard_out(out: &Path, summary: &Summary, sources: &[PathBuf]) -> Result<PathBuf, Error> {
    let real = real_path(out)?;
    let inside_a_source = sources.iter().any(|source| real.starts_with(source));
    if sources.contains(&real) {
        Err(refusal(out, "it is the mod's own folder"))
    } else if inside_a_source && holds_sources(&real, summary, sources) {
        Err(refusal(out, "it holds files of the mod"))
    } else if real.join(KEPT_MARKER).exists() {
        Err(refusal(out, "it holds the releases that `--release` keeps"))
    } else if real.ancestors().any(|folder| is_synced(folder, inside_a_source)) {
        Err(refusal(out, "it is in a bundle or an installed mod"))
    } else {
        Ok(real)
    }
}

/// Whether marking `folder`, which stands in one of `sources`, would hide files that ship.
fn holds_sources(folder: &Path, summary: &Summary, sources: &[PathBuf]) -> bool {
    // Of a mod that was not read, or of another mod, we do not know what ships.
    let known = summary.game.is_some()
        && sources
            .iter()
            .filter(|source| folder.starts_with(source))
            .all(|source| summary.roots.contains(source));
    if known {
        return summary.files.iter().any(|file| file.source.starts_with(folder));
    }
    folder.is_dir() && !folder.join(MARKER).exists() && ships_anything(&DiskVfs, folder)
}

/// A mod's own folder may hold a stray copy of `modinfo.dat`.
fn is_synced(folder: &Path, may_be_a_source: bool) -> bool {
    let among_bundles = folder
        .parent()
        .and_then(Path::file_name)
        .is_some_and(|name| name.eq_ignore_ascii_case(BUNDLES));
    crate::ledger::path_for(folder).is_file()
        || folder.join(MODINFO).exists() && (among_bundles || !may_be_a_source)
}

/// Creates `out`, and marks it so that scans skip it. A folder that holds a mod, or may be
/// one, is left unmarked.
pub(crate) fn mark(out: &Path, sources: &[PathBuf], disk: Disk) -> Result<(), Error> {
    let marker = out.join(MARKER);
    if marker.exists() {
        return Ok(());
    }
    let real = real_path(out)?;
    let hidden = |entry: &std::fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let unused =
        !out.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !hidden(&entry)));
    let inside_a_source = sources.iter().any(|source| real.starts_with(source));
    let holds_a_source =
        sources.iter().any(|source| source.starts_with(&real)) || out.join(CONFIG).exists();
    disk.create_folder(out)?;
    if (unused || inside_a_source) && !holds_a_source {
        disk.step("write", &marker, || std::fs::write(&marker, ""))?;
    }
    Ok(())
}

fn refusal(folder: &Path, why: &str) -> Error {
    Error::Usage(format!("will not write to `{}`: {why}", folder.display()))
}
