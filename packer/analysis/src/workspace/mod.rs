//! One mod's files over time, and what has been learnt of them.

mod probing;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::schema::Schema;
use modpacker_core::{Content, Game, Memo};
use modpacker_format::{Hash, ModPath, internal};
use serde::{Deserialize, Serialize};

use crate::atlas::AtlasCache;
use crate::baseline::Baseline;
use crate::check_output::{CheckOutput, SavedOutput};
use crate::compile::Compilation;
use crate::config::Config;
use crate::depends::Dependencies;
use crate::digest::Digest;
use crate::file_cache::FileCache;
use crate::file_ids::FileIds;
use crate::kept_tables::KeptTables;
use crate::listing::Listing;
use crate::probed_mod::ProbedMod;
use crate::recognise::Scores;
use crate::scan::ScannedFile;
use crate::{
    Analysis, Checked, Error, Facts, IoContext, MemoryVfs, NamedGame, Options, Progress, Purpose,
    Summary, Vfs, identity, translated_release,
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
    zip_defaults: ZipDefaults,
    is_in_zip: bool,
    options: Options,
    listing: Option<(Listing, Baseline)>,
    /// With whether they were listed since the last refresh.
    dependencies: Option<(Arc<Dependencies>, bool)>,
    ids: FileIds,
    cache: Cache,
    memo: Memo,
    /// Covers all that a parse may depend on, besides its own file.
    memo_key: Option<Hash>,
}

/// What counts where a mod in a zip does not say.
#[derive(Default)]
pub(crate) struct ZipDefaults {
    pub version: Option<String>,
    pub config: Option<Config>,
}

/// What is worth keeping from one run to the next.
#[derive(Default, Serialize, Deserialize)]
struct Cache {
    facts: FileCache<Facts>,
    scores: FileCache<Scores>,
    atlases: AtlasCache,
    /// Under the [`Summary::key`] that the mod has without its pages.
    unused_pictures: Option<(Hash, BTreeSet<String>)>,
    /// Under its [`Summary::key`].
    #[serde(skip)]
    output: Option<(Hash, Arc<CheckOutput>)>,
}

impl Workspace {
    pub fn open(vfs: Arc<dyn Vfs>, folder: &Path, options: Options) -> Result<Self, Error> {
        identity::refuse_zip(&*vfs, folder)?;
        if folder == Path::new("last") && !vfs.is_dir(folder) {
            let why = "`last` stands for a release, and a mod is needed here: give its folder";
            return Err(Error::Usage(why.into()));
        }

        let root = vfs.real_path(folder).context("open the mod", folder)?;
        if !vfs.is_dir(&root) {
            return Err(identity::not_a_folder(&*vfs, &options.games, folder));
        }
        if let Some(NamedGame::Path(path)) = &options.game {
            vfs.metadata(path).context("open `--game`", path)?;
        }

        // A link gives the mod its own name, and not its target's.
        let of_link = if vfs.is_link(folder) { folder.file_name() } else { None };
        let name = of_link.or(root.file_name());
        Ok(Self {
            name: name.unwrap_or_default().to_string_lossy().into(),
            vfs: Arc::new(MemoryVfs::over(vfs)),
            folder: folder.into(),
            root,
            zip_defaults: ZipDefaults::default(),
            is_in_zip: false,
            options,
            listing: None,
            dependencies: None,
            ids: FileIds::default(),
            cache: Cache::default(),
            memo: Memo::default(),
            memo_key: None,
        })
    }

    /// `folder` is its path by way of the zip, as that was named.
    pub(crate) fn in_zip(self, folder: PathBuf, name: String, zip_defaults: ZipDefaults) -> Self {
        Self { folder, name, zip_defaults, is_in_zip: true, ..self }
    }

    /// The mod's folder with nothing read of it.
    pub fn unread(&self) -> Summary {
        let (folder, root, name) = (self.folder.clone(), self.root.clone(), self.name.clone());
        let (games, version) = (self.options.games.clone(), self.zip_defaults.version.clone());
        let roots = vec![root.clone()];
        Summary { folder, roots, root, name, version, games, ..Summary::default() }
    }

    /// Files may have changed, come or gone.
    pub fn refresh(&mut self) {
        self.listing = None;
        self.cache.facts.expire();
        self.cache.scores.expire();
        if let Some((_, is_current)) = &mut self.dependencies {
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
                *file = ScannedFile::new(file.path.clone(), path.clone(), metadata);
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
    pub(crate) fn analyze_with(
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
        let output = self.cache.output.as_ref().map(|(key, output)| (key, output.saved()));
        postcard::to_stdvec(&(&self.cache, output)).expect("all of the cache has a length")
    }

    /// What cannot be read is passed over.
    #[must_use]
    pub fn restored(mut self, saved: &[u8]) -> Self {
        if let Ok((cache, output)) =
            postcard::from_bytes::<(Cache, Option<(Hash, SavedOutput)>)>(saved)
        {
            self.cache = cache;
            self.cache.output = output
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
        if let Some((key, output)) = &self.cache.output
            && Some(*key) == probed.summary.key
            && !self.options.purpose.keeps_index()
        {
            return probed
                .finish(output, None, self.options.version.as_deref())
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
        let files = summary.files.iter().filter(|file| parsed.contains(&file.id));
        files.map(|file| &file.path).collect()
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

        let (output, model) = compiled?;
        let output = Arc::new(output);
        let is_small = output.findings.len() <= MAX_CACHED_FINDINGS;
        self.cache.output = None;
        // Its JSON would need the records.
        if is_small && summary.schema().and_then(Schema::json_folder).is_none() {
            self.cache.output = summary.key.map(|key| (key, output.clone()));
        }

        // An editor makes no release.
        let to_export = if self.options.purpose == Purpose::Edit { None } else { Some(&model) };
        let summary = probed.finish(&output, to_export, self.options.version.as_deref())?;
        Ok(Analysis { summary, model })
    }
}

/// The dependencies are not in it: new ones clear the memo by themselves.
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
