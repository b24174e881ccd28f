//! The files of a translated release.

use std::collections::BTreeMap;

use modpacker_core::{Edit, FileId, TextStorage, edited_in};
use modpacker_format::internal::fallbacks;

use crate::language::Replacement;
use crate::{Project, Translations};

impl Translations {
    /// The new bytes of each file that has a text which is translated into `language`.
    pub fn translated_files(&self, project: Project, language: &str) -> BTreeMap<FileId, Vec<u8>> {
        let mut by_file = BTreeMap::<_, BTreeMap<_, &Replacement>>::new();
        let languages = fallbacks(language).filter_map(|code| self.languages.get(code));
        for replacement in languages.flat_map(|language| &language.replacements) {
            let at = replacement.text.at.expect("only a mod's own texts are replaced");
            let start = match &replacement.text.storage {
                TextStorage::Bytes(range) => range.start,
                _ => at.range().unwrap_or_default().start,
            };
            by_file.entry(at.file).or_default().entry(start).or_insert(replacement);
        }

        let translate = |(file, replacements): (FileId, BTreeMap<_, _>)| {
            let bytes = project.context.folder.bytes(file)?;
            Some((file, replaced(bytes, replacements.into_values().collect(), project, language)))
        };
        by_file.into_iter().filter_map(translate).collect()
    }
}

/// `replacements` are those of one file, and at least one.
fn replaced(
    mut bytes: Vec<u8>,
    replacements: Vec<&Replacement>,
    project: Project,
    language: &str,
) -> Vec<u8> {
    let mut edits = Vec::new();
    for Replacement { text, written } in &replacements {
        if let TextStorage::Bytes(range) = &text.storage {
            let mut new = project.bytes(written, language);
            new.resize(range.len(), 0);
            bytes[range.clone()].copy_from_slice(&new);
        } else if let Some(range) = text.at.and_then(|at| at.range()) {
            edits.push(Edit { range, text: written });
        }
    }
    if edits.is_empty() {
        return bytes;
    }

    let page = project.code_page(Some(&replacements[0].text), language);
    edited_in(page, &bytes, project.context.folder.code_page, edits).0
}
