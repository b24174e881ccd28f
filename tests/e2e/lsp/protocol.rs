//! Editors that can do little, or that send odd things.

use serde_json::{Value, json};

use super::editor::{Editor, items};
use crate::sandbox::Sandbox;

#[test]
fn an_editor_gets_nothing_that_it_has_not_announced() {
    let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/story/teahouse.txt");
    let mut editor = Editor::that_can_only(&sandbox, &["Teacup"], json!({}));
    let offered =
        ["renameProvider", "codeActionProvider", "codeLensProvider"].map(|it| &editor.offered[it]);
    assert_eq!(json!(offered), json!([true, null, null]));

    let outline = editor.ask("documentSymbol", path, "");
    assert!(
        items(&outline).iter().any(|it| it["name"] == "@shop" && it["containerName"].is_string())
    );
    assert!(
        items(&outline)
            .iter()
            .all(|it| it["location"].is_object() && it["kind"].as_u64() <= Some(18))
    );
    let hover = editor.ask("hover", path, "OFFER 1, 2, ‸10")["contents"].take();
    let text = hover["value"].as_str().unwrap();
    assert!(
        hover["kind"] == "plaintext" && text.starts_with("Silver Spoon,") && !text.contains("!["),
        "{hover}"
    );
    let help = editor.ask("signatureHelp", path, "granny, ‸1, 30");
    assert!(help["signatures"][0]["parameters"][0]["label"].is_string());
    assert_eq!(editor.ask("codeLens", path, ""), Value::Null);

    let mut params = editor.at(path, "OFFER 1, 2, ‸10");
    params["newName"] = "77".into();
    let edit = editor.request("textDocument/rename", params);
    assert_eq!(Vec::from_iter(edit.as_object().unwrap().keys()), ["changes"]);
    let mut params = editor.at(path, "story\\cl‸ock");
    params["newName"] = "story/watch.txt".into();
    assert!(
        editor
            .try_request("textDocument/rename", params)
            .unwrap_err()
            .message
            .contains("cannot move")
    );

    editor.edit(path, "MISSION 1", "MISION 1");
    assert_eq!(editor.ask("codeAction", path, ""), Value::Null);
    let keys =
        Vec::from_iter(editor.diagnostics[path][0].as_object().unwrap().keys().map(String::as_str));
    assert!(
        keys.iter().all(|key| ["range", "severity", "code", "source", "message"].contains(key)),
        "{keys:?}"
    );
}

#[test]
fn text_that_is_no_unicode_and_a_message_that_is_no_json_do_not_end_the_server() {
    let sandbox = Sandbox::with_mod("Mod");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    editor.send_raw(b"{\"method\": ");
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));

    for (odd, key) in [(&br"\ud83d"[..], "hp: lots"), (b"\xf6", "\nhp: lots")] {
        let text = format!("id: newt\nname: ODD\ngfx: newt\n{key}");
        let document = json!({"uri": editor.uri("Mod/monsters.txt"), "languageId": "", "version": 0, "text": text});
        let message =
            json!({"method": "textDocument/didOpen", "params": {"textDocument": document}})
                .to_string();
        let (before, after) = message.split_once("\\nname: ODD").unwrap();
        editor.send_raw(&[before.as_bytes(), br"\nname: ", odd, after.as_bytes()].concat());

        let expected = format!("Mod/monsters.txt:{} error[wrong-type]", text.lines().count());
        assert!(editor.findings().contains(&expected));
    }
}

#[test]
fn no_symbol_has_a_blank_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Pond/game.toml",
        "[tables.bugs]\nfiles = 'bugs.json'\n[tables.bugs.fields]\nhp = { type = 'int' }",
    );
    sandbox.write("Pond/bugs.json", r#"{" ": {"hp": 1}}"#);
    let outline = Editor::new(&sandbox, &["Pond"]).ask("documentSymbol", "Pond/bugs.json", "");
    assert_eq!(outline[0]["name"], "\" \"");
}
