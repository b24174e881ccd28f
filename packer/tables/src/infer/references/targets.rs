//! The tables that a field's words may be the ids of: where the values agree, and the names.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use modpacker_core::singular;

use crate::infer::guess::{Game, GuessedType};
use crate::infer::ids::is_id_like;
use crate::names::words;

/// What people write for "no record".
const NOTHING: [&str; 9] = ["", "0", "-1", "none", "None", "NONE", "null", "NULL", "-"];
/// A name or a word that fits more tables than this says nothing.
const MOST_CANDIDATES: usize = 256;
/// Of one field. A reference with more is no help to anyone.
const MOST_EXCEPTIONS: usize = 200;

pub(super) fn is_nothing(word: &str) -> bool {
    NOTHING.contains(&word)
}

pub(super) fn nouns(name: &str) -> Vec<String> {
    words(name).iter().map(|word| singular(word)).collect()
}

/// A table that has one field for its id.
pub(super) struct Target {
    pub name: String,
    nouns: Vec<String>,
    is_numbered: bool,
    /// Its ids are not those of another table.
    has_own_ids: bool,
    /// It only gives each id a value, as a table of texts does.
    pub is_dictionary: bool,
    pub ids: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Targets {
    pub all: Vec<Target>,
    /// By each ending of their nouns.
    by_name: HashMap<Vec<String>, Vec<usize>>,
    /// Only those whose ids are their own words.
    by_id: HashMap<String, Vec<usize>>,
    /// The sets of tables that large fields draw on together, as if they were one.
    families: Vec<Vec<usize>>,
}

/// A field, as far as that tells what it names.
pub(super) struct Query<'q> {
    pub name: &'q str,
    /// The table that it is a field of, or else the group.
    pub owner: &'q str,
    pub is_own_id: bool,
    pub is_number: bool,
    pub words: &'q BTreeMap<String, usize>,
}

impl Targets {
    pub(super) fn of(game: &Game) -> Self {
        let mut targets = Self::default();
        for (table, fields) in &game.tables {
            let [id] = &table.id.fields[..] else { continue };
            let Some(GuessedType::Words(ids)) =
                fields.iter().find(|(name, _)| name == id).map(|(_, guess)| &guess.ty)
            else {
                continue;
            };
            let (nouns, of_id, position) = (nouns(&table.name), nouns(id), targets.all.len());
            let has_own_ids = !is_id_like(id) || nouns.ends_with(&of_id[..of_id.len() - 1]);

            // A template is not in the pack, so nothing but a child can name it.
            let mut all = HashSet::from_iter(ids.counts.keys().cloned());
            for template in table.inheritance.iter().flat_map(|it| &it.templates) {
                all.remove(template);
            }
            all.remove("");

            for start in 0..nouns.len() {
                targets.by_name.entry(nouns[start..].into()).or_default().push(position);
            }
            if has_own_ids && !ids.is_number {
                for id in &all {
                    targets.by_id.entry(id.clone()).or_default().push(position);
                }
            }
            let (name, is_dictionary) = (table.name.clone(), table.group[0].is_whole);
            targets.all.push(Target {
                name,
                nouns,
                is_numbered: ids.is_number,
                has_own_ids,
                is_dictionary,
                ids: all,
            });
        }
        targets
    }

