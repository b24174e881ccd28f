//! Writes the pack and the zip side by side, from the same stored bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use modpacker_format::Hash;
use modpacker_format::internal::{Blob, Writer};
use rayon::prelude::*;
use zip::{DateTime, ZipWriter};

use super::blobs::{Stored, store};
use super::contents::Contents;
use super::stage::Disk;
use crate::error::Doing;
use crate::{Error, Mod, Shipped};

const BUFFER: usize = 256 << 10;
/// A shorter record gains too little from deflate to be worth the time.
const SHORT_RECORD: usize = 512;

pub(super) struct Archives<'a> {
    pack: (Writer<BufWriter<File>>, &'a Path),
    zip: (Zip, &'a Path),
    blobs: HashMap<Hash, (Blob, u64)>,
    disk: Disk<'a>,
}

impl<'a> Archives<'a> {
    pub(super) fn create(
        pack: &'a Path,
        zip: &'a Path,
        checked: &Mod,
        disk: Disk<'a>,
    ) -> Result<Self, Error> {
        let writer = Writer::new(BufWriter::with_capacity(BUFFER, disk.create(pack)?))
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
        disk.step("write", zip_path, || zip.add(file, blob, stored))?;
        if let Stored::Spooled(path) = stored {
            disk.step("remove", path, || std::fs::remove_file(path))?;
        }
        Ok(())
    }

    /// Adds the records and closes both. Gives where the pack stores each file's content.
    pub(super) fn finish(self, contents: &Contents) -> Result<HashMap<Hash, (Blob, u64)>, Error> {
        let Self { pack: (mut pack, pack_path), zip: (zip, zip_path), blobs, disk } = self;
        let records = contents.encoded.par_iter().map(|(hash, bytes)| {
            store(*hash, (bytes.len() >= SHORT_RECORD).then_some(4), bytes.clone())
        });
        let records: Vec<_> = records.collect();
        disk.step("write", pack_path, || {
            records.iter().try_for_each(|(blob, stored)| {
                pack.add(*blob, |out| stored.write_to(out)).map(drop)
            })?;
            let (links, _) = records.last().expect("the links are always there");
            pack.finish(&contents.manifest, links.hash)?.flush()
        })?;
        disk.step("write", zip_path, || zip.finish())?;
        Ok(blobs)
    }
}

/// A zip whose bytes depend on the files' paths and contents alone.
pub(super) struct Zip {
    writer: ZipWriter<BufWriter<File>>,
    /// What stands before each path.
    root: String,
}

impl Zip {
    pub(super) fn new(file: File, checked: &Mod) -> Self {
        let root =
            if checked.zip_without_folder { String::new() } else { format!("{}/", checked.name) };
        Self { writer: ZipWriter::new(BufWriter::with_capacity(BUFFER, file)), root }
    }

    pub(super) fn add(&mut self, file: &Shipped, blob: Blob, stored: &Stored) -> io::Result<()> {
        self.add_as(&format!("{}{}", self.root, file.path), file.facts.crc32, blob, stored)
    }

    /// The zip crate takes bytes that are deflated already only from another archive. So they are
    /// shown to it as a stream that holds this one entry.
    pub(super) fn add_as(
        &mut self,
        name: &str,
        crc32: u32,
        blob: Blob,
        stored: &Stored,
    ) -> io::Result<()> {
        let header = local_header(name, blob, crc32);
        let mut stream = header.as_slice().chain(stored.reader()?);
        let entry =
            zip::read::read_zipfile_from_stream(&mut stream)?.ok_or(io::ErrorKind::InvalidData)?;
        Ok(self.writer.raw_copy_file_touch(entry, DateTime::default(), Some(0o100_644))?)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.writer.finish()?.flush()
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
