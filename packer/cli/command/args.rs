use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use modpacker_analysis::{NamedGame, Options, rules};
use modpacker_games::{Registry, nearest};
use modpacker_schemas::Severity;

/// Finds the mistakes in a game mod, and builds its release.
#[derive(Parser)]
#[command(
    name = "modpacker",
    version,
    args_override_self = true,
    after_help = "\
Examples:
  modpacker new Bog --game heartwood
  modpacker check                 find the mistakes in the mod in this folder
  modpacker pack mods/Bog         write its pack, manifest, zip and bundle
  modpacker where item 17         every place that defines or uses it
  modpacker inspect dist/Bog.pack monsters

Exit status: 0 success; 1 the input is at fault; 2 wrong usage, or the machine failed."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    pub color: ColorChoice,
    /// Print findings and results, and no summary or progress
    #[arg(long, short, global = true, help_heading = "Global options")]
    pub quiet: bool,
    /// Threads to use; a negative number leaves that many cores free [default: one a core]
    #[arg(long, short, global = true, help_heading = "Global options")]
    #[arg(value_name = "N", value_parser = jobs, allow_negative_numbers = true)]
    pub jobs: Option<usize>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find every mistake in a mod, and write nothing
    #[command(after_help = "\
Examples:
  modpacker check mods/Bog
  modpacker check --fix --dry-run      show the mends that are certain
  modpacker check --deny-warnings --format github")]
    Check {
        #[command(flatten)]
        check: Check,
        #[command(flatten)]
        mending: Mending,
    },
    /// Check a mod, then write its pack, manifest, zip and Workshop bundle
    #[command(after_help = "\
Examples:
  modpacker pack mods/Bog
  modpacker pack --install C:/Games/Heartwood/mods      for a playtest
  modpacker pack --release --set-version v1.1.0 --since last")]
    Pack(Pack),
    /// Check again, or pack again, whenever a file is saved
    Watch(Watch),
    /// Show where something is defined and used, or list the ids of a kind
    #[command(after_help = "\
Examples:
  modpacker where item 663
  modpacker where item Platinum           by the name that players see
  modpacker where token '*' worlds/Fen    the ids in use, and the free ones")]
    Where(Where),
    /// Give something another id or name, in every place that uses it
    #[command(after_help = "\
Examples:
  modpacker rename event bog_intro intro
  modpacker rename item 17 1013 --dry-run
  modpacker rename file art/a.png art/b.png")]
    Rename(Rename),
    /// Play an event or a scene, without the game
    #[command(after_help = "\
Examples:
  modpacker play bog_intro mods/Bog
  modpacker play 10 --give T9 --set visits=3 --choose 2,yes,win
  modpacker play bog_intro --all-paths")]
    Play(Play),
    /// Play every event or scene many times, and report what only running shows
    Playtest(Playtest),
    /// Say what changed between two releases
    #[command(after_help = "\
Examples:
  modpacker diff last mods/Bog                       since the last `pack --release`
  modpacker diff old.pack new.pack --format steam    a change note for players")]
    Diff(Diff),
    /// Write a small patch that turns one release into another
    #[command(after_help = "\
Examples:
  modpacker patch Bog-1.0.pack Bog-1.1.pack --out Bog-1.1.patch
  modpacker patch Pond-1.0.pack Pond-1.1.pack --out Pond-1.1.patch --pack")]
    Patch(MakePatch),
    /// Update an installed mod, or a pack, with a patch
    #[command(after_help = "Example:\n  modpacker apply Bog-1.1.patch C:/Games/Heartwood/mods/Bog")]
    Apply(Apply),
    /// Make a pair of keys, to sign releases with
    Keygen(Keygen),
    /// Check that a pack is whole, or that a pack, zip or folder matches a manifest
    Verify(Verify),
    /// Give back the files in a pack
    Unpack(Unpack),
    /// Show the records in a pack, or in a mod's folder
    #[command(
        override_usage = "modpacker inspect [OPTIONS] <PACK|MOD> [MOD.pack]... [TABLE] [ID]",
        after_help = "\
Examples:
  modpacker inspect dist/Bog.pack monsters bog_toad
  modpacker inspect Pond.pack Storm.pack Frost.pack     as a game with two mods reads them"
    )]
    Inspect(Inspect),
    /// Write a site that shows the mod, to open in a browser
    #[command(after_help = "Example:\n  modpacker report mods/Bog --out report")]
    Report(Report),
    /// Start a mod, or add a config to one that exists
    #[command(after_help = "\
