//! Writes a game file for the tables that a folder holds.
//!
//! | Step | Finds |
//! |---|---|
//! | `reading`, `grids`, `documents`, `siblings`, `kinds` | The records of each file, as samples |
//! | `grouping`, `tables`, `ids` | Which samples are one table, and its id |
//! | `inheritance` | Parents, templates, and the game's words for changes |
//! | `guess` | The type of each field |
//! | `references` | Which words are ids, and which are choices |
//! | `prose` | Which texts are translated |
//! | `doubts` | What the user should confirm |
//! | `write`, `update` | The game file, or what an existing one lacks |

mod documents;
mod doubts;
mod files;
mod formats;
mod grids;
mod grouping;
mod guess;
mod ids;
mod inheritance;
mod kinds;
mod prose;
mod reading;
mod references;
mod sample;
mod siblings;
mod tables;
mod type_names;
mod update;
mod write;

use modpacker_core::Folder;
use modpacker_core::schema::Schema;

use self::files::Files;
use self::reading::Samples;
pub use self::update::Addition;

#[derive(Default)]
pub struct Inferred {
    pub game_file: String,
    pub tables: usize,
    pub references: usize,
    /// How many words and numbers the tables hold, and how many of those stand in `data`.
    pub values: usize,
    pub untyped: usize,
    /// A sentence for each file, sheet and column that is not read.
    pub not_read: Vec<String>,
    /// A sentence for each thing that had to be assumed.
    pub doubts: Vec<String>,
    /// A sentence for each field with values that do not fit it, and that the game file lists.
    pub exceptions: Vec<String>,
    /// How many errors `check` still finds. They are in files that are no tables, such as maps.
    pub errors: usize,
    /// What an existing game file lacks, and a sentence for each name that is more likely a slip.
    pub additions: Vec<Addition>,
    pub slips: Vec<String>,
}

/// What did not pass with an earlier guess.
pub struct Rejected {
    pub path: String,
    pub sheet: Option<String>,
    /// Where in the file's text. A value of a tree is tried as `data`, and if it is rejected again,
    /// its file is left out, as a sheet is at once.
    pub offset: usize,
    pub why: String,
}

/// The entries of `folder` know the tables of the `existing` game file, if there is one. Those
/// that are declared as something else, such as maps, are passed over.
pub fn infer(
    title: &str,
    folder: &Folder,
    existing: Option<&Schema>,
    rejected: &[Rejected],
) -> Inferred {
    let Samples { samples, empty, suspects, not_read } = reading::read(folder, existing, rejected);
    let files = Files::of(folder, &samples, &empty);
    let groups = grouping::groups(samples);

    let mut tables = tables::of(&groups, &files, existing);
    let words = inheritance::find(&mut tables);
    let mut game = guess::game(&tables, words, &files, &suspects);
    let links = references::link(&mut game);
    prose::mark(&mut game);

    let (values, untyped) =
        (tables.iter().map(tables::JoinedTable::count_values).sum(), game.count_untyped());
    let mut inferred = Inferred {
        tables: tables.len(),
        references: links.count,
        exceptions: links.exceptions,
        values,
        untyped: untyped.min(values),
        not_read,
        ..Inferred::default()
    };
    match existing {
        Some(schema) => update::propose(&game, schema, &mut inferred),
        None => {
            inferred.game_file = write::game_file(title, &game);
            inferred.doubts = doubts::of(&tables, &files);
        }
    }
    inferred
}
