//! `check`, `pack` and `watch`.

use std::path::Path;

use modpacker_analysis::{Checked, Options, Purpose, Summary};
use modpacker_core::path_word;
use modpacker_pipeline::{self as pipeline, Aborted, Outcome, PackOptions, Watcher, Written};
use serde::Serialize;

use super::args::{Check, FindingsFormat, Pack, Watch, Writing};
use super::findings::Counts;
use super::next::{AFTER_DRY_RUN, mod_args, reading_args};
use super::progress::Progress;
use super::status::Status;
use super::terminal::{STRONG, Terminal};
use super::{annotations, findings, summary};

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
    (
        Options {
            deny_warnings: check.deny_warnings,
            version,
            language: check.lang.clone(),
            ..check.reading.options(Purpose::Check)
        },
        pack,
    )
}

fn progress(check: &Check, terminal: &Terminal) -> Progress {
    Progress::new(terminal.quiet).with_timings(check.timings)
}

fn releasing(pack: &Pack, writing: PackOptions) -> Result<PackOptions, modpacker_analysis::Error> {
    Ok(PackOptions {
        release: pack.release,
        since: pack.since.clone(),
        new_item: pack.new_item,
        note: pack.note.as_deref().map(super::diff::read_note).transpose()?,
        patch: pack.patch,
        sign: super::patches::secret_key(pack.sign.as_deref())?,
        ..writing
    })
}

pub(super) fn check(
    check: &Check,
    together: bool,
    is_dry_run: bool,
    terminal: &Terminal,
) -> Status {
    let (options, _) = options(check, None);
    let outcomes = pipeline::check_all(&check.mods, &options, together, &progress(check, terminal));
    let status = print(&outcomes, check, false, terminal);

    if is_dry_run && check.format == FindingsFormat::Human {
        terminal.next(AFTER_DRY_RUN);
    } else if let Some(Outcome { checked, .. }) = lone_success(&outcomes, check)
        && let Some(schema) = checked.summary.schema()
    {
        let (folder, args) =
            (&checked.summary.folder, mod_args(&checked.summary.folder, &check.reading));
        let scripts =
            schema.settings.scripts.as_ref().and_then(|it| checked.summary.tables.get(&*it.table));
        if scripts.is_some_and(|count| *count > 0) {
            terminal.next(format_args!("modpacker playtest{args}"));
        } else if !pipeline::is_in_zip(folder) {
            terminal.next(format_args!("modpacker pack{args}"));
        }
    }
    leak(outcomes);
    status
}

pub(super) fn pack(pack: &Pack, terminal: &Terminal) -> Status {
    let (options, writing) = options(&pack.check, Some(&pack.writing));
    let writing = match writing.map(|writing| releasing(pack, writing)).transpose() {
        Ok(writing) => writing,
        Err(error) => return terminal.fail(error.into()),
    };
    let outcomes = pipeline::run(
        &pack.check.mods,
        &options,
        writing.as_ref(),
        &progress(&pack.check, terminal),
    );
    let status = print(&outcomes, &pack.check, true, terminal);

    if let Some(Outcome { checked, written: Some(written) }) = lone_success(&outcomes, &pack.check)
    {
        name_next_after_pack(&checked.summary, written, pack, terminal);
    }
    leak(outcomes);
    status
}

fn name_next_after_pack(summary: &Summary, written: &Written, pack: &Pack, terminal: &Terminal) {
    // The command that uploads it has been shown.
    if written.upload.is_some() {
        return;
    }

    if let Some(kept) = &written.kept {
        let kept = path_word(Path::new(&summary::from_here(kept)));
        let mut command = format!("modpacker diff {kept} {}", path_word(&summary.folder));
        command += &reading_args(&pack.check.reading);
        if let Some(language) = &pack.check.lang {
            command += &format!(" --lang {language}");
        }
        terminal.next(format_args!("`{command}` says what you change from now on"));
    } else if summary.schema().is_some_and(|it| it.game_file.is_some()) {
        let pack = summary::from_here(&written.pack);
        terminal.next(format_args!("modpacker inspect {}", path_word(Path::new(&pack))));
    } else {
        terminal.next("try it in the game, and pack it with `--release` to publish it");
    }
}

