//! What the fuzz targets do with their input. None of it may panic, hang or grow without bound.

mod layers;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::{Analysis, MemoryVfs, NamedGame, Options, Purpose, Silent, Workspace};
use modpacker_format::internal::{Blob, Entries, Extras, Writer, deflate};
use modpacker_format::{Hash, Manifest, ModPath, Pack, Patch, TableEntry, Value};
use modpacker_script::play::{Story, playtest};

pub use self::layers::layers;

/// Each line `=== PATH` starts a file, as in `tests/cases`.
fn files(data: &[u8]) -> BTreeMap<ModPath, &[u8]> {
    let starts: Vec<_> = (0..data.len())
        .filter(|at| data[*at..].starts_with(b"\n=== "))
        .chain([data.len()])
        .collect();
    let file = |pair: &[usize]| {
        let section = data.get(pair[0] + 5..pair[1])?;
        let (header, body) = section.split_at(section.iter().position(|byte| *byte == b'\n')?);
        Some((ModPath::new(String::from_utf8_lossy(header).trim()).ok()?, &body[1..]))
    };
    starts.windows(2).filter_map(file).collect()
}

fn analyze<'a>(
    game: &str,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Option<Arc<Analysis>> {
    analyze_with(Options::new(modpacker_games::registry(), Purpose::Query), game, files)
}

fn analyze_with<'a>(
    options: Options,
    game: &str,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Option<Arc<Analysis>> {
    let (root, mut vfs) = (Path::new("/Mod"), MemoryVfs::default());
    for (path, bytes) in files {
        vfs.insert(root.join(path), bytes);
    }
    let options =
        Options { game: modpacker_games::registry().get(game).map(NamedGame::Known), ..options };
    Workspace::open(Arc::new(vfs), root, options).ok()?.analyze(&Silent).ok()
}

/// Analyses a mod, and checks that each name in its index stands on whole characters of its file.
pub fn game(name: &str, data: &[u8]) {
    let files = files(data);
    if let Some(game) = modpacker_games::registry().get(name) {
        for (path, bytes) in &files {
            game.recognise(path, &String::from_utf8_lossy(bytes));
        }
    }
    let Some(analysis) = analyze(name, files.iter().map(|(path, bytes)| (path.as_str(), *bytes)))
    else {
        return;
    };
    for occurrence in analysis.occurrences().filter(|it| it.span.range().is_some()) {
        assert!(analysis.text(occurrence.span).is_some(), "{occurrence:?}");
    }
    for record in 0..analysis.records().len() {
        analysis.script(record);
    }
    for file in BTreeSet::from_iter(analysis.occurrences().map(|it| it.span.file)) {
        if let Some(source) = analysis.source(file) {
            analysis.syntax(file, &source.text, 0..source.text.len());
        }
    }
}

/// Plays the scripts of either scripted game, if they have no errors.
pub fn play(data: &[u8]) {
    let files = files(data);
    let game = if files.contains_key("quest.txt") { "well-of-souls" } else { "heartwood" };
    let options = Options::new(modpacker_games::registry(), Purpose::Play);
    let files = files.iter().map(|(path, bytes)| (path.as_str(), *bytes));
    if let Some(analysis) = analyze_with(options, game, files)
        && let Ok(story) =
            Story::new(analysis.scripts(), analysis.records()).ok_or_else(|| analysis.unplayable())
        && analysis.errors_in(story.files()).is_empty()
    {
        playtest(&story, 20, 0, "");
    }
}

/// Reads a folder by its game file, and then by one that is inferred, which must be sound.
pub fn own_game(data: &[u8]) {
    game("", data);
    let mut files = files(data);
    files.remove("game.toml");
    let mut vfs = MemoryVfs::default();
    files.iter().for_each(|(path, bytes)| vfs.insert(Path::new("/Mod").join(path.as_str()), bytes));
    if let Ok(inferred) =
        modpacker_analysis::infer(Arc::new(vfs), &modpacker_games::registry(), Path::new("/Mod"))
    {
        let faults =
            modpacker_tables::load(&inferred.game_file, &modpacker_games::registry()).err();
        assert!(faults.is_none(), "{faults:?}\n{}", inferred.game_file);
    }
}

/// A table `t` with a field of each type.
const GAME_FILE: &str = include_str!("seeds/game.toml");

/// The bytes as the file of that table which has this `name`.
pub fn document(name: &str, data: &[u8]) {
    let start = format!("\n=== game.toml\n{GAME_FILE}\n=== {name}\n");
    own_game(&[start.as_bytes(), data].concat());
}

/// The bytes as a rule of that table.
pub fn rule(data: &[u8]) {
    const RECORDS: &str = r#"[{"id": "a", "hp": 3, "name": "Sir Hop", "odds": [1, 2.5], "cost": {"gold": 1}, "size": "1,true"},
        {"id": "b", "like": "a", "eats": "a", "moves": [{"Hop": 1}, {"Swim": {"then": "Rest"}}], "say": "hi", "any": [{}]}]"#;
    let assert = String::from_utf8_lossy(data);
    let game_file = format!("{GAME_FILE}[[tables.t.rules]]\nname = 'r'\nassert = '''{assert} '''");
    analyze("", [("game.toml", game_file.as_bytes()), ("t.json", RECORDS.as_bytes())]);
}

