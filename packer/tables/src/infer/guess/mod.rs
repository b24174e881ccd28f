//! The type of a field, from its values. A type is chosen only if it keeps each value as it is
//! written, and the binder takes all of them.

mod lists;
mod maps;
mod model;
mod scalars;
mod shapes;
mod spelling;

use foldhash::{HashMap, HashSet};
use modpacker_core::Span;
use modpacker_core::schema::{ByName, TypeName};
use modpacker_core::tree::{Kind, Node};
use modpacker_format::internal::Operation;
use rayon::prelude::*;

pub(super) use self::model::{Fields, Game, Guess, GuessedType, Words};
pub(super) use self::scalars::{binds, id_type, is_word};
use self::shapes::Pool;
use self::spelling::are_codes;
use super::files::Files;
use super::ids::spelling;
use super::inheritance::ChangeWords;
use super::reading::Suspects;
use super::tables::{JoinedTable, count_scalars};
use crate::bind::{in_cell, is_enum_path, json_in_cell};
use crate::parse::Format;

/// Of types within one another that are not shapes. What lies deeper is `data`.
const MAX_DEPTH: usize = 32;
/// With fewer records, that all have a value says little.
const ENOUGH: usize = 3;

/// What is known of all tables.
struct Known<'k> {
    files: &'k Files<'k>,
    suspects: &'k Suspects,
    /// For each table whose ids are words, those.
    ids: Vec<HashSet<String>>,
    all_ids: HashSet<String>,
}

struct Guesser<'g, 'n> {
    known: &'g Known<'g>,
    format: Format,
    /// Where alike groups and unions are gathered, and the one that is being guessed. A sheet has none.
    pool: Option<(&'g mut Pool<'n>, Option<usize>)>,
    depth: usize,
}

/// What a value is at first sight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Class {
    Bool,
    Number,
    Text,
    Variant,
    List,
    Map,
}

impl Class {
    fn of(node: &Node) -> Self {
        match node.stored() {
            Kind::Bool(_) => Self::Bool,
            Kind::Number(_) => Self::Number,
            Kind::Tagged(_) => Self::Variant,
            Kind::List(_) => Self::List,
            Kind::Map(_) => Self::Map,
            _ => Self::Text,
        }
    }
}

pub(super) fn game<'t>(
    tables: &'t [JoinedTable<'t>],
    words: ChangeWords,
    files: &Files,
    suspects: &Suspects,
) -> Game<'t> {
    let word_ids = |table: &JoinedTable| {
        let [id] = &table.id.fields[..] else { return None };
        let ids = table.columns[id].iter().flat_map(|(_, node)| node.one_or_many());
        let ids = ids.map(|it| spelling(it, false));
        Some(ids.filter(|id| id.parse::<i64>().is_err()).map(String::from).collect::<HashSet<_>>())
    };
    let has_trees = tables.iter().any(|table| !table.format.is_grid());
    let ids = if has_trees { tables.iter().filter_map(word_ids).collect() } else { Vec::new() };
    let known = Known { files, suspects, all_ids: ids.iter().flatten().cloned().collect(), ids };

    let of_grid = |table: &'t JoinedTable<'t>| {
        let mut guesser = Guesser { known: &known, format: table.format, pool: None, depth: 0 };
        if table.format.is_grid() { Some(guesser.table(table)) } else { None }
    };
    let of_grids: Vec<_> = tables.par_iter().map(of_grid).collect();

    let mut pool = Pool::default();
    let mut guessed = Vec::new();
    for (table, fields) in tables.iter().zip(of_grids) {
        let of_tree = || {
            Guesser { known: &known, format: table.format, pool: Some((&mut pool, None)), depth: 0 }
                .table(table)
        };
        guessed.push((table, fields.unwrap_or_else(of_tree)));
    }
    fill_empty_lists(&mut guessed);
    Game { tables: guessed, shapes: pool.guess_all(&known), words }
}

/// A list that is empty in all records is likely what a list of its name is in another table.
fn fill_empty_lists(tables: &mut [(&JoinedTable, Fields)]) {
    let empty = GuessedType::List(Box::default());
    let mut by_name = HashMap::default();
    for (name, guess) in tables.iter().flat_map(|(_, fields)| fields) {
        if matches!(&guess.ty, GuessedType::List(item) if matches!(item.ty, GuessedType::Shape(_)))
        {
            by_name.entry(name.clone()).or_insert_with(|| guess.ty.clone());
        }
    }
    for (name, guess) in
        tables.iter_mut().flat_map(|(_, fields)| fields).filter(|(_, it)| it.ty == empty)
    {
        guess.ty = by_name.get(name).unwrap_or(&empty).clone();
    }
}

