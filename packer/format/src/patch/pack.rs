//! Applies a patch to a pack. Each new content is deflated here as modpacker deflates it, so the
//! result is the new pack byte for byte. With another version's compressor it has the same contents.

use std::collections::HashMap;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use flate2::write::DeflateEncoder;

use super::layout::{NewBlob, PackChanges};
use super::{Applied, Hook, write_whole};
use crate::deflate::deflate;
use crate::encode::{serialize, write_header, write_index};
use crate::hash::HashingWriter;
use crate::layout::{Blob, Index};
use crate::lock::FolderLock;
use crate::stream::{Stream, damaged};
use crate::{Error, Hash, Pack};

pub(super) const MAX_PACK_INDEX: u64 = 256 << 20;
/// A larger content is deflated as a stream, in pieces of the second size.
pub(super) const IN_MEMORY: u64 = 8 << 20;
const PIECE: usize = 1 << 20;

/// The pack's index as if nothing were deflated.
pub(super) fn plain_index<R>(pack: &Pack<R>) -> Vec<u8> {
    let mut index = Index::clone(&pack.index);
    index.blobs.iter_mut().for_each(|blob| blob.deflated = None);
    serialize(&index)
}

pub(super) fn content<R: Read + Seek>(
    pack: &mut Pack<R>,
    blob: Option<usize>,
) -> Result<Box<dyn Read + '_>, Error> {
    let Some(number) = blob else { return Ok(Box::new(io::empty())) };
    if number >= pack.index.blobs.len() {
        return Err(Error::Damaged("it names a part that the pack lacks".into()));
    }
    let blob = pack.seek_to(number)?;
    Ok(Box::new(Stream::new(pack.reader(), blob, "a part of the pack")))
}

pub(super) fn apply(
    changes: &PackChanges,
    patch: &mut (impl Read + Seek),
    path: &Path,
    hook: Hook,
) -> Result<Applied, Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let conflict = |why: &str| Error::Conflict(vec![format!("`{name}` {why}")]);
    if path.is_symlink() {
        return Err(conflict("is a link"));
    }

    let whole_path = std::path::absolute(path)?;
    let _lock = FolderLock::wait(whole_path.parent().unwrap_or(&whole_path))?;
    let opened = Pack::open(path).and_then(|mut pack| pack.verify().map(|()| pack));
    let mut old = opened.map_err(|error| match error {
        Error::Io(_) => error,
        other => conflict(&format!("cannot be read: {other}")),
    })?;
    let old_index = plain_index(&old);
    match Hash::of(&old_index) {
        hash if hash == changes.new_index => return Ok(Applied::UpToDate),
        hash if hash != changes.old_index => return Err(conflict("is another release")),
        _ => {}
    }
    let mut bytes = Vec::new();
    changes.index.apply(patch, &*old_index, &mut bytes, (changes.new_index, "the new index"))?;
    let index = Index::decode(&bytes).map_err(|_| damaged("the new index"))?;
    let unfinished = path.with_file_name(format!(".{name}.modpacker-apply"));
    write_whole(path, &unfinished, hook, |file| {
        write(BufWriter::new(&*file), index, changes, patch, &mut old)?;
        file.set_permissions(path.metadata()?.permissions())?;
        // Windows replaces no file that is open.
        drop(old);
        Pack::open(&unfinished)?.verify()
    })?;
    Ok(Applied::Updated)
}

fn write(
    mut out: impl Write,
    mut index: Index,
    changes: &PackChanges,
    patch: &mut (impl Read + Seek),
    old: &mut Pack,
) -> Result<(), Error> {
    write_header(&mut out, changes.format)?;
    let mut kept: HashMap<_, _> = old.index.blobs.iter().map(|blob| blob.hash).zip(0..).collect();
    let mut new = changes.blobs.iter();
    for blob in &mut index.blobs {
        // A pack holds each content once, so a patch cannot have one copied without end.
        if let Some(number) = kept.remove(&blob.hash) {
            *blob = old.seek_to(number)?;
            io::copy(&mut old.reader().take(blob.stored().0), &mut out)?;
        } else {
            let made =
                new.next().filter(|it| it.1.0 == blob.size).ok_or_else(|| damaged("a new part"))?;
            blob.deflated = write_blob(&mut out, *blob, made, patch, old)?;
        }
    }
    write_index(&mut out, &index)?;
    Ok(out.flush()?)
}

/// Gives the length and the hash of the stored bytes, if they are deflated.
fn write_blob(
    out: &mut impl Write,
    blob: Blob,
    (base, delta, level): &NewBlob,
    patch: &mut (impl Read + Seek),
    old: &mut Pack,
) -> Result<Option<(u64, Hash)>, Error> {
    let (old, wanted) = (content(old, *base)?, (blob.hash, "a new part"));
    let Some(level) = *level else { return delta.apply(patch, old, out, wanted).map(|()| None) };
    if blob.size > IN_MEMORY {
        let mut encoder = DeflateEncoder::new(
            HashingWriter::new(out),
            flate2::Compression::new(level.min(9).into()),
        );
        delta.apply(patch, old, Pieces(&mut encoder), wanted)?;
        return Ok(Some(encoder.finish()?.finish()));
    }
    let mut bytes = Vec::new();
    delta.apply(patch, old, &mut bytes, wanted)?;
    let deflated = deflate(&bytes, level.into(), bytes.len());
    out.write_all(deflated.as_ref().unwrap_or(&bytes))?;
    Ok(deflated.map(|stored| (stored.len() as u64, Hash::of(&stored))))
}

/// A compressor's output may depend on where its input is cut.
struct Pieces<W>(W);

impl<W: Write> Write for Pieces<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.chunks(PIECE).try_for_each(|piece| self.0.write_all(piece)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
