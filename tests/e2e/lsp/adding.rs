//! The quick fixes that write what `add` does.

use serde_json::Value;

use super::editor::{Editor, items};
use crate::media::make;
use crate::sandbox::Sandbox;

fn titles(actions: &Value) -> Vec<&str> {
    items(actions).iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[track_caller]
fn choose(editor: &mut Editor, path: &str, title: &str) {
    editor.findings();
    let actions = editor.ask("codeAction", path, "");
    let action = items(&actions).iter().find(|action| action["title"] == title);
    editor.apply(&action.unwrap_or_else(|| panic!("{:?}", titles(&actions)))["edit"]);
}

#[test]
fn a_picture_that_nothing_uses_is_offered_each_kind_that_can_have_it() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/art/eel.png", make("png 8x8"));
    let mut editor = Editor::new(&sandbox, &["Fen"]);
    assert_eq!(editor.findings(), ["Fen/art/eel.png:1 note[unused-file]"]);

    let actions = editor.ask("codeAction", "Fen/art/eel.png", "");
    assert_eq!(titles(&actions), ["Add a texture for this file", "Add a sprite for this file"]);
    assert!(titles(&editor.ask("codeAction", "Fen/art/newt.png", "")).is_empty());

    editor.apply(&actions[1]["edit"]);
    assert!(editor.findings().is_empty());
    sandbox.run("add sprite art/eel.png Fen").exits(0);
    assert_eq!(editor.text("Fen/sprites.txt"), sandbox.text("Fen/sprites.txt"));
}

#[test]
fn an_unknown_id_is_offered_its_record_in_unsaved_text_or_in_a_new_file() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/art/mudskipper.png", make("png 8x8"));
    let mut editor = Editor::new(&sandbox, &["Fen"]);
    editor.edit("Fen/sprites.txt", "sprite", "// Not saved yet.\nsprite");
    editor.edit("Fen/monsters.txt", "gfx: newt", "gfx: mudskipper\nwin_ev: dawn");

    choose(&mut editor, "Fen/monsters.txt", "Add the sprite `mudskipper`");
    choose(&mut editor, "Fen/monsters.txt", "Add the event `dawn`");
    assert_eq!(editor.findings(), [""; 0]);
    assert!(editor.text("Fen/sprites.txt").ends_with("  path: art/mudskipper.png\n}\n"));
    assert!(editor.text("Fen/events.txt").starts_with("id: dawn\n"));
}

#[test]
fn each_game_offers_the_record_that_a_name_lacks() {
    let guid = "{00000000-0000-0000-0000-00000000000a}";
    let link = "{096d3737-42f9-4039-8320-a4737c2b3abe}\", \"deactivate";
    let (dangling, event) = (format!("{guid}\", \"default"), format!("event `{guid}`"));
    for [example, folder, path, old, new, added] in [
        ["Teacup", "", "story/teahouse.txt", "MISSION 1", "MISSION 1\nGIVE I77", "item `77`"],
        ["MidnightPantry", "", "events/door.json", link, &dangling, &event],
        ["PuddlePost", "/assets", "data/stops.csv", "lily_row|", "lily_row|weir|", "stop `weir`"],
    ] {
        let sandbox = Sandbox::with_example(example);
        let (folder, path) = (format!("{example}{folder}"), format!("{example}{folder}/{path}"));
        let mut editor = Editor::new(&sandbox, &[&folder]);
        let before = editor.findings().len();
        editor.edit(&path, old, new);
        assert!(editor.findings().len() > before, "{example}");

        choose(&mut editor, &path, &format!("Add the {added}"));
        assert_eq!(editor.findings().len(), before, "{:?}", editor.diagnostics);
    }
}
