//! `pack --lang` for Heartwood Heroes and Well of Souls.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::Value;

use crate::sandbox::{Sandbox, seeded};
use crate::translating::fill;

#[test]
fn a_translated_release_stands_beside_the_original_and_leaves_it_and_the_sources_alone() {
    let sandbox = Sandbox::with_example("LanternFen");
    let workshop = "version = '1.0.0'\n[workshop]\napp_id = 7\nitem_id = 11\n";
    sandbox.write("LanternFen/modpacker.toml", workshop).write("LanternFen/lang/de.mo", [0xde, 0]);
    let without = sandbox.copy();
    without.remove("LanternFen/lang").run("pack LanternFen").exits(0);

    let sources = sandbox.tree("LanternFen");
    sandbox.run("pack LanternFen").exits(0).says("de: 100%");
    assert!(!sandbox.run("check LanternFen --format short").stdout.contains("de.mo"));
    sandbox.run("pack LanternFen --lang de --deny-warnings --release").exits(0);
    // Windows tells no change time, so there the outputs are always written again.
    let verb = if cfg!(unix) { "Fresh" } else { "Wrote" };
    for (flag, zip) in [("--lang de", "de.zip"), ("", "zip")] {
        let run = sandbox.run(&format!("pack LanternFen {flag}")).exits(0);
        run.says(&format!("{verb} dist/LanternFen-1.0.0.{zip}"));
    }
    assert_eq!(sandbox.tree("LanternFen"), sources);
    assert!(sandbox.release("dist/LanternFen-1.0.0") == without.release("dist/LanternFen-1.0.0"));
    sandbox
        .run(
            "verify dist/LanternFen-1.0.0.de.zip --manifest dist/LanternFen-1.0.0.de.manifest.json",
        )
        .exits(0);

    let [original, german] =
        ["LanternFen", "LanternFen.de"].map(|it| sandbox.tree(&format!("dist/steam_uploads/{it}")));
    assert!(
        original.keys().eq(german.keys()) && original["resources.txt"] == german["resources.txt"]
    );
    assert!(sandbox.text("dist/steam_uploads/LanternFen.de/monsters.txt").contains("Moorkröte"));
    sandbox
        .run("play fen_dawn LanternFen --lang de")
        .exits(0)
        .says("Guten Abend")
        .says("Das ist die Sonne.");

    // It never takes the original's item.
    assert!(!sandbox.exists("dist/steam_uploads/LanternFen.de.vdf"));
    sandbox.write("LanternFen/modpacker.toml", format!("{workshop}[languages.de]\nitem_id = 11"));
    sandbox.run("pack LanternFen --lang de").exits(1).says("the item of the original release");
    sandbox.edit("LanternFen/modpacker.toml", "de]\nitem_id = 11", "de]\nitem_id = 12");
    sandbox.edit("LanternFen/lang/de.po", "Moorkröte", "Sumpfkröte");
    sandbox.run("pack LanternFen --lang de --release").exits(1).says("LanternFen --lang de` shows");
    sandbox.run("diff last LanternFen --lang de").exits(0).says("Sumpfkröte");
    sandbox.run("pack LanternFen --lang de --set-version 1.1.0 --since last").exits(0);
    assert!(
        sandbox
            .text("dist/steam_uploads/LanternFen.de.vdf")
            .contains("\"publishedfileid\"\t\"12\"")
    );
    assert!(sandbox.text("dist/LanternFen-1.1.0.de.changes.txt").contains("was called Moorkröte"));
}

#[test]
fn a_line_that_moves_to_another_event_keeps_its_translation_and_has_its_speaker() {
    let sandbox = Sandbox::new();
    let events = "global word \"Reed\"\nid: a\nspecial\nnm Wick\nbox Good evening.\nbox It rains a lot today.\n\
        if word = \"Reed\" message word\n\nid: b\nspecial\nbox Bye.\n";
    sandbox.write("Bog/events.txt", events).run("translate de Bog").exits(0).says("4 new texts");
    assert!(sandbox.text("Bog/lang/de.po").contains("#. Speaker: Wick\n#: events.txt:5\n"));
    fill(&sandbox, "Bog/lang/de.po", "Good evening.", "Guten Abend.");
    fill(&sandbox, "Bog/lang/de.po", "It rains a lot today.", "Es regnet viel.");

    sandbox.edit(
        "Bog/events.txt",
        "box Good evening.\nbox It rains a lot",
        "box Hm.\nbox It rains a bit",
    );
    sandbox.edit("Bog/events.txt", "box Bye.", "box Good evening.\nbox Bye.");
    sandbox.run("play b Bog --lang de").exits(0).says("Guten Abend.");
    sandbox.run("translate de Bog").exits(0).says("1 new text, 1 changed text");
    assert!(
        sandbox
            .text("Bog/lang/de.po")
            .contains("msgid \"It rains a bit today.\"\nmsgstr \"Es regnet viel.\"")
    );
    sandbox.run("rename event b c Bog").exits(0);
    sandbox.run("play c Bog --lang de").exits(0).says("Guten Abend.");
}

