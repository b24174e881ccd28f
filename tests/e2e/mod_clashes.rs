//! Mods that meet in one record without knowing of each other, and changes that cannot be made.

use serde_json::{Value, json};

use crate::mods::{cellar, cellar_with, load, pack_mod};
use crate::sandbox::Sandbox;

fn rat(sandbox: &Sandbox, id: &str) -> Value {
    let (layers, left_out) = load(sandbox);
    assert_eq!(left_out, [""; 0]);
    layers.record("rats", id).unwrap()
}

#[test]
fn an_item_that_two_mods_add_is_there_once() {
    let (add, remove) = ("[rat]\n_add.drops = ['cheese']", "[rat]\n_remove.drops = ['cheese']");
    for between in ["", remove, "[rat]\ndrops = ['tail']"] {
        let sandbox = cellar();
        for (name, change) in [("A", add), ("B", between), ("C", add)] {
            pack_mod(&sandbox, name, "", "rats.toml", change);
        }
        assert_eq!(rat(&sandbox, "king")["drops"], json!(["tail", "cheese"]), "{between}");
    }

    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.toml", "[rat]\n_add.drops = ['tail']");
    assert_eq!(rat(&sandbox, "rat")["drops"], json!(["tail", "tail"]));
}

#[test]
fn a_change_to_a_dependencys_repeated_id_follows_its_record() {
    let sandbox = cellar_with("inherit =", "repeated_ids = ['rat']\ninherit =");
    pack_mod(&sandbox, "A", "", "rats.csv", "id,hp\nrat,7\n");
    pack_mod(&sandbox, "B", "", "rats.csv", "id,hp\nrat,8\n");
    pack_mod(&sandbox, "C", "depends = ['../B']", "rats.csv", "id,_increase.hp\nrat#2,50\n");
    assert_eq!(["rat#2", "rat#3"].map(|id| rat(&sandbox, id)["hp"].take()), [7, 58]);
}

#[test]
fn a_new_record_stays_one_where_another_mod_has_a_template_of_its_name() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.yaml", "- {_template: mole, hp: 7}");
    pack_mod(&sandbox, "B", "", "rats.csv", "id,speed\nmole,3\n");
    assert_eq!(rat(&sandbox, "mole"), json!({"id": "mole", "hp": 7, "speed": 3, "drops": []}));
}

#[test]
fn where_mods_replace_two_new_records_are_not_blended() {
    for (mods, hp) in [("merge", 7), ("replace", 10)] {
        let sandbox = cellar_with("inherit =", &format!("mods = '{mods}'\ninherit ="));
        pack_mod(&sandbox, "A", "", "rats.csv", "id,hp\nmole,7\n");
        pack_mod(&sandbox, "B", "", "rats.csv", "id,speed\nmole,3\n");
        assert_eq!(rat(&sandbox, "mole")["hp"], hp);
        assert_eq!(load(&sandbox).0.collisions().unwrap().len(), 1);
    }
}

#[test]
fn two_mods_that_add_one_id_conflict_once_unless_they_agree_or_one_depends_on_the_other() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.toml", "[mole]\nhp = 7");
    for (config, record, is_conflict) in [
        ("", "hp = 7", false),
        ("depends = ['../A']", "speed = 3", false),
        ("", "hp = 8\nspeed = 3", true),
        ("", "hp = 7\nlike = 'rat'", true),
        ("", "speed = 3", true),
    ] {
        pack_mod(&sandbox, "B", config, "rats.toml", &format!("[mole]\n{record}"));
        let collisions = load(&sandbox).0.collisions().unwrap();
        let fields = Vec::from_iter(collisions.into_iter().map(|it| it.field));
        assert_eq!(fields, vec![None; is_conflict.into()], "{record}");

        for mods in ["A B", "mods"] {
            let check = format!("check {mods} --together --deny-warnings");
            sandbox.run(&check).exits(is_conflict.into());
        }
    }
    sandbox.run("check A B --together").says("is added by A and B").says("A/rats.toml:1");
}

