//! The zip for players.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use modpacker_format::internal::Blob;
use zip::{DateTime, ZipWriter};

use super::placement::Placement;
use crate::{Shipped, Summary};

const BUFFER: usize = 1 << 20;
const PLAIN: u32 = 0o100_644;
const EXECUTABLE: u32 = 0o100_755;

/// The zip crate's writer is slow to compile, so it is made for this one type.
trait Output: Write + Seek + Send {}

impl<W: Write + Seek + Send> Output for W {}

/// A zip whose bytes depend on the files' paths and contents alone.
pub struct Zip<'a> {
    /// Stands first, so that it is dropped before the writer.
    abandon: Abandon,
    writer: ZipWriter<BufWriter<ZipFile<'a>>>,
    placement: Placement,
    comment: Option<String>,
}

impl<'a> Zip<'a> {
    pub fn new(file: impl Write + Seek + Send + 'a, summary: &Summary) -> Self {
        Self::of_boxed(Box::new(file), summary)
    }

    fn of_boxed(file: Box<dyn Output + 'a>, summary: &Summary) -> Self {
        let placement = Placement::of(summary);
        let comment = placement.comment();
        let abandoned = Arc::new(AtomicBool::new(false));
        let file = BufWriter::with_capacity(BUFFER, ZipFile { file, abandoned: abandoned.clone() });
        Self { abandon: Abandon(abandoned), writer: ZipWriter::new(file), placement, comment }
    }

    pub fn add(&mut self, file: &Shipped, blob: Blob, stored: &mut dyn Read) -> io::Result<()> {
        let mode = if file.is_executable { EXECUTABLE } else { PLAIN };
        self.write(&self.placement.place(&file.path), mode, file.facts.crc32, blob, stored)
    }

    /// Adds a file that stands beside the mod's folder.
    pub fn add_as(
        &mut self,
        name: &str,
        crc32: u32,
        blob: Blob,
        stored: &mut dyn Read,
    ) -> io::Result<()> {
        self.write(name, PLAIN, crc32, blob, stored)
    }

    /// The zip crate takes bytes that are deflated already only from another archive. So they are
    /// shown to it as a stream that holds this one entry.
    fn write(
        &mut self,
        name: &str,
        mode: u32,
        crc32: u32,
        blob: Blob,
        stored: &mut dyn Read,
    ) -> io::Result<()> {
        let header = local_header(name, blob, crc32);
        let mut stream = header.as_slice().chain(stored);
        let entry =
            zip::read::read_zipfile_from_stream(&mut stream)?.ok_or(io::ErrorKind::InvalidData)?;
        Ok(self.writer.raw_copy_file_touch(entry, DateTime::default(), Some(mode))?)
    }

    pub fn set_comment(&mut self, comment: String) {
        self.comment = Some(comment);
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let Some(comment) = &self.comment {
            self.writer.set_comment(comment.as_str())?;
        }

        self.writer.finish()?.flush()?;
        if self.abandon.0.load(Relaxed) {
            Err(io::Error::other("an earlier write failed"))
        } else {
            Ok(())
        }
    }
}

fn local_header(name: &str, blob: Blob, crc32: u32) -> Vec<u8> {
    /// Version 4.5 of the format, from Unix: the system that gives file modes their meaning.
    const VERSION: u16 = 3 << 8 | 45;
    const UTF8_NAME: u16 = 1 << 11;
    const FIRST_OF_JANUARY_1980: u16 = 1 << 5 | 1;
    let method = if blob.deflated.is_some() { 8 } else { 0 };
    let mut header = b"PK\x03\x04".to_vec();
    header.extend(
        [VERSION, UTF8_NAME, method, 0, FIRST_OF_JANUARY_1980].map(u16::to_le_bytes).as_flattened(),
    );
    // The sizes always stand in a Zip64 field here. The writer uses one only where it must.
    header.extend([crc32, u32::MAX, u32::MAX].map(u32::to_le_bytes).as_flattened());
    header.extend([name.len() as u16, 20].map(u16::to_le_bytes).as_flattened());
    header.extend(name.as_bytes());
    header.extend([1u16, 16].map(u16::to_le_bytes).as_flattened());
    header.extend([blob.size, blob.stored().0].map(u64::to_le_bytes).as_flattened());
    header
}

/// Once the zip is abandoned, by an error or by being dropped, this only pretends to write. A
/// `ZipWriter` that is dropped tries to finish its archive, and prints any error raw.
struct ZipFile<'a> {
    file: Box<dyn Output + 'a>,
    abandoned: Arc<AtomicBool>,
}

struct Abandon(Arc<AtomicBool>);

impl Drop for Abandon {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Write for ZipFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.abandoned.load(Relaxed) {
            self.file.seek_relative(bytes.len() as i64)?;
        } else {
            self.file.write_all(bytes).inspect_err(|_| self.abandoned.store(true, Relaxed))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for ZipFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
