//! The rows of the tables, and what their columns mean together.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use modpacker_core::rules::{IGNORED_FIELD, OUT_OF_RANGE, UNKNOWN_ID, UNKNOWN_VALUE};
use modpacker_core::scalar::atoi;
use modpacker_core::schema::{Form, Role, Severity, TypeName};
use modpacker_core::{
    Finding, Occurrence, Piece, Record, Span, Spelling, one_of, plural, shown, with_article,
};
use modpacker_format::{Fields, Value};

use super::art::{self, part};
use super::cells::{self, Cell, Cells};
use super::columns::{self, Columns};
use super::line::ScriptLine;
use super::maps;
use super::reader::{Checkpoint, DeferredCheck, Reader};
use super::rules::{HEALS_NOTHING, MISREAD_NUMBER, MISSING_ELEMENTS, SHORT_ROW, STRAY_WORLD_LINE};
use super::scalars::{self, ValueContext, whole};
use super::syntax::Group;
use super::world::World;
use crate::aliases::Key;

const TRAVEL: i64 = 4;
pub(super) const PET: i64 = 200;
const PAGE: i64 = 201;
const HEALING: i64 = 0;
const ELEMENTS: i64 = 8;
const SUMMON_MONSTER: i64 = -203;
const SUMMON_ITEM: i64 = -300;

/// A row that is pasted twice is a duplicate. Further copies tell nothing new.
pub(super) fn at_most_twice<'a>(lines: &[ScriptLine<'a>]) -> impl Iterator<Item = ScriptLine<'a>> {
    let mut counts = HashMap::default();
    lines
        .iter()
        .copied()
        .filter(move |line| *counts.entry(line.span).and_modify(|n| *n += 1).or_insert(1) <= 2)
}

/// The record that a line of the section `table` gives.
pub(super) fn read(table: &'static str, line: ScriptLine, world: &mut World) -> Option<Record> {
    let parse_row = |line| {
        let (mut record, notes) = Reader::run(world.context, |reader| parse(table, line, reader));
        // Later steps add to the rows of these two.
        if let Some(record) = &mut record
            && world.context.folder.is_live()
            && !matches!(table, "maps" | "levels")
        {
            record.freeze();
        }
        (record, notes)
    };
    let (record, notes) = if let Some((record, notes)) = line.kept_parse(table, parse_row) {
        (record.clone(), Cow::Borrowed(notes))
    } else {
        let (record, notes) = parse_row(*line);
        (record, Cow::Owned(notes))
    };
    world.take_faults(&notes);
    let mut record = record?;
    world.take_names(&notes, &mut record);
    Some(record)
}

fn parse(mut table: &'static str, line: Piece, reader: &mut Reader) -> Option<Record> {
    let mut split = cells::split(line, &mut reader.notes.findings);
    if table == "tokens"
        && split.cells.first().is_some_and(|cell| cell.piece.text.eq_ignore_ascii_case("chapter"))
    {
        split.cells.remove(0);
        table = "chapters";
    }

    let cells = &split.cells[..];
    if cells.iter().all(|cell| cell.piece.is_empty()) {
        return None;
    }
    let first = cells[0].piece;
    let Some(id) = atoi(first.text.trim()).0 else {
        if first.text.contains(|c: char| c.is_ascii_digit()) && cells.len() > 1 {
            whole("id", first, reader);
            let misread = reader.notes.findings.pop();
            reader.report(misread.map(|finding| finding.may_lose_record(&[table])));
        } else {
            let message = format!("a row starts with its number, not with `{}`", shown(line.text));
            reader.report(
                STRAY_WORLD_LINE
                    .at(line.span, message)
                    .help("start a comment or a heading with `;`")
                    .may_lose_record(&[table]),
            );
        }
        return None;
    };
    let mut keys: Vec<_> = Key::all(reader.fields(table)).collect();
    // In a short row, which column is lacking cannot be told.
    let shift = if split.swallowed {
        Some(reader.mark())
    } else {
        reader.shift(too_short(table, &keys, line, cells.len(), reader))
    };
    report_comment(&keys, &split, reader);

    let mut record = Record::new(table, id.to_string(), first.span);
    record.spans.extend(keys.iter().zip(cells).map(|(key, cell)| (key.name, cell.piece.span)));
    let later_shift = match table {
        "spells" | "monsters" if id == 0 => {
            scaling(&keys, cells, &mut record, reader);
            None
        }
        "groups" if id == 0 => {
            let switch = cells.get(1).map_or(0, |cell| whole("all_appear", cell.piece, reader));
            let fields = Fields::new().with("id", 0).with("members", Value::List(Vec::new()));
            record.fields = fields.with("all_appear", switch != 0);
            None
        }
        "themes" => theme(&keys, cells, &mut record, reader),
        _ => {
            if table == "items"
                && cells.get(2).is_some_and(|class| atoi(class.piece.text).0 == Some(PAGE))
            {
                let sound = keys.iter_mut().filter(|key| key.name == "sound");
                sound.for_each(|key| *key = Key::of(reader.fields(table), "page"));
            }
            let what = &format!("a row of {}", table.to_uppercase());
            let (values, shift) =
                Columns { keys: &keys, what, setting: ValueContext::Table, at: first.span }
                    .read(cells, reader);
            record.fields = values.fields();
            across_columns(&mut record, &values, cells, reader);
            shift
        }
    };
    reader.doubt(shift.or(later_shift));
    Some(record)
}

