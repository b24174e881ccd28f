//! Times an edit in a live workspace, from the new text to the new findings.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use modpacker_analysis::{Options, Purpose, Shipped, Silent, Workspace};
use modpacker_core::{Content, size};

use crate::Result;

const EDITS: usize = 21;

/// Runs [`live`] apart, because a child's peak memory starts at its parent's.
pub(super) fn in_own_process(folder: &Path, seven_zip: Option<f64>) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("live").arg(folder).args(seven_zip.map(|seconds| seconds.to_string()));
    if command.status()?.success() { Ok(()) } else { Err("the live edits failed".into()) }
}

/// Prints a row for the median and for the largest of the text files that the mod's game reads.
pub(crate) fn live(folder: &Path, seven_zip: Option<f64>) -> Result<()> {
    // First, while this process is small.
    super::editor::editor(folder, seven_zip)?;
    let options = Options::new(modpacker_games::registry(), Purpose::Edit);
    let mut workspace = modpacker_pipeline::open_workspace(folder, &options)?;
    let summary = workspace.analyze(&Silent)?.summary.clone();
    let read = summary
        .files
        .iter()
        .filter(|file| file.read_as.is_some() && file.facts.content == Content::Text);
    let mut read: Vec<_> = read.collect();
    read.sort_by_key(|file| file.facts.size);
    for (which, file) in [("median", read.get(read.len() / 2)), ("largest", read.last())] {
        let file = file.ok_or("the mod has no text")?;
        let seconds = time_edits(&mut workspace, file)?.as_secs_f64();
        println!(
            "|  | live, an edit to the {which} file ({}) | {seconds:.3} s | | | |",
            size(file.facts.size)
        );
    }
    Ok(())
}

fn time_edits(workspace: &mut Workspace, file: &Shipped) -> Result<Duration> {
    let mut text = file.read()?;
    let mut times = Vec::new();
    for _ in 0..EDITS {
        // At the start, so that every place in the file moves.
        text.insert(text.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1), b'\n');
        let started = Instant::now();
        workspace.set_unsaved(&file.source, &text);
        let analysis = workspace.analyze(&Silent)?;
        times.push(started.elapsed());
        drop(analysis);
    }
    times.sort();
    Ok(times[EDITS / 2])
}
