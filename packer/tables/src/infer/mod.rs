//! Writes a game file for the tables that a folder holds.

mod guess;
mod references;
mod sample;
mod tables;
mod write;

use modpacker_core::{Entry, Folder};
use rayon::prelude::*;

use self::sample::{Sample, samples_of};
use super::node::words;
use super::table_file::{self, is_table_file};

pub struct Inferred {
    pub game_file: String,
    pub tables: usize,
    pub references: usize,
    /// Each file that is named like a table and could not be read as one, and why not.
    pub passed_over: Vec<(String, String)>,
    /// The path of the workbook, and the name of the sheet. What is hidden may be meant for nobody else.
    pub hidden_sheets: Vec<(String, String)>,
}

/// Files of a programmer's tools, which stand beside a game's data.
const NOT_DATA: [&str; 8] = [
    "cargo.toml",
    "rustfmt.toml",
    "clippy.toml",
    "rust-toolchain.toml",
    "pyproject.toml",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
];

pub fn infer(title: &str, folder: &Folder) -> Inferred {
    let files = folder.files().map(|(_, entry)| entry).filter(|entry| {
        let name = entry.name().to_lowercase();
        is_table_file(&name)
            && !NOT_DATA.contains(&name.as_str())
            && !name.ends_with(".schema.json")
    });
    let files: Vec<_> = files.collect();
    let results: Vec<_> = files.par_iter().map(|entry| read(entry, folder)).collect();

    let (mut samples, mut passed_over, mut hidden_sheets) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, (result, hidden)) in files.iter().zip(results) {
        hidden_sheets.extend(hidden.into_iter().map(|sheet| (entry.path.to_string(), sheet)));
        match result {
            Ok(found) => samples.extend(found),
            Err(why) => passed_over.push((entry.path.to_string(), why)),
        }
    }

    let mut tables = tables::of(samples, folder);
    let references = references::link(&mut tables);
    Inferred {
        game_file: write::game_file(title, &tables),
        tables: tables.len(),
        references,
        passed_over,
        hidden_sheets,
    }
}

/// The file's tables, or why it has none; and the names of its hidden sheets, which are not read.
fn read<'a>(
    entry: &'a Entry,
    folder: &'a Folder,
) -> (Result<Vec<Sample<'a>>, String>, Vec<String>) {
    let mut hidden = Vec::new();
    let parsed = table_file::parse(entry, folder, |sheets| {
        hidden.extend(sheets.iter().filter(|it| it.is_hidden).map(|it| it.name.clone()));
        (0..sheets.len()).filter(|at| !sheets[*at].is_hidden).collect()
    });

    let samples = match parsed {
        Ok(parsed) => samples_of(entry, parsed),
        Err(finding) => Err(finding.map_or("it is past a limit".into(), |it| it.message)),
    };
    (samples, hidden)
}