/// The bytes as `lang/de.po` of a small game. Its update must be read without a fault, and be final.
pub fn po(data: &[u8]) {
    const GAME_FILE: &str = "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'\n\
        fields = { id = { type = 'text' }, name = { type = 'text', translate = true } }";
    let update = |po: &[u8]| {
        let mut vfs = MemoryVfs::default();
        vfs.insert("/Mod/game.toml", GAME_FILE.as_bytes());
        vfs.insert("/Mod/frogs.csv", b"id,name\nbull,Bull\ntree,{hp} %s <b>Tree</b>");
        vfs.insert("/Mod/lang/de.po", po);
        let options = Options::new(modpacker_games::registry(), Purpose::Query);
        let mut workspace = Workspace::open(Arc::new(vfs), Path::new("/Mod"), options).unwrap();
        workspace.analyze(&Silent).unwrap();
        let translation =
            modpacker_analysis::plan_translation(&mut workspace, "de", false, &Silent).unwrap();
        translation.map(|translation| translation.edited.map(|edited| edited.after))
    };

    if let Ok(Some(updated)) = update(data) {
        assert_eq!(update(&updated).unwrap(), None, "{}", String::from_utf8_lossy(&updated));
    }
}

/// The bytes as a block of a large table, in a pack whose hashes are right.
pub fn block(data: &[u8]) {
    let hash = Hash::of(data);
    let mut writer = Writer::new(Vec::new(), 2).unwrap();
    let blob = Blob { size: data.len() as u64, hash, deflated: None };
    writer.add(blob, |out| out.write_all(data)).unwrap();
    let entries = Entries {
        format: 2,
        name: "",
        version: None,
        game: "",
        schema: 1,
        files: Vec::new(),
        records: Default::default(),
        large_tables: [("t", TableEntry::new([hash].into_iter(), 2))].into_iter().collect(),
        game_file: Some(hash),
        parts: Default::default(),
    };
    let extras = Extras { blocks: [("t", vec![("a", hash)])].into(), ..Extras::default() };
    pack(&writer.finish(&entries, hash, extras).unwrap());
}

/// Deflates what follows the first 200 bytes as the index, and makes the hash right, or no mutation
/// would come past those. Then applies it to a small folder and to a pack.
pub fn patch(data: &[u8]) {
    let _ = Patch::new(Cursor::new(data));
    let (frames, index) = data.split_at(data.len().min(200));
    let Some(stored) = deflate(index, 1, index.len() + 64) else { return };
    let mut sealed =
        [b"MODPATCH\x01\0\0\0", frames, &stored, &(stored.len() as u64).to_le_bytes()].concat();
    sealed.extend(*Hash::of(&sealed).as_bytes());
    let Ok(mut patch) = Patch::new(Cursor::new(sealed)) else { return };
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("a.pack");
    std::fs::write(&pack, include_bytes!("../fixtures/format-1/Relic-1.0.0.pack")).unwrap();
    let _ = (patch.apply(folder.path()), patch.apply(pack));
}

pub fn media(data: &[u8]) {
    analyze("heartwood", [("asset.png", data)]);
}

/// The bytes as a file of an atlas, whole and as a sheet.
pub fn atlas(data: &[u8]) {
    const GAME_FILE: &[u8] = b"[atlases.a]\nfiles = '*.*'\nsheets.'sheet.png'.grid = [2, 2]";
    let name = match data {
        [_, _, _, _, 0xe0, 0xa5, ..] => "a.aseprite",
        [b'G' | b'R' | b'q' | b'D' | 0xab, ..] => "a.gif",
        [0x89, ..] => "sheet.png",
        _ => "a.tga",
    };
    analyze("", [("game.toml", GAME_FILE), (name, data)]);
}

pub fn config(data: &[u8]) {
    analyze("heartwood", [("modpacker.toml", data)]);
}

/// The index gets its right hash, or no mutation would come past that check.
pub fn pack(data: &[u8]) {
    let _ = Manifest::from_json(data);
    let mut sealed = data.to_vec();
    if let Some((body, trailer)) = sealed.split_last_chunk_mut::<40>() {
        let length = u64::from_le_bytes(*trailer.first_chunk().unwrap());
        let hash = Hash::of(&body[body.len().saturating_sub(length as usize)..]);
        trailer[8..].copy_from_slice(hash.as_bytes());
    }
    let Ok(mut pack) = Pack::new(Cursor::new(sealed)) else { return };
    let manifest = pack.manifest();
    assert_eq!(Manifest::from_json(manifest.to_json().as_bytes()).unwrap(), manifest);
    let _ = pack.verify();
    manifest.files.keys().for_each(|path| drop(pack.file(path)));
    let _ = modpacker_analysis::game_file::of_pack(&mut pack, &modpacker_games::registry());
    for table in Vec::from_iter(pack.tables().map(String::from)) {
        let _ = pack.records::<Value>(&table);
        for id in pack.read_ids(&table).unwrap_or_default().iter().take(300) {
            let _ = pack.record::<Value>(&table, id);
        }
    }
}
