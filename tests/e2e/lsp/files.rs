//! Which mods the server finds, and how it follows the disk.

use serde_json::json;

use super::editor::Editor;
use crate::sandbox::Sandbox;

const NONE: [&str; 0] = [];

fn with_mistake(sandbox: &Sandbox, folder: &str) {
    sandbox.add_mod(folder).edit(&format!("{folder}/monsters.txt"), "40", "lots");
}

#[test]
fn several_mods_are_checked_apart_and_come_and_go_with_their_folders() {
    let sandbox = Sandbox::with_example("Teacup");
    ["All/Bog", "All/more/Fen", "Late"].iter().for_each(|folder| with_mistake(&sandbox, folder));
    sandbox.edit("Teacup/story/teahouse.txt", "MISSION 1", "MISSION 9");
    let mut editor = Editor::new(&sandbox, &["All", "Teacup"]);
    let files = |editor: &mut Editor| {
        Vec::from_iter(editor.findings().iter().map(|it| it.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(
        files(&mut editor),
        ["All/Bog/monsters.txt", "All/more/Fen/monsters.txt", "Teacup/story/teahouse.txt"]
    );

    let event =
        json!({"added": [{"uri": editor.uri("Late")}], "removed": [{"uri": editor.uri("All")}]});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    assert_eq!(files(&mut editor), ["Late/monsters.txt", "Teacup/story/teahouse.txt"]);
}

#[test]
fn a_file_opened_alone_brings_its_whole_mod() {
    for (example, file) in [
        ("LanternFen", "events/toad.txt"),
        ("MidnightPantry", "events/door.json"),
        ("Teacup", "story/clock.txt"),
    ] {
        let (sandbox, path) = (Sandbox::with_example(example), format!("{example}/{file}"));
        if example != "Teacup" {
            sandbox.remove(&format!("{example}/modpacker.toml"));
        }
        sandbox.write(&format!("{example}/stray.png"), "no picture");
        let mut editor = Editor::new(&sandbox, &[]);
        editor.open(&path);
        let of_check = sandbox.run(&format!("check {example} --format json")).findings();
        assert!(!of_check.is_empty());
        assert_eq!(
            editor.findings(),
            Vec::from_iter(of_check.iter().map(|it| format!("{example}/{it}")))
        );
        editor.close(&path);
        assert_eq!(editor.findings(), NONE);
    }
}

#[test]
fn outside_a_mod_it_says_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("Notes/todo.txt", "buy milk\nid: 7\n")
        .write("Notes/web/package.json", "{\"type\": \"module\"}");
    let mut editor = Editor::new(&sandbox, &["Notes"]);
    editor.edit("Notes/todo.txt", "milk", "tea");
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": "untitled:1", "text": "id: x"}}),
    );
    for method in ["hover", "completion", "semanticTokens/full", "documentSymbol", "inlayHint"] {
        assert!(editor.ask(method, "Notes/todo.txt", "id: ‸7").is_null());
    }
    editor.findings();
    assert_eq!(editor.heard, NONE);

    with_mistake(&sandbox, "Notes/Bog");
    editor.disk_changed("Notes/Bog");
    assert_eq!(editor.findings(), ["Notes/Bog/monsters.txt:4 error[wrong-type]"]);
}

#[test]
fn files_are_added_renamed_and_deleted_on_the_disk() {
    let sandbox = Sandbox::with_mod("Mod");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    assert_eq!(editor.findings(), NONE);
    sandbox.write("Mod/more monsters.txt", "id: eft\nname: Eft\ngfx: newt\nhp: lots\n");
    editor.disk_changed("Mod/more monsters.txt");
    assert_eq!(editor.findings(), ["Mod/more%20monsters.txt:4 error[wrong-type]"]);

    editor.open("Mod/more monsters.txt");
    editor.findings();
    sandbox.rename("Mod/more monsters.txt", "Mod/monsters2.txt");
    editor.disk_changed("Mod/more monsters.txt");
    assert_eq!(editor.findings(), ["Mod/monsters2.txt:4 error[wrong-type]"]);

    // Nobody tells the server of this one.
    sandbox.remove("Mod/monsters2.txt");
    while !editor.diagnostics["Mod/monsters2.txt"].is_empty() {
        editor.receive();
    }

    editor.open_as("Mod/monsters3.txt", "id: eft\nname: Eft\ngfx: newt\nhp: lots\n");
    assert_eq!(editor.findings(), ["Mod/monsters3.txt:4 error[wrong-type]"]);
    editor.close("Mod/monsters3.txt");
    sandbox.remove("Mod");
    editor.disk_changed("Mod");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn unsaved_text_reaches_the_mod_that_depends_on_it_or_includes_it() {
    let sandbox = Sandbox::with_mod("Base");
    sandbox.write("Extra/modpacker.toml", "depends = [\"../Base\"]\n");
    sandbox.write("Extra/monsters.txt", "id: eft\nname: Eft\ngfx: newt\nhp: 4\n");
    let mut editor = Editor::new(&sandbox, &["Extra"]);
    assert_eq!(editor.findings(), NONE);
    editor.edit("Base/sprites.txt", "sprite newt", "sprite toadstool");
    assert!(editor.findings().iter().any(|it| it.starts_with("Extra/monsters.txt:3")));
}

#[test]
fn a_changed_game_file_changes_the_findings() {
    let sandbox = Sandbox::with_example("PuddlePost/assets");
    let mut editor = Editor::new(&sandbox, &["PuddlePost"]);
    let path = "PuddlePost/assets/game.toml";
    editor.edit(path, "\"animal\"", "\"beast\"");
    assert!(editor.findings()[0].starts_with("PuddlePost/assets/data/hazards.toml"));
    editor.edit(path, "\"beast\"", "\"animal");
    assert!(editor.findings()[0].starts_with(path));
    editor.edit(path, "\"animal", "\"animal\"");
    assert_eq!(editor.findings(), NONE);
    editor.close(path);
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn positions_are_right_however_a_file_is_saved() {
    let row = |name: &str| {
        format!("; tea\r\n1, \"{name}\", 0, 0, l2, 1, , , , , 25, , , 100.1, \"Jam.\"\r\n")
    };
    let ansi = Vec::from_iter(row("Crème à é").chars().map(|c| c as u8));
    let utf16 =
        Vec::from_iter(format!("\u{feff}{}", row("🐸")).encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, shown) in [
        (row("🐸é🐸").into_bytes(), row("🐸é🐸")),
        (format!("\u{feff}{}", row("é")).into_bytes(), row("é")),
        (ansi.clone(), row("Crème à é")),
        (ansi, row("Cr\u{fffd}me \u{fffd} \u{fffd}")),
        (utf16, row("🐸")),
    ] {
        let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/tables/items.txt");
        sandbox.write(path, bytes);
        let mut editor = Editor::new(&sandbox, &["Teacup"]);
        let closed = editor.findings();
        editor.open_as(path, &shown);
        assert_eq!(editor.findings(), closed);
        assert_eq!(editor.heard.contains(&"window/showMessage".into()), shown.contains('\u{fffd}'));
        editor.edit(path, "Jam", "Cream");
        // That is what saving it now would do.
        let lost = if shown.contains('\u{fffd}') {
            "warning[lost-letter]"
        } else {
            "note[assumed-encoding]"
        };
        let expected = closed.iter().map(|it| it.replace("note[assumed-encoding]", lost));
        assert_eq!(editor.findings(), Vec::from_iter(expected));
        let misread = editor.diagnostics[path].iter().find(|it| it["code"] == "misread-number");
        assert_eq!(editor.marked(path, &misread.unwrap()["range"]), "l2");
    }
}

#[cfg(unix)]
#[test]
fn the_editor_gets_its_own_spelling_of_a_path() {
    let sandbox = Sandbox::new();
    with_mistake(&sandbox, "real");
    std::os::unix::fs::symlink(sandbox.path("real"), sandbox.path("My Niño")).unwrap();
    let mut editor = Editor::new(&sandbox, &["My Niño"]);
    assert_eq!(editor.findings(), ["My%20Ni%C3%B1o/monsters.txt:4 error[wrong-type]"]);
    editor.edit("My Niño/monsters.txt", "lots", "4");
    assert_eq!(editor.findings(), NONE);
}
