//! Which samples may be parts of one table.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{ByName, MapLayout};
use modpacker_core::{loose, singular};

use super::sample::Sample;
use crate::names::words;
use crate::parse::Format;

/// A sample is compared with the groups that have its very fields, and with this many others.
const MOST_COMPARED: usize = 32;
/// Fewer may be shared by chance.
const FEW_FIELDS: usize = 4;

pub(super) fn noun(name: &str) -> String {
    singular(&words(name).join(" "))
}

/// What a sample is compared by.
struct Signature {
    fields: BTreeSet<String>,
    /// Those that nearly all its records have.
    usual: BTreeSet<String>,
    first_word: Option<String>,
    /// A column names it, as `item_id` does `items.csv`, so it must stay a table of its own.
    is_named: bool,
    is_one_record: bool,
    is_grid: bool,
    /// It stands under a key, which other files may have too.
    has_key: bool,
    is_in_folder: bool,
}

impl Signature {
    /// `named` are the nouns that some column is called after.
    fn of(sample: &Sample, named: &HashSet<String>) -> Self {
        let usual = sample.columns.iter().filter(|(_, it)| it.len() * 10 >= sample.rows * 9);
        let is_table = sample.columns.len() > 1 && !sample.is_one_record();
        Self {
            fields: sample.columns.keys().map(|name| loose(name)).collect(),
            usual: usual.map(|(name, _)| loose(name)).collect(),
            first_word: shared_start([sample]).into_iter().next(),
            is_named: is_table && named.contains(&noun(sample.name())),
            is_one_record: sample.is_one_record(),
            is_grid: sample.is_grid(),
            has_key: sample.meaningful_part().is_some() && !sample.is_grid(),
            is_in_folder: !sample.entry.parent().is_empty(),
        }
    }

    /// Records in a tree leave fields out.
    fn fits(&self, other: &Self) -> bool {
        let shares_start = self.first_word.is_some() && self.first_word == other.first_word;
        if (self.is_named || other.is_named) && !shares_start && !self.has_key {
            return false;
        }

        let (ours, theirs) = (&self.fields, &other.fields);
        let shared = ours.intersection(theirs).count();
        let shares_half = shared * 2 >= ours.len().min(theirs.len());
        let has_usual = |a: &Self, b: &Self| a.usual.len() > 1 && a.usual.is_subset(&b.fields);
        if self.is_grid || other.is_grid {
            ours == theirs
        } else if self.has_key || self.is_one_record && other.is_one_record {
            shares_half
        } else {
            let is_alike = has_usual(self, other)
                && (other.is_one_record || has_usual(other, self))
                || self.is_one_record && has_usual(other, self);
            shared * 4 >= (ours.len() + theirs.len() - shared) * 3
                || self.is_in_folder && shares_half && is_alike
        }
    }
}

