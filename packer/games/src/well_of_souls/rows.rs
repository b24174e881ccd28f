//! The rows of the tables, and what their columns mean together.

use std::collections::HashMap;

use modpacker_format::{Fields, Value};
use modpacker_schemas::{Form, Type};

use super::cells::{self, Cell, Cells};
use super::columns::{self, Place, atoi};
use super::rules::{HEALS_NOTHING, MISREAD_NUMBER, MISSING_ELEMENTS, SHORT_ROW, STRAY_WORLD_LINE};
use super::world::World;
use super::{art, maps};
use crate::shared::rules::{OUT_OF_RANGE, UNKNOWN_VALUE};
use crate::shared::{Key, Piece, Record, Span, a, one_of, plural, shown};

const TRAVEL: i64 = 4;
const PET: i64 = 200;
const PAGE: i64 = 201;
const HEALING: i64 = 0;
const ELEMENTS: i64 = 8;
const SUMMON_MONSTER: i64 = -203;
const SUMMON_ITEM: i64 = -300;

/// A row that is pasted twice is a duplicate. Further copies tell nothing new.
pub(super) fn at_most_twice<'a>(lines: &[Piece<'a>]) -> impl Iterator<Item = Piece<'a>> {
    let mut counts = HashMap::new();
    lines
        .iter()
        .copied()
        .filter(move |line| *counts.entry(line.span).and_modify(|n| *n += 1).or_insert(1) <= 2)
}

pub(super) fn read(table: &'static str, line: Piece, world: &mut World) {
    let mut split = cells::split(line, world);
    let chapter = table == "tokens"
        && split.cells.first().is_some_and(|cell| cell.piece.text.eq_ignore_ascii_case("chapter"));
    if chapter {
        split.cells.remove(0);
    }
    let record = row(if chapter { "chapters" } else { table }, line, &split, world);
    world.reading.records.extend(record);
}

pub(super) fn row(
    table: &'static str,
    line: Piece,
    split: &Cells,
    world: &mut World,
) -> Option<Record> {
    let cells = &split.cells[..];
    if cells.iter().all(|cell| cell.piece.is_empty()) {
        return None;
    }
    let first = cells[0].piece;
    let Some(id) = atoi(first.text.trim()).0 else {
        if first.text.contains(|c: char| c.is_ascii_digit()) && cells.len() > 1 {
            columns::whole("id", first, world);
        } else {
            let message = format!("a row starts with its number, not with `{}`", shown(line.text));
            world.report(
                STRAY_WORLD_LINE
                    .at(line.span, message)
                    .help("start a comment or a heading with `;`"),
            );
        }
        return None;
    };
    let mut keys: Vec<_> = columns::keys(world.fields(table)).collect();
    world.muted = split.swallowed;
    report_short(table, &keys, line, cells.len(), world);
    report_comment(&keys, split, world);
    let mut record = Record::new(table, id.to_string(), first.span);
    record.spans.extend(keys.iter().zip(cells).map(|(key, cell)| (key.name, cell.piece.span)));
    let what = format!("a row of {}", table.to_uppercase());
    match table {
        "spells" | "monsters" if id == 0 => scaling(&keys, cells, &mut record, world),
        "groups" if id == 0 => {
            let switch =
                cells.get(1).map_or(0, |cell| columns::whole("all_appear", cell.piece, world));
            let fields = Fields::new().with("id", 0).with("members", Value::List(Vec::new()));
            record.fields = fields.with("all_appear", switch != 0);
        }
        "themes" => theme(&keys, cells, &mut record, world),
        _ => {
            if table == "items"
                && cells.get(2).is_some_and(|class| atoi(class.piece.text).0 == Some(PAGE))
            {
                let sound = keys.iter_mut().filter(|key| key.name == "sound");
                sound.for_each(|key| *key = Key::of(world.fields(table), "page"));
            }
            record.fields =
                columns::read(keys.into_iter(), &what, cells, Place::Table, &mut record, world);
            across_columns(&mut record, cells, world);
        }
    }
    world.muted = false;
    Some(record)
}

