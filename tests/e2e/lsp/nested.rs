//! Completion and hover inside nested types, in YAML, RON and XML.

use super::editor::{Editor, items};
use crate::real_data::pond;

#[test]
fn completion_knows_the_variant_that_the_cursor_is_in() {
    // The file, a part of it, what that becomes, and what must and must not be offered.
    let rows = [
        ["frogs.yaml", "{kind: heal, amount: 3}", "{kind: ‸}", "summon", "bull"],
        ["frogs.yaml", "{kind: heal, amount: 3}", "{kind: heal, ‸}", "amount", "frog"],
        ["frogs.yaml", "frog: \"bull\"", "frog: \"‸\"", "reed", "heal"],
        ["frogs.yaml", "  label: green", "  label: green\n  ‸", "grid", "amount"],
        ["frogs.yaml", "like: bull", "like: ‸", "bull", "heal"],
        ["frogs.ron", ", Hop(2)]", ", ‸]", "Rest", "heal"],
        ["frogs.ron", "Call(\"bull\")", "Call(\"‸\")", "tree", "Rest"],
        ["frogs.ron", "{\"bull\": 2}", "{\"‸\": 2}", "tree", "hp"],
        ["frogs.xml", "frog=\"bull\"", "frog=\"‸\"", "tree", "heal"],
    ];
    for [file, old, new, offered, absent] in rows {
        let (sandbox, path) = (pond(), format!("Pond/{file}"));
        let mut editor = Editor::new(&sandbox, &["Pond"]);
        editor.findings();
        editor.edit(&path, old, &new.replace('‸', ""));

        let answer = editor.ask("completion", &path, new);
        let list = answer.get("items").unwrap_or(&answer);
        let labels = Vec::from_iter(items(list).iter().map(|it| it["label"].as_str().unwrap()));
        assert!(labels.contains(&offered) && !labels.contains(&absent), "{new}: {labels:?}");
    }
}

#[test]
fn hover_describes_a_field_of_a_variant_and_an_id_in_a_key() {
    let sandbox = pond();
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    for (path, place, words) in [
        ("Pond/frogs.yaml", "am‸ount", "How many hit points"),
        ("Pond/frogs.ron", "{\"b‸ull\"", "bull"),
        ("Pond/frogs.xml", "<b‸ull>", "bull"),
    ] {
        let hover = editor.ask("hover", path, place).to_string();
        assert!(hover.contains(words), "{place}: {hover}");
    }
}
