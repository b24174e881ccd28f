//! One search over the whole mod: its records, its variables, and the text of its scripts.

use serde_json::json;

use crate::page::{Page, href, source_page, table_page};
use crate::site::Site;
use crate::sources::Sources;
use crate::tables::state_kinds;

/// A larger table is searched on its own page, unless its records have names.
const MAX_UNNAMED: usize = 10_000;

pub(crate) fn page(site: &Site, sources: &Sources) -> Page {
    let (mut groups, mut left_out) = (Vec::new(), Vec::new());
    for (name, table) in site.schema.iter().flat_map(|schema| &schema.tables) {
        let (records, page) = (site.analysis.table(name), table_page(name));
        if records.len() > MAX_UNNAMED && table.display.is_none() {
            left_out.push(json!({"name": name, "href": page}));
            continue;
        }
        let entry = |at| (site.record(at).id.as_str(), site.name(at), site.words(at));
        groups.push((
            table.noun.as_str(),
            page,
            Vec::from_iter(site.table(name).into_iter().map(entry)),
        ));
    }
    for kind in state_kinds(site) {
        let typed = site.analysis.as_typed(kind);
        let ids = site.undefined(kind).into_iter();
        let entries =
            ids.map(|id| (id, typed.get(id).copied().unwrap_or(id).into(), String::new()));
        groups.push((kind.noun, table_page(kind.name), entries.collect()));
    }
    let files = sources.files().map(|(file, lines)| {
        let path = site.analysis.file(file).path.as_str();
        (path, href(&source_page(path), "L"), Vec::from_iter(lines.iter().map(|line| line.plain())))
    });
    let page = Page::view("Search", "search.html", json!({"left_out": left_out}));
    Page { is_in_menu: false, ..page.with_data(&(groups, Vec::from_iter(files))) }
}
