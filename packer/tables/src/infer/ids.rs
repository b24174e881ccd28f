//! Which fields are a table's id.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use modpacker_core::loose;
use modpacker_core::schema::{MapLayout, TypeName};
use modpacker_core::tree::{Kind, Node};

use super::grouping::noun;
use super::guess::{id_type, is_word};
use super::inheritance::is_switch;
use super::sample::{Column, Sample};
use super::tables::{Cells, JoinedTable};
use crate::bind::int;
use crate::names::words;
use crate::parse::spelt;
use crate::parse::spreadsheet::{is_date, is_shortened};

/// The field that takes the ids which the records stand under, or which their files' names give.
pub(super) fn key_field<'s>(group: &'s [Sample]) -> Option<&'s str> {
    if group.iter().all(|sample| sample.keys.is_empty()) {
        return None;
    }
    let agrees = |sample: &Sample, column: &Column| {
        column.iter().all(|(row, node)| {
            sample.keys.get(*row).is_none_or(|key| key.text() == Some(&spelling(node, false)))
        })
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
    let own = own.filter(|name| !group[0].is_whole && loose(name) != "name");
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

#[derive(Clone, Default, PartialEq)]
pub(super) struct Id {
    /// Empty if no likely ones tell the rows apart.
    pub fields: Vec<String>,
    /// Some records have a list of ids.
    pub has_lists: bool,
    pub repeated: Vec<String>,
    /// The key that names the records which have no id.
    pub template: Option<String>,
}

/// A value as an id has it.
pub(super) fn spelling<'n>(node: &'n Node, is_number: bool) -> Cow<'n, str> {
    if is_number && let Some(number) = node.stored().text().and_then(int) {
        return number.to_string().into();
    }
    node.text().map_or_else(|| spelt(node).into(), Cow::from)
}

pub(super) fn id(table: &JoinedTable) -> Id {
    let named = |wanted: &str| table.columns.keys().position(|name| loose(name) == loose(wanted));
    let own = ["id".into(), format!("{} id", noun(&table.name)), "key".into(), "slug".into()];
    let own = Vec::from_iter(own.iter().filter_map(|name| named(name)));
    let keys = table.key_field.and_then(|name| table.columns.get_index_of(name));
    let unique = || Some(Id { fields: unique_fields(table, &own, named)?, ..Id::default() });
    if table.format.is_grid() {
        return unique().unwrap_or_default();
    }

    let likeliest = keys.or(own.first().copied());
    if let Some(id) = likeliest.and_then(|at| nearly_an_id(table, at)).or_else(unique) {
        return id;
    }
    if keys.is_some() {
        return Id::default();
    }

    let is_plain = |node: &Node| node.text().is_some_and(|text| !text.contains(' '));
    if let Some((_, first)) = table.columns.first()
        && first.iter().all(|(_, it)| is_plain(it))
        && let Some(id) = nearly_an_id(table, 0)
    {
        return id;
    }

    // Such as `defName`, where templates have none.
    let is_name =
        |name: &str| is_id_like(name) || words(name).last().is_some_and(|it| it == "name");
    let names = (0..table.columns.len()).filter(|at| is_name(&table.columns.keys()[*at]));
    let mut ids = names.filter_map(|at| nearly_an_id(table, at));
    ids.find(|id| id.template.is_some()).unwrap_or_default()
}

