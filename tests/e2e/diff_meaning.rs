//! `diff` tells what the modder changed, in a player's words, and nothing that is only our doing.

use serde_json::{Value, json};

use crate::diff::released;
use crate::media;
use crate::sandbox::Sandbox;

/// Each changed record as `change id`.
fn changes(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let diff = sandbox.run(&format!("diff {args} --format json")).exits(0).json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let records = diff["records"].as_array().unwrap().iter();
    records.map(|record| format!("{} {}", text(&record["change"]), text(&record["id"]))).collect()
}

#[test]
fn a_record_of_the_same_name_in_another_file_is_only_added() {
    let sandbox = released("Teakettle");
    let otters = sandbox.text("Teakettle/bestiary/otters.rkt").replace("[HP  3]", "[HP 30]");
    sandbox.write("Teakettle/bestiary/twin.rkt", otters);
    let twins = ["bestiary/twin.rkt:Otter", "bestiary/twin.rkt:Stoker Otter"];
    assert_eq!(
        changes(&sandbox, "old Teakettle --deny-breaking"),
        twins.map(|id| format!("added {id}"))
    );
    assert_eq!(changes(&sandbox, "Teakettle old"), twins.map(|id| format!("removed {id}")));

    sandbox.run("pack Teakettle --out old").exits(0);
    sandbox.rename("Teakettle/bestiary/twin.rkt", "Teakettle/bestiary/other.rkt");
    assert!(changes(&sandbox, "old Teakettle --deny-breaking").is_empty());
}

#[test]
fn a_paperdoll_part_of_another_type_may_share_an_id() {
    let sandbox = released("LanternFen");
    sandbox.write("LanternFen/more_dolls.txt", "mouth fen_sprite { gfx: fen_mouth }");
    assert_eq!(changes(&sandbox, "old LanternFen --deny-breaking"), ["added mouth:fen_sprite"]);
}

#[test]
fn a_quest_whose_file_is_renamed_is_the_same_quest() {
    let sandbox = released("MarmaladeVaults");
    sandbox.rename("MarmaladeVaults/Quests/01-ASpoonfulShort.xml", "MarmaladeVaults/First.xml");
    assert!(changes(&sandbox, "old MarmaladeVaults").is_empty());
}

#[test]
fn rewording_a_row_breaks_nothing_and_reusing_its_number_does() {
    let sandbox = released("Teacup");
    sandbox.edit("Teacup/tables/all.txt", "Tea was served on time.", "Nobody had to wait.");
    sandbox.edit("Teacup/tables/items.txt", "Warm Scone", "Piping Scone");
    assert_eq!(changes(&sandbox, "old Teacup --deny-breaking"), ["changed 1", "changed 2"]);
    sandbox.edit("Teacup/tables/items.txt", "Piping Scone", "Bellows");
    let diff = sandbox.run("diff old Teacup --deny-breaking --format json").exits(1).json();
    assert_eq!(diff["breaking"].as_array().unwrap().len(), 1);
    assert_eq!(diff["breaking"][0]["kind"], json!("repurposed"));
}

#[test]
fn a_row_of_stats_is_named_by_its_level_and_type() {
    let sandbox = released("Teakettle");
    sandbox.edit("Teakettle/bestiary/otters.rkt", "[3 normal [HP  6]", "[3 normal [HP  9]");
    sandbox.run("diff old Teakettle").says("stats[3 normal].hp: 6 → 9");
    sandbox.run("diff old Teakettle --format json").says("\"field\":\"stats[6].hp\"");
    sandbox.run("diff old Teakettle --format steam").says("stats (3 normal) hp 6 → 9");
}

#[test]
fn players_hear_of_a_new_picture_and_of_a_new_id_only_as_a_risk_to_saved_games() {
    let sandbox = released("LanternFen");
    sandbox.write("LanternFen/art/toad.png", media::make("png 20x20"));
    sandbox.edit("LanternFen/items.txt", "firefly_jar", "jar");
    let note = sandbox.run("diff old LanternFen --format steam").exits(0).stdout;
    assert_eq!(
        Vec::from_iter(note.lines().filter(|line| line.starts_with("[*]"))),
        ["[*]Jar of fireflies (item) has been replaced", "[*]Bog Toad: new picture"]
    );
}

fn with_scenarios(sandbox: &Sandbox, scenarios: &[(&str, &str, u32)]) {
    let block = |(name, start, gold): &(&str, &str, u32)| {
        format!(
            "{{\nname: \"{name}\"\nstart_event: {start}\ntimeup_event: a\nstart_gold: {gold}\n}}\n"
        )
    };
    sandbox.write("Fen/events.txt", "id: a\nspecial\nbox Hi\n\nid: b\nspecial\nbox Ho\n");
    sandbox.write("Fen/scenarios.txt", String::from_iter(scenarios.iter().map(block)));
}

