//! The commands agree with one another: in what they take, and in what they say.

use modpacker_analysis::{Purpose, Silent};
use modpacker_diff::{NoteFormat, change_note, diff};
use modpacker_pipeline::open_pair;

use crate::sandbox::{Run, Sandbox, options};

const GAME: &str = r#"
title = "Pond"

[tables.frogs]
files = ["frogs.csv"]
id = "id"
fields = { id = { type = "text" }, hp = { type = "int" } }

[tables.research]
files = ["research.csv"]
id = "id"
fields = { id = { type = "text" } }
"#;

fn pond() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME).write("Pond/readme.txt", "Hop.\n");
    sandbox.write("Pond/frogs.csv", "id,hp\nbull,5\ntree,2\n");
    sandbox.write("Pond/research.csv", "id\nlily\nreed\n");
    sandbox
}

/// LanternFen, released as 1.0.0 and then, with one more file, as 1.1.0.
fn released(flags: &str) -> Sandbox {
    let sandbox = Sandbox::with_example("LanternFen");
    sandbox.run(&format!("pack LanternFen --release --set-version 1.0.0 {flags}")).exits(0);
    sandbox.write("LanternFen/news.md", "More toads.\n");
    sandbox.run(&format!("pack LanternFen --release --set-version 1.1.0 {flags}")).exits(0);
    sandbox
}

/// The arguments of the command that `run` names as the next.
fn next(run: &Run) -> String {
    let line = run.stdout.lines().find_map(|line| line.trim().strip_prefix("Next "));
    let line = line.unwrap_or_else(|| panic!("nothing is next: {}", run.stdout));
    line.split("modpacker ").nth(1).unwrap().split('`').next().unwrap().into()
}

#[test]
fn last_and_a_zip_stand_for_a_release_in_every_command() {
    for (flags, kept, zip) in [
        ("", "", "dist/LanternFen-1.1.0.zip"),
        ("--out built", "--releases built", "built/LanternFen-1.1.0.zip"),
    ] {
        let sandbox = released(flags);
        let run = |args: String| sandbox.run(&format!("{args} {kept}")).exits(0);

        for (number, release) in ["last", zip].into_iter().enumerate() {
            let folder = format!("unpacked{number}");
            run(format!("inspect {release}")).says("LanternFen 1.1.0");
            run(format!("verify {release}"));
            run(format!("unpack {release} --out {folder}"));
            assert_eq!(sandbox.text(&format!("{folder}/news.md")), "More toads.\n");

            run(format!("verify {folder} --manifest {release}"));
            run(format!("verify last --manifest {release}"));
            run(format!("diff last {release}")).says("+ news.md");
            run(format!("patch last {release} --out {folder}.patch"));

            sandbox.write(&format!("{folder}/news.md"), "Fewer toads.\n");
            let changed = sandbox.run(&format!("verify {folder} --manifest {release} {kept}"));
            changed.exits(1).says("changed: news.md");
        }

        assert_eq!(sandbox.read("unpacked0.patch"), sandbox.read("unpacked1.patch"));
        run("report LanternFen --out site --since last".into());
    }
}

#[test]
fn an_own_games_zip_and_last_release_are_taken_too() {
    let sandbox = pond();
    sandbox.run("pack Pond --release --set-version 1.0.0").exits(0);

    sandbox.run("codegen last --out tables.rs").exits(0);
    assert!(sandbox.text("tables.rs").contains("pub struct Frog"));
    sandbox.run("unpack dist/Pond-1.0.0.zip --out files").exits(0);
    assert_eq!(sandbox.text("files/readme.txt"), "Hop.\n");
    sandbox.run("verify files --manifest last").exits(0);
    sandbox.run("verify last --manifest dist/Pond-1.0.0.zip").exits(0);
    sandbox.run("codegen dist/Pond-1.0.0.zip --out tables.rs").exits(1).says("or the pack");

    sandbox.run("new Storm --game dist/Pond-1.0.0.pack").exits(0);
    sandbox.write("Storm/frogs.csv", "id,hp\nbull,9\n");
    sandbox.run("check Storm --game last").exits(0);
    sandbox.run("inspect dist/Pond-1.0.0.zip").exits(1).says("give its pack");
    sandbox.run("inspect last Storm frogs bull").exits(0).says("hp: 9");
}

#[test]
fn last_is_refused_where_it_could_be_any_of_several_mods_or_none() {
    let sandbox = pond();
    sandbox.run("inspect last").exits(2).says("holds no release");

    sandbox.run("new Bog --game heartwood").exits(0);
    sandbox.run("pack Pond Bog --release --set-version 1.0.0").exits(0);
    sandbox.run("inspect last").exits(2).says("`Bog` or `Pond`");

    let mut in_mod = sandbox.command("inspect last --releases ../dist");
    Run::of(in_mod.current_dir(sandbox.path("Bog"))).exits(0).says("Bog 1.0.0");

    sandbox.remove("dist/releases/Bog-1.0.0.pack");
    Run::of(&mut in_mod).exits(2).says("holds no release of `Bog`");
}

