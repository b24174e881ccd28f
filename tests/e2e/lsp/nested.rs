//! Nested types and parents, in each format of a game file.

use serde_json::json;

use super::editor::{Editor, items};
use crate::real_data::pond;
use crate::sandbox::Sandbox;

fn pond_in_each_format() -> Sandbox {
    let sandbox = pond();
    let json = json!([{"id": "jay", "like": "bull", "effects": [{"kind": "sleep"}]}]);
    sandbox.write("Pond/frogs.json", json.to_string());
    sandbox.write("Pond/frogs.toml", "[toad]\nhp = 2\n");
    sandbox.write("Pond/frogs.csv", "id,fears.bull,like,_add.moves\nfen,2,reed,Hop 1\n");
    sandbox
}

#[test]
fn completion_knows_the_variant_that_the_cursor_is_in() {
    // The file, a part of it, what that becomes, the text after one completion, and what is not offered.
    let rows = [
        ["yaml", "{kind: heal, amount: 3}", "{kind: ‸}", "{kind: summon}", "bull"],
        ["yaml", "{kind: heal, amount: 3}", "{kind: heal, ‸}", "heal, amount: }", "frog"],
        ["yaml", "{kind: heal, amount: 3}", "{‸}", "{kind: }", "amount"],
        ["yaml", "frog: \"bull\"", "frog: \"‸\"", "frog: \"reed\"", "heal"],
        ["yaml", "  label: green", "  label: green\n  ‸", "green\n  grid: ", "amount"],
        ["yaml", "  like: base", "  ‸\n  like: base", "  _increase: \n", "effects"],
        ["yaml", "  label: green", "  label: green\n- ‸", "green\n- id: ", "_delete"],
        ["yaml", "label: green", "_unset: [‸]", "_unset: [hp]", "bull"],
        ["yaml", "like: bull", "like: ‸", "tree\n  like: base", "heal"],
        ["ron", ", Hop(2)]", ", ‸]", ", Rest]", "heal"],
        ["ron", "Call(\"bull\")", "Call(‸)", "Call(\"tree\")", "Rest"],
        ["ron", "{\"bull\": 2}", "{\"‸\": 2}", "{\"tree\": 2}", "hp"],
        ["xml", "frog=\"bull\"", "frog=\"‸\"", "frog=\"tree\"", "heal"],
        ["xml", "frog=\"bull\"", "‸", "\"summon\" frog=/>", "kind"],
        ["xml", "<fears>", "<‸<fears>", "<moves<fears>", "fears"],
        ["json", "\"id\"", "\"‸\", \"id\"", "\"hp\": , ", "like"],
        ["json", "\"id\"", "\"i‸\"", "\"id\":\"jay\"", "like"],
        ["json", "{\"kind\":\"sleep\"}", "{‸}", "{\"kind\": }", "hp"],
        ["toml", "hp = 2\n", "hp = 2\n‸", "2\nlike = ", "hp"],
        ["csv", "Hop 1", "Call ‸", "Call tree", "Hop"],
        ["csv", "reed", "‸", "2,base,", "Hop"],
        ["csv", "_add.moves", "_add.‸", "_add.effects", "_add"],
        ["csv", "fears.bull", "fears.‸", "fears.tree", "hp"],
    ];
    let sandbox = pond_in_each_format();
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    for [extension, old, new, result, absent] in rows {
        let all = editor.completions(&format!("Pond/frogs.{extension}"), old, new);
        let labels = Vec::from_iter(all.iter().map(|(label, _)| label.as_str()));
        assert!(all.iter().any(|(_, text)| text.contains(result)), "{new}: {all:?}");
        assert!(!labels.contains(&absent), "{new}: {labels:?}");
    }
}

#[test]
fn hover_describes_types_variants_and_what_a_record_inherits() {
    let sandbox = pond_in_each_format();
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    for (extension, place, words) in [
        ("yaml", "am‸ount", "How many hit points"),
        ("yaml", "eff‸ects", "list of Effect\n\nIts `kind` is one of:\n\n- `heal` {amount}"),
        ("yaml", "he‸al", "- `amount`: whole number. How many hit points."),
        ("yaml", "gr‸id", "list of list of whole number"),
        ("yaml", "_a‸dd", "Adds items"),
        ("yaml", "like: ba‸se", "A template"),
        ("yaml", "id: tr‸ee", "Inherits from `bull`.\n\n- hp: `3` (inherited)"),
        ("yaml", "id: bu‸ll", "`[heal {amount: 3}, twice {effect: summon {frog: bull}}]`\n"),
        ("ron", "{\"b‸ull\"", "frog `bull`"),
        ("ron", "Ho‸p", "variant of Move"),
        ("xml", "<b‸ull>", "frog `bull`"),
        ("json", "li‸ke", "The parent"),
        ("csv", "_add.mo‸ves", "list of Move"),
        ("csv", "fen,‸2", "whole number"),
    ] {
        let hover = editor.hover(&format!("Pond/frogs.{extension}"), place);
        assert!(hover.contains(words), "{place}: {hover}");
    }
}

#[test]
fn the_outline_has_templates_parents_and_fields() {
    let sandbox = pond_in_each_format();
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    for (extension, wanted) in [
        ("yaml", ["base (frog, template)", ".hp ()"]),
        ("ron", ["reed (frog, like base)", ".moves ([Call bull, Hop 2])"]),
        ("xml", ["mud (frog, like bull)", ".effects ([summon {frog: bull}])"]),
        ("json", ["jay (frog, like bull)", ".effects ([sleep])"]),
        ("toml", ["toad (frog)", ".hp (2)"]),
    ] {
        assert_eq!(editor.outline(&format!("Pond/frogs.{extension}"))[..2], wanted);
    }
}

#[test]
fn a_cells_hint_is_its_whole_heading() {
    let sandbox = pond_in_each_format();
    let hints = Editor::new(&sandbox, &["Pond"]).ask("inlayHint", "Pond/frogs.csv", "");
    let labels = Vec::from_iter(items(&hints).iter().map(|it| &it["label"]));
    assert_eq!(labels, ["id:", "fears.bull:", "_add.moves:"]);
}