/// The words at `position` as ids, where a few are lists, are repeated, or are left to templates.
fn nearly_an_id(table: &JoinedTable, position: usize) -> Option<Id> {
    let (name, cells) = table.columns.get_index(position)?;
    let is_number = |node: &Node| {
        !matches!(node.kind, Kind::Text(_))
            && node.stored().text().is_some_and(|it| it.parse::<i64>().is_ok())
    };
    let is_text = |node: &Node| {
        is_word(node) && !is_number(node) && !matches!(node.kind, Kind::Number(_) | Kind::Bool(_))
    };
    let words = Vec::from_iter(cells.iter().flat_map(|(_, node)| node.one_or_many()));
    if cells.len() * 2 < table.rows
        || !words.iter().all(|it| is_text(it))
        || cells.iter().any(|(_, it)| it.one_or_many().is_empty())
    {
        return None;
    }

    let mut seen = HashSet::new();
    let ids = words.iter().map(|it| spelling(it, false));
    let again = Vec::from_iter(ids.filter(|it| it.is_empty() || !seen.insert(it.clone())));
    let most_again = words.len() / if name == "id" { 5 } else { 20 };
    if again.len() > most_again {
        return None;
    }

    let rows = HashSet::<_>::from_iter(cells.iter().map(|(row, _)| *row));
    let names_the_rest = |other: &Cells| {
        let of_rest = other.iter().filter(|(row, _)| !rows.contains(row)).count();
        let names = HashSet::<_>::from_iter(other.iter().filter_map(|(_, node)| node.text()));
        of_rest + rows.len() == table.rows
            && other.len() * 2 <= table.rows + of_rest
            && other.iter().all(|(_, node)| is_word(node) && !is_switch(node))
            && names.len() * 2 > other.len()
    };
    let mut template = None;
    if rows.len() != table.rows {
        let keys = table.columns.iter().filter(|(_, other)| names_the_rest(other));
        let (key, _) = keys.min_by_key(|(_, other)| other.len())?;
        template = Some(key.clone());
    }

    let repeated = BTreeSet::from_iter(again).into_iter().map(String::from).collect();
    let has_lists = cells.iter().any(|(_, node)| node.is_list());
    Some(Id { fields: vec![name.clone()], has_lists, repeated, template })
}

/// `own` are the positions of the fields that are called as an id is, and `named` finds others.
fn unique_fields(
    table: &JoinedTable,
    own: &[usize],
    named: impl Fn(&str) -> Option<usize>,
) -> Option<Vec<String>> {
    const MOST: usize = 4;
    const COUNTERS: [&str; 7] = ["slot", "level", "rank", "index", "order", "number", "step"];
    let (columns, rows) = (&table.columns, table.rows);
    let types = Vec::from_iter(columns.iter().map(|_| OnceCell::new()));
    let ty = |at: usize| {
        *types[at].get_or_init(|| id_type(&columns.keys()[at], &table.values(at), table.format))
    };
    let is_intact = |node: &Node| {
        let is_rewritten = |text: &str| text.is_empty() || is_date(text) || is_shortened(text);
        !matches!(node.kind, Kind::Date(_)) && !node.text().is_none_or(is_rewritten)
    };
    let may_be_part = |at: &usize| {
        columns[*at].len() == rows
            && columns[*at].iter().all(|(_, node)| is_intact(node))
            && ty(*at).is_some()
    };
    let are_unique = |parts: &Vec<usize>| {
        let mut ids = vec![String::new(); rows];
        for &part in parts {
            for (row, node) in &columns[part] {
                ids[*row].extend([&*spelling(node, ty(part) == Some(TypeName::Int)), "\n"]);
            }
        }
        HashSet::<_>::from_iter(&ids).len() == rows
    };

    // Any other id would contradict the keys.
    if let Some(position) = table.key_field.and_then(|name| columns.get_index_of(name)) {
        let is_id = may_be_part(&position) && are_unique(&vec![position]);
        return if is_id { Some(vec![columns.keys()[position].clone()]) } else { None };
    }

    let mut tries = Vec::from_iter(own.iter().map(|at| vec![*at]));
    let leading = columns.keys().take(MOST).take_while(|name| is_id_like(name)).count();
    tries.extend((1..=leading).map(|count| (0..count).collect()));
    if leading == 0 {
        if !columns.is_empty() && !table.group[0].is_whole {
            tries.push(vec![0]);
        }
        tries.extend([named("identifier"), named("name")].into_iter().flatten().map(|at| vec![at]));
    }
    let counters = COUNTERS.into_iter().filter_map(named).filter(|at| *at >= leading);
    tries.extend(counters.map(|counter| (0..leading.max(1)).chain([counter]).collect()));

    // A plain number in front may be unique by chance, unless it counts the rows off.
    let is_likely = |parts: &Vec<usize>| match parts[..] {
        [only] if ty(only) == Some(TypeName::Int) => {
            let name = &columns.keys()[only];
            is_id_like(name)
                || words(name)
                    .last()
                    .is_some_and(|it| COUNTERS.contains(&it.as_str()) || it == "no")
        }
        _ => true,
    };
    let found = tries
        .into_iter()
        .filter(|parts| parts.iter().all(may_be_part) && is_likely(parts))
        .find(are_unique)?;
    Some(found.into_iter().map(|at| columns.keys()[at].clone()).collect())
}
