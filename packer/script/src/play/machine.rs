//! The state of one run.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use modpacker_core::{Name, Span, Suggester, shown};

use super::beat::Stop;
use super::dice::{Dice, Roll};
use super::loops::{LoopVerdict, LoopWatch, MAX_STEPS};
use super::recorder::{Recorder, hash};
use super::setup::{HeroState, Thing};
use super::{Beat, BeatKind, Domain, End, Prompt, Setup, Speaker, Story, Value};
use crate::flow::{Expr, ExprKind, Start, alternatives};

pub(super) const MAX_VARIABLES: usize = 10_000;
/// Of text that is shown between two answers.
const MAX_SHOWN: usize = 16 << 20;

#[derive(Clone)]
pub struct Machine<'s> {
    pub story: &'s Story<'s>,
    pub(super) start_script: usize,
    /// The step that is running, and the one that runs after it.
    pub(super) current: usize,
    pub(super) next: Option<usize>,
    /// The last step to run that stands in the text, unlike the return at the end of each event.
    pub(super) last_written: usize,
    pub(super) frames: Vec<Frame>,
    pub(super) locals: BTreeMap<Name, Value>,
    pub(super) globals: BTreeMap<Name, Value>,
    pub(super) variables: BTreeMap<Name, Value>,
    /// How much the hero has of each thing. Below 0 for what a run only takes away.
    pub(super) inventory: BTreeMap<Thing, i64>,
    /// The same at the start.
    pub(super) had: BTreeMap<Thing, i64>,
    /// The values that it started with, and that no script has set since.
    pub(super) given: BTreeMap<Name, Value>,
    /// The names of those that a user has given, and that it has not looked at.
    pub(super) unread: BTreeSet<Name>,
    /// The values that only the game knows, as far as it has looked at them.
    pub(super) assumed: BTreeMap<Name, (Value, Domain)>,
    /// Those of them that say whether an instruction has worked, and that were not given.
    pub(super) outcomes: Vec<Name>,
    /// For a monster and the position of an outcome, how many fights have ended so.
    pub(super) fights: BTreeMap<(Name, usize), i64>,
    pub memory: Memory,
    pub(super) stage: Stage,
    pub(super) prompt: Option<Prompt>,
    pub(super) seed: u64,
    pub(super) dice: Dice,
    /// The results that the next draws must have.
    pub(super) rolls: VecDeque<Roll>,
    pub(super) beats: Vec<Beat>,
    pub(super) recorder: Option<Recorder>,
    pub(super) max_steps: usize,
    /// Since the last answer: how often it has waited, and has looked at a value that the game may
    /// change meanwhile.
    pub(super) waits: usize,
    pub(super) polls: usize,
    shown_bytes: usize,
    stopped: Option<End>,
}

/// A call that has not returned.
#[derive(Clone, Hash)]
pub(super) struct Frame {
    pub back_to: usize,
    pub locals: BTreeMap<Name, Value>,
    pub result: Option<Name>,
}

/// What instructions leave behind for later ones.
#[derive(Clone, Default, Hash)]
pub struct Memory {
    pub last_result: i64,
    pub stack: Vec<Value>,
    /// The position of the last fight's outcome.
    pub last_fight: Option<usize>,
    pub after_fight: Option<Name>,
    pub quest_name: String,
    pub quest_goal: Option<Name>,
    pub quest_reward: Option<Name>,
    /// Each open quest's name, goal and reward.
    pub quests: Vec<(String, Name, Option<Name>)>,
}

#[derive(Clone, Default)]
pub(super) struct Stage {
    pub speaker: Speaker,
    pub music: Option<String>,
    pub actors: BTreeMap<i64, Speaker>,
    pub selected: Option<i64>,
    /// The player has gone back to the map.
    pub is_left: bool,
}

impl<'s> Machine<'s> {
    /// Fails, with words for the user, if `start` or a gift names nothing.
    pub fn new(story: &'s Story<'s>, start: &str, setup: &Setup) -> Result<Self, String> {
        let first = story.find(start).ok_or_else(|| {
            let meant = Suggester::new(story.starts()).nearest(start);
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            let noun = story.schema.noun(&story.settings.table);
            format!("the mod has no {noun} `{}`{hint}", shown(start))
        })?;

        let state = HeroState::of(setup, story)?;
        let rolls = Vec::from_iter(setup.rolls.iter().map(|&result| Roll { step: None, result }));
        let mut machine = Self::at_step(story, first, &state, setup.seed, &rolls, None);
        machine.unread = state.values.keys().cloned().collect();
        // The globals have been worked out by now.
        machine.unread.retain(|name| !machine.assumed.contains_key(name));

        for (kind, id) in state.things.keys() {
            if story.lacks(kind, id) {
                let thing = story.describe(kind, id);
                machine.remark(format!("the hero has {}, which the mod lacks", shown(&thing)));
            }
        }
        Ok(machine)
    }

