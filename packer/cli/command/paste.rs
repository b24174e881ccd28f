//! `inspect --paste`: one record as its author wrote it, for a game that takes it from the clipboard.

use std::path::Path;

use modpacker_analysis::{Analysis, Error, Purpose};
use modpacker_build::render::printable;
use modpacker_core::{Span, shown};
use modpacker_diff::workspace_of_pack;
use modpacker_format::Pack;
use modpacker_pipeline::{is_in_zip, open_workspace};

use super::args::Reading;
use super::reading::analyze;
use super::status::{Failure, Status};
use super::terminal::Terminal;

/// So many records are named where an id does not tell which is meant.
const MOST_NAMED: usize = 12;

pub(super) fn run(
    path: &Path,
    reading: &Reading,
    id: &str,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let options = reading.options(Purpose::Query);
    let workspace = if path.is_dir() || is_in_zip(path) {
        open_workspace(path, &options)?
    } else {
        let pack = Pack::open(path).map_err(|error| Error::reading(path, error))?;
        workspace_of_pack(pack, options, true)?
    };
    let read = analyze(workspace, terminal)?;
    let settings = &read.game.schema().settings;
    let Some(table) = &settings.pasted else {
        let message =
            format!("{} takes nothing from the clipboard; leave out `--paste`", settings.title);
        return Err(Failure(Status::Failed, message));
    };

    let analysis = &read.analysis;
    let record = find(analysis, table, read.game.schema().noun(table), id)?;
    refuse_errors(analysis, analysis.records()[record].script())?;
    for line in analysis.script(record) {
        terminal.line(printable(&line));
    }
    Ok(())
}

/// The one record whose id starts with `wanted`. Braces need not be typed, since shells take
/// them for their own.
fn find(analysis: &Analysis, table: &str, noun: &str, wanted: &str) -> Result<usize, Failure> {
    if let Some(record) = analysis.find(table, wanted) {
        return Ok(record);
    }

    let bare = |id: &str| id.trim_matches(['{', '}']).to_lowercase();
    let start = bare(wanted);
    let starts_so = |at: &usize| bare(&analysis.records()[*at].id).starts_with(&start);
    let fitting: Vec<_> = analysis.table(table).filter(starts_so).collect();
    let (how_many, candidates) = match fitting[..] {
        [record] => return Ok(record),
        [] => ("no", analysis.table(table).collect()),
        _ => ("more than one", fitting),
    };

    let mut message = format!("{how_many} {noun} has an id that starts with `{}`", shown(wanted));
    let describe = |&at: &usize| {
        let name = analysis.display_name(at).unwrap_or_default();
        format!("{} {}", analysis.records()[at].id, shown(&name))
    };
    if (1..=MOST_NAMED).contains(&candidates.len()) {
        message +=
            &format!("; there are {}", Vec::from_iter(candidates.iter().map(describe)).join(", "));
    } else {
        message += &format!("; `modpacker inspect MOD {table}` lists them");
    }
    Err(Failure(Status::Refused, message))
}

/// What the game would refuse is not ready to paste.
fn refuse_errors(analysis: &Analysis, text: &[Span]) -> Result<(), Failure> {
    for span in text {
        let place = analysis.place(*span);
        let errors = analysis.errors_in([span.file].into_iter());
        let mut errors = errors.iter().filter(|error| error.at.path == place.path);
        if let Some(error) = errors.find(|error| place.range.contains(&error.at.range.start)) {
            let message = format!("it has an error at {}: {}", error.at.brief(), error.message);
            return Err(Failure(Status::Refused, message));
        }
    }
    Ok(())
}
