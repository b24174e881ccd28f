//! Rows under a header, from a CSV file or a sheet: which row is the header, and which field each
//! column holds.

use modpacker_core::rules::{
    MISSING_FIELD, OVER_LIMIT, REPEATED_FIELD, SYNTAX, UNKNOWN_FIELD, UNREAD_ROWS,
};
use modpacker_core::schema::{Field, FieldSet, Severity, Table, Type};
use modpacker_core::{Findings, Key, Span, a, nearest, plural, shown};

use super::node::{Kind, Member, Node, loose, position_of};
use super::rows::RowBinder;

pub(super) const MAX_COLUMNS: usize = 1000;
/// The header is looked for among this many rows that hold something.
pub(super) const HEADER_WITHIN: usize = 30;

pub(super) fn filled(row: &[Node]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

/// A heading that a column may have: `hp`, or `stats.hp` for a part of a field.
struct Heading {
    name: String,
    /// The position of the field, and then of each part within the one before.
    path: Vec<usize>,
}

pub(super) struct Headings(Vec<Heading>, foldhash::HashSet<String>);

const ENDS: [&str; 2] = ["min", "max"];

impl Headings {
    pub(super) fn of(fields: &FieldSet) -> Self {
        fn add(fields: &FieldSet, above: Option<&Heading>, all: &mut Vec<Heading>) {
            let below = |above: Option<&Heading>, name: &str, position| Heading {
                name: above.map_or_else(|| name.into(), |above| format!("{}.{name}", above.name)),
                path: above
                    .iter()
                    .flat_map(|above| &above.path)
                    .copied()
                    .chain([position])
                    .collect(),
            };
            for (position, (name, field)) in fields.iter().enumerate() {
                let heading = below(above, name, position);
                add(&field.fields, Some(&heading), all);
                if field.ty == Type::Range {
                    all.extend((0..).zip(ENDS).map(|(end, name)| below(Some(&heading), name, end)));
                }
                all.push(heading);
            }
        }
        let mut all = Vec::new();
        add(fields, None, &mut all);
        let loosely = all.iter().map(|heading| loose(&heading.name)).collect();
        Self(all, loosely)
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|heading| heading.name.as_str())
    }

    /// The field, or the part of one, that a column with this heading holds.
    pub(super) fn key(&self, written: &str, mut fields: &'static FieldSet) -> Option<Key> {
        let mut key = None;
        for position in &self.0[position_of(written, self.names())?].path {
            // The ends of a range are no fields.
            let Some((name, field)) = fields.get_index(*position) else { break };
            (key, fields) = (Some(Key { name, field }), &field.fields);
        }
        key
    }

    /// How many different fields the cells of `row` name.
    pub(super) fn named_in(&self, row: &[Node]) -> usize {
        let names = row.iter().filter_map(Node::text).map(loose);
        foldhash::HashSet::from_iter(names.filter(|name| self.1.contains(name))).len()
    }
}

/// Where a field's value stands in a row.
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
    fn take<'a>(&self, field: Option<&'static Field>, row: &mut [Node<'a>]) -> Option<Node<'a>> {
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
            let inner = field.fields.get_index(position);
            let name = inner.map_or_else(|| ENDS[position], |(name, _)| name.as_str());
            let value = part.take(inner.map(|(_, field)| field), row).filter(|it| !it.is_empty());
            members.extend(value.map(|value| Member { name: name.into(), at: value.span, value }));
        }
        Some(Node { span: members.first()?.at, kind: Kind::Map(members) })
    }
}

/// Binds the rows below the header, which is the one at `header_at` among the rows that hold
/// something. False if they cannot be read.
pub(super) fn read<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    header_at: usize,
    headings: &Headings,
    binder: &mut RowBinder,
) -> bool {
    let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()));
    let above: Vec<_> = rows.by_ref().take(header_at).collect();
    let Some(header) = rows.next() else { return false };
    if let Some(row) = above.iter().find(|row| filled(row) >= filled(&header).max(2)) {
        let finding = UNREAD_ROWS.at(row[0].span, "this row is above the header, and was not read");
        binder.findings().push(finding.related(header[0].span, "the header"));
    }
    let table = binder.table();
    let Some(columns) = read_header(&header, headings, binder) else { return false };
    let mut is_quiet: Vec<_> = header.iter().map(|cell| !cell.is_empty()).collect();
    let (mut cells, mut is_whole) = (Vec::new(), true);
    let mut rows = rows.peekable();
    while let Some(mut row) = rows.next() {
        if let Some(cell) =
            row.iter().find(|cell| !cell.is_empty()).filter(|_| rows.peek().is_none())
            && matches!(cell.text(), Some("Total" | "TOTAL" | "Sum" | "```"))
            && filled(&row) < filled(&header)
        {
            let message = format!(
                "the last row starts with `{}`, and was not read",
                cell.text().unwrap_or_default()
            );
            binder.findings().push(
                UNREAD_ROWS.at(cell.span, message).help("remove it, or fill in all its cells"),
            );
            break;
        }
        // Files that were joined have their header again.
        if row.len() == header.len() && row.iter().map(Node::text).eq(header.iter().map(Node::text))
        {
            continue;
        }
        if let Some(Node { span, kind: Kind::Faulty(why) }) =
            row.iter().find(|it| binder.is_torn(it))
        {
            let help = "close it, and write a quote within a cell twice";
            binder.findings().push(SYNTAX.at(*span, *why).help(help));
            is_whole = false;
            continue;
        }
        if !fits_header(&row, &mut is_quiet, binder) {
            binder.lose(&row);
            continue;
        }
        let start = row.iter().find(|cell| !cell.is_empty()).unwrap_or(&row[0]).span;
        cells.clear();
        let fields = table.fields.values().zip(&columns);
        cells.extend(fields.map(|(field, column)| column.take(Some(field), &mut row)));
        if cells.iter().flatten().any(|cell| !cell.is_empty())
            && !binder.row(start, None, |at| cells[at].as_ref())
        {
            return false;
        }
    }
    is_whole
}

