//! `add` in a game that a game file describes.

use crate::sandbox::Sandbox;

const FIELDS: &str = "id = { type = 'text' }\nhp = { type = 'int', min = 1, required = true }\n\
    home = { type = 'choice', values = ['pond'], required = true }\nnote = { type = 'text' }";

fn pond(files: &str, settings: &str, fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let table = format!("[tables.frogs]\nfiles = ['{files}']\n{settings}");
    sandbox.write("Pond/game.toml", format!("{table}\n[tables.frogs.fields]\n{fields}"));
    sandbox
}

/// Each file, with what `add` writes between `«` and `»`.
const FILES: [(&str, &str); 32] = [
    ("json", r#"[{"id":"a", "hp":3, "home":"pond"}«, {"id":"newt", "hp":1, "home":"pond"}»]"#),
    (
        "xml",
        "<a>\n <f id='a' hp='3' home='pond'/> <!-- big -->«\n <f id=\"newt\" hp=\"1\" home=\"pond\"/>»\n</a>",
    ),
    ("csv", "Frogs\nHP;Id;home;#\n3;\"bull\";pond;big«\n1;\"newt\";pond;»\n## more soon\n"),
    ("csv", "id, hp, home\nbull, 3, pond«\nnewt, 1, pond»"),
    ("csv", "«id,hp,home,note\nnewt,1,pond,\n»"),
    ("tsv", "id\thp\thome«\nnewt\t1\tpond»\n"),
    ("json", r#"[{"hp":3,"id":"bull","home":"pond"}«,{"hp":1,"id":"newt","home":"pond"}»]"#),
    (
        "json",
        "{\"frogs\": [\n\t{\n\t\t\"id\": \"bull\", \"HP\": 3, \"home\": \"pond\"\n\t}«,» // big«\n\t{\n\t\t\"id\": \"newt\",\n\t\t\"HP\": 1,\n\t\t\"home\": \"pond\"\n\t}»\n]}",
    ),
    (
        "json",
        "{\n  \"bull\": { \"hp\": 3, \"home\": \"pond\" },«\n  \"newt\": { \"hp\": 1, \"home\": \"pond\" },»\n}",
    ),
    ("json", "[«\n  {\n    \"id\": \"newt\",\n    \"hp\": 1,\n    \"home\": \"pond\"\n  }\n»]"),
    (
        "toml",
        "[[frogs]]\n  id='bull'\n  hp=3\n  home='pond'«\n\n[[frogs]]\n  id=\"newt\"\n  hp=1\n  home=\"pond\"»\n",
    ),
    ("toml", "[frogs.bull]\nhp = 3\nhome = 'pond'«\n\n[frogs.newt]\nhp = 1\nhome = \"pond\"»"),
    (
        "toml",
        "[frogs]\nbull = { hp = 3, home = 'pond' } # big«\nnewt = { hp = 1, home = \"pond\" }»\n",
    ),
    (
        "toml",
        "frogs = [\n  { id = 'bull', hp = 3, home = 'pond' },«\n  { id = \"newt\", hp = 1, home = \"pond\" },»\n]",
    ),
    ("toml", "frogs = [«{ id = \"newt\", hp = 1, home = \"pond\" }»]"),
    ("toml", "# Frogs«\n\n[newt]\nhp = 1\nhome = \"pond\"»\n"),
    ("yaml", "- id: 'bull'\n  hp: 3\n  home: pond«\n- id: \"newt\"\n  hp: 1\n  home: pond»\n"),
    (
        "yaml",
        "frogs:\n  - id: bull\n    hp: 3\n    home: pond\n    note: |\n      # big«\n  - id: newt\n    hp: 1\n    home: pond»\n\n# Toads\n'#toads': 0\n",
    ),
    ("yaml", "- {id: bull, hp: 3, home: pond}«\n- {id: newt, hp: 1, home: pond}»"),
    ("yaml", "bull:\n    hp: 3\n    home: pond«\nnewt:\n    hp: 1\n    home: pond»\n"),
    (
        "yaml",
        "id: a\nhp: 3\nhome: pond\n---\nid: b\nhp: 3\nhome: pond«\n---\nid: newt\nhp: 1\nhome: pond»\n",
    ),
    ("yaml", "frogs: [«{id: newt, hp: 1, home: pond}»]\n"),
    ("yaml", "# Frogs«\n- id: newt\n  hp: 1\n  home: pond»\n"),
    (
        "ron",
        "[\n  Frog(\n    id: \"bull\", hp: 3, home: pond,\n  ),«\n  Frog(\n    id: \"newt\",\n    hp: 1,\n    home: pond,\n  ),»\n]",
    ),
    ("ron", "{\n  \"bull\": (hp: 3, home: pond)«,\n  \"newt\": (hp: 1, home: pond)»\n}"),
    ("ron", "{bull: (hp: 3, home: \"pond\")«, newt: (hp: 1, home: \"pond\")»}"),
    ("ron", "«[\n    (\n        id: \"newt\",\n        hp: 1,\n        home: pond,\n    ),\n]\n»"),
    (
        "xml",
        "<a>\n  <frog id=\"bull\" hp=\"3\" home=\"pond\"/>«\n  <frog id=\"newt\" hp=\"1\" home=\"pond\"/>»\n</a>",
    ),
    (
        "xml",
        "<a>\n <frog id=\"bull\">\n  <hp>3</hp>\n  <home>pond</home>\n </frog>«\n <frog id=\"newt\">\n  <hp>1</hp>\n  <home>pond</home>\n </frog>»\n</a>",
    ),
    (
        "xml",
        "<a><f id=\"a\" hp=\"3\" home=\"pond\"/><f id=\"b\" hp=\"3\" home=\"pond\"/>«<f id=\"newt\" hp=\"1\" home=\"pond\"/>»</a>",
    ),
    ("json", "«[\n  {\n    \"id\": \"newt\",\n    \"hp\": 1,\n    \"home\": \"pond\"\n  }\n]\n»"),
    ("json", "{«\n  \"newt\": {\n    \"hp\": 1,\n    \"home\": \"pond\"\n  }\n»}"),
];

#[test]
fn a_record_is_written_as_the_others_in_its_file_are() {
    for (extension, marked) in FILES {
        let path = format!("Pond/frogs.{extension}");
        let sandbox = pond(&format!("*frogs*.{extension}"), "id = 'id'", FIELDS);
        let before = String::from_iter(marked.split(['«', '»']).step_by(2));
        if !before.is_empty() {
            sandbox.write(&path, before);
        }

        sandbox.run("add frog newt Pond").exits(0).says("Fill in hp, home");
        assert_eq!(sandbox.text(&path), marked.replace(['«', '»'], ""));
        sandbox.run("check Pond --deny-warnings").exits(0);
    }
}

#[test]
fn where_each_record_has_a_file_so_does_the_new_one() {
    for (extension, old, new) in [
        ("json", "{\"hp\": 3, \"home\": \"pond\"}", "{\"hp\": 1, \"home\": \"pond\"}\n"),
        (
            "toml",
            "id = 'bull'\r\nhp = 3\r\nhome = 'pond'",
            "id = \"newt\"\r\nhp = 1\r\nhome = \"pond\"\r\n",
        ),
        ("yaml", "home: pond\nhp: 3", "home: pond\nhp: 1\n"),
        ("ron", "Frog(hp: 3, home: pond)", "Frog(hp: 1, home: pond)\n"),
        ("xml", "<frog hp='3' home='pond'/>", "<frog hp=\"1\" home=\"pond\"/>\n"),
    ] {
        let sandbox = pond("frogs/*", "id = 'id'", FIELDS);
        sandbox.write(&format!("Pond/frogs/bull.{extension}"), old);
        sandbox.run("add frog newt Pond").exits(0);
        assert_eq!(sandbox.text(&format!("Pond/frogs/newt.{extension}")), new);
        sandbox.run("add frog ../newt Pond").exits(1);
    }
}

#[test]
fn where_each_record_has_a_folder_so_does_the_new_one() {
    for (old, new) in [("bull/frog", "newt/frog"), ("bull/bull", "newt/newt")] {
        let sandbox = pond("frogs/*/*.json", "id = 'id'", FIELDS);
        let frog = |id, hp| format!("{{\"id\": \"{id}\", \"hp\": {hp}, \"home\": \"pond\"}}\n");
        sandbox.write(&format!("Pond/frogs/{old}.json"), frog("bull", 3));
        sandbox.run("add frog newt Pond").exits(0);
        assert_eq!(sandbox.text(&format!("Pond/frogs/{new}.json")), frog("newt", 1));
    }
}

#[test]
fn an_id_may_have_a_slash_unless_it_is_a_path() {
    let sandbox = pond("data/frogs.csv", "id = 'id'", FIELDS);
    sandbox.run("add frog tree/green Pond").exits(0).says("Added frog tree/green");
    sandbox.run("add frog Pond/data Pond").exits(1).says("not for a file");
}

#[test]
fn each_type_gets_a_value_that_it_accepts_in_each_format() {
    let fields = r#"id = { type = "int", min = 5 }
        name = { type = "text", unique = true, required = true }
        rank = { type = "int", unique = true, max = -2, min = -9, required = true }
        bite = { type = "range", min = 2, required = true }
        art = { type = "file", media = "picture", folder = "art", extension = "png", required = true }
        eats = { type = "ref", to = "frogs", values = ["none"], required = true }
        tint = { type = "tuple", of = [{ type = "int" }, { type = "number" }], split = ",", required = true }
        legs = { type = "bool", list = true, len = 2, required = true }
        stats = { type = "group", fields = { leap = { type = "int", required = true } }, required = true }
        costs = { type = "map", value = { type = "int" }, required = true }
        gift = { type = "union", variants = { heal = { type = "int" } }, required = true }
        spell = { type = "Spell", required = true }
        [types.Spell]
        type = "union"
        tag = "kind"
        variants.twice = { type = "group", fields = { spell = { type = "Spell", required = true } } }
        variants.hop = { type = "group", fields = { far = { type = "int", required = true } } }"#;
    for extension in ["csv", "json", "toml", "yaml", "ron"] {
        let sandbox = pond(&format!("data/**/*.{extension}"), "id = 'id'", fields);
        sandbox.write("Pond/art/bull.png", crate::media::make("png 2x2"));
        for id in [5, 6] {
            sandbox
                .run("add frog next Pond")
                .exits(0)
                .says(&format!("frog {id} (Pond/data/frogs."));
        }
        sandbox.run("check Pond --deny-warnings").exits(0);
    }
}

#[test]
fn a_file_of_several_tables_gets_the_key_or_the_mark_of_this_one() {
    let toads = "[tables.toads]\nfiles = ['all.*']\nid = 'id'\nfields.id = { type = 'text' }";
    for (extension, text) in [
        ("json", "{\n  \"toads\": [{\"id\": \"cane\"}]\n}"),
        ("yaml", "toads:\n- id: cane\n"),
        ("yaml", "frogs:\ntoads:\n- id: cane\n"),
        ("toml", "[[toads]]\nid = 'cane'\n"),
        ("ron", "(toads: [(id: \"cane\")])"),
    ] {
        let sandbox = pond("all.*", "id = 'id'", &format!("{FIELDS}\n{toads}"));
        sandbox.write(&format!("Pond/all.{extension}"), text).run("add frog newt Pond").exits(0);
        let tables = sandbox.tables("Pond");
        assert!(
            tables["frogs"]["newt"]["hp"] == 1 && tables["toads"]["cane"].is_object(),
            "{text}"
        );
    }

    let sandbox = pond("all.json", "id = 'id'\nat = 'life.all'\nmatch = { type = 'FROG' }", FIELDS);
    sandbox.run("add frog newt Pond").exits(0);
    assert_eq!(sandbox.tables("Pond")["frogs"]["newt"]["home"], "pond");
}

#[test]
fn a_row_without_an_id_goes_last_so_that_no_other_moves() {
    let sandbox = pond("*.csv", "", "note = { type = 'text' }");
    sandbox.write("Pond/a.csv", "note\none\ntwo\n").write("Pond/b.csv", "note\nthree\n");
    sandbox.run("add frog 9 Pond").exits(1).says("give `next`");
    sandbox.run("add frog next Pond").exits(0).says("frog 4 (Pond/b.csv:3)");
}

#[test]
fn a_mod_borrows_a_value_from_its_game_and_takes_none_of_its_ids() {
    let sandbox = Sandbox::with_example("PuddlePost");
    let place = "PuddlePost/mods/Storm --game PuddlePost/assets";
    sandbox.run(&format!("add stop old_boot {place}")).exits(1).says("builds on");
    sandbox.run(&format!("add tool oar {place}")).exits(0).says("Storm/data/gear.json");
    sandbox.run(&format!("check {place}")).exits(0);

    sandbox.edit("PuddlePost/assets/game.toml", "inherit =", "mods = 'none'\ninherit =");
    sandbox.run(&format!("add hazard hail {place}")).exits(1).says("lets no mod have");
}

#[test]
fn what_cannot_be_written_is_refused_with_its_cause() {
    let patterned = "id = { type = 'text', pattern = '[A-Z]+' }";
    for (files, fields, text, why) in [
        ("frogs.xlsx", FIELDS, None, "never rewrites workbooks"),
        ("frogs.json", FIELDS, Some("[{\"id\": \"bull\""), "which cannot be read"),
        ("frogs.json", FIELDS, Some("{\"hp\": 3, \"home\": \"pond\"}"), "would not be read there"),
        ("frogs.csv", FIELDS, Some("1,2,3"), "has no header"),
        ("frogs.csv", patterned, None, "must match `[A-Z]+`"),
    ] {
        let sandbox = pond(files, "id = 'id'", fields);
        if let Some(text) = text {
            sandbox.write(&format!("Pond/{files}"), text);
        }
        let before = sandbox.tree("");
        sandbox.run("add frog newt Pond").exits(1).says(why);
        assert!(sandbox.tree("") == before);
    }
}
