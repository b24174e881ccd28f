//! From a file's bytes to rows of cells, or to a tree.

mod csv;
mod format;
#[cfg(any(feature = "ron", feature = "xml", feature = "yaml"))]
mod literals;
mod maps;
mod repeated_keys;
#[cfg(feature = "ron")]
mod ron;
pub(crate) mod spreadsheet;
mod toml_keys;
#[cfg(feature = "workbooks")]
mod workbook;
#[cfg(feature = "xml")]
mod xml;
#[cfg(feature = "yaml")]
mod yaml;

use modpacker_core::rules::{OVER_LIMIT, WRONG_ENCODING};
use modpacker_core::schema::Severity;
use modpacker_core::tree::{self, Kind, Node};
use modpacker_core::{Content, Entry, Finding, Folder, MAX_TEXT, Piece, Span};

pub(crate) use self::csv::CsvRows;
pub(crate) use self::format::{Format, TEXT_FORMATS};
pub use self::format::{is_table_file, reads_file, why_not_shipped};
pub use self::maps::is_map_file;
pub(crate) use self::maps::{CERTAIN_MAPS, is_tiled_project, looks_like_map, reads_maps};
pub(crate) use self::repeated_keys::RepeatedKeys;
pub(crate) use self::toml_keys::toml_comments;

/// Of one file.
pub(crate) const MAX_ROWS: usize = 2_000_000;
pub(crate) const MAX_COLUMNS: usize = 1000;
/// A header is looked for among this many rows that hold something.
pub(crate) const HEADER_WITHIN: usize = 30;

/// A value of RON as one word, which is how it can be an id or a key: `Enemy(Drone)`.
pub(crate) fn spelt(node: &Node) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    let inside = |node: &Node| match &node.kind {
        Kind::List(items) => joined(items.iter().map(spelt).collect()),
        Kind::Map(members) => {
            joined(members.iter().map(|it| format!("{}: {}", it.name, spelt(&it.value))).collect())
        }
        _ => spelt(node),
    };
    match &node.kind {
        Kind::Tagged(tagged) => format!("{}({})", tagged.name, inside(&tagged.value)),
        Kind::List(_) | Kind::Map(_) => format!("({})", inside(node)),
        Kind::Text(text) => format!("{text:?}"),
        _ => node.text().unwrap_or_default().into(),
    }
}

/// The empty span before `node`.
pub(crate) fn start_of(node: &Node) -> Span {
    node.span.range().map_or(node.span, |range| node.span.file.span(range.start..range.start))
}

/// Where the `quote` stands that ends `text`.
pub(crate) fn find_unescaped(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|c| {
        let is_end = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })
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
pub(crate) enum ParseError {
    Fault(Box<Finding>),
    /// Someone else reports why the file cannot be had.
    Unavailable,
}

impl From<Finding> for ParseError {
    fn from(finding: Finding) -> Self {
        Self::Fault(finding.severity(Severity::Error).into())
    }
}

/// `json` is the parser for that format. `wanted` sees how a workbook's sheets start, and says which
/// to read.
pub(crate) fn parse<'a>(
    entry: &Entry,
    format: Format,
    folder: &'a Folder,
    json: fn(Piece) -> tree::Parsed,
    wanted: impl FnOnce(&[Sheet]) -> Vec<usize>,
) -> Result<Parsed<'a>, ParseError> {
    let whole = entry.id.whole();
    if format.is_workbook() {
        return workbook::read(entry, format, folder, wanted).map(Parsed::Workbook);
    }
    if !matches!(entry.content, Content::Text | Content::Empty) {
        let finding = WRONG_ENCODING.at(whole, format!("`{}` is not text", entry.path));
        let help = "if it is a workbook, give it the extension `.xlsx` or `.ods`";
        return Err(finding.help(help).into());
    }

    let text = || folder.text(entry.id).ok_or(ParseError::Unavailable);
    let tree = match format {
        Format::Csv(separator) => return csv(text()?, separator),
        _ if entry.size > MAX_TEXT => {
            let message = format!("this file is past the limit of {} MB", MAX_TEXT >> 20);
            return Err(OVER_LIMIT.at(whole, message).help("split it, or save it as CSV").into());
        }
        Format::Json => json(text()?),
        _ => format.tree(text()?).map_err(|feature| lacks_feature(entry, feature))?,
    };
    tree.into_result().map(Parsed::Document).map_err(ParseError::Fault)
}

/// No level in `[rules]` can turn this rule off, and so lose the file's records.
fn lacks_feature(entry: &Entry, feature: &str) -> Finding {
    let finding = OVER_LIMIT.at(entry.id.whole(), "this build cannot read files of this format");
    finding.help(format!("turn on the feature `{feature}` of `modpacker-build`"))
}

pub(crate) fn csv(text: Piece, separator: u8) -> Result<Parsed, ParseError> {
    if line_count(text) > MAX_ROWS + 1 {
        return Err(too_many_rows(text.span.file.whole()).into());
    }
    Ok(Parsed::Csv(text, separator))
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
    use super::{Entry, Folder, Format, ParseError, Sheet};

    pub(super) fn read(
        entry: &Entry,
        _: Format,
        _: &Folder,
        _: impl FnOnce(&[Sheet]) -> Vec<usize>,
    ) -> Result<Vec<Sheet>, ParseError> {
        Err(super::lacks_feature(entry, "workbooks").into())
    }
}
