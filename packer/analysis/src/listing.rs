//! What a mod's folder holds, before any file of the mod is read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::{Game, Registry};
use modpacker_format::Hash;

use crate::config::{self, Config, NamedGame, Setting};
use crate::digest::Digest;
use crate::file_cache::FileCache;
use crate::game_file::{self, Fault, OwnGame};
use crate::junk::{BASELINE, CONFIG, JOURNAL};
use crate::recognise::{Recogniser, Scores};
use crate::rules::{self, BAD_CONFIG, UNFINISHED_CHANGE};
use crate::scan::{Scan, scan};
use crate::{Error, Finding, IoContext, Place, Vfs, art_sources, packs};

#[derive(Clone)]
pub(crate) struct Listing {
    pub config: Config,
    /// The folder has a config of its own.
    pub has_config: bool,
    /// The game that is named, or whose game file stands in the folder.
    pub game: Option<Arc<dyn Game>>,
    pub own: Option<OwnGame>,
    /// The game file, whether or not it could be loaded.
    pub game_path: Option<PathBuf>,
    pub scan: Scan,
    pub findings: Vec<Finding>,
}

impl Listing {
    /// `root` must be a real path. `named` overrides the config's game.
    pub(crate) fn of(
        vfs: &dyn Vfs,
        games: &Registry,
        root: &Path,
        named: Option<&NamedGame>,
    ) -> Self {
        Self::with_config(vfs, games, root, named, None)
    }

    /// A config that is `given` takes the place of the folder's own.
    pub(crate) fn with_config(
        vfs: &dyn Vfs,
        games: &Registry,
        root: &Path,
        named: Option<&NamedGame>,
        given: Option<&Config>,
    ) -> Self {
        let mut findings = Vec::new();
        let mut config =
            given.cloned().unwrap_or_else(|| config::load(vfs, games, root, &mut findings));
        packs::locate(vfs, root, &mut config, named);
        if let (None, None, Some(title)) = (named, &config.game, &config.game_title) {
            findings.push(unknown_title(title, games));
        }
        let mut scan = scan(vfs, root, &config, &mut findings);
        let has_config = given.is_some() || config::find(vfs, root).is_some();

        let of_config = if named.is_none() { config.game.as_ref() } else { None };
        let named = named.or(of_config.map(|setting| &setting.value)).cloned();
        let (mut game, mut own, mut game_path) = (None, None, None);
        match named.or_else(|| game_file::find(vfs, root).map(NamedGame::Path)) {
            Some(NamedGame::Known(known)) => game = Some(known),
            Some(NamedGame::Path(path)) => {
                match game_file::load(vfs, games, &path, root) {
                    Ok(loaded) => {
                        scan.leave_out(&loaded.source, "it is stored in the pack");
                        (game, own) = (Some(loaded.game.clone()), Some(loaded));
                    }
                    Err(Fault::Mistakes(mistakes)) => findings.extend(mistakes),
                    Err(Fault::Unusable(why)) => {
                        let at = of_config.map_or_else(|| Place::file("."), |it| it.at.clone());
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        findings
                            .push(BAD_CONFIG.at(at, format!("`{name}` cannot be the game: {why}")));
                    }
                }
                game_path = Some(path);
            }
            None => {}
        }

        if let Some(game) = &game {
            let is_mod = own.as_ref().is_some_and(|own| own.base.is_some());
            art_sources::add_art_sources(vfs, (game.schema(), is_mod), &mut scan, &mut findings);
        }

        // A game file with mistakes has no rules yet.
        if game.is_some() || game_path.is_none() {
            let own = game.iter().flat_map(|game| game.rules());
            let known = Vec::from_iter(
                rules::every(games).map(|(rule, _)| rule).chain(own).map(|rule| rule.name),
            );
            for Setting { value: name, at } in &config.other_rules {
                if !known.contains(&name.as_str()) {
                    findings.push(config::unknown("rule", name, at.clone(), &known));
                }
            }
        }

        let inner = scan.left_out.iter().filter_map(|left| left.path.split_once('/'));
        if !has_config && inner.filter(|(_, name)| *name == CONFIG).count() > 1 {
            let finding = BAD_CONFIG.at(Place::file("."), "this folder holds several mods");
            findings.push(finding.help(format!(
                "name one of them, or put `members = [\"*\"]` into a {CONFIG} here"
            )));
        }

        if vfs.is_file(&root.join(JOURNAL)) {
            let message = "a `rename` or a `check --fix` has changed only some of its files";
            let help = "if it was stopped, run it again: it first takes back what it had changed";
            findings.push(UNFINISHED_CHANGE.at(Place::file("."), message).option_help(help));
        }
        Self { config, has_config, game, own, game_path, scan, findings }
    }

