//! The working files of art programs that an own game reads all the same.

use std::collections::HashSet;

use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{MAX_TEXT, Source, fold};
use modpacker_tables::{linked_paths, may_be_map};
use rayon::prelude::*;

use crate::junk::{WORKING_FILE, is_aseprite};
use crate::rules::NOT_IN_ATLAS;
use crate::scan::{Scan, ScannedFile};
use crate::{Finding, Place, Vfs, atlas};

/// Adds to the files of `scan` the Aseprite files that an atlas takes, or that a map links to. Any
/// of a mod's may replace one that its game ships.
pub(crate) fn add_art_sources(
    vfs: &dyn Vfs,
    (schema, is_mod): (&Schema, bool),
    scan: &mut Scan,
    findings: &mut Vec<Finding>,
) {
    if !schema.settings.loads_any_file {
        return;
    }

    let mut wanted = HashSet::new();
    if is_mod {
        let pictures = scan.art_sources.iter().filter(|file| !is_palette(vfs, file));
        wanted.extend(pictures.map(|file| fold(&file.path)));
    } else if !scan.art_sources.is_empty() {
        let maps = scan.files.par_iter().filter(|it| may_be_map(&it.path) && it.size <= MAX_TEXT);
        wanted.par_extend(maps.flat_map_iter(|map| art_of_map(vfs, map)));
    }

    let working_files = scan.left_out.iter().filter(|left| left.reason == WORKING_FILE);
    let mut paths = Vec::from_iter(working_files.map(|left| left.path.as_str()));
    paths.sort_unstable();
    let members = schema.game_file.iter().flat_map(|game_file| atlas::members(game_file, &paths));
    for path in members.flat_map(|members| members.into_keys()).map(|position| paths[position]) {
        match scan.art_sources.binary_search_by(|file| file.path.as_str().cmp(path)) {
            Ok(at) if !is_palette(vfs, &scan.art_sources[at]) => {
                wanted.insert(fold(path));
            }
            Err(_) if is_aseprite(path) => {}
            _ => findings.push(unread(path)),
        }
    }

    if !wanted.is_empty() {
        scan.add_art_sources(&wanted, findings);
    }
}

/// The folded paths of the Aseprite files that it links to.
fn art_of_map(vfs: &dyn Vfs, map: &ScannedFile) -> Vec<String> {
    let Ok(bytes) = vfs.read_up_to(&map.source, map.size) else { return Vec::new() };
    let text = Source::decode(&bytes).text;
    if !text.to_ascii_lowercase().contains(".ase") {
        return Vec::new();
    }

    let paths = linked_paths(&map.path, &text).into_iter();
    paths.filter(|path| is_aseprite(path)).map(|path| fold(&path)).collect()
}

/// Adobe's files of colours end in `.ase` too.
fn is_palette(vfs: &dyn Vfs, file: &ScannedFile) -> bool {
    vfs.read_up_to(&file.source, 4).is_ok_and(|head| head == b"ASEF")
}

fn unread(path: &str) -> Finding {
    let message = format!("`{path}` matches an atlas, and gets no frame: {WORKING_FILE}");
    let finding = NOT_IN_ATLAS.at(Place::file(path), message).severity(Severity::Note);
    finding.help("it does not ship either: if the game needs it, export it as PNG")
}
