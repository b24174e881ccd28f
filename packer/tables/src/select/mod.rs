//! Where a table's records stand in a file. Whatever is not selected is either marked to be
//! skipped, or gets a finding.

pub(crate) mod body;
mod columns;
pub(crate) mod documents;
pub(crate) mod grid;
pub(crate) mod headings;
pub(crate) mod kinds;
pub(crate) mod records;
pub(crate) mod settings;
pub(crate) mod sheets;
mod spanning;

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::Table;
use modpacker_core::{FileId, Finding};

pub(crate) fn empty_table(file: FileId) -> Finding {
    UNREAD_ROWS.at(file.whole(), "this table is empty").help("save it again, or remove the file")
}

/// The sheets or the keys that the game file names for a table.
fn stated_parts(table: &Table) -> &[String] {
    table.source.as_ref().map_or(&[], |source| &source.sheets)
}

/// The same, or else its own names.
fn part_names(table: &Table) -> Vec<&str> {
    match stated_parts(table) {
        [] => {
            let earlier = table.source.iter().flat_map(|source| &source.was);
            [table.name].into_iter().chain(earlier.map(String::as_str)).collect()
        }
        stated => stated.iter().map(String::as_str).collect(),
    }
}
