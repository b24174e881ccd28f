use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use modpacker_pipeline::Observer;

use super::timings::Timings;

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// A bar on standard error, where that is a terminal.
pub(super) struct Progress {
    bar: ProgressBar,
    show_from: Option<Instant>,
    /// They are printed when the work is over.
    timings: Option<Timings>,
}

impl Progress {
    pub(super) fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template(
            "{msg:>12} [{bar:30}] {decimal_bytes} of {decimal_total_bytes}",
        );
        let bar = ProgressBar::hidden()
            .with_style(style.expect("the template is valid").progress_chars("=> "));
        Self {
            bar,
            timings: None,
            show_from: (!quiet && std::io::stderr().is_terminal())
                .then(|| Instant::now() + PATIENCE),
        }
    }

    pub(super) fn with_timings(mut self, timings: bool) -> Self {
        self.timings = timings.then(Timings::default);
        self
    }
}

impl modpacker_analysis::Progress for Progress {
    fn begin(&self, work: &str, bytes: u64) {
        self.bar.set_message(work.to_owned());
        self.bar.set_length(bytes);
        self.bar.set_position(0);
    }

    fn begin_step(&self, step: &'static str) {
        if let Some(timings) = &self.timings {
            timings.begin(step);
        }
    }

    fn advance(&self, bytes: u64) {
        if let Some(show_from) = self.show_from {
            if self.bar.is_hidden() && Instant::now() >= show_from {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.inc(bytes);
        }
    }
}

impl Observer for Progress {
    fn waiting(&self) {
        if self.show_from.is_some() {
            self.bar
                .suspend(|| anstream::eprintln!("{:>12} for another run on this mod", "Waiting"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if let Some(timings) = self.timings.take() {
            timings.print();
        }
    }
}
