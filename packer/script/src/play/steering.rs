//! What a run of a playtest notes, so that later runs can go other ways: where it looked at
//! something that it had started with.

use std::ops::Range;

use foldhash::HashSet;
use modpacker_core::Name;

use super::Machine;
use super::dice::Draw;

#[derive(Clone, Default)]
pub(super) struct Steering {
    pub steps: Vec<u32>,
    pub forks: Vec<Fork>,
    pub draws: Vec<Draw>,
    /// How many answers have been given.
    pub answered: usize,
    /// The variables, and the ids of the things, that the run has changed.
    changed: HashSet<Name>,
}

/// A place at which the run may go otherwise with another start, or another answer.
#[derive(Clone)]
pub(super) struct Fork {
    pub step: usize,
    /// The step that called the script that it stands in. What is tested there may matter anew.
    pub caller: Option<usize>,
    pub answered: usize,
    /// How many draws were made before.
    pub drawn: usize,
    pub on: Depends,
}

#[derive(Clone, Hash)]
pub(super) enum Depends {
    /// With the values that would change this test, where the game's own code knows them.
    Variable(Name, Option<[i64; 2]>),
    /// A kind, an id and an amount.
    Thing(&'static str, Name, i64),
    /// The answers that there are.
    Answer(Vec<Name>),
    /// A draw from below the first number, which a test may compare with the second.
    Chance(usize, Option<usize>),
}

impl Machine<'_> {
    pub(super) fn note_fork(&mut self, on: impl FnOnce() -> Depends) {
        let Some(steering) = &mut self.steering else { return };
        let on = on();
        let is_changed = match &on {
            Depends::Variable(name, _) | Depends::Thing(_, name, _) => {
                steering.changed.contains(name)
            }
            Depends::Answer(_) | Depends::Chance(..) => false,
        };
        if !is_changed {
            steering.forks.push(Fork {
                step: self.current,
                caller: self.frames.last().map(|frame| frame.back_to - 1),
                drawn: steering.draws.len(),
                answered: steering.answered,
                on,
            });
        }
    }

    pub(super) fn note_change(&mut self, name: &str) {
        if let Some(steering) = &mut self.steering {
            steering.changed.insert(name.into());
        }
    }

    /// A number below `limit`.
    pub fn draw(&mut self, limit: usize) -> usize {
        /// A draw among more is seldom a choice of ways, so a later run need not repeat it.
        const FEW: usize = 8;
        let drawn = self.dice.below(limit);
        self.note_draw(limit, None, if limit <= FEW { drawn..drawn + 1 } else { 0..limit });
        drawn
    }

    /// True in `percent` of a hundred cases.
    pub fn has_luck(&mut self, percent: i64) -> bool {
        let percent = percent.clamp(0, 100) as usize;
        let is_lucky = self.dice.below(100) < percent;
        self.note_draw(100, Some(percent), if is_lucky { 0..percent } else { percent..100 });
        is_lucky
    }

    fn note_draw(&mut self, limit: usize, threshold: Option<usize>, outcome: Range<usize>) {
        self.note_fork(|| Depends::Chance(limit, threshold));
        if let Some(steering) = &mut self.steering {
            steering.draws.push(Draw { limit, outcome });
        }
    }

    /// Whether the hero has `amount` of something.
    pub fn has_at_least(&mut self, kind: &'static str, id: &str, amount: i64) -> bool {
        self.note_fork(|| Depends::Thing(kind, id.into(), amount));
        self.has(kind, id) >= amount
    }
}
