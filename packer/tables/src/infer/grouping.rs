//! Which samples may be parts of one table.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use modpacker_core::singular;

use super::sample::Sample;
use crate::names::{loose, words};

/// A sample is compared with the groups that have its very fields, and with this many others.
const MOST_COMPARED: usize = 32;

pub(super) fn noun(name: &str) -> String {
    singular(&words(name).join(" "))
}

/// What a sample is compared by.
struct Likeness {
    fields: BTreeSet<String>,
    first_word: Option<String>,
    /// A column names it, as `item_id` does `items.csv`, so it must stay a table of its own.
    is_named: bool,
    is_one_record: bool,
    is_grid: bool,
}

impl Likeness {
    /// Records in JSON and TOML leave fields out.
    fn fits(&self, other: &Self) -> bool {
        let shares_start = self.first_word.is_some() && self.first_word == other.first_word;
        if (self.is_named || other.is_named) && !shares_start {
            return false;
        }

        let (ours, theirs) = (&self.fields, &other.fields);
        let shared = ours.intersection(theirs).count();
        if self.is_one_record && other.is_one_record {
            shared * 2 >= ours.len().min(theirs.len())
        } else if self.is_grid || other.is_grid {
            ours == theirs
        } else {
            shared * 4 >= (ours.len() + theirs.len() - shared) * 3
        }
    }
}

/// Those of one group have one shape and one folder.
pub(super) fn groups(samples: Vec<Sample<'_>>) -> Vec<Vec<Sample<'_>>> {
    let mut named = HashSet::default();
    for sample in &samples {
        let own = noun(sample.name());
        let nouns = sample.columns.keys().map(|name| noun(name.trim_end_matches("_id")));
        named.extend(nouns.filter(|name| *name != own));
    }

    let mut groups: Vec<(Likeness, Vec<Sample>)> = Vec::new();
    let (mut by_place, mut by_fields) = (HashMap::<_, Vec<usize>>::default(), HashMap::default());
    for sample in samples {
        let likeness = Likeness {
            fields: sample.columns.keys().map(|name| loose(name)).collect(),
            first_word: shared_start([&sample]).into_iter().next(),
            is_named: sample.columns.len() > 1
                && !sample.is_one_record()
                && named.contains(&noun(sample.name())),
            is_one_record: sample.is_one_record(),
            is_grid: sample.is_grid,
        };
        let place = (sample.entry.parent(), sample.part.clone());
        let keys = [None, likeness.first_word.clone()]
            .map(|word| (place.clone(), likeness.fields.clone(), word));

        let near = by_place.entry(place).or_default();
        let same = keys.iter().filter_map(|key| by_fields.get(key));
        let others = near.iter().take(MOST_COMPARED).chain(near.iter().rev().take(MOST_COMPARED));
        match same.chain(others).copied().filter(|at: &usize| groups[*at].0.fits(&likeness)).min() {
            Some(group) => groups[group].1.push(sample),
            None => {
                near.push(groups.len());
                for key in keys {
                    by_fields.entry(key).or_insert(groups.len());
                }
                groups.push((likeness, vec![sample]));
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
