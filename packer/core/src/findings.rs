//! A list of findings, with a limit on its length.

use foldhash::HashMap;

use super::{Finding, Span};
use crate::schema::Severity;

/// Findings past this many of one rule and severity are dropped, which bounds memory.
pub const MAX_PER_RULE: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Finding>,
    counts: HashMap<(&'static str, Severity), usize>,
}

impl Findings {
    pub fn push(&mut self, mut finding: Finding) {
        let count = self.counts.entry((finding.rule.name, finding.severity)).or_default();
        *count += 1;
        if *count == MAX_PER_RULE {
            let help = format!("at most {MAX_PER_RULE} findings of one rule are listed");
            // It may have been the last of a shorter list too.
            if !finding.help.contains(&help) {
                finding.help.push(help);
            }
        }
        if *count <= MAX_PER_RULE {
            self.list.push(finding);
        }
    }

    pub fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.push(finding);
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.list.iter()
    }

    pub fn append(&mut self, other: Findings) {
        if self.list.is_empty() {
            *self = other;
        } else {
            self.extend(other.list);
        }
    }

    /// In order of place. Text that was read several times gives each finding once.
    pub fn into_sorted(self) -> Vec<Finding> {
        Self::sorted(self.list)
    }

    pub(super) fn sorted(mut list: Vec<Finding>) -> Vec<Finding> {
        fn key(finding: &Finding) -> (Span, Severity, &str, &str) {
            (finding.at, finding.severity, finding.rule.name, &finding.message)
        }
        if !list.is_sorted_by_key(key) {
            list.sort_by(|a, b| key(a).cmp(&key(b)));
        }
        list.dedup_by(|a, b| key(a) == key(b));
        list
    }
}
