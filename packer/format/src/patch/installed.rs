//! What stands in an installed folder. No link is ever followed.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Hash;
use crate::path::parent_folders;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathState {
    Nothing,
    File(Hash),
    Folder,
    /// At the path, or on the way there.
    Link,
}

impl PathState {
    /// Says that this stands at `path`, where something else should.
    pub(super) fn describe(self, path: &str) -> String {
        let why = match self {
            Self::Nothing => "is missing",
            Self::File(_) => "differs",
            Self::Folder => "is in the way",
            Self::Link => "is a link, or is inside a linked folder",
        };
        format!("`{path}` {why}")
    }
}

pub(super) fn state_of(root: &Path, path: &str) -> io::Result<PathState> {
    for part in parent_folders(path).chain([path]) {
        let kind = match root.join(part).symlink_metadata() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(PathState::Nothing);
            }
            metadata => metadata?.file_type(),
        };
        if !kind.is_dir() && !kind.is_file() {
            return Ok(PathState::Link);
        }
        if part == path && kind.is_file() {
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(File::open(root.join(path))?)?;
            return Ok(PathState::File(Hash::so_far(&hasher)));
        }
    }
    Ok(PathState::Folder)
}

/// Whether `path` exists in this very letter case, which Windows does not otherwise tell.
pub(super) fn exists_in_exact_case(root: &Path, path: &str) -> bool {
    parent_folders(path).chain([path]).all(|part| {
        let (parent, name) = part.rsplit_once('/').unwrap_or(("", part));
        root.join(parent)
            .read_dir()
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() == name))
    })
}

/// The path of all that is not a folder, at any depth below `folder`, which is empty for the root.
pub(super) fn files_below(root: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in root.join(&folder).read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
            if entry.file_type()?.is_dir() {
                pending.push(path);
            } else {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// No release has a hidden file or the game's `modinfo.dat`.
pub(super) fn may_ship(path: &str) -> bool {
    path.split('/').all(|name| !name.starts_with('.') && !name.eq_ignore_ascii_case("modinfo.dat"))
}

/// The files in `root` that a release could have, and that are not among `paths`. Sorted.
pub(super) fn other_files<'a>(
    root: &Path,
    paths: impl Iterator<Item = &'a str>,
) -> io::Result<Vec<String>> {
    // On Windows, a file of the release may stand in a folder that is spelt in another case.
    let paths: HashSet<_> = paths.map(str::to_lowercase).collect();

    let mut files = files_below(root, "")?;
    files.retain(|file| may_ship(file) && !paths.contains(&file.to_lowercase()));
    files.sort();
    Ok(files)
}
