//! The records of a file or of all mods, as lists to pick from.

use std::ops::Range;

use lsp_types::{
    BaseSymbolInformation, CodeLens, Command, DocumentSymbol, Location, Range as TextRange,
    SymbolInformation, SymbolKind,
};
use modpacker_analysis::Named;
use modpacker_core::fold;
use modpacker_core::index::LABELS;
use modpacker_core::schema::Role;

use super::{Answer, Query, View, ready};
use crate::support::Support;

const MAX_IN_OUTLINE: usize = 10_000;
const MAX_FOUND: usize = 200;

/// "663 Platinum", and its kind of symbol. `has_newer_kinds` is of the editor.
fn title(record: usize, view: &View, has_newer_kinds: bool) -> (String, SymbolKind) {
    let stored = &view.analysis.records()[record];
    let name = view.analysis.display_name(record).filter(|name| *name != stored.id);
    let name = name.map(|name| format!(" {}", super::markdown::brief(&name))).unwrap_or_default();
    let mut title = format!("{}{name}", stored.id);
    // The protocol forbids a blank name.
    if title.trim().is_empty() {
        title = format!("{:?}", stored.id);
    }

    let has_script = view.schema().is_some_and(|it| it.tables[stored.table].script.is_some());
    let kind = match (has_script, has_newer_kinds) {
        (true, _) => SymbolKind::Function,
        (false, true) => SymbolKind::Struct,
        (false, false) => SymbolKind::Class,
    };
    (title, kind)
}

#[allow(deprecated, reason = "the struct has no default for its old member")]
fn in_tree(name: String, kind: SymbolKind, range: TextRange, id: TextRange) -> DocumentSymbol {
    let (detail, tags, deprecated, children) = Default::default();
    DocumentSymbol { name, kind, range, selection_range: id, detail, tags, deprecated, children }
}

fn in_list(
    name: String,
    kind: SymbolKind,
    location: Location,
    container: Option<String>,
) -> SymbolInformation {
    SymbolInformation::new(None, location, BaseSymbolInformation::new(name, kind, None, container))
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
    let has_newer_kinds = query.support.newer_kinds_in_outline;
    let label = |label: &Named| {
        let (name, range) =
            (format!("@{}", &text[label.range.clone()]), lines.range(label.range.clone()));
        let kind = if has_newer_kinds { SymbolKind::Key } else { SymbolKind::Property };
        in_tree(name, kind, range, range)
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
        let (name, kind) = title(*record, view, has_newer_kinds);
        DocumentSymbol {
            detail: Some(schema.noun(view.analysis.records()[*record].table).into()),
            children: Some(labels_in(start(position)..end)),
            ..in_tree(name, kind, lines.range(start(position)..end), lines.range(id.clone()))
        }
    });
    // An included file may start in the middle of a script.
    let symbols = labels_in(0..start(0)).into_iter().chain(symbols);
    if query.support.nested_symbols {
        return ready(Vec::from_iter(symbols));
    }

    let flat = |symbol: &DocumentSymbol, container| {
        in_list(
            symbol.name.clone(),
            symbol.kind,
            Location::new(view.uri(file), symbol.range),
            container,
        )
    };
    let mut list = Vec::new();
    for symbol in symbols {
        list.push(flat(&symbol, None));
        list.extend(symbol.children.iter().flatten().map(|it| flat(it, Some(symbol.name.clone()))));
    }
    ready(list)
}

/// "Play from here" above each script, and the same for each hero of the config. Only our extension can run the command.
pub(super) fn lenses(query: &Query) -> Option<Answer> {
    if !query.support.is_our_extension {
        return None;
    }

    let ((_, lines), analysis) = (query.text()?, query.view.analysis);
    let scripts = analysis.table(&query.view.schema()?.settings.scripts.as_ref()?.table);
    let root = query.view.uris.uri(&analysis.summary.root);
    let records = records(query).into_iter().filter(|(_, record)| scripts.contains(record));
    let heroes = analysis.summary.config.heroes.keys().map(Some);
    let heroes = Vec::from_iter([None].into_iter().chain(heroes));

    let mut lenses = Vec::new();
    for (id, record) in records {
        for hero in &heroes {
            let mut arguments = vec![root.as_ref(), analysis.records()[record].id.as_str()];
            arguments.extend(hero.map(String::as_str));
            let command = Command {
                title: hero.map_or("Play from here".into(), |hero| format!("as {hero}")),
                command: "modpacker.play".into(),
                arguments: Some(arguments.into_iter().map(Into::into).collect()),
                tooltip: None,
            };
            lenses.push(CodeLens::new(lines.range(id.clone()), Some(command), None));
        }
    }
    ready(lenses)
}

/// The records that have each word of `wanted` in their id, name or noun. The likeliest come first.
pub(crate) fn search(views: &[View], wanted: &str, support: &Support) -> Vec<SymbolInformation> {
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
    Vec::from_iter(found.into_iter().take(MAX_FOUND).map(|(_, view, position, noun)| {
        let (name, kind) = title(position, view, support.newer_kinds_in_search);
        let location = view.location(view.analysis.records()[position].span);
        in_list(name, kind, location, Some(noun.into()))
    }))
}
