//! The texts that players read, and how a translation is written in the place of one.

use modpacker_core::schema::Field;
use modpacker_core::{Record, Span, Text, TextSyntax};

use super::lines::unescape;
use crate::aliases::Context;
use crate::embedding::{starts_anew, touches_word};

pub(super) const SYNTAX: TextSyntax =
    TextSyntax { placeholder: constant, has_tags: true, needs_code_page: false };

fn constant(text: &str) -> Option<(usize, String)> {
    let name = text.strip_prefix('#').filter(|name| name.starts_with(char::is_alphabetic))?;
    let length = 1 + name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len());
    Some((length, text[..length].into()))
}

/// Those of its fields.
pub(super) fn of_record(record: &Record, context: &Context) -> Vec<Text> {
    if !context.wants_texts {
        return Vec::new();
    }

    let fields = context.schema.tables[record.table].fields.iter();
    let text = |(name, field): (&'static String, &'static Field)| {
        let at = record.spans.iter().find(|(written, _)| written == name)?.1;
        let text = written_at(at, name, record.text(name)?, context)?;
        Some(text.about(&field.doc).of_record(record.table, &record.id))
    };
    fields.filter(|(_, field)| field.translate).filter_map(text).collect()
}

/// `None` unless `source` stands `at` that place as it is, or in straight quotes.
pub(super) fn written_at(at: Span, field: &str, source: &str, context: &Context) -> Option<Text> {
    let written = context.folder.text_at(at)?.text;
    let inside = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let embed = if written != source {
        if unescape(inside?) != source {
            return None;
        }
        in_quotes
    } else if touches_word(at, context) {
        after_a_blank
    } else {
        to_end_of_line
    };
    Some(Text::in_place(field, source, at, embed))
}

fn refuse_comments(translation: &str, written: &str) -> Result<(), &'static str> {
    for (mark, why) in [("//", "`//` starts a comment"), ("---", "`---` starts a comment")] {
        // In code, a quote may keep the source's own from being one.
        if translation.contains(mark) && !(written.contains(mark) && written.starts_with('"')) {
            return Err(why);
        }
    }
    Ok(())
}

fn to_end_of_line(translation: &str, written: &str) -> Result<String, &'static str> {
    let translation = translation.trim();
    let braces = |text: &str| text.replace(|c| c != '{' && c != '}', "");
    refuse_comments(translation, "")?;

    if translation == "-" {
        return Err("a lone `-` stands for no text");
    }
    if starts_anew(translation, written, &[':', '=', ',', ';']) {
        return Err("a `:`, `=`, `,` or `;` at its start is not a part of a text");
    }
    if starts_anew(translation, written, &['"']) {
        return Err("a `\"` at its start makes it a text in quotes");
    }
    if !braces(translation).is_empty() && braces(translation) != braces(written) {
        return Err("`{` and `}` enclose a block");
    }
    Ok(translation.into())
}

fn after_a_blank(translation: &str, written: &str) -> Result<String, &'static str> {
    Ok(format!(" {}", to_end_of_line(translation, written)?))
}

fn in_quotes(translation: &str, written: &str) -> Result<String, &'static str> {
    refuse_comments(translation, written)?;

    // The guide does not say that `\"` is an escape, so only a text that has one may get one.
    if translation.contains('"') && !written.contains("\\\"") {
        return Err("a `\"` would end the text");
    }
    let inside = translation.replace('\n', "\\n").replace('"', "\\\"");
    if translation.ends_with('\\') || unescape(&inside) != translation {
        return Err("a backslash here changes the sign after it");
    }
    Ok(format!("\"{inside}\""))
}
