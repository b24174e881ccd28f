//! Mods that outlive the game's next update, and how its maker learns of those that do not.

use serde_json::{Value, json};

use crate::mods::{cellar, load, pack_mod};
use crate::sandbox::Sandbox;

/// With the mod `Mad`, and the game's pack in `old` too.
fn with_mod() -> Sandbox {
    let sandbox = cellar();
    pack_mod(&sandbox, "Mad", "", "rats.csv", "id,hp,mood,drops\nrat,50,cross,cheese\n");
    sandbox.write("old/Cellar.pack", sandbox.read("dist/Cellar.pack"));
    sandbox
}

#[test]
fn an_old_mod_follows_every_rename_and_gets_new_defaults() {
    let sandbox = with_mod();
    for rename in [
        "choice rats.mood.cross angry",
        "loot cheese brie",
        "field rats.drops leaves",
        "table rats vermin",
    ] {
        sandbox.run(&format!("rename {rename} Cellar")).exits(0);
    }
    sandbox.edit("Cellar/game.toml", "speed = {", "age = { type = 'int', default = 2 }\nspeed = {");
    sandbox.run("pack Cellar --deny-warnings").exits(0);

    let expected =
        json!({"id": "rat", "hp": 50, "age": 2, "speed": 1, "mood": "angry", "leaves": ["brie"]});
    assert_eq!(load(&sandbox).0.record::<Value>("vermin", "rat").unwrap(), expected);
    sandbox.run("check Mad").exits(0).says("[old-name]");
    sandbox.run("check mods --game dist/Cellar.pack").exits(0);
}

#[test]
fn the_maker_learns_which_changes_break_mods_and_the_player_why() {
    for (file, old, new, cause) in [
        ("game.toml", "speed = {", "tags = { type = 'text', list = true }\nspeed = {", None),
        ("game.toml", "max = 99", "max = 100", None),
        ("game.toml", "max = 99", "max = 20", Some("`hp`")),
        ("game.toml", ", 'cross'", "", Some("cross")),
        ("loot.csv", "cheese\n", "", Some("“cheese”, which does not exist")),
    ] {
        let sandbox = with_mod();
        sandbox.edit(&format!("Cellar/{file}"), old, new).run("pack Cellar").exits(0);
        let status = i32::from(cause.is_some());
        sandbox.run("diff old/Cellar.pack dist/Cellar.pack --deny-breaking").exits(status);
        let checked = sandbox.run("check mods --game dist/Cellar.pack").exits(status);

        let (layers, left_out) = load(&sandbox);
        let hp = layers.record::<Value>("rats", "rat").unwrap()["hp"].take();
        assert_eq!(hp, if cause.is_some() { 5 } else { 50 }, "{new}");
        if let Some(cause) = cause {
            checked.says("error[mod-refused]").says(cause);
            assert!(left_out[0].starts_with("the mod “Mad”") && left_out[0].contains(cause));
        }
    }
}

#[test]
fn rows_without_ids_are_appended_and_references_to_them_follow() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "hints.csv", "text\nRun\n");
    pack_mod(&sandbox, "B", "depends = ['../A']", "hints.csv", "text,after\nJump,2\n");
    sandbox.write("Cellar/hints.csv", "text\nHide\nWait\n").run("pack Cellar").exits(0);
    pack_mod(&sandbox, "A", "", "hints.csv", "text\nRun\nCrawl\n");

    let hints = Value::from_iter(load(&sandbox).0.records::<Value>("hints").unwrap());
    let expected = json!({
        "1": {"text": "Hide"}, "2": {"text": "Wait"}, "3": {"text": "Run"}, "4": {"text": "Crawl"},
        "5": {"text": "Jump", "after": 3},
    });
    assert_eq!(hints, expected);
}

#[test]
fn the_diff_of_a_game_and_a_mod_is_what_the_mod_changes() {
    let sandbox = with_mod();
    for side in ["Mad", "mods/Mad.pack"] {
        let diff = sandbox.run(&format!("diff dist/Cellar.pack {side}")).exits(0).says("50");
        assert!(diff.stdout.contains("king") && !diff.stdout.contains("hints"), "{}", diff.stdout);
    }
}

#[test]
fn a_mod_for_a_game_in_format_2_says_that_the_game_must_be_newer() {
    let sandbox = Sandbox::new();
    let pack = std::fs::read(crate::sandbox::project("tests/fixtures/format-2/Tarn-1.0.0.pack"));
    sandbox.write("dist/Tarn.pack", pack.unwrap()).write("M/modpacker.toml", "game = 'Tarn'");
    sandbox.write("M/newts.toml", "[crested]\nname = 'Frozen newt'\n");
    sandbox.run("pack M").exits(0).says("[old-game]");
    sandbox.run("inspect dist/Tarn.pack dist/M.pack newts crested").exits(0).says("crested.txt");
}
