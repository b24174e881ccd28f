//! The commands on maps of Tiled and LDtk. Their findings and records are in `tests/cases`.

use modpacker_format::Layers;
use serde_json::json;

use crate::art::{Aseprite, RED, png};
use crate::sandbox::Sandbox;

const GAME: &str = "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'
fields = { id = { type = 'text' }, mood = { type = 'choice', values = ['calm', 'cross'] } }
[tables.spawns]\nfiles = ['maps/*.tmx', 'maps/*.ldtk']\nmatch = { class = 'Spawn' }
fields = { frog = { type = 'ref', to = 'frogs' } }
";
const MAP: &str = r#"<map orientation="orthogonal" tilewidth="2">
 <tileset firstgid="1" source="../tiles/reeds.tsx"/>
 <objectgroup><object id="1" name="bull_frog" type="Spawn">
  <properties><property name="frog" value="bull_frog"/></properties>
 </object></objectgroup>
</map>"#;
const TILESET: &str =
    r#"<tileset name="reeds" tilewidth="2"><image source="../art/reeds.png"/></tileset>"#;

fn pond() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME).write("Pond/frogs.csv", "id\nbull_frog\nnewt\n");
    sandbox.write("Pond/maps/pond.tmx", MAP).write("Pond/tiles/reeds.tsx", TILESET);
    sandbox.write("Pond/art/reeds.png", png(2, &[RED]));
    sandbox
}

/// A project with the enum that `codegen` writes, and one level in a file of its own.
fn with_ldtk() -> Sandbox {
    let project = json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "tilesets": [{"relPath": "../art/reeds.png"}],
            "externalEnums": [{
                "identifier": "Frog",
                "externalRelPath": "ids.txt",
                "values": [{"id": "Bull_frog"}, {"id": "Newt"}],
            }],
        },
        "levels": [{"identifier": "Bank", "externalRelPath": "bog/Bank.ldtkl", "layerInstances": null}],
    });
    let field = json!({
        "__identifier": "frog",
        "__type": "ExternEnum.Frog",
        "__value": "Bull_frog",
        "realEditorValues": [{"id": "V_String", "params": ["Bull_frog"]}],
    });
    let spawn =
        json!({"__identifier": "Spawn", "iid": "a1", "px": [4, 8], "fieldInstances": [field]});
    let layer = json!({"__tilesetRelPath": "../art/reeds.png", "entityInstances": [spawn]});
    let level = json!({"identifier": "Bank", "layerInstances": [layer]});

    let sandbox = pond();
    sandbox.run("codegen Pond --out Pond/maps/ids.txt").exits(0);
    sandbox.write("Pond/maps/bog.ldtk", format!("{project:#}"));
    sandbox.write("Pond/maps/bog/Bank.ldtkl", format!("{level:#}"));
    sandbox
}

#[track_caller]
fn assert_is_clean(sandbox: &Sandbox) {
    assert_eq!(sandbox.run("check Pond --format json").exits(0).findings(), [""; 0]);
}

#[test]
fn a_picture_that_a_map_needs_ships_beside_its_frame() {
    let sandbox = pond();
    sandbox.write("Pond/game.toml", format!("{GAME}[atlases.all]\nfiles = 'art/*'"));
    sandbox.write("Pond/art/frog.png", png(3, &[RED]));
    sandbox.run("pack Pond --out out").exits(0);

    let layers = Layers::open(sandbox.path("out/Pond.pack")).unwrap();
    assert!(layers.file("art/reeds.png").is_ok() && layers.frame("art/reeds.png").is_ok());
    assert!(layers.file("art/frog.png").is_err());
}

#[test]
fn an_aseprite_file_ships_only_if_a_map_links_to_it() {
    let sandbox = pond();
    for name in ["reeds", "sketch"] {
        sandbox.write(&format!("Pond/art/{name}.aseprite"), Aseprite::new(2, 2).bytes());
    }
    sandbox.edit("Pond/tiles/reeds.tsx", "reeds.png", "reeds.aseprite");
    sandbox.run("pack Pond --out out").exits(0);

    let layers = Layers::open(sandbox.path("out/Pond.pack")).unwrap();
    assert!(layers.file("art/reeds.aseprite").is_ok());
    assert!(layers.file("art/sketch.aseprite").is_err());
}

