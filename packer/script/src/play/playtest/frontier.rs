//! The forks whose ways are still to be tried from the state that they were met in. Once there are
//! none, and none was left out, every way has been played.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::run::Trace;
use super::ways::MAX_RESULTS;
use super::witnesses::Witnesses;
use super::{EarlyStop, Search};
use crate::play::recorder::ForkInput;

/// How often one run is taken round a loop that changes something each time.
const MAX_ROUNDS: usize = 12;

/// A run, and the position of one of its forks.
pub(super) type OpenFork = (Arc<Trace>, usize);

#[derive(Default)]
pub(super) struct Frontier {
    open: VecDeque<OpenFork>,
    seen: HashSet<u64>,
    /// The forks on variables. A value that a later run leaves in one is another way.
    on_variables: Vec<OpenFork>,
    /// How many such values there were when those forks were last opened.
    value_count: usize,
}

impl Frontier {
    pub(super) fn len(&self) -> usize {
        self.open.len()
    }

    pub(super) fn pop(&mut self) -> Option<OpenFork> {
        self.open.pop_front()
    }

    /// Opens the forks on variables again, if runs have left new values since.
    pub(super) fn reopen(&mut self, witnesses: &Witnesses) -> bool {
        if self.value_count == witnesses.value_count {
            return false;
        }
        self.value_count = witnesses.value_count;
        self.open.extend(self.on_variables.iter().cloned());
        true
    }

    /// Whether some variable that is read has kept on changing from run to run.
    pub(super) fn reads_counter(&self, witnesses: &Witnesses) -> bool {
        self.on_variables.iter().any(|(trace, position)| match &trace.forks[*position].on {
            ForkInput::Variable(name) => witnesses.has_too_many_values(name),
            _ => false,
        })
    }
}

impl Search<'_> {
    pub(super) fn open_new_states(&mut self, trace: &Arc<Trace>) {
        let mut rounds: HashMap<_, usize> = HashMap::default();
        for (position, fork) in trace.forks.iter().enumerate() {
            let is_answer = matches!(fork.on, ForkInput::Answer { .. });
            if !is_answer && self.has_no_bearing(fork.step) {
                continue;
            }

            let round = rounds.entry((fork.step, fork.caller, is_answer)).or_default();
            if is_answer || matches!(fork.on, ForkInput::Chance { .. }) {
                *round += 1;
            }
            let Some(state) = fork.state else { continue };
            if self.frontier.seen.contains(&state) {
                continue;
            }
            if *round > MAX_ROUNDS {
                self.stop_early(EarlyStop::Loop);
                continue;
            }

            match fork.on {
                ForkInput::Variable(_) => {
                    self.frontier.on_variables.push((trace.clone(), position))
                }
                ForkInput::Chance { limit, .. } if limit > MAX_RESULTS => {
                    self.stop_early(EarlyStop::Chance)
                }
                _ => {}
            }
            self.frontier.seen.insert(state);
            self.frontier.open.push_back((trace.clone(), position));
        }
    }
}
