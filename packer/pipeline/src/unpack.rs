//! Gives back the files in a pack or a zip.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use modpacker_analysis::junk::MODINFO;
use modpacker_analysis::{Error, IoContext, Silent};
use modpacker_core::{Registry, fold};
use modpacker_format::Manifest;
use modpacker_format::internal::{FolderLock, make_executable};

use crate::disk::is_in_zip;
use crate::listing::hash_file;
use crate::manifests::open_pack;
use crate::releases::open_zip;

/// Writes nothing unless the whole release is sound and every file can be written. With `force`, a
/// file that differs is replaced.
pub fn unpack(path: &Path, out: &Path, force: bool, games: &Registry) -> Result<Manifest, Error> {
    if is_in_zip(path) {
        let zip = open_zip(path, games, &Silent)?;
        let (manifest, open) = (&zip.release.manifest, zip.streams()?);
        let copy = |name: &str, to: &mut BufWriter<File>| {
            let mut file = open(name)?.expect("a zip has the files that it lists");
            io::copy(&mut file, to)?;
            Ok(())
        };
        write_files(path, manifest, copy, out, force)?;
        return Ok(manifest.clone());
    }

    let mut pack = open_pack(path)?;
    pack.verify().map_err(|error| Error::reading(path, error))?;
    let manifest = pack.manifest();
    write_files(path, &manifest, |name, to| pack.copy_file(name, to).map(drop), out, force)?;
    Ok(manifest)
}

/// `copy` writes out one file of the release at `path`.
fn write_files(
    path: &Path,
    manifest: &Manifest,
    mut copy: impl FnMut(&str, &mut BufWriter<File>) -> Result<(), modpacker_format::Error>,
    out: &Path,
    force: bool,
) -> Result<(), Error> {
    if let Some(odd) = not_ours(manifest) {
        return Err(Error::Input(format!(
            "will not unpack `{}`: modpacker never ships its `{odd}`",
            path.display()
        )));
    }

    fs::create_dir_all(out).context("create the folder", out)?;
    let _lock = FolderLock::wait(out).context("write to", out)?;
    let mut wanted = Vec::new();
    for (name, file) in &manifest.files {
        let target = out.join(name.as_str());
        let mut folders = name.match_indices('/').map(|(end, _)| out.join(&name[..end]));
        // A link could lead out of the folder.
        if let Some(obstacle) =
            folders.find(|folder| folder.symlink_metadata().is_ok_and(|it| !it.is_dir()))
        {
            return Err(Error::Usage(format!(
                "`{}` is in the way: it is a file or a link",
                obstacle.display()
            )));
        }
        match target.symlink_metadata() {
            Ok(existing) if existing.is_file() && hash_file(&target)? == file.blake3 => {}
            Ok(existing) if existing.is_dir() => {
                return Err(Error::Usage(format!(
                    "`{}` is in the way: it is a folder",
                    target.display()
                )));
            }
            Ok(_) if !force => {
                return Err(Error::Usage(format!(
                    "`{}` exists and differs: `--force` replaces it",
                    target.display()
                )));
            }
            _ => wanted.push((name, target)),
        }
    }

    let stage =
        tempfile::Builder::new().prefix(".unpacking").tempdir_in(out).context("write to", out)?;
    let staged = stage.path().join("file");
    for (name, target) in wanted {
        let mut file = BufWriter::new(File::create(&staged).context("write", &target)?);
        copy(name, &mut file).map_err(|error| match error {
            modpacker_format::Error::Io(cause) => {
                Error::Io { action: "write", path: target.clone(), cause }
            }
            other => Error::reading(path, other),
        })?;
        file.flush().context("write", &target)?;
        drop(file);
        fs::create_dir_all(target.parent().unwrap_or(out))
            .and_then(|()| fs::rename(&staged, &target))
            .context("write", &target)?;
    }

    for (name, _) in manifest.files.iter().filter(|(_, file)| file.executable) {
        let target = out.join(name.as_str());
        make_executable(&target).context("write", &target)?;
    }
    Ok(())
}

/// A path that no build of ours would have put into a pack, and that could do harm: it collides
/// with another, or is a `modinfo.dat`, or is hidden, as `.git/hooks` is.
fn not_ours(manifest: &Manifest) -> Option<&str> {
    let mut seen = HashSet::new();
    let twice = manifest.files.keys().find(|path| !seen.insert(fold(path)));
    let odd = manifest.files.keys().find(|path| {
        let path = fold(path);
        path.split('/').any(|name| name == MODINFO || name.starts_with('.'))
            || path.match_indices('/').any(|(end, _)| seen.contains(&path[..end]))
    });
    twice.or(odd).map(|path| path.as_str())
}
