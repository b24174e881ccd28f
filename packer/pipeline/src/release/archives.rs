//! Writes the pack and the zip side by side, from the same stored bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use modpacker_format::Hash;
use modpacker_format::internal::{Blob, Writer};
use rayon::prelude::*;

use super::blobs::{Stored, store};
use super::contents::Contents;
use super::players_zip::Zip;
use super::stage::Disk;
use crate::error::Doing;
use crate::{Error, Mod, Shipped};

pub(super) const BUFFER: usize = 256 << 10;
/// A shorter record gains too little from deflate to be worth the time.
const SHORT_RECORD: usize = 2048;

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
        disk.step("write", zip_path, || zip.finish())?;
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
        Ok(blobs)
    }
}
