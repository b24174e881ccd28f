//! In a playtest, decides what the hero starts with at the moment that a script first asks. Nothing
//! has depended on it until then, so `--give` and `--set` can repeat the run.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::dice::Dice;
use super::hints::Hints;
use super::{Machine, Setup, Value};
use crate::shared::Name;

/// With more options than this, each is tried once for a name, and not once at each place.
const FEW: usize = 12;

#[derive(Clone)]
pub(super) struct Steering {
    hints: Arc<Hints>,
    /// The options to take first. After these, it goes by chance.
    plan: Vec<u32>,
    dice: Dice,
    pub decisions: Vec<Decision>,
    pub setup: Setup,
    pub steps: Vec<u32>,
    decided: HashSet<Name>,
    /// For a value that has only been tested for equality, the numbers that it is not.
    excluded: HashMap<Name, Vec<i64>>,
}

#[derive(Clone, Copy)]
pub(super) struct Decision {
    /// The same wherever the same thing is decided.
    pub key: u64,
    pub options: u32,
    pub taken: u32,
}

impl Steering {
    pub(super) fn new(hints: Arc<Hints>, plan: Vec<u32>, seed: u64) -> Self {
        Self {
            hints,
            dice: Dice(FixedState::default().hash_one((seed, &plan))),
            plan,
            decisions: Vec::new(),
            setup: Setup { seed, ..Setup::default() },
            steps: Vec::new(),
            decided: HashSet::default(),
            excluded: HashMap::default(),
        }
    }
}

impl Machine<'_> {
    /// One of `options` for what `name` stands for here. Where `prefers_first`, that is the usual one.
    pub(super) fn decide(&mut self, name: &str, options: usize, prefers_first: bool) -> usize {
        let place = (options <= FEW || name.is_empty()).then(|| self.at());
        let Some(steering) = &mut self.steering else { return 0 };
        let taken = match steering.plan.get(steering.decisions.len()) {
            Some(&planned) => (planned as usize).min(options - 1),
            None if prefers_first => 0,
            None => steering.dice.below(options),
        };
        let key = FixedState::default().hash_one((place, name, options));
        steering.decisions.push(Decision { key, options: options as u32, taken: taken as u32 });
        taken
    }

    pub(super) fn answers_worth_trying(&self) -> Vec<Name> {
        self.steering
            .as_ref()
            .map(|it| it.hints.of_answer(self.current).to_vec())
            .unwrap_or_default()
    }

    /// Decides whether the hero started with `amount` of something that nothing has touched yet.
    pub(crate) fn invent_possession(&mut self, kind: &'static str, id: &str, amount: i64) {
        if self.steering.is_none() || self.inventory.contains_key(&(kind, id.into())) {
            return;
        }
        let is_given = self.decide(&format!("{kind} {id}"), 2, true) == 1;
        let gift = (self.story.runtime.write_gift)(self.story.schema, kind, id, amount)
            .filter(|_| is_given && amount > 0);
        self.inventory.insert((kind, id.into()), if gift.is_some() { amount } else { 0 });
        if let Some(steering) = &mut self.steering {
            steering.setup.gifts.extend(gift);
        }
    }

    /// Decides whether a variable that is read before it is set had a value from the start. One that
    /// only the game knows always has: one of `own`, or one that scripts compare it with.
    pub(super) fn invent_value(&mut self, name: &str, own: &[i64]) -> Option<Value> {
        let steering = self.steering.as_mut()?;
        if !steering.decided.insert(name.into()) {
            return None;
        }
        let hints = steering.hints.clone();
        let (hints, first) = (hints.of_variable(name), own.len().max(1));
        if hints.is_empty() && own.is_empty() {
            return None;
        }
        let value = match self.decide(name, first + hints.len(), true) {
            taken if taken < first => own.get(taken)?.to_string(),
            taken => hints[taken - first].to_string(),
        };
        self.start_with_value(name, value)
    }

    fn start_with_value(&mut self, name: &str, value: String) -> Option<Value> {
        let (typed, steering) = (Value::typed(&value), self.steering.as_mut()?);
        steering.setup.values.retain(|(other, _)| other != name);
        steering.setup.values.push((name.into(), value));
        self.variables.insert(name.into(), typed.clone());
        Some(typed)
    }

    /// Whether a number that only the game knows is `wanted`. A playtest leaves it open while it is not.
    pub(crate) fn assume_equal(&mut self, name: &str, limit: usize, wanted: i64) -> bool {
        const NONE_OF_THEM: i64 = -1;
        let key = self.story.normalize(name);
        let is_open = |it: &Steering| !it.decided.contains(&key) && wanted != NONE_OF_THEM;
        if self.variables.contains_key(&key) || !self.steering.as_ref().is_some_and(is_open) {
            return self.assume(name, limit).number() == wanted;
        }
        let is_excluded = self
            .steering
            .as_ref()
            .and_then(|it| it.excluded.get(&key))
            .is_some_and(|it| it.contains(&wanted));
        if !is_excluded && self.decide(&format!("{key} {wanted}"), 2, true) == 1 {
            return self.start_with_value(&key, wanted.to_string()).is_some();
        }
        if let Some(steering) = &mut self.steering {
            if !steering.excluded.contains_key(&key) {
                steering.setup.values.push((key.to_string(), NONE_OF_THEM.to_string()));
            }
            steering.excluded.entry(key).or_default().push(wanted);
        }
        false
    }

    /// The value that [`Self::assume_equal`] has left open, now that it is read.
    pub(super) fn settle(&mut self, name: &str) -> Option<Value> {
        let steering = self.steering.as_ref().filter(|it| it.excluded.contains_key(name))?;
        let value = steering.setup.values.iter().find(|(other, _)| other == name)?.1.clone();
        self.start_with_value(name, value)
    }
}
