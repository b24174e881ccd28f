//! Hashes and probes every file, in parallel, and hands the games their text.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use modpacker_format::{Hash, ModPath};
use modpacker_games::{Content, Damage, FileId, Loader, MAX_TEXT};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::error::Doing;
use crate::probe::probe;
use crate::rules::UNREADABLE;
use crate::scan::Found;
use crate::stamp::Stamp;
use crate::{Error, Finding, Observer, Place};

/// A file up to this size is handled in one piece. A larger one is streamed.
pub(crate) const IN_MEMORY: u64 = 8 << 20;

/// All that follows from a file's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub size: u64,
    pub hash: Hash,
    pub(crate) crc32: u32,
    /// For text with a carriage return, the hash that it would have with LF line ends.
    pub(crate) lf: Option<Hash>,
    pub content: Content,
    pub(crate) damage: Option<Damage>,
    /// Whether the probe was asked for a full decode.
    decoded: bool,
}

/// A file that the mod ships.
#[derive(Debug)]
pub struct Shipped {
    pub path: ModPath,
    /// Where its bytes stand on disk.
    pub source: PathBuf,
    /// The place and the hash of the file that it was made from, if `--optimize` made it.
    pub(crate) made_from: Option<(PathBuf, Hash)>,
    pub facts: Facts,
    /// What it was read as, such as "monsters".
    pub read_as: Option<String>,
    pub(crate) stamp: Option<Stamp>,
}

impl Shipped {
    /// The modder's own file.
    pub fn original(&self) -> &Path {
        self.made_from.as_ref().map_or(&self.source, |(source, _)| source)
    }

    /// Its bytes, which are certain to be those that were checked.
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        let bytes =
            read_up_to(&self.source, self.facts.size).map_err(|error| self.failed(error))?;
        if Hash::of(&bytes) == self.facts.hash {
            Ok(bytes)
        } else {
            Err(Error::Changed(self.source.clone()))
        }
    }

    /// Hands `each` its bytes piece by piece. Only at the end is it certain that they are unchanged.
    pub(crate) fn stream(
        &self,
        mut each: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut file =
            File::open(&self.source).map_err(|error| self.failed(error))?.take(self.facts.size + 1);
        let (mut hasher, mut piece) = (blake3::Hasher::new(), Vec::new());
        // Pieces of one size, since a compressor's output may depend on where they end.
        while file.by_ref().take(1 << 20).read_to_end(&mut piece).doing("read", &self.source)? > 0 {
            hasher.update(&piece);
            each(&piece)?;
            piece.clear();
        }
        if hasher.finalize() == *self.facts.hash.as_bytes() {
            Ok(())
        } else {
            Err(Error::Changed(self.source.clone()))
        }
    }

    fn failed(&self, cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::NotFound => Error::Changed(self.source.clone()),
            _ => Error::Io { action: "read", path: self.source.clone(), cause },
        }
    }
}

/// Reads one byte more than `size` at most, which shows that the file has grown.
pub(crate) fn read_up_to(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(size + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Drops, with a finding, each file that cannot be read.
pub(crate) fn survey(
    files: Vec<Found>,
    decode: bool,
    cache: &Cache,
    observer: &dyn Observer,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Shipped>, Error> {
    observer.begin("Checking", files.iter().map(|file| file.size).sum());
    let known =
        cache.sources.values().map(|(_, facts)| facts).filter(|facts| facts.decoded == decode);
    let known: HashMap<_, _> = known.map(|facts| (facts.hash, facts)).collect();
    let surveyed = files.par_iter().with_max_len(16).map(|file| {
        let cached = cache.sources.get(file.path.as_str());
        let facts = match cached.filter(|(stamp, facts)| {
            stamp.is_some() && *stamp == file.stamp && facts.decoded == decode
        }) {
            Some((_, facts)) => Ok(Some(facts.clone())),
            None => learn(&file.source, file.size, decode, &known),
        };
        observer.advance(file.size);
        facts
    });
    let mut shipped = Vec::with_capacity(files.len());
    for (facts, Found { path, source, stamp, .. }) in
        surveyed.collect::<Vec<_>>().into_iter().zip(files)
    {
        match facts {
            Ok(Some(facts)) => {
                shipped.push(Shipped { path, source, made_from: None, facts, read_as: None, stamp })
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                findings.push(
                    UNREADABLE.at(Place::file(&*path), format!("`{path}` cannot be read: {error}")),
                );
            }
            _ => return Err(Error::Changed(source)),
        }
    }
    Ok(shipped)
}

/// `None` if the file changes under us.
pub(crate) fn learn(
    path: &Path,
    size: u64,
    decode: bool,
    known: &HashMap<Hash, &Facts>,
) -> io::Result<Option<Facts>> {
    if size <= IN_MEMORY {
        let bytes = read_up_to(path, size)?;
        let hash = Hash::of(&bytes);
        if let Some(&facts) = known.get(&hash) {
            return Ok(Some(facts.clone()));
        }
        let content = probe(Cursor::new(&bytes), size, decode)?;
        let lf = (content == Content::Text && bytes.contains(&b'\r')).then(|| lf_hash(&bytes));
        let damage = Damage::of(&bytes, &content);
        let facts = Facts {
            size,
            hash,
            crc32: crc32fast::hash(&bytes),
            lf,
            content,
            damage,
            decoded: decode,
        };
        return Ok((bytes.len() as u64 == size).then_some(facts));
    }
    let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
    let before = file.get_ref().metadata()?;
    let mut sums = Sums::default();
    let read = io::copy(&mut file, &mut sums)?;
    let hash = <[u8; 32]>::from(sums.hash.finalize()).into();
    if let Some(&facts) = known.get(&hash) {
        return Ok(Some(facts.clone()));
    }
    file.rewind()?;
    let content = probe(&mut file, size, decode)?;
    let damage = match content {
        Content::Text if size <= MAX_TEXT => Damage::of(&read_up_to(path, size)?, &content),
        _ if !sums.has_content => Some(Damage::Zeros),
        _ => None,
    };
    let after = file.get_ref().metadata()?;
    let steady = read == size
        && Stamp::of(&before) == Stamp::of(&after)
        && before.modified().ok() == after.modified().ok();
    Ok(steady.then_some(Facts {
        size,
        hash,
        crc32: sums.crc32.finalize(),
        lf: None,
        damage,
        content,
        decoded: decode,
    }))
}

fn lf_hash(text: &[u8]) -> Hash {
    let mut plain = Vec::with_capacity(text.len());
    for (number, part) in text.split(|&byte| byte == b'\r').enumerate() {
        plain.extend((number > 0 && !part.starts_with(b"\n")).then_some(b'\n'));
        plain.extend_from_slice(part);
    }
    Hash::of(&plain)
}

#[derive(Default)]
struct Sums {
    hash: blake3::Hasher,
    crc32: crc32fast::Hasher,
    /// A byte other than zero was seen.
    has_content: bool,
}

impl Write for Sums {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        self.crc32.update(bytes);
        self.has_content = self.has_content || bytes.iter().any(|byte| *byte != 0);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hands a game the bytes that were hashed, or fails the build.
pub(crate) struct CheckedLoader<'a> {
    pub files: &'a [Shipped],
    pub failure: OnceLock<Error>,
}

impl Loader for CheckedLoader<'_> {
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        self.files[file.index()].read().map_err(|error| self.failure.set(error)).ok()
    }
}
