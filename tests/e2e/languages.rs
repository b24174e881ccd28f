//! The languages in the pack of an own game, and in those of its mods.

use modpacker_format::{Layers, Value};
use serde_json::json;

use crate::sandbox::Sandbox;
use crate::translating::{fill, pond};

const PACK: &str = "dist/Pond.pack";

fn name(layers: &Layers, id: &str) -> String {
    layers.record::<Value>("frogs", id).unwrap().get("name").unwrap().as_str().unwrap().into()
}

fn portuguese_pond() -> Sandbox {
    let sandbox = pond("");
    let rows = "id,name,name.pt,name.pt_BR\nbull,Bull,Touro,Boi\ntree,Tree,Árvore,\nnewt,Newt,,\n";
    sandbox.write("Pond/frogs.csv", rows).run("pack Pond").exits(0);
    sandbox
}

#[test]
fn a_language_falls_back_to_its_parent_and_then_to_the_source() {
    let sandbox = portuguese_pond();
    let mut layers = Layers::open(sandbox.path(PACK)).unwrap();
    assert_eq!(Vec::from_iter(layers.languages()), ["pt", "pt-BR"]);

    for (code, names) in [
        ("pt_BR.UTF-8", ["Boi", "Árvore", "Newt"]),
        ("pt-PT", ["Touro", "Árvore", "Newt"]),
        ("fr", ["Bull", "Tree", "Newt"]),
        ("", ["Bull", "Tree", "Newt"]),
    ] {
        layers.set_language(code).unwrap();
        assert_eq!(["bull", "tree", "newt"].map(|id| name(&layers, id)), names, "{code}");
    }
    sandbox.run(&format!("inspect {PACK} frogs bull --lang pt-br")).exits(0).says("Boi");
    sandbox.run(&format!("inspect {PACK} frogs --lang fr")).exits(0).says("nothing is translated");
}

#[test]
fn a_language_is_not_read_until_it_is_set() {
    let sandbox = portuguese_pond();
    let mut bytes = sandbox.read(PACK);
    let at = bytes.windows(3).rposition(|it| it == b"Boi").unwrap();
    bytes[at] = b'X';

    let mut layers = Layers::from_bytes(bytes).unwrap();
    layers.set_language("pt").unwrap();
    assert!(layers.set_language("pt-BR").is_err());
    assert_eq!(name(&layers, "bull"), "Touro");
}

#[test]
fn texts_within_lists_groups_and_unions_are_translated_and_ids_beside_them_are_not() {
    let sandbox = Sandbox::new();
    let game_file = r#"
        types.Line = { type = "text", translate = true }
        tables.frogs.files = "frogs.json"
        [tables.frogs.fields]
        tips = { type = "text", list = true, translate = true }
        pair = { type = "tuple", of = [{ type = "text" }, { type = "Line" }] }
        card = { type = "map", value = { type = "group", fields = { title = { type = "Line" } } } }
        act = { type = "union", variants = { say = { type = "Line" }, tag = { type = "text" } }, list = true }
    "#;
    let frog = |hop| json!({"tips": [hop, "Swim"], "pair": ["Hop", hop], "card": {"a": {"title": hop}}, "act": [{"say": hop}, {"tag": "Hop"}]});
    sandbox
        .write("Pond/game.toml", game_file)
        .write("Pond/frogs.json", json!([frog("Hop")]).to_string());
    sandbox.run("translate de Pond").exits(0).says("5 new texts");
    for _ in 0..4 {
        fill(&sandbox, "Pond/lang/de.po", "Hop", "Hüpf");
    }

    // A new row above gives it another number.
    sandbox.edit("Pond/frogs.json", "[{", "[{\"tips\": [\"Dive\"]}, {").run("pack Pond").exits(0);
    let shown = sandbox.run(&format!("inspect {PACK} --lang de --format json")).exits(0).json();
    assert_eq!(shown["tables"]["frogs"]["2"], frog("Hüpf"));
}

#[test]
fn a_mod_translates_its_own_texts_and_a_language_pack_those_of_the_game_and_of_other_mods() {
    let sandbox = portuguese_pond();
    sandbox.write("Storm/modpacker.toml", "game = '../dist/Pond.pack'");
    sandbox.write("Storm/frogs.csv", "id,name\nbull,Wet bull\nrain,Rain frog\n");
    sandbox.run("translate pt Storm").exits(0).says("2 new texts");
    fill(&sandbox, "Storm/lang/pt.po", "Rain frog", "Rã da chuva");
    sandbox.run("pack Storm").exits(0).says("pt: 50% (1 of 2 texts)");

    sandbox
        .write("Portuguese/modpacker.toml", "game = '../dist/Pond.pack'\ndepends = ['../Storm']");
    sandbox.run("translate pt Portuguese").exits(0).says("2 new texts");
    fill(&sandbox, "Portuguese/lang/pt.po", "Newt", "Tritão");
    fill(&sandbox, "Portuguese/lang/pt.po", "Wet bull", "Touro molhado");
    sandbox.run("pack Portuguese --deny-warnings").exits(0).says("pt: 100%");
    sandbox.run("inspect Portuguese frogs newt --lang pt").exits(0).says("Tritão");

    let mut layers = Layers::open(sandbox.path(PACK)).unwrap();
    layers.set_language("pt-BR").unwrap();
    layers.add_mod(sandbox.path("dist/Storm.pack")).unwrap();
    assert_eq!([name(&layers, "bull"), name(&layers, "rain")], ["Wet bull", "Rã da chuva"]);
    layers.add_mod(sandbox.path("dist/Portuguese.pack")).unwrap();
    assert_eq!([name(&layers, "bull"), name(&layers, "newt")], ["Touro molhado", "Tritão"]);
    assert!(layers.collisions().unwrap().is_empty());

    sandbox.run("translate pt Portuguese --all").exits(0).says("2 new texts");
}

