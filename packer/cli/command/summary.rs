//! The few lines that close a check: what was read as what, and what was written.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::path::Path;

use modpacker_analysis::space::{EqualFiles, FileSize, Share, Space};
use modpacker_analysis::{Checked, Translated};
use modpacker_core::schema::Severity;
use modpacker_core::{plural, size, slashed};
use modpacker_diff::Diff;
use modpacker_pipeline::{Outcome, Written, is_in_zip};

use super::args::Check;
use super::next::mod_args;
use super::terminal::{BAD, GOOD, STRONG, Terminal, WARN};

const PATHS_SHOWN: usize = 4;
/// With more tables than this, they are only counted.
const TABLES_SHOWN: usize = 24;

pub(super) fn print(outcome: &Outcome, packing: bool, args: &Check, terminal: &Terminal) {
    let (checked, all) = (&outcome.checked, args.show.as_deref() == Some("all"));
    if let Some(schema) = checked.summary.schema() {
        files_read(checked, all, terminal);
        let mut counts: Vec<_> = checked
            .summary
            .tables
            .iter()
            .map(|(table, count)| schema.counted(table, *count))
            .collect();
        if counts.len() > TABLES_SHOWN && !all {
            let records = plural(checked.summary.tables.values().sum(), "record");
            counts = vec![format!("{records} in {}", plural(counts.len(), "table"))];
        }
        counts.push(format!(
            "{} ({})",
            plural(checked.summary.shipped().len(), "file"),
            size(checked.summary.size())
        ));
        terminal.status(GOOD, "Found", counts.join(", "));
        if packing || all {
            space(&Space::of(&checked.summary), all, terminal);
        }
    }
    for (language, progress) in &checked.summary.languages {
        terminal.status(GOOD, "Translated", translated(language, *progress));
    }
    outcome.written.iter().for_each(|written| outputs(written, terminal));

    let title = checked.summary.title();
    let game = checked
        .summary
        .game
        .as_ref()
        .map(|game| format!(" for {}", game.schema().settings.title))
        .unwrap_or_default();
    let tally = super::findings::tally(checked);
    let excused =
        [(checked.verdict.baselined, "warning"), (checked.verdict.baselined_notes, "note")];
    let excused: Vec<_> = excused
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(count, noun)| plural(count, noun))
        .collect();
    let tally = if excused.is_empty() {
        tally
    } else {
        format!("{tally}, and {} in the baseline", excused.join(" and "))
    };
    remedies(checked, args, terminal);
    if checked.verdict.passes() {
        terminal.status(
            GOOD,
            if packing { "Packed" } else { "Checked" },
            format_args!("{title}{game}: {tally}"),
        );
    } else {
        let denied =
            if checked.verdict.count(Severity::Error) == 0 { "; warnings are denied" } else { "" };
        let unwritten = if packing { "; nothing was written" } else { "" };
        terminal.status(BAD, "Failed", format_args!("{title}{game}: {tally}{denied}{unwritten}"));
    }
}

/// The commands that settle many findings at once. None can change a zip.
fn remedies(checked: &Checked, args: &Check, terminal: &Terminal) {
    let (folder, findings) = (&checked.summary.folder, &checked.verdict.findings);
    if is_in_zip(folder) {
        return;
    }

    let check = format!("modpacker check{}", mod_args(folder, &args.reading));
    let fixable = findings.iter().filter(|finding| finding.fix.is_some()).count();
    if fixable > 0 {
        let fixable = plural(fixable, "finding");
        terminal.status(STRONG, "Fixable", format_args!("{fixable}, with `{check} --fix`"));
    }
    if findings.iter().any(|finding| finding.is_probably_the_games) {
        let text = format!("names may be the game's own: `{check} --write-known` accepts them all");
        terminal.status(STRONG, "Unknown", text);
    }
}

/// "de: 80% (8 of 10 texts), 1 stale, 1 missing".
pub(super) fn translated(language: &str, progress: Translated) -> String {
    let Translated { translated, stale, missing } = progress;
    let all = plural(progress.total(), "text");
    let mut text = format!("{language}: {}% ({translated} of {all})", progress.percent());
    for (count, state) in [(stale, "stale"), (missing, "missing")] {
        if count > 0 {
            text += &format!(", {count} {state}");
        }
    }
    text
}

/// Where the bytes are.
fn space(space: &Space, all: bool, terminal: &Terminal) {
    let line = |verb, start: String, parts: Vec<String>| {
        if !parts.is_empty() {
            terminal.status(GOOD, verb, format_args!("{start}{}", listed(&parts, all)));
        }
    };
    let sized = |name: &str, bytes| format!("{name} ({})", size(bytes));
    let shares = |shares: &[Share]| shares.iter().map(|it| sized(it.label(), it.size)).collect();
    let files = |files: &[FileSize]| files.iter().map(|it| sized(&it.path, it.size)).collect();

    for (verb, parts) in [("Folders", &space.folders), ("Kinds", &space.kinds)] {
        if parts.len() > 1 {
            line(verb, String::new(), shares(parts));
        }
    }
    let largest = if all { space.largest.len() } else { space.largest.len().min(PATHS_SHOWN) };
    line("Largest", String::new(), files(&space.largest[..largest]));

    let surplus = size(space.equal.iter().map(EqualFiles::surplus).sum());
    line(
        "Equal",
        format!("{surplus} in copies: "),
        space.equal.iter().map(ToString::to_string).collect(),
    );
    line(
        "Unused",
        format!("{} that nothing names: ", FileSize::total(&space.unused)),
        files(&space.unused),
    );
    line(
        "Dropped",
        format!("{} by `only_used`: ", FileSize::total(&space.left_out)),
        files(&space.left_out),
    );
}

