//! Reads the rows of a CSV file or a sheet.

use foldhash::HashMap;
use modpacker_core::rules::{SYNTAX, UNCLEAR_VALUE, UNKNOWN_FIELD, UNREAD_ROWS};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{Finding, Findings, Span, loose, one_of, plural, with_article};

use super::body::{Line, filled, first_filled, is_note, lines};
use super::columns::{Cells, Columns};
use super::empty_table;
use super::headings::{Header, Headings};
use super::kinds::{is_of, unmatched};
use super::spanning;
use crate::author::Author;
use crate::parse::{MAX_COLUMNS, too_wide};
use crate::rows::{PastLimit, RowBuilder, WrittenRecord};

const IF_SHORT: &str =
    "if a cell is missing in the middle, those after it are in the wrong columns";

/// A sheet has no `separator`. `readers` are all the tables that read these rows.
pub(crate) fn read<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>> + Clone,
    header: Header,
    separator: Option<u8>,
    headings: &Headings,
    readers: &[&Table],
    builder: &mut RowBuilder,
) -> Result<(), PastLimit> {
    let mut rows = rows.filter(|row| !row.iter().all(Node::is_empty));
    let above: Vec<_> = rows.by_ref().take(header.position).collect();
    let header = match rows.next() {
        Some(row) if header.named > 0 => row,
        first => {
            report_no_header(first.as_deref(), builder);
            return Ok(());
        }
    };
    if let Some(cell) = header.get(MAX_COLUMNS) {
        builder.findings().push(too_wide(cell.span, "this"));
        builder.mark_unread();
        return Ok(());
    }
    builder.findings().extend(above.iter().filter_map(|row| unread_above(row, &header)));

    for _ in 0..rows_to_skip(rows.clone(), &header, builder) {
        rows.next();
    }

    let (table, source) = (builder.table, builder.source);
    let is_shared = readers.len() > 1 && !source.matches.is_empty();
    let columns = Columns::of(&header, headings, is_shared, builder);
    if table.id_positions().iter().any(|part| columns.lacking.contains(part)) {
        builder.mark_unread();
        return Ok(());
    }

    let is_quiet = header.iter().map(|cell| cell.text().is_some_and(|it| !it.trim().is_empty()));
    let mut grid = Grid {
        builder,
        columns: &columns,
        separator,
        is_quiet: is_quiet.collect(),
        short_rows: Vec::new(),
    };
    grid.read_lines(lines(rows, &header), &kind_columns(&header, readers), readers)?;
    grid.report_short_rows();
    Ok(())
}

/// How many of `rows`, none of which is empty, `skip_rows` covers. It counts empty ones too.
fn rows_to_skip<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    header: &[Node],
    builder: &RowBuilder,
) -> usize {
    let mut left = builder.source.skip_rows;
    if left == 0 {
        return 0;
    }

    let line = |offset: usize| {
        builder.context.folder.line(builder.file().span(offset..offset)).unwrap_or(0)
    };
    let lines = |row: &[Node]| {
        let range = row[0].span.to(row[row.len() - 1].span).range().unwrap_or_default();
        (line(range.start), line(range.end))
    };
    let mut above = lines(header).1;
    let is_covered = |row: &Vec<Node>| {
        let (first, last) = lines(row);
        let step = first.saturating_sub(std::mem::replace(&mut above, last)).max(1);
        let rest = left.checked_sub(step);
        left = rest.unwrap_or(0);
        rest.is_some()
    };
    rows.take_while(is_covered).count()
}

/// The column of each key that a table's `match` names.
fn kind_columns<'t>(header: &[Node], tables: &[&'t Table]) -> HashMap<&'t str, usize> {
    let keys =
        tables.iter().filter_map(|table| table.source.as_ref()).flat_map(|it| it.matches.keys());
    let column = |key: &str| {
        header.iter().position(|cell| cell.text().is_some_and(|it| loose(it) == loose(key)))
    };
    keys.filter_map(|key| Some((key.as_str(), column(key)?))).collect()
}

