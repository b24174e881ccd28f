//! What a mod consists of, and how it fares.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use modpacker_format::Hash;
use modpacker_games::{Game, LeftOut};

use crate::config::Config;
use crate::depends::Surroundings;
use crate::{Shipped, Verdict};

/// All that `check` prints. Unlike the rest of an analysis, it can be had from the cache.
#[derive(Default)]
pub struct Summary {
    /// The mod's folder as it was named, and its real path.
    pub folder: PathBuf,
    pub root: PathBuf,
    /// The real paths of the folders that its files come from.
    pub roots: Vec<PathBuf>,
    pub name: String,
    pub version: Option<String>,
    /// `None` if it could not be told, which is one of the findings.
    pub game: Option<&'static Game>,
    pub config: Config,
    /// Sorted by path, and so by id.
    pub files: Vec<Shipped>,
    /// What stands in the folder and is not shipped, sorted by path.
    pub left_out: Vec<LeftOut>,
    /// How many records each table has.
    pub tables: BTreeMap<String, usize>,
    pub verdict: Verdict,
    /// Covers all that the records depend on. `None` where that cannot be told without reading them.
    pub key: Option<Hash>,
    pub(crate) surroundings: Option<Arc<Surroundings>>,
    pub(crate) zip_without_folder: bool,
}

impl Summary {
    /// "Bog 1.2.0".
    pub fn title(&self) -> String {
        self.name_and_version(' ')
    }

    /// What its outputs are called: `Bog-1.2.0`.
    pub fn stem(&self) -> String {
        self.name_and_version('-')
    }

    fn name_and_version(&self, between: char) -> String {
        match &self.version {
            Some(version) => format!("{}{between}{version}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn file(&self, path: &str) -> Option<&Shipped> {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|at| &self.files[at])
    }

    /// The bytes of all its files.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.facts.size).sum()
    }
}
