//! The texts that players read, as a game finds them for translators.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::rules::TEXT_TOO_LONG;
use super::{Finding, Name, Span};

#[derive(Clone, Default)]
pub struct Texts {
    /// Empty, unless they are [wanted](crate::Context::wants_texts) or a sheet translates them.
    pub all: Vec<Text>,
    /// The mod has errors, so some of its texts may have been missed.
    pub may_be_incomplete: bool,
    pub in_sheets: Vec<SheetTranslation>,
    /// The values that are keys in the game's own PO files.
    pub keys: Vec<(String, Span)>,
    /// For a game file: a record's place, the position of a field with texts, and that field's place.
    pub fields: Vec<(Span, usize, Span)>,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub table: &'static str,
    pub id: Name,
    /// With dots before its parts. The items of a list all have the list's name.
    pub field: Name,
    pub source: String,
    /// `None` for a text of what the mod builds on.
    pub at: Option<Span>,
    /// Its record may have it from a parent.
    pub is_inherited: bool,
    /// Its speaker, or its field's doc.
    pub about: Cow<'static, str>,
    pub max_chars: Option<usize>,
    pub storage: TextStorage,
}

/// Where a translation goes.
#[derive(Clone, Debug)]
pub enum TextStorage {
    /// Into the pack, beside the source.
    Pack,
    /// In the place of what is written.
    InPlace(Embed),
    /// Into these bytes of a binary file, with a zero at its end.
    Bytes(Range<usize>),
}

/// Spells a translation so that the game reads it where `written` stands. The error says why the
/// game would take it for something other than text.
pub type Embed = fn(translation: &str, written: &str) -> Result<String, &'static str>;

/// A cell of a column such as `name.de`.
#[derive(Clone, Debug)]
pub struct SheetTranslation {
    pub table: &'static str,
    /// The place of its record, and the id that this has in the end.
    pub record: Span,
    pub id: Name,
    pub field: Name,
    pub language: Name,
    pub text: String,
    pub at: Span,
}

/// What a game whose own files are translated does with a text.
#[derive(Clone, Copy)]
pub struct TextSyntax {
    /// The length of the placeholder that a text starts with, and a spelling that all share which
    /// mean the same. That is empty for signs that only stand for themselves.
    pub placeholder: fn(&str) -> Option<(usize, String)>,
    /// `<word>` may be replaced too.
    pub has_tags: bool,
    /// The game reads each byte as a letter of a code page.
    pub needs_code_page: bool,
}

impl Text {
    /// One that is translated in place. Its table and its id are still to be given.
    pub fn in_place(field: &str, source: &str, at: Span, embed: Embed) -> Self {
        Self {
            table: "",
            id: Name::default(),
            field: field.into(),
            source: source.into(),
            at: Some(at),
            is_inherited: false,
            about: "".into(),
            max_chars: None,
            storage: TextStorage::InPlace(embed),
        }
    }

    #[must_use]
    pub fn about(self, about: impl Into<Cow<'static, str>>) -> Self {
        Self { about: about.into(), ..self }
    }

    #[must_use]
    pub fn of_record(self, table: &'static str, id: &str) -> Self {
        Self { table, id: id.into(), ..self }
    }
}

impl Texts {
    pub fn append(&mut self, mut more: Self) {
        self.all.append(&mut more.all);
        self.in_sheets.append(&mut more.in_sheets);
        self.keys.append(&mut more.keys);
        self.fields.append(&mut more.fields);
    }
}

/// The finding for a `text` that has more characters than `max_chars`.
pub fn too_long(text: &str, max_chars: Option<usize>, at: Span) -> Option<Finding> {
    let most = max_chars?;
    let length = text.nfc().count();
    if length <= most {
        return None;
    }

    let message = format!("this text has {length} characters, and the game has room for {most}");
    Some(TEXT_TOO_LONG.at(at, message).help(format!("shorten it by {}", length - most)))
}
