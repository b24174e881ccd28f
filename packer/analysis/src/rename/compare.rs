//! Makes sure that a rename changes a name, and nothing else.

use std::collections::{HashMap, HashSet};

use modpacker_core::schema::Severity;
use modpacker_core::{Spelling, fold, shown, with_article};
use modpacker_lang::rules::STALE_TRANSLATION;

use super::Rename;
use crate::kind::Kind;
use crate::{Analysis, Finding};

/// The error says what else the rename would change.
pub(super) fn compare(
    before: &Analysis,
    after: &Analysis,
    kind: Kind,
    rename: &Rename,
    force: bool,
) -> Result<(), String> {
    if let Some(why) = moved_id(before, after, rename) {
        return Err(why);
    }

    if let Some(finding) = new_finding(before, after, |it| *it.rule != STALE_TRANSLATION) {
        // The uses that `force` leaves behind may explain an error.
        let is_unexplained = finding.severity == Severity::Error && rename.left.is_empty();
        if !force || is_unexplained {
            return Err(causes(finding));
        }
    }

    let written = |analysis: &Analysis, id: &str| {
        analysis.uses(kind, id).iter().filter(|it| it.spelling == Spelling::Written).count()
    };
    let id = after.identify(kind, &rename.new).ok().filter(|id| fold(id) == fold(&rename.new));
    let had = written(before, &rename.old) + rename.adopted.len();
    let has = id.map_or(0, |id| written(after, &id));
    if has == 0 || rename.left.is_empty() && has != had {
        return Err(format!(
            "the game would not read that as {}'s name in every place",
            with_article(kind.noun)
        ));
    }

    let count = |analysis: &Analysis| analysis.table(kind.name).len();
    if kind.table.is_some() && count(before) != count(after) {
        return Err(format!("it would split {} in two, or join two", with_article(kind.noun)));
    }
    Ok(())
}

/// Whether the game finds as many records and files as it did.
pub(super) fn finds_as_much(before: &Analysis, after: &Analysis) -> bool {
    let size = |analysis: &Analysis| (analysis.records().len(), analysis.file_links().count());
    size(before) == size(after)
}

pub(super) fn causes(finding: &Finding) -> String {
    let severity = with_article(finding.severity.as_str());
    format!("it would cause {severity} at {}: {}", finding.at.brief(), finding.message)
}

/// The most serious finding that `counts`, of a rule that `after` has more of.
pub(super) fn new_finding<'a>(
    before: &Analysis,
    after: &'a Analysis,
    counts: impl Fn(&Finding) -> bool,
) -> Option<&'a Finding> {
    let mut surplus = HashMap::new();
    let mut known = HashSet::new();
    for finding in &before.summary.verdict.findings {
        *surplus.entry((finding.rule.name, finding.severity)).or_insert(0) -= 1;
        known.insert((finding.rule.name, &finding.at.path, finding.at.line));
    }
    let findings = &after.summary.verdict.findings;
    for finding in findings {
        *surplus.entry((finding.rule.name, finding.severity)).or_insert(0) += 1;
    }

    let more = findings
        .iter()
        .filter(|finding| counts(finding) && surplus[&(finding.rule.name, finding.severity)] > 0);
    let was_there =
        |finding: &Finding| known.contains(&(finding.rule.name, &finding.at.path, finding.at.line));
    more.min_by_key(|finding| (finding.severity, was_there(finding))).map(|finding| &**finding)
}

/// Says which id would pass to another record, if any would. Rows without ids are numbered in the
/// order of their files' names, and of two records with one id that order decides which counts.
fn moved_id(before: &Analysis, after: &Analysis, rename: &Rename) -> Option<String> {
    let (from, to) = rename.moved_in_mod.as_ref()?;
    let new_records: HashMap<_, _> =
        after.records().iter().map(|record| ((record.table, &record.id), record)).collect();

    for record in before.records().iter() {
        let Some(successor) = new_records.get(&(record.table, &record.id)) else { continue };
        let old_path = before.file(record.span.file).path.as_str();
        let new_path = after.file(successor.span.file).path.as_str();
        let expected = if old_path == from { to } else { old_path };
        if new_path != expected {
            return Some(format!(
                "the files would be read in another order, so `{}` in `{}` would no longer be the record at {}, but one in `{new_path}`; choose a name that sorts as the old one does",
                shown(&record.id),
                record.table,
                before.place(record.span).brief()
            ));
        }
    }
    None
}
