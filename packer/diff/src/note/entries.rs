//! What a change note tells players, by the names that they know.

use std::collections::{BTreeMap, HashSet};

use modpacker_core::schema::Media;
use modpacker_core::{Format, counted, shown};

use crate::for_mods;
use crate::{Change, Diff, LanguageChange, RecordChange};

const FIELDS_SHOWN: usize = 6;
const NAMES_SHOWN: usize = 4;

/// Each heading with its entries. None is empty.
pub(super) fn sections(diff: &Diff) -> Vec<(&'static str, Vec<String>)> {
    let (breaking, broken) = breaking(diff);
    let mut news = news(diff);
    news.retain(|record| !broken.contains(&(&record.table, &record.id)));

    let mut sections = vec![
        ("Games saved with an earlier version may be affected", breaking),
        ("New", entries(diff, &news, Change::Added)),
        ("Changed", entries(diff, &news, Change::Changed)),
        ("Removed", entries(diff, &news, Change::Removed)),
    ];
    sections.retain(|(_, entries)| !entries.is_empty());
    sections
}

/// Each by the name that players know, and the records that these lines speak of.
fn breaking(diff: &Diff) -> (Vec<String>, HashSet<(&String, &String)>) {
    let broken: BTreeMap<_, _> = diff
        .breaking
        .iter()
        .filter(|it| it.kind != for_mods::KIND)
        .map(|it| ((&it.table, &it.id), it))
        .collect();
    let (mut entries, mut spoken_of) = (Vec::new(), HashSet::new());
    for record in &diff.records {
        let Some(breaking) = broken.get(&(&record.table, &record.id)) else { continue };
        let what = match (breaking.kind, &record.name) {
            ("repurposed", Some(name)) => format!("is now {}", shown(name)),
            ("removed", _) => "is gone".into(),
            _ => "has been replaced".into(),
        };
        entries.push(format!(
            "{} ({}) {what}",
            shown(record.old_name.as_ref().unwrap_or(&record.id)),
            record.noun
        ));
        spoken_of.insert((&record.table, &record.id));
    }
    (entries, spoken_of)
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
        _ if record.is_version_bump => false,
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
    let languages = diff.languages.iter().filter(|language| language.change == change);
    let mut entries = Vec::from_iter(languages.map(LanguageChange::title));
    let mut unnamed = BTreeMap::<(&str, &str), usize>::new();
    // Records that have one and the same change share an entry.
    let (mut alike, mut positions) = (Vec::<(Vec<_>, _)>::new(), BTreeMap::new());
    for record in news.iter().filter(|record| record.change == change) {
        let (Some(name), true) = (record.name.as_deref(), record.is_known_to_players) else {
            *unnamed.entry((&record.noun, &record.plural_noun)).or_default() += 1;
            continue;
        };
        let key = ((&record.noun, &record.plural_noun), details(record));
        let position = *positions.entry(key.clone()).or_insert(alike.len());
        if position == alike.len() || key.1.is_empty() {
            alike.push((vec![shown(name)], key));
        } else {
            alike[position].0.push(shown(name));
        }
    }

    for (names, ((noun, nouns), details)) in alike {
        let what = if names.len() == 1 { noun.clone() } else { counted(names.len(), noun, nouns) };
        // Several places on a map may have one name.
        let mut seen = HashSet::new();
        let distinct = names.iter().filter(|name| seen.insert(*name)).take(3 * NAMES_SHOWN);
        let names = Vec::from_iter(distinct.map(|name| &**name)).join(", ");
        entries.push(format!("{names} ({what}){details}"));
    }

    if change == Change::Changed {
        add_media(diff, &mut entries, &mut unnamed);
    }
    entries.extend(unnamed.into_iter().map(|((noun, nouns), count)| counted(count, noun, nouns)));
    entries
}

/// The pictures and sounds that changed, by the records that use them.
fn add_media(diff: &Diff, entries: &mut Vec<String>, unnamed: &mut BTreeMap<(&str, &str), usize>) {
    for file in &diff.files.changed {
        let Some(media) = Format::promised_by(&file.path).map(Format::media) else { continue };
        let (noun, nouns) = match media {
            Media::Picture => ("picture", "pictures"),
            Media::Audio => ("sound", "sounds"),
        };
        let names: Vec<_> =
            file.used_by.iter().filter_map(|user| user.name.as_deref()).map(shown).collect();
        match names.split_at(names.len().min(NAMES_SHOWN)) {
            ([], _) => *unnamed.entry((noun, nouns)).or_default() += 1,
            (first, []) => entries.push(format!("{}: new {noun}", first.join(", "))),
            (first, rest) => {
                entries.push(format!("{} and {} more: new {noun}", first.join(", "), rest.len()))
            }
        }
    }
}

/// A script, or a bare place in a list, would tell a player nothing.
fn details(record: &RecordChange) -> String {
    let display = record.display.as_ref();
    let telling = record.fields.iter().filter(|field| field.lines.is_empty());
    let fields = telling.filter_map(|field| match &record.old_name {
        Some(old) if display == Some(&field.field) => Some(format!("was called {}", shown(old))),
        _ => field.for_players.clone(),
    });
    let mut fields: Vec<_> = fields.collect();
    fields.dedup();
    if fields.len() > FIELDS_SHOWN {
        fields.splice(FIELDS_SHOWN.., ["and more".into()]);
    }
    if fields.is_empty() { String::new() } else { format!(": {}", fields.join(", ")) }
}
