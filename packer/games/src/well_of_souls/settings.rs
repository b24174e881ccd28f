//! `config.ini`, `missions.ini` and `music.ini`.

use std::collections::{BTreeMap, HashMap};

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_ID};
use modpacker_core::schema::Role;
use modpacker_core::{Spelling, Suggester, fold, shown};
use modpacker_format::Value;

use super::ini::{self, Section};
use super::world::World;
use crate::aliases::Key;

pub(super) fn read_config(world: &mut World) {
    for Section { name, entries } in ini::read("config.ini", world).unwrap_or_default() {
        if name.text.eq_ignore_ascii_case("general") {
            let record = ini::record("config", "general", name, &entries, world);
            world.reading.records.push(record);
        } else {
            ini::report_section(name, "`[General]` alone", world);
        }
    }
}

pub(super) fn read_missions(world: &mut World) {
    for Section { name, entries } in ini::read("missions.ini", world).unwrap_or_default() {
        let Ok(id) = name.text.parse::<u32>() else {
            ini::report_section(name, "the missions' numbers", world);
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

        let tunes =
            tunes.into_values().filter_map(|tune| ini::value(midi, tune, &mut record, world));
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