#[test]
fn a_file_that_moves_is_followed_and_a_map_that_moves_keeps_its_links() {
    let sandbox = with_ldtk();
    sandbox.run("rename file art/reeds.png art/wet/r&d.png Pond").exits(0);
    assert_eq!(
        sandbox.text("Pond/tiles/reeds.tsx"),
        TILESET.replace("reeds.png", "wet/r&amp;d.png")
    );
    for path in ["Pond/maps/bog.ldtk", "Pond/maps/bog/Bank.ldtkl"] {
        assert!(sandbox.text(path).contains("\"../art/wet/r&d.png\""), "{path}");
    }

    sandbox.run("rename file tiles/reeds.tsx art/wet/reeds.tsx Pond").exits(0);
    assert!(sandbox.text("Pond/art/wet/reeds.tsx").contains("source=\"r&amp;d.png\""));
    assert_eq!(sandbox.text("Pond/maps/pond.tmx"), MAP.replace("../tiles", "../art/wet"));
    assert_is_clean(&sandbox);
}

#[test]
fn an_id_is_found_and_renamed_in_each_place_where_an_editor_keeps_it() {
    let sandbox = with_ldtk();
    assert_is_clean(&sandbox);
    let spawns = json!({"1": {"frog": "bull_frog"}, "2": {"frog": "bull_frog"}});
    assert_eq!(sandbox.tables("Pond")["spawns"], spawns);
    sandbox.run("where frog bull_frog Pond").says("maps/pond.tmx:4").says("maps/bog/Bank.ldtkl");

    sandbox.run("rename frog bull_frog toad Pond").exits(0);
    assert_eq!(
        sandbox.text("Pond/maps/pond.tmx"),
        MAP.replace("value=\"bull_frog", "value=\"toad")
    );
    for path in ["bog.ldtk", "bog/Bank.ldtkl", "ids.txt"] {
        let text = sandbox.text(&format!("Pond/maps/{path}")).to_lowercase();
        assert!(text.contains("toad") && !text.contains("bull"), "{text}");
    }
    assert_is_clean(&sandbox);
}

#[test]
fn the_lists_for_tiled_have_the_ids_and_the_choices_even_while_a_map_has_a_mistake() {
    let sandbox = pond();
    sandbox.edit("Pond/maps/pond.tmx", "value=\"bull_frog", "value=\"gone");
    sandbox.run("codegen Pond --out types.json").exits(0);

    let types: serde_json::Value = serde_json::from_str(&sandbox.text("types.json")).unwrap();
    let lists = types.as_array().unwrap().iter().map(|it| json!([it["name"], it["values"]]));
    assert_eq!(
        Vec::from_iter(lists),
        [json!(["Frog", ["bull_frog", "newt"]]), json!(["FrogMood", ["calm", "cross"]])]
    );

    sandbox.write("mine.json", "[]").run("codegen Pond --out mine.json").exits(2);
    sandbox
        .write("Pond/frogs.csv", "id,mood\nnewt,glum")
        .run("codegen Pond --out types.json")
        .exits(1);
    assert!(sandbox.text("types.json").contains("bull_frog"));
}

#[test]
fn a_mods_map_can_use_the_games_tileset_and_ids() {
    let sandbox = pond();
    sandbox.run("pack Pond --out out").exits(0);

    for game in ["Pond", "out/Pond.pack"] {
        let check = format!("check Bog --game {game} --format json");
        assert_eq!(sandbox.write("Bog/maps/bog.tmx", MAP).run(&check).findings(), [""; 0]);

        let wrong = MAP.replace("reeds", "weeds").replace("value=\"bull_frog", "value=\"olm");
        assert_eq!(
            sandbox.write("Bog/maps/bog.tmx", wrong).run(&check).findings(),
            ["maps/bog.tmx:2 error[missing-file]", "maps/bog.tmx:4 error[unknown-id]"]
        );
    }
}

#[test]
fn inferring_takes_no_map_for_a_table_and_is_not_stopped_by_a_broken_link() {
    let sandbox = pond();
    sandbox.remove("Pond/game.toml");
    sandbox.remove("Pond/art/reeds.png");
    let map = json!({"type": "map", "orientation": "orthogonal", "tilewidth": 2, "tilesets": [{"source": "lost.tsj"}]});
    let run = sandbox.write("Pond/cave.json", map.to_string()).run("new Pond --infer").exits(0);
    run.says("the other files have 2 errors").says("modpacker check Pond");

    assert!(!sandbox.text("Pond/game.toml").contains("cave"));
    assert_eq!(
        sandbox.run("check Pond --format json").findings(),
        ["cave.json:1 error[missing-file]", "tiles/reeds.tsx:1 error[missing-file]"]
    );
}

