//! `check` and `pack`.

use modpacker_pipeline::{self as pipeline, Options, PackOptions};

use super::args::{Check, FindingsFormat, Pack};
use super::progress::Progress;
use super::{Status, Terminal, findings, summary};

pub(super) fn run(check: &Check, pack: Option<&Pack>, terminal: &Terminal) -> Status {
    let options = Options {
        game: check.reading.game,
        base: check.reading.base.clone(),
        deny_warnings: check.deny_warnings,
        version: pack.and_then(|pack| pack.set_version.clone()),
    };
    let pack = pack.map(|pack| PackOptions {
        out: pack.out.clone(),
        steam_uploads: pack.steam_uploads.clone(),
        install: pack.install.clone(),
        prune: pack.prune,
        no_cache: pack.no_cache,
    });
    let outcomes =
        pipeline::run(&check.mods, &options, pack.as_ref(), &Progress::new(terminal.quiet));
    let statuses = outcomes.into_iter().map(|outcome| {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) => return terminal.fail(error.into()),
        };
        let show = check.show.as_deref();
        match check.format {
            FindingsFormat::Human => {
                findings::human(&outcome.checked, show, terminal);
                summary::print(&outcome, pack.is_some(), show == Some("all"), terminal);
            }
            FindingsFormat::Short => findings::short(&outcome.checked, show, terminal),
            FindingsFormat::Json => terminal.json(&crate::Outcome::of(&outcome)),
        }
        if outcome.checked.passes() { Status::Success } else { Status::Refused }
    });
    statuses.max().unwrap_or(Status::Success)
}
