//! The commands that write new records and translations.

use std::path::PathBuf;

use clap::Args;

use super::Reading;
use super::values::language;

#[derive(Args)]
pub(crate) struct Add {
    /// A table or its noun
    pub kind: String,
    /// An id, `next`, or a file or a folder, from here or from the mod's folder
    pub what: String,
    /// The mod's folder
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// Show the changes, and make none
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(crate) struct Translate {
    /// A language's code, such as de or pt-BR, or `pseudo`
    #[arg(value_name = "LANG", value_parser = language)]
    pub language: String,
    /// The mod's folder
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// Also list every text of the game, and of the mods that this one depends on
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub reading: Reading,
}
