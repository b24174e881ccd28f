//! The small languages inside a column: conditions, objects, fighters, jumps and trophy lists.

use std::collections::BTreeSet;

use modpacker_format::{Fields, Value};
use modpacker_schemas::{Form, Severity, Vocabulary};

use super::cells::{self, outside_cookies};
use super::columns::{self, Place, atoi, unknown, whole};
use super::prefixes::is_dynamic;
use super::rules::BAD_QUEST_CODE;
use super::world::World;
use crate::shared::rules::{OUT_OF_RANGE, UNKNOWN_ID};
use crate::shared::{Piece, Record, fold, shown, spelling};

/// Reads the value of the `data` field `name`.
pub(super) fn read(
    name: &str,
    written: Piece,
    record: &mut Record,
    world: &mut World,
) -> Option<Value> {
    match name {
        "condition" | "qualify" => Some(condition(written, record, world)),
        "target" => Some(target(written, record, world).into()),
        "choices" => choice(written, record, world),
        "monsters" => Some(fighter(written, record, world)),
        "dropped_by" => Some(droppers(written, record, world)),
        "trophies" => Some(trophies(written, record, world)),
        _ => object(written, record, world),
    }
}

fn bad(written: Piece, what: &str, help: &str, world: &mut World) {
    let finding = spelling::typography(written).unwrap_or_else(|| {
        BAD_QUEST_CODE.at(written.span, format!("`{}` {what}", shown(written.text))).help(help)
    });
    world.report(finding);
    world.misreadings += 1;
}

/// The form that is called `word`, or has that alias, with its own name.
pub(super) fn form(
    vocabulary: &'static Vocabulary,
    word: &str,
) -> Option<(&'static str, &'static Form)> {
    let word = word.to_ascii_uppercase();
    let by_alias = || vocabulary.forms.iter().find(|(_, form)| form.aliases.contains(&word));
    let (name, form) = vocabulary.forms.get_key_value(&word).or_else(by_alias)?;
    Some((name, form))
}

/// Letters from `vocabulary` and their dotted numbers, such as `Z12.5`.
fn lettered(
    vocabulary: &str,
    written: Piece,
    record: &mut Record,
    world: &mut World,
) -> Option<Fields> {
    let (letters, numbers) = match written.text.as_bytes() {
        [b'Q' | b'q', ..] => written.split_at(1),
        [b'#', rest @ ..] if !rest.starts_with(b"<") => written.split_at(1),
        _ => written.until(|c| !c.is_ascii_alphabetic()),
    };
    let Some((code, form)) = form(world.vocabulary(vocabulary), letters.text) else {
        return is_dynamic(written.text).then(|| Fields::new().with("dynamic", written.text));
    };
    if numbers.is_empty() && form.fields.values().any(|field| field.required) {
        return None;
    }
    let fields = columns::dotted(&form.fields, code, numbers, Place::Script, record, world);
    if let Some(class) = fields.get("class").and_then(Value::as_int).filter(|_| !world.muted) {
        world.class_uses.push((class, numbers.span));
    }
    Some(fields.with("code", code))
}

/// A list of alternatives, each a list of tests that must all hold.
fn condition(written: Piece, record: &mut Record, world: &mut World) -> Value {
    let alternatives = cells::parts(written, '|').map(|all| {
        let mut outside = outside_cookies();
        let signs = all.text.char_indices().filter(|&(_, c)| outside(c) && matches!(c, '+' | '-'));
        let cuts: Vec<_> =
            [0].into_iter().chain(signs.map(|it| it.0)).chain([all.text.len()]).collect();
        let tests = cuts.windows(2).filter_map(|cut| {
            let term = all.part(&all.text[cut[0]..cut[1]]);
            let test = term.part(term.text.trim_start_matches(['+', '-'])).trim();
            if test.is_empty() {
                return None;
            }
            let fields = lettered("conditions", test, record, world).unwrap_or_else(|| {
                bad(
                    test,
                    "is no test that the game knows",
                    "a test is a letter and a number, such as `T12` or `V30`",
                    world,
                );
                Fields::new().with("unknown", test.text)
            });
            Some(fields.with("not", term.text.starts_with('-')))
        });
        Value::from_iter(tests)
    });
    alternatives.collect()
}

fn object(written: Piece, record: &mut Record, world: &mut World) -> Option<Value> {
    let (first, more) = written.until(|c| c == '+' || c == ',');
    if !more.is_empty() {
        bad(written, "names more than one object", "the game hands over only the first", world);
    }
    let object = lettered("objects", first, record, world);
    if object.is_none() && more.is_empty() {
        let help = "write a letter and a number: I item, S spell, T \
             token, Z trophy, G gold, H health, M magic";
        bad(written, "is nothing that can be given or taken", help, world);
    }
    object.map(Value::from)
}

/// Taking away what no longer exists is how a world tidies up its old heroes.
pub(super) fn excuse_taking(record: &mut Record, from: usize) {
    for reference in &mut record.references[from..] {
        reference.severity = Some(Severity::Note);
        reference.help =
            Some("only taking it away is harmless: that clears up after an older version");
    }
}

