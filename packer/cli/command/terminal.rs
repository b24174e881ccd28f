//! Standard output and standard error, with colour where it is wanted.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use serde::Serialize;

use super::{Failure, Status};
use crate::render::harmless;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();

pub(super) struct Terminal {
    pub quiet: bool,
    /// Why standard output takes no more.
    broken: OnceLock<io::Error>,
}

impl Terminal {
    pub(super) fn new(color: ColorChoice, quiet: bool) -> Self {
        match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        Self { quiet, broken: OnceLock::new() }
    }

    /// Prints a line as it is. Text from a mod must have gone through [`harmless`].
    pub(super) fn line(&self, text: impl Display) {
        if self.broken.get().is_none()
            && let Err(error) = anstream::stdout().write_all(format!("{text}\n").as_bytes())
        {
            self.broken.get_or_init(|| error);
        }
    }

    /// Prints a line as cargo does: a verb on the right of its column, then the rest.
    pub(super) fn status(&self, style: Style, verb: &str, text: impl Display) {
        if !self.quiet {
            self.line(format_args!("{style}{verb:>12}{style:#} {}", harmless(&text.to_string())));
        }
    }

    /// Prints one line of JSON, with the controls that JSON allows raw escaped too.
    pub(super) fn json(&self, value: &impl Serialize) {
        let json = serde_json::to_string(value).expect("our own values always serialise");
        let mut safe = String::with_capacity(json.len());
        for c in json.chars() {
            if c.is_control() {
                let _ = write!(safe, "\\u{:04x}", c as u32);
            } else {
                safe.push(c);
            }
        }
        self.line(safe);
    }

    pub(super) fn is_open(&self) -> bool {
        self.broken.get().is_none()
    }

    /// Empties the screen, if standard output is one.
    pub(super) fn clear(&self) {
        if io::stdout().is_terminal() {
            self.line("\x1b[2J\x1b[H");
        }
    }

    pub(super) fn fail(&self, Failure(status, message): Failure) -> Status {
        // With standard error closed as well, the status is all that is left to tell.
        let _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {}", harmless(&message));
        status
    }

    /// A reader that has left, as `head` does, is no failure. A full disk is.
    pub(super) fn finish(&self) -> Status {
        match self.broken.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => {
                self.fail(Failure(Status::Failed, format!("cannot print the result: {error}")))
            }
            None => Status::Success,
        }
    }
}
