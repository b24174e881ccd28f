//! What a mod has in one language.

use modpacker_core::{Name, Span, Text};
use modpacker_format::internal::LanguagePart;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Language {
    pub progress: Progress,
    /// Empty, unless the index is kept.
    pub todo: Vec<Todo>,
    /// On the same condition.
    pub entries: Vec<TranslationEntry>,
    /// For a pack that holds its languages.
    pub part: LanguagePart,
    /// For a translated release.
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
    /// Counts a text that is not translated. `todo` is only worked out if `keeps_todo`.
    pub(crate) fn lacks(&mut self, is_stale: bool, keeps_todo: bool, todo: impl FnOnce() -> Todo) {
        if is_stale {
            self.progress.stale += 1;
        } else {
            self.progress.missing += 1;
        }

        if keeps_todo {
            self.todo.push(todo());
        }
    }
}
