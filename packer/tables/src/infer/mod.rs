//! Writes a game file for the tables that a folder holds.

mod documents;
mod files;
mod grids;
mod grouping;
mod guess;
mod ids;
mod references;
mod sample;
mod spelling;
mod tables;
mod write;

use foldhash::HashMap;
use modpacker_core::{Entry, Folder, shown, tree};
use rayon::prelude::*;

use self::sample::Sample;
use crate::parse::{self, Parsed, Sheet, Unparsed, is_table_file};

pub struct Inferred {
    pub game_file: String,
    pub tables: usize,
    pub references: usize,
    /// A sentence for each file, sheet and column that is not read.
    pub not_read: Vec<String>,
}

/// A file or a sheet that did not pass with an earlier guess, and is to be left out.
pub struct Rejected {
    pub path: String,
    pub sheet: Option<String>,
    pub why: String,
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

pub fn infer(title: &str, folder: &Folder, rejected: &[Rejected]) -> Inferred {
    let rejected =
        rejected.iter().map(|it| ((it.path.as_str(), it.sheet.as_deref()), it.why.as_str()));
    let reader = Reader { folder, rejected: rejected.collect() };
    let files =
        Vec::from_iter(folder.files().map(|(_, it)| it).filter(|it| is_table_file(&it.path)));
    let results: Vec<_> = files.par_iter().map(|entry| reader.file(entry)).collect();

    let (mut samples, mut not_read) = (Vec::new(), Vec::new());
    for result in results.into_iter().flatten() {
        match result {
            Ok(mut sample) => {
                not_read.append(&mut sample.not_read);
                samples.push(sample);
            }
            Err(sentence) => not_read.push(sentence),
        }
    }

    let mut tables = tables::of(samples, folder);
    let references = references::link(&mut tables);
    Inferred {
        game_file: write::game_file(title, &tables),
        tables: tables.len(),
        references,
        not_read,
    }
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    /// Why, by path and sheet.
    rejected: HashMap<(&'a str, Option<&'a str>), &'a str>,
}

impl<'a> Reader<'a> {
    /// Each of the file's tables, or a sentence that says why it is not read.
    fn file(&self, entry: &'a Entry) -> Vec<Result<Sample<'a>, String>> {
        let not_read = |why: &str| format!("`{}` is not read as a table: {why}", entry.path);
        let name = entry.name().to_lowercase();
        if NOT_DATA.contains(&name.as_str()) || name.ends_with(".schema.json") {
            return vec![Err(not_read("it belongs to a programmer's tools"))];
        }
        if let Some(why) = self.rejected.get(&(entry.path.as_str(), None)) {
            return vec![Err(not_read(why))];
        }

        let visible =
            |sheets: &[Sheet]| (0..sheets.len()).filter(|at| !sheets[*at].is_hidden).collect();
        let samples = match parse::parse(entry, self.folder, tree::json, visible) {
            Ok(Parsed::Csv(text, usual)) => vec![grids::of_csv(entry, text, usual)],
            Ok(Parsed::Document(root)) => documents::samples(entry, root),
            Ok(Parsed::Workbook(sheets)) if sheets.iter().any(|sheet| !sheet.rows.is_empty()) => {
                return self.workbook(entry, sheets);
            }
            Ok(Parsed::Workbook(_)) => vec![Err("it is empty".into())],
            Err(Unparsed::Fault(finding)) => vec![Err(finding.message)],
            Err(Unparsed::Unavailable) => vec![Err("it is past a limit".into())],
        };
        let checked = |sample: Result<Sample<'a>, String>| sample?.checked();
        samples.into_iter().map(|sample| checked(sample).map_err(|why| not_read(&why))).collect()
    }

    fn workbook(
        &self,
        entry: &'a Entry,
        mut sheets: Vec<Sheet>,
    ) -> Vec<Result<Sample<'a>, String>> {
        let is_alone = sheets.len() == 1;
        sheets.retain(|sheet| !sheet.rows.is_empty());
        let is_only_table = sheets.iter().filter(|sheet| !sheet.is_hidden).count() == 1;

        let sample = |sheet: Sheet| {
            let what = format!("the sheet `{}` of `{}`", shown(&sheet.name), entry.path);
            // What is hidden may be meant for nobody else.
            if sheet.is_hidden {
                return Err(format!("{what} is hidden, and is not read as a table"));
            }

            let sample =
                match self.rejected.get(&(entry.path.as_str(), Some(sheet.name.as_str()))) {
                    Some(why) => Err(why.to_string()),
                    None => grids::of_sheet(entry, sheet, is_alone, is_only_table)
                        .and_then(Sample::checked),
                };
            sample.map_err(|why| format!("{what} is not read as a table: {why}"))
        };
        sheets.into_iter().map(sample).collect()
    }
}
