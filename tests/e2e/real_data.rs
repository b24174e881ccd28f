//! Nested types, parents and rules in YAML, RON and XML, through every command.

use serde_json::json;

use crate::sandbox::Sandbox;

pub(crate) const GAME: &str = r#"title = "Pond"
[types.Effect]
type = "union"
tag = "kind"
[types.Effect.variants]
heal = { type = "group", fields = { amount = { type = "int", doc = "How many hit points." } } }
summon = { type = "group", fields = { frog = { type = "ref", to = "frogs" } } }
twice = { type = "group", fields = { effect = { type = "Effect" } } }
sleep = {}
[types.Move]
type = "union"
split = " "
variants = { Hop = { type = "int" }, Call = { type = "ref", to = "frogs" }, Rest = { code = "Nap" } }
[tables.frogs]
files = "frogs.*"
id = "id"
inherit = "like"
rules = [{ name = "sturdy", assert = "hp > 0", doc = "It would be dead at once." }]
[tables.frogs.fields]
id = { type = "text" }
hp = { type = "int", code = "health" }
effects = { type = "Effect", list = true }
moves = { type = "Move", list = true }
fears = { type = "map", key = { type = "ref", to = "frogs" }, value = { type = "int" } }
levels = { type = "map", key = { type = "int" }, value = { type = "choice", values = ["水"], codes = { "水" = "Water" } } }
pair = { type = "tuple", of = [{ type = "ref", to = "frogs" }, { type = "int" }], min_len = 1 }
grid = { type = "list", of = { type = "list", of = { type = "int", nullable = true } } }
label = { type = "either", of = [{ type = "int" }, { type = "text" }] }
"#;

const YAML: &str = "- id: base
  _template: true
  hp: 3
  fears: &fears {bull: 1}
- id: bull
  like: base
  effects:
    - {kind: heal, amount: 3}
    - kind: twice
      effect: {kind: summon, frog: \"bull\"}
  moves: [Call bull, Rest]
  levels: {2: 水}
  grid: [[1, ~]]
- id: tree
  like: bull
  fears: *fears
  _add: {moves: [Call bull]}
  pair: ['bull']
  label: green
";
const RON: &str = r#"[(id: "reed", like: "base", moves: [Call("bull"), Hop(2)], fears: {"bull": 2}, pair: ("bull", 1))]"#;
const XML: &str = r#"<frogs><frog id="mud" like="bull"><effects kind="summon" frog="bull"/><fears><bull>3</bull></fears></frog></frogs>"#;
const FILES: [(&str, &str); 4] = [
    ("Pond/frogs.yaml", YAML),
    ("Pond/frogs.ron", RON),
    ("Pond/frogs.xml", XML),
    ("Pond/frogs.csv", "id,hp,fears.bull\nfen,1,2\nmire,1,3\n"),
];

pub(crate) fn pond() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME);
    for (path, text) in FILES {
        sandbox.write(path, text);
    }
    sandbox
}

#[test]
fn rename_reaches_keys_variants_tuples_parents_and_end_tags() {
    let sandbox = pond();
    sandbox.run("where frog bull Pond").exits(0).says("frogs.yaml:10").says("frogs.yaml:17");
    sandbox.run("rename frog bull no Pond").exits(0);
    sandbox.run("rename frog base 007 Pond").exits(0);
    for (path, text) in FILES {
        assert_eq!(sandbox.text(path), text.replace("bull", "no").replace("base", "007"));
    }

    let before = sandbox.tree("Pond");
    sandbox.run("rename frog no [x] Pond").exits(1).says("will not rename");
    assert_eq!(sandbox.tree("Pond"), before);
}

#[test]
fn diff_names_the_path_of_a_change_and_each_record_that_inherits_it() {
    let sandbox = pond();
    sandbox.run("pack Pond --out dist").exits(0);
    sandbox.edit("Pond/frogs.yaml", "amount: 3", "amount: 4");
    sandbox.edit("Pond/frogs.ron", "Hop(2)", "Hop(5)").edit("Pond/frogs.xml", ">3<", ">6<");

    let diff = sandbox.run("diff dist/Pond.pack Pond").says("moves[1].Hop: 2 → 5");
    assert_eq!(diff.stdout.matches("effects[0].amount: 3 → 4").count(), 2);
    diff.says("fears.bull: 3 → 6");
}

#[test]
fn the_report_links_an_id_inside_a_variant() {
    let sandbox = pond();
    sandbox.edit("Pond/frogs.yaml", "frog: \"bull\"", "frog: reed");
    sandbox.run("report Pond --out site").exits(0);
    assert!(
        sandbox
            .text("site/table-frogs.html")
            .contains(r#"["frog ","","label"],["reed","table-frogs.html#reed"]"#)
    );
}

#[test]
fn a_games_own_rule_is_explained_and_holds_for_its_mods() {
    let sandbox = pond();
    sandbox.run("explain sturdy Pond").exits(0).says("dead at once").says("`hp > 0`");
    sandbox.run("pack Pond --out dist").exits(0);

    sandbox.write("Bog/modpacker.toml", "game = '../dist/Pond.pack'");
    sandbox.write("Bog/frogs.json", r#"[{"id": "bog", "like": "bull", "_increase": {"hp": -2}}]"#);
    sandbox.run("pack Bog --out dist").exits(0);
    let loaded = sandbox.run("inspect dist/Pond.pack dist/Bog.pack --format json").exits(0).json();
    assert_eq!(loaded["tables"]["frogs"]["bog"]["moves"], json!([{"Call": "bull"}, "Rest"]));
    sandbox.edit("Bog/frogs.json", "-2", "-3").run("check Bog").exits(1).says("error[sturdy]");
}

#[test]
fn deep_nesting_is_refused_in_each_format() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for (name, text) in [
        ("frogs.yaml", nested("[", "]")),
        ("frogs.yaml", "- ".repeat(100_000)),
        ("frogs.ron", nested("[", "]")),
        ("frogs.ron", nested("Some(", ")")),
        ("frogs.xml", nested("<a>", "</a>")),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Pond/game.toml", GAME).write(&format!("Pond/{name}"), text);
        sandbox.run("check Pond --format short").exits(1).says("nests more than 128 deep");
    }
}

#[test]
fn a_rule_that_would_run_for_ever_is_stopped() {
    let sandbox = Sandbox::new();
    let rule = "t.all(a, t.all(b, t.all(c, t.all(d, n.matches('^(a|aa)+$')))))";
    let fields = "fields = { n = { type = 'text' } }";
    let game = format!(
        "[tables.t]\nfiles = 't.csv'\n{fields}\nrules = [{{ name = 'r', assert = {rule:?} }}]"
    );
    sandbox.write("Pond/game.toml", game);
    sandbox.write("Pond/t.csv", format!("n\n{}", ("a".repeat(200) + "\n").repeat(200)));
    sandbox.run("check Pond --format short").exits(1).says("takes more than 100000000 steps");
}

#[test]
fn a_huge_change_is_refused() {
    let sandbox = pond();
    let child = json!([{"id": "bog", "like": "bull", "_remove": {"moves": vec!["Rest"; 10_001]}}]);
    sandbox.write("Pond/frogs.json", child.to_string());
    sandbox.run("check Pond --format short").exits(1).says("past the limit of 10000 values");
}
