//! Puts new records into a CSV or TSV file, below its last one.

use modpacker_core::Piece;
use modpacker_core::adding::{Addition, line_at};
use modpacker_core::schema::Table;
use modpacker_core::tree::Node;

use super::literal::{Literal, Shape};
use super::record::NewRecord;
use super::style::{Style, range};
use crate::parse::CsvRows;
use crate::select::body::{Line, filled, lines};
use crate::select::headings::{Headings, csv_header};

pub(super) fn add(
    records: &[NewRecord],
    (path, text): (&str, Piece),
    usual: u8,
    table: &Table,
    addition: &mut Addition,
) -> Result<(), String> {
    let records = Vec::from_iter(records.iter().map(|record| record.value(table, |_| true)));
    let skipped = table.source.as_ref().map_or(0, |source| source.skip_rows);
    if text.text.trim().is_empty() {
        addition.append(path, text.text, &new_sheet(&records, usual, skipped, table), false);
        return Ok(());
    }

    let headings = Headings::of(table);
    let (header, separator) = csv_header(text, usual, &headings);
    let mut rows = CsvRows::new(text, separator).filter(|row| filled(row) > 0);
    let (Some(header), 1..) = (rows.nth(header.position), header.named) else {
        return Err(format!("it would go in `{path}`, which has no header"));
    };
    let as_record = |line| if let Line::Record(row) = line { Some(row) } else { None };
    let last = lines(rows, &header).filter_map(as_record).last();
    let example = last.as_ref().unwrap_or(&header);

    let before = |cell: &Node| &text.text[..range(cell.span).start];
    let has_blanks =
        example.get(1).is_some_and(|it| before(it).trim_end_matches('"').ends_with(' '));
    let between = format!("{}{}", char::from(separator), if has_blanks { " " } else { "" });
    // Quotes that a text does not need are the file's habit.
    let is_quoted = |cell: &Node| {
        before(cell).ends_with('"') && cell.text().is_some_and(|it| !needs_quotes(it, separator))
    };

    let columns = headings.find(&header);
    let end = example.last().map_or(0, |cell| range(cell.span).end);
    if last.is_none() {
        addition.insert(path, line_at(text.text, end).end, "\n".repeat(skipped));
    }
    for record in &records {
        let cells = columns.iter().enumerate().map(|(column, heading)| {
            let text = heading.as_ref().map(|it| cell(record, &it.path)).unwrap_or_default();
            quoted(text, separator, example.get(column).is_some_and(is_quoted))
        });
        addition.insert_below(path, text.text, end, &Vec::from_iter(cells).join(&between));
    }
    Ok(())
}

/// A header with each field of the table, and the rows.
fn new_sheet(records: &[Literal], separator: u8, skipped: usize, table: &Table) -> String {
    let marks = table.source.iter().flat_map(|source| source.matches.keys());
    let names = marks.filter(|name| !table.fields.contains_key(*name)).chain(table.fields.keys());
    let row = |text: &dyn Fn(&String) -> String| {
        let cells = names.clone().map(|name| quoted(text(name), separator, false));
        Vec::from_iter(cells).join(&char::from(separator).to_string())
    };

    let mut rows = vec![row(&String::clone)];
    rows.resize(1 + skipped, String::new());
    rows.extend(records.iter().map(|it| row(&|name| cell(it, std::slice::from_ref(name)))));
    rows.join("\n")
}

/// The text of the part of `value` that `path` leads to. Empty if it has none.
fn cell(value: &Literal, path: &[String]) -> String {
    match (value, path) {
        (Literal::Range(end), _) => end.to_string(),
        (Literal::Nested(Shape::List, items), _)
            if !items.is_empty() && (!path.is_empty() || items[0].value.text().is_some()) =>
        {
            Vec::from_iter(items.iter().map(|item| cell(&item.value, path))).join("|")
        }
        (_, [name, rest @ ..]) => value.get(name).map(|part| cell(part, rest)).unwrap_or_default(),
        (_, []) => {
            value.text().map_or_else(|| Style::of_json("", None).value(value, 0), String::from)
        }
    }
}

fn needs_quotes(text: &str, separator: u8) -> bool {
    text.contains([char::from(separator), '"', '\n']) || text.trim() != text
}

fn quoted(text: String, separator: u8, is_usual: bool) -> String {
    if needs_quotes(&text, separator) || is_usual && !text.is_empty() {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
