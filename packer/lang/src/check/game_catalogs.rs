//! The PO files that a game's own code reads. Their `msgid` is the source text, or a key to it.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{FileId, Findings, Suggester, plural, shown};
use modpacker_format::internal::{fallbacks, text_keys};

use super::{PoFile, Translations};
use crate::Project;
use crate::files::language_in_path;
use crate::placeholders::Strictness;
use crate::po::Entry;
use crate::rules::{STALE_TRANSLATION, UNKNOWN_TEXT_KEY};

/// Gives the files whose `msgid`s are keys.
pub(super) fn check(
    files: &[PoFile],
    project: Project,
    translations: &mut Translations,
    findings: &mut Findings,
) -> HashSet<FileId> {
    let is_existing = |file: &&PoFile| {
        let is_ours = translations.files.contains(&file.text.span.file);
        !(is_ours && project.syntax.is_some()) && entries(file, project).next().is_some()
    };
    let files = Vec::from_iter(files.iter().filter(is_existing));
    let sources = source_files(&files, project);

    let mut keyed = HashSet::default();
    for file in files {
        let source = sources.iter().find(|source| domain(source) == domain(file)).copied();
        let checker = Checker::new(file, source, project);
        for entry in entries(file, project).filter(|entry| entry.is_translated()) {
            checker.check(entry, findings);
        }
        if project.context.below.is_none() {
            checker.report_unknown_keys(findings);
        }
        checker.count(translations);
        if checker.has_keys {
            keyed.insert(file.text.span.file);
        }
    }

    if project.context.schema.tables.values().any(Table::has_text_keys) {
        let own = sources.iter().flat_map(|file| entries(file, project));
        let own = own.filter(|entry| entry.has_translation() || entry.is_broken);
        translations.text_keys = own.map(|entry| entry.key.id.clone()).collect();
        translations.text_keys.sort_unstable();
        translations.text_keys.dedup();

        // A pack that cannot be read has its own finding.
        let below = project.context.below.iter().flat_map(|below| below.layers.packs());
        let keys_below = Vec::from_iter(below.filter_map(|layer| text_keys(layer).ok()).flatten());

        let known = translations.text_keys.iter().chain(&keys_below).map(String::as_str);
        check_keys(known.collect(), sources.first().copied(), project, findings);
    }
    keyed
}

fn entries<'f>(file: &'f PoFile, project: Project) -> impl Iterator<Item = &'f Entry> + Clone {
    file.catalog.messages().filter(move |entry| !project.is_ours(entry))
}

/// What the same file of every language has in common.
fn domain(file: &PoFile) -> String {
    let folder = || file.path.rsplit_once('/').map_or("", |(folder, _)| folder).into();
    language_in_path(file.path).map_or_else(folder, |(_, rest)| rest)
}

/// Those of the game file's `source_language`, or else the English ones.
fn source_files<'f>(files: &[&'f PoFile<'f>], project: Project) -> Vec<&'f PoFile<'f>> {
    let wanted = project.source_language().unwrap_or("en");
    let distance = |file: &PoFile| match file.language()?.as_str() {
        language if language == wanted => Some(0),
        "en-US" if wanted == "en" => Some(1),
        language if fallbacks(language).any(|it| it == wanted) => Some(2),
        _ => None,
    };

    let Some(nearest) = files.iter().filter_map(|file| distance(file)).min() else {
        return Vec::new();
    };
    files.iter().copied().filter(|file| distance(file) == Some(nearest)).collect()
}

fn check_keys(
    known: HashSet<&str>,
    source: Option<&PoFile>,
    project: Project,
    findings: &mut Findings,
) {
    let language = project.source_language().unwrap_or_default();
    let mut unknown = project.texts.keys.iter().filter(|(key, _)| !known.contains(key.as_str()));
    if known.is_empty() {
        if let Some((_, at)) = unknown.next() {
            let message = format!("no PO file is in `{language}`, so no key can be looked up");
            let help = "add one, or correct `source_language` in the game file";
            findings.push(UNKNOWN_TEXT_KEY.at(*at, message).help(help));
        }
        return;
    }

    let mut names = Vec::from_iter(known.iter().copied());
    names.sort_unstable();
    let suggester = Suggester::new(names);
    for (key, at) in unknown {
        let message = format!("no text in `{language}` has the key `{}`", shown(key));
        let file =
            source.map_or(format!("a PO file in `{language}`"), |file| format!("`{}`", file.path));
        let finding = UNKNOWN_TEXT_KEY.at(*at, message).suggest(suggester.nearest(key));
        findings.push(finding.help(format!("add it to {file}")));
    }
}

struct Checker<'a> {
    file: &'a PoFile<'a>,
    language: Option<String>,
    source: Option<&'a PoFile<'a>>,
    /// The entries of `source`, by `msgctxt` and `msgid`.
    of_source: HashMap<(Option<&'a str>, &'a str), &'a Entry>,
    /// Its `msgid`s are keys, and not texts.
    has_keys: bool,
    project: Project<'a>,
}

