//! HeroScribe: monster cards, quest boards and the odds of a wound.

use modpacker_format::Value;
use serde_json::json;

use super::table_view;
use crate::page::{Page, heading};
use crate::site::Site;

/// The squares of the standard board, across and down.
const BOARD: (i64, i64) = (26, 19);
/// Its corridors: left, top, width and height.
const CORRIDORS: [[f64; 4]; 12] = [
    [1., 1., 26., 1.],
    [1., 19., 26., 1.],
    [1., 1., 1., 19.],
    [26., 1., 1., 19.],
    [13., 1., 2., 7.],
    [13., 13., 2., 7.],
    [1., 10., 10., 1.],
    [17., 10., 10., 1.],
    [10., 7., 1., 7.],
    [17., 7., 1., 7.],
    [10., 7., 8., 1.],
    [10., 13., 8., 1.],
];

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    let spells = |at, monster: &mut serde_json::Value| {
        let ids = site.list(at, "list_of_spells").iter().filter_map(Value::as_str);
        let words = |id: &str| Vec::from_iter(id.split(['_', ' ']).map(heading)).join(" ");
        monster["spells"] = ids.map(words).collect();
    };
    vec![
        table_view(site, "monsters", "Monster cards", "monster_cards.html", spells),
        table_view(site, "quests", "Quest boards", "boards.html", |at, quest| {
            quest["boards"] = boards(site, at)
        }),
        odds(site),
    ]
}

/// `odds.js` works them out, since the reader may give the faces of the coloured dice.
fn odds(site: &Site) -> Option<Page> {
    let monsters = Vec::from_iter(site.table("monsters").into_iter().map(|at| site.entry(at)));
    if monsters.is_empty() {
        return None;
    }
    Some(Page::view("Balance", "odds.html", json!({})).with_data(&monsters))
}

fn number(group: &Value, name: &str) -> f64 {
    group.get(name).and_then(Value::as_float).unwrap_or(0.0)
}

fn areas(list: &[Value]) -> Vec<[f64; 4]> {
    list.iter()
        .map(|area| ["left", "top", "width", "height"].map(|name| number(area, name)))
        .collect()
}

fn boards(site: &Site, quest: usize) -> serde_json::Value {
    let own = site.named("boards", site.value(quest, "boardName"));
    let side = |name, usual| own.and_then(|at| site.int(at, name)).unwrap_or(usual);
    let corridors = match own {
        Some(at) => areas(site.list(at, "corridors")),
        None if site.text(quest, "boardName") == Some("HeroQuest") => CORRIDORS.into(),
        None => Vec::new(),
    };
    let board = |board: &Value| {
        let list = |name| board.get(name).and_then(Value::as_list).unwrap_or_default();
        let mut pieces = Vec::from_iter(list("objects"));
        pieces.sort_by(|a, b| number(a, "zorder").total_cmp(&number(b, "zorder")));
        json!({
            "width": side("width", BOARD.0),
            "height": side("height", BOARD.1),
            "corridors": corridors,
            "dark": areas(list("dark")),
            "pieces": Vec::from_iter(pieces.into_iter().map(|it| piece(site, it))),
        })
    };
    site.list(quest, "boards").iter().map(board).collect()
}

fn piece(site: &Site, piece: &Value) -> serde_json::Value {
    let text = |name| piece.get(name).and_then(Value::as_str).unwrap_or_default();
    let (id, icon) = (text("id"), site.analysis.find("icons", text("id")));
    let [width, height] = ["width", "height"].map(|side| {
        let own = icon.and_then(|at| site.value(at, side));
        let size = own.or_else(|| site.schema?.ids["icons"].fact(id, side));
        size.and_then(Value::as_float).unwrap_or(1.0)
    });
    let turns = ["downward", "rightward", "upward", "leftward"]
        .iter()
        .position(|it| *it == text("rotation"))
        .unwrap_or(0);
    let (across, down) = if turns % 2 == 1 { (height, width) } else { (width, height) };
    // "LetterA" is the mark A, and "ChaosWarrior" has room only for "CW".
    let mark = id.strip_prefix("Letter").or_else(|| id.strip_prefix("Number"));
    let initials = String::from_iter(id.chars().filter(|c| c.is_uppercase()).take(3));
    let label = match mark {
        Some(mark) => mark.into(),
        None if id.len() as f64 <= across * 4.0 => id.into(),
        None if initials.chars().count() > 1 => initials,
        None => id.chars().take(3).collect::<String>(),
    };
    json!({
        "name": icon.map_or_else(|| id.into(), |at| site.name(at)),
        "href": icon.map(|at| site.href(at)),
        "picture": icon.and_then(|at| site.picture(at)),
        "label": label,
        "kind": if mark.is_some() { "mark" } else if id.contains("Door") && height == 2.0 { "door" } else { "piece" },
        "x": number(piece, "left") + across / 2.0 + number(piece, "xoffset"),
        "y": number(piece, "top") + down / 2.0 + number(piece, "yoffset"),
        "width": width,
        "height": height,
        "angle": -90 * turns as i32,
    })
}