    pub(crate) fn game(
        &self,
        recogniser: Recogniser,
        cache: &mut FileCache<Scores>,
    ) -> Option<Arc<dyn Game>> {
        if self.game.is_some() || self.game_path.is_some() {
            return self.game.clone();
        }
        recogniser.game(&self.scan.files, "", cache)
    }
}

fn unknown_title(title: &Setting<String>, games: &Registry) -> Finding {
    let variable = packs::PACK_FOLDERS;
    config::unknown("game", &title.value, title.at.clone(), &games.names())
        .help("for a game of your own, give the path of its game file")
        .help("for a mod, pack the game first")
        .option_help(format!(
            "if the game's pack is elsewhere, put that folder into `{variable}`, or give `--game` the pack"
        ))
}

/// The game of the mod in `folder`, if there is such a mod.
pub fn game_in(
    vfs: &dyn Vfs,
    games: &Registry,
    folder: &Path,
) -> Result<Option<Arc<dyn Game>>, Error> {
    let root = vfs.real_path(folder).context("open", folder)?;
    Ok(Listing::of(vfs, games, &root, None)
        .game(Recogniser { vfs, games }, &mut FileCache::default()))
}

pub struct GameOfMod {
    pub game: Option<Arc<dyn Game>>,
    /// The files that name the game and describe it.
    pub sources: Vec<PathBuf>,
}

/// The game that the mod in `folder` names. The mod's tables are not read.
pub fn named_game(
    vfs: &dyn Vfs,
    games: &Registry,
    folder: &Path,
    named: Option<&NamedGame>,
) -> Result<GameOfMod, Error> {
    let root = vfs.real_path(folder).context("open", folder)?;
    let Listing { game, game_path, config, findings, .. } = Listing::of(vfs, games, &root, named);
    if game.is_none()
        && let Some(first) = findings.first()
    {
        return Err(Error::has_errors(folder, first));
    }

    let configs = config.origins.iter().map(|(path, _)| root.join(path));
    Ok(GameOfMod { game, sources: configs.chain(game_path).collect() })
}

/// Whether a mod that had `folder`, a real path, in it would ship any file from there.
pub fn ships_anything(vfs: &dyn Vfs, folder: &Path) -> bool {
    !scan(vfs, folder, &Config::default(), &mut Vec::new()).files.is_empty()
}

/// Changes with nearly every edit to the mod in `folder` or to what it depends on, and is cheap.
pub fn fingerprint(
    vfs: &dyn Vfs,
    games: &Registry,
    folder: &Path,
    named: Option<&NamedGame>,
) -> Hash {
    let mut digest = Digest::default();
    let mut add = |path: &Path| {
        let touched = |path: &Path| vfs.metadata(path).ok().map(|file| file.touched);
        let Some(root) = vfs.real_path(path).ok().filter(|root| vfs.is_dir(root)) else {
            digest.add(touched(path));
            return Vec::new();
        };
        let Listing { config, scan, findings, game_path, .. } =
            Listing::of(vfs, games, &root, named);
        digest.add(game_path.as_deref().map(touched));
        digest.add((&config.origins, touched(&root.join(BASELINE))));
        for file in scan.files {
            digest.add((file.path, file.source, file.size, file.touched));
        }
        digest.add(findings.iter().map(|finding| &finding.message).collect::<Vec<_>>());
        let game = game_path.filter(|path| vfs.is_dir(path));
        config.dependency_paths().cloned().chain(game).collect()
    };

    let (mut waiting, mut seen) = (vec![folder.to_owned()], HashSet::new());
    while let Some(path) = waiting.pop() {
        if seen.insert(vfs.real_path(&path).ok()) {
            waiting.extend(add(&path));
        }
    }
    digest.hash()
}
