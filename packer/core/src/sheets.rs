//! Places in a workbook. Its sheets are laid out as one text, with a line for each row and a tab
//! between cells, so that a span can point into it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Source;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub sheet: String,
    /// Both from 1.
    pub row: usize,
    pub column: usize,
}

/// As a spreadsheet writes it: `frogs!C4`.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut letters, mut rest) = (String::new(), self.column);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        write!(f, "{}!{letters}{}", self.sheet, self.row)
    }
}

impl Source {
    /// The cell that a byte stands in, if this is a workbook.
    pub fn cell(&self, offset: usize) -> Option<Cell> {
        let (sheet, start) = self.sheets.iter().rfind(|(_, start)| *start <= offset)?;
        let line = self.line_of(offset);
        let before = self.text.as_bytes().get(self.line(line).start..offset)?;
        Some(Cell {
            sheet: sheet.clone(),
            row: line - self.line_of(*start) + 1,
            column: memchr::memchr_iter(b'\t', before).count() + 1,
        })
    }
}