impl<'a> Checker<'a> {
    fn new(file: &'a PoFile<'a>, source: Option<&'a PoFile<'a>>, project: Project<'a>) -> Self {
        let ids = entries(source.unwrap_or(file), project).map(|entry| &entry.key.id);
        let with_blanks = ids.clone().filter(|id| id.contains(char::is_whitespace)).count();
        let is_key =
            |id: &String| id.trim_end_matches('.').contains(['_', '.']) && !id.contains(' ');
        let look_like_keys = with_blanks * 10 < ids.clone().count() && ids.clone().any(is_key);
        let has_keys = project.source_language().is_some() || look_like_keys;

        let of_source = source.into_iter().flat_map(|source| entries(source, project));
        let of_source = of_source.map(|entry| (entry.key.name(), entry)).collect();
        Self { file, language: file.language(), source, of_source, has_keys, project }
    }

    /// What the translation at `position` was made from. `None` if that is not known.
    fn source_text(&self, entry: &'a Entry, position: usize) -> Option<String> {
        let may_be_key = self.has_keys || !entry.key.id.contains(char::is_whitespace);
        let source = self.of_source.get(&entry.key.name()).filter(|it| it.is_translated());
        let (one, many) = match source {
            Some(source) if may_be_key => (source.translation(), source.translations[1..].last()),
            None if self.has_keys => return None,
            _ => (&*entry.key.id, entry.key.plural.as_ref()),
        };

        // Any form may have the placeholders of the plural.
        let (is_rare, markup) = (self.is_rare(position), self.project.usual_markup());
        Some(match many {
            Some(many) if !is_rare || markup.list(many).len() > markup.list(one).len() => {
                many.clone()
            }
            _ => one.into(),
        })
    }

    fn is_rare(&self, form: usize) -> bool {
        self.file.plural_forms.as_ref().is_none_or(|forms| forms.is_rare(form))
    }

    fn check(&self, entry: &'a Entry, findings: &mut Findings) {
        let is_prose =
            entry.flags.iter().any(|it| it.starts_with("no-") && it.ends_with("-format"));
        let source_at = if self.has_keys { self.of_source.get(&entry.key.name()) } else { None };
        let markup = self.project.usual_markup();

        for (position, translation) in entry.translations.iter().enumerate() {
            let at = self.file.piece(entry.place_of(position));
            if self.project.syntax.is_none() {
                let language = self.language.as_deref().unwrap_or_default();
                findings.extend(self.project.missing_letter(None, language, translation, at.span));
            }
            if translation.is_empty() || is_prose && !entry.is_format() {
                continue;
            }

            let Some(source) = self.source_text(entry, position) else { continue };
            let strictness = Strictness {
                is_format: entry.is_format(),
                may_lose: entry.key.plural.is_some() && self.is_rare(position),
            };
            for mut finding in markup.compare(&source, translation, at, strictness) {
                if let Some(source) = source_at {
                    finding = finding.related(source.place_of(0), "the source");
                }
                findings.push(finding);
            }
        }
    }

    fn report_unknown_keys(&self, findings: &mut Findings) {
        let Some(source) = self.source else { return };
        if !self.has_keys {
            return;
        }

        let is_unknown =
            |it: &&Entry| it.is_translated() && !self.of_source.contains_key(&it.key.name());
        let unknown = Vec::from_iter(entries(self.file, self.project).filter(is_unknown));
        let [first, others @ ..] = &unknown[..] else { return };

        let mut message = format!("`{}` has no key `{}`", source.path, shown(&first.key.id));
        if !others.is_empty() {
            message += &format!(", and lacks {} of this file", plural(others.len(), "more key"));
        }
        let finding = STALE_TRANSLATION.at(first.places().id, message).severity(Severity::Note);
        findings.push(finding.help("correct each key, or remove its entry"));
    }

    fn count(&self, translations: &mut Translations) {
        let Some(code) = &self.language else { return };
        let is_source = self.source.is_some_and(|source| std::ptr::eq(source, self.file));
        if is_source && !self.has_keys {
            return;
        }

        let own: HashMap<_, _> =
            entries(self.file, self.project).map(|it| (it.key.name(), it)).collect();
        let template = if self.has_keys { self.source.unwrap_or(self.file) } else { self.file };
        let language = translations.languages.entry(code.clone()).or_default();
        for wanted in entries(template, self.project) {
            let entry = own.get(&wanted.key.name());
            if entry.is_some_and(|entry| entry.is_translated()) {
                language.progress.translated += 1;
                continue;
            }

            let (key, source) = if self.has_keys {
                (wanted.key.id.as_str(), wanted.translation())
            } else {
                (wanted.key.context.as_deref().unwrap_or_default(), wanted.key.id.as_str())
            };
            let at = entry.unwrap_or(&wanted).places().id;
            language.lacks((key, source), entry.copied(), Some(at), self.project.context);
        }
    }
}
