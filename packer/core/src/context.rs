//! What a game is given.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use modpacker_format::Value;

use super::{Below, Folder, Signatures, Sprites};
use crate::schema::Schema;

/// The records of the mods that this one depends on, by table and id. For a game file, a record's
/// fields are there only if a check reads them, and the kind `files` has the paths that ship.
pub type ExternalRecords = BTreeMap<String, BTreeMap<String, Value>>;

/// All that a game may look at.
#[derive(Clone, Copy)]
pub struct Context<'a, 's> {
    pub schema: &'s Schema,
    pub folder: &'a Folder<'a>,
    /// The game's own folder, from `--base`. Its pictures and sounds are not probed.
    pub base: Option<&'a Folder<'a>>,
    /// The records of the dependencies and of `base`.
    pub external_records: &'a ExternalRecords,
    /// Those of `base` alone.
    pub base_records: &'a ExternalRecords,
    /// `None` unless this is a mod of a game that has a game file.
    pub below: Option<&'a Below>,
    /// `[known]`: more base-game ids, by kind.
    pub known: &'a BTreeMap<String, Vec<String>>,
    pub sprites: &'a Sprites,
    /// A game file's tables that are not to be read, each with the number of its records.
    pub skipped: &'a BTreeMap<&'static str, usize>,
    pub signatures: &'a Signatures,
    /// Keep the scripts, with all that they show, so that they can be played.
    pub is_for_playing: bool,
    /// Keep an occurrence for each name. They are many, and only queries need them.
    pub keeps_index: bool,
    /// Keep the texts that players read.
    pub wants_texts: bool,
}

impl<'a, 's> Context<'a, 's> {
    /// For a check of a mod that builds on nothing, and has no config.
    pub fn new(schema: &'s Schema, folder: &'a Folder<'a>) -> Self {
        static SIGNATURES: LazyLock<Signatures> = LazyLock::new(Signatures::default);
        Self {
            schema,
            folder,
            base: None,
            external_records: const { &BTreeMap::new() },
            base_records: const { &BTreeMap::new() },
            below: None,
            known: const { &BTreeMap::new() },
            sprites: Sprites::NONE,
            skipped: const { &BTreeMap::new() },
            signatures: &SIGNATURES,
            is_for_playing: false,
            keeps_index: false,
            wants_texts: false,
        }
    }

    /// The records of `table` in the mods that this one depends on.
    pub fn external_records(&self, table: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.external_records.get(table).into_iter().flatten()
    }

    /// Whether `id` is known to exist outside the mod.
    pub fn exists_elsewhere(&self, kind: &str, id: &str) -> bool {
        let lists = [self.schema.ids.get(kind).map(|list| &list.ids), self.known.get(kind)];
        lists.into_iter().flatten().flatten().any(|known| known == id)
            || self.external_records.get(kind).is_some_and(|ids| ids.contains_key(id))
    }
}
