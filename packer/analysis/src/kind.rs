//! The kinds of name in a mod: a table's ids, variables, labels and files.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use modpacker_core::index::{COOKIES, FILES, LABELS, VARIABLES};
use modpacker_core::schema::{Schema, Table};
use modpacker_core::{nearest, shown};

use crate::Error;

/// The kinds that are no table, with their nouns.
const OTHER_KINDS: [(&str, &str); 4] =
    [(COOKIES, "cookie"), (VARIABLES, "variable"), (LABELS, "label"), (FILES, "file")];

/// A kind of name.
#[derive(Clone, Copy)]
pub struct Kind<'s> {
    pub name: &'s str,
    pub noun: &'s str,
    /// The table that defines such names, if there is one.
    pub table: Option<(&'static str, &'s Table)>,
    /// What the index calls its uses, where that is not `name`.
    declares: Option<&'s str>,
    pub script: Option<usize>,
}

impl<'s> Kind<'s> {
    /// `word` is a kind's name or its noun.
    pub fn named(word: &str, schema: &'s Schema) -> Result<Self, Error> {
        let of_schema = schema.kinds().map(|name| (name, schema.noun(name)));
        let scripts = schema.settings.scripts.as_ref();
        let game_has = |(name, _): &(&str, &str)| match *name {
            FILES => true,
            LABELS => scripts.is_some(),
            _ => scripts.is_some_and(|scripts| scripts.variables == *name),
        };
        let others = OTHER_KINDS.into_iter().filter(game_has);
        let all: Vec<_> = others.clone().chain(of_schema).collect();

        let plain = |word: &str| word.to_lowercase().replace(['-', '_'], " ");
        let is_singular = |(name, noun): &&(&str, &str)| {
            plain(noun) == plain(word) || plain(name) == plain(word) + "s"
        };
        let by_name = all.iter().find(|(name, _)| plain(name) == plain(word));
        let Some(&(name, _)) = by_name.or_else(|| all.iter().find(is_singular)) else {
            let names: BTreeSet<_> =
                schema.tables.keys().map(String::as_str).chain(others.map(|it| it.0)).collect();
            let hint = match nearest(word, all.iter().flat_map(|(name, noun)| [*name, *noun])) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("its kinds are {}", Vec::from_iter(names).join(", ")),
            };
            return Err(Error::Usage(format!(
                "{} has no kind of name called `{}`: {hint}",
                schema.settings.title,
                shown(word)
            )));
        };
        Ok(Self::of(name, schema))
    }

    /// `name` is exactly what the index or the schema calls it.
    pub fn of(name: &'s str, schema: &'s Schema) -> Self {
        let other = OTHER_KINDS.into_iter().find(|(other, _)| *other == name);
        let declaring = || schema.tables.iter().find(|it| it.1.declares.as_deref() == Some(name));
        let table = schema.tables.get_key_value(name).or_else(declaring);
        Self {
            name,
            noun: other.map_or_else(|| schema.noun(name), |(_, noun)| noun),
            table: table.map(|(_, table)| (table.name, table)),
            declares: table.and_then(|(_, table)| table.declares.as_deref()),
            script: None,
        }
    }

    /// For labels: only those of the script at this position among the records.
    #[must_use]
    pub fn in_script(self, script: Option<usize>) -> Self {
        Self { script, ..self }
    }

    pub(crate) fn is_numbered(self) -> bool {
        self.table.is_some_and(|(_, table)| table.numbered)
    }

    /// Whether its ids are titles, which may be any text.
    pub fn is_titled(self) -> bool {
        self.table.is_some_and(|(_, table)| table.is_titled())
    }

    /// The numbers that the game allows as ids.
    pub fn limits(self) -> Option<RangeInclusive<i64>> {
        if !self.is_numbered() {
            return None;
        }

        let id = self.table?.1.id_field()?.limits();
        Some(id.min.map_or(0, |min| min as i64)..=id.max.map_or(i32::MAX.into(), |max| max as i64))
    }

    /// `typed` as an id is spelt: `017` and `I17` are the item 17, and paths have `/`.
    pub(crate) fn normalize(self, typed: &str) -> String {
        if self.name == FILES {
            return typed.replace('\\', "/").trim_start_matches("./").into();
        }
        let digits = typed
            .strip_prefix(|c: char| self.noun.starts_with(c.to_ascii_lowercase()))
            .unwrap_or(typed);
        match digits.parse::<i64>() {
            Ok(number) if self.is_numbered() => number.to_string(),
            _ => typed.into(),
        }
    }

    pub(crate) fn is_called(self, name: &str) -> bool {
        [Some(self.name), self.table.map(|it| it.0), self.declares].contains(&Some(name))
    }
}
