//! Writes patches between releases on the disk, and fits one to an installed mod.

use std::fs::{self, File};
use std::io::{BufWriter, Read};
use std::path::Path;

use modpacker_analysis::layout::Placement;
use modpacker_analysis::{Error, IoContext};
use modpacker_format::internal::{
    FolderLock, PATCH_MAGIC, Side, write_folder_patch, write_pack_patch,
};
use modpacker_format::{ModPath, Patch, PublicKey};

use crate::files;
use crate::listing::hash_file;
use crate::manifests::open_pack;
use crate::releases::OpenRelease;
use crate::signing::SecretKey;

/// What a patch updates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatchTarget {
    Folder,
    Pack,
}

impl PatchTarget {
    /// A folder's patch would lack the records whose files do not ship, unless they ship as JSON.
    pub fn for_release(new: &OpenRelease) -> Self {
        let ships_json =
            new.release.game.as_ref().is_some_and(|it| it.schema().json_folder().is_some());
        if new.has_unshipped_sources() && !ships_json { Self::Pack } else { Self::Folder }
    }
}

/// Any signature beside `out` that does not fit the new patch goes.
pub fn write_patch(
    old: &OpenRelease,
    new: &OpenRelease,
    target: PatchTarget,
    out: &Path,
    key: Option<&SecretKey>,
) -> Result<(), Error> {
    let [before, after] = [old, new].map(|side| &side.release.manifest);
    if before.game != after.game {
        if let Some(why) = modpacker_diff::why_only_files(&old.release, &new.release) {
            return Err(Error::Input(format!("{why}: give the release's pack")));
        }
        return Err(Error::Input(format!(
            "the two are for different games, `{}` and `{}`",
            before.game, after.game
        )));
    }

    let whole = std::path::absolute(out).context("write", out)?;
    let folder = whole.parent().unwrap_or(out);
    fs::create_dir_all(folder).context("create the folder for", out)?;
    let _lock = FolderLock::wait(folder).context("write", out)?;
    let signature_file = PublicKey::signature_of(out);
    check_kind(out, &PATCH_MAGIC, "patch")?;
    check_kind(&signature_file, b"untrusted comment:", "signature")?;

    let staged = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))
        .context("write", out)?;
    match target {
        PatchTarget::Pack => {
            write_for_pack(pack_of(old, new)?, pack_of(new, new)?, staged.as_file(), out)?
        }
        PatchTarget::Folder => write_for_folder(old, new, staged.as_file(), out)?,
    }
    let signature = key.map(|key| key.sign(staged.path(), out)).transpose()?;

    let is_same = hash_file(out).ok() == Some(hash_file(staged.path())?);
    if !is_same && signature_file.exists() {
        fs::remove_file(&signature_file).context("remove", &signature_file)?;
    }
    staged.persist(out).map_err(std::io::Error::from).context("write", out)?;
    match signature {
        Some(text) => files::replace(&signature_file, text.as_bytes()),
        None => Ok(()),
    }
}

/// Refuses a file at `path` that has content, and does not start with `magic`.
fn check_kind(path: &Path, magic: &[u8], noun: &str) -> Result<(), Error> {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|it| it.take(magic.len() as u64).read_to_end(&mut head));
    if read.is_ok() && !head.is_empty() && head != magic {
        let path = path.display();
        return Err(Error::Usage(format!("`{path}` exists, and is not a {noun}: name another")));
    }
    Ok(())
}

/// The pack of `side`, for a patch that leads to `new`.
pub(crate) fn pack_of<'a>(side: &'a OpenRelease, new: &OpenRelease) -> Result<&'a Path, Error> {
    if let Some(pack) = side.pack() {
        return Ok(pack);
    }

    let why = match PatchTarget::for_release(new) {
        PatchTarget::Pack => "this release has records that only its pack holds, so its patch",
        PatchTarget::Folder => "a patch for a pack",
    };
    Err(Error::Usage(format!(
        "{why} is made of two packs: name a `.pack`, and not a folder, a zip or a manifest"
    )))
}

/// `name` is what errors call `file`.
pub(crate) fn write_for_pack(
    old: &Path,
    new: &Path,
    file: &File,
    name: &Path,
) -> Result<(), Error> {
    write_pack_patch(&mut open_pack(old)?, &mut open_pack(new)?, BufWriter::new(file))
        .map_err(|error| failure(name, error))
}

/// The same for an installed folder.
pub(crate) fn write_for_folder(
    old: &OpenRelease,
    new: &OpenRelease,
    file: &File,
    name: &Path,
) -> Result<(), Error> {
    if !new.has_files() {
        return Err(Error::Usage(
            "a manifest has no files: name the new release's pack, or its folder".into(),
        ));
    }

    let (open_old, open_new) = (old.streams()?, new.streams()?);
    let old = Side { manifest: &old.release.manifest, open: &open_old };
    let new = Side { manifest: &new.release.manifest, open: &open_new };
    write_folder_patch(&old, &new, BufWriter::new(file)).map_err(|error| failure(name, error))
}

/// Leads `patch` to where the mod's files are in `target`, which may be the game's folder.
pub fn fit_patch(patch: &mut Patch, target: &Path) -> Result<Placement, Error> {
    let name = patch.name().to_owned();
    let mut paths = patch.paths_mut();
    let in_mod = Vec::from_iter(paths.iter().map(|path| path.as_str()));
    let placement = Placement::in_folder(&name, &in_mod, |path| target.join(path).is_file());

    for path in &mut paths {
        **path = ModPath::new(placement.place(path))
            .map_err(|why| Error::Input(format!("the patch's mod has an unfit name: {why}")))?;
    }
    Ok(placement)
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
