//! One language of the mod's own texts, from `lang/LANG.po` and from columns such as `name.de`.

use foldhash::HashMap;
use modpacker_core::schema::Severity;
use modpacker_core::{
    Finding, Findings, Piece, SheetTranslation, Span, TextStorage, shown, too_long,
};

use super::PoFile;
use crate::language::Replacement;
use crate::messages::{Message, context_of};
use crate::pairing::{Match, pair, taken};
use crate::placeholders::Strictness;
use crate::po::Entry;
use crate::rules::{PLURAL_FORMS, STALE_TRANSLATION, UNUSED_TRANSLATION};
use crate::{Language, Target, Todo};

/// With `fills_in`, what is not translated gets its version in the pseudo-language.
pub(super) fn check(
    target: Target,
    messages: &[Message],
    code: &str,
    file: Option<&PoFile>,
    fills_in: bool,
) -> (Language, Findings) {
    let entries = file.into_iter().flat_map(|file| file.catalog.messages());
    let (entries, others): (Vec<_>, Vec<_>) = entries.partition(|entry| target.is_ours(entry));
    let matches = pair(messages, &entries);

    let in_sheets = target.texts.in_sheets.iter().filter(|cell| cell.language == code);
    let mut checker =
        Checker { target, code, language: Language::default(), findings: Findings::default() };
    let mut cells = checker.by_context(in_sheets);

    let duties = target.duties(messages, code);
    for ((message, found), is_duty) in messages.iter().zip(&matches).zip(duties) {
        let entry = found.map(|found| entries[found.entry()]);
        let is_changed = matches!(found, Some(Match::Changed(_)));
        let usable =
            entry.filter(|it| it.is_translated() && !is_changed && it.key.plural.is_none());

        let is_used = if let Some(cell) = cells.remove(&message.context) {
            if let Some(entry) = usable.filter(|entry| entry.translation() != cell.text) {
                checker.report_twice(entry.place_of(0), cell.at);
            }
            let written = target.context.folder.text_at(cell.at);
            checker.translate(
                message,
                &cell.text,
                written.unwrap_or(Piece { text: "", span: cell.at }),
            )
        } else if let Some((entry, file)) = usable.zip(file) {
            checker.translate(message, entry.translation(), file.piece(entry.place_of(0)))
        } else if fills_in {
            checker.add(message, &target.pseudo(message), None)
        } else {
            checker.findings.extend(entry.and_then(|it| unusable(it, message, code)));
            false
        };

        if !is_used && (is_duty || entry.is_some()) {
            checker.lacks(message, entry);
        }
    }

    let taken = taken(&matches);
    let gone = entries.iter().enumerate().filter(|(at, _)| !taken.contains(at));
    checker.report_left_over(gone.map(|(_, entry)| *entry), &others, cells.into_values());

    let Checker { mut language, findings, .. } = checker;
    for fields in language.part.values_mut().flat_map(|records| records.values_mut()) {
        fields.sort_unstable();
    }
    (language, findings)
}

/// Why the `entry` of `message` is not used, unless that is plain to see.
fn unusable(entry: &Entry, message: &Message, code: &str) -> Option<Finding> {
    if entry.is_broken || !entry.has_translation() {
        return None;
    }

    let at = entry.places().id;
    if entry.key.plural.is_some() {
        let finding = PLURAL_FORMS.at(at, "this text has no plural forms");
        return Some(finding.help("remove `msgid_plural`, and give it one `msgstr`"));
    }
    if entry.is_fuzzy() {
        let finding = STALE_TRANSLATION.at(at, "this translation is fuzzy, and is not used");
        let help = "check it against its source, and remove `fuzzy` (\"Needs work\" in Poedit)";
        return Some(finding.severity(Severity::Note).help(help));
    }

    let now = shown(&message.source.replace('\n', "\\n")).into_owned();
    let why = if entry.key.id == message.source {
        "equal texts with other translations have moved too".into()
    } else {
        format!("its source is now `{now}`")
    };
    let mut finding = STALE_TRANSLATION
        .at(at, format!("this translation is not used, since {why}"))
        .option_help(format!("run `modpacker translate {code}`, and then correct it"));
    finding.related.extend(message.place().map(|source| (source, "the source".into())));
    Some(finding)
}

struct Checker<'a> {
    target: Target<'a>,
    code: &'a str,
    language: Language,
    findings: Findings,
}

