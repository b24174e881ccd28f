//! One mod's files over time, and what has been learnt of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::schema::Schema;
use modpacker_core::{Content, Game, Memo};
use modpacker_format::{Hash, ModPath, internal};
use serde::{Deserialize, Serialize};

use crate::atlas::{self, AtlasCache};
use crate::baseline::Baseline;
use crate::compile::Compilation;
use crate::config::Config;
use crate::depends::Surroundings;
use crate::digest::Digest;
use crate::file_cache::FileCache;
use crate::file_ids::FileIds;
use crate::game_file::OwnGame;
use crate::game_folder::Suspect;
use crate::judge::ProbedMod;
use crate::kept_tables::KeptTables;
use crate::listing::Listing;
use crate::nested::Nesting;
use crate::outline::{Outline, Saved};
use crate::prober::Prober;
use crate::recognise::{Recogniser, Scores};
use crate::rules::UNKNOWN_GAME;
use crate::scan::Found;
use crate::{
    Analysis, Checked, Error, Facts, IoContext, MemoryVfs, NamedGame, Options, Place, Progress,
    Purpose, Summary, Verdict, Vfs, executables, exports, identity, translated_release,
    unread_tables,
};

/// To save more would take as much memory again as they do themselves.
const MAX_CACHED_FINDINGS: usize = 30_000;

/// It lists the folder once, and again only after [`Self::refresh`].
pub struct Workspace {
    /// The unsaved text, over the files.
    vfs: Arc<MemoryVfs>,
    folder: PathBuf,
    root: PathBuf,
    /// The folder's own name.
    name: String,
    stand_in: StandIn,
    is_in_zip: bool,
    options: Options,
    listing: Option<(Listing, Baseline)>,
    /// With whether they were listed since the last refresh.
    surroundings: Option<(Arc<Surroundings>, bool)>,
    ids: FileIds,
    cache: Cache,
    memo: Memo,
    /// Covers all that a parse may depend on, besides its own file.
    memo_key: Option<Hash>,
}

/// What counts where a mod in a zip does not say.
#[derive(Default)]
pub(crate) struct StandIn {
    pub version: Option<String>,
    pub config: Option<Config>,
}

/// What is worth keeping from one run to the next.
#[derive(Default, Serialize, Deserialize)]
struct Cache {
    facts: FileCache<Facts>,
    scores: FileCache<Scores>,
    atlases: AtlasCache,
    /// Under its [`Summary::key`].
    #[serde(skip)]
    outline: Option<(Hash, Arc<Outline>)>,
}

impl Workspace {
    pub fn open(vfs: Arc<dyn Vfs>, folder: &Path, options: Options) -> Result<Self, Error> {
        identity::refuse_zip(&*vfs, folder)?;
        let root = vfs.real_path(folder).context("open the mod", folder)?;
        if !vfs.is_dir(&root) {
            return Err(identity::not_a_folder(&*vfs, &options.games, folder));
        }
        if let Some(NamedGame::Path(path)) = &options.game {
            vfs.metadata(path).context("open `--game`", path)?;
        }
        let name = folder.file_name().filter(|_| vfs.is_link(folder)).or(root.file_name());
        Ok(Self {
            name: name.unwrap_or_default().to_string_lossy().into(),
            vfs: Arc::new(MemoryVfs::over(vfs)),
            folder: folder.into(),
            root,
            stand_in: StandIn::default(),
            is_in_zip: false,
            options,
            listing: None,
            surroundings: None,
            ids: FileIds::default(),
            cache: Cache::default(),
            memo: Memo::default(),
            memo_key: None,
        })
    }

    /// `folder` is its path by way of the zip, as that was named.
    pub(crate) fn in_zip(self, folder: PathBuf, name: String, stand_in: StandIn) -> Self {
        Self { folder, name, stand_in, is_in_zip: true, ..self }
    }

    /// The mod's folder with nothing read of it.
    pub fn unread(&self) -> Summary {
        let (folder, root, name) = (self.folder.clone(), self.root.clone(), self.name.clone());
        let (games, version) = (self.options.games.clone(), self.stand_in.version.clone());
        let roots = vec![root.clone()];
        Summary { folder, roots, root, name, version, games, ..Summary::default() }
    }

    /// Files may have changed, come or gone.
    pub fn refresh(&mut self) {
        self.listing = None;
        self.cache.facts.expire();
        self.cache.scores.expire();
        if let Some((_, is_current)) = &mut self.surroundings {
            *is_current = false;
        }
    }

    pub(crate) fn set_game(&mut self, game: Arc<dyn Game>) {
        self.options.game = Some(NamedGame::Known(game));
        self.refresh();
    }

