//! What a name means, and what a field or an instruction is for.

use std::ops::Range;

use lsp_types::Hover;
use modpacker_analysis::{Picture, Symbol};
use modpacker_core::index::FILES;
use modpacker_core::schema::{Role, Schema, Type};
use modpacker_core::syntax::{Meaning, Token};
use modpacker_core::{plural, size};

use super::markdown::{self, code, escaped};
use super::pictures::image;
use super::{Answer, Query, docs, ready, records, translations};

pub(super) fn hover(query: &Query) -> Option<Answer> {
    let ((file, lines), schema) = (query.text()?, query.view.schema()?);
    let offset = lines.offset(query.params.position?);

    let mut sections: Vec<(Range<usize>, String)> = Vec::new();
    if let Some((range, symbols)) = query.symbols()
        && let Some(text) = symbols.first().and_then(|it| about_symbol(*it, query, schema))
    {
        sections.push((range, text));
    }
    let syntax = query.view.analysis.syntax(file, lines.text, offset..offset);
    let of_token = syntax.at(offset).find_map(|token| {
        Some((token.range.clone(), about_token(token, &lines.text[token.range.clone()], schema)?))
    });
    sections.extend(of_token);
    sections.extend(translations::hover(query));

    let (ranges, sections): (Vec<_>, Vec<_>) = sections.into_iter().unzip();
    let range = lines.range(ranges.into_iter().next()?);
    let contents = markdown::content(sections.join("\n\n---\n\n"), query.support.markdown_in_hover);
    ready(Hover::new(contents.into(), Some(range)))
}

fn about_token(token: &Token, written: &str, schema: &Schema) -> Option<String> {
    match &token.meaning {
        Meaning::Word(words) => {
            if let Some((name, form)) = words.form(written) {
                Some(docs::form(name, form, schema))
            } else if let Some(key) = words.field(written) {
                Some(docs::field(key, schema))
            } else {
                let doc = docs::record_key(written, words.source()?)?;
                Some(format!("{}\n\n{doc}", code(written)))
            }
        }
        Meaning::Value(key) => {
            if let Type::Union(union) = &key.field.ty
                && let Some(variant) = union.variants.get(written)
            {
                return Some(docs::variant(written, variant, key.field, schema));
            }
            Some(docs::field(*key, schema))
        }
        _ => None,
    }
}

fn about_symbol(Symbol { kind, id }: Symbol, query: &Query, schema: &Schema) -> Option<String> {
    let analysis = query.view.analysis;
    if let Some(text) = kind.table.and_then(|(_, table)| records::describe(table, id, query)) {
        return Some(text);
    }

    let mut text = format!("{} {}", escaped(kind.noun), code(id));
    if kind.name == FILES {
        let file = analysis.summary.file(id)?;
        text += &format!(", {}", size(file.facts.size));
        if let Some(it) = Picture::of(file) {
            text += &format!(", {} × {} pixels{}", it.width, it.height, image(it, query));
        }
        return Some(text);
    }

    if let Some(form) = schema.vocabularies.get(kind.name).and_then(|it| it.forms.get(id)) {
        text += &format!("\n\n{}", markdown::doc(&form.doc));
    }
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