fn too_short(
    table: &str,
    keys: &[Key],
    line: Piece,
    count: usize,
    reader: &Reader,
) -> Option<Finding> {
    let needed = keys.iter().filter(|key| key.field.required).count();
    // A row that ends in a comma has one more column, which is empty.
    if count + usize::from(line.text.ends_with(',')) >= needed {
        return None;
    }

    let noun = with_article(reader.context.schema.noun(table));
    let message = format!("this row has {}, and {noun} needs {needed}", plural(count, "column"));
    let help = if line.first_word().0.text.contains(';') {
        "a spreadsheet may have put `;` between the columns: the game needs commas".into()
    } else {
        format!("it ends before `{}`; an empty column still needs its comma", keys[count].name)
    };
    Some(SHORT_ROW.at(line.span, message).help(help))
}

/// The game knows no comment after a row: it reads the words as further columns.
fn report_comment(keys: &[Key], split: &Cells, reader: &mut Reader) {
    let words = split.comment.iter().flat_map(|it| it.words(|c| c == ',' || c.is_whitespace()));
    for (key, word) in keys.iter().skip(split.cells.len()).zip(words) {
        if matches!(key.field.type_name(), TypeName::Int | TypeName::Ref | TypeName::Group)
            && let Some(number) = atoi(word.text).0.filter(|number| *number != 0)
        {
            let message = format!("the game reads the {number} in this comment as `{}`", key.name);
            let help = "only a line that starts with `;` is a comment: move it to its own line";
            reader.report(MISREAD_NUMBER.at(word.span, message).help(help));
        }
    }
}

/// Row 0 holds percentages, so it names nothing and has no ranges.
fn scaling(keys: &[Key], cells: &[Cell], record: &mut Record, reader: &mut Reader) {
    for (at, &key) in
        keys.iter().enumerate().filter(|(_, key)| key.field.type_name() != TypeName::File)
    {
        let given = cells.get(at).and_then(|cell| {
            if key.field.type_name() == TypeName::Int {
                return Some(whole(key.name, cell.piece, reader).into());
            }
            let (node, _) = Reader::run(reader.context, |unheard| {
                columns::value(key, cell.piece, ValueContext::Table, unheard)
            });
            node.map(|node| node.value())
        });
        record.fields.insert(key.name, given.or_else(|| key.field.default_or_zero()));
    }
    record.fields.insert("scaling", true);
}

fn theme(
    keys: &[Key],
    cells: &[Cell],
    record: &mut Record,
    reader: &mut Reader,
) -> Option<Checkpoint> {
    let (shots_key, keys) = keys.split_last()?;
    let (cells, shots) = cells.split_at(keys.len().min(cells.len()));
    let (values, shift) =
        Columns { keys, what: "a theme", setting: ValueContext::Table, at: record.span }
            .read(cells, reader);
    let shots = shots.iter().filter(|cell| !cell.piece.is_empty()).filter_map(|cell| {
        let Some((seconds, sound)) = cell.piece.split_once('=') else {
            let message =
                format!("`{}` is not of the form `seconds=sound`", shown(cell.piece.text));
            reader.report(UNKNOWN_VALUE.at(cell.piece.span, message));
            return None;
        };
        let parts = Key::all(shots_key.field.fields()).zip([seconds, sound]);
        let parts = parts.map(|(key, part)| {
            (key.name, scalars::read(key, part, ValueContext::Table, reader).map(|it| it.value()))
        });
        Some(Fields::from_iter(parts))
    });
    record.fields = values.fields().with(shots_key.name, shots.collect::<Value>());
    shift
}

/// Notes that a part of a dotted column names a row of `table`, which only its other parts tell.
fn refer(table: &str, [column, name]: [&str; 2], role: Role, values: &Group, reader: &mut Reader) {
    let Some(column) = values.get(column) else { return };
    let part = column.part(name);
    let (id, at) = (part.and_then(|it| it.int()).unwrap_or(0), part.unwrap_or(column).span);
    reader.refer(table, id, at).role = role;
}

fn across_columns(record: &mut Record, values: &Group, cells: &[Cell], reader: &mut Reader) {
    match record.table {
        "items" => item(record, values, reader),
        "maps" => maps::check_root(record, reader),
        "trophies" => art::trophy(record, reader),
        "spells" => spell(record, values, reader),
        "monsters" => {
            if let Some(ai) = cells.iter().find(|cell| cell.piece.span == record.span_of("ai")) {
                spells_of_ai(ai.piece, reader);
            }
            art::monster(record, reader);
            record.fields.insert("scaling", false);
        }
        "chapters" => chapter(record, reader),
        _ => {}
    }
}

