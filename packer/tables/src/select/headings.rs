//! Which row of a CSV file or a sheet is the header, and which field each heading names.

use foldhash::HashSet;
use modpacker_core::schema::{FieldSet, Table, TypeName};
use modpacker_core::tree::Node;
use modpacker_core::{Key, Piece};

use super::body::{filled, is_note};
use crate::names::Names;
use crate::parse::{CsvRows, HEADER_WITHIN};

pub(super) const ENDS: [&str; 2] = ["min", "max"];

/// A heading that a column may have: `hp`, or `stats.hp` for a part of a field.
pub(crate) struct Heading<'s> {
    pub name: String,
    /// The position of the field, and then of each part within the one before.
    pub path: Vec<usize>,
    /// The field that the path leads to. The ends of a range are no fields.
    pub key: Key<'s>,
}

pub(crate) struct Headings<'s> {
    table: &'s Table,
    pub all: Vec<Heading<'s>>,
    names: Names,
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
        add(&table.fields, "", &[], &mut all);
        Self { table, names: Names::of(all.iter().map(|heading| heading.name.as_str())), all }
    }

    /// What each cell of `row` names, if that is the header.
    pub(crate) fn find(&self, row: &[Node]) -> Vec<Option<&Heading<'s>>> {
        let find = |cell: &Node| self.names.find(cell.text()?.trim());
        let mut found: Vec<_> = row.iter().map(find).collect();

        // `##id` and `#id` mark the row as the header, and not the column as one of notes.
        if let Some(first) = row.iter().position(|cell| !cell.is_empty())
            && let Some(written) = row[first].text().filter(|it| it.starts_with('#'))
            && let Some(position) = self.names.find(written.trim_start_matches('#').trim())
            && !found.contains(&Some(position))
        {
            let Heading { path, key, .. } = &self.all[position];
            let is_needed = key.field.required || self.table.id_positions().contains(&path[0]);
            if written.starts_with("##") || is_needed {
                found[first].get_or_insert(position);
            }
        }
        found.into_iter().map(|position| Some(&self.all[position?])).collect()
    }

    /// The first row that names the most fields. A note loses a tie.
    pub(crate) fn header<'a>(&self, rows: impl Iterator<Item = Vec<Node<'a>>>) -> Header {
        let (mut best, mut is_best_a_note) = (Header::default(), false);
        for (position, row) in rows.filter(|row| filled(row) > 0).take(HEADER_WITHIN).enumerate() {
            let named =
                HashSet::from_iter(self.find(&row).into_iter().flatten().map(|it| &it.name)).len();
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

fn add<'s>(fields: &'s FieldSet, prefix: &str, above: &[usize], all: &mut Vec<Heading<'s>>) {
    for (position, (name, field)) in fields.iter().enumerate() {
        let key = Key { name, field };
        let (name, path) = (format!("{prefix}{name}"), [above, &[position]].concat());

        add(field.fields(), &format!("{name}."), &path, all);
        if field.type_name() == TypeName::Range {
            for (position, end) in ENDS.into_iter().enumerate() {
                all.push(Heading {
                    name: format!("{name}.{end}"),
                    path: [&path[..], &[position]].concat(),
                    key,
                });
            }
        }
        all.push(Heading { name, path, key });
    }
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
