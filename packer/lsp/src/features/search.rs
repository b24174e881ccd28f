//! The search among the records of all mods.

use lsp_types::SymbolInformation;
use modpacker_core::fold;

use super::outline::{in_list, title};
use crate::support::Support;
use crate::view::View;

const MAX_FOUND: usize = 200;

/// The records that have each word of `wanted` in their id, name or noun. The likeliest come first.
pub(crate) fn search(views: &[View], wanted: &str, support: &Support) -> Vec<SymbolInformation> {
    let wanted = fold(wanted.trim());
    let mut found = Vec::new();
    for (view, schema) in views.iter().filter_map(|view| Some((view, view.schema()?))) {
        for (position, record) in view.analysis.records().iter().enumerate() {
            let (id, noun) = (fold(&record.id), schema.noun(record.table));
            let name = fold(&view.analysis.display_name(position).unwrap_or_default());
            let has = |word| id.contains(word) || name.contains(word) || noun == word;
            if wanted.split_whitespace().all(has) {
                let is_equal = wanted.split_whitespace().any(|word| word == id) || name == wanted;
                let starts = id.starts_with(&wanted) || name.starts_with(&wanted);
                found.push(((!is_equal, !starts), view, position, noun));
            }
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    Vec::from_iter(found.into_iter().take(MAX_FOUND).map(|(_, view, position, noun)| {
        let (name, kind) = title(position, view, support.newer_kinds_in_search);
        let location = view.location(view.analysis.records()[position].span);
        in_list(name, kind, location, Some(noun.into()))
    }))
}
