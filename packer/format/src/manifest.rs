use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::readable;
use crate::{Error, FORMAT, Hash, ModPath};

/// The hash of every file and record in a release.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the manifest format.
    pub format: u32,
    /// The mod's name.
    pub name: String,
    /// The mod's version, if it has one.
    pub version: Option<String>,
    /// The game, as `--game` spells it.
    pub game: String,
    /// The version of the game's schemas. Record hashes compare only where it is equal.
    pub schema: u32,
    /// One hash for the release: its name, version, game, files and records.
    pub hash: Hash,
    /// Every shipped file.
    pub files: BTreeMap<ModPath, FileEntry>,
    /// The hash of every record, by table and id.
    pub records: BTreeMap<String, BTreeMap<String, Hash>>,
}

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
}

impl Manifest {
    /// Reads the contents of a `.manifest.json` file.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<u32>,
        }
        let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(Error::WrongKind("manifest"));
        }
        let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
        let Versioned { format } = serde_json::from_slice(json).map_err(damaged)?;
        readable(format.ok_or(Error::WrongKind("manifest"))?)?;
        serde_json::from_slice(json).map_err(damaged)
    }

    /// The contents of a `.manifest.json` file: sorted, one entry a line.
    pub fn to_json(&self) -> String {
        let files = self.files.iter().map(|(path, file)| (path.as_str(), json(file)));
        let records = self.records.iter().map(|(table, records)| {
            let records = records.iter().map(|(id, hash)| (id.as_str(), json(hash)));
            (table.as_str(), object(records, 2))
        });
        let top = [
            ("format", json(&self.format)),
            ("name", json(&self.name)),
            ("version", json(&self.version)),
            ("game", json(&self.game)),
            ("schema", json(&self.schema)),
            ("hash", json(&self.hash)),
            ("files", object(files, 1)),
            ("records", object(records, 1)),
        ];
        object(top.into_iter(), 0) + "\n"
    }

    /// What [`Manifest::hash`] must be, worked out from the entries.
    pub fn expected_hash(&self) -> Hash {
        let mut bytes = Vec::new();
        let mut entry = |texts: &[&str], hash: &[u8]| {
            for text in texts {
                bytes.extend((text.len() as u64).to_le_bytes());
                bytes.extend(text.as_bytes());
            }
            bytes.extend(hash);
        };
        entry(&[&self.name, self.version.as_deref().unwrap_or(""), &self.game], &[]);
        for (path, file) in &self.files {
            entry(&["", path], file.blake3.as_bytes());
        }
        for (table, records) in &self.records {
            records.iter().for_each(|(id, hash)| entry(&[table, id], hash.as_bytes()));
        }
        Hash::of(&bytes)
    }

    pub(crate) fn new(
        (name, version, game, schema): (&str, Option<&str>, &str, u32),
        files: BTreeMap<ModPath, FileEntry>,
        records: BTreeMap<String, BTreeMap<String, Hash>>,
    ) -> Self {
        let (name, version, game) = (name.into(), version.map(Into::into), game.into());
        let hash = Hash::from([0; 32]);
        let unhashed = Self { format: FORMAT, name, version, game, schema, hash, files, records };
        Self { hash: unhashed.expected_hash(), ..unhashed }
    }
}

fn json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("text, numbers and hashes always serialise")
}

fn object<'a>(entries: impl Iterator<Item = (&'a str, String)>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let lines: Vec<_> =
        entries.map(|(key, value)| format!("{indent}  {}: {value}", json(key))).collect();
    if lines.is_empty() { "{}".into() } else { format!("{{\n{}\n{indent}}}", lines.join(",\n")) }
}
