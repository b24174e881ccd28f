//! The changes to a game that keep older mods from loading.

mod types;

use std::collections::HashSet;

use modpacker_analysis::packs::is_mod;
use modpacker_core::schema::{FRAMES, Schema};
use modpacker_core::shown;
use modpacker_format::Layers;
use modpacker_format::internal::{
    Key, LayersInside, Presence, Shape, TableShape, part, present_field, present_table,
};

use crate::{Breaking, Change, Files, RecordChange, Release};

/// The kind of all that is found here.
pub(crate) const KIND: &str = "mods";

fn breaking(table: &str, id: &str, field: Option<String>, message: String) -> Breaking {
    Breaking { table: table.into(), id: id.into(), field, kind: KIND, to: None, message }
}

/// The schema of a game whose pack mods are laid on.
fn of_game(side: &Release) -> Option<&Schema> {
    let schema = side.game.as_ref()?.schema();
    schema.game_file.as_ref()?;
    if side.needs.as_ref().is_none_or(is_mod) { None } else { Some(schema) }
}

/// `known` are the changes that break saved games, which are not said again.
pub(crate) fn find(
    records: &[RecordChange],
    files: &Files,
    known: &[Breaking],
    [old, new]: [&Release; 2],
    notes: &mut Vec<String>,
) -> Vec<Breaking> {
    let (before, after) = match (of_game(old), of_game(new)) {
        _ if old.is_empty() || new.is_empty() => return Vec::new(),
        (Some(before), Some(after)) => (before, after),
        (None, Some(after)) if old.needs.is_none() && old.manifest.game_file.is_some() => {
            if old.manifest.game_file != new.manifest.game_file {
                notes.push(
                    "a manifest does not show whether that breaks mods: compare the packs".into(),
                );
            }
            (after, after)
        }
        _ => return Vec::new(),
    };
    let shapes = [before, after].map(modpacker_tables::shape);
    let shapes = [&*shapes[0], &*shapes[1]];
    if shapes[0].iter().all(|(name, table)| table.closed || name == FRAMES) {
        return Vec::new();
    }

    let mut found = Vec::new();
    if before.name != after.name {
        let message = format!("the title is now `{}`, so no older mod loads", shown(after.name));
        found.push(breaking("", "", None, message));
    }
    found.extend(tables(shapes));

    let said: HashSet<_> = known.iter().map(|it| (&it.table, &it.id)).collect();
    let removed = records
        .iter()
        .filter(|it| it.change == Change::Removed && !said.contains(&(&it.table, &it.id)));
    found.extend(lost_records(removed, shapes, new));
    found.extend(lost_templates([old, new], shapes));
    found.extend(lost_files(files, old));
    found
}

fn tables([before, after]: [&Shape; 2]) -> Vec<Breaking> {
    let mut found = Vec::new();
    for (name, old) in before.iter().filter(|(name, table)| !table.closed && *name != FRAMES) {
        let mut whole = |what: &str| {
            found.push(breaking(name, "", None, format!("the table `{name}` {what}")));
        };
        let Some((_, new)) = present_table(after, name) else {
            whole(
                "is gone, so mods that have records in it no longer load; if it is renamed, give it `was`",
            );
            continue;
        };

        let present_id = old.id.iter().filter_map(|id| present_field(&new.fields, id));
        if new.closed {
            whole("no longer takes mods");
        } else if old.id.len() != new.id.len() || !present_id.map(|(name, _)| name).eq(&new.id) {
            whole("has other ids, so mods that have records in it no longer load");
        } else if old.inherit.is_some() && new.inherit.is_none() {
            whole("no longer has parents, so mods that name one no longer load");
        }

        for (field, why) in types::narrowed([old, new], after) {
            found.push(breaking(name, "", Some(field.clone()), format!("`{name}.{field}` {why}")));
        }
    }
    found
}

fn lost_records<'a>(
    removed: impl Iterator<Item = &'a RecordChange>,
    [before, after]: [&Shape; 2],
    new: &Release,
) -> Vec<Breaking> {
    let mut found = Vec::new();
    for records in Vec::from_iter(removed).chunk_by(|a, b| a.table == b.table) {
        let name = &records[0].table;
        let Some((present, table)) = present_table(after, name) else { continue };
        let is_named = before.values().any(|it| !it.closed && it.refers_to(name));
        let is_changeable = |it: &RecordChange| {
            !table.closed && (!table.id.is_empty() || it.id.parse::<u64>().is_err())
        };

        let ids = new.manifest.records.get(present);
        // A large table that has not changed is not listed.
        let exists = |id: &String| ids.is_none_or(|ids| ids.contains_key(id));
        for record in records.iter().filter(|it| is_named || is_changeable(it)) {
            if !exists(present_id(table, &record.id)) {
                let advice =
                    if name == FRAMES { "" } else { "; if it is renamed, list it under `renamed`" };
                let message = format!(
                    "{} is gone, so mods that change or name it no longer load{advice}",
                    record.title()
                );
                found.push(breaking(name, &record.id, None, message));
            }
        }
    }
    found
}

fn present_id<'a>(table: &'a TableShape, id: &'a String) -> &'a String {
    table.renamed.get(id).unwrap_or(id)
}

fn lost_templates([old, new]: [&Release; 2], [before, after]: [&Shape; 2]) -> Vec<Breaking> {
    let [ours, theirs] = [old, new].map(|side| side.manifest.parts.get(part::PARENTS));
    if ours.is_none() || ours == theirs {
        return Vec::new();
    }
    let open = |side: &Release| {
        Layers::on((side.layers)().pop()?, modpacker_tables::shape(side.game.as_ref()?.schema()))
            .ok()
    };
    let Some((old, new)) = open(old).zip(open(new)) else { return Vec::new() };

    let mut found = Vec::new();
    for name in before.iter().filter(|(_, table)| table.inherit.is_some()).map(|(name, _)| name) {
        let Some((present, table)) = present_table(after, name) else { continue };
        for (_, id) in old
            .merged()
            .parent_names(name)
            .unwrap_or_default()
            .into_iter()
            .filter(|(name, id)| name == id)
        {
            let key = Key::new(present, present_id(table, &id.into()));
            if new.merged().presence(&key).is_ok_and(|it| it == Presence::Absent) {
                let message = format!(
                    "the template `{}` is gone, so mods that use it no longer load",
                    shown(id)
                );
                found.push(breaking(name, id, None, message));
            }
        }
    }
    found
}

/// Those that the game's own records have named, as a mod's may.
fn lost_files(files: &Files, old: &Release) -> Vec<Breaking> {
    let uses = old
        .links
        .iter()
        .filter(|(table, _)| *table != FRAMES)
        .flat_map(|(_, records)| records.values());
    let named: HashSet<_> = uses.flat_map(|uses| &uses.files).map(String::as_str).collect();
    let gone = files
        .removed
        .iter()
        .map(|file| &file.path)
        .chain(files.renamed.iter().map(|file| &file.from));
    let lost = |path: &str| {
        breaking(
            "",
            path,
            None,
            format!("the file `{path}` is gone, so mods that name it no longer load"),
        )
    };
    gone.filter(|path| named.contains(path.as_str())).map(|path| lost(path)).collect()
}
