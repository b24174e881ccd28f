//! Where outputs go, and that nobody's file is lost on the way.

use crate::sandbox::{Run, Sandbox};

const BUNDLE: &str = "dist/steam_uploads/Fen";

fn packed() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    sandbox
}

#[test]
fn modinfo_and_the_icon_outlive_every_build() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/ModInfo.DAT", "stale")
        .write("Fen/steamicon.png", crate::media::make("png 8x8"));
    sandbox.run("pack Fen").exits(0);
    assert!(!sandbox.exists(&format!("{BUNDLE}/ModInfo.DAT")));
    sandbox.write(&format!("{BUNDLE}/modinfo.dat"), "precious").remove("Fen/steamicon.png");
    sandbox.run("pack Fen --deny-warnings").exits(0);
    sandbox.run("pack Fen --prune --no-cache --deny-warnings").exits(0);
    assert_eq!(sandbox.text(&format!("{BUNDLE}/modinfo.dat")), "precious");
    assert!(sandbox.exists(&format!("{BUNDLE}/steamicon.png")));
}

#[test]
fn the_bundle_follows_the_source_through_deletes_and_renames() {
    let sandbox = packed();
    let steps: [&dyn Fn() -> _; 5] = [
        &|| sandbox.write("Fen/extra/deep/a.dat", "a"),
        &|| sandbox.remove("Fen/extra"),
        &|| sandbox.write("Fen/extra", "now a file"),
        &|| sandbox.remove("Fen/extra").write("Fen/extra/a.dat", "a folder again"),
        &|| sandbox.remove("Fen/extra").write("Fen/Extra/A.dat", "another case"),
    ];
    for step in steps {
        step().run("pack Fen --deny-warnings").exits(0);
        assert_eq!(sandbox.tree(BUNDLE), sandbox.tree("Fen"));
    }
}

#[test]
fn strangers_stay_until_pruned() {
    let sandbox = packed();
    sandbox.write("Fen/old.dat", "ours").run("pack Fen").exits(0);
    sandbox
        .remove("Fen/old.dat")
        .write(&format!("{BUNDLE}/old.dat"), "edited")
        .write(&format!("{BUNDLE}/mine.md"), "mine");
    let findings = sandbox.run("pack Fen --format json").exits(0).findings();
    assert_eq!(findings, ["mine.md:1 warning[stranger-file]", "old.dat:1 warning[stranger-file]"]);
    assert_eq!(sandbox.text(&format!("{BUNDLE}/old.dat")), "edited");
    sandbox.run("pack Fen --deny-warnings").exits(1);
    sandbox.run("pack Fen --prune --deny-warnings").exits(0).says("Pruned 2 files");
    assert_eq!(sandbox.tree("dist/replaced").len(), 2);
    assert_eq!(sandbox.tree(BUNDLE), sandbox.tree("Fen"));
}

#[test]
fn without_its_ledger_nothing_is_deleted() {
    let sandbox = packed();
    sandbox.write("Fen/old.dat", "ours").run("pack Fen").exits(0);
    sandbox.remove("Fen/old.dat").write("dist/steam_uploads/.Fen.ledger", "{ damaged");
    sandbox.run("pack Fen").exits(0).says("warning[stranger-file]");
    assert!(sandbox.exists(&format!("{BUNDLE}/old.dat")));
}

#[test]
fn an_edit_in_the_bundle_is_named_and_kept_aside() {
    let sandbox = packed();
    sandbox.edit(&format!("{BUNDLE}/monsters.txt"), "40", "99");
    assert!(sandbox.text("Fen/monsters.txt").contains("40"), "the bundle is no link to the source");
    assert_eq!(
        sandbox.run("pack Fen --format json").exits(0).findings(),
        ["monsters.txt:1 warning[edited-output]"]
    );
    assert_eq!(sandbox.tree(BUNDLE), sandbox.tree("Fen"));
    assert!(sandbox.tree("dist/replaced").into_values().any(|bytes| bytes.ends_with(b"99\n")));
}

#[test]
fn a_stranger_in_the_way_stops_the_build() {
    let sandbox = packed();
    sandbox.write(&format!("{BUNDLE}/extra/mine.md"), "mine").write("Fen/extra", "a file");
    sandbox.run("pack Fen").exits(2).says("is in the way");
    assert_eq!(sandbox.text(&format!("{BUNDLE}/extra/mine.md")), "mine");
}

#[test]
fn a_mod_with_errors_writes_nothing() {
    let sandbox = packed();
    let before = sandbox.tree("dist");
    sandbox.edit("Fen/monsters.txt", "40", "many").run("pack Fen").exits(1);
    sandbox.run("pack Fen --out new").exits(1);
    assert!(sandbox.tree("dist") == before && !sandbox.exists("new"));
}

#[test]
fn a_mod_in_the_games_folder_builds_beside_it() {
    let sandbox = Sandbox::with_mod("Game/mods/Fen");
    Run::of(sandbox.command("pack").current_dir(sandbox.path("Game/mods/Fen"))).exits(0);
    assert!(sandbox.exists("Game/dist/Fen.zip"));
    assert_eq!(sandbox.tree("Game/steam_uploads/Fen"), sandbox.tree("Game/mods/Fen"));
    sandbox.run("pack Game/mods/Fen --out out").exits(0);
    sandbox.run("pack Game/mods/Fen --out other --steam-uploads up").exits(0);
    assert!(
        sandbox.exists("out/steam_uploads/Fen")
            && sandbox.exists("up/Fen")
            && !sandbox.exists("other/steam_uploads")
    );
}

