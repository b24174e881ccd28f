//! The files that record a check or a playtest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use modpacker_analysis::junk::BASELINE;
use modpacker_analysis::{Checked, Error, Summary};
use modpacker_core::Rule;

use crate::disk::{DiskVfs, refuse_zip};
use crate::files;

/// The name of the test, by which an LCOV file is known to be ours.
const LCOV_MARK: &str = "TN:modpacker";

/// Records the warnings and notes of `checked`, which was checked without a baseline. Gives the file.
/// The entries of rules that this run has left `unjudged` stay.
pub fn write_baseline(checked: &Checked, unjudged: &[&Rule]) -> Result<PathBuf, Error> {
    refuse_zip(&checked.summary.folder)?;

    let Summary { root, games, .. } = &*checked.summary;
    let file = root.join(BASELINE);
    let json = checked.verdict.baseline_json(unjudged, &DiskVfs, root, games);
    files::replace(&file, json.as_bytes())?;
    Ok(checked.summary.folder.join(BASELINE))
}

/// Writes `records` as an LCOV file. Another tool's file stays, and so does any other.
pub fn write_lcov(file: &Path, records: &str) -> Result<(), Error> {
    if let Some(old) = files::existing(file)?
        && !is_our_lcov(&String::from_utf8_lossy(&old), records)
    {
        return Err(files::not_ours(file, "LCOV file"));
    }

    let marked = records.split_inclusive("end_of_record\n").map(|it| format!("{LCOV_MARK}\n{it}"));
    files::replace(file, marked.collect::<String>().as_bytes())
}

/// Another tool may have added its records to ours, so each of them must be marked, or be about a
/// script that the new `records` are about too.
fn is_our_lcov(old: &str, records: &str) -> bool {
    let scripts: HashSet<_> = records.lines().filter(|line| line.starts_with("SF:")).collect();
    let mut is_marked = false;
    old.lines().all(|line| match line.split_once(':') {
        Some(("TN", _)) => {
            is_marked = line == LCOV_MARK;
            is_marked
        }
        Some(("SF", _)) => std::mem::take(&mut is_marked) || scripts.contains(line),
        Some(("DA" | "LF" | "LH", _)) => true,
        _ => line == "end_of_record",
    })
}
