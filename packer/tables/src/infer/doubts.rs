//! What a guess has had to assume, and only the game's maker can tell.

use modpacker_core::schema::TypeName;
use modpacker_core::shown;
use modpacker_core::tree::Kind;

use super::files::Files;
use super::grouping::shared_start;
use super::guess::binds;
use super::tables::JoinedTable;

/// A sentence for each.
pub(super) fn of(tables: &[JoinedTable], files: &Files) -> Vec<String> {
    let joins = tables.iter().filter_map(|table| joined_by_columns(table, files));
    joins.chain(tables.iter().flat_map(dates_among_ranges)).collect()
}

/// For sheets whose names and folder do not show that they are one table.
fn joined_by_columns(table: &JoinedTable, files: &Files) -> Option<String> {
    let [first, second, others @ ..] = table.group else { return None };
    let has_own_folder = files.fills_folder(table.group) && !first.entry.parent().is_empty();
    let is_plain = first.is_grid() && first.kind.is_none();
    if !is_plain || has_own_folder || !shared_start(table.group).is_empty() {
        return None;
    }

    let (first, second) = (shown(first.name()), shown(second.name()));
    let sheets = match others.len() {
        0 => format!("`{first}` and `{second}`"),
        more => format!("`{first}`, `{second}` and {more} more"),
    };
    Some(format!(
        "{sheets} have much the same columns, and are now one table, `{}`. If they are not, split it in the game file.",
        table.name
    ))
}

/// A spreadsheet takes `2-5` for a day in February or May.
fn dates_among_ranges(table: &JoinedTable) -> Vec<String> {
    let mut sentences = Vec::new();
    for (name, cells) in &table.columns {
        let values = || cells.iter().map(|(_, node)| *node);
        let Some(date) = values().find(|it| matches!(it.kind, Kind::Date(_))) else { continue };
        let others = Vec::from_iter(values().filter(|it| !matches!(it.kind, Kind::Date(_))));
        if !others.is_empty() && binds(TypeName::Range, &others, table.format) {
            sentences.push(format!(
                "`{}.{}` has the date `{}` among numbers. If the spreadsheet has made it of a range, type that again as text, and make the field a \"range\".",
                table.name,
                shown(name),
                date.text().unwrap_or_default()
            ));
        }
    }
    sentences
}