    pub(super) fn at_step(
        story: &'s Story<'s>,
        first: usize,
        state: &HeroState,
        seed: u64,
        rolls: &[Roll],
        recorder: Option<Recorder>,
    ) -> Self {
        let mut things = state.things.clone();
        for (name, value) in &state.values {
            if let Some(thing) = story.runtime.thing_implied_by(name, value) {
                things.entry(thing).or_insert(1);
            }
        }

        let mut machine = Self {
            story,
            start_script: story.steps.owner(first),
            current: first,
            next: Some(first),
            last_written: first,
            frames: Vec::new(),
            locals: BTreeMap::new(),
            globals: BTreeMap::new(),
            variables: state.values.clone(),
            inventory: things.clone(),
            had: things,
            given: state.values.clone(),
            unread: BTreeSet::new(),
            assumed: BTreeMap::new(),
            outcomes: Vec::new(),
            fights: BTreeMap::new(),
            memory: Memory::default(),
            stage: Stage::default(),
            prompt: None,
            seed,
            dice: Dice(seed),
            rolls: rolls.iter().copied().collect(),
            beats: Vec::new(),
            recorder,
            max_steps: MAX_STEPS,
            waits: 0,
            polls: 0,
            shown_bytes: 0,
            stopped: None,
        };
        for (position, script) in story.steps.scripts.iter().enumerate() {
            if script.start == Start::OnLoad && machine.stopped.is_none() {
                machine.step(story.steps.first(position));
            }
        }

        if machine.stopped.is_none() {
            (machine.current, machine.next) = (first, Some(first));
        }
        machine
    }

    /// Runs up to the next prompt, or to the end.
    pub fn run(&mut self) -> (Vec<Beat>, End) {
        self.run_for(usize::MAX)
    }

    /// The same, but it pauses once it has shown so many beats.
    pub fn run_for(&mut self, beats: usize) -> (Vec<Beat>, End) {
        (self.shown_bytes, self.waits, self.polls) = (0, 0, 0);
        let mut watch = LoopWatch::default();
        while self.stopped.is_none() && self.prompt.is_none() && self.beats.len() < beats {
            let Some(step) = self.next else {
                self.offer_to_go_on();
                break;
            };

            if let Some(verdict) = watch.check(self, step) {
                self.leave_loop(verdict);
            } else if self.shown_bytes > MAX_SHOWN {
                let limit = MAX_SHOWN >> 20;
                self.stop(Stop::Limit(format!("stopped at the limit of {limit} MB of text")));
            } else {
                self.step(step);
            }
        }

        let is_waiting = self.prompt.as_ref().is_some_and(|prompt| !prompt.is_optional);
        let end = self.stopped.unwrap_or(if is_waiting { End::Waiting } else { End::Ended });
        (std::mem::take(&mut self.beats), end)
    }

    fn leave_loop(&mut self, verdict: LoopVerdict) {
        let (jump, text) = match verdict {
            LoopVerdict::Endless(jump) => (jump, "this loop never ends".into()),
            LoopVerdict::OverLimit(jump) => {
                (jump, format!("this loop is still running after the limit of {MAX_STEPS} steps"))
            }
            LoopVerdict::Idle => {
                self.remark("this goes on until the player or the game changes something");
                self.next = None;
                return;
            }
        };
        (self.current, self.last_written) = (jump, jump);
        self.stop(Stop::Limit(text));
    }

    fn step(&mut self, step: usize) {
        (self.current, self.next) = (step, Some(step + 1));
        if self.story.steps.all[step].is_written {
            self.last_written = step;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.steps.push(step as u32);
            recorder.rolls_before_step = recorder.rolls.len();
        }
        if let Err(stop) = self.execute_step(step) {
            self.stop(stop);
        }
    }

