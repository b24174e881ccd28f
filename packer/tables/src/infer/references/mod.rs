//! Tells of each field of words whether it holds ids, a choice, or just text.

mod targets;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::TypeName;
use modpacker_core::{one_of, plural, shown};

use self::targets::{Query, Targets, is_nothing, nouns};
use super::guess::{Game, Guess, GuessedType, Words};
use super::write::display;
use crate::names::words;

/// Under these names, words are for people to read.
const PROSE: [&str; 11] = [
    "name",
    "title",
    "label",
    "text",
    "description",
    "desc",
    "message",
    "msg",
    "comment",
    "str",
    "plural",
];
/// These say no more than the group that they are in does.
const VAGUE: [&str; 5] = ["id", "type", "name", "key", "value"];

#[derive(Default)]
pub(super) struct Links {
    pub count: usize,
    /// A sentence for each field with words that its tables lack.
    pub exceptions: Vec<String>,
}

/// A field of words.
struct WordField<'g> {
    /// The nearest name above it, that of its table or its group, and all of them.
    name: String,
    owner: String,
    path: String,
    is_id: bool,
    is_own_id: bool,
    is_display: bool,
    words: Words,
    guess: &'g mut Guess,
}

fn gather<'g>(
    guess: &'g mut Guess,
    name: &str,
    owner: &str,
    path: &str,
    leaves: &mut Vec<WordField<'g>>,
) {
    if let GuessedType::Words(words) = &mut guess.ty {
        let words = std::mem::take(&mut **words);
        guess.ty = GuessedType::Plain(if words.is_number { TypeName::Int } else { TypeName::Text });
        let (name, owner, path) = (name.into(), owner.into(), path.into());
        return leaves.push(WordField {
            name,
            owner,
            path,
            is_id: false,
            is_own_id: false,
            is_display: false,
            words,
            guess,
        });
    }

    for (part, inner) in guess.ty.inner_mut() {
        match part {
            Some(part) if VAGUE.contains(&part) => {
                gather(inner, &format!("{name} {part}"), owner, &format!("{path}.{part}"), leaves)
            }
            Some(part) => gather(inner, part, owner, &format!("{path}.{part}"), leaves),
            None => gather(inner, name, owner, path, leaves),
        }
    }
}

fn leaves<'g>(game: &'g mut Game) -> Vec<WordField<'g>> {
    let shape =
        |guess: &Guess| if let GuessedType::Shape(shape) = guess.ty { Some(shape) } else { None };
    let used: HashSet<_> = game.reached().into_iter().filter_map(shape).collect();

    let mut leaves = Vec::new();
    for (table, fields) in &mut game.tables {
        let display = display(fields).map(String::from);
        for (name, guess) in fields {
            let first = leaves.len();
            gather(guess, name, &table.name, &format!("{}.{name}", table.name), &mut leaves);
            for leaf in &mut leaves[first..] {
                leaf.is_id = table.id.fields.contains(name);
                leaf.is_own_id = leaf.is_id && table.id.fields.len() == 1;
                leaf.is_display = display.as_ref() == Some(name);
            }
        }
    }
    for (_, (name, guess)) in game.shapes.iter_mut().enumerate().filter(|(at, _)| used.contains(at))
    {
        gather(guess, name, "", name, &mut leaves);
    }

    leaves.sort_by_key(|leaf| Reverse(leaf.words.counts.len()));
    leaves
}

/// Fields of one name that share words, and so are judged together.
struct Vocabulary<'g> {
    leaves: Vec<WordField<'g>>,
    counts: BTreeMap<String, usize>,
    /// The tables that its words are ids of.
    tables: Option<Vec<usize>>,
}

pub(super) fn link(game: &mut Game) -> Links {
    let mut targets = Targets::of(game);
    let (mut vocabularies, mut by_name) =
        (Vec::<Vocabulary>::new(), HashMap::<_, Vec<usize>>::default());
    for leaf in leaves(game) {
        let tables = leaf.resolve(&leaf.words.counts, &mut targets);
        let is_alone = leaf.words.is_number
            || leaf.is_id
            || leaf.words.is_in_grid
            || leaf.words.counts.is_empty();
        let name = if leaf.words.is_enum { Vec::new() } else { nouns(&leaf.name) };
        let near = by_name.entry(name).or_default();

        const MOST_COMPARED: usize = 32;
        let fits = |at: &usize| vocabularies[*at].takes(&leaf, tables.as_deref(), &targets);
        match near.iter().take(MOST_COMPARED).copied().find(|at| !is_alone && fits(at)) {
            Some(at) => {
                let Vocabulary { leaves, counts, .. } = &mut vocabularies[at];
                for (word, count) in &leaf.words.counts {
                    *counts.entry(word.clone()).or_default() += count;
                }
                leaves.push(leaf);
            }
            None => {
                if !is_alone {
                    near.push(vocabularies.len());
                }
                let counts = if leaf.words.is_number && tables.is_none() {
                    BTreeMap::new()
                } else {
                    leaf.words.counts.clone()
                };
                vocabularies.push(Vocabulary { leaves: vec![leaf], counts, tables });
            }
        }
    }

    let mut links = Links::default();
    for mut vocabulary in vocabularies {
        if vocabulary.tables.is_none() && vocabulary.leaves.len() > 1 {
            vocabulary.tables = vocabulary.leaves[0].resolve(&vocabulary.counts, &mut targets);
        }
        vocabulary.settle(&targets, &mut links);
    }
    links.exceptions.sort();
    links.exceptions.dedup();
    links
}

