//! What a file holds, column by column, found without a game file to say so.

use modpacker_core::schema::{ByName, MapLayout};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{Entry, shown};

use crate::game_file::{LONGEST_NAME, is_name};
use crate::parse::spreadsheet::is_failure;
use crate::parse::{Format, MAX_COLUMNS};

/// Whether a key says no more than that records stand under it.
pub(super) fn is_any_list(key: &str) -> bool {
    ["data", "rows", "records", "entries", "list", "body"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(key))
}

/// The values that are there, each with its row.
pub(super) type Column<'a> = Vec<(usize, Node<'a>)>;

/// The rows of one file, or of one sheet or list in it.
pub(super) struct Sample<'a> {
    pub entry: &'a Entry,
    pub format: Format,
    /// The sheet or the key that it stands under, if that is needed to find it.
    pub part: Option<String>,
    /// In a file that mixes kinds of record, the key and the value that these have.
    pub kind: Option<(String, String)>,
    /// Its records are no maps, and stand in its one column.
    pub is_whole: bool,
    pub columns: ByName<Column<'a>>,
    pub rows: usize,
    /// For each field, in how many records it stands without a value.
    pub empty: ByName<usize>,
    /// The id that each record stands under, or that the file's name gives its one record.
    pub keys: Vec<Node<'a>>,
    /// `None` for a list, and for rows under a header.
    pub layout: Option<MapLayout>,
    /// The fields that have columns such as `name.de`.
    pub translated: Vec<String>,
    /// A sentence for each column that is left out.
    pub not_read: Vec<String>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(entry: &'a Entry, format: Format, part: Option<String>) -> Self {
        Self {
            entry,
            format,
            kind: None,
            is_whole: false,
            part,
            columns: ByName::default(),
            rows: 0,
            empty: ByName::default(),
            keys: Vec::new(),
            layout: None,
            translated: Vec::new(),
            not_read: Vec::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        let kind = self.kind.as_ref().map(|(_, kind)| kind.as_str());
        kind.or(self.meaningful_part()).unwrap_or_else(|| self.entry.stem())
    }

    /// Its sheet or its key, if that says what it holds.
    pub(super) fn meaningful_part(&self) -> Option<&str> {
        self.part.as_deref().filter(|part| self.is_grid() || !is_any_list(part))
    }

    /// Whether it has a header, which all rows keep to.
    pub(super) fn is_grid(&self) -> bool {
        self.format.is_grid()
    }

    pub(super) fn is_one_record(&self) -> bool {
        self.layout == Some(MapLayout::Record)
    }

    /// `column` is how a sentence calls it.
    pub(super) fn leave_out(&mut self, column: &str, why: &str) {
        let part = self.part.as_ref().map(|part| format!("`{}` in ", shown(part)));
        let (part, path) = (part.unwrap_or_default(), &self.entry.path);
        self.not_read.push(format!("{column} of {part}`{path}` is not read: {why}"));
    }

    /// Without the columns that no field can hold. The error says why it is no table.
    pub(super) fn checked(mut self) -> Result<Self, String> {
        if self.columns.len() > MAX_COLUMNS {
            return Err(format!("it has more than {MAX_COLUMNS} fields"));
        }

        for (name, column) in std::mem::take(&mut self.columns) {
            let why = match column.iter().find_map(|(_, node)| self.why_valueless(node)) {
                _ if !is_name(&name) => {
                    format!("a field's name is one line of up to {LONGEST_NAME} bytes")
                }
                Some(why) => format!("a cell has no value, as {why}"),
                None => {
                    self.columns.insert(name, column);
                    continue;
                }
            };
            self.leave_out(&format!("the column `{}`", shown(&name)), &why);
        }

        if self.columns.is_empty() && self.kind.is_none() {
            return Err(self.not_read.pop().unwrap_or_else(|| "it holds no records".into()));
        }
        Ok(self)
    }

    fn why_valueless(&self, node: &Node) -> Option<&'static str> {
        match &node.kind {
            _ if !self.is_grid() => None,
            Kind::Faulty(why) => Some(why),
            Kind::Cell(text) if is_failure(text) => Some("its formula has failed"),
            Kind::Map(parts) => parts.iter().find_map(|part| self.why_valueless(&part.value)),
            _ => None,
        }
    }
}
