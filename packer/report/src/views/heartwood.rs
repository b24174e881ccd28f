//! Heartwood Heroes: paperdolls, sprites, songs, the event graph and balance.

use modpacker_format::Value;
use serde_json::json;

use super::table_view;
use crate::graph;
use crate::page::Page;
use crate::plots::{self, Plot, Point};
use crate::site::Site;

/// From the back to the front.
const LAYERS: [(&str, &str); 5] = [
    ("hair_back", "Back hair"),
    ("head", "Head"),
    ("mouth", "Mouth"),
    ("eyes", "Eyes"),
    ("hair_front", "Front hair"),
];

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let song = |at, song: &mut serde_json::Value| {
        song["url"] = json!(site.text(at, "path").and_then(|path| site.media.url(path)))
    };
    vec![
        paperdolls(site),
        table_view(site, "sprites", "Sprite gallery", "sprites.html", |_, _| {}),
        table_view(site, "music", "Jukebox", "music.html", song),
        event_graph(site),
        balance(site),
    ]
}

fn paperdolls(site: &Site) -> Option<Page> {
    let parts = site.table("doll_parts");
    if parts.is_empty() {
        return None;
    }

    let layers = LAYERS.map(|(kind, title)| {
        let parts = parts.iter().filter(|at| site.text(**at, "type") == Some(kind));
        json!({"kind": kind, "title": title, "parts": parts.map(|at| site.entry(*at)).collect::<Vec<_>>()})
    });
    let page = Page::view("Paperdolls", "dolls.html", json!({"layers": layers}));
    Some(Page { shows: parts.iter().map(|at| site.shown(*at)).collect(), ..page })
}

fn event_graph(site: &Site) -> Option<Page> {
    let pile = |at| site.text(at, "group").map(|group| format!("random: {group}"));
    let intro =
        "Which event leads to which. Tinted boxes are starting points, and dashed ones never run.";
    graph::scripts::graph(site, &["monsters"], pile, []).page("Event graph", intro)
}

fn balance(site: &Site) -> Option<Page> {
    let mut regions = Plot::new(
        "Monsters by region",
        "Those far from the others are named.",
        ["hp", "region"],
        [],
    );
    for region in [Some(1), Some(2), Some(3), Some(4), None] {
        let roams = |at: &usize| match region {
            Some(region) => site.list(*at, "encounter").contains(&Value::Int(region)),
            None => site.list(*at, "encounter").is_empty(),
        };
        let monsters = site.table("monsters").into_iter().filter(roams);
        let name = region.map_or("in no region".into(), |region| format!("region {region}"));
        regions.add_group(
            site,
            name,
            monsters.filter_map(|at| Some((site.int(at, "hp")?, at))).collect(),
            10,
        );
    }

    let gear = site.table("items").into_iter().filter_map(|at| {
        let bonuses = site.fields(at).iter().filter(|(name, _)| name.starts_with('+'));
        let sum = bonuses.filter_map(|(_, bonus)| bonus.as_int()).fold(0, i64::saturating_add);
        Some(Point::of(site, at, [site.int(at, "cost")?, sum]))
    });
    let about = "Each item that has a cost, with the sum of all that it adds.";
    plots::page(vec![
        regions,
        Plot::new("Gear by price", about, ["cost", "sum of its bonuses"], gear),
    ])
}
