//! Tells when a script that runs without a prompt will never come to one.

use std::cmp::Reverse;

use super::Machine;
use crate::flow::Op;

/// Between two answers.
pub(super) const MAX_STEPS: usize = 100_000;
/// A script that has waited this often without a prompt is idling on purpose.
const MAX_WAITS: usize = 200;
/// The state is noted after this many steps, and again each time that their number has doubled.
const FIRST_CHECKPOINT: usize = 256;
/// How often it is compared with each such note.
const MAX_COMPARISONS: usize = 16;

pub(super) enum LoopVerdict {
    /// It waits for the player or the game to change something.
    Idle,
    /// It has come back to the very same state. Each has the jump that closes the loop.
    Endless(usize),
    OverLimit(usize),
}

#[derive(Default)]
pub(super) struct LoopWatch {
    steps: usize,
    checkpoint: Option<Checkpoint>,
    /// Of the jumps back that are made in the fewest calls, the last in the text. One is of the
    /// steps since the checkpoint, and the other of the second half of those that are allowed.
    recent_jump: Option<(Reverse<usize>, usize)>,
    late_jump: Option<(Reverse<usize>, usize)>,
    /// How often it had looked at a value that the game may change, before that half.
    early_polls: usize,
}

struct Checkpoint {
    step: usize,
    state: (u64, u64),
    waits_and_polls: (usize, usize),
    comparisons: usize,
}

impl LoopWatch {
    /// To be asked before `machine` runs `step`.
    pub(super) fn check(&mut self, machine: &Machine, step: usize) -> Option<LoopVerdict> {
        self.steps += 1;
        let is_late = self.steps > machine.max_steps / 2;
        if !is_late {
            self.early_polls = machine.polls;
        }

        let op = machine.story.steps.op(machine.current);
        if step <= machine.current && !matches!(op, Op::Call { .. } | Op::Return(_)) {
            let jump = Some((Reverse(machine.frames.len()), machine.current));
            self.recent_jump = self.recent_jump.max(jump);
            if is_late {
                self.late_jump = self.late_jump.max(jump);
            }
        }

        let place = |jump: Option<(_, usize)>| jump.map_or(machine.current, |(_, step)| step);
        if machine.waits + machine.polls - self.early_polls > MAX_WAITS {
            return Some(LoopVerdict::Idle);
        }
        if self.steps > machine.max_steps {
            return Some(LoopVerdict::OverLimit(place(self.late_jump)));
        }

        let state = || (machine.fingerprint(), machine.dice.0);
        let waits_and_polls = (machine.waits, machine.polls);
        if let Some(earlier) = &mut self.checkpoint
            && earlier.step == step
            && earlier.comparisons < MAX_COMPARISONS
        {
            earlier.comparisons += 1;
            if earlier.state == state() {
                let is_idle = earlier.waits_and_polls != waits_and_polls;
                return Some(if is_idle {
                    LoopVerdict::Idle
                } else {
                    LoopVerdict::Endless(place(self.recent_jump))
                });
            }
        }
        if self.steps >= FIRST_CHECKPOINT && self.steps.is_power_of_two() {
            self.checkpoint =
                Some(Checkpoint { step, state: state(), waits_and_polls, comparisons: 0 });
            self.recent_jump = None;
        }
        None
    }
}
