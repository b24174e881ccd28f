//! `play`: unattended, at a terminal, or down every path.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use modpacker_analysis::{Analysis, Error, Options, Purpose};
use modpacker_build::render::printable;
use modpacker_core::{Span, plural};
use modpacker_script::play::{
    Beat, BeatKind, End, Machine, Setup, Speaker, Story, Value, all_paths,
};
use serde::Serialize;

use super::args::{PlainFormat, Play};
use super::findings;
use super::progress::Progress;
use super::status::{Failure, Status};
use super::terminal::{GOOD, STRONG, Terminal, WARN};

/// How many assumed values are named on their one line.
const MAX_ASSUMED: usize = 4;

/// The line that `--format json` prints.
#[derive(Serialize)]
struct Played<'a> {
    steps: Vec<Step>,
    end: End,
    variables: BTreeMap<&'a str, &'a Value>,
    /// What the last step waits for, or what may follow the end.
    options: Vec<Offered<'a>>,
}

#[derive(Serialize)]
struct Step {
    kind: BeatKind,
    text: String,
    path: String,
    line: usize,
    #[serde(flatten)]
    speaker: Option<Speaker>,
}

#[derive(Serialize)]
struct Offered<'a> {
    text: &'a str,
    closed_by: Option<&'a str>,
}

struct Player<'a> {
    analysis: &'a Analysis,
    terminal: &'a Terminal,
    is_json: bool,
    lists_assumed: bool,
}

pub(super) fn run(args: &Play, terminal: &Terminal) -> Result<Status, Failure> {
    let options = Options { language: args.lang.clone(), ..args.reading.options(Purpose::Play) };
    let analysis = modpacker_pipeline::open_workspace(&args.folder, &options)?
        .analyze(&Progress::new(terminal.quiet))?;
    let story =
        Story::new(analysis.scripts(), analysis.records()).ok_or_else(|| analysis.unplayable())?;
    refuse_errors(&analysis, &story, terminal)?;

    let setup = Setup {
        seed: args.seed,
        rolls: args.rolls.clone(),
        hero: analysis.summary.config.hero(args.hero.as_deref())?,
        values: args.set.clone(),
        gifts: args.give.clone(),
    };
    let machine = Machine::new(&story, &args.start, &setup).map_err(Error::Input)?;
    let player = Player {
        analysis: &analysis,
        terminal,
        is_json: matches!(args.format, PlainFormat::Json),
        lists_assumed: args.assumed,
    };
    let end = match &args.choose {
        _ if args.all_paths => player.list_paths(machine),
        None if !player.is_json && (args.interactive || std::io::stdin().is_terminal()) => {
            player.interact(machine)
        }
        answers => player.unattended(machine, answers.as_deref().unwrap_or_default(), &args.set)?,
    };
    Ok(if matches!(end, End::Fault | End::Limit) { Status::Refused } else { Status::Success })
}

fn refuse_errors(analysis: &Analysis, story: &Story, terminal: &Terminal) -> Result<(), Error> {
    let (summary, errors) = (&analysis.summary, analysis.errors_in(story.files()));
    if errors.is_empty() {
        return Ok(());
    }
    errors.iter().for_each(|error| findings::print(error, &summary.folder, terminal));
    Err(Error::Input(format!(
        "the scripts have {}, so they cannot be played",
        plural(errors.len(), "error")
    )))
}

