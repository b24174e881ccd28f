//! Writes the pack and the zip side by side, from the same stored bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::{Contents, Zip};
use modpacker_analysis::{Doing, Error, Shipped, Summary};
use modpacker_format::Hash;
use modpacker_format::internal::{Blob, Writer};

use crate::stage::Disk;
use modpacker_format::internal::deflate;

pub(super) const BUFFER: usize = 256 << 10;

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

    fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => out.write_all(bytes),
            Self::Spooled(_) => io::copy(&mut self.reader()?, out).map(drop),
        }
    }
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

    pub(super) fn add_file(
        &mut self,
        file: &Shipped,
        blob: Blob,
        stored: &Stored,
    ) -> Result<(), Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), blobs, disk } = self;
        let offset =
            disk.step("write", pack_path, || pack.add(blob, |out| stored.write_to(out)))?;
        blobs.extend(offset.map(|offset| (blob.hash, (blob, offset))));
        disk.step("write", zip_path, || zip.add(file, blob, &mut stored.reader()?))?;
        if let Stored::Spooled(path) = stored {
            disk.step("remove", path, || std::fs::remove_file(path))?;
        }
        Ok(())
    }

    /// Adds the records and closes both. Gives where the pack stores each file's content.
    pub(super) fn finish(self, contents: &Contents) -> Result<HashMap<Hash, (Blob, u64)>, Error> {
        let Self { pack: (pack, pack_path), zip: (zip, zip_path), blobs, disk } = self;
        disk.step("write", zip_path, || zip.finish())?;
        disk.step("write", pack_path, || contents.finish_pack(pack, deflate)?.flush())?;
        Ok(blobs)
    }
}
