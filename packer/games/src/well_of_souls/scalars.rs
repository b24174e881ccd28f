//! Turns one column, argument or INI value into the number, word, path or dotted group that the
//! schema says that it is.

use modpacker_core::index::COOKIES;
use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::scalar::{self, atoi};
use modpacker_core::schema::{FieldSet, Grammar, Role, TypeName};
use modpacker_core::{
    Draft, Finding, Findings, Occurrence, Piece, Span, Spelling, fold, plural, shown, spelling,
};

use super::dynamic::is_dynamic;
use super::reader::Reader;
use super::rules::{EMPTY_COOKIE_NAME, MISREAD_NUMBER, SURPLUS_VALUES};
use super::syntax::{Group, ValueKind, ValueNode};
use super::{cells, files};
use crate::aliases::Key;

/// Where a value stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueContext {
    /// What is left out gets its default.
    Table,
    /// Cookies are replaced first, and what is left out stays out.
    Script,
}

/// Reads a whole number as the game does, and reports what that loses.
pub(super) fn whole(name: &str, written: Piece, reader: &mut Reader) -> i64 {
    let written = written.trim();
    if let Some(finding) = spelling::typography(written) {
        reader.report(finding);
        return atoi(&spelling::made_plain(written.text)).0.unwrap_or(0);
    }
    let (number, dropped) = atoi(written.text);
    let number = number.unwrap_or(0);
    if !dropped.strip_prefix('.').map_or(dropped, |it| it.trim_matches(['0', '.'])).is_empty() {
        reader.report(misread(name, written, number));
    } else if i32::try_from(number).is_err() {
        let message = format!(
            "`{}` does not fit the game's numbers, which end at {}",
            shown(written.text),
            i32::MAX
        );
        reader.report(OUT_OF_RANGE.at(written.span, message));
    }
    number
}

fn misread(name: &str, written: Piece, read: impl std::fmt::Display) -> Finding {
    let message =
        format!("`{name}` is a number, and the game reads `{}` as {read}", shown(written.text));
    let help = if written.text.contains(|c: char| c.is_ascii_digit()) {
        "only the leading digits count"
    } else {
        "if it belongs in another column, look before it for a lost comma, or a text without double quotes"
    };
    MISREAD_NUMBER.at(written.span, message).help(help)
}

fn fraction(name: &str, written: Piece, reader: &mut Reader) -> f64 {
    let (digits, dropped) = scalar::leading(written.text, true);
    let number = scalar::number(digits);
    if number.is_none() || !dropped.is_empty() {
        reader.report(misread(name, written, number.unwrap_or(0.0)));
    }
    number.unwrap_or(0.0)
}

/// Checks `value` against the range or the choices of its field.
fn checked(
    key: Key,
    value: impl Into<modpacker_format::Value>,
    at: Span,
    reader: &mut Reader,
) -> ValueNode {
    let mut findings = Findings::default();
    let value =
        Draft::group(key.field.fields(), "", at).check(key, value.into(), at, &mut findings);
    reader.notes.findings.extend(findings.into_sorted());
    ValueNode::plain(value, at)
}

/// What stands for `key` where it is empty or left out.
pub(super) fn default(key: Key, setting: ValueContext, at: Span) -> Option<ValueNode> {
    let value = match setting {
        ValueContext::Table => key.field.default_or_zero(),
        ValueContext::Script => key.field.default.clone(),
    };
    value.map(|value| ValueNode::plain(value, at))
}

/// One value of `key`, whose type is not `data`.
pub(super) fn read(
    key: Key,
    written: Piece,
    setting: ValueContext,
    reader: &mut Reader,
) -> Option<ValueNode> {
    let mark = reader.mark();
    let node = read_without_role(key, written, setting, reader);
    if let Some(role) = key.field.role {
        reader.give_role(mark, role);
    }
    node
}

