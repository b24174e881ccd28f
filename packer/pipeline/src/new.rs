//! Starts a mod.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::game_file::{GAME_FILE, check_usable, relative};
use modpacker_analysis::junk::{CONFIG, is_mod_material};
use modpacker_analysis::{
    Error, IoContext, NamedGame, Vfs, config, game_in, infer, infer_more, named_game, packs,
};
use modpacker_core::adding::fresh_guid;
use modpacker_core::{Registry, edited};
use modpacker_tables::{Addition, Inferred};

use crate::disk::DiskVfs;
use crate::files::{NewFile, Readers, create_all, replace};

const GITATTRIBUTES: &str = "# Git must not change line ends: the files ship byte for \
     byte, so their hashes would change.\n* -text\n";

/// Starts a mod in `folder`. Where one is there already, adds only what it lacks of a config and
/// a `.gitattributes`. Gives the files that it made.
pub fn new_mod(
    folder: &Path,
    games: &Registry,
    game: Option<&NamedGame>,
) -> Result<Vec<PathBuf>, Error> {
    let game = match game {
        Some(NamedGame::Path(path)) => return new_for_file(folder, path, games),
        Some(NamedGame::Known(game)) => Some(game.clone()),
        None => None,
    };
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let has_files = entries.filter(|path| is_mod_material(&DiskVfs, path)).any(|path| {
        !modpacker_core::is_for_people(&path.file_name().unwrap_or_default().to_string_lossy())
    });
    let found = if has_files { game_in(&DiskVfs, games, folder)? } else { None };
    let game = game.or(found).ok_or_else(|| {
        Error::Usage(format!(
            "give `--game`, one of: {}; or `--infer`, for a game of your own",
            games.names().join(", ")
        ))
    })?;
    if game.schema().game_file.is_some() {
        return new_for_file(folder, &folder.join(GAME_FILE), games);
    }
    let name = std::path::absolute(folder)
        .and_then(|path| dunce::canonicalize(&path).or(Ok(path)))
        .context("open", folder)?;
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    modpacker_format::ModPath::new(&*name)
        .map_err(|fault| Error::Usage(format!("a mod cannot be called `{name}`: {fault}")))?;

    let guids: [_; 9] = std::array::from_fn(|_| fresh_guid());
    let mut files = Vec::new();
    if !has_files {
        files.extend(
            game.schema().starter().map(|(path, text)| (path, filled(text, &name, &guids))),
        );
    }

    let versioned = !has_files && game.schema().settings.version_file.is_none();
    files.extend(settings(folder, game.name(), versioned));
    create(folder, files)
}

/// For a game file, or a game's pack. That is named by its title, if the title finds it.
fn new_for_file(folder: &Path, game: &Path, games: &Registry) -> Result<Vec<PathBuf>, Error> {
    let game = dunce::canonicalize(game).context("open `--game`", game)?;
    check_usable(&DiskVfs, games, &game)?;
    fs::create_dir_all(folder).context("create", folder)?;
    let root = dunce::canonicalize(folder).context("open", folder)?;

    let title = modpacker_format::Pack::open(&game).ok().map(|pack| pack.game().to_owned());
    let leads_there = |title: &String| {
        NamedGame::parse(title, games).is_none()
            && packs::game_titled(&DiskVfs, title, &root).as_ref() == Some(&game)
    };
    let path = || format!("./{}", relative(&root, &game)).replace("./../", "../");
    create(folder, settings(folder, &title.filter(leads_there).unwrap_or_else(path), false))
}

/// Writes a game file for the tables in `folder`, and what it lacks of the other settings. Also
/// gives the files that it made. A game file that is there is only added to.
pub fn infer_game(folder: &Path, games: &Registry) -> Result<(Inferred, Vec<PathBuf>), Error> {
    let refusal = |why: String| Err(Error::Usage(format!("cannot infer a game file: {why}")));
    if let Some(file) = DiskVfs.in_any_case(folder, GAME_FILE) {
        return Ok((add_to_game_file(folder, &file, games)?, Vec::new()));
    }
    if config::names_a_game(&DiskVfs, games, folder) {
        return refusal(format!("{CONFIG} names a game already: remove its line `game = …` first"));
    }
    let inferred = infer(Arc::new(DiskVfs), games, folder)?;
    // Without a table, only a config can say what the folder is.
    let has_game_file = inferred.tables > 0 || config::find(&DiskVfs, folder).is_some();
    let mut files = Vec::new();
    if has_game_file {
        files.push((GAME_FILE, inferred.game_file.clone()));
        files.extend(settings(folder, &format!("./{GAME_FILE}"), false));
    } else {
        files.extend(settings(folder, "files", false));
    }
    Ok((inferred, create(folder, files)?))
}

fn add_to_game_file(folder: &Path, file: &Path, games: &Registry) -> Result<Inferred, Error> {
    let file = DiskVfs.real_path(file).context("open", file)?;
    let bytes = fs::read(&file).context("read", &file)?;
    let named = named_game(&DiskVfs, games, folder, Some(&NamedGame::Path(file.clone())))?;
    let game = named
        .game
        .ok_or_else(|| Error::Usage(format!("`{}` is not a game file", file.display())))?;

    let inferred = infer_more(Arc::new(DiskVfs), games, folder, &*game)?;
    if !inferred.additions.is_empty() {
        let edits =
            inferred.additions.iter().map(Addition::as_edit).filter(|edit| !edit.text.is_empty());
        replace(&file, &edited(&bytes, None, edits.collect()).0)?;
    }
    Ok(inferred)
}

fn settings(folder: &Path, game: &str, versioned: bool) -> Vec<(&'static str, String)> {
    let mut files = vec![(".gitattributes", GITATTRIBUTES.into())];
    if config::find(&DiskVfs, folder).is_none() {
        files.push((CONFIG, config::starter(game, versioned)));
    }
    files
}

/// Passes over each that exists.
fn create(folder: &Path, files: Vec<(&str, String)>) -> Result<Vec<PathBuf>, Error> {
    let new_file =
        |(path, text)| NewFile { path: folder.join(path), text, readers: Readers::Usual };
    let mut files: Vec<_> = files.into_iter().map(new_file).collect();
    files.retain(|file| file.path.symlink_metadata().is_err());

    create_all(&files)?;
    Ok(files.into_iter().map(|file| file.path).collect())
}

/// Each new mod gets GUIDs of its own, or two of them could not share a world.
fn filled(template: &str, name: &str, guids: &[String]) -> String {
    (1..).zip(guids).fold(template.replace("{{name}}", name), |text, (number, guid)| {
        text.replace(&format!("{{{{guid:{number}}}}}"), guid)
    })
}
