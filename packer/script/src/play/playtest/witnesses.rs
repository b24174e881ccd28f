//! How runs have left the hero. A run may start with a token alone, though the script that gives
//! it always sets a variable too. These show what else a hero with that token has.

use std::sync::Arc;

use foldhash::HashMap;
use modpacker_core::Name;

use super::plan::Plan;
use crate::play::setup::{State, Thing};
use crate::play::{Machine, Story, Value};

/// For each fact.
const MAX_WITNESSES: usize = 4;
/// For each variable.
const MAX_VALUES: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Value(Name, Value),
    Thing(Thing),
    /// This script was put on the map.
    Placed(Name),
    /// The script at this position has ended, so the game may jump to its event labels.
    EndedIn(usize),
}

/// A run that has come to an end.
pub(super) struct Witness {
    pub plan: Plan,
    pub state: State,
    /// The things that it has taken away, and left none of.
    lost: Vec<Thing>,
}

impl Witness {
    /// Whether it has undone anything of `needed`, so that it cannot be what has happened last.
    pub(super) fn undoes(&self, needed: &State) -> bool {
        let overwrites = |(name, value): (&Name, &Value)| {
            let own = self.state.values.get(name);
            own != Some(value) && own != self.plan.state.values.get(name)
        };
        needed.values.iter().any(overwrites)
            || self.lost.iter().any(|it| needed.things.contains_key(it))
    }
}

pub(super) struct Ending {
    witness: Witness,
    /// What it has brought about itself.
    facts: Vec<Fact>,
}

#[derive(Default)]
pub(super) struct Witnesses {
    /// Those with the least head start come first.
    by_fact: HashMap<Fact, Vec<Arc<Witness>>>,
    values: HashMap<Name, Vec<Value>>,
    /// How many values there are in all.
    pub value_count: usize,
}

impl Witnesses {
    pub(super) fn of(&self, fact: &Fact) -> &[Arc<Witness>] {
        self.by_fact.get(fact).map_or(&[], Vec::as_slice)
    }

    /// What runs have left in a variable.
    pub(super) fn values_of(&self, variable: &str) -> &[Value] {
        self.values.get(variable).map_or(&[], Vec::as_slice)
    }

    /// Whether runs may have left more in it than was kept.
    pub(super) fn has_too_many_values(&self, variable: &str) -> bool {
        self.values_of(variable).len() == MAX_VALUES
    }

    /// `None` if `machine`, which has ended, shows nothing new.
    pub(super) fn ending(&self, machine: &Machine, plan: &Plan) -> Option<Ending> {
        let (story, steering) = (machine.story, machine.steering.as_ref()?);
        let mut facts = Vec::from_iter(steering.placed.iter().cloned().map(Fact::Placed));
        if machine.prompt().is_some() && !machine.stage.is_left {
            facts.push(Fact::EndedIn(story.steps.owner(machine.current)));
        }

        let values = machine.variables.iter().filter_map(|(name, value)| {
            let is_the_games = story.is_built_in(name) || machine.assumed.contains_key(name);
            if is_the_games { None } else { Some((name, as_given(value, story)?)) }
        });
        for (name, value) in values.clone() {
            if !machine.given.contains_key(name) {
                facts.push(Fact::Value(name.clone(), value));
            }
        }

        let is_kept =
            |(thing, amount): &(&Thing, &i64)| **amount > 0 && story.tested_kinds.contains(thing.0);
        let things = machine.inventory.iter().filter(is_kept);
        for (thing, _) in things.clone() {
            if steering.changed.contains(thing) {
                facts.push(Fact::Thing(thing.clone()));
            }
        }

        let cost = plan.cost(story);
        facts.retain(|fact| self.place_for(fact, cost, story).is_some());
        if facts.is_empty() {
            return None;
        }

        let state = State {
            values: values.map(|(name, value)| (name.clone(), value)).collect(),
            things: things.map(|(thing, amount)| (thing.clone(), *amount)).collect(),
        };
        let lost = steering.changed.iter().filter(|thing| !state.things.contains_key(thing));
        let witness = Witness { plan: plan.clone(), lost: lost.cloned().collect(), state };
        Some(Ending { witness, facts })
    }

    pub(super) fn add(&mut self, Ending { witness, facts }: Ending, story: &Story) {
        let (cost, witness) = (witness.plan.cost(story), Arc::new(witness));
        for fact in facts {
            let Some(position) = self.place_for(&fact, cost, story) else { continue };
            let is_same = |other: &Arc<Witness>| {
                other.plan.start == witness.plan.start && other.state == witness.state
            };
            if self.of(&fact).iter().any(is_same) {
                continue;
            }

            if let Fact::Value(name, value) = &fact
                && self.of(&fact).is_empty()
            {
                self.values.entry(name.clone()).or_default().push(value.clone());
                self.value_count += 1;
            }
            let kept = self.by_fact.entry(fact).or_default();
            kept.insert(position, witness.clone());
            kept.truncate(MAX_WITNESSES);
        }
    }

    /// Where among those of `fact` a witness with this cost belongs, if it is worth keeping.
    fn place_for(&self, fact: &Fact, cost: (usize, usize), story: &Story) -> Option<usize> {
        let kept = self.of(fact);
        if let Fact::Value(name, _) = fact
            && kept.is_empty()
            && self.has_too_many_values(name)
        {
            return None;
        }

        let position = kept.partition_point(|other| other.plan.cost(story) <= cost);
        if position < MAX_WITNESSES { Some(position) } else { None }
    }
}

/// What `--set` would make of `value`, if that is the same to a script.
fn as_given(value: &Value, story: &Story) -> Option<Value> {
    let Value::Text(text) = value else { return Some(value.clone()) };
    let given = story.given_value(text);
    if given == *value || !story.runtime.has_types() { Some(given) } else { None }
}
