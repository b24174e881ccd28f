//! A record's value in one short line.

use modpacker_core::schema::{Field, Schema, Type, Types};
use modpacker_format::Value;

const MAX_ITEMS: usize = 20;

/// `None` for a value that says nothing, as a default does.
pub(super) fn summary(value: &Value, field: &Field, schema: &Schema) -> Option<String> {
    if schema.game_file.is_none() {
        return of_built_in_game(value, Some(field));
    }
    if field.default.as_ref() == Some(value) {
        return None;
    }
    Some(inline(value, field, schema.types()))
}

/// As YAML would have it on one line, but a variant is its name and then what it holds.
pub(super) fn inline(value: &Value, field: &Field, types: &Types) -> String {
    let (field, untyped) = (types.narrow(field, value), Field::default());
    if let Type::Union(union) = &field.ty
        && let Some((name, variant)) = union.variant_of(value)
    {
        let content = match (&union.tag, value) {
            (Some(tag), Value::Map(parts)) => {
                let others = parts.iter().filter(|(key, _)| key != tag);
                Some(Value::Map(others.map(|(key, it)| (key.to_owned(), it.clone())).collect()))
            }
            _ => value.get(name).cloned(),
        };
        return match content {
            Some(content) if !variant.ty.is_unit() => {
                format!("{name} {}", inline(&content, variant, types))
            }
            _ => name.clone(),
        };
    }

    match (value, &field.ty) {
        (Value::Text(text), _) => text.to_string(),
        (Value::Map(_), Type::Range(_)) => range(value).unwrap_or_else(|| value.to_string()),
        (Value::Map(parts), _) => {
            let part = |(key, part): (&str, &Value)| {
                let field = types.part(field, value, key).unwrap_or(&untyped);
                format!("{key}: {}", inline(part, field, types))
            };
            format!("{{{}}}", joined(parts.iter().map(part)))
        }
        (Value::List(items), ty) => {
            let item = |(position, item): (usize, &Value)| {
                let field = match ty {
                    Type::List(list) => &list.item,
                    Type::Tuple(tuple) => tuple.parts.get(position).unwrap_or(&untyped),
                    _ => &untyped,
                };
                inline(item, field, types)
            };
            format!("[{}]", joined(items.iter().enumerate().map(item)))
        }
        _ => value.to_string(),
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let mut parts = Vec::from_iter(parts.take(MAX_ITEMS + 1));
    if let Some(last) = parts.get_mut(MAX_ITEMS) {
        *last = "…".into();
    }
    parts.join(", ")
}

fn range(value: &Value) -> Option<String> {
    Some(format!("{} to {}", value.get("min")?, value.get("max")?))
}

/// Such a game has many columns in which 0 means nothing.
fn of_built_in_game(value: &Value, field: Option<&Field>) -> Option<String> {
    if let Some(word) = field.and_then(|field| field.means.get(&value.to_string())) {
        return Some(word.clone());
    }
    let part = |(name, value)| {
        let value = of_built_in_game(value, field.and_then(|field| field.fields().get(name)))?;
        Some(if name == "id" { value } else { format!("{name} {value}") })
    };
    let parts: Vec<_> = match value {
        _ if field.is_some_and(|field| field.default.as_ref() == Some(value)) => return None,
        Value::Null | Value::Bool(false) | Value::Int(0) => return None,
        Value::Text(text) => vec![text.to_string()],
        Value::List(items) => items
            .iter()
            .take(MAX_ITEMS)
            .map(|it| of_built_in_game(it, field).unwrap_or_else(|| it.to_string()))
            .collect(),
        Value::Map(fields) => match range(value) {
            Some(range) => vec![range],
            None => fields.iter().filter_map(part).collect(),
        },
        _ => vec![value.to_string()],
    };
    Some(parts.join(", ")).filter(|text| !text.is_empty())
}
