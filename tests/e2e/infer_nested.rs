//! `new --infer` finds kinds, parents, unions, maps and tuples, and later adds only what is new.

use serde_json::json;

use crate::sandbox::Sandbox;

const FOODS: [&str; 8] = ["fly", "moth", "gnat", "worm", "snail", "leech", "midge", "grub"];

/// Two kinds of record, mixed in two files, with words for changes that no real game has.
fn mixed_kinds() -> Sandbox {
    let food = |(at, id): (usize, &&str)| {
        let season = ["spring", "fall"][at % 2];
        json!({"sort": "FOOD", "id": id, "energy": at, "season": season})
    };
    let mut records = Vec::from_iter(FOODS.iter().enumerate().map(food));
    records.push(json!({"sort": "FROG", "id": "first", "hp": 10, "flags": ["WET"]}));

    for at in 0..24 {
        let effects = [
            json!({"kind": "heal", "amount": at}),
            json!({"kind": "feed", "food": FOODS[at % 8]}),
            json!({"kind": "wait", "turns": 2, "loud": true}),
        ];
        let parent = if at < 12 { "first".into() } else { format!("frog_{}", at - 12) };
        let mut frog = json!({
            "sort": "FROG", "id": format!("frog_{at}"), "parent": parent, "effects": [effects[at % 3]],
            "likes": {FOODS[at % 8]: 1, FOODS[(at + 3) % 8]: 2},
            "drop": [if at == 5 { "flly" } else { FOODS[at % 8] }, at],
            "colour": {"r": 1, "g": 2, "b": at}, "belly": {"r": 1, "g": at, "b": 3},
        });
        if at % 4 == 0 {
            frog["append"] = json!({"flags": ["LOUD"]});
        }
        records.push(frog);
    }

    let sandbox = Sandbox::new();
    for (first, path) in ["Pond/a.json", "Pond/b.json"].into_iter().enumerate() {
        let half = json!(Vec::from_iter(records.iter().skip(first).step_by(2)));
        sandbox.write(path, format!("{half:#}"));
    }
    sandbox
}

fn assert_has(sandbox: &Sandbox, parts: &[&str]) {
    let game = Vec::from_iter(sandbox.text("Pond/game.toml").split_whitespace()).join(" ");
    for part in parts {
        assert!(game.replace('"', "'").contains(part), "no {part} in {game}");
    }
    sandbox.run("check Pond --deny-warnings").exits(0);
}

#[test]
fn kinds_parents_and_nested_types_are_found() {
    let sandbox = mixed_kinds();
    sandbox.run("new Pond --infer").exits(0).says("there is no `flly`").says("Typed 100%");
    assert_has(
        &sandbox,
        &[
            "[changes] add = 'append'",
            "match = { sort = 'FROG' } id = 'id' inherit = 'parent'",
            "likes = { type = 'map', key = { type = 'ref', to = 'food' }, value = { type = 'int' } }",
            "of = [{ type = 'ref', to = 'food', values = ['flly'] }, { type = 'int' }]",
            "type = 'union' tag = 'kind' variants.feed = { type = 'group', fields = { food = { type = 'ref'",
            "belly = { type = 'Colour' }",
            "colour = { type = 'Colour' }",
        ],
    );

    let frog = &sandbox.tables("Pond")["frog"]["frog_12"];
    assert_eq!((&frog["hp"], &frog["flags"][0]), (&json!(10), &json!("WET")));
    sandbox.edit("Pond/a.json", "\"food\": \"moth\"", "\"food\": \"mth\"");
    sandbox.run("check Pond").exits(1).says("did you mean `moth`?");
}

#[test]
fn yaml_ron_and_xml_are_inferred_whatever_the_extension() {
    let each = |line: fn(usize) -> String| String::from_iter((0..9).map(line));
    let ponds = each(|at| {
        format!(
            "  - name: pond{at}\n    code: 00{at}\n    rates: [0.{at}0, 0.125]\n    x: -{at}\n    version: 1.{at}0\n    bait: [tool{at}]\n"
        )
    });
    let waves =
        each(|at| format!("\"w{at}\": (steps: [Spawn(pond: \"pond{at}\"), Wait({at}), End]),\n"));
    let tools =
        each(|at| format!("<tool id='tool{at}'>{}</tool>\n", "<size>2</size>".repeat(at % 3)));

    let sandbox = Sandbox::new();
    sandbox.write("Pond/ponds.dat", format!("ponds:\n{ponds}"));
    sandbox.write("Pond/waves.ron", format!("{{{waves}}}"));
    sandbox.write("Pond/tools.xml", format!("<tools>{tools}</tools>"));
    sandbox.run("new Pond --infer").exits(0);
    assert_has(
        &sandbox,
        &[
            "files = ['ponds.dat'] format = 'yaml'",
            "bait = { type = 'ref', to = 'tool', list = true }",
            "size = { type = 'int', list = true }",
            "Spawn = { type = 'group', fields = { pond = { type = 'ref', to = 'ponds'",
            "End = {}",
        ],
    );
    assert_eq!(
        sandbox.tables("Pond")["ponds"]["pond7"],
        json!({"name": "pond7", "code": "007", "rates": [0.7, 0.125], "x": -7, "version": "1.70", "bait": ["tool7"]})
    );
}