/// The one mod of a run for people, if it has passed.
fn lone_success<'a>(
    outcomes: &'a [Result<Outcome, Aborted>],
    check: &Check,
) -> Option<&'a Outcome> {
    match outcomes {
        [Ok(outcome)]
            if check.format == FindingsFormat::Human && outcome.checked.verdict.passes() =>
        {
            Some(outcome)
        }
        _ => None,
    }
}

/// The process is about to end, and freeing a large mod's records one by one takes a while.
fn leak(outcomes: Vec<Result<Outcome, Aborted>>) {
    std::mem::forget(outcomes);
}

/// Ends only when nobody reads its output any more, or where there is nothing to watch.
pub(super) fn watch(watch: &Watch, terminal: &Terminal) -> Status {
    let (args, check) = (&watch.writing, &watch.check);
    let packs =
        watch.pack || args.out.is_some() || args.install.is_some() || args.steam_uploads.is_some();
    let (options, pack) = options(check, packs.then_some(args));
    let nothing_there = !check.mods.iter().any(|folder| folder.is_dir());
    let mut watcher = Watcher::new(&check.mods, options);
    while terminal.is_open() {
        watcher.wait();
        let outcomes = watcher.run(pack.as_ref(), &progress(check, terminal));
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

pub(super) fn print(
    outcomes: &[Result<Outcome, Aborted>],
    check: &Check,
    packing: bool,
    terminal: &Terminal,
) -> Status {
    if check.format == FindingsFormat::Sarif {
        terminal.json(&annotations::sarif(outcomes.iter().filter_map(checked), check));
    }
    let mut status = Status::Success;
    for outcome in outcomes {
        match (check.format, checked(outcome)) {
            (FindingsFormat::Json, _) => json(outcome, check, terminal),
            (FindingsFormat::Sarif, _) | (_, None) => {}
            (FindingsFormat::Github, Some(checked)) => {
                annotations::github(checked, check, terminal)
            }
            (_, Some(checked)) if check.summary => Counts::of(checked, check).print(terminal),
            (FindingsFormat::Human, Some(checked)) => findings::human(checked, check, terminal),
            (FindingsFormat::Short, Some(checked)) => findings::short(checked, check, terminal),
        }
        if let (FindingsFormat::Human, Ok(outcome)) = (check.format, outcome) {
            summary::print(outcome, packing, check, terminal);
        }
        status = status.max(match outcome {
            Ok(outcome) if outcome.checked.verdict.passes() => Status::Success,
            Ok(_) => Status::Refused,
            Err(aborted) => terminal.fail((&aborted.error).into()),
        });
    }
    status
}

fn checked(outcome: &Result<Outcome, Aborted>) -> Option<&Checked> {
    match outcome {
        Ok(outcome) => Some(&outcome.checked),
        Err(aborted) => aborted.checked.as_deref(),
    }
}

fn json(outcome: &Result<Outcome, Aborted>, args: &Check, terminal: &Terminal) {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        outcome: crate::Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        summary: Option<Counts<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    }
    let shown = match outcome {
        Ok(outcome) => {
            crate::Outcome::of(&outcome.checked, outcome.written.as_ref(), args.min_severity)
        }
        Err(aborted) => crate::Outcome::of_aborted(aborted, args.min_severity),
    };
    terminal.json(&Line {
        outcome: shown,
        summary: if args.summary {
            checked(outcome).map(|checked| Counts::of(checked, args))
        } else {
            None
        },
        error: outcome.as_ref().err().map(|aborted| aborted.error.to_string()),
    });
}
