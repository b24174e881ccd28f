//! How a mod is read, and how its findings are shown.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use modpacker_analysis::{NamedGame, Options, Purpose};
use modpacker_core::schema::Severity;

use super::Writing;
use super::values::{game, games, language, severity, show};

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Check {
    /// The mod's folder, or a repository of mods
    #[arg(value_name = "MOD", default_value = ".")]
    pub mods: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Take the release in this language, for Heartwood Heroes and Well of Souls
    #[arg(long, value_name = "LANG", value_parser = language)]
    pub lang: Option<String>,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    pub format: FindingsFormat,
    /// Fail on a warning, as on an error
    #[arg(long)]
    pub deny_warnings: bool,
    /// Show `all` findings, or all of one rule, where there are too many to show by default
    #[arg(long, value_name = "all|RULE", value_parser = show)]
    pub show: Option<String>,
    /// Hide findings that are less severe than this
    #[arg(long, value_name = "LEVEL", value_parser = severity(), default_value = "note")]
    pub min_severity: Severity,
    /// Count the findings by rule and by file, and do not list them
    #[arg(long)]
    pub summary: bool,
    /// Say how long each step took, on standard error
    #[arg(long)]
    pub timings: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("edits").multiple(true))]
pub(crate) struct Fixing {
    /// First apply the fixes that are certain
    #[arg(long, group = "edits")]
    pub fix: bool,
    /// Accept the unknown names as the base game's, in modpacker.toml; likely typos are left out
    #[arg(long, group = "edits")]
    pub write_known: bool,
    /// With --fix or --write-known: show the changes, and make none
    #[arg(long, requires = "edits", conflicts_with = "write_baseline")]
    pub dry_run: bool,
    /// Record the current warnings and notes, so that only new ones are reported from now on
    #[arg(long)]
    pub write_baseline: bool,
}

/// How to read a mod's folder.
#[derive(Args, Clone)]
pub(crate) struct Reading {
    #[arg(long, value_parser = game, value_name = "NAME|FILE")]
    #[arg(help = format!("The game, if it is not recognised from the files: {}", games()))]
    pub game: Option<NamedGame>,
    /// The game's own folder, to look up what the base game has
    #[arg(long, value_name = "DIR")]
    pub base: Option<PathBuf>,
}

impl Reading {
    pub(crate) fn options(&self, purpose: Purpose) -> Options {
        let options = Options::new(modpacker_games::registry(), purpose);
        Options { game: self.game.clone(), base: self.base.clone(), ..options }
    }
}

#[derive(Args)]
pub(crate) struct Watch {
    /// Pack as well as check; `--out`, `--install` and `--steam-uploads` imply it
    #[arg(long)]
    pub pack: bool,
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum FindingsFormat {
    /// With excerpts and a summary
    Human,
    /// One line for each finding
    Short,
    /// One line for each mod
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl FindingsFormat {
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Short)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum PlainFormat {
    Human,
    Json,
}
