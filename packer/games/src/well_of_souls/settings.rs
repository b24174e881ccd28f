//! `config.ini`, `missions.ini`, `music.ini` and `gender.ini`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_ID, UNKNOWN_VALUE};
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{Piece, Record, Spelling, Suggester, fold, one_of, shown};
use modpacker_format::{Fields, Value};

use super::ini::{self, Section};
use super::reader::DeferredCheck;
use super::scalars::{self, ValueContext};
use super::texts;
use super::world::World;
use crate::aliases::Key;

pub(super) fn report_section(name: Piece, wanted: &str, world: &mut World) {
    let message = format!("the game never reads the section `[{}]`", shown(name.text));
    let finding = UNKNOWN_VALUE
        .at(name.span, message)
        .may_lose_record(&ini::sections_of(name.span.file, world));
    // A section without a name is a blank form that waits to be filled in.
    let severity = if name.is_empty() { Severity::Note } else { Severity::Warning };
    world.report(finding.severity(severity).help(format!("this file's sections are {wanted}")));
}

pub(super) fn read_config(world: &mut World) {
    for Section { name, entries } in ini::read("config.ini", world).unwrap_or_default() {
        if name.text.eq_ignore_ascii_case("general") {
            let record = ini::record("config", "general", name, &entries, world);
            world.reading.records.push(record);
        } else {
            report_section(name, "`[General]` alone", world);
        }
    }
}

pub(super) fn read_missions(world: &mut World) {
    for Section { name, entries } in ini::read("missions.ini", world).unwrap_or_default() {
        let Ok(id) = name.text.parse::<u32>() else {
            report_section(name, "the missions' numbers", world);
            continue;
        };
        let mut record = ini::record("missions", &id.to_string(), name, &entries, world);
        if let Some(token) = record.int("rewardToken") {
            let (role, at) =
                (if token < 0 { Role::Takes } else { Role::Gives }, record.span_of("rewardToken"));
            world.read(&mut record, |reader| {
                reader.mention("tokens", token.saturating_abs(), at).role = role
            });
        }
        world.reading.records.push(record);
    }
}

pub(super) fn read_music(world: &mut World) {
    let roots = world.records("maps").filter_map(|map| Some((map.text("root")?, map.int("id")?)));
    let roots: HashMap<_, _> = roots.map(|(root, map)| (fold(root), map)).collect();
    let suggester = Suggester::new(roots.keys().map(String::as_str));
    let midi = Key::of(world.fields("music"), "midi");
    for Section { name, mut entries } in ini::read("music.ini", world).unwrap_or_default() {
        let id = fold(name.text);
        if id != "common" && !roots.contains_key(&id) && !world.lost_tables.contains("maps") {
            let message = format!(
                "no map has the root name `{}`, so this music never plays",
                shown(name.text)
            );
            world.report(
                UNKNOWN_ID
                    .at(name.span, message)
                    .about_unknown("maps", name.text, None)
                    .suggest(suggester.nearest(&id)),
            );
        }
        if id.is_empty() {
            continue;
        }
        let mut tunes = BTreeMap::new();
        entries.retain(|&(key, tune)| {
            let number = fold(key.text).strip_prefix("midi").and_then(|it| it.parse::<i64>().ok());
            if let Some(number) = number {
                tunes.insert(number, tune);
            }
            number.is_none()
        });
        let mut record = ini::record("music", &id, name, &entries, world);
        let count = record.int("numMidi").unwrap_or(0);
        if let Some(lacking) = (1..=count).find(|number| !tunes.contains_key(number)) {
            let message = format!("`numMidi` is {count}, but this section has no `midi{lacking}`");
            world.report(
                MISSING_FIELD
                    .at(record.span_of("numMidi"), message)
                    .unless_named(&format!("midi{lacking}")),
            );
        }
        let tunes = tunes.into_values().filter_map(|tune| value(midi, tune, &mut record, world));
        let tunes: Value = tunes.collect();
        record.fields.insert(midi.name, tunes);
        if let Some(&map) = roots.get(&id) {
            world.read(&mut record, |reader| {
                reader.mention("maps", map, name.span).spelling = Some(Spelling::Indirect)
            });
        }
        world.reading.records.push(record);
    }
}