#[test]
fn a_scenario_under_a_new_title_is_still_there() {
    let sandbox = Sandbox::new();
    with_scenarios(&sandbox, &[("The Clock", "a", 300), ("Rags", "a", 0)]);
    sandbox.run("pack Fen --out old").exits(0);

    with_scenarios(&sandbox, &[("The Clock!", "a", 500), ("Nothing at All", "a", 0)]);
    let diff = sandbox.run("diff old Fen --deny-breaking --format json").exits(0).json();
    let fields = json!([
        {"field": "name", "old": "The Clock", "new": "The Clock!"},
        {"field": "start_gold", "old": 300, "new": 500},
    ]);
    assert_eq!((&diff["records"][1]["fields"], &diff["bump"]), (&fields, &json!("patch")));
    sandbox.run("diff old Fen --format text").says("Nothing at All (scenario): was called Rags\n");

    with_scenarios(&sandbox, &[("Noon", "a", 300), ("Rags", "a", 0)]);
    assert_eq!(changes(&sandbox, "old/Fen.manifest.json Fen --deny-breaking"), ["changed Noon"]);

    with_scenarios(&sandbox, &[("The Clock!", "b", 300), ("Rags", "a", 0)]);
    sandbox.run("diff old Fen --deny-breaking").exits(1).says("The Clock is gone");
}

#[test]
fn a_note_names_missions_and_leaves_out_the_version() {
    let sandbox = released("Teacup");
    let note = |old: &str| sandbox.run(&format!("diff {old} Teacup --format text")).exits(0).stdout;
    sandbox.edit("Teacup/world.ini", "version=1.0", "version=1.1");
    for old in ["old", "old/Teacup-1.0.manifest.json"] {
        assert_eq!(note(old), "Teacup 1.1\n\nChanges since 1.0.\n\nNo changes.\n");
    }

    sandbox
        .write("Teacup/missions.ini", sandbox.text("Teacup/missions.ini") + "[2]\nName=[Wicks]\n");
    sandbox.edit("Teacup/tables/all.txt", "Tea was served on time.", "The butler did it.");
    let expected = "\n\nNew:\n- [Wicks] (mission)\n\nChanged:\n- 1 token\n";
    assert!(note("old").ends_with(expected), "{}", note("old"));
    sandbox.run("diff old Teacup --format steam").says("[*]［Wicks］ (mission)");

    sandbox.edit("Teacup/world.ini", "version=1.1", "version=1.1\nhome_url=here");
    assert!(note("old").contains("1 world section"));
}

#[test]
fn the_note_of_a_release_is_plain_text_unless_the_mod_goes_to_the_workshop() {
    let sandbox = released("Teakettle");
    sandbox.edit("Teakettle/bestiary/otters.rkt", "[3 normal [HP  6]", "[3 normal [HP  9]");
    sandbox.write("words.txt", "Hotter otters.\r\n");
    let note = || {
        sandbox.run("pack Teakettle --since old --set-version 1.0.1 --note words.txt").exits(0);
        sandbox.text("dist/Teakettle-1.0.1.changes.txt")
    };

    let expected = "Teakettle 1.0.1\n\nHotter otters.\n\nChanges since 1.0.0.\n\n\
        Changed:\n- Stoker Otter (monster): stats (3 normal) hp 6 → 9\n";
    assert_eq!(note(), expected);
    sandbox.write("Teakettle/modpacker.toml", "[workshop]");
    assert!(note().starts_with("[h1]Teakettle 1.0.1[/h1]\nHotter otters.\n"));
}

#[test]
fn a_renamed_field_or_table_changes_no_record() {
    let game = "[tables.frogs]\nfiles = ['frogs.json']\nid = 'id'\n[tables.frogs.fields]\n\
        id = { type = 'text' }\nhp = { type = 'int' }\n\
        legs = { type = 'group', list = true, fields = { size = { type = 'int' } } }";
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", game);
    sandbox.write("Pond/frogs.json", r#"[{"id": "bull", "hp": 5, "legs": [{"size": 2}]}]"#);
    sandbox.run("pack Pond").exits(0);

    let records =
        || sandbox.run("diff dist/Pond.pack Pond --format json").exits(0).json()["records"].take();
    for rename in ["field frogs.hp health", "field frogs.legs.size length", "table frogs toads"] {
        sandbox.run(&format!("rename {rename} Pond")).exits(0);
        assert_eq!(records(), json!([]), "{rename}");
    }

    sandbox.edit("Pond/frogs.json", "5", "6");
    assert_eq!(records()[0]["fields"], json!([{"field": "health", "old": 5, "new": 6}]));
}
