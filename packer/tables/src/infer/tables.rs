//! Which files make up one table, and what it is called.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use modpacker_core::loose;
use modpacker_core::schema::{ByName, MapLayout, Schema};
use modpacker_core::tree::{Kind, Node};
use rayon::prelude::*;

use super::files::Files;
use super::grouping::{is_series, shared_start};
use super::ids::{Id, id, key_field};
use super::inheritance::Inheritance;
use super::sample::Sample;
use super::update::existing_tables;
use crate::game_file::is_name;
use crate::names::words;
use crate::parse::Format;

/// A field's values, each with its row.
pub(super) type Cells<'s> = Vec<(usize, &'s Node<'s>)>;

/// The samples of one table, as one.
pub(super) struct JoinedTable<'s> {
    pub name: String,
    pub group: &'s [Sample<'s>],
    /// The one whose rules for values are the strictest.
    pub format: Format,
    pub files: Vec<String>,
    /// Only where its maps would not show it.
    pub layout: Option<MapLayout>,
    pub columns: ByName<Cells<'s>>,
    pub rows: usize,
    pub key_field: Option<&'s str>,
    pub id: Id,
    pub inheritance: Option<Inheritance<'s>>,
    /// How many tables of an existing game file read its records. If one does, it has that name.
    pub readers: usize,
}

pub(super) fn of<'s>(
    groups: &'s [Vec<Sample<'s>>],
    files: &Files,
    existing: Option<&Schema>,
) -> Vec<JoinedTable<'s>> {
    let mut tables: Vec<_> =
        groups.par_iter().flat_map_iter(|group| tables(group, files)).collect();
    let mut taken = HashSet::from_iter(["files".to_owned()]);
    taken.extend(
        existing.iter().flat_map(|schema| schema.tables.keys().map(|name| name.to_lowercase())),
    );

    // The largest of those with one name keeps it.
    tables.sort_by_key(|table| std::cmp::Reverse(table.rows));
    let mut counts = HashMap::default();
    for table in &mut tables {
        let readers =
            existing.map(|schema| existing_tables(table.group, schema)).unwrap_or_default();
        table.readers = readers.len();
        if let Some(name) = readers.first() {
            table.name = name.to_string();
            continue;
        }

        let plain = table.name.clone();
        let count = counts.entry(plain.clone()).or_insert(1);
        while !taken.insert(table.name.clone()) {
            *count += 1;
            table.name = format!("{plain}_{count}");
        }
    }
    tables.sort_by(|a, b| a.name.cmp(&b.name));
    tables
}

/// Files of one shape are one table if their ids or their names speak for that.
fn tables<'s>(group: &'s [Sample<'s>], files: &Files) -> Vec<JoinedTable<'s>> {
    const MANY_FILES: usize = 12;
    let (first, fills_folder) = (&group[0], files.fills_folder(group));
    let whole = JoinedTable::of(group, fills_folder, files);
    let has_one_id = || {
        whole.id.fields.len() == 1
            && (!first.is_grid() || JoinedTable::of(&group[..1], false, files).id == whole.id)
    };
    if group.len() == 1 || first.kind.is_some() || has_one_id() {
        return vec![whole];
    }

    let folders = Vec::from_iter(group.chunk_by(|a, b| a.entry.parent() == b.entry.parent()));
    if folders.len() > 1 {
        let apart = Vec::from_iter(folders.into_iter().flat_map(|folder| tables(folder, files)));
        return if apart.iter().all(|one| one.id.fields.is_empty()) { vec![whole] } else { apart };
    }
    if !first.is_grid() && (group.len() > MANY_FILES || group.iter().all(Sample::is_one_record)) {
        return vec![whole];
    }

    let apart: Vec<_> = group.chunks(1).map(|one| JoinedTable::of(one, false, files)).collect();
    let belong_together = fills_folder && !first.entry.parent().is_empty() || is_series(group);
    if belong_together && apart.iter().all(|one| one.id.fields.len() == whole.id.fields.len()) {
        vec![whole]
    } else {
        apart
    }
}

impl<'s> JoinedTable<'s> {
    fn of(group: &'s [Sample<'s>], fills_folder: bool, files: &Files) -> Self {
        let first = &group[0];
        let is_lone_record = group.len() == 1 && first.is_one_record() && first.kind.is_none();
        let has_own_id = ["id", "slug", "key"].iter().any(|name| first.columns.contains_key(*name));
        let is_settings = first.layout == Some(MapLayout::Settings)
            || is_lone_record && !has_own_id && (!fills_folder || first.entry.parent().is_empty());

        let key_field = if is_settings { None } else { key_field(group) };
        let formats = || group.iter().map(|sample| sample.format);
        let format =
            formats().find(|it| *it == Format::Csv(b',')).or(formats().find(|it| it.is_grid()));
        let of_kinds = if first.kind.is_some() { files.of_kinds.clone() } else { None };
        let mut table = Self {
            name: table_name(group, fills_folder),
            group,
            format: format.unwrap_or(first.format),
            files: of_kinds.unwrap_or_else(|| files.patterns(group.iter(), fills_folder)),
            layout: Some(MapLayout::Settings),
            columns: joined_columns(group, key_field),
            rows: group.iter().map(|sample| sample.rows).sum(),
            key_field,
            id: Id::default(),
            inheritance: None,
            readers: 0,
        };
        if !is_settings {
            (table.id, table.layout) = (id(&table), table.needed_layout());
        }
        table
    }

    pub(super) fn values(&self, column: usize) -> Vec<&'s Node<'s>> {
        self.columns[column].iter().map(|(_, node)| *node).collect()
    }

    /// Of the words and numbers that its files hold.
    pub(super) fn count_values(&self) -> usize {
        let columns = self.group.iter().flat_map(|sample| sample.columns.values());
        columns.flatten().map(|(_, node)| count_scalars(node)).sum()
    }

    fn needed_layout(&self) -> Option<MapLayout> {
        let layout = self.group.iter().find_map(|sample| sample.layout)?;
        let names = HashSet::from_iter(self.columns.keys().map(|name| loose(name)));
        let is_doubtful = |sample: &Sample| match sample.layout {
            Some(MapLayout::ById) => {
                sample.keys.iter().filter_map(Node::text).any(|key| names.contains(&loose(key)))
            }
            Some(_) => sample.columns.values().flatten().all(|(_, node)| node.members().is_some()),
            None => false,
        };

        let is_shared =
            self.group.iter().all(|sample| sample.layout.is_none_or(|own| own == layout));
        if is_shared && self.group.iter().any(is_doubtful) { Some(layout) } else { None }
    }
}

