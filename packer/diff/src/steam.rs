//! A change note for players, in Steam's markup.

use std::collections::{BTreeMap, HashSet};

use modpacker_format::Value;
use modpacker_games::{Format, plural, shown};

use crate::{Change, Diff, RecordChange};

/// Steam's 8,000 bytes hold a terminator, and a file ends with a line end.
const MAX_BYTES: usize = 7_998;
/// Kept free for closing the list and saying how much was cut.
const CLOSING: usize = 60;
const FIELDS_SHOWN: usize = 6;
const NAMES_SHOWN: usize = 4;

pub fn steam(diff: &Diff) -> String {
    let title = diff
        .new
        .version
        .as_ref()
        .map_or_else(|| diff.name.clone(), |version| format!("{} {version}", diff.name));
    let mut note = format!("[h1]{}[/h1]", text(&shown(&title)));
    if !diff.is_first {
        note += &format!("\nChanges since {}.", text(&shown(&diff.old.label())));
    }
    if !diff.breaking.is_empty() {
        note += "\n[b]Games saved with an earlier version may be affected.[/b]";
    }
    let sections =
        [("New", Change::Added), ("Changed", Change::Changed), ("Removed", Change::Removed)];
    let news = news(diff);
    let sections = sections.map(|(heading, change)| (heading, entries(diff, &news, change)));
    if sections.iter().all(|(_, entries)| entries.is_empty()) {
        note += if diff.files.is_empty() { "\nNo changes." } else { "\nSmall fixes." };
    }
    let mut cut = 0;
    for (heading, entries) in sections {
        let mut opening = Some(format!("\n[h2]{heading}[/h2]\n[list]"));
        for entry in entries {
            let line = format!("{}\n[*]{}", opening.as_deref().unwrap_or_default(), text(&entry));
            if cut > 0 || note.len() + line.len() > MAX_BYTES - CLOSING {
                cut += 1;
            } else {
                note += &line;
                opening = None;
            }
        }
        if opening.is_none() {
            note += "\n[/list]";
        }
    }
    if cut > 0 {
        note += &format!("\n…and {}.", plural(cut, "more change"));
    }
    note
}

/// The changed records that are news to a player.
fn news(diff: &Diff) -> Vec<&RecordChange> {
    // To a player, a name that is both removed and new is still there.
    let names = |change| {
        let records = diff.records.iter().filter(|record| record.change == change);
        records.filter_map(|it| Some((&it.table, it.name.as_ref()?))).collect::<HashSet<_>>()
    };
    let still_there = &names(Change::Added) & &names(Change::Removed);
    // A sprite's size changes with its picture, which is listed itself.
    let redrawn = diff.files.changed.iter().flat_map(|file| &file.used_by);
    let redrawn: HashSet<_> = redrawn.map(|user| (&user.table, &user.id)).collect();
    let is_news = |record: &&RecordChange| match (record.change, &record.name) {
        (Change::Added | Change::Removed, Some(name)) => {
            !still_there.contains(&(&record.table, name))
        }
        (Change::Changed, None) => !redrawn.contains(&(&record.table, &record.id)),
        _ => true,
    };
    diff.records.iter().filter(is_news).collect()
}

/// What players know by name is listed. The rest is counted.
fn entries(diff: &Diff, news: &[&RecordChange], change: Change) -> Vec<String> {
    let (mut entries, mut unnamed) = (Vec::new(), BTreeMap::<&str, usize>::new());
    for record in news.iter().filter(|record| record.change == change) {
        match &record.name {
            Some(name) => {
                entries.push(format!("{} ({}){}", shown(name), record.noun, details(record)))
            }
            None => *unnamed.entry(&record.noun).or_default() += 1,
        }
    }
    for file in diff.files.changed.iter().filter(|_| change == Change::Changed) {
        let Some(media) = Format::promised_by(&file.path).map(Format::media) else { continue };
        let noun = if media == modpacker_schemas::Media::Picture { "picture" } else { "sound" };
        let names: Vec<_> =
            file.used_by.iter().filter_map(|user| user.name.as_deref()).map(shown).collect();
        match names.split_at(names.len().min(NAMES_SHOWN)) {
            ([], _) => *unnamed.entry(noun).or_default() += 1,
            (first, []) => entries.push(format!("{}: new {noun}", first.join(", "))),
            (first, rest) => {
                entries.push(format!("{} and {} more: new {noun}", first.join(", "), rest.len()))
            }
        }
    }
    entries.extend(unnamed.into_iter().map(|(noun, count)| plural(count, noun)));
    entries
}

/// A script, or a bare place in a list, would tell a player nothing.
fn details(record: &RecordChange) -> String {
    let telling = record.fields.iter().filter(|field| field.lines.is_empty() && field.is_named);
    let fields = telling.filter_map(|field| {
        let label = shown(&field.label).replace('[', " (").replace("].", ") ").replace(']', ")");
        match (&field.old, &field.new) {
            (Value::Null, Value::Map(_)) => Some(format!("{label} added")),
            (Value::Map(_), Value::Null) => Some(format!("{label} removed")),
            (Value::Map(_), _) | (_, Value::Map(_)) => None,
            _ => Some(format!("{label} {}", shown(&field.arrow()))),
        }
    });
    let mut fields: Vec<_> = fields.collect();
    if fields.len() > FIELDS_SHOWN {
        fields.splice(FIELDS_SHOWN.., ["and more".into()]);
    }
    if fields.is_empty() { String::new() } else { format!(": {}", fields.join(", ")) }
}

/// Steam's markup has no escape that a text cannot close, so brackets become their wide twins.
fn text(raw: &str) -> String {
    raw.replace('[', "［").replace(']', "］").replace(char::is_control, " ")
}
