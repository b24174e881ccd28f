//! Writes the pack and the zip side by side, from the same stored bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{Contents, Zip};
use modpacker_analysis::{Doing, Error, Shipped, Summary};
use modpacker_format::Hash;
use modpacker_format::internal::{Blob, Writer};

use crate::stage::Disk;

pub(super) const BUFFER: usize = 1 << 20;

/// A blob's bytes as they stand in the pack and the zip.
pub(super) enum Stored {
    Memory(Vec<u8>),
    /// A staged file.
    Spooled(PathBuf),
    /// A stretch of an earlier pack.
    InPack {
        path: PathBuf,
        bytes: Range<u64>,
    },
}

/// A file that is ready to be added.
pub(super) struct Entry<'a> {
    pub file: &'a Shipped,
    pub blob: Blob,
    pub stored: Stored,
}

impl Stored {
    pub(super) fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(bytes.as_slice()),
            Self::Spooled(path) => Box::new(File::open(path)?),
            Self::InPack { path, bytes } => Box::new(stretch(path, bytes)?),
        })
    }

    /// From one file to another, the system copies by itself where it can.
    fn write_to(&self, out: &mut BufWriter<File>) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => out.write_all(bytes)?,
            Self::Spooled(path) => _ = io::copy(&mut File::open(path)?, out)?,
            Self::InPack { path, bytes } => _ = io::copy(&mut stretch(path, bytes)?, out)?,
        }
        Ok(())
    }

    /// Removes its staged file, if it has one.
    pub(super) fn discard(&self, disk: Disk) -> Result<(), Error> {
        match self {
            Self::Spooled(path) => disk.step("remove", path, || std::fs::remove_file(path)),
            _ => Ok(()),
        }
    }
}

fn stretch(path: &Path, bytes: &Range<u64>) -> io::Result<io::Take<File>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(bytes.start))?;
    Ok(file.take(bytes.end - bytes.start))
}

pub(super) struct Archives<'a> {
    pack: (Writer<BufWriter<File>>, &'a Path),
    zip: (Zip<'static>, &'a Path),
    blobs: HashMap<Hash, (Blob, u64)>,
    disk: Disk<'a>,
}

impl<'a> Archives<'a> {
    pub(super) fn create(
        pack: &'a Path,
        zip: &'a Path,
        checked: &Summary,
        disk: Disk<'a>,
    ) -> Result<Self, Error> {
        let writer =
            Writer::new(BufWriter::with_capacity(BUFFER, disk.create(pack)?), checked.format())
                .doing("write", pack)?;
        Ok(Self {
            pack: (writer, pack),
            zip: (Zip::new(disk.create(zip)?, checked), zip),
            blobs: HashMap::new(),
            disk,
        })
    }

    pub(super) fn add(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), blobs, disk } = self;
        let add_to_pack = |&Entry { blob, ref stored, .. }: &Entry| {
            let add = || pack.add(blob, |out| stored.write_to(out));
            if let Some(offset) = disk.step("write", pack_path, add)? {
                blobs.insert(blob.hash, (blob, offset));
            }
            Ok(())
        };
        let add_to_zip = |Entry { file, blob, stored }: &Entry| {
            disk.step("write", zip_path, || zip.add(file, *blob, &mut stored.reader()?))
        };

        let (in_pack, in_zip) = rayon::join(
            || entries.iter().try_for_each(add_to_pack),
            || entries.iter().try_for_each(add_to_zip),
        );
        in_pack.and(in_zip)?;
        entries.iter().try_for_each(|entry| entry.stored.discard(*disk))
    }

    /// Adds the records and closes both. Gives where the pack stores each file's content.
    pub(super) fn finish(self, contents: &Contents) -> Result<HashMap<Hash, (Blob, u64)>, Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), blobs, disk } = self;
        disk.step("write", zip_path, || zip.finish())?;
        disk.step("write", pack_path, || contents.finish_pack(pack)?.flush())?;
        Ok(blobs)
    }
}
