//! A zip is read as the folder that it holds.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::diff::released;
use crate::media;
use crate::sandbox::Sandbox;
use crate::workspace::EXAMPLES;

pub(crate) fn zip(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn under(prefix: &str, files: &BTreeMap<String, Vec<u8>>) -> BTreeMap<String, Vec<u8>> {
    files.iter().map(|(path, bytes)| (format!("{prefix}{path}"), bytes.clone())).collect()
}

/// Our zip library writes only UTF-8, so other names are put in afterwards.
fn replaced(mut zip: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = zip.windows(old.len()).position(|it| it == old) {
        zip[at..at + old.len()].copy_from_slice(new);
    }
    zip
}

/// With `bytes` at this offset of the first entry in its index.
fn with_header(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + offset;
    zip[at..at + bytes.len()].copy_from_slice(bytes);
    zip
}

#[track_caller]
fn diff(sandbox: &Sandbox, sides: &str) -> Value {
    sandbox.run(&format!("diff {sides} --format json")).exits(0).json()
}

#[track_caller]
fn is_unchanged(sandbox: &Sandbox, sides: &str) {
    let diff = diff(sandbox, sides);
    assert_eq!((&diff["bump"], &diff["notes"]), (&json!("none"), &json!([])), "{sides}: {diff}");
}

#[test]
fn the_zip_of_each_example_is_the_same_mod_as_its_folder_and_its_pack() {
    for name in EXAMPLES {
        let sandbox = Sandbox::with_example(name);
        let packed = sandbox.run(&format!("pack {name} --format json")).exits(0).json();
        let output = |kind: &str| packed["outputs"][kind].as_str().unwrap();
        let (zip, before) = (output("zip"), sandbox.tree(""));

        let checked = sandbox.run(&format!("check {zip} {name} --format json")).exits(0).stdout;
        let of_zip: Value = serde_json::from_str(checked.lines().next().unwrap()).unwrap();
        for key in ["mod", "version", "game", "findings"] {
            assert!(of_zip[key] == packed[key] && !of_zip[key].is_null(), "{name}: {key}");
        }

        for other in [name, output("pack"), output("manifest"), zip] {
            is_unchanged(&sandbox, &format!("{zip} {other}"));
            is_unchanged(&sandbox, &format!("{other} {zip}"));
        }
        assert!(sandbox.tree("") == before);
    }
}

#[test]
fn the_mod_is_found_however_a_person_has_zipped_it() {
    let sandbox = Sandbox::with_mod("Fen");
    let files = sandbox.tree("Fen");
    let beside = |prefix: &str, others: &[&str]| {
        let mut all = under(prefix, &files);
        all.extend(others.iter().map(|path| (path.to_string(), b"Have fun.".to_vec())));
        all
    };
    let with_backslashes =
        under("Fen/", &files).into_iter().map(|(path, bytes)| (path.replace('/', "\\"), bytes));

    let layouts = [
        ("", files.clone()),
        ("", under("./", &files)),
        ("/Fen", with_backslashes.collect()),
        ("/Fen", beside("Fen/", &["__MACOSX/Fen/._monsters.txt", ".DS_Store", "README.txt"])),
        ("/Fen", beside("Fen/", &["How to install.txt", "Extras/Thanks.txt"])),
        ("/a/b/Game/mods/Fen", under("a/b/Game/mods/Fen/", &files)),
    ];
    for (folder, mut files) in layouts {
        sandbox.write("download.ZIP", zip(&files));
        assert!(sandbox.run("check download.ZIP --format json").exits(0).findings().is_empty());
        is_unchanged(&sandbox, "download.ZIP Fen");

        let is_monsters = |path: &str| path.ends_with("monsters.txt") && !path.contains("._");
        files.iter_mut().find(|(path, _)| is_monsters(path)).unwrap().1.extend(b"sneak: much\n");
        sandbox.write("download.ZIP", zip(&files));
        let place = format!("download.ZIP{folder}/monsters.txt:5");
        sandbox.run("check download.ZIP --format short").exits(1).says(&place);
        sandbox.run("diff download.ZIP Fen").exits(0).says("the older release has errors");
    }
}

#[test]
fn a_folder_of_the_mod_is_not_taken_for_the_mod() {
    let sandbox = Sandbox::with_example("Teakettle");
    let mut files = sandbox.tree("Teakettle");
    files.retain(|path, _| path.contains('/'));
    sandbox.write("parts.zip", zip(files));
    sandbox.run("check parts.zip").exits(0).says("2 monsters, 2 area patterns");

    let drop = "{ Drop: { mod_jam: { } } }";
    sandbox.write("Jam/assets/moddable/Drops/jam.txt", drop);
    sandbox.write("Jam-2.zip", zip(sandbox.tree("Jam")));
    sandbox.run("check Jam-2.zip").exits(0).says("Checked Jam 2 for Planet Centauri");
    is_unchanged(&sandbox, "Jam-2.zip Jam");

    sandbox.write("Fen/modpacker.toml", "version = '1.0'");
    sandbox.write("Fen/Swamp/sprites.txt", "sprite newt {\n  path: Swamp/newt.png\n}\n");
    sandbox.write("Fen/Swamp/newt.png", media::make("png 8x8")).run("pack Fen").exits(0);
    sandbox.run("check dist/Fen-1.0.zip").exits(0).says("Checked Fen 1.0");
    sandbox.rename("dist/Fen-1.0.zip", "old.zip");
    is_unchanged(&sandbox, "old.zip Fen");

    sandbox.remove("Fen/modpacker.toml").write("Fen/plans.txt", "More newts.");
    sandbox.write("Fen/a.png", media::make("png 8x8")).write("all.zip", zip(sandbox.tree("Fen")));
    sandbox.run("check all.zip").exits(0).says("4 files");
}

#[test]
fn a_zips_name_gives_the_version_that_the_mod_does_not() {
    let sandbox = Sandbox::with_mod("Fen");
    let files = sandbox.tree("Fen");
    for (name, prefix, title) in [
        ("Fen-1.2(1).zip", "Fen/", "Fen 1.2 for"),
        ("Fen_v3.zip", "Fen/", "Fen 3 for"),
        ("Fen-1.2.zip", "Fen-1.2/Fen/", "Fen 1.2 for"),
        ("Act-2-1.0-rc1.zip", "", "Act-2 1.0-rc1 for"),
        ("backup-2024.zip", "Fen/", "Fen for"),
    ] {
        sandbox.write(name, zip(under(prefix, &files)));
        sandbox.run(&format!("check {name}")).exits(0).says(&format!("Checked {title}"));
    }

    sandbox.add_mod("Act-2").write("Act-2.zip", zip(&files));
    assert_eq!(diff(&sandbox, "Act-2.zip Act-2")["old"]["version"], Value::Null);

    sandbox.write("Fen/modpacker.toml", "version = '7.0'");
    sandbox.write("Fen-1.zip", zip(sandbox.tree("Fen"))).run("check Fen-1.zip").says("Fen 7.0");
}

#[test]
fn names_are_read_as_windows_and_macos_write_them() {
    let sandbox = Sandbox::with_mod("Fen");
    let picture = media::make("png 8x8");
    let zip_with = |name: &str| {
        let mut files = sandbox.tree("Fen");
        files.retain(|path, _| path.is_ascii() && path != "modpacker.toml");
        files.insert(format!("art/{name}.png"), picture.clone());
        zip(files)
    };

    sandbox.write("Fen/art/niño.png", &picture);
    sandbox.write("dos.zip", replaced(zip_with("ni#o"), b"ni#o", b"ni\xa4o"));
    sandbox.write("mac.zip", zip_with("nin\u{303}o"));
    is_unchanged(&sandbox, "dos.zip Fen");
    is_unchanged(&sandbox, "mac.zip Fen");

    sandbox.rename("Fen/art/niño.png", "Fen/art/жаба.png");
    sandbox.write("Fen/modpacker.toml", "encoding = 'windows-1251'");
    sandbox.write("dos.zip", replaced(zip_with("####"), b"####", b"\xa6\xa0\xa1\xa0"));
    is_unchanged(&sandbox, "dos.zip Fen");
}

#[test]
fn a_zip_is_read_with_the_settings_of_the_folder_that_it_is_compared_with() {
    let sandbox = Sandbox::with_mod("Fen");
    let config = "version = '1'\nencoding = 'windows-1251'\nexecutable = ['run.cmd']\n\
        [files]\n'ideas.txt' = 'text'\n[[include]]\nfrom = '../common'";
    sandbox.write("Fen/modpacker.toml", config).write("Fen/run.cmd", "echo");
    sandbox.write("Fen/ideas.txt", "id: eel\nname: Eel\ngfx: newt\nhp: 1\n");
    sandbox.write("common/items.txt", b"id: jam\nname: \xc4\xe6\xe5\xec\ntype: misc\n");
    sandbox.write("Fen/art/flat.png", media::make("png 200x200"));
    sandbox.run("pack Fen --optimize").exits(0);
    is_unchanged(&sandbox, "dist/Fen-1.zip Fen");

    sandbox.edit("Fen/monsters.txt", "40", "50").write("Fen/art/flat.png", media::make("png 9x9"));
    let changed = diff(&sandbox, "dist/Fen-1.zip Fen");
    assert_eq!(changed["records"][0]["fields"], json!([{"field": "hp", "old": 40, "new": 50}]));
    assert_eq!(changed["files"]["changed"][0]["path"], "art/flat.png");
}

#[test]
fn the_config_of_a_pack_is_no_change_from_its_zip() {
    let sandbox = Sandbox::new();
    let config = "game = 'heartwood'\nencoding = 'windows-1251'\n[known]\nsprites = ['weapon_oar']\n\
        [files]\n'ideas.txt' = 'text'";
    sandbox.write("Bog/modpacker.toml", config);
    sandbox.write("Bog/ideas.txt", "id: eel\nname: Eel\ngfx: newt\nhp: 1\n");
    sandbox.write(
        "Bog/items.txt",
        b"id: pole\nname: \xd8\xe5\xf1\xf2\ntype: weapon\ngfx: oar\ncost: 4\n",
    );
    sandbox.run("pack Bog --out old").exits(0);
    assert_eq!(diff(&sandbox, "old/Bog.zip old/Bog.pack")["bump"], "none");
    let by_files = diff(&sandbox, "old/Bog.zip old/Bog.manifest.json");
    assert_eq!((&by_files["bump"], &by_files["records"]), (&json!("none"), &json!([])));

    sandbox.write("Bog/items.txt", [sandbox.read("Bog/items.txt"), b"+dmg: 2\n".into()].concat());
    sandbox.run("pack Bog --out new").exits(0);
    for sides in ["old/Bog.zip new/Bog.pack", "old/Bog.pack new/Bog.zip", "old/Bog.zip Bog"] {
        let records = diff(&sandbox, sides)["records"].take();
        let count = |list: &Value| list.as_array().unwrap().len();
        assert_eq!((count(&records), count(&records[0]["fields"])), (1, 1), "{sides}: {records}");
        assert_eq!(records[0]["name"], "Шест");
    }
}

#[test]
fn an_own_games_zip_is_read_with_its_game_file_unless_it_lacks_the_tables() {
    let sandbox = Sandbox::new();
    let game = "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'\n\
        [tables.frogs.fields]\nid = { type = 'text' }\nhp = { type = 'int' }";
    sandbox.write("Pond/game.toml", game).write("Pond/frogs.csv", "id,hp\nbull,3\n");
    sandbox.write("Pond/credits.md", "Us").run("pack Pond --out with").exits(0);
    is_unchanged(&sandbox, "with/Pond.zip Pond");
    is_unchanged(&sandbox, "with/Pond.zip with/Pond.pack");
    sandbox.run("check with/Pond.zip --game Pond/game.toml").exits(0).says("1 frog");

    sandbox.write("Tough/modpacker.toml", "game = '../with/Pond.pack'");
    sandbox.write("Tough/frogs.csv", "id,hp\nbull,9\n").write("Tough/credits.md", "Me");
    sandbox.run("pack Tough --out mod").exits(0);
    is_unchanged(&sandbox, "mod/Tough.zip Tough");
    sandbox.run("diff with/Pond.pack mod/Tough.zip").exits(1).says("give `--game`");
    let run = sandbox.run("diff with/Pond.pack mod/Tough.zip --game with/Pond.pack").exits(0);
    run.says("hp: 3 → 9").says("what the mod changes in its game");

    sandbox.run("diff with/Pond.zip Tough --game with/Pond.pack").exits(2).says("give its pack");
    sandbox.run("check with/Pond.pack").exits(2).says("`modpacker verify`");

    sandbox.edit("Pond/frogs.csv", "3", "4").run("diff with/Pond.zip Pond").says("hp: 3 → 4");

    sandbox.write("Pond/game.toml", format!("ship_tables = false\n{game}"));
    sandbox.run("pack Pond --out without").exits(0);
    let run = sandbox.run("diff without/Pond.zip Pond").exits(0).says("only files are compared");
    assert!(!run.says("No file changed.").stdout.contains("bull"));
    sandbox.run("diff without/Pond.zip Pond --deny-breaking").exits(1);
}

#[test]
fn of_several_mods_in_a_zip_all_are_checked_and_one_can_be_named() {
    let sandbox = Sandbox::with_mod("both/Fen");
    sandbox.add_mod("both/Bog").edit("both/Bog/monsters.txt", "Newt", "Eft");
    sandbox.write("both.zip", zip(sandbox.tree("both")));

    sandbox.run("check both.zip").exits(0).says("Checked Bog").says("Checked Fen");
    sandbox.run("where monster newt both.zip").exits(2).says("such as `both.zip/Bog`");
    sandbox.run("where monster newt both.zip/Bog").exits(0).says("Eft");
    sandbox.run("check both.zip/Moor").exits(1).says("has no folder `Moor`");
    is_unchanged(&sandbox, "both.zip both/Fen");
}

#[test]
fn other_commands_that_only_read_take_a_zip() {
    let sandbox = released("LanternFen");
    let zip = "old/LanternFen-1.0.0.zip";
    sandbox.run(&format!("where item lantern_pole {zip}")).exits(0).says("LanternFen/items.txt");
    sandbox.run(&format!("inspect {zip} monsters bog_toad")).exits(0).says("Bog Toad");
    sandbox.run(&format!("playtest {zip}")).exits(0);
    sandbox.run(&format!("report {zip} --out site")).exits(0);

    sandbox.edit("LanternFen/monsters.txt", "40", "55");
    sandbox.run(&format!("pack LanternFen --set-version 1.1.0 --since {zip} --patch")).exits(0);
    let note = sandbox.text("dist/LanternFen-1.1.0.changes.txt");
    assert!(note.contains("Changes since 1.0.0.") && note.contains("hp 40 → 55"), "{note}");

    sandbox.run("apply dist/LanternFen-1.1.0.patch old/steam_uploads/LanternFen").exits(0);
    is_unchanged(&sandbox, "old/steam_uploads/LanternFen dist/LanternFen-1.1.0.zip");
    sandbox.run("check dist/LanternFen-1.1.0.update.zip").exits(1).says("is an update");
}

#[test]
fn nothing_in_a_zip_is_changed() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.edit("Fen/monsters.txt", "gfx: newt", "gfx: Newt");
    sandbox.write("Fen.zip", zip(under("Fen/", &sandbox.tree("Fen"))));
    let before = sandbox.tree("");
    for command in [
        "check --fix",
        "check --fix --dry-run",
        "check --write-baseline",
        "rename monster newt eft",
        "pack",
        "watch",
    ] {
        for path in ["Fen.zip", "Fen.zip/Fen"] {
            let run = sandbox.run(&format!("{command} {path}")).exits(2);
            assert!(
                !run.says("`Fen.zip` is a zip, which can only be read").stdout.contains("Checked")
            );
        }
    }
    assert!(sandbox.tree("") == before);
}

