//! Which ids a new record may have.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use modpacker_core::adding::Addable;
use modpacker_core::schema::{Table, Type};
use modpacker_core::{ExternalRecords, Span, fold, one_of, shown, stem, with_article};

use crate::{Analysis, Kind};

/// The records of all that the mod builds on.
pub(super) fn external_records(analysis: &Analysis) -> &ExternalRecords {
    static NONE: ExternalRecords = ExternalRecords::new();
    analysis.summary.dependencies.as_ref().map_or(&NONE, |it| &it.records().all)
}

/// Who has an id.
#[derive(Clone, Copy)]
enum Owner {
    Record(Span),
    Neighbour,
    Game,
    /// One of the records that are being added.
    New,
}

/// The ids of one table.
pub(super) struct Ids<'a> {
    analysis: &'a Analysis,
    kind: Kind<'a>,
    table: &'a Table,
    /// By the id in lower case: two that differ in no more than that are easily confused.
    taken: HashMap<String, Owner>,
    /// Those that the mod names, whether they exist or not, by the same in lower case.
    named: HashMap<String, &'a str>,
    /// The numbers that `next` may give.
    numbers: RangeInclusive<i64>,
    /// The greatest of those that is taken.
    highest: Option<i64>,
}

impl<'a> Ids<'a> {
    pub(super) fn of(addable: Addable<'a>, analysis: &'a Analysis) -> Self {
        let table = addable.table;
        let summary = &analysis.summary;
        let schema = summary.schema().expect("a table is a game's");
        let kind = Kind::of(table.name, schema);

        let listed = schema.ids.get(table.name).into_iter().flat_map(|list| &list.ids);
        let known = summary.config.known.iter().filter(|(kind, _)| kind.value == table.name);
        let earlier = table.source.iter().flat_map(|source| source.renamed.keys());
        let of_game = listed.chain(known.flat_map(|(_, ids)| ids)).chain(earlier);
        let of_game = of_game.chain(&table.reserved).map(|id| (fold(id), Owner::Game));
        let theirs =
            external_records(analysis).get(table.name).into_iter().flat_map(|it| it.keys());
        let own = analysis.records().table(table.name).iter();
        let taken: HashMap<_, _> = of_game
            .chain(theirs.map(|id| (fold(id), Owner::Neighbour)))
            .chain(own.map(|record| (fold(&record.id), Owner::Record(record.span))))
            .collect();

        let numbers = addable.usual_ids.cloned().or(kind.limits()).unwrap_or(1..=i64::MAX);
        let in_use = taken.keys().filter_map(|id| id.parse().ok());
        let highest = in_use.filter(|number| numbers.contains(number)).max();

        let named = analysis.occurrences_of(kind).map(|it| (fold(&it.name), it.name.as_str()));
        let named = named.collect();
        Self { analysis, kind, table, taken, named, numbers, highest }
    }

    pub(super) fn is_free(&self, id: &str) -> bool {
        !self.taken.contains_key(&fold(id))
    }

    /// A row of a table without ids has its place for one.
    fn are_positions(&self) -> bool {
        self.table.source.is_some() && self.table.id_positions().is_empty()
    }

    pub(super) fn are_numbers(&self) -> bool {
        self.kind.is_numbered() || self.are_positions()
    }

    /// `typed` as an id is spelt.
    pub(super) fn spelt(&self, typed: &str) -> String {
        self.kind.normalize(typed.trim())
    }

    /// The same, for a new record. The error says why that cannot have it.
    pub(super) fn take(&mut self, typed: &str) -> Result<String, String> {
        let id = self.spelt(typed);
        self.check(&id)?;

        let why = match self.taken.insert(fold(&id), Owner::New) {
            None => return Ok(id),
            Some(Owner::Record(span)) => format!("({})", self.analysis.place(span).brief()),
            Some(Owner::Neighbour) => "by a record that this mod builds on".into(),
            Some(Owner::Game) => "by the game itself".into(),
            Some(Owner::New) => "by another new record".into(),
        };
        Err(format!("`{}` is taken {why}", shown(&id)))
    }

