//! `diff`, between manifests, packs and folders.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::media;
use crate::sandbox::{Run, Sandbox, project, seeded};

/// The example `name`, released into `old`.
pub(crate) fn released(name: &str) -> Sandbox {
    let sandbox = Sandbox::with_example(name);
    sandbox.run(&format!("pack {name} --out old")).exits(0);
    sandbox
}

fn diff(sandbox: &Sandbox) -> Value {
    sandbox.run("diff old LanternFen --format json").exits(0).json()
}

#[test]
fn fields_are_compared_down_into_nested_ones_from_any_side() {
    let sandbox = released("LanternFen");
    sandbox.edit("LanternFen/monsters.txt", "4 - 7", "4 - 9").edit(
        "LanternFen/monsters.txt",
        "20 %",
        "25 %",
    );
    sandbox.run("pack LanternFen --out new").exits(0);
    let fields = json!([{"field": "dmg.max", "old": 7, "new": 9}, {"field": "spell[0].chance", "old": 20, "new": 25}]);
    for old in [
        "old",
        "old/LanternFen-1.0.0.pack",
        "old/LanternFen-1.0.0.manifest.json",
        "old/steam_uploads/LanternFen",
    ] {
        for new in ["LanternFen", "new", "new/LanternFen-1.0.0.manifest.json"] {
            let diff = sandbox.run(&format!("diff {old} {new} --format json")).exits(0).json();
            let fields =
                if format!("{old}{new}").contains("manifest") { json!([]) } else { fields.clone() };
            assert_eq!(
                (&diff["records"][0]["id"], &diff["records"][0]["fields"]),
                (&json!("bog_toad"), &fields)
            );
            assert_eq!(
                (diff["records"].as_array().unwrap().len(), &diff["bump"]),
                (1, &json!("patch"))
            );
        }
    }
    sandbox.run("diff old new").says("the content changed, but the version is still 1.0.0");
}

#[test]
fn files_are_told_apart_and_a_picture_names_who_shows_it() {
    let sandbox = released("LanternFen");
    sandbox
        .write("LanternFen/items.txt", sandbox.text("LanternFen/items.txt").replace('\n', "\r\n"));
    sandbox.rename("LanternFen/jobs.txt", "LanternFen/data/jobs.txt");
    sandbox
        .write("LanternFen/art/toad.png", media::make("png 192x160"))
        .remove("LanternFen/README.txt")
        .write("LanternFen/LICENSE", "MIT");
    let diff = diff(&sandbox);
    let files = &diff["files"];
    assert_eq!(diff["records"], json!([]));
    assert_eq!(
        (&files["added"], &files["removed"][0]["path"]),
        (&json!([{"path": "LICENSE", "size": 3}]), &json!("README.txt"))
    );
    assert_eq!(
        (&files["renamed"][0]["from"], &files["renamed"][0]["to"]),
        (&json!("jobs.txt"), &json!("data/jobs.txt"))
    );
    assert_eq!(
        (&files["changed"][0]["only_line_ends"], &files["changed"][1]["only_line_ends"]),
        (&json!(false), &json!(true))
    );
    let arriving = ["LICENSE", "data/jobs.txt", "art/toad.png", "items.txt"]
        .map(|path| sandbox.read(&format!("LanternFen/{path}")).len());
    assert_eq!(diff["download"], arriving.iter().sum::<usize>());
    sandbox
        .run("diff old LanternFen")
        .says("used by sprite bog_toad, monster bog_toad (Bog Toad)")
        .says("only line ends");
}

#[test]
fn a_changed_script_reads_as_lines() {
    let sandbox = released("LanternFen");
    sandbox.edit("LanternFen/events/toad.txt", "rand(4) <=", "rand(3) + 1 <=");
    sandbox
        .run("diff old LanternFen")
        .says("-   if rand(4) <= fen_kindness\n")
        .says("+   if rand(3) + 1 <= fen_kindness\n");
}

