//! Reads each file once more, and deflates it once for both the pack and the zip.

use std::cmp::Reverse;
use std::io::Write;
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{order, store_file, stream_file};
use modpacker_analysis::{Error, IN_MEMORY, IoContext, Shipped};
use modpacker_format::internal::{Blob, deflate};
use rayon::prelude::*;

use super::archives::{Archives, Entry, Stored};
use super::earlier::Earlier;
use super::sync::FolderSync;
use crate::stage::{Disk, Stage};

/// The files of about this many bytes are made ready while those before them are written.
const BATCH: u64 = 8 << 20;

/// One file, and the staged copies that it needs.
struct Job<'a> {
    position: usize,
    file: &'a Shipped,
    copies: Vec<PathBuf>,
    /// How many bytes of it must be read.
    bytes: u64,
}

/// Adds every file to `archives`, and stages it for each synced folder that lacks it.
pub(super) fn copy_files(
    files: &[Shipped],
    mut archives: Option<&mut Archives>,
    syncs: &[FolderSync],
    earlier: Option<&Earlier>,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    for sync in syncs {
        sync.prepare(files)?;
    }

    let is_archived = archives.is_some();
    let job = |position: usize| {
        let file = &files[position];
        let copies = Vec::from_iter(syncs.iter().filter_map(|sync| sync.staged(position, file)));
        let is_at_hand =
            copies.is_empty() && earlier.is_some_and(|earlier| earlier.vouches_for(file));
        Job { position, file, copies, bytes: if is_at_hand { 0 } else { file.facts.size } }
    };
    let mut jobs = Vec::from_iter(order(files).into_iter().map(job));
    jobs.retain(|job| is_archived || !job.copies.is_empty());
    disk.0.begin("Packing", jobs.iter().map(|job| job.file.facts.size).sum());

    let work = |Job { position, file, copies, .. }: &Job| {
        let reused = earlier.and_then(|earlier| earlier.stored(file));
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
        let prepare = || largest_first(batch, work);
        let (written, next) = rayon::join(write, prepare);
        written?;
        ready = next?.into_iter().flatten().collect();
    }
    Ok(())
}

/// Does `work` for each in parallel, and gives the results in order. A large job that came last
/// would leave the other threads idle.
fn largest_first<T: Send>(
    jobs: &[Job],
    work: impl Fn(&Job) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let mut order = Vec::from_iter(0..jobs.len());
    order.sort_unstable_by_key(|at| Reverse(jobs[*at].bytes));

    let done = order.into_iter().par_bridge().map(|at| Ok((at, work(&jobs[at])?)));
    let mut done = done.collect::<Result<Vec<_>, Error>>()?;
    done.sort_unstable_by_key(|(at, _)| *at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

/// Each has work for every thread, however large its files are.
fn batches<'j, 'a>(mut jobs: &'j [Job<'a>]) -> impl Iterator<Item = &'j [Job<'a>]> {
    std::iter::from_fn(move || {
        let (mut count, mut bytes) = (0, 0);
        while count < jobs.len() && (bytes < BATCH || count < rayon::current_num_threads()) {
            bytes += jobs[count].bytes;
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
        copies.iter_mut().try_for_each(|(path, copy)| copy.write_all(piece).context("write", path))
    })
}
