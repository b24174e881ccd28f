//! The commands that we suggest, as they can be typed where this one was.

use std::path::Path;

use modpacker_analysis::NamedGame;
use modpacker_core::path_word;

use super::args::Reading;
use super::terminal::Terminal;

/// What follows a dry run.
pub(super) const AFTER_DRY_RUN: &str = "the same without `--dry-run`";

/// The arguments that have another command read the same mod, each after a blank.
pub(super) fn mod_args(folder: &Path, reading: &Reading) -> String {
    if folder == Path::new(".") {
        return reading_args(reading);
    }
    format!(" {}{}", path_word(folder), reading_args(reading))
}

/// Those of them that are options.
pub(super) fn reading_args(reading: &Reading) -> String {
    let mut args = String::new();
    match &reading.game {
        Some(NamedGame::Known(game)) => args += &format!(" --game {}", game.name()),
        Some(NamedGame::Path(game)) => args += &format!(" --game {}", path_word(game)),
        None => {}
    }
    if let Some(base) = &reading.base {
        args += &format!(" --base {}", path_word(base));
    }
    args
}

/// For a command that edits a mod.
pub(super) fn after_edit(folder: &Path, reading: &Reading, is_dry_run: bool, terminal: &Terminal) {
    if is_dry_run {
        terminal.next(AFTER_DRY_RUN);
    } else {
        terminal.next(format_args!("modpacker check{}", mod_args(folder, reading)));
    }
}
