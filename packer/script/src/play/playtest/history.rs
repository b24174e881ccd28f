//! Looks for a series of runs, from a new hero on, after which a problem happens. The search has
//! guessed what the hero has. This plays the scripts that could have brought that about.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::HashSet;
use modpacker_core::Name;

use super::plan::Plan;
use super::replay::{Replayer, Reproduction};
use super::witnesses::{Fact, Witness, Witnesses, lasting_state, waiting_scripts};
use crate::flow::Start;
use crate::play::End;
use crate::play::recorder::ForkInput;
use crate::play::setup::HeroState;

const MAX_EPISODES: usize = 100;

pub(super) enum History {
    /// With the ids of the scripts that come before.
    Found(Box<Reproduction>, Vec<Name>),
    /// No order of the runs that are known leads to it.
    None,
    /// There are too many orders to try.
    Unknown,
}

/// All that earlier runs have left behind.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct World {
    state: HeroState,
    /// The scripts that are on the map, and the goals of the open quests.
    waiting: BTreeSet<Name>,
    /// The scripts that open a game and have run. `None` once any other has.
    openings: Option<BTreeSet<Name>>,
}

#[derive(Clone, Copy)]
pub(super) struct HistorySearch<'h> {
    pub replayer: Replayer<'h>,
    pub witnesses: &'h Witnesses,
}

impl HistorySearch<'_> {
    /// It gives up after about `most_runs`.
    pub(super) fn search(self, case: &Reproduction, most_runs: usize) -> History {
        let episodes = self.episodes(case);
        let first = World { openings: Some(BTreeSet::new()), ..World::default() };
        let mut seen = HashSet::from_iter([first.clone()]);
        let mut pending = VecDeque::from([(first, Vec::new())]);

        let mut runs = 0;
        while let Some((world, before)) = pending.pop_front() {
            if let Some(plan) = self.in_world(&case.plan, &world)
                && let Some(met) = self.replayer.meets(&plan, &case.beat)
            {
                return History::Found(Box::new(met), before);
            }

            // The worlds that are already known are still tried.
            if runs > most_runs {
                continue;
            }
            for episode in &episodes {
                runs += 1;
                if let Some(next) = self.after(&episode.plan, &world)
                    && seen.insert(next.clone())
                {
                    let id = episode.plan.script(self.replayer.story).id.clone();
                    pending.push_back((next, [&before[..], &[id]].concat()));
                }
            }
        }

        let is_cut_short = runs > most_runs;
        if is_cut_short || episodes.len() >= MAX_EPISODES {
            History::Unknown
        } else {
            History::None
        }
    }

    /// The runs that bring about what `case` needs, or what one of those runs needs. Then those that
    /// change anything again which they have set, and which `case` looks at.
    fn episodes(self, case: &Reproduction) -> Vec<Arc<Witness>> {
        let mut episodes = Vec::new();
        self.add_episodes(self.needs(&case.plan), &mut episodes);

        let mut changes = Vec::new();
        for fork in &case.forks {
            match &fork.on {
                ForkInput::Variable(name)
                    if episodes.iter().any(|it| it.state.values.contains_key(name)) =>
                {
                    changes.extend(self.witnesses.facts_about(name))
                }
                ForkInput::Thing(thing, _) | ForkInput::Amount(thing, _)
                    if episodes.iter().any(|it| it.state.things.contains_key(thing)) =>
                {
                    changes.push(Fact::Lost(thing.clone()))
                }
                _ => {}
            }
        }
        self.add_episodes(changes, &mut episodes);
        episodes
    }

    fn add_episodes(self, facts: Vec<Fact>, episodes: &mut Vec<Arc<Witness>>) {
        let mut pending = VecDeque::from(facts);
        while let Some(fact) = pending.pop_front() {
            // A value that no run has left may come of counting on from another.
            if let Fact::Value(name, _) = &fact
                && self.witnesses.of(&fact).is_empty()
            {
                pending.extend(self.witnesses.facts_about(name));
            }

            for witness in self.witnesses.of(&fact) {
                let is_new = !episodes.iter().any(|known| Arc::ptr_eq(known, witness));
                if is_new && episodes.len() < MAX_EPISODES {
                    episodes.push(witness.clone());
                    pending.extend(self.needs(&witness.plan));
                }
            }
        }
    }

    /// What earlier scripts must have brought about for `plan`.
    pub(super) fn needs(self, plan: &Plan) -> Vec<Fact> {
        let story = self.replayer.story;
        let mut facts = Vec::new();
        for (name, value) in &plan.state.values {
            if story.is_set_by_scripts(name) {
                facts.push(Fact::Value(name.clone(), value.clone()));
            }
        }

        let things = plan.state.things.keys().filter(|thing| story.is_given_by_scripts(thing));
        facts.extend(things.cloned().map(Fact::Thing));
        let id = &plan.script(story).id;
        if self.must_be_waiting(id) {
            facts.push(Fact::Waiting(id.clone()));
        }
        facts
    }

    /// Whether the script only starts after another has left it waiting.
    fn must_be_waiting(self, id: &Name) -> bool {
        !self.witnesses.of(&Fact::Waiting(id.clone())).is_empty()
            && !self.replayer.story.is_led_to_by_tables(id)
    }

    /// `plan`, with what scripts decide taken from `world`. `None` if its script cannot start there.
    fn in_world(self, plan: &Plan, world: &World) -> Option<Plan> {
        let story = self.replayer.story;
        let id = &plan.script(story).id;
        if self.must_be_waiting(id) && !world.waiting.contains(id) {
            return None;
        }
        if story.runtime.opens_game(story, id) && world.openings.as_ref()?.contains(id) {
            return None;
        }

        let mut plan = plan.clone();
        plan.state.values.retain(|name, _| !story.is_set_by_scripts(name));
        plan.state.things.retain(|thing, _| !story.is_given_by_scripts(thing));
        plan.state.add(&world.state);
        Some(plan)
    }

    /// `None` if the run does not come to an end there.
    fn after(self, plan: &Plan, world: &World) -> Option<World> {
        let (story, plan) = (self.replayer.story, self.in_world(plan, world)?);
        let mut machine = self.replayer.machine(&plan);
        let (mut end, mut answers) = (machine.run().1, plan.answers.iter());
        while machine.prompt().is_some()
            && let Some(answer) = answers.next()
        {
            machine.answer(answer).ok()?;
            end = machine.run().1;
        }
        if end != End::Ended || machine.is_infeasible() {
            return None;
        }

        let mut next = World { state: lasting_state(&machine), ..world.clone() };
        next.state.things.retain(|thing, _| story.is_given_by_scripts(thing));

        // A quest is over at its goal, and an enchantment stays.
        let script = plan.script(story);
        if script.start != Start::ByItself {
            next.waiting.remove(&script.id);
        }
        next.waiting.extend(waiting_scripts(&machine));

        match &mut next.openings {
            Some(openings) if story.runtime.opens_game(story, &script.id) => {
                openings.insert(script.id.clone());
            }
            _ => next.openings = None,
        }
        Some(next)
    }
}
