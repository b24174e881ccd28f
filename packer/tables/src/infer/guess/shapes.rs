//! Gathers the groups and unions that are alike, wherever they stand, so that each type is guessed
//! from all its values. One that is like a type around it makes that type hold itself.

use foldhash::{HashMap, HashSet};
use modpacker_core::tree::{Kind, Node};

use super::maps::count_keys;
use super::{Guess, GuessedType, Guesser, Known, data};
use crate::infer::grouping::noun;
use crate::parse::Format;

/// Each round goes one level deeper into the data. What lies below the last is `data`.
const MAX_ROUNDS: usize = 48;
/// New values are compared with this many shapes of their name.
const MOST_COMPARED: usize = 32;

#[derive(Default)]
pub(super) struct Pool<'n> {
    shapes: Vec<Shape<'n>>,
    /// The shape that each value was first given to.
    homes: HashMap<*const Node<'n>, usize>,
    by_name: HashMap<String, Vec<usize>>,
    by_keys: HashMap<Vec<&'n str>, usize>,
    by_variant: HashMap<&'n str, usize>,
}

struct Shape<'n> {
    name: String,
    format: Format,
    has_variants: bool,
    /// The one in which it was first met.
    around: Option<usize>,
    values: Vec<&'n Node<'n>>,
    members: HashSet<*const Node<'n>>,
    keys: HashMap<&'n str, usize>,
    /// `None` while it has values that the guess has not seen.
    guess: Option<Guess>,
}

/// How many in 100 of the keys that `ours` counts are among `theirs`.
fn share(ours: &HashMap<&str, usize>, theirs: &HashMap<&str, usize>) -> usize {
    let shared: usize =
        ours.iter().filter(|(key, _)| theirs.contains_key(**key)).map(|(_, count)| count).sum();
    shared * 100 / ours.values().sum::<usize>().max(1)
}

impl<'n> Guesser<'_, 'n> {
    /// For maps whose keys are fields, or for variants.
    pub(super) fn shape(&mut self, name: &str, values: &[&'n Node<'n>]) -> Guess {
        match &mut self.pool {
            Some((pool, around)) => {
                GuessedType::Shape(pool.place(name, values, self.format, *around)).into()
            }
            None => self.group_or_union(values),
        }
    }
}

impl<'n> Pool<'n> {
    fn place(
        &mut self,
        name: &str,
        values: &[&'n Node<'n>],
        format: Format,
        around: Option<usize>,
    ) -> usize {
        let has_variants = values.iter().any(|node| !matches!(node.kind, Kind::Map(_)));
        let home =
            values.iter().find_map(|node| self.homes.get(&std::ptr::from_ref(*node)).copied());
        let position = match home {
            Some(home) if self.shapes[home].has_variants == has_variants => home,
            _ => {
                let shape = Shape {
                    name: name.into(),
                    format,
                    has_variants,
                    around,
                    values: Vec::new(),
                    members: HashSet::default(),
                    keys: HashMap::default(),
                    guess: None,
                };
                self.alike(shape, count_keys(values))
            }
        };

        let shape = &mut self.shapes[position];
        let new = Vec::from_iter(values.iter().copied().filter(|node| shape.members.insert(*node)));
        if !new.is_empty() {
            for (key, count) in count_keys(&new) {
                *shape.keys.entry(key).or_default() += count;
            }
            for node in &new {
                self.homes.entry(*node).or_insert(position);
            }
            shape.values.extend(new);
            shape.guess = None;
        }
        position
    }

    /// The position of a shape that takes values with these `keys`. If there is none, `new` is added.
    fn alike(&mut self, new: Shape<'n>, keys: HashMap<&'n str, usize>) -> usize {
        let mut names = Vec::from_iter(keys.keys().copied());
        names.sort_unstable();
        let shares = |at: usize| {
            let shape = &self.shapes[at];
            let is_same_sort = shape.format == new.format && shape.has_variants == new.has_variants;
            if is_same_sort {
                (share(&keys, &shape.keys), share(&shape.keys, &keys))
            } else {
                (0, 0)
            }
        };

        let mut around = std::iter::successors(new.around, |at| self.shapes[*at].around);
        let is_recursive = |at: &usize| {
            shares(*at).0 >= 80
                && (keys.len() > 1
                    || keys.contains_key(&*new.name)
                    || self.shapes[*at].keys.len() > 4 && shares(*at).1 >= 10)
        };
        let is_alike = |at: &usize| {
            let (ours, theirs) = shares(*at);
            ours.max(theirs) >= 75 && ours.min(theirs) >= 40
        };
        let of_name = self.by_name.get(&noun(&new.name)).into_iter().flatten().take(MOST_COMPARED);
        let variants = if new.has_variants { &names[..] } else { &[] };
        let of_variants = variants.iter().filter_map(|name| self.by_variant.get(name));
        let of_keys = if names.len() > 2 { self.by_keys.get(&names) } else { None };
        let mut others = of_keys.into_iter().chain(of_name).chain(of_variants).copied();
        if let Some(found) = around.find(is_recursive).or_else(|| others.find(is_alike)) {
            return found;
        }

        let position = self.shapes.len();
        self.by_name.entry(noun(&new.name)).or_default().push(position);
        for name in variants {
            self.by_variant.entry(name).or_insert(position);
        }
        self.by_keys.entry(names).or_insert(position);
        self.shapes.push(new);
        position
    }

    /// A guess at one shape gives values to others, so this goes on until none has new ones.
    pub(super) fn guess_all(mut self, known: &Known) -> Vec<(String, Guess)> {
        for _ in 0..MAX_ROUNDS {
            for position in
                Vec::from_iter((0..self.shapes.len()).filter(|at| self.shapes[*at].guess.is_none()))
            {
                let (values, format) =
                    (self.shapes[position].values.clone(), self.shapes[position].format);
                let guess =
                    Guesser { known, format, pool: Some((&mut self, Some(position))), depth: 0 }
                        .group_or_union(&values);
                if self.shapes[position].values.len() == values.len() {
                    self.shapes[position].guess = Some(guess);
                }
            }
        }

        let finish = |it: Shape| (it.name, it.guess.unwrap_or_else(|| data(&it.values)));
        self.shapes.into_iter().map(finish).collect()
    }
}
