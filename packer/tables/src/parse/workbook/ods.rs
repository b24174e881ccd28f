//! OpenDocument's format. It is read here because calamine gives neither the text that a cell
//! shows nor its merges, and would fill the memory with a cell that is repeated.

use std::io::{BufRead, BufReader};

use foldhash::HashSet;
use modpacker_core::scalar;
use modpacker_core::tree::Kind;
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::cells::{Cells, Merged};
use super::limits::{Archive, Budget, WorkbookError};
use super::{Book, values};
use crate::parse::MAX_COLUMNS;
use crate::parse::spreadsheet::{is_failure, is_shortened};

pub(super) struct Ods<'a>(pub Archive<'a>);

impl Book for Ods<'_> {
    fn sheets(&mut self, rows: &dyn Fn(usize) -> usize) -> Result<Vec<Cells>, WorkbookError> {
        let mut xml =
            quick_xml::Reader::from_reader(BufReader::new(self.0.by_name("content.xml")?));
        xml.config_mut().expand_empty_elements = true;
        ContentReader { xml, buffer: Vec::new(), budget: Budget::default() }.sheets(rows)
    }
}

struct ContentReader<R> {
    xml: quick_xml::Reader<R>,
    /// For what is inside a cell.
    buffer: Vec<u8>,
    budget: Budget,
}

/// The row that is being read.
#[derive(Default)]
struct Row {
    number: u32,
    repeats: u32,
    next_column: u32,
    cells: Vec<(u32, Kind<'static>)>,
}

impl<R: BufRead> ContentReader<R> {
    fn sheets(mut self, rows: &dyn Fn(usize) -> usize) -> Result<Vec<Cells>, WorkbookError> {
        let (mut sheets, mut row, mut buffer) = (Vec::<Cells>::new(), Row::default(), Vec::new());
        let (mut style, mut hiding_styles) = (None, HashSet::default());
        loop {
            buffer.clear();
            let tag = match self.xml.read_event_into(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::End(tag) if tag.name().as_ref() == "table:table-row" => {
                    if let Some(sheet) = sheets.last_mut() {
                        self.end_row(&mut row, sheet)?;
                    }
                    continue;
                }
                Event::Eof if sheets.is_empty() => {
                    return Err(WorkbookError::Broken("it has no sheet".into()));
                }
                Event::Eof => return Ok(sheets),
                _ => continue,
            };

            match (tag.name().as_ref(), sheets.last_mut()) {
                ("style:style", _) => style = attribute(&tag, "style:name"),
                ("style:table-properties", _)
                    if attribute(&tag, "table:display").is_some_and(|it| it == "false") =>
                {
                    hiding_styles.insert(style.take());
                }
                ("table:table", _) => {
                    row = Row::default();
                    sheets.push(Cells {
                        name: attribute(&tag, "table:name").unwrap_or_default(),
                        is_hidden: hiding_styles.contains(&attribute(&tag, "table:style-name")),
                        rows_left: rows(sheets.len()),
                        ..Cells::default()
                    });
                }
                ("table:table-row", _) => row.repeats = count(&tag, "table:number-rows-repeated"),
                ("table:table-cell", Some(sheet)) if sheet.rows_left > 0 => {
                    self.cell(&tag, &mut row, sheet)?;
                }
                // A merged cell hides a covered one, and the other two hold tables that are no sheets.
                (name @ ("table:covered-table-cell" | "table:shapes" | "table:dde-links"), _) => {
                    if name.ends_with("cell") {
                        row.take_columns(&tag);
                    }
                    self.xml.read_to_end_into(tag.name(), &mut self.buffer)?;
                }
                ("table:table-cell", _) => {
                    self.xml.read_to_end_into(tag.name(), &mut self.buffer)?;
                }
                _ => {}
            }
        }
    }

    fn cell(
        &mut self,
        tag: &BytesStart,
        row: &mut Row,
        sheet: &mut Cells,
    ) -> Result<(), WorkbookError> {
        let columns = row.take_columns(tag);
        let kind = value(tag, self.shown_text()?.as_deref());
        if matches!(kind, Kind::Empty) {
            return Ok(());
        }

        let height = count(tag, "table:number-rows-spanned");
        if height > 1 {
            let rows = row.number..=row.number.saturating_add(height - 1);
            sheet.merged.push(Merged { rows, columns: columns.start..=columns.start });
        }
        // One cell past the limit is enough to show it.
        for column in columns.take(MAX_COLUMNS + 1 - row.cells.len()) {
            self.budget.spend_bytes(kind.text().map_or(0, str::len))?;
            row.cells.push((column, kind.clone()));
        }
        Ok(())
    }

