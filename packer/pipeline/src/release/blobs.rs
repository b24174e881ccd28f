//! Reads each file once more, and deflates it once for both the pack and the zip.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use modpacker_analysis::layout::{order, store_file, stream_file};
use modpacker_analysis::{Doing, Error, IN_MEMORY, Shipped};
use modpacker_format::Hash;
use modpacker_format::internal::{Blob, deflate};
use rayon::prelude::*;

use super::archives::{Archives, Entry, Stored};
use super::sync::Sync;
use crate::cache::CachedRelease;
use crate::stage::{Disk, Stage};

/// The files of about this many bytes are made ready while those before them are written.
const BATCH: u64 = 4 << 20;

/// The last pack that this same tool wrote, whose stored bytes can be used again.
pub(super) struct Earlier<'a> {
    path: PathBuf,
    pack: Mutex<File>,
    blobs: &'a HashMap<Hash, (Blob, u64)>,
    /// Its stamp shows that it is as we left it, so its bytes need no check.
    is_intact: bool,
}

impl<'a> Earlier<'a> {
    pub(super) fn open(release: &'a CachedRelease, out: &Path) -> Option<Self> {
        let path = out.join(&release.pack);
        let pack = File::open(&path).ok()?;
        let is_intact = release.is_pack(&pack);
        Some(Self { path, pack: pack.into(), blobs: &release.blobs, is_intact })
    }

    /// `None` unless the pack still has the file.
    fn stored(&self, file: &Shipped) -> Option<(Blob, Stored)> {
        let (blob, offset) = *self.blobs.get(&file.facts.hash)?;
        let (size, hash) = blob.stored();
        if file.facts.size > IN_MEMORY {
            let stored = Stored::InPack { path: self.path.clone(), bytes: offset..offset + size };
            return self.is_intact.then_some((blob, stored));
        }

        let bytes = self.read(offset, size).ok()?;
        let is_right = bytes.len() as u64 == size && (self.is_intact || Hash::of(&bytes) == hash);
        is_right.then_some((blob, Stored::Memory(bytes)))
    }

    fn read(&self, offset: u64, size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; size as usize];
        let mut pack = self.pack.lock().unwrap_or_else(PoisonError::into_inner);
        pack.seek(SeekFrom::Start(offset))?;
        pack.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// One file, and the staged copies that it needs.
struct Job<'a> {
    position: usize,
    file: &'a Shipped,
    copies: Vec<PathBuf>,
}

/// Adds every file to `archives`, and stages it for each synced folder that lacks it.
pub(super) fn copy_files(
    files: &[Shipped],
    mut archives: Option<&mut Archives>,
    syncs: &[Sync],
    earlier: Option<Earlier>,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    for sync in syncs {
        sync.prepare(files)?;
    }

    let is_archived = archives.is_some();
    let job = |position: usize| {
        let file = &files[position];
        let copies = syncs.iter().filter_map(|sync| sync.staged(position, file)).collect();
        Job { position, file, copies }
    };
    let mut jobs = Vec::from_iter(order(files).into_iter().map(job));
    jobs.retain(|job| is_archived || !job.copies.is_empty());
    disk.0.begin("Packing", jobs.iter().map(|job| job.file.facts.size).sum());

    let work = |Job { position, file, copies }: &Job| {
        let reused = earlier.as_ref().and_then(|earlier| earlier.stored(file));
        let spool = stage.path(&position.to_string());
        let stored = match reused {
            None if is_archived => store(file, copies, spool, disk).map(Some),
            reused => copy(file, copies, disk).map(|()| reused),
        };
        disk.0.advance(file.facts.size);
        Ok(stored?.map(|(blob, stored)| Entry { file: &files[*position], blob, stored }))
    };

    let mut ready = Vec::new();
    for batch in batches(&jobs).chain([&[][..]]) {
        let write = || archives.as_mut().map_or(Ok(()), |archives| archives.add(&ready));
        let prepare = || batch.par_iter().map(work).collect::<Result<Vec<_>, Error>>();
        let (written, next) = rayon::join(write, prepare);
        written?;
        ready = next?.into_iter().flatten().collect();
    }
    Ok(())
}

/// Each has work for every thread, however large its files are.
fn batches<'j, 'a>(mut jobs: &'j [Job<'a>]) -> impl Iterator<Item = &'j [Job<'a>]> {
    std::iter::from_fn(move || {
        let (mut count, mut bytes) = (0, 0);
        while count < jobs.len() && (bytes < BATCH || count < rayon::current_num_threads()) {
            bytes += jobs[count].file.facts.size;
            count += 1;
        }
        jobs.split_off(..count).filter(|batch| !batch.is_empty())
    })
}

/// Writes the `copies` of a file, and gives it as it is stored. A large one is written to `spool`.
pub(super) fn store(
    file: &Shipped,
    copies: &[PathBuf],
    spool: PathBuf,
    disk: Disk,
) -> Result<(Blob, Stored), Error> {
    if file.facts.size > IN_MEMORY {
        let blob = stream(file, copies, Some(&spool), disk)?;
        return Ok((blob, Stored::Spooled(spool)));
    }

    let (blob, stored) = store_file(file, load(file, copies, disk)?, deflate);
    Ok((blob, Stored::Memory(stored)))
}

fn copy(file: &Shipped, copies: &[PathBuf], disk: Disk) -> Result<(), Error> {
    if copies.is_empty() {
        return Ok(());
    }

    if file.facts.size > IN_MEMORY {
        stream(file, copies, None, disk)?;
    } else {
        load(file, copies, disk)?;
    }
    Ok(())
}

/// Reads a small file, and writes its `copies`.
fn load(file: &Shipped, copies: &[PathBuf], disk: Disk) -> Result<Vec<u8>, Error> {
    let bytes = file.read()?;
    for copy in copies {
        disk.write(copy, &bytes)?;
    }
    Ok(bytes)
}

/// Streams a large file to its copies, and to `spool` in the form that it is stored in.
fn stream(
    file: &Shipped,
    copies: &[PathBuf],
    spool: Option<&Path>,
    disk: Disk,
) -> Result<Blob, Error> {
    let mut copies = copies
        .iter()
        .map(|path| Ok((path, disk.create(path)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    let mut out = spool.map(|path| disk.create(path)).transpose()?;
    let out = out.as_mut().map(|out| out as &mut dyn Write).zip(spool);
    stream_file(file, out, deflate, |piece| {
        copies.iter_mut().try_for_each(|(path, copy)| copy.write_all(piece).doing("write", path))
    })
}
