//! What is missing may stand in a file that the game never reads.

use foldhash::{HashMap, HashSet};

use super::{Cascades, FEW, base_name, words};
use crate::{CascadeHint, Definition, Piece, Span, fold};

/// A related place for the finding at a position.
type RelatedPlace = (usize, Span, String);

impl Cascades<'_> {
    /// The hints hold whatever becomes of the finding about the file.
    pub(super) fn of_unread_files(&mut self) -> Vec<RelatedPlace> {
        let findings = self.findings;
        let mut wanted: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, finding) in findings.iter().enumerate() {
            if let Some(CascadeHint::UnknownName { kind, name, .. }) = finding.hint.as_deref() {
                wanted.entry((*kind, fold(name))).or_default().push(position);
            }
        }
        let Some(definitions_in) = self.reading.recovery.definitions_in else { return Vec::new() };
        if wanted.is_empty() {
            return Vec::new();
        }
        let is_few = wanted.len() <= 3 * FEW;

        let mut related = Vec::new();
        for (cause, finding) in findings.iter().enumerate() {
            let Some(CascadeHint::UnreadFile(file)) = finding.hint.as_deref() else {
                continue;
            };

            let mut is_needed = false;
            for Definition { kind, name, at } in definitions_in(*file, self.folder) {
                for effect in wanted.remove(&(kind, fold(&name))).unwrap_or_default() {
                    let label = "it is defined here, but the game never reads this file";
                    related.push((effect, at, label.into()));
                    is_needed = true;
                    if is_few {
                        self.follows(self.root(effect), self.root(cause));
                    }
                }
            }
            if is_needed
                && is_few
                && let Some(text) = self.folder.text(*file)
            {
                self.of_names_in(text, cause);
            }
        }
        related
    }

    /// The file is meant to be read, so what it names would be in use.
    fn of_names_in(&mut self, text: Piece, cause: usize) {
        let text = fold(text.text);
        let words: HashSet<_> = words(&text).collect();

        for (effect, finding) in self.findings.iter().enumerate() {
            let word = match finding.hint.as_deref() {
                // A token's number is written with a letter before it.
                Some(CascadeHint::UnusedName(name) | CascadeHint::Unset(name))
                    if name.parse::<i64>().is_ok() =>
                {
                    format!("t{name}")
                }
                Some(CascadeHint::UnusedName(name) | CascadeHint::Unset(name)) => fold(name),
                Some(CascadeHint::UnusedFile(file) | CascadeHint::UnreadFile(file)) => {
                    fold(base_name(&self.folder.entry(*file).path))
                }
                _ => continue,
            };
            if words.contains(word.as_str()) {
                self.follows(self.root(effect), self.root(cause));
            }
        }
    }
}
