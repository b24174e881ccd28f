//! Nothing in the output folder is lost, and each output says what it is.

use crate::media;
use crate::outputs::{noise, unzip};
use crate::sandbox::Sandbox;

const WORKSHOP: &str = "[workshop]\napp_id = 1\nitem_id = 2\n";

/// A mod that was released as 1.0, and edited since.
fn released() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/modpacker.toml", format!("version = '1.0'\n{WORKSHOP}"));
    sandbox.run("pack Fen --release").exits(0);
    sandbox.edit("Fen/monsters.txt", "40", "41");
    sandbox
}

fn is_rescued(sandbox: &Sandbox, folder: &str, text: &str) -> bool {
    sandbox.tree(&format!("{folder}/replaced")).values().any(|bytes| bytes == text.as_bytes())
}

fn comment(sandbox: &Sandbox, zip: &str) -> String {
    let zip = zip::ZipArchive::new(std::io::Cursor::new(sandbox.read(zip))).unwrap();
    String::from_utf8(zip.comment().into()).unwrap()
}

#[test]
fn an_edited_change_note_stays_while_it_fits_and_is_then_rescued() {
    const NOTE: &str = "dist/Fen-1.1.changes.txt";
    let sandbox = released();
    sandbox.run("pack Fen --since last --set-version 1.1").exits(0);
    sandbox.write(NOTE, "My own words");
    sandbox.run("pack Fen --since last --set-version 1.1 --deny-warnings").exits(0).says("Kept");
    assert!(sandbox.text(NOTE) == "My own words");
    assert!(sandbox.text("dist/steam_uploads/Fen.vdf").contains("My own words"));

    sandbox.edit("Fen/monsters.txt", "41", "42");
    sandbox.run("pack Fen --since last --set-version 1.1").exits(0).says("warning[edited-output]");
    assert!(sandbox.text(NOTE).contains("40 → 42") && is_rescued(&sandbox, "dist", "My own words"));

    sandbox
        .edit("Fen/monsters.txt", "42", "43")
        .run("pack Fen --set-version 1.1 --deny-warnings")
        .exits(0);
    assert!(!sandbox.exists(NOTE) && !sandbox.exists("dist/Fen-1.1.update.zip"));
}

#[test]
fn a_hand_made_file_is_replaced_only_with_a_warning_and_a_copy() {
    for name in ["Fen.zip", "Fen.pack", "Fen.manifest.json", "steam_uploads/Fen.vdf"] {
        let (sandbox, path) = (Sandbox::with_mod("Fen"), format!("dist/{name}"));
        sandbox.write("Fen/modpacker.toml", WORKSHOP);
        for text in ["before the first build", "after it"] {
            sandbox.write(&path, text).run("pack Fen --deny-warnings").exits(1);
            assert_eq!(sandbox.text(&path), text);
            let run = sandbox.run("pack Fen --format json").exits(0);
            assert_eq!(run.findings(), [".:1 warning[edited-output]"], "{name}");
            assert!(is_rescued(&sandbox, "dist", text));
        }
    }
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("dist/Fen.update.zip", "mine")
        .run("pack Fen")
        .exits(0)
        .says("note[stranger-file]");
    assert_eq!(sandbox.text("dist/Fen.update.zip"), "mine");
}

#[test]
fn our_own_outputs_are_known_without_a_ledger_and_after_steamcmd() {
    let sandbox = released();
    sandbox.write("Fen/large.dat", noise(1, 5 << 20)).run("pack Fen --set-version 2").exits(0);
    let vdf = sandbox.text("dist/steam_uploads/Fen.vdf").replace("\"\t\"", "\"\t\t\"");
    sandbox.write("dist/steam_uploads/Fen.vdf", vdf);
    for hp in ["42", "43"] {
        sandbox.write("Fen/notes.md", hp).run("pack Fen --set-version 2 --deny-warnings").exits(0);
        sandbox.remove("dist/.Fen.written");
    }
}

#[test]
fn a_release_keeps_its_zip_and_its_version_is_not_used_again_in_silence() {
    let sandbox = released();
    let first = sandbox.release("dist/Fen-1.0");
    sandbox.run("pack Fen --release --set-version 1.1 --deny-warnings").exits(0);
    sandbox.run("pack Fen").exits(0).says("warning[released-version]");
    assert!(sandbox.release("dist/releases/Fen-1.0") == first);
    sandbox.run("verify dist/releases/Fen-1.0.zip").exits(0);
    sandbox.run("pack Fen --set-version 1.1 --optimize --deny-warnings").exits(0);
    sandbox.run("pack Fen --release --set-version 1.0.5").exits(0).says("warning[lower-version]");
}

