//! What `table.js` takes. A page of 100,000 rows must open at once, so each different cell is
//! written once, and the details of later rows stand in files that are loaded when one is opened.

use std::collections::HashMap;

use serde::Serialize;

use crate::page::Page;
use crate::rich::Rich;

const DETAILS_IN_A_FILE: usize = 5000;

pub(super) struct Data<'a> {
    pub columns: Vec<Column<'a>>,
    /// The position of the column that holds the name.
    pub name: Option<usize>,
    /// What to say of a row that nothing uses.
    pub unused: String,
    pub rows: Vec<Row<'a>>,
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Written<'a> {
    columns: &'a [Column<'a>],
    name: Option<usize>,
    unused: &'a str,
    ids: Vec<&'a str>,
    /// Row after row, as positions in `values`.
    cells: Vec<usize>,
    values: Vec<&'a Rich>,
    /// These two end at the last row that has one.
    pictures: Vec<Option<&'a serde_json::Value>>,
    scripts: Vec<Option<(usize, &'a [Rich])>>,
    /// Those of the first rows. Each of `detail_files` has as many more.
    details: Vec<&'a Details>,
    detail_files: Vec<&'a str>,
}

impl Data<'_> {
    pub(super) fn fill(&self, page: Page) -> Page {
        let (empty, rows) = (Rich::default(), &self.rows);
        let (mut cells, mut values, mut positions) = (Vec::new(), Vec::new(), HashMap::new());
        for row in rows {
            for column in 0..self.columns.len() {
                let value = row.cells.get(column).unwrap_or(&empty);
                cells.push(*positions.entry(value).or_insert_with(|| {
                    values.push(value);
                    values.len() - 1
                }));
            }
        }
        let mut parts = rows
            .chunks(DETAILS_IN_A_FILE)
            .map(|rows| Vec::from_iter(rows.iter().map(|row| &row.details)));
        let details = parts.next().unwrap_or_default();
        let files = Vec::from_iter(parts.zip(1..).map(|(details, number)| {
            let json = serde_json::to_string(&details).unwrap_or_default();
            // A page on the disk may load a script, and may not fetch JSON.
            (
                format!("{}.{number}.js", page.file),
                format!("document.currentScript.details = {json};"),
            )
        }));
        let page = page.with_data(&Written {
            columns: &self.columns,
            name: self.name,
            unused: &self.unused,
            ids: rows.iter().map(|row| row.id).collect(),
            cells,
            values,
            pictures: up_to_last(rows.iter().map(|row| row.picture.as_ref()).collect()),
            scripts: up_to_last(rows.iter().map(|row| row.script).collect()),
            details,
            detail_files: files.iter().map(|(name, _)| name.as_str()).collect(),
        });
        Page { loads: files, ..page }
    }
}

fn up_to_last<T>(mut all: Vec<Option<T>>) -> Vec<Option<T>> {
    all.truncate(all.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    all
}
