//! `modpacker.toml`: a mod's own, and the one that it inherits from a repository of many mods.

mod apply;
mod globs;
mod members;
mod parse;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_games::{CodePage, Game, shown};

pub(crate) use self::apply::{declare_kinds, known_ids};
pub(crate) use self::globs::Globs;
pub(crate) use self::members::{is_repository, members};
pub(crate) use self::parse::find;
use crate::{Finding, Place};

pub(crate) const FILE_NAME: &str = "modpacker.toml";

pub(crate) const LEVELS: [(&str, Level); 3] =
    [("allow", Level::Allow), ("warn", Level::Warn), ("deny", Level::Deny)];
/// In the order of Steam's numbers.
pub(crate) const VISIBILITIES: [&str; 4] = ["public", "friends", "private", "unlisted"];

/// A value, and where it was set.
#[derive(Clone, Debug)]
pub(crate) struct Setting<T> {
    pub value: T,
    pub at: Place,
}

impl<T> Setting<T> {
    /// Whether it comes from the repository above, whose settings need not suit each member.
    pub(crate) fn is_inherited(&self) -> bool {
        self.at.path.starts_with("../")
    }
}

#[derive(Clone, Default)]
pub(crate) struct Config {
    pub name: Option<Setting<String>>,
    pub version: Option<Setting<String>>,
    pub game: Option<&'static Game>,
    pub members: Option<Vec<Setting<String>>>,
    pub encoding: Option<CodePage>,
    pub exclude: Vec<Setting<String>>,
    pub depends: Vec<Setting<PathBuf>>,
    pub includes: Vec<Include>,
    /// A path or glob, and the kind of file that it is.
    pub files: Vec<(Setting<String>, Setting<String>)>,
    pub known: Vec<(Setting<String>, Vec<String>)>,
    pub rules: BTreeMap<&'static str, Level>,
    pub workshop: Option<Workshop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Include {
    pub from: Setting<PathBuf>,
    /// Empty for the mod's root.
    pub to: String,
    pub only: Vec<Setting<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Workshop {
    pub app_id: Option<Setting<u64>>,
    pub item_id: Option<Setting<u64>>,
    pub title: Option<Setting<String>>,
    pub description: Option<Setting<String>>,
    /// As Steam numbers it.
    pub visibility: Option<usize>,
}

impl Workshop {
    /// The item that exists already. To steamcmd, 0 means a new one.
    pub(crate) fn item(&self) -> Option<&Setting<u64>> {
        self.item_id.as_ref().filter(|item| item.value != 0)
    }
}

impl Config {
    /// The settings of the mod in `root`, with those of the repository that lists it as a member.
    pub(crate) fn load(root: &Path, findings: &mut Vec<Finding>) -> Self {
        let own = parse::read(root, "", findings);
        // Windows hides the extension that Notepad adds.
        let misnamed = format!("{FILE_NAME}.txt");
        if root.join(&misnamed).is_file() {
            let finding = crate::rules::BAD_CONFIG.at(
                Place::file(&misnamed),
                format!("`{misnamed}` would be shipped, and its settings ignored"),
            );
            findings.push(finding.help("remove `.txt` from its name"));
        }
        match members::repository_of(root, findings) {
            Some(repository) => own.inheriting(repository),
            None => own,
        }
    }

    fn inheriting(self, mut shared: Self) -> Self {
        shared.exclude.extend(self.exclude);
        shared.depends.extend(self.depends);
        shared.includes.extend(self.includes);
        shared.files.extend(self.files);
        shared.known.extend(self.known);
        shared.rules.extend(self.rules);
        let workshop = match (self.workshop, shared.workshop) {
            // An item, its title and its description belong to one mod.
            (own, Some(shared)) => {
                let own = own.unwrap_or_default();
                let (app_id, visibility) =
                    (own.app_id.or(shared.app_id), own.visibility.or(shared.visibility));
                Some(Workshop { app_id, visibility, ..own })
            }
            (own, None) => own,
        };
        Self {
            name: self.name,
            version: self.version.or(shared.version),
            game: self.game.or(shared.game),
            encoding: self.encoding.or(shared.encoding),
            members: None,
            workshop,
            ..shared
        }
    }
}

/// The finding for a `word` that is none of the `known` ones.
fn unknown(noun: &str, word: &str, at: Place, known: &[&str]) -> Finding {
    let finding = crate::rules::BAD_CONFIG.at(at, format!("unknown {noun} `{}`", shown(word)));
    finding.suggest_among(word, known.iter().copied())
}
