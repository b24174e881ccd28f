//! The findings that come of a line which was not read as meant.

use std::ops::Range;

use super::{Cascades, FEW, base_name, words};
use crate::index::{LABELS, VARIABLES};
use crate::rules::REPEATED_FIELD;
use crate::schema::{Severity, Table};
use crate::{CascadeHint, FileId, Finding, Name, Span, StoredRecord, fold};

/// How many lines of a record whose first line is lost may hold a name.
const MAX_RECORD_LINES: usize = 30;

/// What one finding has kept from being read.
struct MisreadText<'a> {
    cause: &'a Finding,
    /// The numbers of its lines.
    lines: Range<usize>,
    /// In lower case.
    text: String,
    /// The kinds of which its first line may have defined a name.
    kinds: Vec<&'static str>,
    /// Not even its first word was understood.
    is_unknown: bool,
}

impl<'a> Cascades<'a> {
    pub(super) fn of_misread_lines(&mut self) {
        let misread = self.on_one_line();
        if misread.len() > FEW {
            return;
        }

        for &cause in &misread {
            let Some(unread) = self.unread_by(&self.findings[cause]) else { continue };
            let lost_id = self.id_of_nameless_record(&unread);
            for (effect, finding) in self.findings.iter().enumerate() {
                let is_a_cause = misread.contains(&effect)
                    && !matches!(
                        finding.hint.as_deref(),
                        Some(CascadeHint::Unclosed | CascadeHint::Unopened)
                    );
                let wants_it = lost_id.is_some() && wanted_by(finding) == lost_id;
                if !is_a_cause && (wants_it || self.explains(&unread, finding)) {
                    self.follows(effect, cause);
                }
            }
        }
    }

    /// How near `finding` is to the cause of its line being misread, if it says that at all.
    fn rank(&self, finding: &Finding) -> Option<usize> {
        if let Some(CascadeHint::LostRecord(_)) = finding.hint.as_deref() {
            return Some(0);
        }
        let recovery = &self.reading.recovery;
        let mut rules = recovery.misreading.iter().chain(&recovery.misreading_a_value);
        rules.position(|rule| *rule == finding.rule).map(|rank| rank + 1)
    }

    /// Whether the rest of its line was read as meant.
    fn is_of_one_value(&self, finding: &Finding) -> bool {
        self.rank(finding) > Some(self.reading.recovery.misreading.len())
    }

    /// Gives the one finding that is left of each misread line.
    fn on_one_line(&mut self) -> Vec<usize> {
        let findings = self.findings;
        let (mut misread, mut start) = (Vec::new(), 0);
        while let Some(first) =
            (start..findings.len()).find(|&it| self.rank(&findings[it]).is_some())
        {
            let line = self.line(findings[first].at);
            let is_on_line = |it: &usize| line.is_some() && self.line(findings[*it].at) == line;
            let from = (start..first).rev().take_while(is_on_line).last().unwrap_or(first);
            start = (first + 1..findings.len()).take_while(is_on_line).last().unwrap_or(first) + 1;

            let ranked = (from..start)
                .filter(|&it| findings[it].severity != Severity::Note)
                .filter_map(|it| {
                    let finding = &findings[it];
                    Some((self.is_of_one_value(finding), finding.severity, self.rank(finding)?, it))
                });
            let Some((.., cause)) = ranked.min() else { continue };
            misread.push(cause);

            let at = findings[cause].at;
            let is_whole_line = !self.is_of_one_value(&findings[cause]);
            for (effect, finding) in findings.iter().enumerate().take(start).skip(from) {
                let is_of_its_text =
                    !matches!(finding.hint.as_deref(), Some(CascadeHint::Indented));
                if is_of_its_text && (is_whole_line || finding.at.overlaps(at)) {
                    self.follows(effect, cause);
                }
            }
        }
        misread
    }

