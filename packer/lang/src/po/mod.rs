//! gettext's PO format.

mod parse;
mod write;

use std::ops::Range;

use modpacker_core::Span;

pub(crate) use self::parse::parse;

const FUZZY: &str = "fuzzy";

#[derive(Default)]
pub(crate) struct Catalog {
    pub entries: Vec<Entry>,
    /// The comments below the last entry.
    pub last_comments: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// The translator's own, each with its `#`.
    pub comments: Vec<String>,
    /// The lines of `#.` and of `#:`, without those signs.
    pub notes: Vec<String>,
    pub references: Vec<String>,
    pub flags: Vec<String>,
    /// `#|`: what a fuzzy translation was made for.
    pub previous: Option<Key>,
    pub key: Key,
    /// One, or one for each plural form.
    pub translations: Vec<String>,
    pub is_obsolete: bool,
    /// It has a mistake of syntax, so its texts say nothing for certain.
    pub is_broken: bool,
    /// `None` for one that is not read from a file.
    pub at: Option<Places>,
}

/// `msgctxt`, `msgid` and `msgid_plural`.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Key {
    pub context: Option<String>,
    pub id: String,
    pub plural: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Places {
    /// With its comments, and without them.
    pub whole: Range<usize>,
    pub body: Range<usize>,
    pub id: Span,
    pub translations: Vec<Span>,
}

impl Catalog {
    pub(crate) fn header(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.is_header())
    }

    /// The entries that are in use, without the header.
    pub(crate) fn messages(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| !entry.is_obsolete && !entry.is_header())
    }
}

impl Key {
    /// What tells entries apart.
    pub(crate) fn name(&self) -> (Option<&str>, &str) {
        (self.context.as_deref(), &self.id)
    }
}

impl Entry {
    pub(crate) fn is_header(&self) -> bool {
        self.key.name() == (None, "") && !self.is_obsolete
    }

    /// For the header, the value of a line such as `Language: de`.
    pub(crate) fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.translation().lines().filter_map(|line| line.split_once(':'));
        Some(fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?.1.trim())
    }

    /// The first, if it has several.
    pub(crate) fn translation(&self) -> &str {
        self.translations.first().map_or("", String::as_str)
    }

    pub(crate) fn has_translation(&self) -> bool {
        self.translations.iter().any(|text| !text.is_empty())
    }

    pub(crate) fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == FUZZY)
    }

    pub(crate) fn set_fuzzy(&mut self, is_fuzzy: bool) {
        self.flags.retain(|flag| flag != FUZZY);
        if is_fuzzy {
            self.flags.insert(0, FUZZY.into());
        }
    }

    /// Whether gettext would use its translation.
    pub(crate) fn is_translated(&self) -> bool {
        !self.translation().is_empty() && !self.is_fuzzy() && !self.is_broken
    }

    /// Whether a flag such as `c-format` says that a program fills in its placeholders.
    pub(crate) fn is_format(&self) -> bool {
        self.flags.iter().any(|flag| flag.ends_with("-format") && !flag.starts_with("no-"))
    }

    /// # Panics
    /// If it was not read from a file.
    pub(crate) fn places(&self) -> &Places {
        self.at.as_ref().expect("it was read from a file")
    }

    /// Where the translation at `position` stands, or else the `msgid`.
    pub(crate) fn place_of(&self, position: usize) -> Span {
        *self.places().translations.get(position).unwrap_or(&self.places().id)
    }
}