pub(super) fn read_genders(world: &mut World) {
    const SPECIAL: [(&str, &str); 3] =
        [("menu", "menu"), ("adventurer", "adventurer"), ("pain1.wav", "pain")];
    /// The most lacking words that one message lists.
    const LISTED: usize = 8;
    let Some(sections) = ini::read("gender.ini", world) else { return };
    let (genders, others): (Vec<_>, Vec<_>) =
        sections.into_iter().partition(|it| matches!(it.name.text, "0" | "1" | "2" | "3"));
    others.iter().for_each(|section| report_section(section.name, "`[0]` to `[3]`", world));
    let all: BTreeSet<_> =
        genders.iter().flat_map(|it| &it.entries).map(|(key, _)| fold(key.text)).collect();
    let in_logic = words_in_logic(world);
    for Section { name, entries } in genders {
        let mut record = world.draft("genders", name.text, name.span).record;
        for (key, word) in &entries {
            let key = fold(key.text);
            if !in_logic.contains(&key) {
                let about = "What a gender's cookie of this name gives, or its name in the menu.";
                world.read(&mut record, |reader| {
                    reader.text(&key, about, *word, texts::to_end_of_line)
                });
            }
        }
        for (written, field) in SPECIAL {
            let key = Key::of(world.fields("genders"), field);
            let entry = entries.iter().find(|(key, _)| key.text.eq_ignore_ascii_case(written));
            if let Some(value) = entry.and_then(|it| value(key, it.1, &mut record, world)) {
                record.fields.insert(key.name, value);
            }
        }
        let words: Fields = entries.iter().map(|(key, word)| (fold(key.text), word.text)).collect();
        let lacking = all
            .iter()
            .filter(|key| words.get(key).is_none() && SPECIAL.iter().all(|it| it.0 != *key));
        let lacking = one_of(lacking.take(LISTED).map(|key| shown(key)));
        if !lacking.is_empty() {
            let message =
                format!("gender {} has no {lacking}, though another gender does", name.text);
            world.report(
                MISSING_FIELD
                    .at(name.span, message)
                    .help("give every gender the same keys")
                    .about_unknown(ini::KEYS, "gender.ini", None),
            );
        }
        record.fields.insert("words", words);
        world.reading.records.push(record);
    }
    check_gender_words(&all, world);
}

/// The keys of `gender.ini` whose words may be compared or name a file, and so stay as they are.
fn words_in_logic(world: &World) -> BTreeSet<String> {
    let mut texts = Vec::from_iter(world.reading.texts.all.iter().filter_map(|text| text.at));
    texts.sort_unstable();

    let mut keys = BTreeSet::from(["name", "num", "adventurer", "pain1.wav"].map(String::from));
    for check in &world.checks {
        if let DeferredCheck::GenderWord(word, at) = check
            && at.position_among(&texts).is_none()
        {
            keys.insert(fold(word));
        }
    }
    keys
}

fn check_gender_words(known: &BTreeSet<String>, world: &mut World) {
    for check in &world.checks {
        if let DeferredCheck::GenderWord(word, at) = check
            && !known.contains(&fold(word))
        {
            let finding = UNKNOWN_ID.at(*at, format!("`gender.ini` has no word `{}`", shown(word)));
            world.reading.findings.push(finding.help("add it to each gender's section"));
        }
    }
}

fn value(key: Key, written: Piece, record: &mut Record, world: &mut World) -> Option<Value> {
    world
        .read(record, |reader| scalars::read(key, written, ValueContext::Table, reader))
        .map(|node| node.value())
}
