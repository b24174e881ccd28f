//! What a mod has in one language.

use modpacker_core::{Context, Name, Span, Text};
use modpacker_format::internal::LanguagePart;
use serde::{Deserialize, Serialize};

use crate::po::Entry;

#[derive(Default)]
pub struct Language {
    pub progress: Progress,
    /// Empty, unless the index is kept.
    pub todo: Vec<Todo>,
    /// On the same condition.
    pub entries: Vec<TranslationEntry>,
    /// For a pack that holds its languages.
    pub part: LanguagePart,
    /// Empty, unless the release is in this language.
    pub(crate) replacements: Vec<Replacement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub translated: usize,
    /// Fuzzy, or made for another text.
    pub stale: usize,
    pub missing: usize,
}

/// A text that is not translated.
pub struct Todo {
    /// `table/id/field`, or a key of the game's own PO files.
    pub key: String,
    pub source: String,
    pub stale_translation: Option<String>,
    /// Where the text is written, or else its entry.
    pub at: Option<Span>,
}

/// The entry of a PO file, or the cell of a sheet, that is for one text.
pub struct TranslationEntry {
    pub at: Span,
    pub table: &'static str,
    pub id: Name,
    pub field: Name,
    /// `None` for a text of what the mod builds on.
    pub source: Option<Span>,
    /// `None` if it has none that is used.
    pub translation: Option<String>,
}

/// A translation, spelt for the place of its text.
pub(crate) struct Replacement {
    pub text: Text,
    pub written: String,
}

impl Progress {
    pub fn total(self) -> usize {
        self.translated + self.stale + self.missing
    }

    /// Rounded down, so that 100 means all.
    pub fn percent(self) -> usize {
        (self.translated * 100).checked_div(self.total()).unwrap_or(100)
    }
}

impl Language {
    /// Counts a text that is not translated, though it may have an `entry`.
    pub(crate) fn lacks(
        &mut self,
        (key, source): (&str, &str),
        entry: Option<&Entry>,
        at: Option<Span>,
        context: &Context,
    ) {
        let stale = entry.filter(|entry| entry.has_translation());
        if stale.is_some() {
            self.progress.stale += 1;
        } else {
            self.progress.missing += 1;
        }

        if context.keeps_index {
            let stale_translation = stale.map(|entry| entry.translation().into());
            self.todo.push(Todo { key: key.into(), source: source.into(), stale_translation, at });
        }
    }
}