#[test]
fn a_mod_may_name_the_keys_of_its_games_po_files() {
    let sandbox = pond("bull,bull_name");
    sandbox.edit("Pond/game.toml", "translate = true", "msgid = '{}'");
    sandbox.edit("Pond/game.toml", "[tables", "translations.source_language = 'en'\n[tables");
    sandbox.write(
        "Pond/po/en.po",
        "msgid \"\"\nmsgstr \"Language: en\\n\"\n\nmsgid \"bull_name\"\nmsgstr \"Bull\"\n",
    );
    sandbox.run("pack Pond --deny-warnings").exits(0);

    sandbox.write("Storm/modpacker.toml", "game = '../dist/Pond.pack'");
    sandbox.write("Storm/frogs.csv", "id,name\ntwin,bull_name\nrain,rain_name\n");
    assert_eq!(
        sandbox.run("check Storm --format json").findings(),
        ["frogs.csv:3 warning[unknown-text-key]"]
    );
}

#[test]
fn the_pseudo_language_keeps_placeholders_and_limits() {
    let sandbox = pond("bull,Has {hp} <b>big</b> legs\ntree,Twenty-four letters long");
    sandbox.edit("Pond/game.toml", "300", "26").run("translate pseudo Pond").exits(0);
    sandbox.run("pack Pond --deny-warnings").exits(0).says("pseudo: 100%");

    let mut layers = Layers::open(sandbox.path(PACK)).unwrap();
    layers.set_language("pseudo").unwrap();
    assert_eq!(name(&layers, "bull"), "«Hàš {hp} <b>bîg</b> légš»");
    assert_eq!(name(&layers, "tree"), "«Twéñtý-föür léttérš löñg»");
    sandbox.edit("Pond/game.toml", "26", "99").remove("Pond/lang");
    sandbox.run("inspect Pond frogs tree --lang pseudo").exits(0).says("löñg·········»");
}

#[test]
fn progress_is_in_the_summary_and_the_report_and_a_new_language_in_the_change_note() {
    let sandbox = pond("bull,Bull\ntree,Tree\nnewt,Newt <i>\n");
    sandbox.edit("Pond/game.toml", "[tables", "ship_tables = false\n[tables");
    sandbox.run("pack Pond --release --set-version 1.0.0").exits(0);
    sandbox.run("translate de Pond").exits(0);
    fill(&sandbox, "Pond/lang/de.po", "Bull", "Ochse");
    fill(&sandbox, "Pond/lang/de.po", "Tree", "Baum");
    sandbox.run("pack Pond --release --set-version 1.0.0").exits(1).says("released already");

    sandbox.edit("Pond/frogs.csv", "Tree", "Tall tree");
    let checked = sandbox.run("check Pond --format json").exits(0).json();
    assert_eq!(checked["languages"], json!({"de": {"translated": 1, "stale": 1, "missing": 1}}));
    sandbox.run("report Pond --out site").exits(0);
    let page = sandbox.text("site/languages.html");
    for part in
        ["German (de)", "33% translated", "Tall tree", "Baum", "Newt &lt;i&gt;", "frogs.csv:4"]
    {
        assert!(page.contains(part), "no {part} in {page}");
    }

    let packed = sandbox.run("pack Pond --set-version 1.1.0 --since last").exits(0);
    packed.says("de: 33% (1 of 3 texts), 1 stale, 1 missing");
    assert!(
        sandbox
            .text("dist/Pond-1.1.0.changes.txt")
            .contains("New:\n- Translation into German (de)")
    );
}

#[test]
fn a_large_table_that_has_not_changed_still_gets_a_new_translation() {
    let sandbox = pond(&String::from_iter((0..12_000).map(|id| format!("f{id},Frog {id}\n"))));
    sandbox.run("pack Pond").exits(0);
    sandbox.run("translate de Pond").exits(0);
    for (source, german) in [("Frog 7", "Frosch 7"), ("Frog 8", "Frosch 8")] {
        fill(&sandbox, "Pond/lang/de.po", source, german);
        sandbox.run("pack Pond").exits(0);
        sandbox.run(&format!("inspect {PACK} frogs f{} --lang de", &source[5..])).says(german);
    }
}
