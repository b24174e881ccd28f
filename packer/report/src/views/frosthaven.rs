use modpacker_format::Value;
use serde_json::json;

use super::each;
use crate::site::{Page, Site};

/// From a hex's centre to a corner, as the `hexes` macro draws it.
const RADIUS: f64 = 14.0;

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let deck = |at, monster: &mut serde_json::Value| {
        monster["deck"] = json!(
            site.text(at, "deck")
                .and_then(|id| site.analysis.find("decks", id))
                .map(|deck| site.link(deck))
        );
    };
    let patterns = |_, deck: &mut serde_json::Value| {
        let cards = deck["fields"]["cards"].as_array_mut().into_iter().flatten();
        for ability in cards.filter_map(|card| card["abilities"].as_array_mut()).flatten() {
            let Some(pattern) =
                ability["pattern"].as_str().and_then(|id| site.analysis.find("patterns", id))
            else {
                continue;
            };
            let text = ability["text"].as_str().unwrap_or_default();
            let around = text
                .split_once("aoe(")
                .and_then(|(before, rest)| Some(format!("{before}{}", rest.split_once(')')?.1)));
            *ability = json!({
                "text": around.as_deref().unwrap_or(text).trim_end_matches([',', ' ']),
                "hexes": hexes(site, pattern),
            });
        }
    };
    vec![
        each(site, "monsters", "Stat cards", "bestiary.html", deck),
        each(site, "decks", "Ability decks", "decks.html", patterns),
        each(site, "patterns", "Area patterns", "gallery.html", |at, pattern| {
            pattern["hexes"] = hexes(site, at)
        }),
    ]
}

/// Where to draw each hex of a pattern, and the box that holds them.
fn hexes(site: &Site, pattern: usize) -> serde_json::Value {
    let hexes = site.fields(pattern).get("hexes").and_then(Value::as_list).unwrap_or_default();
    let placed = hexes.iter().filter_map(|hex| {
        let (kind, q, r) =
            (hex.get("kind")?.as_str()?, hex.get("q")?.as_float()?, hex.get("r")?.as_float()?);
        (kind != "g").then_some((kind, RADIUS * 3f64.sqrt() * (q + r / 2.0), RADIUS * 1.5 * r))
    });
    let placed: Vec<_> = placed.collect();
    let extent = |along: fn(&(&str, f64, f64)) -> f64| {
        let [low, high] =
            [f64::min, f64::max].map(|pick| placed.iter().map(along).reduce(pick).unwrap_or(0.0));
        ((low - RADIUS - 1.0).round(), (high - low + 2.0 * RADIUS + 2.0).round())
    };
    let ((left, width), (top, height)) = (extent(|hex| hex.1), extent(|hex| hex.2));
    json!({"view": [left, top, width, height], "placed": placed})
}
