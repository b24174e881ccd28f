use std::collections::BTreeMap;

use serde::Deserialize;

use crate::entries::{Entries, FileEntry, TableEntry};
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
    /// The game, as `--game` spells it, or the title in its game file.
    pub game: String,
    /// The version of the game's schemas. Record hashes compare only where it is equal.
    pub schema: u32,
    /// One hash for the release: its name, version, game, files, records and parts.
    pub hash: Hash,
    /// Every shipped file.
    pub files: BTreeMap<ModPath, FileEntry>,
    /// The hash of every record, by table and id, but for those of [`Manifest::large_tables`].
    pub records: BTreeMap<String, BTreeMap<String, Hash>>,
    /// The [large tables](crate#large-tables), each of which has one hash.
    #[serde(default)]
    pub large_tables: BTreeMap<String, TableEntry>,
    /// The hash of the game file, if the pack was built from one.
    pub game_file: Option<Hash>,
    /// From format 3: the hash of each part of the pack that decides how it loads, by name.
    #[serde(default)]
    pub parts: BTreeMap<String, Hash>,
}

/// What is read of a manifest first, and all that a signed pack is compared with.
#[derive(Deserialize)]
pub(crate) struct Head {
    format: Option<u32>,
    #[cfg(feature = "signatures")]
    pub hash: Option<String>,
}

fn damaged(error: serde_json::Error) -> Error {
    Error::Damaged(error.to_string())
}

impl Head {
    /// With the JSON that it is read from.
    pub(crate) fn read(file: &[u8]) -> Result<(Self, &[u8]), Error> {
        let json = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(Error::WrongKind("manifest"));
        }

        let head: Self = serde_json::from_slice(json).map_err(damaged)?;
        readable(head.format.ok_or(Error::WrongKind("manifest"))?)?;
        Ok((head, json))
    }
}

impl Manifest {
    /// Reads the contents of a `.manifest.json` file.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        serde_json::from_slice(Head::read(json)?.1).map_err(damaged)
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

impl<'a> Entries<'a> {
    fn of(manifest: &'a Manifest) -> Self {
        let Manifest { format, name, version, game, schema, files, records, .. } = manifest;
        let borrowed = |ids: &'a BTreeMap<String, Hash>| {
            ids.iter().map(|(id, hash)| (id.as_str(), *hash)).collect()
        };
        let large_tables = manifest.large_tables.iter().map(|(name, it)| (name.as_str(), *it));
        Self {
            format: *format,
            name,
            version: version.as_deref(),
            game,
            schema: *schema,
            files: files.iter().map(|(path, file)| (path, *file)).collect(),
            records: records.iter().map(|(table, ids)| (table.as_str(), borrowed(ids))).collect(),
            large_tables: large_tables.collect(),
            game_file: manifest.game_file,
            parts: manifest.parts.iter().map(|(name, hash)| (name.as_str(), *hash)).collect(),
        }
    }

    /// The same, owned.
    pub fn to_manifest(&self) -> Manifest {
        let owned =
            |ids: &[(&str, Hash)]| ids.iter().map(|(id, hash)| (id.to_string(), *hash)).collect();
        let records = self.records.iter().map(|(table, ids)| (table.to_string(), owned(ids)));
        let large_tables = self.large_tables.iter().map(|(name, it)| (name.to_string(), *it));
        Manifest {
            format: self.format,
            name: self.name.into(),
            version: self.version.map(Into::into),
            game: self.game.into(),
            schema: self.schema,
            hash: self.hash(),
            files: self.files.iter().map(|(path, file)| ((*path).clone(), *file)).collect(),
            records: records.collect(),
            large_tables: large_tables.collect(),
            game_file: self.game_file,
            parts: self.parts.iter().map(|(name, hash)| (name.to_string(), *hash)).collect(),
        }
    }
}
