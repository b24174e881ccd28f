//! The server's findings are those of `check`, and its fixes work.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::editor::{Editor, items};
use super::features::tokens;
use crate::sandbox::{Sandbox, seeded_by_run};

const NONE: [&str; 0] = [];

#[test]
fn a_finding_comes_with_unsaved_text_and_goes_with_its_cause_in_another_file() {
    let sandbox = Sandbox::with_mod("Mod");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    assert_eq!(editor.findings(), NONE);
    editor.edit("Mod/monsters.txt", "hp: 40", "hp: 40\nhp: 41");
    assert_eq!(editor.findings(), ["Mod/monsters.txt:5 warning[repeated-field]"]);
    let finding = editor.diagnostics["Mod/monsters.txt"][0].clone();
    assert_eq!(
        editor.marked("Mod/monsters.txt", &finding["relatedInformation"][0]["location"]["range"]),
        "40"
    );
    let page = finding["codeDescription"]["href"].as_str().unwrap();
    let page = page.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }).unwrap();
    assert!(
        std::fs::read_to_string(page.replace("%3A", ":"))
            .unwrap()
            .starts_with("# repeated-field\n")
    );

    editor.close("Mod/monsters.txt");
    editor.edit("Mod/sprites.txt", "sprite newt", "sprite salamander");
    assert!(editor.findings().iter().any(|it| it.starts_with("Mod/monsters.txt:3")));
    editor.edit("Mod/sprites.txt", "sprite salamander", "sprite newt");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn each_use_of_a_wrong_id_has_a_mark_and_a_quick_fix() {
    // The game's own sprites are not all known, and its events are.
    for (right, wrong) in [("gfx: newt", "gfx: nwet"), ("win_ev: sunrise", "win_ev: sunrsie")] {
        let sandbox = Sandbox::with_mod("Mod");
        sandbox.write("Mod/events.txt", "id: sunrise\nspecial\nbox Light.\n");
        let monster = |id: &str, gap: &str| {
            let text = format!("id: {id}\nname: Eft\ngfx: newt\nhp: 4\nwin_ev: sunrise\n\n");
            text.replace(right, &wrong.replace(' ', gap))
        };
        sandbox.write("Mod/efts.txt", monster("a", " ") + &monster("b", "  "));
        sandbox.edit("Mod/monsters.txt", "hp: 40", "hp: 40\nwin_ev: sunrise");
        sandbox.write("Mod/more.txt", monster("c", " "));
        let checked = sandbox.run("check Mod --format short");
        assert_eq!(checked.stdout.matches("unknown-id").count(), 1);

        let mut editor = Editor::new(&sandbox, &["Mod"]);
        assert_eq!(editor.findings().len(), 3, "{:?}", editor.diagnostics);
        let actions = editor.ask("codeAction", "Mod/more.txt", "");
        editor.apply(&actions[0]["edit"]);
        assert!(editor.text("Mod/more.txt").contains(right));
        assert_eq!(editor.findings().len(), 2);
    }
}

#[test]
fn no_finding_advises_an_option_of_the_command() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.edit("Teacup/story/teahouse.txt", "SOUND kettle", "SOUND xylophone");
    sandbox.run("check Teacup").says("--base");
    let mut editor = Editor::new(&sandbox, &["Teacup"]);
    assert!(!editor.findings().is_empty());
    assert!(!json!(editor.diagnostics).to_string().contains("--base"));
}

#[test]
fn a_translation_is_checked_as_it_is_typed_and_goes_stale_with_its_source() {
    let sandbox = Sandbox::with_example("LanternFen");
    let (mut editor, po) = (Editor::new(&sandbox, &["LanternFen"]), "LanternFen/lang/de.po");
    let line = sandbox.text(po).lines().position(|line| line.contains("Moorkröte")).unwrap();
    editor.edit(po, "Moorkröte", "Moorkröte // böse");
    assert_eq!(editor.findings(), [format!("{po}:{} error[unsafe-translation]", line + 1)]);

    editor.edit(po, " // böse", "");
    assert_eq!(editor.findings(), NONE);
    editor.edit("LanternFen/monsters.txt", "Bog Toad", "Bog Frog");
    assert_eq!(editor.findings(), [format!("{po}:{line} warning[stale-translation]")]);
}

