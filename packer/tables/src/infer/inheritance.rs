//! Finds the key that names a record's parent, and the words with which a child changes what it has
//! from that. A name counts for something, and what the records show for more.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{ByName, ChangeWord};
use modpacker_core::tree::{Kind, Node};
use modpacker_format::internal::Operation;

use super::guess::is_word;
use super::ids::Id;
use super::tables::{Cells, JoinedTable};
use crate::names::words;

const PARENT_WORDS: [&str; 11] = [
    "parent",
    "parents",
    "inherit",
    "inherits",
    "extends",
    "base",
    "based",
    "copy",
    "template",
    "prototype",
    "derives",
];
const TEMPLATE_WORDS: [&str; 3] = ["abstract", "template", "prototype"];

/// The game's own words for changes.
pub(super) type ChangeWords = BTreeMap<String, ChangeWord>;

pub(super) struct Inheritance<'s> {
    pub key: String,
    /// The other tables that parents are in.
    pub tables: Vec<String>,
    /// The rows that have no parent in their own table.
    pub roots: HashSet<usize>,
    /// The ids of the records that are only parents.
    pub templates: Vec<String>,
    /// By field: the values that it inherits from other tables, and those that edits bring.
    pub more: ByName<Vec<(Option<Operation>, &'s Node<'s>)>>,
}

pub(super) fn our_word(key: &str) -> Option<ChangeWord> {
    let name = key.strip_prefix('_')?;
    ChangeWord::ALL.into_iter().find(|(known, _)| *known == name).map(|(_, word)| word)
}

/// What `key` does in `table`, unless that has it as a field.
fn meaning(table: &JoinedTable, key: &str, words: &ChangeWords) -> Option<ChangeWord> {
    let all = |is_it: fn(&Node) -> bool| {
        table.columns.get(key).is_none_or(|cells| cells.iter().all(|(_, node)| is_it(node)))
    };
    let is_used_so = |word: &ChangeWord| match word {
        ChangeWord::Template => table.id.template.as_deref() == Some(key) || all(is_switch),
        _ => all(|node| node.members().is_some()),
    };
    our_word(key).or(words.get(key).copied().filter(is_used_so))
}

pub(super) fn is_switch(node: &Node) -> bool {
    node.text()
        .is_some_and(|text| text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false"))
}

fn has_word(key: &str, known: &[&str]) -> bool {
    words(key).iter().any(|word| known.contains(&word.as_str()))
}

/// A record, by the position of its table and its row.
type Record = (usize, usize);

/// A table's records, row by row.
struct RowIndex<'s> {
    by_name: HashMap<&'s str, usize>,
    /// Each with the position of its column.
    values: Vec<Vec<(usize, &'s Node<'s>)>>,
}

impl<'s> RowIndex<'s> {
    fn of(table: &JoinedTable<'s>) -> Self {
        let mut rows = Self { by_name: HashMap::default(), values: Vec::new() };
        let may_inherit =
            !table.format.is_grid() || table.columns.keys().any(|key| has_word(key, &PARENT_WORDS));
        let [id] = &table.id.fields[..] else { return rows };
        if !may_inherit {
            return rows;
        }

        for (row, names) in
            [id].into_iter().chain(&table.id.template).flat_map(|key| &table.columns[key])
        {
            for name in names.one_or_many().iter().filter_map(Node::text) {
                rows.by_name.entry(name).or_insert(*row);
            }
        }

        rows.values = vec![Vec::new(); table.rows];
        for (column, cells) in table.columns.values().enumerate() {
            cells.iter().for_each(|(row, node)| rows.values[*row].push((column, node)));
        }
        rows
    }

    fn get(&self, row: usize, column: usize) -> Option<&'s Node<'s>> {
        self.values[row].iter().find(|(at, _)| *at == column).map(|(_, node)| *node)
    }
}

fn names_in<'s>(node: &'s Node) -> impl Iterator<Item = &'s str> {
    node.one_or_many().iter().filter_map(Node::text).filter(|name| !name.is_empty())
}

fn holds_names(cells: &Cells) -> bool {
    !cells.is_empty() && cells.iter().flat_map(|(_, node)| node.one_or_many()).all(is_word)
}

