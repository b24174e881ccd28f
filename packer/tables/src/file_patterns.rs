//! What the patterns under a table's `files` tell of the places of its files.

use modpacker_core::schema::Table;

pub(crate) fn patterns<'t>(tables: &'t [&Table]) -> impl Iterator<Item = &'t str> {
    let sources = tables.iter().filter_map(|table| table.source.as_ref());
    sources.flat_map(|source| &source.files).map(|(pattern, _)| pattern.trim_start_matches("./"))
}

/// As far as it has no wildcard.
pub(crate) fn folder_of(pattern: &str) -> &str {
    let plain = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    plain.rsplit_once('/').map_or("", |(folder, _)| folder)
}
