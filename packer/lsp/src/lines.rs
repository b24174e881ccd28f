//! Bytes of a text as the protocol's positions, and back. Those count from 0, in units of UTF-16.

use std::cell::Cell;
use std::ops::Range;

use lsp_types::{Position, Range as TextRange};

/// The text has no line end but `\n`.
pub(crate) struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
    /// The last offset that was asked for, and its position. A file may be one huge line.
    last: Cell<(usize, Position)>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect(), last: Cell::default() }
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = (0..=offset.min(self.text.len())).rfind(|at| self.text.is_char_boundary(*at));
        let offset = offset.unwrap_or(0);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let (from, before) = match self.last.get() {
            (last, position) if position.line as usize == line && last <= offset => {
                (last, position.character)
            }
            _ => (self.starts[line], 0),
        };
        let character = before + self.text[from..offset].encode_utf16().count() as u32;
        let position = Position::new(line as u32, character);
        self.last.set((offset, position));
        position
    }

    pub(crate) fn range(&self, bytes: Range<usize>) -> TextRange {
        TextRange { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A position past the end of its line means that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let within = self.text[start..].find(|c: char| {
            units += c.len_utf16();
            c == '\n' || units > position.character as usize
        });
        within.map_or(self.text.len(), |at| start + at)
    }

    pub(crate) fn bytes(&self, range: TextRange) -> Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_outside_the_basic_plane_counts_twice() {
        let lines = Lines::new("é\n🐸 frog\n");
        let frog = Position { line: 1, character: 3 };
        assert_eq!((lines.position(8), lines.offset(frog)), (frog, 8));
        assert_eq!(lines.position(3), Position { line: 1, character: 0 });
        assert_eq!(lines.offset(Position { line: 1, character: 1 }), 3);
    }

    #[test]
    fn a_position_past_an_end_is_that_end() {
        let lines = Lines::new("ab\ncd");
        assert_eq!(lines.offset(Position { line: 0, character: 9 }), 2);
        assert_eq!(lines.offset(Position { line: 7, character: 0 }), 5);
        assert_eq!(lines.position(99), Position { line: 1, character: 2 });
    }
}
