//! Changes that can break a saved game or another mod.

use std::collections::HashMap;

use modpacker_format::Hash;
use modpacker_games::{Game, shown};

use crate::{Breaking, Change, RecordChange, Release};

/// What tells a record from others when its id changes.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Content(Hash),
    Name(String),
}

pub(crate) fn find(
    changes: &[RecordChange],
    old: &Release,
    new: &Release,
    game: &'static Game,
) -> Vec<Breaking> {
    let marks = |release: &Release, table: &str, id: &str| {
        let content = release
            .manifest
            .records
            .get(table)
            .and_then(|ids| ids.get(id))
            .copied()
            .map(Mark::Content);
        content
            .into_iter()
            .chain(release.display_name(game, table, id).map(Mark::Name))
            .collect::<Vec<_>>()
    };
    // Each mark that an id has gained.
    let mut gained = HashMap::new();
    for RecordChange { table, id, .. } in changes {
        let before = marks(old, table, id);
        for mark in marks(new, table, id).into_iter().filter(|mark| !before.contains(mark)) {
            gained.entry((table, mark)).or_insert(id);
        }
    }
    let breaking = changes.iter().filter_map(|change| {
        let RecordChange { table, id, noun, .. } = change;
        let schema = game.schema().tables.get(table).filter(|table| table.saved)?;
        let (was, is) = (old.display_name(game, table, id), new.display_name(game, table, id));
        let moved_to = marks(old, table, id)
            .into_iter()
            .find_map(|mark| gained.get(&(table, mark)))
            .map(|id| (*id).clone());
        let (kind, what) = match (change.change, &moved_to, &was, &is) {
            (Change::Removed, Some(to), ..) => {
                ("renamed", format!("{} is now `{}`", change.title(), shown(to)))
            }
            (Change::Removed, None, ..) => ("removed", format!("{} is gone", change.title())),
            (Change::Changed, _, Some(was), Some(is))
                if schema.numbered && was != is && (moved_to.is_some() || !alike(was, is)) =>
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
            kind,
            to: moved_to.filter(|_| kind == "renamed"),
            message,
        })
    });
    breaking.collect()
}

/// Whether one name could be a mended or fuller spelling of the other.
fn alike(one: &str, other: &str) -> bool {
    let (one, other) = (shown(one).to_lowercase(), shown(other).to_lowercase());
    one.contains(&other)
        || other.contains(&one)
        || strsim::normalized_levenshtein(&one, &other) >= 0.7
}
