//! What each word of a table's file is, for an editor.

use modpacker_core::schema::{FieldSet, Table};
use modpacker_core::syntax::json::{self, Member};
use modpacker_core::syntax::{Call, Document, Meaning, Syntax};
use modpacker_core::{Key, Piece};

use super::csv::CsvRows;
use super::grid::{Headings, filled};
use super::node::{Node, position_of};
use super::table_file::{Format, csv_header};

/// A table with its name.
type Named = (&'static str, &'static Table);

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    let Some(table) = document.starts_in.and_then(|name| table_named(name, document)) else {
        return;
    };
    match Format::of(document.path) {
        Some(Format::Csv(separator)) => mark_csv(document, separator, table, syntax),
        Some(Format::Json) => {
            for root in &json::parse(document.text, syntax) {
                mark_json(root, table, document, syntax);
            }
        }
        Some(Format::Toml) => mark_toml(document, table, syntax),
        _ => {}
    }
}

fn table_named(name: &str, document: &Document) -> Option<Named> {
    let tables = &document.schema.tables;
    let (name, table) = tables.get_index(position_of(name, tables.keys().map(String::as_str))?)?;
    Some((name, table))
}

/// Marks a value that is written without brackets.
fn mark_value(value: Piece, key: Key, (name, table): Named, is_bare: bool, syntax: &mut Syntax) {
    let is_id = table.id_field().is_some_and(|id| std::ptr::eq(id, key.field));
    syntax.add_bare(value, Meaning::Value(key), is_bare);
    if is_id && key.field.to.is_empty() {
        syntax.add(value, Meaning::Definition(name));
    } else if key.field.list {
        for item in value.words(|c| c == '|') {
            syntax.add_bare(item.trim(), Meaning::Value(key), is_bare);
        }
    }
}

fn mark_csv(document: &Document, usual: u8, table: Named, syntax: &mut Syntax) {
    let (text, fields) = (document.text, &table.1.fields);
    let headings = Headings::of(fields);
    let ((_, position), separator) = csv_header(text, usual, &headings, fields.len());
    let piece = |cell: &Node| text.part(&text.text[cell.span.range().unwrap_or_default()]);
    let mut rows = CsvRows::new(text, separator).filter(|row| filled(row) > 0).skip(position);
    let Some(header) = rows.next() else { return };
    for cell in &header {
        syntax.add(piece(cell), Meaning::field(fields, 0));
    }
    let keys: Vec<_> = header.iter().map(|cell| headings.key(cell.text()?, fields)).collect();
    for row in rows {
        let range = piece(&row[0]).range().start..piece(&row[row.len() - 1]).range().end;
        if range.start > document.wanted.end {
            return;
        }
        if range.end < document.wanted.start {
            continue;
        }
        let cells = || keys.iter().zip(&row).filter_map(|(key, cell)| Some(((*key)?, piece(cell))));
        cells().for_each(|(key, cell)| mark_value(cell, key, table, false, syntax));
        syntax.calls.push(Call {
            range,
            name: &table.1.noun,
            doc: &table.1.doc,
            keys: keys.iter().flatten().copied().collect(),
            arguments: cells().map(|(_, cell)| cell.range()).collect(),
            is_row: true,
        });
    }
}

/// `node` is a record, a list of them, a map from ids to them, or a map from tables to those.
fn mark_json(node: &json::Node, table: Named, document: &Document, syntax: &mut Syntax) {
    node.items().iter().for_each(|item| mark_json(item, table, document, syntax));
    let fields = &table.1.fields;
    let is_field = |member: &Member| Key::find(fields, member.name.word.text).is_some();
    let is_nested = |member: &Member| member.value.as_ref().is_some_and(|it| !it.is_plain());
    let members = node.members();
    if members.iter().any(is_field) || !members.iter().any(is_nested) {
        node.mark_record(fields, syntax);
        for Member { name, value } in members {
            let value = value.as_ref().filter(|value| value.is_plain());
            if let Some((key, value)) = Key::find(fields, name.word.text).zip(value) {
                mark_value(value.word, key, table, matches!(value.kind, json::Kind::Bare), syntax);
            }
        }
        return;
    }
    for Member { name, value } in members {
        let inner = table_named(name.word.text, document);
        if inner.is_none() {
            name.mark(Meaning::Definition(table.0), syntax);
        }
        if let Some(value) = value {
            mark_json(value, inner.unwrap_or(table), document, syntax);
        }
    }
}

fn mark_toml(document: &Document, mut table: Named, syntax: &mut Syntax) {
    let (mut fields, mut record): (&'static FieldSet, _) = (&table.1.fields, 0);
    // The field whose list goes on in the next line.
    let mut open = None;
    for line in document.text.lines().map(Piece::trim) {
        let mut is_quoted = false;
        let (code, comment) = line.split_at(
            line.text
                .find(|c| {
                    is_quoted ^= c == '"';
                    c == '#' && !is_quoted
                })
                .unwrap_or(line.text.len()),
        );
        syntax.add(comment, Meaning::Comment);
        let (key, value) = match (open, code.split_once('=')) {
            (Some(key), None) => (Some(key), code),
            _ if code.text.starts_with('[') => {
                let mut names = code.words(|c| "[]\". ".contains(c)).peekable();
                let named = names.peek().and_then(|first| table_named(first.text, document));
                table = named.unwrap_or(table);
                (fields, record) = (&table.1.fields, code.range().start);
                for name in names.skip(usize::from(named.is_some())) {
                    match Key::find(fields, name.text).filter(|it| !it.field.fields.is_empty()) {
                        Some(group) => fields = &group.field.fields,
                        None => syntax.add(name, Meaning::Definition(table.0)),
                    }
                }
                continue;
            }
            (_, parts) => {
                let (name, value) = parts.unwrap_or((code.trim(), code.split_at(0).0));
                syntax.add(name.unquoted(), Meaning::field(fields, record));
                (Key::find(fields, name.unquoted().text), value)
            }
        };
        let is_open = (open.is_some() || value.text.starts_with('[')) && !value.text.contains(']');
        open = key.filter(|_| is_open);
        let Some(key) = key.filter(|_| !value.text.starts_with('{')) else { continue };
        // TOML writes its lists and texts as JSON does.
        for node in &json::parse(value, syntax) {
            match node.kind {
                json::Kind::Bare => mark_value(node.word, key, table, true, syntax),
                json::Kind::Quoted => mark_value(node.word, key, table, false, syntax),
                _ => node.mark_value(key, syntax),
            }
        }
    }
}
