//! The findings, each with the record that it is about.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use modpacker_analysis::{Finding, Place, Verdict};
use modpacker_core::schema::Severity;
use serde::Serialize;

use crate::rich::Rich;
use crate::site::Site;

/// More would make the first page slow to open.
const MAX_LISTED: usize = 20_000;

pub(crate) struct Findings {
    /// The most serious first.
    pub all: Vec<(Arc<Finding>, Option<usize>)>,
    /// Positions in `all`.
    of_records: HashMap<usize, Vec<usize>>,
}

#[derive(Serialize)]
pub(crate) struct Listed<'a> {
    severity: Severity,
    rule: &'static str,
    path: &'a str,
    message: Rich,
    place: Rich,
    excerpt: Rich,
    notes: Vec<Rich>,
}

impl Findings {
    pub(crate) fn of(site: &Site, verdict: &Verdict) -> Self {
        // A line belongs to the last record that starts on it or above it.
        let mut starts = BTreeMap::new();
        let files = verdict.findings.iter().filter_map(|it| site.summary.file(&it.at.path));
        let files = BTreeSet::from_iter(files.map(|file| file.id));
        for (position, record) in site.analysis.records().iter().enumerate() {
            let spans = record.script().iter().chain([&record.span]);
            for span in spans.filter(|span| files.contains(&span.file)) {
                let Some(source) = site.analysis.source(span.file) else { continue };
                let line = span.range().map_or(0, |range| source.line_of(range.start));
                starts.entry((span.file, line)).or_insert(position);
            }
        }
        let record_of = |at: &Place| {
            let file = site.summary.file(&at.path).filter(|_| at.excerpt.is_some())?.id;
            let line = site.analysis.source(file)?.line_of(at.range.start);
            starts.range((file, 0)..=(file, line)).next_back().map(|(_, record)| *record)
        };
        let mut all =
            Vec::from_iter(verdict.findings.iter().map(|it| (it.clone(), record_of(&it.at))));
        all.sort_by_key(|(finding, _)| finding.severity);
        let mut of_records = HashMap::<_, Vec<_>>::new();
        for (position, record) in
            all.iter().enumerate().filter_map(|(position, it)| Some((position, it.1?)))
        {
            of_records.entry(record).or_default().push(position);
        }
        Self { all, of_records }
    }

    pub(crate) fn about(&self, record: usize) -> impl Iterator<Item = &Finding> {
        self.of_records.get(&record).into_iter().flatten().map(|position| &*self.all[*position].0)
    }

    pub(crate) fn listed(&self, site: &Site) -> Vec<Listed<'_>> {
        let listed = self.all.iter().take(MAX_LISTED).map(|(finding, record)| {
            let (at, mut excerpt) = (&finding.at, Rich::default());
            if let Some(it) = &at.excerpt {
                excerpt
                    .text(it.text[..it.marked.start].trim_start())
                    .styled(&it.text[it.marked.clone()], "marked");
                excerpt.text(&it.text[it.marked.end..]);
            }
            let related = finding
                .related
                .iter()
                .map(|(at, label)| Rich::joined([Rich::prose(label), site.place_of(at)], ": "));
            Listed {
                severity: finding.severity,
                rule: finding.rule.name,
                path: &at.path,
                message: Rich::prose(&finding.message),
                place: Rich::joined(
                    record.map(|it| site.mention(it)).into_iter().chain([site.place_of(at)]),
                    " ",
                ),
                excerpt,
                notes: finding.help.iter().map(|help| Rich::prose(help)).chain(related).collect(),
            }
        });
        listed.collect()
    }
}
