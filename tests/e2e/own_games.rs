//! Every command, for a game that a game file describes.

use std::net::Ipv4Addr;

use modpacker_format::{Manifest, Pack, Value};
use serde_json::json;

use crate::sandbox::Sandbox;

const GAME: &str = "title = 'Pond'\n[tables.frogs]\nfiles = 'frogs*.csv'\nid = 'id'\ndisplay = 'name'\nsaved = true\n\
    [tables.frogs.fields]\nid = { type = 'text' }\nname = { type = 'text', unique = true }\nhp = { type = 'int' }\n\
    mate = { type = 'ref', to = 'frogs' }\nskin = { type = 'file' }\n";

/// `Pond`, with the frogs `f0` and up. Each is the mate of the next.
pub(crate) fn pond(frogs: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = (1..frogs).map(|n| format!("f{n},Frog {n},{n},f{},\n", n - 1));
    let rows = format!("id,name,hp,mate,skin\nf0,First,,,art\\a.png\n{}", String::from_iter(rows));
    sandbox.write("Pond/game.toml", GAME).write("Pond/frogs.csv", rows);
    sandbox.write("Pond/art/a.png", crate::media::make("png 4x4"));
    sandbox
}

#[test]
fn small_and_large_tables_read_alike() {
    #[derive(serde::Deserialize)]
    struct Frog {
        hp: Option<f32>,
    }
    for count in [64, 65, 5000] {
        let sandbox = pond(count);
        sandbox.run("pack Pond --out out").exits(0);
        let mut pack = Pack::open(sandbox.path("out/Pond.pack")).unwrap();
        let manifest = Manifest::from_json(&sandbox.read("out/Pond.manifest.json")).unwrap();
        assert_eq!((&pack.manifest(), manifest.format), (&manifest, 3));
        assert_eq!(manifest.to_json(), sandbox.text("out/Pond.manifest.json"));
        assert_eq!(pack.game_file().unwrap().as_deref(), Some(GAME));
        assert_eq!(Vec::from_iter(pack.paths().map(|it| it.as_str())), ["art/a.png", "frogs.csv"]);

        assert_eq!(manifest.large_tables.is_empty(), count <= 64);
        assert_eq!(
            (Vec::from_iter(pack.tables()), pack.count("frogs")),
            (vec!["frogs"], Some(count as u64))
        );
        let all = pack.records::<Value>("frogs").unwrap();
        assert_eq!(
            pack.read_ids("frogs").unwrap(),
            Vec::from_iter(all.iter().map(|it| it.0.clone()))
        );
        assert!(pack.ids("frogs").eq(all.iter().map(|(id, _)| id)));
        assert_eq!((all.len(), pack.ids("toads").count()), (count, 0));
        for (id, record) in &all {
            assert_eq!(&pack.record::<Value>("frogs", id).unwrap(), record);
        }
        assert_eq!(json!(all[0].1), json!({"id": "f0", "name": "First", "skin": "art/a.png"}));
        assert_eq!(pack.records::<Frog>("frogs").unwrap()[1].1.hp, Some(1.0));
        for absent in ["", "f00", "z"] {
            assert!(matches!(
                pack.record::<Value>("frogs", absent),
                Err(modpacker_format::Error::NotFound(_))
            ));
        }
        sandbox.run("verify out/Pond.pack --manifest out/Pond.manifest.json").exits(0);
        sandbox.run("inspect out/Pond.pack frogs f20").exits(0).says("Frog 20");
        let shown = |path| sandbox.run(&format!("inspect {path} --format json")).exits(0).json();
        assert_eq!(shown("out/Pond.pack"), shown("Pond"));
    }
}

#[test]
fn a_large_table_keeps_whole_numbers_of_every_size() {
    let powers = (0..53).map(|power| 1i64 << power);
    let numbers = Vec::from_iter(powers.flat_map(|it| [it - 1, it, -it, -it - 1]));
    let rows = numbers.iter().enumerate().map(|(row, hp)| format!("f{row:03},{hp}\n"));
    let sandbox = pond(1);
    sandbox.write("Pond/frogs.csv", format!("id,hp\n{}", String::from_iter(rows)));
    sandbox.run("pack Pond --out out").exits(0);

    let frogs = Pack::open(sandbox.path("out/Pond.pack")).unwrap().records::<Value>("frogs");
    let read = frogs.unwrap().into_iter().map(|(_, it)| it.get("hp").unwrap().as_int().unwrap());
    assert_eq!(Vec::from_iter(read), numbers);
}