/// The spawns have ids, and a picture from a template.
fn with_spawn_points() -> Sandbox {
    let sandbox = pond();
    let fields = "id = ['map', 'name']\nfields = { map = { type = 'file' }, name = { type = 'text' }, \
        x = { type = 'int' }, icon = { type = 'file' }, to = { type = 'int' }, frog =";
    sandbox.write("Pond/game.toml", format!("{GAME}[atlases.all]\nfiles = 'art/*'"));
    sandbox.edit("Pond/game.toml", "fields = { frog =", fields);
    sandbox.write("Pond/art/frog.png", png(2, &[RED]));

    let template = r#"<template><object type="Spawn"><properties>
        <property name="icon" type="file" value="../../art/frog.png"/>
        <property name="to" type="object" value="0"/>
    </properties></object></template>"#;
    sandbox.write("Pond/tiles/parts/spawn.tx", template);
    let more =
        r#"<object id="2" name="gate" template="../tiles/parts/spawn.tx" x="4"/></objectgroup>"#;
    sandbox.edit("Pond/maps/pond.tmx", "</objectgroup>", more);
    sandbox
}

#[test]
fn a_mods_map_takes_the_place_of_the_games_with_its_records() {
    let sandbox = with_spawn_points();
    let map = sandbox.text("Pond/maps/pond.tmx").replace("gate", "door");
    let map = map.replace(r#"<property name="frog" value="bull_frog"/>"#, "");
    sandbox.write("Bog/maps/pond.tmx", map).run("pack Pond --out out").exits(0);

    for game in ["Pond", "out/Pond.pack"] {
        let run = sandbox.run(&format!("pack Bog --game {game} --out out --format json"));
        assert_eq!(run.exits(0).findings(), [""; 0]);

        let mut layers = Layers::open(sandbox.path("out/Pond.pack")).unwrap();
        layers.add_mod(sandbox.path("out/Bog.pack")).unwrap();
        let spawns = layers.records::<serde_json::Value>("spawns").unwrap();
        let map = "maps/pond.tmx";
        assert_eq!(
            Vec::from_iter(spawns.into_iter().map(|(_, record)| record)),
            [
                json!({"map": map, "name": "bull_frog", "x": 0}),
                json!({"map": map, "name": "door", "x": 4, "icon": "art/frog.png"})
            ]
        );
    }

    let numbered = pond();
    let run = numbered.write("Bog/maps/pond.tmx", MAP).run("check Bog --game Pond --format json");
    assert_eq!(run.findings(), ["maps/pond.tmx:1 warning[failed-change]"]);
}

#[test]
fn a_mods_picture_ships_where_the_games_does_and_its_map_cannot_use_a_frame() {
    let sandbox = with_spawn_points();
    sandbox.write("Pond/art/lily.png", png(2, &[RED]));
    sandbox.write("Pond/tiles/mud.aseprite", Aseprite::new(2, 2).bytes());
    sandbox.write("Pond/tiles/mud.tsx", TILESET.replace("../art/reeds.png", "mud.aseprite"));
    sandbox.run("pack Pond --out out").exits(0);

    for path in ["art/reeds.png", "art/lily.png"] {
        sandbox.write(&format!("Bog/{path}"), png(3, &[RED]));
    }
    for path in ["tiles/mud.aseprite", "tiles/sketch.aseprite"] {
        sandbox.write(&format!("Bog/{path}"), Aseprite::new(3, 3).bytes());
    }
    sandbox.write("Fen/tiles/lily.tsx", TILESET.replace("reeds.png", "lily.png"));

    for game in ["Pond", "out/Pond.pack"] {
        sandbox.run(&format!("pack Bog --game {game} --out out --no-cache")).exits(0);
        let pack = modpacker_format::Pack::open(sandbox.path("out/Bog.pack")).unwrap();
        assert_eq!(
            Vec::from_iter(pack.manifest().files.keys().map(|path| path.as_str())),
            ["art/reeds.png", "atlases/Bog/all-1.png", "tiles/mud.aseprite"]
        );
        sandbox.run(&format!("check Fen --game {game}")).exits(1).says("only in an atlas");
    }
}

#[test]
fn a_renamed_field_keeps_its_values_and_leaves_ldtks_files_to_ldtk() {
    let sandbox = with_spawn_points();
    sandbox.run("rename field spawns.x across Pond").exits(0);
    let spawns = sandbox.tables("Pond")["spawns"].clone();
    assert!(spawns.as_object().unwrap().values().any(|it| it["across"] == 4), "{spawns}");

    let sandbox = with_ldtk();
    let level = sandbox.text("Pond/maps/bog/Bank.ldtkl");
    sandbox.run("rename field spawns.frog dweller Pond").exits(0).says("Bank.ldtkl");
    sandbox.run("check Pond --fix").exits(0);
    assert_eq!(sandbox.text("Pond/maps/bog/Bank.ldtkl"), level);
    assert!(sandbox.text("Pond/maps/pond.tmx").contains("name=\"dweller\""));
    assert_eq!(sandbox.tables("Pond")["spawns"]["1"]["dweller"], "bull_frog");
}

#[test]
fn a_table_with_a_field_class_is_no_map() {
    let sandbox = Sandbox::new();
    let game = "ship_tables = false\n[tables.heroes]\nfiles = 'heroes.json'
        fields = { class = { type = 'text' }, sheet = { type = 'file' } }";
    sandbox.write("Pond/game.toml", game);
    sandbox.write("Pond/heroes.json", r#"[{"class": "monk", "sheet": "heroes.json"}]"#);
    sandbox.run("check Pond").exits(1).says("`heroes.json` is not shipped");
}

#[test]
fn an_id_that_ldtk_cannot_take_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Pond/game.toml",
        "[tables.frogs]\nfiles = ['frogs.csv']\nid = 'id'\nfields.id.type = 'text'",
    );
    sandbox.write("Pond/frogs.csv", "id\nbull\n");
    assert_eq!(sandbox.run("codegen Pond --out enums.txt").exits(0).stderr, "");

    sandbox.write("Pond/frogs.csv", "id\nbull\nbig one\n");
    sandbox.run("codegen Pond --out enums.txt").exits(0).says("lacks 1 value, such as `big one`");
}