    /// Has `bytes` stand in for the file at `path`, which leads from the mod's folder or is a real
    /// path. The file need not exist.
    pub fn set_unsaved(&mut self, path: &Path, bytes: &[u8]) {
        let path = self.root.join(path);
        Arc::make_mut(&mut self.vfs).insert(&path, bytes);
        self.list_again(path);
    }

    /// Goes back to the saved file.
    pub fn discard_unsaved(&mut self, path: &Path) {
        let path = self.root.join(path);
        Arc::make_mut(&mut self.vfs).forget(&path);
        self.list_again(path);
    }

    /// Brings the listing up to date with the file at the real `path`.
    fn list_again(&mut self, path: PathBuf) {
        let mut is_listed = false;
        if let (Some((listing, _)), Ok(metadata)) = (&mut self.listing, self.vfs.metadata(&path))
            && !metadata.is_dir()
            && listing.game_path.as_ref().and_then(|it| self.vfs.real_path(it).ok()).as_ref()
                != Some(&path)
        {
            for file in listing.scan.files.iter_mut().filter(|file| file.source == path) {
                *file = Found::new(file.path.clone(), path.clone(), metadata);
                self.cache.facts.expire_file(file);
                self.cache.scores.expire_file(file);
                is_listed = true;
            }
        }
        // The config and the game file are read with the listing.
        if !is_listed {
            self.refresh();
        }
    }

    /// The analysis that the mod would have after `change`, which is then taken back.
    pub(crate) fn trying(
        &mut self,
        change: impl FnOnce(&mut MemoryVfs),
    ) -> Result<Arc<Analysis>, Error> {
        let real = self.vfs.clone();
        change(Arc::make_mut(&mut self.vfs));
        self.refresh();
        let analysis = self.analyze(&crate::Silent);
        self.vfs = real;
        self.refresh();
        analysis
    }

    pub(crate) fn vfs(&self) -> &dyn Vfs {
        &*self.vfs
    }

    /// What [`Self::restored`] takes. It suits only this very build of modpacker, and these games.
    pub fn save(&self) -> Vec<u8> {
        let outline = self.cache.outline.as_ref().map(|(key, outline)| (key, outline.saved()));
        postcard::to_stdvec(&(&self.cache, outline)).expect("all of the cache has a length")
    }

    /// What cannot be read is passed over.
    #[must_use]
    pub fn restored(mut self, saved: &[u8]) -> Self {
        if let Ok((cache, outline)) = postcard::from_bytes::<(Cache, Option<(Hash, Saved)>)>(saved)
        {
            self.cache = cache;
            self.cache.outline = outline
                .and_then(|(key, saved)| Some((key, saved.restore(&self.options.games)?.into())));
        }
        self
    }

    /// Where nothing has changed, and only findings are asked for, no file is read.
    pub fn check(&mut self, progress: &dyn Progress) -> Result<Checked, Error> {
        self.check_for_release(&KeptTables::default(), progress)
    }

    /// The same, without reading those of the last release's `tables` that have not changed.
    pub fn check_for_release(
        &mut self,
        tables: &KeptTables,
        progress: &dyn Progress,
    ) -> Result<Checked, Error> {
        let probed = self.probe_files(progress)?;
        if let Some(language) = &self.options.language {
            let Options { purpose, version, .. } = &self.options;
            let release = translated_release::read(
                probed,
                language,
                (*purpose, progress),
                version.as_deref(),
            );
            return release.map(Checked::of);
        }
        if let Some((key, outline)) = &self.cache.outline
            && Some(*key) == probed.summary.key
            && !self.options.purpose.keeps_index()
        {
            return probed
                .judge(outline, None, self.options.version.as_deref())
                .map(Checked::unread);
        }
        self.compile(probed, tables, progress).map(Checked::of)
    }

    pub fn analyze(&mut self, progress: &dyn Progress) -> Result<Arc<Analysis>, Error> {
        self.check(progress)?.analysis()
    }

