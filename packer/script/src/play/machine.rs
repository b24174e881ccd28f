//! The state of one run.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use modpacker_core::{Name, Span, Suggester, shown};

use super::beat::Stop;
use super::dice::Dice;
use super::steering::{Depends, Steering};
use super::{Beat, BeatKind, End, Prompt, Speaker, Story, Value};
use crate::flow::{Expr, ExprKind, Op, Start, alternatives};

/// Between two answers.
const MAX_STEPS: usize = 100_000;
/// A script that has waited this often without a prompt is idling on purpose.
const MAX_WAITS: usize = 200;
const MAX_VARIABLES: usize = 10_000;
/// Of text that is shown between two answers.
const MAX_SHOWN: usize = 16 << 20;

/// What a run starts with.
#[derive(Clone, Default)]
pub struct Setup {
    pub seed: u64,
    /// Variables, and what only the game knows, by name.
    pub values: Vec<(String, String)>,
    /// What the hero has, as the game's scripts write it.
    pub gifts: Vec<String>,
}

#[derive(Clone)]
pub struct Machine<'s> {
    pub story: &'s Story<'s>,
    /// The step that is running, and the one that runs after it.
    pub(super) current: usize,
    pub(super) next: Option<usize>,
    /// The last step to run that stands in the text, unlike the return at the end of each event.
    pub(super) last_written: usize,
    pub(super) frames: Vec<Frame>,
    pub(super) locals: BTreeMap<Name, Value>,
    pub(super) globals: BTreeMap<Name, Value>,
    pub(super) variables: BTreeMap<Name, Value>,
    /// How much the hero has of each kind and id. Below 0 for what a run only takes away.
    pub(super) inventory: BTreeMap<(&'static str, Name), i64>,
    /// What was made up for the values that only the game knows. Each stays the same.
    pub(super) assumed: BTreeMap<Name, Value>,
    pub memory: Memory,
    pub(super) stage: Stage,
    pub(super) prompt: Option<Prompt>,
    pub(super) dice: Dice,
    pub(super) beats: Vec<Beat>,
    pub(super) steering: Option<Steering>,
    pub(super) max_steps: usize,
    /// How often it has waited, or has looked in a long loop at a value that the game may change.
    pub(super) waits: usize,
    pub(super) is_running_long: bool,
    seed: u64,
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
}

impl<'s> Machine<'s> {
    /// Fails, with words for the user, if `start` or a gift names nothing.
    pub fn new(story: &'s Story<'s>, start: &str, setup: &Setup) -> Result<Self, String> {
        Self::steered(story, start, setup, None)
    }

    pub(super) fn steered(
        story: &'s Story<'s>,
        start: &str,
        setup: &Setup,
        steering: Option<Steering>,
    ) -> Result<Self, String> {
        let first = story.find(start).ok_or_else(|| {
            let meant = Suggester::new(story.starts()).nearest(start);
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            format!(
                "the mod has no {} `{}`{hint}",
                story.schema.noun(&story.settings.table),
                shown(start)
            )
        })?;
        let values =
            setup.values.iter().map(|(name, value)| (story.normalize(name), Value::typed(value)));
        let mut machine = Self {
            story,
            current: first,
            next: Some(first),
            last_written: first,
            frames: Vec::new(),
            locals: BTreeMap::new(),
            globals: BTreeMap::new(),
            variables: values.collect(),
            inventory: BTreeMap::new(),
            assumed: BTreeMap::new(),
            memory: Memory::default(),
            stage: Stage::default(),
            prompt: None,
            dice: Dice(setup.seed),
            beats: Vec::new(),
            steering: None,
            max_steps: MAX_STEPS,
            waits: 0,
            is_running_long: false,
            seed: setup.seed,
            shown_bytes: 0,
            stopped: None,
        };
        for gift in &setup.gifts {
            machine.start_with(gift)?;
        }
        machine.steering = steering;
        for (position, script) in story.steps.scripts.iter().enumerate() {
            if script.start == Start::OnLoad && machine.stopped.is_none() {
                machine.step(story.steps.first(position));
            }
        }
        machine.next = Some(first);
        Ok(machine)
    }

    fn start_with(&mut self, gift: &str) -> Result<(), String> {
        let story = self.story;
        let Some(step) = story.runtime.read_gift(gift) else {
            *self.inventory.entry((&story.settings.items, gift.into())).or_default() += 1;
            return Ok(());
        };
        match &*step.op {
            op @ Op::Give { operands, .. }
                if operands[0].as_text().is_some() && self.execute(op).is_ok() =>
            {
                self.beats.clear();
                Ok(())
            }
            _ => Err(format!(
                "`{}` is not something that can be given: write a letter and a number, such as `T9`",
                shown(gift)
            )),
        }
    }