fn report_short(table: &str, keys: &[Key], line: Piece, count: usize, world: &mut World) {
    let needed = keys.iter().filter(|key| key.field.required).count();
    // A row that ends in a comma has one more column, which is empty.
    if count + usize::from(line.text.ends_with(',')) >= needed {
        return;
    }
    let noun = a(world.context.schema.noun(table));
    let message = format!("this row has {}, and {noun} needs {needed}", plural(count, "column"));
    let help = if line.first_word().0.text.contains(';') {
        "a spreadsheet may have put `;` between the columns: the game needs commas".into()
    } else {
        format!("it ends before `{}`; an empty column still needs its comma", keys[count].name)
    };
    world.report(SHORT_ROW.at(line.span, message).help(help));
    // Which column is lacking cannot be told, so what the others seem to hold means nothing.
    world.muted = true;
}

/// The game knows no comment after a row: it reads the words as further columns.
fn report_comment(keys: &[Key], split: &Cells, world: &mut World) {
    let words = split.comment.iter().flat_map(|it| it.words(|c| c == ',' || c.is_whitespace()));
    for (key, word) in keys.iter().skip(split.cells.len()).zip(words) {
        if matches!(key.field.ty, Type::Int | Type::Ref | Type::Group)
            && let Some(number) = atoi(word.text).0.filter(|number| *number != 0)
        {
            let message = format!("the game reads the {number} in this comment as `{}`", key.name);
            let help = "only a line that starts with `;` is a comment: move it to its own line";
            world.report(MISREAD_NUMBER.at(word.span, message).help(help));
        }
    }
}

/// Row 0 holds percentages, so it names nothing and has no ranges.
fn scaling(keys: &[Key], cells: &[Cell], record: &mut Record, world: &mut World) {
    for (at, &key) in keys.iter().enumerate().filter(|(_, key)| key.field.ty != Type::File) {
        let given = cells.get(at).and_then(|cell| {
            if key.field.ty == Type::Int {
                return Some(columns::whole(key.name, cell.piece, world).into());
            }
            let muted = std::mem::replace(&mut world.muted, true);
            let value = columns::value(key, cell.piece, Place::Table, record, world);
            world.muted = muted;
            value
        });
        record.fields.insert(key.name, given.or_else(|| columns::default(key)));
    }
    record.references.clear();
    record.fields.insert("scaling", true);
}

fn theme(keys: &[Key], cells: &[Cell], record: &mut Record, world: &mut World) {
    let Some((shots_key, keys)) = keys.split_last() else { return };
    let (cells, shots) = cells.split_at(keys.len().min(cells.len()));
    record.fields =
        columns::read(keys.iter().copied(), "a theme", cells, Place::Table, record, world);
    let shots = shots.iter().filter(|cell| !cell.piece.is_empty()).filter_map(|cell| {
        let Some((seconds, sound)) = cell.piece.split_once('=') else {
            let message =
                format!("`{}` is not of the form `seconds=sound`", shown(cell.piece.text));
            world.report(UNKNOWN_VALUE.at(cell.piece.span, message));
            return None;
        };
        let parts = columns::keys(&shots_key.field.fields).zip([seconds, sound]);
        let parts = parts
            .map(|(key, part)| (key.name, columns::value(key, part, Place::Table, record, world)));
        Some(Fields::from_iter(parts))
    });
    let shots: Value = shots.collect();
    record.fields.insert(shots_key.name, shots);
}

/// A part of a dotted column.
pub(super) fn part(record: &Record, column: &str, part: &str) -> i64 {
    record.fields.get(column).and_then(|group| group.get(part)?.as_int()).unwrap_or(0)
}

