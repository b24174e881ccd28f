//! `check`, `pack` and `watch`.

use modpacker_pipeline::{self as pipeline, Error, Options, Outcome, PackOptions, Watcher};

use super::args::{Check, FindingsFormat, Pack, Watch, Writing};
use super::progress::Progress;
use super::terminal::STRONG;
use super::{Status, Terminal, annotations, findings, summary};

fn options(check: &Check, writing: Option<&Writing>) -> (Options, Option<PackOptions>) {
    let version = writing.and_then(|writing| writing.set_version.clone());
    let pack = writing.map(|writing| PackOptions {
        out: writing.out.clone(),
        steam_uploads: writing.steam_uploads.clone(),
        install: writing.install.clone(),
        prune: writing.prune,
        no_cache: writing.no_cache,
        optimize: writing.optimize,
        ..PackOptions::default()
    });
    (Options { deny_warnings: check.deny_warnings, version, ..check.reading.options() }, pack)
}

pub(super) fn run(check: &Check, pack: Option<&Pack>, terminal: &Terminal) -> Status {
    let (options, writing) = options(check, pack.map(|pack| &pack.writing));
    let pack = pack.zip(writing).map(|(Pack { release, since, new_item, .. }, writing)| {
        PackOptions { release: *release, since: since.clone(), new_item: *new_item, ..writing }
    });
    let outcomes =
        pipeline::run(&check.mods, &options, pack.as_ref(), &Progress::new(terminal.quiet));
    let status = print(&outcomes, check, pack.is_some(), terminal);
    // The process is about to end, and freeing a large mod's records one by one takes a while.
    std::mem::forget(outcomes);
    status
}

/// Ends only when nobody reads its output any more, or where there is nothing to watch.
pub(super) fn watch(watch: &Watch, terminal: &Terminal) -> Status {
    let (args, check) = (&watch.writing, &watch.check);
    let packs =
        watch.pack || args.out.is_some() || args.install.is_some() || args.steam_uploads.is_some();
    let (options, pack) = options(check, packs.then_some(args));
    let nothing_there = !check.mods.iter().any(|folder| folder.is_dir());
    let mut watcher = Watcher::new(&check.mods);
    while terminal.is_open() {
        watcher.wait();
        let outcomes = watcher.run(&options, pack.as_ref(), &Progress::new(terminal.quiet));
        let for_people = check.format.is_for_people();
        if for_people {
            terminal.clear();
        }
        let status = print(&outcomes, check, packs, terminal);
        if nothing_there {
            return status;
        }
        if for_people {
            terminal.status(STRONG, "Watching", "for changes; Ctrl-C stops");
        }
    }
    Status::Success
}

fn print(
    outcomes: &[Result<Outcome, Error>],
    check: &Check,
    packing: bool,
    terminal: &Terminal,
) -> Status {
    let show = check.show.as_deref();
    if check.format == FindingsFormat::Sarif {
        terminal
            .json(&annotations::sarif(outcomes.iter().flatten().map(|outcome| &outcome.checked)));
    }
    let statuses = outcomes.iter().map(|outcome| {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) => return terminal.fail(error.into()),
        };
        match check.format {
            FindingsFormat::Human => {
                findings::human(&outcome.checked, show, terminal);
                summary::print(outcome, packing, show == Some("all"), terminal);
            }
            FindingsFormat::Short => findings::short(&outcome.checked, show, terminal),
            FindingsFormat::Github => annotations::github(&outcome.checked, terminal),
            FindingsFormat::Sarif => {}
            FindingsFormat::Json => terminal.json(&crate::Outcome::of(outcome)),
        }
        if outcome.checked.passes() { Status::Success } else { Status::Refused }
    });
    statuses.max().unwrap_or(Status::Success)
}