    /// Those of `words` that none of `tables` has.
    pub(super) fn unknown_ids<'w>(
        &self,
        tables: &[usize],
        words: impl Iterator<Item = &'w String>,
    ) -> Vec<&'w String> {
        words
            .filter(|word| !tables.iter().any(|table| self.all[*table].ids.contains(*word)))
            .collect()
    }

    /// The tables whose ids the field holds, but for a few exceptions.
    pub(super) fn resolve(&mut self, query: &Query) -> Option<Vec<usize>> {
        let words = Vec::from_iter(query.words.keys().filter(|word| !is_nothing(word)));
        let named = self.named(query);
        let missed = |tables: &[usize]| self.unknown_ids(tables, words.iter().copied()).len();

        let fits = |table: &usize| match words.len() {
            0 => {
                is_id_like(query.name)
                    && query.words.keys().all(|it| self.all[*table].ids.contains(it))
            }
            count => missed(&[*table]) * 4 <= count && missed(&[*table]) <= MOST_EXCEPTIONS,
        };
        let mut by_name = Vec::from_iter(named.iter().copied().filter(fits));
        by_name.sort_by_key(|table| missed(&[*table]));
        let by_name = match by_name[..] {
            [only] => Some(vec![only]),
            [first, second, ..] if missed(&[first]) < missed(&[second]) => Some(vec![first]),
            _ => None,
        };

        // Words, unlike numbers, are seldom all among a table's ids by chance.
        if query.is_number || by_name.as_ref().is_some_and(|tables| missed(tables) == 0) {
            return by_name.filter(|tables| !query.is_own_id || missed(tables) == 0);
        }
        let by_value = self.by_value(query, &words, &named);
        let by_name = if query.is_own_id { None } else { by_name };
        let best = [by_name, by_value].into_iter().flatten().min_by_key(|tables| missed(tables))?;

        const LARGE: usize = 60;
        if best.len() > 3 && words.len() >= LARGE && !self.families.contains(&best) {
            self.families.push(best.clone());
        }
        Some(best)
    }

    fn by_value(&self, query: &Query, words: &[&String], named: &[usize]) -> Option<Vec<usize>> {
        let missed = |tables: &[usize]| self.unknown_ids(tables, words.iter().copied()).len();
        let mut tables = self.cover(query, words, named);
        let first = *tables.first()?;
        if missed(&[first]) > 0 && !query.is_own_id {
            let families = self.families.iter().filter(|family| {
                missed(family) <= missed(&tables) && missed(family) < missed(&[first])
            });
            tables = families.min_by_key(|family| missed(family)).cloned().unwrap_or(tables);
        }

        let (unknown_ids, found) = (missed(&tables), words.len() - missed(&tables));
        let is_distinctive =
            |word: &&String| word.contains(['_', '(', '/', '.', ':']) || word.len() > 12;
        let is_only_holder = || {
            words.iter().any(|word| self.by_id.get(*word).is_some_and(|holders| holders.len() == 1))
        };
        let is_certain = match found {
            0 => false,
            _ if query.is_own_id => found > 2 && unknown_ids * 20 <= found,
            1 => unknown_ids == 0 && words.iter().all(is_distinctive),
            2 => unknown_ids == 0 && (is_only_holder() || words.iter().all(is_distinctive)),
            3..=9 => {
                unknown_ids * 5 <= found
                    || unknown_ids == 1 && words.iter().filter(|it| is_distinctive(it)).count() >= 3
            }
            _ => unknown_ids * 5 <= found && unknown_ids <= MOST_EXCEPTIONS,
        };
        if is_certain { Some(tables) } else { None }
    }

    /// The table that has the most of `words`, then the one that has the most of the rest, and so on.
    fn cover(&self, query: &Query, words: &[&String], named: &[usize]) -> Vec<usize> {
        let may_be_meant = |table: &Target| {
            // A field that spells each record's own id again names no other.
            let is_own =
                table.name == query.owner && (query.is_own_id || words.len() == table.ids.len());
            !is_own
                && (!query.is_own_id || table.is_dictionary && table.ids.len() > 2 * words.len())
        };

        let in_name = nouns(query.name);
        let (mut tables, mut rest) = (Vec::new(), BTreeSet::from_iter(words.iter().copied()));
        loop {
            let mut counts = BTreeMap::<usize, usize>::new();
            let holders = rest.iter().filter_map(|word| self.by_id.get(*word));
            for table in holders.filter(|tables| tables.len() <= MOST_CANDIDATES).flatten() {
                *counts.entry(*table).or_default() += 1;
            }
            counts.retain(|table, _| may_be_meant(&self.all[*table]));

            // A table of texts has the ids of most others too, and so comes after one that has nearly as many.
            let rank = |(table, count): &(usize, usize)| {
                let weight = if self.all[*table].is_dictionary { 9 } else { 10 };
                (
                    count * weight,
                    named.contains(table),
                    self.all[*table].nouns.iter().all(|noun| in_name.contains(noun)),
                    std::cmp::Reverse(self.all[*table].ids.len()),
                )
            };
            let Some((best, count)) = counts.into_iter().max_by_key(rank) else { return tables };
            let is_large = words.len() >= 60;
            if !tables.is_empty()
                && (query.is_own_id || count < 2 || !is_large && count * 5 < words.len())
            {
                return tables;
            }
            rest.retain(|word| !self.all[best].ids.contains(*word));
            tables.push(best);
        }
    }

    /// The tables that the field's name speaks for most. `effect_id` in `moves` is for
    /// `move_effects` before `effects`, and for that before `item_effects`.
    fn named(&self, query: &Query) -> Vec<usize> {
        let (mut wanted, context) = (nouns(query.name), nouns(query.owner));
        if is_id_like(query.name) {
            wanted.pop();
        }

        // A number is within the ids of many tables, so its name must leave no doubt.
        let is_certain = is_id_like(query.name) || !query.is_number;
        let may_be_meant = |table: &usize| {
            let target = &self.all[*table];
            let is_own = target.name == query.owner;
            let fits = target.is_numbered == query.is_number || query.words.is_empty();
            fits && if is_certain {
                !is_own || !query.is_own_id
            } else {
                !is_own && target.nouns == wanted
            }
        };
        for start in 0..wanted.len() {
            let rank = |table: &usize| {
                let target = &self.all[*table];
                let qualifiers = &target.nouns[..target.nouns.len() - (wanted.len() - start)];
                let fits_owner = qualifiers.iter().all(|word| context.contains(word));
                (target.has_own_ids, fits_owner, if fits_owner { qualifiers.len() } else { 0 })
            };

            let all = self.by_name.get(&wanted[start..]).filter(|all| all.len() <= MOST_CANDIDATES);
            let mut tables =
                Vec::from_iter(all.into_iter().flatten().copied().filter(may_be_meant));
            if let Some(best) = tables.iter().map(rank).max() {
                tables.retain(|table| rank(table) == best);
                return tables;
            }
        }
        Vec::new()
    }
}
