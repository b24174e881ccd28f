//! An analysed mod as the pack and the manifest see it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use modpacker_core::schema::Table;
use modpacker_core::{StoredRecord, encode_block, encode_block_of_maps};
use modpacker_format::internal::{
    self, Blob, BlockLists, Entries, Extras, Links, SortedMap, Writer,
};
use modpacker_format::{Hash, Manifest, TableEntry};
use rayon::prelude::*;

use super::blobs::{Deflate, order, store, try_deflate};
use super::links;
use crate::digest::Digest;
use crate::skipped::Block;
use crate::{Analysis, KeptTables, Packable, Shipped, Summary};

/// A shorter record gains too little from deflate to be worth the time.
const SHORT_RECORD: usize = 2048;
const LEVEL: i32 = 4;
/// Records are encoded anew for the pack, this many at a time, and so are never all in memory.
const BATCH: usize = 256;

pub struct Contents<'a> {
    analysis: &'a Analysis,
    pub entries: Entries<'a>,
    /// The release's hash.
    pub hash: Hash,
    /// Covers all that the bytes of the outputs depend on, given one build of the tool.
    pub key: Hash,
    parts: BTreeMap<&'static str, Vec<u8>>,
    links: (Blob, Vec<u8>),
    /// Of the large tables.
    blocks: BTreeMap<&'a str, Arc<[Block]>>,
    deflate: Deflate,
}

fn level(bytes: &[u8]) -> Option<i32> {
    if bytes.len() >= SHORT_RECORD { Some(LEVEL) } else { None }
}

fn game_file(summary: &Summary) -> Option<&str> {
    Some(&summary.schema()?.game_file.as_ref()?.text)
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
        records: SortedMap::new(),
        large_tables: SortedMap::new(),
        game_file: game_file(summary).map(|text| Hash::of(text.as_bytes())),
        parts: SortedMap::new(),
    }
}

impl<'a> Contents<'a> {
    /// For its hashes and its entries. `files` are the mod's own, or what `--optimize` has made of them.
    pub fn of(analysis: &'a Analysis, files: &'a [Shipped]) -> Self {
        Self::new(analysis, files, &KeptTables::default(), |_, _, _| None)
    }

    /// To be written. A block that the `earlier` release has is not deflated again.
    pub fn to_pack(
        packable: &'a Packable,
        files: &'a [Shipped],
        earlier: &KeptTables,
        deflate: Deflate,
    ) -> Self {
        Self::new(&packable.0, files, earlier, deflate)
    }

    pub(super) fn new(
        analysis: &'a Analysis,
        files: &'a [Shipped],
        earlier: &KeptTables,
        deflate: Deflate,
    ) -> Self {
        let summary = &*analysis.summary;
        let (mut entries, needs) = (entries(summary, files), summary.needs());
        let mut parts = BTreeMap::new();
        if summary.format() >= 3
            && let Some(builder) = analysis.model.layer_builder(summary, &needs)
        {
            parts = builder.parts();
            entries.parts = parts.iter().map(|(name, bytes)| (*name, Hash::of(bytes))).collect();
        }

        let (mut small, mut large) = (Vec::new(), Vec::new());
        for table in summary.game.iter().flat_map(|game| game.schema().tables.values()) {
            let count = match analysis.model.skipped.get(table.name) {
                Some(kept) => kept.records,
                None => analysis.packed(table.name).len(),
            };
            if table.is_large(count) {
                large.push((table, count));
            } else if count > 0 || !needs.changes {
                small.push(table.name);
            }
        }

        let of_records = || {
            let hashes = |table: &'static str| (table, hashes(analysis.packed(table)));
            entries.records =
                small.into_par_iter().map(hashes).collect::<Vec<_>>().into_iter().collect();

            let blocks = |(table, _): &(&Table, _)| {
                let earlier = earlier.blocks(table.name);
                (table.name, blocks(table, analysis, needs.changes, earlier, deflate))
            };
            let blocks: BTreeMap<_, _> = large.par_iter().with_max_len(1).map(blocks).collect();
            for (table, count) in large {
                let hashes = blocks[table.name].iter().map(|block| block.blob.hash);
                entries.large_tables.insert(table.name, TableEntry::new(hashes, count as u64));
            }
            (entries.hash(), blocks)
        };
        let of_links = || {
            let bytes = links::encode(analysis);
            // It says the same few words again and again, so the quickest level does nearly as well.
            let level = if bytes.len() >= SHORT_RECORD { Some(1) } else { None };
            store(Hash::of(&bytes), level, bytes, deflate)
        };
        let (links, (hash, blocks)) = rayon::join(of_links, of_records);

        let mut key = Digest::default();
        key.add((hash, links.0.hash, summary.zip_without_folder, order(files), encoding(summary)));
        key.add(files.iter().filter_map(|file| file.made_from).collect::<Vec<_>>());
        key.add(files.iter().map(|file| file.is_executable).collect::<Vec<_>>());
        Self { analysis, entries, hash, key: key.hash(), links, parts, blocks, deflate }
    }

