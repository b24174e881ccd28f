//! The pages that only one game has. A game without any still gets its overview and its tables.

mod atlases;
mod centauri;
mod frosthaven;
mod heartwood;
mod well_of_souls;

use modpacker_games::Game;
use serde_json::{Value, json};

use crate::site::{Page, Site};

pub(crate) fn pages(site: &Site) -> Vec<Page> {
    let pages = match site.summary.game.map(|game| game.name) {
        Some("heartwood") => heartwood::pages(site),
        Some("well-of-souls") => well_of_souls::pages(site),
        Some("frosthaven") => frosthaven::pages(site),
        Some("centauri") => vec![centauri::graph(site)],
        Some("heroquest") => {
            vec![each(site, "monsters", "Monster cards", "monster_cards.html", |_, _| {})]
        }
        _ => vec![atlases::page(site)],
    };
    pages.into_iter().flatten().collect()
}

/// Whether the game draws the top left colour of this bitmap as transparent.
pub(crate) fn keys_out_colour(game: &Game, path: &str) -> bool {
    game.name == "well-of-souls" && well_of_souls::is_sheet(path)
}

/// A page of every record in `table`, to each of which `complete` may add. `None` if there is none.
fn each(
    site: &Site,
    table: &str,
    title: &str,
    template: &'static str,
    complete: impl Fn(usize, &mut Value),
) -> Option<Page> {
    let whole = |at| {
        let mut record = site.whole(at);
        complete(at, &mut record);
        record
    };
    let records: Vec<_> = site.table(table).into_iter().map(whole).collect();
    (!records.is_empty()).then(|| Page::view(title, template, json!({"records": records})))
}
