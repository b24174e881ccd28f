//! A span made fit to outlive the text that it points into.

use std::ops::Range;

use modpacker_core::{Cell, Folder, Source, Span};
use serde::{Deserialize, Serialize};

pub type Finding = modpacker_core::Finding<Place>;

/// How much of a long line is kept on each side of a finding's start, in bytes.
const AROUND: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// From the mod's folder, with `/`.
    pub path: String,
    /// From 1. A finding about a whole file stands at line 1, column 1, and has no excerpt.
    pub line: usize,
    pub column: usize,
    /// The line and column just past the end.
    pub end: (usize, usize),
    /// The same as bytes of the decoded text.
    pub range: Range<usize>,
    pub excerpt: Option<Excerpt>,
    /// In a workbook, where the line is the row and the column is the cell's.
    pub cell: Option<Box<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The line, or the part of a long line that matters.
    pub text: String,
    /// The bytes of `text` to underline.
    pub marked: Range<usize>,
    /// How many characters of the line stand before `text`.
    pub skipped: usize,
}

impl Place {
    pub fn file(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            line: 1,
            column: 1,
            end: (1, 1),
            range: 0..0,
            excerpt: None,
            cell: None,
        }
    }

    /// `path:line`, or the path alone for a file as a whole.
    pub fn brief(&self) -> String {
        match (&self.cell, &self.excerpt) {
            (Some(cell), _) => format!("{}:{} ({cell})", self.path, self.line),
            (_, Some(_)) => format!("{}:{}", self.path, self.line),
            _ => self.path.clone(),
        }
    }

    /// The place of these bytes of the text that its excerpt marks.
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        let mut part = self.clone();
        if let Some(Excerpt { text, marked, .. }) = &mut part.excerpt {
            let column = |end: usize| self.column + text[marked.start..][..end].chars().count();
            (part.column, part.end) = (column(bytes.start), (self.line, column(bytes.end)));
            part.range = self.range.start + bytes.start..self.range.start + bytes.end;
            *marked = marked.start + bytes.start..marked.start + bytes.end;
        }
        part
    }

    pub(crate) fn within(path: &str, source: &Source, range: Range<usize>) -> Self {
        let text = &source.text;
        let boundary = |at: usize| {
            (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        let (start, end) = (boundary(range.start), boundary(range.end.max(range.start)));
        let (line, column) = source.position(start);
        let whole = source.line(line);
        let from = boundary(start.saturating_sub(AROUND).max(whole.start));
        let to = boundary((start + AROUND).min(whole.end));
        let excerpt = Excerpt {
            // Only a lone CR can stand inside a line.
            text: text[from..to].replace('\n', "\r"),
            marked: start - from..end.min(to) - from,
            skipped: source.position(from).1 - 1,
        };

        let cell = source.cell(start);
        let (line, column, past) = match &cell {
            Some(cell) => (cell.row, cell.column, (cell.row, cell.column + 1)),
            None => (line, column, source.position(end)),
        };
        Self {
            path: path.into(),
            line,
            column,
            end: past,
            cell: cell.map(Box::new),
            range: start..end,
            excerpt: Some(excerpt),
        }
    }

    pub(crate) fn in_folder(span: Span, folder: &Folder) -> Self {
        Self::of(span, &folder.entry(span.file).path, || folder.source(span.file))
    }

    /// `source` gives the text of the file at `path`, which `span` is in.
    pub(crate) fn of<'a>(
        span: Span,
        path: &str,
        source: impl FnOnce() -> Option<&'a Source>,
    ) -> Self {
        if let Some(range) = span.range()
            && let Some(source) = source()
        {
            return Self::within(path, source, range);
        }
        Self::file(path)
    }
}