/// Reports a value that stands under no heading. `is_quiet` has the columns that need no finding.
fn fits_header(row: &[Node], is_quiet: &mut Vec<bool>, binder: &mut RowBinder) -> bool {
    let width = is_quiet.len();
    for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        if column >= MAX_COLUMNS {
            binder.findings().push(too_wide(cell.span));
            return false;
        }
        if let Some(separator) = binder.separator().filter(|_| column >= width) {
            let message =
                format!("this row has {}, and the header has {width}", plural(row.len(), "cell"));
            let help = match separator {
                b',' => {
                    "put a text that contains a comma in double quotes, and write a fraction with a dot"
                }
                _ => "put a text that contains the separator in double quotes",
            };
            binder.findings().push(SYNTAX.at(cell.span, message).help(help));
            return false;
        }
        if is_quiet.len() <= column {
            is_quiet.resize(column + 1, false);
        }
        if !std::mem::replace(&mut is_quiet[column], true) {
            let finding =
                UNKNOWN_FIELD.at(cell.span, "this column has no heading, and is not read");
            binder
                .findings()
                .push(finding.help("give it a field's name as its heading, or `#` for notes"));
        }
    }
    true
}

pub(super) fn too_wide(at: Span) -> modpacker_core::Finding {
    OVER_LIMIT.at(at, format!("this is past the limit of {MAX_COLUMNS} columns"))
}

/// The column of each field. `None` if the rows could get no ids.
fn read_header(
    header: &[Node],
    headings: &Headings,
    binder: &mut RowBinder,
) -> Option<Vec<Column>> {
    let table = binder.table();
    if let Some(cell) = header.iter().skip(MAX_COLUMNS).find(|cell| !cell.is_empty()) {
        binder.findings().push(too_wide(cell.span));
        return None;
    }
    let (mut columns, mut unknown) = (vec![Column::Absent; table.fields.len()], Vec::new());
    for (column, cell) in header.iter().enumerate() {
        let Some(written) = cell.text() else { continue };
        match position_of(written, headings.names()).map(|at| &headings.0[at]) {
            Some(Heading { name, path }) => {
                if let Some(other) = columns[path[0]].insert(&path[1..], column) {
                    let finding =
                        REPEATED_FIELD.at(cell.span, format!("two columns hold `{name}`"));
                    let finding = finding.related(header[other].span, "the other one");
                    binder.findings().push(finding.severity(Severity::Error));
                }
            }
            None if written.starts_with('#') => {}
            None => unknown.push((written, cell.span)),
        }
    }
    let id = table.source.as_ref().map_or(&[][..], |source| &source.id);
    let is_absent = |position: &usize| matches!(columns[*position], Column::Absent);
    let needed = (0..columns.len()).filter(|at| table.fields[*at].required).filter(is_absent);
    let needed: Vec<_> = needed.collect();
    let free = headings.0.iter().filter(|it| it.path.len() > 1 || is_absent(&it.path[0]));
    let free: Vec<_> = free.map(|heading| heading.name.as_str()).collect();
    report_columns(header, table, &needed, &unknown, &free, binder.findings());
    binder.excuse(&needed);
    (!id.iter().any(|part| needed.contains(part))).then_some(columns)
}

/// `needed` are the required fields that have no column, and `free` all such headings.
fn report_columns(
    header: &[Node],
    table: &Table,
    needed: &[usize],
    unknown: &[(&str, Span)],
    free: &[&str],
    findings: &mut Findings,
) {
    let needed = needed.iter().filter_map(|at| table.fields.get_index(*at));
    let mut needed: Vec<_> = needed.map(|(name, _)| name.as_str()).collect();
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
    let start = header.iter().find(|cell| !cell.is_empty()).unwrap_or(&header[0]).span;
    for name in needed {
        let message = format!("there is no column `{name}`, which every {} needs", table.noun);
        findings.push(MISSING_FIELD.at(start, message).severity(Severity::Error).help("add it"));
    }
}
