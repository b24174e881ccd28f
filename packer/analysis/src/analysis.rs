//! All that reading a mod has learnt.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use modpacker_core::schema::{Schema, Severity};
use modpacker_core::syntax::{Document, Syntax};
use modpacker_core::{
    Content, FileId, Link, Occurrence, Piece, Records, Scripts, Source, Span, StoredRecord,
};
use modpacker_format::Layer;

use crate::compile::Model;
use crate::shipped::position;
use crate::{Error, Finding, Place, Shipped, Summary, Todo, TranslationEntry};

/// It never changes, so a front end may keep it while the workspace moves on. A record is known by
/// its position among [`Self::records`].
pub struct Analysis {
    pub summary: Arc<Summary>,
    pub(crate) model: Model,
}

impl Analysis {
    /// `None` unless it was opened to be [played](crate::Purpose::Play), and its game has scripts.
    pub fn scripts(&self) -> Option<&Scripts> {
        self.model.scripts.as_deref()
    }

    /// The steps of its scripts that never run, sorted.
    pub fn dead(&self) -> &[Span] {
        &self.model.dead
    }

    /// Why it has no [scripts](Self::scripts).
    pub fn unplayable(&self) -> Error {
        match self.summary.schema() {
            Some(Schema { settings, .. }) if settings.scripts.is_none() => {
                Error::Usage(format!("{} has no scripts to play", settings.title))
            }
            _ => self.summary.not_a_mod(),
        }
    }

    /// Those that are in `files`, or in no file. An error in a picture or a table does not keep the
    /// scripts from being played.
    pub fn errors_in(&self, files: impl Iterator<Item = FileId>) -> Vec<Arc<Finding>> {
        let files: HashSet<_> = files.collect();
        let is_script = |path| self.summary.file(path).is_none_or(|file| files.contains(&file.id));
        let findings = self.summary.verdict.findings.iter();
        let errors = findings.filter(|it| it.severity == Severity::Error);
        errors.filter(|it| is_script(&it.at.path)).cloned().collect()
    }

    /// Sorted by table and id.
    pub fn records(&self) -> &Records {
        self.model.resolved.records()
    }

    /// The positions of the records of one table.
    pub fn table(&self, table: &str) -> Range<usize> {
        self.records().positions(table)
    }

    /// The records of one table as its pack holds them. A mod's are its changes.
    pub fn packed(&self, table: &str) -> &[StoredRecord] {
        let is_mod = self.summary.dependencies.as_ref().is_some_and(|it| it.needs().changes);
        if is_mod { self.model.changes.table(table) } else { self.records().table(table) }
    }

    /// What the records of one table write themselves: all of a mod's, and a game's that inherit.
    pub fn changes(&self, table: &str) -> &[StoredRecord] {
        self.model.changes.table(table)
    }

    /// Its pack, without the contents of its files.
    pub fn layer(&self) -> Result<Layer, Error> {
        let summary = &self.summary;
        let needs = summary.needs();
        let builder =
            self.model.layer_builder(summary, &needs).ok_or_else(|| summary.not_a_mod())?;
        builder
            .build(summary.files_of_layer())
            .map_err(|error| Error::reading(&summary.folder, error))
    }

    /// For a mod of a game file: the game's pack, and those of the mods that it cannot do without.
    pub fn layers_below(&self) -> &[Layer] {
        self.summary.layers_below()
    }

    /// Whether the game, or a mod that this one builds on, has such a record.
    pub fn is_below(&self, table: &str, id: &str) -> bool {
        self.summary.below().is_some_and(|below| below.layers.origin_of_record(table, id).is_ok())
    }

    /// The texts that lack a translation into `language`, where the [purpose](crate::Purpose) keeps
    /// the index.
    pub fn untranslated(&self, language: &str) -> &[Todo] {
        self.model.translations.languages.get(language).map_or(&[], |it| &it.todo)
    }

    /// Each with its language, on the same condition.
    pub fn translation_entries(&self) -> impl Iterator<Item = (&str, &TranslationEntry)> {
        let languages = self.model.translations.languages.iter();
        languages.flat_map(|(code, it)| it.entries.iter().map(|entry| (code.as_str(), entry)))
    }

