//! What an inferred type is called.

use std::cmp::Reverse;

use foldhash::HashMap;
use modpacker_core::{capitalised, singular};

use super::documents::VALUE_FIELD;
use super::guess::{Game, GuessedType};
use crate::counts::counts;
use crate::names::words;

/// For each type, where it stands: the name of a field, and that of the table or the field around it.
pub(super) struct Uses<'g>(HashMap<&'g GuessedType, Vec<(&'g str, &'g str)>>);

impl<'g> Uses<'g> {
    pub(super) fn of(game: &'g Game) -> Self {
        let mut waiting = Vec::new();
        for (table, fields) in game.tables.iter().rev() {
            let name = |name: &'g String| if name == VALUE_FIELD { &table.name } else { name };
            for (field, guess) in fields {
                waiting.push((&guess.ty, name(field).as_str(), table.name.as_str()));
            }
        }

        let mut uses = HashMap::<_, Vec<_>>::default();
        while let Some((ty, field, around)) = waiting.pop() {
            let ty = game.resolve(ty);
            let places = uses.entry(ty).or_default();
            places.push((field, around));
            if places.len() == 1 {
                let inner = ty.inner().into_iter();
                waiting.extend(inner.map(|(name, it)| {
                    name.map_or((&it.ty, field, around), |name| (&it.ty, name, field))
                }));
            }
        }
        Self(uses)
    }

    pub(super) fn count(&self, ty: &GuessedType) -> usize {
        self.0.get(ty).map_or(0, Vec::len)
    }

    /// The names that `ty` might have, the best first. They have no end.
    pub(super) fn names(&self, ty: &GuessedType) -> impl Iterator<Item = String> + use<> {
        let places = self.0.get(ty).map_or(&[][..], Vec::as_slice);
        let counts = counts(places.iter().map(|(field, _)| *field));
        let commonest = places.iter().min_by_key(|(field, _)| Reverse(counts[field]));
        let (field, around) = commonest.copied().unwrap_or_default();

        let end = match ty {
            GuessedType::Ref { .. } => "Id",
            GuessedType::List(_) => "List",
            GuessedType::Map(_) => "Map",
            GuessedType::Tuple { .. } => "Tuple",
            GuessedType::Either(_) => "Value",
            _ => "",
        };
        let own = camel(field).trim_end_matches(end).to_owned();
        let long = format!("{}{own}{end}", camel(around).trim_end_matches(&own));
        let numbered = (2..)
            .zip(std::iter::repeat(long.clone()))
            .map(|(count, name)| format!("{name}{count}"));
        let all = by_content(ty).into_iter().chain([format!("{own}{end}"), long]).chain(numbered);
        all.map(
            |name| if name.starts_with(char::is_uppercase) { name } else { format!("Type{name}") },
        )
    }
}

/// A type that has only plain ones in it is used for much, and is called after none of that.
fn by_content(ty: &GuessedType) -> Option<String> {
    Some(match ty {
        GuessedType::Plain(name) => camel(name.as_str()),
        GuessedType::List(item) => by_content(&item.ty)? + "s",
        GuessedType::Tuple { parts, .. } if parts.iter().all(|part| *part == parts[0]) => {
            format!("{}{}", by_content(&parts[0].ty)?, parts.len())
        }
        GuessedType::Either(all) => {
            all.iter().map(|one| by_content(&one.ty)).collect::<Option<Vec<_>>>()?.join("Or")
        }
        _ => return None,
    })
}

fn camel(name: &str) -> String {
    const LONGEST: usize = 24;
    let one = if name.len() > 3 { singular(name) } else { name.into() };
    let whole = String::from_iter(words(&one).iter().map(|word| capitalised(word)));
    whole.chars().take(LONGEST).collect()
}
