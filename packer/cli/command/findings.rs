//! Prints a mod's findings for people.

use std::cmp::Reverse;

use annotate_snippets::Renderer;
use modpacker_pipeline::{Finding, Mod};
use modpacker_schemas::Severity;

use super::Terminal;
use super::terminal::STRONG;
use crate::render::{self, harmless, path_from_here};

/// Up to this many findings are all shown, in order of place. More are grouped by rule.
const FEW: usize = 30;
/// How many of a group are shown.
const ERRORS_SHOWN: usize = 20;
const OTHERS_SHOWN: usize = 3;

fn chosen<'a>(checked: &'a Mod, show: Option<&str>) -> Vec<&'a Finding> {
    let wanted =
        |finding: &&Finding| show.is_none_or(|show| show == "all" || show == finding.rule.name);
    checked.findings.iter().filter(wanted).collect()
}

pub(super) fn human(checked: &Mod, show: Option<&str>, terminal: &Terminal) {
    let print = |finding: &&Finding| {
        terminal.line(format_args!(
            "{}\n",
            render::finding(finding, &checked.folder, &Renderer::styled())
        ));
    };
    let mut findings = chosen(checked, show);
    if show.is_some() || findings.len() <= FEW {
        return findings.iter().for_each(print);
    }
    // The gravest come last, where the eye is when the command ends.
    let group = |finding: &Finding| (Reverse(finding.severity), finding.rule.name);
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

pub(super) fn short(checked: &Mod, show: Option<&str>, terminal: &Terminal) {
    for Finding { rule, severity, at, message, .. } in chosen(checked, show) {
        let (path, severity) = (path_from_here(&checked.folder, &at.path), severity.as_str());
        terminal.line(format_args!(
            "{path}:{}:{}: {severity}[{}]: {}",
            at.line,
            at.column,
            rule.name,
            harmless(message)
        ));
    }
}