    fn unread_by(&self, cause: &'a Finding) -> Option<MisreadText<'a>> {
        let source = self.folder.source(cause.at.file)?;
        let (line, range) = self.folder.line(cause.at).zip(cause.at.range())?;
        let line_start = source.line(line).start;
        let on_line = |record: &&StoredRecord| {
            record.span.file == cause.at.file && self.folder.line(record.span) == Some(line)
        };

        let (mut kinds, mut lines) = (Vec::new(), vec![&source.text[source.line(line)]]);
        if let Some(CascadeHint::LostRecord(lost)) = cause.hint.as_deref() {
            kinds.extend(lost);
            let ends_record = self.reading.recovery.ends_record.unwrap_or(|_| false);
            let is_inside = |line: &&str| !line.trim().is_empty() && !ends_record(line);
            let below = source.text[line_start..].lines().take(MAX_RECORD_LINES).skip(1);
            lines.extend(below.take_while(is_inside));
        } else if self.is_of_one_value(cause) {
            lines = vec![source.text.get(range.clone())?];
        } else {
            kinds.extend(self.reading.sorted.iter().filter(on_line).map(|record| record.table));
        }

        Some(MisreadText {
            cause,
            lines: line..line + lines.len(),
            text: fold(&lines.join("\n")).replace('\\', "/"),
            kinds,
            is_unknown: source.text.get(line_start..range.start)?.trim().is_empty(),
        })
    }

    /// Where a record has lost its id, and just one id of its kind is unknown: that one. A stray
    /// note is no record, so the text must start as one does.
    fn id_of_nameless_record(&self, unread: &MisreadText) -> Option<(&'static str, &'a Name)> {
        let Some(CascadeHint::LostRecord(kinds)) = unread.cause.hint.as_deref() else {
            return None;
        };
        let first_word = words(&unread.text).next()?;
        let tables = kinds.iter().filter_map(|kind| self.schema.tables.get(*kind));
        let starts_a_record = |table: &Table| {
            first_word == "id"
                || table.noun.starts_with(first_word)
                || table.fields.contains_key(first_word)
        };
        if first_word.len() < 2 || !tables.into_iter().any(starts_a_record) {
            return None;
        }

        let mut wanted =
            self.findings.iter().filter_map(wanted_by).filter(|it| kinds.contains(&it.0));
        let only = wanted.next()?;
        if wanted.all(|other| other == only) { Some(only) } else { None }
    }

    /// Whether `finding` would not stand if `unread` had been read as meant.
    fn explains(&self, unread: &MisreadText, finding: &Finding) -> bool {
        let cause = unread.cause;
        let is_nearby = || self.in_one_record(cause.at, finding.at);
        let head = unread.text.lines().next().unwrap_or_default();
        let lost_a_record = unread.lines.len() > 1;
        // As in `setvr gold 5`.
        let may_set = |name: &str| unread.is_unknown && words(head).nth(1) == Some(&fold(name));

        match finding.hint.as_deref() {
            Some(CascadeHint::UnknownName { kind, name, .. }) if unread.kinds.contains(kind) => {
                let start: Vec<_> = words(head).take(3).collect();
                has_name(&start.join(" "), name)
            }
            Some(CascadeHint::Unset(name)) if lost_a_record => has_name(&unread.text, name),
            Some(
                CascadeHint::UnknownName { kind: VARIABLES, name, .. } | CascadeHint::Unset(name),
            ) => may_set(name),
            Some(CascadeHint::UnknownName { kind: LABELS, name, .. }) => {
                has_name(head, name) && is_nearby()
            }
            // The line that defines it has lost its first word, or has a typo there.
            Some(CascadeHint::UnknownName { kind, name, .. }) => {
                let is_noun = |word| strsim::osa_distance(word, self.schema.noun(kind)) <= 1;
                head.trim() == fold(name) && name.parse::<i64>().is_err()
                    || words(head).next().is_some_and(is_noun) && may_set(name)
            }
            Some(CascadeHint::UnusedName(name)) => {
                name.parse::<i64>().is_err() && has_name(&unread.text, name)
            }
            Some(CascadeHint::UnusedInRecord(name)) => has_name(&unread.text, name) && is_nearby(),
            Some(CascadeHint::UnusedFile(file) | CascadeHint::UnreadFile(file)) => {
                self.names_file(unread, *file)
            }
            // A stray character may stand beside the brace that was meant, or in its place.
            Some(CascadeHint::Unclosed) => {
                let text = unread.text.trim();
                text.len() <= 2
                    && text != "}"
                    && finding.at.file == cause.at.file
                    && finding.at < cause.at
            }
            Some(CascadeHint::Unopened) => {
                head.contains('{') && cause.at < finding.at && is_nearby()
            }
            // What a lost first line starts is read as a part of the record above it.
            _ if *finding.rule == REPEATED_FIELD => self
                .line(finding.at)
                .is_some_and(|(file, line)| file == cause.at.file && unread.lines.contains(&line)),
            _ => false,
        }
    }

    fn names_file(&self, unread: &MisreadText, file: FileId) -> bool {
        let path = fold(&self.folder.entry(file).path);
        let Some(mistyped) = unread.cause.lacks.as_deref().map(fold) else {
            return has_name(&unread.text, base_name(&path));
        };

        let is_near = |a: &str, b: &str| strsim::osa_distance(a, b) <= 1;
        let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        // The slash before its name may be what is lost.
        is_near(&mistyped, &path)
            || is_near(&name(&mistyped), &name(&path))
            || base_name(&mistyped) == base_name(&path)
            || mistyped.replace('/', "").ends_with(&path.replace('/', ""))
    }

    /// Whether the two are in one file, and no record starts between them.
    fn in_one_record(&self, a: Span, b: Span) -> bool {
        let (first, last) = (a.min(b), a.max(b));
        let is_between = |record: &StoredRecord| first < record.span && record.span <= last;
        a.file == b.file && !self.reading.sorted.iter().any(is_between)
    }
}

/// The kind and the name that `finding` misses, unless a near name explains that.
fn wanted_by(finding: &Finding) -> Option<(&'static str, &Name)> {
    match finding.hint.as_deref()? {
        CascadeHint::UnknownName { kind, name, .. } if finding.meant.is_none() => {
            Some((kind, name))
        }
        _ => None,
    }
}

/// Whether `text`, which is in lower case, has `name`. The slip may have cut a long name in two, or
/// joined it to the word before it. A short one is a part of too many words for that.
fn has_name(text: &str, name: &str) -> bool {
    const LONG: usize = 5;
    let name = fold(name);
    if name.parse::<i64>().is_ok() {
        return text.split(|c: char| !c.is_ascii_digit()).any(|number| number == name);
    }
    if name.len() < LONG {
        return words(text).any(|word| word == name);
    }

    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let (name, mut so_far) = (letters(&name), String::new());
    let ends_at_a_word = words(text).any(|word| {
        so_far += &letters(word);
        so_far.ends_with(&name)
    });
    ends_at_a_word || strsim::osa_distance(&letters(text), &name) <= 1
}
