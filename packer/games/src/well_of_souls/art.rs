//! Checks frames and cells against the strips and sheets that they are cut from.

use modpacker_core::schema::Media;
use modpacker_core::{Record, Span};
use modpacker_format::Fields;

use super::files;
use super::reader::Reader;
use super::rules::FRAME_OUTSIDE_SHEET;

/// Rows in one file of attacks or of spell effects.
const ROWS_PER_FILE: i64 = 10;
/// The frame of a monster's strip that shows it standing.
const STANDING: i64 = 1;

/// How a picture is cut up.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    /// One row of squares.
    Strip,
    /// One row of cells of this width.
    Row(u32),
    /// Squares of this side, row by row.
    Grid(u32),
    /// Whole rows of this height.
    Bands(u32),
}

/// Where cell `index` lies in the picture at `path`, if the world has both. Reports one past its end.
pub(super) fn cell(
    path: &str,
    cut: Cut,
    index: i64,
    at: Span,
    reader: &mut Reader,
) -> Option<Fields> {
    let cell = locate(path, cut, index, reader)?;
    if let Err(count) = cell {
        let noun = match cut {
            Cut::Strip => "frame",
            Cut::Bands(_) => "row",
            _ => "cell",
        };
        let message = format!("`{path}` has no {noun} {index}: its last is {}", count - 1);
        reader.report(FRAME_OUTSIDE_SHEET.at(at, message).help(format!("{noun}s count from 0")));
    }
    cell.ok()
}

/// The cell, or else how many the picture has.
fn locate(path: &str, cut: Cut, index: i64, reader: &Reader) -> Option<Result<Fields, i64>> {
    let folder = reader.context.folder;
    let size = folder.entry(folder.find(path)?).content.size().filter(|it| it.0 > 0 && it.1 > 0)?;
    let (width, height) = match cut {
        Cut::Strip => (size.1, size.1),
        Cut::Row(width) => (width, size.1),
        Cut::Grid(side) => (side, side),
        Cut::Bands(height) => (size.0, height),
    };
    // A cell that is cut short still shows something.
    let across = i64::from(size.0.div_ceil(width));
    let count = across.saturating_mul(size.1.div_ceil(height).into());
    if index < 0 {
        return None;
    }
    if index >= count {
        return Some(Err(count));
    }

    let (x, y) = (index % across * i64::from(width), index / across * i64::from(height));
    let cell = Fields::new().with("file", path).with("x", x).with("y", y);
    Some(Ok(cell.with("width", width).with("height", height)))
}

/// A part of a dotted column.
pub(super) fn part(record: &Record, column: &str, part: &str) -> i64 {
    record.get(column).and_then(|group| group.get(part)?.as_int()).unwrap_or(0)
}

fn icon(path: &str, cut: Cut, index: i64, at: Span, record: &mut Record, reader: &mut Reader) {
    if let Some(icon) = cell(path, cut, index, at, reader) {
        record.fields.insert("icon", icon);
    }
}

/// An item whose class draws from `sheet`.
pub(super) fn item(sheet: Option<&str>, record: &mut Record, reader: &mut Reader) {
    attack(record, reader);
    let Some(sheet) = sheet else { return };
    let path = match part(record, "picture", "sheet") {
        0 => format!("art/{sheet}.bmp"),
        number @ 1..=9 => format!("art/{sheet}_{number}.bmp"),
        _ => return,
    };
    let at = record.span_of("picture");
    let path = files::at_path(path, Some(Media::Picture), at, reader);
    let cut = if sheet == "items" { Cut::Grid(64) } else { Cut::Row(48) };
    icon(&path, cut, part(record, "picture", "image"), at, record, reader);
}

pub(super) fn trophy(record: &mut Record, reader: &mut Reader) {
    if let (Some(path), Some(frame)) =
        (record.text("sheet").map(str::to_owned), record.int("frame"))
    {
        icon(&path, Cut::Grid(32), frame, record.span_of("frame"), record, reader);
    }
}

pub(super) fn monster(record: &mut Record, reader: &mut Reader) {
    attack(record, reader);
    let frame = |index| locate(record.text("skin")?, Cut::Strip, index, reader)?.ok();
    if let Some(icon) = frame(STANDING).or_else(|| frame(0)) {
        record.fields.insert("icon", icon);
    }
}

pub(super) fn spell(record: &mut Record, reader: &mut Reader) {
    let row = record.int("effect_row").unwrap_or(0);
    band("effects", 16, row, record.span_of("effect_row"), reader);
}

fn attack(record: &mut Record, reader: &mut Reader) {
    let image = part(record, "attack_path", "image");
    band("attack", 48, image, record.span_of("attack_path"), reader);
}

fn band(stem: &str, height: u32, row: i64, at: Span, reader: &mut Reader) {
    // Row 0 is also what an empty column gives, and the schema reports a row past the range.
    if (1..200).contains(&row) {
        let path = format!("art/{stem}{:02}.bmp", row / ROWS_PER_FILE);
        let path = files::at_path(path, Some(Media::Picture), at, reader);
        cell(&path, Cut::Bands(height), row % ROWS_PER_FILE, at, reader);
    }
}