#[test]
fn outputs_inside_the_mod_are_never_shipped() {
    let sandbox = Sandbox::with_mod("Fen");
    let sources = sandbox.tree("Fen");
    for flags in ["", "--out builds/first", ""] {
        Run::of(sandbox.command(&format!("pack {flags}")).current_dir(sandbox.path("Fen")))
            .exits(0);
    }
    sandbox.remove("Fen/dist/.modpacker-output").run("pack Fen").exits(0);
    assert_eq!(sandbox.tree(BUNDLE), sources);
}

#[test]
fn no_destination_may_touch_a_source_or_a_bundle() {
    let sandbox = Sandbox::with_mod("mods/Fen");
    sandbox
        .write("mods/Fen/modpacker.toml", "[[include]]\nfrom = '../../common'")
        .write("common/a.dat", "a");
    sandbox.write("up/Other/modinfo.dat", "precious");
    let before = sandbox.tree("");
    for flags in [
        "--out mods/Fen",
        "--out mods/Fen/art",
        "--out common",
        "--out up/Other",
        "--steam-uploads mods",
        "--install mods",
        "--install mods/Fen/art",
        "--install new/../mods",
        "--steam-uploads up --out up/Fen/out",
        "--steam-uploads up --install up",
    ] {
        sandbox.run(&format!("pack mods/Fen {flags}")).exits(2).says("will not write to");
    }
    assert!(sandbox.tree("") == before);
}

#[test]
fn two_mods_with_one_name_are_refused() {
    let sandbox = Sandbox::with_mod("a/Fen");
    sandbox
        .add_mod("b/fen")
        .add_mod("Other")
        .run("pack a/Fen b/fen Other")
        .exits(1)
        .says("error[bad-name]");
    assert!(
        sandbox.exists("dist/Other.zip")
            && !sandbox.exists("dist/Fen.zip")
            && !sandbox.exists("dist/fen.zip")
    );
    for name in ["../up", "a/b", "CON", "what?", "dot.", ""] {
        sandbox.write("Other/modpacker.toml", format!("name = '{name}'"));
        assert_eq!(
            sandbox.run("pack Other --format json").exits(1).findings(),
            ["modpacker.toml:1 error[bad-name]"]
        );
    }
}

#[test]
fn install_syncs_the_resolved_mod_with_the_same_care() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/modpacker.toml", "[[include]]\nfrom = '../common'\nto = 'more'")
        .write("common/a.dat", "a")
        .write("common/b.dat", "b");
    sandbox
        .write("Game/mods/Fen/mine.md", "mine")
        .run("pack Fen --install Game/mods")
        .exits(0)
        .says("warning[stranger-file]");
    sandbox.remove("common/b.dat").run("pack Fen --install Game/mods").exits(0);
    let installed: Vec<_> = sandbox.tree("Game/mods/Fen").into_keys().collect();
    assert_eq!(installed, ["art/newt.png", "mine.md", "monsters.txt", "more/a.dat", "sprites.txt"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    use std::os::unix::fs::symlink;
    let sandbox = packed();
    sandbox.remove(&format!("{BUNDLE}/art")).write("elsewhere/newt.png", "someone's");
    symlink(sandbox.path("elsewhere"), sandbox.path(&format!("{BUNDLE}/art"))).unwrap();
    sandbox.run("pack Fen").exits(2).says("is in the way");
    sandbox.run("pack Fen --prune").exits(0);
    assert_eq!(sandbox.text("elsewhere/newt.png"), "someone's");
    symlink(sandbox.remove(BUNDLE).path("Fen"), sandbox.path(BUNDLE)).unwrap();
    sandbox.run("pack Fen").exits(2).says("the mod's own files");
}

#[test]
fn neither_a_working_copy_nor_another_mods_folder_is_taken_for_an_output() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.add_mod("Bog").write("mods/Fen/.git/HEAD", "mine");
    let before = sandbox.tree("");
    sandbox.run("pack Fen --install mods --prune").exits(2).says("working copy");
    sandbox.run("pack Fen Bog --out Bog/art").exits(2).says("it holds files of the mod");
    assert!(sandbox.tree("") == before);
}

#[test]
fn a_bundle_that_is_packed_in_place_gets_no_outputs() {
    let sandbox = Sandbox::with_mod("steam_uploads/Fen");
    let before = sandbox.write("steam_uploads/Fen/modinfo.dat", "a").tree("steam_uploads");
    sandbox.run("pack steam_uploads/Fen --out steam_uploads/Fen/dist").exits(2).says("in a bundle");
    assert_eq!(sandbox.tree("steam_uploads"), before);
}

#[test]
fn a_folder_in_the_place_of_an_output_is_not_swapped_away() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("dist/Fen.zip/mine.txt", "mine").run("pack Fen").exits(2);
    assert_eq!(sandbox.text("dist/Fen.zip/mine.txt"), "mine");
}
