//! `check --fix` and `check --write-baseline`, which change the mod before it is checked.

use modpacker_analysis::{Error, Options, Silent};
use modpacker_games::plural;
use modpacker_pipeline::{self as pipeline};
use modpacker_schemas::Severity;

use super::args::{Check, Fixing};
use super::terminal::Terminal;
use crate::render::{path_from_here, slashed};

/// One fix can reveal another. No real file needs this many rounds.
const MAX_PASSES: usize = 10;

pub(super) fn run(fixing: &Fixing, args: &Check, terminal: &Terminal) -> Result<(), Error> {
    let (mods, for_people) = (&args.mods, args.format.is_for_people());
    let options = Options { ignore_baseline: true, ..args.reading.options() };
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
    let passes = if fixing.dry_run { 1 } else { MAX_PASSES };
    for _ in (0..passes).filter(|_| fixing.fix) {
        let mut done = std::collections::HashSet::new();
        for checked in check() {
            // Two mods may include one file.
            for fixed in modpacker_analysis::fixes(&checked.summary)?
                .into_iter()
                .filter(|fixed| done.insert(fixed.source.clone()))
            {
                let path = path_from_here(&checked.summary.folder, &fixed.path);
                if !fixing.dry_run {
                    pipeline::write_sources(std::slice::from_ref(&fixed), None, &Silent)?;
                    say("Fixed", format!("{path} ({})", plural(fixed.count, "fix")));
                } else if for_people {
                    terminal.edit(&fixed, &path);
                }
            }
        }
        if done.is_empty() {
            break;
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
