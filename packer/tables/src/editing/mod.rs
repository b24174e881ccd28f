//! What each word of a table's file is, for an editor.

mod repair;
mod sheets;

use modpacker_core::schema::{ChangeWord, Field, FieldSet, Table, Tuple, Type, Types, Union};
use modpacker_core::syntax::{Document, Meaning, NodeMarker, Syntax, Words};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Key, Piece, Span};

use self::repair::Repair;
use crate::bind::{Variant, split_text, takes_shape, variant, xml_items};
use crate::names::FieldFinder;
use crate::parse::{Format, looks_like_map, toml_comments};
use crate::select::documents;
use crate::select::kinds::is_of;
use crate::select::records::{Form, Records};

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

    let repair = Repair::of(document, format);
    let text =
        repair.as_ref().map_or(document.text, |it| Piece::new(document.text.span.file, &it.text));
    let nodes = NodeMarker {
        text: text.text,
        takes_bare_keys: format != Format::Json,
        separator: match format {
            Format::Json | Format::Yaml | Format::Ron => ": ",
            Format::Toml => " = ",
            _ => "",
        },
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

    if let Some(repair) = repair {
        repair.undo(&mut syntax);
    }
    syntax
}

/// The keys of a whole record of `table`, which starts at the offset `record`.
fn record_words(table: &Table, record: usize) -> Words<'_> {
    Words { fields: Some(&table.fields), table: Some(table), record, ..Words::default() }
}

fn start_of(node: &Node) -> usize {
    node.span.range().map_or(0, |range| range.start)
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
                    if has_records {
                        self.nodes.span(member.at, Meaning::Definition(table.name), false);
                    } else {
                        self.key(member.at, Meaning::field(&table.fields, 0));
                    }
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

        self.members(node, record_words(table, start_of(node)));
        for member in node.members().unwrap_or_default() {
            if source.inherit.as_deref() == Some(&member.name) {
                for parent in member.value.one_or_many() {
                    self.scalar(parent, Meaning::Name(table.name));
                }
            } else if let Some(word) = source.change_words.get(&*member.name)
                && !table.fields.contains_key(&*member.name)
            {
                self.change(*word, member, table);
            } else if member.value.is_scalar()
                && let Some(position) = self.finder.find(&table.fields, &member.name)
            {
                self.definition(member.value.span, Key::at(&table.fields, position), table);
            }
        }
    }

    fn change(&mut self, word: ChangeWord, Member { value, .. }: &Member, table: &'s Table) {
        match word {
            ChangeWord::Operation(_) => self.group(value, &table.fields),
            ChangeWord::Unset => {
                for name in value.one_or_many() {
                    self.scalar(name, Meaning::field(&table.fields, start_of(value)));
                }
            }
            _ => self.scalar(value, Meaning::keyword(&["true"])),
        }
    }

    fn key(&mut self, at: Span, meaning: Meaning<'s>) {
        if self.format == Format::Xml {
            let is_element = self.nodes.text[..at.range().unwrap_or_default().start].ends_with('<');
            self.nodes.separator = if is_element { "" } else { "=" };
        }
        self.nodes.key(at, meaning);
    }

    fn scalar(&mut self, node: &Node, meaning: Meaning<'s>) {
        // In RON, a variant or a choice is a bare word, and an id is not.
        let is_name = match &meaning {
            Meaning::Value(key) => !key.field.to().is_empty(),
            meaning => matches!(meaning, Meaning::Name(_)),
        };
        match self.format {
            Format::Ron if is_name && !self.is_in_text => self.nodes.scalar(node, meaning),
            Format::Json | Format::Toml if !self.is_in_text => self.nodes.scalar(node, meaning),
            _ if node.is_scalar() => self.nodes.span(node.span, meaning, false),
            _ => {}
        }
    }

    fn group(&mut self, node: &Node, fields: &'s FieldSet) {
        self.members(
            node,
            Words { fields: Some(fields), record: start_of(node), ..Words::default() },
        );
    }

    /// Marks the keys of a map as `words`, and the values of those that are fields.
    fn members(&mut self, node: &Node, words: Words<'s>) {
        for member in node.members().unwrap_or_default() {
            self.key(member.at, Meaning::Word(words));
            let Some(fields) = words.fields else { continue };
            let Some(position) = self.finder.find(fields, &member.name) else { continue };
            let key = Key::at(fields, position);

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
            // RON's `(x)` is `x`, so a tuple looks like this until it has a second part.
            Type::Tuple(Tuple { parts, .. }) if node.is_scalar() && !parts.is_empty() => {
                self.value(node, of(&parts[0]))
            }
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
                    self.key(member.at, Meaning::Value(of(self.types.resolve(&map.key))));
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
        let written = variant(union, node);
        let field = written.as_ref().and_then(|it| union.variants.get(it.name));
        if let Some(tag) = &union.tag
            && matches!(node.kind, Kind::Map(_))
        {
            let fields = field.map(|field| self.types.resolve(field).fields());
            let tag = Key { name: tag.as_str(), field: key.field };
            self.members(
                node,
                Words { fields, tag: Some(tag), record: start_of(node), ..Words::default() },
            );
            if let Some(name) = node.get(tag.name) {
                self.scalar(name, Meaning::Value(key));
            }
            return;
        }

        let Some(Variant { at, content, .. }) = written else { return };
        if let Some((field, content)) = field.zip(content) {
            self.value(content, Key { field, ..key });
        }
        match node.kind {
            _ if node.is_scalar() => self.scalar(node, Meaning::Value(key)),
            Kind::Map(_) if !self.is_in_text => self.key(at, Meaning::Value(key)),
            _ => self.nodes.span(at, Meaning::Value(key), false),
        }
    }
}
