//! A change note for players, in Steam's markup.

use std::collections::BTreeMap;

use modpacker_games::{Format, plural, shown};

use crate::{Change, Diff, RecordChange};

/// Steam's 8,000 bytes hold a terminator, and a file ends with a line end.
const MAX_BYTES: usize = 7_998;
/// Kept free for closing the list and saying how much was cut.
const CLOSING: usize = 60;
const FIELDS_SHOWN: usize = 6;

pub fn steam(diff: &Diff) -> String {
    let title = diff
        .new
        .version
        .as_ref()
        .map_or_else(|| diff.name.clone(), |version| format!("{} {version}", diff.name));
    let mut note = format!("[h1]{}[/h1]", text(&shown(&title)));
    if !diff.breaking.is_empty() {
        note += "\n[b]Games saved with an earlier version may be affected.[/b]";
    }
    let sections =
        [("New", Change::Added), ("Changed", Change::Changed), ("Removed", Change::Removed)];
    let sections = sections.map(|(heading, change)| (heading, entries(diff, change)));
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

/// What players know by name is listed. The rest is counted.
fn entries(diff: &Diff, change: Change) -> Vec<String> {
    let (mut entries, mut unnamed) = (Vec::new(), BTreeMap::<&str, usize>::new());
    for record in diff.records.iter().filter(|record| record.change == change) {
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
        match file.used_by.iter().find_map(|user| user.name.as_ref()) {
            Some(name) => entries.push(format!("{}: new {noun}", shown(name))),
            None => *unnamed.entry(noun).or_default() += 1,
        }
    }
    entries.extend(unnamed.into_iter().map(|(noun, count)| plural(count, noun)));
    entries
}

/// A script, or a place in a list such as `stats[3].hp`, would tell a player nothing.
fn details(record: &RecordChange) -> String {
    let simple = record.fields.iter().filter(|field| {
        field.lines.is_empty()
            && !field.field.contains('[')
            && field.old.as_map().or(field.new.as_map()).is_none()
    });
    let mut fields: Vec<_> =
        simple.map(|field| format!("{} {}", shown(&field.field), shown(&field.arrow()))).collect();
    if fields.len() > FIELDS_SHOWN {
        fields.splice(FIELDS_SHOWN.., ["and more".into()]);
    }
    if fields.is_empty() { String::new() } else { format!(": {}", fields.join(", ")) }
}

/// Steam's markup has no escape that a text cannot close, so brackets become their wide twins.
fn text(raw: &str) -> String {
    raw.replace('[', "［").replace(']', "］").replace(char::is_control, " ")
}
