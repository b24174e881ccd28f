//! Which files make up one table, what it is called, and which fields are its id.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use modpacker_core::schema::{ByName, Type};
use modpacker_core::{Folder, singular};
use rayon::prelude::*;

use super::super::game_file::is_name;
use super::super::node::{Kind, Node, loose};
use super::super::scalars;
use super::guess::{Guess, Guesser};
use super::sample::{Column, Sample};
use super::words;

pub(super) struct Draft {
    pub name: String,
    pub files: Vec<String>,
    pub sheet: Option<String>,
    pub id: Vec<String>,
    pub display: Option<String>,
    pub fields: ByName<Guess>,
}

pub(super) fn of(samples: Vec<Sample>, folder: &Folder) -> Vec<Draft> {
    // What a column names must stay a table of its own: `item_id` beside `items.csv`.
    let named = samples.iter().flat_map(|sample| {
        let names = sample.columns.keys().map(|name| noun(name.trim_end_matches("_id")));
        names.filter(|name| *name != noun(sample.name()))
    });
    let named: HashSet<_> = named.collect();
    let in_folder = |parent: &str| samples.iter().filter(|it| it.entry.parent() == parent).count();
    let parents: BTreeSet<_> = samples.iter().map(|it| it.entry.parent().to_owned()).collect();
    let sizes: BTreeMap<_, _> =
        parents.into_iter().map(|it| (it.clone(), in_folder(&it))).collect();

    let mut groups: Vec<Vec<Sample>> = Vec::new();
    for sample in samples {
        let is_named = sample.columns.len() > 1
            && !sample.is_one_record
            && named.contains(&noun(sample.name()));
        let fits = |group: &&mut Vec<Sample>| {
            let is_apart =
                is_named || !group[0].is_one_record && named.contains(&noun(group[0].name()));
            is_alike(&group[0], &sample)
                && (!is_apart || !shared_start([&group[0], &sample]).is_empty())
        };
        match groups.iter_mut().find(fits) {
            Some(group) => group.push(sample),
            None => groups.push(vec![sample]),
        }
    }
    let drafts = groups.into_par_iter().flat_map_iter(|group| {
        let fills_folder = sizes[group[0].entry.parent()] == group.len();
        let whole = draft(&group, fills_folder, folder);
        let has_own_ids = whole.id.len() == 1;
        let lacks_ids = || {
            group
                .iter()
                .all(|it| draft(std::slice::from_ref(it), false, folder).id.len() == whole.id.len())
        };
        let is_one = group.len() == 1
            || has_own_ids && id_of_first(&group, folder) == whole.id
            || (fills_folder && !group[0].entry.parent().is_empty() || is_series(&group))
                && lacks_ids();
        if is_one {
            vec![whole]
        } else {
            group.chunks(1).map(|one| draft(one, false, folder)).collect()
        }
    });
    let (mut drafts, mut taken): (Vec<_>, _) =
        (drafts.collect(), HashSet::from(["files".to_owned()]));
    for draft in &mut drafts {
        let names = (1..).map(|count| {
            if count == 1 { draft.name.clone() } else { format!("{}_{count}", draft.name) }
        });
        let name = names.into_iter().find(|name| taken.insert(name.clone())).unwrap_or_default();
        draft.sheet = draft.sheet.take().filter(|sheet| loose(sheet) != loose(&name));
        draft.name = name;
    }
    drafts.sort_by(|a, b| a.name.cmp(&b.name));
    drafts
}

fn noun(name: &str) -> String {
    singular(&words(name).join(" "))
}

fn id_of_first(group: &[Sample], folder: &Folder) -> Vec<String> {
    draft(&group[..1], false, folder).id
}

/// Whether two have one shape and one folder. Records in JSON and TOML leave fields out.
fn is_alike(one: &Sample, other: &Sample) -> bool {
    let names =
        |sample: &Sample| BTreeSet::from_iter(sample.columns.keys().map(|name| loose(name)));
    if one.entry.parent() != other.entry.parent() || one.part != other.part {
        return false;
    }
    let (ours, theirs) = (names(one), names(other));
    let shared = ours.intersection(&theirs).count();
    match (one.is_one_record, other.is_one_record) {
        (true, true) => shared * 2 >= ours.len().min(theirs.len()),
        _ if one.is_grid || other.is_grid => ours == theirs,
        _ => shared * 4 >= ours.union(&theirs).count() * 3,
    }
}

/// The words that all their names start with, numbers aside.
fn shared_start<'s>(samples: impl IntoIterator<Item = &'s Sample<'s>>) -> Vec<String> {
    let plain = |sample: &Sample| words(&sample.name().replace(|c: char| c.is_ascii_digit(), " "));
    let shared = samples.into_iter().map(plain).reduce(|shared, next| {
        shared.into_iter().zip(next).take_while(|(a, b)| a == b).map(|(word, _)| word).collect()
    });
    shared.unwrap_or_default()
}

/// Whether their names differ in one last word or number, after a plural: `spawns_1`, `spawns_cave`.
fn is_series(group: &[Sample]) -> bool {
    let start = shared_start(group);
    let is_plural = start.last().is_some_and(|word| singular(word) != *word);
    let is_numbered = |it: &Sample| shared_start([it]) == start;
    !start.is_empty() && (is_plural && start.len() == 1 || group.iter().all(is_numbered))
}

