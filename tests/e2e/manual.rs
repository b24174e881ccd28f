//! Keeps the manual true, short and well linked. `UPDATE_DOCS=1` rewrites its walk-throughs' output.

use std::path::{Path, PathBuf};

use crate::game_makers;
use crate::sandbox::{Run, Sandbox, project, tree};

const MAX_WORDS: usize = 24_000;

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

/// What becomes of a transcript's `cargo` commands, which take too long for every run of the tests.
#[derive(Clone, Copy, PartialEq)]
enum Cargo {
    Skip,
    Run,
}

/// The transcript, with what each of its commands really prints.
fn replay(transcript: &str, sandbox: &Sandbox, cargo: Cargo) -> String {
    let mut replayed = String::new();
    let mut is_skipped = false;
    for line in transcript.split_inclusive('\n') {
        let Some(command) = line.strip_prefix("$ ") else {
            if is_skipped {
                replayed += line;
            }
            continue;
        };

        replayed += line;
        is_skipped = false;
        match command.trim_end().split_once(' ') {
            Some(("modpacker", args)) => replayed += &sandbox.run(args).stdout,
            Some(("cargo", args)) if cargo == Cargo::Run => replayed += &run_cargo(args, sandbox),
            Some(("cargo", _)) => is_skipped = true,
            _ => panic!("`{}` cannot be replayed", command.trim_end()),
        }
    }
    replayed
}

/// The reader's project stands beside a clone called `modpacker`, and the sandbox does not.
fn run_cargo(args: &str, sandbox: &Sandbox) -> String {
    let clone = project("").to_string_lossy().replace('\\', "/");
    let manifest = sandbox.text("Cargo.toml").replace("\"../modpacker/", &format!("\"{clone}"));
    sandbox.write("Cargo.toml", manifest);

    let run = Run::of(&mut game_makers::cargo(sandbox, args)).exits(0);
    assert!(!run.stderr.contains("src/main.rs"), "the page's code has warnings:\n{}", run.stderr);
    run.stdout
}

/// A block that names a path after its language, such as `csv data/frogs.csv`, is a file.
fn replay_page(name: &str, sandbox: &Sandbox, cargo: Cargo) {
    let path = project(name);
    let page = std::fs::read_to_string(&path).unwrap();

    let mut parts = Vec::from_iter(page.split("```").map(String::from));
    for block in parts.iter_mut().skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        if info == "console" {
            *block = format!("console\n{}", replay(text, sandbox, cargo));
        } else if info == "diff" {
            apply(text, sandbox);
        } else if let Some((_language, file)) = info.split_once(' ') {
            sandbox.write(file, text);
        }
    }

    let replayed = parts.join("```");
    if std::env::var_os("UPDATE_DOCS").is_none() {
        assert!(replayed == page, "{name} is stale; it would read:\n{replayed}");
    } else if replayed != page {
        std::fs::write(&path, &replayed).unwrap();
    }
}

fn walk_through(name: &str, sandbox: &Sandbox) {
    replay_page(name, sandbox, Cargo::Skip);
}

#[test]
fn the_readme_shows_a_real_finding() {
    let game_file = "
        [tables.items]
        files = ['items.csv']
        id = 'id'
        fields.id.type = 'text'

        [tables.monsters]
        files = ['monsters.csv']
        id = 'id'

        [tables.monsters.fields]
        id.type = 'text'
        name.type = 'text'
        level.type = 'int'
        hp.type = 'int'
        attack.type = 'int'
        drops = { type = 'ref', to = 'items' }";

    let sandbox = Sandbox::new();
    sandbox.write("assets/game.toml", game_file);
    sandbox.write("assets/items.csv", "id\nbat_wing\ntoad_skin\nwolf_pelt\nhealing_herb\n");
    walk_through("README.md", &sandbox);
    sandbox.run("check assets").exits(1).says("1 error");
}

#[test]
fn the_makers_tutorial_and_the_page_on_mods_that_continues_it_show_real_output() {
    let sandbox = Sandbox::new();
    walk_through("docs/your-own-game.md", &sandbox);
    sandbox.run("check dist/mods --game dist/assets.pack --together --deny-warnings").exits(0);
    walk_through("docs/mods.md", &sandbox);
}

#[test]
#[ignore = "it runs cargo"]
fn the_game_of_the_makers_tutorial_prints_what_the_page_shows() {
    let sandbox = Sandbox::new();
    replay_page("docs/your-own-game.md", &sandbox, Cargo::Run);
    assert!(run_cargo("run --quiet", &sandbox).contains("Giant toad falls after 7 rounds"));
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

/// The README and each page under `docs`, by its path in the project.
fn pages() -> Vec<(String, String)> {
    let readme = std::fs::read_to_string(project("README.md")).unwrap();
    let mut pages = vec![("README.md".to_owned(), readme)];
    for (path, bytes) in tree(&project("docs")) {
        if path.ends_with(".md") {
            pages.push((format!("docs/{path}"), String::from_utf8(bytes).unwrap()));
        }
    }
    pages
}

#[test]
fn the_manual_is_short() {
    let not_manual = ["docs/reference/", "docs/architecture.md", "docs/pack-format.md"];
    let mut counts = Vec::new();
    for (name, page) in pages() {
        if !not_manual.iter().any(|start| name.starts_with(start)) {
            counts.push((name, page.split_whitespace().count()));
        }
    }

    let words: usize = counts.iter().map(|(_, count)| count).sum();
    assert!(words <= MAX_WORDS, "the manual has {words} words: {counts:?}");
}

/// A page's lines, without its blocks of code.
fn prose(page: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_code = false;
    for line in page.lines() {
        if line.trim_start().starts_with("```") {
            is_code = !is_code;
        } else if !is_code {
            lines.push(line);
        }
    }
    lines
}

/// Where the page's links and pictures lead.
fn link_targets(page: &str) -> Vec<&str> {
    let mut targets = Vec::new();
    for line in prose(page) {
        for outside_code in line.split('`').step_by(2) {
            let links = outside_code.split("](").skip(1);
            targets.extend(links.filter_map(|rest| Some(rest.split_once(')')?.0)));
        }
    }
    targets
}

/// The anchors that GitHub gives the page's headings.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(page).into_iter().filter(|line| line.starts_with('#')) {
        let mut slug = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        slug.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));

        let mut anchor = slug.clone();
        let mut repeats = 0;
        while anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{slug}-{repeats}");
        }
        anchors.push(anchor);
    }
    anchors
}

fn resolves(page: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { PathBuf::from(page) } else { page.with_file_name(file) };
    if anchor.is_empty() {
        return path.exists();
    }
    std::fs::read_to_string(path).is_ok_and(|text| anchors(&text).iter().any(|it| it == anchor))
}

#[test]
fn each_relative_link_leads_to_a_file_and_a_heading() {
    let readme = project("README.md");
    assert!(!resolves(&readme, "docs/nowhere.md") && !resolves(&readme, "#nowhere"));

    let mut broken = Vec::new();
    let mut checked = 0;
    for (name, page) in pages() {
        for target in link_targets(&page).into_iter().filter(|target| !target.contains("://")) {
            checked += 1;
            if !resolves(&project(&name), target) {
                broken.push(format!("{name}: {target}"));
            }
        }
    }

    assert!(checked > 0, "no link was found");
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}
