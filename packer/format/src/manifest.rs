use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::entries::Entries;
use crate::error::readable;
use crate::{Error, Hash, ModPath};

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
        let mut json = Vec::new();
        Entries::of(self)
            .write_json(self.hash, &mut json)
            .expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// What [`Manifest::hash`] must be, worked out from the entries.
    pub fn expected_hash(&self) -> Hash {
        Entries::of(self).hash()
    }
}