/// How many children of `table` lack a field that their parent, and nearly all without one, have.
/// `None` if the key at `column` names no parents.
fn evidence(table: &JoinedTable, rows: &RowIndex, column: usize) -> Option<usize> {
    let (key, cells) = table.columns.get_index(column)?;
    if table.id.fields.contains(key)
        || table.id.template.as_ref() == Some(key)
        || !holds_names(cells)
    {
        return None;
    }
    let parent =
        |(row, node): &(usize, &Node)| Some((*row, *rows.by_name.get(names_in(node).next()?)?));
    let children =
        Vec::from_iter(cells.iter().filter_map(parent).filter(|(child, parent)| child != parent));
    let with_parent = HashSet::from_iter(cells.iter().map(|(row, _)| *row));
    let roots = table.rows - with_parent.len();
    if children.len() * 10 < cells.len() * 7 || roots == 0 {
        return None;
    }

    let is_usual = |(name, cells): (&String, &Cells)| {
        let is_name = table.id.fields.contains(name) || table.id.template.as_ref() == Some(name);
        !is_name
            && cells.iter().filter(|(row, _)| !with_parent.contains(row)).count() * 10 >= roots * 8
    };
    let is_usual = Vec::from_iter(table.columns.iter().map(is_usual));
    let lacks = |(child, parent): &&(usize, usize)| {
        rows.values[*parent]
            .iter()
            .any(|(column, _)| is_usual[*column] && rows.get(*child, *column).is_none())
    };
    let lacking = children.iter().filter(lacks).count();

    let id_column = table.columns.get_index_of(&table.id.fields[0]);
    let lacks_id = |row: usize| id_column.is_some_and(|id| rows.get(row, id).is_none());
    let names_templates =
        table.id.template.is_some() && children.iter().any(|(_, parent)| lacks_id(*parent));
    let is_enough = if has_word(key, &PARENT_WORDS) {
        lacking * 5 >= children.len() || names_templates
    } else {
        lacking >= 5 && lacking * 10 >= children.len() * 9
    };
    if is_enough { Some(lacking + 1) } else { None }
}

/// The keys that name parents, the likeliest first.
fn parent_keys(tables: &[JoinedTable], rows: &[RowIndex]) -> Vec<String> {
    let mut votes = BTreeMap::<_, usize>::new();
    for (table, rows) in tables.iter().zip(rows).filter(|(_, rows)| !rows.by_name.is_empty()) {
        for (column, key) in table.columns.keys().enumerate() {
            if let Some(count) = evidence(table, rows, column) {
                *votes.entry(key.clone()).or_default() += count;
            }
        }
    }

    let mut keys = Vec::from_iter(votes);
    keys.sort_by_key(|(key, count)| (!has_word(key, &PARENT_WORDS), std::cmp::Reverse(*count)));
    // A game has one such key, unless the names of several say so.
    let named = keys.iter().filter(|(key, _)| has_word(key, &PARENT_WORDS)).count();
    keys.into_iter().take(named.max(1)).map(|(key, _)| key).collect()
}

struct ParentFinder<'t, 's> {
    tables: &'t [JoinedTable<'s>],
    rows: Vec<RowIndex<'s>>,
    /// The first parent of each record that has one, and the key of each table that has parents.
    parents: HashMap<Record, Record>,
    keys: BTreeMap<usize, String>,
}

pub(super) fn find(tables: &mut [JoinedTable]) -> ChangeWords {
    let rows = tables.iter().map(RowIndex::of);
    let mut finder = ParentFinder {
        tables,
        rows: rows.collect(),
        parents: HashMap::default(),
        keys: BTreeMap::new(),
    };
    for key in parent_keys(tables, &finder.rows) {
        (0..tables.len()).for_each(|table| finder.adopt(table, &key));
    }

    let words = finder.change_words();
    let inheritances =
        Vec::from_iter((0..tables.len()).map(|table| finder.inheritance(table, &words)));
    for (table, inheritance) in tables.iter_mut().zip(inheritances) {
        if let Some(Inheritance { key, .. }) = &inheritance {
            let changes = Vec::from_iter(
                table.columns.keys().filter(|name| meaning(table, name, &words).is_some()).cloned(),
            );
            table.columns.retain(|name, _| name != key && !changes.contains(name));
        } else if table.id.template.is_some() {
            table.id = Id::default();
        }
        table.inheritance = inheritance;
    }
    words
}