impl Player<'_> {
    fn unattended(
        &self,
        mut machine: Machine,
        answers: &str,
        values: &[(String, String)],
    ) -> Result<End, Error> {
        let mut answers =
            if answers.is_empty() { Vec::new() } else { answers.split(',').collect() }
                .into_iter()
                .enumerate();
        let mut beats = Vec::new();
        let end = loop {
            let (more, end) = machine.run();
            beats.extend(more);
            let Some((number, answer)) = machine.prompt().and_then(|_| answers.next()) else {
                break end;
            };
            if let Err(why) = machine.answer(answer) {
                let place = self.analysis.place(machine.at()).brief();
                return Err(Error::Usage(format!(
                    "answer {} of `--choose`, at {place}: {why}",
                    number + 1
                )));
            }
        };

        for (name, _) in values {
            if end != End::Waiting && machine.has_ignored(name) {
                self.terminal
                    .warn(&format!("this run never looks at `{name}`, so `--set` had no effect"));
            }
        }

        if self.is_json {
            self.print_json(beats, end, &machine);
        } else {
            self.print_all(&beats);
            self.print_options(&machine);
            self.print_end(end);
        }
        Ok(end)
    }

    fn interact(&self, mut machine: Machine) -> End {
        self.terminal.status(
            STRONG,
            "Playing",
            "answer with a number; `/back`, `/state` and `/quit` work at any prompt",
        );
        let (mut earlier, mut lines) = (Vec::new(), std::io::stdin().lines());
        loop {
            let (beats, end) = machine.run();
            self.print_all(&beats);
            if end != End::Waiting {
                self.print_end(end);
            }
            if machine.prompt().is_none() && earlier.is_empty() {
                return end;
            }
            self.print_options(&machine);
            let Some(Ok(line)) = lines.next() else { return end };
            match line.trim() {
                "/quit" => return end,
                "" if end != End::Waiting => return end,
                "/state" => self.print_state(&machine),
                "/back" => machine = earlier.pop().unwrap_or(machine),
                answer => {
                    let before = machine.clone();
                    match machine.answer(answer) {
                        Ok(()) => earlier.push(before),
                        Err(why) => self.terminal.warn(&why),
                    }
                }
            }
        }
    }

    fn list_paths(&self, machine: Machine) -> End {
        let found = all_paths(machine);
        if self.is_json {
            let paths = found.paths.iter().map(|path| {
                let place = self.analysis.place(path.at);
                serde_json::json!({
                    "choose": path.answers.join(","), "answers": path.texts, "set": path.failures,
                    "end": path.end, "path": place.path, "line": place.line, "changes": path.changes,
                })
            });
            let paths: Vec<_> = paths.collect();
            self.terminal.json(
                &serde_json::json!({"paths": paths, "loops": found.loops, "limit": found.limit}),
            );
        } else {
            for path in &found.paths {
                let (end, place) = (word(path.end), self.analysis.place(path.at).brief());
                let mut way = match path.answers.join(",") {
                    none if none.is_empty() => "with no answer".into(),
                    answers => format!("--choose {answers}: {}", path.texts.join(" > ")),
                };
                for failure in &path.failures {
                    way += &format!(", with --set '{failure}'");
                }
                self.terminal.line(format_args!(
                    "{STRONG}{end}{STRONG:#} at {}, {}",
                    printable(&place),
                    printable(&way)
                ));
                for (thing, change) in &path.changes {
                    self.terminal.line(format_args!("    {change:+} {}", printable(thing)));
                }
            }
            let mut text = plural(found.paths.len(), "path");
            if found.loops > 0 {
                text += &format!(
                    ", not counting {} back to an earlier choice",
                    plural(found.loops, "way")
                );
            }
            self.terminal.status(GOOD, "Found", text);
            if let Some(limit) = found.limit {
                self.terminal.warn(&format!(
                    "stopped at the limit of {limit} answers, so there are more paths"
                ));
            }
        }
        found.paths.iter().map(|path| path.end).find(|end| *end == End::Fault).unwrap_or(End::Ended)
    }

    /// A real world's scene may assume dozens of things, which would bury its words.
    fn print_all(&self, beats: &[Beat]) {
        let is_folded = |beat: &&Beat| beat.kind == BeatKind::Assumed && !self.lists_assumed;
        let folded = Vec::from_iter(beats.iter().filter(is_folded));
        if let Some(first) = folded.first() {
            let named = folded.iter().take(MAX_ASSUMED).map(|beat| beat.text.as_str());
            let mut text = Vec::from_iter(named).join(", ");
            if folded.len() > MAX_ASSUMED {
                text +=
                    &format!(" and {} more; `--assumed` lists them", folded.len() - MAX_ASSUMED);
            }
            self.print(&Beat { text, ..(*first).clone() });
        }

        for beat in beats.iter().filter(|beat| !is_folded(beat)) {
            self.print(beat);
        }
    }

    fn print(&self, beat: &Beat) {
        let name = beat.speaker.as_ref().and_then(|speaker| speaker.name.as_deref());
        let (style, label) = match beat.kind {
            BeatKind::Text => (STRONG, name.map(|name| format!("{name}: ")).unwrap_or_default()),
            BeatKind::Choice => (STRONG, "[choice] ".into()),
            BeatKind::Question => (STRONG, "[question] ".into()),
            BeatKind::Fight => (STRONG, "[fight] ".into()),
            BeatKind::Answer => (GOOD, "> ".into()),
            BeatKind::Effect => (GOOD, "[effect] ".into()),
            BeatKind::Remark => (WARN, "[remark] ".into()),
            BeatKind::Assumed => (WARN, "[assumed] ".into()),
            BeatKind::Fault => (WARN, "[fault] ".into()),
            BeatKind::Limit => (WARN, "[limit] ".into()),
        };
        let place = self.analysis.place(beat.at).brief();
        let (place, label, text) = (printable(&place), printable(&label), printable(&beat.text));
        self.terminal.line(format_args!("{place:<24} {style}{label}{style:#}{text}"));
    }

    fn source(&self, at: Span) -> &str {
        self.analysis.text(at).unwrap_or_default()
    }

    fn print_options(&self, machine: &Machine) {
        for (number, option) in (1..).zip(machine.prompt().into_iter().flat_map(|it| &it.options)) {
            let reason =
                option.closed_by.map(|at| format!(" (closed: needs `{}`)", self.source(at)));
            let text = format!("{}{}", option.text, reason.unwrap_or_default());
            self.terminal.line(format_args!("{number:>27}. {}", printable(&text)));
        }
    }

    fn print_end(&self, end: End) {
        self.terminal.line(format_args!("{STRONG}[{}]{STRONG:#}", word(end)));
    }

    fn print_state(&self, machine: &Machine) {
        for (name, value) in machine.variables() {
            self.terminal.line(printable(&format!("    {name} = {value}")));
        }
        for (thing, amount) in machine.possessions() {
            self.terminal.line(printable(&format!("    {amount} x {thing}")));
        }
    }

    fn print_json(&self, beats: Vec<Beat>, end: End, machine: &Machine) {
        let steps = beats.into_iter().map(|Beat { kind, text, at, speaker, .. }| {
            let place = self.analysis.place(at);
            Step { kind, text, path: place.path, line: place.line, speaker }
        });
        let spellings = self.analysis.variables_as_typed();
        let variables = machine.variables().iter();
        let variables = variables
            .map(|(name, value)| (spellings.get(name.as_str()).copied().unwrap_or(name), value));
        let options = machine.prompt().into_iter().flat_map(|prompt| &prompt.options);
        let options = options.map(|it| Offered {
            text: &it.text,
            closed_by: it.closed_by.map(|at| self.source(at)),
        });
        self.terminal.json(&Played {
            steps: steps.collect(),
            end,
            variables: variables.collect(),
            options: options.collect(),
        });
    }
}

fn word(end: End) -> &'static str {
    match end {
        End::Ended => "ended",
        End::Waiting => "waiting",
        End::Fault => "fault",
        End::Limit => "limit",
    }
}
