//! The commands that look into a mod, or play it.

use std::path::PathBuf;

use clap::Args;

use super::values::{assignment, language};
use super::{Check, Kept, PlainFormat, Reading};

#[derive(Args)]
pub(crate) struct Where {
    /// A table or its noun, or file. A game with scripts has more, such as label
    pub kind: String,
    /// An id or a name. Without one, the ids are listed
    pub id: Option<String>,
    /// The mod's folder. It may have errors
    #[arg(value_name = "MOD")]
    pub folder: Option<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(crate) struct Rename {
    /// What `where` takes. In a game file also field, choice, variant or table
    pub kind: String,
    /// The id or the name that it has now. A field is TABLE.FIELD, and a choice TABLE.FIELD.WORD
    pub old: String,
    /// The one that it should have
    pub new: String,
    /// The mod's folder
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// Show the changes, and make none
    #[arg(long)]
    pub dry_run: bool,
    /// Rename it even where a use cannot be changed, such as one in a binary file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(crate) struct Play {
    /// An event's id or a scene's number, perhaps with a label: 10@eventActorClick1
    pub start: String,
    /// The mod's folder
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// Give these answers, and ask nothing. Options count from 1
    #[arg(long, value_name = "2,1,yes", allow_hyphen_values = true)]
    pub choose: Option<String>,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// The results of the first draws, each from 0. A playtest's finding gives them
    #[arg(long, value_name = "2,0,1", value_delimiter = ',')]
    pub rolls: Vec<usize>,
    /// Play it in this language, or in `pseudo`
    #[arg(long, value_name = "LANG", value_parser = language)]
    pub lang: Option<String>,
    /// Play as one of the heroes in modpacker.toml
    #[arg(long, value_name = "NAME")]
    pub hero: Option<String>,
    /// Start with a variable or a cookie set, or give a value that only the game knows
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Start with an item's id, or in Well of Souls with an object such as T9 or G500
    #[arg(long, value_name = "THING")]
    pub give: Vec<String>,
    /// Show each value that is assumed on a line of its own, where it is first needed
    #[arg(long)]
    pub assumed: bool,
    /// List each ending, with the answers that lead there
    #[arg(long, conflicts_with = "choose")]
    pub all_paths: bool,
    /// Read the answers from standard input, even if that is not a terminal
    #[arg(long, conflicts_with_all = ["choose", "all_paths", "format"])]
    pub interactive: bool,
    /// How to print the result
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(crate) struct Playtest {
    #[command(flatten)]
    pub check: Check,
    /// Make at most this many runs
    #[arg(long, value_name = "N", default_value = "25000")]
    pub runs: usize,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Write which lines were reached, in LCOV format
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// Record the current warnings and notes, with those of `check`
    #[arg(long, conflicts_with = "lang")]
    pub write_baseline: bool,
}

#[derive(Args)]
pub(crate) struct Inspect {
    /// A pack, a zip, the `last` release kept, or a mod's folder
    #[arg(value_name = "PACK|MOD")]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// Any mods to load on top of a pack, or a folder of packs; then a table, and a record, to show only that
    #[arg(value_name = "OTHER_MOD|TABLE|ID")]
    pub rest: Vec<String>,
    /// Show the texts in this language
    #[arg(long, value_name = "LANG", value_parser = language)]
    pub lang: Option<String>,
    /// Planet Centauri: print only this event, ready to paste. The start of its GUID is enough
    #[arg(long, value_name = "GUID", conflicts_with_all = ["rest", "format"])]
    pub paste: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub kept: Kept,
}

#[derive(Args)]
pub(crate) struct Report {
    /// The mod's folder. It may have errors
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// With --together, the mods that are loaded after it
    #[arg(value_name = "OTHER", requires = "together")]
    pub others: Vec<PathBuf>,
    /// Also show what clashes and what breaks among these mods
    #[arg(long)]
    pub together: bool,
    /// The folder to write the site into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Also show what changed since this manifest, pack, zip or folder, or the `last` release kept
    #[arg(long, value_name = "OLD|last")]
    pub since: Option<PathBuf>,
    #[command(flatten)]
    pub kept: Kept,
    #[command(flatten)]
    pub reading: Reading,
}
