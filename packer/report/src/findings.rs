//! The findings, each with the record that it is about.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use modpacker_analysis::{Finding, Place, Verdict};
use modpacker_core::schema::Severity;
use modpacker_core::{FileId, Span};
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
        let starts = record_starts(site, verdict);
        let record_at = |at: &Place| {
            at.excerpt.as_ref()?;
            let file = site.summary.file(&at.path)?.id;
            let line = site.analysis.source(file)?.line_of(at.range.start);
            *starts.range((file, 0)..=(file, line)).next_back()?.1
        };
        // A conflict is reported in the last mod, which may be another.
        let record_of = |finding: &Finding| match site.summary.file(&finding.at.path) {
            Some(_) => record_at(&finding.at),
            None => finding.related.iter().find_map(|(at, _)| record_at(at)),
        };
        let mut all = Vec::from_iter(verdict.findings.iter().map(|it| (it.clone(), record_of(it))));
        all.sort_by_key(|(finding, _)| finding.severity);

        let mut of_records = HashMap::<_, Vec<_>>::new();
        for (position, (_, record)) in all.iter().enumerate() {
            if let Some(record) = record {
                of_records.entry(*record).or_default().push(position);
            }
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

/// A line belongs to the last record that starts on it or above it. This gives those starts, in the
/// files that have findings. A template or a deletion starts something that is no record.
fn record_starts(site: &Site, verdict: &Verdict) -> BTreeMap<(FileId, usize), Option<usize>> {
    let findings = verdict.findings.iter();
    let places = findings.flat_map(|it| it.related.iter().map(|(at, _)| at).chain([&it.at]));
    let files = BTreeSet::from_iter(places.filter_map(|at| Some(site.summary.file(&at.path)?.id)));

    let mut starts = BTreeMap::new();
    let mut add = |span: &Span, record| {
        if files.contains(&span.file)
            && let Some(source) = site.analysis.source(span.file)
        {
            let line = span.range().map_or(0, |range| source.line_of(range.start));
            starts.entry((span.file, line)).or_insert(record);
        }
    };
    for (position, record) in site.analysis.records().iter().enumerate() {
        for span in record.script().iter().chain([&record.span]) {
            add(span, Some(position));
        }
    }
    for table in site.schema.iter().flat_map(|schema| schema.tables.keys()) {
        for change in site.analysis.changes(table) {
            add(&change.span, site.analysis.find(table, &change.id));
        }
    }
    starts
}
