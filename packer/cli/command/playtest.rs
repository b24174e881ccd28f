//! `playtest`: what many runs meet, printed as `check` prints findings, and the lines that they reach.

use std::collections::BTreeMap;
use std::fmt::Write;

use modpacker_analysis::{Analysis, Options, Purpose};
use modpacker_build::render::{path_from_here, printable};
use modpacker_core::{plural, slashed};
use modpacker_pipeline::{Aborted, open_workspace, write_baseline, write_lcov};
use modpacker_script::play::{self, EarlyStop, Story, playtest};
use serde::Serialize;

use super::args::{Check, FindingsFormat, Playtest};
use super::progress::Progress;
use super::status::{Failure, Status};
use super::terminal::{GOOD, STRONG, Terminal, WARN};
use super::{annotations, build, findings};

/// For people, this many files are listed unless `--show all` is given, and so many lines of each.
const LISTED: usize = 12;

#[derive(Serialize)]
struct Coverage {
    lines: usize,
    reached: usize,
    runs: usize,
    /// Every way was tried, or else why not.
    exhaustive: bool,
    stopped_early: Option<EarlyStop>,
    files: BTreeMap<String, FileCoverage>,
}

#[derive(Default, Serialize)]
struct FileCoverage {
    lines: usize,
    reached: usize,
    unreached: Vec<usize>,
    /// How many runs reached each line.
    #[serde(skip)]
    counts: BTreeMap<usize, usize>,
}

pub(super) fn run(args: &Playtest, terminal: &Terminal) -> Result<Status, Failure> {
    let check = &args.check;
    let [folder] = &check.mods[..] else {
        return Err(Failure(Status::Failed, "`playtest` takes one mod at a time".into()));
    };
    let options = Options {
        deny_warnings: check.deny_warnings,
        ignore_baseline: args.write_baseline,
        language: check.lang.clone(),
        ..check.reading.options(Purpose::Play)
    };
    let checked = open_workspace(folder, &options)
        .and_then(|mut workspace| workspace.check(&Progress::new(terminal.quiet)));
    let mut checked = match checked {
        Ok(checked) => checked,
        Err(error) => {
            let aborted = Aborted { folder: folder.clone(), checked: None, error };
            return Ok(build::print(&[Err(aborted)], check, false, terminal));
        }
    };
    if checked.summary.game.is_none() {
        print(&checked, None, check, terminal);
        return Ok(Status::Refused);
    }
    let analysis = checked.analysis()?;
    let story =
        Story::new(analysis.scripts(), analysis.records()).ok_or_else(|| analysis.unplayable())?;
    let errors = analysis.errors_in(story.files());
    if !errors.is_empty() {
        checked.verdict.findings = errors;
        print(&checked, None, check, terminal);
        return Err(Failure(
            Status::Refused,
            "the scripts have errors, so they cannot be played".into(),
        ));
    }

    let mod_args = super::next::mod_args(folder, &check.reading);
    let language = check.lang.as_ref().map(|code| format!(" --lang {code}")).unwrap_or_default();
    let tested = playtest(&story, args.runs, args.seed, &format!("{language}{mod_args}"));
    let coverage = Coverage::of(&tested, &analysis);
    if !args.write_baseline {
        checked.verdict.start_again();
    }
    checked
        .verdict
        .report(tested.findings.into_iter().map(|finding| finding.map(|at| analysis.place(at))));
    if args.write_baseline {
        terminal.status(GOOD, "Wrote", slashed(&write_baseline(&checked, &[])?));
        return Ok(Status::Success);
    }
    if let Some(path) = &args.lcov {
        write_lcov(path, &coverage.lcov(&analysis))?;
    }
    print(&checked, Some(&coverage), check, terminal);
    if !checked.verdict.passes() {
        return Ok(Status::Refused);
    }

    if check.format == FindingsFormat::Human && !modpacker_pipeline::is_in_zip(folder) {
        terminal.next(format_args!("modpacker pack{language}{mod_args}"));
    }
    Ok(Status::Success)
}