    pub fn find(&self, table: &str, id: &str) -> Option<usize> {
        self.records().find(table, id)
    }

    /// Every name but the ids that the records define, in no order. They are all there only where
    /// the [purpose](crate::Purpose) needs them.
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> + Clone {
        self.model.resolved.occurrences()
    }

    /// What a record uses within its own mod.
    pub fn links(&self, record: usize) -> impl Iterator<Item = Link> {
        let links = self.model.resolved.links(self.records()[record].table);
        let from_here = &links[links.partition_point(|(user, _)| (*user as usize) < record)..];
        from_here
            .iter()
            .take_while(move |(user, _)| *user as usize == record)
            .map(|(_, link)| *link)
    }

    /// The position of each record that uses a file, and that file.
    pub fn file_links(&self) -> impl Iterator<Item = (usize, FileId)> {
        let tables = self.records().tables();
        tables.flat_map(|records| self.model.resolved.file_links(records[0].table))
    }

    pub fn file(&self, id: FileId) -> &Shipped {
        &self.summary.files[position(&self.summary.files, id)]
    }

    /// `None` for a file that was not read as text.
    pub fn source(&self, id: FileId) -> Option<&Source> {
        let read = || {
            let file = self.file(id);
            if !self.model.tables.contains_key(&id) || file.facts.content != Content::Text {
                return None;
            }
            Some(Source::decode_with(&file.read().ok()?, self.summary.config.encoding).into())
        };
        self.model.sources.get(position(&self.summary.files, id))?.get_or_init(read).as_deref()
    }

    /// Its text, if that is in memory.
    pub(crate) fn loaded_source(&self, id: FileId) -> Option<&Arc<Source>> {
        self.model.sources.get(position(&self.summary.files, id))?.get()?.as_ref()
    }

    /// `None` for a file as a whole.
    pub fn text(&self, span: Span) -> Option<&str> {
        self.source(span.file)?.text.get(span.range()?)
    }

    /// What the words are in `text`, which is the file's own or a later one. Those outside `wanted`
    /// may be left out.
    pub fn syntax(&self, file: FileId, text: &str, wanted: Range<usize>) -> Syntax<'_> {
        let Shipped { path, read_as, .. } = self.file(file);
        let Some(game) = &self.summary.game else { return Syntax::default() };
        if read_as.is_none() || self.model.translations.files.contains(&file) {
            return Syntax::default();
        }

        let starts_in = self.model.starts_in.get(&file).copied();
        let tables = self.model.tables_in(file);
        let text = Piece::new(file, text);
        game.syntax(&Document { text, path, starts_in, tables, schema: game.schema(), wanted })
    }

    pub fn place(&self, span: Span) -> Place {
        Place::of(span, &self.file(span.file).path, || self.source(span.file))
    }

    /// The name that players know a record by.
    pub fn display_name(&self, record: usize) -> Option<String> {
        let record = &self.records()[record];
        let field = self.summary.schema()?.tables[record.table].display.as_ref()?;
        record.get(field)?.as_str().filter(|name| !name.is_empty()).map(Into::into)
    }

    /// The lines of a record's script as the author wrote them, without the empty ones and
    /// without the indent that they share.
    pub fn script(&self, record: usize) -> Vec<String> {
        self.script_with_files(record).into_iter().map(|(line, _)| line).collect()
    }

    /// The same, each with the path of the file that it stands in.
    pub fn script_with_files(&self, record: usize) -> Vec<(String, &str)> {
        let mut lines = Vec::new();
        for &span in self.records()[record].script() {
            let Some((source, range)) = self.source(span.file).zip(span.range()) else { continue };
            let start = source.text[..range.start].trim_end_matches([' ', '\t']).len();
            let path = self.file(span.file).path.as_str();
            for line in source.text[start..range.end].lines().map(str::trim_end) {
                if !line.is_empty() {
                    lines.push((line, path));
                }
            }
        }

        let indent =
            |(line, _): &(&str, &str)| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().map(indent).min().unwrap_or(0);
        lines.into_iter().map(|(line, file)| (line[shared..].into(), file)).collect()
    }
}
