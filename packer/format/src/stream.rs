//! A blob's content as a stream that is checked as it is read.

use std::io::{self, Read, Take};

use flate2::read::DeflateDecoder;

use crate::layout::Blob;
use crate::{Error, Hash};

pub(crate) struct Stream<R> {
    source: Source<R>,
    blob: Blob,
    content: blake3::Hasher,
    /// What messages call it.
    what: String,
}

enum Source<R> {
    Plain(Take<R>),
    Deflated(Box<DeflateDecoder<Hashing<Take<R>>>>),
}

impl<R: Read> Stream<R> {
    /// `reader` stands at the blob's start.
    pub(crate) fn new(reader: R, blob: Blob, what: &str) -> Self {
        let stored = reader.take(blob.stored().0);
        let source = match blob.deflated {
            Some(_) => {
                Source::Deflated(DeflateDecoder::new(Hashing(stored, blake3::Hasher::new())).into())
            }
            None => Source::Plain(stored),
        };
        Self { source, blob, content: blake3::Hasher::new(), what: what.into() }
    }

    fn damaged(&self) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, damaged(&self.what))
    }

    fn is_whole(&mut self) -> io::Result<bool> {
        // An inflater overlooks some flipped bits, so the stored bytes have a hash of their own.
        if let Source::Deflated(decoder) = &mut self.source {
            io::copy(decoder.get_mut(), &mut io::sink())?;
            if Hash::so_far(&decoder.get_ref().1) != self.blob.stored().1 {
                return Ok(false);
            }
        }
        Ok(self.content.count() == self.blob.size && Hash::so_far(&self.content) == self.blob.hash)
    }
}

/// The last bytes are given only once the hash is known to be right.
impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let count = match &mut self.source {
            Source::Plain(reader) => reader.read(buffer)?,
            Source::Deflated(decoder) => match decoder.read(buffer) {
                Err(error) if error.raw_os_error().is_none() => return Err(self.damaged()),
                read => read?,
            },
        };
        self.content.update(&buffer[..count]);
        let is_last = count == 0 || self.content.count() >= self.blob.size;
        if is_last && !self.is_whole()? { Err(self.damaged()) } else { Ok(count) }
    }
}

/// The damage that a stream has met, or else the system's error.
pub fn cause(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::Io)
}

pub(crate) fn damaged(what: &str) -> Error {
    Error::Damaged(format!("{what} does not match its hash"))
}

struct Hashing<R>(R, blake3::Hasher);

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(&buffer[..count]);
        Ok(count)
    }
}
