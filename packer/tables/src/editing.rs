//! What each word of a table's file is, for an editor.

use modpacker_core::schema::{FieldSet, Table};
use modpacker_core::syntax::{Call, Document, Meaning, NodeMarker, Syntax};
use modpacker_core::tree::{self, Node};
use modpacker_core::{Key, Span};

use crate::bind::split;
use crate::names::FieldFinder;
use crate::parse::{CsvRows, Format, toml_comments};
use crate::select::body::{filled, first_filled, is_note};
use crate::select::documents::{self, Records};
use crate::select::headings::{Headings, csv_header};

pub(crate) fn syntax<'s>(document: &Document<'_, 's>) -> Syntax<'s> {
    let tables = document.tables.iter().filter_map(|name| document.schema.tables.get(*name));
    let tables: Vec<_> = tables.collect();
    let mut syntax = Syntax::default();
    let takes_bare_keys = Format::of(document.path) == Some(Format::Toml);
    let nodes = NodeMarker { text: document.text.text, takes_bare_keys, syntax: &mut syntax };
    let mut marker = Marker { nodes, finder: FieldFinder::default() };

    match (Format::of(document.path), tables.first()) {
        (Some(Format::Csv(separator)), Some(table)) => marker.csv(document, separator, table),
        (Some(Format::Json), Some(_)) => {
            let parsed = tree::json(document.text);
            marker.nodes.comments(&parsed.comments);
            marker.document(&parsed.root, &tables);
        }
        (Some(Format::Toml), Some(_)) => {
            marker.nodes.comments(&toml_comments(document.text));
            marker.document(&tree::toml(document.text).root, &tables);
        }
        _ => {}
    }
    syntax
}

struct Marker<'a, 's> {
    nodes: NodeMarker<'a, 's>,
    finder: FieldFinder,
}

impl<'s> Marker<'_, 's> {
    fn csv(&mut self, document: &Document, usual: u8, table: &'s Table) {
        let headings = Headings::of(table);
        let (header, separator) = csv_header(document.text, usual, &headings);
        let rows = CsvRows::new(document.text, separator).filter(|row| filled(row) > 0);
        let mut rows = rows.skip(header.position);
        let Some(header) = rows.next() else { return };
        for cell in &header {
            self.nodes.span(cell.span, Meaning::field(&table.fields, 0), false);
        }

        let keys: Vec<_> = headings.find(&header).into_iter().map(|it| Some(it?.key)).collect();
        for row in rows {
            let span = row[0].span.to(row[row.len() - 1].span);
            let range = span.range().unwrap_or_default();
            if range.start > document.wanted.end {
                return;
            }
            if range.end < document.wanted.start {
                continue;
            }
            if is_note(&row, first_filled(&header)) {
                self.nodes.span(span, Meaning::Comment, false);
                continue;
            }

            let cells = || keys.iter().zip(&row).filter_map(|(key, cell)| Some(((*key)?, cell)));
            for (key, cell) in cells() {
                self.cell(cell, key, table);
            }
            self.nodes.syntax.calls.push(Call {
                range,
                name: &table.noun,
                doc: &table.doc,
                keys: keys.iter().flatten().copied().collect(),
                arguments: cells().filter_map(|(_, cell)| cell.span.range()).collect(),
                is_row: true,
            });
        }
    }

    fn cell(&mut self, cell: &Node, key: Key<'s>, table: &Table) {
        self.nodes.span(cell.span, Meaning::Value(key), false);
        self.definition(cell.span, key, table);
        if key.field.is_list() {
            for item in split(cell) {
                self.nodes.span(item.span, Meaning::Value(key), false);
            }
        }
    }

    /// Marks a value once more, if it is the record's id.
    fn definition(&mut self, value: Span, key: Key, table: &Table) {
        if key.field.to().is_empty()
            && table.id_field().is_some_and(|id| std::ptr::eq(id, key.field))
        {
            self.nodes.span(value, Meaning::Definition(table.name), false);
        }
    }

    fn document(&mut self, root: &Node, tables: &[&'s Table]) {
        for (table, all) in tables.iter().zip(documents::select(root, tables).of_tables) {
            for records in all {
                self.records(records, table);
            }
        }
    }

    fn records(&mut self, records: Records, table: &'s Table) {
        match records {
            Records::List(list) => {
                list.one_or_many().iter().for_each(|it| self.record(it, &table.fields, table))
            }
            Records::One(node) | Records::Ambiguous(node) => {
                self.record(node, &table.fields, table)
            }
            Records::ById(members) => {
                // A record whose first key is half typed looks like this too.
                let has_records = members.iter().any(|member| !member.value.is_scalar());
                for member in members {
                    let meaning = if has_records {
                        Meaning::Definition(table.name)
                    } else {
                        Meaning::field(&table.fields, 0)
                    };
                    self.nodes.key(member.at, meaning);
                    self.record(&member.value, &table.fields, table);
                }
            }
        }
    }

    fn record(&mut self, node: &Node, fields: &'s FieldSet, table: &Table) {
        let start = node.span.range().map_or(0, |range| range.start);
        for member in node.members().unwrap_or_default() {
            self.nodes.key(member.at, Meaning::field(fields, start));
            let Some(position) = self.finder.find(fields, &member.name) else { continue };
            let key = Key::at(fields, position);

            self.nodes.value(&member.value, key);
            if member.value.is_scalar() {
                self.definition(member.value.span, key, table);
            }
        }
    }
}
