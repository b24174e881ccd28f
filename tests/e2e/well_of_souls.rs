//! Well of Souls: binary files, encodings, limits and the zip, on copies of the example world.

use proptest::prelude::*;
use serde_json::json;

use crate::outputs::unzip;
use crate::sandbox::{Sandbox, seeded};
use crate::saved::{utf16, windows_1252};

const LINKS: &str = "Teacup/maps/teacup.obl";

fn teacup() -> Sandbox {
    Sandbox::with_example("Teacup")
}

fn findings(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("check Teacup --format json").findings()
}

/// `bytes` with a 32-bit number at each offset.
fn poked(mut bytes: Vec<u8>, numbers: &[(usize, i32)]) -> Vec<u8> {
    for (at, number) in numbers {
        bytes[*at..at + 4].copy_from_slice(&number.to_le_bytes());
    }
    bytes
}

fn signature(version: f64) -> Vec<u8> {
    let mut bytes = poked(vec![0; 1192], &[(0xa4, 0xa97)]);
    bytes[8..16].copy_from_slice(&version.to_le_bytes());
    bytes
}

#[test]
fn a_chapter_whose_end_is_past_32_bits_still_holds_its_tokens() {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/world.ini", "[world]\nname=Mod\n");
    let tokens = "+TOKENS\n5, \"Five\"\nCHAPTER 1, 1, 4294967297, \"All\"\n-TOKENS\n";
    sandbox.write("Mod/quest.txt", tokens);
    sandbox.run("where token 5 Mod").says("CHAPTER 1");
}

#[test]
fn the_example_has_no_finding_and_all_sixteen_sections() {
    let sandbox = teacup();
    assert_eq!(findings(&sandbox), [""; 0]);
    let tables = sandbox.tables("Teacup");
    let sections = "credits story terrains maps tokens elements hands items trophies spells \
                    monsters groups levels scenes equip themes missions links";
    for table in sections.split(' ') {
        assert!(tables[table].as_object().is_some_and(|rows| !rows.is_empty()), "{table}");
    }
    assert_eq!(tables["links"]["0/1"]["name"], "The Sugar Bowl");
    assert_eq!(tables["links"]["0/1"]["scene"], 11);
}

#[test]
fn the_zip_is_the_world_byte_for_byte_without_saved_heroes() {
    let sandbox = teacup();
    sandbox.write("Teacup/world.ver", signature(1.0));
    let sources = sandbox.tree("");
    sandbox.write("Teacup/SavedHeroes/ada.her", "a hero");
    sandbox.run("pack Teacup --out out --deny-warnings").exits(0);
    assert!(unzip(sandbox.read("out/Teacup-1.0.zip")) == sources);
}

#[test]
fn the_signature_is_checked_against_the_version() {
    let sandbox = teacup();
    sandbox.write("Teacup/world.ver", signature(1.25));
    assert_eq!(findings(&sandbox), ["world.ini:3 warning[world-signature]"]);
    sandbox.edit("Teacup/world.ini", "1.0", "1.2500\nwos=a97");
    assert_eq!(findings(&sandbox), [""; 0]);
}

#[test]
fn links_and_placements_are_resolved() {
    let sandbox = teacup();
    let third = [(1600, 1), (1616, 2), (1700, 9), (2004, 0)];
    // The fourth link is not in use, so its stale scene is no fault.
    let stale = [(2416, 1), (2500, 77)];
    let links = poked(sandbox.read(LINKS), &[(900, 99), (904, -5)]);
    sandbox.write(LINKS, poked(poked(links, &third), &stale));
    let placements = [(276, 1), (280, 60), (284, 70), (288, 32), (552, 8), (828, 1), (832, 900)];
    sandbox.write("Teacup/maps/teacup.mon", poked(vec![0; 276_000], &placements));
    sandbox.edit("Teacup/story/teahouse.txt", "LINK 0, 0", "LINK 0, 3");
    assert_eq!(findings(&sandbox).len(), 7);
    (sandbox.run("check Teacup --format json").exits(0))
        .says("link 1 (`The Sugar Bowl`) names scene 99")
        .says("names group 5")
        .says("nothing starts scene 11")
        .says("link 2 leads nowhere: map 0 has no link 9")
        .says("map 0 has no link 3")
        .says("placement 2 names monster 8")
        .says("placement 3 is at 900, 0");
    let placement = json!({"map": 0, "monster": 1, "x": 60, "y": 70, "radius": 32});
    assert_eq!(sandbox.tables("Teacup")["placements"]["0/1"], placement);
}