    fn end_row(&mut self, row: &mut Row, sheet: &mut Cells) -> Result<(), WorkbookError> {
        let next = row.number.saturating_add(row.repeats);
        if !row.cells.is_empty() {
            for number in (row.number..next).take(sheet.rows_left) {
                for (column, kind) in &row.cells {
                    sheet.push((number, *column), kind.clone(), &mut self.budget)?;
                }
            }
        }
        *row = Row { number: next, ..Row::default() };
        Ok(())
    }

    /// The cell's own paragraphs, without those of its comment or of a drawing that is tied to it.
    fn shown_text(&mut self) -> Result<Option<String>, WorkbookError> {
        let (mut text, mut depth, mut has_paragraph) = (String::new(), 0, false);
        loop {
            self.buffer.clear();
            match self.xml.read_event_into(&mut self.buffer)? {
                Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => {
                    self.xml.read_to_end_into(tag.name(), &mut Vec::new())?;
                }
                Event::Start(tag) => {
                    depth += 1;
                    match tag.name().as_ref() {
                        "text:p" | "text:h" if !has_paragraph => has_paragraph = true,
                        "text:p" | "text:h" | "text:line-break" => text.push('\n'),
                        "text:tab" => text.push('\t'),
                        "text:s" => {
                            let spaces = count(&tag, "text:c") as usize;
                            self.budget.spend_bytes(spaces)?;
                            text.extend(std::iter::repeat_n(' ', spaces));
                        }
                        _ => {}
                    }
                }
                Event::End(_) if depth > 0 => depth -= 1,
                Event::End(_) if has_paragraph => return Ok(Some(text)),
                Event::End(_) => return Ok(None),
                Event::Text(part) if depth > 0 => text += &part.xml10_content(),
                Event::CData(part) if depth > 0 => text += &part.xml10_content(),
                Event::GeneralRef(name) if depth > 0 => {
                    text += &unescape(&format!("&{};", &*name))?
                }
                Event::Eof => return Err(WorkbookError::Broken("it is cut short".into())),
                _ => {}
            }
        }
    }
}

impl Row {
    fn take_columns(&mut self, cell: &BytesStart) -> std::ops::Range<u32> {
        let first = self.next_column;
        self.next_column = first.saturating_add(count(cell, "table:number-columns-repeated"));
        first..self.next_column
    }
}

fn value(tag: &BytesStart, paragraphs: Option<&str>) -> Kind<'static> {
    let shown = paragraphs.unwrap_or_default();
    let has_formula = attribute(tag, "table:formula").is_some();
    let is_marked = attribute(tag, "calcext:value-type").is_some_and(|it| it == "error");
    let ty = attribute(tag, "office:value-type").unwrap_or_default();
    // Some programs store a failure as the number 0.
    if is_marked || (has_formula || ty == "float") && is_failure(shown.trim()) {
        return values::FAILED;
    }

    let stored = match ty.as_str() {
        "float" | "percentage" | "currency" => number(tag, shown),
        "boolean" => attribute(tag, "office:boolean-value").map(|it| values::switch(it == "true")),
        "date" => attribute(tag, "office:date-value").and_then(|it| date(&it)),
        "time" => attribute(tag, "office:time-value").and_then(|it| seconds(&it)).map(values::time),
        "string" if shown.is_empty() => {
            Some(values::text(&attribute(tag, "office:string-value").unwrap_or_default()))
        }
        _ => None,
    };
    match stored {
        Some(kind) => kind,
        // A formula whose result is an empty text may have no type, but it has a paragraph.
        None if has_formula && paragraphs.is_none() => values::UNCALCULATED,
        None => values::text(shown),
    }
}

fn number(tag: &BytesStart, shown: &str) -> Option<Kind<'static>> {
    let stored = values::number(scalar::number(&attribute(tag, "office:value")?)?);
    // A long number is shortened to fit its column.
    Some(if is_shortened(shown) { stored } else { values::formatted(stored, shown) })
}

/// `2024-03-01`, or `2024-03-01T17:30:00.5`.
fn date(written: &str) -> Option<Kind<'static>> {
    let (day, time) = written.split_once('T').unwrap_or((written, "0"));
    let mut seconds = 0.0;
    for part in time.trim_end_matches('Z').split(':') {
        seconds = seconds * 60.0 + scalar::number(part)?;
    }
    Some(values::date(day, seconds))
}

/// `PT36H05M01.5S`, or `-P1DT2H`.
fn seconds(written: &str) -> Option<f64> {
    let mut rest = written.trim_start_matches('-').strip_prefix('P')?;
    let mut seconds = 0.0;
    for (letter, length) in [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.split_once(letter) {
            seconds += scalar::number(count.trim_start_matches('T'))? * length;
            rest = after;
        }
    }
    Some(if written.starts_with('-') { -seconds } else { seconds })
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(name).ok()??;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    let count = attribute(tag, name).and_then(|it| it.parse::<u64>().ok());
    count.unwrap_or(1).min(1 << 24) as u32
}