fn spell(record: &mut Record, values: &Group, reader: &mut Reader) {
    let amount = part(record, "damage", "amount");
    match amount {
        SUMMON_MONSTER => refer("monsters", ["damage", "target"], Role::Fight, values, reader),
        SUMMON_ITEM => refer("items", ["damage", "target"], Role::Gives, values, reader),
        _ => {}
    }
    if record.int("element") == Some(HEALING) && amount == 0 {
        let message = "this healing spell has damage 0, so it heals nothing";
        let finding = HEALS_NOTHING.at(record.span_of("damage"), message);
        reader.report(finding.help("healing is never automatic: give the amount"));
    }

    let level = part(record, "needs", "level");
    if level >= 0 && !matches!(level, 0..=9 | 100..=109) {
        let message =
            format!("a spell's level is 0 to 9, plus 100 to hit every target, not {level}");
        reader.report(OUT_OF_RANGE.at(record.span_of("needs"), message));
    }
    art::spell(record, reader);
    record.fields.insert("scaling", false);
}

fn chapter(record: &Record, reader: &mut Reader) {
    // The two numbers bound a range of the diary, and stay if a token gets another.
    for token in &mut reader.notes.references {
        token.spelling = None;
    }

    let [first, last] = ["first_token", "last_token"];
    if let Some((min, max)) = record.int(first).zip(record.int(last)) {
        let at = record.span_of(first).to(record.span_of(last));
        let range = Occurrence::new("tokens", "", at, Role::Mentions);
        reader.notes.occurrences.push(range.spelt(Spelling::range(min, max)));
    }
    if record.int(first) > record.int(last) {
        let message = "this chapter's first token comes after its last, so it holds none";
        reader.report(OUT_OF_RANGE.at(record.span_of(first), message));
    }
}

fn item(record: &mut Record, values: &Group, reader: &mut Reader) {
    let (class, at) = (part(record, "class", "id"), record.span_of("class"));
    let (map, link) = (part(record, "class", "target"), part(record, "class", "link"));
    match (class, part(record, "class", "mode")) {
        (TRAVEL, 0) if map != 0 || link != 0 => {
            refer("maps", ["class", "target"], Role::Goto, values, reader);
            reader.check_later(DeferredCheck::Link { map, link, at });
        }
        (TRAVEL, 1) => refer("scenes", ["class", "target"], Role::Goto, values, reader),
        (PET, _) => refer("monsters", ["picture", "image"], Role::Mentions, values, reader),
        _ => {}
    }

    let travel = ["mode", "target", "link", "drop_in"];
    if class != TRAVEL && travel.into_iter().any(|name| part(record, "class", name) != 0) {
        let message = format!("only a travel item, of class {TRAVEL}, has parts after its class");
        reader.report(IGNORED_FIELD.at(at, message).severity(Severity::Note));
    }
    if let Some(form) = item_class(class, at, reader) {
        art::item(form.kind.as_deref(), record, reader);
    }
}

/// Reports a class that is none.
pub(super) fn item_class(class: i64, at: Span, reader: &mut Reader) -> Option<&'static Form> {
    let form = reader.vocabulary("item_classes").forms.get(&class.to_string());
    if form.is_none() {
        let finding = UNKNOWN_VALUE.at(at, format!("{class} is not an item class"));
        reader.report(finding.help("the classes are 0 to 5, 10 to 23, 100 to 105, 200 and 201"));
    }
    form
}

/// `use #53, 54, 0` lists spells, with 0 for a plain attack.
fn spells_of_ai(ai: Piece, reader: &mut Reader) {
    let (verb, rest) = ai.first_word();
    if !verb.text.eq_ignore_ascii_case("use") {
        return;
    }
    let Some(list) = rest.strip_prefix("#") else { return };

    let words = list.words(|c| c == ',' || c == '#' || c.is_whitespace());
    for (spell, at) in words.map_while(|word| Some((word.text.parse().ok()?, word.span))) {
        if spell > 0 {
            reader.refer("spells", spell, at);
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
        let finding = MISSING_ELEMENTS.at(at, message).about_unknown("elements", &missing, None);
        world.report(finding.help("add a row for each"));
    }
}

/// A range may have gaps, but one that holds no monster at all never drops its trophy.
pub(super) fn check_monster_ranges(world: &mut World) {
    let monsters: BTreeSet<_> = world.records("monsters").filter_map(|row| row.int("id")).collect();
    let mut findings = Vec::new();
    for check in &world.checks {
        let DeferredCheck::Monsters(range, at) = check else { continue };
        let (first, last) = (*range.start(), *range.end());
        if monsters.range(range.clone()).next().is_none() && !world.may_exist("monsters", first) {
            let finding =
                UNKNOWN_ID.at(*at, format!("no monster has a number from {first} to {last}"));
            findings.push(finding.about_unknown("monsters", &first.to_string(), None));
        }
    }
    world.reading.findings.extend(findings);
}
