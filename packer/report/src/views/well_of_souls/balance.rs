//! What the game's own `/dist` and `/coverage` tell, and more.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::classes::{self, Class};
use super::experience::Curve;
use super::{Inhabitants, automatic};
use crate::page::Page;
use crate::plots::{self, Plot, Point};
use crate::site::Site;

const WEAPONS: RangeInclusive<i64> = 12..=19;
/// Helmets, armour, boots and shields.
const ARMOUR: [i64; 4] = [10, 11, 20, 21];
/// Fewer levels of difference make no outlier.
const LEVELS_APART: i64 = 5;

pub(super) fn page(
    site: &Site,
    inhabitants: &Inhabitants,
    curve: &Curve,
    classes: &[Class],
) -> Option<Page> {
    let [kills, experience] = curve.plots(site);
    plots::page(vec![
        kills,
        experience,
        classes::plot(site, classes),
        levels(site, inhabitants),
        health(site),
        effects(site),
        gear(site, "Weapons: price against attack", "attack", |class| WEAPONS.contains(&class)),
        gear(site, "Armour: price against defence", "defence", |class| ARMOUR.contains(&class)),
    ])
}

fn levels(site: &Site, inhabitants: &Inhabitants) -> Plot {
    let about = "The monsters that are placed on each map, or roam near its links. Those far from the others are named.";
    let mut plot = Plot::new("Monsters' levels by map", about, ["level", "map"], []);
    for map in site.table("maps") {
        let monsters = inhabitants.get(&map).into_iter().flatten();
        let levels = monsters.filter_map(|&monster| Some((site.int(monster, "level")?, monster)));
        plot.add_group(site, site.title(map), levels.collect(), LEVELS_APART);
    }
    plot
}

fn health(site: &Site) -> Plot {
    let monsters = site.table("monsters").into_iter().filter(|at| site.record(*at).id != "0");
    let points = monsters.filter_map(|at| {
        let numbers = [site.int(at, "level")?, automatic::written_or_automatic(site, at, "hp")];
        Some(Point {
            probable: automatic::value(site, at, "hp").is_some(),
            ..Point::of(site, at, numbers)
        })
    });
    let about = "A hollow dot has automatic health, and is drawn at the value that the game probably computes.";
    Plot::new("Monsters: health against level", about, ["level", "hp"], points)
}

fn effects(site: &Site) -> Plot {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for spell in site.table("spells").into_iter().filter(|at| site.record(*at).id != "0") {
        rows.entry(site.int(spell, "effect_row").unwrap_or(0)).or_default().push(spell);
    }
    let highest = rows.keys().max().map_or(0, |row| *row.min(&199));
    let unused = Vec::from_iter(
        (0..highest).filter(|row| !rows.contains_key(row)).map(|row| row.to_string()),
    );
    let unused = if unused.is_empty() {
        String::new()
    } else {
        format!(" No spell uses row {}.", unused.join(", "))
    };
    let about = format!(
        "Each dot is a spell, stacked on the others that have its row of the effect sheets.{unused}"
    );
    let stacked = rows.iter().flat_map(|(row, spells)| {
        (1..).zip(spells).map(|(height, at)| Point::of(site, *at, [*row, height]))
    });
    Plot::new("The effects that spells use", &about, ["effect row", "spells"], stacked)
}

fn gear(site: &Site, title: &str, power: &str, is_class: fn(i64) -> bool) -> Plot {
    let items = site
        .table("items")
        .into_iter()
        .filter(|at| site.int(*at, "class.id").is_some_and(is_class));
    let points = items.filter_map(|at| {
        Some(Point::of(
            site,
            at,
            [site.int(at, power)?, site.int(at, "price").filter(|it| *it > 0)?],
        ))
    });
    Plot::new(title, "Those that cannot be traded are left out.", [power, "price"], points)
}
