//! Keeps the manual's walk-throughs true. `UPDATE_DOCS=1` rewrites their output.

use crate::sandbox::{Sandbox, project};

/// A `diff` block names a file of the mod, then gives `-` lines to replace by the `+` lines after them.
fn apply(edits: &str, sandbox: &Sandbox) {
    for edit in edits.split("--- ").skip(1) {
        let side = |sign| {
            edit.lines()
                .skip(1)
                .filter_map(|line| line.strip_prefix(sign))
                .collect::<Vec<_>>()
                .join("\n")
        };
        sandbox.edit(edit.lines().next().unwrap(), &side('-'), &side('+'));
    }
}

fn replay(transcript: &str, sandbox: &Sandbox) -> String {
    let commands = transcript.lines().filter_map(|line| line.strip_prefix("$ modpacker "));
    commands.map(|args| format!("$ modpacker {args}\n{}", sandbox.run(args).stdout)).collect()
}

/// A block such as `csv data/frogs.csv` is a file.
fn walk_through(name: &str, sandbox: &Sandbox) {
    let path = project(name);
    let page = std::fs::read_to_string(&path).unwrap();
    let blocks = page.split("```").map(|block| match block.split_once('\n') {
        Some(("console", transcript)) => format!("console\n{}", replay(transcript, sandbox)),
        Some(("diff", edits)) => {
            apply(edits, sandbox);
            block.into()
        }
        Some((kind, text)) if kind.starts_with("csv ") => {
            sandbox.write(&kind["csv ".len()..], text);
            block.into()
        }
        _ => block.into(),
    });
    let replayed = blocks.collect::<Vec<_>>().join("```");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &replayed).unwrap();
    } else {
        assert!(replayed == page, "{name} is stale; it would read:\n{replayed}");
    }
}

#[test]
fn the_way_from_csv_files_to_a_pack_shows_real_output() {
    let sandbox = Sandbox::new();
    walk_through("docs/your-own-game.md", &sandbox);
    assert!(sandbox.exists("dist/assets.pack"));
}

#[test]
fn the_walk_through_of_a_release_shows_real_output() {
    let sandbox = Sandbox::with_example("LanternFen");
    walk_through("docs/releasing.md", &sandbox);
    assert!(sandbox.exists("dist/releases/LanternFen-1.1.0.pack"));
}

#[test]
fn the_tutorial_shows_real_output_and_ends_with_a_zip_and_a_bundle() {
    let sandbox = Sandbox::new();
    walk_through("docs/tutorial.md", &sandbox);
    assert!(sandbox.exists("dist/MyMod-0.1.0.zip"));
    assert!(sandbox.exists("steam_uploads/MyMod/events.txt"));
    sandbox.run("check mods/MyMod --deny-warnings").exits(0);
}

#[test]
fn the_game_files_examples_together_are_a_game_file() {
    let page = std::fs::read_to_string(project("docs/game-file.md")).unwrap();
    let blocks = String::from_iter(page.split("```").filter_map(|it| it.strip_prefix("toml\n")));

    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", blocks).write("Pond/data/frogs.csv", "id,name\nbull,Bull");
    let spells = "- {id: hop, level: 2, effects: [kind: sleep]}\n- {id: leap, like: hop, extend: {needs: [hop]}}";
    sandbox.write("Pond/data/spells.yaml", spells);
    sandbox.run("check Pond").exits(1).says("error[mastery]");
    sandbox.edit("Pond/data/spells.yaml", "like: hop", "like: hop, level: 3");
    sandbox.run("check Pond --deny-warnings").exits(0);
}