/// The scene and the label of `47@name`, `@name`, `name` or `47`. Either may be empty.
pub(super) fn scene_and_label(written: Piece) -> (Piece, Piece) {
    written.split_once('@').unwrap_or_else(|| match atoi(written.text) {
        (Some(_), "") => written.split_at(written.text.len()),
        _ => written.split_at(0),
    })
}

fn target(written: Piece, record: &mut Record, world: &mut World) -> Fields {
    let (scene, label) = scene_and_label(written);
    let mut target = Fields::new();
    if is_dynamic(scene.text) {
        target.insert("scene", unknown(scene));
    } else if !scene.is_empty() {
        target.insert("scene", named("scenes", scene, record, world));
    }
    if is_dynamic(label.text) {
        target.insert("label", unknown(label));
    } else if !label.is_empty() {
        target.insert("label", fold(label.text));
    }
    target
}

/// The text and the target of `text=@label`.
pub(super) fn text_and_target(choice: Piece) -> Option<(Piece, Piece)> {
    let (text, target) = choice.text.rsplit_once('=')?;
    Some((choice.part(text).trim(), choice.part(target).first_word().0))
}

fn choice(written: Piece, record: &mut Record, world: &mut World) -> Option<Value> {
    match text_and_target(written).filter(|(_, target)| !target.is_empty()) {
        Some((text, to)) => Some(
            Fields::new().with("text", text.text).with("target", target(to, record, world)).into(),
        ),
        None if is_dynamic(written.text) => Some(unknown(written)),
        None => {
            bad(
                written,
                "is a choice that leads nowhere",
                "write `\"text=@label\"`, with the quotes",
                world,
            );
            None
        }
    }
}

/// The number of a row of `table`.
fn named(table: &str, written: Piece, record: &mut Record, world: &mut World) -> i64 {
    let id = whole(world.context.schema.noun(table), written, world);
    if atoi(written.text).0.is_some() && (id != 0 || table == "scenes") {
        world.refer(record, table, id, written.span);
    }
    id
}

fn fighter(written: Piece, record: &mut Record, world: &mut World) -> Value {
    if written.text == "*" {
        return Fields::new().with("local", true).into();
    }
    let mut fighter = Fields::new().with("ally", written.text.starts_with('-'));
    let unsigned = written.part(written.text.trim_start_matches(['-', '+']));
    for (name, part) in ["monster", "x", "y"].into_iter().zip(cells::parts(unsigned, '.')) {
        fighter.insert(
            name,
            match name {
                _ if is_dynamic(part.text) => unknown(part),
                "monster" => named("monsters", part, record, world).into(),
                _ => whole(name, part, world).into(),
            },
        );
    }
    fighter.into()
}

/// `3.7-9`.
fn droppers(written: Piece, record: &mut Record, world: &mut World) -> Value {
    const MOST: usize = 10;
    /// Monsters of one range that are linked to the trophy, which bounds the work.
    const LINKED: usize = 64;
    let entries: Vec<_> =
        cells::parts(written, '.').filter(|it| !it.text.trim_matches('0').is_empty()).collect();
    if let Some(extra) = entries.get(MOST) {
        let message = format!("`dropped_by` takes at most {MOST} entries, not {}", entries.len());
        world.report(
            OUT_OF_RANGE.at(extra.span, message).help("a range, such as `7-9`, counts as one"),
        );
    }
    let ranges = entries.into_iter().take(MOST).map(|entry| {
        let Some((min, max)) = entry.split_once('-') else {
            let id = named("monsters", entry, record, world);
            return (id, id);
        };
        let (min, max) = (whole("monster", min, world), whole("monster", max, world));
        if min > max {
            let message = format!("the range `{}` runs backwards", shown(entry.text));
            world.report(
                OUT_OF_RANGE.at(entry.span, message).help("write the smaller number first"),
            );
        }
        world
            .monster_ranges
            .extend((min <= max && !world.muted).then_some((min..=max, entry.span)));
        (min..=max).take(LINKED).for_each(|id| world.mention(record, "monsters", id, entry.span));
        (min, max)
    });
    ranges.map(|(min, max)| Fields::new().with("min", min).with("max", max)).collect()
}

/// A range may have gaps, but one that holds no monster at all never drops its trophy.
pub(super) fn check_ranges(world: &mut World) {
    let monsters: BTreeSet<_> = world.records("monsters").filter_map(|row| row.int("id")).collect();
    for (range, at) in std::mem::take(&mut world.monster_ranges) {
        let (first, last) = (*range.start(), *range.end());
        if monsters.range(range).next().is_none() && !world.may_exist("monsters", first) {
            world.report(
                UNKNOWN_ID.at(at, format!("no monster has a number from {first} to {last}")),
            );
        }
    }
}

/// `3x12, 1x40`.
fn trophies(written: Piece, record: &mut Record, world: &mut World) -> Value {
    let entries = written.words(|c| c == ',').map(Piece::trim).filter(|entry| !entry.is_empty());
    let entries = entries.filter_map(|entry| {
        let Some((count, trophy)) = entry.split_once('x').or_else(|| entry.split_once('X')) else {
            bad(
                entry,
                "has no count, so the game skips it",
                "write the count, `x` and the trophy, such as `1x12`",
                world,
            );
            return None;
        };
        let wanted = Fields::new().with("count", whole("count", count, world));
        Some(wanted.with("trophy", named("trophies", trophy, record, world)))
    });
    entries.collect()
}