#[test]
fn a_new_record_whose_id_the_game_or_a_dependency_has_gained_is_a_warning() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "loot.csv", "id\ngem\n");
    pack_mod(&sandbox, "B", "depends = ['../A']", "rats.csv", "id,hp\nrat,6\nmole,7\nvole,8\n");
    let checks = ["", "--together"]
        .map(|flag| format!("check mods --game dist/Cellar.pack --deny-warnings {flag}"));
    for check in &checks {
        sandbox.run(check).exits(0);
    }

    pack_mod(&sandbox, "A", "", "rats.csv", "id,speed\nvole,2\n");
    sandbox.write("Cellar/rats.toml", "[mole]\nhp = 77").run("pack Cellar").exits(0);
    for check in &checks {
        let run = sandbox.run(check).exits(1).says("2 warnings");
        run.says("`mole` to `rats`, and now overwrites the one that the game has")
            .says("`vole` to `rats`, and now overwrites the one that the mod `A` has");
    }
    assert_eq!(rat(&sandbox, "mole")["hp"], 7);
}

#[test]
fn a_clash_through_a_parent_names_the_other_mod() {
    for (first, second) in [
        ("[rat]\nhp = 90", "[mole]\nlike = 'rat'\n_increase.hp = 20"),
        ("[mole]\nhp = 1\n[rat]\nlike = 'mole'", "[mole]\nlike = 'king'"),
    ] {
        let sandbox = cellar();
        pack_mod(&sandbox, "A", "", "rats.toml", first);
        pack_mod(&sandbox, "B", "", "rats.toml", second);
        let why = &load(&sandbox).1[0];
        assert!(why.starts_with("the mod “B” does not work together with the mod “A”"), "{why}");
    }
}

#[test]
fn mods_that_need_each_other_are_refused_unless_one_is_optional() {
    let sandbox = cellar();
    sandbox.write("A/modpacker.toml", "game = 'Cellar'\ndepends = [{ name = 'B' }]");
    sandbox.write("B/modpacker.toml", "game = 'Cellar'\ndepends = [{ name = 'A' }]");
    sandbox.write("A/a.txt", "a").write("B/b.txt", "b");
    sandbox.run("check A").exits(1).says("it needs this mod in turn");

    sandbox.edit("B/modpacker.toml", "'A'", "'A', optional = true").run("check A B").exits(0);
}