/// Hands `builder` the record that starts `at`.
pub(super) fn add_row(
    at: Span,
    cells: &Cells,
    excused: &[usize],
    builder: &mut RowBuilder,
) -> Result<(), PastLimit> {
    let (about, strays): (Vec<_>, Vec<_>) =
        cells.others.iter().partition(|it| builder.source.is_about_record(&it.name));
    if !strays.is_empty() {
        builder.report_strays(strays);
    }
    let written = WrittenRecord {
        excused,
        about: &about,
        translations: &cells.translations,
        ..WrittenRecord::at(at)
    };
    builder.row(written, |field| cells.of_fields[field].as_ref())
}

struct Grid<'g, 'a> {
    builder: &'g mut RowBuilder<'a>,
    columns: &'g Columns,
    separator: Option<u8>,
    /// For each column, whether a value in it needs no finding.
    is_quiet: Vec<bool>,
    /// The rows of a CSV file that have too few cells, and whose values fit their fields.
    short_rows: Vec<Span>,
}

impl Grid<'_, '_> {
    fn read_lines<'a>(
        &mut self,
        lines: impl Iterator<Item = Line<'a>>,
        kind_columns: &HashMap<&str, usize>,
        readers: &[&Table],
    ) -> Result<(), PastLimit> {
        let (table, columns) = (self.builder.table, self.columns);
        let spans_rows = self.builder.source.spans_rows;
        // With `spans_rows`: where the last record starts, and its rows so far.
        let mut open: Option<(Span, Vec<Cells>)> = None;
        let (mut cells, mut is_ours) = (Cells::default(), true);
        for line in lines {
            let Some(mut row) = self.record_of(line) else { continue };
            let start = row[first_filled(&row)].span;
            let kind = |key: &str| row.get(*kind_columns.get(key)?).filter(|it| !it.is_empty());

            // A row that continues a record need not say its kind again.
            let may_continue = spans_rows && (open.is_some() || !is_ours);
            if !may_continue || kind_columns.keys().any(|key| kind(key).is_some()) {
                is_ours = is_of(table, kind);
                let is_first_reader = std::ptr::eq(table, readers[0]);
                if !is_ours && is_first_reader && !readers.iter().any(|it| is_of(it, kind)) {
                    let author = Author::of(self.builder.context);
                    self.builder.findings().push(unmatched(readers, kind, &[], start, author));
                }
            }
            if !is_ours {
                continue;
            }

            columns.take(&mut row, &mut cells);
            if !spans_rows {
                self.record(start, row.len(), &cells)?;
            } else if let Some((_, rows)) = &mut open
                && spanning::continues(&rows[0], &cells, table)
            {
                rows.push(std::mem::take(&mut cells));
            } else if let Some((at, rows)) = open.replace((start, vec![std::mem::take(&mut cells)]))
            {
                self.spanning(at, &rows)?;
            }
        }

        match open {
            Some((at, rows)) => self.spanning(at, &rows),
            None => Ok(()),
        }
    }

    /// Reports a line that is no record.
    fn record_of<'a>(&mut self, line: Line<'a>) -> Option<Vec<Node<'a>>> {
        let finding = match line {
            Line::Record(row) => return if self.fits_header(&row) { Some(row) } else { None },
            Line::HeaderAgain(cell) => {
                let message = "this row is the header again, and was not read";
                UNREAD_ROWS.at(cell.span, message).help("remove it")
            }
            Line::Footer(cell) => {
                let word = cell.text().unwrap_or_default();
                let message = format!("the last row starts with `{word}`, and was not read");
                let help =
                    "if it is a record, move it up; if not, remove it, or start it with `##`";
                UNREAD_ROWS.at(cell.span, message).help(help)
            }
        };
        self.builder.findings().push(finding);
        None
    }

    /// Reports a value that stands under no heading. False if the row cannot be trusted.
    fn fits_header(&mut self, row: &[Node]) -> bool {
        let width = self.is_quiet.len();
        for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if let Some(separator) = self.separator {
                if let Kind::Faulty(why) = cell.kind {
                    let help = "end it with a quote, and write a quote within it twice: `\"\"`";
                    self.builder.findings().push(SYNTAX.at(cell.span, why).help(help));
                    self.builder.mark_unread();
                    return false;
                }
                if column >= width {
                    self.builder.findings().push(too_many_cells(row, column, width, separator));
                    self.builder.lose(row);
                    return false;
                }
            }

            if self.is_quiet.len() <= column {
                self.is_quiet.resize(column + 1, false);
            }
            if !std::mem::replace(&mut self.is_quiet[column], true) {
                let finding =
                    UNKNOWN_FIELD.at(cell.span, "this column has no heading, and is not read");
                let help = "give it a field's name as its heading, or `#` for notes";
                self.builder.findings().push(finding.help(help));
            }
        }
        true
    }

    /// The row stands `at`, and has `length` cells.
    fn record(&mut self, at: Span, length: usize, cells: &Cells) -> Result<(), PastLimit> {
        let has_more = !cells.others.is_empty() || !cells.translations.is_empty();
        if !has_more && cells.of_fields.iter().flatten().all(Node::is_empty) {
            return Ok(());
        }
        if self.separator.is_none() || length >= self.columns.width {
            return add_row(at, cells, &self.columns.lacking, self.builder);
        }

        // The cell that it lacks may be the cause of whatever else is wrong with it.
        let earlier = std::mem::take(self.builder.findings());
        let outcome = add_row(at, cells, &self.columns.lacking, self.builder);
        let own = std::mem::replace(self.builder.findings(), earlier);
        self.report_short_row(at, length, own);
        outcome
    }

    fn spanning(&mut self, at: Span, rows: &[Cells]) -> Result<(), PastLimit> {
        let cells = spanning::joined(rows, self.builder.table, self.builder.findings());
        self.record(at, usize::MAX, &cells)
    }

    fn report_short_row(&mut self, at: Span, length: usize, own: Findings) {
        let (cells, width) = (plural(length, "cell"), self.is_quiet.len());
        let count = format!("this row has {cells}, and the header has {width}");
        let errors = own.iter().filter(|finding| finding.severity == Severity::Error).count();
        let findings = self.builder.findings();
        match errors {
            0 => {
                self.short_rows.push(at);
                findings.append(own);
            }
            1 => findings.extend(
                own.into_sorted().into_iter().map(|it| it.help(format!("{count}: {IF_SHORT}"))),
            ),
            _ => findings.push(SYNTAX.at(at, count).help(IF_SHORT)),
        }
    }

    fn report_short_rows(&mut self) {
        const MOST_SHOWN: usize = 10;
        let [first, others @ ..] = &self.short_rows[..] else { return };
        let message = match others.len() {
            0 => "this row has fewer cells than the header".into(),
            more => format!("this row and {more} more have fewer cells than the header"),
        };

        let help = format!("{IF_SHORT}: write a separator for each empty cell");
        let mut finding = UNCLEAR_VALUE.at(*first, message).help(help);
        for other in others.iter().take(MOST_SHOWN) {
            finding = finding.related(*other, "also too short");
        }
        self.builder.findings().push(finding);
    }
}

