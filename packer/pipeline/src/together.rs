//! `check` of mods that are packs already, and of several mods as one load order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::junk::MARKER;
use modpacker_analysis::packs::{self, is_mod};
use modpacker_analysis::together::{self, Found, Member};
use modpacker_analysis::{
    Checked, Error, Finding, IoContext, NamedGame, Options, Summary, Verdict, Vfs, game_file,
};
use modpacker_format::Layer;
use modpacker_format::internal::{LayerExt, folder_order};

use crate::checking::{Aborted, open_workspace};
use crate::disk::DiskVfs;
use crate::observer::Observer;
use crate::run::{Outcome, run};

/// The mods that are checked, each with its pack if it is one.
#[derive(Default)]
struct Mods {
    outcomes: Vec<Result<Outcome, Aborted>>,
    packs: Vec<Option<(Layer, PathBuf)>>,
}

/// Each of `paths` is a mod's folder, a repository, a pack or a folder of packs. A pack is checked
/// by loading it. With `as_one_order`, all are loaded together.
pub fn check_all(
    paths: &[PathBuf],
    options: &Options,
    as_one_order: bool,
    observer: &dyn Observer,
) -> Vec<Result<Outcome, Aborted>> {
    let mut mods = Mods::of(paths, options, observer);
    match mods.load(options, as_one_order, observer) {
        Ok((positions, _, found)) => {
            let mut findings = vec![Vec::new(); positions.len()];
            found.into_iter().for_each(|(member, finding)| findings[member].push(finding));
            for (position, findings) in positions.into_iter().zip(findings) {
                let outcome = mods.outcomes[position].as_mut().ok().expect("it is a member");
                outcome.checked.verdict.report(findings);
            }
        }
        Err(error) => {
            // A pack is checked only by loading it.
            let mut packs = mods.packs.iter();
            mods.outcomes
                .retain(|outcome| packs.next().is_some_and(Option::is_none) || outcome.is_err());
            mods.outcomes.push(Err(Aborted { folder: paths[0].clone(), checked: None, error }))
        }
    }
    mods.outcomes
}

/// What is wrong with the mods at `paths` as one load order, as seen from the folder `root`.
pub fn together_with(
    paths: &[PathBuf],
    root: &Path,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Vec<Finding>, Error> {
    let mods = Mods::of(paths, options, observer);
    let (_, members, found) = mods.load(options, true, observer)?;
    mods.outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))?;
    Ok(together::seen_from(root, found, &members))
}

impl Mods {
    fn of(paths: &[PathBuf], options: &Options, observer: &dyn Observer) -> Self {
        let mut mods = Self::default();
        let packs = Vec::from_iter(paths.iter().map(|path| (path, packs_at(path, options))));
        // Folders that stand together are checked in one run, which finds two with one name.
        for group in packs.chunk_by(|(_, a), (_, b)| a.is_empty() && b.is_empty()) {
            let (path, packs) = &group[0];
            let folders = if packs.is_empty() {
                group.iter().map(|(path, _)| path.to_path_buf()).collect()
            } else {
                packs::folders_with_config(&DiskVfs, path)
            };
            mods.add_packs(packs, options);
            mods.add_folders(&folders, options, observer);
        }
        mods
    }

    fn add_folders(&mut self, folders: &[PathBuf], options: &Options, observer: &dyn Observer) {
        if !folders.is_empty() {
            self.outcomes.extend(run(folders, options, None, observer));
            self.packs.resize(self.outcomes.len(), None);
        }
    }

    /// In the order in which a game takes those of a folder.
    fn add_packs(&mut self, paths: &[PathBuf], options: &Options) {
        let mut opened = Vec::new();
        for path in paths {
            match open_pack(path) {
                Ok(pack) => opened.push((path, pack)),
                Err(error) => {
                    self.packs.push(None);
                    self.outcomes.push(Err(Aborted { folder: path.clone(), checked: None, error }));
                }
            }
        }

        opened.sort_by(|(_, a), (_, b)| folder_order(&a.0, &b.0));
        for (path, pack) in opened {
            self.outcomes.push(Ok(outcome_of(&pack.0, path, options)));
            self.packs.push(Some(pack));
        }
    }

