//! Turns columns, arguments and INI values into what the schema says that they are.

use modpacker_format::{Fields, Value};
use modpacker_schemas::{FieldSet, Type};

use super::cells::{self, Cell};
use super::prefixes::is_dynamic;
use super::rules::{MISREAD_NUMBER, SURPLUS_VALUES, UNQUOTED_COLUMN};
use super::world::World;
use super::{codes, files};
use crate::shared::rules::OUT_OF_RANGE;
use crate::shared::{Draft, Finding, Key, Piece, Record, Span, plural, shown, spelling};

/// Where a value stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// What is left out gets its default.
    Table,
    /// Cookies are replaced first, and what is left out stays out.
    Script,
}

/// The fields that are written, in their order.
pub(super) fn keys(fields: &'static FieldSet) -> impl Iterator<Item = Key> + Clone {
    fields.iter().filter(|(_, field)| !field.derived).map(|(name, field)| Key { name, field })
}

/// The number that C's `atoi` finds at the start of `text`, if any, and what it drops.
pub(super) fn atoi(text: &str) -> (Option<i64>, &str) {
    let sign = usize::from(text.starts_with(['-', '+']));
    let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
    if digits == 0 {
        return (None, text);
    }
    let (number, rest) = text.split_at(sign + digits);
    (Some(number.parse().unwrap_or(if text.starts_with('-') { -i64::MAX } else { i64::MAX })), rest)
}

/// Reads a whole number as the game does, and reports what that loses.
pub(super) fn whole(name: &str, written: Piece, world: &mut World) -> i64 {
    let written = written.trim();
    if let Some(finding) = spelling::typography(written) {
        world.report(finding);
        return atoi(&spelling::made_plain(written.text)).0.unwrap_or(0);
    }
    let (number, dropped) = atoi(written.text);
    let number = number.unwrap_or(0);
    if !dropped.strip_prefix('.').map_or(dropped, |it| it.trim_matches(['0', '.'])).is_empty() {
        misread(name, written, number, world);
    } else if i32::try_from(number).is_err() {
        let message = format!(
            "`{}` does not fit the game's numbers, which end at {}",
            shown(written.text),
            i32::MAX
        );
        world.report(OUT_OF_RANGE.at(written.span, message));
    }
    number
}

fn misread(name: &str, written: Piece, read: impl std::fmt::Display, world: &mut World) {
    let message =
        format!("`{name}` is a number, and the game reads `{}` as {read}", shown(written.text));
    world.misreadings += 1;
    let help = match written.text.contains(|c: char| c.is_ascii_digit()) {
        true => "only the leading digits count",
        false => {
            "if it belongs in another column, look before it for a \
             lost comma, or a text without double quotes"
        }
    };
    world.report(MISREAD_NUMBER.at(written.span, message).help(help));
}

fn fraction(name: &str, written: Piece, world: &mut World) -> f64 {
    let sign = usize::from(written.text.starts_with(['-', '+']));
    let mut dots = 0;
    let digits = written.text[sign..].bytes().take_while(|&byte| {
        dots += usize::from(byte == b'.');
        byte.is_ascii_digit() || byte == b'.' && dots == 1
    });
    let end = sign + digits.count();
    let number = written.text[..end].parse().ok().filter(|it: &f64| it.is_finite());
    if number.is_none() || end < written.text.len() {
        misread(name, written, number.unwrap_or(0.0), world);
    }
    number.unwrap_or(0.0)
}

/// What an argument is stored as where a cookie builds it.
pub(super) fn unknown(written: Piece) -> Value {
    Fields::new().with("dynamic", written.text).into()
}

/// Holds `value` against the range or the choices of its field.
fn checked(key: Key, value: Value, at: Span, world: &mut World) -> Value {
    let mut muted = None;
    let findings =
        if world.muted { muted.get_or_insert_default() } else { &mut world.reading.findings };
    Draft::group(&key.field.fields, "", at).check(key, value, at, findings)
}

/// What a table holds where `key` is empty or left out.
pub(super) fn default(key: Key) -> Option<Value> {
    key.field.default.clone().or_else(|| match key.field.ty {
        _ if key.field.list => Some(Value::List(Vec::new())),
        Type::Int | Type::Number | Type::Ref => Some(0.into()),
        Type::Text => Some("".into()),
        Type::Group => {
            let parts = keys(&key.field.fields).filter_map(|key| Some((key.name, default(key)?)));
            Some(Value::Map(parts.collect()))
        }
        _ => None,
    })
}

