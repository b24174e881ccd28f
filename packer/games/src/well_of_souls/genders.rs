//! `gender.ini`: the words that `#<g.key>` gives for each gender.

use std::collections::BTreeSet;

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_ID};
use modpacker_core::{fold, one_of, shown};
use modpacker_format::Fields;

use super::ini::{self, Section};
use super::reader::DeferredCheck;
use super::texts;
use super::world::World;
use crate::aliases::Key;

pub(super) fn read(world: &mut World) {
    const SPECIAL: [(&str, &str); 3] =
        [("menu", "menu"), ("adventurer", "adventurer"), ("pain1.wav", "pain")];
    /// The most lacking words that one message lists.
    const LISTED: usize = 8;
    let Some(sections) = ini::read("gender.ini", world) else { return };
    let (genders, others): (Vec<_>, Vec<_>) =
        sections.into_iter().partition(|it| matches!(it.name.text, "0" | "1" | "2" | "3"));
    others.iter().for_each(|section| ini::report_section(section.name, "`[0]` to `[3]`", world));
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
            if let Some(value) = entry.and_then(|it| ini::value(key, it.1, &mut record, world)) {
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
