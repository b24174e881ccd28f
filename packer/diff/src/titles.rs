//! Records whose id is their title, and that have a new one. To a player they are still there.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use modpacker_core::schema::{Schema, Table};
use modpacker_core::shown;
use modpacker_format::{Hash, Value, internal};

use crate::Release;
use crate::moves::only_in;

/// Each title that is gone is tried with each that is new, so there must be an end to it.
const MAX_TITLES: usize = 200;

/// By table and old title, the new one.
pub(crate) struct Titles<'a>(HashMap<(&'a str, &'a str), &'a str>);

impl<'a> Titles<'a> {
    pub(crate) fn of(old: &'a Release, new: &'a Release, schema: &Schema) -> Self {
        let mut titles = HashMap::new();
        for table in schema.tables.values().filter(|table| table.is_titled()) {
            titles.extend(
                pairs(old, new, table).into_iter().map(|(was, is)| ((table.name, was), is)),
            );
        }
        Self(titles)
    }

    pub(crate) fn get(&self, table: &str, old: &str) -> Option<&'a str> {
        self.0.get(&(table, old)).copied()
    }
}

/// Several records may share what they are known by, so those that are most alike pair first.
fn pairs<'a>(old: &'a Release, new: &'a Release, table: &Table) -> Vec<(&'a str, &'a str)> {
    let [Some(before), Some(after)] = [old, new].map(|it| it.manifest.records.get(table.name))
    else {
        return Vec::new();
    };

    let mut pairs = Vec::new();
    for was in only_in(before, after).take(MAX_TITLES) {
        for is in only_in(after, before).take(MAX_TITLES) {
            let shared = match (old.record(table.name, was), new.record(table.name, is)) {
                (Some(old), Some(new)) => shared_fields(old, new, table),
                // A manifest has only a hash, which shows that nothing but the title differs.
                (None, Some(new)) if hash_as(new, was, table) == Some(before[was]) => Some(0),
                (Some(old), None) if hash_as(old, is, table) == Some(after[is]) => Some(0),
                _ => None,
            };
            if let Some(shared) = shared {
                let distance = strsim::levenshtein(&shown(was), &shown(is));
                pairs.push((Reverse(shared), distance, was, is));
            }
        }
    }
    pairs.sort_unstable();

    let (mut paired, mut best) = (HashSet::new(), Vec::new());
    for (.., was, is) in pairs {
        if !paired.contains(was) && !paired.contains(is) {
            paired.extend([was, is]);
            best.push((was, is));
        }
    }
    best
}

/// How many fields are the same in both. `None` if they are different records.
fn shared_fields(old: &Value, new: &Value, table: &Table) -> Option<usize> {
    let is_same = |name: &&String| match old.get(name) {
        Some(value) => value.as_str() != Some("") && new.get(name) == Some(value),
        None => false,
    };
    table.known_by.iter().find(is_same)?;
    Some(table.fields.keys().filter(is_same).count())
}

/// The hash that `record` would have under another `title`.
fn hash_as(record: &Value, title: &str, table: &Table) -> Option<Hash> {
    let fields = record.as_map()?.clone().with(table.display.clone()?, title);
    Some(Hash::of(&internal::encode(&Value::Map(fields))))
}
