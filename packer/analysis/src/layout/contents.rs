//! An analysed mod as the pack and the manifest see it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use modpacker_core::{Link, StoredRecord, encode_block, encode_block_of_maps};
use modpacker_format::internal::{self, BlockLists, Entries, Extras, Links, Writer};
use modpacker_format::{Hash, Manifest, TableEntry};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::blobs::{Deflate, order, store, try_deflate};
use crate::digest::Digest;
use crate::sketch::Sketch;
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
    parts: BTreeMap<&'static str, Vec<u8>>,
    /// Of the large tables, by table and id.
    blocks: Vec<Block<'a>>,
}

struct Block<'a> {
    first: &'a StoredRecord,
    hash: Hash,
    bytes: Vec<u8>,
}

fn game_file(summary: &Summary) -> Option<&str> {
    Some(&summary.schema()?.game_file.as_ref()?.text)
}

/// Whether `table` is stored in blocks.
fn is_large(summary: &Summary, table: &str) -> bool {
    let schema = summary.schema().and_then(|schema| schema.tables.get(table));
    schema.zip(summary.tables.get(table)).is_some_and(|(table, count)| table.is_large(*count))
}

/// The manifest of a mod that ships `files`, as if it had no records. It is cheap.
pub fn files_manifest(summary: &Summary, files: &[Shipped]) -> Manifest {
    entries(summary, files).to_manifest()
}

fn entries<'a>(summary: &'a Summary, files: &'a [Shipped]) -> Entries<'a> {
    let entry = |file: &'a Shipped| {
        let mut entry = internal::file_entry(file.facts.hash, file.facts.size);
        entry.lf = file.facts.lf;
        entry.source = file.made_from;
        entry.executable = file.is_executable;
        (&file.path, entry)
    };
    Entries {
        format: summary.format(),
        name: &summary.name,
        version: summary.version.as_deref(),
        game: summary.schema().map_or("", |schema| schema.name),
        schema: summary.schema().map_or(0, |schema| schema.settings.version),
        files: files.iter().map(entry).collect(),
        records: BTreeMap::new(),
        large_tables: BTreeMap::new(),
        game_file: game_file(summary).map(|text| Hash::of(text.as_bytes())),
        parts: BTreeMap::new(),
    }
}

