//! Finds the fields that hold another table's ids: where the names agree, and then the values.

use std::collections::BTreeSet;

use modpacker_core::schema::{ByName, Type};
use modpacker_core::{plural, singular};

use super::guess::Guess;
use super::tables::{Draft, is_id_like};
use super::words;

/// What people write for "no record".
const NOTHING: [&str; 6] = ["0", "-1", "none", "None", "null", "-"];

/// A table that has one field for its id.
struct Target {
    name: String,
    nouns: Vec<String>,
    is_numbered: bool,
    /// Its ids are not those of another table.
    has_own_ids: bool,
    ids: BTreeSet<String>,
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
        let (ids, is_numbered) = (field.distinct.clone()?, field.ty == Type::Int);
        Some(Target { name: table.name.clone(), nouns, is_numbered, has_own_ids, ids })
    };
    let targets: Vec<_> = tables.iter().filter_map(target).collect();
    let in_table = |table: &mut Draft| {
        let own_id = table.id.first().filter(|_| table.id.len() == 1);
        let finder = Finder {
            targets: &targets,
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
    targets: &'a [Target],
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
        let is_number = field.ty == Type::Int;
        let others = || self.targets.iter().filter(|it| !is_own_id || it.name != self.table);
        let strangers = |target: &Target| Vec::from_iter(values.difference(&target.ids).cloned());
        let is_nothing = |word: &String| NOTHING.contains(&word.as_str());
        let agrees = |target: &&Target| {
            let strangers = strangers(target);
            values.is_empty() && is_id_like(name)
                || strangers.len() < values.len() && strangers.iter().all(is_nothing)
        };
        let by_name = self.named(name, is_number, others());
        let mut found: Vec<_> = by_name.iter().copied().filter(agrees).collect();
        // Words, unlike numbers, are seldom all among a table's ids by chance.
        if found.is_empty() && !is_number && !is_own_id && !values.is_empty() {
            found.extend(others().filter(|it| it.has_own_ids && !it.is_numbered).filter(agrees));
        }
        if let [target] = found[..] {
            (field.ty, field.values, field.to) =
                (Type::Ref, strangers(target), Some(target.name.clone()));
            return true;
        }
        if let ([target], []) = (&by_name[..], &found[..]) {
            let strangers = strangers(target);
            if let Some(first) = strangers.first().filter(|_| strangers.len() * 2 <= values.len()) {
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
    fn named<'t>(
        &self,
        name: &str,
        is_number: bool,
        targets: impl Iterator<Item = &'t Target>,
    ) -> Vec<&'t Target> {
        let mut wanted = nouns(name);
        if is_id_like(name) {
            wanted.pop();
        }
        let rank = |target: &Target| {
            let matched = wanted
                .iter()
                .rev()
                .zip(target.nouns.iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            let qualifiers = &target.nouns[..target.nouns.len() - matched];
            let is_in_context = qualifiers.iter().all(|word| self.nouns.contains(word));
            // A number is within the ids of many tables, so its name must leave no doubt.
            let is_plain = is_id_like(name)
                || !is_number
                || target.nouns == wanted && target.name != self.table;
            let context = if is_in_context { qualifiers.len() + 1 } else { 0 };
            (matched > 0 && is_plain).then_some((matched, target.has_own_ids, context))
        };
        let ranked: Vec<_> = targets.filter_map(|target| Some((rank(target)?, target))).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, target)| target)
            .collect()
    }
}