fn data(values: &[&Node]) -> Guess {
    GuessedType::Data(values.iter().map(|node| count_scalars(node)).sum()).into()
}

/// Whether it is there for `required`, to which an empty text is not.
fn is_filled(node: &Node) -> bool {
    node.text().is_none_or(|text| !text.trim().is_empty())
}

impl<'n> Guesser<'_, 'n> {
    fn table(&mut self, table: &JoinedTable<'n>) -> Fields {
        let names = table.columns.keys().enumerate();
        let mut columns: ByName<_> =
            names.map(|(at, name)| (name.clone(), table.values(at))).collect();
        for (name, more) in table.inheritance.iter().flat_map(|it| &it.more) {
            let values = columns.entry(name.clone()).or_default();
            values.extend(
                more.iter().filter(|(operation, _)| operation.is_none()).map(|(_, node)| *node),
            );
            let classes = HashSet::from_iter(values.iter().map(|node| Class::of(node)));
            let shows_type = |(operation, node): &&(Option<Operation>, &Node)| match operation {
                Some(Operation::Add) => true,
                Some(Operation::Increase | Operation::Remove) => {
                    classes.is_empty() || classes.contains(&Class::of(node))
                }
                Some(Operation::Multiply) => classes.is_empty(),
                None => false,
            };
            values.extend(more.iter().filter(shows_type).map(|(_, node)| *node));
        }

        let typos = typos(&columns);
        let mut fields = Fields::new();
        for (name, values) in columns {
            if table.id.fields.contains(&name) {
                let ids = Vec::from_iter(values.iter().flat_map(|node| node.one_or_many()));
                fields.push((name.clone(), self.id(&name, &ids)));
                continue;
            }

            let empty = || table.group.iter().filter_map(|it| it.empty.get(&name)).sum::<usize>();
            if self.format == Format::Xml && values.is_empty() && empty() < table.rows {
                fields.push((name, GuessedType::Flag.into()));
                continue;
            }

            let mut guess = self.field(&name, &values);
            let is_root =
                |row: &usize| table.inheritance.as_ref().is_none_or(|it| it.roots.contains(row));
            let cells = table.columns.get(&name).map_or(&[][..], Vec::as_slice);
            let filled = cells.iter().filter(|(row, _)| is_root(row)).count();
            let roots = table.inheritance.as_ref().map_or(table.rows, |it| it.roots.len());
            guess.required = filled == roots
                && cells.len() >= ENOUGH
                && table.key_field != Some(&name)
                && may_be_required(&guess, &values);
            let remark = typos.get(&name).cloned().or(guess.remark.take());
            fields.push((name, Guess { nullable: false, remark, ..guess }));
        }

        if fields.is_empty()
            && let Some((key, _)) = &table.group[0].kind
        {
            fields.push((key.clone(), GuessedType::Plain(TypeName::Text).into()));
        }
        fields
    }

    /// A guesser for values that are not a tree's own, and have the types of `format`.
    fn apart<'m>(&self, format: Format) -> Guesser<'_, 'm> {
        Guesser { known: self.known, format, pool: None, depth: self.depth }
    }

    /// `values` are those that are there.
    fn field(&mut self, name: &str, values: &[&'n Node<'n>]) -> Guess {
        if self.format.is_grid() {
            let parsed = values.iter().map(|node| json_in_cell(node)?.into_result().ok());
            if let Some(parsed) = parsed.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
                return self.apart(Format::Json).value(name, &Vec::from_iter(&parsed));
            }
            if lists::is_list_in_cells(values) {
                let items: Vec<_> = values.iter().flat_map(|node| in_cell(node)).collect();
                // A comma in an item is no part of a number.
                let item = self.apart(Format::Csv(b',')).value(name, &Vec::from_iter(&items));
                return if matches!(item.ty, GuessedType::Data(_)) {
                    item
                } else {
                    GuessedType::List(item.into()).into()
                };
            }
        }
        self.value(name, values)
    }

    fn value(&mut self, name: &str, all: &[&'n Node<'n>]) -> Guess {
        if self.depth == MAX_DEPTH || all.iter().any(|node| self.is_suspect(node)) {
            return data(all);
        }

        let values = Vec::from_iter(all.iter().copied().filter(|node| !node.is_null()));
        self.depth += 1;
        let guess = self.not_null(name, &values);
        self.depth -= 1;
        Guess {
            nullable: values.len() < all.len() && !matches!(guess.ty, GuessedType::Data(_)),
            ..guess
        }
    }

    fn is_suspect(&self, node: &Node) -> bool {
        let is_at = |span: Span| {
            span.range().is_some_and(|it| self.known.suspects.contains(&(span.file, it.start)))
        };
        !self.known.suspects.is_empty()
            && (is_at(node.span)
                || node.members().unwrap_or_default().iter().any(|it| is_at(it.at)))
    }

    fn not_null(&mut self, name: &str, values: &[&'n Node<'n>]) -> Guess {
        let is_untyped = self.format.is_grid() || self.format == Format::Xml;
        if values.iter().all(|node| node.is_scalar())
            && (is_untyped || values.is_empty() || self.are_labels(name, values))
        {
            return self.untyped(name, values);
        }
        if self.format == Format::Xml
            && let Some(list) = self.xml_list(name, values)
        {
            return list;
        }

        let is_id = |node: &&Node| {
            (is_enum_path(node) || matches!(node.kind, Kind::Cell(_)))
                && self.known.all_ids.contains(&*spelling(node, false))
        };
        let has_variants = values.iter().any(|node| Class::of(node) == Class::Variant);
        if has_variants && values.iter().all(is_id) {
            return self.words(values, false).into();
        }

        let are_words_variants = has_variants && self.format == Format::Ron;
        let class = |node: &Node| match node.kind {
            Kind::Cell(_) if are_words_variants => Class::Variant,
            _ if is_untyped && node.is_scalar() => Class::Text,
            _ => Class::of(node),
        };
        let mut sorted = values.to_vec();
        sorted.sort_by_key(|node| class(node));

        let mut guesses = Vec::new();
        for values in sorted.chunk_by(|a, b| class(a) == class(b)) {
            let guess = match class(values[0]) {
                Class::Text if is_untyped => self.untyped(name, values),
                Class::Text => self.text(values),
                Class::Bool => GuessedType::Plain(TypeName::Bool).into(),
                Class::Number => self.number(name, values),
                Class::Variant => self.shape(name, values),
                Class::List => self.list(name, values),
                Class::Map => self.map(name, values),
            };
            guesses.push(guess);
        }

        match guesses.len() {
            1 => guesses.remove(0),
            _ if guesses.iter().any(|guess| matches!(guess.ty, GuessedType::Data(_))) => {
                data(values)
            }
            _ => GuessedType::Either(guesses).into(),
        }
    }

    /// In YAML, a few numbers among words are words too, and so are codes such as `007`.
    fn are_labels(&self, name: &str, values: &[&Node]) -> bool {
        if self.format != Format::Yaml {
            return false;
        }

        let of = |class| Vec::from_iter(values.iter().copied().filter(|it| Class::of(it) == class));
        let (numbers, texts) = (of(Class::Number), of(Class::Text).len());
        let are_all_codes = numbers.len() + texts == values.len() && are_codes(name, &numbers);
        !numbers.is_empty() && texts > 0 && (texts > numbers.len() * 4 || are_all_codes)
    }
}

/// A remark for each key that stands once or twice, and is two swapped letters or one letter away
/// from a common one.
fn typos(columns: &ByName<Vec<&Node>>) -> HashMap<String, String> {
    const COMMON: usize = 20;
    let is_near = |rare: &str, common: &str| {
        let is_other_word = rare.trim_end_matches('s') == common.trim_end_matches('s')
            || rare.contains(|c: char| c.is_ascii_digit());
        rare.len() > 4 && !is_other_word && strsim::osa_distance(rare, common) == 1
    };
    let common =
        || columns.iter().filter(|(_, values)| values.len() >= COMMON).map(|(name, _)| name);
    let rare = columns.iter().filter(|(_, values)| values.len() <= 2).map(|(name, _)| name);
    let remark = |rare: &String| {
        Some((rare.clone(), format!("a slip for `{}`?", common().find(|it| is_near(rare, it))?)))
    };
    rare.filter_map(remark).collect()
}

fn may_be_required(guess: &Guess, values: &[&Node]) -> bool {
    !matches!(guess.ty, GuessedType::Data(_) | GuessedType::List(_))
        && values.iter().all(|node| is_filled(node))
}
