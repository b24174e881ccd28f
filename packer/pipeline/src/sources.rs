//! Changes a modder's own files: all of them, or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::junk::BASELINE;
use modpacker_analysis::{Doing, Edited, Error, baseline_json};
use tempfile::TempPath;

use crate::checked::Checked;
use crate::observer::Observer;

/// Writes the `edited` files, and then moves the file that is `moved`. The new content and a copy
/// of the old are staged first, so that a step that fails can be taken back on a full disk too.
pub fn write_sources(
    edited: &[Edited],
    moved: Option<&(PathBuf, PathBuf)>,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let mut staged = Vec::new();
    for Edited { source, before, after, .. } in edited {
        if fs::read(source).doing("read", source)? != *before {
            return Err(Error::Changed(source.clone()));
        }
        staged.push((source, stage(source, after)?, stage(source, before)?));
    }
    let mut done = Vec::new();
    let result = staged.into_iter().try_for_each(|(source, new, old)| {
        observer
            .before_write(source)
            .and_then(|()| Ok(new.persist(source)?))
            .doing("write", source)?;
        done.push((source, old));
        Ok(())
    });
    let result = result.and_then(|()| {
        let Some((from, to)) = moved else { return Ok(()) };
        let folder =
            observer.before_write(to).and_then(|()| fs::create_dir_all(to.parent().unwrap_or(to)));
        folder.and_then(|()| fs::rename(from, to)).doing("move", from)
    });
    if result.is_err() {
        for (source, old) in done {
            // If even that fails, the copy stays beside the file.
            if let Err(failed) = old.persist(source) {
                let _ = failed.path.keep();
            }
        }
    }
    result
}

/// Records the warnings and notes of `checked`, which was checked without a baseline. Gives the file.
pub fn write_baseline(checked: &Checked) -> Result<PathBuf, Error> {
    let file = checked.summary.root.join(BASELINE);
    let staged = stage(&file, baseline_json(&checked.verdict).as_bytes())?;
    staged.persist(&file).map_err(io::Error::from).doing("write", &file)?;
    Ok(checked.summary.folder.join(BASELINE))
}

/// Writes an LCOV listing. A file that is in its place and is no such listing stays.
pub fn write_listing(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_own(file, bytes, "LCOV file", |old| old.starts_with(b"SF:") || old.starts_with(b"TN:"))
}

/// Writes a file that the user has named, unless one stands there that `is_ours` does not know as such a `noun`.
pub(crate) fn write_own(
    file: &Path,
    bytes: &[u8],
    noun: &str,
    is_ours: impl Fn(&[u8]) -> bool,
) -> Result<(), Error> {
    if std::fs::read(file).is_ok_and(|old| !old.is_empty() && !is_ours(&old)) {
        return Err(Error::Usage(format!(
            "`{}` exists, and is not the {noun} that modpacker writes: name another",
            file.display()
        )));
    }
    let file = &std::path::absolute(file).doing("write", file)?;
    fs::create_dir_all(file.parent().unwrap_or(file)).doing("create the folder for", file)?;
    stage(file, bytes)?.persist(file).map(drop).map_err(io::Error::from).doing("write", file)
}

/// A hidden file beside `path`, with its permissions and the content `bytes`.
fn stage(path: &Path, bytes: &[u8]) -> Result<TempPath, Error> {
    let stage = || {
        let permissions = path.metadata().ok().map(|file| file.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut staged = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
        staged.write_all(bytes)?;
        if let Some(permissions) = permissions {
            staged.as_file().set_permissions(permissions)?;
        }
        // Unlike an output, a source cannot be rebuilt after a power cut.
        staged.as_file().sync_all()?;
        Ok(staged.into_temp_path())
    };
    stage().doing("write", path)
}
