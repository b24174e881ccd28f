//! A text and its translations lead to each other.

use serde_json::json;

use super::editor::Editor;
use crate::sandbox::Sandbox;

#[test]
fn a_text_shows_its_translations_and_a_translation_its_record() {
    for (example, file, text, translation, key) in [
        (
            "PuddlePost/assets",
            "data/gear.json",
            "Toadstool umbrella",
            "Pilzschirm",
            "gear/umbrella/name",
        ),
        ("LanternFen", "monsters.txt", "Bog Toad", "Moorkröte", "monsters/bog_toad/name"),
    ] {
        let sandbox = Sandbox::with_example(example);
        let (file, po) = (format!("{example}/{file}"), format!("{example}/lang/de.po"));
        sandbox.run(&format!("translate fr {example}")).exits(0);
        let mut editor = Editor::new(&sandbox, &[example]);

        let hover = editor.hover(&file, text);
        assert!(
            hover.ends_with(&format!("- `de`: {translation}\n- `fr`: not translated")),
            "{hover}"
        );
        let uses = editor.ask("references", &file, text);
        assert_eq!(editor.path(&uses[0]["uri"]), po);

        let hover = editor.hover(&po, translation);
        assert!(hover.starts_with(&format!("The `name` of **{text}**")), "{hover}");
        let source = editor.ask("definition", &po, translation);
        assert_eq!(editor.marked(&file, &source[0]["range"]), text);
        assert!(editor.outline(&po).contains(&format!("{key} ({translation})")));
    }
}

#[test]
fn a_po_file_has_a_lens_to_update_it() {
    let sandbox = Sandbox::with_example("PuddlePost/assets");
    let mut editor = Editor::with_our_extension(&sandbox, &["PuddlePost/assets"]);
    editor.edit("PuddlePost/assets/lang/de.po", "Pilzschirm", "");
    let command = editor.ask("codeLens", "PuddlePost/assets/lang/de.po", "")[0]["command"].take();
    assert_eq!(command["title"], "Update this file (20 of 21 translated)");
    assert_eq!(command["arguments"], json!([editor.uri("PuddlePost/assets"), "de"]));
}
