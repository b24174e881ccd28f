use std::collections::{BTreeMap, BTreeSet};

use modpacker_schemas::Role;
use serde_json::json;

use super::each;
use crate::graph::{self, Node};
use crate::site::{Page, Site};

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
        each(site, "sprites", "Sprite gallery", "sprites.html", |_, _| {}),
        each(site, "music", "Jukebox", "music.html", song),
        event_graph(site),
    ]
}

fn paperdolls(site: &Site) -> Option<Page> {
    let parts = site.table("doll_parts");
    let layers = LAYERS.map(|(kind, title)| {
        let parts = parts.iter().filter(|at| site.text(**at, "type") == Some(kind));
        json!({"kind": kind, "title": title, "parts": parts.map(|at| site.whole(*at)).collect::<Vec<_>>()})
    });
    (!parts.is_empty()).then(|| Page::view("Paperdolls", "dolls.html", json!({"layers": layers})))
}

fn event_graph(site: &Site) -> Option<Page> {
    let table = |at: usize| site.record(at).table;
    let mut edges = BTreeSet::new();
    for occurrence in site.analysis.occurrences() {
        let from = occurrence.owner.map(|owner| owner as usize);
        let Some((from, to)) = from.zip(site.analysis.find(occurrence.kind, &occurrence.name))
        else {
            continue;
        };
        if matches!(occurrence.role, Role::Goto | Role::Call | Role::Quest | Role::Fight) {
            edges.insert((from, to, occurrence.role.as_str()));
        }
    }
    let node = |at: usize| {
        let noun = site.schema.map_or("", |schema| schema.noun(table(at)));
        let detail =
            site.text(at, "group").map_or_else(|| noun.into(), |group| format!("random: {group}"));
        let kind = if table(at) == "events" { "plain" } else { "strong" };
        (at, Node { label: site.name(at).into(), detail, href: site.href(at), kind })
    };
    let nodes: BTreeMap<_, _> = edges
        .iter()
        .flat_map(|edge| [edge.0, edge.1])
        .chain(site.table("events"))
        .map(node)
        .collect();
    (!nodes.is_empty()).then(|| {
        graph::page(
            &nodes,
            &edges,
            &["goto", "call", "quest", "fight"],
            "Which event leads to which.",
        )
    })
}
