//! Findings for a CI service: SARIF, and GitHub's workflow commands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_analysis::{Checked, Finding, Place};
use modpacker_build::render::printable;
use modpacker_core::schema::Severity;
use modpacker_core::slashed;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::args::Check;
use super::findings;
use super::terminal::Terminal;

const NOT_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Gives each place's path from the root of the repository, where these services look for it.
struct Paths<'a> {
    checked: &'a Checked,
    root: PathBuf,
}

impl<'a> Paths<'a> {
    /// Without git, the folder that the command runs in stands for the root.
    fn of(checked: &'a Checked) -> Self {
        let repository = checked
            .summary
            .root
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .map(Path::to_owned);
        Self {
            checked,
            root: repository
                .or_else(|| modpacker_pipeline::real_path(Path::new(".")).ok())
                .unwrap_or_default(),
        }
    }

    /// An included file is named where it really is.
    fn get(&self, at: &Place) -> String {
        let joined = || {
            modpacker_pipeline::real_path(&self.checked.summary.root.join(&at.path))
                .unwrap_or_default()
        };
        let file =
            self.checked.summary.file(&at.path).map_or_else(joined, |file| file.source.clone());
        let within = file.strip_prefix(&self.root).unwrap_or(&file);
        if within.as_os_str().is_empty() { ".".into() } else { slashed(within) }
    }
}

fn text(finding: &Finding) -> String {
    let help = finding.all_help().map(|help| format!("\nhelp: {}", printable(help)));
    std::iter::once(printable(&finding.message).into_owned()).chain(help).collect()
}

/// SARIF takes braces for placeholders, and square brackets for links.
fn sarif_text(text: &str) -> Value {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '{' | '}' => escaped.extend([c, c]),
            '[' | ']' | '\\' => escaped.extend(['\\', c]),
            c => escaped.push(c),
        }
    }
    json!({"text": escaped})
}

pub(super) fn github(checked: &Checked, args: &Check, terminal: &Terminal) {
    let paths = Paths::of(checked);
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    for finding in findings::chosen(checked, args) {
        let level =
            if finding.severity == Severity::Note { "notice" } else { finding.severity.as_str() };
        let file =
            data(&printable(&paths.get(&finding.at))).replace(':', "%3A").replace(',', "%2C");
        let Place { line, column, .. } = finding.at;
        terminal.line(format_args!(
            "::{level} file={file},line={line},col={column},title={}::{}",
            finding.rule.name,
            data(&text(finding))
        ));
    }
    // GitHub shows ten annotations of a level. The first word keeps a mod's name from being a command.
    if !checked.verdict.findings.is_empty() {
        terminal.line(format_args!(
            "Total for {}: {}",
            printable(&checked.summary.title()).replace("##[", "## ["),
            findings::tally(checked)
        ));
    }
}

/// The findings of all the mods, each turned into JSON only as it is written.
struct Results<'a>(Vec<(Paths<'a>, Vec<&'a Finding>)>);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.0.iter().flat_map(|(paths, findings)| {
                findings.iter().map(|finding| result(finding, paths))
            }),
        )
    }
}

fn result(finding: &Finding, paths: &Paths) -> Value {
    let location = |at: &Place| {
        let region = json!({
            "startLine": at.line,
            "startColumn": at.column,
            "endLine": at.end.0,
            "endColumn": at.end.1,
        });
        json!({"artifactLocation": {"uri": utf8_percent_encode(&paths.get(at), NOT_IN_URI).to_string()}, "region": region})
    };
    let related = finding.related.iter().enumerate().map(|(id, (at, label))| {
        json!({"id": id, "physicalLocation": location(at), "message": sarif_text(label)})
    });
    json!({
        "ruleId": finding.rule.name,
        "level": finding.severity.as_str(),
        "message": sarif_text(&text(finding)),
        "locations": [{"physicalLocation": location(&finding.at)}],
        "relatedLocations": related.collect::<Value>(),
    })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<'a>; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    column_kind: &'static str,
    results: Results<'a>,
    tool: Value,
}

/// One SARIF 2.1.0 log for all the mods.
pub(super) fn sarif<'a>(mods: impl Iterator<Item = &'a Checked>, args: &Check) -> impl Serialize {
    let results = Results(
        mods.map(|checked| (Paths::of(checked), findings::chosen(checked, args))).collect(),
    );
    let mut rules = BTreeMap::new();
    for finding in results.0.iter().flat_map(|(_, findings)| findings) {
        rules.insert(finding.rule.name, finding.rule);
    }
    let rules = rules.into_values().map(|rule| {
        let (what, why) = rule.explanation();
        json!({
            "id": rule.name,
            "shortDescription": sarif_text(what),
            "help": sarif_text(&why),
            "defaultConfiguration": {"level": rule.severity.as_str()},
        })
    });
    let driver = json!({
        "name": "modpacker",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Value>(),
    });
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        runs: [Run { column_kind: "unicodeCodePoints", results, tool: json!({"driver": driver}) }],
        version: "2.1.0",
    }
}
