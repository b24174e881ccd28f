//! What changed in a script, and the changes that many scripts have from one place.

use std::collections::{BTreeMap, BTreeSet};

use crate::line_diff;
use crate::model::{Line, SharedChange};
use crate::{Files, RecordChange, Release};

/// Unchanged lines on each side of a change in a script.
const CONTEXT: usize = 2;
const GAP: &str = "…";

pub(crate) fn compare(old: &[(String, &str)], new: &[(String, &str)]) -> Vec<Line> {
    let [before, after] =
        [old, new].map(|side| Vec::from_iter(side.iter().map(|(text, _)| text.as_str())));
    let mut lines = Vec::new();
    for hunk in line_diff::hunks(&before, &after, CONTEXT) {
        if !lines.is_empty() {
            lines.push(Line::plain(GAP));
        }
        for line in hunk.lines {
            lines.push(match line {
                line_diff::Line::Kept(at) => Line::plain(format!("  {}", old[at].0)),
                line_diff::Line::Removed(at) => Line::changed('-', &old[at]),
                line_diff::Line::Added(at) => Line::changed('+', &new[at]),
            });
        }
    }
    lines
}

/// Each stretch of changed lines from one file.
fn runs(lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    lines.chunk_by(|a, b| a.file == b.file)
}

/// Takes what they share out of the `own_lines` of `records`.
pub(crate) fn take_shared(
    records: &mut [RecordChange],
    sides: [&Release; 2],
    files: &Files,
) -> Vec<SharedChange> {
    let mut users = BTreeMap::<Vec<Line>, (String, Vec<usize>)>::new();
    for (position, record) in records.iter().enumerate() {
        for run in record
            .fields
            .iter()
            .flat_map(|field| runs(&field.own_lines))
            .filter(|run| run[0].file.is_some())
        {
            users
                .entry(run.into())
                .or_insert_with(|| (record.noun.clone(), Vec::new()))
                .1
                .push(position);
        }
    }
    let includers =
        |path: &str| Vec::from_iter(sides.iter().flat_map(|side| side.scripts.includers(path)));
    users.retain(|run, (_, users)| {
        users.dedup();
        users.len() > 1 && run[0].file.as_deref().is_some_and(|file| !includers(file).is_empty())
    });
    for field in records.iter_mut().flat_map(|record| &mut record.fields) {
        if runs(&field.own_lines).any(|run| users.contains_key(run)) {
            let own: Vec<_> =
                runs(&field.own_lines).filter(|run| !users.contains_key(*run)).flatten().collect();
            let stretches = own
                .split(|line| line.text == GAP)
                .filter(|it| it.iter().any(|line| line.file.is_some()));
            field.own_lines =
                Vec::from_iter(stretches).join(&&Line::plain(GAP)).into_iter().cloned().collect();
        }
    }

    let is_changed = |path: &&str| files.arriving().any(|(changed, _)| changed.as_str() == *path);
    let mut shared = BTreeMap::<_, (Vec<String>, Vec<usize>)>::new();
    for (run, (noun, users)) in users {
        let own = run[0].file.as_deref().unwrap_or_default();
        // Lines that are as they were have come or gone with a line that includes them.
        let including = || {
            includers(own).into_iter().filter(is_changed).max_by_key(|file| includers(file).len())
        };
        let file = Some(own).filter(is_changed).or_else(including).unwrap_or(own).to_owned();
        let (lines, all_users) = shared.entry((file, noun)).or_default();
        if !lines.is_empty() {
            lines.push(GAP.into());
        }
        lines.extend(run.into_iter().map(|line| line.text));
        all_users.extend(users);
    }
    let change = |((file, noun), (lines, users)): (_, (_, Vec<usize>))| SharedChange {
        file,
        noun,
        count: BTreeSet::from_iter(users).len(),
        lines,
    };
    shared.into_iter().map(change).collect()
}