Examples:
  modpacker new MyMod --game heartwood
  modpacker new assets --infer          describe the tables of a game of your own")]
    New {
        dir: PathBuf,
        /// Needed unless the folder holds a mod already
        #[arg(long, value_parser = game, value_name = "NAME|FILE")]
        game: Option<NamedGame>,
        /// Write a game file for the tables that are in the folder
        #[arg(long, conflicts_with = "game")]
        infer: bool,
    },
    /// Write Rust types for the tables of a game file
    #[command(after_help = "Example:\n  modpacker codegen assets --out src/tables.rs")]
    Codegen {
        #[arg(value_name = "MOD|PACK", default_value = ".")]
        path: PathBuf,
        /// The Rust file to write
        #[arg(long, value_name = "FILE.rs")]
        out: PathBuf,
        /// The game file, if the mod does not name it
        #[arg(long, value_parser = game, value_name = "FILE")]
        game: Option<NamedGame>,
    },
    /// Say what a rule means and how to mend it, or list the rules
    Explain {
        #[arg(value_parser = rule)]
        rule: Option<String>,
    },
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  modpacker completions powershell >> $PROFILE")]
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of modpacker.toml, of a game file, or of a manifest
    Schema { of: SchemaOf },
}

#[derive(Args)]
#[group(skip)]
pub(super) struct Check {
    /// The mod's folder, or a repository of mods
    #[arg(value_name = "MOD", default_value = ".")]
    pub mods: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    pub format: FindingsFormat,
    /// Fail on a warning, as on an error
    #[arg(long)]
    pub deny_warnings: bool,
    /// Show `all` findings, or all of one rule, where there are too many to show by default
    #[arg(long, value_name = "all|RULE", value_parser = show)]
    pub show: Option<String>,
    /// Show no finding that is milder than this
    #[arg(long, value_name = "LEVEL", value_parser = severity(), default_value = "note")]
    pub min_severity: Severity,
    /// Count the findings by rule and by file, and do not list them
    #[arg(long)]
    pub summary: bool,
}

