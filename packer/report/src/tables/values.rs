//! A field's value in words, with links for the ids in it.

use modpacker_analysis::Kind;
use modpacker_core::schema::{Field, Schema, Type, Types};
use modpacker_format::{Fields, Value};

use crate::rich::{LABEL, Rich};
use crate::site::Site;
use crate::views;

/// Whether it fits on one short line.
pub(super) fn is_flat(value: &Value) -> bool {
    let is_plain = |value: &Value| value.as_map().is_none() && value.as_list().is_none();
    range(value).is_some()
        || is_plain(value)
        || value.as_list().is_some_and(|items| items.iter().all(is_plain))
}

fn range(value: &Value) -> Option<(&Value, &Value)> {
    value
        .get("min")
        .zip(value.get("max"))
        .filter(|_| value.as_map().is_some_and(|it| it.iter().len() == 2))
}

pub(super) fn cell(
    site: &Site,
    (record, fields): (usize, &Fields),
    name: &str,
    field: &Field,
) -> Rich {
    let Some(value) = fields.get(name) else { return Rich::default() };
    // The numbers of a row that scales the others are percentages.
    let is_scaling = fields.get("scaling") == Some(&Value::Bool(true));
    let mut cell = words(site, value, Some(field).filter(|_| !is_scaling));
    if let Some(number) = views::probable_value(site, record, name) {
        cell.styled(&format!(", probably {number}"), "soft");
    }
    cell
}

fn words(site: &Site, value: &Value, field: Option<&Field>) -> Rich {
    let types = site.schema.map_or(Types::none(), Schema::types);
    let field = field.map(|field| types.narrow(field, value));
    let item =
        |(position, item)| words(site, item, field.map(|field| types.item(field, value, position)));
    match (value, range(value)) {
        (_, Some((min, max))) if min == max => Rich::of(&min.to_string()),
        (_, Some((min, max))) => Rich::of(&format!("{min}–{max}")),
        (Value::Map(parts), _) => group(site, value, parts, field),
        (Value::List(items), _) => Rich::joined(
            items.iter().enumerate().map(item),
            if is_flat(value) { ", " } else { "\n" },
        ),
        (Value::Null, _) => Rich::of("–"),
        (Value::Bool(flag), _) => Rich::of(if *flag { "yes" } else { "no" }),
        _ => {
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            field.and_then(|field| meaning(site, &text, field)).unwrap_or_else(|| Rich::of(&text))
        }
    }
}

/// Without the parts that say nothing.
fn group(site: &Site, whole: &Value, parts: &Fields, field: Option<&Field>) -> Rich {
    let types = site.schema.map_or(Types::none(), Schema::types);
    let key = field.and_then(|field| {
        if let Type::Map(map) = &field.ty { Some(types.resolve(&map.key)) } else { None }
    });
    let position = |name: &str| field.and_then(|field| field.fields().get_index_of(name));
    let mut parts = Vec::from_iter(parts.iter());
    // A union's tag has no type among the parts, and comes first.
    let part = |name: &str| field.and_then(|field| types.part(field, whole, name));
    parts.sort_by_key(|(name, _)| (part(name).is_some(), position(name)));
    let is_dotted = field.is_some_and(|field| matches!(field.ty, Type::Group(_)) && !field.repeats);
    let parts = parts.into_iter().filter_map(|(name, value)| {
        let part = part(name);
        let usual = part
            .filter(|_| is_dotted && position(name) != Some(0))
            .and_then(Field::default_or_zero);
        let shown = Some(words(site, value, part))
            .filter(|it| !it.is_empty() && usual.as_ref() != Some(value))?;
        let mut rich = Rich::default();
        if let Some(key) = key {
            rich.append(meaning(site, name, key).unwrap_or_else(|| Rich::of(name)));
            rich.text(": ");
        } else if name != "id" {
            rich.styled(&format!("{} ", name.replace('_', " ")), LABEL);
        }
        rich.append(shown);
        Some(rich)
    });
    Rich::joined(parts, " · ")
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
