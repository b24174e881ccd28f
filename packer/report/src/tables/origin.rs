//! What a record writes itself, where the rest comes from a parent or from the game.

use modpacker_format::internal::NEW;
use modpacker_format::{Fields, Value};

use super::values;
use crate::rich::{LABEL, Rich};
use crate::site::Site;

const PARENTS: &str = "_parents";
const REPLACE: &str = "_replace";
const UNSET: &str = "_unset";
/// Each key of a change, with what stands before and after the name of a field under it.
const EDITS: [(&str, &str, &str); 4] = [
    ("_remove", "removes from ", ": "),
    ("_add", "adds to ", ": "),
    ("_increase", "increases ", " by "),
    ("_multiply", "multiplies ", " by "),
];

/// The record in the form of a pack's changes, if it has one.
fn change(site: &Site, at: usize) -> Option<Fields> {
    let record = site.record(at);
    let changes = site.analysis.changes(record.table);
    let position = changes.binary_search_by(|change| change.id.cmp(&record.id)).ok()?;
    Some(changes[position].fields())
}

/// A word for what a mod does with one of its records.
pub(super) fn in_mod(site: &Site, at: usize) -> &'static str {
    let (record, change) = (site.record(at), change(site, at).unwrap_or_default());
    if change.get(NEW).is_some() || !site.analysis.is_below(record.table, &record.id) {
        "new"
    } else if change.get(REPLACE).is_some() {
        "replaced"
    } else {
        "changed"
    }
}

pub(super) fn parents(site: &Site, at: usize) -> Vec<Rich> {
    let Some(change) = change(site, at) else { return Vec::new() };
    let parent = |pair: &Value| {
        let [table, id] = pair.as_list()? else { return None };
        let (table, id) = (table.as_str()?, id.as_str()?);
        // A template, or a record of the game, has no page.
        Some(site.analysis.find(table, id).map_or_else(|| Rich::of(id), |at| site.mention(at)))
    };
    items(&change, PARENTS).iter().filter_map(parent).collect()
}

/// A line for each thing that it does. None if it takes nothing from elsewhere.
pub(super) fn own_part(site: &Site, at: usize) -> Vec<Rich> {
    let (Some(change), Some(schema)) = (change(site, at), site.schema) else { return Vec::new() };
    let changes_the_game = site.holds_changes && in_mod(site, at) == "changed";
    if !changes_the_game && change.get(PARENTS).is_none() {
        return Vec::new();
    }

    let table = &schema.tables[site.record(at).table];
    let is_set = |(position, name): &(usize, &String)| {
        change.get(name).is_some() && !table.id_positions().contains(position)
    };
    let set = table.fields.keys().enumerate().filter(is_set).map(|(_, name)| name.clone());
    let unset = items(&change, UNSET).iter().filter_map(|path| {
        Some(Vec::from_iter(path.as_list()?.iter().filter_map(Value::as_str)).join("."))
    });

    let mut lines = Vec::new();
    for (verb, names) in [("sets ", Vec::from_iter(set)), ("unsets ", Vec::from_iter(unset))] {
        if !names.is_empty() {
            let mut line = Rich::default();
            line.styled(verb, LABEL).text(&names.join(", "));
            lines.push(line);
        }
    }
    for (key, before, after) in EDITS {
        let edits = change.get(key).and_then(Value::as_map);
        for (name, by) in edits.into_iter().flat_map(|edits| edits.iter()) {
            let mut line = Rich::default();
            line.styled(before, LABEL).text(name).styled(after, LABEL);
            line.append(values::words(site, by, table.fields.get(name)));
            lines.push(line);
        }
    }
    lines
}

fn items<'c>(change: &'c Fields, key: &str) -> &'c [Value] {
    change.get(key).and_then(Value::as_list).unwrap_or_default()
}
