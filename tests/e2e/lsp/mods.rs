//! A game of one's own, with its mods beside it.

use serde_json::json;

use super::editor::{Editor, items};
use crate::sandbox::Sandbox;

const STORM: &str = "PuddlePost/mods/Storm/data/hazards.toml";
const WHISTLER: &str = "PuddlePost/mods/Whistler/data/hazards.toml";
const GEAR: &str = "PuddlePost/assets/data/gear.json";

fn packed_game() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["assets", "mods"] {
        let folder = format!("PuddlePost/{folder}");
        for (path, bytes) in Sandbox::with_example(&folder).tree(&folder) {
            sandbox.write(&format!("{folder}/{path}"), bytes);
        }
    }
    sandbox.run("pack PuddlePost/assets --out PuddlePost/dist").exits(0);
    sandbox
}

#[test]
fn a_mod_shows_what_it_changes_and_knows_its_games_records() {
    let sandbox = packed_game();
    let mut editor = Editor::new(&sandbox, &["PuddlePost"]);
    let hover = editor.hover(WHISTLER, "[dri‸zzle");
    let change = "Changes the one in PuddlePost.\n\n- beaten\\_by: `[umbrella]` → `[whistle]`";
    assert!(hover.contains(change), "{hover}");
    let hover = editor.hover(WHISTLER, "whi‸stle");
    assert!(hover.starts_with("**Reed whistle**, tool `whistle`\n\nFrom PuddlePost."), "{hover}");

    assert_eq!(editor.outline(WHISTLER), ["drizzle Drizzle (hazard, changed)"]);
    assert_eq!(editor.ask("inlayHint", WHISTLER, "")[0]["label"], "Reed whistle");
    for (old, new, label) in [("[drizzle]", "[‸]", "fog"), ("_add", "‸\n_add", "_delete")] {
        let all = editor.completions(WHISTLER, old, new);
        assert!(all.iter().any(|it| it.0 == label), "{all:?}");
    }
}

#[test]
fn a_conflict_is_marked_in_both_mods_until_it_is_settled() {
    let sandbox = packed_game();
    let mut editor = Editor::new(&sandbox, &["PuddlePost"]);
    assert_eq!(editor.findings(), [""; 0]);

    editor.edit(WHISTLER, "_add", "delay = \"1-2\"\n_add");
    let marks =
        [(STORM, 4), (WHISTLER, 3)].map(|it| format!("{}:{} warning[mod-conflict]", it.0, it.1));
    assert_eq!(editor.findings(), marks);
    assert_eq!(editor.marked(STORM, &editor.diagnostics[STORM][0]["range"]), "3-8");

    editor.edit(STORM, "3-8", "1-2");
    assert_eq!(editor.findings(), [""; 0]);
}

#[test]
fn an_animation_has_its_picture_and_its_frames_in_a_hover() {
    let sandbox = Sandbox::with_example("PuddlePost/assets");
    let draws_pictures = json!({"general": {"markdown": {"parser": "marked"}}});
    let mut editor = Editor::that_can(&sandbox, &["PuddlePost/assets"], draws_pictures);
    let hover = editor.hover("PuddlePost/assets/maps/pond.tmj", "frog.png#h‸op");
    assert!(hover.contains("](data:image/png"), "{hover}");
    assert!(hover.contains("durations: `[120, 120, 120]`") && !hover.contains("pixels"), "{hover}");
}

#[test]
fn our_extension_learns_which_mod_is_a_game_and_which_json_is_not_strict() {
    let sandbox = packed_game();
    let mut editor = Editor::with_our_extension(&sandbox, &["PuddlePost"]);
    editor.open(GEAR);
    editor.findings();
    let games = Vec::from_iter(items(&editor.status["mods"]).iter().map(|it| &it["isGame"]));
    assert_eq!(games, [true, false, false]);
    assert_eq!(editor.status["relaxedJson"], json!([editor.uri(GEAR)]));

    for other in ["[]", "[{"] {
        editor.splice(GEAR, 0..editor.text(GEAR).len(), other);
        editor.findings();
        assert_eq!(editor.status["relaxedJson"], json!([]));
    }
}
