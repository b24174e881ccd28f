//! Finds and loads a mod's game file, or the one in the pack that the mod builds on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::rules::MISSING_FILE;
use modpacker_core::{Format, Game, MAX_TEXT, Registry, Source, nearest, shown};
use modpacker_format::Pack;

use crate::config::{self, NamedGame, matches_any};
pub use crate::junk::is_pack;
use crate::rules::UNMATCHED_PATTERN;
use crate::{Error, Finding, Place, Vfs};

/// A file of this name in a mod's folder is its game file, unless another game is named.
pub const GAME_FILE: &str = "game.toml";

/// A game that was loaded from a file.
#[derive(Clone)]
pub(crate) struct OwnGame {
    pub game: Arc<dyn Game>,
    /// The real path of the game file, or of the pack.
    pub source: PathBuf,
    /// The same from the mod's folder.
    pub shown: String,
    /// The real path of the game's pack or of its folder, if one of those is named.
    pub base: Option<PathBuf>,
}

pub(crate) enum Fault {
    /// Why the file cannot be used at all.
    Unusable(String),
    Mistakes(Vec<Finding>),
}

/// The game file that stands in `root`, if it looks like one.
pub(crate) fn find(vfs: &dyn Vfs, root: &Path) -> Option<PathBuf> {
    let path = root.join(GAME_FILE);
    if !vfs.is_file(&path) {
        return None;
    }
    let head = vfs.read_up_to(&path, MAX_TEXT).ok()?;
    let is_ours = |line: &str| {
        let header = line.trim_start().strip_prefix('[').unwrap_or_default().trim_start();
        header.starts_with("tables.")
            || header.starts_with("atlases.")
            || header.starts_with("shipping]")
            || line.contains("`modpacker ")
    };
    if Source::decode(&head).text.lines().any(is_ours) { Some(path) } else { None }
}

/// Refuses what can be no game. A TOML file may have mistakes, which `check` will show.
pub fn check_usable(vfs: &dyn Vfs, games: &Registry, path: &Path) -> Result<(), Error> {
    let why = match load(vfs, games, path, path.parent().unwrap_or(path)) {
        Err(Fault::Unusable(why)) => why,
        Err(Fault::Mistakes(_))
            if vfs.is_file(path) && path.extension() != Some("toml".as_ref()) =>
        {
            "it is neither a game file nor a pack".into()
        }
        _ => return Ok(()),
    };
    let name = path.file_name().unwrap_or_default().display();
    Err(Error::Usage(format!("`{name}` cannot be the game: {why}")))
}

pub(crate) fn load(
    vfs: &dyn Vfs,
    games: &Registry,
    path: &Path,
    root: &Path,
) -> Result<OwnGame, Fault> {
    let unusable = |why: &dyn std::fmt::Display| Fault::Unusable(why.to_string());
    let source =
        vfs.real_path(path).map_err(|error| unusable(&crate::error::why_unusable(&error)))?;
    if source != root
        && let Some(file) = of_folder(vfs, games, &source)
    {
        return Ok(OwnGame { base: Some(source), ..load(vfs, games, &file, root)? });
    }
    if !vfs.is_file(&source) {
        return Err(unusable(
            &"it is not a file: name the game file, or the game's pack or folder",
        ));
    }

    let shown = relative(root, &source);
    if is_pack(vfs, &source) {
        let file = vfs.open(&source).map_err(|error| unusable(&error))?;
        let mut pack = Pack::new(file).map_err(|error| unusable(&error))?;
        let game = match of_pack(&mut pack, games).map_err(|why| unusable(&why))? {
            None if pack.game() != "files" => {
                let why =
                    format!("it has no game file: for `{}`, name it under `depends`", pack.game());
                return Err(unusable(&why));
            }
            game => game.unwrap_or_else(modpacker_tables::files_only),
        };
        return Ok(OwnGame { game, base: Some(source.clone()), source, shown });
    }

    let size = vfs.metadata(&source).map_err(|error| unusable(&error))?.size;
    if size > MAX_TEXT {
        return Err(unusable(&"it is not a pack, and is far too large for a game file"));
    }
    let bytes = vfs.read_up_to(&source, size).map_err(|error| unusable(&error))?;
    if !modpacker_core::is_text(&bytes) {
        return Err(unusable(&"it is neither a game file nor a pack"));
    }

    let text = config::with_plain_blanks(&Source::decode(&bytes));
    let place = |span| Place::of(span, &shown, || Some(&text));
    let game = modpacker_tables::load(&text.text, games).map_err(|findings| {
        Fault::Mistakes(findings.into_iter().map(|it| it.map(place)).collect())
    })?;
    Ok(OwnGame { game, source, shown, base: None })
}

