//! Unpacks a zip into memory.

use std::io::{Cursor, Read};
use std::path::Path;

use modpacker_analysis::{MemoryVfs, Progress};
use modpacker_core::size;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::Result;
use crate::progress::Reporter;

pub(crate) fn unzip(
    zip: &[u8],
    folder: &Path,
    files: &mut MemoryVfs,
    max_bytes: u64,
    max_files: usize,
) -> Result<()> {
    let mut zip = ZipArchive::new(Cursor::new(zip)).map_err(unreadable)?;
    if zip.len() > max_files {
        return Err(too_large(&format!("has more than {max_files} files")));
    }
    let mut total = 0u64;
    for position in 0..zip.len() {
        total = total.saturating_add(zip.by_index_raw(position).map_err(unreadable)?.size());
    }
    if total > max_bytes {
        return Err(too_large(&format!("unpacks to more than {}", size(max_bytes))));
    }
    let (progress, mut bytes) = (Reporter::default(), Vec::new());
    progress.begin("Unpacking", total);
    for position in 0..zip.len() {
        let method = zip.by_index_raw(position).map_err(unreadable)?.compression();
        if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&method) {
            return Err(unsupported("it uses a rare kind of compression"));
        }
        let entry = zip.by_index(position).map_err(unreadable)?;
        // Some Windows programs write backslashes.
        let name = entry.name().map_err(unreadable)?.replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            return Err(format!("this zip has a path that leads out of its folder: `{name}`"));
        }
        if entry.is_symlink() {
            return Err(format!("`{name}` in this zip is a link: zip the file itself"));
        }
        if name.ends_with('/') {
            continue;
        }
        let stated = entry.size();
        bytes.clear();
        entry.take(stated + 1).read_to_end(&mut bytes).map_err(|error| unreadable(error.into()))?;
        if bytes.len() as u64 != stated {
            return Err(damaged(format!("`{name}` is not of the size that it states")));
        }
        files.insert(folder.join(name), &bytes);
        progress.advance(stated);
    }
    Ok(())
}

fn too_large(why: &str) -> String {
    format!(
        "this zip {why}, which is this page's limit: extract it, and use the `modpacker` program"
    )
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("this zip is damaged ({why}): download it or make it again")
}

fn unreadable(error: ZipError) -> String {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => damaged(error),
        _ => unsupported(error),
    }
}

fn unsupported(why: impl std::fmt::Display) -> String {
    format!("this page cannot read this zip ({why}): extract it, and drop the folder")
}