#[test]
fn one_record_and_a_whole_table_both_fill_a_map_whose_keys_are_numbers() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Level {
        gold: std::collections::BTreeMap<u32, f32>,
    }
    for count in [64, 65] {
        let sandbox = Sandbox::new();
        let levels = vec![json!({"gold": {"10": 5, "2": 0.5}}); count];
        sandbox.write("Pond/levels.json", json!(levels).to_string());
        sandbox.write(
            "Pond/game.toml",
            "[tables.levels]\nfiles = '*.json'\nfields.gold.type = 'data'",
        );
        sandbox.run("pack Pond --out out").exits(0);

        let mut pack = Pack::open(sandbox.path("out/Pond.pack")).unwrap();
        let first = Level { gold: [(2, 0.5), (10, 5.0)].into() };
        assert_eq!(pack.record::<Level>("levels", "1").unwrap(), first);
        assert_eq!(pack.records::<Level>("levels").unwrap()[0].1, first);
    }
}

#[test]
fn a_whole_table_fills_the_same_types_as_one_record() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    enum Name {
        Bürli,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Frog {
        /// It reads a text only from a format that calls itself human-readable.
        id: Ipv4Addr,
        name: Option<Name>,
        hp: i64,
    }
    for count in [64, 65] {
        let sandbox = pond(1);
        let rows = (1..count).map(|n| format!("10.0.0.{n},,{}\n", n - 30));
        let rows = format!("id,name,hp\n10.0.0.0,Bürli,7\n{}", String::from_iter(rows));
        sandbox.write("Pond/frogs.csv", rows).run("pack Pond --out out").exits(0);
        let mut pack = Pack::open(sandbox.path("out/Pond.pack")).unwrap();
        let all = pack.records::<Frog>("frogs").unwrap();
        let first = Frog { id: Ipv4Addr::new(10, 0, 0, 0), name: Some(Name::Bürli), hp: 7 };
        assert_eq!((all.len(), &all[0].1), (count as usize, &first));
        for (id, frog) in &all[1..] {
            assert_eq!(frog.hp, i64::from(frog.id.octets()[3]) - 30);
            assert_eq!(&pack.record::<Frog>("frogs", id).unwrap(), frog);
        }
    }
}

#[test]
fn no_changed_byte_of_a_pack_with_blocks_goes_unnoticed() {
    let sandbox = pond(300);
    sandbox.run("pack Pond --out out").exits(0);
    let whole = sandbox.read("out/Pond.pack");
    for at in (0..16).chain((16..whole.len()).step_by(7)) {
        let mut bytes = whole.clone();
        bytes[at] ^= 3;
        assert!(
            Pack::new(std::io::Cursor::new(bytes)).and_then(|mut it| it.verify()).is_err(),
            "byte {at}"
        );
    }
}

#[test]
fn two_packs_alone_give_a_diff_by_field_across_a_changed_game_file() {
    for (before, after) in [(9, 9), (300, 300), (64, 65)] {
        let (old, new) = (pond(before), pond(after));
        old.run("pack Pond --out out").exits(0);
        new.write("old.pack", old.read("out/Pond.pack"));
        new.edit("Pond/frogs.csv", "Frog 3,3,", "Frog 3,55,").edit(
            "Pond/game.toml",
            "'Pond'",
            "'Pond II'\nversion = 2",
        );
        new.edit("Pond/frogs.csv", "f5,Frog 5", "five,Frog 5").edit(
            "Pond/frogs.csv",
            ",f5,",
            ",five,",
        );
        new.run("pack Pond --out out").exits(0);
        new.remove("Pond");
        let diff = new.run("diff old.pack out/Pond.pack --format json").exits(0).json();
        assert_eq!(diff["records"].as_array().unwrap().len(), 4 + after - before);
        let frog = diff["records"].as_array().unwrap().iter().find(|it| it["id"] == "f3").unwrap();
        assert_eq!(frog["fields"], json!([{"field": "hp", "old": 3, "new": 55}]));
        assert_eq!(diff["breaking"][0]["to"], "five");
        new.run("diff old.pack out/Pond.pack --format steam")
            .exits(0)
            .says("Frog 3 (frog): hp 3 → 55");

        let by_manifest =
            new.run("diff old.pack out/Pond.manifest.json --format json").exits(0).json();
        assert_eq!(by_manifest["records_compared"], after <= 64);
        assert_eq!(by_manifest["tables"][0]["table"] == "frogs", after > 64);
    }
}

