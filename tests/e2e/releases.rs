//! A mod's second and third release, and the hand-over to the Workshop.

use crate::media;
use crate::outputs::{noise, unzip};
use crate::sandbox::Sandbox;

#[test]
fn a_released_version_keeps_its_content() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen --release").exits(2).says("needs a version");
    sandbox.run("pack Fen --release --set-version refs/tags/v1.0.0").exits(0);
    sandbox.run("pack Fen --release --set-version 1.0.0").exits(0);
    let released = sandbox.read("dist/Fen-1.0.0.pack");
    sandbox
        .edit("Fen/monsters.txt", "40", "41")
        .run("pack Fen --release --set-version v1.0.0")
        .exits(1)
        .says("error[already-released]");
    assert!(sandbox.read("dist/Fen-1.0.0.pack") == released);
    sandbox.run("pack Fen --set-version 1.0.0").exits(0);
    sandbox
        .run("pack Fen --set-version 1.0.0 --out dist/releases")
        .exits(2)
        .says("`--release` keeps");
    assert!(
        sandbox.read("dist/releases/Fen-1.0.0.pack") == released
            && sandbox.read("dist/Fen-1.0.0.pack") != released
    );
}

#[test]
fn since_last_writes_a_note_and_an_update_against_the_newest_release() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen --since last").exits(2).says("--release");
    sandbox
        .write("Fen/old.md", "a")
        .run("pack Fen --release --since last --set-version 1.9")
        .exits(0);
    sandbox
        .edit("Fen/monsters.txt", "40", "50")
        .run("pack Fen --release --set-version 1.10")
        .exits(0);
    sandbox.edit("Fen/monsters.txt", "50", "55").remove("Fen/old.md").write("Fen/new.md", "b");
    for _again in 0..2 {
        sandbox
            .run("pack Fen --release --since last --set-version 1.11")
            .exits(0)
            .says("Removed old.md");
        assert!(
            sandbox.text("dist/Fen-1.11.changes.txt").contains("[*]Newt (monster): hp 50 → 55")
        );
        let update = unzip(sandbox.read("dist/Fen-1.11.update.zip"));
        assert_eq!(
            Vec::from_iter(update.keys()),
            ["DELETE THESE FILES.txt", "Fen/monsters.txt", "Fen/new.md"]
        );
        assert!(
            update["DELETE THESE FILES.txt"].ends_with(b"\nold.md\r\n")
                && update["Fen/monsters.txt"] == sandbox.read("Fen/monsters.txt")
        );
    }
    sandbox.run("pack Fen --since dist/Fen-1.9.pack --set-version 1.11").exits(0);
    assert!(sandbox.text("dist/Fen-1.11.changes.txt").contains("hp 40 → 55"));
}

#[test]
fn a_small_edit_leaves_the_other_blobs_where_they_are() {
    let sandbox = Sandbox::with_mod("Fen");
    for number in 0..30 {
        sandbox.write(
            &format!("Fen/{}/{number}.dat", ["a", "z"][usize::from(number % 2)]),
            noise(number, 40_000),
        );
    }
    let pack = || {
        sandbox.run("pack Fen").exits(0);
        sandbox.read("dist/Fen.pack")
    };
    let before = pack();
    sandbox.edit("Fen/monsters.txt", "40", "4000");
    let after = pack();
    let same = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
    assert!(after != before && same * 100 > after.len() * 98, "{same} of {}", after.len());
}

#[test]
fn what_steam_would_refuse_is_caught() {
    let sandbox = Sandbox::with_mod("Fen");
    let findings = |args: &str| sandbox.run(&format!("{args} --format json")).findings();
    let padded = |length| [media::make("png 8x8"), vec![0; length]].concat();
    for (icon, severity) in [
        (padded(1_100_000), "error"),
        (padded(1_010_000), "warning"),
        (media::make("jpg 8x8"), "error"),
        (media::make("cut png 8x8"), "error"),
    ] {
        let expected = [format!("steamicon.png:1 {severity}[workshop-limit]")];
        sandbox.write("Fen/steamicon.png", &icon);
        assert_eq!(findings("check Fen"), expected);
        sandbox.remove("Fen/steamicon.png").write("dist/steam_uploads/Fen/steamicon.png", &icon);
        assert_eq!(findings("pack Fen"), expected);
    }
    let config = |title: usize, description: usize| {
        format!(
            "[workshop]\ntitle = '{}'\ndescription = '{}'",
            "a".repeat(title),
            "a".repeat(description)
        )
    };
    sandbox
        .remove("dist")
        .write("Fen/modpacker.toml", config(128, 7999))
        .run("check Fen --deny-warnings")
        .exits(0);
    sandbox
        .write("Fen/modpacker.toml", config(129, 8001))
        .write("Empty/modpacker.toml", "game = 'heartwood'");
    assert_eq!(
        findings("check Fen"),
        ["modpacker.toml:2 error[workshop-limit]", "modpacker.toml:3 error[workshop-limit]"]
    );
    assert_eq!(findings("check Empty"), [".:1 error[workshop-limit]"]);
}

