//! Adds the findings about logic to the others, so that one mistake still gives one finding.

use std::ops::Range;

use foldhash::HashMap;
use modpacker_schemas::Severity;

use super::rules::{NEVER_READ, NEVER_STARTED, UNREACHABLE_STATEMENT};
use crate::shared::{Finding, Span};

/// How many findings above a place are looked at, to find one that overlaps it.
const NEARBY: usize = 4;

/// `others` must be sorted by place, and the result is not.
pub(in crate::shared) fn merge(mut others: Vec<Finding>, mut logic: Vec<Finding>) -> Vec<Finding> {
    // A line that is pasted into several scripts gives its finding once.
    logic.sort_by_key(|finding| (finding.at, finding.rule.name, finding.severity));
    logic.dedup_by_key(|finding| (finding.at, finding.rule.name));
    let suggested: HashMap<_, _> = others
        .iter()
        .enumerate()
        .filter(|_| !logic.is_empty())
        .filter_map(|(position, it)| {
            Some((format!("variables {}", it.meant.as_deref()?), position))
        })
        .collect();
    let mut added = Vec::new();
    for finding in logic {
        let misspelt = finding.once_for.as_deref().and_then(|name| suggested.get(name));
        if let Some(&position) = misspelt.filter(|_| *finding.rule == NEVER_READ) {
            others[position].related.insert(0, (finding.at, finding.message));
            continue;
        }
        let is_cause = [&NEVER_STARTED, &UNREACHABLE_STATEMENT].contains(&finding.rule);
        let nearby = nearby(finding.at, &others);
        let overlapping = others[nearby].iter_mut().filter(|other| other.at.overlaps(finding.at));
        match overlapping.min_by_key(|other| other.severity) {
            Some(other) if is_cause && other.at.to(finding.at) == finding.at => {
                if other.severity == Severity::Note {
                    *other = finding;
                } else {
                    other.related.extend(finding.related);
                }
            }
            Some(other) if other.severity != Severity::Note && !is_cause => {}
            _ => added.push(finding),
        }
    }
    others.append(&mut added);
    others
}

fn nearby(at: Span, sorted: &[Finding]) -> Range<usize> {
    let position = sorted.partition_point(|finding| finding.at < at);
    position.saturating_sub(NEARBY)..sorted.len().min(position + NEARBY)
}
