//! The command line. It is no part of the library's API.

mod add;
mod annotations;
mod args;
mod build;
mod codegen;
mod diff;
mod dropped;
mod explain;
mod findings;
mod fix;
mod help;
mod inspect;
mod layers;
mod new;
mod next;
mod paste;
mod patches;
mod places;
mod play;
mod playtest;
mod progress;
mod reading;
mod rename;
mod report;
mod status;
mod summary;
mod terminal;
mod timings;
mod translate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use modpacker_analysis::{Error, json_schemas};
use modpacker_pipeline as pipeline;

use self::args::{Check, Cli, Command, SchemaOf};
use self::status::{Failure, Status};
use self::terminal::Terminal;

pub fn main() -> ExitCode {
    let command = help::grouped(Cli::command());
    let mut args = Vec::from_iter(std::env::args_os());
    let keeps_window_open = dropped::expand(&mut args, &command);
    let parsed = command.try_get_matches_from(args).and_then(|it| Cli::from_arg_matches(&it));
    let code = match parsed {
        Ok(cli) => start(&cli) as u8,
        Err(error) => {
            let _ = error.print();
            error.exit_code() as u8
        }
    };
    if keeps_window_open {
        dropped::wait_for_enter();
    }
    ExitCode::from(code)
}

fn start(cli: &Cli) -> Status {
    let terminal = Terminal::new(cli.color, cli.quiet, !cli.no_next);
    if matches!(cli.command, Command::Pack(_)) {
        // Stopping at once is safe at any moment. Without the handler, only these words are lost.
        let _ = ctrlc::set_handler(|| {
            anstream::eprintln!(
                "\ninterrupted: no file is half written, and the next build writes what is missing"
            );
            std::process::exit(130);
        });
    }
    let status = match cli.command {
        // Its main loop must not hold a thread of the pool.
        Command::Lsp { .. } => Ok(run(cli, &terminal)),
        _ => pipeline::with_threads(cli.jobs, || run(cli, &terminal)),
    };
    let status = status
        .unwrap_or_else(|error| Err(error.into()))
        .unwrap_or_else(|failure| terminal.fail(failure));
    status.max(terminal.finish())
}

fn run(cli: &Cli, terminal: &Terminal) -> Result<Status, Failure> {
    match &cli.command {
        Command::Check { check, fixing, together, kept } => {
            let mods =
                check.mods.iter().map(|path| kept.resolve(path)).collect::<Result<_, _>>()?;
            let check = &Check { mods, ..check.clone() };
            if fixing.fix || fixing.write_baseline || fixing.write_known {
                check.mods.iter().try_for_each(|path| pipeline::refuse_zip(path))?;
            }
            let failed =
                fix::run(fixing, check, terminal).err().map(|error| terminal.fail(error.into()));
            return Ok(build::check(check, *together, fixing.dry_run, terminal)
                .max(failed.unwrap_or(Status::Success)));
        }
        Command::Pack(pack) => return Ok(build::pack(pack, terminal)),
        Command::Watch(watch) => return Ok(build::watch(watch, terminal)),
        Command::Where(args) => places::run(args, terminal)?,
        Command::Add(args) => add::run(args, terminal)?,
        Command::Rename(args) => rename::run(args, terminal)?,
        Command::Translate(args) => translate::run(args, terminal)?,
        Command::Play(args) => return play::run(args, terminal),
        Command::Playtest(args) => return playtest::run(args, terminal),
        Command::Diff(diff) => return diff::run(diff, terminal),
        Command::Patch(args) => patches::patch(args, terminal)?,
        Command::Apply(args) => patches::apply(args, terminal)?,
        Command::Keygen(args) => patches::keygen(args, terminal)?,
        Command::Verify(verify) => return verify::verify(verify, terminal),
        Command::Unpack(unpack) => verify::unpack(unpack, terminal)?,
        Command::Inspect(inspect) => inspect::run(inspect, terminal)?,
        Command::Report(report) => report::run(report, terminal)?,
        Command::Codegen(args) => codegen::run(args, terminal)?,
        Command::Lsp { .. } => {
            let served = modpacker_lsp::serve(modpacker_games::registry(), cli.jobs);
            let why =
                |error| Error::Usage(format!("the editor did not follow the protocol: {error}"));
            if !served.map_err(why)? {
                return Ok(Status::Refused);
            }
        }
        Command::Explain { rule, folder } => {
            explain::run(rule.as_deref(), folder.as_deref(), terminal)?
        }
        Command::New { dir, game, infer } => new::run(dir, game.as_ref(), *infer, terminal)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "modpacker", &mut script);
            terminal.line(String::from_utf8_lossy(&script).trim_end());
        }
        Command::Schema { of: SchemaOf::Config } => {
            terminal.line(format_args!("{:#}", json_schemas::config(&modpacker_games::registry())))
        }
        Command::Schema { of: SchemaOf::Game } => {
            terminal.line(format_args!("{:#}", json_schemas::game()))
        }
        Command::Schema { of: SchemaOf::Manifest } => {
            terminal.line(format_args!("{:#}", json_schemas::manifest()))
        }
    }
    Ok(Status::Success)
}
