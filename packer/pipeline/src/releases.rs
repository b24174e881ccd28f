//! Opens a side of a diff: a manifest, a pack, a zip, a mod's folder, or a folder of outputs.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::junk::MARKER;
use modpacker_analysis::layout::store_file;
use modpacker_analysis::zipped::{Names, ZipFolder};
use modpacker_analysis::{
    Analysis, Error, IN_MEMORY, IoContext, NamedGame, Options, Purpose, Shipped, Summary,
    Workspace, config, game_in,
};
use modpacker_core::{Registry, plural};
use modpacker_diff::{Counterpart, Diff, Release, ZippedMod, mods_of_zip, release_of};
use modpacker_format::internal::{self, OpenFile, deflate};
use modpacker_format::{Layers, Manifest, Pack};

use crate::checking::{Checker, Workspaces, only_workspace, several_mods};
use crate::disk::{DiskVfs, is_in_zip};
use crate::kept::{FOLDER, KEPT_MARKER, Kept, kept_releases, newest, same_content};
use crate::last::{HOW_TO_KEEP, default_out, is_last};
use crate::manifests::{manifest_of, order};
use crate::observer::Observer;

/// A release, and the pack or the checked mod that its files can be had from.
pub struct OpenRelease {
    pub release: Release,
    origin: Origin,
}

enum Origin {
    Manifest,
    Pack(PathBuf),
    /// On the disk, or in a zip.
    Folder {
        /// Those that it ships, sorted.
        files: Vec<Shipped>,
        summary: Arc<Summary>,
    },
}

fn find<'a>(files: &'a [Shipped], path: &str) -> Option<&'a Shipped> {
    files.get(files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?)
}

impl OpenRelease {
    /// A mod that ships `files`.
    pub(crate) fn of_mod(analysis: &Arc<Analysis>, files: &[Shipped]) -> Self {
        let origin = Origin::Folder { files: files.into(), summary: analysis.summary.clone() };
        Self { release: release_of(analysis, files), origin }
    }

    fn of_zipped(ZippedMod { release, summary }: ZippedMod) -> Self {
        Self { release, origin: Origin::Folder { files: summary.shipped().into(), summary } }
    }

    fn as_counterpart(&self) -> Counterpart {
        match &self.origin {
            Origin::Folder { summary, .. } => Counterpart::of_mod(summary),
            _ => Counterpart::of_release(&self.release, self.has_unshipped_sources()),
        }
    }

    /// Whether it has records from files that do not ship.
    pub(crate) fn has_unshipped_sources(&self) -> bool {
        match &self.origin {
            Origin::Manifest => false,
            Origin::Pack(path) => {
                Pack::open(path).is_ok_and(|it| internal::has_unshipped_sources(&it))
            }
            Origin::Folder { summary, .. } => summary.has_unshipped_sources(),
        }
    }

    pub(crate) fn pack(&self) -> Option<&Path> {
        if let Origin::Pack(path) = &self.origin { Some(path) } else { None }
    }

    pub(crate) fn has_files(&self) -> bool {
        !matches!(self.origin, Origin::Manifest)
    }

    /// Opens the file at a path, where the side has files and not only their hashes.
    pub(crate) fn streams(&self) -> Result<impl Fn(&str) -> OpenFile, Error> {
        let open = |path| Layers::open(path).map_err(|error| Error::reading(path, error));
        let pack = self.pack().map(open).transpose()?;
        Ok(move |path: &str| match (&self.origin, &pack) {
            (Origin::Folder { files, .. }, _) => find(files, path).map(Shipped::open).transpose(),
            (_, Some(pack)) => {
                Ok(Some(Box::new(pack.open_file(path).map_err(io::Error::other)?) as Box<dyn Read>))
            }
            _ => Ok(None),
        })
    }

    /// About the size of a zip of the files that `diff` brings, where this, its new side, has files.
    pub fn zipped_size(&self, diff: &Diff) -> Option<u64> {
        /// A zip has two headers for each file, each with its name, and an end record with our comment.
        const ENTRY: usize = 76;
        const END: u64 = 220;

        let pack = self.pack().and_then(|path| Pack::open(path).ok());
        let mut total = END;
        for (path, _) in diff.files.arriving() {
            let stored = match &self.origin {
                Origin::Folder { files, .. } => stored_size(find(files, path)?).ok()?,
                _ => internal::stored_size(pack.as_ref()?, path)?,
            };
            total += stored + (ENTRY + 2 * (diff.name.len() + 1 + path.len())) as u64;
        }
        Some(total)
    }

    /// This mod with nothing in it: the other side, where a mod is on one side only.
    pub fn emptied(&self) -> Self {
        Self { release: self.release.emptied(), origin: Origin::Manifest }
    }

