//! Prints a mod's findings for people.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use annotate_snippets::Renderer;
use modpacker_analysis::{Checked, Finding};
use modpacker_build::render::{self, path_from_here, printable};
use modpacker_core::schema::Severity;
use serde::Serialize;

use super::args::Check;
use super::terminal::{STRONG, Terminal};

/// Up to this many findings are all shown, in order of place. More are grouped by rule.
const FEW: usize = 30;
/// How many of a group are shown.
const ERRORS_SHOWN: usize = 20;
const OTHERS_SHOWN: usize = 3;

/// The findings that are asked for: errors and warnings, and then notes, each in order of place.
pub(super) fn chosen<'a>(checked: &'a Checked, args: &Check) -> Vec<&'a Finding> {
    let only = args.show.as_deref().filter(|show| *show != "all" && args.format.is_for_people());
    let wanted = |finding: &&Finding| {
        finding.severity <= args.min_severity && only.is_none_or(|rule| rule == finding.rule.name)
    };
    let mut findings: Vec<_> =
        checked.verdict.findings.iter().map(AsRef::as_ref).filter(wanted).collect();
    findings.sort_by_key(|finding| finding.severity == Severity::Note);
    findings
}

/// "1 error, 2 notes".
pub(super) fn tally(checked: &Checked) -> String {
    let counts = Vec::from_iter(checked.verdict.tally().map(|(_, count)| count));
    if counts.is_empty() { "no findings".into() } else { counts.join(", ") }
}

pub(super) fn print(finding: &Finding, folder: &Path, terminal: &Terminal) {
    terminal.line(format_args!("{}\n", render::finding(finding, folder, &Renderer::styled())));
}

pub(super) fn human(checked: &Checked, args: &Check, terminal: &Terminal) {
    let print = |finding: &&Finding| print(finding, &checked.summary.folder, terminal);
    let mut findings = chosen(checked, args);
    if args.show.is_some() || findings.len() <= FEW {
        return findings.iter().for_each(print);
    }
    let group = |finding: &Finding| (finding.severity, finding.rule.name);
    findings.sort_by_key(|finding| group(finding));
    for group in findings.chunk_by(|a, b| group(a) == group(b)) {
        let (rule, severity) = (group[0].rule.name, group[0].severity);
        let shown = if severity == Severity::Error { ERRORS_SHOWN } else { OTHERS_SHOWN };
        group.iter().take(shown).for_each(print);
        if group.len() > shown {
            let (more, all) = (group.len() - shown, group.len());
            let severity = severity.as_str();
            terminal.line(format_args!(
                "{STRONG}… and {more} more of {severity}[{rule}], {all} in \
                 all.{STRONG:#} See them with `--show {rule}`.\n"
            ));
        }
    }
}

/// What `--summary` shows. For each rule and each file, how many findings it has of each severity.
#[derive(Default, Serialize)]
pub(super) struct Counts<'a> {
    rules: BTreeMap<&'a str, BTreeMap<Severity, usize>>,
    files: BTreeMap<&'a str, BTreeMap<Severity, usize>>,
}

impl<'a> Counts<'a> {
    pub(super) fn of(checked: &'a Checked, args: &Check) -> Self {
        let mut counts = Self::default();
        for Finding { rule, severity, at, .. } in chosen(checked, args) {
            *counts.rules.entry(rule.name).or_default().entry(*severity).or_default() += 1;
            *counts.files.entry(&at.path).or_default().entry(*severity).or_default() += 1;
        }
        counts
    }

    pub(super) fn print(&self, terminal: &Terminal) {
        for (title, counts) in [("Rule", &self.rules), ("File", &self.files)] {
            let row = |(name, counts): (&&'a str, &BTreeMap<Severity, usize>)| {
                (Severity::ALL.map(|severity| counts.get(&severity).copied().unwrap_or(0)), *name)
            };
            let mut rows: Vec<_> = counts.iter().map(row).collect();
            if rows.is_empty() {
                continue;
            }
            rows.sort_by_key(|(counts, _)| Reverse(*counts));
            terminal.line(format_args!("{STRONG}Errors  Warnings  Notes  {title}{STRONG:#}"));
            for (counts, name) in rows {
                let [errors, warnings, notes] =
                    counts.map(|count| if count == 0 { "-".into() } else { count.to_string() });
                terminal.line(format_args!(
                    "{errors:>6}  {warnings:>8}  {notes:>5}  {}",
                    printable(name)
                ));
            }
            terminal.line("");
        }
    }
}

pub(super) fn short(checked: &Checked, args: &Check, terminal: &Terminal) {
    for Finding { rule, severity, at, message, .. } in chosen(checked, args) {
        let (path, severity) =
            (path_from_here(&checked.summary.folder, &at.path), severity.as_str());
        terminal.line(format_args!(
            "{path}:{}:{}: {severity}[{}]: {}",
            at.line,
            at.column,
            rule.name,
            printable(message)
        ));
    }
}
