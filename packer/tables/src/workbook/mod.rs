//! The cells of XLSX and ODS workbooks. A formula counts by the value that was stored with it.

mod limits;

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetVisible, Xlsx};
use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::{Entry, FileId, Finding, Folder, Source};

use self::limits::{MAX_CELLS, MAX_UNPACKED, Refusal};
use super::grid::MAX_COLUMNS;
use super::node::{Kind, Node};
use super::table_file::Format;

pub(super) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Only the rows that have cells. None, unless the sheet was wanted.
    pub rows: Vec<Vec<Node<'static>>>,
}

/// Cells that are merged downwards: the row and the column of the first, and the last row.
type Merged = (u32, u32, u32);

/// Every sheet, the hidden ones last. `wanted` says which to read, before any has its rows.
pub(super) fn read(
    entry: &Entry,
    format: Format,
    folder: &Folder,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
) -> Result<Vec<Sheet>, Option<Box<Finding>>> {
    let mut layout = Layout { file: entry.id, text: String::new(), starts: Vec::new(), cells: 0 };
    let sheets = match folder.bytes(entry.id) {
        Some(bytes) => sheets(&bytes, format, wanted, &mut layout),
        None if entry.size > MAX_UNPACKED / 2 => Err(Refusal::Size),
        None => return Err(None),
    };
    folder.lay_out(entry.id, Source::of_workbook(layout.text, layout.starts));
    let past = |limit: String| {
        OVER_LIMIT.at(entry.id.whole(), format!("this workbook is past the limit of {limit}"))
    };
    sheets.map_err(|refusal| {
        Some(Box::new(match refusal {
            Refusal::Size => {
                past(format!("{} MB unpacked", MAX_UNPACKED >> 20)).help("save its sheets as CSV")
            }
            Refusal::Cells => past(format!("{MAX_CELLS} cells")).help("save its sheets as CSV"),
            Refusal::Columns => past(format!("{MAX_COLUMNS} columns"))
                .help("look for a stray cell far to the right"),
            Refusal::Broken(why) => SYNTAX
                .at(
                    entry.id.whole(),
                    format!("`{}` cannot be read as a workbook: {why}", entry.path),
                )
                .help(
                    "save it again in the format that its extension says, and without a password",
                ),
        }))
    })
}

fn sheets(
    bytes: &[u8],
    format: Format,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
    layout: &mut Layout,
) -> Result<Vec<Sheet>, Refusal> {
    let mut archive = limits::unpack(bytes)?;
    if format == Format::Xlsx {
        let mut book = Xlsx::new(Cursor::new(bytes))?;
        let sheets = unread_sheets(&book);
        return layout.sheets(sheets, wanted, |name| xlsx_cells(&mut book, name));
    }
    let mut merged = limits::survey_ods(&mut archive)?;
    let mut book = Ods::new(Cursor::new(bytes))?;
    let in_order = book.sheet_names();
    layout.sheets(unread_sheets(&book), wanted, |name| {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range.used_cells().map(|(row, column, value)| {
            ((top + row as u32, left + column as u32), kind(value.clone()))
        });
        let position = in_order.iter().position(|known| known == name);
        let merged = position.and_then(|position| merged.get_mut(position)).map(std::mem::take);
        Ok((cells.collect(), merged.unwrap_or_default()))
    })
}

/// Without their rows, and the hidden ones last.
fn unread_sheets<'a>(book: &impl Reader<Cursor<&'a [u8]>>) -> Vec<Sheet> {
    let unread = |sheet: &calamine::Sheet| Sheet {
        name: sheet.name.clone(),
        is_hidden: sheet.visible != SheetVisible::Visible,
        rows: Vec::new(),
    };
    let mut sheets: Vec<_> = book.sheets_metadata().iter().map(unread).collect();
    sheets.sort_by_key(|sheet| sheet.is_hidden);
    sheets
}

