//! Finds the fields that hold another table's ids: where the names agree, and then the values.

use std::collections::BTreeSet;

use foldhash::HashMap;
use modpacker_core::schema::{ByName, TypeName};
use modpacker_core::{plural, singular};

use super::guess::Guess;
use super::ids::is_id_like;
use super::tables::Draft;
use crate::names::words;

/// What people write for "no record".
const NOTHING: [&str; 7] = ["", "0", "-1", "none", "None", "null", "-"];
/// A name or a word that fits more tables than this says nothing.
const MOST_CANDIDATES: usize = 256;

/// A table that has one field for its id.
struct Target {
    name: String,
    nouns: Vec<String>,
    is_numbered: bool,
    /// Its ids are not those of another table.
    has_own_ids: bool,
    ids: BTreeSet<String>,
}

/// The targets, by what can lead to them.
#[derive(Default)]
struct Index<'a> {
    /// By each ending of their nouns.
    by_name: HashMap<&'a [String], Vec<&'a Target>>,
    /// Only those whose ids are their own words.
    by_id: HashMap<&'a str, Vec<&'a Target>>,
}

impl<'a> Index<'a> {
    fn of(targets: &'a [Target]) -> Self {
        let mut index = Self::default();
        for target in targets {
            for start in 0..target.nouns.len() {
                index.by_name.entry(&target.nouns[start..]).or_default().push(target);
            }
            if target.has_own_ids && !target.is_numbered {
                target.ids.iter().for_each(|id| index.by_id.entry(id).or_default().push(target));
            }
        }
        index
    }
}

fn few<'a>(candidates: Option<&'a Vec<&'a Target>>) -> impl Iterator<Item = &'a Target> {
    candidates.filter(|all| all.len() <= MOST_CANDIDATES).into_iter().flatten().copied()
}

fn nouns(name: &str) -> Vec<String> {
    words(name).iter().map(|word| singular(word)).collect()
}

/// Gives how many it has found.
pub(super) fn link(tables: &mut [Draft]) -> usize {
    let target = |table: &Draft| {
        let [id] = &table.id[..] else { return None };
        let (field, nouns) = (&table.fields[id], nouns(&table.name));
        let of_id = self::nouns(id);
        let has_own_ids = !is_id_like(id) || nouns.ends_with(&of_id[..of_id.len() - 1]);
        let (ids, is_numbered) = (field.distinct.clone()?, field.ty == TypeName::Int);
        Some(Target { name: table.name.clone(), nouns, is_numbered, has_own_ids, ids })
    };
    let targets: Vec<_> = tables.iter().filter_map(target).collect();
    let index = Index::of(&targets);

    let in_table = |table: &mut Draft| {
        let own_id = if let [only] = &table.id[..] { Some(only) } else { None };
        let finder = Finder {
            index: &index,
            table: &table.name,
            nouns: nouns(&table.name),
            own_id,
            display: table.display.as_ref(),
        };
        finder.fields(&mut table.fields, true)
    };
    tables.iter_mut().map(in_table).sum()
}

struct Finder<'a> {
    index: &'a Index<'a>,
    table: &'a str,
    nouns: Vec<String>,
    own_id: Option<&'a String>,
    display: Option<&'a String>,
}

impl Finder<'_> {
    fn fields(&self, fields: &mut ByName<Guess>, is_top: bool) -> usize {
        let mut count = 0;
        for (name, field) in
            fields.iter_mut().filter(|(name, _)| !is_top || Some(*name) != self.display)
        {
            count += self.fields(&mut field.fields, false);
            count += usize::from(self.link(name, field, is_top && Some(name) == self.own_id));
        }
        count
    }

    fn link(&self, name: &str, field: &mut Guess, is_own_id: bool) -> bool {
        let Some(values) = &field.distinct else { return false };
        let is_number = field.ty == TypeName::Int;
        let is_nothing = |word: &String| NOTHING.contains(&word.as_str());
        let agrees = |target: &&Target| {
            let is_known = |word| target.ids.contains(word);
            values.is_empty() && is_id_like(name)
                || values.iter().all(|word| is_known(word) || is_nothing(word))
                    && values.iter().any(is_known)
        };

        let by_name = self.named(name, is_number, is_own_id);
        let mut found: Vec<_> = by_name.iter().copied().filter(agrees).collect();
        // Words, unlike numbers, are seldom all among a table's ids by chance.
        if found.is_empty() && !is_number && !is_own_id {
            let holders = values
                .iter()
                .filter(|it| !is_nothing(it))
                .map(|it| self.index.by_id.get(it.as_str()));
            let fewest = holders.min_by_key(|holders| holders.map_or(0, Vec::len)).flatten();
            // A field that spells each record's own id again names no other.
            let is_other = |target: &&Target| target.name != self.table || target.ids != *values;
            found.extend(few(fewest).filter(is_other).filter(agrees));
        }

        let strangers = |target: &Target| Vec::from_iter(values.difference(&target.ids).cloned());
        if let [target] = found[..] {
            (field.ty, field.values, field.to) =
                (TypeName::Ref, strangers(target), Some(target.name.clone()));
            return true;
        }
        if let ([target], []) = (&by_name[..], &found[..]) {
            let strangers = strangers(target);
            if let Some(first) = strangers.first()
                && strangers.len() * 2 <= values.len()
            {
                let count = plural(strangers.len(), "value");
                field.remark = Some(format!(
                    "a \"ref\" to {}, except for {count} that it does not have, such as `{first}`",
                    target.name
                ));
            }
        }
        false
    }

    /// The tables that the field's name speaks for most. `effect_id` in `moves` is for
    /// `move_effects` before `effects`, and for that before `item_effects`.
    fn named(&self, name: &str, is_number: bool, is_own_id: bool) -> Vec<&Target> {
        let mut wanted = nouns(name);
        if is_id_like(name) {
            wanted.pop();
        }

        // A number is within the ids of many tables, so its name must leave no doubt.
        let is_certain = is_id_like(name) || !is_number;
        let may_be_meant = |target: &&Target| {
            let is_own = target.name == self.table;
            if is_certain { !is_own || !is_own_id } else { !is_own && target.nouns == wanted }
        };
        for start in 0..wanted.len() {
            let rank = |target: &Target| {
                let qualifiers = &target.nouns[..target.nouns.len() - (wanted.len() - start)];
                let is_in_context = qualifiers.iter().all(|word| self.nouns.contains(word));
                (target.has_own_ids, is_in_context.then_some(qualifiers.len()))
            };

            let mut targets: Vec<_> =
                few(self.index.by_name.get(&wanted[start..])).filter(may_be_meant).collect();
            if let Some(best) = targets.iter().map(|target| rank(target)).max() {
                targets.retain(|target| rank(target) == best);
                return targets;
            }
        }
        Vec::new()
    }
}
