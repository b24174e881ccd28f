//! Mods that give only what differs, and that are loaded together.

use modpacker_format::Layers;
use serde_json::{Value, json};

use crate::art::{RED, png};
use crate::books::xlsx;
use crate::sandbox::Sandbox;

const GAME: &str = "title = 'Cellar'
[tables.rats]
files = 'rats.*'
id = 'id'
inherit = 'like'
rules = [{ name = 'fair', assert = 'hp + speed < 110' }]
[tables.rats.fields]
id = { type = 'text' }
hp = { type = 'int', max = 99, default = 10 }
speed = { type = 'int', default = 1 }
mood = { type = 'choice', values = ['calm', 'cross'] }
drops = { type = 'ref', to = 'loot', list = true }
[tables.loot]
files = 'loot.*'
id = 'id'
[tables.loot.fields]
id = { type = 'text' }
[tables.hints]
files = 'hints.csv'
[tables.hints.fields]
text = { type = 'text' }
after = { type = 'ref', to = 'hints' }
";

/// The game `Cellar`, packed into `dist`. The king has the rat as its parent.
pub(crate) fn cellar() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("Cellar/game.toml", GAME)
        .write("Cellar/rats.csv", "id,like,hp,mood,drops\nrat,,5,calm,tail\nking,rat,,,\n")
        .write("Cellar/loot.csv", "id\ntail\ncheese\n")
        .write("Cellar/hints.csv", "text\nHide\n");
    sandbox.run("pack Cellar").exits(0);
    sandbox
}

/// The cellar, with `old` in its game file made `new`.
pub(crate) fn cellar_with(old: &str, new: &str) -> Sandbox {
    let sandbox = cellar();
    sandbox.edit("Cellar/game.toml", old, new).run("pack Cellar").exits(0);
    sandbox
}

/// Packs a mod of one file into `mods`.
pub(crate) fn pack_mod(sandbox: &Sandbox, name: &str, config: &str, file: &str, text: &str) {
    sandbox.write(&format!("{name}/modpacker.toml"), format!("game = 'Cellar'\n{config}"));
    sandbox.write(&format!("{name}/{file}"), text);
    sandbox.run(&format!("pack {name} --out mods")).exits(0);
}

/// With why each of the others is left out.
pub(crate) fn load(sandbox: &Sandbox) -> (Layers, Vec<String>) {
    let mut layers = Layers::open(sandbox.path("dist/Cellar.pack")).unwrap();
    let left_out = layers.add_folder(sandbox.path("mods")).unwrap();
    (layers, left_out.iter().map(ToString::to_string).collect())
}

fn names(layers: &Layers) -> Vec<&str> {
    layers.packs()[1..].iter().map(|layer| layer.name()).collect()
}

#[test]
fn two_mods_change_one_record_and_its_child_follows() {
    let sandbox = cellar();
    pack_mod(&sandbox, "Tough", "", "rats.csv", "id,hp\nrat,50\n");
    pack_mod(&sandbox, "Fast", "", "rats.toml", "[rat]\nspeed = 3\n");

    let (layers, _) = load(&sandbox);
    for id in ["rat", "king"] {
        let expected = json!({"id": id, "hp": 50, "speed": 3, "mood": "calm", "drops": ["tail"]});
        assert_eq!(layers.record::<Value>("rats", id).unwrap(), expected);
        let origin = |field| layers.origin_of_field("rats", id, field).unwrap().name();
        assert_eq!(["hp", "speed", "drops"].map(origin), ["Tough", "Fast", "Cellar"]);
    }
    assert_eq!(layers.collisions().unwrap(), []);
}

