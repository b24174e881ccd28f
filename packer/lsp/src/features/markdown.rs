//! Markdown about the schemas and the mod. Whatever a modder has written stays text in it.

use std::ops::Range;

use lsp_types::{MarkupContent, MarkupKind};
use modpacker_core::Key;
use modpacker_core::schema::{Field, Form, Schema, Type, TypeName};

/// As plain text, unless the editor `takes_markdown` there.
pub(super) fn content(markdown: String, takes_markdown: bool) -> MarkupContent {
    if takes_markdown {
        MarkupContent::new(MarkupKind::Markdown, markdown)
    } else {
        MarkupContent::new(MarkupKind::PlainText, plain(&markdown))
    }
}

/// Undoes [`escaped`], and drops the stars of bold text.
fn plain(markdown: &str) -> String {
    let (mut plain, mut is_code) = (String::new(), false);
    let mut chars = markdown.chars();
    while let Some(c) = chars.next() {
        is_code ^= c == '`';
        match c {
            '\\' if !is_code => plain.extend(chars.next()),
            '*' if !is_code => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// One short line.
pub(super) fn brief(text: &str) -> String {
    one_line(text, 32)
}

fn one_line(text: &str, most: usize) -> String {
    modpacker_core::shortened(text.trim(), most).replace(char::is_control, " ")
}

pub(super) fn code(text: &str) -> String {
    format!(
        "`{}`",
        one_line(if text.trim().is_empty() { "\"\"" } else { text }, 120).replace('`', "'")
    )
}

pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text, 2000).chars() {
        if "\\`*_[]<>&#|~$@:".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The docs of a game file are a modder's text too. Only their code spans are kept.
pub(super) fn doc(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escaped(text);
    }
    let part = |(position, part): (usize, &str)| {
        let [before, after] =
            [part.starts_with(' '), part.ends_with(' ')].map(|it| if it { " " } else { "" });
        if position % 2 == 1 { code(part) } else { format!("{before}{}{after}", escaped(part)) }
    };
    text.split('`').enumerate().map(part).collect()
}

/// "a whole number".
pub(super) fn type_of(field: &Field, schema: &Schema) -> String {
    let name = match field.ty.item() {
        Type::Named(position) => {
            schema.types().0.get_index(*position).map(|(name, _)| name.as_str())
        }
        _ => None,
    };
    let parts =
        || Vec::from_iter(field.ty.item().inner().into_iter().map(|it| type_of(it, schema)));
    let nouns = schema.nouns(field.to());
    let one = match field.type_name() {
        _ if name.is_some() => name.unwrap_or_default(),
        _ if !field.to().is_empty() => &nouns,
        TypeName::Int => "whole number",
        TypeName::Number => "number",
        TypeName::Text => "text",
        TypeName::Bool => "switch",
        TypeName::Range => "range",
        TypeName::Choice => "choice",
        TypeName::File => "file",
        TypeName::Map => &format!("map from {}", parts().join(" to ")),
        TypeName::Tuple => &format!("({})", parts().join(", ")),
        TypeName::Either => &parts().join(" or "),
        TypeName::Union => "variant",
        TypeName::Ref | TypeName::Group | TypeName::List | TypeName::Data => "value",
    };
    if field.is_list() { format!("{one}, one or more") } else { one.into() }
}

/// A field's doc, with its limits and its default.
pub(super) fn about_field(written: &Field, schema: &Schema) -> String {
    const MAX_CHOICES: usize = 24;
    let field = match written.ty.item() {
        Type::Named(position) => schema.types().resolve(&schema.types().0[*position]),
        _ => written,
    };

    let mut facts = Vec::new();
    facts.extend(match (field.limits().min, field.limits().max) {
        (Some(min), Some(max)) => Some(format!("From {min} to {max}.")),
        (Some(min), None) => Some(format!("At least {min}.")),
        (None, Some(max)) => Some(format!("At most {max}.")),
        (None, None) => None,
    });
    facts.extend(written.exact_len().map(|count| format!("{count} values.")));
    facts.extend(
        field.pattern.as_ref().map(|pattern| format!("It matches {}.", code(&pattern.written))),
    );
    let values = match field.ty.item() {
        Type::Union(union) => Vec::from_iter(union.variants.keys()),
        _ => Vec::from_iter(field.values()),
    };
    if !values.is_empty() {
        let words = Vec::from_iter(values.iter().take(MAX_CHOICES).map(|word| code(word)));
        let is_closed = matches!(field.type_name(), TypeName::Choice | TypeName::Union);
        let start = if is_closed { "One of" } else { "It may also be" };
        let end = if values.len() > MAX_CHOICES { ", …" } else { "." };
        facts.push(format!("{start} {}{end}", words.join(", ")));
    }
    if !field.fields().is_empty() {
        let parts = Vec::from_iter(Key::all(field.fields()).map(|part| code(part.name)));
        facts.push(format!("Its parts are {}.", parts.join(", ")));
    }
    facts.extend(
        written.default.as_ref().map(|value| format!("Default: {}.", code(&value.to_string()))),
    );
    if written.required {
        facts.push("Required.".into());
    }
    format!("{}\n\n{}", doc(&written.doc), facts.join(" ")).trim().into()
}

pub(super) fn field(key: Key, schema: &Schema) -> String {
    let (name, ty) = (code(key.name), escaped(&type_of(key.field, schema)));
    format!("{name}: {ty}\n\n{}", about_field(key.field, schema))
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
