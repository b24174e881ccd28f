//! A sheet that holds one record: each row has the name of a field, and its value.

use modpacker_core::rules::UNKNOWN_FIELD;
use modpacker_core::tree::Node;
use modpacker_core::{Piece, loose};

use super::body::{filled, first_filled, is_note};
use super::columns::{Cells, Columns};
use super::empty_table;
use super::grid::add_row;
use super::headings::Headings;
use crate::names::says_to_skip;
use crate::parse::{CsvRows, HEADER_WITHIN};
use crate::rows::{PastLimit, RowBuilder};

fn names_a_field(row: &[Node], headings: &Headings) -> bool {
    row[first_filled(row)].text().is_some_and(|name| headings.get(name.trim()).is_some())
}

/// The one with which the most rows start with a field's name.
pub(crate) fn separator(text: Piece, usual: u8, headings: &Headings) -> u8 {
    let count = |separator: &u8| {
        let rows = CsvRows::new(text, *separator).take(HEADER_WITHIN);
        rows.filter(|row| row.len() > 1 && names_a_field(row, headings)).count()
    };
    [b'|', b'\t', b';', b',', usual].into_iter().max_by_key(count).unwrap_or(usual)
}

/// The header of such a sheet, if `row` is one: the column of the values, and those that are skipped.
fn header(row: &[Node], headings: &Headings) -> Option<(usize, Vec<usize>)> {
    let headed = |is_it: fn(&str) -> bool| {
        (0..row.len()).filter(move |at| row[*at].text().is_some_and(is_it))
    };
    if names_a_field(row, headings) {
        return None;
    }

    let value = headed(|it| loose(it) == "value").next()?;
    Some((value, headed(says_to_skip).collect()))
}

pub(crate) fn read<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    headings: &Headings,
    builder: &mut RowBuilder,
) -> Result<(), PastLimit> {
    let mut rows = rows.filter(|row| filled(row) > 0).peekable();
    let header = rows.peek().and_then(|row| header(row, headings));
    let rows = rows.skip(usize::from(header.is_some())).filter(|row| !is_note(row, row.len()));
    let (value_column, mut skipped) =
        header.map_or((None, Vec::new()), |(value, skipped)| (Some(value), skipped));

    let (mut names, mut values) = (Vec::new(), Vec::new());
    for row in rows {
        let name = first_filled(&row);
        let value = value_column.unwrap_or(name + 1);
        for (column, cell) in row.iter().enumerate().skip(name + 1) {
            if column != value && !cell.is_empty() && !skipped.contains(&column) {
                skipped.push(column);
                let help = "put a row above that has `value` over the values, and `#` over each column of notes";
                let finding = UNKNOWN_FIELD
                    .at(cell.span, "this column holds neither names nor values, and is not read");
                builder.findings().push(finding.help(help));
            }
        }
        values.push(match row.get(value) {
            Some(cell) if value != name => cell.clone(),
            _ => Node::empty(row[name].span),
        });
        names.push(row[name].clone());
    }

    let Some(start) = names.first().map(|name| name.span) else {
        let finding = empty_table(builder.file());
        builder.findings().push(finding);
        return Ok(());
    };
    let columns = Columns::of(&names, headings, false, builder);
    let mut cells = Cells::default();
    columns.take(&mut values, &mut cells);
    add_row(start, &cells, &columns.lacking, builder)
}
