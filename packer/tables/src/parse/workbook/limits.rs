//! A small workbook may unpack to gigabytes, or repeat a cell a billion times.

use std::io::{self, Cursor, Read};

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::tree::Kind;
use modpacker_core::{Entry, Finding};
use zip::ZipArchive;

pub(super) const MAX_UNPACKED: u64 = 256 << 20;
const MAX_CELLS: usize = 5_000_000;

pub(super) enum WorkbookError {
    Size,
    Cells,
    Broken(String),
}

impl<E: std::error::Error> From<E> for WorkbookError {
    fn from(error: E) -> Self {
        Self::Broken(error.to_string())
    }
}

impl WorkbookError {
    pub(super) fn finding(self, entry: &Entry) -> Finding {
        let whole = entry.id.whole();
        let limit = match self {
            Self::Size => format!("{} MB unpacked", MAX_UNPACKED >> 20),
            Self::Cells => format!("{MAX_CELLS} cells"),
            Self::Broken(why) => {
                let message = format!("`{}` cannot be read as a workbook: {why}", entry.path);
                let help =
                    "save it again in the format that its extension says, and without a password";
                return SYNTAX.at(whole, message).help(help);
            }
        };
        let message = format!("this workbook is past the limit of {limit}");
        OVER_LIMIT.at(whole, message).help("save its sheets as CSV")
    }
}

/// Counts the cells that one step has made, and their text.
#[derive(Default)]
pub(super) struct Budget {
    cells: usize,
    bytes: u64,
}

impl Budget {
    pub(super) fn spend(&mut self, cell: &Kind) -> Result<(), WorkbookError> {
        self.cells += 1;
        if self.cells > MAX_CELLS {
            return Err(WorkbookError::Cells);
        }
        self.spend_bytes(cell.text().map_or(0, str::len))
    }

    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Result<(), WorkbookError> {
        self.bytes += bytes as u64;
        if self.bytes > MAX_UNPACKED { Err(WorkbookError::Size) } else { Ok(()) }
    }
}

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Each part is unpacked once, since the size that it states may be false.
pub(super) fn unpack(bytes: &[u8]) -> Result<Archive<'_>, WorkbookError> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(WorkbookError::Broken("it has a password, or the old format of `.xls`".into()));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED.into()) {
        return Err(WorkbookError::Size);
    }
    let mut left = MAX_UNPACKED;
    for part in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(part)?.take(left + 1), &mut io::sink())?;
        left = left.checked_sub(size).ok_or(WorkbookError::Size)?;
    }
    Ok(archive)
}