    fn check(&self, id: &str) -> Result<(), String> {
        let noun = with_article(&self.table.noun);
        if self.are_positions() {
            return Err(format!("{noun} is known by its position, and has no id: give `next`"));
        }
        if id.is_empty() || id.contains(char::is_control) {
            return Err("that is not an id".into());
        }
        if let Some(limits) = self.kind.limits() {
            if id.parse().is_ok_and(|number| limits.contains(&number)) {
                return Ok(());
            }
            let (first, last) = limits.into_inner();
            return Err(format!("the id of {noun} is a number from {first} to {last}, or `next`"));
        }

        let signs = self.analysis.summary.schema().and_then(|it| it.settings.id_signs.as_ref());
        let is_odd = |c: &char| !c.is_alphanumeric() && signs.is_some_and(|it| !it.contains(*c));
        if let Some(odd) = id.chars().find(is_odd) {
            return Err(format!("an id cannot contain `{odd}`"));
        }

        let Some(field) = self.table.id_field() else { return Ok(()) };
        let field = self.table.types.resolve(field);
        match (&field.ty, &field.pattern) {
            (Type::Choice(words), _) if !words.iter().any(|word| word == id) => {
                Err(format!("the id of {noun} is {}", one_of(words)))
            }
            (_, Some(pattern)) if !pattern.regex.is_match(id) => {
                Err(format!("the id of {noun} must match `{}`", pattern.written))
            }
            _ => Ok(()),
        }
    }

    /// The first free number above those in use, since saved games may still hold one that was
    /// removed. Where there is none, the lowest free one.
    pub(super) fn take_next(&mut self) -> Result<String, String> {
        if !self.are_numbers() {
            return Err(format!(
                "{} has a word as its id, so no id is next: choose one",
                with_article(&self.table.noun)
            ));
        }

        let (first, last) = self.numbers.clone().into_inner();
        // An empty table starts at 1, unless the game gives each number its meaning.
        let lowest = if self.table.fixed_ids { first } else { first.max(1).min(last) };
        let above = self.highest.map_or(lowest, |highest| highest.saturating_add(1).max(lowest));
        let mut numbers = (above..=last).chain(lowest..above.min(last)).map(|it| it.to_string());
        // A script may use a token that has no row, and then means something else by it.
        let is_unused = |id: &String| self.table.fixed_ids || !self.named.contains_key(id);
        let id = numbers.find(|id| self.is_free(id) && is_unused(id));
        let id = id.ok_or_else(|| format!("every number from {lowest} to {last} is in use"))?;

        self.highest = self.highest.max(id.parse().ok());
        self.taken.insert(id.clone(), Owner::New);
        Ok(id)
    }

    /// An id for the file at `path`, of which `suits` approves: its name, or if need be that with
    /// its folder's, or with a number. A name that `is_shared` with other new files is not enough.
    pub(super) fn take_for(
        &mut self,
        path: &str,
        is_shared: bool,
        suits: impl Fn(&str) -> bool,
    ) -> Result<String, String> {
        if self.are_numbers() {
            return self.take_next();
        }

        let mut name = as_id(stem(path));
        if name.is_empty() {
            name = as_id(&self.table.noun);
        }

        // Something may be waiting for it, in another letter case.
        let alone = match self.named.get(&fold(&name)) {
            Some(awaited) => Some(awaited.to_string()),
            None if is_shared => None,
            None => Some(name.clone()),
        };
        let with_folder = match path.rsplit('/').nth(1) {
            Some(folder) => format!("{}_{name}", as_id(folder)),
            None => name.clone(),
        };
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut ids = alone.into_iter().chain([with_folder]).chain(numbered);
        let id = ids.find(|id| self.is_free(id) && suits(id)).expect("only so many are taken");
        self.take(&id)
    }
}

/// `Bog Toad (2)` is `bog_toad_2`. A name that is fit to be an id stays as it is.
pub(super) fn as_id(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return name.into();
    }

    let name = fold(name);
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}
