//! Plays a plan again, to see whether it meets the same problem, and makes it as short as it can be.

use std::collections::{BTreeMap, VecDeque};

use modpacker_core::Name;

use super::SHORT_RUN;
use super::plan::Plan;
use crate::play::loops::MAX_STEPS;
use crate::play::recorder::{Fork, ForkInput};
use crate::play::setup::HeroState;
use crate::play::{Beat, Domain, Machine, Story, Value};

const MAX_EXTRA_PROMPTS: usize = 3;

/// A plan that is known to meet a problem.
pub(super) struct Reproduction {
    pub plan: Plan,
    /// How many of its rolls come before the seed alone gives the rest.
    pub forced_rolls: usize,
    /// The step at which each of its answers is given.
    prompts: Vec<usize>,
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

    pub(super) fn machine(self, plan: &Plan) -> Machine<'s> {
        let mut machine = plan.machine(self.story, self.seed, None);
        machine.max_steps = self.max_steps;
        machine
    }

    /// What `plan` meets on the line of `wanted`.
    pub(super) fn meets(self, plan: &Plan, wanted: &Beat) -> Option<Reproduction> {
        let mut answers = plan.answers.iter();
        self.play(plan, wanted, |_| answers.next().cloned())
    }

    /// Whether `case` also happens from another `state`. A prompt that only this way has, such as one
    /// more fight, gets its first answer.
    pub(super) fn also_meets(self, case: &Reproduction, state: HeroState) -> bool {
        let mut answers = VecDeque::from_iter(case.prompts.iter().zip(&case.plan.answers));
        let mut extra = 0;
        let answer = |machine: &Machine| {
            if let Some(position) = answers.iter().position(|(step, _)| **step == machine.current) {
                return Some(answers.remove(position)?.1.clone());
            }

            extra += 1;
            if extra > MAX_EXTRA_PROMPTS || machine.prompt()?.is_optional {
                None
            } else {
                Some("1".into())
            }
        };
        self.play(&Plan { state, ..case.plan.clone() }, &case.beat, answer).is_some()
    }

    fn play(
        self,
        plan: &Plan,
        wanted: &Beat,
        mut next_answer: impl FnMut(&Machine) -> Option<Name>,
    ) -> Option<Reproduction> {
        let mut machine = self.machine(plan);
        let is_wanted =
            |beat: &Beat| beat.is_problem && beat.kind == wanted.kind && beat.at == wanted.at;

        let (mut answers, mut prompts) = (Vec::new(), Vec::new());
        let beat = loop {
            if let Some(beat) = machine.run().0.into_iter().find(is_wanted) {
                break beat;
            }

            let answer = next_answer(&machine)?;
            prompts.push(machine.current);
            machine.answer(&answer).ok()?;
            answers.push(answer);
        };
        if machine.is_infeasible() {
            return None;
        }

        let recorder = machine.recorder?;
        Some(Reproduction {
            plan: Plan { answers, rolls: recorder.rolls, ..plan.cut(0, 0) },
            forced_rolls: recorder.forced_rolls,
            prompts,
            beat,
            forks: recorder.forks,
            assumed: machine.assumed,
        })
    }

    /// Without what it can do without. The message stays the same.
    pub(super) fn shortened(self, mut case: Reproduction) -> Reproduction {
        self.try_without(&mut case, drop_unread);

        for position in (0..case.plan.answers.len()).rev().take(self.tries()) {
            if position < case.plan.answers.len() {
                self.try_without(&mut case, |plan, _| {
                    plan.answers.remove(position);
                });
            }
        }
        let state = case.plan.state.clone();
        for thing in state.things.keys().take(self.tries()) {
            self.try_without(&mut case, |plan, _| plan.state.things.retain(|it, _| it != thing));
        }
        for name in state.values.keys().take(self.tries()) {
            self.try_without(&mut case, |plan, _| {
                plan.state.values.remove(name);
            });
        }

        for kept in (0..case.forced_rolls).take(self.tries()) {
            if self.try_without(&mut case, |plan, _| plan.rolls.truncate(kept)) {
                break;
            }
        }
        case
    }

    /// Keeps the `change` to the plan if the same still happens.
    fn try_without(
        self,
        case: &mut Reproduction,
        change: impl FnOnce(&mut Plan, &Reproduction),
    ) -> bool {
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

fn drop_unread(plan: &mut Plan, case: &Reproduction) {
    let inputs = || case.forks.iter().map(|fork| &fork.on);
    plan.state.values.retain(|name, _| {
        case.assumed.contains_key(name)
            || inputs().any(|on| matches!(on, ForkInput::Variable(read) if read == name))
    });
    plan.state.things.retain(|thing, _| {
        inputs().any(
            |on| matches!(on, ForkInput::Thing(it, _) | ForkInput::Amount(it, _) if it == thing),
        )
    });
}
