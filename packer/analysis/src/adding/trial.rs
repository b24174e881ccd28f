//! Makes the files as they would be with an addition, and reads the mod with them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use modpacker_core::StoredRecord;
use modpacker_core::adding::{Addable, Addition, Insertion};
use modpacker_core::schema::Severity;

use super::{Added, Created};
use crate::edits::{self, Edited};
use crate::{Analysis, Error, Finding, Vfs, Workspace};

/// The inner error says why the addition must not be written.
pub(super) fn dry_run(
    addition: Addition,
    kind: Addable,
    workspace: &mut Workspace,
    before: &Analysis,
) -> Result<Result<Added, String>, Error> {
    let Addition { insertions, records: promised, to_fill, remarks } = addition;
    let mut added = Added { to_fill, remarks, ..Added::default() };
    if insertions.is_empty() {
        return Ok(Ok(added));
    }

    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for insertion in &insertions {
        by_file.entry(insertion.path.as_str()).or_default().push(insertion);
    }
    for (path, insertions) in &by_file {
        if before.summary.file(path).is_none() {
            let source = before.summary.root.join(path);
            if workspace.vfs().is_link(&source) || workspace.vfs().metadata(&source).is_ok() {
                return Ok(Err(format!("it would go in `{path}`, which does not ship")));
            }
            let bytes = with_line_ends(&insertions[0].text, path, before).into();
            added.created.push(Created { path: path.to_string(), source, bytes });
            continue;
        }
        match edited(path, insertions, before, workspace.vfs())? {
            Some(file) if file.count == insertions.len() => added.edited.push(file),
            _ => return Ok(Err(format!("the encoding of `{path}` lacks some of its letters"))),
        }
    }

    let after = workspace.analyze_with(|vfs| {
        added.edited.iter().for_each(|file| vfs.insert(&file.source, &file.after));
        added.created.iter().for_each(|file| vfs.insert(&file.source, &file.bytes));
    })?;
    let is_new = |record: &&StoredRecord| before.find(record.table, &record.id).is_none();
    let mut new = Vec::from_iter(after.records().iter().filter(is_new));
    let arrived = new.iter().filter(|record| record.table == kind.table.name).count();
    if arrived != promised || !keeps_all(before, &after) {
        let path = &insertions[0].path;
        return Ok(Err(format!(
            "it would go in `{path}`, and would not be read there as it is meant. If \
             `modpacker check` finds no mistake in that file, add it by hand"
        )));
    }

    // A map brings its links along, which need no line each.
    new.retain(|it| {
        [Some(kind.table), kind.through].iter().flatten().any(|table| table.name == it.table)
    });
    new.sort_by_key(|record| record.span);
    let schema = after.summary.schema().ok_or_else(|| after.summary.not_a_mod())?;
    for record in new {
        let name = format!("{} {}", schema.noun(record.table), record.id);
        added.records.push((name, after.place(record.span)));
    }

    // Lines have moved, so a finding is known by its words.
    let words = |it: &Finding| (it.rule.name, it.at.path.clone(), it.message.clone());
    let old = HashSet::from_iter(before.summary.verdict.findings.iter().map(|it| words(it)));
    let serious = after.summary.verdict.findings.iter().filter(|it| it.severity != Severity::Note);
    added.findings = serious.filter(|it| !old.contains(&words(it))).cloned().collect();
    Ok(Ok(added))
}

/// `None` if no insertion could be made.
fn edited(
    path: &str,
    insertions: &[&Insertion],
    analysis: &Analysis,
    vfs: &dyn Vfs,
) -> Result<Option<Edited>, Error> {
    let file = analysis.summary.file(path).expect("the mod has this file");
    if file.facts.size == 0 {
        let mut edited = Edited::unchanged(vfs, &file.source, path)?;
        edited.edit(&vec![(0..0, with_line_ends(&insertions[0].text, path, analysis))]);
        return Ok(Some(edited));
    }

    let places =
        Vec::from_iter(insertions.iter().map(|it| analysis.place(file.id.span(it.at..it.at))));
    let texts = insertions.iter().map(|insertion| insertion.text.as_str());
    Ok(edits::apply(&analysis.summary, places.iter().zip(texts))?.pop())
}

/// A file that has no line yet gets the line ends of the mod's other files of its kind.
fn with_line_ends(text: &str, path: &str, analysis: &Analysis) -> String {
    let extension = |path: &str| path.rsplit('.').next().map(str::to_ascii_lowercase);
    let read = analysis.summary.files.iter().filter(|it| it.read_as.is_some() && it.facts.size > 0);
    let model = read.min_by_key(|file| extension(&file.path) != extension(path));
    if model.is_some_and(|file| file.facts.lf.is_some()) {
        text.replace('\n', "\r\n")
    } else {
        text.into()
    }
}

/// Whether every record is still there, and as it was. A child may gain from its new parent.
fn keeps_all(before: &Analysis, after: &Analysis) -> bool {
    let inherits = |table: &str| {
        let source = before.summary.schema().and_then(|it| it.tables[table].source.as_ref());
        source.is_some_and(|source| source.inherit.is_some())
    };
    let bytes = |record: &StoredRecord| {
        let mut bytes = Vec::new();
        record.encode(&mut bytes);
        bytes
    };
    before.records().iter().all(|old| {
        let new = after.find(old.table, &old.id).map(|at| &after.records()[at]);
        new.is_some_and(|new| inherits(old.table) || bytes(new) == bytes(old))
    })
}
