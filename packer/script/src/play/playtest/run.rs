//! One run of the search. It takes its plan's answers while they fit, and then a few by chance.

use std::collections::BTreeMap;

use foldhash::HashSet;
use modpacker_core::Name;

use super::plan::Plan;
use super::queue::Planned;
use super::witnesses::Ending;
use super::{SHORT_RUN, Search};
use crate::play::dice::Dice;
use crate::play::recorder::{Fork, ForkInput, hash};
use crate::play::{Beat, BeatKind, Domain, End, Machine, Value};

/// Past those that are planned.
const MAX_ANSWERS: usize = 4;
/// In one run, each on a line of its own.
const MAX_PROBLEMS: usize = 256;

/// What other plans are made from.
pub(super) struct Trace {
    /// With all the answers that were given, and all the draws that were made.
    pub plan: Plan,
    pub forks: Vec<Fork>,
    /// The values of the game's that it looked at.
    pub assumed: BTreeMap<Name, (Value, Domain)>,
}

pub(super) struct Run {
    pub trace: Trace,
    /// Positions among the lines, each once.
    pub lines: Vec<u32>,
    pub steps: usize,
    /// Each with the plan that leads up to it.
    pub problems: Vec<(Beat, Plan)>,
    /// Those that show something new about what a hero can have.
    pub endings: Vec<Ending>,
    pub has_overflowed: bool,
}

impl<'s> Search<'s> {
    /// `None` if the game cannot go as the plan says.
    pub(super) fn run(&self, Planned { mut plan, states_from }: Planned) -> Option<Run> {
        let states_from = if self.has_room { Some(states_from) } else { None };
        let mut machine = plan.machine(self.story, self.seed, states_from);
        machine.max_steps = self.max_steps();
        let mut dice = Dice(hash((self.seed, &plan.answers)));
        let planned = std::mem::take(&mut plan.answers);

        let (mut problems, mut places, mut endings) = (Vec::new(), HashSet::default(), Vec::new());
        loop {
            let (beats, end) = machine.run();
            plan.rolls.clone_from(&machine.recorder.as_ref()?.rolls);
            for beat in beats.into_iter().filter(|beat| beat.is_problem) {
                let is_limit = beat.kind == BeatKind::Limit;
                let is_in_loop = self.story.steps.op(machine.current).targets().next().is_some();
                if is_limit && machine.max_steps == SHORT_RUN && !is_in_loop {
                    machine.recorder.as_mut()?.has_overflowed = true;
                } else if problems.len() < MAX_PROBLEMS && places.insert((beat.at, is_limit)) {
                    problems.push((beat, plan.clone()));
                }
            }
            if end == End::Ended {
                endings.extend(self.witnesses.ending(&machine, &plan));
            }

            let Some(prompt) = machine.prompt() else { break };
            let (is_optional, options) = (prompt.is_optional, self.options(&machine));
            let count = plan.answers.len();
            let mut answers = Vec::from_iter(planned.get(count).cloned());
            if !is_optional && count < planned.len() + MAX_ANSWERS {
                answers.extend(options.get(dice.below(options.len())).cloned());
            }

            machine.note_fork(|| ForkInput::Answer { options, is_optional });
            let Some(answer) = answers.into_iter().find(|it| machine.answer(it).is_ok()) else {
                break;
            };
            plan.answers.push(answer);
            machine.recorder.as_mut()?.answered += 1;
        }

        if machine.is_infeasible() {
            return None;
        }

        let recorder = machine.recorder?;
        let mut lines =
            Vec::from_iter(recorder.steps.iter().map(|step| self.line_of[*step as usize]));
        lines.sort_unstable();
        lines.dedup();
        Some(Run {
            trace: Trace { plan, forks: recorder.forks, assumed: machine.assumed },
            lines,
            steps: recorder.steps.len(),
            problems,
            endings,
            has_overflowed: recorder.has_overflowed,
        })
    }

    /// The answers that are worth a try at the prompt that `machine` waits at.
    fn options(&self, machine: &Machine) -> Vec<Name> {
        let options = machine.prompt().map_or(&[][..], |prompt| &prompt.options);
        if options.is_empty() {
            return self.hints.of_answer(machine.current).to_vec();
        }

        let open = (1_usize..)
            .zip(options)
            .filter(|(_, option)| option.closed_by.is_none() && !option.is_unlikely);
        open.map(|(number, _)| number.to_string().into()).collect()
    }
}
