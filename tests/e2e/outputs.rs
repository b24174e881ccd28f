//! What a build writes, and that it is the same wherever it is made.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::time::{Duration, SystemTime};

use modpacker_format::{Error, Manifest, Pack};
use serde::Deserialize;

use crate::sandbox::{Run, Sandbox, project};

pub(crate) fn unzip(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let entry = |at| {
        let (mut file, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(file.name_raw().into()).unwrap(), bytes)
    };
    (0..count).map(entry).collect()
}

/// Bytes that deflate cannot shrink.
pub(crate) fn noise(seed: u8, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}

#[test]
fn every_example_packs_without_a_finding() {
    let sandbox = Sandbox::new();
    let run = Run::of(sandbox.command("pack --format json").arg(project("examples"))).exits(0);
    let outcomes: Vec<serde_json::Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let games = modpacker_games::registry().names().into_iter();
    for game in games.filter(|game| *game != "files").chain(["Puddle Post"]) {
        let example = outcomes.iter().find(|outcome| outcome["game"] == game).expect(game);
        assert_eq!(example["findings"], serde_json::json!([]));
    }
    let tables = &outcomes.iter().find(|outcome| outcome["mod"] == "LanternFen").unwrap()["tables"];
    assert_eq!(tables.as_object().unwrap().len(), modpacker_schemas::HEARTWOOD.tables.len());
}

#[test]
fn the_four_outputs_hold_the_sources_byte_for_byte() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/niño.txt", b"caf\xe9 \r\n").write("Fen/empty.dat", "");
    // Large enough to be streamed, one deflated and one stored.
    sandbox
        .write("Fen/big.dat", b"reeds ".repeat(1_500_000))
        .write("Fen/noise.dat", noise(0, 9_000_000));
    let sources = sandbox.tree("Fen");
    for junk in [
        ".git/config",
        "Thumbs.db",
        "art/newt.PSD",
        "monsters.txt.bak",
        "monsters.txt~",
        "modinfo.dat",
    ] {
        sandbox.write(&format!("Fen/{junk}"), "junk");
    }
    sandbox.write("Fen/modpacker.toml", "version = \"1.2.0\"").run("pack Fen").exits(0);

    assert!(sandbox.tree("dist/steam_uploads/Fen") == sources);
    let zipped =
        sources.iter().map(|(path, bytes)| (format!("Fen/{path}"), bytes.clone())).collect();
    assert!(unzip(sandbox.read("dist/Fen-1.2.0.zip")) == zipped);
    let manifest = Manifest::from_json(&sandbox.read("dist/Fen-1.2.0.manifest.json")).unwrap();
    let mut pack = Pack::open(sandbox.path("dist/Fen-1.2.0.pack")).unwrap();
    assert_eq!((pack.manifest(), manifest.files.len()), (manifest.clone(), sources.len()));
    for (path, bytes) in &sources {
        assert_eq!(
            manifest.files[path.as_str()].blake3.to_string(),
            blake3::hash(bytes).to_string()
        );
        assert!(pack.file(path).unwrap() == *bytes);
    }
    let zip = sandbox.read("dist/Fen-1.2.0.zip");
    let name =
        zip.windows(7).position(|window| window == "Fen/niñ".as_bytes().split_at(7).0).unwrap();
    assert_eq!(zip[name - 23] & 8, 8, "the name is flagged as UTF-8");
}

