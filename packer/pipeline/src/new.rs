//! Starts a mod.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::junk::{CONFIG, is_mod_material};
use modpacker_analysis::{Doing, Error, config, game_in};
use modpacker_games::{Game, Registry};

use crate::disk::DiskVfs;

const GITATTRIBUTES: &str = "# Git must not change line ends: the files ship byte for \
     byte, so their hashes would change.\n* -text\n";

/// Starts a mod in `folder`. Where one is there already, adds only what it lacks of a config and
/// a `.gitattributes`. Gives the files that it made.
pub fn new_mod(folder: &Path, game: Option<&'static Game>) -> Result<Vec<PathBuf>, Error> {
    let games = Registry::default();
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let has_files = entries.filter(|path| is_mod_material(&DiskVfs, path)).any(|path| {
        !modpacker_games::is_for_people(&path.file_name().unwrap_or_default().to_string_lossy())
    });
    let found = has_files.then(|| game_in(&DiskVfs, &games, folder)).transpose()?.flatten();
    let game = game.or(found).ok_or_else(|| {
        Error::Usage(format!("give `--game`, one of: {}", games.names().join(", ")))
    })?;
    let name = std::path::absolute(folder)
        .and_then(|path| dunce::canonicalize(&path).or(Ok(path)))
        .doing("open", folder)?;
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    modpacker_format::ModPath::new(&*name)
        .map_err(|fault| Error::Usage(format!("a mod cannot be called `{name}`: {fault}")))?;

    let chance = RandomState::new();
    let starter = game.schema().starter().filter(|_| !has_files);
    let mut files: Vec<_> =
        starter.map(|(path, text)| (path, filled(text, &name, &chance))).collect();
    files.push((".gitattributes", GITATTRIBUTES.into()));
    if config::find(&DiskVfs, folder).is_none() {
        let versioned = !has_files && game.schema().settings.version_file.is_none();
        files.push((CONFIG, config::starter(game.name, versioned)));
    }
    let mut made = Vec::new();
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .doing("create the folder for", &path)?;
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            written => made.push(written.doing("write", &path).map(|()| path)?),
        }
    }
    Ok(made)
}

/// Each new mod gets GUIDs of its own, or two of them could not share a world.
fn filled(template: &str, name: &str, chance: &RandomState) -> String {
    (1..=9).fold(template.replace("{{name}}", name), |text, number| {
        let hex =
            format!("{:016x}{:016x}", chance.hash_one((number, 0)), chance.hash_one((number, 1)));
        let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &hex[group]);
        text.replace(&format!("{{{{guid:{number}}}}}"), &format!("{{{}}}", groups.join("-")))
    })
}
