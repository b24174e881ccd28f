//! How runs have left the hero. A run may start with a token alone, though the script that gives
//! it always sets a variable too. These show what else a hero with that token has.

use std::sync::Arc;

use foldhash::HashMap;
use modpacker_core::Name;

use super::plan::Plan;
use crate::play::setup::{HeroState, Thing};
use crate::play::{Machine, Story, Value};

/// For each fact.
const MAX_WITNESSES: usize = 4;
/// For each variable.
const MAX_VALUES: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Value(Name, Value),
    Thing(Thing),
    /// It was taken away, and none is left.
    Lost(Thing),
    /// This script was put on the map, or is the goal of an open quest.
    Waiting(Name),
    /// The script at this position has ended, so the game may jump to its event labels.
    EndedIn(usize),
}

/// A run that has come to an end.
pub(super) struct Witness {
    pub plan: Plan,
    pub state: HeroState,
    /// The things that it has taken away, and left none of.
    lost: Vec<Thing>,
}

impl Witness {
    /// Whether it has undone anything of `needed`, so that it cannot be what has happened last.
    pub(super) fn undoes(&self, needed: &HeroState) -> bool {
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
    /// All that runs have left in each variable, and those of them that other runs start with.
    all_values: HashMap<Name, Vec<Value>>,
    values: HashMap<Name, Vec<Value>>,
    /// How many of the latter there are.
    pub value_count: usize,
    new_goals: Vec<Name>,
    /// A run that can come at any time has set a variable.
    has_changes: bool,
}

impl Witnesses {
    pub(super) fn of(&self, fact: &Fact) -> &[Arc<Witness>] {
        self.by_fact.get(fact).map_or(&[], Vec::as_slice)
    }

    /// One for each value that a run has left in `variable`.
    pub(super) fn facts_about(&self, variable: &Name) -> impl Iterator<Item = Fact> {
        let values = self.all_values.get(variable).into_iter().flatten();
        values.map(|value| Fact::Value(variable.clone(), value.clone()))
    }

    /// What runs have left in a variable, as far as it is worth starting with.
    pub(super) fn values_of(&self, variable: &str) -> &[Value] {
        self.values.get(variable).map_or(&[], Vec::as_slice)
    }

    /// Whether runs may have left more in it than was kept.
    pub(super) fn has_too_many_values(&self, variable: &str) -> bool {
        self.values_of(variable).len() == MAX_VALUES
    }

    /// `None` if `machine`, which has ended, shows nothing new.
    pub(super) fn ending(&self, machine: &Machine, plan: &Plan) -> Option<Ending> {
        let (story, recorder) = (machine.story, machine.recorder.as_ref()?);
        let mut facts = Vec::from_iter(waiting_scripts(machine).map(Fact::Waiting));
        if machine.prompt().is_some() && !machine.stage.is_left {
            facts.push(Fact::EndedIn(story.steps.owner(machine.current)));
        }

        let state = lasting_state(machine);
        for (name, value) in &state.values {
            if !machine.given.contains_key(name) {
                facts.push(Fact::Value(name.clone(), value.clone()));
            }
        }

        let mut lost = Vec::new();
        for thing in recorder.changed.iter().filter(|it| story.is_given_by_scripts(it)) {
            if state.things.contains_key(thing) {
                facts.push(Fact::Thing(thing.clone()));
            } else {
                facts.push(Fact::Lost(thing.clone()));
                lost.push(thing.clone());
            }
        }

        let cost = plan.cost(story);
        facts.retain(|fact| self.place_for(fact, cost, story).is_some());
        if facts.is_empty() {
            return None;
        }

        Some(Ending { witness: Witness { plan: plan.clone(), lost, state }, facts })
    }

    pub(super) fn add(&mut self, Ending { witness, facts }: Ending, story: &Story) {
        let (cost, witness) = (witness.plan.cost(story), Arc::new(witness));
        // A script that runs once would otherwise count up its own result without end.
        let is_repeatable = witness.plan.is_repeatable(story);
        let feeds_back = is_repeatable || witness.plan.state.values.is_empty();

        for fact in facts {
            let Some(position) = self.place_for(&fact, cost, story) else { continue };
            let is_same = |other: &Arc<Witness>| {
                other.plan.start == witness.plan.start && other.state == witness.state
            };
            if self.of(&fact).iter().any(is_same) {
                continue;
            }

            if let Fact::Waiting(id) = &fact
                && self.of(&fact).is_empty()
            {
                self.new_goals.push(id.clone());
            }
            if let Fact::Value(name, value) = &fact {
                self.has_changes |= is_repeatable;
                if self.of(&fact).is_empty() {
                    self.all_values.entry(name.clone()).or_default().push(value.clone());
                }
                if feeds_back
                    && !self.has_too_many_values(name)
                    && !self.values_of(name).contains(value)
                {
                    self.values.entry(name.clone()).or_default().push(value.clone());
                    self.value_count += 1;
                }
            }

            let kept = self.by_fact.entry(fact).or_default();
            kept.insert(position, witness.clone());
            kept.truncate(MAX_WITNESSES);
        }
    }

    /// The scripts that were left waiting since the last call. None while nothing is known that
    /// could change a variable meanwhile.
    pub(super) fn take_new_goals(&mut self) -> Vec<Name> {
        if self.has_changes { std::mem::take(&mut self.new_goals) } else { Vec::new() }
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

/// What `machine` leaves for later scripts to see.
pub(super) fn lasting_state(machine: &Machine) -> HeroState {
    let (story, mut state) = (machine.story, HeroState::default());
    for (name, value) in &machine.variables {
        if story.is_set_by_scripts(name)
            && let Some(value) = as_given(value, story)
        {
            state.values.insert(name.clone(), value);
        }
    }
    for (thing, amount) in &machine.inventory {
        if *amount > 0 && story.tested_kinds.contains(thing.0) {
            state.things.insert(thing.clone(), *amount);
        }
    }
    state
}

/// The scripts that `machine` has put on the map, and the goals of its open quests.
pub(super) fn waiting_scripts(machine: &Machine) -> impl Iterator<Item = Name> {
    let placed = machine.recorder.iter().flat_map(|recorder| &recorder.placed);
    placed.chain(machine.memory.quests.iter().map(|(_, goal, _)| goal)).cloned()
}

/// What `--set` would make of `value`, if that is the same to a script.
fn as_given(value: &Value, story: &Story) -> Option<Value> {
    let Value::Text(text) = value else { return Some(value.clone()) };
    let given = story.given_value(text);
    if given == *value || !story.dialect.has_types { Some(given) } else { None }
}
