use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use flate2::{Decompress, FlushDecompress};
use foldhash::HashMap;
use serde::de::DeserializeOwned;

use crate::block::Block;
use crate::cbor::Cbor;
use crate::entries::Entries;
use crate::error::readable;
use crate::layout::{Blob, HEADER, Index, MAGIC, TRAILER};
use crate::needs::{Dependency, Needs, part};
use crate::shape::{Shape, TableShape};
use crate::sorted::SortedMap;
use crate::stream::{Stream, damaged};
use crate::{Error, FileEntry, Hash, Manifest, ModPath, TableEntry};

/// No record that modpacker writes comes near this, so a larger one is not read into memory.
const MAX_RECORD: u64 = 256 << 20;

/// This much memory is taken on the word of a size that no hash has confirmed.
pub(crate) const MAX_UNCHECKED: u64 = 16 << 20;

/// An open pack: every table of a mod as typed records, and every file that it ships.
#[derive(Debug)]
pub struct Pack<R = File> {
    /// Only [`Pack::ids`] locks it. Whatever else reads has the pack to itself.
    pub(crate) reader: Mutex<R>,
    pub(crate) format: u32,
    pub(crate) index: Arc<Index>,
    pub(crate) offsets: Arc<[u64]>,
    pub(crate) cache: Arc<Cache>,
}

/// What has been read of the large tables.
#[derive(Debug)]
pub(crate) struct Cache {
    /// With its blob. Records are often asked for in order.
    last_block: Mutex<Option<(usize, Arc<Block>)>>,
    /// By blob. Mods look up records all over a table, and then the game reads all of it.
    kept: Mutex<HashMap<usize, Arc<Block>>>,
    pub ids: SortedMap<String, OnceLock<Vec<String>>>,
}

