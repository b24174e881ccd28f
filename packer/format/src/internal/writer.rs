//! Writes a pack.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::encode::{write_header, write_index};
use crate::entries::Entries;
use crate::layout::{Blob, Blocks, File, HEADER, Index};
use crate::sorted::distinct;
use crate::{FileEntry, Hash};

/// For each large table, the first id and the hash of each of its blocks.
pub type BlockLists<'a> = BTreeMap<&'a str, Vec<(&'a str, Hash)>>;

/// What an index says that a manifest does not.
#[derive(Default)]
pub struct Extras<'a> {
    pub blocks: BlockLists<'a>,
    pub encoding: Option<&'a str>,
    pub sources: Vec<&'a str>,
    pub more_sources: bool,
}

/// Writes a pack from front to back: first every blob, then the index that names them.
pub struct Writer<W> {
    out: W,
    blobs: Vec<Blob>,
    numbers: HashMap<Hash, usize>,
    position: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, format: u32) -> io::Result<Self> {
        write_header(&mut out, format)?;
        Ok(Self { out, blobs: Vec::new(), numbers: HashMap::default(), position: HEADER })
    }

    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Makes room for this many more blobs.
    pub fn reserve(&mut self, blobs: usize) {
        self.blobs.reserve_exact(blobs);
        self.numbers.reserve(blobs);
    }

    /// Has `write` append the stored bytes of `blob`, unless equal content is there already.
    /// Gives their offset if it did.
    pub fn add(
        &mut self,
        blob: Blob,
        write: impl FnOnce(&mut W) -> io::Result<()>,
    ) -> io::Result<Option<u64>> {
        let Entry::Vacant(entry) = self.numbers.entry(blob.hash) else { return Ok(None) };
        write(&mut self.out)?;
        entry.insert(self.blobs.len());
        self.blobs.push(blob);
        let offset = self.position;
        self.position += blob.stored().0;
        Ok(Some(offset))
    }

    /// Writes the index. Every hash in `entries` and `extras`, and `links`, must have been added.
    pub fn finish<'a>(
        mut self,
        entries: &Entries<'a>,
        links: Hash,
        extras: Extras,
    ) -> io::Result<W> {
        let Extras { blocks, encoding, sources, more_sources } = extras;
        let numbers = &self.numbers;
        let file = |file: &FileEntry| File {
            blob: numbers[&file.blake3],
            lf: file.lf,
            source: file.source,
            executable: file.executable,
        };
        let large_tables = entries.large_tables.iter().map(|(name, table)| {
            let blocks = blocks[name].iter().map(|(first, hash)| ((*first).into(), numbers[hash]));
            (name.to_string(), Blocks { records: table.records, blocks: blocks.collect() })
        });
        let numbered = |ids: &[(&'a str, Hash)]| {
            Numbered(ids.iter().map(|(id, hash)| (*id, numbers[hash])).collect())
        };
        let files = entries.files.iter().map(|(path, entry)| ((*path).clone(), file(entry)));
        let tables = entries.records.iter().map(|(table, ids)| ((*table).into(), numbered(ids)));
        let parts = entries.parts.iter().map(|(name, hash)| (name.to_string(), numbers[hash]));

        let index = Index {
            name: entries.name.into(),
            version: entries.version.map(Into::into),
            game: entries.game.into(),
            schema: entries.schema,
            blobs: self.blobs,
            files: files.collect(),
            tables: tables.collect(),
            links: numbers[&links],
            encoding: encoding.map(Into::into),
            large_tables: large_tables.collect(),
            parts: parts.collect(),
            shape: None,
            base: None,
            depends: Vec::new(),
            sources: distinct(sources.into_iter().map(Into::into)),
            more_sources,
            game_file: entries.game_file.map(|hash| numbers[&hash]),
        };
        write_index(&mut self.out, &index)?;
        Ok(self.out)
    }
}

/// A table's ids, each with the number of its blob.
struct Numbered<'a>(Vec<(&'a str, usize)>);

impl Serialize for Numbered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
