//! Pairs the records of two releases, and finds those that differ.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::Game;
use modpacker_core::schema::FRAMES;
use modpacker_format::Value;
use modpacker_format::internal::NEW;

use crate::moves::Moves;
use crate::renames::{has_old_names, present_table, with_present_names};
use crate::titles::Titles;
use crate::{Change, Files, RecordChange, Release, fields, scripts, version};

pub(crate) fn compare(
    old: &Release,
    new: &Release,
    files: &Files,
    game: &dyn Game,
) -> Vec<RecordChange> {
    let moves = Moves::of(&old.manifest, &new.manifest, files, game.schema());
    let titles = Titles::of(old, new, game.schema());
    // By present table and id: the table, id and hash that each side has.
    let mut sides: BTreeMap<_, [Option<_>; 2]> = BTreeMap::new();
    for (side, release) in [old, new].into_iter().enumerate() {
        for (table, ids) in &release.manifest.records {
            let present = if side == 0 { present_table(table, game.schema()) } else { table };
            for (id, hash) in ids {
                let moved = moves.get(table, id).or_else(|| titles.get(table, id));
                let now = if side == 0 { moved.unwrap_or(id) } else { id };
                sides.entry((present, now)).or_default()[side] = Some((id, hash, table));
            }
        }
    }

    let tables = new.manifest.records.keys().filter_map(|name| new.table(name));
    let renaming = BTreeSet::from_iter(tables.filter(|it| has_old_names(it)).map(|it| it.name));

    let changes = sides.into_iter().filter_map(|((table, id), sides)| {
        let old_table = sides[0].map_or(table, |(.., table)| table);
        let (change, was) = match sides {
            [Some(before), Some(after)] if before.1 == after.1 => return None,
            _ if new.deletes(table, id) => (Change::Removed, id),
            _ if old.deletes(table, id) => (Change::Added, id),
            [Some((was, ..)), Some(_)] => (Change::Changed, was.as_str()),
            // The record itself is the game's, and stays.
            [Some(_), None] if old.only_changes(table, id) => (Change::Changed, id),
            [None, _] if new.only_changes(table, id) => (Change::Changed, id),
            [Some(_), None] => (Change::Removed, id),
            [None, _] => (Change::Added, id),
        };

        let nothing = Value::Map(Default::default());
        let before = old.record(old_table, was);
        let renamed = match (before, new.table(table)) {
            (Some(record), Some(schema)) if renaming.contains(schema.name) => {
                Some(with_present_names(record, schema))
            }
            _ => None,
        };
        let has_new_names = renamed.is_some() && renamed.as_ref() != before;
        let both = match (renamed.as_ref().or(before), new.record(table, id)) {
            (Some(before), None) if change == Change::Changed && new.records.is_some() => {
                Some((before, &nothing))
            }
            (None, Some(after)) if change == Change::Changed && old.records.is_some() => {
                Some((&nothing, after))
            }
            _ if change != Change::Changed => None,
            (before, after) => before.zip(after),
        };

        let scripts = || {
            Some(scripts::compare(&old.scripts.lines(table, was)?, &new.scripts.lines(table, id)?))
        };
        let schema = new.table(table).or(old.table(table));
        let mut fields = both.map(|(old, new)| fields::compare(old, new, schema, &scripts, &moves));
        if let (Some(fields), Some(table)) = (&mut fields, schema)
            && table.source.is_some()
        {
            fields.retain(|change| {
                table.fields.get(&change.field).is_none_or(|field| !field.derived)
            });
        }
        if let Some(fields) = &mut fields
            && new.holds_changes()
        {
            fields.retain(|change| change.field != NEW);
        }

        // All that differs is a field's name, the id of something that has moved, a picture's place
        // in its atlas, or whether the game has a mod's record too.
        if fields.as_ref().is_some_and(Vec::is_empty)
            && (has_new_names || new.holds_changes() || !moves.is_empty() || table == FRAMES)
        {
            return None;
        }

        let mut fields = fields.unwrap_or_default();
        let mut is_version_bump = false;
        if change == Change::Changed
            && let Some(version) = schema.and_then(|table| table.version.as_ref())
        {
            is_version_bump = version::hide_bump(&mut fields, version, [old, new]);
        }
        let game = if new.table(table).is_some() { &new.game } else { &old.game }.as_ref();
        Some(RecordChange {
            table: table.clone(),
            id: id.into(),
            change,
            noun: schema.map_or(table, |schema| &schema.noun).clone(),
            plural_noun: game.map_or_else(|| table.clone(), |it| it.schema().plural_noun(table)),
            name: new.display_name(table, id).or_else(|| old.display_name(old_table, was)),
            fields,
            is_version_bump,
            is_known_to_players: schema.is_none_or(|it| !it.internal && it.script.is_none()),
            display: schema.and_then(|table| table.display.clone()),
            old_name: old.display_name(old_table, was),
        })
    });

    let mut changes = Vec::from_iter(changes);
    changes.sort_by_cached_key(|it| (it.table.clone(), numbers(&it.id)));
    changes
}

/// What to sort an id by, so that 9 stands before 10. Those that start with a word come last.
fn numbers(id: &str) -> Vec<i64> {
    let numbers = Vec::from_iter(id.split('/').map(|part| part.parse().unwrap_or(i64::MAX)));
    if numbers[0] == i64::MAX { vec![i64::MAX] } else { numbers }
}
