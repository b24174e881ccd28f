//! From a file's bytes to rows of cells, or to a tree. The extension tells the format.

mod csv;
pub(crate) mod spreadsheet;
mod toml_keys;
#[cfg(feature = "workbooks")]
mod workbook;

use modpacker_core::rules::{OVER_LIMIT, WRONG_ENCODING};
use modpacker_core::schema::{GameFile, Severity};
use modpacker_core::tree::{self, Node};
use modpacker_core::{Content, Entry, Finding, Folder, MAX_TEXT, Piece, Span};

pub(crate) use self::csv::CsvRows;
pub(crate) use self::toml_keys::{RepeatedKeys, toml_comments};

/// Of one file.
pub(crate) const MAX_ROWS: usize = 2_000_000;
pub(crate) const MAX_COLUMNS: usize = 1000;
/// A header is looked for among this many rows that hold something.
pub(crate) const HEADER_WITHIN: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    /// With its usual separator.
    Csv(u8),
    Xlsx,
    Ods,
    Json,
    Toml,
}

impl Format {
    pub(crate) fn of(path: &str) -> Option<Self> {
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

    pub(crate) fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods)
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

pub(crate) enum Parsed<'a> {
    /// With its usual separator. Only a header can show which it has.
    Csv(Piece<'a>, u8),
    Document(Node<'a>),
    Workbook(Vec<Sheet>),
}

pub(crate) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// It has a cell past the last column that is read.
    pub is_too_wide: bool,
    /// Those that have cells. Unless it was wanted, only the first few, whose spans lead nowhere.
    pub rows: Vec<Vec<Node<'static>>>,
}

/// Why a file cannot be parsed.
pub(crate) enum Unparsed {
    Fault(Box<Finding>),
    /// Someone else reports why the file cannot be had.
    Unavailable,
}

impl From<Finding> for Unparsed {
    fn from(finding: Finding) -> Self {
        Self::Fault(finding.severity(Severity::Error).into())
    }
}

/// `json` is the parser for that format. `wanted` sees how a workbook's sheets start, and says which
/// to read.
pub(crate) fn parse<'a>(
    entry: &Entry,
    folder: &'a Folder,
    json: fn(Piece) -> tree::Parsed,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
) -> Result<Parsed<'a>, Unparsed> {
    let whole = entry.id.whole();
    let format = Format::of(&entry.path).ok_or(Unparsed::Unavailable)?;
    if format.is_workbook() {
        return workbook::read(entry, format, folder, wanted).map(Parsed::Workbook);
    }
    if !matches!(entry.content, Content::Text | Content::Empty) {
        let finding = WRONG_ENCODING.at(whole, format!("`{}` is not text", entry.path));
        return Err(finding
            .help("if it is a workbook, give it the extension `.xlsx` or `.ods`")
            .into());
    }

    let text = || folder.text(entry.id).ok_or(Unparsed::Unavailable);
    let tree = match format {
        Format::Csv(separator) => {
            let text = text()?;
            if line_count(text) > MAX_ROWS + 1 {
                return Err(too_many_rows(whole).into());
            }
            return Ok(Parsed::Csv(text, separator));
        }
        _ if entry.size > MAX_TEXT => {
            let message = format!("this file is past the limit of {} MB", MAX_TEXT >> 20);
            return Err(OVER_LIMIT.at(whole, message).help("split it, or save it as CSV").into());
        }
        Format::Json => json(text()?),
        _ => tree::toml(text()?),
    };
    tree.into_result().map(Parsed::Document).map_err(Unparsed::Fault)
}

pub(crate) fn line_count(text: Piece) -> usize {
    memchr::memchr_iter(b'\n', text.text.as_bytes()).count()
}

pub(crate) fn too_many_rows(at: Span) -> Finding {
    let message = format!("this file is past the limit of {MAX_ROWS} rows");
    OVER_LIMIT.at(at, message).help("split it: a table may span files")
}

pub(crate) fn too_wide(at: Span, what: &str) -> Finding {
    let message = format!("{what} is past the limit of {MAX_COLUMNS} columns");
    OVER_LIMIT.at(at, message).help("look for a stray cell far to the right")
}

#[cfg(not(feature = "workbooks"))]
mod workbook {
    use super::{Entry, Folder, Format, Sheet, Unparsed};

    pub(super) fn read(
        entry: &Entry,
        _: Format,
        _: &Folder,
        _: impl FnOnce(&[Sheet]) -> Vec<usize>,
    ) -> Result<Vec<Sheet>, Unparsed> {
        // No level in `[rules]` can turn this rule off, and so lose the workbook's records.
        let finding = super::OVER_LIMIT.at(entry.id.whole(), "this build cannot read workbooks");
        Err(finding.help("turn on the feature `workbooks` of `modpacker-build`").into())
    }
}
