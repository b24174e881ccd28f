//! What `table.js` takes. A page of 100,000 rows must open at once, so each different cell is
//! written once, and the details of later rows stand in files that are loaded when one is opened.

use foldhash::HashMap;
use modpacker_format::Hash;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::page::Page;
use crate::rich::Rich;

const DETAILS_IN_A_FILE: usize = 5000;

pub(super) struct Data<'a> {
    pub columns: Vec<Column<'a>>,
    /// The position of the column that holds the name.
    pub name: Option<usize>,
    /// What to say of a row that nothing uses.
    pub unused: String,
}

#[derive(Serialize)]
pub(super) struct Column<'a> {
    pub name: &'a str,
    pub doc: String,
    /// Otherwise it is only in the details.
    pub shown: bool,
}

#[derive(Default)]
pub(super) struct Row<'a> {
    pub id: &'a str,
    /// None for a name that no record defines.
    pub cells: Vec<Rich>,
    pub picture: Option<serde_json::Value>,
    /// The number of its first line, and the lines.
    pub script: Option<(usize, &'a [Rich])>,
    pub details: Details,
}

/// Headings with their lines.
#[derive(Default, Serialize)]
pub(super) struct Details {
    pub facts: Vec<(&'static str, Vec<Rich>)>,
    pub uses: Vec<(String, Vec<Rich>)>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Written<'a> {
    columns: &'a [Column<'a>],
    name: Option<usize>,
    unused: &'a str,
    ids: Vec<&'a str>,
    /// Row after row, as positions in `values`.
    cells: Vec<u32>,
    values: Vec<Box<RawValue>>,
    /// These two end at the last row that has one.
    pictures: Vec<Option<Box<RawValue>>>,
    scripts: Vec<Option<(usize, &'a [Rich])>>,
    /// Those of the first rows. Each of `detail_files` has as many more.
    details: Vec<Details>,
    detail_files: Vec<String>,
}

impl<'a> Data<'a> {
    /// `row` makes the one at a position. Only those of one file of details are in memory at a time.
    pub(super) fn fill(
        &self,
        page: Page,
        rows: usize,
        row: impl Fn(usize) -> Row<'a> + Sync,
    ) -> Page {
        let Self { columns, name, unused } = self;
        let mut written = Written { columns, name: *name, unused, ..Written::default() };
        let (mut positions, mut loads) = (HashMap::default(), Vec::new());
        for (number, first) in (0..rows).step_by(DETAILS_IN_A_FILE).enumerate() {
            let part = (first..rows.min(first + DETAILS_IN_A_FILE)).into_par_iter().map(&row);
            let add = |row| written.add(row, &mut positions);
            let details = Vec::from_iter(part.collect::<Vec<_>>().into_iter().map(add));
            if number == 0 {
                written.details = details;
                continue;
            }

            // A page on the disk may load a script, and may not fetch JSON.
            let name = format!("{}.{number}.js", page.file);
            written.detail_files.push(name.clone());
            loads.push((
                name,
                ["document.currentScript.details = ", json(&details).get(), ";"].concat(),
            ));
        }

        written.pictures = up_to_last(written.pictures);
        written.scripts = up_to_last(written.scripts);
        Page { loads, ..page.with_data(&written) }
    }
}

impl<'a> Written<'a> {
    /// Takes all of `row` but its details. `positions` has those of the values, by their hashes.
    fn add(&mut self, row: Row<'a>, positions: &mut HashMap<Hash, u32>) -> Details {
        for column in 0..self.columns.len() {
            let value = json(row.cells.get(column).unwrap_or(&Rich::default()));
            let position = positions.entry(Hash::of(value.get().as_bytes())).or_insert_with(|| {
                self.values.push(value);
                self.values.len() as u32 - 1
            });
            self.cells.push(*position);
        }

        self.ids.push(row.id);
        self.pictures.push(row.picture.as_ref().map(json));
        self.scripts.push(row.script);
        row.details
    }
}

fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("it has no keys but texts")
}

fn up_to_last<T>(mut all: Vec<Option<T>>) -> Vec<Option<T>> {
    all.truncate(all.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    all
}