fn across_columns(record: &mut Record, cells: &[Cell], world: &mut World) {
    match record.table {
        "items" => item(record, world),
        "maps" => maps::check_root(record, world),
        "trophies" => art::trophy(record, world),
        "spells" => {
            let (target, at) = (part(record, "damage", "target"), record.span_of("damage"));
            match part(record, "damage", "amount") {
                SUMMON_MONSTER => world.refer(record, "monsters", target, at),
                SUMMON_ITEM => world.refer(record, "items", target, at),
                _ => {}
            }
            if record.int("element") == Some(HEALING) && part(record, "damage", "amount") == 0 {
                let finding =
                    HEALS_NOTHING.at(at, "this healing spell has damage 0, so it heals nothing");
                world.report(finding.help("healing is never automatic: give the amount"));
            }
            let level = part(record, "needs", "level");
            if level >= 0 && !matches!(level, 0..=9 | 100..=109) {
                let message =
                    format!("a spell's level is 0 to 9, plus 100 to hit every target, not {level}");
                world.report(OUT_OF_RANGE.at(record.span_of("needs"), message));
            }
            art::spell(record, world);
            record.fields.insert("scaling", false);
        }
        "monsters" => {
            if let Some(ai) = cells.iter().find(|cell| cell.piece.span == record.span_of("ai")) {
                spells_of_ai(ai.piece, record, world);
            }
            art::monster(record, world);
            record.fields.insert("scaling", false);
        }
        "chapters" if record.int("first_token") > record.int("last_token") => {
            let message = "this chapter's first token comes after its last, so it holds none";
            world.report(OUT_OF_RANGE.at(record.span_of("first_token"), message));
        }
        _ => {}
    }
}

fn item(record: &mut Record, world: &mut World) {
    let (class, at) = (part(record, "class", "id"), record.span_of("class"));
    let target = part(record, "class", "target");
    match (class, part(record, "class", "mode")) {
        (TRAVEL, 0) if target != 0 || part(record, "class", "link") != 0 => {
            world.refer(record, "maps", target, at);
            world.use_link(target, part(record, "class", "link"), at);
        }
        (TRAVEL, 1) => world.refer(record, "scenes", target, at),
        (PET, _) => {
            let (monster, at) = (part(record, "picture", "image"), record.span_of("picture"));
            world.refer(record, "monsters", monster, at);
        }
        _ => {}
    }
    if let Some(form) = item_class(class, at, world) {
        art::item(form.kind.as_deref(), record, world);
    }
}

/// Reports a class that is none.
pub(super) fn item_class(class: i64, at: Span, world: &mut World) -> Option<&'static Form> {
    let form = world.vocabulary("item_classes").forms.get(&class.to_string());
    if form.is_none() {
        let finding = UNKNOWN_VALUE.at(at, format!("{class} is no item class"));
        world.report(finding.help("the classes are 0 to 5, 10 to 23, 100 to 105, 200 and 201"));
    }
    form
}

/// `use #53, 54, 0` lists spells, with 0 for a plain attack.
fn spells_of_ai(ai: Piece, record: &mut Record, world: &mut World) {
    let (verb, rest) = ai.first_word();
    let Some(list) = rest.strip_prefix("#").filter(|_| verb.text.eq_ignore_ascii_case("use"))
    else {
        return;
    };
    let words = list.words(|c| c == ',' || c == '#' || c.is_whitespace());
    for (spell, at) in words.map_while(|word| Some((word.text.parse().ok()?, word.span))) {
        if spell > 0 {
            world.refer(record, "spells", spell, at);
        }
    }
}

/// Without any row, the game uses its own names.
pub(super) fn check_elements(world: &mut World) {
    let Some(at) = world.records("elements").next().map(|row| row.span) else { return };
    let ids: Vec<_> = world.records("elements").filter_map(|row| row.int("id")).collect();
    let missing =
        one_of((0..ELEMENTS).filter(|id| !ids.contains(id) && !world.may_exist("elements", *id)));
    if !missing.is_empty() {
        let message =
            format!("the game needs the eight elements 0 to 7, and there is no {missing}");
        world.report(MISSING_ELEMENTS.at(at, message).help("add a row for each"));
    }
}
