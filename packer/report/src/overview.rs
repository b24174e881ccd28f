//! The first page: what the mod is, what takes its space, and its findings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use modpacker_analysis::layout::Contents;
use modpacker_analysis::{Finding, Verdict};
use modpacker_games::{Format, plural, size};
use serde_json::{Value, json};

use crate::site::{Page, Site};

const LARGEST_SHOWN: usize = 8;
const FINDINGS_SHOWN: usize = 250;

pub(crate) fn page(site: &Site, verdict: &Verdict) -> Page {
    let summary = site.summary;
    let total = summary.size().max(1);
    let share = |name: &str, bytes: u64| {
        json!({
            "name": name,
            "size": size(bytes),
            "percent": bytes * 100 / total,
        })
    };
    let mut kinds: BTreeMap<_, u64> = BTreeMap::new();
    for file in summary.shipped() {
        let other = if file.read_as.is_some() { "Tables, scripts and data" } else { "Other files" };
        *kinds.entry(file.facts.content.format().map_or(other, Format::name)).or_default() +=
            file.facts.size;
    }
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let mut largest: Vec<_> = summary.shipped().iter().collect();
    largest.sort_by_key(|file| Reverse(file.facts.size));

    let group = |finding: &Finding| (finding.severity, finding.rule.name);
    let mut findings: Vec<_> = verdict.findings.iter().map(AsRef::as_ref).collect();
    findings.sort_by_key(|finding| group(finding));
    let rules = findings.chunk_by(|a, b| group(a) == group(b)).map(|findings| {
        let (first, shown) =
            (findings[0], findings.iter().copied().take(FINDINGS_SHOWN).map(finding));
        json!({
            "rule": first.rule.name, "severity": first.severity, "what": first.rule.explanation().0,
            "count": findings.len(), "findings": shown.collect::<Value>(),
        })
    });
    let tally = verdict.tally().map(|(severity, text)| json!({"severity": severity, "text": text}));
    let kinds = kinds.into_iter().map(|(name, bytes)| share(name, bytes));
    let largest = largest.iter().take(LARGEST_SHOWN).map(|file| share(&file.path, file.facts.size));
    let content = json!({
        "name": summary.name,
        "version": summary.version,
        "hash": verdict.passes().then(|| Contents::of(site.analysis, summary.shipped()).hash),
        "icon": site.media.picture("steamicon.png"),
        "files": plural(summary.shipped().len(), "file"),
        "size": size(summary.size()),
        "tally": tally.collect::<Value>(),
        "kinds": kinds.collect::<Value>(),
        "largest": largest.collect::<Value>(),
        "rules": rules.collect::<Value>(),
    });
    Page { file: "index.html".into(), ..Page::view("Overview", "overview.html", content) }
}

fn finding(finding: &Finding) -> Value {
    let at = &finding.at;
    let excerpt = at.excerpt.as_ref().map(|it| {
        [&it.text[..it.marked.start], &it.text[it.marked.clone()], &it.text[it.marked.end..]]
    });
    let related =
        finding.related.iter().map(|(at, label)| format!("{label}: {}:{}", at.path, at.line));
    let notes: Vec<_> = finding.help.iter().cloned().chain(related).collect();
    json!({
        "message": finding.message,
        "path": at.path,
        "line": at.line,
        "excerpt": excerpt,
        "notes": notes,
    })
}
