//! Which row of a CSV file or a sheet is the header, and which field each heading names.

use std::borrow::Cow;

use foldhash::HashSet;
use modpacker_core::schema::{FieldSet, Table, Type, TypeName};
use modpacker_core::tree::Node;
use modpacker_core::{Key, Name, Piece, known_language_code};

use super::body::{filled, is_note};
use crate::bind::position_of_old;
use crate::names::NameIndex;
use crate::parse::{CsvRows, HEADER_WITHIN};

const ENDS: [&str; 2] = ["min", "max"];

/// A heading that a column may have: `hp`, or `stats.hp` for a part of a field.
#[derive(Clone)]
pub(crate) struct Heading<'s> {
    pub name: String,
    /// The name of the field, and then of each part within the one before.
    pub path: Vec<String>,
    /// The position of that field. `None` for a key that is about the record, such as `_add`.
    pub position: Option<usize>,
    /// The field that the path leads to. The ends of a range are no fields.
    pub key: Option<Key<'s>>,
    /// Only its values can show which parts it has, so any may follow it after a dot.
    is_open: bool,
}

pub(crate) struct Headings<'s> {
    table: &'s Table,
    pub all: Vec<Heading<'s>>,
    names: NameIndex,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Header {
    /// Among the rows that hold something.
    pub position: usize,
    /// How many fields it names. If none, there is no header.
    pub named: usize,
    /// How many cells it has.
    pub filled: usize,
}

impl<'s> Headings<'s> {
    pub(crate) fn of(table: &'s Table) -> Self {
        let mut all = Vec::new();
        for (position, (name, field)) in table.fields.iter().enumerate() {
            add(Key { name, field }, position, vec![name.clone()], table, &mut all);
        }

        if let Some(source) = &table.source {
            let about = source.inherit.iter().chain(source.matches.keys());
            let about = about.chain(source.change_words.keys());
            for name in about.filter(|name| !table.fields.contains_key(*name)) {
                let is_open = source.change_words.contains_key(name);
                let (name, path) = (name.clone(), vec![name.clone()]);
                all.push(Heading { name, path, position: None, key: None, is_open });
            }
        }

        // `Delete` is not `_delete`, so these are known only by their whole names.
        let fields = all.iter().filter(|it| !it.is_open || it.position.is_some());
        Self { table, names: NameIndex::of(fields.map(|heading| heading.name.as_str())), all }
    }

    pub(crate) fn get(&self, written: &str) -> Option<Cow<'_, Heading<'s>>> {
        let known = |name: &str| {
            let word = || {
                self.all.iter().rev().take_while(|it| it.position.is_none()).find(|it| {
                    it.name == name || (name.starts_with('_') && it.name.eq_ignore_ascii_case(name))
                })
            };
            word().or_else(|| Some(&self.all[self.names.find(name)?]))
        };
        let is_change = |(word, _)| known(word).is_some_and(|it| it.position.is_none());
        if !written.split_once('.').is_some_and(is_change)
            && let Some(heading) = known(written)
        {
            return Some(Cow::Borrowed(heading));
        }

        let mut starts =
            written.rmatch_indices('.').map(|(dot, _)| (&written[..dot], &written[dot + 1..]));
        let (above, rest) =
            starts.find_map(|(start, rest)| Some((known(start).filter(|it| it.is_open)?, rest)))?;
        // A change names its field as loosely as a heading does.
        let changed = if above.position.is_none() { known(rest) } else { None };
        let rest = changed.map_or(rest, |field| &field.name);
        let mut path = above.path.clone();
        path.extend(rest.split('.').map(|part| part.trim().into()));
        let name = format!("{}.{rest}", above.name);
        Some(Cow::Owned(Heading { name, path, key: None, ..*above }))
    }

    /// The same for a heading with earlier names of fields in it.
    pub(crate) fn get_old(&self, written: &str) -> Option<Cow<'_, Heading<'s>>> {
        let (mut fields, mut parts) = (Some(&self.table.fields), Vec::new());
        for part in written.split('.') {
            let present = |fields: &'s FieldSet| {
                let position = fields.get_index_of(part).or_else(|| position_of_old(fields, part));
                fields.get_index(position?)
            };
            let found = fields.and_then(present);
            parts.push(found.map_or(part, |(name, _)| name));
            fields = found.map(|(_, field)| field.fields());
        }