fn listed(parts: &[impl Borrow<str>], all: bool) -> String {
    match parts.split_at_checked(PATHS_SHOWN) {
        Some((first, rest)) if rest.len() > 1 && !all => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => parts.join(", "),
    }
}

fn files_read(checked: &Checked, all: bool, terminal: &Terminal) {
    let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in
        checked.summary.files.iter().filter(|file| file.read_as.is_some() || file.is_unchecked())
    {
        by_kind
            .entry((file.read_as.is_none(), file.read_as.as_deref()))
            .or_default()
            .push(file.path.as_str());
    }
    if by_kind.len() > TABLES_SHOWN && !all {
        let read: usize =
            by_kind.iter().filter(|((is_unread, _), _)| !is_unread).map(|(_, it)| it.len()).sum();
        terminal.status(
            GOOD,
            "Read",
            format_args!("{}; `--show all` lists them", plural(read, "file")),
        );
        by_kind.retain(|(is_unread, _), _| *is_unread);
    }
    for ((_, kind), paths) in by_kind {
        match kind {
            Some(kind) => {
                terminal.status(GOOD, "Read", format_args!("as {kind}: {}", listed(&paths, all)))
            }
            None => terminal.status(STRONG, "Unchecked", listed(&paths, all)),
        }
    }
    // That hidden files and our own stay behind surprises nobody.
    let plain = |path: &&str| {
        path.rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with('.') || name.starts_with("modpacker."))
    };
    let left_out: Vec<_> = checked
        .summary
        .left_out
        .iter()
        .map(|left| left.path.as_str())
        .filter(|path| all || !plain(path))
        .collect();
    if !left_out.is_empty() {
        terminal.status(STRONG, "Left out", listed(&left_out, all));
    }
}

/// An output in a game's folder has a full path. Below the current folder, that is only noise.
pub(super) fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    slashed(path.strip_prefix(here).unwrap_or(path))
}

fn outputs(written: &Written, terminal: &Terminal) {
    let file = |verb, file: &Path| {
        let bytes =
            file.metadata().map(|file| format!(" ({})", size(file.len()))).unwrap_or_default();
        terminal.status(GOOD, verb, format_args!("{}{bytes}", from_here(file)));
    };
    if let Some(saved) = written.saved {
        terminal.status(GOOD, "Optimized", format_args!("the PNG files: {} saved", size(saved)));
    }
    let verb = if written.unchanged { "Fresh" } else { "Wrote" };
    [&written.pack, &written.manifest, &written.zip]
        .into_iter()
        .for_each(|output| file(verb, output));
    for folder in written.bundle.iter().chain(&written.installed) {
        terminal.status(GOOD, verb, format_args!("{}/", from_here(folder)));
    }
    if let Some((count, copies)) = &written.pruned {
        terminal.status(
            WARN,
            "Pruned",
            format_args!("{}; copies are in {}/", plural(*count, "file"), from_here(copies)),
        );
    }
    written.since.patch.iter().chain(&written.signatures).for_each(|extra| file("Wrote", extra));
    written.since.earlier_patch.iter().for_each(|earlier| file("Kept", earlier));
    written.kept.iter().for_each(|kept| file("Released", kept));
    if let Some(update) = &written.since.update {
        file(if update.note_kept { "Kept" } else { "Wrote" }, &update.note);
        file("Wrote", &update.zip);
        let Diff { name, old, new, .. } = &update.diff;
        terminal.status(GOOD, "Updates", format_args!("{name} {} to {}", old.label(), new.label()));
        update.earlier.iter().for_each(|earlier| file("Kept", earlier));
        update.diff.files.leaving().for_each(|path| terminal.status(WARN, "Removed", path));
        update
            .diff
            .breaking
            .iter()
            .for_each(|change| terminal.status(WARN, "Breaking", &change.message));
        update.diff.notes.iter().for_each(|note| terminal.status(WARN, "Note", note));
    }
    if let Some(upload) = &written.upload {
        let command = format!(
            "steamcmd +login YOUR_NAME +workshop_build_item \"{}\" +quit",
            upload.vdf.display()
        );
        terminal.status(STRONG, "Upload", format_args!("with: {command}"));
        if upload.item_id == 0 {
            terminal.status(
                WARN,
                "Note",
                "that creates a new item: afterwards, put its \
                 number under `[workshop]` as `item_id`",
            );
        }
    }
}
