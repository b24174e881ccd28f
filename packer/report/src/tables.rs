//! A page for each table, drawn from its schema alone.

use modpacker_format::Value;
use modpacker_schemas::{Field, Table};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::site::{Page, Site, table_page};

/// More would not fit beside one another. A record's details have every field.
const MAX_COLUMNS: usize = 12;
const USERS_SHOWN: usize = 100;
/// Of a game file's table, which may have millions.
const ROWS_SHOWN: usize = 2000;

/// Text, with where it leads if it is a reference.
#[derive(Serialize)]
struct Words(String, Option<String>);

pub(crate) fn pages(site: &Site) -> Vec<Page> {
    let tables: Vec<_> = site.schema.iter().flat_map(|schema| &schema.tables).collect();
    tables.into_par_iter().filter_map(|(name, table)| page(site, name, table)).collect()
}

fn page(site: &Site, name: &str, table: &Table) -> Option<Page> {
    let mut records = site.table(name);
    let count = records.len();
    if table.source.is_some() {
        records.truncate(ROWS_SHOWN);
    }
    let first = site.fields(*records.first()?);
    let flat = |value: &Value| {
        let is_range = value.get("min").is_some();
        is_range
            || value.as_map().is_none()
                && value.as_list().is_none_or(|items| {
                    items.iter().all(|it| it.as_map().is_none() && it.as_list().is_none())
                })
    };
    // A column earns its place by saying something, and by differing where there are many records.
    let earns = |(name, field): &(&String, &Field)| {
        let values = records.iter().map(|at| site.fields(*at).get(name));
        let says = |value: &Value| {
            Some(value) != field.default.as_ref()
                && value.as_list().is_none_or(|items| !items.is_empty())
        };
        let differs = records.len() < 4 || values.clone().any(|value| value != first.get(name));
        *name != "id"
            && table.script.as_ref() != Some(name)
            && differs
            && values.clone().flatten().all(flat)
            && values.flatten().any(says)
    };
    let columns: Vec<_> = table.fields.iter().filter(earns).take(MAX_COLUMNS).collect();
    let row = |&at: &usize| {
        let record = site.record(at);
        let cells = columns.iter().map(|(name, field)| {
            site.fields(at)
                .get(name)
                .map(|value| words(site, value, Some(field)))
                .unwrap_or_default()
        });
        let script = Some(site.analysis.script(at)).filter(|lines| !lines.is_empty());
        let mut fields: Vec<_> = site
            .fields(at)
            .iter()
            .filter(|(name, _)| table.script.as_deref() != Some(name))
            .collect();
        fields.sort_by_key(|(name, _)| table.fields.get_index_of(*name));
        let lines = |(name, value): (&str, &Value)| {
            let items =
                value.as_list().filter(|_| !flat(value)).unwrap_or(std::slice::from_ref(value));
            json!([
                name,
                items
                    .iter()
                    .map(|item| words(site, item, table.fields.get(name)))
                    .collect::<Vec<_>>()
            ])
        };
        fields.retain(|(_, value)| value.as_list().is_none_or(|items| !items.is_empty()));
        json!({
            "at": at,
            "id": record.id.as_str(),
            "picture": site.picture(at),
            "cells": cells.collect::<Vec<_>>(),
            "fields": fields.into_iter().map(lines).collect::<Vec<_>>(),
            "script": script.map(|lines| lines.join("\n")),
            "defined": site.analysis.place(record.span).brief(),
            "uses": site.uses(at).map(|used| site.link(used)).collect::<Vec<_>>(),
            "users": site.users[at].iter().take(USERS_SHOWN).map(|user| site.link(*user)).collect::<Vec<_>>(),
            "more_users": site.users[at].len().saturating_sub(USERS_SHOWN),
        })
    };
    let rows: Vec<_> = records.par_iter().map(row).collect();
    let content = json!({
        "doc": table.doc.split('`').collect::<Vec<_>>(),
        "pictures": rows.iter().any(|row| !row["picture"].is_null()),
        "columns": columns.iter().map(|(name, field)| json!({
            "name": name,
            "doc": field.doc,
        })).collect::<Vec<_>>(),
        "rows_left_out": count - rows.len(),
        "rows": rows,
    });
    let (initial, rest) = name.split_at(name.chars().next()?.len_utf8());
    let title = initial.to_uppercase() + &rest.replace('_', " ");
    Some(Page {
        file: table_page(name),
        title,
        count: Some(count),
        template: "table.html",
        content,
    })
}

/// A value on one line. Plain stretches are joined, which keeps a large page small.
fn words(site: &Site, value: &Value, field: Option<&Field>) -> Vec<Words> {
    let mut all = Vec::new();
    push_value(site, value, field, &mut all);
    all
}

fn push_text(text: &str, all: &mut Vec<Words>) {
    match all.last_mut() {
        Some(Words(last, None)) => last.push_str(text),
        _ => all.push(Words(text.into(), None)),
    }
}

fn push_value(site: &Site, value: &Value, field: Option<&Field>, all: &mut Vec<Words>) {
    let nested = |value: &Value, field, all: &mut Vec<Words>| {
        let brackets = value
            .as_map()
            .is_some_and(|fields| fields.get("min").is_none() || fields.iter().len() != 2);
        push_text(if brackets { "(" } else { "" }, all);
        push_value(site, value, field, all);
        push_text(if brackets { ")" } else { "" }, all);
    };
    match (value, value.get("min").zip(value.get("max"))) {
        (Value::Map(fields), Some((min, max))) if fields.iter().len() == 2 => {
            push_text(&if min == max { min.to_string() } else { format!("{min}–{max}") }, all)
        }
        (Value::Map(fields), _) => {
            let said = fields
                .iter()
                .filter(|(_, value)| value.as_list().is_none_or(|items| !items.is_empty()));
            let mut said: Vec<_> = said.collect();
            said.sort_by_key(|(name, _)| field.and_then(|field| field.fields.get_index_of(*name)));
            for (number, (name, value)) in said.into_iter().enumerate() {
                push_text(&format!("{}{name}: ", if number == 0 { "" } else { " · " }), all);
                nested(value, field.and_then(|field| field.fields.get(name)), all);
            }
        }
        (Value::List(items), _) => {
            for (number, item) in items.iter().enumerate() {
                push_text(if number == 0 { "" } else { ", " }, all);
                nested(item, field, all);
            }
        }
        (Value::Null, _) => push_text("–", all),
        (Value::Bool(flag), _) => push_text(if *flag { "yes" } else { "no" }, all),
        _ => {
            let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
            let kinds = field
                .iter()
                .filter(|field| !field.values.contains(&text))
                .flat_map(|field| &field.to);
            match kinds.into_iter().find_map(|kind| site.analysis.find(kind, &text)) {
                // A number says nothing by itself.
                Some(at) if value.as_int().is_some() && site.name(at) != text => {
                    all.push(Words(format!("{text} {}", site.name(at)), Some(site.href(at))))
                }
                Some(at) => all.push(Words(text, Some(site.href(at)))),
                None => push_text(&text, all),
            }
        }
    }
}
