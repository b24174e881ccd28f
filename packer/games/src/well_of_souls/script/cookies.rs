//! The game's own cookies while a scene is played. What the world's tables and maps can tell is
//! taken from them. `cookies.toml` has the limits of the others.

use std::sync::Arc;

use modpacker_core::scalar::word;
use modpacker_core::{StoredRecord, shown};
use modpacker_script::play::{Domain, Machine, Story, Value};

/// Positions among the outcomes of a fight.
pub(super) const WIN: usize = 0;
pub(super) const LOSE: usize = 1;

/// A cookie that tells a column of the row which `item.id` or its like names: its name, the
/// column, and for a dotted column the part.
type Column = (&'static str, &'static str, Option<&'static str>);

const ITEM: &[Column] = &[
    ("name", "name", None),
    ("desc", "description", None),
    ("class", "class", Some("id")),
    ("price", "price", None),
    ("level", "needs", Some("level")),
    ("element", "element", None),
    ("attack", "attack", None),
    ("defense", "defence", None),
    ("hp", "hp", None),
    ("mp", "mp", None),
    ("ap", "ability_points", None),
    ("fp", "find", Some("chance")),
];
/// Most columns of these two may say "automatic", and the game then tells what it has worked out.
const MONSTER: &[Column] = &[
    ("name", "name", None),
    ("level", "level", None),
    ("element", "nature", Some("element")),
    ("alignment", "nature", Some("alignment")),
];
const SPELL: &[Column] = &[("name", "name", None), ("element", "element", None)];

/// `None` for a number that the schema alone describes. `name` is in lower case.
pub(super) fn read(machine: &mut Machine, name: &str) -> Option<Value> {
    let story = machine.story;
    if let Some((kind, id)) = counted_thing(name) {
        return Some(Value::Int(machine.amount(kind, id, name)));
    }
    if let Some(actor) = name.strip_prefix("str.actorname").and_then(|it| it.parse().ok()) {
        let name = machine.actors().get(&actor).and_then(|actor| actor.name.as_deref());
        return Some(Value::typed(name.unwrap_or_default()));
    }

    Some(match name.split_once('.')? {
        ("scene", "id") => Value::typed(machine.script_id()),
        ("scene", "bkgnd") => background(machine),
        ("num", "hostclass" | "mapnum" | "closestlink") => {
            let domain = domain(machine, name);
            machine.assume(name, &domain)
        }
        ("num", "hosthp") if is_dead(machine) => Value::Int(0),
        ("num", "hosthp") => {
            let full = machine.read("num.hostmaxhp").number().clamp(1, i32::MAX.into());
            machine.assume(name, &Domain::between(1..=full).usually(full))
        }
        ("num", "mapflags") => {
            let map = machine.read("num.mapnum").to_string();
            Value::Int(int(story.record("maps", &map)?, "flags").unwrap_or(0))
        }
        ("str", "mapname") => {
            let map = machine.read("num.mapnum").to_string();
            story.display_name("maps", &map).map_or_else(|| machine.assume_text(name), Value::from)
        }
        ("item", column) => of_row(machine, "item", ITEM, column)?,
        ("monster", column) => of_row(machine, "monster", MONSTER, column)?,
        ("spell", column) => of_row(machine, "spell", SPELL, column)?,
        ("g", "num") => return None,
        ("str" | "g", _) => machine.assume_text(name),
        _ => return None,
    })
}

pub(super) fn is_dead(machine: &Machine) -> bool {
    machine.memory.last_fight == Some(LOSE) || machine.has("life", "") < 0
}

/// Whether the cookie `name` passes a test that compares it with `against`.
pub(super) fn test(
    machine: &mut Machine,
    name: &str,
    against: i64,
    test: impl Fn(i64) -> bool,
) -> bool {
    let domain = domain(machine, name);
    machine.assume_that(name, &domain, against, test)
}

/// The kind and the id of the thing that a cookie counts.
pub(super) fn counted_thing(name: &str) -> Option<(&'static str, &str)> {
    if name == "num.hostgp" {
        return Some(("gold", ""));
    }

    let kinds = [("num.item", "items"), ("num.trophy", "trophies")];
    kinds.into_iter().find_map(|(start, kind)| Some((kind, numbered(name, start)?)))
}

/// The number in `name`, if that is `start` and a number.
pub(super) fn numbered<'n>(name: &'n str, start: &str) -> Option<&'n str> {
    let number = name.strip_prefix(start)?;
    if number.parse::<u32>().is_ok() { Some(number) } else { None }
}

