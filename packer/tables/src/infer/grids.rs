//! Samples of CSV files and sheets: which row is the header, and what stands under it.

use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Entry, Piece, known_language_code, loose, shown};

use super::inheritance::our_word;
use super::sample::{Column, Sample};
use crate::counts::counts;
use crate::game_file::is_name;
use crate::names::{says_to_skip, words};
use crate::parse::{CsvRows, Format, HEADER_WITHIN, MAX_COLUMNS, Sheet};
use crate::select::body::{Line, filled, first_filled, is_note, lines};

pub(super) fn of_csv<'a>(
    entry: &'a Entry,
    text: Piece<'a>,
    usual: u8,
) -> Result<Sample<'a>, String> {
    // The right separator gives most rows as many cells as the header has.
    let score = |separator: u8| {
        let rows = first_rows(CsvRows::new(text, separator));
        let Some(position) = header(&rows).filter(|at| rows[*at].len() > 1) else { return (0, 0) };
        let width = rows[position].len();
        let is_steady = |row: &&Vec<Node>| row.len() == width || position == 0 && row.len() < width;
        let below = || rows[position + 1..].iter().filter(|row| !is_note(row, 0));
        let steady = 1 + below().filter(is_steady).count();
        let doubtful_titles = if names_an_id(&rows[position]) { 0 } else { position };
        if steady * 2 > doubtful_titles + 1 + below().count() { (steady, width) } else { (0, 0) }
    };
    let separators = [b'|', b'\t', b';', b',', usual];
    let separator = separators.into_iter().max_by_key(|it| score(*it)).unwrap_or(usual);

    of_rows(Sample::new(entry, Format::Csv(separator), None), CsvRows::new(text, separator))
}

/// A sheet that `is_alone` needs no name. Beside other tables, one column is a sheet of notes.
pub(super) fn of_sheet(
    entry: &Entry,
    sheet: Sheet,
    is_alone: bool,
    is_only_table: bool,
) -> Result<Sample<'_>, String> {
    if says_to_skip(&sheet.name) {
        return Err("its name says to skip it".into());
    }
    if sheet.is_too_wide {
        return Err(format!("it has more than {MAX_COLUMNS} columns"));
    }
    if !is_only_table && sheet.rows.iter().all(|row| filled(row) < 2) {
        return Err("it has only one column".into());
    }

    let part = if is_alone { None } else { Some(sheet.name) };
    of_rows(Sample::new(entry, Format::Xlsx, part), sheet.rows.iter().cloned())
}

fn first_rows<'a>(rows: impl Iterator<Item = Vec<Node<'a>>>) -> Vec<Vec<Node<'a>>> {
    rows.filter(|row| filled(row) > 0).take(HEADER_WITHIN).collect()
}

fn is_word(cell: &Node) -> bool {
    matches!(&cell.kind, Kind::Cell(text) if text.contains(char::is_alphabetic) && text.len() <= 60)
}

fn names_an_id(row: &[Node]) -> bool {
    row.iter().filter_map(Node::text).any(|it| ["id", "name", "key"].contains(&&*loose(it)))
}

/// The position of the header: the first row that starts with a word, and that most of what is
/// below it stands under.
fn header(rows: &[Vec<Node>]) -> Option<usize> {
    let is_wide = rows.iter().filter(|row| filled(row) > 1).count() * 2 > rows.len();
    let is_candidate = |at: &usize| {
        let row = &rows[*at];
        let mut headings =
            row.iter().filter(|it| it.text().is_some_and(|it| it.trim() != "#" && it != "##"));
        let is_prose =
            row[first_filled(row)].text().is_some_and(|it| it.starts_with('#') && it.contains(' '));
        let (covered, uncovered) = coverage(rows, *at);
        headings.next().is_some_and(is_word)
            && (filled(row) > 1 || !is_wide || row.len() == 2 && row[0].is_empty())
            && (!is_prose || names_an_id(&row[..1]))
            && covered >= uncovered
    };
    let first = (0..rows.len()).find(is_candidate)?;

    // A title may have several cells too.
    let is_better = |at: &usize| {
        let row = &rows[*at];
        let is_number =
            |cell: &Node| cell.stored().text().is_some_and(|it| it.parse::<f64>().is_ok());
        let has_numbers_below = rows.get(at + 1).is_some_and(|next| next.iter().any(is_number));
        filled(row) != filled(&rows[first])
            && !is_note(row, row.len())
            && row.iter().all(|cell| cell.is_empty() || is_word(cell))
            && (names_an_id(row) || has_numbers_below && filled(row) > filled(&rows[first]))
    };
    if names_an_id(&rows[first]) {
        return Some(first);
    }
    Some((first + 1..rows.len()).take(3).find(is_better).unwrap_or(first))
}