    /// The bytes of the file at `path`, where the side has files and not only their hashes.
    pub fn files(&self) -> impl FnMut(&str) -> Option<Vec<u8>> {
        let mut pack = self.pack().and_then(|path| Pack::open(path).ok());
        move |path| match &self.origin {
            Origin::Folder { files, .. } => find(files, path)?.read().ok(),
            _ => pack.as_mut()?.file(path).ok(),
        }
    }
}

/// How many bytes the file takes in a zip. For a large one, its start stands for the whole.
fn stored_size(file: &Shipped) -> Result<u64, Error> {
    let (blob, _) = store_file(file, file.head(IN_MEMORY)?, deflate);
    Ok((blob.stored().0 as f64 / blob.size.max(1) as f64 * file.facts.size as f64).round() as u64)
}

/// The mods of the older and of the newer side, each given with its options. A zip is opened last,
/// since the other side tells how to read it. The older may be [`last`](open_last), in `out`.
pub fn open_sides(
    old: (&Path, &Options),
    new: (&Path, &Options),
    out: Option<&Path>,
    observer: &dyn Observer,
) -> Result<(Vec<OpenRelease>, Vec<OpenRelease>), Error> {
    if is_last(old.0) {
        let newer = open_releases(new.0, new.1, observer)?;
        let last = |it: &OpenRelease| open_last(&it.release.manifest, new.0, out, old.1);
        return Ok((newer.iter().map(last).collect::<Result<_, _>>()?, newer));
    }

    let in_turn = |first: (&Path, &Options), second: (&Path, &Options)| {
        let first = open_releases(first.0, first.1, observer)?;
        let mut others = Vec::new();
        if is_in_zip(second.0) {
            others.extend(first.iter().map(OpenRelease::as_counterpart));
        }
        Ok((first, open_beside(second.0, &others, second.1, observer)?))
    };

    if is_in_zip(old.0) {
        in_turn(new, old).map(|(new, old)| (old, new))
    } else {
        in_turn(old, new)
    }
}

