//! The runs that a playtest has planned, in the order that promises most new lines.

use std::collections::VecDeque;

use super::plan::Plan;

/// A fork with more ways than this takes turns with other such forks for the rest of them.
const FIRST_WAYS: usize = 16;

pub(super) struct Planned {
    pub plan: Plan,
    /// How many of its forks are those of the run that it was made from.
    pub states_from: usize,
}

/// The other ways of one fork.
struct Fan {
    plans: VecDeque<Planned>,
    /// The steps at which they go another way. None for plans that start afresh.
    steps: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Queue {
    first: VecDeque<Fan>,
    long: VecDeque<Fan>,
    /// All that stands near their forks has been reached since they were planned.
    stale: VecDeque<Fan>,
}

impl Queue {
    pub(super) fn push(&mut self, plans: Vec<Planned>, steps: Vec<usize>) {
        let mut plans = VecDeque::from(plans);
        if plans.len() > FIRST_WAYS && !steps.is_empty() {
            self.long.push_back(Fan { plans: plans.split_off(FIRST_WAYS), steps: steps.clone() });
        }
        self.first.push_back(Fan { plans, steps });
    }

    pub(super) fn pop(&mut self, is_near_unreached: impl Fn(usize) -> bool) -> Option<Planned> {
        for (fans, is_long) in [(&mut self.first, false), (&mut self.long, true)] {
            while let Some(mut fan) = fans.pop_front() {
                if !fan.steps.is_empty() && !fan.steps.iter().any(|step| is_near_unreached(*step)) {
                    self.stale.push_back(fan);
                } else if let Some(plan) = fan.plans.pop_front() {
                    fans.insert(if is_long { fans.len() } else { 0 }, fan);
                    return Some(plan);
                }
            }
        }
        while let Some(mut fan) = self.stale.pop_front() {
            if let Some(plan) = fan.plans.pop_front() {
                self.stale.push_back(fan);
                return Some(plan);
            }
        }
        None
    }
}