pub(super) fn groups(samples: Vec<Sample<'_>>) -> Vec<Vec<Sample<'_>>> {
    let (mut kinds, mut others, mut groups) = (ByName::<Vec<_>>::default(), Vec::new(), Vec::new());
    for sample in samples {
        match &sample.kind {
            Some((_, kind)) => kinds.entry(kind.clone()).or_default().push(sample),
            None if sample.layout == Some(MapLayout::Settings) => groups.push(vec![sample]),
            None => others.push(sample),
        }
    }
    groups.extend(kinds.into_values().chain(across_folders(with_outliers(by_signature(others)))));
    groups
}

fn fields_of(group: &[Sample]) -> BTreeSet<String> {
    group.iter().flat_map(|sample| sample.columns.keys().cloned()).collect()
}

/// Where most files of a folder are one table, another that has few fields beyond theirs joins them.
fn with_outliers(mut groups: Vec<Vec<Sample<'_>>>) -> Vec<Vec<Sample<'_>>> {
    let mut by_folder = HashMap::<_, Vec<usize>>::default();
    for (position, group) in groups.iter().enumerate() {
        let first = &group[0];
        if !first.is_grid() && first.part.is_none() && !first.entry.parent().is_empty() {
            let place = (first.entry.parent(), first.format, first.is_whole, first.is_one_record());
            by_folder.entry(place).or_default().push(position);
        }
    }

    for positions in by_folder.into_values() {
        let files: usize = positions.iter().map(|at| groups[*at].len()).sum();
        let Some(&main) = positions.iter().find(|at| groups[**at].len() * 2 > files) else {
            continue;
        };
        let known = fields_of(&groups[main]);
        for outlier in positions.into_iter().filter(|at| *at != main) {
            let fields = fields_of(&groups[outlier]);
            if fields.len() >= FEW_FIELDS
                && fields.intersection(&known).count() * 5 >= fields.len() * 4
            {
                let samples = std::mem::take(&mut groups[outlier]);
                groups[main].extend(samples);
            }
        }
        groups[main].sort_by_key(|sample| sample.entry.id);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Joins the groups below one top folder whose records have much the same fields.
fn across_folders(groups: Vec<Vec<Sample<'_>>>) -> Vec<Vec<Sample<'_>>> {
    let mut joined: Vec<(BTreeSet<String>, Vec<Sample>)> = Vec::new();
    let mut by_top = HashMap::<_, Vec<usize>>::default();
    for group in groups {
        let (first, fields) = (&group[0], fields_of(&group));
        let is_whole_tree = !first.is_grid() && first.part.is_none();
        let top = if is_whole_tree { first.entry.path.split_once('/') } else { None };
        let near = top.map(|(top, _)| {
            by_top.entry((top, first.format, first.layout.map(|it| it as u8))).or_default()
        });

        let fits = |at: &usize| {
            let (theirs, others) = &joined[*at];
            let shared = fields.intersection(theirs).count();
            shared >= FEW_FIELDS
                && shared * 10 >= fields.union(theirs).count() * 7
                && others.iter().all(|it| it.entry.parent() != first.entry.parent())
        };
        match near.iter().flat_map(|near| near.iter().rev().take(MOST_COMPARED)).copied().find(fits)
        {
            Some(at) => joined[at].1.extend(group),
            None => {
                if let Some(near) = near {
                    near.push(joined.len());
                }
                joined.push((fields, group));
            }
        }
    }
    joined.into_iter().map(|(_, group)| group).collect()
}

/// Those of one group have one shape, and one folder, one key or one second extension.
fn by_signature(samples: Vec<Sample<'_>>) -> Vec<Vec<Sample<'_>>> {
    let mut named = HashSet::default();
    for sample in &samples {
        let own = noun(sample.name());
        let nouns = sample.columns.keys().map(|name| noun(name.trim_end_matches("_id")));
        named.extend(nouns.filter(|name| *name != own));
    }

    // A folder of that name is what is meant.
    for sample in &samples {
        let folder = noun(sample.entry.parent().rsplit('/').next().unwrap_or_default());
        if folder != noun(sample.name()) {
            named.remove(&folder);
        }
    }

    let mut groups: Vec<(Signature, Vec<Sample>)> = Vec::new();
    let (mut by_place, mut by_fields) = (HashMap::<_, Vec<usize>>::default(), HashMap::default());
    for sample in samples {
        let signature = Signature::of(&sample, &named);
        let folder = match sample.entry.stem().rfind('.') {
            _ if signature.has_key => "",
            // As in `axe.item.ron`, wherever that stands.
            Some(dot) if signature.is_one_record => &sample.entry.name()[dot..],
            _ => sample.entry.parent(),
        };
        let place = (folder, sample.part.clone(), sample.is_whole, sample.format == Format::Xml);
        let keys = [None, signature.first_word.clone()]
            .map(|word| (place.clone(), signature.fields.clone(), word));

        let near = by_place.entry(place).or_default();
        let same = keys.iter().filter_map(|key| by_fields.get(key));
        let others = near.iter().take(MOST_COMPARED).chain(near.iter().rev().take(MOST_COMPARED));
        match same.chain(others).copied().filter(|at: &usize| groups[*at].0.fits(&signature)).min()
        {
            Some(group) => groups[group].1.push(sample),
            None => {
                near.push(groups.len());
                for key in keys {
                    by_fields.entry(key).or_insert(groups.len());
                }
                groups.push((signature, vec![sample]));
            }
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// The words that all their names start with, numbers aside.
pub(super) fn shared_start<'s, 'a: 's>(
    samples: impl IntoIterator<Item = &'s Sample<'a>>,
) -> Vec<String> {
    let plain = |sample: &Sample| words(&sample.name().replace(|c: char| c.is_ascii_digit(), " "));
    let shared = samples.into_iter().map(plain).reduce(|shared, next| {
        shared.into_iter().zip(next).take_while(|(a, b)| a == b).map(|(word, _)| word).collect()
    });
    shared.unwrap_or_default()
}

/// Whether their names differ in one last word or number, after a plural: `spawns_1`, `spawns_cave`.
pub(super) fn is_series(group: &[Sample]) -> bool {
    let start = shared_start(group);
    let is_plural = start.last().is_some_and(|word| singular(word) != *word);
    let is_numbered = |it: &Sample| shared_start([it]) == start;
    !start.is_empty() && (is_plural && start.len() == 1 || group.iter().all(is_numbered))
}
