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
struct PlanGroup {
    plans: VecDeque<Planned>,
    /// The steps at which they go another way. None for plans that start afresh.
    steps: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Queue {
    first: VecDeque<PlanGroup>,
    long: VecDeque<PlanGroup>,
    /// All that stands near their forks has been reached since they were planned.
    stale: VecDeque<PlanGroup>,
}

impl Queue {
    pub(super) fn push(&mut self, plans: Vec<Planned>, steps: Vec<usize>) {
        let mut plans = VecDeque::from(plans);
        if plans.len() > FIRST_WAYS && !steps.is_empty() {
            self.long
                .push_back(PlanGroup { plans: plans.split_off(FIRST_WAYS), steps: steps.clone() });
        }
        self.first.push_back(PlanGroup { plans, steps });
    }

    pub(super) fn pop(&mut self, is_near_unreached: impl Fn(usize) -> bool) -> Option<Planned> {
        for (groups, is_long) in [(&mut self.first, false), (&mut self.long, true)] {
            while let Some(mut group) = groups.pop_front() {
                if !group.steps.is_empty()
                    && !group.steps.iter().any(|step| is_near_unreached(*step))
                {
                    self.stale.push_back(group);
                } else if let Some(plan) = group.plans.pop_front() {
                    groups.insert(if is_long { groups.len() } else { 0 }, group);
                    return Some(plan);
                }
            }
        }

        while let Some(mut group) = self.stale.pop_front() {
            if let Some(plan) = group.plans.pop_front() {
                self.stale.push_back(group);
                return Some(plan);
            }
        }
        None
    }
}
