//! `+LEVELS`: numbered rows for each class, with keyword rows among them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use modpacker_core::rules::{OUT_OF_RANGE, REPEATED_FIELD, UNKNOWN_FIELD, UNKNOWN_ID};
use modpacker_core::schema::{Role, Severity, TypeName};
use modpacker_core::{Piece, Record, Spelling, nearest, shown};
use modpacker_format::{Fields, Value};

use super::columns::Columns;
use super::line::ScriptLine;
use super::reader::{DeferredCheck, Reader};
use super::rules::CLASS_ROWS;
use super::scalars::ValueContext;
use super::syntax::ValueNode;
use super::world::World;
use super::{cells, rows, texts};
use crate::aliases::Key;

/// A class is the number of its level 0 row, divided by this.
pub(super) const PER_CLASS: i64 = 100;

pub(super) fn read(lines: &[ScriptLine], world: &mut World) {
    let mut noted = HashSet::default();
    let mut records: Vec<Record> = Vec::new();
    let mut class_row = None;
    // The first of each run of keywords that are out of place, by the number of rows above it.
    let mut misplaced = BTreeMap::new();
    for line in rows::at_most_twice(lines) {
        let (word, rest) = line.until(|c| c == ',' || c.is_whitespace());
        if !word.is_empty() && word.text.chars().all(|c| c.is_alphabetic() || c == '_') {
            let Some(key) = keyword(word, world) else { continue };
            let in_place = class_row.is_some_and(|at| at + 1 == records.len());
            if !in_place {
                misplaced.entry(records.len()).or_insert(word);
            }
            if let Some(at) = class_row {
                let rest = rest.trim();
                let rest = rest.strip_prefix(",").unwrap_or(rest).trim();
                let value =
                    world.read(&mut records[at], |reader| keyword_value(key, word, rest, reader));
                report_too_few(key, word, &value, &mut noted, world);
                store(key, word, value, &mut records[at], world);
            }
        } else if let Some(mut record) = rows::read("levels", line, world) {
            let id = record.int("id").unwrap_or(0);
            record.fields.insert("class", id / PER_CLASS);
            record.fields.insert("level", id % PER_CLASS);
            if id % PER_CLASS == 0 {
                record.fields.insert("keywords", Fields::new());
                class_row = Some(records.len());
            }
            if let Some(hand) = record.int("hand").filter(|hand| *hand > 0) {
                let at = record.span_of("hand");
                world.read(&mut record, |reader| {
                    reader.mention("hands", hand - 1, at).spelling = Some(Spelling::Derived)
                });
            }
            records.push(record);
        }
    }
    check_classes(&records, misplaced, world);
    world.reading.records.extend(records);
}

fn keyword(word: Piece, world: &mut World) -> Option<Key> {
    let keys = Key::all(world.fields("levels")["keywords"].fields());
    let key = keys.clone().find(|key| key.name.eq_ignore_ascii_case(word.text));
    if key.is_none() {
        let meant = nearest(word.text, keys.map(|key| key.name)).map(str::to_uppercase);
        let message = format!("`{}` is not a keyword of a class", shown(word.text));
        world.report(UNKNOWN_FIELD.at(word.span, message).suggest(meant.as_deref()));
    }
    key
}

fn keyword_value(key: Key, word: Piece, rest: Piece, reader: &mut Reader) -> Value {
    match key.field.type_name() {
        TypeName::Bool => true.into(),
        TypeName::Text => {
            let inside = rest.strip_prefix("\"").map(|text| text.until(|c| c == '"').0);
            let embed = if inside.is_some() { texts::in_quotes } else { texts::to_end_of_line };
            reader.value_text(key, inside.unwrap_or(rest), embed);
            inside.unwrap_or(rest).text.into()
        }
        _ => {
            let cells = cells::split(rest, &mut reader.notes.findings).cells;
            let columns = Columns {
                keys: &[key],
                what: word.text,
                setting: ValueContext::Table,
                at: word.span,
            };
            let (values, shift) = columns.read(&cells, reader);
            if let Some(start) = values.get("start_location") {
                start_location(start, reader);
            }
            reader.doubt(shift);
            values.get(key.name).map(ValueNode::value).unwrap_or_default()
        }
    }
}

fn store(key: Key, word: Piece, value: Value, class: &mut Record, world: &mut World) {
    if let Some(Value::Map(keywords)) = class.fields.get_mut("keywords") {
        if keywords.get(key.name).is_some_and(|earlier| *earlier != value) {
            world.report(
                REPEATED_FIELD.at(word.span, format!("this class is given `{}` twice", word.text)),
            );
        }
        keywords.insert(key.name, value);
    }
}

/// The keywords that are `noted` have had the note which is given once for each.
fn report_too_few(
    key: Key,
    word: Piece,
    value: &Value,
    noted: &mut HashSet<&'static str>,
    world: &mut World,
) {
    let (Some(least), Some(all), Some(given)) =
        (key.field.list().and_then(|list| list.min_len), key.field.exact_len(), value.as_list())
    else {
        return;
    };
    let message = format!("`{}` takes {all} values, and has {}", word.text, given.len());
    let finding = OUT_OF_RANGE.at(word.span, message).help(&key.field.doc);
    if given.len() < least {
        world
            .report(finding.help("add the others: the game may skip the line, or treat them as 0"));
    } else if given.len() < all && noted.insert(key.name) {
        let help = "a released world leaves out the last one too, so it is probably optional";
        world
            .report(finding.severity(Severity::Note).help(help).once_for(key.name, [].into_iter()));
    }
}

fn start_location(numbers: &ValueNode, reader: &mut Reader) {
    if let [first, second, ..] = numbers.items()
        && let (Some(map), Some(link)) = (first.int(), second.int())
    {
        reader.refer("maps", map, first.span).role = Role::Goto;
        reader.check_later(DeferredCheck::Link { map, link, at: second.span });
    }
}

fn check_classes(records: &[Record], mut misplaced: BTreeMap<usize, Piece>, world: &mut World) {
    let ids: HashSet<_> = records.iter().filter_map(|record| record.int("id")).collect();
    let mut reported = HashSet::default();
    for (position, record) in records.iter().enumerate() {
        let class = record.int("class").unwrap_or(0);
        if class > 0 && !ids.contains(&(class * PER_CLASS)) && reported.insert(class) {
            let message =
                format!("class {class} has levels, but no row {} to define it", class * PER_CLASS);
            world.report(CLASS_ROWS.at(record.span, message));
            // The keywords above it lack the same row.
            misplaced.remove(&position);
        } else if record.int("level") == Some(1) && record.text("name") == Some("") {
            let message = format!(
                "level 1 of class {class} has no name, and there is no earlier name to reuse"
            );
            world.report(CLASS_ROWS.at(record.span_of("name"), message));
        }
    }

    for word in misplaced.into_values() {
        let message = format!("`{}` does not follow a class's level 0 row", word.text);
        let help = "put a class's keywords between its rows of level 0 and level 1";
        world.report(CLASS_ROWS.at(word.span, message).help(help));
    }
}

/// Reports the conditions that test for a class which no row defines.
pub(super) fn check_class_uses(world: &mut World) {
    let classes: HashSet<_> = world.records("levels").filter_map(|row| row.int("class")).collect();
    for check in &world.checks {
        let DeferredCheck::Class(class, at) = *check else { continue };
        let row = class.saturating_mul(PER_CLASS);
        if class != 0 && !classes.contains(&class) && !world.may_exist("levels", row) {
            let message = format!("no class has the number {class}");
            world.reading.findings.push(UNKNOWN_ID.at(at, message));
        }
    }
}
