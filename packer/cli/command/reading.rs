//! Reads one mod for a command that asks about it. The mod may have errors.

use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::{Analysis, Error, Options, Workspace};
use modpacker_core::schema::Severity;
use modpacker_core::{Game, plural};
use modpacker_pipeline::open_workspace;

use super::progress::Progress;
use super::terminal::Terminal;

pub(super) struct ReadMod {
    pub workspace: Workspace,
    pub analysis: Arc<Analysis>,
    pub game: Arc<dyn Game>,
}

impl ReadMod {
    /// Says nothing of the mod's errors.
    pub(super) fn of(mut workspace: Workspace, terminal: &Terminal) -> Result<Self, Error> {
        let analysis = workspace.analyze(&Progress::new(terminal.quiet))?;
        let Some(game) = analysis.summary.game.clone() else {
            return Err(analysis.summary.not_a_mod());
        };
        Ok(Self { workspace, game, analysis })
    }

    pub(super) fn warn_of_errors(&self, terminal: &Terminal) {
        warn_of_errors(self.analysis.summary.verdict.count(Severity::Error), terminal);
    }
}

pub(super) fn read(
    folder: &Path,
    options: &Options,
    terminal: &Terminal,
) -> Result<ReadMod, Error> {
    analyze(open_workspace(folder, options)?, terminal)
}

pub(super) fn analyze(workspace: Workspace, terminal: &Terminal) -> Result<ReadMod, Error> {
    let read = ReadMod::of(workspace, terminal)?;
    read.warn_of_errors(terminal);
    Ok(read)
}

pub(super) fn warn_of_errors(errors: usize, terminal: &Terminal) {
    if errors > 0 && !terminal.quiet {
        let errors = plural(errors, "error");
        terminal.warn(&format!(
            "the mod has {errors}, so some of it may have been missed; `modpacker check` shows them"
        ));
    }
}
