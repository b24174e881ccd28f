//! What the game's own `/class` tells: a class's health and magic at each level.

use modpacker_format::Value;
use serde::Serialize;
use serde_json::json;

use super::LEVELS;
use crate::page::Page;
use crate::plots::{Plot, Point};
use crate::site::Site;

/// The fields of health and magic, in the order that `AUTO_MAX` has them.
const POOLS: [&str; 2] = ["hp", "mp"];
/// The levels at which the classes are compared.
const COMPARED: [i64; 4] = [1, 25, 50, 99];

pub(super) struct Class<'a> {
    /// Its row of level 0.
    record: usize,
    number: i64,
    is_automatic: bool,
    levels: Vec<Level<'a>>,
}

#[derive(Serialize)]
struct Level<'a> {
    level: i64,
    title: &'a str,
    /// Health, then magic.
    totals: [i64; 2],
    gains: [i64; 2],
    /// Its totals rest on levels that the table gives no number for.
    is_estimate: bool,
}

pub(super) fn all<'a>(site: &'a Site) -> Vec<Class<'a>> {
    let class = |record| {
        if site.int(record, "level")? != 0 {
            return None;
        }
        Some(Class::of(site, record, site.int(record, "class")?))
    };
    site.table("levels").into_iter().filter_map(class).collect()
}

impl<'a> Class<'a> {
    fn of(site: &'a Site, record: usize, number: i64) -> Self {
        let pools = |row| POOLS.map(|pool| site.int(row, pool).unwrap_or(0));
        let ends = automatic_ends(site, record);
        let start = ends.map_or_else(|| pools(record), |ends| ends.map(|[first, _]| first));
        let (mut totals, mut gains) = (start, [0; 2]);
        let (mut levels, mut title, mut is_estimate) = (Vec::new(), "", false);
        for level in LEVELS {
            let id = number.saturating_mul(100).saturating_add(level);
            let row = site.analysis.find("levels", &id.to_string());
            if let Some(name) = row.and_then(|row| site.text(row, "name"))
                && !name.is_empty()
            {
                title = name;
            }

            if let Some(ends) = ends {
                let next = ends.map(|ends| on_the_line(ends, level));
                gains = [0, 1].map(|pool| next[pool].saturating_sub(totals[pool]));
                totals = next;
                is_estimate = level != *LEVELS.start() && level != *LEVELS.end();
            } else {
                gains = row.map_or(gains, pools);
                totals = [0, 1].map(|pool| totals[pool].saturating_add(gains[pool]));
                is_estimate |= row.is_none();
            }
            levels.push(Level { level, title, totals, gains, is_estimate });
        }
        Self { record, number, is_automatic: ends.is_some(), levels }
    }

    fn shown(&self, site: &Site) -> serde_json::Value {
        let hand = site.int(self.record, "hand").filter(|hand| *hand > 0);
        let hand = hand.and_then(|hand| site.analysis.find("hands", &(hand - 1).to_string()));
        let compared = self.levels.iter().filter(|it| COMPARED.contains(&it.level));
        json!({
            "number": self.number,
            "row": site.entry(self.record),
            "hand": hand.map(|hand| site.link(hand)),
            "is_automatic": self.is_automatic,
            "levels": self.levels,
            "compared": Vec::from_iter(compared),
        })
    }
}

/// What `AUTO_MAX` gives for health and for magic: the first value and the last.
fn automatic_ends(site: &Site, class: usize) -> Option<[[i64; 2]; 2]> {
    let numbers = site.list(class, "keywords.auto_max");
    let number = |at| numbers.get(at).and_then(Value::as_int);
    Some([[number(0)?, number(1)?], [number(2)?, number(3)?]])
}

/// How the game gets from one end to the other is not known.
fn on_the_line([first, last]: [i64; 2], level: i64) -> i64 {
    let (done, all) = (level - LEVELS.start(), LEVELS.end() - LEVELS.start());
    first.saturating_add(last.saturating_sub(first).saturating_mul(done) / all)
}

/// `None` if there is no class.
pub(super) fn page(site: &Site, classes: &[Class]) -> Option<Page> {
    if classes.is_empty() {
        return None;
    }

    let shown = Vec::from_iter(classes.iter().map(|class| class.shown(site)));
    let page =
        Page::view("Classes", "classes.html", json!({"classes": shown, "compared": COMPARED}));
    Some(Page { shows: classes.iter().map(|class| site.shown(class.record)).collect(), ..page })
}

pub(super) fn plot(site: &Site, classes: &[Class]) -> Plot {
    let points = classes.iter().filter_map(|class| {
        let point = Point::of(site, class.record, class.levels.last()?.totals);
        Some(Point { probable: true, ..point })
    });
    let about = "What each class probably has at level 99. The Classes page has the other levels.";
    Plot::new("Classes: magic against health", about, ["health", "magic"], points)
}
