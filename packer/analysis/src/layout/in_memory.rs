//! A whole release in memory, for a front end that has no disk.

use std::io::{Cursor, Write};
use std::path::Path;

use modpacker_format::internal::Writer;

use super::blobs::{Deflate, order, store_file, stream_file};
use super::contents::Contents;
use super::zip::Zip;
use crate::{Analysis, Error, IN_MEMORY, IoContext, KeptTables};

pub struct Built {
    pub manifest: Vec<u8>,
    pub pack: Vec<u8>,
    pub zip: Vec<u8>,
}

/// With the same `deflate`, these are the bytes that `modpacker pack` writes.
pub fn build(analysis: &Analysis, deflate: Deflate) -> Result<Built, Error> {
    let summary = &analysis.summary;
    let name = Path::new(&summary.name);
    let (mut manifest, mut zipped) = (Vec::new(), Vec::new());
    let mut pack = Writer::new(Vec::new(), summary.format()).context("pack", name)?;
    let mut zip = Zip::new(Cursor::new(&mut zipped), summary);

    for file in order(summary.shipped()).into_iter().map(|at| &summary.shipped()[at]) {
        let (blob, stored) = if file.facts.size > IN_MEMORY {
            let mut stored = Vec::new();
            (stream_file(file, Some((&mut stored, name)), deflate, |_| Ok(()))?, stored)
        } else {
            store_file(file, file.read()?, deflate)
        };
        pack.add(blob, |out| out.write_all(&stored)).context("pack", name)?;
        zip.add(file, blob, &mut stored.as_slice()).context("zip", name)?;
    }
    zip.finish().context("zip", name)?;

    let contents = Contents::new(analysis, summary.shipped(), &KeptTables::default(), deflate);
    contents.entries.write_json(contents.hash, &mut manifest).context("pack", name)?;
    Ok(Built { manifest, pack: contents.finish_pack(pack).context("pack", name)?, zip: zipped })
}