/// How many of the cells below a row stand under one of its cells, and how many do not.
fn coverage(rows: &[Vec<Node>], position: usize) -> (usize, usize) {
    let header = &rows[position];
    let below = rows[position + 1..].iter().filter(|row| !is_note(row, first_filled(header)));

    let (mut covered, mut all) = (0, 0);
    for row in below {
        covered += row.iter().zip(header).filter(|(a, b)| !a.is_empty() && !b.is_empty()).count();
        all += filled(row);
    }
    (covered, all - covered)
}

/// Where a column's cells go: the position of a field, and the name of a part of it.
type Place = (usize, Option<String>);

fn of_rows<'a, 'r: 'a>(
    mut sample: Sample<'a>,
    rows: impl Iterator<Item = Vec<Node<'r>>> + Clone,
) -> Result<Sample<'a>, String> {
    let start = first_rows(rows.clone());
    let position = header(&start).ok_or("it has no row of headings")?;
    let header = &start[position];
    let headings = headings(header, &start[position + 1..]);
    if headings.iter().flatten().filter(|it| !it.contains(char::is_alphanumeric)).count() * 4
        > headings.len()
    {
        return Err("it has no row of headings".into());
    }
    let places = add_columns(&headings, &mut sample);

    let mut unheaded = Vec::new();
    let below = rows.filter(|row| filled(row) > 0).skip(position + 1);
    name_notes(header, &headings, below.clone(), &mut sample);
    for (number, line) in (position + 2..).zip(lines(below, header)) {
        let Line::Record(row) = line else { continue };
        let is_malformed = |cell: &Node| matches!(cell.kind, Kind::Faulty(_));
        let is_long = filled(row.get(header.len()..).unwrap_or_default()) > 0;
        if sample.format.separator().is_some() && (is_long || row.iter().any(is_malformed)) {
            return Err(format!("row {number} does not match the header"));
        }

        let mut is_filled = false;
        for (column, value) in row.into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if let Some(Some((field, part))) = places.get(column) {
                add_cell(&mut sample.columns[*field], sample.rows, part.as_deref(), value);
                is_filled = true;
            } else if header.get(column).is_none_or(Node::is_empty) && !unheaded.contains(&column) {
                unheaded.push(column);
            }
        }
        sample.rows += usize::from(is_filled);
    }

    for column in unheaded {
        sample.leave_out(&format!("column {}", column + 1), "it has no heading");
    }
    Ok(sample)
}

/// Names the columns and the rows that count as notes, and have values as any other does.
fn name_notes<'r>(
    header: &[Node],
    headings: &[Option<&str>],
    below: impl Iterator<Item = Vec<Node<'r>>>,
    sample: &mut Sample,
) {
    for (cell, heading) in header.iter().zip(headings) {
        if let (Some(written), None) = (cell.text().map(str::trim), heading)
            && says_to_skip(written)
        {
            let column = format!("the column `{}`", shown(written));
            sample.leave_out(&column, "its heading marks it as a note");
        }
    }

    let is_full = |row: &Vec<Node>| filled(row) > 1 && filled(row) * 2 > filled(header);
    let mut notes = below.filter(|row| is_note(row, first_filled(header)) && is_full(row));
    if let Some(first) = notes.next() {
        let start = shown(first[first_filled(&first)].text().unwrap_or_default());
        let why = match notes.count() {
            0 => "its first cell marks it as a note".into(),
            more => format!("its first cell marks it as a note, and so it is with {more} more"),
        };
        sample.leave_out(&format!("the row `{start}`"), &why);
    }
}

