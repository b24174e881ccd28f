//! What a config says.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::{CodePage, Game, Hero, Registry, one_of, shown};
use modpacker_format::Hash;

use crate::{Error, Place};

/// What `game` or `--game` says.
#[derive(Clone)]
pub enum NamedGame {
    Known(Arc<dyn Game>),
    /// A game file, or a pack that was built from one.
    Path(PathBuf),
}

impl NamedGame {
    /// `None` for a word that is neither a game's name nor a path.
    pub fn parse(word: &str, games: &Registry) -> Option<Self> {
        match games.get(word) {
            Some(game) => Some(Self::Known(game)),
            None if word.contains(['/', '\\', '.']) => Some(Self::Path(word.into())),
            None => None,
        }
    }
}

/// A value, and where it was set.
#[derive(Clone, Debug)]
pub struct Setting<T> {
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
pub struct Config {
    pub name: Option<Setting<String>>,
    pub version: Option<Setting<String>>,
    pub game: Option<Setting<NamedGame>>,
    /// What `game` says, if that may be the title of a game that loads packs.
    pub game_title: Option<Setting<String>>,
    pub game_version: Option<Setting<String>>,
    pub load_after: Vec<String>,
    pub(crate) members: Option<Vec<Setting<String>>>,
    pub encoding: Option<CodePage>,
    pub exclude: Vec<Setting<String>>,
    pub executable: Vec<Setting<String>>,
    pub depends: Vec<Dependency>,
    pub includes: Vec<Include>,
    /// A path or glob, and the kind of file that it is.
    pub files: Vec<(Setting<String>, Setting<String>)>,
    pub known: Vec<(Setting<String>, Vec<String>)>,
    pub rules: BTreeMap<&'static str, Level>,
    /// Those of `rules` that are not built in, and so must be the game file's.
    pub(crate) other_rules: Vec<Setting<String>>,
    pub heroes: BTreeMap<String, Hero>,
    pub workshop: Option<Workshop>,
    pub languages: BTreeMap<String, TranslatedRelease>,
    /// The path and the hash of each file that it was read from.
    pub(crate) origins: Vec<(String, Hash)>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub at: Place,
    /// `None` for one that is given by its name, until it is found.
    pub path: Option<PathBuf>,
    pub name: Option<String>,
    /// A range of versions.
    pub version: Option<String>,
    pub optional: bool,
}

#[derive(Clone, Debug)]
pub struct Include {
    pub from: Setting<PathBuf>,
    /// Empty for the mod's root.
    pub to: String,
    pub only: Vec<Setting<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

impl Level {
    pub(super) const ALL: [Self; 3] = [Self::Allow, Self::Warn, Self::Deny];
    pub(super) const WORDS: [&str; 3] = ["allow", "warn", "deny"];
}

/// In the order of Steam's numbers.
pub(super) const VISIBILITIES: [&str; 4] = ["public", "friends", "private", "unlisted"];

#[derive(Clone, Debug, Default)]
pub struct Workshop {
    pub app_id: Option<Setting<u64>>,
    pub item_id: Option<Setting<u64>>,
    pub title: Option<Setting<String>>,
    pub description: Option<Setting<String>>,
    /// As Steam numbers it.
    pub visibility: Option<usize>,
}

/// What a release in one language has of its own.
#[derive(Clone, Debug)]
pub struct TranslatedRelease {
    pub encoding: Option<CodePage>,
    /// Only its item, its title and its description.
    pub workshop: Workshop,
}

impl Workshop {
    /// The item that exists already. To steamcmd, 0 means a new one.
    pub fn item(&self) -> Option<&Setting<u64>> {
        self.item_id.as_ref().filter(|item| item.value != 0)
    }
}

impl Config {
    /// Those of its dependencies that have been found.
    pub fn dependency_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.depends.iter().filter_map(|dependency| dependency.path.as_ref())
    }

    /// Without a `name`, a hero who has nothing.
    pub fn hero(&self, name: Option<&str>) -> Result<Hero, Error> {
        let Some(name) = name else { return Ok(Hero::default()) };
        if let Some(hero) = self.heroes.get(name) {
            return Ok(hero.clone());
        }

        let name = shown(name);
        let help = if self.heroes.is_empty() {
            format!("describe one under `[heroes.{name}]` in modpacker.toml")
        } else {
            format!("choose {}", one_of(self.heroes.keys().map(|known| shown(known))))
        };
        Err(Error::Usage(format!("the mod has no hero `{name}`: {help}")))
    }

    pub(super) fn inheriting(self, mut shared: Self) -> Self {
        shared.exclude.extend(self.exclude);
        shared.executable.extend(self.executable);
        shared.depends.extend(self.depends);
        shared.load_after.extend(self.load_after);
        shared.includes.extend(self.includes);
        shared.files.extend(self.files);
        shared.known.extend(self.known);
        shared.heroes.extend(self.heroes);
        shared.rules.extend(self.rules);
        shared.other_rules.extend(self.other_rules);
        shared.origins.extend(self.origins);

        for language in shared.languages.values_mut() {
            language.workshop = Workshop::default();
        }
        for (code, mut own) in self.languages {
            own.encoding = own.encoding.or(shared.languages.get(&code).and_then(|it| it.encoding));
            shared.languages.insert(code, own);
        }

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
        if self.game.is_some() || self.game_title.is_some() {
            (shared.game, shared.game_title) = (self.game, self.game_title);
        }
        Self {
            name: self.name,
            version: self.version.or(shared.version),
            game_version: self.game_version.or(shared.game_version),
            encoding: self.encoding.or(shared.encoding),
            members: None,
            workshop,
            ..shared
        }
    }
}
