//! What is never shipped, whatever the config says.

use std::path::Path;

use modpacker_core::Format;
use modpacker_format::internal;

use crate::vfs::Vfs;

pub const CONFIG: &str = "modpacker.toml";
/// The Workshop preview.
pub const ICON: &str = "steamicon.png";
pub const BASELINE: &str = "modpacker.baseline.json";

/// The file that marks a folder as holding our outputs.
pub const MARKER: &str = ".modpacker-output";
/// In a mod's folder, while `rename` or `--fix` changes its files.
pub const CHANGE_FOLDER: &str = ".modpacker-change";
pub const JOURNAL: &str = ".modpacker-change/journal.json";
/// Ties a bundle to its Workshop item. The game makes it once, and it cannot be made again.
pub const MODINFO: &str = "modinfo.dat";

const SYSTEM: [&str; 7] =
    ["@eadir", "thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"];
const BACKUPS: [&str; 8] = ["bak", "tmp", "swp", "swo", "orig", "rej", "old", "blend1"];
const ART_SOURCES: [&str; 14] = [
    "psd", "psb", "xcf", "kra", "aseprite", "ase", "pdn", "clip", "afphoto", "blend", "pyxel",
    "aup3", "flp", "mmpz",
];

pub(crate) const WORKING_FILE: &str = "it is an art program's working file";

/// Such a working file is still read, where an atlas or a map asks for it.
pub(crate) fn is_aseprite(path: &str) -> bool {
    Format::promised_by(path) == Some(Format::Aseprite)
}

/// Why a file or folder of this name is not shipped.
pub(crate) fn never_shipped(name: &str, is_folder: bool) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let extension = match name.rsplit_once('.') {
        Some((_, extension)) if !is_folder => extension,
        _ => "",
    };
    let autosave = name.starts_with("~$") || name.starts_with('#') && name.ends_with('#');
    Some(match name.as_str() {
        _ if name.starts_with('.') => "its name starts with a dot",
        MODINFO => "it belongs only in `steam_uploads`",
        CONFIG | BASELINE => "it is modpacker's own file",
        "steam_uploads" => "it holds bundles",
        name if SYSTEM.contains(&name) || is_zone_mark(name) => "the system made it",
        _ if extension == "env" => "an `.env` file holds passwords",
        _ if extension == "lnk" => "it is a Windows shortcut",
        _ if matches!(extension, "crdownload" | "part") => "it is an unfinished download",
        _ if name.ends_with('~') || autosave || BACKUPS.contains(&extension) => {
            "it is an editor's backup"
        }
        _ if ART_SOURCES.contains(&extension) => WORKING_FILE,
        _ => return None,
    })
}

/// Windows marks a download so. WSL shows the colon as a private character.
fn is_zone_mark(name: &str) -> bool {
    name.strip_suffix("zone.identifier").is_some_and(|rest| rest.ends_with([':', '\u{f03a}']))
}

/// The file that `path` stands in for, if it is what iCloud leaves of one that is not downloaded.
pub(crate) fn placeholder_for(path: &str) -> Option<String> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let real = name.strip_prefix('.')?.strip_suffix(".icloud")?;
    if real.is_empty() || never_shipped(real, false).is_some() {
        return None;
    }
    Some([folder, real].concat())
}

/// Why a folder is not shipped, by what it holds. `CACHEDIR.TAG` marks cargo's `target`.
pub(crate) fn by_mark(vfs: &dyn Vfs, folder: &Path) -> Option<&'static str> {
    let has = |mark| vfs.metadata(&folder.join(mark)).is_ok();
    if has(MARKER) || has("CACHEDIR.TAG") { Some("it holds a build's outputs") } else { None }
}

/// Whether a file is a pack, or the zip or manifest beside one, even outside a marked folder.
pub(crate) fn is_output(vfs: &dyn Vfs, file: &Path, name: &str) -> bool {
    let Some(stem) =
        [".pack", ".zip", ".manifest.json"].iter().find_map(|suffix| name.strip_suffix(suffix))
    else {
        return false;
    };
    is_pack(vfs, &file.with_file_name(format!("{stem}.pack")))
}

pub fn is_pack(vfs: &dyn Vfs, path: &Path) -> bool {
    vfs.is_file(path) && vfs.read_up_to(path, 8).is_ok_and(|head| internal::is_pack(&head))
}

/// Whether a folder could be a mod, or part of one.
pub fn is_mod_material(vfs: &dyn Vfs, folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    never_shipped(&name, true).or_else(|| by_mark(vfs, folder)).is_none()
}
