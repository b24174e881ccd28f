//! Patches: what turns one release into another, for an installed folder or for a pack.

mod delta;
mod folder;
mod installed;
mod layout;
mod pack;
mod untouched;
#[cfg(feature = "internal")]
mod write;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;

use self::layout::{FORMAT, Index, MAGIC, MAX_INDEX, MAX_TOTAL, NewFile, TRAILER, Target};
#[cfg(feature = "internal")]
pub use self::write::{OpenFile, PATCH_MAGIC, Side, write_folder_patch, write_pack_patch};
use crate::cbor::Cbor;
use crate::layout::HEADER;
use crate::pack::read_at;
use crate::{Error, Hash, ModPath};

/// An open patch, which is known to be whole.
///
/// ```no_run
/// let mut patch = modpacker_format::Patch::open("Bog-1.2.0.patch")?;
/// patch.apply("mods/Bog")?;
/// # Ok::<(), modpacker_format::Error>(())
/// ```
#[derive(Debug)]
pub struct Patch<R = File> {
    reader: R,
    index: Index,
}

/// What [`Patch::apply`] has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// The patch's changes were made.
    Updated,
    /// The target had them already.
    UpToDate,
}

/// What [`Patch::apply_anyway`] has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatchOutcome {
    /// Whether anything changed.
    pub applied: Applied,
    /// Each file that is still not as the new release has it, and how.
    pub differences: Vec<String>,
}

/// What to do where a file differs that the patch does not change.
#[derive(Clone, Copy, PartialEq)]
enum IfEdited {
    Refuse,
    GoOn,
}

/// Is called before each change to the disk, and may fail in its place.
type Hook<'a> = &'a dyn Fn(&Path) -> io::Result<()>;

impl Patch {
    /// Opens the patch at `path`, and checks every byte of it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(File::open(path)?)
    }

    /// The same for a patch that must be signed with `key`.
    #[cfg(feature = "signatures")]
    pub fn open_signed(path: impl AsRef<Path>, key: &crate::PublicKey) -> Result<Self, Error> {
        let file = File::open(&path)?;
        key.check(&crate::files::Disk, path.as_ref(), &file)?;
        Self::new(file)
    }
}

impl<R: Read + Seek> Patch<R> {
    /// Opens the patch that fills `reader`, and checks every byte of it.
    pub fn new(mut reader: R) -> Result<Self, Error> {
        let damaged = |why: &str| Error::Damaged(why.into());
        let length = reader.seek(SeekFrom::End(0))?;
        let header = read_at(&mut reader, 0, HEADER.min(length))?;
        let format = header.strip_prefix(&MAGIC).ok_or(Error::WrongKind("patch"))?;
        let cut = || damaged("it is cut short, or was altered");
        let format = u32::from_le_bytes(format.try_into().map_err(|_| cut())?);
        if format > FORMAT {
            return Err(Error::Refused(format!(
                "it is a patch of format {format}, but this version reads up to format {FORMAT}: update modpacker"
            )));
        }

        let index_end = length.checked_sub(TRAILER).ok_or_else(cut)?;
        let trailer = read_at(&mut reader, index_end, TRAILER)?;
        let (index_size, hash) = trailer.split_first_chunk().ok_or_else(cut)?;
        reader.rewind()?;
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(reader.by_ref().take(index_end + 8))?;
        if format == 0 || Hash::so_far(&hasher).as_bytes() != hash {
            return Err(cut());
        }
        let index_start = index_end.checked_sub(u64::from_le_bytes(*index_size)).ok_or_else(cut)?;

        reader.seek(SeekFrom::Start(index_start))?;
        let (mut bytes, stored) = (Vec::new(), reader.by_ref().take(index_end - index_start));
        let inflated = flate2::read::DeflateDecoder::new(stored)
            .take(MAX_INDEX as u64)
            .read_to_end(&mut bytes);
        let index = inflated.ok().and_then(|_| Index::deserialize(&mut Cbor::new(&bytes)).ok());
        let index = index.ok_or_else(|| damaged("its index cannot be read"))?;

        let deltas = index.deltas();
        if deltas.iter().map(|delta| delta.0).fold(0, u64::saturating_add) > MAX_TOTAL {
            return Err(Error::Damaged(format!(
                "it claims to make more than {} GB",
                MAX_TOTAL >> 30
            )));
        }
        let is_sound = match &index.target {
            Target::Folder(changes) => {
                folder::is_sound(changes) && changes.untouched.is_some() == (format > 1)
            }
            Target::Pack(changes) => changes.index.0 <= pack::MAX_PACK_INDEX,
        };
        if !is_sound || !deltas.iter().all(|delta| delta.is_sound(index_start)) {
            return Err(damaged("its index does not fit its contents"));
        }
        Ok(Self { reader, index })
    }

