//! A file or bytes that many threads read at once, each at a position of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

#[derive(Clone)]
pub struct Shared {
    source: Source,
    length: u64,
    position: u64,
}

#[derive(Clone)]
enum Source {
    File(Arc<File>),
    Bytes(Arc<dyn AsRef<[u8]> + Send + Sync>),
    Other(Arc<ReadAt>),
}

type ReadAt = dyn Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync;

impl Shared {
    pub(crate) fn of_file(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), source: Source::File(file.into()), position: 0 })
    }

    /// A small one is read whole, since a program may hold only so many files open.
    pub(crate) fn in_memory_if_small(mut self) -> io::Result<Self> {
        const SMALL: u64 = 512 << 10;
        if self.length > SMALL {
            return Ok(self);
        }

        let mut bytes = vec![0; self.length as usize];
        self.read_exact(&mut bytes)?;
        Ok(Self::of_bytes(bytes))
    }

    pub fn of_other(length: u64, read_at: Arc<ReadAt>) -> Self {
        Self { length, source: Source::Other(read_at), position: 0 }
    }

    pub(crate) fn of_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self {
            length: bytes.as_ref().len() as u64,
            source: Source::Bytes(Arc::new(bytes)),
            position: 0,
        }
    }
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &self.source {
            Source::File(file) => read_at(file, buffer, self.position)?,
            Source::Other(read_at) => read_at(buffer, self.position)?,
            Source::Bytes(bytes) => {
                let start = usize::try_from(self.position).unwrap_or(usize::MAX);
                (**bytes).as_ref().get(start..).unwrap_or_default().read(buffer)?
            }
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, position)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, position)
}

/// The other systems that Rust builds for have one thread.
#[cfg(not(any(unix, windows)))]
fn read_at(mut file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    file.seek(SeekFrom::Start(position))?;
    file.read(buffer)
}
