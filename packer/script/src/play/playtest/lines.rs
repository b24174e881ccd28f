//! The search for lines that no run has reached. It comes first, since a large mod has far more
//! states than a playtest has runs.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use super::Search;
use super::queue::Queue;
use super::run::Trace;
use super::ways::{MANY, SearchMode};
use super::witnesses::Fact;
use crate::flow::{Op, Target};
use crate::play::recorder::{Fork, ForkInput, hash};

/// How many steps from a fork are looked at, to judge whether its other ways are worth a run.
const NEAR: usize = 16;
/// A jump so few steps below a fork probably works out its label from that.
const NEXT_LINES: usize = 3;
/// How many runs may each lead to new plans at one fork.
const VISITS: u8 = 6;

impl Search<'_> {
    /// The positions of the forks that may still lead to new lines, each with its key.
    pub(super) fn promising_forks(&self, trace: &Trace) -> Vec<(u64, usize)> {
        let (mut forks, mut seen) = (Vec::new(), HashSet::default());
        for (position, fork) in trace.forks.iter().enumerate() {
            // A long list of event labels is passed over: each starts a run of its own.
            if let ForkInput::Answer { options, is_optional: true } = &fork.on
                && options.len() > MANY
            {
                continue;
            }

            let key = self.key(fork);
            if self.visits.get(&key).is_none_or(|visits| *visits < VISITS) && seen.insert(key) {
                forks.push((key, position));
            }
        }
        forks
    }

    /// The same wherever the same is asked on the same line.
    fn key(&self, fork: &Fork) -> u64 {
        let at = |step: usize| self.story.steps.all[step].at;
        let caller = fork.caller.map(at);
        match &fork.on {
            ForkInput::Variable(_) | ForkInput::GameValue(_) => {
                hash((at(fork.step), caller, &fork.on))
            }
            ForkInput::GameTest(name, other) | ForkInput::SettledTest(name, other) => {
                hash((at(fork.step), name, other))
            }
            ForkInput::LostFlag(_) | ForkInput::Answer { .. } | ForkInput::Chance { .. } => {
                hash((at(fork.step), &fork.on))
            }
            ForkInput::Thing(thing, _) | ForkInput::Amount(thing, _) => {
                hash((at(fork.step), thing))
            }
        }
    }

    /// A fork that has had its turn gets another only from a run that has reached new lines.
    pub(super) fn plan_for_new_lines(
        &mut self,
        trace: &Arc<Trace>,
        forks: &[(u64, usize)],
        has_new_lines: bool,
        queue: &mut Queue,
    ) {
        for &(key, position) in forks {
            let visits = self.visits.entry(key).or_default();
            if *visits > 0 && (!has_new_lines || *visits == VISITS) {
                continue;
            }

            *visits += 1;
            let is_first_visit = *visits == 1;
            if let ForkInput::LostFlag(flag) = &trace.forks[position].on
                && self.witnesses.of(&Fact::Thing(flag.clone())).is_empty()
            {
                self.lost_flags.entry(flag.clone()).or_default().push((trace.clone(), position));
            } else {
                self.plan_fork(trace, position, is_first_visit, queue);
            }
        }
    }

    /// Plans the forks that have waited for a run to show how their flag is given.
    pub(super) fn plan_for_lost_flags(&mut self, queue: &mut Queue) {
        for (flag, forks) in std::mem::take(&mut self.lost_flags) {
            if self.witnesses.of(&Fact::Thing(flag.clone())).is_empty() {
                self.lost_flags.insert(flag, forks);
                continue;
            }
            for (trace, position) in forks {
                self.plan_fork(&trace, position, true, queue);
            }
        }
    }

    fn plan_fork(&self, trace: &Trace, position: usize, is_first_visit: bool, queue: &mut Queue) {
        let fork = &trace.forks[position];
        let steps = Vec::from_iter(fork.caller.into_iter().chain([fork.step]));
        queue
            .push(self.other_ways(trace, position, SearchMode::NewLines { is_first_visit }), steps);
    }

    /// Whether a few steps from `from` stands a line that no run has reached, or a jump to a name
    /// that is worked out.
    pub(super) fn is_near_unreached(&self, from: usize) -> bool {
        let steps = &self.story.steps;
        let mut open = VecDeque::from([from]);
        for _ in 0..NEAR {
            let Some(step) = open.pop_front() else { break };
            let (op, own) = (steps.op(step), steps.owner(step));
            let goes_on = !matches!(op, Op::Jump { .. } | Op::End { .. } | Op::Return(_));
            let mut next = Vec::new();
            if goes_on {
                next.push(step + 1);
            }

            for target in op.targets() {
                match target {
                    Target::Step(position) => next.push(steps.first(own) + *position as usize),
                    Target::Label { script: None, label } => match label.as_text() {
                        Some(label) => next.extend(steps.label(own, label)),
                        None if step <= from + NEXT_LINES => return true,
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
}
