//! What a run of a playtest notes, so that later runs can go other ways: where it drew a number,
//! waited for an answer, or looked at something that it had started with.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use modpacker_core::Name;

use super::Machine;
use super::dice::Roll;
use super::runtime::FIGHTS;
use super::setup::Thing;

/// In one run.
const MAX_FORKS: usize = 2000;
/// How many of one step's tests of a thing are forks.
const MAX_AMOUNTS: usize = 2;
/// How many rolls that wait for other steps a draw looks past.
const MAX_SKIPPED_ROLLS: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Recorder {
    pub steps: Vec<u32>,
    pub forks: Vec<Fork>,
    /// It met more forks than it could note, or was too long to be played to its end.
    pub has_overflowed: bool,
    /// The forks from this position on are told apart by their state.
    states_from: Option<usize>,
    /// One for each fork on chance, and how many of them come before the seed alone gives the rest.
    pub rolls: Vec<Roll>,
    pub forced_rolls: usize,
    /// How many draws were made before the running step.
    pub rolls_before_step: usize,
    /// How many answers have been given.
    pub answered: usize,
    /// For each value of the game's that was tested, the numbers that would have passed the same.
    /// `None` where those are too many.
    pub candidates: HashMap<Name, Option<Vec<i64>>>,
    /// It started with a value that the game cannot have there, or took a way that it cannot take.
    pub is_impossible: bool,
    /// The things that it was given or has lost.
    pub changed: BTreeSet<Thing>,
    /// The scripts that it has put on the map.
    pub placed: Vec<Name>,
    /// A hash of each fork on what it started with, and the same with the fork's step.
    inputs: HashSet<u64>,
    inputs_by_step: HashSet<(u64, usize)>,
    sum_of_inputs: u64,
    /// How often a step has tested a thing, by the thing's hash and the step.
    rounds: HashMap<(u64, usize), usize>,
    /// It started with something, or at a label. What it finds is then less certain.
    has_head_start: bool,
}

/// A place at which the run may go otherwise with another start, draw or answer.
#[derive(Clone)]
pub(super) struct Fork {
    pub step: usize,
    /// The step that called the script that it stands in. What is tested there may matter anew.
    pub caller: Option<usize>,
    /// How many answers were given, and how many draws were made, before it.
    pub answered: usize,
    pub drawn: usize,
    pub on: ForkInput,
    /// The same for two forks from which the same runs follow.
    pub state: Option<u64>,
}

#[derive(Clone, Hash)]
pub(super) enum ForkInput {
    /// A variable, as earlier scripts have left it.
    Variable(Name),
    GameValue(Name),
    /// With a value for which the test comes out the other way, and the earlier ones the same.
    GameTest(Name, i64),
    /// The same, where no value keeps to the earlier tests. The run may come here all the same.
    SettledTest(Name, i64),
    /// With an amount to start with, for which the test comes out the other way.
    Thing(Thing, i64),
    /// A flag that the run itself has taken away. On another way it may be left, or given.
    LostFlag(Thing),
    /// How much there is of a thing, which the game's variable of this name tells.
    Amount(Thing, Name),
    Answer {
        options: Vec<Name>,
        is_optional: bool,
    },
    /// A draw from below `limit`, which a test may compare with a `threshold`.
    Chance {
        limit: usize,
        threshold: Option<usize>,
    },
}