#[test]
fn released_spellings_work_and_the_help_shows_each_flag_with_one_meaning() {
    let sandbox = released("--out built");
    sandbox.run("diff last LanternFen --out built").exits(0);

    let packs = "built/releases/LanternFen-1.0.0.pack built/releases/LanternFen-1.1.0.pack";
    sandbox.run(&format!("patch {packs} --out old.patch --pack")).exits(0);
    sandbox.run(&format!("patch {packs} --out new.patch --for-pack")).exits(0);
    sandbox.run(&format!("patch {packs} --out folder.patch")).exits(0);
    assert_eq!(sandbox.read("old.patch"), sandbox.read("new.patch"));
    assert_ne!(sandbox.read("folder.patch"), sandbox.read("new.patch"));

    assert!(!sandbox.run("diff --help").stdout.contains("--out"));
    assert!(!sandbox.run("patch --help").stdout.contains(" --pack"));
}

#[test]
fn where_takes_a_lone_folder_for_the_mod_unless_it_is_an_id() {
    let sandbox = pond();
    sandbox.run("where frogs Pond").exits(0).says("bull").says("2 frogs");

    sandbox.write("Pond/bull/notes.md", "Big.\n");
    let mut in_mod = sandbox.command("where frog bull");
    Run::of(in_mod.current_dir(sandbox.path("Pond"))).exits(0).says("frogs.csv:2");

    sandbox.write("Pond/toad/notes.md", "Not yet.\n");
    let mut in_mod = sandbox.command("where frog toad");
    Run::of(in_mod.current_dir(sandbox.path("Pond"))).exits(1).says("nor names a frog `toad`");
}

#[test]
fn an_own_game_gets_no_made_up_plural_and_no_word_of_another_game() {
    let sandbox = pond();
    sandbox.run("pack Pond --release --set-version 1.0.0").says("2 frogs, 2 research records");
    sandbox.write("Pond/research.csv", "id\nlily\nreed\nmoss\nfern\n");
    sandbox.run("diff last Pond --format text").exits(0).says("2 research records");
    sandbox.run("where research Pond").exits(0).says("4 research records");
    sandbox.run("where cookie Pond").exits(2).says("its kinds are files, frogs, research");
}

#[test]
fn explain_says_the_severity_in_each_game_and_in_a_mod() {
    let sandbox = pond();
    let general = sandbox.run("explain missing-field").exits(0);
    general
        .says("error in Frosthaven Manager, a game of your own")
        .says("warning in Well of Souls");
    sandbox.run("explain never-set").exits(0).says("in Heartwood Heroes, Well of Souls\n");
    sandbox.run("explain missing-field Pond").exits(0).says("error in Pond");

    sandbox.write("Pond/modpacker.toml", "[rules]\nmissing-field = \"warn\"");
    sandbox.run("explain missing-field Pond").exits(0).says("warning in this mod");
    let list = sandbox.run("explain Pond").exits(0).says("missing-field").stdout;
    assert!(!list.contains("never-set"), "{list}");
}

#[test]
fn each_command_that_is_named_as_the_next_runs_as_it_is_shown() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.run("new mods/Bog --game heartwood");
    for expected in ["check mods/Bog", "playtest mods/Bog", "pack mods/Bog"] {
        assert_eq!(next(&run), expected);
        run = sandbox.run(expected).exits(0);
    }

    for (command, expected) in [
        ("add monster newt mods/Bog --game heartwood", "check mods/Bog --game heartwood"),
        ("rename monster newt eft mods/Bog", "check mods/Bog"),
        ("translate de mods/Bog", "check mods/Bog"),
        ("pack mods/Bog --release --out built", "diff built/releases/Bog-0.1.0.pack mods/Bog"),
    ] {
        assert_eq!(next(&sandbox.run(command).exits(0)), expected);
        sandbox.run(expected).exits(0);
    }

    for silent in ["check mods/Bog --quiet", "check mods/Bog --format short", "check mods/None"] {
        assert!(!sandbox.run(silent).stdout.contains("Next"), "{silent}");
    }
}

#[test]
fn a_folder_in_a_suggested_command_stays_one_word() {
    let sandbox = Sandbox::new();
    for (folder, word) in [("My Bog", "\"My Bog\""), ("a$b", "'a$b'"), ("-Bog", "./-Bog")] {
        let run = Run::of(sandbox.command("new --game heartwood --").arg(folder)).exits(0);
        assert_eq!(next(&run), format!("check {word}"));
    }
}

#[test]
fn a_fix_is_not_advised_for_a_zip() {
    let sandbox = Sandbox::new();
    sandbox.run("new Bog --game heartwood").exits(0);
    sandbox.write("Bog/more.txt", "id: newt\nname: Newt\nhp: 5\ndmg: 1–2\n");
    sandbox.run("pack Bog").exits(0).says("`modpacker check Bog --fix`");

    let zipped = sandbox.run("check dist/Bog-0.1.0.zip").exits(0).says("typography").stdout;
    assert!(!zipped.contains("--fix"), "{zipped}");
}

