//! Writes patches between releases on the disk.

use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::Path;

use modpacker_analysis::{Doing, Error};
use modpacker_format::internal::{PATCH_MAGIC, Side, write_folder_patch, write_pack_patch};

use crate::manifests::open_pack;
use crate::releases::Opened;
use crate::signing::SecretKey;
use crate::sources::write_own;

/// `is_for_pack` makes it a patch for the pack, and not for the installed folder.
pub fn write_patch(
    old: &Opened,
    new: &Opened,
    is_for_pack: bool,
    out: &Path,
    key: Option<&SecretKey>,
) -> Result<(), Error> {
    let [before, after] = [old, new].map(|side| &side.release.manifest);
    if before.game != after.game {
        return Err(Error::Input(format!(
            "the two are for different games, `{}` and `{}`",
            before.game, after.game
        )));
    }
    let mut head = Vec::new();
    if File::open(out)
        .and_then(|file| file.take(8).read_to_end(&mut head))
        .is_ok_and(|count| count > 0)
        && head != PATCH_MAGIC
    {
        return Err(Error::Usage(format!(
            "`{}` exists, and is not a patch: name another",
            out.display()
        )));
    }
    let whole = std::path::absolute(out).doing("write", out)?;
    let folder = whole.parent().unwrap_or(out);
    std::fs::create_dir_all(folder).doing("create the folder for", out)?;
    let staged = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))
        .doing("write", out)?;
    if is_for_pack {
        let packs = old.pack().zip(new.pack());
        let (old, new) = packs.ok_or_else(|| {
            Error::Usage("a patch for a pack is made of two packs: name those".into())
        })?;
        write_pack_patch(
            &mut open_pack(old)?,
            &mut open_pack(new)?,
            BufWriter::new(staged.as_file()),
        )
        .map_err(|error| failure(out, error))?;
    } else if new.has_files() {
        write_for_folder(old, new, staged.as_file(), out)?;
    } else {
        return Err(Error::Usage(
            "a manifest has no files: name the new release's pack, or its folder".into(),
        ));
    }
    let signature = key.map(|key| key.sign(staged.path(), out)).transpose()?;
    staged.persist(out).map_err(std::io::Error::from).doing("write", out)?;
    let beside = modpacker_format::PublicKey::signature_of(out);
    signature.map_or(Ok(()), |text| {
        write_own(&beside, text.as_bytes(), "signature", |old| {
            old.starts_with(b"untrusted comment:")
        })
    })
}

/// `name` is what errors call `file`.
pub(crate) fn write_for_folder(
    old: &Opened,
    new: &Opened,
    file: &File,
    name: &Path,
) -> Result<(), Error> {
    let (open_old, open_new) = (old.streams()?, new.streams()?);
    let old = Side { manifest: &old.release.manifest, open: &open_old };
    let new = Side { manifest: &new.release.manifest, open: &open_new };
    write_folder_patch(&old, &new, BufWriter::new(file)).map_err(|error| failure(name, error))
}

fn failure(path: &Path, error: modpacker_format::Error) -> Error {
    match error {
        modpacker_format::Error::Io(cause) => {
            Error::Io { action: "write", path: path.into(), cause }
        }
        other => Error::Input(format!(
            "cannot make `{}` of a release that has changed: {other}",
            path.display()
        )),
    }
}
