//! The commands and their arguments. Doc comments here are the text of `--help`.

mod adding;
mod checking;
mod exploring;
mod releasing;
mod values;

use std::path::PathBuf;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum};
use modpacker_analysis::NamedGame;

pub(super) use self::adding::*;
pub(super) use self::checking::*;
pub(super) use self::exploring::*;
pub(super) use self::releasing::*;
use self::values::{game, jobs};

/// Finds mistakes in a game mod, and builds its release.
#[derive(Parser)]
#[command(
    name = "modpacker",
    version,
    args_override_self = true,
    after_help = "\
Examples:
  modpacker new Bog --game heartwood
  modpacker check                 check the mod in this folder
  modpacker pack mods/Bog         write its pack, manifest, zip and bundle
  modpacker where item 17         every place that defines or uses it
  modpacker new assets --infer    describe the tables of a game of your own

A release is a pack, a zip, or `last`: the newest that `pack --release` has kept.
Exit status: 0 success; 1 a mistake in the input; 2 wrong usage, or a system error."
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
    /// Name no next command. For programs that run this one, whose users may not have it on their path
    #[arg(long, global = true, hide = true)]
    pub no_next: bool,
    /// Threads to use; a negative number leaves that many cores free [default: one for each core]
    #[arg(long, short, global = true, help_heading = "Global options")]
    #[arg(value_name = "N", value_parser = jobs, allow_negative_numbers = true)]
    pub jobs: Option<usize>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find mistakes in a mod
    #[command(after_help = "\
Examples:
  modpacker check mods/Bog
  modpacker check --fix --dry-run      show the automatic fixes
  modpacker check Storm Frost --together
  modpacker check mods --game new.pack    which of the packs in `mods` still load
  modpacker check --deny-warnings --format github")]
    Check {
        #[command(flatten)]
        check: Check,
        #[command(flatten)]
        fixing: Fixing,
        /// Take the mods as one load order, and report what clashes and what breaks
        #[arg(long, conflicts_with = "write_baseline")]
        together: bool,
        #[command(flatten)]
        kept: Kept,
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
  modpacker where items mods/Bog          the ids in use, and the free ones")]
    Where(Where),
    /// Write a new record, or the records for a file or a folder of art
    #[command(after_help = "\
Examples:
  modpacker add monster bog_newt
  modpacker add sprite art/monsters      one for each picture that nothing uses
  modpacker add song music/reel.ogg      with the loop points from its tags
  modpacker add item next worlds/Fen     a row with the next free number")]
    Add(Add),
    /// Change an id or a name, and the places that use it
    #[command(after_help = "\
Examples:
  modpacker rename event bog_intro intro
  modpacker rename item 17 1013 --dry-run
  modpacker rename file art/a.png art/b.png
  modpacker rename field frogs.pace speed      in a game file; older mods still load")]
    Rename(Rename),
    /// Write or update the file that holds a translation of the mod's texts
    #[command(after_help = "\
Examples:
  modpacker translate de mods/Bog      write lang/de.po, or bring it up to date
  modpacker pack mods/Bog --lang de    the translated release")]
    Translate(Translate),
    /// Play an event or a scene, without the game
    #[command(after_help = "\
Examples:
  modpacker play bog_intro mods/Bog
  modpacker play 10 --give T9 --set visits=3 --choose 2,yes,win
  modpacker play bog_intro --all-paths")]
    Play(Play),
    /// Play each event or scene many times, and report what goes wrong
    Playtest(Playtest),
    /// Say what changed between two releases
    #[command(after_help = "\
Examples:
  modpacker diff last mods/Bog                       since the last `pack --release`
  modpacker diff old.pack new.pack --format steam    a change note for players
  modpacker diff Pond.pack mods/Storm                what a mod changes in its game")]
    Diff(Diff),
    /// Write a small patch that turns one release into another
    #[command(after_help = "\
Examples:
  modpacker patch last mods/Bog --out Bog-1.1.patch
  modpacker patch Pond-1.0.pack Pond-1.1.pack --out Pond-1.1.patch --for-pack")]
    Patch(MakePatch),
    /// Update an installed mod, or a pack, with a patch
    #[command(after_help = "Example:\n  modpacker apply Bog-1.1.patch C:/Games/Heartwood/mods/Bog")]
    Apply(Apply),
    /// Make a pair of keys, to sign releases with
    Keygen(Keygen),
    /// Check that a pack is undamaged, or that a pack, zip or folder matches a manifest
    Verify(Verify),
    /// Extract the files from a pack or a zip
    Unpack(Unpack),
    /// Show the records in a pack, or in a mod's folder
    #[command(
        override_usage = "modpacker inspect [OPTIONS] <PACK|MOD> [OTHER_MOD]... [TABLE] [ID]",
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
        /// The mod's folder
        dir: PathBuf,
        /// Needed unless there is a mod in the folder already
        #[arg(long, value_parser = game, value_name = "NAME|FILE")]
        game: Option<NamedGame>,
        /// Write a game file for the tables that are in the folder, or add what is new to the one there
        #[arg(long, conflicts_with = "game")]
        infer: bool,
    },
    /// Write Rust, C# or TypeScript for the tables of a game file, or its ids and choices for a map editor
    #[command(after_help = "\
Examples:
  modpacker codegen assets --out src/tables.rs
  modpacker codegen assets --out Tables.cs
  modpacker codegen assets --out src/tables.ts
  modpacker codegen assets --out tiled-types.json
  modpacker codegen assets --out ldtk-enums.txt")]
    Codegen(Codegen),
    /// Run the language server for an editor, on standard input and output
    Lsp {
        /// Changes nothing. Some editors give it.
        #[arg(long, hide = true)]
        stdio: bool,
        /// The same. The server ends when its input does.
        #[arg(long = "clientProcessId", hide = true)]
        client_process_id: Option<String>,
    },
    /// Say what a rule means and how to fix it, or list the rules
    Explain {
        /// The name in a finding's brackets, such as unknown-id
        rule: Option<String>,
        /// Say how it is for this mod, with its game's own rules [default: the mod in this folder]
        #[arg(value_name = "MOD")]
        folder: Option<PathBuf>,
    },
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  modpacker completions powershell >> $PROFILE")]
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of modpacker.toml, of a game file, or of a manifest
    Schema { of: SchemaOf },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SchemaOf {
    Config,
    Game,
    Manifest,
}
