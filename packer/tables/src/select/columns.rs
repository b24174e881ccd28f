//! Where each field's value stands in a row.

use modpacker_core::rules::{MISSING_FIELD, REPEATED_FIELD, UNKNOWN_FIELD};
use modpacker_core::schema::{Field, Severity, Table};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Findings, Key, Span, a, nearest, shown};

use super::body::first_filled;
use super::headings::{ENDS, Heading, Headings};
use crate::names::says_to_skip;

pub(super) struct Columns {
    /// In the order of the table's fields.
    of_fields: Vec<Column>,
    /// The required fields that have no column. That is reported once.
    pub lacking: Vec<usize>,
    /// How many cells a row needs to reach the last column that is read.
    pub width: usize,
}

#[derive(Clone, Default)]
enum Column {
    #[default]
    Absent,
    One(usize),
    Parts(Vec<Column>),
}

impl Column {
    /// The other column that holds it already, if there is one.
    fn insert(&mut self, path: &[usize], column: usize) -> Option<usize> {
        match (&mut *self, path) {
            (Self::Absent, []) => *self = Self::One(column),
            (Self::Absent, _) => {
                *self = Self::Parts(Vec::new());
                return self.insert(path, column);
            }
            (Self::Parts(parts), [part, rest @ ..]) => {
                parts.resize(parts.len().max(part + 1), Self::Absent);
                return parts[*part].insert(rest, column);
            }
            _ => return self.first(),
        }
        None
    }

    fn first(&self) -> Option<usize> {
        match self {
            Self::Absent => None,
            Self::One(column) => Some(*column),
            Self::Parts(parts) => parts.iter().find_map(Self::first),
        }
    }

    /// Takes the field's cell out of `row`, or makes a map of the cells of its parts.
    fn take<'a>(&self, field: Option<&'a Field>, row: &mut [Node<'a>]) -> Option<Node<'a>> {
        let parts = match self {
            Self::Absent => return None,
            Self::One(column) => {
                let cell = row.get_mut(*column)?;
                return Some(std::mem::replace(cell, Node::empty(cell.span)));
            }
            Self::Parts(parts) => parts,
        };
        let (field, mut members) = (field?, Vec::new());
        for (position, part) in parts.iter().enumerate() {
            let inner = field.fields().get_index(position);
            let name = inner.map_or_else(|| ENDS[position], |(name, _)| name.as_str());
            let value = part.take(inner.map(|(_, field)| field), row).filter(|it| !it.is_empty());
            members.extend(value.map(|value| Member { name: name.into(), at: value.span, value }));
        }
        Some(Node { span: members.first()?.at, kind: Kind::Map(members) })
    }
}

impl Columns {
    /// Reports each heading that is unknown, repeated or missing.
    pub(super) fn of(
        header: &[Node],
        table: &Table,
        headings: &Headings,
        findings: &mut Findings,
    ) -> Self {
        let mut of_fields = vec![Column::Absent; table.fields.len()];
        let (mut unknown, mut width) = (Vec::new(), 0);
        for (column, (cell, heading)) in header.iter().zip(headings.find(header)).enumerate() {
            let Some(Heading { name, path, .. }) = heading else {
                let written = cell.text().unwrap_or_default().trim();
                if !written.is_empty() && !says_to_skip(written) {
                    unknown.push((written, cell.span));
                }
                continue;
            };

            width = column + 1;
            if let Some(other) = of_fields[path[0]].insert(&path[1..], column) {
                let finding = REPEATED_FIELD.at(cell.span, format!("two columns hold `{name}`"));
                findings.push(
                    finding.related(header[other].span, "the other one").severity(Severity::Error),
                );
            }
        }

        let is_absent = |position: usize| matches!(of_fields[position], Column::Absent);
        let lacking =
            (0..of_fields.len()).filter(|at| table.fields[*at].required && is_absent(*at));
        let lacking: Vec<_> = lacking.collect();
        let free = headings.all.iter().filter(|it| it.path.len() > 1 || is_absent(it.path[0]));
        let free: Vec<_> = free.map(|heading| heading.name.as_str()).collect();
        report(header[first_filled(header)].span, table, &lacking, &unknown, &free, findings);
        Self { of_fields, lacking, width }
    }

    /// Moves the cells of `row` to `cells`, in the order of the fields.
    pub(super) fn take<'a>(
        &self,
        table: &'a Table,
        row: &mut [Node<'a>],
        cells: &mut Vec<Option<Node<'a>>>,
    ) {
        cells.clear();
        let fields = table.fields.values().zip(&self.of_fields);
        cells.extend(fields.map(|(field, column)| column.take(Some(field), row)));
    }
}

/// `needed` are the required fields that have no column, and `free` all such headings.
fn report(
    start: Span,
    table: &Table,
    needed: &[usize],
    unknown: &[(&str, Span)],
    free: &[&str],
    findings: &mut Findings,
) {
    let mut needed: Vec<_> = needed.iter().map(|at| Key::at(&table.fields, *at).name).collect();
    for (written, at) in unknown {
        let meant = nearest(written, free.iter().copied());
        let message = format!("{} has no field `{}`", a(&table.noun), shown(written));
        let finding = match meant {
            Some(_) => UNKNOWN_FIELD.at(*at, message).suggest(meant),
            None => UNKNOWN_FIELD.at(*at, message).help(
                "the column is not read: add the field to the game file, or start the heading with `#`",
            ),
        };
        // A misspelt heading is one mistake, and as serious as the column that it leaves missing.
        findings.push(match needed.iter().position(|name| Some(*name) == meant) {
            Some(position) => {
                let help = format!("every {} needs `{}`", table.noun, needed.remove(position));
                finding.severity(Severity::Error).help(help)
            }
            None => finding,
        });
    }

    for name in needed {
        let message = format!("there is no column `{name}`, which every {} needs", table.noun);
        findings.push(MISSING_FIELD.at(start, message).severity(Severity::Error).help("add it"));
    }
}
