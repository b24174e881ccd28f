//! Plays from every entry point many times. Wherever a run depended on an answer, on chance or on
//! what it had started with, each other possibility becomes the plan of another run.
//!
//! `lines` picks the plans that promise new lines, and `frontier` then keeps those that are needed
//! to try everything. `finding` reports what the runs have met, if a real hero can meet it too.

mod conditions;
mod finding;
mod frontier;
mod hints;
mod history;
mod lines;
mod plan;
mod queue;
mod replay;
mod run;
mod ways;
mod witnesses;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use modpacker_core::{Finding, Span};
use rayon::prelude::*;
use serde::Serialize;

use self::finding::Reporter;
use self::frontier::{Frontier, OpenFork};
use self::hints::Hints;
use self::plan::Plan;
use self::queue::{Planned, Queue};
use self::replay::Replayer;
use self::run::Run;
use self::ways::SearchMode;
use self::witnesses::Witnesses;
use super::loops::MAX_STEPS;
use super::recorder::hash;
use super::setup::Thing;
use super::{Beat, BeatKind, Story};
use crate::flow::{LabelKind, Op, Start};

/// Runs are made this many at a time, whatever the number of cores, so that the result is the same.
const BATCH: usize = 256;
/// Once runs that are longer than `SHORT_RUN` have taken `LONG_STEPS` in all, later ones stop there.
const SHORT_RUN: usize = 1500;
const LONG_STEPS: usize = 2_000_000;
/// How many ways to one problem are kept, in case the first are ways that no hero can go.
const MAX_CANDIDATES: usize = 8;

pub struct Playtest {
    pub findings: Vec<Finding>,
    /// The start of each line of script, and how many runs reached it.
    pub lines: BTreeMap<Span, usize>,
    pub runs: usize,
    /// `None` if every way was tried.
    pub early_stop: Option<EarlyStop>,
}

/// Why some ways were not tried. The last that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EarlyStop {
    /// A draw has too many results.
    Chance,
    /// Something can be done again and again, and changes a value each time.
    Loop,
    Runs,
}

struct Search<'s> {
    story: &'s Story<'s>,
    seed: u64,
    hints: Hints,
    /// For each step, the position of its line. A line that is pasted again keeps its position.
    line_of: Vec<u32>,
    reached: Vec<usize>,
    /// How often each fork has led to plans for new lines.
    visits: HashMap<u64, u8>,
    /// The forks on each flag that no run has yet been given.
    lost_flags: BTreeMap<Thing, Vec<OpenFork>>,
    frontier: Frontier,
    /// There are runs left for more forks than the frontier has.
    has_room: bool,
    /// The plans of the fork that was last taken from the frontier.
    ready: VecDeque<Planned>,
    /// A hash of each plan that has been run.
    tried: HashSet<u64>,
    witnesses: Witnesses,
    /// For each line, the plans that take least for granted.
    problems: BTreeMap<Span, Vec<(Beat, Plan)>>,
    long_steps: usize,
    /// The lines at which a run was stopped before the real limit.
    cut_short: HashSet<Span>,
    early_stop: Option<EarlyStop>,
}

/// `mod_args` end each command that a finding gives, to name the mod.
pub fn playtest<'s>(story: &'s Story<'s>, most_runs: usize, seed: u64, mod_args: &str) -> Playtest {
    let mut places: HashMap<Span, u32> = HashMap::default();
    let line_of = story.steps.all.iter().map(|step| {
        let next = places.len() as u32 + 1;
        if step.is_written { *places.entry(step.at).or_insert(next) } else { 0 }
    });
    let mut search = Search::new(story, seed, line_of.collect(), places.len());
    let runs = search.play(most_runs);

    let reporter = Reporter {
        replayer: Replayer::new(story, seed),
        witnesses: &search.witnesses,
        mod_args,
        knows_all_runs: search.early_stop != Some(EarlyStop::Runs)
            && !story.possible.has_dependencies,
    };
    let findings =
        search.problems.par_iter().filter_map(|(_, problems)| reporter.finding(problems));
    let findings: Vec<_> = findings.collect();

    // A run that was cut short in an endless loop had nowhere else to go.
    let is_endless = |at: &Span| findings.iter().any(|finding| finding.at == *at);
    if !search.cut_short.iter().all(is_endless) {
        search.stop_early(EarlyStop::Loop);
    }

    let lines = places.into_iter().map(|(at, line)| (at, search.reached[line as usize])).collect();
    Playtest { findings, lines, runs, early_stop: search.early_stop }
}

/// The first steps of the scripts that the game or the tables start, and the labels that the game
/// jumps to. A label that is pasted into many scripts counts once.
fn entries(story: &Story) -> Vec<usize> {
    let steps = &story.steps;
    let by_itself = steps.scripts.iter().filter(|script| script.start == Start::ByItself);
    let outside = story.program.outside.iter().filter(|used| used.kind == story.settings.table);
    let ids = by_itself.map(|script| &script.id).chain(outside.map(|used| &used.name));
    let scripts = ids.filter_map(|id| steps.script(id)).map(|script| steps.first(script));

    let mut seen = HashSet::default();
    let labels = (0..steps.len()).filter(|&step| {
        matches!(steps.op(step), Op::Label(_, LabelKind::Event { .. }))
            && seen.insert(steps.all[step].at)
    });
    scripts.chain(labels).collect()
}