#[test]
fn tables_that_are_kept_back_do_not_ship_and_still_make_a_release_differ() {
    let sandbox = pond(3);
    sandbox.edit("Pond/game.toml", "title", "ship_tables = false\ntitle");
    sandbox.run("pack Pond --out out --set-version 1 --release --install mods").exits(0);
    assert_eq!(Vec::from_iter(sandbox.tree("mods/Pond").into_keys()), ["art/a.png"]);
    sandbox.run("verify out/Pond-1.zip").exits(0).says("1 file");
    sandbox.edit("Pond/frogs.csv", "Frog 2,2", "Frog 2,9");
    sandbox.run("pack Pond --out out --set-version 1 --release").exits(1).says("already-released");
    sandbox.run("pack Pond --out out --set-version 2 --release --since last").exits(0);
    assert!(sandbox.text("out/Pond-2.changes.txt").contains("hp 2 → 9"));
}

#[test]
fn a_changed_game_file_is_never_answered_from_the_cache() {
    let sandbox = pond(3);
    sandbox.rename("Pond/game.toml", "pond.toml");
    let pack = || sandbox.run("pack Pond --out out --game pond.toml");
    pack().exits(0);
    sandbox.edit("pond.toml", "'int'", "'int', max = 1");
    pack().exits(1).says("at most 1");
    sandbox.run("check Pond --game absent.toml").exits(2);
}

#[test]
fn a_mod_is_checked_against_the_games_pack_and_overrides_its_records() {
    let sandbox = pond(300);
    sandbox.run("pack Pond --out out").exits(0);
    sandbox.remove("Pond").run("new Mod --game out/Pond.pack").exits(0);
    sandbox.write("Mod/frogs.csv", "id,name,mate,skin\nf7,Frog 7,f299,art/a.png\nnew,Newt,f7,\n");
    let tables = sandbox.tables("Mod");
    assert_eq!(tables["frogs"]["f7"]["skin"], "art/a.png");
    assert_eq!(tables["frogs"].as_object().unwrap().len(), 2);
    sandbox.write("Mod/frogs.csv", "id,name,mate,skin\nnew,Frog 8,f300,art/b.png\n");
    let rules = ["duplicate-value", "unknown-id", "missing-file"];
    assert_eq!(
        sandbox.run("check Mod --format json").exits(1).findings(),
        rules.map(|rule| format!("frogs.csv:2 error[{rule}]"))
    );
}

#[test]
fn where_and_rename_reach_into_every_text_format() {
    let sandbox = Sandbox::with_example("PuddlePost/assets");
    let run = |args: &str| sandbox.run(&format!("{args} PuddlePost/assets")).exits(0);
    let uses = run("where --format json tool umbrella").json();
    let uses =
        uses["uses"].as_array().unwrap().iter().map(|it| format!("{} {}", it["role"], it["path"]));
    assert_eq!(
        Vec::from_iter(uses).join(", ").replace('"', ""),
        "defines data/gear.json, tests data/hazards.toml, tests data/hazards.toml, gives data/stops.csv"
    );
    // The game file keeps each old id, for mods.
    let files = || {
        let mut files = sandbox.tree("");
        files.remove("PuddlePost/assets/game.toml");
        files
    };
    let before = files();
    for (kind, old, new) in [
        ("tool", "umbrella", "brolly"),
        ("hazard", "fog", "mist"),
        ("file", "art/fog.png", "art/m.png"),
    ] {
        run(&format!("rename {kind} {old} {new}"));
        assert_ne!(files(), before);
        run("check --deny-warnings");
        run(&format!("rename {kind} {new} {old}"));
        assert_eq!(files(), before);
    }
    sandbox.run("rename tool umbrella a,b PuddlePost/assets").exits(1);
}

