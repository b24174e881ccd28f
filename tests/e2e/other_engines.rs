//! What the command does for games in other languages. `tests/engines` compiles and runs their code.

use modpacker_format::Layers;
use serde_json::{Value, json};

use crate::art::{Aseprite, png};
use crate::own_games::pond;
use crate::sandbox::Sandbox;

const JSON: &str = "title = 'Pond'\nshipping.json_folder = 'json'";

fn with_json(frogs: usize) -> Sandbox {
    let sandbox = pond(frogs);
    sandbox.edit("Pond/game.toml", "title = 'Pond'", JSON);
    sandbox
}

fn with_constants() -> Sandbox {
    let sandbox = pond(3);
    sandbox.edit("Pond/game.toml", "saved = true", "constants = true");
    sandbox.write("Bog/modpacker.toml", "game = 'Pond'");
    sandbox
}

fn shipped(sandbox: &Sandbox, name: &str, path: &str) -> Option<Value> {
    let bytes =
        Layers::open(sandbox.path(&format!("dist/{name}.pack"))).unwrap().file(path).ok()?;
    Some(serde_json::from_slice(&bytes).unwrap())
}

fn code(sandbox: &Sandbox, from: &str) -> String {
    sandbox.run(&format!("codegen {from} --out t.ts")).exits(0);
    sandbox.text("t.ts")
}

#[test]
fn the_extension_chooses_the_language() {
    let sandbox = pond(1);
    for (file, sign) in
        [("T.CS", "public sealed partial class Frog"), ("t.ts", "export interface Frog")]
    {
        sandbox.run(&format!("codegen Pond --out {file}")).exits(0);
        assert!(sandbox.text(file).contains(sign), "{file}");
        sandbox
            .edit(file, sign, "mine")
            .run(&format!("codegen Pond --out {file}"))
            .exits(2)
            .says("was edited");
    }
    sandbox.run("codegen Pond --out t.lua").exits(2).says("`json_folder` under `[shipping]`");
}

#[test]
fn another_style_of_typescript_is_no_edit() {
    let sandbox = pond(1);
    let restyled =
        code(&sandbox, "Pond").replace("\"modpacker\"", "'modpacker'").replace(";\n", "\n");
    sandbox.write("t.ts", restyled).edit("Pond/game.toml", "hp =", "health =");
    assert!(code(&sandbox, "Pond").contains("health"));
}

#[test]
fn a_constant_never_comes_to_mean_another_record() {
    let sandbox = with_constants();
    sandbox.write("Pond/frogs2.csv", "id\nice-cave\nA+\nA\n");
    let before = code(&sandbox, "Pond");
    for constant in ["IceCave: \"ice-cave\"", "APlus: \"A+\"", " A: \"A\""] {
        assert!(before.contains(constant), "{constant}");
    }

    sandbox.write("Pond/frogs3.csv", "id\nice_cave\n");
    let after = code(&sandbox, "Pond");
    assert!(!after.contains("IceCave:"));
    assert_eq!(after.matches("IceCaveX").count(), 2);
}

#[test]
fn constants_are_the_games_own_and_no_mod_deletes_their_records() {
    let sandbox = with_constants();
    sandbox.run("pack Pond --out dist").exits(0);
    sandbox.write("Bog/frogs.csv", "id\ntoad\n").run("pack Bog --out dist").exits(0);

    let of_game = code(&sandbox, "Pond");
    assert!(of_game.contains("F2: \"f2\""));
    for from in ["dist/Pond.pack", "Bog"] {
        assert_eq!(code(&sandbox, from), of_game, "{from}");
    }
    sandbox.run("codegen dist/Bog.pack --out t.ts").exits(1).says("give the game");

    sandbox.write("Bog/frogs.csv", "id,_delete\nf2,true\n");
    sandbox.run("check Bog").exits(1).says("cannot be deleted");
    sandbox.edit("Pond/game.toml", "constants = true", "").run("pack Pond --out dist").exits(0);
    sandbox.run("check Bog").exits(0);
}

