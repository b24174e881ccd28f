//! A file's text as the app decodes it.
//!
//! A [`Source`] forgives what Racket does not: a lone carriage return ends no comment there, a
//! final Ctrl-Z is a character, and a byte that is not UTF-8 becomes U+FFFD.

use std::borrow::Cow;

use modpacker_schemas::Severity;

use crate::shared::rules::WRONG_ENCODING;
use crate::shared::{Encoding, FileId, Finding, Folder, Piece, Source, Span};

pub(super) struct Decoded<'a> {
    file: FileId,
    pub source: &'a Source,
    /// Character for character the source's text, and then any Ctrl-Z.
    text: Cow<'a, str>,
    /// The offsets, here and in the source, after each character in which the two differ in length.
    shifts: Vec<(usize, usize)>,
}

impl<'a> Decoded<'a> {
    pub(super) fn of(file: FileId, folder: &'a Folder) -> Option<Self> {
        let source = folder.source(file)?;
        let mut decoded = Self { file, source, text: (&source.text).into(), shifts: Vec::new() };
        // In a code page of several bytes a character, the two texts cannot be matched up.
        let multibyte =
            matches!(source.encoding, Encoding::Declared(page) if !page.is_single_byte());
        if decoded.is_utf16() || multibyte {
            return Some(decoded);
        }
        let bytes = folder.bytes(file)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if bytes == source.text.as_bytes() {
            return Some(decoded);
        }
        let mut text = String::with_capacity(bytes.len());
        if let Encoding::Declared(_) = source.encoding {
            let read = |&byte: &u8| {
                if byte.is_ascii() { byte.into() } else { char::REPLACEMENT_CHARACTER }
            };
            text = bytes.iter().map(read).collect::<String>().replace("\r\n", "\n");
        } else {
            for chunk in bytes.utf8_chunks() {
                text.push_str(&chunk.valid().replace("\r\n", "\n"));
                text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
            }
        }
        if source.encoding != Encoding::Utf8 {
            let pairs = text.char_indices().zip(source.text.char_indices());
            let unequal = pairs.filter(|((_, ours), (_, its))| ours.len_utf8() != its.len_utf8());
            let ends =
                unequal.map(|((a, ours), (b, its))| (a + ours.len_utf8(), b + its.len_utf8()));
            decoded.shifts = ends.collect();
        }
        decoded.text = text.into();
        Some(decoded)
    }

    pub(super) fn text(&self) -> Piece<'_> {
        Piece::new(self.file, &self.text)
    }

    /// Where a span of [`Self::text`] stands in the source, which is what findings quote.
    pub(super) fn in_source(&self, span: Span) -> Span {
        let offset = |at: usize| {
            let passed = &self.shifts[..self.shifts.partition_point(|shift| shift.0 <= at)];
            let (ours, its) = passed.last().copied().unwrap_or_default();
            (at - ours + its).min(self.source.text.len())
        };
        span.range().map_or(span, |range| self.file.span(offset(range.start)..offset(range.end)))
    }

    pub(super) fn wrong_encoding(&self) -> Option<Finding> {
        let (at, outcome, severity) = match self.source.encoding {
            Encoding::Utf8 => return None,
            Encoding::Windows1252 | Encoding::Declared(_) => {
                let (at, c) = self.text.char_indices().find(|&(_, c)| match self.text {
                    Cow::Owned(_) => c == char::REPLACEMENT_CHARACTER,
                    Cow::Borrowed(_) => !c.is_ascii(),
                })?;
                (
                    self.file.span(at..at + c.len_utf8()),
                    "reads this character as `�`",
                    Severity::Warning,
                )
            }
            _ => (self.file.whole(), "cannot load it", Severity::Error),
        };
        let name = self.source.encoding.name();
        let message = format!("this file is saved as {name}, not UTF-8, so the app {outcome}");
        let finding = WRONG_ENCODING.at(at, message).severity(severity);
        Some(finding.help("choose Save As, and UTF-8 as the encoding"))
    }

    fn is_utf16(&self) -> bool {
        matches!(self.source.encoding, Encoding::Utf16Le | Encoding::Utf16Be)
    }
}

/// A modder's text in backquotes, on one line, with the characters that cannot be seen spelt out.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from("`");
    for c in crate::shared::shown(text).chars() {
        match c {
            '\n' | '\r' => quoted.push('⏎'),
            _ if c != ' ' && (c.is_whitespace() || is_invisible(c)) => {
                quoted.push_str(&format!("<U+{:04X}>", c as u32));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "`"
}

pub(super) fn is_invisible(c: char) -> bool {
    c.is_control() || crate::shared::spelling::plain(c) == Some("")
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
