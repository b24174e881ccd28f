//! What the schema says of a field, a variant or an instruction, as Markdown.

use std::ops::Range;

use modpacker_core::Key;
use modpacker_core::schema::{ChangeWord, Field, Form, Schema, TableSource, Type, TypeName, Union};
use modpacker_format::internal::Operation;

use super::markdown::{code, doc, escaped};

const MAX_CHOICES: usize = 24;

/// "whole number", "list of Effect".
pub(super) fn type_of(field: &Field, schema: &Schema) -> String {
    let types = &schema.types().0;
    if let Some((name, _)) = types.iter().find(|(_, named)| std::ptr::eq(*named, field)) {
        return name.clone();
    }
    if !field.to().is_empty() && !field.is_list() {
        return schema.nouns(field.to());
    }

    let parts = Vec::from_iter(field.ty.inner().into_iter().map(|it| type_of(it, schema)));
    match &field.ty {
        Type::Named(position) => types.keys()[*position].clone(),
        // A built-in game says on the list itself which ids may stand for its items.
        Type::List(_) if !field.may_be.to.is_empty() => {
            format!("list of {}", schema.nouns(field.to()))
        }
        Type::List(_) => format!("list of {}", parts.concat()),
        Type::Map(_) => format!("map from {}", parts.join(" to ")),
        Type::Tuple(_) => format!("({})", parts.join(", ")),
        Type::Either(_) => parts.join(" or "),
        Type::Int(_) => "whole number".into(),
        Type::Bool => "switch".into(),
        Type::Data => "value".into(),
        other => other.name().as_str().into(),
    }
}

/// A field's doc, with its limits and its default.
pub(super) fn about_field(written: &Field, schema: &Schema) -> String {
    let types = schema.types();
    let field = match written.ty.item() {
        Type::Named(position) => types.resolve(&types.0[*position]),
        _ => written,
    };

    let mut facts = Vec::new();
    match (field.limits().min, field.limits().max) {
        (Some(min), Some(max)) => facts.push(format!("From {min} to {max}.")),
        (Some(min), None) => facts.push(format!("At least {min}.")),
        (None, Some(max)) => facts.push(format!("At most {max}.")),
        (None, None) => {}
    }
    if let Some(count) = written.exact_len() {
        facts.push(format!("{count} values."));
    }
    if let Some(most) = field.max_chars {
        facts.push(format!("At most {most} characters."));
    }
    if let Some(pattern) = &field.pattern {
        facts.push(format!("It matches {}.", code(&pattern.written)));
    }
    if !field.values().is_empty() {
        facts.push(choices(field));
    }
    if !field.fields().is_empty() {
        let parts = Vec::from_iter(Key::all(field.fields()).map(|part| code(part.name)));
        facts.push(format!("Its parts are {}.", parts.join(", ")));
    }
    if let Some(value) = &written.default
        && value.as_list() != Some(&[])
    {
        facts.push(format!("Default: {}.", code(&value.to_string())));
    }
    if written.required {
        facts.push("Required.".into());
    }

    let prose = if written.doc.is_empty() { &field.doc } else { &written.doc };
    let mut paragraphs = vec![doc(prose), facts.join(" ")];
    if let Type::Union(union) = field.ty.item() {
        paragraphs.push(variants(union, schema));
    }
    paragraphs.retain(|it| !it.is_empty());
    paragraphs.join("\n\n")
}

fn choices(field: &Field) -> String {
    let words = Vec::from_iter(field.values().iter().take(MAX_CHOICES).map(|word| code(word)));
    let start = if field.type_name() == TypeName::Choice { "One of" } else { "It may also be" };
    let end = if field.values().len() > MAX_CHOICES { ", …" } else { "." };
    format!("{start} {}{end}", words.join(", "))
}

