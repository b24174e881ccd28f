//! All that is done before the game reads a mod: it is listed and probed, and gets its atlases.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::Game;
use modpacker_core::schema::GameFile;
use modpacker_format::Hash;

use super::Workspace;
use crate::baseline::Baseline;
use crate::compile::{Compilation, with_context};
use crate::depends::Dependencies;
use crate::digest::Digest;
use crate::game_file::OwnGame;
use crate::game_folder::GameFolderCheck;
use crate::listing::Listing;
use crate::nested::Nesting;
use crate::probed_mod::ProbedMod;
use crate::prober::Prober;
use crate::recognise::Recogniser;
use crate::rules::UNKNOWN_GAME;
use crate::{
    Error, Finding, IoContext, Options, Place, Progress, Purpose, Summary, Verdict, Vfs, atlas,
    executables, exports, unread_tables,
};

impl Workspace {
    pub(crate) fn probe_files(&mut self, progress: &dyn Progress) -> Result<ProbedMod, Error> {
        progress.begin_step("list");
        let mut summary = self.unread();
        let (vfs, Options { games, .. }) = (&*self.vfs, &self.options);
        let (listing, baseline) = self.listing.get_or_insert_with(|| {
            let (named, zip_defaults) =
                (self.options.game.as_ref(), self.zip_defaults.config.as_ref());
            let mut listing = Listing::with_config(vfs, games, &self.root, named, zip_defaults);
            let baseline = if self.options.ignore_baseline {
                Baseline::default()
            } else {
                Baseline::load(vfs, &self.root, &mut listing.findings)
            };
            self.cache.scores.retain(&listing.scan.files);
            (listing, baseline)
        });
        let recogniser = Recogniser { vfs, games };
        summary.game = listing.game(recogniser, &mut self.cache.scores);
        summary.verdict = Verdict::new(
            listing.config.rules.clone(),
            baseline.clone(),
            self.options.deny_warnings,
        );

        let Listing { config, has_config, own, game_path, mut scan, mut findings, .. } =
            listing.clone();
        let has_any_layout = summary.schema().is_some_and(|schema| schema.settings.loads_any_file);
        let (mut wrong_folder, mut nesting) = (None, None);
        if !has_any_layout && game_path.is_none() {
            let root = &self.root;
            wrong_folder = GameFolderCheck { vfs, games, root, scan: &scan, has_config }.finding();
            if !has_config {
                nesting = Some(Nesting::of(&scan));
            }
        }
        let wrong_folder = wrong_folder
            .or_else(|| nesting.as_ref()?.by_layout(&scan, summary.game.as_deref(), recogniser));

        if let Some(finding) = wrong_folder {
            (summary.game, findings) = (None, vec![finding]);
        } else if let Some(game) = summary.game.clone() {
            let settings = &game.schema().settings;
            scan.exclude(&settings.exclude);
            if self.is_in_zip {
                // These are made again, and a table must not read them.
                scan.files.retain(|file| !exports::is_of_table(game.schema(), &file.path));
            }
            let paths: Vec<_> = scan.files.iter().map(|file| file.path.as_str()).collect();
            if config.depends.is_empty()
                && let Some(own) = &own
            {
                findings.extend(own.unmatched(&paths));
            }
            findings.extend(unread_tables::findings(vfs, &*game, &scan.files));
            let prober = Prober {
                vfs: self.vfs.clone(),
                cache: &mut self.cache.facts,
                ids: &mut self.ids,
                progress,
            };
            summary.files = prober.run(scan.files, settings.decode_pictures, &mut findings)?;
        } else if findings.is_empty() && self.is_in_zip {
            let message = "no file in it tells its game; for a game of your own, give its pack";
            let names = games.names().join(", ");
            let finding = UNKNOWN_GAME.at(Place::file("."), message);
            findings.push(finding.option_help(format!("`--game` names another game: {names}")));
        } else if findings.is_empty() {
            let finding = UNKNOWN_GAME
                .at(Place::file("."), "no file here looks like a file of one of the games");
            let names = games.names().join(", ");
            findings.push(
                finding
                    .help(format!(
                        "if this is the mod's folder, set `game` in modpacker.toml: {names}"
                    ))
                    .help("`game = \"files\"` packs a folder that has no tables")
                    .option_help(
                        "`--game` names a game too; for a game of your own, \
                         `modpacker new DIR --infer` describes its tables",
                    ),
            );
        }

        let built_on = game_path.iter().chain(config.dependency_paths());
        let described = own.as_ref().filter(|own| own.base.is_none());
        summary.game_file = described.map(|own| (own.source.clone(), own.shown.clone()));
        summary.built_on = built_on.filter_map(|path| vfs.real_path(path).ok()).collect();
        (summary.config, summary.roots, summary.left_out) = (config, scan.roots, scan.left_out);
        summary.left_out.sort_by(|a, b| a.path.cmp(&b.path));

        executables::mark(&mut summary);
        if let Some(game) = summary.game.clone() {
            let dependencies = self.dependencies(game.clone(), own.as_ref(), &summary)?;
            let with_config = |key| Digest::default().add((key, &summary.config.origins)).hash();
            summary.key_of_setup = dependencies.key().map(with_config);
            summary.dependencies = Some(dependencies);

            if let Some(game_file) = &game.schema().game_file {
                let unused = self.unused_pictures(&*game, game_file, &summary, progress)?;
                self.add_atlases(game_file, &unused, &mut summary, &mut findings)?;
            }
            summary.key = key_of_records(&summary);
        }
        Ok(ProbedMod { summary, findings, nesting })
    }

