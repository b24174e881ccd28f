//! Plays a script a page at a time. Each moment is played afresh from the start, so a step back,
//! or the same answers after an edit, need no state here.

use modpacker_analysis::{Analysis, Picture};
use modpacker_core::schema::Effect;
use modpacker_core::{Span, plural};
use modpacker_report::media_name;
use modpacker_script::play::{Beat, BeatKind, Machine, Prompt, Setup, Speaker, Story};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Result, message};

const MAX_LOG: usize = 200;
const MAX_TRIED: usize = 20;
/// How many lines of source are shown on each side of the one that is running.
const AROUND: usize = 4;

#[derive(Deserialize)]
pub(crate) struct Run {
    start: String,
    seed: u64,
    /// One of the config's.
    hero: Option<String>,
    /// What `--set` and `--give` take.
    given: Vec<String>,
    answers: Vec<Answer>,
    /// Of those since the last answer. `None` is the last.
    page: Option<usize>,
}

#[derive(Deserialize)]
struct Answer {
    text: String,
    /// Its position among the options, and how many they were. A question has none.
    position: usize,
    options: usize,
}

impl Answer {
    /// What to answer now. An edit may have moved the option, or reworded it.
    fn to(&self, prompt: &Prompt) -> Option<String> {
        let options = &prompt.options;
        if options.is_empty() {
            return (self.options == 0).then(|| self.text.clone());
        }
        let is_same = |at: &usize| options.get(*at).is_some_and(|it| it.text == self.text);
        let by_text = [self.position].into_iter().chain(0..options.len()).find(is_same);
        let by_position = (options.len() == self.options).then_some(self.position);
        by_text.or(by_position).map(|position| (position + 1).to_string())
    }
}

pub(crate) fn starts(analysis: &Analysis) -> Result<Value> {
    let story = Story::new(analysis.scripts(), analysis.records())
        .ok_or_else(|| analysis.unplayable())
        .map_err(message)?;
    let scripts = analysis.summary.schema().and_then(|schema| schema.settings.scripts.as_ref());
    let name = |id| analysis.display_name(analysis.find(&scripts?.table, id)?);
    // The first that gives the player a choice, or else the first that says something.
    let liveliness = |id: &&str| {
        let mut machine = Machine::new(&story, id, &Setup::default()).ok()?;
        let speaks = machine.run_for(MAX_LOG).0.iter().any(|beat| beat.kind == BeatKind::Text);
        Some((machine.prompt().is_some(), speaks))
    };
    let opening = story.starts().take(MAX_TRIED).min_by_key(|id| std::cmp::Reverse(liveliness(id)));
    let start = |id| json!({"id": id, "name": name(id), "isOpening": Some(id) == opening});
    Ok(json!({
        "starts": Value::from_iter(story.starts().map(start)),
        "heroes": Vec::from_iter(analysis.summary.config.heroes.keys()),
    }))
}

pub(crate) fn moment(analysis: &Analysis, run: &Run) -> Result<Value> {
    let story = Story::new(analysis.scripts(), analysis.records())
        .ok_or_else(|| analysis.unplayable())
        .map_err(message)?;
    let errors = analysis.errors_in(story.files()).len();
    if errors > 0 {
        let errors = plural(errors, "error");
        return Err(format!(
            "the scripts have {errors}, so they cannot be played: see the findings"
        ));
    }

    let hero = analysis.summary.config.hero(run.hero.as_deref()).map_err(message)?;
    let mut setup = Setup { seed: run.seed, hero, ..Setup::default() };
    for given in &run.given {
        match given.split_once('=') {
            Some((name, value)) => setup.values.push((name.trim().into(), value.trim().into())),
            None => setup.gifts.push(given.clone()),
        }
    }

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
    let wanted = run.page.filter(|_| answered == run.answers.len());
    let page = wanted.unwrap_or(last_page).min(last_page);
    if page < last_page {
        machine = resumed;
        beats = machine.run_for(texts[page] + 1).0;
    }
    let text = texts.get(page).and_then(|at| beats.get(*at));
    let speaker = text.and_then(|it| it.speaker.as_ref()).unwrap_or(machine.scenery());
    let on_page = beats.iter().skip(page.checked_sub(1).map_or(0, |before| texts[before] + 1));
    // The choices show what waits, and what was answered has just been seen.
    let is_said = |beat: &&Beat| {
        !matches!(beat.kind, BeatKind::Answer | BeatKind::Choice | BeatKind::Question)
    };
    let on_page = Vec::from_iter(on_page.filter(is_said));
    let log = Vec::from_iter(log.iter().chain(&beats));
    let latest = |beats: &[&Beat]| {
        let kept = &beats[beats.len().saturating_sub(MAX_LOG)..];
        Value::from_iter(kept.iter().map(|beat| shown(analysis, beat)))
    };
    let spellings = analysis.variables_as_typed();
    let variables = machine.variables().iter().map(|(name, value)| {
        (spellings.get(name.as_str()).copied().unwrap_or(name), value.to_string())
    });
    Ok(json!({
        "answered": answered,
        "page": page,
        "end": (page == last_page).then_some(end),
        "beats": latest(&on_page),
        "log": latest(&log),
        "options": machine.prompt().map(|prompt| options(analysis, prompt)),
        "stage": stage(analysis, speaker, machine.music()),
        "variables": Vec::from_iter(variables),
        "possessions": Vec::from_iter(machine.possessions()),
        "source": source(analysis, beats.last().map_or(machine.at(), |beat| beat.at)),
    }))
}

fn shown(analysis: &Analysis, beat: &Beat) -> Value {
    let speaker = beat.speaker.as_ref().and_then(|it| it.name.as_ref());
    let place = analysis.place(beat.at).brief();
    json!({"kind": beat.kind, "text": beat.text, "speaker": speaker, "place": place})
}

fn options(analysis: &Analysis, prompt: &Prompt) -> Value {
    let needs = |at| analysis.text(at).unwrap_or_default();
    let options = prompt.options.iter();
    options.map(|it| json!({"text": it.text, "needs": it.closed_by.map(needs)})).collect()
}

/// What is seen and heard. What the mod does not have itself has a name and no file.
fn stage(analysis: &Analysis, speaker: &Speaker, music: Option<&str>) -> Value {
    let staged = |effect, name: Option<&str>, frame: Option<u32>| {
        let name = name.filter(|name| !name.is_empty())?;
        let file = analysis.staged(effect, name);
        let strip = file.and_then(Picture::of).map(|it| it.width / it.height.max(1));
        let frame = frame.zip(strip).filter(|(_, frames)| *frames > 1);
        Some(json!({
            "name": name,
            "file": file.and_then(|file| media_name(file, &analysis.summary)),
            "frame": frame.map(|(frame, frames)| [frame.min(frames - 1), frames]),
        }))
    };
    json!({
        "portrait": staged(Effect::Portrait, speaker.portrait.as_deref(), speaker.frame),
        "background": staged(Effect::Background, speaker.background.as_deref(), None),
        "music": staged(Effect::Music, music, None),
    })
}

fn source(analysis: &Analysis, at: Span) -> Option<Value> {
    let (source, place) = (analysis.source(at.file)?, analysis.place(at));
    let first = place.line.saturating_sub(AROUND).max(1);
    let numbers = first..=(place.line + AROUND).min(source.line_of(source.text.len()));
    let lines = Vec::from_iter(numbers.map(|number| &source.text[source.line(number)]));
    Some(json!({"path": place.path, "line": place.line, "first": first, "lines": lines}))
}
