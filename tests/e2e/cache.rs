//! A build with the cache equals a build without it.

use std::fs::File;

use proptest::prelude::*;

use crate::media;
use crate::outputs::noise;
use crate::sandbox::{Sandbox, seeded_by_run};

/// Builds into `dist` with the cache and into a new folder without, and compares all of both.
/// Says whether the mod passes.
pub(crate) fn warm_equals_cold(sandbox: &Sandbox, name: &str, flags: &str) -> bool {
    let findings = |args: String| {
        let mut findings = sandbox.run(&args).json()["findings"].as_array().unwrap().clone();
        findings.retain(|finding| finding["rule"] != "edited-output");
        findings
    };
    let pack = format!("pack {name} --format json {flags}");
    assert_eq!(findings(pack.clone()), findings(pack + " --no-cache --out cold"));
    if !sandbox.exists("cold") {
        return false;
    }

    let outputs = |out: &str| {
        let bundle = format!("{out}/steam_uploads/{name}");
        let bundle = sandbox.exists(&bundle).then(|| sandbox.tree(&bundle));
        (sandbox.release(&format!("{out}/{name}")), bundle)
    };
    assert!(outputs("dist") == outputs("cold"));
    sandbox.remove("cold");
    true
}

/// Changes one byte, and puts the file's time back.
fn edit_unnoticed(sandbox: &Sandbox, path: &str, at: usize) {
    let Ok(modified) = sandbox.path(path).metadata().and_then(|file| file.modified()) else {
        return;
    };
    let mut bytes = sandbox.read(path);
    let at = at % bytes.len();
    bytes[at] ^= 1;
    File::options()
        .write(true)
        .open(sandbox.write(path, bytes).path(path))
        .unwrap()
        .set_modified(modified)
        .unwrap();
}

fn with_include_and_dependency() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/modpacker.toml", "depends = ['../Commons']\n[[include]]\nfrom = '../common'")
        .write("common/a.dat", "reeds ".repeat(99));
    sandbox
        .write("Commons/sprites.txt", "sprite eft { path: a.png }")
        .write("Fen/more.txt", "id: eft\nname: Eft\ngfx: eft\nhp: 1\n");
    sandbox
}

#[test]
fn each_kind_of_change_is_noticed() {
    let sandbox = with_include_and_dependency();
    let outputs = [
        "dist/Fen.pack",
        "dist/Fen.zip",
        "dist/Fen.manifest.json",
        "dist/steam_uploads/Fen/a.dat",
        "dist/.Fen.cache",
    ];
    warm_equals_cold(&sandbox, "Fen", "");
    for (path, at) in [("Fen/monsters.txt", 35), ("common/a.dat", 0), ("Commons/sprites.txt", 8)]
        .into_iter()
        .chain(outputs.map(|path| (path, 300)))
    {
        edit_unnoticed(&sandbox, path, at);
        warm_equals_cold(&sandbox, "Fen", "");
    }
    for path in outputs {
        warm_equals_cold(sandbox.remove(path), "Fen", "");
    }
    sandbox.run("pack Fen").exits(0).says("warning[unknown-id]");
}

#[cfg(unix)]
#[test]
fn only_what_changed_is_written_again() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::with_mod("Fen");
    (0..50).for_each(|number| _ = sandbox.write(&format!("Fen/{number}.dat"), [number]));
    let inodes = || {
        let bundle = sandbox.path("dist/steam_uploads/Fen");
        sandbox
            .tree("Fen")
            .keys()
            .map(|path| bundle.join(path).metadata().unwrap().ino())
            .collect::<Vec<_>>()
    };
    sandbox.run("pack Fen").exits(0).says("Wrote");
    sandbox.run("pack Fen").exits(0).says("Fresh");
    let before = inodes();
    sandbox.write("Fen/7.dat", "new").run("pack Fen").exits(0).says("Wrote");
    assert_eq!(before.iter().zip(inodes()).filter(|(before, after)| *before != after).count(), 1);
}

#[test]
fn the_cache_does_not_grow_with_the_number_of_builds() {
    let sandbox = Sandbox::with_mod("Fen");
    let hidden = |round: u32| {
        sandbox
            .write("Fen/art/newt.png", media::make(&format!("png 9x{round}")))
            .run("pack Fen --optimize")
            .exits(0);
        sandbox
            .tree("dist")
            .into_iter()
            .filter(|(path, _)| path.starts_with('.'))
            .map(|(_, bytes)| bytes.len())
            .sum::<usize>()
    };
    let sizes: Vec<_> = (10..20).map(hidden).collect();
    assert!(sizes[9] < sizes[0] * 2, "{sizes:?}");
}

proptest! {
    #![proptest_config(seeded_by_run(8))]

    #[test]
    fn after_any_edits_warm_equals_cold(edits in prop::collection::vec((0..9u8, 0..3u8, any::<u8>()), 8)) {
        let sandbox = with_include_and_dependency();
        for (kind, file, seed) in edits {
            let path = format!("Fen/data/{file}.dat");
            match kind {
                0 | 1 => _ = sandbox.write(&path, noise(seed % 2, 200).repeat(usize::from(file) + 1)),
                2 if sandbox.exists(&path) => _ = sandbox.remove(&path),
                3 => edit_unnoticed(&sandbox, &path, seed.into()),
                4 => edit_unnoticed(&sandbox, ["Fen/more.txt", "Commons/sprites.txt", "common/a.dat"][usize::from(file)], seed.into()),
                5 => _ = sandbox.write("Fen/art/newt.png", media::make(&format!("png 30x{}", 20 + file))),
                6 => edit_unnoticed(&sandbox, ["dist/Fen.pack", "dist/Fen.zip", "dist/.Fen.cache"][usize::from(file)], usize::from(seed) * 7),
                _ => {}
            }
            warm_equals_cold(&sandbox, "Fen", if seed % 3 == 0 { "--optimize" } else { "" });
        }
    }
}