/// One value of `key`. What it refers to is noted in `record`.
pub(super) fn value(
    key: Key,
    written: Piece,
    place: Place,
    record: &mut Record,
    world: &mut World,
) -> Option<Value> {
    let Key { name, field } = key;
    let word = || field.values.iter().find(|word| word.eq_ignore_ascii_case(written.text));
    Some(match field.ty {
        Type::Text => written.text.into(),
        _ if written.is_empty() => return None,
        Type::Group => dotted(&field.fields, name, written, place, record, world).into(),
        Type::Data => return codes::read(name, written, record, world),
        _ if place == Place::Script && is_dynamic(written.text) => {
            files::note_dynamic(field, written.text, world);
            unknown(written)
        }
        Type::File => match word() {
            Some(word) => word.as_str().into(),
            None => files::named(key, written.text, written.span, record, world).into(),
        },
        Type::Choice => {
            world.misreadings += usize::from(word().is_none());
            checked(key, word().map_or(written.text, String::as_str).into(), written.span, world)
        }
        Type::Number => fraction(name, written, world).into(),
        Type::Int if word().is_some() => word()?.as_str().into(),
        _ => number(key, written, record, world).into(),
    })
}

fn number(key: Key, written: Piece, record: &mut Record, world: &mut World) -> i64 {
    let hex = written.text.strip_prefix("0x").or_else(|| written.text.strip_prefix("0X"));
    let hex = hex.filter(|_| key.name == "flags" && matches!(record.table, "maps" | "scenes"));
    let hex = hex.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let number = hex.map_or_else(|| whole(key.name, written, world), i64::from);
    // A number that was mistyped has had its finding.
    if hex.is_none() && (atoi(written.text).0.is_none() || i32::try_from(number).is_err()) {
        return number;
    }
    match (key.field.ty, key.field.to.first()) {
        (Type::Ref, _) if key.field.values.iter().any(|none| none.parse() == Ok(number)) => {}
        (Type::Ref, Some(table)) if atoi(written.text).1.is_empty() => {
            world.refer(record, table, number, written.span)
        }
        (Type::Ref, Some(table)) => world.mention(record, table, number, written.span),
        (_, table) => {
            checked(key, number.into(), written.span, world);
            if let Some(table) = table.filter(|table| number != 0 || *table == "elements") {
                world.mention(record, table, number, written.span);
            }
        }
    }
    number
}

/// A value such as `12.3`, whose parts are `fields`.
pub(super) fn dotted(
    fields: &'static FieldSet,
    name: &str,
    written: Piece,
    place: Place,
    record: &mut Record,
    world: &mut World,
) -> Fields {
    let mut parts = cells::parts(written, '.').peekable();
    let mut group = Fields::new();
    for key in keys(fields) {
        let mut part = parts.next();
        match (key.field.ty, part) {
            (Type::Text, Some(first)) => {
                let start = first.text.as_ptr() as usize - written.text.as_ptr() as usize;
                part = Some(written.split_at(start).1);
                parts.by_ref().for_each(drop);
            }
            // A picture's extension looks like a part, and does no harm.
            (Type::File, _) => drop(parts.next_if(|next| next.text.eq_ignore_ascii_case("jpg"))),
            _ => {}
        }
        if let Some(part) = part.filter(|part| key.field.ignored && !part.is_empty()) {
            let message =
                format!("`{name}` takes no number, so the game ignores `{}`", shown(part.text));
            world.report(SURPLUS_VALUES.at(part.span, message).help(&key.field.doc));
        }
        let given = part.and_then(|part| value(key, part, place, record, world));
        let unset = || if place == Place::Table { default(key) } else { key.field.default.clone() };
        if let Some(value) = given.or_else(unset) {
            group.insert(key.name, value);
        }
    }
    if let Some(extra) = parts.find(|part| !part.text.trim_matches('0').is_empty()) {
        let finding = cells::surplus(&format!("`{name}`"), [extra]);
        let help = vec![format!("it has {} at most", plural(fields.len(), "dotted part"))];
        world.report(finding.map(|finding| Finding { help, ..finding }));
    }
    group
}