fn domain(machine: &mut Machine, name: &str) -> Domain {
    let (story, scene) = (machine.story, machine.first_script_id());
    let from_world = match name {
        "num.hostclass" => Domain::among(column(story, "levels", "class", name, |_| true)),
        "num.mapnum" => Domain::among(linked_maps(story, scene))
            .or_else(|| Domain::among(column(story, "maps", "id", name, |_| true))),
        "num.closestlink" => {
            let map = machine.read("num.mapnum").number();
            let is_linked = !linked_maps(story, scene).is_empty();
            let scene = if is_linked { scene } else { "" };
            let is_near = |link: &StoredRecord| {
                int(link, "map") == Some(map) && (!is_linked || opens(link, scene))
            };
            Domain::among(column(
                story,
                "links",
                "number",
                &format!("{name} {map} {scene}"),
                is_near,
            ))
        }
        _ => None,
    };
    from_world.unwrap_or_else(|| story.domain(name))
}

/// The maps with a link that opens `scene`. None for a scene that the game opens on any map.
fn linked_maps(story: &Story, scene: &str) -> Arc<[i64]> {
    let reserved = &modpacker_schemas::WELL_OF_SOULS.tables["scenes"].reserved;
    let is_way_in =
        |link: &StoredRecord| !reserved.iter().any(|id| id == scene) && opens(link, scene);
    column(story, "links", "map", &format!("maps of {scene}"), is_way_in)
}

fn opens(link: &StoredRecord, scene: &str) -> bool {
    link.get("scene").is_some_and(|opened| word(&opened) == scene)
}

pub(super) fn maps_with_flags(story: &Story, flags: i64) -> Arc<[i64]> {
    let has_flags = |map: &StoredRecord| int(map, "flags").is_some_and(|own| own & flags != 0);
    column(story, "maps", "id", &format!("maps with {flags}"), has_flags)
}

/// The numbers in one column of the rows that are `wanted`. They are found once for each `key`.
fn column(
    story: &Story,
    table: &str,
    field: &str,
    key: &str,
    wanted: impl Fn(&StoredRecord) -> bool,
) -> Arc<[i64]> {
    story.numbers(key, || {
        let rows = story.table(table).iter().filter(|row| wanted(row));
        rows.filter_map(|row| int(row, field)).collect()
    })
}

fn int(row: &StoredRecord, field: &str) -> Option<i64> {
    if field == "id" { row.id.parse().ok() } else { row.get(field)?.as_int() }
}

/// A row that does not exist has empty columns. `None` if the table does not tell.
fn of_row(machine: &mut Machine, noun: &str, columns: &[Column], cookie: &str) -> Option<Value> {
    let (_, field, part) = columns.iter().find(|(name, ..)| *name == cookie)?;
    let (story, table) = (machine.story, format!("{noun}s"));
    let id = machine.read(&format!("{noun}.id")).number().to_string();
    if story.lacks(&table, &id) {
        return Some(Value::typed(""));
    }

    let whole = story.record(&table, &id)?.get(field);
    let value = match part {
        Some(part) => whole.as_ref().and_then(|whole| whole.get(part)),
        None => whole.as_ref(),
    };
    Some(Value::typed(&value.map(word).unwrap_or_default()))
}

/// A scene that names no backdrop has that of a link nearby.
fn background(machine: &mut Machine) -> Value {
    let Some(path) = machine.scenery().background.as_deref() else {
        return machine.assume_text("scene.bkgnd");
    };
    let name = path.rsplit('/').next().unwrap_or(path);
    Value::typed(name.split('.').next().unwrap_or(name))
}

/// What it means that the cookie `name` is `number`.
pub(super) fn condition(story: &Story, name: &str, number: i64) -> Option<String> {
    let id = number.to_string();
    Some(match name {
        "num.hostclass" => format!("in class {number}"),
        "num.mapnum" => format!("on {}", shown(&story.describe("maps", &id))),
        "item.id" => format!("for {}", shown(&story.describe("items", &id))),
        _ => return None,
    })
}