/// The game file of the game whose sources are in `folder`.
fn of_folder(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> Option<PathBuf> {
    if !vfs.is_dir(folder) {
        return None;
    }
    match config::load(vfs, games, folder, &mut Vec::new()).game.map(|game| game.value) {
        Some(NamedGame::Path(path)) if vfs.is_file(&path) && !is_pack(vfs, &path) => Some(path),
        Some(_) => None,
        None => find(vfs, folder),
    }
}

/// The game of the game file that `pack` holds, if it holds one.
pub fn of_pack<R: std::io::Read + std::io::Seek>(
    pack: &mut Pack<R>,
    games: &Registry,
) -> Result<Option<Arc<dyn Game>>, String> {
    let Some(text) = pack.game_file().map_err(|error| error.to_string())? else { return Ok(None) };
    let why = |findings: Vec<modpacker_core::Finding>| {
        let first = findings.first().map_or("", |finding| &finding.message);
        format!("this version cannot read its game file ({first}): update modpacker")
    };
    modpacker_tables::load(&text, games).map(Some).map_err(why)
}

/// The way from the folder `from` to `to`, with `/`.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let down = to.iter().skip(shared).map(|name| name.to_string_lossy());
    let up = from.iter().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(down)).join("/")
}

pub(crate) fn is_picture(path: &str) -> bool {
    Format::promised_by(path)
        .is_some_and(|format| format.media() == modpacker_core::schema::Media::Picture)
}

impl OwnGame {
    /// The patterns that match none of `paths`. A mod need not have every table of its game.
    pub(crate) fn unmatched(&self, paths: &[&str]) -> Vec<Finding> {
        let schema = self.game.schema();
        let (Some(file), None) = (&schema.game_file, &self.base) else { return Vec::new() };

        // Each section's name and patterns, and which files it can take.
        let mut sections = Vec::<(&str, _, fn(&str) -> bool)>::new();
        for (name, table) in &schema.tables {
            if let Some(source) = &table.source {
                sections.push((name, &source.files, modpacker_tables::reads_file(source)));
            }
        }
        for (name, atlas) in &file.atlases {
            sections.push((name, &atlas.files, is_picture));
        }
        sections.push(("only_used", &file.shipping.only_used, |_| true));

        let (source, mut findings) = (Source::decode(file.text.as_bytes()), Vec::new());
        for (name, patterns, is_of_kind) in sections {
            for (pattern, range) in patterns {
                if matches_any(pattern, paths, is_of_kind) {
                    continue;
                }

                let may_be_empty = name == "only_used" || pattern.contains(['*', '?', '[', '{']);
                let rule = if may_be_empty { &UNMATCHED_PATTERN } else { &MISSING_FILE };
                let at = Place::within(&self.shown, &source, range.clone());
                let finding =
                    rule.at(at, format!("`{}` matches no file for `{name}`", shown(pattern)));

                let help = "paths are relative to the mod's folder: correct it, or add the file";
                findings.push(match nearest(&pattern.replace('*', ""), paths.iter().copied()) {
                    None => finding.help(help),
                    meant => finding.suggest(meant),
                });
            }
        }
        findings
    }
}
