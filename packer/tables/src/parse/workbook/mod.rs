//! The cells of XLSX and ODS workbooks. A formula counts by the value that was stored with it.

mod cells;
mod layout;
mod limits;
mod ods;
mod values;
mod xlsx;

use modpacker_core::{Entry, Folder, Source};

use self::cells::Cells;
use self::layout::Layout;
use self::limits::{MAX_UNPACKED, WorkbookError};
use super::{Format, HEADER_WITHIN, ParseError, Sheet};

trait Book {
    /// Every worksheet, in order. `rows` says how many rows that hold something to read of each.
    fn sheets(&mut self, rows: &dyn Fn(usize) -> usize) -> Result<Vec<Cells>, WorkbookError>;
}

pub(super) fn read(
    entry: &Entry,
    format: Format,
    folder: &Folder,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
) -> Result<Vec<Sheet>, ParseError> {
    let mut layout = Layout::new(entry.id);
    let sheets = match folder.bytes(entry.id) {
        Some(bytes) => sheets(&bytes, format, wanted, &mut layout),
        None if entry.size > MAX_UNPACKED / 2 => Err(WorkbookError::Size),
        None => return Err(ParseError::Unavailable),
    };

    folder.lay_out(entry.id, Source::of_workbook(layout.text, layout.starts).into());
    sheets.map_err(|refusal| refusal.finding(entry).into())
}

fn sheets(
    bytes: &[u8],
    format: Format,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
    layout: &mut Layout,
) -> Result<Vec<Sheet>, WorkbookError> {
    let archive = limits::unpack(bytes)?;
    let mut book: Box<dyn Book> = match format {
        Format::Xlsx => Box::new(xlsx::Xlsx::open(bytes, archive)?),
        _ => Box::new(ods::Ods(archive)),
    };

    // What is not wanted stays out of the layout, which a report shows.
    let mut unseen = Layout::new(layout.file);
    let starts = book.sheets(&|_| HEADER_WITHIN)?.into_iter().map(|cells| unseen.add(cells));
    let mut sheets = starts.collect::<Result<Vec<_>, _>>()?;

    let mut is_wanted = vec![false; sheets.len()];
    for position in wanted(&sheets) {
        is_wanted[position] = true;
    }

    let whole = book.sheets(&|position| if is_wanted[position] { usize::MAX } else { 0 })?;
    for (position, cells) in whole.into_iter().enumerate() {
        if is_wanted[position] {
            sheets[position] = layout.add(cells)?;
        }
    }
    Ok(sheets)
}
