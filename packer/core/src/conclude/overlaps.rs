//! Adds the findings about logic to the others, so that one mistake still gives one finding.

use std::ops::Range;

use foldhash::HashMap;

use super::Logic;
use crate::schema::Severity;
use crate::{CascadeHint, Finding, Name, Span};

/// How many findings above a place are looked at, to find one that overlaps it.
const NEARBY: usize = 4;

/// Takes the findings out of `logic`. `others` must be sorted by place, and the result is not.
pub(super) fn merge(mut others: Vec<Finding>, logic: &mut Logic) -> Vec<Finding> {
    others.retain(|it| {
        !matters_only_if_run(it) || it.at.position_among(&logic.switched_off).is_none()
    });

    let mut of_logic = std::mem::take(&mut logic.findings);
    if of_logic.is_empty() {
        return others;
    }

    // A line that is pasted into several scripts gives its finding once.
    of_logic.sort_by_key(|finding| (finding.at, finding.rule.name, finding.severity));
    of_logic.dedup_by_key(|finding| (finding.at, finding.rule.name));

    let mut suggested = HashMap::default();
    for (position, finding) in others.iter().enumerate() {
        if let Some(meant) = finding.meant.as_deref() {
            suggested.insert(Name::from(meant), position);
        }
    }

    let mut added = Vec::new();
    for finding in of_logic {
        // Nothing reads a variable because its one use is misspelt.
        if logic.never_read == Some(finding.rule)
            && let Some(CascadeHint::UnusedName(name)) = finding.hint.as_deref()
            && let Some(&position) = suggested.get(name)
        {
            others[position].related.insert(0, (finding.at, finding.message));
            continue;
        }

        let is_cause = logic.dead_code.contains(&finding.rule);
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
            Some(other) if other.severity != Severity::Note && !is_cause => {
                if other.at == finding.at && other.fix.is_none() && finding.fix.is_some() {
                    (other.fix, other.help) = (finding.fix, finding.help);
                }
            }
            _ => added.push(finding),
        }
    }
    others.append(&mut added);
    others
}

/// The game loads a line that is switched off all the same, so most of its faults still count. A
/// finding that is given once for a name also stands for the lines that do run.
fn matters_only_if_run(finding: &Finding) -> bool {
    finding.severity != Severity::Error
        && finding.once_for.is_none()
        && matches!(
            finding.hint.as_deref(),
            Some(CascadeHint::UnknownName { .. } | CascadeHint::UnusedInRecord(_))
        )
}

fn nearby(at: Span, sorted: &[Finding]) -> Range<usize> {
    let position = sorted.partition_point(|finding| finding.at < at);
    position.saturating_sub(NEARBY)..sorted.len().min(position + NEARBY)
}
