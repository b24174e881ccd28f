//! The first page: what the mod is, its findings, and what takes its space.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use modpacker_analysis::Verdict;
use modpacker_analysis::layout::Contents;
use modpacker_core::{Format, plural, size};
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::languages;
use crate::page::Page;
use crate::rich::Rich;
use crate::site::Site;

const LARGEST_SHOWN: usize = 8;

pub(crate) fn page(site: &Site, verdict: &Verdict, findings: &Findings) -> Page {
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

    let listed = findings.listed(site);
    let rules = findings.all.iter().map(|(finding, _)| finding.rule);
    let rules: BTreeMap<_, _> = rules.map(|rule| (rule.name, rule)).collect();
    let rules = rules
        .into_iter()
        .map(|(name, rule)| (name, Rich::prose(&rule.doc.trim().replace('\n', ""))));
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
        "languages": languages::shares(site),
        "findings": findings.all.len(),
        "not_listed": findings.all.len() - listed.len(),
    });
    let page = Page::view("Overview", "overview.html", content);
    Page { file: "index.html".into(), ..page.with_data(&(listed, BTreeMap::from_iter(rules))) }
}
