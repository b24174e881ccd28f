//! The commands that write, compare, check and install releases.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use modpacker_analysis::{Error, NamedGame};
use modpacker_pipeline::{ReleaseOf, is_last, newest_kept};

use super::values::{game, language};
use super::{Check, Reading};

/// Where `last` is looked for.
#[derive(Args)]
pub(crate) struct Kept {
    /// With `last`: the folder that `pack --release` wrote to, if that is not its default
    #[arg(long, value_name = "DIR")]
    pub releases: Option<PathBuf>,
}

impl Kept {
    /// `path`, or the pack of the newest kept release if it is `last`.
    pub(crate) fn resolve(&self, path: &Path) -> Result<PathBuf, Error> {
        if !is_last(path) {
            return Ok(path.into());
        }
        newest_kept(ReleaseOf::ThisMod, self.releases.as_deref(), &modpacker_games::registry())
    }
}

/// What to write, and where.
#[derive(Args)]
pub(crate) struct Writing {
    /// The folder to write the outputs into [default: dist, or the game's dist for a mod in its mods folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The parent folder of the Workshop bundles
    #[arg(long, value_name = "DIR")]
    pub steam_uploads: Option<PathBuf>,
    /// Also copy the mod, includes and all, into this mods folder for a playtest
    #[arg(long, value_name = "DIR")]
    pub install: Option<PathBuf>,
    /// Remove files that are not the mod's from the bundle and the installed mod
    #[arg(long)]
    pub prune: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// Use this version instead of the mod's own
    #[arg(long, value_name = "V")]
    pub set_version: Option<String>,
    /// Compress PNG files more, with the same pixels
    #[arg(long)]
    pub optimize: bool,
}

#[derive(Args)]
pub(crate) struct Pack {
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub writing: Writing,
    /// Keep a copy of the pack, zip and manifest. A released version cannot be changed later
    #[arg(long)]
    pub release: bool,
    /// Also write a change note and an update zip, compared with a release or the `last` one kept
    #[arg(long, value_name = "OLD|last")]
    pub since: Option<PathBuf>,
    /// With --since: a file with your own words, for the top of the change note
    #[arg(long, value_name = "FILE", requires = "since")]
    pub note: Option<PathBuf>,
    /// With --since: also write a patch for an installed mod, or for the pack if table files do not ship
    #[arg(long, requires = "since")]
    pub patch: bool,
    /// Sign the manifest, and any patch. The password is asked for, or taken from MODPACKER_KEY_PASSWORD
    #[arg(long, value_name = "SECRET_KEY")]
    pub sign: Option<PathBuf>,
    /// Write a file for steamcmd that creates a new Workshop item
    #[arg(long)]
    pub new_item: bool,
}

#[derive(Args)]
#[command(mut_arg("releases", |arg| arg.alias("out")))]
pub(crate) struct Diff {
    /// A manifest, a pack, a zip, a mod's folder, a folder of outputs, or the `last` release kept
    pub old: PathBuf,
    /// The newer release, in any of those forms
    pub new: PathBuf,
    /// How to print the result
    #[arg(long, default_value = "human")]
    pub format: DiffFormat,
    /// Fail if a change can break saved games or other mods
    #[arg(long)]
    pub deny_breaking: bool,
    /// With --format text or steam: a file with your own words, for the top
    #[arg(long, value_name = "FILE")]
    pub note: Option<PathBuf>,
    /// Use this version for the newer mod's folder, instead of its own
    #[arg(long, value_name = "V")]
    pub set_version: Option<String>,
    /// Take a mod's folder in this language, for Heartwood Heroes and Well of Souls
    #[arg(long, value_name = "LANG", value_parser = language)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub kept: Kept,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum DiffFormat {
    Human,
    /// One line for each mod
    Json,
    /// For a pull request
    Markdown,
    /// A change note for players, as plain text
    Text,
    /// The same in Steam's markup
    Steam,
}

#[derive(Args)]
pub(crate) struct Verify {
    /// A pack, a zip, the `last` release kept, a bundle or an installed mod
    pub path: PathBuf,
    /// What it must match: a manifest, a pack, a zip or `last` [default: for a zip, the manifest beside it]
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// The manifest must be signed with this key: a file, or the key itself
    #[arg(long, value_name = "PUBLIC_KEY")]
    pub key: Option<String>,
    #[command(flatten)]
    pub kept: Kept,
}

#[derive(Args)]
pub(crate) struct MakePatch {
    /// A pack, a zip, a mod's folder, the `last` release kept, or a manifest, which gives a patch of whole files
    pub old: PathBuf,
    /// A pack, a zip, a mod's folder, or the `last` release kept
    pub new: PathBuf,
    /// The patch to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Make it a patch for the pack itself, and not for the installed folder
    #[arg(long, alias = "pack")]
    pub for_pack: bool,
    /// Sign it. The password is asked for, or taken from MODPACKER_KEY_PASSWORD
    #[arg(long, value_name = "SECRET_KEY")]
    pub sign: Option<PathBuf>,
    #[command(flatten)]
    pub kept: Kept,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(crate) struct Apply {
    /// The patch
    #[arg(value_name = "FILE")]
    pub patch: PathBuf,
    /// The installed mod's folder, or the pack
    pub target: PathBuf,
    /// The patch must be signed with this key: a file, or the key itself
    #[arg(long, value_name = "PUBLIC_KEY")]
    pub key: Option<String>,
    /// Go on where files differ that the patch does not change, and name them
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub(crate) struct Keygen {
    /// The keys are written to NAME.key and NAME.pub
    pub name: PathBuf,
    /// Leave the secret key without a password. Otherwise one is asked for, or taken from MODPACKER_KEY_PASSWORD
    #[arg(long)]
    pub no_password: bool,
}

#[derive(Args)]
pub(crate) struct Unpack {
    /// A pack, a zip, or the `last` release kept
    pub release: PathBuf,
    /// The folder to write the files into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace files there that differ
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub kept: Kept,
}

#[derive(Args)]
pub(crate) struct Codegen {
    /// A folder or a zip that has a game file, its pack, or the `last` release kept
    #[arg(value_name = "MOD|PACK", default_value = ".")]
    pub path: PathBuf,
    /// The file to write: code for .rs, .cs or .ts, Tiled's custom types for .json, or LDtk's external enums for .txt
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The game file, if the mod does not name it
    #[arg(long, value_parser = game, value_name = "FILE")]
    pub game: Option<NamedGame>,
    #[command(flatten)]
    pub kept: Kept,
}
