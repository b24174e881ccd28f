//! Files that hold tables in a form that is not read. They are named, and never passed over in silence.

use std::path::Path;

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::{Game, Source};

use crate::config::matching;
use crate::scan::ScannedFile;
use crate::{Finding, Place, Vfs};

const SPREADSHEETS: [&str; 9] =
    ["xls", "xlsb", "xlt", "xltx", "fods", "ots", "numbers", "gsheet", "gnumeric"];
/// Games keep their data in these too.
const OTHER_DATA: [&str; 11] =
    ["json5", "jsonl", "ndjson", "hjson", "kdl", "ini", "cfg", "tres", "db", "sqlite", "cdb"];
const ADVICE: &str = "save it as `.xlsx`, `.ods` or `.csv`";

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

fn could_be_one(path: &str) -> bool {
    let extension = extension(path);
    extension == "txt" || SPREADSHEETS.contains(&extension.as_str())
}

/// Why the file at `path` is not read, if it is such a table. Its bytes stand at `source`.
fn why_unread(vfs: &dyn Vfs, path: &str, source: &Path) -> Option<String> {
    if !could_be_one(path) {
        return None;
    }

    let extension = extension(path);
    if extension == "txt" && !has_tab_columns(&vfs.read_up_to(source, 4096).ok()?) {
        return None;
    }
    Some(format!("tables are not read from `.{extension}` files"))
}

/// The same for `infer`, with what to do. It names other formats of data too.
pub(crate) fn why_not_inferred(vfs: &dyn Vfs, path: &str, source: &Path) -> Option<String> {
    let extension = extension(path);
    if OTHER_DATA.contains(&extension.as_str()) {
        return Some(format!("tables are not read from `.{extension}` files"));
    }
    Some(format!("{}: {ADVICE}", why_unread(vfs, path, source)?))
}

/// As a spreadsheet's "Text" and "Unicode Text" have.
fn has_tab_columns(head: &[u8]) -> bool {
    let text = Source::decode(head).text;
    let mut tabs = text.lines().map(|line| line.trim_start().matches('\t').count());
    let in_header = tabs.next().unwrap_or(0);
    in_header > 0 && tabs.next() == Some(in_header)
}

/// For each such file that a table's pattern matches.
pub(crate) fn findings(vfs: &dyn Vfs, game: &dyn Game, files: &[ScannedFile]) -> Vec<Finding> {
    if game.schema().game_file.is_none() {
        return Vec::new();
    }
    let suspects: Vec<_> = files.iter().filter(|file| could_be_one(&file.path)).collect();
    if suspects.is_empty() {
        return Vec::new();
    }

    let paths: Vec<_> = suspects.iter().map(|file| file.path.as_str()).collect();
    let mut findings = Vec::new();
    for (name, table) in &game.schema().tables {
        let patterns =
            table.source.iter().filter(|it| it.format.is_none()).flat_map(|source| &source.files);
        let mut matched: Vec<_> =
            patterns.flat_map(|(pattern, _)| matching(pattern, &paths, could_be_one)).collect();
        matched.sort_unstable();
        matched.dedup();

        for ScannedFile { path, source, .. } in matched.into_iter().map(|at| suspects[at]) {
            if let Some(why) = why_unread(vfs, path, source) {
                let message = format!("`{path}` matches the files of `{name}`, but {why}");
                let help = format!("{ADVICE}, or list it under `exclude`");
                findings.push(UNREAD_ROWS.at(Place::file(path.as_str()), message).help(help));
            }
        }
    }
    findings
}