impl WordField<'_> {
    fn resolve(
        &self,
        words: &BTreeMap<String, usize>,
        targets: &mut Targets,
    ) -> Option<Vec<usize>> {
        let group = self.name.strip_suffix(" type").or(self.name.strip_suffix(" name"));
        let tables = targets.resolve(&Query {
            name: group.unwrap_or(&self.name),
            owner: &self.owner,
            is_own_id: self.is_own_id,
            is_number: self.words.is_number,
            words,
        })?;

        // What players read is like an id by chance, unless it is the key of a text.
        if self.is_display && !targets.all[tables[0]].is_dictionary { None } else { Some(tables) }
    }
}

impl Vocabulary<'_> {
    /// `tables` are those that `leaf` names by itself.
    fn takes(&self, leaf: &WordField, tables: Option<&[usize]>, targets: &Targets) -> bool {
        let words = || leaf.words.counts.keys().filter(|word| !is_nothing(word));
        match (&self.tables, tables) {
            (Some(ours), Some(theirs)) => {
                targets.unknown_ids(ours, words()).len()
                    <= targets.unknown_ids(theirs, words()).len()
                    && !leaf.is_display
            }
            (Some(ours), None) => {
                targets.unknown_ids(ours, words()).len() * 3 <= words().count() && !leaf.is_display
            }
            (None, _) => {
                let shared = words().filter(|word| self.counts.contains_key(*word)).count();
                shared > 0
                    && shared * 2 >= words().count()
                    && (tables.is_none() || words().count() < 3)
            }
        }
    }

    fn settle(self, targets: &Targets, links: &mut Links) {
        let Some(tables) = &self.tables else {
            if self.is_choice() {
                let words = Vec::from_iter(self.counts.into_keys());
                self.leaves
                    .into_iter()
                    .for_each(|leaf| leaf.guess.ty = GuessedType::Choice(words.clone()));
            }
            return;
        };

        let to = Vec::from_iter(tables.iter().map(|table| targets.all[*table].name.clone()));
        let words =
            Vec::from_iter(targets.unknown_ids(tables, self.counts.keys()).into_iter().cloned());
        for leaf in self.leaves {
            let mut own = targets.unknown_ids(tables, leaf.words.counts.keys());
            own.retain(|word| !is_nothing(word));
            if !own.is_empty() {
                links.exceptions.push(exception(&leaf.path, &to, &own));
                leaf.guess.remark =
                    Some("`values` has ids that were not found: are they mistakes?".into());
            }

            links.count += 1;
            leaf.guess.ty = GuessedType::Ref { to: to.clone(), words: words.clone() };
        }
    }

    /// Whether its words come again so often that a new one is more likely a slip.
    fn is_choice(&self) -> bool {
        const MOST: usize = 600;
        let first = &self.leaves[0];
        let (distinct, total) = (self.counts.len(), self.counts.values().sum::<usize>());
        if first.words.is_number || first.is_own_id || !(1..=MOST).contains(&distinct) {
            return false;
        }
        if self.leaves.iter().all(|leaf| leaf.words.is_enum) {
            return true;
        }

        let is_code = |word: &String| {
            word.len() <= 48 && word.chars().all(|c| c.is_alphanumeric() || "_-.:/()".contains(c))
        };
        let is_plain =
            |word: &String| word.split(' ').count() <= 3 && is_code(&word.replace(' ', "_"));
        let is_prose = words(&first.name).last().is_some_and(|last| PROSE.contains(&last.as_str()));
        if first.words.is_in_grid {
            let folded = HashSet::from_iter(self.counts.keys().map(|word| word.to_lowercase()));
            let is_short = |word: &String| {
                (1..=24).contains(&word.len())
                    && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            };
            return (2..=8).contains(&distinct)
                && total >= 3 * distinct
                && folded.len() == distinct
                && !is_prose
                && self.counts.keys().all(is_short);
        }

        let once = self.counts.values().filter(|count| **count == 1).count();
        let most_once = if first.words.is_key { total / 3 } else { total / 6 };
        let are_codes =
            self.counts.keys().all(is_code) && self.counts.keys().any(|word| word.contains('_'));
        total >= 4
            && total >= 2 * distinct
            && once <= most_once
            && self.counts.keys().all(is_plain)
            && (!is_prose || are_codes)
    }
}

/// The sentence for the field at `path`, which names ids that the tables `to` lack.
fn exception(path: &str, to: &[String], lacking: &[&String]) -> String {
    const SHOWN: usize = 5;
    let tables = match to.len() {
        ..=2 => one_of(to),
        count => format!("`{}` and {}", to[0], plural(count - 1, "other table")),
    };
    let ids = one_of(lacking.iter().take(SHOWN).map(|word| shown(word)));

    let mut sentence = format!("`{}` names {tables}, where there is no {ids}", shown(path));
    if lacking.len() > SHOWN {
        sentence += &format!(", or {} more", lacking.len() - SHOWN);
    }
    sentence + ". If that is a typo, correct it, and remove it from `values` in the game file."
}
