//! Which files may be maps of Tiled or LDtk, and so are not parsed here.

use modpacker_core::{Context, has_extension};

/// A file with one of these is meant as a map, unless it is a translation memory.
pub(crate) const CERTAIN_MAPS: &str = "tmx tmj tsj tj ldtk ldtkl";

/// Whether it has one of the extensions of Tiled or LDtk.
pub fn is_map_file(path: &str) -> bool {
    has_extension(path, "tmx tmj tsx tsj tx tj world ldtk ldtkl")
}

/// Such a file holds the classes of Tiled's objects, with their defaults.
pub(crate) fn is_tiled_project(path: &str) -> bool {
    has_extension(path, "tiled-project")
}

pub(crate) fn reads_maps(context: &Context, table: &str) -> bool {
    context.schema.tables[table].source.as_ref().is_some_and(|source| source.reads_maps)
}

/// A quick look that spares most other files from being parsed.
pub(crate) fn looks_like_map(path: &str, text: &str) -> bool {
    let has = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    match text.trim_start().bytes().next() {
        _ if is_tiled_project(path) => true,
        _ if has_extension(path, CERTAIN_MAPS) => !has("<tmx"),
        Some(b'<') => has("<template") || has("tilewidth") && (has("<map") || has("<tileset")),
        Some(b'{') if has_extension(path, "world") => has("\"fileName\"") || has("\"regexp\""),
        Some(b'{') => {
            has("\"tilewidth\"")
                || has("\"jsonVersion\"")
                || has("\"template\"") && has("\"object\"")
        }
        _ => false,
    }
}
