//! Records whose id changed through no choice of the modder's.
//!
//! Where a game has no id for a thing, we make one from its file's path. Where several records have
//! one name, we put something in front. Moving a file, or adding one of the same name, then changes our id
//! alone, which neither the game nor a saved game ever sees.

use std::collections::{BTreeMap, HashMap, HashSet};

use modpacker_core::schema::Schema;
use modpacker_format::{Hash, Manifest};

use crate::Files;

/// By table, each old id with its new one.
pub(crate) struct Moves<'a>(HashMap<&'a str, HashMap<&'a str, &'a str>>);

type Ids = BTreeMap<String, Hash>;

impl<'a> Moves<'a> {
    pub(crate) fn of(old: &'a Manifest, new: &'a Manifest, files: &Files, schema: &Schema) -> Self {
        let renamed: HashMap<_, _> = files.renamed.iter().map(|it| (&*it.from, &*it.to)).collect();
        let tables = old.records.iter().filter_map(|(table, before)| {
            let after = new.records.get(table)?;
            let mut moves: HashMap<_, _> = only_in(before, after)
                .filter_map(|id| {
                    let (to, _) = after.get_key_value(&with_its_file(id, &renamed)?)?;
                    Some((id, to.as_str()))
                })
                .filter(|(_, to)| !before.contains_key(*to))
                .collect();
            if schema.tables.get(table).is_some_and(|table| table.shared_names) {
                let taken: HashSet<_> = moves.iter().flat_map(|(from, to)| [*from, *to]).collect();
                moves.extend(qualified(before, after, old, &taken));
                moves.extend(qualified(after, before, new, &taken).map(|(to, from)| (from, to)));
            }
            Some((table.as_str(), moves))
        });
        Self(tables.collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.values().all(HashMap::is_empty)
    }

    pub(crate) fn get(&self, table: &str, old: &str) -> Option<&'a str> {
        self.0.get(table)?.get(old).copied()
    }

    /// Whether a reference that read `old` and reads `new` still names one record.
    pub(crate) fn follow(&self, old: &str, new: &str) -> bool {
        self.0.values().any(|moves| moves.get(old) == Some(&new))
    }
}

pub(crate) fn only_in<'a>(one: &'a Ids, other: &Ids) -> impl Iterator<Item = &'a str> {
    one.keys().filter(|id| !other.contains_key(*id)).map(String::as_str)
}

/// What `PATH`, `PATH#NAME` or `PATH:NAME` has become, if that file was renamed.
fn with_its_file(id: &str, renamed: &HashMap<&str, &str>) -> Option<String> {
    let mut ends = id.match_indices(['#', ':']).map(|(at, _)| at).chain([id.len()]);
    ends.find_map(|end| Some([renamed.get(&id[..end])?, &id[end..]].concat()))
}

/// Each name that is `plain` on one side, with the `QUALIFIER:NAME` that it has on the `other`.
/// That is the one whose qualifier is a file of the plain `side` too, or else the one that is equal.
fn qualified<'a>(
    plain: &'a Ids,
    other: &'a Ids,
    side: &Manifest,
    taken: &HashSet<&str>,
) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let mut best = HashMap::new();
    for id in only_in(other, plain).filter(|id| !taken.contains(id)) {
        let Some((qualifier, name)) = id.split_once(':') else { continue };
        let Some((name, hash)) = plain.get_key_value(name) else { continue };
        if !other.contains_key(name) && !taken.contains(name.as_str()) {
            let fit = ((side.files.contains_key(qualifier), *hash == other[id]), id);
            best.entry(name.as_str()).and_modify(|best| *best = fit.max(*best)).or_insert(fit);
        }
    }
    best.into_iter().map(|(name, (_, id))| (name, id))
}
