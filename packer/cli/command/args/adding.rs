//! The command that writes new records.

use std::path::PathBuf;

use clap::Args;

use super::Reading;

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
