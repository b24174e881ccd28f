//! An analysis in the protocol's terms.

use std::cell::OnceCell;
use std::path::PathBuf;

use lsp_types::{Location, Position, Range as TextRange, Uri};
use modpacker_analysis::{Analysis, Place, config};
use modpacker_core::schema::Schema;
use modpacker_core::{FileId, Span};
use modpacker_pipeline::{DiskVfs, real_path};

use crate::lines::Lines;
use crate::uris::Uris;

pub(crate) struct View<'a> {
    pub analysis: &'a Analysis,
    pub uris: &'a Uris,
    /// By position among the files.
    lines: Vec<OnceCell<Option<Lines<'a>>>>,
}

impl<'a> View<'a> {
    pub(crate) fn new(analysis: &'a Analysis, uris: &'a Uris) -> Self {
        Self {
            analysis,
            uris,
            lines: analysis.summary.files.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// One whose places in `file` are those of a later `text`.
    pub(crate) fn with_text(mut self, file: FileId, text: &'a str) -> Self {
        let position = self.position(file);
        self.lines[position] = Some(Lines::new(text)).into();
        self
    }

    fn position(&self, file: FileId) -> usize {
        self.analysis.summary.files.partition_point(|other| other.id < file)
    }

    pub(crate) fn schema(&self) -> Option<&Schema> {
        self.analysis.summary.schema()
    }

    /// `None` for a file that is not text, as a workbook is not.
    pub(crate) fn lines(&self, file: FileId) -> Option<&Lines<'a>> {
        let position = self.position(file);
        let source = || self.analysis.source(file).filter(|source| source.sheets.is_empty());
        self.lines[position].get_or_init(|| Some(Lines::new(&source()?.text))).as_ref()
    }

    pub(crate) fn uri(&self, file: FileId) -> Uri {
        self.uris.uri(&self.analysis.file(file).source)
    }

    pub(crate) fn range(&self, span: Span) -> TextRange {
        let range = span.range().and_then(|range| Some(self.lines(span.file)?.range(range)));
        range.unwrap_or_default()
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        Location::new(self.uri(span.file), self.range(span))
    }

    /// An editor shows nothing for a folder, so its findings go to the config, or to the first file.
    pub(crate) fn path_of(&self, place: &Place) -> PathBuf {
        let summary = &self.analysis.summary;
        if let Some(file) = summary.file(&place.path) {
            return file.source.clone();
        }
        let path = summary.root.join(&place.path);
        let first = || {
            summary.files.iter().min_by_key(|it| it.read_as.is_none()).map(|it| it.source.clone())
        };
        let instead = path.is_dir().then(|| config::find(&DiskVfs, &summary.root).or_else(first));
        instead.flatten().or_else(|| real_path(&path).ok()).unwrap_or(path)
    }

    pub(crate) fn range_of(&self, place: &Place) -> TextRange {
        let Some(excerpt) = &place.excerpt else { return TextRange::default() };
        let file = self.analysis.summary.file(&place.path);
        if let Some(lines) = file.and_then(|file| self.lines(file.id)) {
            return lines.range(place.range.clone());
        }
        // The analysis does not keep the text of a config, and a place counts characters.
        let position = |(line, column): (usize, usize), before: usize| {
            let wide = excerpt.text[..before].chars().filter(|c| c.len_utf16() > 1).count();
            let wide = if line == place.line { wide } else { 0 };
            Position::new(line.saturating_sub(1) as u32, (column.saturating_sub(1) + wide) as u32)
        };
        let start = position((place.line, place.column), excerpt.marked.start);
        TextRange { start, end: position(place.end, excerpt.marked.end) }
    }

    pub(crate) fn location_of(&self, place: &Place) -> Location {
        Location::new(self.uris.uri(&self.path_of(place)), self.range_of(place))
    }
}
