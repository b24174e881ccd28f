//! Plays from every entry point many times. Wherever a run depended on an answer or on what it had
//! started with, each other possibility becomes the plan of another run.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use modpacker_core::{Finding, Name, Span};
use rayon::prelude::*;

use super::dice::{Dice, Draw, seed_for};
use super::hints::Hints;
use super::queue::Queue;
use super::replay::Replay;
use super::steering::{Depends, Fork, Steering};
use super::{Beat, BeatKind, Machine, Setup, Story, Value};
use crate::flow::{LabelKind, Op, Start, Target};

/// Runs are made this many at a time, whatever the number of cores, so that the result is the same.
const BATCH: usize = 256;
/// Past those that are planned.
const MAX_ANSWERS: usize = 4;
/// A run that is still going after this many steps is replayed up to the real limit.
const MAX_STEPS: usize = 1500;
/// A fork with more ways than this is taken only once.
const MANY: usize = 12;
/// How many steps from a fork are looked at, to judge whether its other ways are worth a run.
const NEAR: usize = 16;
/// How many results of one draw are each given a run.
const MAX_RESULTS: usize = 32;
/// How many runs may each lead to new plans at one fork.
const VISITS: u8 = 6;

pub struct Playtest {
    pub findings: Vec<Finding>,
    /// The start of each line of script, and how many runs reached it.
    pub lines: BTreeMap<Span, usize>,
    pub runs: usize,
}

struct Run {
    /// With all the answers that were given.
    replay: Replay,
    /// Positions among the lines, each once.
    lines: Vec<u32>,
    /// Each with a key that is the same wherever the same is asked on the same line.
    forks: Vec<(u64, Fork)>,
    /// Each with the place that it is known by, and the number of answers before it.
    troubles: Vec<(Span, Beat, usize)>,
    draws: Vec<Draw>,
    /// What was made up for the values that only the game knows.
    assumed: BTreeMap<Name, Value>,
}

struct Search<'s> {
    story: &'s Story<'s>,
    hints: Hints,
    /// For each step, the position of its line. A line that is pasted again keeps its position.
    line_of: Vec<u32>,
    reached: Vec<usize>,
    visits: HashMap<u64, u8>,
}

pub fn playtest<'s>(story: &'s Story<'s>, most_runs: usize, seed: u64) -> Playtest {
    let mut places: HashMap<Span, u32> = HashMap::default();
    let line_of = story.steps.all.iter().map(|step| {
        let next = places.len() as u32 + 1;
        if step.is_written { *places.entry(step.at).or_insert(next) } else { 0 }
    });
    let line_of = line_of.collect();
    // Position 0 stands for the steps that are no line.
    let reached = [1].into_iter().chain(places.values().map(|_| 0)).collect();
    let mut search =
        Search { story, hints: Hints::of(story), line_of, reached, visits: HashMap::default() };
    let plan =
        |start| Replay { start, setup: Setup { seed, ..Setup::default() }, answers: Vec::new() };
    let mut queue = Queue::default();
    queue.push(entries(story).into_iter().map(plan).collect(), Vec::new());
    let (mut troubles, mut runs) = (BTreeMap::<_, (Replay, Beat)>::new(), 0);
    while runs < most_runs {
        let plans = std::iter::from_fn(|| queue.pop(|step| search.is_near_unreached(step)));
        let plans: Vec<_> = plans.take(BATCH.min(most_runs - runs)).collect();
        if plans.is_empty() {
            break;
        }
        runs += plans.len();
        for run in plans.into_par_iter().filter_map(|plan| search.run(plan)).collect::<Vec<_>>() {
            let is_new = run.lines.iter().any(|&line| search.reached[line as usize] == 0);
            run.lines.iter().for_each(|&line| search.reached[line as usize] += 1);
            for (key, fork) in &run.forks {
                let visits = search.visits.entry(*key).or_default();
                if *visits == 0 || is_new && *visits < VISITS {
                    *visits += 1;
                    let is_first = *visits == 1;
                    let steps = Vec::from_iter(fork.caller.into_iter().chain([fork.step]));
                    queue.push(search.other_ways(&run, fork, is_first), steps);
                }
            }

            for (place, beat, answered) in run.troubles {
                let replay = Replay {
                    answers: run.replay.answers[..answered].to_vec(),
                    ..run.replay.clone()
                };
                if troubles.get(&place).is_none_or(|(kept, _)| replay.length() < kept.length()) {
                    troubles.insert(place, (replay, beat));
                }
            }
        }
    }
    let findings =
        troubles.into_par_iter().filter_map(|(_, (replay, beat))| replay.finding(&beat, story));
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| (finding.at, finding.severity));
    findings.dedup_by_key(|finding| finding.at);
    let lines = places.into_iter().map(|(at, line)| (at, search.reached[line as usize])).collect();
    Playtest { findings, lines, runs }
}

