//! Unpacks a zip into memory.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{Read, SeekFrom};
use std::path::Path;

use modpacker_core::{CodePage, code_page, shown, size};
use modpacker_format::internal::parent_folders;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::layout::placement::{folder_in_comment, is_shared};
use crate::{MemoryVfs, Progress, Reader, Summary};

/// Starts the comment of a zip that holds only the files which changed since another release.
pub const UPDATE_COMMENT: &str = "This updates ";

/// Text and bitmaps shrink far less. A small zip does no harm however much it grows.
const MAX_RATIO: u64 = 200;
const HARMLESS_BYTES: u64 = 100_000_000;
/// No system can extract a longer path.
const MAX_PATH: usize = 4096;

#[derive(Clone, Copy)]
pub struct Limits {
    pub bytes: u64,
    pub files: usize,
    /// What to do with a zip that is past one.
    pub advice: &'static str,
}

/// How to read the names in a zip, which each system writes in its own way.
#[derive(Clone, Copy, Default)]
pub struct Names {
    /// For those that are not UTF-8. Without it, they are read as Western European.
    page: Option<CodePage>,
    /// macOS splits each accent from its letter, and this joins them again.
    composes: bool,
}

impl Names {
    /// For a zip of another release of this mod.
    pub fn like(summary: &Summary) -> Self {
        // Windows writes a zip's names in the code page of DOS.
        let page = match summary.config.encoding {
            Some(page) if page.name() == "windows-1251" => code_page("ibm866"),
            Some(page) if !page.is_single_byte() => Some(page),
            _ => None,
        };
        Self { page, composes: summary.files.iter().all(|file| is_nfc(&file.path)) }
    }

    /// `usual` is what the zip format makes of `raw`.
    fn read(self, raw: &[u8], usual: &str) -> String {
        let name = match self.page {
            Some(page) if std::str::from_utf8(raw).is_err() => page.decode(raw).0,
            _ => usual.into(),
        };

        // Some Windows programs write backslashes.
        let name = name.replace('\\', "/");
        if self.composes { name.nfc().collect() } else { name }
    }
}

/// A file in the zip, as its index describes it.
struct Entry {
    position: usize,
    path: String,
    size: u64,
}

/// Adds what `zip` holds to `files`, as `folder`. The error is a message for the user.
pub fn unzip(
    zip: &mut dyn Reader,
    folder: &Path,
    files: &mut MemoryVfs,
    (limits, names): (Limits, Names),
    progress: &dyn Progress,
) -> Result<(), String> {
    let zipped_size = zip.seek(SeekFrom::End(0)).map_err(damaged)?;
    let mut zip = ZipArchive::new(zip).map_err(unreadable)?;
    if zip.comment().starts_with(UPDATE_COMMENT.as_bytes()) {
        return Err("this zip is an update, with only the files that changed: \
                    give the zip of the whole release"
            .into());
    }

    let too_large = |why: String| format!("this zip {why}, which is the limit: {}", limits.advice);
    if zip.len() > limits.files {
        return Err(too_large(format!("has more than {} files", limits.files)));
    }

    let entries = entries(&zip, names)?;
    let total = entries.iter().map(|entry| entry.size).fold(0, u64::saturating_add);
    if total > limits.bytes {
        return Err(too_large(format!("unpacks to more than {}", size(limits.bytes))));
    }
    if total > HARMLESS_BYTES && total / MAX_RATIO > zipped_size {
        return Err(too_large(format!("unpacks to more than {MAX_RATIO} times its size")));
    }
    // The same bytes could be unpacked again and again, and give nothing each time.
    if zip.has_overlapping_files().map_err(unreadable)? {
        return Err(damaged("two of its files overlap"));
    }

    progress.begin("Unpacking", total);
    let mut bytes = Vec::new();
    for Entry { position, path, size } in entries {
        let entry = zip.by_index(position).map_err(unreadable)?;
        bytes.clear();
        let read = entry.take(size + 1).read_to_end(&mut bytes);
        read.map_err(|error| damaged(format!("`{}`: {error}", shown(&path))))?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("`{}` is not of the size that it states", shown(&path))));
        }

        files.insert(folder.join(path), &bytes);
        progress.advance(size);
    }
    Ok(())
}

/// Its files, unless the index shows that one cannot be read, or must not be.
fn entries(zip: &ZipArchive<&mut dyn Reader>, names: Names) -> Result<Vec<Entry>, String> {
    if zip.has_duplicate_names() {
        return Err(damaged("two of its files have the same path"));
    }

    let own_folder = folder_in_comment(zip.comment());
    let mut entries = Vec::new();
    for position in 0..zip.len() {
        let entry = zip.by_index_data(position).map_err(unreadable)?;
        let name = names.read(entry.name_raw(), &entry.name().map_err(unreadable)?);
        let Some(mut path) = path_within(&name) else {
            let name = shown(&name);
            return Err(format!("this zip has a path that leads out of its folder: `{name}`"));
        };
        if path.is_empty() || name.ends_with('/') {
            continue;
        }

        if path.len() > MAX_PATH {
            return Err(damaged(format!("a path is longer than {MAX_PATH} bytes")));
        }
        if entry.is_symlink() {
            return Err(format!("`{}` in this zip is a link: zip the file itself", shown(&name)));
        }
        if entry.encrypted() {
            return Err(unsupported("it has a password"));
        }
        if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&entry.compression())
        {
            return Err(unsupported("it uses a rare kind of compression"));
        }

        // A zip that goes over the game has its mod in two places, which are one again here.
        if let Some(folder) = &own_folder
            && is_shared(&path)
        {
            path = format!("{folder}/{path}");
        }
        entries.push(Entry { position, path, size: entry.size() });
    }

    match used_twice(&entries) {
        Some(path) => Err(damaged(format!("it has `{}` twice", shown(path)))),
        None => Ok(entries),
    }
}

/// `name` without `.` and empty parts. `None` if it leads elsewhere, on any system.
fn path_within(name: &str) -> Option<String> {
    let parts = Vec::from_iter(name.split('/').filter(|part| !matches!(*part, "" | ".")));
    let has_drive = parts.first().is_some_and(|first| first.as_bytes().get(1) == Some(&b':'));
    let is_absolute = name.starts_with('/') && !parts.is_empty();
    if is_absolute || has_drive || parts.contains(&"..") { None } else { Some(parts.join("/")) }
}

/// A path of two files, or of a file and a folder.
fn used_twice(entries: &[Entry]) -> Option<&str> {
    let mut files = HashSet::new();
    let paths = entries.iter().map(|entry| entry.path.as_str());
    if let Some(twice) = paths.clone().find(|path| !files.insert(*path)) {
        return Some(twice);
    }

    paths.flat_map(parent_folders).find(|folder| files.contains(folder))
}

fn damaged(why: impl Display) -> String {
    format!("this zip is damaged ({why}): download it or make it again")
}

fn unreadable(error: ZipError) -> String {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => damaged(error),
        _ => unsupported(error),
    }
}

fn unsupported(why: impl Display) -> String {
    format!("modpacker cannot read this zip ({why}): extract it, and give the folder instead")
}