    pub fn links(&self) -> Links {
        internal::decode(&links::encode(self.analysis)).expect("it was encoded so")
    }

    /// The large tables that the next build need not read, if they stay the same.
    pub fn kept_tables(&self) -> KeptTables {
        KeptTables::of(self.analysis, &self.blocks)
    }

    /// Their blobs, and their stored bytes one after another.
    fn store_records(
        &self,
        records: &[StoredRecord],
        hashes: &[(&str, Hash)],
    ) -> (Vec<Blob>, Vec<u8>) {
        let mut bytes = Vec::with_capacity(records.len() * 512);
        let mut blobs = Vec::with_capacity(records.len());
        StoredRecord::encode_each(records, |plain| {
            let (_, hash) = hashes[blobs.len()];
            let (blob, deflated) = try_deflate(hash, level(plain), plain, self.deflate);
            bytes.extend_from_slice(deflated.as_deref().unwrap_or(plain));
            blobs.push(blob);
        });
        (blobs, bytes)
    }

    /// Adds the records to a pack that has the files, and closes it.
    pub fn finish_pack<W: Write>(&self, mut pack: Writer<W>) -> io::Result<W> {
        pack.reserve(self.entries.records.values().map(Vec::len).sum::<usize>() + 1);
        for (table, hashes) in &self.entries.records {
            let records = self.analysis.packed(table);
            let batches = Vec::from_iter(records.chunks(BATCH).zip(hashes.chunks(BATCH)));
            for batches in batches.chunks(rayon::current_num_threads() * 2) {
                let store = |&(records, hashes): &(_, _)| self.store_records(records, hashes);
                for (blobs, bytes) in batches.par_iter().map(store).collect::<Vec<_>>() {
                    let mut rest = &bytes[..];
                    for blob in blobs {
                        let stored;
                        (stored, rest) = rest.split_at(blob.stored().0 as usize);
                        pack.add(blob, |out| out.write_all(stored))?;
                    }
                }
            }
        }

        let mut lists = BlockLists::new();
        for (table, blocks) in &self.blocks {
            for Block { first_id, blob, stored } in blocks.iter() {
                pack.add(*blob, |out| out.write_all(stored))?;
                lists.entry(table).or_default().push((first_id, blob.hash));
            }
        }

        let summary = &self.analysis.summary;
        let game_file = game_file(summary).map(str::as_bytes);
        for bytes in game_file.into_iter().chain(self.parts.values().map(Vec::as_slice)) {
            let (blob, deflated) = try_deflate(Hash::of(bytes), level(bytes), bytes, self.deflate);
            pack.add(blob, |out| out.write_all(deflated.as_deref().unwrap_or(bytes)))?;
        }
        let (links, stored) = &self.links;
        pack.add(*links, |out| out.write_all(stored))?;

        let mut sources = Vec::new();
        if game_file.is_some() {
            let files = summary.shipped().iter().filter(|file| file.is_source());
            sources = files.map(|file| file.path.as_str()).collect();
        }
        let extras = Extras {
            blocks: lists,
            encoding: encoding(summary),
            more_sources: !sources.is_empty() && summary.has_unshipped_sources(),
            sources,
        };
        pack.finish(&self.entries, links.hash, extras)
    }
}

fn encoding(summary: &Summary) -> Option<&'static str> {
    summary.config.encoding.map(|page| page.name())
}

fn hashes(records: &[StoredRecord]) -> Vec<(&str, Hash)> {
    let mut all = Vec::from_iter(records.iter().map(|it| (it.id.as_str(), Hash::from([0; 32]))));
    all.par_chunks_mut(BATCH).zip(records.par_chunks(BATCH)).for_each(|(hashes, records)| {
        let mut hashes = hashes.iter_mut();
        StoredRecord::encode_each(records, |bytes| {
            let (_, hash) = hashes.next().expect("there is one for each record");
            *hash = Hash::of(bytes);
        });
    });
    all
}

/// Those of a large table. A mod's hold `changes`.
fn blocks(
    table: &Table,
    analysis: &Analysis,
    changes: bool,
    earlier: &[Block],
    deflate: Deflate,
) -> Arc<[Block]> {
    if let Some(kept) = analysis.model.skipped.get(table.name) {
        return kept.blocks.clone();
    }

    let block = |(position, rows): (usize, &[StoredRecord])| {
        let bytes = if changes { encode_block_of_maps(rows) } else { encode_block(table, rows) };
        let (hash, first_id) = (Hash::of(&bytes), rows[0].id.clone());
        match earlier.get(position) {
            Some(same) if same.blob.hash == hash => same.clone(),
            _ => {
                let (blob, stored) = store(hash, Some(LEVEL), bytes, deflate);
                Block { first_id, blob, stored }
            }
        }
    };
    let runs = Vec::from_iter(StoredRecord::blocks(analysis.packed(table.name)));
    runs.into_par_iter().enumerate().map(block).collect::<Vec<_>>().into()
}