#[test]
fn a_change_reads_alike_in_every_format() {
    let sheet = "id,_increase.hp,_add.drops,speed\nrat,2,cheese,\n";
    let files = [
        ("csv", sheet.into()),
        (
            "tsv",
            sheet
                .to_uppercase()
                .replace(',', "\t")
                .replace("RAT", "rat")
                .replace("CHEESE", "cheese")
                .into(),
        ),
        ("xlsx", xlsx(&[("rats", sheet.trim_end())])),
        ("toml", "[rat]\n_increase.hp = 2\n_add.drops = ['cheese']".into()),
        ("json", r#"{"rat": {"_increase": {"hp": 2}, "_add": {"drops": ["cheese"]}}}"#.into()),
        ("yaml", "- {id: rat, _increase: {hp: 2}, _add: {drops: [cheese]}}".into()),
        ("ron", r#"[(id: "rat", _increase: (hp: 2), _add: (drops: ["cheese"]))]"#.into()),
        ("xml", r#"<a><rat id="rat"><_increase hp="2"/><_add drops="cheese"/></rat></a>"#.into()),
    ];
    for (extension, bytes) in files {
        let sandbox = cellar();
        sandbox.write("M/modpacker.toml", "game = 'Cellar'");
        sandbox.write(&format!("M/rats.{extension}"), bytes);
        sandbox.run("pack M --out mods --deny-warnings").exits(0);

        let rat: Value = load(&sandbox).0.record("rats", "rat").unwrap();
        assert_eq!(
            (&rat["hp"], &rat["drops"]),
            (&json!(7), &json!(["tail", "cheese"])),
            "{extension}"
        );
    }
}

#[test]
fn the_merged_record_is_what_is_checked() {
    let sandbox = cellar();
    sandbox.write("M/modpacker.toml", "game = 'Cellar'");
    for (change, rule) in [
        ("_increase.hp = 94", None),
        ("_increase.hp = 95", Some("out-of-range")),
        ("speed = 105", Some("fair")),
        ("_add.drops = ['gold']", Some("unknown-id")),
    ] {
        sandbox.write("M/rats.toml", format!("[king]\n{change}"));
        let findings = sandbox.run("check M --format json").findings();
        let rules = Vec::from_iter(findings.iter().filter_map(|it| it.split(['[', ']']).nth(1)));
        assert_eq!(rules, rule.as_slice(), "{change}");
    }
}

#[test]
fn a_game_can_have_mods_replace_whole_records_or_keep_them_out() {
    let sandbox = cellar();
    sandbox.edit("Cellar/game.toml", "inherit =", "mods = 'replace'\ninherit =");
    sandbox.edit("Cellar/game.toml", "files = 'loot.*'", "files = 'loot.*'\nmods = 'none'");
    sandbox.run("pack Cellar").exits(0);

    pack_mod(&sandbox, "Fast", "", "rats.csv", "id,speed\nrat,3\n");
    assert_eq!(load(&sandbox).0.record::<Value>("rats", "rat").unwrap()["hp"], 10);
    sandbox.write("Fast/loot.csv", "id\ngold\n").run("check Fast").exits(1).says("loot.csv");
}

#[test]
fn a_folder_loads_in_the_order_that_its_mods_ask_for() {
    let sandbox = cellar();
    pack_mod(&sandbox, "Z", "version = '1.2.0'", "loot.csv", "id\ngold\n");
    let needs_z = "depends = [{ name = 'Z', version = '>=1.1' }]";
    pack_mod(&sandbox, "B", needs_z, "rats.csv", "id,drops\nrat,gold\n");
    pack_mod(&sandbox, "A", "load_after = ['B', 'Nobody']", "a.txt", "a");
    pack_mod(&sandbox, "C", "depends = [{ name = 'Nobody', optional = true }]", "c.txt", "c");
    sandbox.run("check C").exits(0).says("[absent-dependency]");
    assert_eq!(names(&load(&sandbox).0), ["Z", "B", "A", "C"]);

    sandbox.remove("mods/Z-1.2.0.pack").write("mods/torn.pack", "MODP");
    pack_mod(&sandbox, "Z", "version = '1.0.0'", "loot.csv", "id\ngold\n");
    let (layers, left_out) = load(&sandbox);
    assert_eq!(names(&layers), ["Z", "A", "C"]);
    assert!(left_out[0].contains("torn.pack"), "{left_out:?}");
    assert_eq!(left_out[1], "the mod “B” needs the mod “Z” in a version >=1.1, and this is 1.0.0");
}

#[test]
fn a_mod_cannot_delete_what_another_uses_in_either_order() {
    for deleter in ["A", "Z"] {
        let sandbox = cellar();
        pack_mod(&sandbox, deleter, "", "loot.csv", "id,_delete\ncheese,true\n");
        pack_mod(&sandbox, "User", "", "rats.csv", "id,drops\nking,cheese\n");

        let (layers, left_out) = load(&sandbox);
        assert_eq!((names(&layers).len(), left_out.len()), (1, 1));
        let words = [&format!("“{deleter}”"), "“User”", "cheese", "does not work together"];
        assert!(words.iter().all(|it| left_out[0].contains(it)), "{left_out:?}");
        sandbox.run(&format!("check {deleter} User --together")).exits(1).says("cheese");
    }
}

#[test]
fn a_conflict_is_by_field_and_silent_where_mods_agree_or_one_depends_on_the_other() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.toml", "[rat]\nspeed = 2\nhp = 50\n");
    for (config, change, is_conflict) in [
        ("", "hp = 50", false),
        ("", "mood = 'cross'", false),
        ("", "_increase.hp = 1", false),
        ("depends = ['../A']", "hp = 60", false),
        ("", "hp = 60", true),
    ] {
        pack_mod(&sandbox, "B", config, "rats.toml", &format!("[rat]\n{change}\n"));
        let said = sandbox.run("check A B --together").exits(0);
        let said = said.stdout + &said.stderr;
        assert_eq!(said.contains("[mod-conflict]"), is_conflict, "{said}");
        assert_eq!(load(&sandbox).0.collisions().unwrap().len(), usize::from(is_conflict));
    }

    sandbox.run("check A B --together").says("B/rats.toml:2").says("A/rats.toml:3");
    sandbox.run("check A B --deny-warnings").exits(0);
    sandbox.run("report B A --together --out site").exits(0);
    let has_conflict = |page: &Vec<u8>| String::from_utf8_lossy(page).contains("mod-conflict");
    assert!(sandbox.tree("site").values().any(has_conflict));
}

#[test]
fn a_rule_that_only_two_mods_together_break_is_found() {
    let sandbox = cellar();
    pack_mod(&sandbox, "A", "", "rats.csv", "id,hp\nking,60\n");
    pack_mod(&sandbox, "B", "", "rats.csv", "id,speed\nking,60\n");
    for mods in ["A B", "mods", "A mods/B.pack", "mods/A.pack B"] {
        sandbox
            .run(&format!("check {mods} --together --deny-warnings"))
            .exits(1)
            .says("[fair]")
            .says("`king`");
    }
    sandbox.run("check mods --deny-warnings").exits(0);
}

#[test]
fn a_pack_is_held_to_the_rules_of_the_updated_game_but_not_for_what_the_game_breaks() {
    let sandbox = cellar();
    pack_mod(&sandbox, "Fast", "", "rats.csv", "id,speed\nking,3\n");
    pack_mod(&sandbox, "Rich", "", "loot.csv", "id\ngold\n");
    let rules =
        "{ name = 'slow', assert = 'speed < 3' }, { name = 'poor', assert = 'size(loot) < 3' },
        { name = 'strong', assert = 'hp > 5', severity = 'warning' }, { name = 'fair'";
    sandbox.edit("Cellar/game.toml", "{ name = 'fair'", rules).run("pack Cellar").exits(0);

    for game in ["dist/Cellar.pack", "./Cellar"] {
        let check =
            |name| sandbox.run(&format!("check mods/{name}.pack --game {game} --format json"));
        assert_eq!(check("Fast").findings(), ["Fast.pack:1 warning[slow]"]);
        assert_eq!(check("Rich").findings(), ["Rich.pack:1 warning[poor]"; 2]);
    }
}

#[test]
fn two_mods_of_a_built_in_game_must_not_define_one_id() {
    let sandbox = Sandbox::new();
    for name in ["A", "B"] {
        sandbox.write(&format!("{name}/modpacker.toml"), "game = 'heartwood'\nversion = '1.0.0'");
        sandbox.write(&format!("{name}/events.txt"), "id: dawn\nstarter\n  box Wake up.\n");
    }
    sandbox
        .run("check A B --together")
        .says("[mod-conflict]")
        .says("`dawn`")
        .says("A/events.txt:1");

    sandbox.edit("B/events.txt", "dawn", "dusk");
    sandbox.run("check A B --together --deny-warnings").exits(0);
}

#[test]
fn the_hash_covers_what_decides_how_a_pack_loads() {
    let sandbox = cellar();
    let hash = |name: &str| {
        let manifest = sandbox.text(&format!("mods/{name}.manifest.json"));
        serde_json::from_str::<Value>(&manifest).unwrap()["hash"].to_string()
    };
    pack_mod(&sandbox, "A", "", "a.txt", "a");

    let configs = ["", "depends = ['../A']", "load_after = ['A']"];
    let hashes = configs.map(|config| {
        pack_mod(&sandbox, "B", config, "b.txt", "b");
        hash("B")
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), configs.len());
}

#[test]
fn a_new_record_that_looks_like_a_mistyped_change_gets_a_note() {
    let sandbox = cellar();
    sandbox.run("new M --game Cellar").exits(0);
    assert!(sandbox.text("M/modpacker.toml").contains("game = \"Cellar\""));

    for (row, expected) in [
        ("kng,9,,", &["rats.csv:2 note[new-record]"][..]),
        ("kng,9,2,calm", &[]),
        ("king2,9,,", &[]),
        ("queen,9,,", &[]),
    ] {
        sandbox.write("M/rats.csv", format!("id,hp,speed,mood\n{row}\n"));
        assert_eq!(sandbox.run("check M --format json").exits(0).findings(), expected, "{row}");
    }
}

#[test]
fn where_ids_repeat_a_mods_record_is_one_more_unless_it_says_otherwise() {
    let sandbox = cellar_with("inherit =", "repeated_ids = ['*']\ninherit =");
    pack_mod(&sandbox, "A", "", "rats.csv", "id,hp\nrat,7\nrat,8\n");
    pack_mod(&sandbox, "B", "", "rats.csv", "id,_increase.hp\nrat,1\n");

    let rats = Value::from_iter(load(&sandbox).0.records::<Value>("rats").unwrap());
    assert_eq!(["rat", "rat#2", "rat#3"].map(|id| &rats[id]["hp"]), [6, 7, 8]);
}

#[test]
fn a_mod_can_change_the_one_record_that_has_an_empty_id() {
    let (one, two) = ("[{id: '', hp: 5}]", "[{id: '', hp: 5}, {id: '', hp: 6}]");
    for (game, change, expected) in [
        (one, "like: '', speed: 3", vec![[5, 3]]),
        (one, "_increase: {hp: 2}", vec![[7, 1]]),
        (one, "_replace: true, speed: 3", vec![[10, 3]]),
        (one, "_delete: true", vec![]),
        (one, "speed: 3", vec![[5, 1], [10, 3]]),
        (two, "like: '', speed: 3", vec![[5, 1], [6, 1], [10, 3]]),
    ] {
        let sandbox = cellar_with("inherit =", "repeated_ids = ['']\ninherit =");
        sandbox.write("Cellar/rats.csv", "id\n").write("Cellar/rats.yaml", game);
        sandbox.run("pack Cellar").exits(0);
        pack_mod(&sandbox, "A", "", "rats.yaml", &format!("[{{id: '', {change}}}]"));

        let rats = load(&sandbox).0.records::<Value>("rats").unwrap();
        let rats =
            Vec::from_iter(rats.iter().map(|(_, it)| json!([it["id"], it["hp"], it["speed"]])));
        let expected = Vec::from_iter(expected.iter().map(|[hp, speed]| json!(["", hp, speed])));
        assert_eq!(rats, expected, "{change}");
    }
}

#[test]
fn an_unknown_id_names_a_few_tables_and_counts_many() {
    let tables = "[tables.traps]\nfiles = 'traps.csv'\nfields.text.type = 'text'\n[tables.loot]";
    for (to, nouns) in [
        ("['loot', 'rats']", "loot or rat"),
        ("['loot', 'rats', 'hints', 'traps']", "loot or record of 3 other tables"),
    ] {
        let sandbox = cellar();
        sandbox.write("Cellar/traps.csv", "text\nSnap\n").edit(
            "Cellar/game.toml",
            "[tables.loot]",
            tables,
        );
        sandbox.edit("Cellar/game.toml", "to = 'loot'", &format!("to = {to}"));
        sandbox.edit("Cellar/rats.csv", "tail", "gold");
        sandbox.run("check Cellar").exits(1).says(&format!("no {nouns} is named `gold`"));
    }
}

#[test]
fn of_two_versions_of_a_mod_the_newer_loads() {
    let sandbox = cellar();
    for version in ["1.10.0", "1.9.0"] {
        pack_mod(&sandbox, "A", &format!("version = '{version}'"), "a.txt", "a");
    }
    let why = "the mod “A” is loaded in version 1.10.0, so version 1.9.0 is left out";
    assert_eq!(load(&sandbox).1, [why]);
}

#[test]
fn a_reference_that_may_be_absent_only_warns_and_keeps_no_mod_out() {
    let sandbox = cellar();
    sandbox.write("old/Cellar.pack", sandbox.read("dist/Cellar.pack"));
    sandbox.edit("Cellar/game.toml", "to = 'loot'", "to = 'loot', may_be_absent = true");
    sandbox.run("pack Cellar").exits(0);
    sandbox.run("diff old/Cellar.pack dist/Cellar.pack --deny-breaking").exits(0);
    sandbox.run("diff dist/Cellar.pack old/Cellar.pack --deny-breaking").exits(1);

    pack_mod(&sandbox, "A", "", "loot.csv", "id,_delete\ntail,true\n");
    pack_mod(&sandbox, "B", "", "rats.csv", "id,drops\nking,gold\n");
    assert_eq!(sandbox.run("check B --format json").findings(), ["rats.csv:2 warning[unknown-id]"]);
    assert_eq!(names(&load(&sandbox).0), ["A", "B"]);
}

#[test]
fn where_ids_repeat_a_copy_may_stand_before_its_original() {
    let sandbox = cellar_with("inherit =", "repeated_ids = ['*']\ninherit =");
    pack_mod(&sandbox, "A", "", "rats.csv", "id,like,hp,speed\nmole,mole,,4\nmole,,7,\n");

    let mole: Value = load(&sandbox).0.record("rats", "mole").unwrap();
    assert_eq!([&mole["hp"], &mole["speed"]], [7, 4]);
}

#[test]
fn only_the_games_maker_is_advised_to_edit_the_game_file() {
    let sandbox = cellar();
    sandbox.write("Fat/modpacker.toml", "game = 'Cellar'");
    sandbox.write("Fat/rats.csv", "id,whiskers\nrat,3\n");
    sandbox.write(
        "Fat/loot.json",
        r#"{"loot": [{"id": "crumb", "weight": 1}], "traps": [{"id": "a"}]}"#,
    );
    let run = sandbox.run("check Fat").says("`whiskers`").says("`weight`").says("`traps`");
    assert!(!format!("{}{}", run.stdout, run.stderr).contains("game file"));

    sandbox.write("Cellar/loot.csv", "id,weight\ntail,1\n");
    sandbox.run("check Cellar").says("add the field to the game file");
}

#[test]
fn a_mods_table_file_that_no_pattern_takes_is_a_warning() {
    let sandbox = cellar();
    sandbox.write("Cellar/keys.json", "{}").run("pack Cellar").exits(0);
    sandbox.write("M/modpacker.toml", "game = 'Cellar'\n[files]\n'credits.json' = 'text'");
    for path in ["keys.json", "package.json", "credits.json", "talk/king.json", "art/rats.json"] {
        sandbox.write(&format!("M/{path}"), "{}");
    }
    sandbox.write("M/art/rats.png", png(2, &[RED])).write("M/rats.toml", "[rat]\nhp = 7");
    assert_eq!(sandbox.run("check M --format json").findings(), [""; 0]);

    for (path, patterns) in [
        ("hints.toml", "patterns: `hints.csv`\n"),
        ("data/rats.yaml", "patterns: `rats.*`\n"),
        ("data/storm.csv", "`hints.csv`, `loot.*` or `rats.*`"),
    ] {
        sandbox.write(&format!("M/{path}"), "a\n").run("check M").exits(0).says(patterns);
        let expected = format!("{path}:1 warning[unread-rows]");
        assert_eq!(sandbox.run("check M --format json").findings(), [expected]);
        sandbox.remove(&format!("M/{path}"));
    }
}
