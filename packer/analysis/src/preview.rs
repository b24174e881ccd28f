//! A file's findings just after an edit, before the mod has been analysed again.
//!
//! The lines that changed are checked by themselves, as they were and as they are. Only the
//! difference is applied to the last findings. So one that needs the whole mod stays where it is
//! until the next analysis, and does not flicker.

use std::ops::Range;
use std::sync::Arc;

use modpacker_core::adding::line_at;
use modpacker_core::{FileId, Part, Piece, Source, conclude_part};

use crate::compile::{Compilation, with_context};
use crate::{Analysis, Finding, Place, Purpose};

/// A longer change is no keystroke, and waits for the analysis.
const MAX_CHANGE: usize = 16 << 10;

pub struct Preview {
    /// With their places in the new text.
    pub findings: Vec<Arc<Finding>>,
    pub change: Change,
}

/// The one stretch in which two texts differ.
pub struct Change {
    start: usize,
    old_end: usize,
    new_end: usize,
}

impl Change {
    fn between(old: &str, new: &str) -> Self {
        let same = |(a, b): &(char, char)| a == b;
        let length = |(c, _): (char, char)| c.len_utf8();
        let start = old.chars().zip(new.chars()).take_while(same).map(length).sum();
        let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
        let end: usize = ends.take_while(same).map(length).sum();
        Self { start, old_end: old.len() - end, new_end: new.len() - end }
    }

    /// Where bytes of the old text are now. `None` if they were all replaced.
    pub fn apply(&self, old: &Range<usize>) -> Option<Range<usize>> {
        let moved = |offset: usize| offset - self.old_end + self.new_end;
        if old.end <= self.start {
            Some(old.clone())
        } else if old.start >= self.old_end {
            Some(moved(old.start)..moved(old.end))
        } else if old.start >= self.start && old.end <= self.old_end {
            None
        } else {
            Some(old.start.min(self.start)..moved(old.end.max(self.old_end)))
        }
    }
}

impl Analysis {
    /// For when `file` has come to hold `text`. `None` where only an analysis can tell.
    pub fn preview(&self, file: FileId, text: &str) -> Option<Preview> {
        let old = self.loaded_source(file)?;
        let change = Change::between(&old.text, text);
        if change.old_end.max(change.new_end) - change.start > MAX_CHANGE {
            return None;
        }

        let new = Arc::new(Source::decode(text.as_bytes()));
        if new.text != text {
            return None;
        }
        let before = self.findings_around(file, old, change.start..change.old_end)?;
        let after = self.findings_around(file, &new, change.start..change.new_end)?;

        let path = self.file(file).path.as_str();
        let moved = |finding: &Arc<Finding>| moved(finding, path, &change, &new);
        let mut findings = Vec::new();
        for finding in self.summary.verdict.at_each_place().iter().filter(|it| it.at.path == path) {
            let Some(now) = moved(finding) else { continue };
            if !is_among(finding, &before) || is_among(&now, &after) {
                findings.push(now);
            }
        }

        // What is wrong with a line that never runs may not count.
        let is_dead = self
            .dead_text(file)
            .iter()
            .any(|dead| dead.start <= change.old_end && change.start <= dead.end);
        let known = Vec::from_iter(before.iter().filter_map(moved));
        for finding in after {
            let is_new = !is_among(&finding, &known) && !is_among(&finding, &findings);
            if is_new && !is_dead && !self.is_said_elsewhere(&finding) {
                findings.push(finding);
            }
        }
        findings.sort_by_key(|finding| finding.at.range.start);
        Some(Preview { findings, change })
    }

    /// Whether it is given once for a name, and that name has had it.
    fn is_said_elsewhere(&self, finding: &Finding) -> bool {
        let mut others = self.summary.verdict.with_followers();
        finding.once_for.is_some() && others.any(|other| other.once_for == finding.once_for)
    }

    /// Those that the lines of `bytes` have by themselves, if `source` is the file's text.
    fn findings_around(
        &self,
        file: FileId,
        source: &Arc<Source>,
        bytes: Range<usize>,
    ) -> Option<Vec<Arc<Finding>>> {
        let summary = &*self.summary;
        let (game, dependencies) = summary.game.as_deref().zip(summary.dependencies.as_ref())?;
        let lines = line_at(&source.text, bytes.start).start..line_at(&source.text, bytes.end).end;
        let starts_in = *self.model.starts_in.get(&file)?;

        let compilation = Compilation::of(summary, Purpose::Check);
        let checked = with_context(dependencies.records(), compilation, |context, _| {
            let folder = context.folder;
            folder.lay_out(file, source.clone());
            for other in &summary.files {
                if let Some(source) = self.loaded_source(other.id) {
                    folder.lay_out(other.id, source.clone());
                }
            }

            let part = Part { text: Piece::new(file, &source.text), lines, starts_in };
            let reading = game.read_part(context, &part)?;
            let findings = conclude_part(context, reading, self.records());
            let own = findings.into_iter().filter(|finding| finding.at.file == file);
            Some(Vec::from_iter(
                own.map(|finding| finding.map(|span| Place::in_folder(span, folder))),
            ))
        });

        let mut verdict = summary.verdict.clone();
        verdict.start_again();
        verdict.report(checked.ok()?.0?);
        Some(verdict.at_each_place())
    }
}

fn is_among(finding: &Finding, others: &[Arc<Finding>]) -> bool {
    let is_same = |other: &Arc<Finding>| {
        (&other.at.range, other.rule.name, &other.message)
            == (&finding.at.range, finding.rule.name, &finding.message)
    };
    others.iter().any(is_same)
}

/// A finding in the file at `path`, with its places in the `new` text. `None` if its own is gone.
fn moved(
    finding: &Arc<Finding>,
    path: &str,
    change: &Change,
    new: &Source,
) -> Option<Arc<Finding>> {
    let place = |at: &Place| {
        if at.path != path || at.excerpt.is_none() {
            return Some(at.clone());
        }
        Some(Place::within(path, new, change.apply(&at.range)?))
    };
    let related =
        finding.related.iter().filter_map(|(at, label)| Some((place(at)?, label.clone())));
    let (at, related) = (place(&finding.at)?, related.collect());
    Some(Arc::new(Finding { at, related, fix: None, ..Finding::clone(finding) }))
}
