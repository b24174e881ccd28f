//! Places in a mod's text.

use std::ops::Range;

/// One file of a mod. Ids rise with the files' paths, and have gaps, so that a new file gets its
/// id without moving the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The file as a whole, for a finding that belongs to no line.
    pub fn whole(self) -> Span {
        Span { file: self, start: u32::MAX, end: u32::MAX }
    }

    /// The bytes `range` of the file's decoded text.
    pub fn span(self, range: Range<usize>) -> Span {
        Span { file: self, start: range.start as u32, end: range.end as u32 }
    }
}

/// Bytes of a [`Source`](super::Source)'s text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    /// `None` where the span is the file as a whole.
    pub fn range(self) -> Option<Range<usize>> {
        if self == self.file.whole() { None } else { Some(self.bytes()) }
    }

    /// The same as numbers, from which [`FileId::span`] makes it again.
    pub(super) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From this span's start to the end of `last`, if that is in the same file.
    pub fn to(self, last: Span) -> Span {
        if last.file == self.file { Span { end: last.end.max(self.end), ..self } } else { self }
    }

    /// The position of the one of `sorted`, which lie apart, that it starts in.
    pub fn position_among(self, sorted: &[Span]) -> Option<usize> {
        let start = self.range()?.start;
        let point = self.file.span(start..start + 1);
        let position = sorted.partition_point(|it| *it < point && !it.overlaps(point));
        if sorted.get(position)?.overlaps(point) { Some(position) } else { None }
    }

    pub fn overlaps(self, other: Span) -> bool {
        let ranges = self.range().zip(other.range());
        self.file == other.file && ranges.is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
    }
}

/// A slice of a source that knows where it stands. Every way to cut it keeps that true.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Piece<'a> {
    /// All of `text`, which is the file's whole decoded text.
    pub fn new(file: FileId, text: &'a str) -> Self {
        Self { text, span: file.span(0..text.len()) }
    }

    /// `part`, which must be a slice of this piece's text, with its place.
    #[inline]
    pub fn part(self, part: &'a str) -> Self {
        let offset = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        debug_assert!(offset <= self.text.len() && offset + part.len() <= self.text.len());
        let start = (self.span.start as usize).wrapping_add(offset);
        Self { text: part, span: self.span.file.span(start..start.wrapping_add(part.len())) }
    }

    #[inline]
    pub fn split_at(self, at: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(at);
        (self.part(before), self.part(after))
    }

    /// Where `part`, which was cut from it, starts in its text.
    pub fn offset_of(self, part: Self) -> usize {
        (part.span.start - self.span.start) as usize
    }

    /// Its first character, and the rest.
    pub fn split_first(self) -> (Self, Self) {
        self.split_at(self.text.chars().next().map_or(0, char::len_utf8))
    }

    /// The empty piece at its end.
    pub fn end(self) -> Self {
        self.split_at(self.text.len()).1
    }

    /// The bytes of the file's text that it is.
    pub fn range(self) -> Range<usize> {
        self.span.bytes()
    }

    pub fn trim_start(self) -> Self {
        self.part(self.text.trim_start())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Also drops the byte-order mark that starts a line where two files were joined.
    #[inline]
    pub fn trim(self) -> Self {
        let plain = self.text.trim_ascii();
        let ends = [plain.as_bytes().first(), plain.as_bytes().last()];
        if ends.into_iter().flatten().all(u8::is_ascii_graphic) {
            self.part(plain)
        } else {
            self.trim_any_blanks()
        }
    }

    #[cold]
    fn trim_any_blanks(self) -> Self {
        self.part(self.text.trim_start_matches(is_blank).trim_end())
    }

    #[inline]
    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.text.strip_prefix(prefix).map(|rest| self.part(rest))
    }

    #[inline]
    pub fn strip_suffix(self, suffix: &str) -> Option<Self> {
        self.text.strip_suffix(suffix).map(|rest| self.part(rest))
    }

    /// What stands before and after the first `separator`, both trimmed.
    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(separator)?;
        Some((self.part(before).trim(), self.part(after).trim()))
    }

    /// The text up to the first character that `stop` accepts, and the rest.
    pub fn until(self, stop: impl Fn(char) -> bool) -> (Self, Self) {
        self.split_at(self.text.find(stop).unwrap_or(self.text.len()))
    }

    /// The first word, and the trimmed rest.
    pub fn first_word(self) -> (Self, Self) {
        let (word, rest) = self.trim().until(char::is_whitespace);
        (word, rest.trim())
    }

    /// The pieces between separators, without the empty ones.
    pub fn words(self, separator: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(separator).filter(|word| !word.is_empty()).map(move |word| self.part(word))
    }

    pub fn lines(self) -> impl Iterator<Item = Self> {
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).chain([self.text.len()]);
        let mut start = 0;
        ends.map(move |end| {
            let line = &self.text[start..end];
            start = end + 1;
            self.part(line)
        })
    }

    /// What stands inside a pair of double quotes, or else the piece itself.
    pub fn unquoted(self) -> Self {
        self.strip_prefix("\"").and_then(|rest| rest.strip_suffix("\"")).unwrap_or(self)
    }
}

/// The character that a parser means by a line and a column, both from 1, with its offset.
pub fn char_at(text: &str, line: usize, column: usize) -> Option<(usize, char)> {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let (offset, c) = text[start..].char_indices().nth(column.saturating_sub(1))?;
    Some((start + offset, c))
}

#[inline]
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
