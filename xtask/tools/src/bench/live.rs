//! Times an edit in a live workspace, from the new text to the new findings.

use std::path::Path;
use std::time::Instant;

use modpacker_analysis::{Options, Silent};
use modpacker_games::Content;

use crate::Result;

const EDITS: usize = 21;

/// Prints the row for the largest text file that the mod's game reads.
pub(crate) fn live(folder: &Path) -> Result<()> {
    let options = Options { live: true, ..Options::default() };
    let mut workspace = modpacker_pipeline::open_workspace(folder, &options)?;
    let summary = workspace.analyze(&Silent)?.summary;
    let read = summary
        .files
        .iter()
        .filter(|file| file.read_as.is_some() && file.facts.content == Content::Text);
    let file = read.max_by_key(|file| file.facts.size).ok_or("the mod has no text")?;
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
    println!(
        "|  | live workspace, an edit to `{}` | {:.3} s | | | |",
        file.path,
        times[EDITS / 2].as_secs_f64()
    );
    Ok(())
}