/// Each cell with its row and column, from 0.
type Cells = Vec<((u32, u32), Kind<'static>)>;

/// Cell by cell, since the whole range of a sheet with one far cell would fill any memory.
fn xlsx_cells(book: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<(Cells, Vec<Merged>), Refusal> {
    let (mut reader, mut cells, mut bytes) = (book.worksheet_cells_reader(name)?, Vec::new(), 0);
    while let Some(cell) = reader.next_cell_with_formula()? {
        let kind = match cell.value.into() {
            Data::Empty if cell.formula.is_some() => {
                Kind::Faulty("its formula was never calculated")
            }
            value => kind(value),
        };
        if let Kind::Cell(text) = &kind {
            bytes += text.len() as u64;
        }
        if bytes > MAX_UNPACKED || cells.len() > MAX_CELLS {
            return Err(if bytes > MAX_UNPACKED { Refusal::Size } else { Refusal::Cells });
        }
        if !matches!(kind, Kind::Empty) {
            cells.push((cell.pos, kind));
        }
    }
    drop(reader);
    let merged = book.merge_cells_by_sheet_name(name)?.into_iter();
    Ok((cells, merged.map(|area| (area.start.0, area.start.1, area.end.0)).collect()))
}

fn kind(value: Data) -> Kind<'static> {
    match value {
        Data::String(text) if text.trim().is_empty() => Kind::Empty,
        Data::String(text) => Kind::Cell(text.trim().replace("\r\n", "\n").into()),
        Data::Empty => Kind::Empty,
        Data::Int(int) => Kind::Number(int.to_string().into()),
        // A spreadsheet keeps 15 digits, and shows no more of what its formulas work out.
        Data::Float(float) if float.abs() >= 1e15 => {
            Kind::Number(format!("{float:E}").replace('E', "E+").into())
        }
        Data::Float(float) => {
            let rounded: f64 = format!("{float:.14e}").parse().unwrap_or(float);
            Kind::Number(rounded.to_string().into())
        }
        Data::Bool(flag) => Kind::Bool(flag),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let (day, time) = (
                format!("{year}-{month:02}-{day:02}"),
                format!("{hour:02}:{minute:02}:{second:02}"),
            );
            Kind::Date(match date.as_f64() {
                days if days.fract() == 0.0 => day.into(),
                ..1.0 => time.into(),
                _ => format!("{day}T{time}").into(),
            })
        }
        Data::DateTimeIso(date) | Data::DurationIso(date) => Kind::Date(date.into()),
        Data::Error(_) => Kind::Faulty("its formula has failed"),
    }
}

/// The text that a workbook's spans point into.
struct Layout {
    file: FileId,
    text: String,
    starts: Vec<(String, usize)>,
    cells: usize,
}

impl Layout {
    fn sheets(
        &mut self,
        mut sheets: Vec<Sheet>,
        wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
        mut cells_of: impl FnMut(&str) -> Result<(Cells, Vec<Merged>), Refusal>,
    ) -> Result<Vec<Sheet>, Refusal> {
        let wanted = wanted(&sheets);
        for (position, sheet) in sheets.iter_mut().enumerate() {
            if wanted.contains(&position) {
                self.starts.push((sheet.name.clone(), self.text.len()));
                let (cells, merged) = cells_of(&sheet.name)?;
                sheet.rows = self.rows(unmerged(cells, &merged)?)?;
            }
        }
        Ok(sheets)
    }

    fn rows(&mut self, cells: Cells) -> Result<Vec<Vec<Node<'static>>>, Refusal> {
        const LAST_ROW: u32 = 1 << 20;
        let (mut rows, mut line) = (Vec::<Vec<Node>>::new(), 0);
        for ((row, column), kind) in cells {
            if column as usize >= MAX_COLUMNS {
                return Err(Refusal::Columns);
            }
            if self.cells > MAX_CELLS || row >= LAST_ROW || self.text.len() as u64 > MAX_UNPACKED {
                return Err(Refusal::Cells);
            }
            if row > line || rows.is_empty() {
                self.text.extend((line..row).map(|_| '\n'));
                line = row;
                rows.push(Vec::new());
            }
            let last = rows.len() - 1;
            while rows[last].len() < column as usize {
                self.push(Kind::Empty, &mut rows[last]);
            }
            self.push(kind, &mut rows[last]);
        }
        self.text.push('\n');
        Ok(rows)
    }

    fn push(&mut self, kind: Kind<'static>, row: &mut Vec<Node<'static>>) {
        if !row.is_empty() {
            self.text.push('\t');
        }
        let (start, mut node) = (self.text.len(), Node { span: self.file.whole(), kind });
        self.text += &node.text().unwrap_or_default().replace(['\t', '\n', '\r'], " ");
        node.span = self.file.span(start..self.text.len());
        self.cells += 1;
        row.push(node);
    }
}

/// In order of place. A value that is merged over several rows belongs to each that has others.
fn unmerged(mut cells: Cells, merged: &[Merged]) -> Result<Cells, Refusal> {
    cells.sort_by_key(|(place, _)| *place);
    let mut rows: Vec<_> = cells.iter().map(|((row, _), _)| *row).collect();
    rows.dedup();
    let (mut copies, mut bytes) = (Vec::new(), 0);
    for &(top, column, bottom) in merged {
        let Ok(first) = cells.binary_search_by_key(&(top, column), |(place, _)| *place) else {
            continue;
        };
        let below = rows[rows.partition_point(|row| *row <= top)..].iter();
        for &row in below.take_while(|row| **row <= bottom) {
            bytes += if let Kind::Cell(text) = &cells[first].1 { text.len() as u64 } else { 0 };
            if copies.len() > MAX_CELLS || bytes > MAX_UNPACKED {
                return Err(Refusal::Cells);
            }
            copies.push(((row, column), cells[first].1.clone()));
        }
    }
    cells.append(&mut copies);
    cells.sort_by_key(|(place, _)| *place);
    cells.dedup_by_key(|(place, _)| *place);
    Ok(cells)
}
