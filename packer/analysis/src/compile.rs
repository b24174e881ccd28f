//! Has the game read the files.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use modpacker_core::{
    Changes, Content, Context, Entry, FileId, Folder, Link, Loader, Memo, Occurrence, Scripts,
    Source, Span, StoredRecord,
};
use modpacker_format::internal::LayersInside;
use rayon::prelude::*;

use crate::config::{declare_kinds, known_ids};
use crate::depends::Records;
use crate::outline::Outline;
use crate::shipped::position;
use crate::{Error, Place, Progress, Purpose, Shipped, Summary};

/// The part of a compilation that is too large to cache.
#[derive(Default)]
pub(crate) struct Model {
    pub records: Vec<StoredRecord>,
    pub changes: Changes,
    pub links: Vec<(u32, Link)>,
    pub occurrences: Vec<Occurrence>,
    pub scripts: Option<Box<Scripts>>,
    pub dead: Vec<Span>,
    pub starts_in: BTreeMap<FileId, &'static str>,
    /// The tables of a game file that are read from each file.
    pub tables: BTreeMap<FileId, Vec<&'static str>>,
    pub unchecked: Vec<Span>,
    /// By position among the files.
    pub sources: Vec<Option<Arc<Source>>>,
}

/// Of `summary`, it takes the game, the config, the files and the surroundings.
pub(crate) fn compile(
    summary: &Summary,
    memo: Option<&Memo>,
    purpose: Purpose,
    progress: &dyn Progress,
) -> Result<(Outline, Model), Error> {
    match &summary.surroundings {
        Some(surroundings) => compile_on(surroundings.records(), summary, memo, purpose, progress),
        None => Ok(Default::default()),
    }
}

/// The same on other `neighbours` than its own.
pub(crate) fn compile_on(
    neighbours: &Records,
    summary: &Summary,
    memo: Option<&Memo>,
    purpose: Purpose,
    progress: &dyn Progress,
) -> Result<(Outline, Model), Error> {
    let Summary { config, files, left_out, .. } = summary;
    let Some((game, surroundings)) = summary.game.as_deref().zip(summary.surroundings.as_ref())
    else {
        return Ok(Default::default());
    };
    let mut of_config = neighbours.findings.clone();
    let loader = CheckedLoader { progress, ..CheckedLoader::of(files) };
    let mut entries = loader.entries();
    declare_kinds(&mut entries, config, game, &mut of_config);

    let folder = Folder::new(game.schema(), entries, left_out, config.encoding, &loader, memo);
    let (mut known, signatures) = known_ids(config, game, &summary.games, &mut of_config);
    for (kind, ids) in neighbours.below.iter().flat_map(|below| below.layers.merged().known()) {
        known.entry(kind.clone()).or_default().extend(ids.iter().cloned());
    }
    let compiled = game.compile(&Context {
        schema: game.schema(),
        folder: &folder,
        base: surroundings.base().as_ref(),
        neighbours: &neighbours.all,
        base_records: &neighbours.of_base,
        below: neighbours.below.as_ref(),
        known: &known,
        signatures: &signatures,
        is_for_playing: purpose == Purpose::Play,
        keeps_index: purpose.keeps_index(),
        frames: &summary.frames,
    });

    let place =
        |span: Span| Place::of(span, &folder.entry(span.file).path, || folder.source(span.file));
    let mut findings: Vec<_> = of_config.into_iter().map(Arc::new).collect();
    findings.par_extend(
        compiled.findings.into_par_iter().map(|finding| Arc::new(with_cell(finding.map(place)))),
    );
    // A file whose parse was remembered may not have been asked for.
    for &file in
        compiled.read_as.keys().filter(|file| folder.entry(**file).content == Content::Text)
    {
        folder.source(file);
    }
    let tables = compiled.records.chunk_by(|a, b| a.table == b.table);
    let outline = Outline {
        findings,
        read_as: compiled
            .read_as
            .into_iter()
            .map(|(file, kind)| (position(files, file), kind))
            .collect(),
        tables: tables.map(|records| (records[0].table.into(), records.len())).collect(),
        name: compiled.name.map(|(name, at)| (name, place(at))),
        version: compiled.version.map(|(version, at)| (version, place(at))),
        zip_without_folder: compiled.zip_without_folder,
    };
    let of_tables = folder.files().filter(|(_, entry)| !entry.tables.is_empty());
    let tables = of_tables.map(|(file, entry)| (file, entry.tables.clone())).collect();
    let sources = folder.into_sources();
    loader.finish()?;
    Ok((
        outline,
        Model {
            records: compiled.records,
            changes: compiled.changes,
            links: compiled.links,
            occurrences: compiled.occurrences,
            scripts: compiled.scripts,
            dead: compiled.dead,
            starts_in: compiled.starts_in,
            tables,
            unchecked: compiled.unchecked,
            sources,
        },
    ))
}

/// A line and a column do not say which sheet of a workbook is meant.
fn with_cell(mut finding: crate::Finding) -> crate::Finding {
    if let Some(cell) = &finding.at.cell {
        finding.message += &format!(" (in {cell})");
        finding.fix = None;
    }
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
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        self.files[position(self.files, file)].read().map_err(|error| self.failure.set(error)).ok()
    }
}
