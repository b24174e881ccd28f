//! Builds a release, and writes its change note.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use modpacker_analysis::layout::{self, Built};
use modpacker_diff::{NoteFormat, change_note, markdown};
use serde_json::{Value, json};

use crate::older::OlderRelease;
use crate::open_mod::OpenMod;
use crate::{Result, message};

pub(crate) fn build(open: &OpenMod) -> Result<Built> {
    refuse_errors(open)?;
    layout::build(&open.analysis, deflate).map_err(message)
}

/// `Changes`.
pub(crate) fn changes(older: &OlderRelease, open: &OpenMod) -> Result<Value> {
    refuse_errors(open)?;
    let diff = older.diff(open)?;
    let format = NoteFormat::of(&open.analysis.summary);
    Ok(json!({
        "title": diff.title(),
        "verdict": diff.verdict(),
        "notes": diff.notes,
        "breaking": Vec::from_iter(diff.breaking.iter().map(|it| &it.message)),
        "note": change_note(&diff, format, None),
        "isForSteam": format == NoteFormat::Steam,
        "markdown": markdown(&diff),
    }))
}

fn refuse_errors(open: &OpenMod) -> Result<()> {
    if open.verdict.passes() { Ok(()) } else { Err("the mod has errors: fix them first".into()) }
}

/// The command's compressor is written in C.
fn deflate(bytes: &[u8], level: i32, at_most: usize) -> Option<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level.clamp(1, 9) as u32));
    encoder.write_all(bytes).ok()?;
    encoder.finish().ok().filter(|deflated| deflated.len() <= at_most)
}
