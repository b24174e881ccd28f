//! Which table a record is for, in a file that mixes kinds.

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::Table;
use modpacker_core::tree::Node;
use modpacker_core::{Finding, Span, nearest, shown};

use crate::author::Author;

fn conditions(table: &Table) -> impl Iterator<Item = (&String, &Vec<String>)> {
    table.source.iter().flat_map(|source| &source.matches)
}

fn is_among(node: &Node, values: &[String]) -> bool {
    node.text().is_some_and(|text| values.iter().any(|value| value == text.trim()))
}

/// `get` gives what the record has under a key.
pub(crate) fn is_of<'n>(table: &Table, get: impl Fn(&str) -> Option<&'n Node<'n>>) -> bool {
    conditions(table).all(|(key, values)| get(key).is_some_and(|node| is_among(node, values)))
}

/// For a record that none of `tables` takes. It starts `at`, and has these `keys`.
pub(crate) fn unmatched<'n>(
    tables: &[&Table],
    get: impl Fn(&str) -> Option<&'n Node<'n>>,
    keys: &[(&str, Span)],
    at: Span,
    author: Author,
) -> Finding {
    let all = || tables.iter().flat_map(|table| conditions(table));
    let values_of = |key: &String| {
        let of_key = all().filter(|(other, _)| *other == key);
        Vec::from_iter(of_key.flat_map(|(_, values)| values).cloned())
    };

    let written = || all().filter_map(|(key, _)| Some((key, get(key)?)));
    let stranger = written().find(|(key, node)| !is_among(node, &values_of(key)));
    if let Some((key, node)) = stranger.or(written().next()) {
        let text = node.text().unwrap_or("…");
        let message = format!(
            "no table takes a record whose `{key}` is `{}`, so this one is not read",
            shown(text)
        );
        let values = values_of(key);
        let finding = UNREAD_ROWS.at(node.span, message);
        return match nearest(text, values.iter().map(String::as_str)).filter(|near| *near != text) {
            None => finding.help(author.advice(
                "give a table this `match` in the game file",
                "correct it, or remove the record",
            )),
            meant => finding.suggest(meant),
        };
    }

    let key = all().next().map_or("", |(key, _)| key);
    let misspelt = keys.iter().find(|(written, _)| nearest(written, [key]).is_some());
    let message = format!("this record has no `{key}`, so no table takes it, and it is not read");
    match misspelt {
        Some((_, at)) => UNREAD_ROWS.at(*at, message).suggest(Some(key)),
        None => UNREAD_ROWS.at(at, message).help(format!("add `{key}`")),
    }
}
