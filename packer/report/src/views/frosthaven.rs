//! Frosthaven Manager: stat cards, ability decks and area patterns.

use modpacker_format::Value;
use serde_json::json;

use super::table_view;
use crate::page::{Page, Shown, href, view_page};
use crate::site::Site;

/// From a hex's centre to a corner, as the `hexes` macro draws it.
const RADIUS: f64 = 14.0;
const CARDS: &str = "Stat cards";
const DECKS: &str = "Ability decks";

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let deck_of = |monster| site.named("decks", site.value(monster, "deck"));
    let drawn = |page, at| json!({"name": site.name(at), "href": href(&view_page(page), &site.record(at).id)});
    let deck = |at, monster: &mut serde_json::Value| {
        monster["deck"] = json!(deck_of(at).map(|deck| drawn(DECKS, deck)))
    };
    let patterns = |at, deck: &mut serde_json::Value| {
        let monsters =
            site.analysis.table("monsters").filter(|monster| deck_of(*monster) == Some(at));
        deck["monsters"] = monsters.map(|monster| drawn(CARDS, monster)).collect();
        let cards = deck["fields"]["cards"].as_array_mut().into_iter().flatten();
        for ability in cards.filter_map(|card| card["abilities"].as_array_mut()).flatten() {
            let Some(pattern) =
                ability["pattern"].as_str().and_then(|id| site.analysis.find("patterns", id))
            else {
                continue;
            };
            let text = ability["text"].as_str().unwrap_or_default();
            *ability = json!({"text": without_pattern(text), "hexes": hexes(site, pattern)});
        }
    };
    let decks = table_view(site, "decks", DECKS, "decks.html", patterns).map(|mut page| {
        let shown = |record| {
            Some(Shown {
                record,
                anchor: site.record(deck_of(record)?).id.to_string(),
                label: None,
            })
        };
        page.shows.extend(site.analysis.table("monsters").filter_map(shown));
        page
    });
    vec![
        table_view(site, "monsters", CARDS, "bestiary.html", deck),
        decks,
        table_view(site, "patterns", "Area patterns", "gallery.html", |at, pattern| {
            pattern["hexes"] = hexes(site, at)
        }),
    ]
}

/// An ability's text without its `aoe(…)`, which is drawn, and without the comma that went with that.
fn without_pattern(text: &str) -> String {
    let parts =
        text.split_once("aoe(").and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)));
    let Some((before, after)) = parts else { return text.into() };
    let between = if before.trim_end().ends_with(',') || after.trim_start().starts_with(',') {
        ", "
    } else {
        " "
    };
    let parts = [before, after].map(|part| part.trim_matches([',', ' ']));
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(between)
}

/// Where to draw each hex of a pattern, and the box that holds them.
fn hexes(site: &Site, pattern: usize) -> serde_json::Value {
    let hexes = site.fields(pattern).get("hexes").and_then(Value::as_list).unwrap_or_default();
    let placed = hexes.iter().filter_map(|hex| {
        let (kind, q, r) =
            (hex.get("kind")?.as_str()?, hex.get("q")?.as_float()?, hex.get("r")?.as_float()?);
        Some((kind, RADIUS * 3f64.sqrt() * (q + r / 2.0), RADIUS * 1.5 * r))
    });
    let placed: Vec<_> = placed.filter(|(kind, ..)| *kind != "g").collect();

    let extent = |along: fn(&(&str, f64, f64)) -> f64| {
        let [low, high] =
            [f64::min, f64::max].map(|pick| placed.iter().map(along).reduce(pick).unwrap_or(0.0));
        ((low - RADIUS - 1.0).round(), (high - low + 2.0 * RADIUS + 2.0).round())
    };
    let ((left, width), (top, height)) = (extent(|hex| hex.1), extent(|hex| hex.2));
    json!({"view": [left, top, width, height], "placed": placed})
}