fn print(
    checked: &modpacker_analysis::Checked,
    coverage: Option<&Coverage>,
    check: &Check,
    terminal: &Terminal,
) {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        outcome: crate::Outcome,
        coverage: Option<&'a Coverage>,
    }
    match check.format {
        FindingsFormat::Json => terminal.json(&Line {
            outcome: crate::Outcome::of(checked, None, check.min_severity),
            coverage,
        }),
        FindingsFormat::Sarif => terminal.json(&annotations::sarif([checked].into_iter(), check)),
        FindingsFormat::Github => annotations::github(checked, check, terminal),
        _ if check.summary => findings::Counts::of(checked, check).print(terminal),
        FindingsFormat::Short => findings::short(checked, check, terminal),
        FindingsFormat::Human => findings::human(checked, check, terminal),
    }

    if let Some(coverage) = coverage
        && check.format == FindingsFormat::Human
    {
        coverage.print(
            if check.show.as_deref() == Some("all") { usize::MAX } else { LISTED },
            terminal,
        );
        let found = findings::tally(checked);
        let (runs, share) =
            (plural(coverage.runs, "run"), 100 * coverage.reached / coverage.lines.max(1));
        let (reached, lines) = (coverage.reached, plural(coverage.lines, "line"));
        terminal.status(
            GOOD,
            "Played",
            format_args!("{runs}, which reached {reached} of {lines} ({share}%): {found}"),
        );
        print_extent(coverage.stopped_early, terminal);
    }
}

/// A line that was reached may still go wrong on another way to it.
fn print_extent(early_stop: Option<EarlyStop>, terminal: &Terminal) {
    let reason = match early_stop {
        None => {
            let all =
                "all choices, all outcomes of chance, and the heroes that the scripts test for";
            return terminal.status(GOOD, "Tried", all);
        }
        Some(EarlyStop::Chance) => "a draw has too many results to try each",
        Some(EarlyStop::Loop) => {
            "a loop changes something each time round, and was not followed to its end"
        }
        Some(EarlyStop::Runs) => "there are more ways than runs, which `--runs` can raise",
    };
    terminal.status(WARN, "Stopped", format_args!("early, so faults may remain: {reason}"));
}

impl Coverage {
    fn of(tested: &play::Playtest, analysis: &Analysis) -> Self {
        let mut files: BTreeMap<String, FileCoverage> = BTreeMap::new();
        for (&at, &count) in &tested.lines {
            let place = analysis.place(at);
            let runs = files.entry(place.path).or_default().counts.entry(place.line).or_default();
            *runs = count.max(*runs);
        }
        for file in files.values_mut() {
            file.unreached =
                file.counts.iter().filter(|(_, runs)| **runs == 0).map(|(line, _)| *line).collect();
            (file.lines, file.reached) =
                (file.counts.len(), file.counts.len() - file.unreached.len());
        }
        let total = |count: fn(&FileCoverage) -> usize| files.values().map(count).sum();
        Self {
            lines: total(|file| file.lines),
            reached: total(|file| file.reached),
            runs: tested.runs,
            exhaustive: tested.early_stop.is_none(),
            stopped_early: tested.early_stop,
            files,
        }
    }

    /// The files with the most lines that were never reached.
    fn print(&self, most: usize, terminal: &Terminal) {
        let mut files: Vec<_> =
            self.files.iter().filter(|(_, file)| file.reached < file.lines).collect();
        files.sort_by_key(|(_, file)| std::cmp::Reverse(file.unreached.len()));
        for (path, file) in files.iter().take(most) {
            let stretches = file
                .unreached
                .chunk_by(|a, b| file.counts.range(a + 1..).next().map(|it| it.0) == Some(b));
            let listed = stretches.clone().take(most).map(|lines| match lines {
                [first, .., last] => format!("{first}-{last}"),
                _ => lines[0].to_string(),
            });
            let (listed, more) = (
                Vec::from_iter(listed).join(", "),
                if stretches.count() > most { ", …" } else { "" },
            );
            let (path, reached, lines) = (printable(path), file.reached, file.lines);
            terminal.status(
                STRONG,
                "Unreached",
                format_args!("{path} ({reached} of {lines} reached): {listed}{more}"),
            );
        }
        if let Some(more) = files.len().checked_sub(most).filter(|more| *more > 0) {
            terminal.status(
                STRONG,
                "Unreached",
                format_args!("lines in {}; `--show all` lists them", plural(more, "more file")),
            );
        }
    }

    fn lcov(&self, analysis: &Analysis) -> String {
        let mut text = String::new();
        for (path, file) in &self.files {
            let _ =
                writeln!(text, "SF:{}", printable(&path_from_here(&analysis.summary.folder, path)));
            for (line, runs) in &file.counts {
                let _ = writeln!(text, "DA:{line},{runs}");
            }
            let _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", file.lines, file.reached);
        }
        text
    }
}
