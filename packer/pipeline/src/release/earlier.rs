//! The last pack that this same tool wrote, whose stored bytes the next one can use again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use modpacker_analysis::{IN_MEMORY, Shipped};
use modpacker_format::Hash;
use modpacker_format::internal::Blob;

use super::archives::{BUFFER, Stored};
use crate::cache::CachedRelease;

pub(super) struct Earlier<'a> {
    path: PathBuf,
    blobs: &'a HashMap<Hash, (Blob, u64)>,
    /// Its stamp shows that it is as we left it, so its bytes need no check.
    is_intact: bool,
}

impl<'a> Earlier<'a> {
    /// For when the output folder is locked.
    pub(super) fn of(release: &'a CachedRelease, out: &Path) -> Self {
        let path = out.join(&release.pack);
        Self { is_intact: release.has_pack_at(&path), path, blobs: &release.blobs }
    }

    /// Whether it is certain to have the file, which then need not be read at all.
    pub(super) fn vouches_for(&self, file: &Shipped) -> bool {
        self.is_intact && self.blobs.contains_key(&file.facts.hash)
    }

    /// `None` unless it still has the file.
    pub(super) fn stored(&self, file: &Shipped) -> Option<(Blob, Stored)> {
        let (blob, offset) = *self.blobs.get(&file.facts.hash)?;
        let (size, hash) = blob.stored();
        if self.is_intact {
            return Some((blob, Stored::Earlier(offset..offset + size)));
        }
        if file.facts.size > IN_MEMORY {
            return None;
        }

        let (mut pack, mut bytes) =
            (File::open(&self.path).ok()?, Vec::with_capacity(size as usize));
        pack.seek(SeekFrom::Start(offset)).ok()?;
        pack.take(size).read_to_end(&mut bytes).ok()?;
        (Hash::of(&bytes) == hash).then_some((blob, Stored::Memory(bytes)))
    }

    /// `None` unless it is intact.
    pub(super) fn open(&self) -> io::Result<Option<File>> {
        if self.is_intact { File::open(&self.path).map(Some) } else { Ok(None) }
    }
}

const NOT_OPEN: &str = "only a pack that is open can be copied from";

/// A new pack, into which the system copies each unchanged range of the earlier one at once.
pub(super) struct PackFile {
    out: BufWriter<File>,
    earlier: Option<File>,
    /// What is yet to be copied.
    range: Range<u64>,
}

impl PackFile {
    pub(super) fn new(file: File, earlier: Option<File>) -> Self {
        Self { out: BufWriter::with_capacity(BUFFER, file), earlier, range: 0..0 }
    }

    pub(super) fn copy(&mut self, bytes: Range<u64>) -> io::Result<()> {
        if bytes.start != self.range.end {
            self.catch_up()?;
            self.range.start = bytes.start;
        }
        self.range.end = bytes.end;
        Ok(())
    }

    /// Copies the range that waits.
    pub(super) fn catch_up(&mut self) -> io::Result<()> {
        let Range { start, end } = self.range;
        if start == end {
            return Ok(());
        }

        let mut earlier = self.earlier.as_ref().expect(NOT_OPEN);
        earlier.seek(SeekFrom::Start(start))?;
        if io::copy(&mut earlier.take(end - start), &mut self.out)? < end - start {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.range.start = end;
        Ok(())
    }
}

impl Write for PackFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.catch_up()?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.catch_up()?;
        self.out.flush()
    }
}

/// Reads ranges of the earlier pack, most of which follow one another.
pub(super) struct EarlierReader(Option<BufReader<File>>);

impl EarlierReader {
    pub(super) fn new(earlier: Option<File>) -> Self {
        Self(earlier.map(|file| BufReader::with_capacity(BUFFER / 4, file)))
    }

    pub(super) fn read(&mut self, bytes: &Range<u64>) -> io::Result<impl Read> {
        let earlier = self.0.as_mut().expect(NOT_OPEN);
        let position = earlier.stream_position()?;
        earlier.seek_relative(bytes.start as i64 - position as i64)?;
        Ok(earlier.take(bytes.end - bytes.start))
    }
}