#[test]
fn a_deletion_must_say_which_record_it_means() {
    let more = "[tables.holes]\nfiles = 'holes.*'\nid = ['x', 'y']
fields = { x = { type = 'int' }, y = { type = 'int' } }
[tables.setup]\nfiles = 'setup.*'\nlayout = 'settings'\nfields.dark = { type = 'bool' }
[tables.loot]";
    let sandbox = cellar_with("[tables.loot]", more);
    sandbox.write("Cellar/holes.csv", "x,y\n1,2\n").write("Cellar/setup.toml", "dark = true");
    sandbox.run("pack Cellar").exits(0);

    for (name, file, text) in [
        ("A", "holes.json", r#"[{"_delete": "1/2"}]"#),
        ("B", "hints.csv", "text,_delete\n,true\n"),
        ("C", "setup.toml", "_delete = true"),
    ] {
        sandbox.write(&format!("{name}/modpacker.toml"), "game = 'Cellar'");
        sandbox.write(&format!("{name}/{file}"), text);
        sandbox.run(&format!("check {name}")).exits(1).says("error[failed-change]");
    }

    pack_mod(&sandbox, "D", "", "holes.csv", "x,y,_delete\n1,2,1\n");
    pack_mod(&sandbox, "E", "", "hints.csv", "text,_delete\n,1\n");
    let (layers, _) = load(&sandbox);
    assert_eq!(["holes", "hints"].map(|it| layers.records::<Value>(it).unwrap().len()), [0, 0]);
}

#[test]
fn a_record_cannot_become_a_template_or_lose_the_field_that_names_its_variant() {
    let cry = "cry = { type = 'union', by = 'mood', variants = { calm = { type = 'int' }, cross = { type = 'text' } } }
speed = {";
    let sandbox = cellar_with("speed = {", cry);
    sandbox.write("Cellar/rats.csv", "id,mood,cry\nrat,calm,3\n").run("pack Cellar").exits(0);
    sandbox.write("M/modpacker.toml", "game = 'Cellar'");

    for (change, expected) in [
        ("_template = true", &["rats.toml:1 warning[failed-change]"][..]),
        ("_unset = ['mood']", &["rats.toml:1 error[failed-change]"]),
        ("_unset = ['mood', 'cry']", &[]),
    ] {
        sandbox.write("M/rats.toml", format!("[rat]\n{change}"));
        assert_eq!(sandbox.run("check M --format json").findings(), expected, "{change}");
    }
}

#[test]
fn what_is_added_may_span_rows() {
    let sandbox = cellar_with("inherit =", "spans_rows = true\ninherit =");
    pack_mod(&sandbox, "A", "", "rats.csv", "id,_add.drops\nrat,cheese\n,tail\n");
    assert_eq!(rat(&sandbox, "rat")["drops"], json!(["tail", "cheese", "tail"]));
}

/// The cellar, whose rat has a group, a list with keys, a union and free data.
fn cellar_with_parts() -> Sandbox {
    let fields = "size = { type = 'group', fields = { tall.type = 'int', wide.type = 'int' } }
hoard = { type = 'group', list = true, known_by = ['what'], fields = { what.type = 'text', count.type = 'int' } }
cry = { type = 'union', variants = { hiss = { type = 'int' }, word = { type = 'text' } } }
notes = { type = 'data' }
speed = {";
    let sandbox = cellar_with("speed = {", fields);
    let mole = "[mole]\nhoard = [{ what = 'seed', count = 1 }]\ncry.hiss = 1\nnotes.a = 1";
    sandbox.write("Cellar/rats.toml", mole).run("pack Cellar").exits(0);
    sandbox
}

#[test]
fn a_conflict_is_found_within_items_and_variants_and_only_where_a_value_is_lost() {
    let sandbox = cellar_with_parts();
    let seeds = |count| format!("hoard = [{{ what = 'seed', count = {count} }}]");
    for (first, second, is_conflict) in [
        (seeds(5), format!("_add.{}", seeds(3)), true),
        (seeds(5), format!("_add.{}", seeds(5)), false),
        (format!("_increase.{}", seeds(5)), "_remove.hoard = ['seed']".into(), true),
        (format!("_increase.{}", seeds(5)), "_add.hoard = [{ what = 'nut' }]".into(), false),
        ("_increase.cry.hiss = 1".into(), "cry.word = 'eek'".into(), true),
        ("_increase.cry.hiss = 1".into(), "_multiply.cry.hiss = 2".into(), false),
        ("_add.notes.b = 1".into(), "_add.notes.b = 2".into(), true),
        ("_add.notes.b = 1".into(), "_add.notes.c = 2".into(), false),
        ("hp = 11".into(), "_unset = ['hp']".into(), true),
        ("hp = 10".into(), "_unset = ['hp']".into(), false),
    ] {
        pack_mod(&sandbox, "A", "", "rats.toml", &format!("[mole]\n{first}"));
        pack_mod(&sandbox, "B", "", "rats.toml", &format!("[mole]\n{second}"));
        let count = load(&sandbox).0.collisions().unwrap().len();
        assert_eq!(count, usize::from(is_conflict), "{first}; {second}");
    }
}

#[test]
fn a_conflict_within_a_group_has_the_line_of_its_key() {
    let sandbox = cellar_with_parts();
    pack_mod(&sandbox, "A", "", "rats.csv", "id,size.tall\nmole,1\n");
    pack_mod(&sandbox, "B", "", "rats.yaml", "mole:\n  size:\n    wide: 2\n    tall: 3\n");
    sandbox.run("check A B --together").says("B/rats.yaml:4:11").says("A/rats.csv:2:6");
}

#[test]
fn an_item_that_a_dependency_adds_too_is_counted_once() {
    let sandbox = cellar_with("list = true", "list = true, max_len = 2");
    let change = "[rat]\n_add.drops = ['cheese']";
    pack_mod(&sandbox, "A", "", "rats.toml", change);
    pack_mod(&sandbox, "B", "depends = ['../A']", "rats.toml", change);
    assert_eq!(rat(&sandbox, "rat")["drops"], json!(["tail", "cheese"]));
}

#[test]
fn a_folder_is_checked_as_the_game_loads_it_and_its_source_folders_too() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "version = '1.0.0'", "rats.csv", "id,hp\nrat,1\n");
    pack_mod(&sandbox, "A", "version = '2.0.0'", "rats.csv", "id,hp\nrat,60\n");
    sandbox.run("check mods --together").exits(1).says("so version 1.0.0 is left out");

    sandbox.write("some/A.pack", sandbox.read("mods/A-2.0.0.pack"));
    sandbox.write("some/B/modpacker.toml", "game = 'Cellar'");
    sandbox.write("some/B/rats.csv", "id,hp\nrat,lots\n");
    sandbox.edit("Cellar/game.toml", "max = 99", "max = 50").run("pack Cellar").exits(0);
    sandbox.run("check some --game dist/Cellar.pack").exits(1).says("not 60").says("`lots`");
}

#[test]
fn mods_are_tried_on_a_version_of_the_game_that_suits_them_all() {
    let sandbox = cellar();
    for version in ["1.0.0", "2.0.0"] {
        sandbox.run(&format!("pack Cellar --set-version {version}")).exits(0);
    }
    pack_mod(&sandbox, "Any", "", "a.txt", "a");
    pack_mod(&sandbox, "Old", "game_version = '1'", "b.txt", "b");
    sandbox.run("check Any Old --together").exits(0);

    sandbox.write("Any/modpacker.toml", "game = 'Cellar'\ndepends = ['../Old']");
    sandbox.run("check Any").exits(1).says("its version is 2.0.0, and not 1");
}

#[test]
fn a_mods_record_is_not_renamed_to_one_of_the_game() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "loot.csv", "id\ngold\n");
    sandbox.run("rename loot gold cheese A").exits(1).says("that this mod builds on");
    sandbox.run("rename loot gold gem A").exits(0);
}