#[test]
fn a_mods_template_tileset_or_project_that_would_change_the_games_records_is_a_warning() {
    let sandbox = with_spawn_points();
    let tile =
        r#"<tile id="0"><properties><property name="to" value="1"/></properties></tile></tileset>"#;
    let class =
        json!({"name": "Spawn", "type": "class", "members": [{"name": "frog", "value": "newt"}]});
    sandbox.write("Pond/p.tiled-project", json!({"propertyTypes": [class]}).to_string());
    sandbox.edit("Pond/tiles/reeds.tsx", "</tileset>", tile);
    sandbox.edit("Pond/maps/pond.tmx", r#"<object id="1""#, r#"<object id="1" gid="1""#);
    sandbox.write("Pond/menus/no_table_reads_this.tmx", sandbox.text("Pond/maps/pond.tmx"));
    sandbox.run("pack Pond --out out").exits(0);

    for (path, old, new) in [
        ("tiles/parts/spawn.tx", r#"value="0""#, r#"value="1""#),
        ("tiles/reeds.tsx", r#"value="1""#, r#"value="2""#),
        ("p.tiled-project", "newt", "bull_frog"),
    ] {
        let (of_game, own) = (sandbox.text(&format!("Pond/{path}")), format!("Bog/{path}"));
        for game in ["Pond", "out/Pond.pack"] {
            let check =
                || sandbox.run(&format!("check Bog --game {game} --format json")).findings();
            sandbox.write("Bog/tiles/parts/new.tx", "<template><object type='Spawn'/></template>");
            sandbox.write("Bog/art/frog.png", png(2, &[RED]));

            sandbox.write(&own, format!("{of_game}\n"));
            assert_eq!(check(), [""; 0]);
            sandbox.write(&own, of_game.replace(old, new));
            assert_eq!(check(), [format!("{path}:1 warning[failed-change]")]);
            sandbox.write("Bog/maps/pond.tmx", sandbox.text("Pond/maps/pond.tmx"));
            assert_eq!(check(), [""; 0]);
            sandbox.remove("Bog/maps/pond.tmx");
        }
        sandbox.remove(&own);
    }

    sandbox.write("Bog/maps/pond.tmx", sandbox.text("Pond/maps/pond.tmx"));
    sandbox.run("pack Bog --game out/Pond.pack --out out").exits(0);
    sandbox.run("inspect out/Bog.pack spawns").says("newt");
}

#[test]
fn a_mods_level_without_its_project_is_a_warning_where_its_entities_differ() {
    let sandbox = with_ldtk();
    let (path, check) = ("maps/bog/Bank.ldtkl", "check Bog --game Pond --format json");
    let level = sandbox.text(&format!("Pond/{path}"));
    sandbox.write(&format!("Bog/{path}"), format!("{level}\n"));
    assert_eq!(sandbox.run(check).findings(), [""; 0]);

    sandbox.write(&format!("Bog/{path}"), level.replace("Bull_frog", "Newt"));
    assert_eq!(sandbox.run(check).findings(), [format!("{path}:1 warning[failed-change]")]);
}
