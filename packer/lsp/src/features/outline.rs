//! The records of a file, as a tree to pick from.

use std::collections::BTreeMap;
use std::ops::Range;

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, Location, Range as TextRange, SymbolInformation,
    SymbolKind,
};
use modpacker_analysis::{WrittenRecord, language_of_file};
use modpacker_core::index::LABELS;
use modpacker_core::schema::{Role, Table};
use modpacker_core::syntax::Meaning;
use modpacker_core::{FileId, Key};
use modpacker_format::internal::Intent;

use super::markdown::{brief, one_line};
use super::{Answer, Query, View, ready, values};
use crate::lines::Lines;

const MAX_IN_OUTLINE: usize = 10_000;
/// In a file with more records, their fields are not listed.
const MAX_WITH_FIELDS: usize = 1000;
const MAX_DETAIL: usize = 80;

/// "663 Platinum", and its kind of symbol. `has_newer_kinds` is of the editor.
pub(super) fn title(record: usize, view: &View, has_newer_kinds: bool) -> (String, SymbolKind) {
    let stored = &view.analysis.records()[record];
    let table = view.schema().map(|schema| &schema.tables[stored.table]);
    let title = match view.analysis.display_name(record) {
        _ if table.is_some_and(Table::is_settings) => stored.table.into(),
        Some(name) if name != stored.id => format!("{} {}", stored.id, brief(&name)),
        _ => stored.id.to_string(),
    };

    let kind = match table.and_then(|table| table.script.as_ref()) {
        Some(_) => SymbolKind::Function,
        None => record_kind(has_newer_kinds),
    };
    (not_blank(title), kind)
}

fn record_kind(has_newer_kinds: bool) -> SymbolKind {
    if has_newer_kinds { SymbolKind::Struct } else { SymbolKind::Class }
}

/// The protocol forbids a blank name.
fn not_blank(name: String) -> String {
    if name.trim().is_empty() { format!("{name:?}") } else { name }
}

#[allow(deprecated, reason = "the struct has no default for its old member")]
fn in_tree(name: String, kind: SymbolKind, range: TextRange, id: TextRange) -> DocumentSymbol {
    let (detail, tags, deprecated, children) = Default::default();
    DocumentSymbol { name, kind, range, selection_range: id, detail, tags, deprecated, children }
}

pub(super) fn in_list(
    name: String,
    kind: SymbolKind,
    location: Location,
    container: Option<String>,
) -> SymbolInformation {
    SymbolInformation::new(None, location, BaseSymbolInformation::new(name, kind, None, container))
}

/// The records that the file defines, in order, each with where its id stands.
pub(super) fn records(query: &Query) -> Vec<(Range<usize>, usize)> {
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
    let outliner = Outliner { query, file, lines };
    let mut symbols = outliner.symbols();
    symbols.extend(outliner.translations());
    if query.support.nested_symbols {
        return ready(symbols);
    }

    let flat = |symbol: &DocumentSymbol, container| {
        let location = Location::new(view.uri(file), symbol.range);
        in_list(symbol.name.clone(), symbol.kind, location, container)
    };
    let mut list = Vec::new();
    for symbol in symbols {
        list.push(flat(&symbol, None));
        list.extend(symbol.children.iter().flatten().map(|it| flat(it, Some(symbol.name.clone()))));
    }
    ready(list)
}

/// A record, a template or a deletion.
struct Entry<'a> {
    /// Where its id stands.
    at: Range<usize>,
    table: &'a Table,
    id: &'a str,
    /// Its position among the records, if it is one.
    record: Option<usize>,
}

struct Outliner<'q, 'a> {
    query: &'q Query<'a>,
    file: FileId,
    lines: &'q Lines<'a>,
}

