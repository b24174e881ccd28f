//! What a name means, and what a field or an instruction is for.

use base64::prelude::{BASE64_STANDARD, Engine};
use lsp_types::Hover;
use modpacker_analysis::images;
use modpacker_analysis::{Picture, Symbol};
use modpacker_core::index::FILES;
use modpacker_core::schema::{Field, Role, Schema};
use modpacker_core::syntax::{Meaning, Token};
use modpacker_core::{Key, plural, size};
use modpacker_format::Value;

use super::markdown::{self, code, escaped};
use super::{Answer, Query, ready};

const MAX_FIELDS: usize = 8;
const THUMBNAIL: u32 = 128;
/// A larger picture would take too long to decode.
const MAX_PIXELS: u64 = 2 << 20;

pub(super) fn hover(query: &Query) -> Option<Answer> {
    let ((file, lines), schema) = (query.text()?, query.view.schema()?);
    let offset = lines.offset(query.params.position?);
    let of_symbol = query.symbols().and_then(|(range, symbols)| {
        Some((range, about_symbol(*symbols.first()?, query, schema)?))
    });
    let syntax = query.view.analysis.syntax(file, lines.text, offset..offset);
    let of_token = syntax.at(offset).find_map(|token| {
        Some((token.range.clone(), about_token(token, &lines.text[token.range.clone()], schema)?))
    });
    let (ranges, parts): (Vec<_>, Vec<_>) = of_symbol.into_iter().chain(of_token).unzip();
    let range = lines.range(ranges.into_iter().next()?);
    let contents = markdown::content(parts.join("\n\n---\n\n"), query.support.markdown_in_hover);
    ready(Hover::new(contents.into(), Some(range)))
}

fn about_token(token: &Token, written: &str, schema: &Schema) -> Option<String> {
    match &token.meaning {
        Meaning::Word(words) => match words.form(written) {
            Some((name, form)) => Some(markdown::form(name, form, schema)),
            None => Some(markdown::field(words.field(written)?, schema)),
        },
        Meaning::Value(key) => Some(markdown::field(*key, schema)),
        _ => None,
    }
}

fn about_symbol(Symbol { kind, id }: Symbol, query: &Query, schema: &Schema) -> Option<String> {
    let analysis = query.view.analysis;
    if let Some(record) = analysis.definition(kind, id) {
        return Some(about_record(record, query, schema));
    }
    let mut text = format!("{} {}", escaped(kind.noun), code(id));
    if kind.name == FILES {
        let file = analysis.summary.file(id)?;
        let picture = Picture::of(file);
        text += &format!(", {}", size(file.facts.size));
        text.extend(
            picture.map(|it| format!(", {} × {} pixels{}", it.width, it.height, image(it, query))),
        );
        return Some(text);
    }
    let built_in = schema.vocabularies.get(kind.name).and_then(|it| it.forms.get(id));
    text.extend(built_in.map(|form| format!("\n\n{}", markdown::doc(&form.doc))));
    if analysis.outside_ids(kind).contains(&id) {
        text += "\n\nThe game has it, or a mod that this one builds on.";
    }
    let uses = analysis.uses(kind, id);
    let count = |roles: &[Role]| uses.iter().filter(|used| roles.contains(&used.role)).count();
    let (set, defined) = (count(&[Role::Sets, Role::Gives]), count(&[Role::Defines]));
    let used = plural(uses.len() - set - defined, "place");
    Some(match set {
        0 => format!("{text}\n\nUsed in {used}."),
        _ => {
            format!("{text}\n\nGets its value in {}, and is used in {used}.", plural(set, "place"))
        }
    })
}

fn about_record(position: usize, query: &Query, schema: &Schema) -> String {
    let analysis = query.view.analysis;
    let record = &analysis.records()[position];
    let table = &schema.tables[record.table];
    let name = analysis.display_name(position).map(|name| format!("**{}**, ", escaped(&name)));
    let mut text =
        format!("{}{} {}", name.unwrap_or_default(), escaped(&table.noun), code(&record.id));
    text.extend(analysis.picture(position).map(|picture| image(picture, query)));

    let is_shown_above =
        |name: &str| name == "id" || [&table.display, &table.script].contains(&&Some(name.into()));
    let keys = Key::all(&table.fields);
    let main = keys.filter(|key| !is_shown_above(key.name)).filter_map(|key| {
        let value = plain(&record.get(key.name)?, Some(key.field))?;
        Some(format!("\n- {}: {}", escaped(key.name), code(&value)))
    });
    text += "\n";
    text.extend(main.take(MAX_FIELDS));
    format!("{text}\n\n{}", code(&analysis.place(record.span).brief()))
}

/// `None` for a value that says nothing.
fn plain(value: &Value, field: Option<&Field>) -> Option<String> {
    if let Some(word) = field.and_then(|field| field.means.get(&value.to_string())) {
        return Some(word.clone());
    }
    let part = |(name, value)| {
        let value = plain(value, field.and_then(|field| field.fields().get(name)))?;
        Some(if name == "id" { value } else { format!("{name} {value}") })
    };
    let parts: Vec<_> = match value {
        _ if field.is_some_and(|field| field.default.as_ref() == Some(value)) => return None,
        Value::Null | Value::Bool(false) | Value::Int(0) => return None,
        Value::Text(text) => vec![text.to_string()],
        Value::List(items) => items
            .iter()
            .take(20)
            .map(|it| plain(it, field).unwrap_or_else(|| it.to_string()))
            .collect(),
        Value::Map(fields) => match fields.get("min").zip(fields.get("max")) {
            Some((min, max)) => vec![format!("{min} to {max}")],
            None => fields.iter().filter_map(part).collect(),
        },
        _ => vec![value.to_string()],
    };
    Some(parts.join(", ")).filter(|text| !text.is_empty())
}

/// A paragraph with the picture, for an editor that takes Markdown.
fn image(picture: Picture, query: &Query) -> String {
    if !query.support.markdown_in_hover {
        return String::new();
    }

    let inline = if query.support.draws_pictures { thumbnail(picture) } else { None };
    let source = match inline {
        Some(png) => format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)),
        None => query
            .view
            .uri(picture.file.id)
            .0
            .replace('(', "%28")
            .replace(')', "%29")
            .replace(' ', "%20"),
    };
    format!("\n\n![{}]({source})", escaped(&picture.file.path))
}

fn thumbnail(Picture { file, corner, width, height }: Picture) -> Option<Vec<u8>> {
    let (whole_width, whole_height) = file.facts.content.size()?;
    if u64::from(whole_width) * u64::from(whole_height) > MAX_PIXELS {
        return None;
    }
    let mut image = file.first_frame()?;
    if let Some((x, y)) = corner {
        image = image.crop_imm(x, y, width, height);
    }
    if width.max(height) > THUMBNAIL {
        image = image.thumbnail(THUMBNAIL, THUMBNAIL);
    }
    images::to_png(&image.into_rgba8())
}
