//! What a manifest lists, borrowed. Its hash and its JSON are made from this in one pass.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::sorted::SortedMap;
use crate::{Hash, ModPath};

/// What a manifest says of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileEntry {
    /// The hash of the file.
    pub blake3: Hash,
    /// Its length in bytes.
    pub size: u64,
    /// For text that holds a carriage return: the hash that it would have with LF line ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lf: Option<Hash>,
    /// For a picture that `--optimize` has packed tighter: the hash of the file that it was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Hash>,
    /// It is a program or a script, and gets the executable bit where the system has one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

/// What a manifest says of one [large table](crate#large-tables).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableEntry {
    /// The hash of the hashes of its blocks.
    pub blake3: Hash,
    /// How many records it has.
    pub records: u64,
}

impl TableEntry {
    #[doc(hidden)]
    pub fn new(blocks: impl Iterator<Item = Hash>, records: u64) -> Self {
        let hashes: Vec<u8> = blocks.flat_map(|hash| *hash.as_bytes()).collect();
        Self { blake3: Hash::of(&hashes), records }
    }
}

/// Paths and ids are sorted.
pub struct Entries<'a> {
    pub format: u32,
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub game: &'a str,
    pub schema: u32,
    pub files: Vec<(&'a ModPath, FileEntry)>,
    pub records: SortedMap<&'a str, Vec<(&'a str, Hash)>>,
    pub large_tables: SortedMap<&'a str, TableEntry>,
    pub game_file: Option<Hash>,
    pub parts: SortedMap<&'a str, Hash>,
}

impl Entries<'_> {
    /// The release's hash.
    pub fn hash(&self) -> Hash {
        const PIECE: usize = 64 << 10;
        let (mut hasher, mut bytes) = (blake3::Hasher::new(), Vec::new());
        let mut entry = |texts: &[&str], hash: &[u8]| {
            for text in texts {
                bytes.extend((text.len() as u64).to_le_bytes());
                bytes.extend(text.as_bytes());
            }
            bytes.extend(hash);
            if bytes.len() >= PIECE {
                hasher.update(&bytes[..PIECE]);
                bytes.drain(..PIECE);
            }
        };
        entry(&[self.name, self.version.unwrap_or(""), self.game], &[]);
        for (path, file) in &self.files {
            entry(&["", path], file.blake3.as_bytes());
        }
        for (table, records) in &self.records {
            for (id, hash) in records {
                entry(&[table, id], hash.as_bytes());
            }
        }
        for (name, table) in &self.large_tables {
            entry(&[name, ""], table.blake3.as_bytes());
        }
        if let Some(hash) = self.game_file {
            entry(&["", ""], hash.as_bytes());
        }
        for (name, hash) in &self.parts {
            entry(&["", "", name], hash.as_bytes());
        }
        if self.format >= 3 {
            entry(&[], &self.schema.to_le_bytes());
        }
        Hash::so_far(hasher.update(&bytes))
    }

    /// The contents of a `.manifest.json` file: sorted, one entry a line.
    pub fn write_json<W: Write>(&self, hash: Hash, out: &mut W) -> io::Result<()> {
        write!(out, "{{\n  \"format\": {}", self.format)?;
        field(out, "name", &self.name)?;
        field(out, "version", &self.version)?;
        field(out, "game", &self.game)?;
        field(out, "schema", &self.schema)?;
        field(out, "hash", &hash)?;
        out.write_all(b",\n  \"files\": ")?;
        object(out, "  ", self.files.iter().map(|(path, file)| (path.as_str(), file)), json)?;
        out.write_all(b",\n  \"records\": ")?;
        object(out, "  ", self.records.iter().map(|(table, ids)| (*table, ids)), |out, ids| {
            object(out, "    ", ids.iter().map(|(id, hash)| (*id, hash)), hex)
        })?;
        if !self.large_tables.is_empty() {
            out.write_all(b",\n  \"large_tables\": ")?;
            object(out, "  ", self.large_tables.iter().map(|(name, it)| (*name, it)), json)?;
        }
        if let Some(hash) = &self.game_file {
            field(out, "game_file", hash)?;
        }
        if !self.parts.is_empty() {
            out.write_all(b",\n  \"parts\": ")?;
            object(out, "  ", self.parts.iter().map(|(name, hash)| (*name, hash)), json)?;
        }
        out.write_all(b"\n}\n")
    }
}

fn json(out: &mut impl Write, value: impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

/// As [`json`] writes it. There may be a million, and no digit needs an escape.
fn hex(out: &mut impl Write, hash: &Hash) -> io::Result<()> {
    let digits = blake3::Hash::from(*hash.as_bytes()).to_hex();
    [b"\"", digits.as_bytes(), b"\""].into_iter().try_for_each(|bytes| out.write_all(bytes))
}

fn field(out: &mut impl Write, name: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n  \"{name}\": ")?;
    json(out, value)
}

fn object<'a, W: Write, T>(
    out: &mut W,
    indent: &str,
    entries: impl ExactSizeIterator<Item = (&'a str, T)>,
    write_value: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    if entries.len() == 0 {
        return out.write_all(b"{}");
    }
    for (number, (key, value)) in entries.enumerate() {
        out.write_all(if number == 0 { b"{\n  " } else { b",\n  " })?;
        out.write_all(indent.as_bytes())?;
        json(out, key)?;
        out.write_all(b": ")?;
        write_value(out, value)?;
    }
    write!(out, "\n{indent}}}")
}
