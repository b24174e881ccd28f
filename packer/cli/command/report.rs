//! `report`.

use std::path::Path;

use modpacker_pipeline as pipeline;

use super::args::Report;
use super::progress::Progress;
use super::terminal::GOOD;
use super::{Failure, Status, Terminal, findings};
use crate::render::slashed;

/// Errors in the mod are what the report is for, so they do not fail the command.
pub(super) fn run(args: &Report, terminal: &Terminal) -> Result<(), Failure> {
    let (options, progress) = (args.reading.options(), Progress::new(terminal.quiet));
    let mut outcomes = pipeline::run(std::slice::from_ref(&args.folder), &options, None, &progress);
    let Some(outcome) = outcomes.pop().filter(|_| outcomes.is_empty()) else {
        return Err(Failure(
            Status::Failed,
            format!("`{}` holds several mods: name one of them", args.folder.display()),
        ));
    };
    let checked = outcome.map_err(pipeline::Error::from)?.checked;
    let since = match &args.since {
        Some(old) if old == Path::new("last") => {
            Some(pipeline::open_last(&checked.manifest(), &args.folder, None)?)
        }
        Some(old) => Some(pipeline::open_one(old, &checked.name, &options, &progress)?),
        None => None,
    };
    drop(progress);
    for warning in modpacker_report::write(&checked, since.as_ref(), &args.out)? {
        findings::print(&warning, &checked.folder, terminal);
    }
    let index = args.out.join("index.html");
    terminal.status(GOOD, "Wrote", format_args!("{}; open it in a browser", slashed(&index)));
    Ok(())
}
