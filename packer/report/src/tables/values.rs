//! A field's value in words, with links for the ids in it.

use modpacker_analysis::Kind;
use modpacker_core::schema::{FRAMES, Field, Schema, Type, Types};
use modpacker_format::{Fields, Value};

use crate::rich::{LABEL, Rich};
use crate::site::Site;
use crate::views;

/// The class of the name of a union's variant.
const VARIANT: &str = "variant";

/// Whether it fits on one short line.
pub(super) fn is_flat(value: &Value) -> bool {
    let is_plain = |value: &Value| value.as_map().is_none() && value.as_list().is_none();
    range(value).is_some()
        || is_plain(value)
        || value.as_list().is_some_and(|items| items.iter().all(is_plain))
}

fn range(value: &Value) -> Option<(&Value, &Value)> {
    if value.as_map()?.iter().len() == 2 { value.get("min").zip(value.get("max")) } else { None }
}

pub(super) fn cell(
    site: &Site,
    (record, fields): (usize, &Fields),
    name: &str,
    field: &Field,
) -> Rich {
    let Some(value) = fields.get(name) else { return Rich::default() };
    // In Well of Souls, the numbers of a row that scales the others are percentages.
    let is_scaling = !site.has_game_file() && fields.get("scaling") == Some(&Value::Bool(true));
    let mut cell = words(site, value, if is_scaling { None } else { Some(field) });
    if let Some(number) = views::probable_value(site, record, name) {
        cell.styled(&format!(", probably {number}"), "soft");
    }
    cell
}

/// A field's whole value. It needs no brackets, and a list of groups has a line for each.
pub(super) fn words(site: &Site, value: &Value, field: Option<&Field>) -> Rich {
    let (Value::List(items), false) = (value, is_flat(value)) else {
        return bare(site, value, field);
    };

    let line = |(position, item): (usize, &Value)| {
        let field = field.map(|field| types(site).item(field, value, position));
        if item.as_list().is_some() { inner(site, item, field) } else { bare(site, item, field) }
    };
    Rich::joined(items.iter().enumerate().map(line), "\n")
}

fn types<'a>(site: &Site<'a>) -> &'a Types {
    site.schema.map_or(Types::none(), Schema::types)
}

/// A part of a value, with brackets where it has parts of its own.
fn inner(site: &Site, value: &Value, field: Option<&Field>) -> Rich {
    let bare = bare(site, value, field);
    let (open, close) = match value {
        // The five games' records have many parts that are empty or plain lists.
        _ if !site.has_game_file() && (is_flat(value) || bare.is_empty()) => return bare,
        Value::Text(text) if text.is_empty() => ("“", "”"),
        Value::List(_) => ("[", "]"),
        Value::Map(_) if range(value).is_none() => ("(", ")"),
        _ => return bare,
    };

    let mut rich = Rich::default();
    rich.styled(open, "soft").append(bare).styled(close, "soft");
    rich
}

fn bare(site: &Site, value: &Value, field: Option<&Field>) -> Rich {
    let field = field.map(|field| types(site).narrow(field, value));
    let item = |(position, item)| {
        inner(site, item, field.map(|field| types(site).item(field, value, position)))
    };
    match (value, range(value)) {
        (_, Some((min, max))) if min == max => Rich::of(&min.to_string()),
        (_, Some((min, max))) if max.as_float() < Some(0.0) || min.as_float() < Some(0.0) => {
            Rich::of(&format!("{min} to {max}"))
        }
        (_, Some((min, max))) => Rich::of(&format!("{min}–{max}")),
        (Value::Map(parts), _) => group(site, value, parts, field),
        (Value::List(items), _) => Rich::joined(items.iter().enumerate().map(item), ", "),
        (Value::Null, _) => Rich::of(if site.has_game_file() { "null" } else { "–" }),
        (Value::Bool(flag), _) => Rich::of(if *flag { "yes" } else { "no" }),
        _ => {
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            field.and_then(|field| meaning(site, &text, field)).unwrap_or_else(|| Rich::of(&text))
        }
    }
}

