//! Writes a file outside the output folder: whole, or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::{Error, IoContext};
use tempfile::TempPath;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Readers {
    Usual,
    #[cfg_attr(not(feature = "signing"), expect(dead_code, reason = "it is for secret keys"))]
    OwnerOnly,
}

pub(crate) struct NewFile {
    pub path: PathBuf,
    pub text: String,
    pub readers: Readers,
}

/// Makes all of `files`, or none. It replaces nothing.
pub(crate) fn create_all(files: &[NewFile]) -> Result<(), Error> {
    let mut staged = Vec::new();
    for NewFile { path, text, readers } in files {
        staged.push(stage(path, text.as_bytes(), *readers).context("write", path)?);
    }

    for (count, (file, staged)) in files.iter().zip(staged).enumerate() {
        if let Err(failed) = staged.persist_noclobber(&file.path) {
            for made in &files[..count] {
                let _ = fs::remove_file(&made.path);
            }
            return Err(failed.error).context("write", &file.path);
        }
    }
    Ok(())
}

/// Gives `path` the content `bytes`. A file that is there keeps its permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let replace = || {
        let permissions = writable_permissions(path)?;
        let staged = stage(path, bytes, Readers::Usual)?;
        if let Some(permissions) = permissions {
            fs::set_permissions(&staged, permissions)?;
        }
        Ok(staged.persist(path)?)
    };
    replace().context("write", path)
}

/// `None` where there is no such file. A rename would replace one that is read-only, so that is refused here.
pub(crate) fn writable_permissions(path: &Path) -> io::Result<Option<Permissions>> {
    match path.metadata() {
        Ok(file) if file.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(file) => Ok(Some(file.permissions())),
        Err(_) => Ok(None),
    }
}

/// What stands at `path`, which the user has named for an output. `None` for nothing, or an empty file.
pub(crate) fn existing(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Ok(bytes) if bytes.is_empty() => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).context("read", path),
    }
}

/// Refuses to replace the file at `path`, which is not our `noun`.
pub(crate) fn not_ours(path: &Path, noun: &str) -> Error {
    Error::Usage(format!(
        "`{}` exists, and is not the {noun} that modpacker writes: name another",
        path.display()
    ))
}

/// A hidden file beside `path`, with the content `bytes`.
fn stage(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<TempPath> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;

    let mut staged = match readers {
        Readers::Usual => {
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?
        }
        Readers::OwnerOnly => tempfile::NamedTempFile::new_in(folder)?,
    };
    staged.write_all(bytes)?;
    // Unlike an output, it may not be possible to make again after a power cut.
    staged.as_file().sync_all()?;
    Ok(staged.into_temp_path())
}