impl<'a> Outliner<'_, 'a> {
    /// In order of place.
    fn entries(&self) -> Vec<Entry<'a>> {
        let analysis = self.query.view.analysis;
        let Some(schema) = analysis.summary.schema() else { return Vec::new() };
        let mut entries = Vec::from_iter(records(self.query).into_iter().map(|(at, record)| {
            let stored = &analysis.records()[record];
            Entry { at, table: &schema.tables[stored.table], id: &stored.id, record: Some(record) }
        }));

        for table in schema.tables.values() {
            for WrittenRecord { id, span, .. } in analysis.templates_and_deletions(table.name) {
                if span.file == self.file {
                    let at = span.range().unwrap_or_default();
                    entries.push(Entry { at, table, id, record: None });
                }
            }
        }
        entries.sort_by_key(|entry| entry.at.start);
        entries.truncate(MAX_IN_OUTLINE);
        entries
    }

    fn symbols(&self) -> Vec<DocumentSymbol> {
        let (text, entries, labels) = (self.lines.text, self.entries(), self.labels());
        let mut fields = self.fields(&entries);
        let labels_in = |range: Range<usize>| {
            let [first, end] =
                [range.start, range.end].map(|at| labels.partition_point(|(start, _)| *start < at));
            Vec::from_iter(labels[first..end].iter().map(|(_, label)| label.clone()))
        };
        // A record runs from the line of its id, or of its first key, to that of the next.
        let starts = entries.iter().enumerate().map(|(position, entry)| {
            let first_key = fields.get(&position).map_or(usize::MAX, |keys| keys[0].0.start);
            let start = entry.at.start.min(first_key);
            let earlier = position.checked_sub(1).map_or(0, |it| entries[it].at.end.min(start));
            let line_start = text[earlier..start].rfind('\n').map(|at| earlier + at + 1);
            line_start.unwrap_or(if position == 0 { 0 } else { start })
        });
        let starts = Vec::from_iter(starts.chain([text.len()]));

        // An included file may start in the middle of a script.
        let mut symbols = labels_in(0..starts[0]);
        for (position, entry) in entries.iter().enumerate() {
            let keys = fields.remove(&position).unwrap_or_default();
            let last = keys.last().map_or(0, |(at, _)| at.end).max(entry.at.end);
            let whole = starts[position]..text[..starts[position + 1]].trim_end().len().max(last);

            let mut children = labels_in(whole.clone());
            children.extend(keys.into_iter().filter_map(|(at, key)| self.field(entry, at, key)));
            symbols.push(DocumentSymbol { children: Some(children), ..self.entry(entry, whole) });
        }
        symbols
    }

    fn entry(&self, entry: &Entry, whole: Range<usize>) -> DocumentSymbol {
        let (view, has_newer_kinds) = (&self.query.view, self.query.support.newer_kinds_in_outline);
        let (name, kind) = match entry.record {
            Some(record) => title(record, view, has_newer_kinds),
            None => (not_blank(entry.id.into()), record_kind(has_newer_kinds)),
        };

        let mut details = vec![entry.table.noun.clone()];
        if let Some(written) = view.analysis.written_record(entry.table.name, entry.id) {
            let is_mod = !view.analysis.layers_below().is_empty();
            match written.change.intent {
                _ if written.change.is_template => details.push("template".into()),
                Intent::Change if is_mod => details.push("changed".into()),
                Intent::Delete => details.push("deleted".into()),
                _ => {}
            }
            details.extend(written.parents().map(|parent| format!("like {parent}")));
        }

        let (whole, id) = (self.lines.range(whole), self.lines.range(entry.at.clone()));
        let detail = Some(one_line(&details.join(", "), MAX_DETAIL));
        DocumentSymbol { detail, ..in_tree(name, kind, whole, id) }
    }

    /// Each with where it starts.
    fn labels(&self) -> Vec<(usize, DocumentSymbol)> {
        let view = &self.query.view;
        if view.schema().is_none_or(|schema| schema.settings.scripts.is_none()) {
            return Vec::new();
        }

        let mut labels = view.analysis.names_in(self.file, 0..self.lines.text.len());
        labels.retain(|name| name.kind == LABELS && name.role == Role::Defines);
        labels.dedup_by_key(|label| label.range.start);
        let has_newer_kinds = self.query.support.newer_kinds_in_outline;
        let kind = if has_newer_kinds { SymbolKind::Key } else { SymbolKind::Property };
        Vec::from_iter(labels.into_iter().map(|label| {
            let name = format!("@{}", &self.lines.text[label.range.clone()]);
            let range = self.lines.range(label.range.clone());
            (label.range.start, in_tree(name, kind, range, range))
        }))
    }

    /// For a game file: the fields that each entry writes, by its position, in order of place.
    fn fields(&self, entries: &[Entry]) -> BTreeMap<usize, Vec<(Range<usize>, Key<'a>)>> {
        let (analysis, text) = (self.query.view.analysis, self.lines.text);
        let has_game_file = entries.first().is_some_and(|it| it.table.source.is_some());
        if !has_game_file || entries.len() > MAX_WITH_FIELDS {
            return BTreeMap::new();
        }
        let syntax = analysis.syntax(self.file, text, 0..text.len());
        if !syntax.headings.is_empty() {
            return BTreeMap::new();
        }

        let mut by_record = BTreeMap::<_, Vec<_>>::new();
        for token in &syntax.tokens {
            if let Meaning::Word(words) = &token.meaning
                && words.table.is_some()
                && let Some(key) = words.field(&text[token.range.clone()])
            {
                by_record.entry(words.record).or_default().push((token.range.clone(), key));
            }
        }

        // An id is the value of one of the keys, or else it stands before them all.
        let mut by_entry = BTreeMap::new();
        for mut keys in by_record.into_values() {
            keys.sort_by_key(|(at, _)| at.start);
            let first_after = |at: usize| entries.partition_point(|entry| entry.at.start <= at);
            let of_id = keys.iter().find_map(|(at, key)| {
                let position = first_after(at.start);
                let id = entries.get(position)?.table.id_field()?;
                if std::ptr::eq(id, key.field) { Some(position) } else { None }
            });
            let last_key = keys[keys.len() - 1].0.start;
            if let Some(position) = of_id.or_else(|| first_after(last_key).checked_sub(1)) {
                by_entry.insert(position, keys);
            }
        }
        by_entry
    }

    /// With the value that it has in the end. `None` for the id, which is the entry's name.
    fn field(&self, entry: &Entry, at: Range<usize>, key: Key) -> Option<DocumentSymbol> {
        if entry.table.id_field().is_some_and(|id| std::ptr::eq(id, key.field)) {
            return None;
        }

        let records = self.query.view.analysis.records();
        let value = entry.record.and_then(|record| records[record].get(key.name));
        let value = value.map(|it| values::inline(&it, key.field, &entry.table.types));
        let range = self.lines.range(at);
        Some(DocumentSymbol {
            detail: value.map(|it| one_line(&it, MAX_DETAIL)),
            ..in_tree(not_blank(key.name.into()), SymbolKind::Field, range, range)
        })
    }

    /// The entries of a PO file.
    fn translations(&self) -> Vec<DocumentSymbol> {
        let analysis = self.query.view.analysis;
        if language_of_file(&analysis.file(self.file).path).is_none() {
            return Vec::new();
        }

        let entries = analysis.translation_entries().filter(|(_, it)| it.at.file == self.file);
        Vec::from_iter(entries.take(MAX_IN_OUTLINE).map(|(_, entry)| {
            let name = format!("{}/{}/{}", entry.table, entry.id, entry.field);
            let detail = entry.translation.as_deref().unwrap_or("not translated");
            let range = self.query.view.range(entry.at);
            let symbol = in_tree(name, SymbolKind::String, range, range);
            DocumentSymbol { detail: Some(one_line(detail, MAX_DETAIL)), ..symbol }
        }))
    }
}
