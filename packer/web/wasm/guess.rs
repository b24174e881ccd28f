//! A game file for a folder of tables that has none.

use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::game_file::GAME_FILE;
use modpacker_analysis::{Progress, Vfs, infer};
use modpacker_core::plural;
use serde::Serialize;

use crate::files::Files;
use crate::progress::Reporter;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Guess {
    /// `None` if the folder has no table that could be read.
    pub game_file: Option<String>,
    /// "3 tables, with 2 references".
    found: String,
    /// Sentences: what is not read, what was assumed, and which values fit no field.
    remarks: Vec<String>,
}

impl Guess {
    pub(crate) fn of(files: &Files, folder: &Path) -> Self {
        // Saving the guess would replace that file.
        if files.in_any_case(folder, GAME_FILE).is_some() {
            return Self::failed(format!(
                "the folder has a `{GAME_FILE}` that describes no table: rename that file"
            ));
        }

        Reporter::default().begin("Guessing the game file", 0);
        let inferred = match infer(Arc::new(files.clone()), &modpacker_games::registry(), folder) {
            Ok(inferred) => inferred,
            Err(error) => return Self::failed(error.to_string()),
        };

        let tables = plural(inferred.tables, "table");
        Self {
            game_file: if inferred.tables > 0 { Some(inferred.game_file) } else { None },
            found: format!("{tables}, with {}", plural(inferred.references, "reference")),
            remarks: [inferred.not_read, inferred.doubts, inferred.exceptions].concat(),
        }
    }

    fn failed(why: String) -> Self {
        Self { remarks: vec![why], ..Self::default() }
    }

    /// Has `files` be as they will be once it is saved in `folder`.
    pub(crate) fn add_to(&self, files: &mut Files, folder: &Path) {
        if let Some(text) = &self.game_file {
            files.memory.insert(folder.join(GAME_FILE), text.as_bytes());
        }
    }
}
