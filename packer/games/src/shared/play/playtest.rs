//! Plays from every entry point many times. After each run, every option that no run has taken at
//! one of its decisions becomes the plan of another.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::hints::Hints;
use super::replay::Replay;
use super::steering::Steering;
use super::{Beat, BeatKind, Machine, Setup, Story};
use crate::shared::flow::{Op, Start};
use crate::shared::{Finding, Span};

/// Runs are made this many at a time, whatever the number of cores, so that the result is the same.
const BATCH: usize = 256;
const MAX_ANSWERS: usize = 24;
/// A run that is still going after this many steps is replayed up to the real limit.
const MAX_STEPS: usize = 3000;
/// How often a run that reached new lines, and drew by chance, is repeated with another seed.
const RETRIES: u64 = 6;

pub struct Playtest {
    pub findings: Vec<Finding>,
    /// The start of each line of script, and how many runs reached it.
    pub lines: BTreeMap<Span, usize>,
    pub runs: usize,
}

struct Plan<'s> {
    start: &'s str,
    options: Vec<u32>,
    seed: u64,
}

struct Run {
    steering: Steering,
    answers: Vec<String>,
    /// Each with the number of answers before it.
    troubles: Vec<(Beat, usize)>,
    has_drawn: bool,
}

pub fn playtest(story: &Story, most_runs: usize, seed: u64) -> Playtest {
    let hints = Arc::new(Hints::of(story));
    let mut pending: VecDeque<_> =
        entries(story).into_iter().map(|start| Plan { start, options: Vec::new(), seed }).collect();
    let written = story.steps.all.iter().filter(|step| step.is_written);
    let mut lines: foldhash::HashMap<_, _> = written.map(|step| (step.at, (0, 0))).collect();
    let (mut tried, mut troubles, mut runs) = (HashSet::default(), BTreeMap::new(), 0);
    let mut next_seed = seed;
    while runs < most_runs && !pending.is_empty() {
        let plans: Vec<_> =
            pending.drain(..BATCH.min(most_runs - runs).min(pending.len())).collect();
        let results: Vec<_> = plans.par_iter().map(|plan| run(plan, story, &hints)).collect();
        for (plan, run) in plans.into_iter().zip(results) {
            let Some(Run { steering, answers, troubles: met, has_drawn }) = run else { continue };
            runs += 1;
            let mut is_new = false;
            for step in steering
                .steps
                .iter()
                .map(|&step| story.steps.all[step as usize])
                .filter(|it| it.is_written)
            {
                if let Some((count, last_run)) = lines.get_mut(&step.at).filter(|it| it.1 != runs) {
                    is_new |= *count == 0;
                    (*count, *last_run) = (*count + 1, runs);
                }
            }
            let taken: Vec<_> = steering.decisions.iter().map(|it| it.taken).collect();
            tried.extend(steering.decisions.iter().map(|it| (it.key, it.taken)));
            for (position, decision) in steering.decisions.iter().enumerate() {
                if tried.insert((decision.key, u32::MAX)) {
                    let untried = (0..decision.options)
                        .filter(|&option| tried.insert((decision.key, option)));
                    pending.extend(untried.map(|option| Plan {
                        options: [&taken[..position], &[option]].concat(),
                        ..plan
                    }));
                }
            }
            for _ in 0..if has_drawn && (is_new || runs <= BATCH) { RETRIES } else { 0 } {
                next_seed = next_seed.wrapping_add(1);
                pending.push_back(Plan {
                    start: plan.start,
                    options: plan.options.clone(),
                    seed: next_seed,
                });
            }
            for (beat, answered) in met {
                let replay = Replay {
                    start: plan.start,
                    setup: steering.setup.clone(),
                    answers: answers[..answered].to_vec(),
                };
                // A run that never ends stops anywhere in its loop.
                let script =
                    || story.steps.owner(steering.steps[steering.steps.len() - 1] as usize);
                let place = if beat.kind == BeatKind::Limit {
                    story.steps.scripts[script()].at
                } else {
                    beat.at
                };
                let kept = troubles.entry(place).or_insert_with(|| (replay.clone(), beat.clone()));
                if replay.length() < kept.0.length() {
                    *kept = (replay, beat);
                }
            }
        }
    }
    let findings =
        troubles.into_par_iter().filter_map(|(_, (replay, beat))| replay.finding(&beat, story));
    Playtest {
        findings: findings.collect(),
        lines: lines.into_iter().map(|(at, it)| (at, it.0)).collect(),
        runs,
    }
}

/// The scripts that the game or the tables start, and those that an instruction puts on the map.
fn entries<'s>(story: &Story<'s>) -> Vec<&'s str> {
    let by_itself = story.steps.scripts.iter().filter(|script| script.start == Start::ByItself);
    let from_outside =
        story.program.outside.iter().filter(|used| used.kind == story.settings.table);
    let placed = story.steps.all.iter().filter_map(|step| match &*step.op {
        Op::Do { form, args, .. } if form.effect == Some(modpacker_schemas::Effect::Place) => {
            args.first()?.as_text()
        }
        _ => None,
    });
    let ids = by_itself
        .map(|script| script.id.as_str())
        .chain(from_outside.map(|used| used.name.as_str()));
    let ids = ids
        .chain(story.program.after_fights.iter().map(|(_, script)| script.as_str()))
        .chain(placed);
    let mut seen = HashSet::default();
    ids.filter(|id| story.steps.script(id).is_some() && seen.insert(*id)).collect()
}

fn run(plan: &Plan, story: &Story, hints: &Arc<Hints>) -> Option<Run> {
    let steering = Steering::new(hints.clone(), plan.options.clone(), plan.seed);
    let setup = Setup { seed: plan.seed, ..Setup::default() };
    let mut machine = Machine::steered(story, plan.start, &setup, Some(steering)).ok()?;
    machine.max_steps = MAX_STEPS;
    let (mut answers, mut troubles) = (Vec::new(), Vec::new());
    loop {
        let met = machine.run().0.into_iter().filter(|beat| beat.is_trouble);
        troubles.extend(met.take(MAX_ANSWERS).map(|beat| (beat, answers.len())));
        let is_planned = machine.steering.as_ref()?.decisions.len() < plan.options.len();
        let Some(prompt) = machine.prompt().filter(|_| answers.len() < MAX_ANSWERS || is_planned)
        else {
            break;
        };
        let open = (1..).zip(&prompt.options).filter(|(_, option)| option.closed_by.is_none());
        let mut options: Vec<_> =
            open.map(|(number, _): (usize, _)| number.to_string().into()).collect();
        let is_optional = prompt.is_optional;
        if prompt.options.is_empty() {
            options = machine.answers_worth_trying();
        }
        // After the end, the first option is to leave it at that.
        let taken =
            machine.decide("", options.len().max(1) + usize::from(is_optional), is_optional);
        let Some(answer) = taken.checked_sub(is_optional.into()).and_then(|it| options.get(it))
        else {
            break;
        };
        machine.answer(answer).ok()?;
        answers.push(answer.to_string());
    }
    let has_drawn = machine.dice.0 != plan.seed;
    Some(Run { steering: machine.steering?, answers, troubles, has_drawn })
}
