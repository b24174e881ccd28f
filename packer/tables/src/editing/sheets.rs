//! The same for the header and the cells of a CSV file.

use std::ops::Range;

use modpacker_core::schema::{ChangeWord, Field, Table, Type};
use modpacker_core::syntax::{Call, Document, Meaning, Words};
use modpacker_core::tree::Node;
use modpacker_core::{Key, Piece};

use super::{Marker, record_words, start_of};
use crate::bind::in_cell;
use crate::parse::CsvRows;
use crate::select::body::{filled, first_filled, is_note};
use crate::select::headings::{Heading, Headings, csv_header};
use crate::select::settings;

/// What the cells under a heading hold.
#[derive(Clone, Copy)]
enum Column<'s> {
    Value(Key<'s>),
    Parents,
    /// The names of the fields to take away.
    Unset,
    Unknown,
}

impl<'s> Marker<'_, 's> {
    pub(super) fn csv(&mut self, document: &Document, usual: u8, table: &'s Table) {
        let headings = Headings::of(table);
        if table.is_settings() {
            return self.settings(document, usual, table, &headings);
        }

        let (header, separator) = csv_header(document.text, usual, &headings);
        let rows = CsvRows::new(document.text, separator).filter(|row| filled(row) > 0);
        let mut rows = rows.skip(header.position);
        let Some(header) = rows.next() else { return };

        let (mut columns, mut keys) = (Vec::new(), Vec::new());
        for (cell, heading) in header.iter().zip(headings.find(&header)) {
            self.heading(cell, table);
            let translated = || headings.translated(cell.text()?.trim())?.0.key;
            let column = match heading {
                Some(heading) => self.column(&heading, table),
                None => translated().map_or(Column::Unknown, Column::Value),
            };
            if let Column::Value(key) = column {
                keys.push(key);
                self.nodes.syntax.headings.push(cell.span.range().unwrap_or_default());
            }
            columns.push(column);
        }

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

            let arguments = self.row(&row, &columns, table);
            let (name, doc, keys) = (&table.noun, &table.doc, keys.clone());
            self.nodes.syntax.calls.push(Call { range, name, doc, keys, arguments, is_row: true });
        }
    }

    /// Gives the places of the cells that hold values.
    fn row(&mut self, row: &[Node], columns: &[Column<'s>], table: &'s Table) -> Vec<Range<usize>> {
        let mut values = Vec::new();
        for (cell, column) in row.iter().zip(columns) {
            let meaning = match *column {
                Column::Value(key) => {
                    self.cell(cell, key, table);
                    values.extend(cell.span.range());
                    continue;
                }
                Column::Parents => Meaning::Name(table.name),
                Column::Unset => Meaning::field(&table.fields, start_of(cell)),
                Column::Unknown => continue,
            };
            for item in in_cell(cell) {
                self.scalar(&item, meaning.clone());
            }
        }
        values
    }

    /// Marks each part of a heading such as `_add.stats.hp`.
    fn heading(&mut self, cell: &Node, table: &'s Table) {
        let text = &self.nodes.text[cell.span.range().unwrap_or_default()];
        if !text.contains('.') || table.fields.contains_key(text) {
            return self.nodes.span(cell.span, Meaning::Word(record_words(table, 0)), false);
        }

        // Other headings may start with the same parts, so these belong to no shared record.
        let record = start_of(cell) + 1;
        let mut meaning = Meaning::Word(record_words(table, record));
        for part in text.split('.') {
            self.nodes.span(
                Piece { text, span: cell.span }.part(part).span,
                meaning.clone(),
                false,
            );

            let Meaning::Word(words) = meaning else { return };
            let fields = match words.field(part).map(|key| (key, self.types.resolve(key.field))) {
                None if words.source().is_some_and(|it| it.change_words.contains_key(part)) => {
                    &table.fields
                }
                None => return,
                Some((key, Field { ty: Type::Map(map), .. })) => {
                    meaning = Meaning::Value(Key { field: self.types.resolve(&map.key), ..key });
                    continue;
                }
                Some((_, field)) => field.fields(),
            };
            meaning = Meaning::Word(Words { fields: Some(fields), record, ..Words::default() });
        }
    }

    fn column(&self, heading: &Heading<'s>, table: &'s Table) -> Column<'s> {
        let Some(source) = &table.source else { return Column::Unknown };
        if source.inherit.as_ref() == Some(&heading.name) && heading.key.is_none() {
            return Column::Parents;
        }
        if let Some(key) = heading.key {
            return Column::Value(key);
        }

        let path = match source.change_words.get(&heading.path[0]) {
            _ if heading.position.is_some() => &heading.path[..],
            Some(ChangeWord::Operation(_)) => &heading.path[1..],
            Some(ChangeWord::Unset) => return Column::Unset,
            _ => return Column::Unknown,
        };
        self.key_at(path, table).map_or(Column::Unknown, Column::Value)
    }

    /// The field that `path` leads to, through groups, maps and variants.
    fn key_at(&self, path: &[String], table: &'s Table) -> Option<Key<'s>> {
        let (first, parts) = path.split_first()?;
        parts.iter().try_fold(Key::find(&table.fields, first)?, |key, part| {
            let mut field = self.types.resolve(key.field);
            if let Type::List(list) = &field.ty {
                field = self.types.resolve(&list.item);
            }
            match &field.ty {
                Type::Map(map) => Some(Key { field: &map.value, ..key }),
                Type::Union(union) if union.tag.as_ref() == Some(part) => Some(key),
                Type::Union(union) if union.tag.is_some() => {
                    let mut variants = union.variants.values().map(|it| self.types.resolve(it));
                    variants.find_map(|variant| Key::find(variant.fields(), part))
                }
                Type::Union(union) => Key::find(&union.variants, part),
                _ => Key::find(field.fields(), part),
            }
        })
    }

    fn settings(
        &mut self,
        document: &Document,
        usual: u8,
        table: &'s Table,
        headings: &Headings<'s>,
    ) {
        let separator = settings::separator(document.text, usual, headings);
        for row in CsvRows::new(document.text, separator) {
            self.nodes.span(row[0].span, Meaning::field(&table.fields, 0), false);
            let key = row[0].text().and_then(|name| headings.get(name)?.key);
            if let Some((key, value)) = key.zip(row.get(1)) {
                self.cell(value, key, table);
            }
        }
    }

    fn cell(&mut self, cell: &Node, key: Key<'s>, table: &Table) {
        let field = self.types.resolve(key.field);
        self.nodes.span(cell.span, Meaning::Value(Key { field, ..key }), false);
        self.definition(cell.span, key, table);
        if key.field.split.is_some() {
            self.value(cell, key);
        } else if let Some(list) = field.list() {
            for item in in_cell(cell) {
                self.value(&item, Key { field: &list.item, ..key });
            }
        }
    }
}