#[derive(Args)]
pub(super) struct Mending {
    /// First apply the mends that are certain
    #[arg(long)]
    pub fix: bool,
    /// With --fix: show the changes, and make none
    #[arg(long, requires = "fix", conflicts_with = "write_baseline")]
    pub dry_run: bool,
    /// Record today's warnings and notes, so that only new ones are reported from now on
    #[arg(long)]
    pub write_baseline: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SchemaOf {
    Config,
    Game,
    Manifest,
}

/// How to read a mod's folder.
#[derive(Args)]
pub(super) struct Reading {
    #[arg(long, value_parser = game, value_name = "NAME|FILE")]
    #[arg(help = format!("The game, where it cannot be told from the files: {}", games()))]
    pub game: Option<NamedGame>,
    /// The game's own folder, which settles what the base game has
    #[arg(long, value_name = "DIR")]
    pub base: Option<PathBuf>,
}

/// What to write, and where.
#[derive(Args)]
pub(super) struct Writing {
    /// Where the outputs go [default: dist, or the game's dist for a mod in its mods folder]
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
    /// Ship PNG files packed tighter, with the same pixels
    #[arg(long)]
    pub optimize: bool,
}

#[derive(Args)]
pub(super) struct Pack {
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub writing: Writing,
    /// Keep the pack, zip and manifest for good, and refuse other content under a released version
    #[arg(long)]
    pub release: bool,
    /// Also write a change note and an update zip, against a release or the `last` one kept
    #[arg(long, value_name = "OLD|last")]
    pub since: Option<PathBuf>,
    /// With --since: a file with your own words, for the top of the change note
    #[arg(long, value_name = "FILE", requires = "since")]
    pub note: Option<PathBuf>,
    /// With --since: also write a patch for an installed mod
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
pub(super) struct Watch {
    /// Pack as well as check; `--out`, `--install` and `--steam-uploads` imply it
    #[arg(long)]
    pub pack: bool,
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Args)]
pub(super) struct Diff {
    /// A manifest, a pack, a mod's folder, a folder of outputs, or the `last` release kept
    pub old: PathBuf,
    /// The same, in any mix
    pub new: PathBuf,
    #[arg(long, default_value = "human")]
    pub format: DiffFormat,
    /// Fail if a change can break saved games or other mods
    #[arg(long)]
    pub deny_breaking: bool,
    /// With --format steam: a file with your own words, for the top
    #[arg(long, value_name = "FILE")]
    pub note: Option<PathBuf>,
    /// With `last`: the `--out` of the releases, if they have one
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum DiffFormat {
    Human,
    /// One line a mod
    Json,
    /// For a pull request
    Markdown,
    /// A change note for players
    Steam,
}

#[derive(Args)]
pub(super) struct Verify {
    /// A pack, a zip, a bundle or an installed mod
    pub path: PathBuf,
    /// What it must match [default: for a zip, the manifest beside it]
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// The manifest must be signed with this key: a file, or the key itself
    #[arg(long, value_name = "PUBLIC_KEY")]
    pub key: Option<String>,
}

#[derive(Args)]
pub(super) struct MakePatch {
    /// A pack, a mod's folder, or a manifest, which gives a patch of whole files
    pub old: PathBuf,
    /// A pack, or a mod's folder
    pub new: PathBuf,
    /// The patch to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Make it a patch for the pack itself, and not for the installed folder
    #[arg(long)]
    pub pack: bool,
    /// Sign it. The password is asked for, or taken from MODPACKER_KEY_PASSWORD
    #[arg(long, value_name = "SECRET_KEY")]
    pub sign: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(super) struct Apply {
    #[arg(value_name = "FILE")]
    pub patch: PathBuf,
    /// The installed mod's folder, or the pack
    pub target: PathBuf,
    /// The patch must be signed with this key: a file, or the key itself
    #[arg(long, value_name = "PUBLIC_KEY")]
    pub key: Option<String>,
}

#[derive(Args)]
pub(super) struct Keygen {
    /// The keys are written to NAME.key and NAME.pub
    pub name: PathBuf,
    /// Leave the secret key without a password. Otherwise one is asked for, or taken from MODPACKER_KEY_PASSWORD
    #[arg(long)]
    pub no_password: bool,
}

#[derive(Args)]
pub(super) struct Unpack {
    pub pack: PathBuf,
    /// The folder to write the files into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace files there that differ
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub(super) struct Report {
    /// The mod's folder. It may have errors
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// The folder to write the site into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Also show what changed since this manifest, pack or folder, or the `last` release kept
    #[arg(long, value_name = "OLD|last")]
    pub since: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

impl Reading {
    pub(super) fn options(&self) -> Options {
        Options { game: self.game.clone(), base: self.base.clone(), ..Options::default() }
    }
}

#[derive(Args)]
pub(super) struct Where {
    /// A table or its noun, or token, cookie, variable, label or file
    pub kind: String,
    /// An id or a name. Without one, or with '*', the ids are listed
    pub id: Option<String>,
    /// The mod's folder. It may have errors
    #[arg(value_name = "MOD")]
    pub folder: Option<PathBuf>,
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(super) struct Play {
    /// An event's id or a scene's number, perhaps with a label: 10@eventActorClick1
    pub start: String,
    /// The mod's folder
    #[arg(value_name = "MOD", default_value = ".")]
    pub folder: PathBuf,
    /// Run unattended with these answers: options count from 1
    #[arg(long, value_name = "2,1,yes", allow_hyphen_values = true)]
    pub choose: Option<String>,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Start with a variable or a cookie set, or give a value that only the game knows
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Start with an item's id, or in Well of Souls with an object such as T9 or G500
    #[arg(long, value_name = "THING")]
    pub give: Vec<String>,
    /// List each ending, with the answers that lead there
    #[arg(long, conflicts_with = "choose")]
    pub all_paths: bool,
    /// Read the answers from standard input, also where that is no terminal
    #[arg(long, conflicts_with_all = ["choose", "all_paths", "format"])]
    pub interactive: bool,
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(super) struct Playtest {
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
    /// Record today's warnings and notes, with those of `check`
    #[arg(long)]
    pub write_baseline: bool,
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

#[derive(Args)]
pub(super) struct Rename {
    /// A table or its noun, or token, cookie, variable, label or file
    pub kind: String,
    pub old: String,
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
pub(super) struct Inspect {
    #[arg(value_name = "PACK|MOD")]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The packs of any mods to lay on top; then a table, and a record, to show only that
    #[arg(value_name = "MOD.pack|TABLE|ID")]
    pub rest: Vec<String>,
    #[arg(long, default_value = "human")]
    pub format: PlainFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum FindingsFormat {
    /// With excerpts and a summary
    Human,
    /// One line a finding
    Short,
    /// One line a mod
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl FindingsFormat {
    pub(super) fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Short)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum PlainFormat {
    Human,
    Json,
}

fn games() -> String {
    format!("{}, or the path of a game file or of its pack", Registry::default().names().join(", "))
}

fn game(word: &str) -> Result<NamedGame, String> {
    let known = Registry::default();
    NamedGame::parse(word, &known).ok_or_else(|| match nearest(word, known.names()) {
        Some(meant) => format!("no such game; did you mean `{meant}`?"),
        None => format!("the games are {}", games()),
    })
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::as_str)).try_map(|name| {
        Severity::ALL.into_iter().find(|severity| severity.as_str() == name).ok_or("unknown level")
    })
}

fn show(word: &str) -> Result<String, String> {
    if word == "all" { Ok(word.into()) } else { rule(word) }
}

fn rule(word: &str) -> Result<String, String> {
    let known = || rules::every().map(|(rule, _)| rule.name);
    match nearest(word, known()) {
        _ if known().any(|known| known == word) => Ok(word.into()),
        Some(meant) => Err(format!("no such rule; did you mean `{meant}`?")),
        None => Err("no such rule".into()),
    }
}

fn jobs(text: &str) -> Result<usize, String> {
    const MOST: usize = 256;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    match text.parse::<isize>() {
        _ if text == "default" => Ok(cores),
        Ok(0) | Err(_) => Err("expected a number other than 0".into()),
        Ok(jobs) if jobs < 0 => Ok(cores.saturating_add_signed(jobs).max(1)),
        Ok(jobs) => Ok(jobs.unsigned_abs().min(MOST)),
    }
}
