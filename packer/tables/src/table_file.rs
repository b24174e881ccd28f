//! Reads one file for each table that names it. The extension tells the format.

use std::sync::atomic::AtomicUsize;

use modpacker_core::rules::{OVER_LIMIT, SYNTAX, UNREAD_ROWS, WRONG_ENCODING};
use modpacker_core::schema::{GameFile, Severity};
use modpacker_core::{
    Content, Context, Entry, Finding, Folder, MAX_TEXT, Piece, Span, one_of, shown,
};

use super::csv::CsvRows;
use super::documents::{self, Layout, is_annotation};
use super::grid::{self, HEADER_WITHIN, Headings, filled};
use super::node::{Kind, Node, position_of};
use super::rows::{MAX_ROWS, RowBinder, Rows, too_many_rows};
use super::toml_keys::RepeatedKeys;
use super::workbook::{self, Sheet};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// With its usual separator.
    Csv(u8),
    Xlsx,
    Ods,
    Json,
    Toml,
}

impl Format {
    pub(super) fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "csv" => Self::Csv(b','),
            "tsv" => Self::Csv(b'\t'),
            "xlsx" | "xlsm" => Self::Xlsx,
            "ods" => Self::Ods,
            "json" | "jsonc" => Self::Json,
            "toml" => Self::Toml,
            _ => return None,
        })
    }
}

/// Whether a table can be read from a file of this name.
pub fn is_table_file(path: &str) -> bool {
    Format::of(path).is_some()
}

/// Why the file at `path`, which tables are read from, does not ship.
pub fn why_not_shipped(game_file: &GameFile, path: &str) -> Option<&'static str> {
    match (game_file.ships_tables, Format::of(path)) {
        (Some(false), _) => Some("the game file says not to ship table files"),
        // It may have hidden sheets, comments and columns of notes.
        (None, Some(Format::Xlsx | Format::Ods)) => {
            Some("a workbook of tables ships only with `ship_tables = true` in the game file")
        }
        _ => None,
    }
}

pub(super) enum Parsed<'a> {
    Csv(Piece<'a>, u8),
    Document(Node<'a>),
    Workbook(Vec<Sheet>),
}

/// `wanted` says which of a workbook's sheets to read. The error is `None`
/// where someone else reports why the file cannot be had.
pub(super) fn parse<'a>(
    entry: &Entry,
    folder: &'a Folder,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
) -> Result<Parsed<'a>, Option<Box<Finding>>> {
    let (whole, format) = (entry.id.whole(), Format::of(&entry.path).ok_or(None)?);
    let refusal = |finding: Finding| Err(Some(finding.severity(Severity::Error).into()));
    match format {
        Format::Xlsx | Format::Ods => {
            return workbook::read(entry, format, folder, wanted).map(Parsed::Workbook);
        }
        _ if !matches!(entry.content, Content::Text | Content::Empty) => {
            let finding = WRONG_ENCODING.at(whole, format!("`{}` is not text", entry.path));
            return refusal(
                finding.help("if it is a workbook, give it the extension `.xlsx` or `.ods`"),
            );
        }
        Format::Json | Format::Toml if entry.size > MAX_TEXT => {
            let message = format!("this file is past the limit of {} MB", MAX_TEXT >> 20);
            return refusal(OVER_LIMIT.at(whole, message).help("split it, or save it as CSV"));
        }
        _ => {}
    }
    let text = folder.text(entry.id).ok_or(None)?;
    match format {
        Format::Csv(_)
            if memchr::memchr_iter(b'\n', text.text.as_bytes()).count() > MAX_ROWS + 1 =>
        {
            refusal(OVER_LIMIT.at(whole, too_many_rows()).help("split it: a table may span files"))
        }
        Format::Csv(separator) => Ok(Parsed::Csv(text, separator)),
        Format::Json => Ok(Parsed::Document(documents::json(text)?)),
        _ => Ok(Parsed::Document(documents::toml(text)?)),
    }
}

