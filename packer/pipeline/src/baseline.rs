//! The warnings that a mod had when it adopted `--deny-warnings`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_games::Source;
use modpacker_schemas::Severity;
use serde::{Deserialize, Serialize};

use crate::fix::replace_file;
use crate::rules::BAD_CONFIG;
use crate::{Error, Finding, Mod, Place};

pub(crate) const FILE_NAME: &str = "modpacker.baseline.json";
const FORMAT: u32 = 1;

/// A warning by what it points at. Its line may move, and its message may be reworded. One that is
/// given once for a name has only that name, in `at`, since its first use may go.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (line, at) = finding
            .at
            .excerpt
            .as_ref()
            .map(|it| (plain(&it.text), plain(&it.text[it.marked.clone()])))
            .unwrap_or_default();
        Self { path: finding.at.path.clone(), rule, line, at }
    }
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    warnings: Vec<Entry>,
}

/// How many more times each warning is excused.
#[derive(Default)]
pub(crate) struct Baseline(BTreeMap<Entry, usize>);

impl Baseline {
    pub(crate) fn load(root: &Path, findings: &mut Vec<Finding>) -> Self {
        let (mut baseline, path) = (Self::default(), root.join(FILE_NAME));
        if !path.is_file() {
            return baseline;
        }
        let json = std::fs::read(path).map_err(|error| error.to_string());
        let why = match json.and_then(|json| {
            serde_json::from_str(&Source::decode(&json).text).map_err(|error| error.to_string())
        }) {
            Ok(Stored { format: FORMAT, warnings }) => {
                warnings.into_iter().for_each(|entry| *baseline.0.entry(entry).or_default() += 1);
                return baseline;
            }
            Ok(Stored { format, .. }) => {
                format!("it has format {format}, which this version does not know")
            }
            Err(why) => why,
        };
        let finding =
            BAD_CONFIG.at(Place::file(FILE_NAME), format!("the baseline cannot be read: {why}"));
        findings.push(finding.help("`modpacker check --write-baseline` writes it anew"));
        baseline
    }

    /// An error is never excused, whatever the file says.
    pub(crate) fn excuses(&mut self, finding: &Finding) -> bool {
        let left = (finding.severity == Severity::Warning && !self.0.is_empty())
            .then(|| self.0.get_mut(&Entry::of(finding)));
        left.flatten().filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

/// Records the warnings of `checked`, which was checked without a baseline. Gives the file.
pub fn write_baseline(checked: &Mod) -> Result<PathBuf, Error> {
    let warnings = checked.findings.iter().filter(|finding| finding.severity == Severity::Warning);
    let mut entries: Vec<_> = warnings.map(Entry::of).collect();
    entries.sort();
    let line =
        |entry| format!("\n    {}", serde_json::to_string(entry).expect("text always serialises"));
    let lines: Vec<_> = entries.iter().map(line).collect();
    let json =
        format!("{{\n  \"format\": {FORMAT},\n  \"warnings\": [{}\n  ]\n}}\n", lines.join(","));
    replace_file(&checked.root.join(FILE_NAME), json.as_bytes())
        .map(|()| checked.folder.join(FILE_NAME))
}
