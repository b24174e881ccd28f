//! Where each field's value stands in a row.

use modpacker_core::rules::{MISSING_FIELD, REPEATED_FIELD, UNKNOWN_FIELD};
use modpacker_core::schema::{ByName, Severity, Table};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Finding, Findings, Key, Name, Span, nearest, shown, with_article};

use super::body::first_filled;
use super::headings::Headings;
use crate::author::Author;
use crate::bind::old_name;
use crate::names::says_to_skip;
use crate::rows::RowBuilder;
use crate::texts::TranslatedCell;

pub(super) struct Columns {
    /// In the order of the table's fields.
    of_fields: Vec<Column>,
    /// Those that are about the record, and those that may be another table's.
    others: ByName<Column>,
    /// Those such as `name.de`: the path of a field, a language, and the column.
    translations: Vec<(Name, Name, usize)>,
    /// The required fields that have no column. That is reported once.
    pub lacking: Vec<usize>,
    /// How many cells a row needs to reach the last column that is read.
    pub width: usize,
}

/// A row's cells, by what they are for.
#[derive(Default)]
pub(super) struct Cells<'a> {
    /// In the order of the table's fields.
    pub of_fields: Vec<Option<Node<'a>>>,
    /// Only those that are filled.
    pub others: Vec<Member<'a>>,
    pub translations: Vec<TranslatedCell<'a>>,
}

#[derive(Clone, Default)]
enum Column {
    #[default]
    Absent,
    /// With the place of its heading.
    One(usize, Span),
    Parts(ByName<Column>),
}

impl Column {
    /// The other column that holds it already, if there is one.
    fn insert(&mut self, path: &[String], column: usize, at: Span) -> Option<usize> {
        match (&mut *self, path) {
            (Self::Absent, []) => *self = Self::One(column, at),
            (Self::Absent, _) => {
                *self = Self::Parts(ByName::default());
                return self.insert(path, column, at);
            }
            (Self::Parts(parts), [part, rest @ ..]) => {
                return parts.entry(part.clone()).or_default().insert(rest, column, at);
            }
            _ => return self.first().map(|(column, _)| column),
        }
        None
    }

    fn first(&self) -> Option<(usize, Span)> {
        match self {
            Self::Absent => None,
            Self::One(column, at) => Some((*column, *at)),
            Self::Parts(parts) => parts.values().find_map(Self::first),
        }
    }

