//! Which fields are a table's id.

use std::collections::HashSet;

use modpacker_core::schema::{ByName, MapLayout, TypeName};
use modpacker_core::tree::{Kind, Node};

use super::grouping::noun;
use super::guess::Guess;
use super::sample::{Column, Sample};
use crate::names::{loose, words};
use crate::parse::spreadsheet::{is_date, is_shortened};

/// The field that takes the ids which the records stand under, or which their files' names give.
pub(super) fn key_field<'s>(group: &'s [Sample]) -> Option<&'s str> {
    if group.iter().all(|sample| sample.keys.is_empty()) {
        return None;
    }
    let agrees = |sample: &Sample, column: &Column| {
        column
            .iter()
            .all(|(row, node)| sample.keys.get(*row).is_none_or(|key| key.text() == node.text()))
    };

    // One that spells them out everywhere is that field, whatever it is called.
    let spells_keys = |name: &&str| {
        group.iter().all(|it| {
            it.columns
                .get(*name)
                .is_some_and(|column| column.len() == it.rows && agrees(it, column))
        })
    };
    let own = group[0].columns.keys().map(String::as_str);
    if let Some(name) = ["id"].into_iter().chain(own).find(spells_keys) {
        return Some(name);
    }

    let is_free = |name: &&str| {
        group.iter().all(|it| {
            it.is_one_record() || it.columns.get(*name).is_none_or(|column| agrees(it, column))
        })
    };
    let has_slugs = group.iter().all(|it| {
        it.layout != Some(MapLayout::ById)
            && it.columns.get("slug").is_some_and(|column| column.len() == it.rows)
    });
    if has_slugs && !group[0].columns.contains_key("id") {
        return Some("slug");
    }
    ["id", "key"].into_iter().find(is_free)
}

/// Whether a field's name says that it holds ids.
pub(super) fn is_id_like(name: &str) -> bool {
    words(name).last().is_some_and(|last| matches!(last.as_str(), "id" | "ids" | "key"))
}

/// The fields that tell the rows apart. None if no likely ones do.
pub(super) fn id(
    table: &str,
    fields: &ByName<Guess>,
    cells: &[&[(usize, &Node)]],
    rows: usize,
    key_field: Option<&str>,
) -> Vec<String> {
    const MOST: usize = 4;
    const COUNTERS: [&str; 7] = ["slot", "level", "rank", "index", "order", "number", "step"];
    let is_intact = |node: &Node| {
        let is_rewritten = |text: &str| text.is_empty() || is_date(text) || is_shortened(text);
        !matches!(node.kind, Kind::Date(_)) && !node.text().is_none_or(is_rewritten)
    };
    let may_be_part = |at: &usize| {
        let field = &fields[*at];
        let is_plain = !field.list && field.distinct.is_some() && field.ty != TypeName::File;
        is_plain && cells[*at].len() == rows && cells[*at].iter().all(|(_, node)| is_intact(node))
    };
    let are_unique = |parts: &Vec<usize>| {
        let mut ids = vec![String::new(); rows];
        for &part in parts {
            for (row, node) in cells[part] {
                ids[*row].extend([&*fields[part].spelling(node), "\n"]);
            }
        }
        HashSet::<_>::from_iter(&ids).len() == rows
    };

    // Any other id would contradict the keys.
    if let Some(position) = key_field.and_then(|name| fields.get_index_of(name)) {
        let is_id = may_be_part(&position) && are_unique(&vec![position]);
        return if is_id { vec![fields.keys()[position].clone()] } else { Vec::new() };
    }

    let named = |wanted: &str| fields.keys().position(|name| loose(name) == loose(wanted));
    let own = ["id".into(), format!("{} id", noun(table)), "key".into(), "slug".into()];
    let mut tries: Vec<Vec<usize>> =
        own.iter().filter_map(|name| named(name)).map(|at| vec![at]).collect();
    let leading = fields.keys().take(MOST).take_while(|name| is_id_like(name)).count();
    tries.extend((1..=leading).map(|count| (0..count).collect()));
    if leading == 0 {
        tries.extend(
            [Some(0), named("identifier"), named("name")].into_iter().flatten().map(|at| vec![at]),
        );
    }
    let counters = COUNTERS.into_iter().filter_map(named).filter(|at| *at >= leading);
    tries.extend(counters.map(|counter| (0..leading.max(1)).chain([counter]).collect()));

    // A plain number in front may be unique by chance, unless it counts the rows off.
    let is_likely = |parts: &Vec<usize>| match parts[..] {
        [only] if fields[only].ty == TypeName::Int => {
            let name = fields.get_index(only).map_or("", |(name, _)| name);
            is_id_like(name)
                || words(name)
                    .last()
                    .is_some_and(|it| COUNTERS.contains(&it.as_str()) || it == "no")
        }
        _ => true,
    };
    let found = tries
        .into_iter()
        .filter(|parts| is_likely(parts) && parts.iter().all(may_be_part))
        .find(are_unique);
    found.into_iter().flatten().filter_map(|at| Some(fields.get_index(at)?.0.clone())).collect()
}