/// `None` for a column that has none, or one that says to skip it. `# of guns` is a number of guns.
fn headings<'h>(header: &'h [Node], below: &[Vec<Node>]) -> Vec<Option<&'h str>> {
    let is_data =
        |it: &&str| !it.is_empty() && (!says_to_skip(it) || it.to_lowercase().starts_with("# of "));
    let heading = |cell: &'h Node| Some(cell.text()?.trim()).filter(is_data);
    let mut headings: Vec<_> = header.iter().map(heading).collect();

    // `##id` is a heading if it has values below it, and `##var` only marks the header.
    let first = first_filled(header);
    let written = header[first].text().unwrap_or_default();
    let bare = written.trim_start_matches('#').trim();
    let has_values = below.iter().any(|row| first_filled(row) == first && !is_note(row, first));
    let is_marked = written.starts_with("##") || written.starts_with('#') && loose(bare) == "id";
    if is_marked && has_values && !bare.is_empty() && !headings.contains(&Some(bare)) {
        headings[first] = Some(bare);
    }
    headings
}

fn add_columns(headings: &[Option<&str>], sample: &mut Sample) -> Vec<Option<Place>> {
    let exact = counts(headings.iter().flatten().copied());
    let alike = counts(headings.iter().flatten().map(|heading| loose(heading)));

    let mut places = Vec::new();
    for (column, heading) in headings.iter().enumerate() {
        let Some(heading) = heading.filter(|heading| exact[heading] == 1) else {
            if let Some(heading) = heading
                && !headings[..column].contains(&Some(heading))
            {
                let column = format!("the column `{}`", shown(heading));
                sample.leave_out(&column, "two columns have this heading");
            }
            places.push(None);
            continue;
        };

        if let Some((source, code)) = heading.split_once('.')
            && alike.contains_key(&loose(source))
            && known_language_code(code).is_some()
        {
            sample.translated.push(field_name(source));
            places.push(None);
            continue;
        }

        let is_part =
            |part: &str| part.starts_with(char::is_alphabetic) && is_name(&field_name(part));
        let (name, part) = match heading.split_once('.') {
            Some((word, part)) if our_word(word).is_some() => (word.into(), Some(field_name(part))),
            None if our_word(heading).is_some() => (heading.into(), None),
            // `HP` and `HP%` are told apart only by their signs, and so are `# of guns` and a note.
            _ if alike[&loose(heading)] > 1 || says_to_skip(heading) => (heading.into(), None),
            Some((group, part))
                if is_part(group) && is_part(part) && !alike.contains_key(&loose(group)) =>
            {
                (field_name(group), Some(field_name(part)))
            }
            _ => (field_name(heading), None),
        };
        let entry = sample.columns.entry(name);
        places.push(Some((entry.index(), part)));
        entry.or_default();
    }
    places
}

/// The cells of one group in one row become a map.
fn add_cell<'a>(column: &mut Column<'a>, row: usize, part: Option<&str>, value: Node<'a>) {
    let Some(part) = part else { return column.push((row, value)) };
    let member = Member { name: part.to_owned().into(), at: value.span, value };
    match column.last_mut() {
        Some((last, Node { kind: Kind::Map(members), .. })) if *last == row => members.push(member),
        _ => column.push((row, Node { span: member.at, kind: Kind::Map(vec![member]) })),
    }
}

/// `Hit Points` gives `hit_points`, under which the heading is still found.
fn field_name(heading: &str) -> String {
    let name = words(heading).join("_");
    if loose(&name) == loose(heading) { name } else { heading.replace(char::is_control, " ") }
}