#[test]
fn a_second_run_adds_what_is_new_and_keeps_every_edit() {
    let sandbox = mixed_kinds();
    sandbox.run("new Pond --infer").exits(0);
    sandbox.edit("Pond/game.toml", "[tables.food]", "# Mine.\n[tables.food]\nnoun = 'snack'");
    let before = sandbox.text("Pond/game.toml");
    sandbox.run("new Pond --infer").exits(0).says("nothing is new");
    assert_eq!(sandbox.text("Pond/game.toml"), before);

    let more = json!([
        {"sort": "FOOD", "id": "ant", "energy": 2, "season": "winter", "crunch": 3, "enrgy": 1},
        {"sort": "BIRD", "id": "heron", "reach": 3},
        {"sort": "FROG", "id": "toad", "effects": [{"kind": "sing", "tune": "a"}]},
    ]);
    sandbox.write("Pond/c.json", more.to_string());
    sandbox.run("new Pond --infer").exits(0).says("the table `bird`").says("a slip for `energy`");

    let after = sandbox.text("Pond/game.toml");
    let mut lines = after.lines();
    for old in before.lines().filter(|line| !line.starts_with("season")) {
        assert!(lines.any(|line| line == old), "{old} is not in {after}");
    }
    assert_eq!(sandbox.run("check Pond --format json").exits(0).findings().len(), 1);
    assert_eq!(sandbox.tables("Pond")["food"]["ant"]["crunch"], 3);
}

#[test]
fn the_other_files_of_a_folder_tell_ids_from_fields() {
    let sandbox = Sandbox::new();
    for (at, name) in ["bog", "fen", "mire"].into_iter().enumerate() {
        let town = json!({name: {"size": at, "walls": true}});
        let button = json!({"up": {"width": at}, "down": {"width": 2}});
        sandbox.write(&format!("Pond/towns/{name}.json"), town.to_string());
        sandbox.write(&format!("Pond/buttons/{name}.json"), button.to_string());
        sandbox.write(&format!("Pond/things/{name}/{name}.hat.yaml"), format!("size: {at}"));
    }
    sandbox.write("Pond/town.json", r#"{"$schema": "http://json-schema.org/draft-04/schema"}"#);
    sandbox.run("new Pond --infer").exits(0).says("Found 3 tables").says("a programmer's tools");

    let tables = sandbox.tables("Pond");
    assert_eq!(tables["towns"]["fen"]["size"], 1);
    assert_eq!(tables["buttons"]["fen"]["up"]["width"], 1);
}

#[test]
fn templates_without_ids_and_tables_under_a_header_are_found() {
    let each = |line: fn(usize) -> String| String::from_iter((0..9).map(line));
    let things = each(|at| format!("<Thing ParentName='Base'><defName>t{at}</defName></Thing>\n"));
    let base = "<Thing say='Hi' Name='Base' Abstract='True'><mass>2</mass></Thing>\
        <Thing say='Ho' ParentName='Base'><defName>loud</defName></Thing>";
    let tools = each(|at| format!("- {{Id: {at}, Price: 3, Weight: 1}}\n"));
    let mobs = each(|at| format!("- {{Id: {at}, Hp: 3, Speed: 1}}\n"));

    let sandbox = Sandbox::new();
    sandbox.write("Pond/things.xml", format!("<Defs>{base}{things}</Defs>"));
    sandbox.write("Pond/tools.yml", format!("Header: {{Kind: A}}\nBody:\n{tools}"));
    sandbox.write("Pond/mobs.yml", format!("Header: {{Kind: B}}\nBody:\n{mobs}"));
    sandbox.run("new Pond --infer").exits(0);
    sandbox.run("check Pond --deny-warnings").exits(0);

    let tables = sandbox.tables("Pond");
    assert_eq!(tables["thing"]["t4"], json!({"defName": "t4", "mass": 2, "say": "Hi"}));
    assert_eq!(
        (&tables["tools"]["8"]["Price"], &tables["mobs"]["8"]["Hp"]),
        (&json!(3), &json!(3))
    );
}
