//! The first page: what the mod is, its findings, and what takes its space.

use std::collections::BTreeMap;

use modpacker_analysis::Verdict;
use modpacker_analysis::layout::Contents;
use modpacker_analysis::space::{FileSize, Share, Space};
use modpacker_core::{plural, size};
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::languages;
use crate::page::Page;
use crate::rich::Rich;
use crate::site::Site;

/// Of each list of files or folders.
const SHOWN: usize = 20;

pub(crate) fn page(site: &Site, verdict: &Verdict, findings: &Findings) -> Page {
    let summary = site.summary;
    let total = summary.size().max(1);
    let share = |name: &str, bytes: u64| {
        json!({
            "name": name,
            "size": size(bytes),
            "percent": (bytes * 100 / total).min(100),
        })
    };
    let space = Space::of(summary);
    let shares = |shares: &[Share]| {
        Value::from_iter(shares.iter().take(SHOWN).map(|it| share(it.label(), it.size)))
    };
    let files = |files: &[FileSize]| {
        let shown = Value::from_iter(files.iter().take(SHOWN).map(|it| share(&it.path, it.size)));
        json!({"shown": shown, "total": FileSize::total(files), "more": files.len().saturating_sub(SHOWN)})
    };
    let equal = space.equal.iter().take(SHOWN).map(|it| share(&it.to_string(), it.surplus()));

    let listed = findings.listed(site);
    let rules = findings.all.iter().map(|(finding, _)| finding.rule);
    let rules: BTreeMap<_, _> = rules.map(|rule| (rule.name, rule)).collect();
    let rules = rules
        .into_iter()
        .map(|(name, rule)| (name, Rich::prose(&rule.doc.trim().replace('\n', ""))));
    let tally = verdict.tally().map(|(severity, text)| json!({"severity": severity, "text": text}));
    let mut hash = None;
    if verdict.passes() {
        hash = Some(Contents::of(site.analysis, summary.shipped()).hash);
    }

    let content = json!({
        "name": summary.name,
        "version": summary.version,
        "hash": hash,
        "icon": site.media.picture("steamicon.png"),
        "files": plural(summary.shipped().len(), "file"),
        "size": size(summary.size()),
        "tally": tally.collect::<Value>(),
        "folders": shares(&space.folders),
        "kinds": shares(&space.kinds),
        "largest": files(&space.largest),
        "equal": equal.collect::<Value>(),
        "unused": files(&space.unused),
        "left_out": files(&space.left_out),
        "languages": languages::shares(site),
        "findings": findings.all.len(),
        "not_listed": findings.all.len() - listed.len(),
    });
    let page = Page::view("Overview", "overview.html", content);
    Page { file: "index.html".into(), ..page.with_data(&(listed, BTreeMap::from_iter(rules))) }
}