/// A group, a map, or a union's variant.
fn group(site: &Site, whole: &Value, parts: &Fields, field: Option<&Field>) -> Rich {
    let part = |name: &str| field.and_then(|field| types(site).part(field, whole, name));
    let declared = field.map(|field| match &field.ty {
        Type::Union(union) => union.variant_of(whole).map_or(field, |it| types(site).resolve(it.1)),
        _ => field,
    });
    let position = |name: &str| declared?.fields().get_index_of(name);
    let mut parts = Vec::from_iter(parts.iter());
    // A union's tag has no type among the parts, and comes first.
    parts.sort_by_key(|(name, _)| (part(name).is_some(), position(name), name.parse::<i64>().ok()));

    // The five games write such a group as `4.0.0`. Its later parts are left out where they say nothing.
    let is_dotted = !site.has_game_file()
        && field.is_some_and(|field| matches!(field.ty, Type::Group(_)) && !field.repeats);
    let describe = |(name, value): (&str, &Value)| {
        let (part, mut rich) = (part(name), Rich::default());
        let shown = inner(site, value, part);
        let is_usual = || part.and_then(Field::default_or_zero).as_ref() == Some(value);
        if shown.is_empty() || is_dotted && position(name) != Some(0) && is_usual() {
            return rich;
        }

        match field.map(|field| &field.ty) {
            Some(Type::Union(union)) if union.tag.as_deref() == Some(name) => {
                rich.styled(&shown.plain(), VARIANT);
                return rich;
            }
            Some(Type::Union(union)) if union.tag.is_none() => rich.styled(name, VARIANT).text(" "),
            Some(Type::Map(map)) => {
                let key = meaning(site, name, types(site).resolve(&map.key));
                rich.append(key.unwrap_or_else(|| Rich::of(name))).text(": ")
            }
            _ if site.has_game_file() => rich.styled(&format!("{name} "), LABEL),
            _ if name == "id" => &mut rich,
            _ => rich.styled(&format!("{} ", name.replace('_', " ")), LABEL),
        };
        rich.append(shown);
        rich
    };
    Rich::joined(parts.into_iter().map(describe), " · ")
}

/// What a number or an id stands for, where the schema tells.
fn meaning(site: &Site, text: &str, field: &Field) -> Option<Rich> {
    let (schema, mut rich) = (site.schema?, Rich::default());
    if let Some(word) = field.means.get(text) {
        rich.styled(word, LABEL);
    } else if let Some(class) = &field.class {
        let doc = &schema.vocabularies[class].forms.get(text)?.doc;
        rich.text(text).text(" ").text(
            doc.trim_end_matches('.')
                .to_lowercase()
                .trim_start_matches("a ")
                .trim_start_matches("an "),
        );
    } else if matches!(field.ty.item(), Type::File(_)) {
        rich.link(text, site.href(site.sprite(FRAMES, text)?));
    } else if matches!(field.ty, Type::Union(_)) {
        rich.styled(text, VARIANT);
    } else if !field.bits.is_empty() {
        let sum: u64 = text.parse().ok().filter(|sum| *sum != 0)?;
        let name = |bit: u32| {
            field.bits.get(bit as usize).cloned().unwrap_or_else(|| (1_u64 << bit).to_string())
        };
        let set = (0..u64::BITS).filter(|bit| sum >> bit & 1 == 1).map(name);
        rich.text(&format!("{sum} ({})", Vec::from_iter(set).join(", ")));
    } else {
        let is_word = field.values().iter().any(|word| word == text);
        let mut kinds = if is_word { &[] } else { field.to() }.iter();
        match kinds.clone().find_map(|kind| site.analysis.find(kind, text)) {
            // A number says nothing by itself.
            Some(at) if text.parse::<i64>().is_ok() => rich.link(&site.title(at), site.href(at)),
            Some(at) => rich.link(text, site.href(at)),
            None if text == "0" => return None,
            None => {
                rich.link(text, kinds.find_map(|kind| site.href_of(Kind::of(kind, schema), text))?)
            }
        };
    }
    Some(rich)
}
