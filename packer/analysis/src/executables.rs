//! Which files get the executable bit. Their content and the config decide, and never their mode,
//! which Windows lacks: so every system builds the same bytes.

use std::collections::HashSet;

use modpacker_core::Content;

use crate::config::Globs;
use crate::rules::LOST_MODE;
use crate::{Finding, Place, Summary};

pub(crate) fn mark(summary: &mut Summary) {
    let listed = Globs::of(&summary.config.executable);
    for file in &mut summary.files {
        file.is_executable = file.facts.is_program || listed.matches(&file.path);
    }
}

/// A note for each file that is executable on this disk, and will not be for players.
pub(crate) fn lost_modes(summary: &Summary) -> Vec<Finding> {
    // A disk that was formatted for Windows shows the bit on every file.
    let pages: HashSet<_> =
        summary.sprites.frames.iter().map(|frame| frame.page.as_str()).collect();
    let mut on_disk = summary.files.iter().filter(|file| !pages.contains(file.path.as_str()));
    if summary.files.len() > 1 && on_disk.all(|file| file.has_executable_mode) {
        return Vec::new();
    }

    let mut findings = Vec::new();
    for file in summary.shipped() {
        let could_run =
            file.read_as.is_none() && matches!(file.facts.content, Content::Text | Content::Binary);
        if file.has_executable_mode && !file.is_executable && could_run {
            let message = format!("`{}` is executable here, and ships as a plain file", file.path);
            let help = "if players run it, start it with a `#!/…` line, or list it under `executable` in modpacker.toml";
            findings.push(LOST_MODE.at(Place::file(&*file.path), message).help(help));
        }
    }
    findings
}