/// Every mod at `path`. Of several versions of one mod in a folder of outputs, the newest.
fn open_releases(
    path: &Path,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Vec<OpenRelease>, Error> {
    open_beside(path, &[], options, observer)
}

/// The same, where they are to be compared with `others`.
fn open_beside(
    path: &Path,
    others: &[Counterpart],
    options: &Options,
    observer: &dyn Observer,
) -> Result<Vec<OpenRelease>, Error> {
    let names = others.first().map(Counterpart::names).unwrap_or_default();
    if let Some(zip) = ZipFolder::open(Arc::new(DiskVfs), path, names, observer)? {
        let mods = mods_of_zip(&zip, others, options, observer)?;
        return Ok(mods.into_iter().map(OpenRelease::of_zipped).collect());
    }

    if !path.metadata().context("open", path)?.is_dir() {
        return Ok(vec![open_file(path, &options.games)?]);
    }
    let outputs = newest_outputs(path, &options.games)?;
    if !outputs.is_empty() {
        return outputs.iter().map(|output| open_file(output, &options.games)).collect();
    }
    let mods = Checker { options, pack: None, observer, workspaces: &mut Workspaces::new() }
        .all(&[path.into()]);
    let opened = mods.into_iter().map(|checked| {
        let (checked, _) = checked?;
        match checked.verdict.first_error() {
            Some(first) => Err(Error::has_errors(&checked.summary.folder, first)),
            None => {
                let analysis = checked.analysis()?;
                Ok(OpenRelease::of_mod(&analysis, analysis.summary.shipped()))
            }
        }
    });
    opened.collect()
}

/// As [`open_sides`], where the newer side is one mod.
pub fn open_pair(
    old: &Path,
    new: &Path,
    out: Option<&Path>,
    options: &Options,
    observer: &dyn Observer,
) -> Result<(OpenRelease, OpenRelease), Error> {
    let (older, newer) = open_sides((old, options), (new, options), out, observer)?;
    let newer = only(newer, new)?;
    Ok((pick(older, &newer.release.manifest.name, old)?, newer))
}

/// The one mod in a zip, for its files alone. The zip must hold nothing else, which would be passed over.
pub fn open_zip(
    path: &Path,
    games: &Registry,
    observer: &dyn Observer,
) -> Result<OpenRelease, Error> {
    let Some(zip) = ZipFolder::open(Arc::new(DiskVfs), path, Names::default(), observer)? else {
        return Err(Error::Usage(format!("`{}` is not a zip", path.display())));
    };

    let mut options = Options::new(games.clone(), Purpose::Check);
    // The release of an own game has nothing that tells its game.
    if only_workspace(&zip, path, &options)?.check(observer)?.summary.game.is_none() {
        options.game = Some(NamedGame::Known(modpacker_tables::files_only()));
    }
    let mods = mods_of_zip(&zip, &[], &options, observer)?;
    let opened = only(mods.into_iter().map(OpenRelease::of_zipped).collect(), path)?;

    let others = zip.count_files().saturating_sub(opened.release.manifest.files.len());
    if others > 0 {
        return Err(Error::Input(format!(
            "`{}` is not the zip of a release, since it has {} that would not ship: extract it with a zip program",
            path.display(),
            plural(others, "file")
        )));
    }
    Ok(opened)
}

fn only(mut all: Vec<OpenRelease>, path: &Path) -> Result<OpenRelease, Error> {
    match all.pop() {
        Some(opened) if all.is_empty() => Ok(opened),
        _ => Err(several_mods(path)),
    }
}

/// The release at `path` that the mod `new` is to be compared with.
pub fn open_older(
    path: &Path,
    new: &Arc<Summary>,
    options: &Options,
    observer: &dyn Observer,
) -> Result<OpenRelease, Error> {
    pick(open_beside(path, &[Counterpart::of_mod(new)], options, observer)?, &new.name, path)
}

fn pick(mut all: Vec<OpenRelease>, name: &str, path: &Path) -> Result<OpenRelease, Error> {
    let at = all
        .iter()
        .position(|opened| opened.release.manifest.name == name)
        .or((all.len() == 1).then_some(0));
    at.map(|at| all.swap_remove(at))
        .ok_or_else(|| Error::Usage(format!("`{}` holds no release of `{name}`", path.display())))
}

/// The release that `pack --since last` would compare the mod of `new` with. Unless `out` is given,
/// it is looked for where a build of `path`, which is where that mod was opened, puts its outputs.
pub fn open_last(
    new: &Manifest,
    path: &Path,
    out: Option<&Path>,
    options: &Options,
) -> Result<OpenRelease, Error> {
    let beside = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let out = match out {
        Some(out) => out.into(),
        None if beside.join(KEPT_MARKER).exists() => beside.join(".."),
        None if !path.is_dir() || beside.join(MARKER).exists() => beside.into(),
        None => default_out(&Workspace::open(Arc::new(DiskVfs), path, options.clone())?)?,
    };
    open_file(&last_kept(&out, new, &options.games, HOW_TO_KEEP)?, &options.games)
}

fn newest_outputs(folder: &Path, games: &Registry) -> Result<Vec<PathBuf>, Error> {
    // A mod may hold a pack too: one that it depends on, or its own last release.
    if !folder.join(MARKER).exists()
        && (config::find(&DiskVfs, folder).is_some() || game_in(&DiskVfs, games, folder)?.is_some())
    {
        return Ok(Vec::new());
    }
    let mut newest: BTreeMap<String, (Manifest, PathBuf)> = BTreeMap::new();
    let mut files: Vec<_> =
        folder.read_dir().context("open", folder)?.flatten().map(|entry| entry.path()).collect();
    // Of a pack and its manifest, the pack comes later and so counts.
    files.sort();
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".pack") || name.ends_with(".manifest.json") {
            let manifest = manifest_of(&file)?;
            if newest
                .get(&manifest.name)
                .is_none_or(|(other, _)| order(other, &manifest, games).is_le())
            {
                newest.insert(manifest.name.clone(), (manifest, file));
            }
        }
    }
    Ok(newest.into_values().map(|(_, file)| file).collect())
}

pub(crate) fn open_file(path: &Path, games: &Registry) -> Result<OpenRelease, Error> {
    let release = Release::of_file(Arc::new(DiskVfs), games, path)?;
    let origin =
        if release.records.is_some() { Origin::Pack(path.into()) } else { Origin::Manifest };
    Ok(OpenRelease { release, origin })
}

/// The newest kept release of a mod up to its present version, other than this very release. If
/// that version is released with other content, it has only not been raised, and sets no limit.
pub(crate) fn kept_before(
    out: &Path,
    new: &Manifest,
    games: &Registry,
) -> Result<Option<PathBuf>, Error> {
    let kept = kept_releases(out, &new.name).collect::<Result<Vec<_>, _>>()?;
    let is_outdated = |(old, _): &Kept| old.version == new.version && !same_content(old, new);
    let has_limit = new.version.is_some() && !kept.iter().any(is_outdated);
    let earlier = kept.into_iter().filter(|(old, _)| {
        (!has_limit || order(old, new, games).is_le())
            && (old.version != new.version || !same_content(old, new))
    });
    Ok(newest(earlier, games).map(|(_, path)| path))
}

/// What `last` means: the release [before](kept_before) this one, or else this very one.
/// `advice` ends the error.
pub(crate) fn last_kept(
    out: &Path,
    new: &Manifest,
    games: &Registry,
    advice: &str,
) -> Result<PathBuf, Error> {
    let same =
        || kept_releases(out, &new.name).flatten().find(|(old, _)| old.version == new.version);
    kept_before(out, new, games)?.or_else(|| Some(same()?.1)).ok_or_else(|| {
        Error::Usage(format!(
            "`{}` holds no earlier release of `{}`: {advice}",
            out.join(FOLDER).display(),
            new.name
        ))
    })
}
