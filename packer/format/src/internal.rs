//! What modpacker itself needs beyond reading: the writer, and the links between records.
//! Nothing here is promised to other programs.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

pub use crate::layout::Blob;
use crate::layout::{File, HEADER, Index, MAGIC};
use crate::{Error, FORMAT, FileEntry, Hash, Manifest, ModPath, Pack, Value};

/// A record's table and id.
pub type RecordKey = (String, String);

/// What one record refers to within its own mod.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses {
    pub files: Vec<ModPath>,
    pub records: Vec<RecordKey>,
}

/// What the records refer to, by table and id. A record that refers to nothing is left out.
pub type Links = BTreeMap<String, BTreeMap<String, Uses>>;

/// The bytes of a record, which its hash is taken from.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("writing to memory does not fail");
    bytes
}

pub fn is_pack(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

pub fn file_entry(blake3: Hash, size: u64, lf: Option<Hash>, source: Option<Hash>) -> FileEntry {
    FileEntry { blake3, size, lf, source }
}

/// The hash of the modder's own file, whether or not `--optimize` has repacked it.
pub fn original(file: &FileEntry) -> Hash {
    file.source.unwrap_or(file.blake3)
}

/// How many bytes a file takes in the pack, and so in a zip.
pub fn stored_size<R>(pack: &Pack<R>, path: &str) -> Option<u64> {
    Some(pack.index.blobs[pack.index.files.get(path)?.blob].stored().0)
}

/// `identity` is the name, version, game and schema version.
pub fn manifest(
    identity: (&str, Option<&str>, &str, u32),
    files: BTreeMap<ModPath, FileEntry>,
    records: BTreeMap<String, BTreeMap<String, Hash>>,
) -> Manifest {
    Manifest::new(identity, files, records)
}

/// Every record, by table and id.
pub fn records<R: Read + Seek>(
    pack: &mut Pack<R>,
) -> Result<BTreeMap<String, BTreeMap<String, Value>>, Error> {
    let tables = pack.index.tables.clone();
    let table = |(table, ids): (String, BTreeMap<String, usize>)| {
        let records = ids.into_iter().map(|(id, blob)| Ok((id, pack.decode(blob, "a record")?)));
        Ok((table, records.collect::<Result<_, Error>>()?))
    };
    tables.into_iter().map(table).collect()
}

pub fn links<R: Read + Seek>(pack: &mut Pack<R>) -> Result<Links, Error> {
    pack.decode(pack.index.links, "its list of links")
}

/// Writes a pack from front to back: first every blob, then the index that names them.
pub struct Writer<W> {
    out: W,
    blobs: Vec<Blob>,
    numbers: HashMap<Hash, usize>,
    position: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&MAGIC)?;
        out.write_all(&FORMAT.to_le_bytes())?;
        Ok(Self { out, blobs: Vec::new(), numbers: HashMap::new(), position: HEADER })
    }

    /// Has `write` append the stored bytes of `blob`, unless equal content is there already.
    /// Gives their offset if it did.
    pub fn add(
        &mut self,
        blob: Blob,
        write: impl FnOnce(&mut W) -> io::Result<()>,
    ) -> io::Result<Option<u64>> {
        if self.numbers.contains_key(&blob.hash) {
            return Ok(None);
        }
        write(&mut self.out)?;
        self.numbers.insert(blob.hash, self.blobs.len());
        self.blobs.push(blob);
        let offset = self.position;
        self.position += blob.stored().0;
        Ok(Some(offset))
    }

    /// Writes the index. Every hash in `manifest`, and `links`, must have been added.
    pub fn finish(mut self, manifest: &Manifest, links: Hash) -> io::Result<W> {
        let number = |hash: &Hash| self.numbers[hash];
        let files = manifest.files.iter().map(|(path, file)| {
            (path.clone(), File { blob: number(&file.blake3), lf: file.lf, source: file.source })
        });
        let tables = manifest.records.iter().map(|(table, records)| {
            (table.clone(), records.iter().map(|(id, hash)| (id.clone(), number(hash))).collect())
        });
        let index = encode(&Index {
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            game: manifest.game.clone(),
            schema: manifest.schema,
            files: files.collect(),
            tables: tables.collect(),
            links: number(&links),
            blobs: self.blobs,
        });
        self.out.write_all(&index)?;
        self.out.write_all(&(index.len() as u64).to_le_bytes())?;
        self.out.write_all(Hash::of(&index).as_bytes())?;
        Ok(self.out)
    }
}