#[test]
fn a_removed_or_renamed_id_is_breaking_and_an_added_one_is_not() {
    let sandbox = released("LanternFen");
    sandbox.edit("LanternFen/rewards.txt", "fen_thanks:", "fen_extra:\n  twig\nfen_thanks:");
    sandbox.run("diff old LanternFen --deny-breaking").exits(0).says("minor, to 1.1.0");
    sandbox.edit("LanternFen/items.txt", "firefly_jar", "jar").edit(
        "LanternFen/events/wandering.txt",
        "fen_fireflies",
        "fen_gnats\nbox Bzz.",
    );
    let breaking = &diff(&sandbox)["breaking"];
    let kinds: Vec<_> = breaking
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["id"], it["kind"], it["to"]]))
        .collect();
    assert_eq!(
        kinds,
        [json!(["fen_fireflies", "removed", null]), json!(["firefly_jar", "renamed", "jar"])]
    );
    sandbox.run("diff old LanternFen --deny-breaking").exits(1).says("major, to 2.0.0");
}

#[test]
fn a_modders_text_stays_text_and_a_steam_note_fits() {
    let sandbox = released("LanternFen");
    let item = |number| {
        format!("id: odd{number}\nname: [url=x]é[/url] <b>*{number}* | @all\ntype: misc\n")
    };
    sandbox.write("LanternFen/more_items.txt", (0..400).map(item).collect::<String>());
    let steam =
        sandbox.run("diff old LanternFen --format steam").exits(0).says("more changes.").stdout;
    assert!(steam.len() < 8000 && steam.len() > 7800 && !steam.contains("[url"));
    assert_eq!(steam.matches("[list]").count(), steam.matches("[/list]").count());
    let markdown = sandbox
        .run("diff old LanternFen --format markdown")
        .says(r"\[url=x\]é\[/url\] &lt;b&gt;\*7\* \|")
        .stdout;
    assert!(!markdown.contains("@all"));
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let sandbox = released("LanternFen");
    let manifest = sandbox.text("old/LanternFen-1.0.0.manifest.json");
    for (old, new, words) in [
        ("heartwood", "chess", "different games"),
        ("\"format\": 1", "\"format\": 99", "update modpacker"),
        ("\"files\": {", "", "damaged"),
    ] {
        sandbox
            .write("edited.json", manifest.replace(old, new))
            .run("diff old edited.json")
            .exits(1)
            .says(words);
    }
    sandbox
        .edit("LanternFen/monsters.txt", "40", "41")
        .write("edited.json", manifest.replace("\"schema\": 1", "\"schema\": 0"));
    let diff = sandbox
        .run("diff edited.json LanternFen --format json")
        .exits(0)
        .says("only files are compared")
        .json();
    assert_eq!(
        (&diff["records"], &diff["files"]["changed"][0]["path"]),
        (&json!([]), &json!("monsters.txt"))
    );
    sandbox
        .edit("LanternFen/monsters.txt", "41", "many")
        .run("diff old LanternFen")
        .exits(1)
        .says("has errors");
}

#[test]
fn two_output_folders_are_compared_mod_by_mod() {
    let sandbox = Sandbox::with_mod("Both");
    sandbox
        .add_mod("Gone")
        .add_mod("New")
        .run("pack Both Gone --out old --set-version 1.9")
        .exits(0);
    sandbox
        .edit("Both/monsters.txt", "40", "41")
        .run("pack Both --out old --set-version 1.10")
        .exits(0);
    sandbox.run("pack Both New --out later --set-version 2.0").exits(0);
    let run = sandbox.run("diff old later --format json");
    let bumps = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .map(|diff| json!([diff["mod"], diff["bump"]]));
    assert_eq!(
        bumps.collect::<Value>(),
        json!([["Both", "none"], ["New", "minor"], ["Gone", "major"]])
    );
}

#[test]
fn a_mod_that_holds_its_old_pack_is_still_a_mod() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    sandbox.write("Fen/old.pack", sandbox.read("dist/Fen.pack")).edit(
        "Fen/monsters.txt",
        "id: newt",
        "id: eft",
    );
    sandbox.run("diff Fen/old.pack Fen --deny-breaking").exits(1);
}

