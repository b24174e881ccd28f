//! The JSON files that a game file has a release ship, for engines that do not read the pack.
//!
//! They are made once all is read, so no table and no rule takes them for the mod's own.

mod atlases;
mod tables;

use std::collections::HashMap;

use modpacker_core::schema::Schema;
use modpacker_core::{FileId, fold};
use modpacker_format::ModPath;
use modpacker_format::internal::parent_folders;
use rayon::prelude::*;

use crate::compile::Model;
use crate::prober::facts_in_memory;
use crate::rules::PATH_COLLISION;
use crate::{Error, Finding, Place, Shipped, Summary};

/// A path, and the file's text.
type Export = (String, String);

/// Whether a release has a table's JSON at `path`.
pub(crate) fn is_of_table(schema: &Schema, path: &str) -> bool {
    let Some(inner) = schema.json_folder().and_then(|it| path.strip_prefix(it)?.strip_prefix('/'))
    else {
        return false;
    };

    let table = inner.rsplit('/').next().and_then(|name| name.strip_suffix(".json"));
    table.is_some_and(|it| schema.tables.contains_key(it.strip_suffix(".schema").unwrap_or(it)))
}

/// Adds them to what `summary` ships. Without a `model`, the tables are left out.
pub(crate) fn add(summary: &mut Summary, model: Option<&Model>) -> Result<Vec<Finding>, Error> {
    let mut exports = atlases::json(summary);
    if let Some(model) = model {
        let unreadable = |error| Error::reading(&summary.folder, error);
        exports.extend(tables::json(summary, model).map_err(unreadable)?);
    }
    if exports.is_empty() {
        return Ok(Vec::new());
    }

    // A mod whose name cannot be part of a path has a finding for that.
    let file = |(path, text): Export| {
        let path = ModPath::new(path).ok()?;
        let source = summary.root.join(path.as_str());
        let (facts, vfs) = facts_in_memory(&source, text.as_bytes());
        Some(Shipped { is_export: true, ..Shipped::new(FileId(0), path, source, facts, vfs) })
    };
    let files = exports.into_par_iter().filter_map(file).collect();
    Ok(ship(files, summary.shipped.as_mut().expect("a game file's mod lists what it ships")))
}

fn ship(files: Vec<Shipped>, shipped: &mut Vec<Shipped>) -> Vec<Finding> {
    // With `None` for a folder.
    let mut taken = HashMap::new();
    for file in &*shipped {
        let path = fold(&file.path);
        taken.extend(parent_folders(&path).map(|folder| (folder.to_owned(), None)));
        taken.insert(path, Some(file.facts.hash));
    }

    let mut findings = Vec::new();
    for file in files {
        let path = fold(&file.path);
        let is_under_file = parent_folders(&path).any(|it| matches!(taken.get(it), Some(Some(_))));
        match taken.insert(path, Some(file.facts.hash)) {
            None if !is_under_file => shipped.push(file),
            // A zip of a release has it already.
            Some(hash) if hash == Some(file.facts.hash) => {}
            _ => {
                let message = "the JSON that the game file asks for needs this path";
                let finding = PATH_COLLISION.at(Place::file(&*file.path), message);
                findings.push(
                    finding
                        .help("move what is in the way, or name another folder in `json_folder`"),
                );
            }
        }
    }

    shipped.sort_by(|a, b| a.path.cmp(&b.path));
    findings
}