#[test]
fn constants_need_ids() {
    let sandbox = with_constants();
    sandbox
        .edit("Pond/game.toml", "id = 'id'\n", "")
        .run("check Pond")
        .exits(1)
        .says("needs a table with an `id`");
}

#[test]
fn json_has_the_records_of_the_pack_after_any_edit() {
    for count in [3, 100] {
        let sandbox = with_json(count);
        sandbox.run("pack Pond --out dist").exits(0);
        sandbox.run("pack Pond --out dist").exits(0);
        sandbox.write("Pond/readme.txt", "new").run("pack Pond --out dist").exits(0);
        assert_eq!(
            shipped(&sandbox, "Pond", "json/frogs.json").unwrap(),
            sandbox.tables("Pond")["frogs"]
        );

        sandbox
            .edit("Pond/frogs.csv", "Frog 2,2", "Frog 2,77")
            .run("pack Pond --out dist")
            .exits(0);
        assert_eq!(shipped(&sandbox, "Pond", "json/frogs.json").unwrap()["f2"]["hp"], 77);
        assert_eq!(shipped(&sandbox, "Pond", "json/frogs.schema.json").unwrap()["title"], "frogs");
        sandbox.run("verify dist/Pond.zip").exits(0);
    }

    let plain = pond(3);
    plain.run("pack Pond --out dist").exits(0);
    assert_eq!(shipped(&plain, "Pond", "json/frogs.json"), None);
}

#[test]
fn the_json_of_a_mod_and_of_a_language_has_only_what_differs() {
    let sandbox = with_json(3);
    let po = "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n\n\
        msgctxt \"frogs/f1/name\"\nmsgid \"Frog 1\"\nmsgstr \"Frosch 1\"\n";
    sandbox
        .edit("Pond/game.toml", "unique = true", "translate = true")
        .write("Pond/lang/de.po", po);
    sandbox.write("Bog/modpacker.toml", "game = 'Pond'");
    sandbox.write("Bog/frogs.csv", "id,hp,_delete\nf1,9,\nf2,,true\n");
    sandbox.run("pack Pond --out dist").exits(0);
    sandbox.run("pack Bog --out dist").exits(0);

    let frog = |name, hp| json!({ "id": "f1", "name": name, "hp": hp, "mate": "f0" });
    for (pack, path, expected) in [
        ("Pond", "json/lang/de/frogs.json", json!({ "f1": frog("Frosch 1", 1) })),
        ("Bog", "json/mods/Bog/frogs.json", json!({ "f1": frog("Frog 1", 9), "f2": null })),
        ("Bog", "json/mods/Bog/lang/de/frogs.json", json!({ "f1": frog("Frosch 1", 9) })),
    ] {
        assert_eq!(shipped(&sandbox, pack, path), Some(expected), "{path}");
    }
    assert_eq!(shipped(&sandbox, "Bog", "json/frogs.json"), None);
}

#[test]
fn json_takes_no_path_that_something_else_has() {
    for in_the_way in ["json/Frogs.json", "json", "json/frogs.json/inner.dat"] {
        let sandbox = with_json(2);
        sandbox.write(&format!("Pond/{in_the_way}"), "mine");
        sandbox.run("pack Pond --out dist").exits(1).says("path-collision");
    }

    let other =
        "[tables.'frogs.schema']\nfiles = 'more.csv'\nfields.n.type = 'int'\n[tables.frogs]";
    let sandbox = with_json(2);
    sandbox.edit("Pond/game.toml", "[tables.frogs]", other).write("Pond/more.csv", "n\n1");
    sandbox.run("pack Pond --out dist").exits(1).says("path-collision");
    sandbox
        .edit("Pond/game.toml", "frogs.schema", "a/b")
        .run("check Pond")
        .exits(1)
        .says("its file can have");

    for folder in ["'../up'", "''", "'.hidden'"] {
        with_json(2)
            .edit("Pond/game.toml", "'json'", folder)
            .run("check Pond")
            .exits(1)
            .says("`json_folder` must name a folder");
    }
}