pub(super) fn read(entry: &Entry, context: &Context, cells_in_mod: &AtomicUsize) -> Vec<Rows> {
    let tables = &entry.tables[..];
    let stated = |table: &str| context.schema.tables[table].source.as_ref()?.sheet.as_deref();
    let names: Vec<_> = tables.iter().map(|table| stated(table).unwrap_or(table)).collect();
    let mut sheets = Vec::new();
    let parsed = parse(entry, context.folder, |of_sheets| {
        let sheet = |own: usize| {
            let may_be_first = stated(tables[own]).is_none();
            sheet_of((&names, own), may_be_first, of_sheets, entry, context)
        };
        sheets = (0..tables.len()).map(sheet).collect();
        sheets.iter().flatten().copied().collect()
    });
    let part = |(own, table): (usize, &&'static str)| {
        let mut binder = RowBinder::new(table, entry.id, context, cells_in_mod);
        let is_read = match (&parsed, sheets.get(own)) {
            (Ok(Parsed::Csv(text, usual)), _) => read_csv(*text, *usual, &mut binder),
            (Ok(Parsed::Document(root)), _) => {
                read_document(root, entry, context.folder, (&names, own), &mut binder)
            }
            (Ok(Parsed::Workbook(all)), Some(Ok(position))) => {
                read_sheet(&all[*position], entry, &mut binder)
            }
            (Ok(Parsed::Workbook(_)), lacking) => {
                let finding = lacking.and_then(|it| it.clone().err().flatten());
                binder.findings().extend(finding.iter().map(|it| (**it).clone()));
                finding.is_none()
            }
            (Err(finding), _) => {
                binder.findings().extend(finding.as_deref().cloned());
                false
            }
        };
        binder.finish(is_read)
    };
    tables.iter().enumerate().map(part).collect()
}

/// The sheet that the table's `sheet` names, or the one named as the table, or else the first. A
/// mod's workbook may have the sheets of some tables only.
fn sheet_of(
    (names, own): (&[&str], usize),
    may_be_first: bool,
    sheets: &[Sheet],
    entry: &Entry,
    context: &Context,
) -> Result<usize, Option<Box<Finding>>> {
    let sheets = sheets.iter().map(|sheet| sheet.name.as_str());
    let named = |name: &str| position_of(name, sheets.clone());
    let first_is_free = sheets.len() > 0 && names.iter().all(|other| named(other) != Some(0));
    match named(names[own]) {
        Some(position) => Ok(position),
        None if may_be_first && first_is_free => Ok(0),
        None if names.len() > 1 && !context.neighbours.is_empty() => Err(None),
        None => {
            let message = format!("`{}` has no sheet `{}`", entry.path, shown(names[own]));
            let finding = UNREAD_ROWS.at(entry.id.whole(), message).severity(Severity::Error);
            Err(Some(finding.suggest_among(names[own], sheets).into()))
        }
    }
}

/// The first row that names the most fields: how many those are, and its position.
fn best_header<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    headings: &Headings,
) -> (usize, usize) {
    let mut best = (0, 0);
    for (position, row) in rows.filter(|row| filled(row) > 0).take(HEADER_WITHIN).enumerate() {
        let named = headings.named_in(&row);
        if named > best.0 {
            best = (named, position);
        }
        if named == filled(&row) && named > 1 {
            break;
        }
    }
    best
}

/// The [`best_header`] with any separator, and that separator. The table has `fields` fields.
pub(super) fn csv_header(
    text: Piece,
    usual: u8,
    headings: &Headings,
    fields: usize,
) -> ((usize, usize), u8) {
    // Spacing and signs in a heading are ignored, so the usual separator must win a tie.
    let header = |separator| (best_header(CsvRows::new(text, separator), headings), separator);
    let with_usual = header(usual);
    let is_settled = with_usual.0.0 >= fields.max(2);
    let others = [b'|', b'\t', b';', b','].into_iter().filter(|it| *it != usual && !is_settled);
    let tried = others.map(header).chain([with_usual]);
    tried.max_by_key(|((named, _), _)| *named).unwrap_or_default()
}

