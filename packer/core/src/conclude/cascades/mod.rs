//! One mistake, one finding: marks the findings that only follow from another. They are joined
//! when they are shown, so that a baseline or `[rules]` cannot hide one behind its cause.
//!
//! A finding follows from another only where the text shows it. Two that merely could belong
//! together stay two, since a finding that is folded away is one that nobody fixes.

mod misread;
mod names;
mod unread;

use foldhash::HashMap;

use crate::schema::Schema;
use crate::{Cascade, Context, FileId, Finding, Folder, Reading, Span};

/// With more misread lines or unknown names than this, what they have in common may be chance.
const FEW: usize = 20;

struct Cascades<'a> {
    findings: &'a [Finding],
    folder: &'a Folder<'a>,
    schema: &'a Schema,
    reading: &'a Reading,
    /// For each finding, the one that it follows from.
    causes: Vec<Option<usize>>,
}

/// `findings` must be sorted by place.
pub(super) fn mark(findings: &mut [Finding], reading: &Reading, context: &Context) {
    if reading.recovery.misreading.is_empty() {
        return;
    }

    let mut cascades = Cascades {
        findings,
        folder: context.folder,
        schema: context.schema,
        reading,
        causes: vec![None; findings.len()],
    };
    cascades.of_misread_lines();
    cascades.of_faulty_definitions();
    cascades.of_one_name();
    cascades.of_unused_files();
    let related = cascades.of_unread_files();
    let roots: Vec<_> = (0..findings.len()).map(|position| cascades.root(position)).collect();

    // The most serious of a cascade stands for it, and of several the first cause.
    let mut shown: HashMap<usize, usize> = HashMap::default();
    for (effect, cause) in roots.into_iter().enumerate().filter(|(effect, cause)| effect != cause) {
        let worst = shown.entry(cause).or_insert(cause);
        if findings[effect].severity < findings[*worst].severity {
            *worst = effect;
        }
        findings[effect].cascade = Some(Cascade::Follows(cause as u32));
        findings[cause].cascade = Some(Cascade::Follows(cause as u32));
    }
    for (cause, worst) in shown {
        findings[worst].cascade = Some(Cascade::Causes(cause as u32));
    }

    for (position, at, label) in related {
        findings[position].related.push((at, label));
    }
}

impl Cascades<'_> {
    fn root(&self, start: usize) -> usize {
        std::iter::successors(Some(start), |&it| self.causes[it]).last().unwrap_or(start)
    }

    /// A finding that has a certain fix by now is a mistake of its own.
    fn follows(&mut self, effect: usize, cause: usize) {
        if effect != cause && self.causes[cause].is_none() && self.findings[effect].fix.is_none() {
            self.causes[effect].get_or_insert(cause);
        }
    }

    fn line(&self, at: Span) -> Option<(FileId, usize)> {
        Some((at.file, self.folder.line(at)?))
    }

    fn text_of_line(&self, at: Span) -> Option<&str> {
        let source = self.folder.source(at.file)?;
        Some(source.text[source.line(self.folder.line(at)?)].trim())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A file's name up to its first dot.
fn base_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}
