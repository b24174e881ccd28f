//! The warnings and notes that a mod had when it adopted `--deny-warnings`.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_core::Source;
use modpacker_core::schema::Severity;
use serde::{Deserialize, Serialize};

use crate::junk::BASELINE;
use crate::rules::{ADDED_WARNINGS, BAD_CONFIG};
use crate::{Excerpt, Finding, Place, Vfs};

const FORMAT: u32 = 1;

/// A warning by what it points at. Its line may move, and its message may be reworded. One that is
/// given once for a name has only that name, in `at`, since its first use may go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    path: String,
    rule: String,
    /// The line's text, and the part of it that is underlined, with blanks made single.
    line: String,
    at: String,
}

impl Entry {
    fn of(finding: &Finding) -> Self {
        let rule = finding.rule.name.into();
        if let Some(name) = &finding.once_for {
            return Self { path: String::new(), rule, line: String::new(), at: name.to_string() };
        }
        Self::at(rule, &finding.at)
    }

    fn at(rule: String, place: &Place) -> Self {
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let texts = place.excerpt.as_ref().map(|Excerpt { text, marked, .. }| {
            // In the file's format, a lone CR ends the line.
            let start = text[..marked.start].rfind('\r').map_or(0, |at| at + 1);
            let line = text[start..].split('\r').next().unwrap_or_default();
            (plain(line), plain(&text[marked.clone()]))
        });
        let (line, at) = texts.unwrap_or_default();
        Self { path: place.path.clone(), rule, line, at }
    }
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    warnings: Vec<Entry>,
    #[serde(default)]
    notes: Vec<Entry>,
    #[serde(default)]
    rules: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Baseline {
    /// How many more times each finding is excused, by the severity that it had.
    left: BTreeMap<(Severity, Entry), usize>,
    /// The rules that are younger than the file.
    younger: &'static [&'static [&'static str]],
}

impl Baseline {
    pub(crate) fn load(vfs: &dyn Vfs, root: &Path, findings: &mut Vec<Finding>) -> Self {
        let (mut baseline, path) = (Self::default(), root.join(BASELINE));
        if !vfs.is_file(&path) {
            return baseline;
        }
        let json = vfs
            .metadata(&path)
            .and_then(|file| vfs.read_up_to(&path, file.size))
            .map_err(|error| error.to_string());
        let why = match json.and_then(|json| {
            serde_json::from_str(&Source::decode(&json).text).map_err(|error| error.to_string())
        }) {
            Ok(Stored { format: FORMAT, warnings, notes, rules }) => {
                baseline.younger = ADDED_WARNINGS.get(rules..).unwrap_or_default();
                for (severity, entries) in [(Severity::Warning, warnings), (Severity::Note, notes)]
                {
                    for entry in entries {
                        *baseline.left.entry((severity, entry)).or_default() += 1;
                    }
                }
                return baseline;
            }
            Ok(Stored { format, .. }) => {
                format!("it has format {format}, which this version does not know")
            }
            Err(why) => why,
        };
        let finding =
            BAD_CONFIG.at(Place::file(BASELINE), format!("the baseline cannot be read: {why}"));
        findings.push(finding.help("`modpacker check --write-baseline` writes a new one"));
        baseline
    }

    /// Whether it is a warning that the file could not have held.
    pub(crate) fn predates(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Warning
            && self.younger.iter().any(|rules| rules.contains(&finding.rule.name))
    }

    /// An error is never excused, whatever the file says, nor a note that has become a warning.
    pub(crate) fn excuses(&mut self, finding: &Finding) -> bool {
        if self.left.is_empty() {
            return false;
        }
        for was in
            [Severity::Note, Severity::Warning].into_iter().filter(|was| *was <= finding.severity)
        {
            let exact = (was, Entry::of(finding));
            let line = (was, Entry { at: String::new(), ..exact.1.clone() });
            // A later modpacker may underline less of the line than the one that wrote the file.
            let on_line = self.left.range_mut(&line..).take_while(|((severity, entry), _)| {
                (*severity, &entry.path, &entry.rule, &entry.line)
                    == (was, &line.1.path, &line.1.rule, &line.1.line)
            });
            let covers = |entry: &Entry| {
                *entry == exact.1 || !entry.line.is_empty() && entry.at.contains(&exact.1.at)
            };
            let fitting = on_line.filter(|((_, entry), left)| **left > 0 && covers(entry));
            if let Some((_, left)) = fitting.min_by_key(|((_, entry), _)| entry.at.len()) {
                *left -= 1;
                return true;
            }
        }
        // Before there was a list of rules, what an `#include` repeats was reported at the repeated line.
        let was_there = |(at, _): &(Place, String)| {
            at.path != finding.at.path
                && self
                    .left
                    .contains_key(&(Severity::Warning, Entry::at(finding.rule.name.into(), at)))
        };
        self.younger.len() == ADDED_WARNINGS.len()
            && finding.severity != Severity::Error
            && finding.related.iter().any(was_there)
    }
}

/// The file that records the warnings and notes of a `verdict` that no baseline has thinned.
pub fn baseline_json(verdict: &crate::Verdict) -> String {
    let [warnings, notes] = [Severity::Warning, Severity::Note].map(|severity| {
        let findings = verdict
            .findings
            .iter()
            .chain(&verdict.followers)
            .filter(|finding| finding.severity == severity);
        let mut entries: Vec<_> = findings.map(|finding| Entry::of(finding)).collect();
        entries.sort();
        let line = |entry| {
            format!("\n    {}", serde_json::to_string(entry).expect("text always serialises"))
        };
        entries.iter().map(line).collect::<Vec<_>>().join(",")
    });
    format!(
        "{{\n  \"format\": {FORMAT},\n  \"rules\": {},\n  \"warnings\": [{warnings}\n  ],\n  \"notes\": [{notes}\n  ]\n}}\n",
        ADDED_WARNINGS.len()
    )
}
