//! `check --fix` and `check --write-baseline`, which change the mod before it is checked.

use std::collections::HashSet;
use std::sync::Arc;

use modpacker_analysis::{Error, Options, Purpose, Silent, Summary, Workspace, fixes};
use modpacker_core::plural;
use modpacker_core::schema::Severity;
use modpacker_pipeline::{self as pipeline, DiskVfs, SourceWriter};

use super::args::{Check, Fixing};
use super::progress::Progress;
use super::terminal::Terminal;
use modpacker_build::render::{path_from_here, slashed};

pub(super) fn run(fixing: &Fixing, args: &Check, terminal: &Terminal) -> Result<(), Error> {
    let (mods, for_people) = (&args.mods, args.format.is_for_people());
    let options = Options { ignore_baseline: true, ..args.reading.options(Purpose::Check) };
    // The check that follows reports a mod that cannot be read.
    let check = || {
        pipeline::run(mods, &options, None, &Silent)
            .into_iter()
            .flatten()
            .map(|outcome| outcome.checked)
    };
    let say = |verb, text: String| {
        if for_people {
            terminal.status(super::terminal::GOOD, verb, text);
        }
    };

    if fixing.fix {
        let progress = Progress::new(terminal.quiet);
        // Two mods may include one file.
        let mut shown = HashSet::new();
        for summary in check().map(|checked| checked.summary).filter(|it| it.game.is_some()) {
            let mut writer = None;
            if !fixing.dry_run {
                writer = Some(source_writer(&summary, &progress, terminal)?);
            }

            // It is read again, since it may have changed before it was locked.
            let workspace = Workspace::open(Arc::new(DiskVfs), &summary.folder, options.clone())?;
            let fixed = fixes(workspace)?;
            if let Some(writer) = writer
                && !fixed.is_empty()
            {
                writer.write(&fixed, None)?;
            }

            for file in fixed {
                let path = path_from_here(&summary.folder, &file.path);
                if !fixing.dry_run {
                    say("Fixed", format!("{path} ({})", plural(file.count, "fix")));
                } else if for_people && shown.insert(file.source.clone()) {
                    terminal.edit(&file, &path);
                }
            }
        }
    }

    if fixing.write_baseline {
        for checked in check().filter(|checked| checked.summary.game.is_some()) {
            let file = pipeline::write_baseline(&checked)?;
            let [warnings, notes] = [Severity::Warning, Severity::Note]
                .map(|it| plural(checked.verdict.count(it), it.as_str()));
            say("Wrote", format!("{} ({warnings}, {notes})", slashed(&file)));
        }
    }
    Ok(())
}

/// Locks the mod, and says so if that took back an earlier run's changes.
pub(super) fn source_writer<'a>(
    summary: &Summary,
    progress: &'a Progress,
    terminal: &Terminal,
) -> Result<SourceWriter<'a>, Error> {
    let writer = SourceWriter::open(&summary.root, progress)?;
    if writer.has_recovered {
        terminal.warn(&format!(
            "an earlier change to `{}` was left unfinished, and was taken back",
            slashed(&summary.folder)
        ));
    }
    Ok(writer)
}
