//! Reads each file once more, and deflates it once for both the pack and the zip.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::write::DeflateEncoder;
use libdeflater::{CompressionLvl, Compressor};
use modpacker_format::Hash;
use modpacker_format::internal::Blob;
use modpacker_games::{Content, Format};

use super::archives::Archives;
use super::ordered::map_in_order;
use super::stage::{Disk, Stage};
use super::sync::Sync;
use crate::error::Doing;
use crate::listing::hash_file;
use crate::survey::{IN_MEMORY, read_up_to};
use crate::{Error, Mod, Shipped};

/// Below this, deflate cannot pay for its own header.
const TINY: usize = 128;
const SAMPLE: usize = 4096;

/// A blob's bytes as they stand in the pack and the zip.
pub(super) enum Stored {
    Memory(Vec<u8>),
    /// A staged file.
    Spooled(PathBuf),
}

impl Stored {
    pub(super) fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(bytes.as_slice()),
            Self::Spooled(path) => Box::new(File::open(path)?),
        })
    }

    pub(super) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => out.write_all(bytes),
            Self::Spooled(_) => io::copy(&mut self.reader()?, out).map(drop),
        }
    }
}

/// The positions of the files in the order of their blobs. Text is edited most, so it goes last:
/// an edit then moves none of the art.
pub(super) fn order(checked: &Mod) -> Vec<usize> {
    let mut order: Vec<_> = (0..checked.files.len()).collect();
    order.sort_by_key(|at| checked.files[*at].facts.content == Content::Text);
    order
}

/// An earlier pack by this same tool, and where it stores what.
pub(super) type Earlier<'a> = (PathBuf, &'a HashMap<Hash, (Blob, u64)>);

/// Adds every file to `archives`, and stages it for each synced folder that lacks it.
pub(super) fn copy_files(
    checked: &Mod,
    mut archives: Option<&mut Archives>,
    syncs: &[Sync],
    earlier: Option<Earlier>,
    stage: &Stage,
    disk: Disk,
) -> Result<(), Error> {
    let archive = archives.is_some();
    let copies = |at| syncs.iter().filter_map(|sync| sync.staged(at)).collect::<Vec<_>>();
    let mut jobs: Vec<_> =
        order(checked).into_iter().map(|at| (at, &checked.files[at], copies(at))).collect();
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
            Some((archives, (blob, stored))) => {
                archives.add_file(&checked.files[at], blob, &stored)
            }
            None => Ok(()),
        },
    )
}

/// Hands `each` one file as it is stored.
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
        _ => Some(store(file.facts.hash, level(&file.facts.content, &bytes), bytes)),
    })
}

/// How many bytes the file takes in a zip. For a large one, its start stands for the whole.
pub(crate) fn stored_size(file: &Shipped) -> Result<u64, Error> {
    let bytes =
        read_up_to(&file.source, file.facts.size.min(IN_MEMORY)).doing("read", &file.source)?;
    let (blob, _) = store(file.facts.hash, level(&file.facts.content, &bytes), bytes);
    Ok((blob.stored().0 as f64 / blob.size.max(1) as f64 * file.facts.size as f64).round() as u64)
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

/// Deflates `bytes` at `level`, and keeps the result if it is smaller.
pub(super) fn store(hash: Hash, level: Option<i32>, bytes: Vec<u8>) -> (Blob, Stored) {
    let size = bytes.len() as u64;
    let deflated = level
        .filter(|_| bytes.len() >= TINY)
        .and_then(|level| deflate(&bytes, level, bytes.len() - 1));
    let blob =
        Blob { size, hash, deflated: deflated.as_ref().map(|it| (it.len() as u64, Hash::of(it))) };
    (blob, Stored::Memory(deflated.unwrap_or(bytes)))
}

/// `None` if the result would be longer than `at_most`.
fn deflate(bytes: &[u8], level: i32, at_most: usize) -> Option<Vec<u8>> {
    let mut out = vec![0; at_most];
    let length =
        Compressor::new(CompressionLvl::new(level).ok()?).deflate_compress(bytes, &mut out).ok()?;
    out.truncate(length);
    out.shrink_to_fit();
    Some(out)
}

/// How hard to deflate a file, if at all. It depends on the bytes alone, as the outputs must.
fn level(content: &Content, bytes: &[u8]) -> Option<i32> {
    // Most PNGs are packed tight already, and a few were saved with little compression or none.
    let loose = || {
        let middle = &bytes[bytes.len().saturating_sub(SAMPLE) / 2..];
        let sample = &middle[..middle.len().min(SAMPLE)];
        deflate(sample, 1, sample.len() * 92 / 100).is_some()
    };
    match content.format() {
        Some(Format::Ogg | Format::Mp3 | Format::Flac | Format::Mp4 | Format::WebP) => None,
        Some(Format::Png | Format::Jpeg | Format::Gif) => loose().then_some(2),
        // On these, higher levels take twice the time to gain about a hundredth.
        Some(Format::Wav | Format::Bmp) => Some(1),
        _ if *content == Content::Text => Some(5),
        _ => Some(2),
    }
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
    let mut encoder: Option<DeflateEncoder<File>> = None;
    let mut first = true;
    let path = spool.as_deref().unwrap_or(&file.source);
    file.stream(|piece| {
        let shrinks = || {
            level(&file.facts.content, piece).is_some()
                && deflate(piece, 1, piece.len() * 98 / 100).is_some()
        };
        if std::mem::take(&mut first) && shrinks() {
            encoder = out.take().map(|out| DeflateEncoder::new(out, flate2::Compression::new(5)));
        }
        out.iter_mut().try_for_each(|out| out.write_all(piece)).doing("write", path)?;
        encoder.iter_mut().try_for_each(|encoder| encoder.write_all(piece)).doing("write", path)?;
        copies.iter_mut().try_for_each(|(path, copy)| copy.write_all(piece).doing("write", path))
    })?;
    let size = encoder
        .map(|encoder| encoder.finish()?.stream_position())
        .transpose()
        .doing("write", path)?;
    let deflated = size.map(|size| Ok::<_, Error>((size, hash_file(path)?))).transpose()?;
    Ok(spool.map(|path| {
        (Blob { size: file.facts.size, hash: file.facts.hash, deflated }, Stored::Spooled(path))
    }))
}