impl Cache {
    pub(crate) fn last_block(&self) -> MutexGuard<'_, Option<(usize, Arc<Block>)>> {
        self.last_block.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn kept(&self) -> MutexGuard<'_, HashMap<usize, Arc<Block>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<R: Clone> Clone for Pack<R> {
    fn clone(&self) -> Self {
        self.with_reader(self.reader.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

impl<R> Pack<R> {
    pub(crate) fn with_reader<Other>(&self, reader: Other) -> Pack<Other> {
        Pack {
            reader: Mutex::new(reader),
            format: self.format,
            index: self.index.clone(),
            offsets: self.offsets.clone(),
            cache: self.cache.clone(),
        }
    }

    pub(crate) fn reader(&mut self) -> &mut R {
        self.reader.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pack {
    /// Opens the pack at `path` and checks its index.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(File::open(path)?)
    }
}

impl<R: Read + Seek> Pack<R> {
    /// Opens the pack that fills `reader` and checks its index.
    pub fn new(mut reader: R) -> Result<Self, Error> {
        let length = reader.seek(SeekFrom::End(0))?;
        let header = read_at(&mut reader, 0, HEADER.min(length))?;
        let format = header.strip_prefix(&MAGIC).ok_or(Error::WrongKind("pack"))?;
        let cut = || Error::Damaged("it is cut short, or its end was altered".into());
        let format = u32::from_le_bytes(format.try_into().map_err(|_| cut())?);
        readable(format)?;

        let index_end = length.checked_sub(TRAILER).ok_or_else(cut)?;
        let trailer = read_at(&mut reader, index_end, TRAILER)?;
        let (index_size, index_hash) = trailer.split_first_chunk().ok_or_else(cut)?;
        let index_size = u64::from_le_bytes(*index_size);
        let index_start = index_end.checked_sub(index_size).ok_or_else(cut)?;
        // A large one is hashed as a stream first, so that an altered length cannot make us allocate.
        let altered = || Error::Damaged("its index does not match its hash".into());
        if index_size > MAX_UNCHECKED {
            reader.seek(SeekFrom::Start(index_start))?;
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(reader.by_ref().take(index_size))?;
            if Hash::so_far(&hasher).as_bytes() != index_hash {
                return Err(altered());
            }
        }
        let bytes = read_at(&mut reader, index_start, index_size)?;
        if Hash::of(&bytes).as_bytes() != index_hash {
            return Err(altered());
        }

        let index = Index::decode(&bytes)
            .map_err(|error| Error::Damaged(format!("its index cannot be read: {error}")))?;
        // No hash covers the header, so it is compared with the index.
        let offsets = if format == index.format() { offsets(&index, index_start) } else { None };
        let offsets =
            offsets.ok_or_else(|| Error::Damaged("its index does not fit its contents".into()))?;

        let ids = index.large_tables.keys().map(|table| (table.clone(), OnceLock::new()));
        let cache =
            Cache { last_block: Mutex::default(), kept: Mutex::default(), ids: ids.collect() };
        Ok(Self {
            reader: Mutex::new(reader),
            format,
            index: index.into(),
            offsets: offsets.into(),
            cache: cache.into(),
        })
    }

    /// The mod's name.
    pub fn name(&self) -> &str {
        &self.index.name
    }

    /// The mod's version, if it has one.
    pub fn version(&self) -> Option<&str> {
        self.index.version.as_deref()
    }

    /// The game, as `--game` spells it, or the title in its game file.
    pub fn game(&self) -> &str {
        &self.index.game
    }

    /// The text of the game file that it was built from, if any.
    pub fn game_file(&mut self) -> Result<Option<String>, Error> {
        let Some(blob) = self.index.game_file else { return Ok(None) };
        let text = String::from_utf8(self.content(blob, "its game file")?);
        text.map(Some).map_err(|_| Error::Damaged("its game file is not UTF-8".into()))
    }

    /// The path of every file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &ModPath> {
        self.index.files.keys()
    }

    /// Reads one file.
    pub fn file(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.whole(self.blob_of(path)?, format_args!("file `{path}`"))
    }

    /// Writes one file to `out` without holding it in memory.
    ///
    /// The hash is known only at the end: after an error, throw away what was written.
    pub fn copy_file(&mut self, path: &str, out: impl Write) -> Result<(), Error> {
        self.copy(self.blob_of(path)?, &format!("file `{path}`"), out)
    }

    pub(crate) fn blob_of(&self, path: &str) -> Result<usize, Error> {
        let file = self.index.files.get(path);
        file.map(|file| file.blob).ok_or_else(|| Error::NotFound(format!("file `{path}`")))
    }

    /// The manifest of this release, equal to the one that was written beside the pack.
    pub fn manifest(&self) -> Manifest {
        self.entries().to_manifest()
    }

    pub(crate) fn entries(&self) -> Entries<'_> {
        let Index { name, version, game, schema, blobs, files, tables, .. } = &*self.index;
        let large_tables = self.index.large_tables.iter().map(|(name, table)| {
            let hashes = table.blocks.iter().map(|(_, blob)| blobs[*blob].hash);
            (name.as_str(), TableEntry::new(hashes, table.records))
        });
        let files = files.iter().map(|(path, file)| {
            let blob = blobs[file.blob];
            let crate::layout::File { lf, source, executable, .. } = *file;
            (path, FileEntry { blake3: blob.hash, size: blob.size, lf, source, executable })
        });
        let records = tables.iter().map(|(table, ids)| {
            let hashes = ids.iter().map(|(id, &blob)| (id.as_str(), blobs[blob].hash));
            (table.as_str(), hashes.collect())
        });
        let parts = self.index.parts.iter().map(|(name, blob)| (name.as_str(), blobs[*blob].hash));
        Entries {
            format: self.format,
            name,
            version: version.as_deref(),
            game,
            schema: *schema,
            files: files.collect(),
            records: records.collect(),
            large_tables: large_tables.collect(),
            game_file: self.index.game_file.map(|blob| blobs[blob].hash),
            parts: parts.collect(),
        }
    }

    /// Reads every byte of the pack and checks it against its hash.
    pub fn verify(&mut self) -> Result<(), Error> {
        let mut names = vec![String::from("a part of it"); self.offsets.len()];
        for (table, ids) in &self.index.tables {
            for (id, &blob) in ids {
                names[blob] = format!("record `{id}` in `{table}`");
            }
        }
        for (path, file) in &self.index.files {
            names[file.blob] = format!("file `{path}`");
        }
        for table in self.index.clone().large_tables.keys() {
            self.each_block(table, &mut |_| Ok(()))?;
        }
        names.iter().enumerate().try_for_each(|(blob, what)| self.copy(blob, what, io::sink()))
    }

    pub(crate) fn decode<T: DeserializeOwned>(
        &mut self,
        blob: usize,
        what: &str,
    ) -> Result<T, Error> {
        T::deserialize(&mut Cbor::strict(&self.content(blob, what)?))
            .map_err(|error| Error::Damaged(format!("{what} cannot be read: {error}")))
    }

    /// One of the [parts](part) of format 3, or the default if the pack lacks it.
    pub(crate) fn part<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T, Error> {
        match self.index.parts.get(name) {
            Some(&blob) => self.decode(blob, &format!("its part `{name}`")),
            None => Ok(T::default()),
        }
    }

    pub(crate) fn needs(&mut self) -> Result<Needs, Error> {
        if self.format >= 3 {
            return self.part(part::NEEDS);
        }

        let dependency = |name: &String| Dependency { name: name.clone(), ..Dependency::default() };
        let depends = self.index.depends.iter().map(dependency).collect();
        Ok(Needs { base: self.index.base.clone(), depends, ..Needs::default() })
    }

    /// Empty without a game file.
    pub(crate) fn shape(&mut self) -> Result<Shape, Error> {
        let mut shape: Shape = match self.index.shape {
            Some(blob) if self.format < 3 => self.decode(blob, "its shape")?,
            _ => self.part(part::SHAPE)?,
        };
        shape.values_mut().for_each(TableShape::spell_out_lists);
        Ok(shape)
    }

    /// For a blob that is no file.
    pub(crate) fn content(&mut self, blob: usize, what: impl Display) -> Result<Vec<u8>, Error> {
        if self.index.blobs[blob].size > MAX_RECORD {
            return Err(Error::Damaged(format!("{what} is too large to be one")));
        }
        self.whole(blob, what)
    }

    /// In one piece, which is faster than a stream. The content's hash shows that it is right.
    pub(crate) fn whole(&mut self, number: usize, what: impl Display) -> Result<Vec<u8>, Error> {
        let blob = self.index.blobs[number];
        if blob.deflated.is_some() && blob.size > MAX_UNCHECKED {
            let mut bytes = Vec::new();
            return self.copy(number, &what.to_string(), &mut bytes).map(|()| bytes);
        }
        let offset = self.offsets[number];
        let mut bytes = read_at(self.reader(), offset, blob.stored().0)?;
        if blob.deflated.is_some() {
            let mut content = vec![0; blob.size as usize];
            let inflated =
                Decompress::new(false).decompress(&bytes, &mut content, FlushDecompress::Finish);
            inflated.map_err(|_| damaged(&what.to_string()))?;
            bytes = content;
        }
        if Hash::of(&bytes) == blob.hash { Ok(bytes) } else { Err(damaged(&what.to_string())) }
    }

    pub(crate) fn seek_to(&mut self, blob: usize) -> io::Result<Blob> {
        let offset = self.offsets[blob];
        self.reader().seek(SeekFrom::Start(offset))?;
        Ok(self.index.blobs[blob])
    }

    fn copy(&mut self, number: usize, what: &str, mut out: impl Write) -> Result<(), Error> {
        let blob = self.seek_to(number)?;
        let copied = io::copy(&mut Stream::new(self.reader(), blob, what), &mut out);
        copied.map(drop).map_err(crate::stream::cause)
    }
}

/// Where each blob starts, if the blobs fill the pack up to `end` and every number names one.
fn offsets(index: &Index, end: u64) -> Option<Vec<u64>> {
    let mut offsets = Vec::with_capacity(index.blobs.len());
    let mut next = HEADER;
    for blob in &index.blobs {
        offsets.push(next);
        next = next.checked_add(blob.stored().0)?;
    }
    let files = index.files.values().map(|file| &file.blob);
    let records = index.tables.values().flat_map(|ids| ids.values());
    let blocks = index.large_tables.values().flat_map(|table| &table.blocks).map(|(_, blob)| blob);
    let mut numbers = files
        .chain(records)
        .chain(blocks)
        .chain(&index.game_file)
        .chain(index.parts.values())
        .chain(&index.shape)
        .chain([&index.links]);
    let are_blobs = numbers.all(|&blob| blob < offsets.len());
    if are_blobs && next == end { Some(offsets) } else { None }
}

pub(crate) fn read_at(reader: &mut (impl Read + Seek), at: u64, size: u64) -> io::Result<Vec<u8>> {
    reader.seek(SeekFrom::Start(at))?;
    let mut bytes = vec![0; usize::try_from(size).map_err(io::Error::other)?];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}
