//! Has the game read the files.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use modpacker_core::{
    Changes, Compiled, Content, Context, Entry, FileId, Folder, Loader, Memo, Resolved, Scripts,
    Source, Span,
};
use modpacker_format::internal::{LayersExt, Needs};
use modpacker_lang::Translations;
use rayon::prelude::*;

use crate::check_output::CheckOutput;
use crate::config::{declare_kinds, known_ids};
use crate::depends::DependencyRecords;
use crate::layer_builder::LayerBuilder;
use crate::shipped::position;
use crate::skipped::{FindingSources, Skipped};
use crate::translations::{self, TRANSLATIONS, TranslatedFiles, has_language_files};
use crate::{Error, Place, Progress, Purpose, Shipped, Summary};

/// By position among the files.
type Sources = Vec<Option<Arc<Source>>>;

/// The part of a compilation that is too large to cache.
#[derive(Default)]
pub(crate) struct Model {
    pub resolved: Resolved,
    pub changes: Changes,
    pub scripts: Option<Box<Scripts>>,
    pub dead: Vec<Span>,
    pub starts_in: BTreeMap<FileId, &'static str>,
    /// The tables of a game file that are read from each file.
    pub tables: BTreeMap<FileId, Vec<&'static str>>,
    pub unchecked: Vec<Span>,
    /// By position among the files. A table's file that has none yet is read when it is asked for.
    pub sources: Vec<OnceLock<Option<Arc<Source>>>>,
    pub translations: Translations,
    pub translated: TranslatedFiles,
    pub finding_sources: FindingSources,
    /// The tables that it lacks. With any, it serves only for a release.
    pub skipped: Skipped,
}

