//! The types of lists and tuples.

use std::collections::BTreeSet;

use modpacker_core::tree::Node;

use super::scalars::LONGEST_WORD;
use super::{Class, Guess, GuessedType, Guesser};
use crate::bind::json_in_cell;
use crate::parse::Format;

const LONGEST_TUPLE: usize = 8;

impl<'n> Guesser<'_, 'n> {
    pub(super) fn list(&mut self, name: &str, values: &[&'n Node<'n>]) -> Guess {
        let lists = Vec::from_iter(values.iter().map(|node| node.one_or_many()));
        let lengths = || lists.iter().map(|items| items.len());
        let (least, most) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
        let column = |at: usize| Vec::from_iter(lists.iter().filter_map(|items| items.get(at)));

        if least > 0
            && (2..=LONGEST_TUPLE).contains(&most)
            && self.is_tuple(&Vec::from_iter((0..most).map(column)), least)
        {
            let parts = (0..most).map(|at| self.value(name, &column(at))).collect();
            return GuessedType::Tuple { parts, min_len: least }.into();
        }
        if most == 0 {
            return GuessedType::List(Box::default()).into();
        }

        let items = Vec::from_iter(lists.into_iter().flatten());
        GuessedType::List(self.value(name, &items).into()).into()
    }

    /// Whether a position says what stands there, or all are points of a few numbers.
    fn is_tuple(&self, columns: &[Vec<&Node>], least: usize) -> bool {
        let classes = |column: &Vec<&Node>| {
            BTreeSet::from_iter(column.iter().filter(|it| !it.is_null()).map(|it| Class::of(it)))
        };
        let classes = Vec::from_iter(columns.iter().map(classes));
        let count = columns[0].len();
        if classes.iter().all(|it| it.len() == 1 && it.contains(&Class::Number)) {
            return least == columns.len()
                && least <= 4
                && (count >= 5 || self.format == Format::Ron);
        }

        // A bare word and a variant are of one type.
        let is_other = |at: usize| {
            let has_variants =
                classes[at].union(&classes[0]).all(|it| [Class::Variant, Class::Text].contains(it));
            classes[at].is_disjoint(&classes[0]) && !classes[at].is_empty() && !has_variants
        };
        !classes[0].is_empty()
            && (1..columns.len()).any(|at| columns[at].len() * 2 >= count && is_other(at))
    }

    /// XML has a list as elements of one name, which may stand in another element.
    pub(super) fn xml_list(&mut self, name: &str, values: &[&'n Node<'n>]) -> Option<Guess> {
        if values.iter().any(|node| node.is_list()) {
            let items = Vec::from_iter(values.iter().flat_map(|node| node.one_or_many()));
            return Some(GuessedType::List(self.value(name, &items).into()).into());
        }

        let only =
            |node: &&'n Node<'n>| if let Some([only]) = node.members() { Some(only) } else { None };
        let inner = values.iter().map(only).collect::<Option<Vec<_>>>()?;
        let items = Vec::from_iter(inner.iter().flat_map(|it| it.value.one_or_many()));
        let is_wrapper = inner.iter().all(|it| it.name == inner[0].name)
            && (inner.iter().any(|it| it.value.is_list()) || inner[0].name == "li")
            && items.iter().all(|item| item.get(&inner[0].name).is_none());
        if is_wrapper {
            Some(GuessedType::List(self.value(name, &items).into()).into())
        } else {
            None
        }
    }
}

/// `fly|reed`, and neither prose nor a picture that happens to hold a bar.
pub(super) fn is_list_in_cells(values: &[&Node]) -> bool {
    let is_item = |item: &str| {
        item.len() <= LONGEST_WORD
            && (1..=4).contains(&item.split_whitespace().count())
            && !item.contains('\n')
    };
    let has_items = |text: &str| text.trim() == text && text.split('|').all(is_item);
    let is_list = |node: &&Node| json_in_cell(node).is_none() && node.text().is_some_and(has_items);
    values.iter().any(|node| node.text().is_some_and(|text| text.contains('|')))
        && values.iter().all(is_list)
}
