//! What the fuzz targets do with their input. None of it may panic, hang or grow without bound.

use std::collections::BTreeMap;
use std::io::Cursor;

use modpacker_format::{Hash, Manifest, ModPath, Pack, Value};
use modpacker_games::{Content, Context, Damage, Entry, FileId, Folder, Loader, Neighbours, is_text};
use modpacker_pipeline::{Options, Silent};

struct Memory<'a>(Vec<&'a [u8]>);

impl Loader for Memory<'_> {
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        Some(self.0[file.index()].into())
    }
}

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

/// Compiles a mod, and checks that each finding points at whole characters of its file.
pub fn game(name: &str, data: &[u8]) {
    let (game, files) = (modpacker_games::game(name).unwrap(), files(data));
    let entry = |(path, bytes): (&ModPath, &&[u8])| {
        (game.recognise)(path, &String::from_utf8_lossy(bytes));
        let content = if is_text(bytes) { Content::Text } else { Content::Binary };
        Entry { path: path.clone(), size: bytes.len() as u64, damage: Damage::of(bytes, &content), content, declared: None }
    };
    let memory = Memory(files.values().copied().collect());
    let folder = Folder::new(files.iter().map(entry).collect(), &[], None, &memory);
    let (neighbours, known) = (&Neighbours::new(), &BTreeMap::new());
    let compiled = game.compile(&Context {
        schema: game.schema(),
        folder: &folder,
        base: None,
        neighbours,
        base_records: neighbours,
        known,
    });
    for finding in &compiled.findings {
        if let Some((range, source)) = finding.at.range().zip(folder.source(finding.at.file)) {
            assert!(source.text.get(range).is_some(), "{finding:?}");
        }
    }
    for (name, value) in compiled.records.iter().flat_map(|record| record.fields.iter()) {
        game.script(name, value);
    }
}

fn check(name: &str, data: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), data).unwrap();
    let options = Options { game: modpacker_games::game("heartwood"), ..Options::default() };
    modpacker_pipeline::run(&[folder.path().into()], &options, None, &Silent);
}

pub fn media(data: &[u8]) {
    check("asset.png", data);
}

pub fn config(data: &[u8]) {
    // Without slashes, escapes and `..`, no setting can lead out of the temporary folder.
    let plain = |(at, byte): (usize, &u8)| match byte {
        b'/' | b'\\' | 0 => b'_',
        b'.' if data.get(at + 1) == Some(&b'.') => b'_',
        other => *other,
    };
    check("modpacker.toml", &data.iter().enumerate().map(plain).collect::<Vec<_>>());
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
    for (table, ids) in &manifest.records {
        ids.keys().for_each(|id| drop(pack.record::<Value>(table, id)));
    }
}
