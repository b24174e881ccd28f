//! Where the bytes of a release are, the files that nothing uses, and the budget.

use serde_json::{Value, json};

use crate::art::{BLUE, GREEN, RED, png};
use crate::sandbox::Sandbox;

/// A record names one picture, a map another, and a script a third.
fn pond(shipping: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let table = "[tables.frogs]\nfiles = 'frogs.csv'\nfields = { icon = { type = 'file' } }";
    sandbox.write("Pond/game.toml", format!("{table}\n[shipping]\n{shipping}"));
    sandbox.write("Pond/frogs.csv", "icon\nart/frog.png");
    sandbox.write("Pond/main.lua", "title = load('art/title.png')");

    let tileset =
        |picture| format!("<tileset name='t' tilewidth='2'><image source='{picture}'/></tileset>");
    let map = "<map orientation='orthogonal' tilewidth='2'><tileset source='art/grass.tsx'/></map>";
    sandbox.write("Pond/pond.tmx", map).write("Pond/art/grass.tsx", tileset("grass.png"));
    sandbox.write("Pond/art/old.tsx", tileset("old.png"));

    for (name, colour) in [("frog", RED), ("title", GREEN), ("grass", BLUE), ("old", RED)] {
        sandbox.write(&format!("Pond/art/{name}.png"), png(2, &[colour]));
    }
    sandbox.write("Pond/music/theme.bin", vec![1; 5000]);
    sandbox
}

fn space(sandbox: &Sandbox) -> Value {
    sandbox.run("pack Pond --out out --format json").exits(0).json()["space"].clone()
}

fn paths(files: &Value) -> Vec<&str> {
    let mut paths =
        Vec::from_iter(files.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()));
    paths.sort_unstable();
    paths
}

#[test]
fn the_summary_and_the_report_say_where_the_bytes_are() {
    let sandbox = pond("");
    let space = space(&sandbox);
    assert_eq!(space["folders"][0], json!({"name": "music", "files": 1, "size": 5000}));
    assert_eq!(space["largest"][0]["path"], "music/theme.bin");
    assert_eq!(space["equal"][0]["paths"], json!(["art/frog.png", "art/old.png"]));
    assert_eq!(
        paths(&space["unused"]),
        ["art/old.png", "art/old.tsx", "art/title.png", "main.lua", "music/theme.bin"]
    );
    assert_eq!(space["left_out"], json!([]));

    sandbox.run("pack Pond --out out").says("art/frog.png = art/old.png").says("music/theme.bin");
    sandbox.run("report Pond --out site").exits(0);
    let overview = sandbox.text("site/index.html");
    assert!(overview.contains("old.tsx") && overview.contains("Frogs<strong>1</strong>"));
}

#[test]
fn only_unused_files_of_the_chosen_folders_are_left_out() {
    let sandbox = pond("only_used = 'art/**'");
    assert_eq!(paths(&space(&sandbox)["left_out"]), ["art/old.png", "art/old.tsx"]);

    let layers = modpacker_format::Layers::open(sandbox.path("out/Pond.pack")).unwrap();
    let art = Vec::from_iter(
        layers.paths().map(|path| path.as_str()).filter(|it| it.starts_with("art/")),
    );
    assert_eq!(art, ["art/frog.png", "art/grass.png", "art/grass.tsx", "art/title.png"]);
    assert!(layers.file("music/theme.bin").is_ok());
}

#[test]
fn a_mod_cannot_use_a_file_that_the_game_has_left_out() {
    let sandbox = pond("only_used = 'art/**'");
    sandbox.run("pack Pond --out out").exits(0);

    for game in ["Pond", "out/Pond.pack"] {
        let check = format!("check Bog --game {game}");
        sandbox.write("Bog/frogs.csv", "icon\nart/grass.png").run(&check).exits(0);
        sandbox
            .write("Bog/frogs.csv", "icon\nart/old.png")
            .run(&check)
            .exits(1)
            .says("missing-file");
    }
}

#[test]
fn a_budget_fails_the_game_and_not_its_mods() {
    pond("budget = '6 kB'").run("check Pond").exits(0);
    pond("budget = 'much'").run("check Pond").exits(1).says("this is not a size");

    let sandbox = pond("budget = '4 KiB'");
    sandbox.run("pack Pond --out out").exits(1).says("error[over-budget]").says("music/theme.bin");
    assert!(!sandbox.exists("out/Pond.pack"));

    sandbox.edit("Pond/game.toml", "4 KiB", "6 kB").write("Bog/long.bin", vec![1; 9000]);
    sandbox.run("check Bog --game Pond").exits(0);
}

#[test]
fn a_file_stays_that_a_default_or_any_text_names_or_that_is_a_mods() {
    let sandbox = pond("only_used = 'art/**'");
    let default = "{ hat = { type = 'file', may_be_absent = true, default = 'art/hat.png' }, icon";
    sandbox.edit("Pond/game.toml", "{ icon", default);
    sandbox.write("Pond/credits.lua", "draw('art/team.png')");
    sandbox.write("Pond/frog.gltf", r#"{"uri": "wet%20skin.png", "name": "caf\u00e9.png"}"#);
    for name in ["hat", "team", "wet skin", "café", "credits"] {
        sandbox.write(&format!("Pond/art/{name}.png"), png(2, &[RED]));
    }
    assert_eq!(
        paths(&space(&sandbox)["left_out"]),
        ["art/credits.png", "art/old.png", "art/old.tsx"]
    );

    sandbox.write("Bog/art/new.png", png(2, &[RED]));
    let of_mod = sandbox.run("pack Bog --game Pond --out out --format json").exits(0).json();
    assert_eq!(of_mod["space"]["left_out"], json!([]));
}