#[test]
fn the_file_for_steamcmd_never_creates_an_item_by_accident() {
    const VDF: &str = "dist/steam_uploads/Fen.vdf";
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen --new-item").exits(2).says("app_id");
    sandbox
        .write(
            "Fen/modpacker.toml",
            "[workshop]\napp_id = 12\ntitle = 'The \"Fen\"'\nvisibility = 'private'\n",
        )
        .run("pack Fen")
        .exits(0);
    sandbox
        .write("dist/steam_uploads/Fen/modinfo.dat", "a")
        .run("pack Fen --new-item")
        .exits(1)
        .says("owns a Workshop item");
    assert!(!sandbox.exists(VDF));

    sandbox
        .remove("dist/steam_uploads/Fen/modinfo.dat")
        .run("pack Fen --new-item")
        .exits(0)
        .says("+workshop_build_item");
    sandbox.edit(VDF, "\"publishedfileid\"\t\"0\"", "\"PublishedFileID\"\t\t\"345\"").edit(
        "Fen/monsters.txt",
        "40",
        "41",
    );
    for flags in ["--new-item", "--since dist/Fen.pack --set-version 2"] {
        sandbox
            .edit("Fen/monsters.txt", "hp: 4", "hp: 44")
            .run(&format!("pack Fen {flags}"))
            .exits(0);
        assert!(sandbox.text(VDF).contains("\"publishedfileid\"\t\"345\""));
    }
    let vdf = sandbox.text(VDF);
    for line in [
        "\"appid\"\t\"12\"",
        "\"visibility\"\t\"2\"",
        "\"The 'Fen'\"",
        "/dist/steam_uploads/Fen\"",
        "hp 441 → 4441",
    ] {
        assert!(vdf.contains(line), "{line} in {vdf}");
    }
    sandbox.run("pack Fen --set-version 2 --no-cache").exits(0);
    assert_eq!(sandbox.text(VDF), vdf);
    sandbox.edit("Fen/modpacker.toml", "app_id", "item_id = 678\napp_id");
    sandbox.run("pack Fen").exits(0).says("is for the item 345, not 678");
    sandbox.run("check Fen --deny-warnings").exits(0);
    assert!(sandbox.text(VDF).contains("\"678\""));
}

#[test]
fn an_update_spares_a_file_that_only_changed_case_and_never_outlives_its_release() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/Readme.md", "a").run("pack Fen --release --set-version 2").exits(0);
    sandbox.run("pack Fen --since last --set-version 1").exits(2).says("no earlier release");
    sandbox
        .remove("Fen/Readme.md")
        .write("Fen/README.md", "a")
        .run("pack Fen --since last --set-version 3")
        .exits(0);
    assert_eq!(
        Vec::from_iter(unzip(sandbox.read("dist/Fen-3.update.zip")).into_keys()),
        ["Fen/README.md"]
    );
    sandbox.edit("Fen/monsters.txt", "40", "41").run("pack Fen --set-version 3").exits(0);
    assert!(!sandbox.exists("dist/Fen-3.update.zip"));
}

#[test]
fn a_file_for_a_new_item_is_named_once_the_bundle_owns_one() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/modpacker.toml", "[workshop]\napp_id = 12")
        .run("pack Fen --new-item")
        .exits(0);
    sandbox.run("pack Fen --deny-warnings").exits(0);
    let run =
        sandbox.write("dist/steam_uploads/Fen/modinfo.dat", "a").run("pack Fen --format json");
    assert_eq!(run.findings(), [".:1 warning[workshop-item]"]);
}