#[test]
fn an_update_states_its_base_and_spares_the_one_from_another() {
    let sandbox = released();
    sandbox.run("pack Fen --release --set-version 1.0.1").exits(0);
    sandbox.edit("Fen/monsters.txt", "41", "42");
    sandbox
        .run("pack Fen --set-version 1.1 --since dist/releases/Fen-1.0.pack")
        .exits(0)
        .says("Updates Fen 1.0 to 1.1");
    let from_first = sandbox.read("dist/Fen-1.1.update.zip");
    sandbox.run("pack Fen --set-version 1.1 --since last --deny-warnings").exits(0);
    assert!(sandbox.read("dist/Fen-1.0-to-1.1.update.zip") == from_first);
    assert!(comment(&sandbox, "dist/Fen-1.1.update.zip").contains("Fen 1.0.1 to 1.1"));
    assert!(sandbox.text("dist/Fen-1.1.changes.txt").contains("Changes since 1.0.1."));
    sandbox.edit("Fen/monsters.txt", "42", "43").run("pack Fen --set-version 1.1").exits(0);
    assert!(!sandbox.exists("dist/Fen-1.0-to-1.1.update.zip"));
}

#[test]
fn diff_takes_last_and_gives_the_size_of_the_update() {
    let sandbox = released();
    sandbox.write("Fen/story.md", "Once upon a time. ".repeat(20_000));
    sandbox.run("pack Fen --set-version 1.1 --since last").exits(0);
    let real = sandbox.read("dist/Fen-1.1.update.zip").len() as u64;
    for new in ["Fen", "dist/Fen-1.1.pack"] {
        sandbox.run(&format!("diff last {new}")).exits(0).says("hp: 40 → 41");
        let diff = sandbox.run(&format!("diff last {new} --format json")).json();
        assert!(diff["download_zipped"].as_u64().unwrap().abs_diff(real) < 100, "{diff} {real}");
    }
    sandbox.run("diff last dist/Fen-1.1.manifest.json").exits(0).says("before compression");
    sandbox.run("diff last Fen --out elsewhere").exits(2).says("no earlier release");
}

#[test]
fn an_optimized_pack_does_not_differ_from_its_source() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/art/newt.png", media::make("png 200x200"));
    let packed = sandbox.run("pack Fen --optimize --release --set-version 1 --format json").json();
    assert!(packed["outputs"]["saved"].as_u64() > Some(0));
    for old in ["dist/Fen-1.pack", "dist/Fen-1.manifest.json"] {
        sandbox.run(&format!("diff {old} Fen")).exits(0).says("Nothing changed");
    }
    sandbox.run("pack Fen --since last --set-version 2").exits(0);
    assert!(unzip(sandbox.read("dist/Fen-2.update.zip")).contains_key("Fen/art/newt.png"));
}

#[test]
fn the_bundles_own_icon_stays_beside_a_source_of_another_spelling() {
    const ICON: &str = "dist/steam_uploads/Fen/steamicon.png";
    let (sandbox, icon) = (Sandbox::with_mod("Fen"), media::make("png 9x9"));
    sandbox.write(ICON, &icon).write("Fen/SteamIcon.png", media::make("png 8x8"));
    for _again in 0..2 {
        sandbox.run("pack Fen --prune").exits(0).says("warning[stranger-file]");
        assert!(sandbox.read(ICON) == icon);
    }
}

#[test]
fn an_edited_page_of_a_report_is_rescued() {
    let sandbox = Sandbox::with_mod("Fen");
    assert!(!sandbox.run("report Fen --out site").exits(0).stdout.contains("warning"));
    sandbox.write("site/index.html", "mine");
    std::fs::hard_link(sandbox.path("site/site.css"), sandbox.path("linked.css")).unwrap();
    sandbox.run("report Fen --out site").exits(0).says("warning[edited-output]");
    assert!(is_rescued(&sandbox, "site", "mine"));
    // A page that was written in place would still be the same file as its link.
    sandbox.write("linked.css", "");
    assert!(!sandbox.read("site/site.css").is_empty());
}

#[test]
fn verify_checks_sizes_and_the_end_of_a_zip() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    let zip = sandbox.read("dist/Fen.zip");
    for from_end in 1..=22 {
        let mut damaged = zip.clone();
        damaged[zip.len() - from_end] ^= 1;
        sandbox
            .write("damaged.zip", damaged)
            .run("verify damaged.zip --manifest dist/Fen.manifest.json")
            .exits(1);
    }
    sandbox.edit("dist/Fen.manifest.json", "\"size\":", "\"size\":9");
    for what in ["Fen.pack", "Fen.zip", "steam_uploads/Fen"] {
        sandbox
            .run(&format!("verify dist/{what} --manifest dist/Fen.manifest.json"))
            .exits(1)
            .says("changed: art/newt.png");
    }
}

#[test]
fn steam_counts_bytes_and_what_is_rewritten_for_it_is_noted() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write(
        "Fen/modpacker.toml",
        format!("{WORKSHOP}title = '{}'\ndescription = 'a \"b\"'", "я".repeat(65)),
    );
    assert_eq!(
        sandbox.run("check Fen --format json").findings(),
        ["modpacker.toml:4 error[workshop-limit]", "modpacker.toml:5 note[workshop-limit]"]
    );
}
