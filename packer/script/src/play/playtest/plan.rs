//! All that decides how a run goes, and the `modpacker play` command that says the same.

use modpacker_core::Name;
use modpacker_core::shell_word;

use crate::flow::{LabelKind, Op, Script, Start};
use crate::play::dice::Roll;
use crate::play::recorder::Recorder;
use crate::play::setup::HeroState;
use crate::play::{Machine, Story};

#[derive(Clone, Hash)]
pub(super) struct Plan {
    /// The first step of a script, or an event label.
    pub start: usize,
    pub state: HeroState,
    pub answers: Vec<Name>,
    pub rolls: Vec<Roll>,
}

impl Plan {
    pub(super) fn at(start: usize) -> Self {
        Self { start, state: HeroState::default(), answers: Vec::new(), rolls: Vec::new() }
    }

    /// The same, up to so many answers and draws.
    pub(super) fn cut(&self, answers: usize, rolls: usize) -> Self {
        Self {
            start: self.start,
            state: self.state.clone(),
            answers: self.answers.iter().take(answers).cloned().collect(),
            rolls: self.rolls.iter().take(rolls).copied().collect(),
        }
    }

    pub(super) fn script<'s>(&self, story: &Story<'s>) -> &'s Script {
        &story.steps.scripts[story.steps.owner(self.start)]
    }

    /// The event label that it starts at, as that is typed.
    pub(super) fn label<'s>(&self, story: &Story<'s>) -> Option<&'s str> {
        match story.steps.op(self.start) {
            Op::Label(_, LabelKind::Event { as_typed }) => Some(as_typed),
            _ => None,
        }
    }

    /// How much it takes for granted. To start at a label, or at the goal of a quest, is to skip
    /// the lines that lead there.
    pub(super) fn head_start(&self, story: &Story) -> usize {
        let skips_lines = self.label(story).is_some() || !self.is_at_entry(story);
        self.state.values.len() + self.state.things.len() + usize::from(skips_lines)
    }

    /// Whether a player can come to its start again and again.
    pub(super) fn is_repeatable(&self, story: &Story) -> bool {
        let is_in_script = self.label(story).is_some();
        (self.is_at_entry(story) || is_in_script)
            && !story.runtime.opens_game(story, &self.script(story).id)
    }

    fn is_at_entry(&self, story: &Story) -> bool {
        let script = self.script(story);
        script.start == Start::ByItself || story.is_led_to_by_tables(&script.id)
    }

    /// The less, the better it shows a fault.
    pub(super) fn cost(&self, story: &Story) -> (usize, usize) {
        (self.head_start(story), self.answers.len())
    }

    pub(super) fn machine<'s>(
        &self,
        story: &'s Story<'s>,
        seed: u64,
        states_from: Option<usize>,
    ) -> Machine<'s> {
        let recorder = Recorder::new(self.head_start(story) > 0, states_from);
        Machine::at_step(story, self.start, &self.state, seed, &self.rolls, Some(recorder))
    }

    pub(super) fn command(&self, story: &Story, seed: u64) -> String {
        let id = &self.script(story).id;
        let start = match self.label(story) {
            Some(label) => format!("{id}@{label}"),
            None => id.to_string(),
        };

        let mut words = vec!["modpacker play".into(), shell_word(&start)];
        if !self.answers.is_empty() {
            words.push(format!("--choose {}", shell_word(&self.answers.join(","))));
        }
        if !self.rolls.is_empty() {
            let rolls = Vec::from_iter(self.rolls.iter().map(|roll| roll.result.to_string()));
            words.push(format!("--rolls {}", rolls.join(",")));
        }
        if seed != 0 {
            words.push(format!("--seed {seed}"));
        }

        for (name, value) in &self.state.values {
            let name = story.spelling(name).unwrap_or(name);
            words.push(format!("--set {}", shell_word(&format!("{name}={}", value.as_given()))));
        }
        for ((kind, id), amount) in &self.state.things {
            let thing = match amount {
                _ if id.is_empty() => amount.to_string(),
                1 => id.to_string(),
                _ => format!("{id}.{amount}"),
            };
            if let Some(gift) = story.runtime.write_gift(kind, &thing) {
                words.push(format!("--give {}", shell_word(&gift)));
            }
        }
        words.join(" ")
    }
}
