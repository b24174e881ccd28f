//! A record in a hover: its name, its picture, and its main fields with where they come from.

use modpacker_analysis::{EarlierRecord, WrittenRecord};
use modpacker_core::Key;
use modpacker_core::schema::{Schema, Table};
use modpacker_format::Value;
use modpacker_format::internal::Intent;

use super::markdown::{code, escaped};
use super::pictures::image;
use super::{Query, values};

const MAX_FIELDS: usize = 8;

/// What is known of one id. Any part may be missing: a template is only written, and a record that
/// the mod leaves alone is only earlier.
struct Record<'a> {
    table: &'a Table,
    schema: &'a Schema,
    fields: Value,
    written: Option<WrittenRecord<'a>>,
    earlier: Option<EarlierRecord<'a>>,
}

/// `None` if neither the mod nor what it builds on has such a record.
pub(super) fn describe(table: &Table, id: &str, query: &Query) -> Option<String> {
    let (analysis, schema) = (query.view.analysis, query.view.schema()?);
    let position = analysis.find(table.name, id);
    let stored = position.map(|position| &analysis.records()[position]);
    let written = analysis.written_record(table.name, id);
    let earlier = analysis.earlier_record(table.name, id);
    let fields = match (stored, &written, &earlier) {
        (Some(stored), ..) => stored.fields_but(table.script.as_deref()).into(),
        (None, _, Some(earlier)) => earlier.fields.clone(),
        (None, Some(written), None) => written.change.change.set.clone().into(),
        (None, None, None) => return None,
    };
    let span = stored.map(|it| it.span).or(written.as_ref().map(|it| it.span));
    let record = Record { table, schema, fields, written, earlier };

    let mut text = record.title(id);
    if let Some(picture) = position.and_then(|position| analysis.picture(position)) {
        text += &image(picture, query);
    }
    for paragraph in [record.origin(), record.main_fields()] {
        if !paragraph.is_empty() {
            text += &format!("\n\n{paragraph}");
        }
    }
    if let Some(span) = span {
        text += &format!("\n\n{}", code(&analysis.place(span).brief()));
    }
    Some(text)
}

impl Record<'_> {
    fn title(&self, id: &str) -> String {
        let kind = format!("{} {}", escaped(&self.table.noun), code(id));
        match self.table.display.as_ref().and_then(|field| self.fields.get(field)?.as_str()) {
            Some(name) if !name.is_empty() => format!("**{}**, {kind}", escaped(name)),
            _ => kind,
        }
    }

    fn origin(&self) -> String {
        let mut sentences = Vec::new();
        if let Some(earlier) = &self.earlier {
            let start = match self.written.as_ref().map(|it| it.change.intent) {
                None => "From",
                Some(Intent::Change | Intent::New) => "Changes the one in",
                Some(Intent::Replace) => "Replaces the one in",
                Some(Intent::Delete) => "Deletes the one in",
            };
            sentences.push(format!("{start} {}.", escaped(earlier.pack)));
        }
        if let Some(written) = &self.written {
            if written.change.is_template {
                sentences.push("A template: it is only a parent, and is not in the pack.".into());
            }
            let parents = Vec::from_iter(written.parents().map(code));
            if !parents.is_empty() {
                sentences.push(format!("Inherits from {}.", parents.join(", ")));
            }
        }
        sentences.join(" ")
    }

    /// What a mod changes comes first.
    fn main_fields(&self) -> String {
        let (mut lines, mut unchanged) = (Vec::new(), Vec::new());
        for key in Key::all(&self.table.fields) {
            if let Some(change) = self.change_of(key) {
                lines.push(format!("- {}: {change}", escaped(key.name)));
            } else if let Some(value) = self.value_of(key) {
                unchanged.push(format!("- {}: {value}", escaped(key.name)));
            }
        }
        lines.append(&mut unchanged);
        lines.truncate(MAX_FIELDS);
        lines.join("\n")
    }

    fn change_of(&self, key: Key) -> Option<String> {
        let (before, now) =
            (self.earlier.as_ref()?.fields.get(key.name), self.fields.get(key.name));
        if before == now {
            return None;
        }
        let shown = |value: Option<&Value>| match value {
            Some(value) => code(&values::inline(value, key.field, self.schema.types())),
            None => "nothing".into(),
        };
        Some(format!("{} → {}", shown(before), shown(now)))
    }

    fn value_of(&self, Key { name, field }: Key) -> Option<String> {
        let table = self.table;
        let is_in_title = name == "id"
            || table.display.as_deref() == Some(name)
            || table.id_field().is_some_and(|id| std::ptr::eq(id, field));
        let is_hash = table.is_of_atlases() && name == "pixels";
        if is_in_title || is_hash {
            return None;
        }

        let value = code(&values::summary(self.fields.get(name)?, field, self.schema)?);
        let inherits = |it: &WrittenRecord| it.parents().next().is_some() && !it.writes(name);
        if self.earlier.is_none() && self.written.as_ref().is_some_and(inherits) {
            Some(format!("{value} (inherited)"))
        } else {
            Some(value)
        }
    }
}
