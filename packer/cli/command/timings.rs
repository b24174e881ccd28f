//! `--timings`: how long each step of a check or a build takes.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The steps so far, each with its start.
#[derive(Default)]
pub(super) struct Timings(Mutex<Vec<(&'static str, Instant)>>);

impl Timings {
    pub(super) fn begin(&self, step: &'static str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((step, Instant::now()));
    }

    /// Ends the last step. One that came several times, as for several mods, is added up.
    pub(super) fn print(self) {
        let starts = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([Instant::now()]);

        let mut steps: Vec<(&str, Duration)> = Vec::new();
        for (&(step, start), end) in starts.iter().zip(ends) {
            match steps.iter_mut().find(|(known, _)| *known == step) {
                Some((_, time)) => *time += end - start,
                None => steps.push((step, end - start)),
            }
        }

        let total = steps.iter().map(|(_, time)| *time).sum();
        for (step, time) in steps.into_iter().chain([("total", total)]) {
            anstream::eprintln!("{step:>12} {:8.1} ms", time.as_secs_f64() * 1000.0);
        }
    }
}
