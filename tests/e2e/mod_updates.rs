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

/// The cellar with more kinds of fields and ids, and that pack in `old` too.
fn larger_cellar() -> Sandbox {
    let sandbox = cellar();
    let fields = "size = { type = 'group', fields = { tall = { type = 'int' } } }
nests = { type = 'group', list = true, fields = { deep = { type = 'int' } } }
cry = { type = 'union', variants = { hiss = {}, word = { type = 'text' } } }
fears = { type = 'ref', to = ['rats', 'loot'] }
speed = { was = 'pace',";
    let tables = "[tables.prices]\nfiles = 'prices.csv'\nid = ['shop', 'loot']
fields = { shop = { type = 'int' }, loot = { type = 'ref', to = 'loot' } }
[tables.loot]\nrenamed = { curd = 'cheese' }\nrepeated_ids = ['tail']";
    sandbox.edit("Cellar/game.toml", "speed = {", fields);
    sandbox.edit("Cellar/game.toml", "[tables.loot]", tables);
    sandbox.write("Cellar/prices.csv", "shop,loot\n1,cheese\n");
    sandbox.write("Cellar/rats.toml", "[mole]\nsize.tall = 2\nfears = 'king'");
    sandbox.write("Cellar/loot.csv", "id\ntail\ncheese\nking\n");
    sandbox.write("Cellar/modpacker.toml", "known.loot = ['gold']");

    sandbox.run("pack Cellar --deny-warnings").exits(0);
    sandbox.write("old/Cellar.pack", sandbox.read("dist/Cellar.pack"));
    sandbox
}

#[test]
fn a_change_that_gives_an_older_mod_another_meaning_is_breaking() {
    let unique = "rank = { type = 'int', unique = true, default = 0 }\ntext = {";
    let group = "type = 'group', fields = { tall = { type = 'int' } }";
    let items = "type = 'group', list = true, fields = { deep = { type = 'int' } }";
    for (file, old, new, cause) in [
        ("hints.csv", "Hide", "Hide\nRun", None),
        ("hints.csv", "Hide", "Run\nHide", Some("row 1 of `hints` is now row 2")),
        ("modpacker.toml", "'gold'", "'gold', 'gem'", None),
        ("modpacker.toml", "'gold'", "'gem'", Some("the known id `gold` is gone")),
        ("game.toml", items, "type = 'data', list = true", None),
        ("game.toml", group, "type = 'data'", Some("no longer merged key by key")),
        ("game.toml", "text = {", unique, Some("`hints.rank` is `unique`")),
        ("game.toml", "['tail']", "['*']", None),
        ("game.toml", "['tail']", "['king']", Some("lost `tail` from its `repeated_ids`")),
        ("game.toml", "[tables.loot]", "[tables.loot]\nconstants = true", Some("has `constants`")),
        ("game.toml", "was = 'pace',", "", Some("lost `pace` from its `was`")),
        ("game.toml", "curd = 'cheese'", "curd = 'tail'", Some("`curd` no longer stands for")),
    ] {
        let sandbox = larger_cellar();
        sandbox.edit(&format!("Cellar/{file}"), old, new);
        let diff = sandbox.run("diff old/Cellar.pack Cellar --deny-breaking");
        diff.exits(i32::from(cause.is_some())).says(cause.unwrap_or("Cellar"));
    }
}

#[test]
fn a_rename_reaches_ids_of_several_fields_and_paths_and_never_reuses_a_name() {
    let sandbox = larger_cellar();
    let change = "[mole]\n_unset = ['size.tall']\nfears = 'king'\ndrops = ['gold']\ncry = 'hiss'";
    pack_mod(&sandbox, "M", "", "rats.toml", change);

    sandbox.run("rename loot tail curd Cellar").exits(1).says("older mods mean `cheese` by `curd`");
    for rename in ["loot cheese brie", "loot king crown", "field rats.size.tall high"] {
        sandbox.run(&format!("rename {rename} Cellar")).exits(0);
    }
    let loud = "hiss = { type = 'group', fields = { loud = { type = 'int', default = 4 } } }";
    sandbox.edit("Cellar/game.toml", "hiss = {}", loud).run("pack Cellar --deny-warnings").exits(0);
    sandbox.run("diff old/Cellar.pack dist/Cellar.pack --deny-breaking").exits(0);

    let mole: Value = load(&sandbox).0.record("rats", "mole").unwrap();
    let expected = [json!({}), json!("king"), json!({"hiss": {"loud": 4}})];
    assert_eq!(["size", "fears", "cry"].map(|field| mole[field].clone()), expected);
    let findings = sandbox.run("check M --format json").findings();
    assert_eq!(findings, ["rats.toml:2 warning[old-name]"]);
}

const NAMES_IDS: &str = r#"
[tables.items]
files = "items.csv"
id = "id"
fields = { id = { type = "text" }, name = { type = "text", translate = true } }

[tables.frogs]
files = "frogs.csv"
id = "id"

[tables.frogs.fields]
id = { type = "text" }
mood = { type = "text", default = "fly" }
eats = { type = "ref", to = "items", values = ["none"], default = "fly" }
bag = { type = "map", key = { type = "ref", to = "items" }, value = { type = "int" } }
song = { type = "file", default = "croak.txt" }

[[tables.frogs.rules]]
name = "diet"
when = "eats in ['fly', 'none'] && mood != 'moth' && id != 'toad'"
assert = "eats.id != 'moth' && !has(bag['fly'])"
"#;

fn naming_ids() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", NAMES_IDS).write("Pond/croak.txt", "Croak.");
    sandbox.write("Pond/items.csv", "id,name,name.fr\nfly,Fly,Mouche\nmoth,Moth,Mite\n");
    sandbox.write("Pond/frogs.csv", "id\ntoad\nnewt\n");
    sandbox.run("check Pond --deny-warnings").exits(0);
    sandbox
}

#[test]
fn a_rename_follows_an_id_or_a_file_into_defaults_and_rules() {
    let sandbox = naming_ids();
    for rename in ["item fly gnat", "item moth miller", "frog toad bull", "file croak.txt hum.txt"]
    {
        sandbox.run(&format!("rename {rename} Pond")).exits(0);
    }

    let game_file = sandbox.text("Pond/game.toml");
    for expected in [
        r#"mood = { type = "text", default = "fly" }"#,
        r#"values = ["none"], default = "gnat" }"#,
        r#"default = "hum.txt""#,
        "eats in ['gnat', 'none'] && mood != 'moth' && id != 'bull'",
        "eats.id != 'miller' && !has(bag['gnat'])",
    ] {
        assert!(game_file.contains(expected), "{expected} is not in {game_file}");
    }

    sandbox.run("check Pond --deny-warnings").exits(0);
    sandbox.edit("Pond/game.toml", "['gnat',", "['gant',").run("check Pond").says("`gant`");
}

#[test]
fn a_field_with_translations_can_be_renamed() {
    let sandbox = naming_ids();
    sandbox.run("translate de Pond").exits(0);
    sandbox.edit("Pond/lang/de.po", "\"Fly\"\nmsgstr \"", "\"Fly\"\nmsgstr \"Fliege");

    sandbox.run("rename field items.name label Pond").exits(0);
    assert!(sandbox.text("Pond/items.csv").starts_with("id,label,label.fr\n"));
    for (language, text) in [("de", "Fliege"), ("fr", "Mouche")] {
        sandbox.run(&format!("inspect Pond items fly --lang {language}")).exits(0).says(text);
    }
}