fn draft(group: &[Sample], fills_folder: bool, folder: &Folder) -> Draft {
    let (mut columns, mut rows) = (ByName::<(String, Vec<(usize, &Node)>)>::default(), 0);
    let key_field = key_field(group);
    if let Some(name) = key_field {
        columns.insert(name.into(), (name.into(), Vec::new()));
    }
    for sample in group {
        for (name, column) in &sample.columns {
            let key = if group.len() > 1 { loose(name) } else { name.clone() };
            let (_, all) = columns.entry(key).or_insert_with(|| (name.clone(), Vec::new()));
            all.extend(column.iter().map(|(row, node)| (rows + row, node)));
        }
        if let Some(name) = key_field {
            let given: HashSet<_> =
                sample.columns.get(name).into_iter().flatten().map(|it| it.0).collect();
            let keys = sample.keys.iter().enumerate().filter(|(row, _)| !given.contains(row));
            columns[0].1.extend(keys.map(|(row, key)| (rows + row, key)));
        }
        rows += sample.rows;
    }
    let has_commas = group.iter().any(|it| it.separator == Some(b','));
    let separator = if has_commas { Some(b',') } else { group[0].separator };
    let guesser = Guesser { folder, separator, is_grid: group[0].is_grid };
    let guess = |(name, cells): &(String, Vec<(usize, &Node)>)| {
        (name.clone(), guesser.field(name, &Vec::from_iter(cells.iter().map(|it| it.1)), rows))
    };
    let mut fields: ByName<_> = columns.values().map(guess).collect();

    let (name, files) = name_and_files(group, fills_folder, folder);
    let cells: Vec<_> = columns.values().map(|(_, cells)| cells.as_slice()).collect();
    let id = id(&name, &fields, &cells, rows);
    for name in &id {
        fields[name].settle_as_id(id.len() == 1);
    }
    let is_text = |name: &&String| {
        matches!(fields[*name].ty, Type::Text | Type::Choice) && !fields[*name].list
    };
    let named =
        |wanted: &str| fields.keys().filter(is_text).find(|name| loose(name) == wanted).cloned();
    let display =
        ["name", "title", "displayname", "label", "identifier"].into_iter().find_map(named);
    Draft { name, files, sheet: group[0].part.clone(), id, display, fields }
}

/// The field that takes the ids which the records stand under: `id`, unless they give another.
fn key_field(group: &[Sample]) -> Option<&'static str> {
    let agrees = |sample: &Sample, column: &Column| {
        let is_key = |(row, node): &(usize, Node)| {
            sample.keys.get(*row).is_none_or(|key| key.text() == node.text())
        };
        sample.is_one_record || column.iter().all(is_key)
    };
    let is_free = |name: &&str| {
        group.iter().all(|it| it.columns.get(*name).is_none_or(|column| agrees(it, column)))
    };
    group.iter().any(|it| !it.keys.is_empty()).then(|| ["id", "key"].into_iter().find(is_free))?
}

fn name_and_files(group: &[Sample], fills_folder: bool, folder: &Folder) -> (String, Vec<String>) {
    let first = group[0].entry;
    let parent = words(first.parent().rsplit('/').next().unwrap_or_default());
    let start = shared_start(group);
    let name = match group {
        [only] => words(only.name()),
        _ if !parent.is_empty() && (start.is_empty() || fills_folder && group[0].is_one_record) => {
            parent
        }
        _ if start.is_empty() => words(group[0].name()),
        _ => start,
    };
    // A number is added to it if another table has the same name.
    let has_room = |name: &String| is_name(name) && is_name(&format!("{name}_{}", u32::MAX));
    let name = Some(name.join("_")).filter(has_room).unwrap_or_else(|| "table".into());
    let paths: Vec<_> = group.iter().map(|it| it.entry.path.to_string()).collect();
    // A pattern takes in the files that come later, and is used if it takes in no others today.
    let mut start = first.path.trim_end_matches(|c| c != '.').trim_end_matches('.');
    while !paths.iter().all(|path| path.starts_with(start)) {
        start = start.strip_suffix(|_| true).unwrap_or_default();
    }
    let start =
        if fills_folder { first.path.strip_suffix(first.name()).unwrap_or(start) } else { start };
    let end = format!(".{}", first.extension());
    let is_matched = |path: &str| {
        let path = path.to_lowercase();
        path.strip_prefix(&start.to_lowercase())
            .is_some_and(|rest| !rest.contains('/') && rest.ends_with(&end))
    };
    let matched = folder.files().filter(|(_, entry)| is_matched(&entry.path)).count();
    let is_exact = matched == paths.len() && paths.iter().all(|path| is_matched(path));
    if paths.len() > 1 && is_exact && !start.contains(['[', ']', '{', '}']) {
        return (name, vec![format!("{start}*{end}")]);
    }
    (name, paths)
}

/// Whether a field's name says that it holds ids.
pub(super) fn is_id_like(name: &str) -> bool {
    words(name).last().is_some_and(|last| matches!(last.as_str(), "id" | "ids" | "key"))
}

/// The fields that tell the rows apart. None if no likely ones do.
fn id(
    table: &str,
    fields: &ByName<Guess>,
    cells: &[&[(usize, &Node)]],
    rows: usize,
) -> Vec<String> {
    const MOST: usize = 4;
    const COUNTERS: [&str; 7] = ["slot", "level", "rank", "index", "order", "number", "step"];
    let is_intact = |node: &Node| {
        let is_rewritten = |text: &str| {
            text.trim().is_empty() || scalars::is_date(text) || scalars::is_shortened(text)
        };
        !matches!(node.kind, Kind::Date(_)) && !node.text().is_none_or(is_rewritten)
    };
    let may_be_part = |at: &usize| {
        let field = &fields[*at];
        let is_plain = !field.list && field.distinct.is_some() && field.ty != Type::File;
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
    let named = |wanted: &str| fields.keys().position(|name| loose(name) == loose(wanted));
    let own = ["id".into(), format!("{} id", noun(table)), "key".into()];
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
        [only] if fields[only].ty == Type::Int => {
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
