//! What each word of a table's file is, for an editor.

use modpacker_core::schema::{Field, FieldSet, Table, Type, Types, Union};
use modpacker_core::syntax::{Call, Document, Meaning, NodeMarker, Syntax};
use modpacker_core::tree::Node;
use modpacker_core::{Key, Piece, Span};

use crate::bind::{Variant, in_cell, split_text, takes_shape, variant, xml_items};
use crate::names::FieldFinder;
use crate::parse::{CsvRows, Format, looks_like_map, toml_comments};
use crate::select::body::{filled, first_filled, is_note};
use crate::select::headings::{Headings, csv_header};
use crate::select::kinds::is_of;
use crate::select::records::{Form, Records};
use crate::select::{documents, settings};

/// Of types within one another, which a type that holds itself could make endless.
const MAX_DEPTH: usize = 256;

pub(crate) fn syntax<'s>(document: &Document<'_, 's>) -> Syntax<'s> {
    let tables = document.tables.iter().filter_map(|name| document.schema.tables.get(*name));
    let tables: Vec<_> = tables.collect();
    let mut syntax = Syntax::default();
    let reads_maps = |table: &&Table| table.source.as_ref().is_some_and(|it| it.reads_maps);
    if tables.iter().any(reads_maps) && looks_like_map(document.path, document.text.text) {
        return syntax;
    }

    let Some(format) = Format::for_tables(document.path, &tables)
        .filter(|it| !it.is_workbook() && !tables.is_empty())
    else {
        return syntax;
    };

    let mended = if format == Format::Yaml { with_colon(document) } else { None };
    let text =
        mended.as_deref().map_or(document.text, |text| Piece::new(document.text.span.file, text));
    let nodes = NodeMarker {
        text: text.text,
        takes_bare_keys: format != Format::Json,
        syntax: &mut syntax,
    };
    let types = document.schema.types();
    let mut marker = Marker {
        nodes,
        finder: FieldFinder::default(),
        types,
        format,
        depth: 0,
        is_in_text: false,
    };

    if let Format::Csv(separator) = format {
        marker.csv(document, separator, tables[0]);
    } else if let Ok(parsed) = format.tree(text) {
        marker.nodes.comments(&if format == Format::Toml {
            toml_comments(text)
        } else {
            parsed.comments
        });
        for (records, readers) in
            documents::select(&parsed.root, &tables, format == Format::Xml).all
        {
            marker.records(&records, &Vec::from_iter(readers.into_iter().map(|at| tables[at])));
        }
    }

    if mended.is_some() {
        syntax.tokens.retain(|token| token.range.start <= document.wanted.start);
    }
    syntax
}

/// A key of YAML that is being typed has no colon yet, and is no key without one.
fn with_colon(document: &Document) -> Option<String> {
    let (text, cursor) = (document.text.text, &document.wanted);
    let start = text.get(..cursor.start)?.rfind('\n').map_or(0, |at| at + 1);
    let end =
        cursor.start + text[cursor.start..].find(['\r', '\n']).unwrap_or(text.len() - cursor.start);
    let is_lone_word = text[start..end].trim().chars().all(|c| c.is_alphanumeric() || c == '_');
    (cursor.len() == 1 && is_lone_word).then(|| format!("{}:{}", &text[..end], &text[end..]))
}

struct Marker<'a, 's> {
    nodes: NodeMarker<'a, 's>,
    finder: FieldFinder,
    types: &'s Types,
    format: Format,
    depth: usize,
    /// It is among the parts of one text, which have no quotes of their own.
    is_in_text: bool,
}

