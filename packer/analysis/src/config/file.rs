//! Finds and reads one `modpacker.toml`.

use std::io;
use std::path::{Path, PathBuf};

use modpacker_core::{MAX_TEXT, Registry, Source};
use modpacker_format::Hash;

use super::model::Config;
use super::reader::Reader;
use crate::junk::CONFIG;
use crate::rules::BAD_CONFIG;
use crate::{Finding, Place, Vfs};

pub fn find(vfs: &dyn Vfs, folder: &Path) -> Option<PathBuf> {
    // A folder above the mod may be one that cannot be listed.
    let file = folder.join(CONFIG);
    if vfs.is_file(&file) { Some(file) } else { vfs.in_any_case(folder, CONFIG) }
}

/// The config in `folder`, which findings reach by `prefix`. Without the file, the defaults.
pub(super) fn read(
    vfs: &dyn Vfs,
    games: &Registry,
    folder: &Path,
    prefix: &str,
    findings: &mut Vec<Finding>,
) -> Config {
    let Some(file) = find(vfs, folder) else { return Config::default() };
    let path = format!("{prefix}{}", file.file_name().unwrap_or_default().to_string_lossy());
    let bytes = vfs.metadata(&file).and_then(|metadata| {
        if metadata.size > MAX_TEXT {
            return Err(io::Error::other("it is far too large"));
        }
        vfs.read_up_to(&file, metadata.size)
    });
    match bytes {
        Ok(bytes) => {
            let source = with_plain_blanks(&Source::decode(&bytes));
            let mut config =
                Reader { games, folder, path: &path, source: &source, findings }.read();
            config.origins.push((path, Hash::of(&bytes)));
            config
        }
        Err(error) => {
            findings
                .push(BAD_CONFIG.at(Place::file(&path), format!("cannot read `{path}`: {error}")));
            Config::default()
        }
    }
}

/// TOML allows no non-breaking space outside a string, and text from a web page is full of them.
pub(crate) fn with_plain_blanks(source: &Source) -> Source {
    let mut quote = None;
    source.map_chars(|c| {
        match (quote, c) {
            (_, '\n') => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, '\u{a0}') => return ' ',
            _ => {}
        }
        c
    })
}