fn read_without_role(
    key: Key,
    written: Piece,
    setting: ValueContext,
    reader: &mut Reader,
) -> Option<ValueNode> {
    let (Key { name, field }, at) = (key, written.span);
    let words = field.values().iter().map(String::as_str);
    let word = || words.clone().find(|word| word.eq_ignore_ascii_case(written.text));
    Some(match field.type_name() {
        TypeName::Text => text(key, written, reader),
        _ if written.is_empty() => return None,
        TypeName::Group => ValueNode {
            kind: ValueKind::Group(dotted(field.fields(), name, written, setting, reader)),
            span: at,
        },
        _ if setting == ValueContext::Script && is_dynamic(written.text) => {
            files::note_computed(field, written, reader);
            field.to().iter().for_each(|table| reader.name(table, written, Role::Mentions));
            ValueNode::computed(written)
        }
        TypeName::File => match word() {
            Some(word) => ValueNode::plain(word, at),
            None => ValueNode::plain(files::named(key, written.text, at, reader), at),
        },
        TypeName::Choice => checked(key, word().unwrap_or(written.text), at, reader),
        TypeName::Number => ValueNode::plain(fraction(name, written, reader), at),
        TypeName::Int if word().is_some() => ValueNode::plain(word(), at),
        _ => ValueNode::plain(number(key, written, reader), at),
    })
}

fn text(key: Key, written: Piece, reader: &mut Reader) -> ValueNode {
    match key.field.grammar {
        Some(Grammar::Cookie) if written.trim().is_empty() => {
            reader.report(EMPTY_COOKIE_NAME.at(written.span, "this cookie has no name"))
        }
        Some(Grammar::Cookie) => reader.name(COOKIES, written, Role::Sets),
        Some(Grammar::Cookies) => {
            let start = fold(super::dynamic::known_start(written.text).unwrap_or(written.text));
            let cookies = Occurrence::new(COOKIES, start, written.span, Role::Sets);
            reader.notes.occurrences.push(cookies.spelt(Spelling::Computed));
        }
        Some(Grammar::Value) => reader.maybe_label(cells::scene_and_label(written).1.text),
        _ => {}
    }
    ValueNode::plain(written.text, written.span)
}

fn number(key: Key, written: Piece, reader: &mut Reader) -> i64 {
    let hex = match written.text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) if key.field.grammar == Some(Grammar::Flags) => {
            u32::from_str_radix(digits, 16).ok()
        }
        _ => None,
    };
    let number = hex.map_or_else(|| whole(key.name, written, reader), i64::from);
    // A number that was mistyped has had its finding.
    if hex.is_none() && (atoi(written.text).0.is_none() || i32::try_from(number).is_err()) {
        return number;
    }
    match (key.field.type_name(), key.field.to().first()) {
        (TypeName::Ref, _) if key.field.values().iter().any(|none| none.parse() == Ok(number)) => {}
        (TypeName::Ref, Some(table)) if atoi(written.text).1.is_empty() => {
            reader.refer(table, number, written.span);
        }
        (TypeName::Ref, Some(table)) => {
            reader.mention(table, number, written.span);
        }
        (_, table) => {
            checked(key, number, written.span, reader);
            if let Some(table) = table.filter(|table| number != 0 || *table == "elements") {
                reader.mention(table, number, written.span);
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
    setting: ValueContext,
    reader: &mut Reader,
) -> Group {
    let mut parts = cells::parts(written, '.').peekable();
    let mut group = Group::default();
    for key in Key::all(fields) {
        let mut part = parts.next();
        match (key.field.type_name(), part) {
            (TypeName::Text, Some(first)) => {
                part = Some(written.split_at(written.offset_of(first)).1);
                parts.by_ref().for_each(drop);
            }
            // A picture's extension looks like a part, and does no harm.
            (TypeName::File, _) => {
                parts.next_if(|next| next.text.eq_ignore_ascii_case("jpg"));
            }
            _ => {}
        }
        if let Some(part) = part.filter(|part| key.field.ignored && !part.is_empty()) {
            let message =
                format!("`{name}` takes no number, so the game ignores `{}`", shown(part.text));
            reader.report(SURPLUS_VALUES.at(part.span, message).help(&key.field.doc));
        }
        let given = part.and_then(|part| read(key, part, setting, reader));
        if let Some(node) = given.or_else(|| default(key, setting, written.span)) {
            group.push(key.name, node);
        }
    }
    if let Some(extra) = parts.find(|part| !part.text.trim_matches('0').is_empty()) {
        let finding = cells::surplus(&format!("`{name}`"), [extra]);
        let help = vec![format!("it has {} at most", plural(fields.len(), "dotted part"))];
        reader.report(finding.map(|finding| Finding { help, ..finding }));
    }
    group
}
