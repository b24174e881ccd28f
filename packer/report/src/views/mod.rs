//! The pages that only one game has. A game without any still gets its overview and its tables.

mod atlases;
mod balance;
mod centauri;
mod frosthaven;
mod heartwood;
mod heroquest;
mod well_of_souls;

use serde_json::{Value, json};

use crate::page::Page;
use crate::site::Site;
use crate::uses::Uses;

pub(crate) fn pages(site: &Site, uses: &Uses) -> Vec<Page> {
    let pages = match built_in_game(site) {
        None => [balance::page(site)].into_iter().chain(atlases::pages(site, uses)).collect(),
        Some("heartwood") => heartwood::pages(site),
        Some("well-of-souls") => well_of_souls::pages(site),
        Some("frosthaven") => frosthaven::pages(site),
        Some("centauri") => vec![centauri::graph(site)],
        Some("heroquest") => heroquest::pages(site),
        Some(_) => Vec::new(),
    };
    pages.into_iter().flatten().collect()
}

/// Its name. A game file may have the same.
fn built_in_game<'a>(site: &Site<'a>) -> Option<&'a str> {
    if site.has_game_file() { None } else { Some(site.summary.game.as_deref()?.name()) }
}

/// What the game probably works out for a field that asks it to.
pub(crate) fn probable_value(site: &Site, record: usize, field: &str) -> Option<i64> {
    match built_in_game(site)? {
        "well-of-souls" => well_of_souls::automatic::value(site, record, field),
        _ => None,
    }
}

/// A page of every record in `table`, to each of which `complete` may add. `None` if there is none.
fn table_view(
    site: &Site,
    table: &str,
    title: &str,
    template: &'static str,
    complete: impl Fn(usize, &mut Value),
) -> Option<Page> {
    let records = Some(site.table(table)).filter(|records| !records.is_empty())?;
    let entry = |&at: &usize| {
        let mut record = site.entry(at);
        complete(at, &mut record);
        record
    };
    let page = Page::view(
        title,
        template,
        json!({"records": Value::from_iter(records.iter().map(entry))}),
    );
    Some(Page { shows: records.iter().map(|at| site.shown(*at)).collect(), ..page })
}
