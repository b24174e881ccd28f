//! Well of Souls: maps, pictures, the scene graph and balance.

pub(super) mod automatic;
mod balance;
mod classes;
mod experience;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use modpacker_format::Value;
use serde_json::json;

use super::table_view;
use crate::graph::{self, scripts::Jump};
use crate::page::{Page, Shown};
use crate::site::Site;

/// Those that a class may have a row for.
const LEVELS: RangeInclusive<i64> = 1..=99;

/// By map, the monsters that are placed on it or roam near its links.
type Inhabitants = BTreeMap<usize, BTreeSet<usize>>;

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let strip = |at, monster: &mut serde_json::Value| {
        monster["picture"] = json!(site.text(at, "skin").and_then(|skin| site.media.picture(skin)));
    };
    let gallery = |page: Option<Page>, why: &str| {
        let mut page = page?;
        page.content["without_picture"] = why.into();
        Some(page)
    };
    let inhabitants = inhabitants(site);
    let (curve, classes) = (experience::Curve::of(site, &inhabitants), classes::all(site));
    let scenes = graph::scripts::graph(site, &[], |_| None, link_jumps(site));
    vec![
        atlas(site, &inhabitants),
        gallery(
            table_view(site, "monsters", "Monster strips", "gallery.html", strip),
            "The world does not have their strips, which may be the game's own.",
        ),
        gallery(
            table_view(site, "items", "Item icons", "gallery.html", |_, _| {}),
            "Each is a pet, or its sheet is not in the world and may be the game's own, or its cell is outside the sheet.",
        ),
        scenes.page(
            "Scene graph",
            "What leads to each scene, and where it leads. Tinted boxes are starting points.",
        ),
        balance::page(site, &inhabitants, &curve, &classes),
        curve.page(site),
        classes::page(site, &classes),
    ]
}

/// Each `GOTO LINK` leads to its link, or to its map where the link is not known.
fn link_jumps(site: &Site) -> Vec<Jump> {
    const COMMAND: &str = "GOTO LINK";
    let mut jumps = Vec::new();
    for from in site.analysis.table("scenes") {
        let Some(Value::List(steps)) = site.record(from).get("script") else { continue };
        let is_jump = |step: &&Value| step.get("command").and_then(Value::as_str) == Some(COMMAND);
        for step in steps.iter().filter(is_jump) {
            let [map, link] = ["map", "link"].map(|name| step.get(name).and_then(Value::as_int));
            let id = map.zip(link).map(|(map, link)| format!("{map}/{link}"));
            let link = id.and_then(|id| site.analysis.find("links", &id));
            if let Some(to) = link.or_else(|| site.named("maps", step.get("map"))) {
                jumps.push(Jump { from, to, label: COMMAND });
            }
        }
    }
    jumps
}

fn inhabitants(site: &Site) -> Inhabitants {
    let mut all = Inhabitants::new();
    for at in site.analysis.table("placements").chain(site.analysis.table("links")) {
        let Some(map) = site.named("maps", site.value(at, "map")) else { continue };
        let group = site.int(at, "difficulty").filter(|it| *it != 0);
        let group =
            group.and_then(|it| site.analysis.find("groups", &it.unsigned_abs().to_string()));
        let members = group.into_iter().flat_map(|group| site.list(group, "members"));
        let ids = members.chain(site.value(at, "monster")).filter(|id| id.as_int() != Some(0));
        all.entry(map).or_default().extend(ids.filter_map(|id| site.named("monsters", Some(id))));
    }
    all
}

fn atlas(site: &Site, inhabitants: &Inhabitants) -> Option<Page> {
    let (mut marks, mut shows) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let on_map = |record, map: usize| Shown {
        record,
        anchor: site.record(map).id.to_string(),
        label: Some(format!("map {}", site.title(map))),
    };
    for at in site.table("placements").into_iter().chain(site.table("links")) {
        let Some(map) = site.named("maps", site.value(at, "map")) else { continue };
        let mut mark = site.link(site.named("monsters", site.value(at, "monster")).unwrap_or(at));
        for name in ["x", "y", "radius", "number"] {
            mark[name] = json!(site.int(at, name));
        }
        marks.entry(map).or_default().push(mark);
        shows.push(on_map(at, map));
    }
    for (map, monsters) in inhabitants {
        shows.extend(monsters.iter().map(|monster| on_map(*monster, *map)));
    }
    let mut page = table_view(site, "maps", "Atlas", "maps.html", |at, map| {
        map["marks"] = json!(marks.get(&at).map_or(&[][..], Vec::as_slice));
        map["monsters"] =
            inhabitants.get(&at).into_iter().flatten().map(|it| site.link(*it)).collect();
    })?;
    page.shows.append(&mut shows);
    Some(page)
}
