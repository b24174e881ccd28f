//! What a mod consists of, and how it fares.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::schema::Schema;
use modpacker_core::{Below, Game, LeftOut, Registry, Sprites};
use modpacker_format::internal::Needs;
use modpacker_format::{Hash, Layer, ModPath};
use modpacker_lang::{is_compiled_language, language_of_file};
use modpacker_tables::why_not_shipped;

use crate::check_output::CheckOutput;
use crate::config::Config;
use crate::depends::Dependencies;
use crate::rules::UNFINISHED_CHANGE;
use crate::translations::has_language_files;
use crate::{Error, Shipped, Translated, Verdict};

/// All that `check` prints. Unlike the rest of an analysis, it can be had from the cache.
#[derive(Default)]
pub struct Summary {
    /// The mod's folder as it was named, and its real path.
    pub folder: PathBuf,
    pub root: PathBuf,
    /// The real paths of the folders that its files come from.
    pub roots: Vec<PathBuf>,
    /// The real paths of its game file and its dependencies.
    pub(crate) built_on: Vec<PathBuf>,
    /// The real path of its game file, and that from the mod's folder, unless it builds on a game.
    pub(crate) game_file: Option<(PathBuf, String)>,
    /// That of a translated release ends in a dot and its `language`.
    pub name: String,
    pub version: Option<String>,
    /// Set if its files are those of a translated release.
    pub language: Option<String>,
    /// `None` if it could not be told, which is one of the findings.
    pub game: Option<Arc<dyn Game>>,
    /// All that the run knows.
    pub games: Registry,
    pub config: Config,
    /// All that is read or shipped. Sorted by path, and so by id.
    pub files: Vec<Shipped>,
    /// What stands in the folder and is not shipped, sorted by path.
    pub left_out: Vec<LeftOut>,
    /// How many records each table has.
    pub tables: BTreeMap<String, usize>,
    /// How far it is translated into each language.
    pub languages: BTreeMap<String, Translated>,
    pub verdict: Verdict,
    /// Covers all that the records depend on. `None` where that cannot be told without reading them.
    pub key: Option<Hash>,
    /// The same without the mod's files.
    pub(crate) key_of_setup: Option<Hash>,
    pub(crate) dependencies: Option<Arc<Dependencies>>,
    pub(crate) zip_without_folder: bool,
    /// `None` where that is all of `files`.
    pub(crate) shipped: Option<Vec<Shipped>>,
    pub sprites: Sprites,
}

impl Summary {
    pub fn schema(&self) -> Option<&Schema> {
        self.game.as_ref().map(|game| game.schema())
    }

    /// For a folder whose game is not known.
    pub fn not_a_mod(&self) -> Error {
        let why = self.verdict.findings.first().map_or("", |finding| &finding.message);
        Error::Input(format!("`{}` cannot be read as a mod: {why}", self.folder.display()))
    }

    /// For all that changes the mod's files.
    pub(crate) fn refuse_unfinished_change(&self) -> Result<(), Error> {
        match self.verdict.findings.iter().find(|it| *it.rule == UNFINISHED_CHANGE) {
            Some(unfinished) => Err(Error::has_errors(&self.folder, unfinished)),
            None => Ok(()),
        }
    }

    /// "Bog 1.2.0".
    pub fn title(&self) -> String {
        match &self.version {
            Some(version) => format!("{} {version}", self.name),
            None => self.name.clone(),
        }
    }

    /// What its outputs are called: `Bog-1.2.0`, or `Bog-1.2.0.de` for a translated release.
    pub fn stem(&self) -> String {
        let Some(version) = &self.version else { return self.name.clone() };
        let suffix = self.language.as_ref().map_or(0, |language| language.len() + 1);
        let (name, suffix) = self.name.split_at(self.name.len() - suffix);
        format!("{name}-{version}{suffix}")
    }

    pub fn file(&self, path: &str) -> Option<&Shipped> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[position])
    }

    /// The real paths of the folders and files that it is read from, and of what it builds on.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter().chain(&self.built_on)
    }

    /// Its own config, and that of its repository.
    pub fn config_files(&self) -> Vec<PathBuf> {
        self.config.origins.iter().map(|(path, _)| self.root.join(path)).collect()
    }

    /// Its files, without those that are only read.
    pub fn shipped(&self) -> &[Shipped] {
        self.shipped.as_deref().unwrap_or(&self.files)
    }

    /// Whether it has records from files that do not ship, which therefore only its pack holds.
    pub fn has_unshipped_sources(&self) -> bool {
        let sources = |files: &[Shipped]| files.iter().filter(|it| it.is_source()).count();
        let has_game_file = self.schema().is_some_and(|schema| schema.game_file.is_some());
        has_game_file && sources(self.shipped()) < sources(&self.files)
    }

    /// For when it is known what each file was read as.
    pub(crate) fn select_shipped(&mut self, output: &CheckOutput) {
        for &position in &output.must_ship {
            let file = &mut self.files[position];
            (file.must_ship, file.why_not_shipped) = (true, None);
        }
        for &(position, is_left_out) in &output.unused {
            let file = &mut self.files[position];
            file.is_unused = true;
            if is_left_out {
                file.why_not_shipped =
                    Some("nothing uses it, and `only_used` in the game file lists it");
            }
        }

        let Some(game) = self.game.clone() else { return };
        let game_file = game.schema().game_file.as_ref();
        let paths = self.files.iter().map(|file| file.path.as_str());
        if game_file.is_none() && !(game.text_syntax().is_some() && has_language_files(paths)) {
            return;
        }

        let mut shipped = Vec::new();
        for file in &self.files {
            let as_source = match game_file {
                Some(game_file) if file.is_source() => why_not_shipped(game_file, &file.path),
                None if language_of_file(&file.path).is_some()
                    || is_compiled_language(&file.path) =>
                {
                    Some("`pack --lang` puts its translations into the game's own files")
                }
                _ => None,
            };
            match file.why_not_shipped.or(as_source) {
                Some(reason) => {
                    let path = file.path.to_string();
                    self.left_out.push(LeftOut { path, reason: reason.into() });
                }
                None => shipped.push(file.clone()),
            }
        }
        self.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        self.shipped = Some(shipped);
    }

    /// Whether a release of it has a bundle for the Steam Workshop.
    pub fn has_bundle(&self) -> bool {
        let is_wanted = self.config.workshop.is_some();
        self.schema().is_some_and(|schema| is_wanted || schema.settings.workshop)
    }

    /// The lowest format that can hold its pack.
    pub fn format(&self) -> u32 {
        let has_parts = |schema: &Schema| {
            schema.game_file.is_some()
                || schema.settings.loads_any_file && self.needs() != Needs::default()
        };
        if self.schema().is_some_and(has_parts) { 3 } else { 1 }
    }

    /// What it builds on.
    pub fn needs(&self) -> Needs {
        self.dependencies.as_ref().map(|it| it.needs().clone()).unwrap_or_default()
    }

    pub(crate) fn below(&self) -> Option<&Below> {
        self.dependencies.as_ref()?.records().below.as_ref()
    }

    pub(crate) fn layers_below(&self) -> &[Layer] {
        self.below().map_or(&[], |below| below.required.packs())
    }

    /// What it ships, as the builder of its layer takes it.
    pub(crate) fn files_of_layer(&self) -> Vec<(&ModPath, Hash, bool)> {
        self.shipped().iter().map(|it| (&it.path, it.facts.hash, it.is_source())).collect()
    }

    /// The bytes of all that it ships.
    pub fn size(&self) -> u64 {
        self.shipped().iter().map(|file| file.facts.size).sum()
    }
}
