//! The pages that only one game has. A game without any still gets its overview and its tables.

mod atlases;
mod centauri;
mod columns;
mod frosthaven;
mod heartwood;
mod heroquest;
mod well_of_souls;

use modpacker_core::Game;
use serde_json::{Value, json};

use crate::page::{Page, Shown};
use crate::site::Site;

pub(crate) fn pages(site: &Site) -> Vec<Page> {
    let pages = match site.summary.game.as_deref().map(|game| game.name()) {
        _ if site.schema.is_some_and(|schema| schema.game_file.is_some()) => {
            [columns::balance(site)].into_iter().chain(atlases::pages(site)).collect()
        }
        Some("heartwood") => heartwood::pages(site),
        Some("well-of-souls") => well_of_souls::pages(site),
        Some("frosthaven") => frosthaven::pages(site),
        Some("centauri") => vec![centauri::graph(site)],
        Some("heroquest") => heroquest::pages(site),
        _ => Vec::new(),
    };
    pages.into_iter().flatten().collect()
}

fn is_well_of_souls(game: &dyn Game) -> bool {
    game.name() == "well-of-souls" && game.schema().game_file.is_none()
}

/// What the game probably works out for a field that asks it to.
pub(crate) fn probable_value(site: &Site, record: usize, field: &str) -> Option<i64> {
    site.summary.game.as_deref().filter(|game| is_well_of_souls(*game))?;
    well_of_souls::automatic::value(site, record, field)
}

/// A page of every record in `table`, to each of which `complete` may add. `None` if there is none.
fn each(
    site: &Site,
    table: &str,
    title: &str,
    template: &'static str,
    complete: impl Fn(usize, &mut Value),
) -> Option<Page> {
    let records = Some(site.table(table)).filter(|records| !records.is_empty())?;
    let whole = |&at: &usize| {
        let mut record = site.whole(at);
        complete(at, &mut record);
        record
    };
    let shown =
        |&record: &usize| Shown { record, anchor: site.record(record).id.to_string(), label: None };
    let page = Page::view(
        title,
        template,
        json!({"records": Value::from_iter(records.iter().map(whole))}),
    );
    Some(Page { shows: records.iter().map(shown).collect(), ..page })
}
