//! A file's text as the app decodes it.
//!
//! A [`Source`] forgives what Racket does not: a lone carriage return ends no comment there, a
//! final Ctrl-Z is a character, and a byte that is not UTF-8 becomes U+FFFD.

use std::sync::Arc;

use modpacker_core::rules::WRONG_ENCODING;
use modpacker_core::schema::Severity;
use modpacker_core::{Encoding, FileId, Finding, Folder, Piece, Source, Span, Verbatim};

pub(super) struct Decoded {
    file: FileId,
    pub source: Arc<Source>,
    /// Where it is not the source's text.
    verbatim: Option<Verbatim>,
}

impl Decoded {
    pub(super) fn of(file: FileId, folder: &Folder) -> Option<Self> {
        let source = folder.shared_source(file)?.clone();
        Some(Self { file, verbatim: source.verbatim(&folder.bytes(file)?), source })
    }

    pub(super) fn text(&self) -> Piece<'_> {
        Piece::new(self.file, self.verbatim.as_ref().map_or(&self.source.text, |it| &it.text))
    }

    /// Where a span of [`Self::text`] stands in the source, which is what findings quote.
    pub(super) fn in_source(&self, span: Span) -> Span {
        let (Some(verbatim), Some(range)) = (&self.verbatim, span.range()) else { return span };
        let offset = |at| verbatim.offset_in(&self.source, at);
        self.file.span(offset(range.start)..offset(range.end))
    }

    pub(super) fn wrong_encoding(&self) -> Option<Finding> {
        let (at, outcome, severity) = match self.source.encoding {
            Encoding::Utf8 => return None,
            Encoding::Windows1252 | Encoding::Declared(_) => {
                let (at, c) =
                    self.text().text.char_indices().find(|&(_, c)| match self.verbatim {
                        Some(_) => c == char::REPLACEMENT_CHARACTER,
                        None => !c.is_ascii(),
                    })?;
                let at = self.file.span(at..at + c.len_utf8());
                (at, "reads this character as `�`", Severity::Warning)
            }
            _ => (self.file.whole(), "cannot load it", Severity::Error),
        };
        let name = self.source.encoding.name();
        let message = format!("this file is saved as {name}, not UTF-8, so the app {outcome}");
        let finding = WRONG_ENCODING.at(at, message).severity(severity);
        Some(finding.help("choose Save As, and UTF-8 as the encoding"))
    }
}

/// A modder's text in backquotes, on one line, with the characters that cannot be seen spelt out.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from("`");
    for c in modpacker_core::shown(text).chars() {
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
    c.is_control() || modpacker_core::spelling::plain(c) == Some("")
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