        let present = parts.join(".");
        if present == written { None } else { self.get(&present) }
    }

    /// For a heading such as `name.de`, that of the one text which it translates, and the language.
    pub(crate) fn translated(&self, written: &str) -> Option<(&Heading<'s>, Name)> {
        let (start, code) = written.rsplit_once('.')?;
        let language = known_language_code(code.trim())?;
        let by_old_name = || self.names.find(&self.get_old(start)?.name);
        let heading = &self.all[self.names.find(start).or_else(by_old_name)?];

        let is_in_list = (1..heading.path.len()).any(|length| {
            let above = self.all.iter().find(|it| it.path == heading.path[..length]);
            above.and_then(|it| it.key).is_some_and(|key| key.field.is_list())
        });
        let is_text = matches!(self.table.types.resolve(heading.key?.field).ty, Type::Text);
        if is_text && !is_in_list { Some((heading, language.into())) } else { None }
    }

    /// What each cell of `row` names, if that is the header.
    pub(crate) fn find(&self, row: &[Node]) -> Vec<Option<Cow<'_, Heading<'s>>>> {
        let named = |written: &str| self.get(written).or_else(|| self.get_old(written));
        let mut found: Vec<_> = row.iter().map(|cell| named(cell.text()?.trim())).collect();

        // `##id` and `#id` mark the row as the header, and not the column as one of notes.
        if let Some(first) = row.iter().position(|cell| !cell.is_empty())
            && let Some(written) = row[first].text().filter(|it| it.starts_with('#'))
            && let Some(heading) = self.get(written.trim_start_matches('#').trim())
            && !found.iter().flatten().any(|other| other.name == heading.name)
        {
            let is_id = heading.position.is_some_and(|it| self.table.id_positions().contains(&it));
            if written.starts_with("##")
                || is_id
                || heading.key.is_some_and(|key| key.field.required)
            {
                found[first].get_or_insert(heading);
            }
        }
        found
    }

    /// The first row that names the most fields. A note loses a tie.
    pub(crate) fn header<'a>(&self, rows: impl Iterator<Item = Vec<Node<'a>>>) -> Header {
        let (mut best, mut is_best_a_note) = (Header::default(), false);
        for (position, row) in rows.filter(|row| filled(row) > 0).take(HEADER_WITHIN).enumerate() {
            let named =
                HashSet::from_iter(self.find(&row).iter().flatten().map(|it| &it.name)).len();
            let header = Header { position, named, filled: filled(&row) };
            let is_note = is_note(&row, row.len());
            if named > best.named || named == best.named && named > 1 && is_best_a_note && !is_note
            {
                (best, is_best_a_note) = (header, is_note);
            }
            if named == header.filled && named > 1 && !is_note {
                break;
            }
        }
        best
    }
}

/// Adds the headings of `key`, which stands at `path` within the field at `position`.
fn add<'s>(
    key: Key<'s>,
    position: usize,
    path: Vec<String>,
    table: &'s Table,
    all: &mut Vec<Heading<'s>>,
) {
    let heading = |path: Vec<String>, is_open| Heading {
        name: path.join("."),
        path,
        position: Some(position),
        key: Some(key),
        is_open,
    };
    let below = |part: &str| [&path[..], &[part.to_owned()]].concat();

    for (name, field) in key.field.fields() {
        add(Key { name, field }, position, below(name), table, all);
    }
    if key.field.type_name() == TypeName::Range {
        all.extend(ENDS.map(|end| heading(below(end), false)));
    }

    let is_open = match key.field.ty.item() {
        Type::Named(named) => !table.types.resolve(&table.types.0[*named]).ty.item().is_scalar(),
        ty => matches!(ty, Type::Map(_) | Type::Union(_) | Type::Either(_)),
    };
    all.push(heading(path, is_open));
}

/// The best header with any separator, and that separator.
pub(crate) fn csv_header(text: Piece, usual: u8, headings: &Headings) -> (Header, u8) {
    let header = |separator| (headings.header(CsvRows::new(text, separator)), separator);
    let mut best = header(usual);
    if best.0.named >= headings.table.fields.len().max(2) {
        return best;
    }

    // Spacing and signs in a heading are ignored, so the usual separator must win a tie.
    for other in [b',', b';', b'\t', b'|'].into_iter().filter(|it| *it != usual).map(header) {
        if other.0.named > best.0.named {
            best = other;
        }
    }
    best
}
