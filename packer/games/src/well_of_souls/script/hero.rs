//! The tests of what the hero is, has and has done. What only the game knows is assumed so that it
//! agrees with the world's tables, and with all else that is known of the hero.

use modpacker_script::play::{Domain, FIGHTS, Machine, Story, Value};

use super::cookies::{self, LOSE, WIN, is_dead, numbered};

/// What `--set` calls the time that the hero has played. We know of no cookie for it.
const HOURS: &str = "hero.hours";
/// A hero can hold this much gold, and as much again for each level.
const WALLET: i64 = 10_000;

/// `None` if `name` is no such test.
pub(super) fn test(machine: &mut Machine, name: &str, args: &[Value]) -> Option<bool> {
    let number = args.first().map_or(0, Value::number);
    Some(match name {
        "WIN" => machine.memory.last_fight == Some(WIN),
        "LOSE" => machine.memory.last_fight == Some(LOSE),
        "ALIVE" => !is_dead(machine),
        "DEAD" => is_dead(machine),
        "G" => machine.has_at_least("gold", "", number),
        "V" => cookies::test(machine, "num.hostlevel", number, |level| level >= number),
        "P" => cookies::test(machine, "num.hostpks", number, |kills| kills >= number),
        "C" => cookies::test(machine, "num.hostclass", number, |class| class == number),
        "#" => cookies::test(machine, "num.mapnum", number, |map| map == number),
        "F" => {
            let maps = cookies::maps_with_flags(machine.story, number);
            cookies::test(machine, "num.mapnum", 0, |map| maps.contains(&map))
        }
        "H" => at_least(machine, HOURS, number),
        "E" => wears(machine, number),
        "KM" | "KB" => {
            let monster = number.to_string();
            let monster = if number == 0 { None } else { Some(monster.as_str()) };
            let here = machine.fights(monster, if name == "KM" { WIN } else { LOSE });
            let needed = args.get(1).map_or(1, Value::number).saturating_sub(here);
            needed <= 0 || at_least(machine, &format!("{name}{number}"), needed)
        }
        "J" | "JA" | "JQ" => {
            let exists = !machine.story.lacks("missions", &number.to_string());
            let name = format!("{name}{number}");
            (exists || is_given(machine, &name)) && machine.assume_switch(&name)
        }
        "M" => machine.assume_switch(&format!("M{number}")),
        "GS" => machine.assume_switch("GS"),
        "XP" => {
            machine.note_polling();
            machine.assume_that("XP", &Domain::switch(true), 1, |has_expired| has_expired != 0)
        }
        _ => return None,
    })
}

fn is_given(machine: &Machine, name: &str) -> bool {
    machine.given().contains_key(name.to_lowercase().as_str())
}

/// For something that a new hero has none of, and that only grows.
fn at_least(machine: &mut Machine, name: &str, least: i64) -> bool {
    let domain = Domain::between(0..=i32::MAX.into()).usually(0);
    machine.assume_that(name, &domain, least, |count| count >= least)
}

/// Only what is owned can be worn, and only one thing in each place.
fn wears(machine: &mut Machine, item: i64) -> bool {
    let (story, id) = (machine.story, item.to_string());
    if !machine.has_at_least("items", &id, 1) {
        return false;
    }

    if let Some(slot) = slot(story, &id) {
        let worn = machine.given().iter().filter_map(|(name, value)| worn_item(name, value));
        let mut rivals = worn.filter(|other| machine.has("items", other) > 0);
        let first = rivals.find(|other| self::slot(story, other) == Some(slot));
        if slot == Slot::None || first.is_some_and(|first| first != id) {
            return false;
        }
    }
    machine.assume_switch(&format!("E{id}"))
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    None,
    Hand,
    /// With the class of the items that go there.
    Body(i64),
}

/// `None` for an item that the world's table does not have.
fn slot(story: &Story, item: &str) -> Option<Slot> {
    Some(match story.field("items", item, "class")?.get("id")?.as_int()? {
        12..=19 => Slot::Hand,
        class @ (10 | 11 | 20..=23) => Slot::Body(class),
        _ => Slot::None,
    })
}

/// The item that a given value, such as `e12=1`, says is worn.
pub(super) fn worn_item<'n>(name: &'n str, value: &Value) -> Option<&'n str> {
    let item = numbered(name, "e")?;
    if value.number() == 0 { None } else { Some(item) }
}

/// Whether `name`, in lower case, stands for the result of a test, as `j4` does.
pub(super) fn names_test(name: &str) -> bool {
    let letters = ["e", "j", "ja", "jq", "km", "kb", "m"];
    ["xp", "gs", HOURS].contains(&name)
        || letters.iter().any(|start| numbered(name, start).is_some())
}

/// The limits that one value sets for another.
pub(super) fn is_consistent(machine: &Machine) -> bool {
    let number = |name: &str| machine.assumed_number(name);
    let fits_wallet = number("num.hostlevel").is_none_or(|level| {
        machine.had("gold", "") <= level.saturating_add(1).saturating_mul(WALLET)
    });

    let is_date = |clock: &&str| {
        let day = number(&format!("num.{clock}day")).unwrap_or(1);
        match number(&format!("num.{clock}month")) {
            Some(2) => day <= 29,
            Some(4 | 6 | 9 | 11) => day <= 30,
            _ => true,
        }
    };

    // `KM0` counts the kills of any monster.
    let adds_up = |start: &&str| {
        let Some(all) = number(&format!("{start}0")) else { return true };
        let mut kills = machine.given().iter().filter(|(name, _)| numbered(name, start).is_some());
        kills.all(|(_, count)| count.number() <= all)
    };
    fits_wallet && ["time", "servertime"].iter().all(is_date) && ["km", "kb"].iter().all(adds_up)
}

pub(super) fn kind_tested_by(name: &str) -> Option<&'static str> {
    match name {
        "G" => Some("gold"),
        "ALIVE" | "DEAD" => Some("life"),
        "E" => Some("items"),
        "KM" | "KB" => Some(FIGHTS),
        _ => Some(cookies::counted_thing(name)?.0),
    }
}

/// What it means that the assumed value `name` is `number`.
pub(super) fn condition(story: &Story, name: &str, number: i64) -> Option<String> {
    let about = |start, words: &str, table| {
        Some(format!("{words} {}", story.describe(table, numbered(name, start)?)))
    };
    match (name, number) {
        ("xp", 0) => Some("while the countdown runs".into()),
        ("gs", 1) => Some("with a golden soul".into()),
        (_, 1) => about("e", "wearing", "items")
            .or_else(|| about("j", "after", "missions"))
            .or_else(|| about("ja", "during", "missions"))
            .or_else(|| about("jq", "qualified for", "missions")),
        _ => None,
    }
}