    /// The files that had to be parsed since this was last asked, if the workspace keeps its parses.
    pub fn take_parsed<'a>(&self, summary: &'a Summary) -> Vec<&'a ModPath> {
        let parsed = self.memo.take_parsed();
        summary
            .files
            .iter()
            .filter(|file| parsed.contains(&file.id))
            .map(|file| &file.path)
            .collect()
    }

    pub(crate) fn probe_files(&mut self, progress: &dyn Progress) -> Result<ProbedMod, Error> {
        progress.begin_step("list");
        let mut summary = self.unread();
        let (vfs, Options { games, .. }) = (&*self.vfs, &self.options);
        let (listing, baseline) = self.listing.get_or_insert_with(|| {
            let (named, stand_in) = (self.options.game.as_ref(), self.stand_in.config.as_ref());
            let mut listing = Listing::with_config(vfs, games, &self.root, named, stand_in);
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
        let nesting =
            (!has_config && !has_any_layout && game_path.is_none()).then(|| Nesting::of(&scan));
        let mut wrong_folder = None;
        if !has_any_layout && game_path.is_none() {
            let root = &self.root;
            wrong_folder = Suspect { vfs, games, root, scan: &scan, has_config }.finding();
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
            if config.depends.is_empty() {
                findings.extend(own.iter().flat_map(|own| own.unmatched(&paths)));
            }
            findings.extend(unread_tables::findings(vfs, &*game, &scan.files));
            let prober = Prober {
                vfs: self.vfs.clone(),
                cache: &mut self.cache.facts,
                ids: &mut self.ids,
                progress,
            };
            summary.files = prober.run(scan.files, settings.decode_pictures, &mut findings)?;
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
        if let Some(game_file) = summary.game.as_ref().and_then(|it| it.schema().game_file.as_ref())
        {
            let name = summary.config.name.as_ref().map_or(&summary.name, |name| &name.value);
            let of_mod = (name.as_str(), summary.root.as_path(), &mut summary.files);
            let (vfs, cache) = (self.vfs.clone(), &mut self.cache.atlases);
            summary.sprites = atlas::build(game_file, of_mod, vfs, cache, &mut findings)?;
        }
        if !summary.sprites.frames.is_empty() {
            let ids = self.ids.assign(&Vec::from_iter(summary.files.iter().map(|file| &file.path)));
            summary.files.iter_mut().zip(ids).for_each(|(file, id)| file.id = id);
        }
        if let Some(game) = summary.game.clone() {
            let surroundings = self.surroundings(game, own.as_ref(), &summary)?;
            let with_config = |key| Digest::default().add((key, &summary.config.origins)).hash();
            summary.key_of_setup = surroundings.key().map(with_config);
            summary.key = summary.key_of_setup.map(|key| {
                let mut digest = Digest::default();
                digest.add((key, &summary.left_out));
                for file in &summary.files {
                    digest.add((&file.path, file.facts.hash));
                }
                digest.hash()
            });
            summary.surroundings = Some(surroundings);
        }
        Ok(ProbedMod { summary, findings, nesting })
    }

    fn surroundings(
        &mut self,
        game: Arc<dyn Game>,
        own: Option<&OwnGame>,
        summary: &Summary,
    ) -> Result<Arc<Surroundings>, Error> {
        let old = self.surroundings.take();
        let surroundings = match old {
            Some((old, true)) if old.is_for(&game) => old,
            _ => {
                let real = |base: &PathBuf| self.vfs.real_path(base).context("open `--base`", base);
                let base = self.options.base.as_ref().map(real).transpose()?;
                let new = Surroundings::list(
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
        self.surroundings = Some((surroundings.clone(), true));
        Ok(surroundings)
    }

    fn compile(
        &mut self,
        probed: ProbedMod,
        tables: &KeptTables,
        progress: &dyn Progress,
    ) -> Result<Analysis, Error> {
        let summary = &probed.summary;
        let compilation =
            Compilation { progress, ..Compilation::of(summary, self.options.purpose) };
        let compiled = if self.options.purpose.keeps_parses() {
            let key = Some(memo_key(summary));
            if key != self.memo_key {
                self.memo.clear();
                self.memo_key = key;
            }
            Compilation { memo: Some(&self.memo), ..compilation }.run()
        } else {
            tables.compile(compilation)
        };
        match compiled {
            Ok(_) | Err(Error::Cancelled) => self.memo.drop_unused_parts(),
            // A file could not be read, so what was made of it is not true.
            Err(_) => self.memo.clear(),
        }
        let (outline, model) = compiled?;
        let outline = Arc::new(outline);
        let is_small = outline.findings.len() <= MAX_CACHED_FINDINGS;
        self.cache.outline = None;
        // Its JSON would need the records.
        if is_small && summary.schema().and_then(Schema::json_folder).is_none() {
            self.cache.outline = summary.key.map(|key| (key, outline.clone()));
        }

        // An editor makes no release.
        let to_export = if self.options.purpose == Purpose::Edit { None } else { Some(&model) };
        let summary = probed.judge(&outline, to_export, self.options.version.as_deref())?;
        Ok(Analysis { summary, model })
    }
}

/// The surroundings are not in it: new ones clear the memo by themselves.
fn memo_key(summary: &Summary) -> Hash {
    let mut digest = Digest::default();
    digest.add((&summary.config.origins, &summary.left_out));
    for file in &summary.files {
        let facts = &file.facts;
        digest.add((file.id, &file.path));
        if facts.content == Content::Text || modpacker_tables::is_table_file(&file.path) {
            digest.add(internal::serialize(&(facts.damage, facts.content == Content::Text)));
        } else {
            digest.add(facts.hash);
        }
    }
    digest.hash()
}
