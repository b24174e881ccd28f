//! Where a run waits for the player: choices, questions, fights, and ways to go on after the end.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use modpacker_core::{Name, Span, fold, plural, shown};

use super::beat::Stop;
use super::{BeatKind, Machine, Value};
use crate::flow::{ChoiceOption, LabelKind, Op};

#[derive(Clone, Hash)]
pub struct Prompt {
    /// None for a question, which takes any text.
    pub options: Vec<PromptOption>,
    /// The run has ended, and the player may take it further.
    pub is_optional: bool,
}

#[derive(Clone)]
pub struct PromptOption {
    pub text: String,
    /// For an event label, what the player does to reach it.
    pub caption: Option<String>,
    /// The condition that keeps it closed.
    pub closed_by: Option<Span>,
    /// It is an event label that the game has no cause to jump to now. A user may try it all the same.
    pub is_unlikely: bool,
    action: Action,
}

#[derive(Clone, Hash)]
enum Action {
    /// `None` for a label that is missing.
    GoTo(Option<usize>),
    EndFight {
        /// Its position among the game's outcomes.
        outcome: usize,
        monsters: Arc<[String]>,
        /// The script that follows it.
        script: Option<Name>,
    },
    /// A position among the open quests.
    FollowQuest(usize),
}

/// Its text is left out, since two options that lead the same way are the same to a search.
impl Hash for PromptOption {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.closed_by.is_some(), self.is_unlikely, &self.action).hash(hasher);
    }
}

fn open(text: impl Into<String>, action: Action) -> PromptOption {
    PromptOption { text: text.into(), caption: None, closed_by: None, is_unlikely: false, action }
}

impl Machine<'_> {
    fn wait(&mut self, kind: BeatKind, text: String, options: Vec<PromptOption>) {
        self.show(kind, text);
        self.prompt = Some(Prompt { options, is_optional: false });
    }

    pub(super) fn offer_choice(&mut self, options: &[ChoiceOption]) -> Result<(), Stop> {
        let mut offered = Vec::new();
        for ChoiceOption { text, condition, to } in options {
            let mut option = open(self.text(text)?, Action::GoTo(self.find(to)?));
            if let Some(condition) = condition
                && !self.evaluate(condition)?.is_true()
            {
                option.closed_by = Some(condition.at);
            }
            offered.push(option);
        }
        if offered.is_empty() {
            self.remark("this choice has no options, so the next line runs");
        } else if offered.iter().all(|option| option.closed_by.is_some()) {
            return Err(Stop::Fault("every option of this choice is closed".into()));
        } else {
            let texts =
                Vec::from_iter(offered.iter().map(|option| option.text.as_str())).join(" / ");
            self.wait(BeatKind::Choice, texts, offered);
        }
        Ok(())
    }

    pub(super) fn ask(&mut self) {
        self.wait(BeatKind::Question, "waits for an answer".into(), Vec::new());
    }

    pub(super) fn offer_fight(&mut self, monsters: Vec<String>) {
        let (story, monsters) = (self.story, Arc::<[String]>::from(monsters));
        let mut after_win = self.memory.after_fight.take();
        let mut outcomes = Vec::new();
        for (outcome, (text, field)) in story.runtime.outcomes().iter().enumerate() {
            let own = monsters.first().and_then(|monster| story.field("monsters", monster, field));
            let script = after_win.take().or_else(|| Some(own?.as_str()?.into()));
            let monsters = monsters.clone();
            outcomes.push(open(*text, Action::EndFight { outcome, monsters, script }));
        }

        let names = Vec::from_iter(monsters.iter().map(|id| story.describe("monsters", id)));
        let text =
            if names.is_empty() { "the monsters of this place".into() } else { names.join(", ") };
        self.wait(BeatKind::Fight, text, outcomes);
    }

    /// After the end, a quest can be followed, and the game may jump to the script's event labels.
    pub(super) fn offer_to_go_on(&mut self) {
        let steps = &self.story.steps;
        let mut options = Vec::new();
        for (position, (name, ..)) in self.memory.quests.iter().enumerate() {
            options.push(open(format!("Follow the quest: {name}"), Action::FollowQuest(position)));
        }
        for step in steps.of_script(steps.owner(self.current)) {
            let Op::Label(name, LabelKind::Event { as_typed }) = steps.op(step) else { continue };
            let is_unlikely = self.stage.is_left || !self.story.runtime.may_jump_to(self, name);
            let option = open(format!("@{as_typed}"), Action::GoTo(Some(step)));
            // A playtest shows no options.
            let caption = match self.recorder {
                Some(_) => None,
                None => self.story.runtime.describe_event(self, name),
            };
            options.push(PromptOption { caption, is_unlikely, ..option });
        }

        if !options.is_empty() {
            self.prompt = Some(Prompt { options, is_optional: true });
        }
    }

    /// Takes an option's number from 1 or its text, or any text for a question. If that fits no open
    /// option, it fails with words for the user, and nothing changes.
    pub fn answer(&mut self, answer: &str) -> Result<(), String> {
        let Some(Prompt { options, .. }) = &self.prompt else {
            return Err("nothing waits for an answer".into());
        };
        let outcome = if options.is_empty() {
            self.show(BeatKind::Answer, answer.into());
            self.prompt = None;
            self.set_variable("lastask".into(), Value::Text(answer.into()))
        } else {
            let option = chosen(options, answer.trim())?.clone();
            if let Some(recorder) = &mut self.recorder {
                recorder.is_impossible |= option.is_unlikely;
            }
            self.show(BeatKind::Answer, option.text);
            self.prompt = None;
            self.act(option.action)
        };
        if let Err(stop) = outcome {
            self.stop(stop);
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), Stop> {
        let steps = &self.story.steps;
        match action {
            Action::GoTo(step) => self.next = step.or(self.next),
            Action::EndFight { outcome, monsters, script } => {
                self.memory.last_fight = Some(outcome);
                for monster in monsters.iter() {
                    *self.fights.entry((monster.into(), outcome)).or_default() += 1;
                }
                if let Some(script) = script.and_then(|id| self.script(&id, false)) {
                    self.enter(steps.first(script), Vec::new(), None)?;
                }
            }
            Action::FollowQuest(position) => {
                let (_, goal, reward) = self.memory.quests.remove(position);
                if let Some(reward) = reward {
                    let text = format!("the quest's reward is drawn from `{reward}`");
                    self.show(BeatKind::Effect, text);
                }
                if let Some(script) = self.script(&goal, false) {
                    self.start(steps.first(script), Vec::new());
                }
            }
        }
        Ok(())
    }
}

fn chosen<'o>(options: &'o [PromptOption], answer: &str) -> Result<&'o PromptOption, String> {
    let by_number =
        answer.parse::<usize>().ok().and_then(|number| options.get(number.checked_sub(1)?));
    let is_named = |it: &&PromptOption| {
        fold(it.text.trim_start_matches('@')) == fold(answer.trim_start_matches('@'))
    };
    match by_number.or_else(|| options.iter().find(is_named)) {
        Some(option) if option.closed_by.is_none() => Ok(option),
        Some(option) => Err(format!("the option `{}` is closed", shown(&option.text))),
        None => Err(format!(
            "`{}` is not one of the {} here",
            shown(answer),
            plural(options.len(), "option")
        )),
    }
}
