//! Plays a script a page at a time. Each moment is played afresh from the start, so a step back,
//! or the same answers after an edit, need no state here.

mod answer;
mod starts;
mod view;

use modpacker_analysis::Analysis;
use modpacker_core::{plural, shown};
use modpacker_script::play::{Beat, BeatKind, End, Machine, Setup, Story};
use serde::Deserialize;
use serde_json::{Value, json};

use self::answer::Answer;
pub(crate) use self::starts::starts;
use crate::{Result, message};

const MAX_LOG: usize = 200;

#[derive(Deserialize)]
pub(crate) struct Run {
    start: String,
    seed: u64,
    /// One of the config's.
    hero: Option<String>,
    /// Each is a thing for the hero, or `NAME=VALUE`.
    given: Vec<String>,
    answers: Vec<Answer>,
    /// Of those since the last answer. `None` is the last.
    page: Option<usize>,
}

fn story(analysis: &Analysis) -> Result<Story<'_>> {
    Story::new(analysis.scripts(), analysis.records()).ok_or_else(|| message(analysis.unplayable()))
}

/// A `Moment`.
pub(crate) fn moment(analysis: &Analysis, run: &Run) -> Result<Value> {
    let story = story(analysis)?;
    let errors = analysis.errors_in(story.files()).len();
    if errors > 0 {
        let errors = plural(errors, "error");
        return Err(format!(
            "the scripts have {errors}, so they cannot be played: see the findings"
        ));
    }

    let setup = setup(analysis, run)?;
    let mut warnings = setup.unknown_gifts(&story)?;

    // `resumed` is the machine as the last answer that still fits has left it.
    let mut resumed = Machine::new(&story, &run.start, &setup)?;
    let (mut log, mut answered) = (Vec::new(), 0);
    let (mut machine, mut beats, end) = loop {
        let mut machine = resumed.clone();
        let (beats, end) = machine.run();
        let answer = run.answers.get(answered).and_then(|answer| answer.to(machine.prompt()?));
        if answer.is_none_or(|answer| machine.answer(&answer).is_err()) {
            break (machine, beats, end);
        }
        log.extend(beats);
        (resumed, answered) = (machine, answered + 1);
    };

    // Each text ends a page, but the last page goes on to the prompt or the end.
    let texts = Vec::from_iter((0..beats.len()).filter(|at| beats[*at].kind == BeatKind::Text));
    let last_page = texts.len().saturating_sub(1);
    let page = match run.page {
        Some(page) if answered == run.answers.len() => page.min(last_page),
        _ => last_page,
    };
    let end = if page == last_page { Some(end) } else { None };
    if end.is_none() {
        machine = resumed;
        beats = machine.run_for(texts[page] + 1).0;
    }

    if end == Some(End::Ended) && machine.prompt().is_none() {
        let ignored = setup.values.iter().filter(|(name, _)| machine.has_ignored(name));
        warnings.extend(ignored.map(|(name, _)| format!("this run never reads `{}`", shown(name))));
    }

    let text = texts.get(page).and_then(|at| beats.get(*at));
    let speaker = text.and_then(|it| it.speaker.as_ref()).unwrap_or(machine.scenery());
    let first_of_page = if page == 0 { 0 } else { texts[page - 1] + 1 };
    // The choices show what waits, and what was answered has just been seen.
    let on_page = beats.iter().skip(first_of_page).filter(|beat| {
        !matches!(beat.kind, BeatKind::Answer | BeatKind::Choice | BeatKind::Question)
    });
    let latest = |beats: Vec<&Beat>| {
        let kept = &beats[beats.len().saturating_sub(MAX_LOG)..];
        Value::from_iter(kept.iter().map(|beat| view::beat(analysis, beat)))
    };

    let spellings = analysis.variables_as_typed();
    let variables = machine.variables().iter().map(|(name, value)| {
        (spellings.get(name.as_str()).copied().unwrap_or(name), value.to_string())
    });
    Ok(json!({
        "answered": answered,
        "page": page,
        "end": end,
        "warnings": warnings,
        "beats": latest(on_page.collect()),
        "log": latest(log.iter().chain(&beats).collect()),
        "options": machine.prompt().map(|prompt| view::options(analysis, prompt)),
        "stage": view::stage(analysis, speaker, machine.music()),
        "variables": Vec::from_iter(variables),
        "possessions": Vec::from_iter(machine.possessions()),
        "source": view::source(analysis, beats.last().map_or(machine.at(), |beat| beat.at)),
    }))
}

fn setup(analysis: &Analysis, run: &Run) -> Result<Setup> {
    let hero = analysis.summary.config.hero(run.hero.as_deref()).map_err(message)?;
    let mut setup = Setup { seed: run.seed, hero, ..Setup::default() };
    for given in &run.given {
        match given.split_once('=') {
            Some((name, value)) => setup.values.push((name.trim().into(), value.trim().into())),
            None => setup.gifts.push(given.clone()),
        }
    }
    Ok(setup)
}