#[test]
fn a_zip_that_cannot_be_read_or_must_not_be_is_refused() {
    let one = |name: &str| zip([(name, "id: a\nbox Hello\n")]);
    let sound = one("Fen/events.txt");
    let stating = |size: u32| with_header(sound.clone(), 24, &size.to_le_bytes());
    let mut with_link = ZipWriter::new(Cursor::new(Vec::new()));
    with_link.add_symlink("Fen/link", "events.txt", SimpleFileOptions::default()).unwrap();

    let refusals = [
        (one("../a.txt"), "leads out"),
        (one("Fen\\..\\..\\a.txt"), "leads out"),
        (one("/a.txt"), "leads out"),
        (one("C:\\a.txt"), "leads out"),
        (with_link.finish().unwrap().into_inner(), "is a link"),
        (stating(2_000_000_000), "unpacks to more than 1.00 GB"),
        (stating(900_000_000), "200 times its size"),
        (stating(3), "damaged"),
        (with_header(sound.clone(), 8, &[1]), "it has a password"),
        (with_header(sound.clone(), 10, &[14]), "a rare kind of compression"),
        (replaced(sound.clone(), b"Hello", b"Jello"), "damaged (`Fen/events.txt`"),
        (sound[..sound.len() - 30].into(), "damaged"),
        (b"<html>Not found</html>".into(), "damaged"),
        (zip([("a/b.txt", ""), ("a\\b.txt", "")]), "`a/b.txt` twice"),
        (zip([("a", ""), ("a/b.txt", "")]), "`a` twice"),
        (zip([("", ""); 0]), "holds no files"),
    ];
    let sandbox = Sandbox::with_mod("Fen");
    for (bytes, why) in refusals {
        let before = sandbox.write("in/bad.zip", bytes).tree("");
        sandbox.run("check in/bad.zip").exits(1).says("cannot read `in/bad.zip`").says(why);
        sandbox.run("diff in/bad.zip Fen").exits(1).says(why);
        assert!(sandbox.tree("") == before);
    }
}
