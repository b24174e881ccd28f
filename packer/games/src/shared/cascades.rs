//! One mistake, one finding: marks the findings that only follow from another. They are joined
//! when they are shown, so that a baseline or `[rules]` cannot hide one behind its cause.

use foldhash::{HashMap, HashSet};
use modpacker_schemas::Severity;

use super::finding::{A_START, Cascade, Clue};
use super::flow::rules::NEVER_STARTED;
use super::index::FILES;
use super::rules::{DUPLICATE_ID, UNKNOWN_FIELD, WRONG_CASE};
use super::{Content, Entry, Finding, Folder, Rule, Span, fold};

/// With more misread lines or unknown names than this, what they have in common may be chance.
const FEW: usize = 20;
/// How many lines of a record whose first line is lost may hold a name.
const MAX_RECORD_LINES: usize = 30;

struct Cascades<'a> {
    findings: &'a [Finding],
    folder: &'a Folder<'a>,
    /// For each finding, the one that it follows from.
    causes: Vec<Option<usize>>,
}

/// `findings` must be sorted by place. A finding of one of the rules `misreading` says that its
/// line was not read as meant; the earlier its rule stands there, the nearer it is to the cause.
pub(super) fn mark(findings: &mut [Finding], misreading: &[&'static Rule], folder: &Folder) {
    if misreading.is_empty() {
        return;
    }
    let mut cascades = Cascades { findings, folder, causes: vec![None; findings.len()] };
    let misread = cascades.on_one_line(misreading);
    if misread.len() <= FEW {
        misread.iter().for_each(|&cause| cascades.names_lost_by(cause, &misread));
    }
    cascades.at_faulty_definitions();
    cascades.of_one_name();
    cascades.in_unused_files();
    let causes = cascades.causes;
    // The most serious of a cascade stands for it, and of several the first cause.
    let mut shown: HashMap<usize, usize> = HashMap::default();
    for effect in 0..findings.len() {
        let Some(cause) = std::iter::successors(causes[effect], |&it| causes[it]).last() else {
            continue;
        };
        let worst = shown.entry(cause).or_insert(cause);
        if findings[effect].severity < findings[*worst].severity {
            *worst = effect;
        }
        findings[effect].cascade = Some(Cascade::Follows(cause as u32));
        findings[cause].cascade = Some(Cascade::Follows(cause as u32));
    }
    for (cause, worst) in shown {
        findings[worst].cascade = Some(Cascade::Causes(cause as u32));
    }
}

impl Cascades<'_> {
    /// What is missing may stand in a file that the game never reads, or be made of a file that
    /// nothing uses.
    fn in_unused_files(&mut self) {
        let clues =
            self.findings.iter().enumerate().filter_map(|(at, it)| Some((at, it.clue.as_deref()?)));
        let clues: Vec<_> = clues.take(3 * FEW + 1).collect();
        if clues.len() > 3 * FEW {
            return;
        }
        let mut first_unread = None;
        for &(position, clue) in &clues {
            let Clue::UnusedFile(file) = clue else { continue };
            let entry = self.folder.entry(*file);
            let text =
                (entry.content == Content::Text).then(|| self.folder.source(*file)).flatten();
            let text = text.map(|source| fold(&source.text).replace('\\', "/")).unwrap_or_default();
            let words: HashSet<_> = words(&text).collect();
            let defined: HashSet<_> = text.lines().filter_map(defined_number).collect();
            for &(other, clue) in clues.iter().filter(|(other, _)| *other != position) {
                let is_tied = match clue {
                    Clue::Wants { name, .. } if name.parse::<i64>().is_ok() => {
                        defined.contains(name.as_str())
                    }
                    Clue::Wants { name, meant: None, .. } => {
                        words.contains(&*fold(name))
                            || fold(name).ends_with(&format!("_{}", stem(entry)))
                    }
                    Clue::Concerns(name) if name.parse::<i64>().is_ok() => {
                        words.contains(&*format!("t{name}")) || defined.contains(name.as_str())
                    }
                    Clue::Concerns(name) => words.contains(&*fold(name)),
                    Clue::UnusedFile(other) => words.contains(&*stem(self.folder.entry(*other))),
                    _ => false,
                };
                if is_tied && text.is_empty() {
                    self.join(position, other);
                } else if is_tied {
                    self.join(other, *first_unread.get_or_insert(position));
                    self.join(position, first_unread.unwrap_or(position));
                }
            }
        }
    }

    /// As [`Self::follows`], for the whole cascades of the two.
    fn join(&mut self, effect: usize, cause: usize) {
        let root = |start| {
            std::iter::successors(Some(start), |&it| self.causes[it]).last().unwrap_or(start)
        };
        let (effect, cause) = (root(effect), root(cause));
        self.follows(effect, cause);
    }

    /// A name that different lines agree on lacks its definition, which is one mistake. Copies of
    /// one line agree on nothing.
    fn of_one_name(&mut self) {
        let mut uses: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, finding) in self.findings.iter().enumerate() {
            if let Some(Clue::Wants { kind, name, .. }) = finding.clue.as_deref() {
                uses.entry((kind, name)).or_default().push(position);
            }
            if uses.len() > FEW {
                return;
            }
        }
        for uses in uses.into_values().filter(|uses| (2..=FEW).contains(&uses.len())) {
            let text = |&it: &usize| self.text_of_line(self.findings[it].at);
            let is_apart =
                |it: &usize| self.findings[*it].at.range().is_none() || text(it) != text(&uses[0]);
            if uses.iter().any(is_apart) {
                uses[1..].iter().for_each(|&effect| self.follows(effect, uses[0]));
            }
        }
    }

    fn line(&self, at: Span) -> Option<(super::FileId, usize)> {
        Some((at.file, self.folder.line(at)?))
    }

    fn text_of_line(&self, at: Span) -> Option<&str> {
        let source = self.folder.source(at.file)?;
        Some(source.text[source.line(self.folder.line(at)?)].trim())
    }

    /// A finding with a certain fix stays, so that it can be applied.
    fn follows(&mut self, effect: usize, cause: usize) {
        if effect != cause && self.causes[cause].is_none() && self.findings[effect].fix.is_none() {
            self.causes[effect].get_or_insert(cause);
        }
    }

    /// Gives the one finding that is left of each misread line.
    fn on_one_line(&mut self, misreading: &[&'static Rule]) -> Vec<usize> {
        let findings = self.findings;
        let rank = |finding: &Finding| match finding.clue.as_deref() {
            Some(Clue::Loses(_)) => Some(0),
            _ => misreading.iter().position(|rule| *rule == finding.rule).map(|rank| rank + 1),
        };
        let (mut misread, mut start) = (Vec::new(), 0);
        while start < findings.len() {
            let Some(first) = (start..findings.len()).find(|&it| rank(&findings[it]).is_some())
            else {
                break;
            };
            let line = self.line(findings[first].at);
            let is_on_line = |it: &usize| line.is_some() && self.line(findings[*it].at) == line;
            let from = (start..first).rev().take_while(is_on_line).last().unwrap_or(first);
            start = (first + 1..findings.len()).take_while(is_on_line).last().unwrap_or(first) + 1;
            let ranked = (from..start)
                .filter_map(|it| Some((findings[it].severity, rank(&findings[it])?, it)));
            let Some((severity, _, cause)) = ranked.min() else { continue };
            if severity != Severity::Note {
                (from..start).for_each(|effect| self.follows(effect, cause));
                misread.push(cause);
            }
        }
        misread
    }

    /// The text that `cause` kept from being read, in lower case.
    fn unread_text(&self, cause: &Finding) -> String {
        let Some((source, line)) =
            self.folder.source(cause.at.file).zip(self.folder.line(cause.at))
        else {
            return String::new();
        };
        let lines = source.text[source.line(line).start..].lines();
        let count = if matches!(cause.clue.as_deref(), Some(Clue::Loses(_))) {
            MAX_RECORD_LINES
        } else {
            1
        };
        let record = lines.take(count).enumerate();
        let is_inside = |line: &str| !matches!(line.trim(), "" | "}") && !line.starts_with("id:");
        let record =
            record.take_while(|(number, line)| *number == 0 || is_inside(line)).map(|it| it.1);
        fold(&Vec::from_iter(record).join("\n")).replace('\\', "/")
    }

    fn names_lost_by(&mut self, cause: usize, misread: &[usize]) {
        let is_unclosed =
            |it: &Finding| matches!(it.clue.as_deref(), Some(Clue::Concerns(name)) if name == "}");
        let findings = self.findings;
        let text = self.unread_text(&findings[cause]);
        let squeezed: String = letters(&text);
        let lost = if let Some(Clue::Loses(kinds)) = findings[cause].clue.as_deref() {
            &kinds[..]
        } else {
            &[]
        };
        let is_in_text = |name: &str| match name.parse::<i64>() {
            Ok(_) => {
                let is_in_record = !lost.is_empty() || *findings[cause].rule == UNKNOWN_FIELD;
                is_in_record && text.split(|c: char| !c.is_ascii_digit()).any(|it| it == name)
            }
            // A short word is a part of too many others.
            Err(_) if name.len() < 5 => words(&text).any(|word| word == fold(name)),
            Err(_) => {
                let name = letters(&fold(name));
                name.len() > 2
                    && (squeezed.contains(&name) || strsim::osa_distance(&squeezed, &name) <= 1)
            }
        };
        let mistyped = findings[cause].lacks.as_deref();
        let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let is_mistyped = |name: &str| {
            let is_near = |a: &str, b: &str| strsim::osa_distance(a, b) <= 1;
            mistyped.is_some_and(|path| {
                is_near(path, name) || is_near(&file_name(path), &file_name(name))
            })
        };
        // A record whose first line is lost has one id, and is the cause for one that is unknown.
        let mut wanted = findings.iter().filter_map(|finding| match finding.clue.as_deref()? {
            Clue::Wants { kind, name, meant: None } if lost.contains(kind) => Some((*kind, name)),
            _ => None,
        });
        let unused = findings
            .iter()
            .filter(|it| matches!(it.clue.as_deref(), Some(Clue::UnusedFile(_))))
            .count();
        let never_started = findings.iter().filter(|it| *it.rule == NEVER_STARTED).count();
        let lost_id = wanted.clone().find(|(_, name)| is_in_text(name)).or_else(|| wanted.next());
        for (effect, finding) in findings.iter().enumerate() {
            let follows = match finding.clue.as_deref() {
                Some(Clue::Wants { kind, name, .. }) if !misread.contains(&effect) => {
                    lost_id == Some((kind, name))
                        || name.parse::<i64>().is_err() && mistyped.is_none() && is_in_text(name)
                }
                _ if misread.contains(&effect) && !is_unclosed(finding) => false,
                // A stray character may stand beside the brace that was meant, or in its place.
                _ if is_unclosed(finding) => {
                    let at = findings[cause].at;
                    text.trim().len() <= 2
                        && text.trim() != "}"
                        && finding.at.file == at.file
                        && finding.at < at
                }
                _ if *finding.rule == NEVER_STARTED
                    && lost.contains(&A_START)
                    && never_started == 1 =>
                {
                    true
                }
                Some(Clue::Concerns(name)) => is_in_text(name),
                Some(Clue::UnusedFile(file)) => {
                    let entry = self.folder.entry(*file);
                    let is_named = words(&text).any(|word| word == stem(entry));
                    is_named
                        || is_in_text(&entry.path)
                        || is_mistyped(&entry.path)
                        || lost.contains(&FILES) && unused == 1
                }
                _ => false,
            };
            if follows {
                self.follows(effect, cause);
            }
        }
    }

    /// A definition with a typo in its id, or whose first line stands twice.
    fn at_faulty_definitions(&mut self) {
        let findings = self.findings;
        let mut causes = HashMap::default();
        for (position, finding) in findings.iter().enumerate() {
            if let Some(Clue::Wants { meant: Some(definition), .. }) = finding.clue.as_deref() {
                let cause = *causes.entry(*definition).or_insert(position);
                self.follows(position, cause);
            } else if let Some((first, _)) =
                finding.related.first().filter(|_| *finding.rule == DUPLICATE_ID)
                && let Some((file, line)) = self.line(finding.at)
                && self.line(*first) == Some((file, line - 1))
                && self.text_of_line(*first) == self.text_of_line(finding.at)
            {
                let above = (0..position)
                    .rev()
                    .skip_while(|&it| self.line(findings[it].at) == Some((file, line)));
                let above =
                    above.take_while(|&it| self.line(findings[it].at) == Some((file, line - 1)));
                for effect in Vec::from_iter(above.filter(|&it| *findings[it].rule != DUPLICATE_ID))
                {
                    self.follows(effect, position);
                }
            }
        }
        // The game makes some names from a record's id, which then have its typo too.
        let has_near_name = |finding: &Finding| {
            *finding.rule == WRONG_CASE
                || matches!(
                    finding.clue.as_deref(),
                    Some(Clue::Wants { meant: Some(_), .. } | Clue::Concerns(_))
                )
        };
        for (position, finding) in findings.iter().enumerate() {
            if let Some(&cause) = causes.get(&finding.at).filter(|_| has_near_name(finding)) {
                self.follows(position, cause);
            }
        }
    }
}

/// A file's name without its extension, in lower case.
fn stem(entry: &Entry) -> String {
    fold(entry.name().split('.').next().unwrap_or_default())
}

/// The number of a row, or the one after the first word of a heading.
fn defined_number(line: &str) -> Option<&str> {
    let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    words.take(2).find(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn letters(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}