impl<'a> Contents<'a> {
    /// `files` are the mod's own, or what `--optimize` has made of them.
    pub fn of(analysis: &'a Analysis, files: &'a [Shipped]) -> Self {
        let summary = &*analysis.summary;
        let (mut entries, needs) = (entries(summary, files), summary.needs());
        let mut parts = BTreeMap::new();
        if summary.format() >= 3 {
            parts.extend(analysis.sketch(&needs).iter().flat_map(Sketch::parts));
            entries.parts = parts.iter().map(|(name, bytes)| (*name, Hash::of(bytes))).collect();
        }

        let hashed = |bytes: &mut Vec<u8>, record: &'a StoredRecord| {
            bytes.clear();
            record.encode(bytes);
            (record.id.as_str(), Hash::of(bytes))
        };
        let tables = summary.game.iter().flat_map(|game| &game.schema().tables);
        let mut blocks = Vec::new();
        for (name, table) in tables {
            let records = analysis.packed(name);
            if needs.changes && records.is_empty() {
                continue;
            }
            if !table.is_large(records.len()) {
                entries
                    .records
                    .insert(name, records.par_iter().map_init(Vec::new, hashed).collect());
                continue;
            }
            let block = |rows: &'a [StoredRecord]| {
                let mut bytes = if needs.changes {
                    encode_block_of_maps(rows)
                } else {
                    encode_block(table, rows)
                };
                bytes.shrink_to_fit();
                Block { first: &rows[0], hash: Hash::of(&bytes), bytes }
            };
            let own: Vec<_> =
                Vec::from_iter(StoredRecord::blocks(records)).into_par_iter().map(block).collect();
            let entry = TableEntry::new(own.iter().map(|block| block.hash), records.len() as u64);
            entries.large_tables.insert(name, entry);
            blocks.extend(own);
        }
        blocks.sort_by_key(|block| block.first.table);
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
        key.add(files.iter().map(|file| file.is_executable).collect::<Vec<_>>());
        Self { analysis, entries, hash, key: key.hash(), links, parts, blocks }
    }

    pub fn links(&self) -> Links {
        internal::decode(&self.links).unwrap_or_default()
    }

    /// Adds the records to a pack that has the files, and closes it.
    pub fn finish_pack<W: Write>(&self, mut pack: Writer<W>, deflate: Deflate) -> io::Result<W> {
        let level = |bytes: &[u8]| (bytes.len() >= SHORT_RECORD).then_some(4);
        pack.reserve(self.entries.records.values().map(Vec::len).sum::<usize>() + 1);
        for (table, hashes) in &self.entries.records {
            let records = self.analysis.packed(table);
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
        let mut lists = BlockLists::new();
        for blocks in self.blocks.chunks(BATCH) {
            let stored =
                blocks.par_iter().map(|it| try_deflate(it.hash, Some(4), &it.bytes, deflate));
            for (block, (blob, deflated)) in blocks.iter().zip(stored.collect::<Vec<_>>()) {
                pack.add(blob, |out| out.write_all(deflated.as_ref().unwrap_or(&block.bytes)))?;
                lists.entry(block.first.table).or_default().push((&block.first.id, block.hash));
            }
        }
        let summary = &self.analysis.summary;
        for bytes in game_file(summary)
            .map(str::as_bytes)
            .into_iter()
            .chain(self.parts.values().map(Vec::as_slice))
            .chain([&self.links[..]])
        {
            let (blob, deflated) = try_deflate(Hash::of(bytes), level(bytes), bytes, deflate);
            pack.add(blob, |out| out.write_all(deflated.as_deref().unwrap_or(bytes)))?;
        }
        let sources = summary
            .shipped()
            .iter()
            .filter(|file| game_file(summary).is_some() && file.read_as.is_some());
        let sources: Vec<_> = sources.map(|file| file.path.as_str()).collect();
        let extras = Extras {
            blocks: lists,
            encoding: encoding(summary),
            more_sources: !sources.is_empty() && summary.has_unshipped_sources(),
            sources,
        };
        pack.finish(&self.entries, Hash::of(&self.links), extras)
    }
}

fn encoding(summary: &Summary) -> Option<&'static str> {
    summary.config.encoding.map(|page| page.name())
}

/// The bytes of the mod's [`Links`], without building them.
fn encode_links(analysis: &Analysis) -> Vec<u8> {
    let table = |links: &[(u32, Link)]| analysis.records()[links[0].0 as usize].table;
    let summary = &analysis.summary;
    let mut links = std::borrow::Cow::from(&analysis.model.links);
    // A large table's links to records would outweigh the table, and its fields tell them.
    let large = summary.tables.keys().filter(|table| is_large(summary, table));
    let large: Vec<_> = large.map(|table| analysis.table(table)).collect();
    if !large.is_empty() {
        let is_kept = |(user, link): &&(u32, Link)| {
            let user = *user as usize;
            let around = large.get(large.partition_point(|table| table.end <= user));
            matches!(link, Link::File(_)) || around.is_none_or(|table| !table.contains(&user))
        };
        links = links.iter().filter(is_kept).copied().collect();
    }
    let by_record: Vec<_> = links.chunk_by(|a, b| a.0 == b.0).collect();
    let by_table = by_record.chunk_by(|a, b| table(a) == table(b));
    let tables: BTreeMap<_, _> =
        by_table.map(|records| (table(records[0]), TableLinks(analysis, records))).collect();
    internal::serialize(&tables)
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
                    Link::File(file) if analysis.file(file).kept_back.is_some() => {}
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
