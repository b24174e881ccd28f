//! An analysed mod as the pack and the manifest see it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use modpacker_format::internal::{self, Entries, Links, Writer};
use modpacker_format::{Hash, Manifest};
use modpacker_games::{Link, StoredRecord};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::blobs::{Deflate, order, store, try_deflate};
use crate::digest::Digest;
use crate::{Analysis, Shipped, Summary};

/// A shorter record gains too little from deflate to be worth the time.
const SHORT_RECORD: usize = 2048;
/// Records are encoded anew for the pack, this many at a time, and so are never all in memory.
const BATCH: usize = 1024;

pub struct Contents<'a> {
    analysis: &'a Analysis,
    pub entries: Entries<'a>,
    /// The release's hash.
    pub hash: Hash,
    /// Covers all that the bytes of the outputs depend on, given one build of the tool.
    pub key: Hash,
    links: Vec<u8>,
}

/// The manifest of a mod that ships `files`, as if it had no records. It is cheap.
pub fn files_manifest(summary: &Summary, files: &[Shipped]) -> Manifest {
    entries(summary, files).to_manifest()
}

fn entries<'a>(summary: &'a Summary, files: &'a [Shipped]) -> Entries<'a> {
    let entry = |file: &'a Shipped| {
        (
            &file.path,
            internal::file_entry(file.facts.hash, file.facts.size, file.facts.lf, file.made_from),
        )
    };
    Entries {
        format: modpacker_format::FORMAT,
        name: &summary.name,
        version: summary.version.as_deref(),
        game: summary.game.map_or("", |game| game.name),
        schema: summary.game.map_or(0, |game| game.schema().settings.version),
        files: files.iter().map(entry).collect(),
        records: BTreeMap::new(),
    }
}

impl<'a> Contents<'a> {
    /// `files` are the mod's own, or what `--optimize` has made of them.
    pub fn of(analysis: &'a Analysis, files: &'a [Shipped]) -> Self {
        let summary = &*analysis.summary;
        let mut entries = entries(summary, files);
        let hashed = |bytes: &mut Vec<u8>, record: &'a StoredRecord| {
            bytes.clear();
            record.encode(bytes);
            (record.id.as_str(), Hash::of(bytes))
        };
        let tables = summary.game.iter().flat_map(|game| game.schema().tables.keys());
        for table in tables {
            let records = &analysis.records()[analysis.table(table)];
            entries.records.insert(table, records.par_iter().map_init(Vec::new, hashed).collect());
        }
        let (hash, links) = rayon::join(|| entries.hash(), || encode_links(analysis));

        let mut key = Digest::default();
        key.add((
            hash,
            Hash::of(&links),
            summary.zip_without_folder,
            order(files),
            encoding(summary),
        ));
        key.add(files.iter().filter_map(|file| file.made_from).collect::<Vec<_>>());
        Self { analysis, entries, hash, key: key.hash(), links }
    }

    pub fn links(&self) -> Links {
        internal::decode(&self.links).unwrap_or_default()
    }

    /// Adds the records to a pack that has the files, and closes it.
    pub fn finish_pack<W: Write>(&self, mut pack: Writer<W>, deflate: Deflate) -> io::Result<W> {
        let level = |bytes: &[u8]| (bytes.len() >= SHORT_RECORD).then_some(4);
        pack.reserve(self.analysis.records().len() + 1);
        for (table, hashes) in &self.entries.records {
            let records = &self.analysis.records()[self.analysis.table(table)];
            for (records, hashes) in records.chunks(BATCH).zip(hashes.chunks(BATCH)) {
                let batch = records.par_iter().zip(hashes).map(|(record, (_, hash))| {
                    let mut bytes = Vec::with_capacity(512);
                    record.encode(&mut bytes);
                    store(*hash, level(&bytes), bytes, deflate)
                });
                for (blob, bytes) in batch.collect::<Vec<_>>() {
                    pack.add(blob, |out| out.write_all(&bytes))?;
                }
            }
        }
        let (links, deflated) =
            try_deflate(Hash::of(&self.links), level(&self.links), &self.links, deflate);
        pack.add(links, |out| out.write_all(deflated.as_ref().unwrap_or(&self.links)))?;
        pack.finish(&self.entries, links.hash, encoding(&self.analysis.summary))
    }
}

fn encoding(summary: &Summary) -> Option<&'static str> {
    summary.config.encoding.map(|page| page.name())
}

/// The bytes of the mod's [`Links`], without building them.
fn encode_links(analysis: &Analysis) -> Vec<u8> {
    let table = |links: &[(u32, Link)]| analysis.records()[links[0].0 as usize].table;
    let by_record: Vec<_> = analysis.model.links.chunk_by(|a, b| a.0 == b.0).collect();
    let by_table = by_record.chunk_by(|a, b| table(a) == table(b));
    let tables: BTreeMap<_, _> =
        by_table.map(|records| (table(records[0]), TableLinks(analysis, records))).collect();
    // Room for the usual length of a link, so that a large list is not copied as it grows.
    let mut bytes = Vec::with_capacity(analysis.model.links.len() * 80);
    internal::encode_into(&tables, &mut bytes);
    bytes
}

/// For each record of one table, its links.
struct TableLinks<'a>(&'a Analysis, &'a [&'a [(u32, Link)]]);

impl Serialize for TableLinks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(analysis, by_record) = *self;
        let record = |at: u32| &analysis.records()[at as usize];
        serializer.collect_map(by_record.iter().map(|links| {
            let mut uses = internal::Uses { files: Vec::new(), records: Vec::new() };
            for (_, link) in *links {
                match *link {
                    Link::File(file) => uses.files.push(analysis.file(file).path.as_str()),
                    Link::Record(at) => {
                        uses.records.push((record(at).table, record(at).id.as_str()))
                    }
                }
            }
            (record(links[0].0).id.as_str(), uses)
        }))
    }
}
