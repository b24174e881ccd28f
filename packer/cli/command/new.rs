//! `new`.

use std::path::Path;

use modpacker_analysis::NamedGame;
use modpacker_core::plural;
use modpacker_pipeline::{infer_game, new_mod};

use super::status::Failure;
use super::terminal::{GOOD, STRONG, Terminal};
use modpacker_build::render::slashed;

pub(super) fn run(
    folder: &Path,
    game: Option<&NamedGame>,
    infer: bool,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let games = modpacker_games::registry();
    let created = if infer {
        let (inferred, created) = infer_game(folder, &games)?;
        for sentence in &inferred.not_read {
            terminal.warn(sentence);
        }
        let (tables, references) =
            (plural(inferred.tables, "table"), plural(inferred.references, "reference"));
        terminal.status(GOOD, "Found", format_args!("{tables}, with {references}"));
        created
    } else {
        new_mod(folder, &games, game)?
    };
    for file in created {
        terminal.status(GOOD, "Created", slashed(&file));
    }
    terminal.status(STRONG, "Next", format_args!("modpacker pack {}", slashed(folder)));
    Ok(())
}