/// The scripts that the game or the tables start, those that an instruction puts on the map, and
/// the labels that the game jumps to. A label that is pasted into many scripts counts once.
fn entries(story: &Story) -> Vec<String> {
    let by_itself = story.steps.scripts.iter().filter(|script| script.start == Start::ByItself);
    let from_outside =
        story.program.outside.iter().filter(|used| used.kind == story.settings.table);
    let placed = story.steps.all.iter().filter_map(|step| match &*step.op {
        Op::Do { form, args, .. } if form.effect == Some(modpacker_core::schema::Effect::Place) => {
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
    let ids = ids.filter(|id| story.steps.script(id).is_some() && seen.insert(*id));
    let (steps, mut seen) = (&story.steps, HashSet::default());
    let events = (0..steps.len()).filter_map(|step| match steps.op(step) {
        Op::Label(name, LabelKind::Event { .. }) if seen.insert(steps.all[step].at) => {
            Some(format!("{}@{name}", steps.scripts[steps.owner(step)].id))
        }
        _ => None,
    });
    ids.map(String::from).chain(events).collect()
}

impl<'s> Search<'s> {
    /// Whether a few steps from `from` stands a line that no run has reached, or a jump to a name
    /// that is worked out.
    fn is_near_unreached(&self, from: usize) -> bool {
        let steps = &self.story.steps;
        let mut open = VecDeque::from([from]);
        for _ in 0..NEAR {
            let Some(step) = open.pop_front() else { break };
            let (op, own) = (steps.op(step), steps.owner(step));
            let goes_on = !matches!(op, Op::Jump { .. } | Op::End | Op::Return(_));
            let mut next = Vec::from_iter(Some(step + 1).filter(|it| goes_on && *it < steps.len()));
            for target in op.targets() {
                match target {
                    Target::Step(position) => next.push(steps.first(own) + *position as usize),
                    Target::Label { script: None, label } => match label.as_text() {
                        Some(label) => next.extend(steps.label(own, label)),
                        None if step <= from + 1 => return true,
                        None => {}
                    },
                    _ => {}
                }
            }
            let is_unreached = |step: &usize| {
                self.line_of.get(*step).is_some_and(|line| self.reached[*line as usize] == 0)
            };
            if next.iter().any(is_unreached) {
                return true;
            }
            open.extend(next.into_iter().filter(|step| *step < steps.len()));
        }
        false
    }

    /// Takes the planned answers while they fit, and then others by chance.
    fn run(&self, mut replay: Replay) -> Option<Run> {
        let steps = &self.story.steps;
        let mut machine =
            Machine::steered(self.story, &replay.start, &replay.setup, Some(Steering::default()))
                .ok()?;
        machine.max_steps = MAX_STEPS;
        let mut dice = Dice(FixedState::default().hash_one((replay.setup.seed, &replay.answers)));
        let (planned, mut troubles) = (std::mem::take(&mut replay.answers), Vec::new());
        loop {
            for beat in machine.run().0.into_iter().filter(|beat| beat.is_trouble).take(BATCH) {
                // A run that never ends stops anywhere in its loop.
                let script = &steps.scripts[steps.owner(machine.current)];
                troubles.push((
                    if beat.kind == BeatKind::Limit { script.at } else { beat.at },
                    beat,
                    replay.answers.len(),
                ));
            }
            let Some(prompt) = machine.prompt() else { break };
            let open = (1..).zip(&prompt.options).filter(|(_, option)| option.closed_by.is_none());
            let mut options: Vec<Name> =
                open.map(|(number, _): (usize, _)| number.to_string().into()).collect();
            let (is_optional, count) = (prompt.is_optional, replay.answers.len());
            if prompt.options.is_empty() {
                options = self.hints.of_answer(machine.current).to_vec();
            }
            let by_chance = options.get(dice.below(options.len())).map(Name::to_string);
            let by_chance =
                by_chance.filter(|_| !is_optional && count < planned.len() + MAX_ANSWERS);
            // A long list of event labels is passed over: each starts a run of its own.
            if !is_optional || options.len() <= MANY {
                machine.note_fork(|| Depends::Answer(options));
            }
            let mut answers = planned.get(count).cloned().into_iter().chain(by_chance);
            let Some(answer) = answers.find(|answer| machine.answer(answer).is_ok()) else { break };
            replay.answers.push(answer);
            machine.steering.as_mut()?.answered += 1;
        }
        let Steering { steps: ran, forks, draws, .. } = machine.steering?;
        let mut lines: Vec<_> = ran.into_iter().map(|step| self.line_of[step as usize]).collect();
        lines.sort_unstable();
        lines.dedup();
        let mut seen = HashSet::default();
        let key = |fork: &Fork| {
            let is_variable = matches!(fork.on, Depends::Variable(..));
            let caller = fork.caller.filter(|_| is_variable).map(|step| steps.all[step].at);
            FixedState::default().hash_one((steps.all[fork.step].at, caller, &fork.on))
        };
        let forks = forks.into_iter().map(|fork| (key(&fork), fork));
        let forks = forks.filter(|(key, _)| {
            self.visits.get(key).is_none_or(|it| *it < VISITS) && seen.insert(*key)
        });
        Some(Run {
            forks: forks.collect(),
            replay,
            lines,
            troubles,
            draws,
            assumed: machine.assumed,
        })
    }

    /// Plans that go as `run` did up to `fork`, as far as they can. Where there are many, they are
    /// made only the first time.
    fn other_ways(&self, run: &Run, fork: &Fork, is_first: bool) -> Vec<Replay> {
        let base = Replay {
            start: run.replay.start.clone(),
            setup: run.replay.setup.clone(),
            answers: run.replay.answers[..fork.answered].to_vec(),
        };
        let with = |change: &dyn Fn(&mut Replay)| {
            let mut plan = base.clone();
            change(&mut plan);
            plan
        };
        let values = match &fork.on {
            Depends::Thing(kind, id, amount) => {
                let gift = self.story.runtime.write_gift(kind, id, *amount);
                let toggle = |gift: String| {
                    with(&|plan| match plan.setup.gifts.iter().position(|given| *given == gift) {
                        Some(position) => drop(plan.setup.gifts.remove(position)),
                        None => plan.setup.gifts.push(gift.clone()),
                    })
                };
                return Vec::from_iter(gift.map(toggle));
            }
            Depends::Chance(limit, threshold) => {
                let outcomes = match *threshold {
                    Some(threshold) => vec![0..threshold, threshold..*limit],
                    None if is_first && *limit <= MAX_RESULTS => {
                        (0..*limit).map(|result| result..result + 1).collect()
                    }
                    None => vec![0..limit / 2, limit / 2..*limit],
                };
                let others = outcomes.into_iter().filter(|it| *it != run.draws[fork.drawn].outcome);
                let seeds = others.filter_map(|outcome| {
                    let wanted = Draw { limit: *limit, outcome };
                    seed_for(&run.draws[..fork.drawn], &wanted, base.setup.seed)
                });
                // Another seed would make up other values.
                let assumed =
                    run.assumed.iter().map(|(name, it)| (name.to_string(), it.to_string()));
                let reseeded = |seed| {
                    with(&|plan| {
                        plan.setup.seed = seed;
                        plan.setup.values.extend(assumed.clone());
                    })
                };
                return seeds.map(reseeded).collect();
            }
            Depends::Answer(answers) => answers.clone(),
            Depends::Variable(_, Some(numbers)) => numbers.map(|it| it.to_string().into()).into(),
            Depends::Variable(name, None) => self.hints.of_variable(name, fork.step, self.story),
        };
        let plans = values.iter().filter(|_| is_first || values.len() <= MANY).map(|value| {
            with(&|plan| match &fork.on {
                Depends::Variable(name, _) => {
                    plan.setup.values.retain(|(other, _)| other != name);
                    plan.setup.values.push((name.to_string(), value.to_string()));
                }
                _ => plan.answers.push(value.to_string()),
            })
        });
        plans.collect()
    }
}
