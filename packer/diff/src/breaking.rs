//! Changes that can break a saved game or another mod.

use std::collections::HashMap;

use modpacker_core::schema::Table;
use modpacker_core::shown;
use modpacker_format::Hash;

use crate::{Breaking, Change, RecordChange, Release};

/// What tells a record from others when its id changes.
#[derive(PartialEq, Eq, Hash)]
enum Fingerprint {
    Content(Hash),
    Name(String),
}

pub(crate) fn find(changes: &[RecordChange], old: &Release, new: &Release) -> Vec<Breaking> {
    let fingerprints = |release: &Release, table: &str, id: &str| {
        let content = release
            .manifest
            .records
            .get(table)
            .and_then(|ids| ids.get(id))
            .copied()
            .map(Fingerprint::Content);
        content
            .into_iter()
            .chain(release.display_name(table, id).map(Fingerprint::Name))
            .collect::<Vec<_>>()
    };
    // Each fingerprint that an id has gained.
    let mut gained = HashMap::new();
    for RecordChange { table, id, .. } in changes {
        let before = fingerprints(old, table, id);
        for print in
            fingerprints(new, table, id).into_iter().filter(|print| !before.contains(print))
        {
            gained.entry((table, print)).or_insert(id);
        }
    }

    let breaking = changes.iter().filter_map(|change| {
        let RecordChange { table, id, noun, .. } = change;
        let schema =
            [old, new].iter().filter_map(|side| side.table(table)).find(|table| table.saved)?;
        let (was, is) = (old.display_name(table, id), new.display_name(table, id));
        let moved_to = fingerprints(old, table, id)
            .into_iter()
            .find_map(|print| gained.get(&(table, print)))
            .map(|id| (*id).clone());
        let (kind, what) = match (change.change, &moved_to, &was, &is) {
            (Change::Removed, Some(to), ..) => {
                ("renamed", format!("{} is now `{}`", change.title(), shown(to)))
            }
            (Change::Removed, None, ..) => ("removed", format!("{} is gone", change.title())),
            (Change::Changed, _, Some(was), Some(is))
                if schema.numbered
                    && was != is
                    && (moved_to.is_some() || !is_reworded(was, is, change, schema)) =>
            {
                ("repurposed", format!("{noun} {id} was {}, and is now {}", shown(was), shown(is)))
            }
            (Change::Changed, Some(to), ..)
                if schema.numbered && (was.is_none() || is.is_none()) =>
            {
                (
                    "repurposed",
                    format!("what was {noun} {id} is now {noun} {to}, and {id} is something else"),
                )
            }
            _ => return None,
        };
        let message = format!("{what}, but saved games or other mods may hold the old one");
        Some(Breaking {
            table: table.clone(),
            id: id.clone(),
            field: None,
            kind,
            to: if kind == "renamed" { moved_to } else { None },
            message,
        })
    });
    breaking.collect()
}

/// Whether a row that had the name `was` is still the same thing under the name `is`.
fn is_reworded(was: &str, is: &str, change: &RecordChange, table: &Table) -> bool {
    let (was, is) = (shown(was).to_lowercase(), shown(is).to_lowercase());
    let respelt =
        was.contains(&is) || is.contains(&was) || strsim::normalized_levenshtein(&was, &is) >= 0.7;
    let shares_a_word =
        was.split(' ').any(|word| word.len() > 3 && is.split(' ').any(|other| other == word));
    let all_else_stays = change.fields.len() == 1;
    respelt || all_else_stays && (table.captioned || shares_a_word)
}