impl Recorder {
    pub(super) fn new(has_head_start: bool, states_from: Option<usize>) -> Self {
        Self { has_head_start, states_from, ..Self::default() }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Machine<'_> {
    pub(super) fn note_fork(&mut self, on: impl FnOnce() -> ForkInput) {
        let Some(recorder) = &mut self.recorder else { return };
        if recorder.forks.len() == MAX_FORKS {
            recorder.has_overflowed = true;
            return;
        }

        let on = on();
        let mut has_state = recorder.states_from.is_some_and(|from| recorder.forks.len() >= from);
        if !matches!(on, ForkInput::Answer { .. } | ForkInput::Chance { .. }) {
            // A loop that spends gold would ask for another amount each time round.
            if let ForkInput::Thing(thing, _) = &on {
                let rounds = recorder.rounds.entry((hash(thing), self.current)).or_default();
                *rounds += 1;
                if *rounds > MAX_AMOUNTS {
                    return;
                }
            }

            let input = hash(&on);
            if !recorder.inputs_by_step.insert((input, self.current)) {
                return;
            }
            if matches!(on, ForkInput::SettledTest(..) | ForkInput::LostFlag(_)) {
                // The ways of the earlier forks cover these.
                has_state = false;
            } else if recorder.inputs.insert(input) {
                recorder.sum_of_inputs = recorder.sum_of_inputs.wrapping_add(input);
            } else if matches!(on, ForkInput::Thing(..)) {
                // The same test came earlier, and a run that passes it otherwise parts there.
                has_state = false;
            }
        }

        let mut fork = Fork {
            step: self.current,
            caller: self.frames.last().map(|frame| frame.back_to - 1),
            drawn: recorder.rolls.len(),
            answered: recorder.answered,
            on,
            state: None,
        };
        if has_state {
            // What has been looked at can no longer be changed without changing the way here.
            let inputs = (recorder.sum_of_inputs, recorder.has_head_start);
            let rolls = match &self.prompt {
                Some(_) => 0,
                None => hash(&recorder.rolls[recorder.rolls_before_step..]),
            };
            fork.state = Some(hash((&fork.on, inputs, rolls, self.visible_state())));
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.forks.push(fork);
        }
    }

    /// Whether a playtest has led it to where the game cannot go.
    pub(super) fn is_infeasible(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.is_impossible)
            || !self.story.runtime.is_consistent(self)
    }

    /// A hash of all that later steps can see.
    fn visible_state(&self) -> u64 {
        let is_tested = |kind: &str| self.story.tested_kinds.contains(kind);
        let things = self.inventory.iter().filter(|((kind, _), has)| **has != 0 && is_tested(kind));
        let fights = if is_tested(FIGHTS) { hash(&self.fights) } else { 0 };
        let place = (self.current, self.start_script, &self.frames, &self.prompt);
        hash((place, &self.locals, &self.variables, &self.memory, Vec::from_iter(things), fights))
    }

    /// A number below `limit`.
    pub fn draw(&mut self, limit: usize) -> usize {
        self.roll(limit, None)
    }

    /// The same for a limit that a script gives, which may be any number.
    pub fn draw_number(&mut self, limit: i64) -> i64 {
        self.draw(limit.clamp(0, i32::MAX.into()) as usize) as i64
    }

    /// True in `percent` of a hundred cases.
    pub fn has_luck(&mut self, percent: i64) -> bool {
        let percent = percent.clamp(0, 100) as usize;
        self.roll(100, Some(percent)) < percent
    }

    fn roll(&mut self, limit: usize, threshold: Option<usize>) -> usize {
        let by_seed = self.dice.below(limit);
        if limit <= 1 {
            return by_seed;
        }

        let fits = |roll: &Roll| roll.step.is_none_or(|step| step == self.current);
        let position = self.rolls.iter().take(MAX_SKIPPED_ROLLS).position(fits);
        let forced = position.and_then(|position| self.rolls.remove(position));
        let result = forced.map_or(by_seed, |roll| roll.result % limit);

        self.note_fork(|| ForkInput::Chance { limit, threshold });
        if let Some(recorder) = &mut self.recorder
            && !recorder.has_overflowed
        {
            recorder.rolls.push(Roll { step: Some(self.current), result });
            if result != by_seed {
                recorder.forced_rolls = recorder.rolls.len();
            }
        }
        result
    }

    /// Whether the hero has `amount` of something.
    pub fn has_at_least(&mut self, kind: &'static str, id: &str, amount: i64) -> bool {
        let has = self.has(kind, id);
        let Some(recorder) = &self.recorder else { return has >= amount };

        let thing = (kind, Name::from(id));
        let wanted = if has >= amount { amount.saturating_sub(1) } else { amount };
        let to_start_with = self.had(kind, id).saturating_add(wanted.saturating_sub(has));
        if self.story.is_flag(kind) && recorder.changed.contains(&thing) {
            if has == 0 {
                self.note_fork(|| ForkInput::LostFlag(thing));
            }
        } else if to_start_with >= 0 {
            self.note_fork(|| ForkInput::Thing(thing, to_start_with));
        }
        has >= amount
    }

    /// How much the hero has of something, for the game's `variable` that tells it.
    pub fn amount(&mut self, kind: &'static str, id: &str, variable: &str) -> i64 {
        self.note_polling();
        self.note_fork(|| ForkInput::Amount((kind, id.into()), variable.into()));
        self.has(kind, id).max(0)
    }
}
