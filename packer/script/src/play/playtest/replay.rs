//! Plays a plan again, to see whether it meets the same trouble, and makes it as short as it can be.

use std::collections::BTreeMap;

use modpacker_core::Name;

use super::SHORT_RUN;
use super::plan::Plan;
use crate::play::loops::MAX_STEPS;
use crate::play::steering::{Depends, Fork};
use crate::play::{Beat, Domain, Story, Value};

/// A plan that is known to meet a trouble.
pub(super) struct Case {
    pub plan: Plan,
    /// How many of its rolls come before the seed alone gives the rest.
    pub forced_rolls: usize,
    pub beat: Beat,
    pub forks: Vec<Fork>,
    pub assumed: BTreeMap<Name, (Value, Domain)>,
}

#[derive(Clone, Copy)]
pub(super) struct Replayer<'s> {
    pub story: &'s Story<'s>,
    pub seed: u64,
    max_steps: usize,
}

impl<'s> Replayer<'s> {
    pub(super) fn new(story: &'s Story<'s>, seed: u64) -> Self {
        Self { story, seed, max_steps: MAX_STEPS }
    }

    /// One that stops sooner, if that is enough for `plan`. A run that never ends takes long.
    pub(super) fn for_trials(self, plan: &Plan, wanted: &Beat) -> Self {
        let quick = Self { max_steps: SHORT_RUN, ..self };
        if quick.meets(plan, wanted).is_some() { quick } else { self }
    }

    /// How many plans may be tried for one purpose.
    pub(super) fn tries(self) -> usize {
        if self.max_steps == SHORT_RUN { 128 } else { 4 }
    }

    /// What `plan` meets on the line of `wanted`.
    pub(super) fn meets(self, plan: &Plan, wanted: &Beat) -> Option<Case> {
        let mut machine = plan.machine(self.story, self.seed, None);
        machine.max_steps = self.max_steps;
        let is_wanted =
            |beat: &Beat| beat.is_trouble && beat.kind == wanted.kind && beat.at == wanted.at;

        let mut answered = 0;
        let beat = loop {
            if let Some(beat) = machine.run().0.into_iter().find(is_wanted) {
                break beat;
            }
            machine.answer(plan.answers.get(answered)?).ok()?;
            answered += 1;
        };

        let steering = machine.steering?;
        if steering.is_impossible {
            return None;
        }
        let plan = Plan { rolls: steering.rolls, ..plan.cut(answered, 0) };
        Some(Case {
            plan,
            forced_rolls: steering.forced_rolls,
            beat,
            forks: steering.forks,
            assumed: machine.assumed,
        })
    }

    /// Without what it can do without. The message stays the same.
    pub(super) fn shortened(self, mut case: Case) -> Case {
        self.try_without(&mut case, drop_unread);

        for position in (0..case.plan.answers.len()).rev().take(self.tries()) {
            if position < case.plan.answers.len() {
                self.try_without(&mut case, |plan, _| drop(plan.answers.remove(position)));
            }
        }
        let state = case.plan.state.clone();
        for thing in state.things.keys().take(self.tries()) {
            self.try_without(&mut case, |plan, _| plan.state.things.retain(|it, _| it != thing));
        }
        for name in state.values.keys().take(self.tries()) {
            self.try_without(&mut case, |plan, _| drop(plan.state.values.remove(name)));
        }

        for kept in (0..case.forced_rolls).take(self.tries()) {
            if self.try_without(&mut case, |plan, _| plan.rolls.truncate(kept)) {
                break;
            }
        }
        case
    }

    /// Keeps the `change` to the plan if the same still happens.
    fn try_without(self, case: &mut Case, change: impl FnOnce(&mut Plan, &Case)) -> bool {
        let mut plan = case.plan.clone();
        change(&mut plan, case);
        match self.meets(&plan, &case.beat) {
            Some(shorter) if shorter.beat.text == case.beat.text => {
                *case = shorter;
                true
            }
            _ => false,
        }
    }
}

fn drop_unread(plan: &mut Plan, case: &Case) {
    let inputs = || case.forks.iter().map(|fork| &fork.on);
    plan.state.values.retain(|name, _| {
        case.assumed.contains_key(name)
            || inputs().any(|on| matches!(on, Depends::Variable(read) if read == name))
    });
    plan.state.things.retain(|thing, _| {
        inputs()
            .any(|on| matches!(on, Depends::Thing(it, _) | Depends::Amount(it, _) if it == thing))
    });
}