#[test]
fn one_record_of_a_table_with_an_irregular_plural_has_its_usual_name() {
    for (table, noun) in
        [("wolves", "wolf"), ("caches", "cache"), ("news", "news"), ("caves", "cave")]
    {
        let sandbox = pond();
        sandbox.edit("Pond/game.toml", "tables.frogs", &format!("tables.{table}"));
        sandbox.run(&format!("where {noun} bull Pond")).exits(0).says(&format!("{noun} bull\n"));
    }
}

#[test]
fn a_pack_that_could_not_be_loaded_is_not_said_to_be_checked() {
    let run = released("").run("check last").exits(2).says("loads no packs");
    assert!(!run.stdout.contains("Checked"), "{}", run.stdout);
}

#[test]
fn a_zip_does_not_vouch_for_records_that_it_lacks() {
    let sandbox = pond();
    sandbox
        .edit("Pond/game.toml", "title =", "ship_tables = false\ntitle =")
        .run("pack Pond")
        .exits(0);
    sandbox.run("verify dist/Pond.pack --manifest dist/Pond.zip").exits(2).says("no zip holds");
}

#[test]
fn a_zip_of_sources_is_not_unpacked_in_part() {
    let sandbox = Sandbox::with_example("LanternFen");
    sandbox.write("sources.zip", crate::zips::zip(sandbox.tree("")));
    for zip in ["sources.zip", "sources.zip/LanternFen"] {
        sandbox.run(&format!("unpack {zip} --out files")).exits(1).says("would not ship");
    }
    assert!(!sandbox.exists("files"));
}

#[test]
fn a_mods_record_that_the_game_takes_over_has_not_changed() {
    let sandbox = pond();
    sandbox.write("Reed/modpacker.toml", "game = '../Pond'\nversion = '1.0.0'");
    sandbox.write("Reed/frogs.csv", "id,hp\nreed,1\nmoor,1\n").run("pack Reed --release").exits(0);

    sandbox.write("Pond/frogs.csv", "id,hp\nreed,7\nmoor,7\n");
    let run = sandbox.edit("Reed/frogs.csv", "moor,1", "moor,2").run("diff last Reed").exits(0);
    let text = run.says("hp: 1 → 2").stdout;
    assert!(!text.contains("_new") && !text.contains("frog reed"), "{text}");
}

#[test]
fn last_is_the_newest_release_while_the_version_has_not_been_raised() {
    let sandbox = released("");
    sandbox.write("LanternFen/news.md", "Fewer toads.\n");
    sandbox.run("diff last LanternFen").exits(0).says("LanternFen 1.1.0 →");
    sandbox.run("diff last LanternFen --set-version 1.0.1").exits(0).says("1.0.0 → 1.0.1");
}

#[test]
fn last_as_a_game_is_no_release_of_a_mod() {
    let sandbox = pond();
    sandbox.write("Reed/modpacker.toml", "game = '../Pond'").write("Reed/frogs.csv", "id\nreed\n");
    sandbox.run("pack Pond Reed --release --set-version 1.0.0").exits(0);
    sandbox.run("check Reed --game last").exits(0);
    sandbox.run("playtest last").exits(2).says("a mod is needed here");
}

#[test]
fn no_change_note_and_no_patch_is_made_from_a_zip_that_lacks_the_records() {
    let sandbox = pond();
    sandbox.edit("Pond/game.toml", "title =", "ship_tables = false\ntitle =");
    sandbox.run("pack Pond --out old").exits(0);

    sandbox.edit("Pond/frogs.csv", "bull,5", "bull,6");
    for command in [
        "diff old/Pond.zip Pond --format steam",
        "pack Pond --since old/Pond.zip",
        "patch old/Pond.zip Pond --out up.patch",
    ] {
        sandbox.run(command).exits(1).says("give the release's pack");
    }
    sandbox.run("diff old/Pond.pack Pond --format steam").exits(0).says("1 frog");

    // The web page shows a note all the same, beside the advice to give the pack.
    let (old, new) = (sandbox.path("old/Pond.zip"), sandbox.path("Pond"));
    let (old, new) = open_pair(&old, &new, None, &options(Purpose::Check), &Silent).unwrap();
    let note = change_note(&diff(&old.release, &new.release).unwrap(), NoteFormat::Text, None);
    assert!(!note.contains("No changes"), "{note}");
}

#[test]
fn a_file_that_is_no_game_and_no_folder_is_refused_as_one() {
    let sandbox = released("");
    for game in ["dist/LanternFen-1.1.0.zip", "dist/LanternFen-1.1.0.pack", "LanternFen/items.txt"]
    {
        sandbox.run(&format!("new Bog --game ./{game}")).exits(2).says("cannot be the game");
        assert!(!sandbox.exists("Bog"));
    }
    sandbox.run("check LanternFen --base LanternFen/items.txt").exits(2).says("is a file");
    sandbox.run("where items dist/LanternFen-1.1.0.pack").exits(2).says("is a pack");
}
