//! The warnings and notes that a mod had when it adopted `--deny-warnings`.

mod migration;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{Registry, Rule, Source};
use serde::{Deserialize, Serialize};

use crate::junk::BASELINE;
use crate::rules::{self, BAD_CONFIG};
use crate::{Excerpt, Finding, Place, Vfs};

const FORMAT: u32 = 2;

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

        let place = &finding.at;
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

#[derive(Default, Deserialize)]
struct Stored<Rules = BTreeSet<String>> {
    /// The rules that its writer knew.
    rules: Rules,
    #[serde(default)]
    warnings: Vec<Entry>,
    #[serde(default)]
    notes: Vec<Entry>,
}

impl Stored {
    fn read(vfs: &dyn Vfs, path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }

        let json = Source::decode(&vfs.read_up_to(path, vfs.metadata(path)?.size)?).text;
        match serde_json::from_str::<Header>(&json)?.format {
            1 => Ok(migration::from_format_1(&json)?),
            FORMAT => Ok(serde_json::from_str(&json)?),
            format => {
                Err(format!("it has format {format}, which this version does not know").into())
            }
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Baseline {
    /// How many more times each finding is excused, by the severity that it had.
    left: BTreeMap<(Severity, Entry), usize>,
    /// `None` if there is no file.
    known_rules: Option<Arc<BTreeSet<String>>>,
}

impl Baseline {
    pub(crate) fn load(vfs: &dyn Vfs, root: &Path, findings: &mut Vec<Finding>) -> Self {
        let path = root.join(BASELINE);
        if !vfs.is_file(&path) {
            return Self::default();
        }

        let Stored { rules, warnings, notes } = match Stored::read(vfs, &path) {
            Ok(stored) => stored,
            Err(why) => {
                let message = format!("the baseline cannot be read: {why}");
                let help = "`modpacker check --write-baseline` writes a new one";
                findings.push(BAD_CONFIG.at(Place::file(BASELINE), message).option_help(help));
                return Self::default();
            }
        };

        let mut left = BTreeMap::new();
        for (severity, entries) in [(Severity::Warning, warnings), (Severity::Note, notes)] {
            for entry in entries {
                *left.entry((severity, entry)).or_default() += 1;
            }
        }
        Self { left, known_rules: Some(rules.into()) }
    }

    /// Whether it is a warning that the file could not have held.
    pub(crate) fn predates(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Warning
            && !finding.rule.is_users
            && self.known_rules.as_ref().is_some_and(|known| !known.contains(finding.rule.name))
    }

    /// An error is never excused, whatever the file says, nor a note that has become a warning.
    pub(crate) fn excuses(&mut self, finding: &Finding) -> bool {
        if self.left.is_empty() {
            return false;
        }

        for was in [Severity::Note, Severity::Warning] {
            if was > finding.severity {
                continue;
            }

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
        false
    }
}

/// The file that records the warnings and the notes among `findings`. What the present file in
/// `root` has of the `unjudged` rules stays.
pub(crate) fn to_json(
    findings: &[Arc<Finding>],
    unjudged: &[&Rule],
    vfs: &dyn Vfs,
    root: &Path,
    games: &Registry,
) -> String {
    fn json(value: &impl Serialize) -> String {
        serde_json::to_string(value).expect("text always serialises")
    }

    let old = Stored::read(vfs, &root.join(BASELINE)).unwrap_or_default();
    let lists = [(Severity::Warning, old.warnings), (Severity::Note, old.notes)];
    let [warnings, notes] = lists.map(|(severity, mut entries)| {
        entries.retain(|entry| unjudged.iter().any(|rule| rule.name == entry.rule));
        let findings = findings.iter().filter(|finding| finding.severity == severity);
        entries.extend(findings.map(|finding| Entry::of(finding)));
        entries.sort();
        Vec::from_iter(entries.iter().map(|entry| format!("\n    {}", json(entry)))).join(",")
    });
    let rules = json(&BTreeSet::from_iter(rules::every(games).map(|(rule, _)| rule.name)));
    format!(
        "{{\n  \"format\": {FORMAT},\n  \"warnings\": [{warnings}\n  ],\n  \"notes\": [{notes}\n  ],\n  \"rules\": {rules}\n}}\n"
    )
}
