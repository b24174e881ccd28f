//! The rows of a CSV or TSV file, with the place of each cell.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use modpacker_core::Piece;
use modpacker_core::tree::{Kind, Node};

use super::MAX_COLUMNS;

const UNCLOSED: &str = "the quote that starts this cell is not closed at its end";
const STRAY_QUOTE: &str = "this cell is in quotes, and a quote inside it is not doubled";

pub(crate) struct CsvRows<'a> {
    rest: Piece<'a>,
    /// For the cells in quotes. It takes a while to make.
    reader: Option<Box<Reader>>,
    separator: u8,
    /// Of the last row.
    width: usize,
}

impl<'a> CsvRows<'a> {
    pub(crate) fn new(text: Piece<'a>, separator: u8) -> Self {
        Self { rest: text, reader: None, separator, width: 0 }
    }

    /// The next cell as it is written, and whether it ends its row.
    fn written(&mut self) -> (Piece<'a>, bool) {
        // People type `a, "b, c"`, and mean the quotes.
        let bytes = self.rest.text.as_bytes();
        let blanks = bytes.iter().take_while(|byte| **byte == b' ').count();
        let end = if bytes.get(blanks) == Some(&b'"') {
            self.end_of_quoted(blanks)
        } else {
            bytes.iter().position(|byte| [self.separator, b'\n'].contains(byte))
        };

        let (cell, rest) = self.rest.split_at(end.unwrap_or(bytes.len()));
        self.rest = if end.is_some() { rest.split_at(1).1 } else { rest };
        (cell, end.is_none_or(|end| bytes[end] != self.separator))
    }

    /// Where the separator or the line end stands after the cell whose quote is at `start`.
    fn end_of_quoted(&mut self, start: usize) -> Option<usize> {
        let new = || ReaderBuilder::new().delimiter(self.separator).build().into();
        let (reader, bytes) = (self.reader.get_or_insert_with(new), self.rest.text.as_bytes());

        // The reader must write the cell somewhere. We take it from the text, where it has a place.
        let (mut scratch, mut length) = ([0; 256], start);
        while length < bytes.len() {
            let (result, read, _) = reader.read_field(&bytes[length..], &mut scratch);
            length += read;
            if let ReadFieldResult::Field { .. } = result {
                return Some(length - 1);
            }
        }
        None
    }

    fn cell(&self, written: Piece<'a>) -> Node<'a> {
        // Most cells are a number or a word, with nothing around it.
        if let [first, .., last] | [first @ last] = written.text.as_bytes()
            && first.is_ascii_alphanumeric()
            && last.is_ascii_alphanumeric()
        {
            return Node::cell(written.text, written.span);
        }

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