    /// The mod's name.
    pub fn name(&self) -> &str {
        &self.index.name
    }

    /// The version, if it has one, and the hash of the release that it updates.
    pub fn old_release(&self) -> (Option<&str>, Hash) {
        (self.index.from.version.as_deref(), self.index.from.hash)
    }

    /// The same for the release that it gives.
    pub fn new_release(&self) -> (Option<&str>, Hash) {
        (self.index.to.version.as_deref(), self.index.to.hash)
    }

    /// Whether success shows that every file of the target is the new release's. A patch of format 1
    /// for a folder checks only the files that it changes, and a sample of the others.
    pub fn checks_every_file(&self) -> bool {
        match &self.index.target {
            Target::Folder(changes) => changes.untouched.is_some(),
            Target::Pack(_) => true,
        }
    }

    /// Updates the folder, or the pack, at `target`. If another run is doing that, it waits.
    ///
    /// It checks everything first: after [`Error::Conflict`], nothing has changed. After any other
    /// error, or a crash, no file is torn, and another call completes the update.
    pub fn apply(&mut self, target: impl AsRef<Path>) -> Result<Applied, Error> {
        self.apply_with_hook(target.as_ref(), &|_| Ok(()))
    }

    /// The same, but a file that the patch neither changes nor reads may differ. It stays as it is.
    pub fn apply_anyway(&mut self, target: impl AsRef<Path>) -> Result<PatchOutcome, Error> {
        self.update(target.as_ref(), IfEdited::GoOn, &|_| Ok(()))
    }

    #[doc(hidden)]
    pub fn apply_with_hook(&mut self, target: &Path, hook: Hook) -> Result<Applied, Error> {
        Ok(self.update(target, IfEdited::Refuse, hook)?.applied)
    }

    /// The files in an updated folder that are no part of the new release: a player's own, or what
    /// an older release has left. There are none to tell unless it [checks every file](Self::checks_every_file).
    pub fn other_files(&self, target: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        match &self.index.target {
            Target::Folder(changes) if self.checks_every_file() => {
                Ok(installed::other_files(target.as_ref(), changes.new_paths())?)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Each path in a folder that it reads or writes, for a caller that has the files elsewhere.
    #[doc(hidden)]
    pub fn paths_mut(&mut self) -> Vec<&mut ModPath> {
        let Target::Folder(changes) = &mut self.index.target else { return Vec::new() };
        let mut paths = Vec::from_iter(&mut changes.executables);
        paths.extend(changes.witnesses.iter_mut().map(|(path, _)| path));
        paths.extend(changes.untouched.iter_mut().flat_map(|it| &mut it.paths));
        for change in &mut changes.files {
            paths.push(&mut change.path);
            if let Some(NewFile { base: Some((base, _)), .. }) = &mut change.new {
                paths.push(base);
            }
        }
        paths
    }

    fn update(
        &mut self,
        target: &Path,
        if_edited: IfEdited,
        hook: Hook,
    ) -> Result<PatchOutcome, Error> {
        let refusal = |kind: &str| Err(Error::Refused(format!("this patch is for {kind}")));
        match (&self.index.target, target.metadata()?.is_dir()) {
            (Target::Folder(changes), true) => {
                folder::apply(changes, &mut self.reader, target, if_edited, hook)
            }
            (Target::Pack(changes), false) => {
                let applied = pack::apply(changes, &mut self.reader, target, hook)?;
                Ok(PatchOutcome { applied, differences: Vec::new() })
            }
            (Target::Folder(_), _) => refusal("an installed folder, and not for a file"),
            (Target::Pack(_), _) => refusal("a pack, and not for a folder"),
        }
    }
}

/// Writes `path` under another name, and gives it its own once it is whole and on the disk.
fn write_whole(
    path: &Path,
    unfinished: &Path,
    hook: Hook,
    write: impl FnOnce(&mut File) -> Result<(), Error>,
) -> Result<(), Error> {
    let attempt = || {
        hook(unfinished)?;
        // What an earlier run has left there is not written through.
        match std::fs::remove_file(unfinished) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        let mut file = File::create_new(unfinished)?;
        write(&mut file)?;
        file.sync_all()?;
        drop(file);
        hook(path)?;
        Ok(std::fs::rename(unfinished, path)?)
    };
    attempt().inspect_err(|_| drop(std::fs::remove_file(unfinished)))
}
