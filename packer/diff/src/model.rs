//! A diff. Serialised, it is the line that `diff --format json` prints.

use std::collections::HashSet;

use modpacker_core::{fold, shown, size};
use modpacker_format::{Hash, Manifest, ModPath, Value};
use serde::Serialize;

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

#[derive(Debug, Default, Serialize)]
pub struct Files {
    pub added: Vec<SizedFile>,
    pub removed: Vec<SizedFile>,
    pub changed: Vec<ChangedFile>,
    pub renamed: Vec<Renamed>,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.arriving().next().is_none() && self.removed.is_empty()
    }

    /// The files of the new release that the old one lacks or has otherwise, with their sizes.
    pub fn arriving(&self) -> impl Iterator<Item = (&ModPath, u64)> {
        (self.added.iter().map(|file| (&file.path, file.size)))
            .chain(self.changed.iter().map(|file| (&file.path, file.size)))
            .chain(self.renamed.iter().map(|file| (&file.to, file.size)))
    }

    /// The paths that are gone. One that only changed its letter case is still the same file on Windows.
    pub fn leaving(&self) -> impl Iterator<Item = &ModPath> {
        let arriving: HashSet<_> = self.arriving().map(|(path, _)| fold(path)).collect();
        let gone = self
            .removed
            .iter()
            .map(|file| &file.path)
            .chain(self.renamed.iter().map(|file| &file.from));
        gone.filter(move |path| !arriving.contains(&fold(path)))
    }

    pub(crate) fn download(&self) -> u64 {
        self.arriving().map(|(_, size)| size).fold(0, u64::saturating_add)
    }

    /// Each change as what it is, its path, and a few words about it.
    pub fn described(&self) -> Vec<(Change, &ModPath, String)> {
        let added = self.added.iter().map(|file| (Change::Added, &file.path, size(file.size)));
        let removed =
            self.removed.iter().map(|file| (Change::Removed, &file.path, size(file.size)));
        let renamed = self.renamed.iter().map(|file| {
            (Change::Changed, &file.to, format!("renamed from {}, {}", file.from, size(file.size)))
        });
        let changed =
            self.changed.iter().map(|file| (Change::Changed, &file.path, file.describe()));
        let mut all: Vec<_> = added.chain(removed).chain(renamed).chain(changed).collect();
        all.sort_by_key(|(_, path, _)| *path);
        all
    }
}

impl ChangedFile {
    fn describe(&self) -> String {
        const USERS_SHOWN: usize = 6;
        let mut words = format!("{} → {}", size(self.old_size), size(self.size));
        if self.only_line_ends {
            words += ", only line ends";
        }
        let users = self
            .used_by
            .iter()
            .take(USERS_SHOWN)
            .map(|user| title(&user.noun, &user.id, user.name.as_deref()));
        if !self.used_by.is_empty() {
            words += &format!("; used by {}", users.collect::<Vec<_>>().join(", "));
        }
        if self.used_by.len() > USERS_SHOWN {
            words += &format!(" and {} more", self.used_by.len() - USERS_SHOWN);
        }
        words
    }
}

#[derive(Debug, Serialize)]
pub struct SizedFile {
    pub path: ModPath,
    pub size: u64,
}

#[derive(Debug, Serialize)]
pub struct ChangedFile {
    pub path: ModPath,
    pub old_size: u64,
    pub size: u64,
    pub only_line_ends: bool,
    /// For a picture or a sound, the records that show or play it.
    pub used_by: Vec<User>,
}

#[derive(Debug, Serialize)]
pub struct User {
    pub table: String,
    pub id: String,
    pub name: Option<String>,
    #[serde(skip)]
    pub(crate) noun: String,
}

#[derive(Debug, Serialize)]
pub struct Renamed {
    pub from: ModPath,
    pub to: ModPath,
    pub size: u64,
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
pub struct RecordChange {
    pub table: String,
    pub id: String,
    pub change: Change,
    /// The name that players see.
    pub name: Option<String>,
    /// Empty unless both sides have the record's fields.
    pub fields: Vec<FieldChange>,
    #[serde(skip)]
    pub noun: String,
    #[serde(skip)]
    pub(crate) is_known_to_players: bool,
    /// All that differs is the mod's version, and what goes with that.
    #[serde(skip)]
    pub(crate) is_version_bump: bool,
    /// The field that holds `name`.
    #[serde(skip)]
    pub(crate) display: Option<String>,
    #[serde(skip)]
    pub(crate) old_name: Option<String>,
}

impl RecordChange {
    pub fn title(&self) -> String {
        title(&self.noun, &self.id, self.name.as_deref())
    }
}

/// "monster bog_toad (Bog Toad)".
pub fn title(noun: &str, id: &str, name: Option<&str>) -> String {
    match name.filter(|name| *name != id) {
        Some(name) => format!("{noun} {} ({})", shown(id), shown(name)),
        None => format!("{noun} {}", shown(id)),
    }
}

#[derive(Debug, Serialize)]
pub struct FieldChange {
    /// `hp`, `dmg.max`, `spell[0].chance`.
    pub field: String,
    /// The same for people: `stats[3 elite].hp`, where `field` is `stats[7].hp`.
    #[serde(skip)]
    pub label: String,
    /// The whole change in words for players. `None` where only a place in a list could name it.
    #[serde(skip)]
    pub(crate) for_players: Option<String>,
    /// Null where the field is absent.
    pub old: Value,
    pub new: Value,
    /// For a script: its lines, each starting with `+`, `-` or a blank, and `…` between stretches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// Without those that other scripts share.
    #[serde(skip)]
    pub(crate) own_lines: Vec<Line>,
}

impl FieldChange {
    /// "40 → 55".
    pub fn arrow(&self) -> String {
        let brief = |value: &Value| {
            if *value == Value::Null {
                "none".into()
            } else {
                shown(&value.to_string()).into_owned()
            }
        };
        match (self.old.as_str(), self.new.as_str()) {
            // Two long texts would look alike if both were cut at the same place.
            (Some(_), Some(_)) => format!("{} → {}", self.old, self.new),
            _ => format!("{} → {}", brief(&self.old), brief(&self.new)),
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

/// It starts with `+`, `-` or a blank; or it is the gap between two stretches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub text: String,
    /// `None` for a line that has not changed.
    pub file: Option<String>,
}

impl Line {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), file: None }
    }

    pub(crate) fn changed(sign: char, (text, file): &(String, &str)) -> Self {
        Self { text: format!("{sign} {text}"), file: Some(file.to_string()) }
    }
}

/// Lines of an included file that changed in several scripts.
#[derive(Debug)]
pub(crate) struct SharedChange {
    /// The file that was edited. The lines stand in it, or in one that it includes.
    pub file: String,
    pub noun: String,
    /// How many records have the change.
    pub count: usize,
    pub lines: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct LanguageChange {
    pub language: String,
    pub change: Change,
}
