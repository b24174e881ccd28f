//! `verify` and `unpack`, on whole packs and on damaged or forged ones.

use std::io::Cursor;

use modpacker_format::Pack;
use proptest::prelude::*;

use crate::sandbox::{Sandbox, seeded};

fn packed() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/notes.md", "reeds and more reeds ".repeat(20)).run("pack Fen").exits(0);
    sandbox
}

#[test]
fn every_flipped_bit_and_every_cut_is_caught() {
    let sandbox = packed();
    let pack = sandbox.read("dist/Fen.pack");
    let is_whole =
        |bytes: &[u8]| Pack::new(Cursor::new(bytes)).and_then(|mut pack| pack.verify()).is_ok();
    assert!(is_whole(&pack) && !is_whole(&[&pack[..], &[0]].concat()));
    for at in 0..pack.len() {
        assert!(!is_whole(&pack[..at]), "cut at {at}");
        for bit in 0..8 {
            let mut flipped = pack.clone();
            flipped[at] ^= 1 << bit;
            assert!(!is_whole(&flipped), "bit {bit} of byte {at}");
            if at % 211 == 0 && bit == at % 8 {
                sandbox.write("bad.pack", flipped).run("verify bad.pack").exits(1);
                sandbox.write("bad.pack", &pack[..at]).run("unpack bad.pack --out bad").exits(1);
            }
        }
    }
    assert!(!sandbox.exists("bad"));
}

#[test]
fn a_pack_a_zip_and_a_folder_are_checked_against_a_manifest() {
    let sandbox = packed();
    sandbox
        .write("dist/steam_uploads/Fen/modinfo.dat", "a")
        .write("dist/steam_uploads/Fen/steamicon.png", crate::media::make("png 8x8"));
    let outputs = ["dist/Fen.pack", "dist/Fen.zip", "dist/steam_uploads/Fen"];
    sandbox.write("first.json", sandbox.read("dist/Fen.manifest.json"));
    for output in outputs {
        sandbox.run(&format!("verify {output} --manifest first.json")).exits(0);
    }
    sandbox
        .edit("Fen/monsters.txt", "40", "41")
        .remove("Fen/notes.md")
        .write("Fen/new.md", "a")
        .run("pack Fen")
        .exits(0);
    for output in outputs {
        let run = sandbox.run(&format!("verify {output} --manifest first.json")).exits(1);
        run.says("changed: monsters.txt").says("missing: notes.md").says("extra: new.md");
    }
    sandbox.run("verify dist/Fen.zip").exits(0);
    sandbox.run("verify Fen").exits(2).says("--manifest");
    let mut zip = sandbox.read("dist/Fen.zip");
    zip[60] ^= 1;
    sandbox
        .write("dist/Fen.zip", &zip)
        .run("verify dist/Fen.zip")
        .exits(1)
        .says("changed: art/newt.png");
    sandbox.write("dist/Fen.zip", &zip[..99]).run("verify dist/Fen.zip").exits(1).says("damaged");
}

#[test]
fn unpack_overwrites_only_when_told() {
    let sandbox = packed();
    sandbox
        .write("out/sprites.txt", "mine")
        .write("out/other.md", "mine")
        .run("unpack dist/Fen.pack --out out")
        .exits(2)
        .says("--force");
    assert_eq!(sandbox.tree("out").len(), 2);
    sandbox.run("unpack dist/Fen.pack --out out --force").exits(0);
    sandbox.run("unpack dist/Fen.pack --out out").exits(0);
    assert_eq!(sandbox.remove("out/other.md").tree("out"), sandbox.tree("Fen"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("dist"), sandbox.remove("out/art").path("out/art"))
            .unwrap();
        sandbox.run("unpack dist/Fen.pack --out out --force").exits(2);
        assert!(!sandbox.exists("dist/newt.png"));
    }
}

#[test]
fn unpack_stays_in_its_folder_whatever_the_pack_says() {
    let sandbox = packed();
    let pack = sandbox.read("dist/Fen.pack");
    for path in [
        "../outer.txt",
        "/tmp/out.txt",
        "..\\outer.txt",
        "C:/outer.txt",
        ".git/hooks/a",
        "Monsters.txt",
        "notes.md/abc",
    ] {
        let end = pack.len() - 40;
        let start = end - u64::from_le_bytes(*pack[end..].first_chunk().unwrap()) as usize;
        let mut forged = pack.clone();
        let at =
            start + pack[start..].windows(12).position(|name| name == b"art/newt.png").unwrap();
        forged[at..at + 12].copy_from_slice(path.as_bytes());
        let hash = blake3::hash(&forged[start..end]);
        forged[end + 8..].copy_from_slice(hash.as_bytes());
        sandbox
            .write("forged.pack", forged)
            .run("unpack forged.pack --out deep/out --force")
            .exits(1);
        assert!(!sandbox.exists("deep"));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn unpack_of_pack_is_the_source(files in prop::collection::btree_map("([a-c]/){0,2}f[a-zé ]{0,6}\\.dat", (any::<Vec<u8>>(), 0..40usize), 0..8)) {
        let sandbox = Sandbox::with_mod("Fen");
        for (path, (bytes, times)) in files {
            sandbox.write(&format!("Fen/{path}"), bytes.repeat(times));
        }
        sandbox.run("pack Fen").exits(0);
        sandbox.run("unpack dist/Fen.pack --out out").exits(0);
        prop_assert_eq!(sandbox.tree("out"), sandbox.tree("Fen"));
    }
}

#[test]
fn a_zip_whose_two_headers_disagree_is_changed() {
    let sandbox = packed();
    let zip = sandbox.read("dist/Fen.zip");
    // The first entry's method, checksum, two sizes and name.
    for at in [8, 14, 18, 22, 31] {
        let mut flipped = zip.clone();
        flipped[at] ^= 1;
        sandbox.write("dist/Fen.zip", flipped).run("verify dist/Fen.zip").exits(1).says("changed");
    }
}
