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
