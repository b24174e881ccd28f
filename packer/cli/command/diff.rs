//! `diff`.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use modpacker_analysis::{Error, IoContext, Options, Purpose};
use modpacker_build::render::printable;
use modpacker_core::Source;
use modpacker_diff::{Change, Diff, NoteFormat, change_note};
use modpacker_pipeline::{self as pipeline, OpenRelease};

use super::args::{self, DiffFormat};
use super::progress::Progress;
use super::status::{Failure, Status};
use super::terminal::{BAD, STRONG, Terminal, WARN};

pub(super) fn run(args: &args::Diff, terminal: &Terminal) -> Result<Status, Failure> {
    let options = Options { language: args.lang.clone(), ..args.reading.options(Purpose::Check) };
    let of_new = Options { version: args.set_version.clone(), ..options.clone() };
    let progress = Progress::new(terminal.quiet);
    let (newer, kept_in) = (args.kept.resolve(&args.new)?, args.kept.releases.as_deref());
    let (old, new) =
        pipeline::open_sides((&args.old, &options), (&newer, &of_new), kept_in, &progress)?;
    drop(progress);

    let note = args.note.as_deref().map(read_note).transpose()?;
    let mut status = Status::Success;
    for (old, new) in pairs(old, new) {
        let refusal = |why| {
            Failure(
                Status::Refused,
                format!(
                    "cannot compare `{}` with `{}`: {why}",
                    args.old.display(),
                    args.new.display()
                ),
            )
        };
        let mut diff = modpacker_diff::diff(&old.release, &new.release).map_err(refusal)?;
        if matches!(args.format, DiffFormat::Steam | DiffFormat::Text)
            && let Some(why) = modpacker_diff::why_no_note(&old.release, &new.release)
        {
            return Err(refusal(why));
        }

        diff.download_zipped = new.zipped_size(&diff);
        let text = |text: String| text.lines().for_each(|line| terminal.line(printable(line)));
        match args.format {
            DiffFormat::Human => human(&diff, terminal),
            DiffFormat::Json => terminal.json(&diff),
            DiffFormat::Markdown => text(modpacker_diff::markdown(&diff) + "\n"),
            DiffFormat::Steam => text(change_note(&diff, NoteFormat::Steam, note.as_deref())),
            DiffFormat::Text => text(change_note(&diff, NoteFormat::Text, note.as_deref())),
        }
        if args.deny_breaking && !diff.records_compared {
            status = terminal.fail(Failure(
                Status::Refused,
                "records could not be compared, so a breaking change cannot be ruled out".into(),
            ));
        } else if args.deny_breaking && !diff.breaking.is_empty() {
            status = Status::Refused;
        }
    }
    Ok(status)
}

/// The author's own words for the top of a change note.
pub(super) fn read_note(path: &Path) -> Result<String, Error> {
    Ok(Source::decode(&std::fs::read(path).context("read `--note`", path)?).text)
}

/// One mod a side is a pair, whatever their names. More are paired by name.
fn pairs(mut old: Vec<OpenRelease>, new: Vec<OpenRelease>) -> Vec<(OpenRelease, OpenRelease)> {
    if old.len() == 1 && new.len() == 1 {
        return old.into_iter().zip(new).collect();
    }
    let mut pairs = Vec::new();
    for new in new {
        let same_name =
            old.iter().position(|old| old.release.manifest.name == new.release.manifest.name);
        pairs.push((same_name.map_or_else(|| new.emptied(), |at| old.remove(at)), new));
    }
    for old in old {
        let nothing = old.emptied();
        pairs.push((old, nothing));
    }
    pairs
}

fn sign(change: Change) -> (char, Style) {
    match change {
        Change::Added => ('+', AnsiColor::Green.on_default()),
        Change::Removed => ('-', AnsiColor::Red.on_default()),
        Change::Changed => ('~', AnsiColor::Yellow.on_default()),
    }
}

fn human(diff: &Diff, terminal: &Terminal) {
    let styled = |style: Style, indent: usize, text: &str| {
        terminal.line(format_args!("{:indent$}{style}{}{style:#}", "", printable(text)))
    };
    let heading = |style: Style, text: &str, wanted: bool| {
        if wanted {
            terminal.line(format_args!("\n{style}{text}{style:#}"));
        }
    };
    let entry =
        |change, text: String| styled(sign(change).1, 2, &format!("{} {text}", sign(change).0));
    styled(STRONG, 0, &diff.title());
    heading(STRONG, "Records", !diff.records.is_empty());
    for group in diff.groups() {
        entry(group.change, group.title);
        for field in group.details {
            let arrow = field.arrow.unwrap_or_default();
            styled(Style::new(), 6, format!("{}: {arrow}", field.label).trim_end());
            for line in &field.lines {
                let change = [Change::Added, Change::Removed]
                    .map(sign)
                    .into_iter()
                    .find(|(sign, _)| line.starts_with(*sign));
                styled(change.map_or(Style::new(), |(_, style)| style), 8, line);
            }
        }
    }
    heading(STRONG, "Files", !diff.files.is_empty());
    diff.files
        .described()
        .into_iter()
        .for_each(|(change, path, details)| entry(change, format!("{path} ({details})")));
    heading(BAD, "Breaking changes", !diff.breaking.is_empty());
    diff.breaking
        .iter()
        .for_each(|change| styled(Style::new(), 2, &format!("! {}", change.message)));
    terminal.line("");
    diff.notes
        .iter()
        .for_each(|note| terminal.line(format_args!("{WARN}note{WARN:#}: {}", printable(note))));
    styled(Style::new(), 0, &diff.verdict());
}