impl<'a> Checker<'a> {
    fn by_context(
        &mut self,
        cells: impl Iterator<Item = &'a SheetTranslation>,
    ) -> HashMap<String, &'a SheetTranslation> {
        let mut by_context = HashMap::default();
        for cell in cells {
            let first =
                *by_context.entry(context_of(cell.table, &cell.id, &cell.field)).or_insert(cell);
            if first.text != cell.text {
                self.report_twice(cell.at, first.at);
            }
        }
        by_context
    }

    fn report_twice(&mut self, unused: Span, used: Span) {
        let finding = UNUSED_TRANSLATION.at(unused, "this text has another translation");
        self.findings.push(finding.related(used, "this one is used").help("remove one of the two"));
    }

    /// Checks a `translation` that is written `at`. False if it cannot be used.
    fn translate(&mut self, message: &Message, translation: &str, at: Piece) -> bool {
        let (target, text) = (self.target, message.texts[0]);
        let strictness = Strictness { is_format: true, may_lose: false };
        self.findings.extend(target.markup().compare(message.source, translation, at, strictness));

        // A source that is too long has its own finding.
        if too_long(message.source, text.max_chars, at.span).is_none() {
            self.findings.extend(too_long(translation, text.max_chars, at.span));
        }
        if matches!(text.storage, TextStorage::Pack) {
            self.findings.extend(target.missing_letter(
                Some(text),
                self.code,
                translation,
                at.span,
            ));
        }
        self.add(message, translation, Some(at.span))
    }

    /// Reports it, if it is written `at` some place and cannot stand for the message.
    fn add(&mut self, message: &Message, translation: &str, at: Option<Span>) -> bool {
        let mut replacements = Vec::new();
        for &text in message.texts.iter().filter(|it| !matches!(it.storage, TextStorage::Pack)) {
            let place = at.or(text.at).expect("only a mod's own texts are replaced");
            match self.target.spell(text, self.code, translation, place) {
                Ok(written) => replacements.push(Replacement { text: text.clone(), written }),
                Err(finding) if at.is_some() => {
                    self.findings.push(*finding);
                    return false;
                }
                Err(_) => return false,
            }
        }

        if replacements.is_empty() {
            let text = message.texts[0];
            let records = self.language.part.entry(text.table.into()).or_default();
            let fields = records.entry(text.id.to_string()).or_default();
            fields.push((text.field.to_string(), text.source.clone(), translation.into()));
        }
        self.language.replacements.append(&mut replacements);
        self.language.progress.translated += 1;
        true
    }

    fn lacks(&mut self, message: &Message, entry: Option<&Entry>) {
        let stale = entry.filter(|entry| entry.has_translation());
        self.language.lacks(stale.is_some(), self.target.context.keeps_index, || Todo {
            key: message.context.clone(),
            source: message.source.into(),
            stale_translation: stale.map(|entry| entry.translation().into()),
            at: message.place(),
        });
    }

    /// `gone` are for no text of the mod, and `others` never were. `cells` translate nothing.
    fn report_left_over<'e>(
        &mut self,
        gone: impl Iterator<Item = &'e Entry>,
        others: &[&Entry],
        cells: impl Iterator<Item = &'a SheetTranslation>,
    ) {
        let update = format!("run `modpacker translate {}`", self.code);
        if self.target.syntax.is_some() {
            for entry in others.iter().filter(|entry| entry.is_translated()) {
                let message = "this is not used, since its `msgctxt` names no text";
                let help = format!("{update}, which offers it for each text that is the same");
                self.findings
                    .push(UNUSED_TRANSLATION.at(entry.places().id, message).option_help(help));
            }
        }

        if self.target.texts.may_be_incomplete {
            return;
        }

        let gone = Vec::from_iter(gone.filter(|entry| entry.has_translation() && !entry.is_broken));
        if let [first, others @ ..] = &gone[..] {
            let message = match others.len() {
                0 => "the mod no longer has this text".into(),
                more => format!("the mod no longer has this text, nor {more} more of this file"),
            };
            let help = format!("{update}, which keeps such translations at the end of the file");
            let finding = STALE_TRANSLATION.at(first.places().id, message);
            self.findings.push(finding.severity(Severity::Note).option_help(help));
        }

        for cell in cells {
            let message = format!("`{}` is empty, so this is not used", cell.field);
            self.findings.push(UNUSED_TRANSLATION.at(cell.at, message).help("fill that in"));
        }
    }
}
