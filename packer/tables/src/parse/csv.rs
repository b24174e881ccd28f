//! The rows of a CSV or TSV file, with the place of each cell.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use modpacker_core::Piece;
use modpacker_core::tree::{Kind, Node};

use super::MAX_COLUMNS;

const UNCLOSED: &str = "the quote that starts this cell is not closed at its end";
const STRAY_QUOTE: &str = "this cell is in quotes, and a quote inside it is not doubled";

pub(crate) struct CsvRows<'a> {
    rest: Piece<'a>,
    reader: Reader,
    separator: u8,
    /// Of the last row.
    width: usize,
    /// The reader must write each cell somewhere. We take it from the text, where it has a place.
    scratch: [u8; 512],
}

impl<'a> CsvRows<'a> {
    pub(crate) fn new(text: Piece<'a>, separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { rest: text, reader, separator, width: 0, scratch: [0; 512] }
    }

    /// The next cell as it is written, and whether it ends its row.
    fn written(&mut self) -> (Piece<'a>, bool) {
        // People type `a, "b, c"`, and mean the quotes.
        let blanks = self.rest.text.bytes().take_while(|byte| *byte == b' ').count();
        let skipped = if self.rest.text[blanks..].starts_with('"') { blanks } else { 0 };
        let (bytes, mut length) = (self.rest.text.as_bytes(), skipped);
        while length < bytes.len() {
            let (result, read, _) = self.reader.read_field(&bytes[length..], &mut self.scratch);
            length += read;
            if let ReadFieldResult::Field { record_end } = result {
                let (cell, rest) = self.rest.split_at(length - 1);
                self.rest = rest.split_at(1).1;
                return (cell, record_end);
            }
        }
        let (cell, rest) = self.rest.split_at(bytes.len());
        self.rest = rest;
        (cell, true)
    }

    fn cell(&self, written: Piece<'a>) -> Node<'a> {
        let written = written.trim();
        let Some(opened) = written.strip_prefix("\"") else {
            // Exporters write `="007"`, to keep a spreadsheet from making a number of it.
            let guarded = written.strip_prefix("=\"").and_then(|rest| rest.strip_suffix("\""));
            let text = guarded.unwrap_or(written);
            return Node::cell(text.text, text.span);
        };
        match opened.strip_suffix("\"") {
            Some(inner) if !inner.text.contains('"') => Node::cell(inner.text, inner.span),
            Some(inner) if !inner.text.replace("\"\"", "").contains('"') => {
                Node::cell(inner.text.replace("\"\"", "\""), inner.span)
            }
            Some(inner) if !inner.text.contains('\n') => {
                Node { span: written.span, kind: Kind::Faulty(STRAY_QUOTE) }
            }
            // `"Big" Frog` was typed by hand, and has swallowed nothing.
            _ if opened.text.contains('"')
                && !opened.text.contains(['\n', char::from(self.separator)]) =>
            {
                Node::cell(written.text, written.span)
            }
            _ => Node { span: written.split_at(1).0.span, kind: Kind::Faulty(UNCLOSED) },
        }
    }
}

/// A copy of csv-core's reader loses its tables, and between rows a new one is as good.
impl Clone for CsvRows<'_> {
    fn clone(&self) -> Self {
        Self::new(self.rest, self.separator)
    }
}

impl<'a> Iterator for CsvRows<'a> {
    type Item = Vec<Node<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.rest = self.rest.part(self.rest.text.trim_start_matches(['\n', '\u{feff}']));
        if self.rest.is_empty() {
            return None;
        }
        let mut row = Vec::with_capacity(self.width);
        loop {
            let (written, is_last) = self.written();
            // One filled cell past the limit is enough to show it.
            if row.len() < MAX_COLUMNS || row.len() == MAX_COLUMNS && !written.is_empty() {
                row.push(self.cell(written));
            }
            if is_last {
                self.width = row.len();
                return Some(row);
            }
        }
    }
}