    /// Gives the position of each mod that is loaded, those mods, and what is wrong with them.
    fn load(
        &self,
        options: &Options,
        as_one_order: bool,
        observer: &dyn Observer,
    ) -> Result<(Vec<usize>, Vec<Member>, Found), Error> {
        let (mut positions, mut members) = (Vec::new(), Vec::new());
        for (position, (outcome, pack)) in self.outcomes.iter().zip(&self.packs).enumerate() {
            members.push(match (outcome, pack) {
                (_, Some((layer, path))) => Member::of_pack(layer.clone(), path),
                (Ok(Outcome { checked, .. }), None)
                    if as_one_order && checked.summary.game.is_some() =>
                {
                    Member::of_folder(checked.analysis()?)?
                }
                _ => continue,
            });
            positions.push(position);
        }

        let game = self.game(options, observer)?;
        let found = together::check(&members, game.as_ref(), as_one_order, &options.games)?;
        Ok((positions, members, found))
    }

    /// The one that the packs are tried on, unless it is among them. A folder knows its own.
    fn game(&self, options: &Options, observer: &dyn Observer) -> Result<Option<Layer>, Error> {
        let Some((layer, path)) =
            self.packs.iter().flatten().min_by_key(|(it, _)| !is_mod(it.needs()))
        else {
            return Ok(None);
        };
        let game = match &options.game {
            Some(NamedGame::Path(game)) => Some(game.clone()),
            _ => layer.needs().base.as_ref().and_then(|_| packs::game_of(&DiskVfs, layer, path)),
        };

        match game {
            Some(game) if game_file::is_pack(&DiskVfs, &game) => Ok(Some(open_pack(&game)?.0)),
            Some(game) => game_from_sources(&game, options, observer).map(Some),
            None => Ok(None),
        }
    }
}

/// `path` is the game's folder, or its game file.
fn game_from_sources(
    path: &Path,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Layer, Error> {
    let real = DiskVfs.real_path(path).context("open `--game`", path)?;
    let (folder, game) = match real.parent() {
        Some(folder) if real.is_file() => (folder, options.game.clone()),
        _ => (&*real, None),
    };

    let analysis =
        open_workspace(folder, &Options { game, ..options.clone() })?.analyze(observer)?;
    match analysis.summary.verdict.first_error() {
        Some(first) => Err(Error::has_errors(folder, first)),
        None => analysis.layer(),
    }
}

/// Empty unless `path` is a pack, or a folder that has packs and is no mod.
fn packs_at(path: &Path, options: &Options) -> Vec<PathBuf> {
    if game_file::is_pack(&DiskVfs, path) {
        return vec![path.into()];
    }

    let found = packs::packs_in(&DiskVfs, path);
    let is_no_mod =
        || path.join(MARKER).exists() || !packs::has_sources(&DiskVfs, &options.games, path);
    if !found.is_empty() && is_no_mod() { found } else { Vec::new() }
}

/// With its real path.
fn open_pack(path: &Path) -> Result<(Layer, PathBuf), Error> {
    let real = DiskVfs.real_path(path).context("open", path)?;
    let layer = packs::open_layer(&(Arc::new(DiskVfs) as Arc<dyn Vfs>), &real);
    Ok((layer.map_err(|error| Error::reading(path, error))?, real))
}

fn outcome_of(layer: &Layer, path: &Path, options: &Options) -> Outcome {
    let mut summary = Summary::default();
    summary.folder =
        path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")).into();
    summary.name = layer.name().into();
    summary.version = layer.version().map(String::from);
    summary.verdict = Verdict::denying_warnings(options.deny_warnings);
    Outcome { checked: Checked::unread(summary.into()), written: None }
}
