//! Writes `lang/LANG.po`, or brings it up to date. No translation and no comment is ever dropped.

use foldhash::{HashMap, HashSet};
use modpacker_core::{FileId, Finding, Findings, PSEUDO, po_charset};

use crate::check::PoFile;
use crate::files::path_of;
use crate::messages::{self, Message, context_of};
use crate::pairing::{Match, pair};
use crate::po::{Catalog, Entry, Key};
use crate::{Progress, Project, language_of_file};

#[derive(Debug, Default)]
pub struct Update {
    pub path: String,
    /// `None` if the file stays as it is.
    pub bytes: Option<Vec<u8>>,
    /// Of the entries that are for the mod's texts.
    pub progress: Progress,
    /// How many texts are new to the file, have changed, and are gone.
    pub added: usize,
    pub changed: usize,
    pub removed: usize,
}

/// An entry as it is to be, and the one that it comes from.
type Revised<'a> = (Entry, Option<&'a Entry>);

/// `title` goes into a new header. With `all`, it lists every text of what the mod builds on too.
/// The error is what keeps the present file from being read.
pub fn update(
    project: Project,
    language: &str,
    title: &str,
    all: bool,
) -> Result<Update, Vec<Finding>> {
    let folder = project.context.folder;
    let is_it = |path: &str| language_of_file(path).as_deref() == Some(language);
    let file = folder.files().find(|(_, entry)| is_it(&entry.path)).map(|(file, _)| file);
    let old = file.map(|file| read(file, project)).transpose()?;

    let empty = Catalog::default();
    let (catalog, text) = old.as_ref().map_or((&empty, ""), |old| (&old.catalog, old.text.text));
    let mut updater = Updater { project, language, catalog, update: Update::default() };
    let entries = updater.entries(title, all);

    let mut update = updater.update;
    update.path = old.as_ref().map_or_else(|| path_of(language), |old| old.path.into());
    let is_kept = |(new, old): &Revised| old.is_some_and(|old| new.says_the_same(old));
    if entries.len() == catalog.entries.len() && entries.iter().all(is_kept) {
        return Ok(update);
    }

    let mut new = written(entries, catalog, text);
    let bytes = file.and_then(|file| folder.bytes(file)).unwrap_or_default();
    if bytes.iter().find(|byte| matches!(byte, b'\r' | b'\n')) == Some(&b'\r') {
        new = new.replace('\n', "\r\n");
    }
    Ok(Update { bytes: Some(new.into()), ..update })
}

fn read(file: FileId, project: Project<'_>) -> Result<PoFile<'_>, Vec<Finding>> {
    let mut findings = Findings::default();
    match PoFile::parse(file, project.context.folder, &mut findings) {
        Some(file) if findings.is_empty() => Ok(file),
        _ => Err(findings.into_sorted()),
    }
}

/// The first of `entries` is the header. The new text is UTF-8, whatever `old_text` was read from.
fn written(mut entries: Vec<Revised>, old: &Catalog, old_text: &str) -> String {
    let header = &mut entries[0].0;
    if header.field("Content-Type").is_none() {
        let fields = header.translation().trim_end().to_owned();
        header.translations = vec![format!("{fields}\n{CONTENT_TYPE}").trim_start().into()];
    } else if let Some(charset) =
        po_charset(old_text).filter(|it| !it.eq_ignore_ascii_case("utf-8"))
    {
        let fields =
            header.translation().replacen(&format!("charset={charset}"), "charset=UTF-8", 1);
        header.translations = vec![fields];
    }

    let mut text = String::new();
    for (entry, old) in entries {
        if !text.is_empty() {
            text.push('\n');
        }
        entry.write(old, old_text, &mut text);
    }
    for comment in &old.last_comments {
        text += &format!("{comment}\n");
    }
    text
}

const CONTENT_TYPE: &str = "Content-Type: text/plain; charset=UTF-8\n";

fn new_header(language: &str, title: &str) -> Entry {
    let (title, language) = (one_line(title), language.replace('-', "_"));
    let fields = format!(
        "Project-Id-Version: {title}\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \n\
         Language: {language}\nMIME-Version: 1.0\n{CONTENT_TYPE}Content-Transfer-Encoding: 8bit\n"
    );
    Entry { translations: vec![fields], ..Entry::default() }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().into()
}

struct Updater<'a> {
    project: Project<'a>,
    language: &'a str,
    catalog: &'a Catalog,
    update: Update,
}

impl<'a> Updater<'a> {
    /// The header, the mod's texts in their order, the entries that are not ours, and the obsolete.
    fn entries(&mut self, title: &str, all: bool) -> Vec<Revised<'a>> {
        let (project, catalog) = (self.project, self.catalog);
        let kept = |entry: &'a Entry| (entry.clone(), Some(entry));
        let header = catalog.header().map(kept);
        let mut entries = vec![header.unwrap_or_else(|| (new_header(self.language, title), None))];

        let (ours, others): (Vec<_>, Vec<_>) =
            catalog.messages().partition(|it| project.is_ours(it));
        let messages = messages::of(&project.texts.all, project.markup());
        let matches = pair(&messages, &ours);
        let obsolete = catalog.entries.iter().filter(|entry| entry.is_obsolete);
        let mut revivable: HashMap<_, _> = obsolete.clone().map(|it| (it.key.name(), it)).collect();

