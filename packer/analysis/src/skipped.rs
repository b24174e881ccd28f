//! What a compilation knows of the tables that it skips, and what keeps one from being skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::{CascadeHint, FileId, Finding, MAX_PER_RULE, Name};
use modpacker_format::Hash;
use modpacker_format::internal::Blob;
use serde::{Deserialize, Serialize};

pub(crate) type Skipped = BTreeMap<&'static str, Arc<KeptTable>>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeptTable {
    pub files: Vec<String>,
    /// Covers those, the game file and the config.
    pub key: Hash,
    /// The hash of the ids of each table that it names.
    pub named: Vec<(String, Hash)>,
    pub records: usize,
    /// How many of its rows got a number as their id.
    pub numbered: Option<u64>,
    pub blocks: Arc<[Block]>,
}

/// A run of a large table's records, as a pack stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub first_id: Name,
    pub blob: Blob,
    #[serde(with = "serde_bytes")]
    pub stored: Vec<u8>,
}

/// What a mod's findings rest on. Such a table must be read again for them to come out the same.
#[derive(Default)]
pub(crate) struct FindingSources {
    pub files: BTreeSet<FileId>,
    /// The files with a record that is suggested because nothing uses it.
    pub unused_in: BTreeSet<FileId>,
    pub is_past_limit: bool,
    /// Its texts are compared with their translations.
    pub has_languages: bool,
}

impl FindingSources {
    pub(crate) fn by(findings: &[Finding]) -> Self {
        // Past that many, a table may have findings that are not listed.
        let mut sources = Self { is_past_limit: findings.len() >= MAX_PER_RULE, ..Self::default() };
        for finding in findings {
            sources.files.insert(finding.at.file);
            sources.is_past_limit |= *finding.rule == OVER_LIMIT;
            if let Some(CascadeHint::UnknownName { meant: Some(unused), .. }) =
                finding.hint.as_deref()
            {
                sources.unused_in.insert(unused.file);
            }
        }
        sources
    }
}