#[test]
fn a_worlds_rows_script_and_version_are_compared_in_its_own_terms() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.write("Teacup/world.ver", [0; 1192]).run("pack Teacup --out old").exits(0);
    sandbox.edit("Teacup/tables/items.txt", "Strong Brew", "Stronger Brew").edit(
        "Teacup/story/basics.txt",
        "FIGHT *",
        "GIVE I2.3",
    );
    sandbox
        .run("diff old Teacup --deny-breaking")
        .exits(0)
        .says("patch, to 1.01")
        .says("`world.ver` did not")
        .says("+ GIVE I2.3");
    sandbox.edit("Teacup/tables/items.txt", "Stronger Brew", "Umbrella");
    sandbox
        .run("diff old Teacup --deny-breaking")
        .exits(1)
        .says("item 2 was Strong Brew, and is now Umbrella")
        .says("major, to 2.0");
}

#[test]
fn every_games_example_equals_its_pack_and_verifies() {
    let sandbox = Sandbox::new();
    Run::of(sandbox.command("pack").arg(project("examples"))).exits(0);
    let run = Run::of(sandbox.command("diff dist").arg(project("examples"))).exits(0);
    assert_eq!(
        run.stdout.matches("Nothing changed").count(),
        modpacker_games::registry().all().len()
    );
    for zip in sandbox.tree("dist").keys().filter(|path| path.ends_with(".zip")) {
        sandbox.run(&format!("verify dist/{zip}")).exits(0);
    }
}

/// For each monster that is there: its hit points, its spells and its file.
type Monsters = Vec<Option<(u8, Vec<u8>, u8)>>;

fn monsters() -> impl Strategy<Value = Monsters> {
    prop::collection::vec(
        prop::option::of((1..4u8, prop::collection::vec(0..3u8, 0..4), 0..3u8)),
        5,
    )
}

fn write_mod(sandbox: &Sandbox, folder: &str, monsters: &Monsters) {
    sandbox.add_mod(folder);
    for (id, (hp, spells, file)) in
        monsters.iter().enumerate().filter_map(|(id, monster)| Some((id, monster.as_ref()?)))
    {
        let spells: String =
            spells.iter().map(|chance| format!("spell: flirt\n>chance: {chance}\n")).collect();
        sandbox.write(
            &format!("{folder}/{file}/{id}.txt"),
            format!("id: m{id}\nname: M\ngfx: newt\nhp: {hp}\n{spells}"),
        );
    }
}

/// The records and files of `diff` as the opposite diff must show them, each in one order.
fn changes(diff: &Value, mirrored: bool) -> Vec<String> {
    let flip =
        |one: &'static str, other: &'static str| if mirrored { (other, one) } else { (one, other) };
    let ((added, removed), (old, new), (from, to)) =
        (flip("added", "removed"), flip("old", "new"), flip("from", "to"));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let mut all = vec![format!("{} {}", diff["files"][added], diff["files"][removed])];
    all.extend(list(&diff["files"]["changed"]).iter().map(|file| file["path"].to_string()));
    all.extend(
        list(&diff["files"]["renamed"]).iter().map(|file| format!("{} {}", file[from], file[to])),
    );
    for record in list(&diff["records"]) {
        all.push(format!(
            "{} {} {}",
            record["id"],
            record["change"] == added,
            record["change"] == removed
        ));
        all.extend(
            list(&record["fields"])
                .iter()
                .map(|it| format!("{} {} {} {}", record["id"], it["field"], it[old], it[new])),
        );
    }
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_release_equals_itself_and_swapping_mirrors(one in monsters(), other in monsters()) {
        let sandbox = Sandbox::new();
        write_mod(&sandbox, "a/Fen", &one);
        write_mod(&sandbox, "b/Fen", &other);
        sandbox.run("pack a/Fen").exits(0);
        let diff = |sides: &str| sandbox.run(&format!("diff {sides} --format json")).exits(0).json();
        let same = diff("dist/Fen.pack a/Fen");
        prop_assert_eq!((changes(&same, false), &same["bump"]), (vec!["[] []".to_owned()], &json!("none")));
        prop_assert_eq!(changes(&diff("dist/Fen.pack b/Fen"), false), changes(&diff("b/Fen dist/Fen.pack"), true));
    }
}