#[test]
fn painted_terrain_needs_a_row() {
    let sandbox = teacup();
    sandbox.edit("Teacup/tables/all.txt", "9, \"Open", "8, \"Open");
    assert_eq!(findings(&sandbox), ["maps/teacup.ter:1 warning[unknown-id]"]);
}

#[test]
fn other_ways_to_save_a_file_give_the_same_records() {
    let sandbox = teacup();
    let path = "Teacup/tables/items.txt";
    let text = sandbox.edit(path, "Jam", "Crème").text(path);
    let tables = sandbox.tables("Teacup");
    let saved: [(Vec<u8>, &[&str]); 3] = [
        (format!("\u{feff}{text}").into(), &[]),
        (
            windows_1252(&text.replace('\n', " \t\r\n")),
            &["tables/items.txt:2 note[assumed-encoding]"],
        ),
        (utf16(&text, u16::to_le_bytes), &["tables/items.txt:1 warning[wrong-encoding]"]),
    ];
    for (bytes, expected) in saved {
        assert_eq!(findings(sandbox.write(path, bytes)), expected);
        assert_eq!(sandbox.tables("Teacup"), tables);
    }
}

#[test]
fn a_fault_in_a_file_that_is_included_550_times_is_reported_once() {
    let sandbox = teacup();
    let scenes: String = (100..650).map(|n| format!("SCENE {n}\n#include bad.txt\n")).collect();
    sandbox.edit("Teacup/quest.txt", "-SCENES", &format!("{scenes}-SCENES"));
    sandbox.write("Teacup/modpacker.toml", "[rules]\nnever-started = \"allow\"");
    sandbox.write("Teacup/bad.txt", "GOTO @gone\nGIVE I99\nWIAT 1\n");
    let rules = [
        "1 warning[unknown-scene-label]",
        "2 warning[unknown-id]",
        "3 warning[unknown-quest-command]",
    ];
    assert_eq!(findings(&sandbox), rules.map(|rule| format!("bad.txt:{rule}")));
}

#[test]
fn include_bombs_are_refused() {
    for (files, times, limit) in [(70, 1, "deeper than the limit of 64"), (40, 2, "500000 lines")] {
        let sandbox = teacup();
        sandbox
            .write("Teacup/quest.txt", "#include 0.txt")
            .write(&format!("Teacup/{files}.txt"), "");
        for n in 0..files {
            sandbox.write(
                &format!("Teacup/{n}.txt"),
                format!("#include {}.txt\n", n + 1).repeat(times),
            );
        }
        let found = sandbox.run("check Teacup --format json").exits(1).says(limit).findings();
        assert!(matches!(&found[..], [only] if only.ends_with("error[over-limit]")), "{found:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_damage_to_a_world_makes_the_command_panic(
        edits in prop::collection::vec(any::<(u16, u16, u8)>(), 20..200),
    ) {
        const SCRAPS: [&str; 22] = [
            "\"", ",", ".", "-", "+", "@", "#<", ">", "%I", "=", "|", ";", "\n", " ", "é", "“", "\u{a0}",
            "99999999999999999999", "-99999999999999999999", "\n#include ", "\n[", "\0\0\0\u{80}",
        ];
        let sandbox = teacup();
        let read = |path: &String| [".txt", ".ini", ".obl"].iter().any(|end| path.ends_with(end));
        let mut files: Vec<_> = sandbox.tree("Teacup").into_iter().filter(|it| read(&it.0)).collect();
        let count = files.len();
        for (file, at, scrap) in edits {
            let bytes = &mut files[usize::from(file) % count].1;
            let at = usize::from(at) % bytes.len().min(2000);
            let end = bytes.len().min(at + usize::from(scrap) % 3);
            bytes.splice(at..end, SCRAPS[usize::from(scrap) % SCRAPS.len()].bytes());
        }
        for (path, bytes) in files {
            sandbox.write(&format!("Teacup/{path}"), bytes);
        }
        let run = sandbox.run("check Teacup --game well-of-souls --format json");
        prop_assert!(run.status <= 1 && run.stderr.is_empty(), "{}", run.stderr);
        prop_assert!(run.json()["findings"].is_array());
    }
}

#[test]
fn a_world_in_the_games_folder_ships_under_the_name_that_heroes_are_saved_by() {
    let sandbox = Sandbox::new();
    for (path, bytes) in crate::sandbox::tree(&crate::sandbox::project("examples/Teacup")) {
        sandbox
            .write(&format!("worlds/Tea/{path}"), &bytes)
            .write(&format!("checkout/{path}"), bytes);
    }

    let name =
        |folder| sandbox.run(&format!("inspect {folder} --format json")).json()["name"].take();
    assert_eq!([name("worlds/Tea"), name("checkout")], ["Tea", "Teacup"]);
}