impl<'s> Marker<'_, 's> {
    fn csv(&mut self, document: &Document, usual: u8, table: &'s Table) {
        let headings = Headings::of(table);
        if table.is_settings() {
            return self.settings(document, usual, table, &headings);
        }

        let (header, separator) = csv_header(document.text, usual, &headings);
        let rows = CsvRows::new(document.text, separator).filter(|row| filled(row) > 0);
        let mut rows = rows.skip(header.position);
        let Some(header) = rows.next() else { return };
        for cell in &header {
            self.nodes.span(cell.span, Meaning::field(&table.fields, 0), false);
        }

        let keys: Vec<_> = headings.find(&header).into_iter().map(|it| it?.key).collect();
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

    fn settings(
        &mut self,
        document: &Document,
        usual: u8,
        table: &'s Table,
        headings: &Headings<'s>,
    ) {
        for row in CsvRows::new(document.text, settings::separator(document.text, usual, headings))
        {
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
            in_cell(cell)
                .iter()
                .for_each(|item| self.value(item, Key { field: &list.item, ..key }));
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

    fn records(&mut self, Records { node, form }: &Records, tables: &[&'s Table]) {
        let members = node.members().unwrap_or_default();
        match form {
            Form::List => node.one_or_many().iter().for_each(|record| self.record(record, tables)),
            Form::One | Form::Ambiguous => self.record(node, tables),
            Form::Elsewhere => {}
            Form::ById => {
                // A record whose first key is half typed looks like this too.
                let is_whole = documents::whole_field(tables[0]).is_some();
                let has_records =
                    is_whole || members.iter().any(|member| !member.value.is_scalar());
                for member in members {
                    let table = tables
                        .iter()
                        .find(|it| is_of(it, |key| member.value.get(key)))
                        .unwrap_or(&tables[0]);
                    let meaning = if has_records {
                        Meaning::Definition(table.name)
                    } else {
                        Meaning::field(&table.fields, 0)
                    };
                    self.nodes.key(member.at, meaning);
                    self.record(&member.value, tables);
                }
            }
        }
    }

    fn record(&mut self, node: &Node, tables: &[&'s Table]) {
        let Some((table, source)) = tables
            .iter()
            .find(|it| is_of(it, |key| node.get(key)))
            .and_then(|it| Some((*it, it.source.as_ref()?)))
        else {
            return;
        };
        if let Some(position) = source.value_field {
            return self.value(node, Key::at(&table.fields, position));
        }

        self.group(node, &table.fields);
        for member in node.members().unwrap_or_default() {
            if source.inherit.as_deref() == Some(&member.name) {
                member
                    .value
                    .one_or_many()
                    .iter()
                    .for_each(|parent| self.scalar(parent, Meaning::Name(table.name)));
            } else if source.change_words.contains_key(&*member.name)
                && !table.fields.contains_key(&*member.name)
            {
                self.group(&member.value, &table.fields);
            } else if member.value.is_scalar()
                && let Some(position) = self.finder.find(&table.fields, &member.name)
            {
                self.definition(member.value.span, Key::at(&table.fields, position), table);
            }
        }
    }

    fn scalar(&mut self, node: &Node, meaning: Meaning<'s>) {
        match self.format {
            Format::Json | Format::Toml if !self.is_in_text => self.nodes.scalar(node, meaning),
            _ if node.is_scalar() => self.nodes.span(node.span, meaning, false),
            _ => {}
        }
    }

    fn group(&mut self, node: &Node, fields: &'s FieldSet) {
        let start = node.span.range().map_or(0, |range| range.start);
        for member in node.members().unwrap_or_default() {
            self.nodes.key(member.at, Meaning::field(fields, start));
            let Some(key) = self.finder.find(fields, &member.name).map(|at| Key::at(fields, at))
            else {
                continue;
            };

            let named = key.field.by.as_ref().and_then(|by| node.get(by)?.text());
            let field = match (&self.types.resolve(key.field).ty, named) {
                (Type::Union(union), Some(name)) => union.variants.get(name).unwrap_or(key.field),
                _ => key.field,
            };
            self.value(&member.value, Key { field, ..key });
        }
    }

    /// Marks `node` as the value of `key`.
    fn value(&mut self, node: &Node, key: Key<'s>) {
        if self.depth == MAX_DEPTH {
            return;
        }

        let field = self.types.resolve(key.field);
        let parts = key
            .field
            .split
            .as_deref()
            .and_then(|between| split_text(node, between, field, self.types));
        let was_in_text = self.is_in_text;
        (self.depth, self.is_in_text) = (self.depth + 1, was_in_text || parts.is_some());
        self.parts(parts.as_ref().unwrap_or(node), Key { field, ..key });
        (self.depth, self.is_in_text) = (self.depth - 1, was_in_text);
    }

    fn parts(&mut self, node: &Node, key: Key<'s>) {
        let of = |field: &'s Field| Key { field, ..key };
        match &key.field.ty {
            Type::Union(union) => self.union(node, union, key),
            _ if node.is_scalar() => self.scalar(node, Meaning::Value(key)),
            Type::Group(fields) => self.group(node, fields),
            Type::List(list) if self.format == Format::Xml && !node.is_list() => {
                xml_items(node, &list.item, self.types)
                    .iter()
                    .for_each(|item| self.value(item, of(&list.item)));
            }
            Type::List(list) => {
                node.one_or_many().iter().for_each(|item| self.value(item, of(&list.item)))
            }
            Type::Tuple(tuple) => {
                node.content()
                    .one_or_many()
                    .iter()
                    .zip(&tuple.parts)
                    .for_each(|(item, part)| self.value(item, of(part)));
            }
            Type::Map(map) => {
                for member in node.members().unwrap_or_default() {
                    self.nodes.key(member.at, Meaning::Value(of(self.types.resolve(&map.key))));
                    self.value(&member.value, of(&map.value));
                }
            }
            Type::Either(_) => {
                let mut all = self.types.alternatives(key.field);
                all.retain(|field| takes_shape(field, node, true));
                let keys = node.members().unwrap_or_default();
                let known = |field: &&Field| {
                    keys.iter().filter(|it| field.fields().contains_key(&*it.name)).count()
                };
                if let Some(field) = all.into_iter().rev().max_by_key(known) {
                    self.value(node, of(field));
                }
            }
            _ => {}
        }
    }

    fn union(&mut self, node: &Node, union: &'s Union, key: Key<'s>) {
        let Some(Variant { name, at, content }) = variant(union, node) else { return };
        if let Some((field, content)) = union.variants.get(name).zip(content) {
            self.value(content, Key { field, ..key });
        }

        let is_key = content.is_some() && union.tag.is_none();
        match node.get(union.tag.as_deref().unwrap_or_default()).unwrap_or(node) {
            word if word.is_scalar() && !is_key => self.scalar(word, Meaning::Value(key)),
            _ if self.is_in_text => self.nodes.span(at, Meaning::Value(key), false),
            _ => self.nodes.key(at, Meaning::Value(key)),
        }
    }
}
