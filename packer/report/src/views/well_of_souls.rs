use std::collections::HashMap;

use modpacker_format::Value;
use serde_json::json;

use super::each;
use crate::site::{Page, Site};

/// Strips and sheets are drawn over a scene. A map or a background fills it.
pub(super) fn is_sheet(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, _)| {
        ["monsters", "art"].iter().any(|it| folder.eq_ignore_ascii_case(it))
    })
}

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let int = |at: usize, field: &str| site.fields(at).get(field).and_then(Value::as_int);
    let mut marks: HashMap<_, Vec<_>> = HashMap::new();
    for at in site.table("placements").into_iter().chain(site.table("links")) {
        let monster =
            int(at, "monster").and_then(|id| site.analysis.find("monsters", &id.to_string()));
        let mut mark = site.link(monster.unwrap_or(at));
        (mark["x"], mark["y"], mark["radius"]) =
            (json!(int(at, "x")), json!(int(at, "y")), json!(int(at, "radius")));
        mark["number"] = json!(int(at, "number"));
        marks.entry(int(at, "map")).or_default().push(mark);
    }
    let strip = |at, monster: &mut serde_json::Value| {
        monster["picture"] = json!(site.text(at, "skin").and_then(|skin| site.media.picture(skin)));
    };
    let with_pictures = |mut page: Page| {
        let records = page.content["records"].as_array_mut()?;
        records.retain(|record| !record["picture"].is_null());
        (!records.is_empty()).then_some(page)
    };
    vec![
        each(site, "maps", "Atlas", "maps.html", |at, map| {
            map["marks"] = json!(marks.get(&int(at, "id")).map_or(&[][..], Vec::as_slice))
        }),
        each(site, "monsters", "Monster strips", "gallery.html", strip).and_then(with_pictures),
        each(site, "items", "Item icons", "gallery.html", |_, _| {}).and_then(with_pictures),
    ]
}