fn new_plan(start: usize) -> Planned {
    Planned { plan: Plan::at(start), states_from: 0 }
}

impl<'s> Search<'s> {
    fn new(story: &'s Story<'s>, seed: u64, line_of: Vec<u32>, lines: usize) -> Self {
        // Position 0 stands for the steps that are no line.
        let mut reached = vec![0; lines + 1];
        reached[0] = 1;
        Self {
            story,
            seed,
            hints: Hints::of(story),
            line_of,
            reached,
            visits: HashMap::default(),
            lost_flags: BTreeMap::new(),
            frontier: Frontier::default(),
            has_room: true,
            ready: VecDeque::new(),
            tried: HashSet::default(),
            witnesses: Witnesses::default(),
            problems: BTreeMap::new(),
            long_steps: 0,
            cut_short: HashSet::default(),
            early_stop: None,
        }
    }

    /// Gives the number of runs that it has made.
    fn play(&mut self, most_runs: usize) -> usize {
        let mut queue = Queue::default();
        queue.push(entries(self.story).into_iter().map(new_plan).collect(), Vec::new());

        let mut runs = 0;
        while runs < most_runs {
            let plans = std::iter::from_fn(|| self.next_plan(&mut queue));
            let plans = Vec::from_iter(plans.take(BATCH.min(most_runs - runs)));
            if plans.is_empty() {
                break;
            }

            self.has_room = self.frontier.len() < most_runs - runs;
            if !self.has_room {
                self.stop_early(EarlyStop::Runs);
            }
            runs += plans.len();

            let made = plans.into_par_iter().filter_map(|planned| {
                let run = self.run(planned)?;
                Some((self.promising_forks(&run.trace), run))
            });
            let (made, is_cut_short) = (Vec::from_par_iter(made), self.max_steps() == SHORT_RUN);
            for (forks, run) in made {
                self.learn(run, &forks, is_cut_short, &mut queue);
            }
            self.plan_for_lost_flags(&mut queue);
            self.plan_for_goals(&mut queue);
        }

        if self.next_plan(&mut queue).is_some() {
            self.stop_early(EarlyStop::Runs);
        } else if self.frontier.reads_counter(&self.witnesses) {
            self.stop_early(EarlyStop::Loop);
        }
        runs
    }

    /// Where other scripts can change something before a quest comes to its goal, that is a start of
    /// its own.
    fn plan_for_goals(&mut self, queue: &mut Queue) {
        let steps = &self.story.steps;
        let goals = self.witnesses.take_new_goals().into_iter().filter_map(|id| steps.script(&id));
        queue.push(goals.map(|script| new_plan(steps.first(script))).collect(), Vec::new());
    }

    fn next_plan(&mut self, queue: &mut Queue) -> Option<Planned> {
        loop {
            let for_lines = queue.pop(|step| self.is_near_unreached(step));
            if let Some(planned) = for_lines.or_else(|| self.ready.pop_front()) {
                if self.tried.insert(hash(&planned.plan)) {
                    return Some(planned);
                }
            } else if let Some((trace, position)) = self.frontier.pop() {
                self.ready = self.other_ways(&trace, position, SearchMode::EveryState).into();
            } else if !self.frontier.reopen(&self.witnesses) {
                return None;
            }
        }
    }

    fn learn(&mut self, run: Run, forks: &[(u64, usize)], is_cut_short: bool, queue: &mut Queue) {
        let has_new_lines = run.lines.iter().any(|&line| self.reached[line as usize] == 0);
        for &line in &run.lines {
            self.reached[line as usize] += 1;
        }
        if run.steps > SHORT_RUN {
            self.long_steps += run.steps;
        }
        for ending in run.endings {
            self.witnesses.add(ending, self.story);
        }

        let mut is_endless = false;
        for (beat, plan) in run.problems {
            is_endless |= beat.kind == BeatKind::Limit;
            if beat.kind == BeatKind::Limit && is_cut_short {
                self.cut_short.insert(beat.at);
            }
            self.keep_problem(beat, plan);
        }
        if run.has_overflowed && !is_endless {
            self.stop_early(EarlyStop::Loop);
        }

        let trace = Arc::new(run.trace);
        self.plan_for_new_lines(&trace, forks, has_new_lines, queue);
        self.open_new_states(&trace);
    }

    /// Of the plans with one start and one state, only the shortest is kept.
    fn keep_problem(&mut self, beat: Beat, plan: Plan) {
        let (story, kept) = (self.story, self.problems.entry(beat.at).or_default());
        let cost = plan.cost(story);
        let is_alike =
            |(_, other): &(Beat, Plan)| other.start == plan.start && other.state == plan.state;
        if let Some(position) = kept.iter().position(is_alike) {
            if kept[position].1.cost(story) <= cost {
                return;
            }
            kept.remove(position);
        }

        let position = kept.partition_point(|(_, other)| other.cost(story) <= cost);
        kept.insert(position, (beat, plan));
        kept.truncate(MAX_CANDIDATES);
    }

    fn max_steps(&self) -> usize {
        if self.long_steps < LONG_STEPS { MAX_STEPS } else { SHORT_RUN }
    }

    fn stop_early(&mut self, reason: EarlyStop) {
        self.early_stop = self.early_stop.max(Some(reason));
    }
}
