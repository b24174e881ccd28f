//! A zip, read as if it were a folder of the same path. Nothing of it is written anywhere.

mod locate;
mod title;
mod unzip;

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::{CodePage, Registry};

use self::title::Title;
pub use self::unzip::{Limits, Names, UPDATE_COMMENT, unzip};
use crate::config::{Config, NamedGame, Setting};
use crate::vfs::{paths_in, zip_around};
use crate::workspace::ZipDefaults;
use crate::{Error, IoContext, MemoryVfs, Options, Place, Progress, Summary, Vfs, Workspace};

/// All of it is held in memory.
const LIMITS: Limits = Limits {
    bytes: 1_000_000_000,
    files: 100_000,
    advice: "extract it, and give the folder instead",
};

pub struct ZipFolder {
    vfs: Arc<dyn Vfs>,
    /// As it was named, and its real path.
    path: PathBuf,
    root: PathBuf,
    /// Its name, without `.zip`.
    stem: String,
    /// The folder in it that was named, as in `mods.zip/Bog`.
    named: Option<PathBuf>,
}

/// What another release of the same mod tells of a zip, which has no config.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub name: &'a str,
    pub summary: Option<&'a Summary>,
    pub encoding: Option<CodePage>,
}

impl ZipFolder {
    /// `None` unless `path` is a zip, or leads into one.
    pub fn open(
        vfs: Arc<dyn Vfs>,
        path: &Path,
        names: Names,
        progress: &dyn Progress,
    ) -> Result<Option<Self>, Error> {
        let Some((zip, inner)) = zip_around(&*vfs, path) else { return Ok(None) };
        let root = vfs.real_path(zip).context("open", zip)?;
        let mut file = BufReader::new(vfs.open(zip).context("open", zip)?);
        let refusal = |why: &str| Error::Input(format!("cannot read `{}`: {why}", zip.display()));

        let mut files = MemoryVfs::over(vfs);
        unzip(&mut file, &root, &mut files, (LIMITS, names), progress)
            .map_err(|why| refusal(&why))?;
        if !files.is_dir(&root) {
            return Err(refusal(
                "this zip holds no files; if its release has only records, give the pack",
            ));
        }

        let mut named = None;
        if !inner.as_os_str().is_empty() {
            if !files.is_dir(&root.join(inner)) {
                return Err(refusal(&format!("this zip has no folder `{}`", inner.display())));
            }
            named = Some(root.join(inner));
        }

        let stem = zip.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Some(Self { vfs: Arc::new(files), path: zip.into(), root, stem, named }))
    }

    /// One that is unpacked already, into a `folder` of its name.
    pub fn unpacked(vfs: Arc<dyn Vfs>, folder: &Path) -> Self {
        let stem = folder.file_name().unwrap_or_default().to_string_lossy().into();
        Self { vfs, path: folder.into(), root: folder.into(), stem, named: None }
    }

    /// How many files it holds, or the folder in it that was named.
    pub fn count_files(&self) -> usize {
        let mut folders = vec![self.named.as_ref().unwrap_or(&self.root).clone()];
        let mut count = 0;
        while let Some(folder) = folders.pop() {
            for path in paths_in(&*self.vfs, &folder, |_| true) {
                if self.vfs.is_dir(&path) {
                    folders.push(path);
                } else {
                    count += 1;
                }
            }
        }
        count
    }

    /// The real paths of its mods. There is at least one folder, which may prove to be none.
    pub fn mods(&self, games: &Registry) -> Vec<PathBuf> {
        match &self.named {
            Some(folder) => vec![folder.clone()],
            None => locate::mods(&*self.vfs, games, &self.root, &self.stem),
        }
    }

    /// The folder that is another release of the mod which has this name, and ships `paths`.
    pub fn folder_like(&self, games: &Registry, name: &str, paths: &[&str]) -> Option<PathBuf> {
        let mods = self.mods(games);
        let shared = |folder: &PathBuf| {
            paths.iter().filter(|path| self.vfs.is_file(&folder.join(path))).count()
        };
        let has_its_name = |folder: &PathBuf| self.title(folder).name.eq_ignore_ascii_case(name);

        let mut folders = mods.clone();
        if self.named.is_none() && !mods.iter().any(|folder| self.is_described(folder)) {
            let above = mods.iter().flat_map(|folder| folder.ancestors());
            folders.extend(above.filter(|it| it.starts_with(&self.root)).map(PathBuf::from));
            folders.extend(locate::wrappers(&*self.vfs, &self.root));
        }

        // Of those that fit equally well, the first counts.
        let fits = folders.into_iter().rev().map(|it| ((shared(&it), has_its_name(&it)), it));
        let fitting = fits.filter(|((shared, has_name), _)| *has_name || shared * 2 > paths.len());
        fitting.max_by_key(|(fit, _)| *fit).map(|(_, folder)| folder)
    }

    /// Whether both the zip and its `folder` are called after another mod than `name`.
    pub fn is_named_otherwise(&self, folder: &Path, name: &str) -> bool {
        let own = self.title(folder).name;
        folder != self.root && self.stem.starts_with(&own) && !own.eq_ignore_ascii_case(name)
    }

    /// Whether the mod in `folder` has a config or a game file, as a zip of its sources does.
    pub fn is_described(&self, folder: &Path) -> bool {
        locate::is_described(&*self.vfs, &self.root, folder)
    }

    /// The workspace of one of its [mods](Self::mods).
    pub fn workspace(
        &self,
        folder: &Path,
        options: Options,
        known: Option<Known>,
    ) -> Result<Workspace, Error> {
        let Title { mut name, mut version } = self.title(folder);
        let mut config = None;
        if let Some(known) = known
            && !self.is_described(folder)
        {
            // The number in `Act 2.zip` is no version if the mod is called `Act 2`.
            if self.stem.starts_with(known.name) {
                version = Title::of_folder(known.name, &self.stem).version;
            }
            name = known.name.into();
            config = match (known.summary, known.encoding) {
                (Some(summary), _) => Some(config_for_reading(summary)),
                (None, None) => None,
                (None, encoding) => Some(Config { encoding, ..Config::default() }),
            };
        }

        let mut shown = self.path.clone();
        shown.extend(folder.strip_prefix(&self.root).unwrap_or(folder));
        let workspace = Workspace::open(self.vfs.clone(), folder, options)?;
        Ok(workspace.in_zip(shown, name, ZipDefaults { version, config }))
    }

    fn title(&self, folder: &Path) -> Title {
        match folder.file_name() {
            Some(name) if folder != self.root => {
                Title::of_folder(&name.to_string_lossy(), &self.stem)
            }
            _ => Title::of_zip(&self.stem),
        }
    }
}

/// The settings that decide what a mod's files mean, without those that pick the files.
fn config_for_reading(summary: &Summary) -> Config {
    let own = summary.config.clone();
    let game_file = summary.game_file.as_ref().map(|(path, _)| NamedGame::Path(path.clone()));
    let game = game_file.or_else(|| summary.game.clone().map(NamedGame::Known));
    Config {
        name: None,
        version: None,
        game: own.game.clone().or(game.map(|value| Setting { value, at: Place::file(".") })),
        exclude: Vec::new(),
        includes: Vec::new(),
        workshop: None,
        ..own
    }
}
