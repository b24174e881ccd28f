//! Runs a command several times, and prints its row of the table.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use modpacker_core::size;
use wait4::Wait4;

use crate::Result;

pub(super) const RUNS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Measured {
    pub seconds: f64,
    pub memory: u64,
}

/// Another row's name and time, if its program is installed.
pub(super) type Rival<'a> = (&'a str, Option<f64>);

pub(super) fn print_header() {
    println!("Median of {RUNS} runs, on {} cores.\n", rayon::current_num_threads());
    println!(
        "| Mod | Command | Time | Speed against | Peak memory | Zip |\n|---|---|--:|--:|--:|--:|"
    );
}

/// The median time of `command`, and its highest peak of memory. `before` each run is not timed.
/// `None` if the program is not installed.
pub(super) fn repeat(
    command: &mut Command,
    mut before: impl FnMut() -> Result<()>,
) -> Result<Option<Measured>> {
    let mut runs = Vec::new();
    for _ in 0..=RUNS {
        before()?;
        let Some(run) = once(command)? else { return Ok(None) };
        runs.push(run);
    }

    // The first run warms the file cache, and ours.
    let runs = &mut runs[1..];
    runs.sort();
    let memory = runs.iter().map(|(_, memory)| *memory).max().unwrap_or(0);
    Ok(Some(Measured { seconds: runs[RUNS / 2].0.as_secs_f64(), memory }))
}

/// The time and the peak memory of one run.
pub(super) fn once(command: &mut Command) -> Result<Option<(Duration, u64)>> {
    let started = Instant::now();
    let usage = match command.stdout(Stdio::null()).spawn() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        child => child?.wait4()?,
    };
    if usage.status.success() {
        Ok(Some((started.elapsed(), usage.rusage.maxrss)))
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// Gives the time, for the rows that are compared with this one.
pub(super) fn print_row(
    label: &str,
    measured: Option<Measured>,
    rivals: &[Rival],
    zip: Option<u64>,
) -> Option<f64> {
    let Some(Measured { seconds, memory }) = measured else {
        println!("| | {label} | not installed | | | |");
        return None;
    };

    let zip = zip.map(|bytes| format!("{:.2} MB", bytes as f64 / 1e6)).unwrap_or_default();
    println!(
        "| | {label} | {seconds:.3} s | {} | {} | {zip} |",
        against(seconds, rivals),
        size(memory)
    );
    Some(seconds)
}

/// "7-Zip 1.2×, cold 4.0×".
pub(super) fn against(seconds: f64, rivals: &[Rival]) -> String {
    let ratio = |(name, theirs): &Rival| Some(format!("{name} {:.2}×", (*theirs)? / seconds));
    Vec::from_iter(rivals.iter().filter_map(ratio)).join(", ")
}