fn too_many_cells(row: &[Node], column: usize, width: usize, separator: u8) -> Finding {
    if column >= MAX_COLUMNS {
        return too_wide(row[column].span, "this");
    }

    let message = format!("this row has {}, and the header has {width}", plural(row.len(), "cell"));
    SYNTAX.at(row[column].span, message).help(match separator {
        b',' => {
            "put a text that contains a comma in double quotes, and write a fraction with a dot"
        }
        _ => "put a text that contains the separator in double quotes",
    })
}

/// One cell is a title.
fn unread_above(row: &[Node], header: &[Node]) -> Option<Finding> {
    if filled(row) < 2 || is_note(row, row.len()) {
        return None;
    }

    let severity = if filled(row) < filled(header) { Severity::Note } else { Severity::Warning };
    let finding = UNREAD_ROWS.at(row[0].span, "this row is above the header, and was not read");
    let help = "move it below the header, or start it with `##` if it is a note";
    Some(finding.severity(severity).related(header[0].span, "the header").help(help))
}

fn report_no_header(first_row: Option<&[Node]>, builder: &mut RowBuilder) {
    let Some(first) = first_row.map(|row| &row[first_filled(row)]) else {
        let finding = empty_table(builder.file());
        return builder.findings().push(finding);
    };

    let table = builder.table;
    let finding = match first.kind {
        Kind::Faulty(why) => SYNTAX.at(first.span, why),
        _ => {
            let message = format!("no header names the fields of {}", with_article(&table.noun));
            let headings = one_of(table.fields.keys().take(8));
            SYNTAX.at(first.span, message).help(format!("put a row of headings above the data, such as {headings}; in a workbook, give the sheet the table's name"))
        }
    };
    builder.findings().push(finding);
    builder.mark_unread();
}