impl<'s> ParentFinder<'_, 's> {
    /// Makes `key` that of the table's parents, if each that it names is found.
    fn adopt(&mut self, position: usize, key: &str) {
        let table = &self.tables[position];
        let has_other_key = self.keys.get(&position).is_some_and(|other| other != key);
        let Some(cells) = table.columns.get(key) else { return };
        if has_other_key || !holds_names(cells) || self.rows[position].by_name.is_empty() {
            return;
        }

        let shared = |other: usize| {
            self.tables[other].columns.keys().filter(|it| table.columns.contains_key(*it)).count()
        };
        let is_related = |other: &usize| {
            table.group[0].kind.is_some()
                && self.tables[*other].group[0].kind.is_some()
                && shared(*other) * 2 >= table.columns.len().min(self.tables[*other].columns.len())
        };
        let find = |name: &str| {
            let of = |other: usize| Some((other, *self.rows[other].by_name.get(name)?));
            of(position).or_else(|| {
                (0..self.tables.len())
                    .filter_map(of)
                    .filter(|(it, _)| is_related(it))
                    .max_by_key(|(it, _)| shared(*it))
            })
        };

        let mut parents = Vec::new();
        for (row, node) in cells {
            let all = names_in(node).map(find).collect::<Option<Vec<_>>>();
            let Some(all) = all.filter(|all| !all.contains(&(position, *row))) else { return };
            parents.extend(all.into_iter().rev().map(|parent| ((position, *row), parent)));
        }
        self.keys.insert(position, key.into());
        for (child, parent) in parents {
            self.keys.entry(parent.0).or_insert_with(|| key.into());
            self.parents.insert(child, parent);
        }
    }

    fn ancestors(&self, record: Record) -> impl Iterator<Item = Record> {
        const MOST: usize = 100;
        let parent = |record: &Record| self.parents.get(record).copied();
        std::iter::successors(parent(&record), parent).take(MOST)
    }

    /// What the nearest ancestor that has `field` writes there.
    fn inherited(&self, record: Record, field: &str) -> Option<&'s Node<'s>> {
        self.ancestors(record).find_map(|(table, row)| {
            self.rows[table].get(row, self.tables[table].columns.get_index_of(field)?)
        })
    }

    fn change_words(&self) -> ChangeWords {
        let (mut words, mut by_key) = (ChangeWords::new(), BTreeMap::<_, ChangeCounts>::new());
        for position in self.keys.keys().copied() {
            let table = &self.tables[position];
            if let Some(key) = &table.id.template {
                words.insert(key.clone(), ChangeWord::Template);
            }
            for (key, cells) in table.columns.iter().filter(|(key, _)| our_word(key).is_none()) {
                if has_word(key, &TEMPLATE_WORDS)
                    && self::words(key).len() <= 2
                    && cells.iter().all(|(_, it)| is_switch(it))
                {
                    words.insert(key.clone(), ChangeWord::Template);
                }

                let counts = by_key.entry(key).or_default();
                cells.iter().for_each(|(row, node)| counts.add(node, (position, *row), self));
            }
        }

        let operations = by_key.into_iter().filter_map(|(key, counts)| {
            Some((key.clone(), ChangeWord::Operation(counts.operation(key)?)))
        });
        words.extend(operations);
        words
    }

    fn inheritance(&self, position: usize, words: &ChangeWords) -> Option<Inheritance<'s>> {
        let (table, key) = (&self.tables[position], self.keys.get(&position)?);
        let meaning = |name: &str| meaning(table, name, words);
        let mut more = ByName::<Vec<_>>::default();
        let mut add = |name: &str, node: &'s Node<'s>| match meaning(name) {
            Some(ChangeWord::Operation(operation)) => {
                for member in node.members().unwrap_or_default() {
                    more.entry(member.name.to_string())
                        .or_default()
                        .push((Some(operation), &member.value));
                }
            }
            Some(_) => {}
            None => more.entry(name.into()).or_default().push((None, node)),
        };

        for (name, cells) in table.columns.iter().filter(|(name, _)| meaning(name).is_some()) {
            cells.iter().for_each(|(_, node)| add(name, node));
        }
        let ancestors = (0..table.rows).flat_map(|row| self.ancestors((position, row)));
        let foreign = BTreeSet::from_iter(ancestors.filter(|(other, _)| *other != position));
        for &(other, row) in &foreign {
            for (column, node) in &self.rows[other].values[row] {
                let name = &self.tables[other].columns.keys()[*column];
                if name != key && !self.tables[other].id.fields.contains(name) {
                    add(name, node);
                }
            }
        }

        let parent_table = |row: usize| self.parents.get(&(position, row)).map(|(other, _)| *other);
        let others = BTreeSet::from_iter(
            (0..table.rows).filter_map(parent_table).filter(|other| *other != position),
        );
        let roots = (0..table.rows).filter(|row| parent_table(*row) != Some(position)).collect();
        let is_mark = |name: &str| meaning(name) == Some(ChangeWord::Template);
        let marks =
            table.columns.iter().filter(|(name, _)| is_mark(name)).flat_map(|(_, cells)| cells);
        let id = |row: usize| {
            self.rows[position]
                .get(row, table.columns.get_index_of(table.id.fields.first()?)?)?
                .text()
        };
        let is_on = |mark: &Node| {
            mark.text().is_some_and(|it| !["false", "no", "0"].contains(&&*it.to_lowercase()))
        };
        let templates = marks.filter(|(_, mark)| is_on(mark)).filter_map(|(row, _)| id(*row));
        let templates = templates.map(String::from).collect();
        Some(Inheritance {
            key: key.clone(),
            templates,
            tables: others.into_iter().map(|it| self.tables[it].name.clone()).collect(),
            roots,
            more,
        })
    }
}

