//! Reads each file once more, and deflates it once for both the pack and the zip.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{order, store_file, stream_file};
use modpacker_analysis::{Doing, Error, IN_MEMORY, Shipped};
use modpacker_format::Hash;
use modpacker_format::internal::Blob;

use super::archives::{Archives, Stored};
use super::ordered::map_in_order;
use super::sync::Sync;
use crate::stage::{Disk, Stage};
use modpacker_format::internal::deflate;

/// An earlier pack by this same tool, and where it stores what.
pub(super) type Earlier<'a> = (PathBuf, &'a HashMap<Hash, (Blob, u64)>);

/// Adds every file to `archives`, and stages it for each synced folder that lacks it.
pub(super) fn copy_files(
    files: &[Shipped],
    mut archives: Option<&mut Archives>,
    syncs: &[Sync],
    earlier: Option<Earlier>,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let archive = archives.is_some();
    let copies = |at| syncs.iter().filter_map(|sync| sync.staged(at)).collect::<Vec<_>>();
    let mut jobs: Vec<_> =
        order(files).into_iter().map(|at| (at, &files[at], copies(at))).collect();
    jobs.retain(|(_, _, copies)| archive || !copies.is_empty());
    disk.0.begin("Packing", jobs.iter().map(|(_, file, _)| file.facts.size).sum());
    let work = |(at, file, copies): &(usize, &Shipped, Vec<PathBuf>)| {
        let stored = if file.facts.size > IN_MEMORY {
            spool(file, copies, archive.then(|| stage.path(&at.to_string())), disk)?
        } else {
            load(file, copies, archive, earlier.as_ref(), disk)?
        };
        disk.0.advance(file.facts.size);
        Ok((*at, stored))
    };
    map_in_order(
        &jobs,
        |(_, file, _)| file.facts.size.min(IN_MEMORY),
        work,
        |(at, stored)| match archives.as_mut().zip(stored) {
            Some((archives, (blob, stored))) => archives.add_file(&files[at], blob, &stored),
            None => Ok(()),
        },
    )
}

/// Hands `each` one file as it is stored.
#[cfg(feature = "patches")]
pub(super) fn with_stored(
    file: &Shipped,
    stage: &Stage,
    disk: Disk,
    each: impl FnOnce(Blob, &Stored) -> Result<(), Error>,
) -> Result<(), Error> {
    let spooled = stage.path("spool");
    let large = file.facts.size > IN_MEMORY;
    let stored = if large {
        spool(file, &[], Some(spooled.clone()), disk)?
    } else {
        load(file, &[], true, None, disk)?
    };
    stored.map_or(Ok(()), |(blob, stored)| each(blob, &stored))?;
    if large { disk.step("remove", &spooled, || std::fs::remove_file(&spooled)) } else { Ok(()) }
}

fn load(
    file: &Shipped,
    copies: &[PathBuf],
    archive: bool,
    earlier: Option<&Earlier>,
    disk: Disk,
) -> Result<Option<(Blob, Stored)>, Error> {
    let known = earlier.and_then(|(pack, blobs)| Some((pack, *blobs.get(&file.facts.hash)?)));
    let reused = known.filter(|(_, (blob, _))| archive && blob.deflated.is_some());
    let reused = reused.and_then(|(pack, (blob, offset))| {
        Some((blob, Stored::Memory(reuse(pack, blob, offset)?)))
    });
    if reused.is_some() && copies.is_empty() {
        return Ok(reused);
    }
    let bytes = file.read()?;
    copies.iter().try_for_each(|copy| disk.write(copy, &bytes))?;
    Ok(match known {
        _ if reused.is_some() || !archive => reused,
        Some((_, (blob, _))) if blob.deflated.is_none() => Some((blob, Stored::Memory(bytes))),
        _ => {
            let (blob, stored) = store_file(file, bytes, deflate);
            Some((blob, Stored::Memory(stored)))
        }
    })
}

/// The stored bytes of `blob`, if the pack still has them.
fn reuse(pack: &Path, blob: Blob, offset: u64) -> Option<Vec<u8>> {
    let (size, hash) = blob.stored();
    let mut pack = File::open(pack).ok()?;
    pack.seek(SeekFrom::Start(offset)).ok()?;
    let mut bytes = Vec::with_capacity(size as usize);
    pack.take(size).read_to_end(&mut bytes).ok()?;
    (Hash::of(&bytes) == hash).then_some(bytes)
}

/// Streams a large file to its copies, and to `spool` in the form that it is stored in.
fn spool(
    file: &Shipped,
    copies: &[PathBuf],
    spool: Option<PathBuf>,
    disk: Disk,
) -> Result<Option<(Blob, Stored)>, Error> {
    let mut copies = copies
        .iter()
        .map(|path| Ok((path, disk.create(path)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    let mut out = spool.as_ref().map(|path| disk.create(path)).transpose()?;
    let out = out.as_mut().map(|out| out as &mut dyn Write).zip(spool.as_deref());
    let blob = stream_file(file, out, deflate, |piece| {
        copies.iter_mut().try_for_each(|(path, copy)| copy.write_all(piece).doing("write", path))
    })?;
    Ok(spool.map(|path| (blob, Stored::Spooled(path))))
}