impl Model {
    /// The tables of a game file that are read from `file`.
    pub(crate) fn tables_in(&self, file: FileId) -> &[&'static str] {
        self.tables.get(&file).map_or(&[], Vec::as_slice)
    }
    /// `None` if the mod's game is not known.
    pub(crate) fn layer_builder<'a>(
        &'a self,
        summary: &'a Summary,
        needs: &'a Needs,
    ) -> Option<LayerBuilder<'a>> {
        Some(LayerBuilder {
            name: &summary.name,
            version: summary.version.as_deref(),
            schema: summary.schema()?,
            config: &summary.config,
            needs,
            records: self.resolved.records(),
            changes: &self.changes,
            translations: &self.translations,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Compilation<'a> {
    /// Of this, it takes the game, the config, the files and the dependencies.
    pub summary: &'a Summary,
    pub memo: Option<&'a Memo>,
    pub purpose: Purpose,
    pub progress: &'a dyn Progress,
    pub skipped: &'a Skipped,
    /// That of the release whose files are to be made.
    pub language: Option<&'a str>,
}

impl<'a> Compilation<'a> {
    pub(crate) fn of(summary: &'a Summary, purpose: Purpose) -> Self {
        static NONE: Skipped = Skipped::new();
        Self {
            summary,
            memo: None,
            purpose,
            progress: &crate::Silent,
            skipped: &NONE,
            language: None,
        }
    }

    pub(crate) fn run(self) -> Result<(CheckOutput, Model), Error> {
        match &self.summary.dependencies {
            Some(dependencies) => compile_on(dependencies.records(), self),
            None => Ok(Default::default()),
        }
    }
}

/// On other `external_records` than the mod's own.
pub(crate) fn compile_on(
    external_records: &DependencyRecords,
    compilation: Compilation,
) -> Result<(CheckOutput, Model), Error> {
    let Summary { game: Some(game), files, config, .. } = compilation.summary else {
        return Ok(Default::default());
    };

    compilation.progress.begin_step("read");
    let compile = |context: &Context, of_config| {
        let mut compiled = game.compile(context);
        // A translated release has no sources to compare with.
        if compilation.summary.language.is_some() || context.folder.is_cancelled() {
            return split(compiled, of_config, files, context);
        }

        let read = (context, &compiled.texts);
        let (mut translations, translated) =
            translations::check(read, &**game, config, compilation.language);
        compiled.findings.append(&mut translations.findings);
        compiled.read_as.extend(translations.files.iter().map(|file| (*file, TRANSLATIONS.into())));

        let (mut output, mut model) = split(compiled, of_config, files, context);
        let languages = translations.languages.iter();
        output.languages = languages.map(|(code, it)| (code.clone(), it.progress)).collect();
        model.finding_sources.has_languages = context.wants_texts || !output.languages.is_empty();
        (output, Model { translations, translated, ..model })
    };
    let ((output, model), sources) = with_context(external_records, compilation, compile)?;

    // One that was not read may still be asked for.
    let kept = |source: Option<_>| if source.is_some() { source.into() } else { OnceLock::new() };
    Ok((output, Model { sources: sources.into_iter().map(kept).collect(), ..model }))
}

/// Hands `work` what the mod's game may look at, and the findings about the config. Also gives the
/// text of each file that was read. The game must be known.
pub(crate) fn with_context<T>(
    external_records: &DependencyRecords,
    Compilation { summary, memo, purpose, progress, skipped, language }: Compilation,
    work: impl FnOnce(&Context, Vec<crate::Finding>) -> T,
) -> Result<(T, Sources), Error> {
    let Summary { config, files, left_out, .. } = summary;
    let game = summary.game.as_deref().ok_or_else(|| summary.not_a_mod())?;
    let mut of_config = external_records.findings.clone();
    let loader = CheckedLoader { progress, ..CheckedLoader::of(files) };
    let mut entries = loader.entries();
    declare_kinds(&mut entries, config, game, &mut of_config);

    let folder = Folder::new(game.schema(), entries, left_out, config.encoding, &loader, memo);
    let (mut known, signatures) = known_ids(config, game, &summary.games, &mut of_config);
    for (kind, ids) in external_records.below.iter().flat_map(|below| below.layers.merged().known())
    {
        known.entry(kind.clone()).or_default().extend(ids.iter().cloned());
    }

    let paths = files.iter().map(|file| file.path.as_str());
    let base = summary.dependencies.as_ref().and_then(|dependencies| dependencies.base());
    let context = Context {
        schema: game.schema(),
        folder: &folder,
        base: base.as_ref(),
        external_records: &external_records.all,
        base_records: &external_records.of_base,
        below: external_records.below.as_ref(),
        known: &known,
        signatures: &signatures,
        is_for_playing: purpose == Purpose::Play,
        keeps_index: purpose.keeps_index(),
        wants_texts: summary.language.is_none()
            && (language.is_some() || has_language_files(paths)),
        sprites: &summary.sprites,
        skipped: &skipped.iter().map(|(name, kept)| (*name, kept.records)).collect(),
    };
    let result = work(&context, of_config);

    let sources = folder.into_sources();
    loader.finish()?;
    Ok((result, sources))
}

/// Into what a check prints, and the rest. That still lacks its sources.
fn split(
    mut compiled: Compiled,
    of_config: Vec<crate::Finding>,
    files: &[Shipped],
    context: &Context,
) -> (CheckOutput, Model) {
    if !context.keeps_index {
        compiled.findings.iter_mut().for_each(|finding| finding.repeats.clear());
    }

    let (folder, finding_sources) = (context.folder, FindingSources::by(&compiled.findings));
    let place = |span: Span| Place::in_folder(span, folder);
    let placed = |it: modpacker_core::Finding| Arc::new(without_ldtk_fix(with_cell(it.map(place))));
    let mut findings: Vec<_> = of_config.into_iter().map(Arc::new).collect();
    findings.par_extend(compiled.findings.into_par_iter().map(placed));

    // A file whose parse was remembered may not have been asked for.
    for entry in compiled.read_as.keys().map(|file| folder.entry(*file)) {
        if entry.content == Content::Text && (entry.tables.is_empty() || context.keeps_index) {
            folder.source(entry.id);
        }
    }

    let read_as = compiled.read_as.into_iter().map(|(file, kind)| (position(files, file), kind));
    let unused = |file| (position(files, file), folder.entry(file).ships_only_if_used);
    let tables = compiled.resolved.records().tables();
    let output = CheckOutput {
        findings,
        read_as: read_as.collect(),
        unused: compiled.unused.into_iter().map(unused).collect(),
        must_ship: compiled.must_ship.into_iter().map(|file| position(files, file)).collect(),
        tables: tables.map(|records| (records[0].table.into(), records.len())).collect(),
        name: compiled.name.map(|(name, at)| (name, place(at))),
        version: compiled.version.map(|(version, at)| (version, place(at))),
        zip_without_folder: compiled.zip_without_folder,
        languages: BTreeMap::new(),
    };

    let of_tables = folder.files().filter(|(_, entry)| !entry.tables.is_empty());
    let model = Model {
        resolved: compiled.resolved,
        changes: compiled.changes,
        scripts: compiled.scripts,
        dead: compiled.dead,
        starts_in: compiled.starts_in,
        tables: of_tables.map(|(file, entry)| (file, entry.tables.clone())).collect(),
        unchecked: compiled.unchecked,
        finding_sources,
        ..Model::default()
    };
    (output, model)
}

/// A line and a column do not say which sheet of a workbook is meant.
fn with_cell(mut finding: crate::Finding) -> crate::Finding {
    if let Some(cell) = &finding.at.cell {
        finding.message += &format!(" (in {cell})");
        finding.fix = None;
    }
    finding
}

/// LDtk has each name and each value in several places, and a fix would change only one.
fn without_ldtk_fix(mut finding: crate::Finding) -> crate::Finding {
    finding.fix.take_if(|fix| modpacker_core::has_extension(&fix.at.path, "ldtk ldtkl"));
    finding
}

fn entry(file: &Shipped) -> Entry {
    Entry {
        id: file.id,
        path: file.path.clone(),
        size: file.facts.size,
        hash: file.facts.hash,
        content: file.facts.content.clone(),
        damage: file.facts.damage,
        declared: None,
        tables: Vec::new(),
        ships_only_if_used: false,
    }
}

/// Hands a game the bytes that were hashed, or fails the analysis.
pub(crate) struct CheckedLoader<'a> {
    files: &'a [Shipped],
    failure: OnceLock<Error>,
    progress: &'a dyn Progress,
}

impl<'a> CheckedLoader<'a> {
    pub(crate) fn of(files: &'a [Shipped]) -> Self {
        Self { files, failure: OnceLock::new(), progress: &crate::Silent }
    }

    pub(crate) fn entries(&self) -> Vec<Entry> {
        self.files.iter().map(entry).collect()
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Loader for CheckedLoader<'_> {
    fn is_cancelled(&self) -> bool {
        let is_cancelled = self.progress.is_cancelled();
        if is_cancelled {
            self.failure.get_or_init(|| Error::Cancelled);
        }
        is_cancelled
    }

    fn begin_step(&self, step: &'static str) {
        self.progress.begin_step(step);
    }

    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        match self.files[position(self.files, file)].read() {
            Ok(bytes) => Some(bytes),
            Err(error) => {
                self.failure.get_or_init(|| error);
                None
            }
        }
    }
}
