//! Standard output and standard error, with colour where it is wanted.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use modpacker_build::render::printable;
use serde::Serialize;

use super::status::{Failure, Status};

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();

pub(super) struct Terminal {
    pub quiet: bool,
    pub names_next: bool,
    /// Why standard output takes no more.
    broken: OnceLock<io::Error>,
}

impl Terminal {
    pub(super) fn new(color: ColorChoice, quiet: bool, names_next: bool) -> Self {
        match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        Self { quiet, names_next, broken: OnceLock::new() }
    }

    /// Prints a line as it is. Text from a mod must have gone through [`printable`].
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
            self.line(format_args!("{style}{verb:>12}{style:#} {}", printable(&text.to_string())));
        }
    }

    /// Says what people usually do after a command that has succeeded.
    pub(super) fn next(&self, text: impl Display) {
        if self.names_next {
            self.status(STRONG, "Next", text);
        }
    }

    /// Prints one line of JSON, with the controls that JSON allows raw escaped too.
    pub(super) fn json(&self, value: &impl Serialize) {
        if self.broken.get().is_some() {
            return;
        }
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let written =
            value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, NoControls));
        if let Err(error) =
            written.map_err(io::Error::from).and_then(|()| writeln!(out)).and_then(|()| out.flush())
        {
            self.broken.get_or_init(|| error);
        }
    }

    /// Prints a warning that belongs to no finding.
    pub(super) fn warn(&self, message: &str) {
        let _ = writeln!(anstream::stderr(), "{WARN}warning{WARN:#}: {}", printable(message));
    }

    /// Prints what an edit would change.
    pub(super) fn edit(&self, edited: &modpacker_analysis::Edited, path: &str) {
        let [before, after] = edited.texts();
        for line in modpacker_diff::line_diff::unified(&before, &after, path).lines().chain([""]) {
            self.line(printable(line));
        }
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
        let _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {}", printable(&message));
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

struct NoControls;

impl serde_json::ser::Formatter for NoControls {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|(_, c)| c.is_control()) {
            write!(out, "{}\\u{:04x}", &text[..at], control as u32)?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
