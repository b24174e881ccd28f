//! `new`.

use std::path::Path;

use modpacker_analysis::NamedGame;
use modpacker_core::{path_word, plural, slashed};
use modpacker_pipeline::{Inferred, infer_game, new_mod};

use super::status::Failure;
use super::terminal::{GOOD, STRONG, Terminal, WARN};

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
        if inferred.game_file.is_empty() {
            show_additions(&inferred, terminal);
        } else {
            show_guess(&inferred, terminal);
        }
        if inferred.errors > 0 {
            let errors = plural(inferred.errors, "error");
            terminal.warn(&format!("the tables pass, and the other files have {errors}"));
        }
        created
    } else {
        new_mod(folder, &games, game)?
    };
    for file in created {
        terminal.status(GOOD, "Created", slashed(&file));
    }
    terminal.next(format_args!("modpacker check {}", path_word(folder)));
    Ok(())
}

fn show_guess(inferred: &Inferred, terminal: &Terminal) {
    let Inferred { tables, references, values, untyped, doubts, exceptions, .. } = inferred;
    for sentence in doubts {
        terminal.status(WARN, "Assumed", sentence);
    }
    for sentence in exceptions {
        terminal.status(STRONG, "Exception", sentence);
    }

    terminal.status(
        GOOD,
        "Found",
        format_args!("{}, with {}", plural(*tables, "table"), plural(*references, "reference")),
    );
    if let Some(thousandths) = ((values - untyped) * 1000).checked_div(*values) {
        let share = thousandths as f64 / 10.0;
        let rest = if *untyped > 0 {
            format!("; `data` leaves {untyped} unchecked")
        } else {
            String::new()
        };
        terminal.status(
            GOOD,
            "Typed",
            format_args!("{share}% of {}{rest}", plural(*values, "value")),
        );
    }
}

fn show_additions(inferred: &Inferred, terminal: &Terminal) {
    inferred.slips.iter().for_each(|sentence| terminal.warn(sentence));
    for addition in inferred.additions.iter().filter(|it| !it.what.is_empty()) {
        terminal.status(GOOD, "Added", &addition.what);
    }
    let outcome = if inferred.additions.is_empty() {
        "the game file: nothing is new"
    } else {
        "all else in the game file"
    };
    terminal.status(GOOD, "Kept", outcome);
}
