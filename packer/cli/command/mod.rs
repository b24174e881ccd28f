//! The command line. It is no part of the library's API.

mod args;
mod build;
mod diff;
mod findings;
mod inspect;
mod progress;
mod summary;
mod terminal;
mod verify;

use std::process::ExitCode;

use clap::Parser;
use modpacker_pipeline as pipeline;

use self::args::{Cli, Command};
use self::terminal::Terminal;

/// The exit status. Of several, the highest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// The input is at fault.
    Refused,
    /// Wrong usage, or the machine failed us.
    Failed,
}

/// What ends a command early.
struct Failure(Status, String);

impl From<&pipeline::Error> for Failure {
    fn from(error: &pipeline::Error) -> Self {
        let input = matches!(error, pipeline::Error::Input(_));
        Self(if input { Status::Refused } else { Status::Failed }, error.to_string())
    }
}

impl From<pipeline::Error> for Failure {
    fn from(error: pipeline::Error) -> Self {
        Self::from(&error)
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let terminal = Terminal::new(cli.color, cli.quiet);
    let run = || match &cli.command {
        Command::Check(check) => Ok(build::run(check, None, &terminal)),
        Command::Pack(pack) => Ok(build::run(&pack.check, Some(pack), &terminal)),
        Command::Watch(watch) => Ok(build::watch(watch, &terminal)),
        Command::Diff(diff) => diff::run(diff, &terminal),
        Command::Verify(verify) => verify::verify(verify, &terminal),
        Command::Unpack(unpack) => verify::unpack(unpack, &terminal),
        Command::Inspect(inspect) => inspect::run(inspect, &terminal),
    };
    let status = pipeline::with_threads(cli.jobs, run).unwrap_or_else(|error| Err(error.into()));
    let status = status.unwrap_or_else(|failure| terminal.fail(failure));
    ExitCode::from(status.max(terminal.finish()) as u8)
}