/// The values of a list that takes all of `cells`.
pub(super) fn list(
    key: Key,
    cells: &[Cell],
    place: Place,
    record: &mut Record,
    world: &mut World,
) -> Vec<Value> {
    let given = || cells.iter().map(|cell| cell.piece).filter(|piece| !piece.is_empty());
    if let Some((most, extra)) = key.field.len.and_then(|most| Some((most, given().nth(most)?))) {
        let message =
            format!("`{}` takes at most {most} values, not {}", key.name, given().count());
        world.report(OUT_OF_RANGE.at(extra.span, message).help("the game may ignore the rest"));
    }
    // Where a value's place gives its meaning, an empty column keeps its place.
    let keeps_places = key.field.ty == Type::Int && key.field.to.is_empty();
    let end = cells.iter().rposition(|cell| !cell.piece.is_empty()).map_or(0, |last| last + 1);
    let values = cells[..end].iter().filter_map(|cell| {
        value(key, cell.piece, place, record, world).or(keeps_places.then_some(Value::Int(0)))
    });
    values.collect()
}

/// Reads `cells` as the columns `keys` of `what`. It leaves the world muted if columns have slipped.
pub(super) fn read(
    keys: impl Iterator<Item = Key> + Clone,
    what: &str,
    cells: &[Cell],
    place: Place,
    record: &mut Record,
    world: &mut World,
) -> Fields {
    report_unquoted(keys.clone(), cells, world);
    let mut fields = Fields::new();
    let mut rest = cells;
    for key in keys {
        let (before, first) = (world.misreadings, rest.first());
        let given = if key.field.list {
            Some(list(key, std::mem::take(&mut rest), place, record, world).into())
        } else {
            rest.split_off_first().and_then(|cell| value(key, cell.piece, place, record, world))
        };
        if let Some(value) = given.or_else(|| default(key).filter(|_| place == Place::Table)) {
            fields.insert(key.name, value);
        }
        // A misfit in a command, or a text for a number in a row, means that what follows has slipped.
        let is_text =
            |cell: &Cell| cell.quoted || !cell.piece.text.contains(|c: char| c.is_ascii_digit());
        world.muted |=
            world.misreadings > before && (place == Place::Script || first.is_some_and(is_text));
    }
    if place == Place::Table || !cells.iter().any(|cell| is_dynamic(cell.piece.text)) {
        world.report(cells::surplus(what, rest.iter().map(|cell| cell.piece)));
    }
    fields
}

/// In a line that uses commas, two bare words with only a blank between them are one text.
fn report_unquoted(keys: impl Iterator<Item = Key> + Clone, cells: &[Cell], world: &mut World) {
    let is_word = |cell: &Cell| !cell.quoted && cell.piece.text.starts_with(char::is_alphabetic);
    let is_number = |key: Key| match key.field.ty {
        Type::Group => key.field.fields.values().next().is_some_and(|part| part.ty == Type::Int),
        ty => matches!(ty, Type::Int | Type::Ref),
    };
    let slipped = keys.clone().zip(cells).any(|(key, cell)| {
        is_number(key) && is_word(cell)
            || key.field.ty == Type::Int && cell.quoted && atoi(cell.piece.text).0.is_none()
    }) || cells.iter().skip(keys.clone().count()).any(|cell| !cell.piece.is_empty());
    if !slipped || keys.clone().any(|key| key.field.list) {
        return;
    }
    let joined = keys.zip(cells.windows(2)).position(|(key, pair)| {
        matches!(key.field.ty, Type::Text | Type::File)
            && is_word(&pair[0])
            && !pair[0].comma
            && is_word(&pair[1])
    });
    let Some(start) = joined.filter(|&start| start > 0 && cells[start - 1].comma) else { return };
    let words = cells[start..].split_inclusive(|cell| cell.comma).next().unwrap_or_default();
    let text = Vec::from_iter(words.iter().map(|word| word.piece.text)).join(" ");
    let at = words.iter().fold(cells[start].piece.span, |at, word| at.to(word.piece.span));
    let message = format!(
        "`{}` has no quotes, so the game reads it as {} columns",
        shown(&text),
        words.len()
    );
    world.report(UNQUOTED_COLUMN.at(at, message).help(format!("write `\"{}\"`", shown(&text))));
    world.muted = true;
}
