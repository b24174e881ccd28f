//! The changes to a game that keep older mods from loading.

mod ids;
mod types;

use std::collections::HashSet;

use modpacker_analysis::packs::is_mod;
use modpacker_core::schema::{FRAMES, Schema};
use modpacker_core::shown;
use modpacker_format::internal::{Shape, may_repeat, present_field, present_table};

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
    if shapes[0].iter().all(|(name, table)| table.closed || before.is_of_atlases(name)) {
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
    found.extend(ids::lost_records(removed, shapes, new));
    found.extend(ids::lost_earlier_ids(shapes));
    found.extend(ids::moved_rows([old, new], shapes));
    found.extend(ids::lost_names([old, new], shapes));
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

        if new.constants && !old.constants && !new.closed {
            whole("now has `constants`, so mods that delete one of its records no longer load");
        }
        for was in old.was.iter().filter(|was| present_table(after, was).is_none()) {
            whole(&types::lost_earlier_name(was));
        }
        for id in old.repeated_ids.iter().filter(|id| !may_repeat(&new.repeated_ids, id)) {
            whole(&format!(
                "has lost `{}` from its `repeated_ids`, so a mod's further record now changes the first",
                shown(id)
            ));
        }

        for (field, why) in types::narrowed([old, new], after) {
            found.push(breaking(name, "", Some(field.clone()), format!("`{name}.{field}` {why}")));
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