    /// Takes the field's cell out of `row`, or makes a map of the cells of its parts.
    #[inline]
    fn take<'a>(&'a self, row: &mut [Node<'a>]) -> Option<Node<'a>> {
        match self {
            Self::Absent => None,
            Self::One(column, _) => {
                let cell = row.get_mut(*column)?;
                Some(std::mem::replace(cell, Node::empty(cell.span)))
            }
            Self::Parts(parts) => {
                let members = take_filled(parts, row);
                Some(Node { span: members.first()?.value.span, kind: Kind::Map(members) })
            }
        }
    }
}

fn take_filled<'a>(parts: &'a ByName<Column>, row: &mut [Node<'a>]) -> Vec<Member<'a>> {
    let member = |(name, part): (&'a String, &'a Column)| {
        let value = part.take(row).filter(|it| !it.is_empty())?;
        Some(Member { name: name.into(), at: part.first()?.1, value })
    };
    parts.iter().filter_map(member).collect()
}

impl Columns {
    /// Reports each heading that is unknown, repeated or missing. In a sheet that `is_shared` by
    /// kinds of record, an unknown one matters only where this table's rows fill it.
    pub(super) fn of(
        header: &[Node],
        headings: &Headings,
        is_shared: bool,
        builder: &mut RowBuilder,
    ) -> Self {
        let (table, context, has_drafts) = (builder.table, builder.context, builder.has_drafts());
        let (author, findings) = (Author::of(context), builder.findings());
        let mut of_fields = vec![Column::Absent; table.fields.len()];
        let (mut others, mut unknown, mut width) = (ByName::<Column>::default(), Vec::new(), 0);
        let mut translations = Vec::new();
        for (column, (cell, heading)) in header.iter().zip(headings.find(header)).enumerate() {
            let Some(heading) = heading else {
                let written = cell.text().unwrap_or_default().trim();
                if written.is_empty() || says_to_skip(written) {
                    continue;
                }
                if let Some((heading, language)) = headings.translated(written) {
                    if let Some((start, _)) = written.rsplit_once('.')
                        && headings.get(start).is_none()
                    {
                        findings.push(old_name(Some(context), start, &heading.name, cell.span));
                    }

                    if heading.key.is_some_and(|key| table.types.resolve(key.field).translate) {
                        translations.push((heading.name.as_str().into(), language, column));
                        width = column + 1;
                    } else {
                        findings.push(not_translated(&heading.name, cell.span, author));
                    }
                } else if is_shared {
                    others.insert(written.into(), Column::One(column, cell.span));
                } else {
                    unknown.push((written, cell.span));
                }
                continue;
            };

            width = column + 1;
            let written = cell.text().unwrap_or_default().trim();
            if headings.get(written).is_none() && !says_to_skip(written) {
                findings.push(old_name(Some(context), written, &heading.name, cell.span));
            }

            let first = match heading.position {
                Some(position) => &mut of_fields[position],
                None => others.entry(heading.path[0].clone()).or_default(),
            };
            if let Some(other) = first.insert(&heading.path[1..], column, cell.span) {
                let finding = REPEATED_FIELD
                    .at(cell.span, format!("two {}s hold `{}`", line_word(table), heading.name));
                findings.push(
                    finding.related(header[other].span, "the other one").severity(Severity::Error),
                );
            }
        }

        // A parent or an earlier record may give what has no column.
        let is_absent = |position: usize| matches!(of_fields[position], Column::Absent);
        let is_needed = |at: usize| {
            table.fields[at].required
                && (!has_drafts && !is_shared || table.id_positions().contains(&at))
        };
        let lacking =
            Vec::from_iter((0..of_fields.len()).filter(|at| is_needed(*at) && is_absent(*at)));

        let free =
            headings.all.iter().filter(|it| it.path.len() > 1 || it.position.is_none_or(is_absent));
        let free: Vec<_> = free.map(|heading| heading.name.as_str()).collect();
        let start = header[first_filled(header)].span;
        report(start, table, &lacking, &unknown, &free, author, findings);
        Self { of_fields, others, translations, lacking, width }
    }

    /// Moves the cells of `row` to `cells`.
    pub(super) fn take<'a>(&'a self, row: &mut [Node<'a>], cells: &mut Cells<'a>) {
        cells.of_fields.clear();
        cells.of_fields.extend(self.of_fields.iter().map(|column| column.take(row)));
        if !self.others.is_empty() {
            cells.others = take_filled(&self.others, row);
        }

        cells.translations.clear();
        for (field, language, column) in &self.translations {
            if let Some(cell) = row.get(*column).filter(|cell| !cell.is_empty()) {
                cells.translations.push(TranslatedCell { field, language, cell: cell.clone() });
            }
        }
    }
}

fn not_translated(field: &str, at: Span, author: Author) -> Finding {
    let message = format!("`{field}` is not translated, so this is not read");
    let help = author.advice("give that field `translate = true` in the game file", "remove it");
    UNKNOWN_FIELD.at(at, message).help(help)
}

/// What holds one field.
fn line_word(table: &Table) -> &'static str {
    if table.is_settings() { "row" } else { "column" }
}

/// `needed` are the required fields that have no column, and `free` all such headings.
fn report(
    start: Span,
    table: &Table,
    needed: &[usize],
    unknown: &[(&str, Span)],
    free: &[&str],
    author: Author,
    findings: &mut Findings,
) {
    let line = line_word(table);
    let mut needed: Vec<_> = needed.iter().map(|at| Key::at(&table.fields, *at).name).collect();
    for (written, at) in unknown {
        let meant = nearest(written, free.iter().copied());
        let message = format!("{} has no field `{}`", with_article(&table.noun), shown(written));
        let finding = match meant {
            Some(_) => UNKNOWN_FIELD.at(*at, message).suggest(meant),
            None => {
                let advice = author.advice("add the field to the game file", "remove it");
                let help =
                    format!("the {line} is not read: {advice}, or start the heading with `#`");
                UNKNOWN_FIELD.at(*at, message).help(help)
            }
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
        let message = format!("there is no {line} `{name}`, which every {} needs", table.noun);
        findings.push(MISSING_FIELD.at(start, message).severity(Severity::Error).help("add it"));
    }
}
