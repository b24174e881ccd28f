//! Excel's format.

use std::io::{BufReader, Cursor};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible};
use modpacker_core::tree::Kind;
use quick_xml::events::Event;
use ssfmt::{FormatOptions, NumberFormat};

use super::cells::{Cells, Merged, Position};
use super::limits::{Archive, Budget, WorkbookError};
use super::{Book, values};

const SECONDS_PER_DAY: f64 = 86_400.0;
/// Excel's own limit.
const LONGEST_FORMAT: usize = 255;

pub(super) struct Xlsx<'a> {
    book: calamine::Xlsx<Cursor<&'a [u8]>>,
    /// A program wrote it that cannot calculate. Such a one stores 0 for each formula, or nothing.
    is_uncalculated: bool,
}

/// A cell whose text depends on its format: its position among the cells, and its number.
type Numeric = (usize, f64);

impl<'a> Xlsx<'a> {
    pub(super) fn open(bytes: &'a [u8], mut archive: Archive) -> Result<Self, WorkbookError> {
        let book = calamine::Xlsx::new(Cursor::new(bytes))?;
        Ok(Self { book, is_uncalculated: asks_to_be_calculated(&mut archive)? })
    }

    /// Cell by cell, since the whole range of a sheet with one far cell would fill any memory.
    fn read(&mut self, cells: &mut Cells, budget: &mut Budget) -> Result<(), WorkbookError> {
        let mut reader = self.book.worksheet_cells_reader(&cells.name)?;
        let mut numbers: Vec<(Position, Numeric)> = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula()? {
            let has_formula = cell.formula.is_some();
            let (kind, number) = match cell.value {
                DataRef::Empty if has_formula => (values::UNCALCULATED, None),
                value if has_formula && self.is_uncalculated && is_zero(&value) => {
                    (values::UNCALCULATED, None)
                }
                value => kind_and_number(value),
            };

            if let Some(number) = number {
                numbers.push((cell.pos, (cells.list.len(), number)));
            }
            if !cells.push(cell.pos, kind, budget)? {
                // These few rows only show what the sheet is about.
                return Ok(());
            }
        }
        drop(reader);

        self.apply_formats(cells, numbers, budget)?;
        for area in self.book.merge_cells_by_sheet_name(&cells.name)? {
            let (rows, columns) = (area.start.0..=area.end.0, area.start.1..=area.end.1);
            cells.merged.push(Merged { rows, columns });
        }
        Ok(())
    }

    /// It takes a pass of its own, since no reader gives both a cell's formula and its style.
    fn apply_formats(
        &mut self,
        cells: &mut Cells,
        mut numbers: Vec<(Position, Numeric)>,
        budget: &mut Budget,
    ) -> Result<(), WorkbookError> {
        let mut reader = self.book.worksheet_cells_reader(&cells.name)?;
        let codes =
            reader.styles().iter().map(|style| Some(&*style.number_format.as_ref()?.format_code));
        let codes: Vec<_> =
            codes.map(|code| code.filter(|it| has_effect(it)).map(String::from)).collect();
        if numbers.is_empty() || codes.iter().all(Option::is_none) {
            return Ok(());
        }

        numbers.sort_by_key(|(position, _)| *position);
        let mut formats = foldhash::HashMap::default();
        while let Some((row, column, style)) = reader.next_style_id()? {
            let Some(code) = &codes[style] else { continue };
            let Ok(at) = numbers.binary_search_by_key(&(row, column), |it| it.0) else { continue };
            let format = formats.entry(style).or_insert_with(|| NumberFormat::parse(code).ok());
            let (_, (position, number)) = numbers[at];
            let kind = &mut cells.list[position].1;

            match (&*kind, format) {
                (Kind::Number(_), Some(format)) if !format.is_date_format() => {
                    let shown = format.format(number, &FormatOptions::default());
                    budget.spend_bytes(shown.len())?;
                    *kind = values::formatted(values::number(number), &shown);
                }
                // `36:00` under a format for times is no day in 1900.
                (Kind::Date(_), _) if number < 366.0 && !code.contains(['y', 'd', 'Y', 'D']) => {
                    *kind = values::time(number * SECONDS_PER_DAY);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Book for Xlsx<'_> {
    fn sheets(&mut self, rows: &dyn Fn(usize) -> usize) -> Result<Vec<Cells>, WorkbookError> {
        let worksheets =
            self.book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let unread = worksheets.enumerate().map(|(position, sheet)| Cells {
            name: sheet.name.clone(),
            is_hidden: sheet.visible != SheetVisible::Visible,
            rows_left: rows(position),
            ..Cells::default()
        });

        let (mut sheets, mut budget) = (Vec::from_iter(unread), Budget::default());
        for cells in sheets.iter_mut().filter(|cells| cells.rows_left > 0) {
            self.read(cells, &mut budget)?;
        }
        Ok(sheets)
    }
}

fn has_effect(format: &str) -> bool {
    format != "@" && !format.eq_ignore_ascii_case("general") && format.len() <= LONGEST_FORMAT
}

fn is_zero(value: &DataRef) -> bool {
    match value {
        DataRef::Int(int) => *int == 0,
        DataRef::Float(float) => *float == 0.0,
        DataRef::DateTime(date) => date.as_f64() == 0.0,
        _ => false,
    }
}

fn kind_and_number(value: DataRef) -> (Kind<'static>, Option<f64>) {
    let kind = match value {
        DataRef::Int(int) => return (values::number(int as f64), Some(int as f64)),
        DataRef::Float(float) if float.is_finite() => return (values::number(float), Some(float)),
        DataRef::DateTime(moment) => return (date(moment), Some(moment.as_f64())),
        DataRef::Empty => Kind::Empty,
        DataRef::String(text) => values::text(&text),
        DataRef::SharedString(text) => values::text(text),
        DataRef::Bool(is_on) => values::switch(is_on),
        DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => Kind::Date(date.into()),
        DataRef::Error(_) | DataRef::Float(_) => values::FAILED,
    };
    (kind, None)
}

fn date(moment: ExcelDateTime) -> Kind<'static> {
    /// The day after the last that a spreadsheet can show.
    const YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !days.is_finite() || days >= YEAR_10000 {
        return Kind::Faulty("its format is for dates, and its number is too large for one");
    }
    if moment.is_duration() || days < 1.0 {
        return values::time(days * SECONDS_PER_DAY);
    }

    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let minutes = f64::from(hour) * 60.0 + f64::from(minute);
    let seconds = minutes * 60.0 + f64::from(second) + f64::from(millisecond) / 1000.0;
    values::date(&format!("{year}-{month:02}-{day:02}"), seconds)
}

fn asks_to_be_calculated(archive: &mut Archive) -> Result<bool, WorkbookError> {
    let Ok(part) = archive.by_name("xl/workbook.xml") else { return Ok(false) };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(false),
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let flag = tag.try_get_attribute("fullCalcOnLoad")?;
                return Ok(flag.is_some_and(|flag| matches!(&*flag.value, "1" | "true")));
            }
            _ => {}
        }
    }
}