        let (wanted, memory) = (self.wanted(&messages, all), self.memory());
        let mut taken = HashSet::default();
        for ((message, found), is_wanted) in messages.iter().zip(matches).zip(wanted) {
            let revived = revivable.remove(&(Some(&*message.context), message.source));
            let (entry, old) = match (found, revived) {
                (Some(Match::Moved(at)), Some(obsolete)) if ours[at].is_translated() => {
                    taken.insert(at);
                    (noting(obsolete, ours[at].clone()), Some(ours[at]))
                }
                (_, Some(old)) => {
                    self.update.added += 1;
                    (Entry { is_obsolete: false, ..old.clone() }, None)
                }
                (Some(found), None) => {
                    taken.insert(found.entry());
                    self.carried(ours[found.entry()], found)
                }
                (None, None) if is_wanted => {
                    (self.added(memory.get(message.source).copied()), None)
                }
                (None, None) => continue,
            };
            entries.push((self.described(entry, message), old));
        }
        entries.extend(others.into_iter().map(kept));

        let gone = ours.iter().enumerate().filter(|(at, _)| !taken.contains(at));
        entries.extend(gone.filter_map(|(_, entry)| Some((self.removed(entry)?, None))));
        entries.extend(obsolete.filter(|it| revivable.contains_key(&it.key.name())).map(kept));
        entries
    }

    /// For each message, whether it gets an entry even if it has none yet.
    fn wanted(&self, messages: &[Message], all: bool) -> Vec<bool> {
        let cells = self.project.texts.in_sheets.iter().filter(|it| it.language == self.language);
        let in_sheets = HashSet::from_iter(cells.map(|it| context_of(it.table, &it.id, &it.field)));

        let is_wanted = |(message, is_owned): (&Message, bool)| {
            (is_owned || all && !message.is_copy) && !in_sheets.contains(&message.context)
        };
        let ownership = self.project.ownership(messages, self.language);
        messages.iter().zip(ownership).map(is_wanted).collect()
    }

    /// A translation of each source text, wherever it was made for.
    fn memory(&self) -> HashMap<&'a str, &'a str> {
        let all = self.catalog.entries.iter().rev();
        let usable =
            all.filter(|it| it.is_translated() && !it.is_header() && it.key.plural.is_none());
        usable.map(|entry| (entry.key.id.as_str(), entry.translation())).collect()
    }

    fn carried(&mut self, old: &'a Entry, found: Match) -> Revised<'a> {
        let mut entry = old.clone();
        if let Match::Changed(_) = found {
            self.update.changed += 1;
            if old.has_translation() {
                // A translation that is still fuzzy was made for an even earlier text.
                if !old.is_fuzzy() || old.previous.is_none() {
                    entry.previous = Some(old.key.clone());
                }
                entry.set_fuzzy(true);
            }
        }
        (entry, Some(old))
    }

    /// `remembered` translates the same text in another place.
    fn added(&mut self, remembered: Option<&str>) -> Entry {
        self.update.added += 1;
        let translations = vec![remembered.unwrap_or_default().into()];
        let mut entry = Entry { translations, ..Entry::default() };
        entry.set_fuzzy(remembered.is_some());
        entry
    }

    /// `None` if nobody has worked on it.
    fn removed(&mut self, old: &Entry) -> Option<Entry> {
        self.update.removed += 1;
        if self.language == PSEUDO || !old.has_translation() && old.comments.is_empty() {
            return None;
        }
        Some(Entry { is_obsolete: true, notes: Vec::new(), references: Vec::new(), ..old.clone() })
    }

    /// Gives `entry` the key of `message`, and what a translator needs to know of it.
    fn described(&mut self, mut entry: Entry, message: &Message) -> Entry {
        let (context, id) = (Some(message.context.clone()), message.source.into());
        entry.key = Key { context, id, ..entry.key };
        (entry.notes, entry.references) = (self.notes(message), self.references(message));
        if self.language == PSEUDO && !entry.is_translated() {
            (entry.translations, entry.previous) = (vec![self.project.pseudo(message)], None);
            entry.set_fuzzy(false);
        }

        let progress = &mut self.update.progress;
        if entry.is_translated() {
            progress.translated += 1;
        } else if entry.has_translation() {
            progress.stale += 1;
        } else {
            progress.missing += 1;
        }
        entry
    }

    fn notes(&self, message: &Message) -> Vec<String> {
        let about = message.texts.iter().flat_map(|text| text.about.lines());
        let mut notes = distinct(about.map(one_line).filter(|line| !line.is_empty()));

        let placeholders = self.project.markup().list(message.source);
        if !placeholders.is_empty() {
            notes.push(format!("Placeholders: {}", one_line(&placeholders.join(" "))));
        }
        if let Some(most) = message.texts[0].max_chars {
            notes.push(format!("At most {most} characters."));
        }
        notes
    }

    fn references(&self, message: &Message) -> Vec<String> {
        let folder = self.project.context.folder;
        let reference = |at: modpacker_core::Span| {
            let path = one_line(&folder.entry(at.file).path);
            folder.line(at).map_or(path.clone(), |line| format!("{path}:{line}"))
        };
        distinct(message.texts.iter().filter_map(|text| text.at).map(reference))
    }
}

/// `entry` takes the key of an `obsolete` one, whose work is kept in comments.
fn noting(obsolete: &Entry, mut entry: Entry) -> Entry {
    entry.comments.extend_from_slice(&obsolete.comments);
    if obsolete.has_translation() && obsolete.translations != entry.translations {
        entry.comments.push(format!("# Earlier: {}", one_line(obsolete.translation())));
    }
    entry
}

fn distinct(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::default();
    lines.filter(|line| seen.insert(line.clone())).collect()
}