    pub(super) fn stop(&mut self, stop: Stop) {
        let (kind, end, text) = match stop {
            Stop::Fault(text) => (BeatKind::Fault, End::Fault, text),
            Stop::Limit(text) => (BeatKind::Limit, End::Limit, text),
        };
        self.show(kind, text);
        (self.stopped, self.prompt) = (Some(end), None);
    }

    /// What it waits for. One that is optional offers to go on after the end.
    pub fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref()
    }

    /// What is seen while nobody speaks.
    pub fn scenery(&self) -> &Speaker {
        &self.stage.speaker
    }

    /// The id or the path of the song that is playing.
    pub fn music(&self) -> Option<&str> {
        self.stage.music.as_deref()
    }

    /// The script variables, or the cookies.
    pub fn variables(&self) -> &BTreeMap<Name, Value> {
        &self.variables
    }

    /// What the hero has, in words, with how much of it.
    pub fn possessions(&self) -> BTreeMap<String, i64> {
        let held = self.inventory.iter().filter(|(_, amount)| **amount != 0);
        held.map(|((kind, id), amount)| (self.story.describe(kind, id), *amount)).collect()
    }

    /// The place of the step that ran last.
    pub fn at(&self) -> Span {
        self.story.steps.all[self.current].at
    }

    pub fn script_id(&self) -> &'s str {
        &self.story.steps.scripts[self.story.steps.owner(self.current)].id
    }

    /// That of the script in which the run began.
    pub fn first_script_id(&self) -> &'s str {
        &self.story.steps.scripts[self.start_script].id
    }

    /// Those who are in the scene, by their numbers.
    pub fn actors(&self) -> &BTreeMap<i64, Speaker> {
        &self.stage.actors
    }

    /// How many fights with `monster`, or with any, have had the outcome at this position.
    pub fn fights(&self, monster: Option<&str>, outcome: usize) -> i64 {
        let counts = |(id, ended): &(Name, usize)| {
            *ended == outcome && monster.is_none_or(|monster| monster == id)
        };
        self.fights.iter().filter(|(fight, _)| counts(fight)).map(|(_, count)| count).sum()
    }

    /// How much of a thing it started with.
    pub fn had(&self, kind: &'static str, id: &str) -> i64 {
        self.had.get(&(kind, id.into())).copied().unwrap_or(0)
    }

    /// The values that it started with, and that no script has set since.
    pub fn given(&self) -> &BTreeMap<Name, Value> {
        &self.given
    }

    pub fn show(&mut self, kind: BeatKind, text: String) {
        self.shown_bytes += text.len();
        let is_problem = matches!(kind, BeatKind::Fault | BeatKind::Limit);
        self.beats.push(Beat { kind, text, at: self.at(), is_problem, speaker: None });
    }

    /// The game carries on, though the author hardly meant this.
    pub(super) fn remark(&mut self, text: impl Into<String>) {
        self.show(BeatKind::Remark, text.into());
    }

    /// The same, where a playtest is to report it if `is_problem`: no check could have told this.
    pub fn remark_on_problem(&mut self, text: String, is_problem: bool) {
        let kind = BeatKind::Remark;
        self.beats.push(Beat { kind, text, at: self.at(), is_problem, speaker: None });
    }

    /// Whether the running step works out a name, and does not just spell it.
    pub(super) fn is_computed(&self, name: &Expr) -> bool {
        let is_spelt = |it: &&Expr| {
            matches!(it.kind, ExprKind::Text(_) | ExprKind::Int(_))
                || it.operands().is_empty() && matches!(it.kind, ExprKind::Call(..))
        };
        self.story.steps.all[self.current].template.is_some()
            || !alternatives(name).iter().all(is_spelt)
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.get(name)
    }

    pub(crate) fn set_variable(&mut self, name: Name, value: Value) -> Result<(), Stop> {
        self.given.remove(&name);
        self.variables.insert(name, value);
        if self.variables.len() > MAX_VARIABLES {
            return Err(Stop::Limit(format!("stopped at the limit of {MAX_VARIABLES} variables")));
        }
        Ok(())
    }

    pub fn has(&self, kind: &'static str, id: &str) -> i64 {
        self.inventory.get(&(kind, id.into())).copied().unwrap_or(0)
    }

    /// The same for two machines at one place, with the same state but for chance.
    pub(super) fn fingerprint(&self) -> u64 {
        let place = (self.current, &self.frames);
        hash((place, &self.locals, &self.variables, &self.inventory, &self.memory))
    }
}
