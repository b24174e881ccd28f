//! The languages that a release has gained, changed or lost.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_analysis::{language_of_file, language_of_path};
use modpacker_core::{PSEUDO, language_name};
use modpacker_format::internal::part;
use modpacker_format::{Hash, Manifest};

use crate::{Change, LanguageChange};

impl LanguageChange {
    /// "Translation into German (de)".
    pub(crate) fn title(&self) -> String {
        format!("Translation into {}", language_name(&self.language))
    }

    pub(crate) fn note(&self) -> String {
        let what = match self.change {
            Change::Added => "is new",
            Change::Removed => "is gone",
            _ => "changed",
        };
        format!("the translation into {} {what}", language_name(&self.language))
    }
}

pub(crate) fn compare(old: &Manifest, new: &Manifest) -> Vec<LanguageChange> {
    let (old, new) = (languages(old), languages(new));
    let change = |language: &String| {
        let change = match (old.get(language), new.get(language)) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            (old, new) if old != new => Change::Changed,
            _ => return None,
        };
        Some(LanguageChange { language: language.clone(), change })
    };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(change).collect()
}

/// The hashes of what holds each: its part of the pack, or the PO files that the game itself reads.
fn languages(manifest: &Manifest) -> BTreeMap<String, Vec<Hash>> {
    let mut languages = BTreeMap::<_, Vec<_>>::new();
    for (name, hash) in &manifest.parts {
        if let Some(code) = name.strip_prefix(part::LANGUAGE) {
            languages.entry(code.to_owned()).or_default().push(*hash);
        }
    }

    // A file of `translate` that has no part is not filled in yet.
    let is_ours = |path: &str| manifest.game_file.is_some() && language_of_file(path).is_some();
    for (path, file) in manifest.files.iter().filter(|(path, _)| !is_ours(path)) {
        if let Some(code) = language_of_path(path) {
            languages.entry(code).or_default().push(file.lf.unwrap_or(file.blake3));
        }
    }
    languages.remove(PSEUDO);
    languages
}
