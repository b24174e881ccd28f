//! The records of a file or of all mods, as lists to pick from.

use std::ops::Range;

use modpacker_analysis::Named;
use modpacker_games::fold;
use modpacker_games::index::LABELS;
use modpacker_schemas::Role;
use serde_json::{Value, json};

use super::{Answer, Query, View, ready};

const MAX_IN_OUTLINE: usize = 10_000;
const MAX_FOUND: usize = 200;
/// The protocol's kinds of symbol.
const FUNCTION: u8 = 12;
const KEY: u8 = 20;
const STRUCT: u8 = 23;

/// "663 Platinum", and its kind of symbol.
fn title(record: usize, view: &View) -> (String, u8) {
    let stored = &view.analysis.records()[record];
    let has_script = view.schema().is_some_and(|it| it.tables[stored.table].script.is_some());
    let name = view.analysis.display_name(record).filter(|name| *name != stored.id);
    let name = name.map(|name| format!(" {}", super::markdown::brief(&name))).unwrap_or_default();
    (format!("{}{name}", stored.id), if has_script { FUNCTION } else { STRUCT })
}

/// The records that the file defines, in order, each with where its id stands.
fn records(query: &Query) -> Vec<(Range<usize>, usize)> {
    let all = query.view.analysis.records().iter().enumerate();
    let own = all.filter(|(_, record)| Some(record.span.file) == query.file);
    let mut own =
        Vec::from_iter(own.map(|(at, record)| (record.span.range().unwrap_or_default(), at)));
    own.sort_by_key(|(id, record)| (id.start, *record));
    own.truncate(MAX_IN_OUTLINE);
    own
}

pub(super) fn outline(query: &Query) -> Option<Answer> {
    let ((file, lines), view) = (query.text()?, &query.view);
    let (text, schema, records) = (lines.text, view.schema()?, records(query));
    let mut labels = view.analysis.names_in(file, 0..text.len());
    labels.retain(|name| name.kind == LABELS && name.role == Role::Defines);
    labels.dedup_by_key(|label| label.range.start);
    let label = |label: &Named| {
        let (name, range) =
            (format!("@{}", &text[label.range.clone()]), lines.range(label.range.clone()));
        json!({"name": name, "kind": KEY, "range": range, "selectionRange": range})
    };
    let labels_in = |range: Range<usize>| {
        let [first, end] =
            [range.start, range.end].map(|at| labels.partition_point(|it| it.range.start < at));
        Vec::from_iter(labels[first..end].iter().map(label))
    };
    // A record runs from the line of its id to that of the next.
    let start = |position: usize| match records.get(position) {
        Some((id, _)) => {
            let earlier = position.checked_sub(1).map_or(0, |it| records[it].0.end.min(id.start));
            let line_start = text[earlier..id.start].rfind('\n').map(|at| earlier + at + 1);
            line_start.unwrap_or(if position == 0 { 0 } else { id.start })
        }
        None => text.len(),
    };
    let symbols = records.iter().enumerate().map(|(position, (id, record))| {
        let end = text[..start(position + 1)].trim_end().len().max(id.end);
        let (name, kind) = title(*record, view);
        json!({
            "name": name,
            "detail": schema.noun(view.analysis.records()[*record].table),
            "kind": kind,
            "range": lines.range(start(position)..end),
            "selectionRange": lines.range(id.clone()),
            "children": labels_in(start(position)..end),
        })
    });
    // An included file may start in the middle of a script.
    ready(Value::from_iter(labels_in(0..start(0)).into_iter().chain(symbols)))
}

/// "Play from here" above each script. The editor's extension runs the command.
pub(super) fn lenses(query: &Query) -> Option<Answer> {
    let ((_, lines), analysis) = (query.text()?, query.view.analysis);
    let scripts = analysis.table(&query.view.schema()?.settings.scripts.as_ref()?.table);
    let root = query.view.uris.uri(&analysis.summary.root);
    let records = records(query).into_iter().filter(|(_, record)| scripts.contains(record));
    ready(Value::from_iter(records.map(|(id, record)| {
        let arguments = [&root, analysis.records()[record].id.as_str()];
        let command =
            json!({"title": "Play from here", "command": "modpacker.play", "arguments": arguments});
        json!({"range": lines.range(id), "command": command})
    })))
}

/// The records that have each word of `wanted` in their id, name or noun. The likeliest come first.
pub(crate) fn search(views: &[View], wanted: &str) -> Value {
    let wanted = fold(wanted.trim());
    let mut found = Vec::new();
    for (view, schema) in views.iter().filter_map(|view| Some((view, view.schema()?))) {
        for (position, record) in view.analysis.records().iter().enumerate() {
            let (id, noun) = (fold(&record.id), schema.noun(record.table));
            let name = fold(&view.analysis.display_name(position).unwrap_or_default());
            let has = |word| id.contains(word) || name.contains(word) || noun == word;
            if wanted.split_whitespace().all(has) {
                let is_equal = wanted.split_whitespace().any(|word| word == id) || name == wanted;
                let starts = id.starts_with(&wanted) || name.starts_with(&wanted);
                found.push(((!is_equal, !starts), view, position, noun));
            }
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    Value::from_iter(found.into_iter().take(MAX_FOUND).map(|(_, view, position, noun)| {
        let (name, kind) = title(position, view);
        let location = view.location(view.analysis.records()[position].span);
        json!({"name": name, "kind": kind, "containerName": noun, "location": location})
    }))
}
