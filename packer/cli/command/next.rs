//! The commands that we suggest, as they can be typed where this one was.

use std::path::Path;

use modpacker_analysis::NamedGame;
use modpacker_build::render::slashed;
use modpacker_core::shell_word;

use super::args::Reading;
use super::terminal::Terminal;

/// `path` as one word of a command.
pub(super) fn path_word(path: &Path) -> String {
    let path = slashed(path);
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path })
}

/// The arguments that have another command read the same mod, each after a blank.
pub(super) fn mod_args(folder: &Path, reading: &Reading) -> String {
    let mut args = String::new();
    if folder != Path::new(".") {
        args += &format!(" {}", path_word(folder));
    }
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
        terminal.next("the same without `--dry-run`");
    } else {
        terminal.next(format_args!("modpacker check{}", mod_args(folder, reading)));
    }
}
