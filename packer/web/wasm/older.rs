//! The release that the open mod is compared with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::zipped::ZipFolder;
use modpacker_analysis::{
    MemoryVfs, Options, Purpose, Summary, Vfs, game_file, manifest_of, version_order,
};
use modpacker_diff::{Counterpart, Diff, Release, ZippedMod, diff, mods_of_zip, release_of};
use modpacker_format::Pack;

use crate::discover::{entries_in, folders_in, is_output_folder};
use crate::open_mod::OpenMod;
use crate::progress::Reporter;
use crate::{Result, message};

/// How far into a folder of outputs releases are looked for. Those that were kept stand deepest.
const DEPTH: usize = 3;

pub(crate) struct OlderRelease {
    pub release: Release,
    /// That of its file or its folder.
    pub name: String,
    origin: Origin,
}

enum Origin {
    /// A pack or a manifest.
    File(Arc<dyn Vfs>, PathBuf),
    Mod(Arc<Summary>),
}

impl OlderRelease {
    /// Fails unless `root` has something that `new` can be compared with.
    pub(crate) fn open(memory: MemoryVfs, root: &Path, new: &OpenMod) -> Result<Self> {
        let vfs: Arc<dyn Vfs> = Arc::new(new.files_in(memory));
        let (folders, mut files): (Vec<_>, Vec<_>) =
            entries_in(&*vfs, root).into_iter().partition(|path| vfs.is_dir(path));
        let (outputs, mods): (Vec<_>, Vec<_>) =
            folders.into_iter().partition(|folder| is_output_folder(&*vfs, folder));

        let older = match (&files[..], &outputs[..], mods.first()) {
            ([file], [], _) => Self::of_file(vfs, file, new)?,
            ([], [], Some(folder)) => Self::of_mod(vfs, folder, new)?,
            ([], [], None) => return Err("that holds no files".into()),
            _ => {
                for folder in &outputs {
                    files.extend(releases_in(&*vfs, folder, DEPTH));
                }
                let latest = latest(&*vfs, files, new)?;
                Self::of_file(vfs, &latest, new)?
            }
        };
        older.diff(new)?;
        Ok(older)
    }

    fn of_file(vfs: Arc<dyn Vfs>, path: &Path, new: &OpenMod) -> Result<Self> {
        let games = &new.analysis.summary.games;
        let release = Release::of_file(vfs.clone(), games, path).map_err(message)?;
        Ok(Self { release, name: name_of(path), origin: Origin::File(vfs, path.into()) })
    }

    /// An older folder is most often a zip that was extracted, so both are read alike.
    fn of_mod(vfs: Arc<dyn Vfs>, folder: &Path, new: &OpenMod) -> Result<Self> {
        let (zip, name) = (ZipFolder::unpacked(vfs, folder), name_of(folder));
        let summary = &new.analysis.summary;
        let counterpart = Counterpart::of_mod(summary);
        let mut options = Options::new(summary.games.clone(), Purpose::Query);
        options.game.clone_from(&new.game);
        if counterpart.folder_in(&zip, &options).is_none() {
            return Err(format!(
                "`{name}` does not look like a release of `{}`, since it has another name and \
                 other files. To open it, press “Open another mod” first.",
                summary.name
            ));
        }

        let mods = mods_of_zip(&zip, &[counterpart], &options, &Reporter::default());
        let ZippedMod { release, summary } = mods.map_err(message)?.remove(0);
        Ok(Self { release, name, origin: Origin::Mod(summary) })
    }

    pub(crate) fn diff(&self, new: &OpenMod) -> Result<Diff> {
        diff(&self.release, &release(new))
            .map_err(|why| format!("cannot compare with `{}`: {why}", self.name))
    }

    /// The bytes of its file at a path, where it has files and not only their hashes.
    pub(crate) fn files(&self) -> impl FnMut(&str) -> Option<Vec<u8>> {
        let mut pack = match &self.origin {
            Origin::File(vfs, path) => vfs.open(path).ok().and_then(|file| Pack::new(file).ok()),
            Origin::Mod(_) => None,
        };
        move |path| match &self.origin {
            Origin::File(..) => pack.as_mut()?.file(path).ok(),
            Origin::Mod(summary) => summary.file(path)?.read().ok(),
        }
    }
}

fn release(open: &OpenMod) -> Release {
    release_of(&open.analysis, open.analysis.summary.shipped())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The packs and the manifests.
fn releases_in(vfs: &dyn Vfs, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = entries_in(vfs, folder);
    found.retain(|path| game_file::is_pack(vfs, path) || name_of(path).ends_with(".manifest.json"));
    if depth > 0 {
        for inner in folders_in(vfs, folder) {
            found.extend(releases_in(vfs, &inner, depth - 1));
        }
    }
    found
}

/// Of the releases of `new` among `paths`, the latest that is not just what `new` is now. A pack
/// says more than its manifest.
fn latest(vfs: &dyn Vfs, paths: Vec<PathBuf>, new: &OpenMod) -> Result<PathBuf> {
    let now = release(new).manifest;
    let is_decimal = new.analysis.summary.schema().is_some_and(|it| it.settings.decimal_version);

    let manifests =
        paths.into_iter().filter_map(|path| Some((manifest_of(vfs, &path).ok()?, path)));
    let of_this_mod = manifests.filter(|(manifest, _)| manifest.name == now.name);
    let latest = of_this_mod.max_by(|(a, path_a), (b, path_b)| {
        let [version_a, version_b] = [a, b].map(|it| it.version.as_deref().unwrap_or_default());
        let by_change = (a.hash != now.hash).cmp(&(b.hash != now.hash));
        let by_kind = game_file::is_pack(vfs, path_a).cmp(&game_file::is_pack(vfs, path_b));
        by_change.then(version_order(version_a, version_b, is_decimal)).then(by_kind)
    });

    let none = || format!("that has no pack and no manifest of `{}`", now.name);
    latest.map(|(_, path)| path).ok_or_else(none)
}
