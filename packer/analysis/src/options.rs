//! How a mod is opened.

use std::path::PathBuf;

use modpacker_core::Registry;

use crate::{NamedGame, Purpose};

#[derive(Clone)]
pub struct Options {
    pub games: Registry,
    pub purpose: Purpose,
    pub game: Option<NamedGame>,
    pub base: Option<PathBuf>,
    pub deny_warnings: bool,
    pub ignore_baseline: bool,
    /// Overrides the mod's own version.
    pub version: Option<String>,
    /// Has the mod be read as its release in this language.
    pub language: Option<String>,
}

impl Options {
    pub fn new(games: Registry, purpose: Purpose) -> Self {
        Self {
            games,
            purpose,
            game: None,
            base: None,
            deny_warnings: false,
            ignore_baseline: false,
            version: None,
            language: None,
        }
    }
}