#[test]
fn the_report_and_the_library_take_any_table_name() {
    let sandbox = pond(3);
    let game = GAME
        .replace("tables.frogs", "tables.'Ü/../<b>'")
        .replace("to = 'frogs'", "to = 'Ü/../<b>'");
    sandbox.remove("Pond/game.toml").write("odd.toml", game);
    sandbox.run("report Pond --game odd.toml --out site").exits(0);
    let pages = sandbox.tree("site");
    let (_, page) = pages.iter().find(|(path, _)| path.starts_with("table.")).unwrap();
    let page = String::from_utf8_lossy(page);
    assert!(page.contains("Frog 2") && !page.contains("<b>"));
    let build = modpacker::Build::new(sandbox.path("Pond"))
        .game(sandbox.path("odd.toml").to_str().unwrap());
    assert_eq!(build.check().unwrap()[0].tables["Ü/../<b>"], 3);
}

#[test]
fn a_folder_without_tables_packs_in_format_1() {
    let sandbox = Sandbox::new();
    sandbox
        .write("assets/art/a.png", crate::media::make("png 4x4"))
        .write("assets/level.txt", "###");
    sandbox.run("new assets --infer").exits(0);
    assert!(sandbox.run("pack assets --out out --format json").exits(0).findings().is_empty());
    let manifest = Pack::open(sandbox.path("out/assets.pack")).unwrap().manifest();
    assert_eq!((manifest.format, &*manifest.game, manifest.files.len()), (1, "files", 2));
}