#[test]
fn a_world_is_written_in_the_code_page_of_its_language_also_in_its_map_files() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.run("translate ru Teacup").exits(0);
    let text = sandbox.text("Teacup/lang/ru.po");
    let entry = text.split("\n\n").find(|entry| entry.contains("msgctxt \"links/")).unwrap();
    sandbox.edit("Teacup/lang/ru.po", entry, &entry.replace("msgstr \"\"", "msgstr \"Пруд\""));
    sandbox.run("pack Teacup --lang ru").exits(1).says("error[missing-letter]");

    sandbox.write("Teacup/modpacker.toml", "[languages.ru]\nencoding = 'windows-1251'");
    sandbox.run("pack Teacup --lang ru-RU --install worlds").exits(0);
    let mut files = sandbox.tree("worlds/Teacup.ru-RU").into_iter();
    assert!(files.any(|(path, bytes)| path.ends_with(".obl")
        && bytes.windows(5).any(|it| it == b"\xcf\xf0\xf3\xe4\0")));
    sandbox.run("inspect Teacup links --lang ru").exits(0).says("Пруд");

    sandbox.edit("Teacup/lang/ru.po", "Пруд", &"д".repeat(128));
    sandbox.run("check Teacup").exits(1).says("the game has room for 127");
}

#[test]
fn a_world_names_its_speakers_and_keeps_a_name_that_a_script_compares() {
    let sandbox = Sandbox::with_example("Teacup");
    let tests =
        "STRCMP %I1, \"warm scone\"\nSTRCMP #<str.name>, \"Strong Brew\"\nACTOR 1, \"Granny";
    sandbox.edit("Teacup/story/teahouse.txt", "ACTOR 1, \"Granny", tests);
    sandbox.run("translate de Teacup").exits(0);

    let text = sandbox.text("Teacup/lang/de.po");
    assert!(text.contains("#. Speaker: Granny Oolong\n"), "{text}");
    assert!(
        !text.contains("msgid \"Warm Scone\"") && text.contains("msgid \"Strong Brew\""),
        "{text}"
    );
}

#[test]
fn a_name_that_is_compared_through_a_cookie_is_kept_too() {
    let sandbox = Sandbox::with_example("Teacup");
    let tests = "SET held, \"%I1\"\nSTRCMP \"#<held>\", \"Warm Scone\"\nACTOR 1, \"Granny";
    sandbox.edit("Teacup/story/teahouse.txt", "ACTOR 1, \"Granny", tests);
    sandbox.run("translate de Teacup").exits(0);

    let text = sandbox.text("Teacup/lang/de.po");
    assert!(!text.contains("msgid \"Warm Scone\"") && text.contains("msgid \"Strong Brew\""));
}

#[test]
fn the_pseudo_language_changes_neither_the_findings_nor_what_a_playtest_reaches() {
    for example in ["LanternFen", "Teacup"] {
        let sandbox = Sandbox::with_example(example);
        sandbox.run(&format!("pack {example} --lang pseudo --install game")).exits(0);
        let coverage = |folder: &str| {
            let run =
                sandbox.run(&format!("playtest {folder} --runs 300 --lcov reached --format json"));
            let lcov = sandbox.text("reached");
            (
                run.exits(0).findings(),
                Vec::from_iter(lcov.lines().filter(|it| it.starts_with("DA:")).map(String::from)),
            )
        };
        assert_eq!(
            coverage(&format!("game/{example}.pseudo --game {}", game_of(example))),
            coverage(example)
        );
    }
}

fn game_of(example: &str) -> &str {
    if example == "Teacup" { "well-of-souls" } else { "heartwood" }
}

/// Checks that `translated` is `source`, but for texts that have the `mark`, and gathers those.
fn compare(source: &Value, translated: &Value, mark: &str, texts: &mut BTreeSet<String>) {
    match (source, translated) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            old.values().zip(new.values()).for_each(|(old, new)| compare(old, new, mark, texts));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| compare(old, new, mark, texts));
        }
        (Value::String(_), Value::String(new)) if new.contains(mark) => {
            _ = texts.insert(new.trim().into())
        }
        _ => assert_eq!(source, translated),
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Every text of a mod gets the same translation, which is made of what the games take as code.
    #[test]
    fn a_translation_is_refused_or_read_back_as_text(
        example in prop::sample::select(&["LanternFen", "Teacup"][..]),
        signs in prop::collection::vec(prop::sample::select(&[
            "", "", " ", "\"", "'", ",", ";", ":", "=", "/", "-", "+", "{", "}", "|", "@", "\\", "\t", "“", "(", "[", "1", "n", " else ",
        ][..]), 4),
    ) {
        let translation = format!("{}{}Qüak{}{}", signs[0], signs[1], signs[2], signs[3]);
        let written = translation.replace('\\', "\\\\").replace('"', "\\\"");
        let sandbox = Sandbox::with_example(example);
        let rules = "[rules]\nlost-placeholder = 'allow'\nunsafe-translation = 'allow'";
        sandbox.write(&format!("{example}/modpacker.toml"), rules).run(&format!("translate fr {example}")).exits(0);
        let po = format!("{example}/lang/fr.po");
        sandbox.write(&po, sandbox.text(&po).replace("msgstr \"\"\n\n", &format!("msgstr \"{written}\"\n\n")));

        let tables = |flags| {
            let mut shown = sandbox.run(&format!("inspect {example} --format json {flags}")).exits(0).json();
            // A scenario's id is its name.
            let scenarios = shown["tables"]["scenarios"].as_object().map(|all| Value::from_iter(all.values().cloned()));
            shown["tables"]["scenarios"] = scenarios.into();
            shown["tables"].take()
        };
        let mut texts = BTreeSet::new();
        compare(&tables(""), &tables("--lang fr"), "Qüak", &mut texts);
        texts.retain(|text| text != translation.trim());
        prop_assert!(texts.is_empty(), "{translation:?} is read as {texts:?}");
        sandbox.run(&format!("check {example} --lang fr")).exits(0);
    }
}
