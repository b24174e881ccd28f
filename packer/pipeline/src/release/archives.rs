//! Writes the pack and the zip side by side, from the same stored bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{Contents, Zip};
use modpacker_analysis::{Error, IoContext, Shipped, Summary};
use modpacker_format::Hash;
use modpacker_format::internal::{Blob, Writer};

use super::earlier::{Earlier, EarlierReader, PackFile};
use crate::stage::Disk;

pub(super) const BUFFER: usize = 1 << 20;

/// A blob's bytes as they stand in the pack and the zip.
pub(super) enum Stored {
    Memory(Vec<u8>),
    /// A staged file.
    Spooled(PathBuf),
    /// A range of the earlier pack.
    Earlier(Range<u64>),
}

/// A file that is ready to be added.
pub(super) struct Entry<'a> {
    pub file: &'a Shipped,
    pub blob: Blob,
    pub stored: Stored,
}

impl Stored {
    pub(super) fn reader<'a>(
        &'a self,
        earlier: &'a mut EarlierReader,
    ) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(bytes.as_slice()),
            Self::Spooled(path) => Box::new(File::open(path)?),
            Self::Earlier(bytes) => Box::new(earlier.read(bytes)?),
        })
    }

    fn write_to(&self, pack: &mut PackFile) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => pack.write_all(bytes),
            Self::Spooled(path) => io::copy(&mut File::open(path)?, pack).map(drop),
            Self::Earlier(bytes) => pack.copy(bytes.clone()),
        }
    }

    /// Removes its staged file, if it has one.
    pub(super) fn discard(&self, disk: Disk) -> Result<(), Error> {
        match self {
            Self::Spooled(path) => disk.step("remove", path, || std::fs::remove_file(path)),
            _ => Ok(()),
        }
    }
}

pub(super) struct Archives<'a> {
    pack: (Writer<PackFile>, &'a Path),
    zip: (Zip<'static>, &'a Path),
    /// What the zip takes from the earlier pack.
    earlier_reader: EarlierReader,
    blobs: HashMap<Hash, (Blob, u64)>,
    disk: Disk<'a>,
}

impl<'a> Archives<'a> {
    pub(super) fn create(
        pack: &'a Path,
        zip: &'a Path,
        summary: &Summary,
        earlier: Option<&Earlier>,
        disk: Disk<'a>,
    ) -> Result<Self, Error> {
        let open_earlier = || earlier.map_or(Ok(None), Earlier::open).context("write", pack);
        let file = PackFile::new(disk.create(pack)?, open_earlier()?);
        let writer = Writer::new(file, summary.format()).context("write", pack)?;
        Ok(Self {
            pack: (writer, pack),
            zip: (Zip::new(disk.create(zip)?, summary), zip),
            earlier_reader: EarlierReader::new(open_earlier()?),
            blobs: HashMap::new(),
            disk,
        })
    }

    pub(super) fn add(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), earlier_reader, blobs, disk } =
            self;
        let add_to_pack = || {
            for &Entry { blob, ref stored, .. } in entries {
                let add = || pack.add(blob, |out| stored.write_to(out));
                if let Some(offset) = disk.step("write", pack_path, add)? {
                    blobs.insert(blob.hash, (blob, offset));
                }
            }
            pack.get_mut().catch_up().context("write", pack_path)
        };
        let add_to_zip = |Entry { file, blob, stored }: &Entry| {
            disk.step("write", zip_path, || {
                zip.add(file, *blob, &mut stored.reader(earlier_reader)?)
            })
        };

        let (in_pack, in_zip) =
            rayon::join(add_to_pack, || entries.iter().try_for_each(add_to_zip));
        in_pack.and(in_zip)?;
        entries.iter().try_for_each(|entry| entry.stored.discard(*disk))
    }

    /// Adds the records and closes both. Gives where the pack stores each file's content.
    pub(super) fn finish(self, contents: &Contents) -> Result<HashMap<Hash, (Blob, u64)>, Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), blobs, disk, .. } = self;
        disk.step("write", zip_path, || zip.finish())?;
        disk.step("write", pack_path, || contents.finish_pack(pack)?.flush())?;
        Ok(blobs)
    }
}
