//! The ids that mods may name, and that no longer mean what they did.

use std::collections::HashMap;

use modpacker_core::schema::{ANIMATIONS, FRAMES};
use modpacker_core::shown;
use modpacker_format::Layers;
use modpacker_format::internal::{
    Key, LayersExt, Presence, Shape, part, present_id, present_table,
};

use super::breaking;
use crate::{Breaking, RecordChange, Release};

/// Whether a mod's record can refer to one of `table`.
fn is_named(shape: &Shape, table: &str) -> bool {
    shape.values().any(|it| !it.closed && it.refers_to(table))
}

pub(super) fn lost_records<'a>(
    removed: impl Iterator<Item = &'a RecordChange>,
    [before, after]: [&Shape; 2],
    new: &Release,
) -> Vec<Breaking> {
    let mut found = Vec::new();
    for records in Vec::from_iter(removed).chunk_by(|a, b| a.table == b.table) {
        let name = &records[0].table;
        let Some((present, table)) = present_table(after, name) else { continue };
        let is_named = is_named(before, name);
        let is_changeable = |it: &RecordChange| {
            !table.closed && (!table.id.is_empty() || it.id.parse::<u64>().is_err())
        };

        let ids = new.manifest.records.get(present);
        // A large table that has not changed is not listed.
        let exists = |id: &str| ids.is_none_or(|ids| ids.contains_key(id));
        for record in records.iter().filter(|it| is_named || is_changeable(it)) {
            if !exists(&present_id(after, present, &record.id)) {
                let advice = if name == FRAMES || name == ANIMATIONS {
                    ""
                } else {
                    "; if it is renamed, list it under `renamed`"
                };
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

/// Those that a table's `renamed` listed.
pub(super) fn lost_earlier_ids([before, after]: [&Shape; 2]) -> Vec<Breaking> {
    let mut found = Vec::new();
    for (name, table) in before {
        let Some((present, _)) = present_table(after, name) else { continue };
        for (earlier, id) in &table.renamed {
            if present_id(after, present, earlier) != present_id(after, present, id) {
                let message = format!(
                    "in `{name}`, `{}` no longer stands for `{}`, which older mods mean by it",
                    shown(earlier),
                    shown(id)
                );
                found.push(breaking(name, earlier, None, message));
            }
        }
    }
    found
}

/// In each table without ids, the first row that stands unchanged under another number.
pub(super) fn moved_rows([old, new]: [&Release; 2], [before, after]: [&Shape; 2]) -> Vec<Breaking> {
    let mut found = Vec::new();
    for (name, _) in before.iter().filter(|(name, it)| it.id.is_empty() && is_named(before, name)) {
        let theirs = present_table(after, name).and_then(|(it, _)| new.manifest.records.get(it));
        let Some((ours, theirs)) = old.manifest.records.get(name).zip(theirs) else { continue };

        let changed = theirs.iter().filter(|(id, hash)| ours.get(*id) != Some(hash));
        let places: HashMap<_, _> = changed.map(|(id, hash)| (hash, id)).collect();
        let changed =
            ours.iter().filter(|(id, hash)| theirs.get(*id).is_some_and(|it| it != *hash));
        let moved =
            changed.filter_map(|(id, hash)| Some((id.parse::<u64>().ok()?, places.get(hash)?)));
        if let Some((from, to)) = moved.min() {
            let message = format!(
                "row {from} of `{name}` is now row {to}, so mods that name it get another; add new rows at the end"
            );
            found.push(breaking(name, &from.to_string(), None, message));
        }
    }
    found
}

/// Templates, and the ids under `[known]`.
pub(super) fn lost_names([old, new]: [&Release; 2], [before, after]: [&Shape; 2]) -> Vec<Breaking> {
    let has_changed = |name: &str| {
        let [ours, theirs] = [old, new].map(|side| side.manifest.parts.get(name));
        ours.is_some() && ours != theirs
    };
    if !has_changed(part::PARENTS) && !has_changed(part::KNOWN) {
        return Vec::new();
    }
    let open = |side: &Release| {
        Layers::on((side.layers)().pop()?, modpacker_tables::shape(side.game.as_ref()?.schema()))
            .ok()
    };
    let Some((old, new)) = open(old).zip(open(new)) else { return Vec::new() };
    let (old, new) = (old.merged(), new.merged());

    let mut found = Vec::new();
    for name in before.keys() {
        let Some((present, _)) = present_table(after, name) else { continue };
        let names = old.parent_names(name).unwrap_or_default().into_iter();
        let templates = names.filter(|(name, id)| name == id).map(|(_, id)| ("template", id));
        let known = old.known().get(name).into_iter().flatten().map(|id| ("known id", &**id));

        for (what, id) in templates.chain(known) {
            let now = present_id(after, present, id);
            let is_known = new.known().get(present).is_some_and(|ids| ids.contains(&now));
            let presence = new.presence(&Key::new(present, &now));
            if !is_known && presence.is_ok_and(|it| it == Presence::Absent) {
                let message = format!(
                    "the {what} `{}` is gone, so mods that use it no longer load",
                    shown(id)
                );
                found.push(breaking(name, id, None, message));
            }
        }
    }
    found
}