pub(super) fn count_scalars(node: &Node) -> usize {
    match &node.content().kind {
        Kind::List(items) => items.iter().map(count_scalars).sum(),
        Kind::Map(members) => members.iter().map(|member| count_scalars(&member.value)).sum(),
        _ => 1,
    }
}

fn joined_columns<'s>(group: &'s [Sample<'s>], key_field: Option<&'s str>) -> ByName<Cells<'s>> {
    // Files may spell one heading in several ways, unless one of them has two that are alike.
    let has_look_alikes = group.iter().any(|sample| {
        HashSet::from_iter(sample.columns.keys().map(|name| loose(name))).len()
            < sample.columns.len()
    });
    let key = |name: &str| {
        if has_look_alikes || name.starts_with('_') { name.into() } else { loose(name) }
    };

    let (mut columns, mut rows) = (ByName::<(&str, Cells)>::default(), 0);
    if let Some(name) = key_field {
        columns.insert(key(name), (name, Vec::new()));
    }
    for sample in group {
        let mut has_id = vec![false; sample.rows];
        for (name, column) in &sample.columns {
            let entry = columns.entry(key(name));
            if entry.index() == 0 {
                column.iter().for_each(|(row, _)| has_id[*row] = true);
            }
            let (_, all) = entry.or_insert_with(|| (name, Vec::new()));
            all.extend(column.iter().map(|(row, node)| (rows + row, node)));
        }

        if key_field.is_some() {
            let keys = sample.keys.iter().enumerate().filter(|(row, _)| !has_id[*row]);
            columns[0].1.extend(keys.map(|(row, key)| (rows + row, key)));
        }
        rows += sample.rows;
    }
    columns.into_values().map(|(name, cells)| (name.into(), cells)).collect()
}

fn table_name(group: &[Sample], fills_folder: bool) -> String {
    let mut folder = group[0].entry.parent();
    for sample in group {
        while !Path::new(sample.entry.parent()).starts_with(folder) {
            folder = folder.rsplit_once('/').map_or("", |(above, _)| above);
        }
    }

    let parent = words(folder.rsplit('/').next().unwrap_or_default());
    let start = shared_start(group);
    let name = match group {
        [first, ..]
            if first.kind.is_some() || first.meaningful_part().is_some() && !first.is_grid() =>
        {
            words(first.name().rsplit('.').next().unwrap_or_default())
        }
        [only] => words(only.name()),
        _ if !parent.is_empty()
            && (start.is_empty() || fills_folder && group[0].is_one_record()) =>
        {
            parent
        }
        _ if start.is_empty() => words(group[0].name()),
        _ => start,
    };

    // A number is added to it if another table has the same name.
    let name = name.join("_");
    if is_name(&name) && is_name(&format!("{name}_{}", u32::MAX)) { name } else { "table".into() }
}
