//! How a mod has fared, as the page shows it.

use modpacker_analysis::{Finding, Place, Summary, Verdict, packs};
use modpacker_core::{plural, size};
use serde_json::{Value, json};

use crate::missing;
use crate::open_mod::OpenMod;

/// More would take long to hand over, and nobody reads that far.
const MAX_LISTED: usize = 20_000;

/// A `CheckResult`.
pub(crate) fn of_mod(open: &OpenMod) -> Value {
    let summary = &open.analysis.summary;
    let mut result = of_verdict(summary, &open.verdict);
    result["missing"] = missing::describe(summary, &open.files);
    result["guess"] = json!(open.guess);
    result
}

/// The same for a folder that was not read as a mod.
pub(crate) fn of_verdict(summary: &Summary, verdict: &Verdict) -> Value {
    let settings = summary.schema().map(|schema| &schema.settings);
    let mut findings = Vec::from_iter(&verdict.findings);
    findings.sort_by_key(|finding| finding.severity);

    json!({
        "name": summary.name,
        "title": summary.title(),
        "stem": summary.stem(),
        "game": settings.map(|it| &it.title),
        "contents": contents(summary),
        "hasScripts": settings.is_some_and(|it| it.scripts.is_some()),
        "hasGameFile": summary.schema().is_some_and(|schema| schema.game_file.is_some()),
        "buildsOnOthers": packs::is_mod(&summary.needs()) || !summary.config.depends.is_empty(),
        "passes": verdict.passes(),
        "tally": Vec::from_iter(verdict.tally()),
        "baselined": verdict.baselined + verdict.baselined_notes,
        "findings": Value::from_iter(findings.iter().take(MAX_LISTED).map(|it| finding(it))),
        "notListed": findings.len().saturating_sub(MAX_LISTED),
    })
}

/// "12 records · 3 files · 4.0 kB". A mod of tables alone may ship no file.
fn contents(summary: &Summary) -> String {
    let (records, files) = (summary.tables.values().sum::<usize>(), summary.shipped().len());
    let mut parts = Vec::new();
    if records > 0 {
        parts.push(plural(records, "record"));
    }
    if files > 0 || records == 0 {
        parts.extend([plural(files, "file"), size(summary.size())]);
    }
    parts.join(" · ")
}

fn finding(finding: &Finding) -> Value {
    let related = finding.related.iter().map(|(at, label)| (label, place(at)));
    let (what, why) = finding.rule.explanation();
    json!({
        "severity": finding.severity,
        "rule": finding.rule.name,
        "explanation": format!("{what} {why}"),
        "message": finding.message,
        "at": place(&finding.at),
        "help": finding.help,
        "related": Vec::from_iter(related),
    })
}

fn place(at: &Place) -> Value {
    let excerpt = at.excerpt.as_ref().map(|it| {
        [&it.text[..it.marked.start], &it.text[it.marked.clone()], &it.text[it.marked.end..]]
    });
    let cell = at.cell.as_ref().map(ToString::to_string);
    json!({"path": at.path, "line": at.line, "column": at.column, "cell": cell, "excerpt": excerpt})
}
