//! `where`, and `inspect` on a folder.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// Teacup, with `lines` in a scene of its own at the end of `story/basics.txt`.
pub(crate) fn world_with(lines: &str) -> Sandbox {
    let sandbox = Sandbox::with_example("Teacup");
    let script = sandbox.text("Teacup/story/basics.txt");
    sandbox.write(
        "Teacup/story/basics.txt",
        format!("{script}\nSCENE 90, lawn, SCENE, \"Stall\"\n{lines}\nEND\n"),
    );
    sandbox
}

/// Each use as `role path how owner`.
fn uses(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let answer = sandbox.run(&format!("where {args} --format json")).exits(0).json();
    let line = |it: &Value| {
        [&it["role"], &it["path"], &it["how"], &it["owner"]["id"]]
            .map(|it| it.as_str().unwrap_or("-"))
            .join(" ")
    };
    answer["uses"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn an_item_is_found_by_id_or_name_in_every_role() {
    let sandbox = world_with(
        "IF I2 @has\nGIVE I002\n@has\nTAKE I2\nN: That was my %I2.\nOFFER 2\nOFFER2 0, 99",
    );
    let all = uses(&sandbox, "item 2 Teacup");
    assert_eq!(all[0], "defines tables/items.txt written 2");
    let in_scene: Vec<_> = all
        .iter()
        .filter_map(|it| it.strip_suffix(" 90"))
        .map(|it| it.replace(" story/basics.txt", ""))
        .collect();
    assert_eq!(
        in_scene,
        ["tests written", "gives written", "takes written", "mentions written", "sells written"]
    );
    assert_eq!(uses(&sandbox, "items I02 Teacup"), all);
    // Unlike the brew, the scone can be found, and so `OFFER2` has it.
    assert!(uses(&sandbox, "item 1 Teacup").contains(&"sells story/basics.txt range 90".into()));

    let by_name = Run::of(sandbox.command("where item").args(["strong brew", "Teacup"]));
    by_name.exits(0).says("item 2 (Strong Brew)").says("scene 90 (Stall): TAKE I2");
}

#[test]
fn a_use_has_its_line_and_columns() {
    let sandbox = Sandbox::with_mod("Fen");
    let answer = sandbox.run("where sprite newt Fen --format json").exits(0).json();
    let owner = json!({"table": "monsters", "id": "newt", "name": "Newt"});
    let expected = json!({"role": "mentions", "path": "monsters.txt", "line": 3, "column": 6, "end_line": 3, "end_column": 10, "how": "written", "owner": owner});
    assert_eq!(
        (&answer["kind"], &answer["id"], &answer["uses"][1]),
        (&json!("sprites"), &json!("newt"), &expected)
    );
}

#[test]
fn tokens_without_a_row_cookies_labels_and_binary_files_count() {
    let sandbox = world_with("GIVE T300\nSET Mood, 1\nN: #<mood>\nGOTO @Out\n@out");
    assert_eq!(uses(&sandbox, "token 300 Teacup"), ["gives story/basics.txt written 90"]);
    assert_eq!(
        uses(&sandbox, "cookie MOOD Teacup"),
        ["sets story/basics.txt written 90", "reads story/basics.txt written 90"]
    );
    assert_eq!(
        uses(&sandbox, "label out Teacup"),
        ["defines story/basics.txt written 90", "goto story/basics.txt written 90"]
    );
    assert!(
        uses(&sandbox, "scene 10 Teacup").iter().any(|it| it.contains("maps/teacup.obl binary"))
    );
    sandbox.run("where cookie * Teacup").says("Mood\n");
}

#[test]
fn the_list_has_the_free_ranges_and_says_when_ids_are_computed() {
    let sandbox = world_with("GIVE T300");
    let list = sandbox.run("where token * Teacup --format json").exits(0).json();
    assert_eq!(
        (&list["ids"], &list["free"]),
        (&json!(["1", "2", "300"]), &json!([[3, 299], [301, 4095]]))
    );
    assert!(
        !sandbox.run("where token * Teacup").says("3-299, 301-4095").stdout.contains("compute")
    );

    let sandbox = world_with("SET n, 1\nGIVE T2#<n>");
    sandbox.run("where token * Teacup").says("Scripts also compute").says("GIVE T2#<n>");
    assert_eq!(sandbox.run("where token 1 Teacup --format json").json()["computed"], json!([]));
}

#[test]
fn each_example_is_inspected_as_its_pack_is_and_every_kind_has_definitions() {
    for name in crate::workspace::EXAMPLES {
        let sandbox = Sandbox::with_example(name);
        let shown = sandbox.run(&format!("inspect {name} --format json")).exits(0).json();
        assert_eq!(shown["tables"], sandbox.tables(name));
        let tables =
            shown["tables"].as_object().unwrap().iter().map(|(kind, ids)| (kind.as_str(), ids));
        for (kind, ids) in tables.chain([("files", &shown["files"])]) {
            let Some(id) = ids.as_object().unwrap().keys().next() else { continue };
            let run = Run::of(sandbox.command("where --format json").args([kind, id, name]));
            assert_eq!(run.exits(0).json()["uses"][0]["role"], "defines", "{kind} {id}");
        }
    }
}

#[test]
fn what_is_not_there_is_named_with_a_hint() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("where monstr newt Fen").exits(2).says("did you mean `monster`?");
    sandbox.run("where monster neft Fen").exits(1).says("did you mean `newt`?");
    sandbox.write(
        "Fen/more.txt",
        "id: eft\nname: Tad\nhp: x\ngfx: newt\n\nid: olm\nname: Tad\nhp: 1\ngfx: newt\n",
    );
    sandbox.run("where monster Tad Fen").exits(1).says("eft, olm");
    sandbox
        .run("where monster eft Fen")
        .exits(0)
        .says("the mod has 1 error")
        .says("Nothing in the mod uses it directly");
}
