//! Which files make up one table, what it is called, and what its fields are.

use foldhash::{HashMap, HashSet};
use modpacker_core::Folder;
use modpacker_core::schema::{ByName, MapLayout, TypeName};
use modpacker_core::tree::Node;
use rayon::prelude::*;

use super::files::Files;
use super::grouping::{groups, is_series, shared_start};
use super::guess::{Guess, Guesser};
use super::ids::{id, key_field};
use super::sample::Sample;
use crate::game_file::is_name;
use crate::names::{loose, words};

pub(super) struct Draft {
    pub name: String,
    pub files: Vec<String>,
    pub sheet: Option<String>,
    /// Only where the keys of its maps would not show it.
    pub layout: Option<MapLayout>,
    pub id: Vec<String>,
    pub display: Option<String>,
    pub fields: ByName<Guess>,
}

pub(super) fn of(samples: Vec<Sample>, folder: &Folder) -> Vec<Draft> {
    let mut in_folder = HashMap::<_, usize>::default();
    for sample in &samples {
        *in_folder.entry(sample.entry.parent()).or_default() += 1;
    }

    let files = Files::of(folder);
    let of_group = |group: Vec<Sample>| {
        let fills_folder = in_folder[group[0].entry.parent()] == group.len();
        drafts(&group, fills_folder, &files)
    };
    let mut drafts: Vec<_> = groups(samples).into_par_iter().flat_map_iter(of_group).collect();

    let (mut taken, mut counts) = (HashSet::from_iter(["files".to_owned()]), HashMap::default());
    for draft in &mut drafts {
        let plain = draft.name.clone();
        let count = counts.entry(plain.clone()).or_insert(1);
        while !taken.insert(draft.name.clone()) {
            *count += 1;
            draft.name = format!("{plain}_{count}");
        }
        draft.sheet.take_if(|sheet| loose(sheet) == loose(&draft.name));
    }
    drafts.sort_by(|a, b| a.name.cmp(&b.name));
    drafts
}

/// Files of one shape are one table if their ids or their names speak for that.
fn drafts(group: &[Sample], fills_folder: bool, files: &Files) -> Vec<Draft> {
    let whole = draft(group, fills_folder, files);
    if group.len() == 1 || whole.id.len() == 1 && draft(&group[..1], false, files).id == whole.id {
        return vec![whole];
    }

    let apart: Vec<_> = group.chunks(1).map(|one| draft(one, false, files)).collect();
    let belong_together = fills_folder && !group[0].entry.parent().is_empty() || is_series(group);
    if belong_together && apart.iter().all(|one| one.id.len() == whole.id.len()) {
        vec![whole]
    } else {
        apart
    }
}

/// A field's name, and its values with their rows.
type Joined<'s, 'a> = (&'s str, Vec<(usize, &'s Node<'a>)>);

fn draft(group: &[Sample], fills_folder: bool, files: &Files) -> Draft {
    let key_field = key_field(group);
    let (columns, rows) = (joined_columns(group, key_field), group.iter().map(|it| it.rows).sum());

    let has_commas = group.iter().any(|it| it.separator == Some(b','));
    let separator = if has_commas { Some(b',') } else { group[0].separator };
    let guesser = Guesser { files, separator, is_grid: group.iter().any(|it| it.is_grid) };
    let guess = |(name, cells): &Joined| {
        (name.to_string(), guesser.field(name, &Vec::from_iter(cells.iter().map(|it| it.1)), rows))
    };
    let mut fields: ByName<_> = columns.iter().map(guess).collect();

    let name = table_name(group, fills_folder);
    let cells: Vec<_> = columns.iter().map(|(_, cells)| cells.as_slice()).collect();
    let id = id(&name, &fields, &cells, rows, key_field);
    for name in &id {
        fields[name].settle_as_id(id.len() == 1);
    }
    // Keys that are no id fill no field.
    if let Some(name) = key_field
        && id.is_empty()
    {
        fields[name].required = false;
    }

    let entries: Vec<_> = group.iter().map(|sample| sample.entry).collect();
    let pattern = if entries.len() > 1 { files.pattern(&entries, fills_folder) } else { None };
    let files = pattern
        .map_or_else(|| entries.iter().map(|it| it.path.to_string()).collect(), |it| vec![it]);
    let (layout, display) = (needed_layout(group, &fields), display(&fields));
    Draft { name, files, sheet: group[0].part.clone(), layout, id, display, fields }
}

fn joined_columns<'s, 'a>(
    group: &'s [Sample<'a>],
    key_field: Option<&'s str>,
) -> Vec<Joined<'s, 'a>> {
    // Files may spell one heading in several ways, unless one of them has two that are alike.
    let has_look_alikes = group.iter().any(|sample| {
        HashSet::from_iter(sample.columns.keys().map(|name| loose(name))).len()
            < sample.columns.len()
    });
    let key = |name: &str| if has_look_alikes { name.into() } else { loose(name) };

    let (mut columns, mut rows) = (ByName::<Joined>::default(), 0);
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
    columns.into_values().collect()
}

fn needed_layout(group: &[Sample], fields: &ByName<Guess>) -> Option<MapLayout> {
    let layout = group.iter().find_map(|sample| sample.layout)?;
    let names = HashSet::from_iter(fields.keys().map(|name| loose(name)));
    let is_doubtful = |sample: &Sample| match sample.layout {
        Some(MapLayout::ById) => {
            sample.keys.iter().filter_map(Node::text).any(|key| names.contains(&loose(key)))
        }
        Some(MapLayout::Record) => {
            sample.columns.values().flatten().all(|(_, node)| node.members().is_some())
        }
        None => false,
    };

    let is_shared = group.iter().all(|sample| sample.layout.is_none_or(|own| own == layout));
    (is_shared && group.iter().any(is_doubtful)).then_some(layout)
}

fn display(fields: &ByName<Guess>) -> Option<String> {
    let texts = fields
        .iter()
        .filter(|(_, it)| matches!(it.ty, TypeName::Text | TypeName::Choice) && !it.list);
    let named =
        |wanted: &str| texts.clone().map(|(name, _)| name).find(|name| loose(name) == wanted);
    ["name", "title", "displayname", "label", "identifier"].into_iter().find_map(named).cloned()
}

fn table_name(group: &[Sample], fills_folder: bool) -> String {
    let parent = words(group[0].entry.parent().rsplit('/').next().unwrap_or_default());
    let start = shared_start(group);
    let name = match group {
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
