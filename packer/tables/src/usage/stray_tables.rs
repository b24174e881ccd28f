//! A mod's files that look like tables, and that no pattern of the game file takes. What they say
//! changes nothing in the game.

use std::collections::BTreeSet;

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::Table;
use modpacker_core::{Context, Entry, Finding, loose, one_of, stem};

use crate::bind::file_of_base;
use crate::file_patterns::{folder_of, patterns};
use crate::parse::Format;

/// Of those that a finding lists.
const MAX_PATTERNS: usize = 12;

/// No table reads `entry`, and nothing in the mod names it. A game's code may load any document, so
/// one is reported only if its name or its folder is that of a table's files.
pub(super) fn finding(entry: &Entry, context: &Context) -> Option<Finding> {
    let format = Format::of(&entry.path)?;
    if entry.declared.is_some() || file_of_base(context, &entry.path).is_some() {
        return None;
    }

    let all = Vec::from_iter(context.schema.tables.values().filter(|it| !it.is_of_atlases()));
    let named = Vec::from_iter(all.iter().copied().filter(|table| has_name_of(entry, table)));
    // Any tool may keep its settings at the root.
    let is_beside_tables = !entry.parent().is_empty()
        && patterns(&all).any(|pattern| folder_of(pattern) == entry.parent());
    let is_table = format.is_grid() || !named.is_empty() || is_beside_tables;
    if all.is_empty() || !is_table || describes_a_picture(entry, context) {
        return None;
    }

    let meant = BTreeSet::from_iter(patterns(if named.is_empty() { &all } else { &named }));
    let mut listed = one_of(meant.iter().take(MAX_PATTERNS));
    if meant.len() > MAX_PATTERNS {
        listed += &format!(", or {} more in the game file", meant.len() - MAX_PATTERNS);
    }

    let message = format!("no table is read from `{}`, so it changes no record", entry.path);
    let finding = UNREAD_ROWS.at(entry.id.whole(), message);
    let finding = finding.help(format!("a table's file must match the game's patterns: {listed}"));
    Some(finding.help("if it is no table, list it as `text` under `[files]` in modpacker.toml"))
}

/// Whether it is named after `table`, or after one of its files.
fn has_name_of(entry: &Entry, table: &Table) -> bool {
    let name = loose(entry.stem());
    name == loose(table.name) || patterns(&[table]).any(|pattern| name == loose(stem(pattern)))
}

/// As the JSON that an art program exports beside a sprite sheet does.
fn describes_a_picture(entry: &Entry, context: &Context) -> bool {
    let picture = format!("{}.png", entry.stem());
    entry.extension() == "json" && context.folder.find_from(entry.parent(), &picture).is_some()
}