#[test]
fn in_a_large_mod_an_edited_lines_findings_come_first_and_the_others_stay() {
    let sandbox = Sandbox::with_mod("Mod");
    let monster = |n| format!("id: eft{n}\nname: Eft\ngfx: newt\nhp: 4\n\n");
    sandbox.write("Mod/efts.txt", String::from_iter((0..8000).map(monster)));
    sandbox.write("Mod/twins.txt", monster(9000) + &monster(7));
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    editor.open("Mod/twins.txt");
    assert_eq!(editor.findings(), ["Mod/twins.txt:6 error[duplicate-id]"]);

    let mut first_answer = |old, new| {
        editor.edit("Mod/twins.txt", old, new);
        editor.receive();
        let first = editor.diagnostics["Mod/twins.txt"].clone();
        let findings = editor.findings();
        assert_eq!(first, editor.diagnostics["Mod/twins.txt"]);
        findings
    };
    assert_eq!(
        first_answer("hp: 4", "hp: 4\nhp: 5"),
        ["Mod/twins.txt:5 warning[repeated-field]", "Mod/twins.txt:7 error[duplicate-id]"]
    );
    assert_eq!(first_answer("\nhp: 5", ""), ["Mod/twins.txt:6 error[duplicate-id]"]);
}

#[test]
fn the_config_and_the_baseline_count() {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox.write("Mod/modpacker.toml", "").edit("Mod/monsters.txt", "hp: 40", "hp: 40\nhp: 41");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    editor.edit("Mod/modpacker.toml", "", "[rules]\nrepeated-field = \"deny\"\n");
    assert_eq!(editor.findings(), ["Mod/monsters.txt:5 error[repeated-field]"]);

    editor.edit("Mod/modpacker.toml", "deny", "dney");
    assert!(editor.findings().contains(&"Mod/modpacker.toml:2 error[bad-config]".into()));
    let actions = editor.ask("codeAction", "Mod/modpacker.toml", "");
    editor.apply(&actions[0]["edit"]);
    assert!(editor.text("Mod/modpacker.toml").contains("\"deny\""));

    editor.close("Mod/modpacker.toml");
    sandbox.run("check Mod --write-baseline").exits(0);
    editor.disk_changed("Mod/modpacker.baseline.json");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn dead_code_is_dimmed() {
    let (sandbox, path) = (Sandbox::with_example("LanternFen"), "LanternFen/events/toad.txt");
    let mut editor = Editor::new(&sandbox, &["LanternFen"]);
    editor.edit(
        path,
        "  goto fen_victory\n",
        "  goto fen_victory\n  box Never.\n  box Nor this.\n",
    );
    editor.findings();
    assert_eq!(editor.diagnostics[path][0]["tags"], json!([1]));
    let tokens = tokens(&mut editor, path);
    let dimmed = Vec::from_iter(tokens.iter().filter(|it| it.starts_with("comment box")));
    assert_eq!(dimmed, ["comment box Never.", "comment box Nor this."]);

    let (text, mut editor) =
        (editor.text(path), Editor::with_our_extension(&sandbox, &["LanternFen"]));
    editor.open_as(path, &text);
    editor.request("workspace/symbol", json!({"query": ""}));
    let hint = editor.diagnostics[path].iter().find(|it| it["severity"] == 4).unwrap();
    assert_eq!(editor.marked(path, &hint["range"]), "box Never.\n  box Nor this.");
}

#[test]
fn a_certain_fix_is_a_quick_fix() {
    let sandbox = Sandbox::with_mod("Mod");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    editor.edit("Mod/monsters.txt", "40", "–40");
    let actions = editor.ask("codeAction", "Mod/monsters.txt", "");
    assert_eq!(actions[0]["title"], "Change to `-40`");
    editor.edit("Mod/monsters.txt", "hp: –", "HP: ");
    let actions = editor.ask("codeAction", "Mod/monsters.txt", "");
    assert_eq!((items(&actions).len(), &actions[0]["title"]), (1, &json!("Change to `hp`")));
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn an_id_is_added_to_known_however_the_config_is_written() {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox.edit("Mod/monsters.txt", "hp: 40", "hp: 40\nspell: xylophone");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    let created =
        editor.ask("codeAction", "Mod/monsters.txt", "")[0]["edit"]["documentChanges"].take();
    assert_eq!(editor.path(&created[0]["uri"]), "Mod/modpacker.toml");
    assert_eq!(created[1]["edits"][0]["newText"], "[known]\nspells = [\"xylophone\"]\n");

    for config in [
        "version = \"1.0.0\"",
        "[known] # ours\nitems = []\n\n[rules]\n",
        "[known]\nspells = []\n",
        "[known]\r\nspells = [\r\n  \"gong\", # loud\r\n]\r\n",
        "known.items = []\n",
    ] {
        sandbox.write("Mod/modpacker.toml", config);
        editor.disk_changed("Mod/modpacker.toml");
        assert_eq!(editor.findings().len(), 1);
        let actions = editor.ask("codeAction", "Mod/monsters.txt", "");
        editor.apply(&actions[0]["edit"]);
        assert_eq!(editor.findings(), NONE, "{}", editor.text("Mod/modpacker.toml"));
        editor.close("Mod/modpacker.toml");
    }
}

#[test]
fn each_request_gets_one_answer_when_it_is_overtaken_or_makes_no_sense() {
    let (sandbox, path) = (Sandbox::with_mod("Mod"), "Mod/monsters.txt");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    let mut open = Vec::new();
    for _ in 0..20 {
        editor.edit(path, "hp: ", "hp: 1");
        open.push(editor.send("textDocument/hover", editor.at(path, "h‸p")));
        open.push(editor.send("textDocument/documentSymbol", editor.at(path, "")));
        editor.notify("$/cancelRequest", json!({"id": open.last()}));
    }
    open.push(editor.send("textDocument/completion", json!({"textDocument": 7})));
    editor.notify("textDocument/didChange", json!([]));
    while !open.is_empty() {
        if let Some(answer) = editor.receive() {
            open.remove(open.iter().position(|id| *id == answer.id).unwrap());
        }
    }
    assert_eq!(editor.try_request("textDocument/moniker", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.findings(), ["Mod/monsters.txt:4 error[wrong-type]"]);
}

const EXAMPLES: [&str; 6] =
    ["LanternFen", "Teacup", "Teakettle", "MidnightPantry", "MarmaladeVaults", "PuddlePost/assets"];
const TYPED: [&str; 16] =
    ["", "", "\n", "\r\n", " ", ",", "\"", "{", "}", "@", "7", "é", "🐸", "#<", "(", "end\n"];
const REQUESTS: &str = "completion signatureHelp hover definition references inlayHint \
                        documentSymbol codeAction semanticTokens/range";

/// `path:line:column severity[rule] message`, with columns in UTF-16 units.
fn of_check(example: &str, editor: &Editor) -> Vec<String> {
    let saved = Sandbox::with_example(example);
    for (path, text) in &editor.texts {
        saved.write(path, text);
    }
    let outcome = saved.run(&format!("check {example} --format json")).json();
    let shown = items(&outcome["findings"]).iter().filter(|it| it["path"] != ".").map(|it| {
        let path = format!("{example}/{}", it["path"].as_str().unwrap());
        let [line, column] = ["line", "column"].map(|key| it[key].as_u64().unwrap() as usize - 1);
        let text = String::from_utf8_lossy(&std::fs::read(saved.path(&path)).unwrap_or_default())
            .into_owned();
        let before = text.lines().nth(line).unwrap_or_default().chars().take(column);
        let column: usize = before.map(char::len_utf16).sum();
        format!(
            "{path}:{line}:{column} {} {}",
            it["rule"].as_str().unwrap(),
            it["message"].as_str().unwrap()
        )
    });
    shown.collect()
}

fn of_server(editor: &mut Editor) -> Vec<String> {
    editor.findings();
    let all =
        editor.diagnostics.iter().flat_map(|(path, all)| all.iter().map(move |it| (path, it)));
    let is_repeat = |it: &Value| it["relatedInformation"][0]["message"] == "the same mistake";
    let shown = all.filter(|(_, it)| !is_repeat(it)).map(|(path, it)| {
        let (start, message) = (&it["range"]["start"], it["message"].as_str().unwrap());
        let message = message.split("\nhelp: ").next().unwrap();
        format!(
            "{path}:{}:{} {} {message}",
            start["line"],
            start["character"],
            it["code"].as_str().unwrap()
        )
    });
    shown.collect()
}

proptest! {
    #![proptest_config(seeded_by_run(4))]

    #[test]
    fn after_any_edits_the_findings_are_those_of_a_fresh_check(
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8, u8)>(), 12),
    ) {
        for example in EXAMPLES {
            let sandbox = Sandbox::with_example(example);
            let mut editor = Editor::new(&sandbox, &[example]);
            let is_data = |path: &String| {
                [".txt", ".ini", ".rkt", ".json", ".xml", ".csv", "hazards.toml"].iter().any(|it| path.ends_with(it))
            };
            let files = Vec::from_iter(sandbox.tree(example).into_keys().filter(is_data));
            for (number, (file, place, length, typed)) in edits.iter().enumerate() {
                let path = format!("{example}/{}", file.get(&files));
                let text = editor.text(&path);
                let places = text.char_indices().map(|it| it.0).filter(|at| !text[..*at].ends_with('\r'));
                let places = Vec::from_iter(places.chain([text.len()]));
                let start = place.index(places.len());
                let end = (start + usize::from(*length % 4).pow(3)).min(places.len() - 1);
                editor.splice(&path, places[start]..places[end], TYPED[usize::from(*typed) % TYPED.len()]);
                let mut params = editor.at(&path, "");
                params["position"] = super::editor::position(&text, places[start]);
                for method in REQUESTS.split_whitespace() {
                    editor.request(&format!("textDocument/{method}"), params.clone());
                }
                if number % 4 == 3 {
                    let (mut ours, mut theirs) = (of_server(&mut editor), of_check(example, &editor));
                    ours.sort();
                    theirs.sort();
                    prop_assert_eq!(ours, theirs);
                }
            }
        }
    }
}
