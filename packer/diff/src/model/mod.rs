//! A diff. Serialised, it is the line that `diff --format json` prints.

mod files;
mod records;

use modpacker_core::size;
use modpacker_format::{Hash, Manifest};
use serde::Serialize;

pub use self::files::{ChangedFile, Files, Renamed, SizedFile, User};
pub use self::records::{FieldChange, RecordChange, title};
pub(crate) use self::records::{Line, SharedChange};

#[derive(Debug, Serialize)]
pub struct Diff {
    #[serde(rename = "mod")]
    pub name: String,
    pub game: String,
    /// Nothing has changed, or nothing but the version.
    #[serde(skip)]
    pub(crate) has_only_new_version: bool,
    /// The old side is a game, and the new side that game with a mod.
    #[serde(skip)]
    pub(crate) is_on_its_game: bool,
    pub old: Side,
    pub new: Side,
    pub files: Files,
    /// The bytes of the files that a player does not have yet, before compression.
    pub download: u64,
    /// About the size of a zip of those files. A manifest alone does not tell it.
    pub download_zipped: Option<u64>,
    /// False where the two sides follow different schemas, where a zip lacks the tables, or where
    /// there are `tables`.
    pub records_compared: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<ChangedTable>,
    pub records: Vec<RecordChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<LanguageChange>,
    #[serde(skip)]
    pub(crate) shared: Vec<SharedChange>,
    pub breaking: Vec<Breaking>,
    pub bump: Bump,
    pub suggested_version: Option<String>,
    pub notes: Vec<String>,
}

impl Diff {
    /// "Bog 1.0.0 → 1.1.0".
    pub fn title(&self) -> String {
        match (&self.old.version, &self.new.version) {
            (Some(old), Some(new)) if old != new => format!("{} {old} → {new}", self.name),
            (_, Some(version)) => format!("{} {version}", self.name),
            _ => self.name.clone(),
        }
    }

    /// The closing sentence: the download and the version.
    pub fn verdict(&self) -> String {
        let download = match self.download_zipped {
            Some(zipped) => format!("Players download about {}", size(zipped)),
            None => {
                format!("The new and changed files hold {} before compression", size(self.download))
            }
        };
        let next = self
            .suggested_version
            .as_ref()
            .map(|version| format!(", to {version}"))
            .unwrap_or_default();
        match self.bump {
            Bump::None if !self.records_compared => "No file changed.".into(),
            Bump::None => "Nothing changed.".into(),
            _ if self.is_on_its_game => "This is what the mod changes in its game.".into(),
            bump => format!("{download}. Suggested version bump: {}{next}.", bump.as_str()),
        }
    }
}

/// A large table that changed, of which a manifest does not tell more.
#[derive(Debug, Serialize)]
pub struct ChangedTable {
    pub table: String,
    pub old_records: u64,
    pub records: u64,
}

impl ChangedTable {
    pub(crate) fn note(&self) -> String {
        let Self { table, old_records, records } = self;
        format!(
            "the table `{table}` changed ({old_records} → {records} records): compare the packs to see how"
        )
    }
}

#[derive(Debug, Serialize)]
pub struct Side {
    pub version: Option<String>,
    pub hash: Hash,
}

impl Side {
    /// Its version, or else the start of its hash.
    pub fn label(&self) -> String {
        self.version.clone().unwrap_or_else(|| format!("{:.8}", self.hash))
    }

    pub(crate) fn of(manifest: &Manifest) -> Self {
        Self { version: manifest.version.clone(), hash: manifest.hash }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Breaking {
    pub table: String,
    /// Empty where it is about the table, or a field. For a file, this is its path, and `table` is empty.
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// `removed`, `renamed` or `repurposed` for a saved id, and `mods` for what only mods mind.
    pub kind: &'static str,
    /// For `renamed`, the new id.
    pub to: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

impl Bump {
    fn as_str(self) -> &'static str {
        ["none", "patch", "minor", "major"][self as usize]
    }
}

#[derive(Debug, Serialize)]
pub struct LanguageChange {
    pub language: String,
    pub change: Change,
}