fn read_csv(text: Piece, usual: u8, binder: &mut RowBinder) -> bool {
    let fields = &binder.table().fields;
    let headings = Headings::of(fields);
    let ((named, position), separator) = csv_header(text, usual, &headings, fields.len());
    binder.set_separator(separator);
    binder.reserve(memchr::memchr_iter(b'\n', text.text.as_bytes()).count());
    let rows = CsvRows::new(text, separator);
    if named == 0 {
        return no_header(rows, text.span.file.whole(), binder);
    }
    grid::read(rows, position, &headings, binder)
}

fn read_sheet(sheet: &Sheet, entry: &Entry, binder: &mut RowBinder) -> bool {
    let headings = Headings::of(&binder.table().fields);
    match best_header(sheet.rows.iter().cloned(), &headings) {
        (0, _) => no_header(sheet.rows.iter().cloned(), entry.id.whole(), binder),
        (_, position) => grid::read(sheet.rows.iter().cloned(), position, &headings, binder),
    }
}

fn no_header<'a>(
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    whole: Span,
    binder: &mut RowBinder,
) -> bool {
    let table = binder.table();
    let fields = one_of(table.fields.keys().take(8));
    let first = rows.flatten().find(|cell| !cell.is_empty());
    binder.findings().push(match &first {
        Some(Node { span, kind: Kind::Faulty(why) }) => SYNTAX.at(*span, *why),
        Some(first) => SYNTAX
            .at(
                first.span,
                format!("no header names the fields of {}", modpacker_core::a(&table.noun)),
            )
            .help(format!("put a row of headings above the data, such as {fields}; in a workbook, give the sheet the table's name")),
        None => {
            UNREAD_ROWS.at(whole, "this table is empty").help("save it again, or remove the file")
        }
    });
    first.is_none()
}

fn read_document(
    root: &Node,
    entry: &Entry,
    folder: &Folder,
    (names, own): (&[&str], usize),
    binder: &mut RowBinder,
) -> bool {
    let table = binder.table();
    if root.is_empty() {
        return no_header(std::iter::empty(), entry.id.whole(), binder);
    }
    let (layout, strangers) = documents::layout(root, &table.fields, (names, own));
    for member in strangers.into_iter().filter(|it| it.value.text().is_none()) {
        let message =
            format!("`{}` is not a table of this file, and was not read", shown(&member.name));
        let finding = UNREAD_ROWS.at(member.at, message);
        binder.findings().push(finding.suggest_among(&member.name, names.iter().copied()));
    }
    match layout {
        Layout::List(items) => {
            items.iter().filter(|it| !it.is_empty()).all(|it| binder.record(it, None))
        }
        Layout::ById(members) => {
            let repeated = match (Format::of(&entry.path), folder.text(entry.id)) {
                (Some(Format::Toml), Some(text)) => RepeatedKeys::of(text),
                _ => RepeatedKeys::default(),
            };
            members.iter().filter(|it| !is_annotation(it)).all(|member| {
                let key = Node { span: member.at, kind: Kind::Text(member.name.as_ref().into()) };
                let is_within_limits = binder.record(&member.value, Some(&key));
                binder.spelt_again(&member.name, repeated.others(member.at));
                is_within_limits
            })
        }
        // A file for each record is named after it.
        Layout::One(record) => {
            let stem = entry.name().rsplit_once('.').map_or("", |(stem, _)| stem);
            let key = Node { span: entry.id.whole(), kind: Kind::Text(stem.into()) };
            binder.record(record, Some(&key).filter(|_| table.id_field().is_some()))
        }
    }
}
