//! Reads one mod for a command that asks about it. The mod may have errors.

use std::path::Path;

use modpacker_analysis::{Analysis, Error, Options, Workspace};
use modpacker_games::plural;
use modpacker_pipeline::open_workspace;
use modpacker_schemas::{Schema, Severity};

use super::progress::Progress;
use super::terminal::Terminal;

pub(super) struct ReadMod {
    pub workspace: Workspace,
    pub analysis: Analysis,
    pub schema: &'static Schema,
}

pub(super) fn read(
    folder: &Path,
    options: &Options,
    terminal: &Terminal,
) -> Result<ReadMod, Error> {
    analyze(open_workspace(folder, options)?, terminal)
}

pub(super) fn analyze(mut workspace: Workspace, terminal: &Terminal) -> Result<ReadMod, Error> {
    let analysis = workspace.analyze(&Progress::new(terminal.quiet))?;
    let verdict = &analysis.summary.verdict;
    let Some(game) = analysis.summary.game else {
        return Err(Error::not_a_mod(&analysis.summary));
    };
    let errors = verdict.count(Severity::Error);
    if errors > 0 && !terminal.quiet {
        let errors = plural(errors, "error");
        terminal.warn(&format!(
            "the mod has {errors}, so some of it may have been missed; `modpacker check` shows them"
        ));
    }
    Ok(ReadMod { workspace, schema: game.schema(), analysis })
}