#[test]
fn an_inferred_game_file_says_what_a_person_would_and_passes() {
    let sandbox = Sandbox::new();
    let files = [
        (
            "items.csv",
            "Our items;;\nID;Item Name;Weight;icon\nfly;Fly;0,5;a.png\nreed;Reed;2;a.png\nmud;Mud;3;\n",
        ),
        ("ponds.tsv", "id\tzip\tis_deep\n1\t007\t0\n2\t120\t1\n"),
        ("data/frogs_1.csv", "id,drops,pond_id,level,bite,stats.leap\nbull,fly|reed,1,1,2-5,3\n"),
        ("data/frogs_2.csv", "id,drops,pond_id,level,bite,stats.leap\ntree,mud,0,2,1-3,\n"),
        ("data/sightings.csv", "frog_id,pond_id,count\nbull,1,4\nbull,2,4\n"),
        ("spells/hop.json", r#"{"name": "Hop", "effect": 3, "cost": {"mud": 1}}"#),
        ("spells/sing.json", r#"{"name": "Sing", "effect": {"sleep": true}, "cost": {"mud": 2}}"#),
        ("quests.toml", "[first]\nreward = 'fly'\n[second]\nreward = 'mud'\n"),
        ("torn.json", "{"),
    ];
    files.iter().for_each(|(path, text)| _ = sandbox.write(&format!("Pond/{path}"), text));
    sandbox.write("Pond/art/a.png", crate::media::make("png 4x4"));
    let before = sandbox.tree("Pond");
    sandbox.run("new Pond --infer").exits(0).says("`torn.json` is not read as a table");
    assert!(before.iter().all(|(path, bytes)| sandbox.read(&format!("Pond/{path}")) == *bytes));

    let game = Vec::from_iter(sandbox.text("Pond/game.toml").split_whitespace())
        .join(" ")
        .replace('"', "'");
    for line in [
        "[tables.frogs] files = ['data/frogs_*.csv'] id = 'id'",
        "drops = { type = 'ref', to = 'items', list = true }",
        "pond_id = { type = 'ref', to = 'ponds', values = ['0'] }",
        "level = { type = 'int' } bite = { type = 'range' }",
        "stats = { type = 'group'",
        "item_name = { type = 'text', translate = true, required = true } weight = { type = 'number', required = true }",
        "icon = { type = 'file', media = 'picture', folder = 'art' }",
        "zip = { type = 'text' } is_deep = { type = 'bool' }",
        "id = ['frog_id', 'pond_id']",
        "[tables.spells] files = ['spells/*.json'] id = 'id' display = 'name'",
        "reward = { type = 'ref', to = 'items' }",
    ] {
        assert!(game.contains(line), "no {line} in {game}");
    }
    sandbox.run("check Pond --deny-warnings").exits(0);
    assert_eq!(sandbox.tables("Pond")["spells"]["sing"]["effect"], json!({"sleep": true}));
    sandbox.run("new Pond --infer").exits(0).says("nothing is new");
}

#[test]
fn infer_passes_over_a_file_whose_field_could_not_be_named() {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/frogs.csv", "id,hp\nbull,1\n");
    sandbox.write("Pond/long.csv", format!("id,{}\n", "à".repeat(101)));
    sandbox.write("Pond/part.csv", format!("id,hp,stats.{}\na,1,2\n", "à".repeat(101)));
    sandbox.write("Pond/odd.json", r#"[{"id": "a", "two\nlines": 1}]"#);
    let inferred = sandbox.run("new Pond --infer").exits(0).says("field's name");
    inferred.says("`long.csv` is not").says("`part.csv` is not").says("`odd.json` is not");
    sandbox.run("check Pond").exits(0);
}

#[test]
fn where_and_rename_list_the_same_word_where_nothing_checks_it() {
    let sandbox = Sandbox::new();
    let fields = "fields = { id.type = 'text', say.type = 'text', spell.type = 'data' }";
    sandbox.write("Pond/game.toml", format!("[tables.mobs]\nfiles = 'mobs'\nid = 'id'\n{fields}"));
    sandbox.write("Pond/mobs/rat.json", r#"{"say": "a rat"}"#);
    sandbox
        .write("Pond/mobs/witch.json", "{\"spell\": {\n\"summon\": \"rat\",\n\"rate\": \"rats\"}}");
    sandbox.write("Pond/cellar.tmx", "<map>\n<crate/>\n<object name=\"rat\"/></map>");

    let answer = sandbox.run("where mob rat Pond --format json").exits(0).json();
    let possible = answer["possible"].as_array().unwrap().iter();
    let places = Vec::from_iter(possible.map(|it| json!([it["path"], it["line"]])));
    assert_eq!(places, [json!(["cellar.tmx", 3]), json!(["mobs/witch.json", 2])]);
    assert!(!sandbox.run("where mob rat Pond").stdout.contains("Nothing"));
    sandbox.run("where mob witch Pond").says("Nothing in the mod uses it");

    // Its file's name is its id.
    sandbox.run("rename mob rat mouse Pond").exits(0).says("cellar.tmx:3").says("witch.json:2");
    assert!(sandbox.exists("Pond/mobs/mouse.json") && !sandbox.exists("Pond/mobs/rat.json"));
    assert!(sandbox.text("Pond/mobs/witch.json").contains("\"rat\""));
}

#[test]
fn with_very_many_tables_only_the_overview_lists_them() {
    let sandbox = Sandbox::new();
    let table = |n| format!("[tables.t{n}]\nfiles = 't.csv'\nfields.a.type = 'int'\n");
    sandbox
        .write("Pond/game.toml", String::from_iter((0..201).map(table)))
        .write("Pond/t.csv", "a\n1");
    sandbox.run("report Pond --out site").exits(0);
    assert!(sandbox.text("site/index.html").contains("table-t200.html"));

    let page = sandbox.text("site/table-t0.html");
    assert!(page.contains("All tables") && !page.contains("table-t200.html"));
}

#[test]
fn a_long_json_list_reads_as_a_short_one_does() {
    let sandbox = Sandbox::new();
    let fields = "n = { type = 'int', list = true }, any = { type = 'data' }";
    sandbox
        .write("Pond/game.toml", format!("[tables.t]\nfiles = 't.json'\nfields = {{ {fields} }}"));

    for padding in [1, 1 << 20] {
        let gap = format!("/* {} */", " ".repeat(padding));
        let first = format!("{{n: [1, {gap} 2, 3,], any: [[{gap} null], 'a\nb']}}");
        sandbox.write("Pond/t.json", format!("{{t: [{first},\n{{n: [4]}}]}}"));
        let wanted = json!({"1": {"n": [1, 2, 3], "any": [[null], "a\nb"]}, "2": {"n": [4]}});
        assert_eq!(sandbox.tables("Pond")["t"], wanted);

        sandbox.edit("Pond/t.json", "3,", "\n'x'").edit("Pond/t.json", "{n: [4]", "null, {n: [4]");
        let findings = sandbox.run("check Pond --format json").exits(1).findings();
        assert_eq!(findings, ["t.json:2 error[wrong-type]", "t.json:4 warning[unclear-value]"]);
    }
}