#[test]
fn a_release_of_a_mod_that_deletes_a_saved_record_is_breaking() {
    let sandbox = cellar_with("files = 'loot.*'", "files = 'loot.*'\nsaved = true");
    pack_mod(&sandbox, "A", "version = '1.0.0'", "loot.csv", "id\ncheese\n");
    pack_mod(&sandbox, "A", "version = '1.1.0'", "loot.csv", "id,_delete\ncheese,true\n");
    let diff = |old, new| format!("diff mods/A-{old}.pack mods/A-{new}.pack --deny-breaking");
    sandbox.run(&diff("1.0.0", "1.1.0")).exits(1).says("cheese is gone");
    sandbox.run(&diff("1.1.0", "1.0.0")).exits(0);

    let manifests = diff("1.0.0", "1.1.0").replace(".pack", ".manifest.json");
    sandbox.run(&manifests).says("a mod's manifest does not tell");
    sandbox.write("old.json", sandbox.read("dist/Cellar.manifest.json"));
    sandbox.write("Cellar/loot.csv", "id\ntail\n");
    assert!(!sandbox.run("diff old.json Cellar").stdout.contains("a mod's manifest"));
}

#[test]
fn a_mod_that_is_compared_with_its_game_is_not_taken_for_a_manifest() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.csv", "id,hp\nrat,7\n");
    for side in ["A", "mods/A.pack"] {
        let run = sandbox.run(&format!("diff dist/Cellar.pack {side}")).exits(0).says("hp: 5 → 7");
        assert!(!run.stdout.contains("manifest"), "{}", run.stdout);
    }
}

#[test]
fn an_id_that_a_dependency_has_deleted_is_not_taken() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "loot.csv", "id\ngem\n");
    pack_mod(&sandbox, "B", "depends = ['../A']", "loot.csv", "id,_delete\ngem,true\n");
    pack_mod(&sandbox, "C", "depends = ['../B']", "loot.csv", "id\ngem\n");
    sandbox.run("check mods --together --deny-warnings").exits(0);
}
