//! Measures a workbook before it is parsed. A small one may unpack to gigabytes, or repeat a cell
//! a billion times.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Merged;

pub(super) const MAX_UNPACKED: u64 = 256 << 20;
pub(super) const MAX_CELLS: usize = 5_000_000;

pub(super) enum Refusal {
    Size,
    Cells,
    Columns,
    Broken(String),
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Broken(error.to_string())
    }
}

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Each part is unpacked once, since the size that it states may be false.
pub(super) fn unpack(bytes: &[u8]) -> Result<Archive<'_>, Refusal> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Refusal::Broken("it has a password, or the old format of `.xls`".into()));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED.into()) {
        return Err(Refusal::Size);
    }
    let mut left = MAX_UNPACKED;
    for part in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(part)?.take(left + 1), &mut io::sink())?;
        left = left.checked_sub(size).ok_or(Refusal::Size)?;
    }
    Ok(archive)
}

/// Counts an ODS file's cells with their repeats. Gives the merged cells of each sheet.
pub(super) fn survey_ods(archive: &mut Archive) -> Result<Vec<Vec<Merged>>, Refusal> {
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut merged) = (Vec::new(), Vec::<Vec<Merged>>::new());
    // Of the sheets before, and then the rows and columns that this one fills.
    let (mut cells, mut height, mut width) = (0, 0, 0);
    let (mut row, mut row_repeats, mut column, mut repeats, mut bytes) = (0, 0, 0, 1, 0);
    loop {
        buffer.clear();
        let start = reader.buffer_position();
        match reader.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(merged),
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => {
                    merged.push(Vec::new());
                    (cells, height, width, row, row_repeats) = (cells + height * width, 0, 0, 0, 0);
                }
                "table:table-row" => {
                    (row, column) = (row + row_repeats, 0);
                    row_repeats = count(&tag, "table:number-rows-repeated");
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let (spanned, wide) = (
                        count(&tag, "table:number-rows-spanned"),
                        count(&tag, "table:number-columns-repeated"),
                    );
                    if let Some(merged) = merged.last_mut().filter(|_| spanned > 1) {
                        merged.push((row as u32, column as u32, (row + spanned - 1) as u32));
                    }
                    (column, repeats) = (column + wide, 1);
                    let is_value =
                        |name: &str| name.starts_with("office:") || name == "table:formula";
                    if tag.attributes().flatten().any(|it| is_value(it.key.as_ref())) {
                        (height, width, repeats) =
                            (row + row_repeats, width.max(column), wide * row_repeats);
                    }
                }
                "text:s" => {
                    bytes += u128::from(count(&tag, "text:c").min(1 << 15)) * u128::from(repeats)
                }
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref().ends_with("table-cell") => repeats = 1,
            _ => {}
        }
        bytes += u128::from(reader.buffer_position() - start) * u128::from(repeats);
        if height.saturating_mul(width).saturating_add(cells) > MAX_CELLS as u64 {
            return Err(Refusal::Cells);
        }
        if bytes > MAX_UNPACKED.into() {
            return Err(Refusal::Size);
        }
    }
}

fn count(tag: &BytesStart, name: &str) -> u64 {
    let value = tag.try_get_attribute(name).ok().flatten();
    value.and_then(|it| it.value.parse::<u64>().ok()).unwrap_or(1).min(1 << 24)
}