/// What the values under one key look like, if they are taken for changes.
#[derive(Default)]
struct ChangeCounts {
    /// Those that are a child's map of its table's fields, and all others.
    changes: usize,
    others: usize,
    /// The items of lists that the parent's list has, and those that it lacks.
    present: usize,
    absent: usize,
    /// Numbers with a fraction where the parent's has none, numbers below 0, and all.
    fractions: usize,
    negatives: usize,
    numbers: usize,
}

impl ChangeCounts {
    fn add(&mut self, node: &Node, record: Record, finder: &ParentFinder) {
        let is_field = |name: &str| finder.tables[record.0].columns.contains_key(name);
        let members = node.members().filter(|all| {
            finder.parents.contains_key(&record) && all.iter().any(|it| is_field(&it.name))
        });
        let Some(members) = members else {
            self.others += 1;
            return;
        };

        self.changes += 1;
        for member in members {
            let old = finder.inherited(record, &member.name);
            if let Kind::Number(number) = member.value.stored() {
                self.numbers += 1;
                self.negatives += usize::from(number.starts_with('-'));
                let was_whole = old.and_then(Node::text).is_some_and(|it| !it.contains('.'));
                self.fractions += usize::from(number.contains('.') && was_whole);
            }
            for item in member.value.items().unwrap_or_default() {
                let is_there = item.text().is_some()
                    && old.is_some_and(|old| {
                        old.one_or_many().iter().any(|it| it.text() == item.text())
                    });
                if is_there {
                    self.present += 1;
                } else {
                    self.absent += 1;
                }
            }
        }
    }

    fn operation(&self, key: &str) -> Option<Operation> {
        let items = self.present + self.absent;
        if self.others * 5 > self.changes || items + self.numbers == 0 {
            return None;
        }

        if items > self.numbers {
            return Some(if self.present * 2 > items { Operation::Remove } else { Operation::Add });
        }

        let are_factors = self.negatives == 0 && self.fractions * 3 > self.numbers;
        let is_named_so = has_word(key, &["multiply", "times", "scale", "factor"]);
        Some(if are_factors || is_named_so { Operation::Multiply } else { Operation::Increase })
    }
}
