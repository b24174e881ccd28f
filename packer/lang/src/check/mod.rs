//! Checks every PO file of a mod, and gathers the translations that are used.

mod catalog;
mod game_catalogs;
mod mod_texts;

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::schema::Severity;
use modpacker_core::{FileId, Finding, Findings, PSEUDO};
use modpacker_format::internal::fallbacks;
use rayon::prelude::*;

pub(crate) use self::catalog::PoFile;
use crate::files::path_of;
use crate::rules::{BAD_PO_FILE, UNUSED_TRANSLATION};
use crate::{Language, Project, language_of_file, messages};

#[derive(Default)]
pub struct Translations {
    pub findings: Vec<Finding>,
    pub languages: BTreeMap<String, Language>,
    /// Those that translate the mod's texts. Any other PO file is for the game's own code.
    pub files: Vec<FileId>,
    /// The keys in the game's own PO files, if fields hold such keys. Sorted.
    pub text_keys: Vec<String>,
}

/// `release` is the language whose [files](Translations::translated_files) are wanted. If that is
/// the pseudo-language, it needs no PO file.
pub fn check(project: Project, release: Option<&str>) -> Translations {
    let entries = project.context.folder.files().filter(|(_, entry)| entry.is_po_file());
    let read = |file| {
        let mut findings = Findings::default();
        (PoFile::read(file, project.context.folder, &mut findings), findings)
    };
    let read: Vec<_> =
        Vec::from_iter(entries.map(|(file, _)| file)).into_par_iter().map(read).collect();

    let (mut files, mut findings) = (Vec::new(), Findings::default());
    for (file, of_file) in read {
        files.extend(file);
        findings.append(of_file);
    }

    let ours = our_files(&files, project, &mut findings);
    let mut codes = BTreeSet::from_iter(ours.keys().map(String::as_str));
    codes.extend(project.texts.in_sheets.iter().map(|cell| cell.language.as_str()));
    if release == Some(PSEUDO) {
        codes.insert(PSEUDO);
    }

    let messages = messages::of(&project.texts.all, project.markup());
    let check = |code: &str| {
        let is_released = release.is_some_and(|release| fallbacks(release).any(|it| it == code));
        let file = ours.get(code).copied();
        (code.to_owned(), mod_texts::check(project, &messages, code, file, is_released))
    };
    let mut translations = Translations::default();
    for (code, (language, of_language)) in codes.into_par_iter().map(check).collect::<Vec<_>>() {
        translations.languages.insert(code, language);
        findings.append(of_language);
    }

    translations.files = ours.values().map(|file| file.text.span.file).collect();
    let keyed = game_catalogs::check(&files, project, &mut translations, &mut findings);
    for file in &files {
        check_line_ends(file, keyed.contains(&file.text.span.file), project, &mut findings);
    }
    Translations { findings: findings.into_sorted(), ..translations }
}

/// Where the game's own `msgid`s are keys, a text may well end in a line break. Only some
/// compilers refuse that, so one warning stands for the file.
fn check_line_ends(file: &PoFile, has_keys: bool, project: Project, findings: &mut Findings) {
    let mut under_keys = Vec::new();
    for entry in file.catalog.messages().filter(|entry| entry.is_translated()) {
        match catalog::wrong_line_end(entry) {
            Some(finding) if has_keys && !project.is_ours(entry) => under_keys.push(finding),
            Some(finding) => findings.push(finding),
            None => {}
        }
    }

    if let [first, others @ ..] = &under_keys[..] {
        let finding = first.clone().once_for(file.path, others.iter().map(|it| it.at));
        let help = "this matters only if gettext's `msgfmt` compiles the file";
        findings.push(finding.severity(Severity::Warning).help(help));
    }
}

/// By language, the files that translate the mod's texts.
fn our_files<'f>(
    files: &'f [PoFile<'f>],
    project: Project,
    findings: &mut Findings,
) -> BTreeMap<String, &'f PoFile<'f>> {
    let mut ours = BTreeMap::<_, &PoFile>::new();
    for file in files {
        let first = file.catalog.messages().find(|entry| project.is_ours(entry));
        let Some(language) = language_of_file(file.path) else {
            if let Some(entry) = first {
                let finding = UNUSED_TRANSLATION.at(entry.places().id, "this file is not used");
                let example = path_of(file.language().as_deref().unwrap_or("de"));
                findings
                    .push(finding.help(format!("name it after its language, as in `{example}`")));
            }
            continue;
        };

        let has_texts = project.syntax.is_some() || !project.texts.all.is_empty();
        let is_new = has_texts && file.catalog.messages().next().is_none();
        if first.is_none() && !is_new && project.syntax.is_none() {
            continue;
        }
        findings.extend(file.other_language(&language));
        match ours.entry(language) {
            Slot::Vacant(slot) => _ = slot.insert(file),
            Slot::Occupied(slot) => {
                let message = format!("`{}` is for the same language", slot.get().path);
                let finding = BAD_PO_FILE.at(file.text.span.file.whole(), message);
                findings.push(finding.help("join the two files, or remove one"));
            }
        }
    }
    ours
}