fn variants(union: &Union, schema: &Schema) -> String {
    let mut text = match &union.tag {
        Some(tag) => format!("Its {} is one of:\n", code(tag)),
        None => "One of:\n".into(),
    };
    for (name, field) in union.variants.iter().take(MAX_CHOICES) {
        text += &format!("\n- {}", variant_title(name, field, schema));
    }
    if union.variants.len() > MAX_CHOICES {
        text += "\n- …";
    }
    text
}

/// What a variant holds: the names of its fields, or else its type.
pub(super) fn variant_content(field: &Field, schema: &Schema) -> Option<String> {
    match &field.ty {
        Type::Group(fields) if fields.is_empty() => None,
        Type::Group(fields) => {
            Some(format!("{{{}}}", Vec::from_iter(fields.keys().map(String::as_str)).join(", ")))
        }
        _ => Some(type_of(field, schema)),
    }
}

fn variant_title(name: &str, field: &Field, schema: &Schema) -> String {
    match variant_content(field, schema) {
        Some(content) => format!("{} {}", code(name), escaped(&content)),
        None => code(name),
    }
}

pub(super) fn variant(name: &str, field: &Field, union: &Field, schema: &Schema) -> String {
    let of = escaped(&type_of(union, schema));
    let title = format!("{}: variant of {of}", code(name));
    if field.fields().is_empty() && !field.ty.is_unit() {
        let content = escaped(&type_of(field, schema));
        return format!("{title}\n\nIt holds: {content}. {}", about_field(field, schema));
    }

    let mut text = format!("{title}\n\n{}\n", doc(&field.doc));
    for key in Key::all(field.fields()) {
        let (name, ty) = (code(key.name), escaped(&type_of(key.field, schema)));
        text += &format!("\n- {name}: {ty}. {}", doc(&key.field.doc));
    }
    text
}

/// For the key that names a record's parent, or one such as `_add`.
pub(super) fn record_key(key: &str, source: &TableSource) -> Option<&'static str> {
    if source.inherit.as_deref() == Some(key) {
        return Some("The parent. The record takes from it all that it does not give itself.");
    }
    Some(match source.change_words.get(key)? {
        ChangeWord::Operation(Operation::Add) => "Adds items to a list, or keys to a map.",
        ChangeWord::Operation(Operation::Remove) => "Takes items from a list, or keys from a map.",
        ChangeWord::Operation(Operation::Increase) => "Adds to a number.",
        ChangeWord::Operation(Operation::Multiply) => "Multiplies a number.",
        ChangeWord::Unset => "Takes fields away.",
        ChangeWord::Replace => "Takes nothing from the parent, or in a mod from the game's record.",
        ChangeWord::Delete => "In a mod: deletes the record.",
        ChangeWord::Template => "The record is only a parent, and is not in the pack.",
    })
}

pub(super) fn field(key: Key, schema: &Schema) -> String {
    let (name, ty) = (code(key.name), escaped(&type_of(key.field, schema)));
    format!("{name}: {ty}\n\n{}", about_field(key.field, schema)).trim_end().into()
}

/// "GIVE object", with brackets round what may be left out, and where each argument stands in that.
pub(super) fn usage<'s>(
    name: &str,
    keys: impl Iterator<Item = Key<'s>>,
) -> (String, Vec<Range<usize>>) {
    let (mut usage, mut places) = (name.to_owned(), Vec::new());
    for key in keys {
        usage += if places.is_empty() { " " } else { ", " };
        let start = usage.len();
        let name = format!("{}{}", key.name, if key.field.is_list() { "…" } else { "" });
        usage += &if key.field.required { name } else { format!("[{name}]") };
        places.push(start..usage.len());
    }
    (usage, places)
}

pub(super) fn form(name: &str, form: &Form, schema: &Schema) -> String {
    let mut text =
        format!("{}\n\n{}\n", code(&usage(name, Key::all(&form.fields)).0), doc(&form.doc));
    for key in Key::all(&form.fields) {
        text += &format!(
            "\n- {}: {}",
            code(key.name),
            about_field(key.field, schema).replace("\n\n", " ")
        );
    }
    if form.inferred {
        text += "\n\nNo source states this: it is inferred.";
    }
    text
}
