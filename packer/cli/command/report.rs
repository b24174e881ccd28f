//! `report`.

use std::path::Path;

use modpacker_pipeline as pipeline;

use super::args::Report;
use super::findings;
use super::progress::Progress;
use super::status::Failure;
use super::terminal::{GOOD, Terminal};
use crate::render::slashed;

/// Errors in the mod are what the report is for, so they do not fail the command.
pub(super) fn run(args: &Report, terminal: &Terminal) -> Result<(), Failure> {
    let (options, progress) = (args.reading.options(), Progress::new(terminal.quiet));
    let checked = pipeline::check_one(&args.folder, &options, &progress)?;
    let since = match &args.since {
        Some(old) if old == Path::new("last") => {
            let manifest = checked.manifest_to_compare(checked.summary.shipped())?;
            Some(pipeline::open_last(&manifest, &args.folder, None)?)
        }
        Some(old) => Some(pipeline::open_one(old, &checked.summary.name, &options, &progress)?),
        None => None,
    };
    drop(progress);
    for warning in modpacker_report::write(&checked, since.as_ref(), &args.out)? {
        findings::print(&warning, &checked.summary.folder, terminal);
    }
    let index = args.out.join("index.html");
    terminal.status(GOOD, "Wrote", format_args!("{}; open it in a browser", slashed(&index)));
    Ok(())
}