#[test]
fn a_zip_does_not_have_its_json_read_as_a_table() {
    let sandbox = with_json(2);
    sandbox
        .edit("Pond/game.toml", "'frogs*.csv'", "'**/frogs*'")
        .run("pack Pond --out dist")
        .exits(0);
    sandbox.run("check dist/Pond.zip --game Pond/game.toml --deny-warnings").exits(0);
}

#[test]
fn a_game_that_ships_only_json_has_its_folder_patched() {
    let sandbox = with_json(3);
    sandbox.edit("Pond/game.toml", JSON, &format!("ship_tables = false\n{JSON}"));
    sandbox.run("pack Pond --out old").exits(0);
    sandbox.run("unpack old/Pond.pack --out installed").exits(0);

    sandbox.edit("Pond/frogs.csv", "Frog 2,2", "Frog 2,77");
    sandbox.run("patch old/Pond.pack Pond --out update.patch").exits(0);
    sandbox.run("apply update.patch installed").exits(0);
    assert!(sandbox.text("installed/json/frogs.json").contains("77"));
}

#[test]
fn an_atlas_that_asks_for_it_ships_sprite_sheets() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    let frames = Aseprite::new(4, 2).frame(50).layer(0, 255).cel(0, (1, 0), &[RED]);
    let frames = frames.tag("wave", [0, 2], 2, 0).slice("feet", [0, 0, 4, 2], [1, 0, 2, 1], [1, 2]);
    let sandbox = Sandbox::new();
    sandbox.write(
        "Pond/game.toml",
        "[atlases.ui]\nfiles = 'ui/*'\njson = true\n[atlases.rest]\nfiles = 'rest/*'",
    );
    sandbox.write("Pond/ui/toad.aseprite", frames.frame(50).frame(50).bytes());
    sandbox.write("Pond/rest/dot.png", png(2, &[RED])).run("pack Pond --out dist").exits(0);

    let sheet = shipped(&sandbox, "Pond", "atlases/Pond/ui-1.json").unwrap();
    let frame = &sheet["frames"]["ui/toad.aseprite#0"];
    assert_eq!(frame["anchor"], json!({ "x": 0.25, "y": 1.0 }));
    assert_eq!(frame["borders"], json!({ "left": 1, "top": 0, "right": 1, "bottom": 1 }));
    assert_eq!(frame["scale9Borders"], json!({ "x": 1, "y": 0, "w": 2, "h": 1 }));

    let there_and_back = [0, 1, 2, 1].map(|number| format!("ui/toad.aseprite#{number}"));
    assert_eq!(sheet["animations"]["ui/toad.aseprite#wave"], json!(there_and_back));
    assert_eq!(
        shipped(&sandbox, "Pond", "atlases/Pond/ui.json").unwrap()["textures"][0]["image"],
        "ui-1.png"
    );
    assert_eq!(shipped(&sandbox, "Pond", "atlases/Pond/rest-1.json"), None);
}

#[test]
fn json_has_numbers_first_and_takes_no_id_with_zeros_in_front_for_one() {
    let sandbox = Sandbox::new();
    let table = "[tables.frogs]\nfiles = 'frogs.json'\nfields = { hp = { type = 'int' } }";
    sandbox.write("Pond/game.toml", format!("{JSON}\n{table}"));
    let frogs = r#"{"10": {"hp": 1}, "007": {"hp": 2}, "9": {"hp": 3}, "a": {"hp": 4}}"#;
    sandbox.write("Pond/frogs.json", frogs).run("pack Pond").exits(0);

    let layers = Layers::open(sandbox.path("dist/Pond.pack")).unwrap();
    let text = String::from_utf8(layers.file("json/frogs.json").unwrap()).unwrap();
    let ids = Vec::from_iter(text.lines().filter_map(|line| line.split('"').nth(1)));
    assert_eq!(ids, ["9", "10", "007", "a"]);
}