    /// Those that get no frames, because of `only_used`.
    fn unused_pictures(
        &mut self,
        game: &dyn Game,
        game_file: &GameFile,
        summary: &Summary,
        progress: &dyn Progress,
    ) -> Result<BTreeSet<String>, Error> {
        let paths = Vec::from_iter(summary.files.iter().map(|file| file.path.as_str()));
        let optional = atlas::optional_pictures(game_file, &paths);
        // An editor offers the frames that are not used yet.
        if optional.is_empty() || self.options.purpose == Purpose::Edit {
            return Ok(BTreeSet::new());
        }

        let key = key_of_records(summary);
        if let Some((known, unused)) = &self.cache.unused_pictures
            && Some(*known) == key
        {
            return Ok(unused.clone());
        }

        let dependencies = summary.dependencies.as_ref().expect("its game is known");
        let compilation = Compilation { progress, ..Compilation::of(summary, Purpose::Check) };
        let (unused, _) = with_context(dependencies.records(), compilation, |context, _| {
            atlas::unused_pictures(&optional, game, context)
        })?;
        self.cache.unused_pictures = key.map(|key| (key, unused.clone()));
        Ok(unused)
    }

    fn add_atlases(
        &mut self,
        game_file: &GameFile,
        unused: &BTreeSet<String>,
        summary: &mut Summary,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let name = summary.config.name.as_ref().map_or(&summary.name, |name| &name.value);
        let of_mod = (name.as_str(), summary.root.as_path(), &mut summary.files);
        let (vfs, cache) = (self.vfs.clone(), &mut self.cache.atlases);
        summary.sprites = atlas::build(game_file, of_mod, unused, vfs, cache, findings)?;

        // The pages need ids too.
        if !summary.sprites.frames.is_empty() {
            let ids = self.ids.assign(&Vec::from_iter(summary.files.iter().map(|file| &file.path)));
            for (file, id) in summary.files.iter_mut().zip(ids) {
                file.id = id;
            }
        }
        Ok(())
    }

    fn dependencies(
        &mut self,
        game: Arc<dyn Game>,
        own: Option<&OwnGame>,
        summary: &Summary,
    ) -> Result<Arc<Dependencies>, Error> {
        let old = self.dependencies.take();
        let dependencies = match old {
            Some((old, true)) if old.is_for(&game) => old,
            _ => {
                let real = |base: &PathBuf| self.vfs.real_path(base).context("open `--base`", base);
                let base = self.options.base.as_ref().map(real).transpose()?;
                if let Some(file) = self.options.base.as_ref().filter(|it| self.vfs.is_file(it)) {
                    let file = file.display();
                    return Err(Error::Usage(format!(
                        "`--base` takes the game's folder, and `{file}` is a file"
                    )));
                }

                let new = Dependencies::list(
                    self.vfs.clone(),
                    &self.options.games,
                    game,
                    &self.root,
                    &summary.config,
                    base.as_deref(),
                    own.and_then(|own| own.base.as_deref()),
                );
                match old {
                    Some((old, _)) if old.key().is_some_and(|key| Some(key) == new.key()) => old,
                    _ => {
                        self.memo_key = None;
                        Arc::new(new)
                    }
                }
            }
        };
        self.dependencies = Some((dependencies.clone(), true));
        Ok(dependencies)
    }
}

/// What [`Summary::key`] is for the files that it has now.
fn key_of_records(summary: &Summary) -> Option<Hash> {
    let mut digest = Digest::default();
    digest.add((summary.key_of_setup?, &summary.left_out));
    for file in &summary.files {
        digest.add((&file.path, file.facts.hash));
    }
    Some(digest.hash())
}
