//! No edit that the server sends, or makes itself, damages a file.

use lsp_server::{ErrorCode, ResponseError};
use serde_json::{Value, json};

use super::editor::{Editor, items};
use crate::sandbox::Sandbox;

const GAME: &str = "[tables.bugs]\nfiles = 'bugs.csv'\nid = 'id'\n[tables.bugs.fields]\nid = { type = 'text' }\n\
    [tables.frogs]\nfiles = 'frogs.csv'\n[tables.frogs.fields]\nname = { type = 'text' }\n\
    eats = { type = 'ref', to = 'bugs' }\n";
const FROGS: &str = "Pond/frogs.csv";

/// Each with a word of why an editor cannot be trusted with it while it is closed.
const RISKY: [(&[u8], &str); 4] = [
    (b"name,eats\nbull,fly\nKr\xf6te,moth\n", "not UTF-8"),
    ("name,eats\nKröte,fly\n".as_bytes(), "outside ASCII"),
    (b"name,eats\r\r\nbull,fly\r\r\nking,moth\r\r\n", "carriage return"),
    (b"name,eats\rbull,fly\r", "carriage return"),
];

fn pond(frogs: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("Pond/game.toml", GAME)
        .write("Pond/bugs.csv", "id\nfly\nmoth\n")
        .write(FROGS, frogs);
    sandbox
}

fn fly_to_gnat(editor: &Editor) -> Value {
    let mut params = editor.at("Pond/bugs.csv", "f‸ly");
    params["newName"] = "gnat".into();
    params
}

fn rename(editor: &mut Editor) -> Result<Value, ResponseError> {
    editor.try_request("textDocument/rename", fly_to_gnat(editor))
}

#[test]
fn a_rename_that_the_editor_could_get_wrong_is_refused() {
    for (frogs, why) in RISKY {
        let sandbox = pond(frogs);
        let refusal = rename(&mut Editor::new(&sandbox, &["Pond"])).unwrap_err().message;
        assert!(
            ["frogs.csv", why, "modpacker rename"].iter().all(|it| refusal.contains(it)),
            "{refusal}"
        );
    }

    let safe = ["name,eats\r\nbull,fly\r\nKröte,moth\r\n", "\u{feff}name,eats\nKröte,fly\n"];
    for frogs in safe {
        let sandbox = pond(frogs);
        rename(&mut Editor::new(&sandbox, &["Pond"])).unwrap();
    }
}

#[test]
fn a_refusal_does_not_advise_force() {
    let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/story/teahouse.txt");
    sandbox
        .run("rename scene 10 77 Teacup")
        .exits(1)
        .says("a binary file")
        .says("`--force` renames");

    let mut editor = Editor::new(&sandbox, &["Teacup"]);
    let mut params = editor.at(path, "SCENE 1‸0");
    params["newName"] = "77".into();
    let refusal = editor.try_request("textDocument/rename", params).unwrap_err().message;
    assert!(refusal.contains("a binary file") && !refusal.contains("--"), "{refusal}");
}

#[test]
fn an_open_file_is_edited_only_if_it_is_shown_as_it_is() {
    let sandbox = pond(b"name,eats\nKr\xf6te,fly\nking,mth\n");
    for (shown, is_safe) in [("Kröte", true), ("Kr\u{fffd}te", false)] {
        let mut editor = Editor::new(&sandbox, &["Pond"]);
        editor.open_as(FROGS, &format!("name,eats\n{shown},fly\nking,mth\n"));
        let answer = rename(&mut editor);
        assert_eq!(answer.is_ok(), is_safe, "{answer:?}");
        let actions = editor.ask("codeAction", FROGS, "");
        assert_eq!(items(&actions).iter().any(|it| it["title"] == "Change to `moth`"), is_safe);
    }
}

#[test]
fn our_extensions_rename_changes_the_bytes_that_the_command_does() {
    for (frogs, _) in RISKY {
        let (sandbox, by_command) = (pond(frogs), pond(frogs));
        by_command.run("rename bugs fly gnat Pond").exits(0);

        let mut editor = Editor::with_our_extension(&sandbox, &["Pond"]);
        assert_eq!(editor.request("modpacker/rename", fly_to_gnat(&editor)), 3);
        assert!(sandbox.tree("") == by_command.tree(""));
    }
}

#[test]
fn an_item_takes_its_sprite_along() {
    let sandbox = Sandbox::with_example("LanternFen");
    let mut editor = Editor::new(&sandbox, &["LanternFen"]);
    editor.open("LanternFen/items.txt");
    editor.open("LanternFen/resources.txt");

    let mut params = editor.at("LanternFen/items.txt", "lantern_pole");
    params["newName"] = "staff".into();
    let edit = editor.request("textDocument/rename", params);
    editor.apply(&edit);
    assert!(editor.text("LanternFen/resources.txt").contains("sprite weapon_staff"));
}

#[test]
fn edits_state_the_version_of_the_text_that_they_are_for() {
    let sandbox = pond("name,eats\nbull,fly\n");
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    editor.open(FROGS);
    let changes = rename(&mut editor).unwrap()["documentChanges"].take();
    let versions =
        Value::from_iter(items(&changes).iter().map(|it| it["textDocument"]["version"].clone()));
    assert_eq!(versions, json!([null, 0, null]));
}

#[test]
fn no_edit_for_an_old_text_is_sent_after_it_has_changed() {
    let sandbox = pond(format!("name,eats\nbull,fly\n{}", "king,moth\n".repeat(20_000)));
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    editor.open(FROGS);
    editor.findings();

    let id = editor.send("textDocument/rename", fly_to_gnat(&editor));
    editor.edit(FROGS, "bull", "tree,moth\nbull");
    // This is answered at once, so it shows when the server had the change.
    editor.send("no/such/method", json!({}));
    let first = std::iter::repeat_with(|| editor.receive()).flatten().next().unwrap();

    assert_eq!(first.id, id);
    match first.response_result {
        Err(error) => assert_eq!(error.code, ErrorCode::ContentModified as i32),
        Ok(edit) => assert_eq!(edit["documentChanges"][1]["textDocument"]["version"], 0),
    }
}

#[test]
fn what_is_said_of_an_encoding_outlasts_an_edit_to_another_file() {
    let sandbox = pond(b"name,eats\nKr\xf6te,fly\n");
    let mut editor = Editor::new(&sandbox, &["Pond"]);
    let before = editor.findings();
    editor.edit("Pond/bugs.csv", "moth", "gnat");
    assert_eq!((before.len(), editor.findings()), (1, before));
}