    /// Runs up to the next prompt, or to the end.
    pub fn run(&mut self) -> (Vec<Beat>, End) {
        self.run_for(usize::MAX)
    }

    /// The same, but it pauses once it has shown so many beats.
    pub fn run_for(&mut self, beats: usize) -> (Vec<Beat>, End) {
        (self.shown_bytes, self.waits) = (0, 0);
        let mut count = 0;
        while self.stopped.is_none() && self.prompt.is_none() && self.beats.len() < beats {
            let Some(step) = self.next else {
                self.offer_to_go_on();
                break;
            };
            count += 1;
            self.is_running_long =
                count > self.max_steps / 2 && self.story.runtime.runs_beside_scripts();
            if self.waits > MAX_WAITS {
                self.show(
                    BeatKind::Remark,
                    "this goes on until the player or the game changes something".into(),
                );
                self.next = None;
            } else if count > self.max_steps {
                self.stop(Stop::Limit(format!(
                    "stopped at the limit of {MAX_STEPS} steps without an answer"
                )));
            } else if self.shown_bytes > MAX_SHOWN {
                self.stop(Stop::Limit(format!(
                    "stopped at the limit of {} MB of text",
                    MAX_SHOWN >> 20
                )));
            } else {
                self.step(step);
            }
        }
        let is_waiting = self.prompt.as_ref().is_some_and(|prompt| !prompt.is_optional);
        let end = self.stopped.unwrap_or(if is_waiting { End::Waiting } else { End::Ended });
        (std::mem::take(&mut self.beats), end)
    }

    fn step(&mut self, step: usize) {
        (self.current, self.next) = (step, Some(step + 1));
        if self.story.steps.all[step].is_written {
            self.last_written = step;
        }
        if let Some(steering) = &mut self.steering {
            steering.steps.push(step as u32);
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

    pub fn show(&mut self, kind: BeatKind, text: String) {
        self.shown_bytes += text.len();
        let is_trouble = matches!(kind, BeatKind::Fault | BeatKind::Limit);
        self.beats.push(Beat { kind, text, at: self.at(), is_trouble, speaker: None });
    }

    /// `is_trouble` where a check could not have told this.
    pub fn remark(&mut self, text: String, is_trouble: bool) {
        self.beats.push(Beat {
            kind: BeatKind::Remark,
            text,
            at: self.at(),
            is_trouble,
            speaker: None,
        });
    }

    /// Whether the running step works out a name, and does not just spell it.
    pub(super) fn is_computed(&self, name: &Expr) -> bool {
        let is_spelt = |it: &&Expr| {
            it.as_text().is_some()
                || it.operands().is_empty() && matches!(it.kind, ExprKind::Call(..))
        };
        self.story.steps.all[self.current].template.is_some()
            || !alternatives(name).iter().all(is_spelt)
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.get(name)
    }

    pub fn set_variable(&mut self, name: Name, value: Value) -> Result<(), Stop> {
        self.note_change(&name);
        self.variables.insert(name, value);
        if self.variables.len() > MAX_VARIABLES {
            return Err(Stop::Limit(format!("stopped at the limit of {MAX_VARIABLES} variables")));
        }
        Ok(())
    }

    pub fn has(&self, kind: &'static str, id: &str) -> i64 {
        self.inventory.get(&(kind, id.into())).copied().unwrap_or(0)
    }

    /// What only the game knows: as it was given, or else drawn once from the numbers below `limit`.
    /// `decisive` are the values that a playtest should try here, if the line itself does not show them.
    pub fn assume(&mut self, name: &str, limit: usize, decisive: Option<[i64; 2]>) -> Value {
        let key = self.story.normalize(name);
        self.note_fork(|| Depends::Variable(key.clone(), decisive));
        if let Some(known) = self.variables.get(&key).or(self.assumed.get(&key)) {
            return known.clone();
        }
        // By its name, so that giving one such value does not change the others.
        let seed = key
            .bytes()
            .fold(self.seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        let value = Value::Int(Dice(seed).below(limit) as i64);
        self.show(
            BeatKind::Assumed,
            format!("only the game knows `{}`, so {value} was picked at random", shown(name)),
        );
        if self.assumed.len() < MAX_VARIABLES {
            self.assumed.insert(key, value.clone());
        }
        value
    }

    /// The same for two machines that wait at one place, with the same state but for chance.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        (self.current, &self.frames, &self.locals, &self.variables, &self.inventory, &self.memory)
            .hash(&mut hasher);
        hasher.finish()
    }
}