#[test]
fn place_time_zone_modes_and_threads_change_no_byte() {
    let build = |folder: &str, flags: &str, zone: &str, seconds: u64| {
        let sandbox = Sandbox::with_mod(folder);
        for number in 0..40 {
            sandbox.write(
                &format!("{folder}/data/{number}.dat"),
                noise(number, 997).repeat(usize::from(number) * 7),
            );
        }
        for path in sandbox.tree(folder).keys() {
            let file = File::options().write(true).open(sandbox.path(folder).join(path)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
            let mut modes = file.metadata().unwrap().permissions();
            modes.set_readonly(seconds.is_multiple_of(2));
            file.set_permissions(modes).unwrap();
        }
        Run::of(sandbox.command(&format!("pack {folder} {flags}")).env("TZ", zone)).exits(0);
        sandbox.release("dist/Fen")
    };
    assert!(
        build("Fen", "-j1", "UTC", 1_000_000_001)
            == build("far/away/Fen", "-j8 --no-cache", "Asia/Tokyo", 1_700_000_000)
    );
}

#[test]
fn a_record_hash_follows_meaning_only() {
    let sandbox = Sandbox::with_mod("Fen");
    let records = || {
        sandbox.run("pack Fen").exits(0);
        Manifest::from_json(&sandbox.read("dist/Fen.manifest.json")).unwrap().records
    };
    let before = records();
    sandbox.remove("Fen/monsters.txt").write(
        "Fen/foes/all.txt",
        "// moved\r\nid:\tnewt\r\nhp: 040\r\nfire: 0\r\ngfx: newt\r\nname:  Newt",
    );
    sandbox.edit("Fen/sprites.txt", "art/newt", "art\\newt");
    assert_eq!(records(), before);
    sandbox.edit("Fen/foes/all.txt", "040", "41");
    assert_ne!(records()["monsters"], before["monsters"]);
}

#[test]
fn one_record_is_read_into_a_struct_without_the_rest() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Sprite {
        path: String,
        pixels_per_unit: f32,
        next: Option<String>,
    }
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.run("pack Fen").exits(0);
    let mut bytes = sandbox.read("dist/Fen.pack");
    bytes[20] ^= 1;
    let mut pack = Pack::new(Cursor::new(bytes)).unwrap();
    let sprite = Sprite { path: "art/newt.png".into(), pixels_per_unit: 128.0, next: None };
    assert_eq!(pack.record::<Sprite>("sprites", "newt").unwrap(), sprite);
    assert!(matches!(pack.file("art/newt.png"), Err(Error::Damaged(_))));
    assert!(matches!(pack.record::<Sprite>("sprites", "eel"), Err(Error::NotFound(_))));
    assert!(matches!(pack.record::<Sprite>("monsters", "newt"), Err(Error::Shape(_))));
}

#[test]
fn equal_files_are_stored_once() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/a.dat", noise(1, 50_000))
        .write("Fen/b.dat", noise(1, 50_000))
        .run("pack Fen")
        .exits(0);
    assert!(sandbox.read("dist/Fen.pack").len() < 60_000);
}

#[test]
fn a_pack_lends_its_ids_and_not_its_files() {
    let sandbox = Sandbox::with_mod("Commons");
    sandbox.run("pack Commons").exits(0);
    sandbox.write("Fen/monsters.txt", "id: eft\nname: Eft\ngfx: newt\nhp: 1\n");
    assert_eq!(
        sandbox.run("check Fen --format json").findings(),
        ["monsters.txt:3 warning[unknown-id]"]
    );
    sandbox.run("check Fen --base Commons --deny-warnings").exits(0);
    sandbox
        .write("Fen/modpacker.toml", "depends = ['../dist/Commons.pack']")
        .run("pack Fen --deny-warnings")
        .exits(0);
    assert_eq!(sandbox.tree("dist/steam_uploads/Fen").len(), 1);
}

#[test]
fn members_inherit_and_one_failure_stops_no_other() {
    let sandbox = Sandbox::with_mod("mods/Good");
    sandbox
        .add_mod("mods/Bad")
        .edit("mods/Bad/monsters.txt", "40", "many")
        .write("mods/Good/notes/a.txt", "private");
    sandbox
        .write("modpacker.toml", "members = ['mods/*']\nversion = '2.0'\nexclude = ['notes/**']");
    assert_eq!(sandbox.run("pack --format json").exits(1).stdout.lines().count(), 2);
    assert!(
        !sandbox.exists("dist/Bad-2.0.zip") && !sandbox.exists("dist/steam_uploads/Good/notes")
    );
    sandbox.run("pack mods/Good --out alone").exits(0);
    assert!(sandbox.release("alone/Good-2.0") == sandbox.release("dist/Good-2.0"));
}
