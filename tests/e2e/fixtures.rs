//! What an earlier format version wrote must open, whole, for good. Never rewrite these fixtures.

use modpacker_format::{Layers, Manifest, Pack, Value};
use serde_json::json;

use crate::sandbox::{Sandbox, project, tree};

fn fixture(format: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    tree(&project(&format!("tests/fixtures/format-{format}")))
        .into_iter()
        .for_each(|(path, bytes)| _ = sandbox.write(&path, bytes));
    sandbox
}

#[test]
fn a_pack_and_a_manifest_of_format_1_open_whole() {
    let sandbox = fixture(1);
    let mut pack = Pack::open(sandbox.path("Relic-1.0.0.pack")).unwrap();
    assert_eq!(
        pack.manifest(),
        Manifest::from_json(&sandbox.read("Relic-1.0.0.manifest.json")).unwrap()
    );
    assert_eq!(pack.record::<Value>("monsters", "newt").unwrap().get("hp"), Some(&Value::Int(40)));
    sandbox.run("verify Relic-1.0.0.pack --manifest Relic-1.0.0.manifest.json").exits(0);
    sandbox.run("inspect Relic-1.0.0.pack --format json").exits(0).says("12.5");
    sandbox.run("unpack Relic-1.0.0.pack --out out").exits(0);
    sandbox.remove("Relic/modpacker.toml").remove("Relic/modpacker.baseline.json");
    assert_eq!(sandbox.tree("out"), sandbox.tree("Relic"));
}

#[test]
fn its_config_and_baseline_still_hold_and_its_sources_show_no_change() {
    let sandbox = fixture(1);
    sandbox.run("check Relic --deny-warnings").exits(0).says("1 warning in the baseline");
    // If this fails, the same sources give other records: raise `version` in the game's `game.toml`.
    sandbox.run("diff Relic-1.0.0.pack Relic").exits(0).says("Nothing changed");
}

#[test]
fn a_baseline_of_format_2_still_holds() {
    let (sandbox, name) = (fixture(1), "modpacker.baseline.json");
    sandbox.write(&format!("Relic/{name}"), &tree(&project("tests/fixtures/baseline-2"))[name]);
    sandbox
        .run("check Relic --deny-warnings")
        .exits(0)
        .says("2 warnings and 1 note in the baseline");

    sandbox.edit("Relic/monsters.txt", "colour: green", "colour: red");
    sandbox.run("check Relic --deny-warnings").exits(1);
}

#[test]
fn a_pack_and_a_manifest_of_format_2_open_whole_and_their_sources_show_no_change() {
    let sandbox = fixture(2);
    let mut pack = Pack::open(sandbox.path("Tarn-1.0.0.pack")).unwrap();
    let manifest = Manifest::from_json(&sandbox.read("Tarn-1.0.0.manifest.json")).unwrap();
    assert_eq!((pack.manifest(), manifest.large_tables["sightings"].records), (manifest, 2100));
    assert_eq!(
        pack.record::<Value>("sightings", "999").unwrap().get("depth"),
        Some(&Value::Float(499.5))
    );
    assert_eq!(pack.record::<Value>("depths", "-3/12").unwrap().get("y"), Some(&Value::Int(12)));
    assert_eq!(pack.game_file().unwrap(), Some(sandbox.text("Tarn/game.toml")));
    sandbox.run("verify Tarn-1.0.0.pack --manifest Tarn-1.0.0.manifest.json").exits(0);
    sandbox.run("diff Tarn-1.0.0.pack Tarn").exits(0).says("Nothing changed");
}

#[test]
fn a_mod_of_format_2_still_replaces_whole_records() {
    let sandbox = fixture(2);
    sandbox.run("pack Tarn --out new").exits(0);
    let expected: serde_json::Value = serde_json::from_str(&sandbox.text("Ice.json")).unwrap();
    for game in ["Tarn-1.0.0.pack", "new/Tarn-1.0.0.pack"] {
        let loaded = sandbox.run(&format!("inspect {game} Ice-1.0.0.pack --format json")).exits(0);
        for (table, id) in [("newts", "crested"), ("newts", "icy"), ("sightings", "2101")] {
            assert_eq!(loaded.json()["tables"][table][id], expected[table][id], "{game}: {id}");
        }
    }
}

#[test]
fn packs_and_manifests_of_format_3_open_whole_and_load_together() {
    let sandbox = fixture(3);
    for name in ["Mere", "Thaw", "Flood"] {
        let (pack, manifest) =
            (format!("{name}-1.0.0.pack"), format!("{name}-1.0.0.manifest.json"));
        assert_eq!(
            Pack::open(sandbox.path(&pack)).unwrap().manifest(),
            Manifest::from_json(&sandbox.read(&manifest)).unwrap()
        );
        sandbox.run(&format!("verify {pack} --manifest {manifest}")).exits(0);
        sandbox.run(&format!("diff {pack} {name}")).exits(0).says("Nothing changed");
    }

    let mut layers = Layers::open(sandbox.path("Mere-1.0.0.pack")).unwrap();
    assert!(layers.add_folder(sandbox.path("")).unwrap().is_empty());
    let record = |table, id| layers.record::<serde_json::Value>(table, id).ok();
    let pale = json!({
        "id": "pale", "name": "Pale newt", "hp": 14, "mood": "cross", "eats": ["snail"],
        "home": "p3", "stats": {"leap": 1, "swim": 8},
    });
    assert_eq!(record("newts", "pale"), Some(pale));
    assert_eq!(record("foods", "fly"), Some(json!({"id": "fly", "energy": 1})));
    assert_eq!(record("foods", "worm"), None);
    assert_eq!(record("places", "p65"), Some(json!({"id": "p65", "depth": 165})));
    assert_eq!(record("sightings", "3"), Some(json!({"newt": "pale", "after": 2})));
}

#[test]
fn the_patches_of_each_format_still_apply_and_claim_only_what_they_check() {
    for (format, of_folder) in [(1, "checks only some"), (2, "Updated")] {
        let sandbox = fixture(1);
        for (path, bytes) in tree(&project(&format!("tests/fixtures/patch-{format}"))) {
            sandbox.write(&path, bytes);
        }
        sandbox.remove("Relic/modpacker.toml").remove("Relic/modpacker.baseline.json");

        let patches =
            [("folder.patch", "Relic", of_folder), ("pack.patch", "Relic-1.0.0.pack", "Updated")];
        for (patch, target, words) in patches {
            assert_eq!(sandbox.read(patch)[8], format);
            let run = sandbox.run(&format!("apply {patch} {target} --key fixture.pub")).exits(0);
            assert_eq!(run.says(words).stdout.contains("Updated"), words == "Updated");

            let manifest = "--manifest Relic-1.1.0.manifest.json --key fixture.pub";
            sandbox.run(&format!("verify {target} {manifest}")).exits(0);
        }
    }
}
