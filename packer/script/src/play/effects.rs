//! What instructions show and hand out, by the `effect` of their forms.

use modpacker_core::schema::{Effect, Form};
use modpacker_core::shown;

use super::beat::Stop;
use super::{BeatKind, Machine, Speaker, Value};
use crate::flow::{Expr, Target};

const MAX_STACK: usize = 1000;
const MAX_QUESTS: usize = 100;

impl Machine<'_> {
    /// Below 0, `amount` takes away. Without an `id`, it is one of gold or the like.
    pub(super) fn give(&mut self, kind: &'static str, id: &str, amount: i64) {
        let (story, had) = (self.story, self.has(kind, id));
        let has = story.within_limits(kind, had.saturating_add(amount));
        self.inventory.insert((kind, id.into()), has);
        if let Some(recorder) = &mut self.recorder {
            recorder.changed.insert((kind, id.into()));
        }

        let thing = story.describe(kind, id);
        let verb = if amount < 0 { "loses" } else { "gains" };
        let text = match amount.unsigned_abs() {
            _ if amount < 0 && has == had => format!("would lose {thing}, and has none"),
            1 if story.schema.tables.contains_key(kind) || story.is_flag(kind) => {
                format!("{verb} {thing}")
            }
            count => format!("{verb} {count} {thing}"),
        };
        self.show(BeatKind::Effect, text);
    }

    pub(super) fn instruction(
        &mut self,
        name: &str,
        form: &Form,
        args: &[Expr],
    ) -> Result<(), Stop> {
        let values = self.arguments(args)?;
        let texts: Vec<_> = values.iter().map(Value::to_string).collect();
        let first = texts.first().cloned();
        let Some(effect) = form.effect else { return Ok(()) };
        match effect {
            Effect::Text => self.say(texts.concat(), self.stage.speaker.clone()),
            Effect::Speech => {
                let speaker = self.speaker(values.first());
                self.say(texts.last().cloned().unwrap_or_default(), speaker);
            }
            Effect::Speaker => self.stage.speaker.name = first,
            Effect::Portrait => self.stage.speaker.portrait = first.filter(|id| id != "None"),
            Effect::Background => self.stage.speaker.background = first,
            Effect::Music => self.stage.music = first,
            Effect::Actor => {
                if let ([Value::Int(actor @ 0..64), ..], [_, name, picture, ..]) =
                    (&values[..], &texts[..])
                {
                    let speaker = Speaker {
                        name: Some(name.clone()),
                        portrait: Some(picture.clone()),
                        frame: Some(texts.get(3).and_then(|pose| pose.parse().ok()).unwrap_or(0)),
                        background: None,
                    };
                    self.stage.actors.insert(*actor, speaker);
                    self.stage.selected = Some(*actor);
                }
            }
            Effect::Select => self.stage.selected = first.and_then(|actor| actor.parse().ok()),
            Effect::Ask => self.ask(),
            Effect::Push if self.memory.stack.len() == MAX_STACK => {
                self.remark(format!("the stack holds {MAX_STACK} values already"))
            }
            Effect::Push => self.memory.stack.extend(values),
            Effect::Fight => {
                if let ([written], [id]) = (args, &texts[..])
                    && self.is_computed(written)
                    && self.story.lacks("monsters", id)
                {
                    let remark = format!("the mod has no monster `{}`", shown(id));
                    self.remark_on_problem(remark, true);
                }
                self.offer_fight(texts)
            }
            Effect::AfterFight => self.memory.after_fight = first.map(Into::into),
            Effect::QuestName => self.memory.quest_name = texts.concat(),
            Effect::QuestGoal => self.memory.quest_goal = first.map(Into::into),
            Effect::QuestReward => self.memory.quest_reward = first.map(Into::into),
            Effect::Quest => self.add_quest(),
            Effect::Place => self.place(name, &texts)?,
            Effect::Other => {
                let line = format!("{name} {}", texts.join(", "));
                self.show(BeatKind::Effect, line.trim_end().into());
            }
            // Lowering has made other steps of these.
            Effect::Set | Effect::Compare | Effect::Has => {}
        }
        Ok(())
    }

    /// `args` are the script, and the label to jump to if the map has no room for it.
    fn place(&mut self, instruction: &str, args: &[String]) -> Result<(), Stop> {
        let Some(script) = args.first() else { return Ok(()) };
        if let Some(label) = args.get(1)
            && !self.assume_success(instruction, script)
        {
            let text = format!("{instruction} {script} fails: the tile cannot take it");
            self.show(BeatKind::Effect, text);
            let label = Expr::text(label, self.at()).into();
            return self.jump(&Target::Label { script: None, label }, Vec::new());
        }

        self.show(BeatKind::Effect, format!("{instruction} {script}"));
        if let Some(recorder) = &mut self.recorder {
            recorder.placed.push(script.into());
        }
        Ok(())
    }

    fn say(&mut self, text: String, speaker: Speaker) {
        self.show(BeatKind::Text, text);
        if let Some(beat) = self.beats.last_mut() {
            beat.speaker = Some(speaker);
        }
    }

    /// `who` is an actor's number, `selected`, `host` or `narrator`.
    fn speaker(&self, who: Option<&Value>) -> Speaker {
        let actor = match who {
            Some(Value::Int(actor)) => Some(*actor),
            Some(Value::Text(word)) if &**word == "selected" => self.stage.selected,
            _ => None,
        };
        let unseen = |name| Speaker { name, ..Speaker::default() };
        let speaker = match actor.map(|actor| (actor, self.stage.actors.get(&actor))) {
            Some((_, Some(speaker))) => speaker.clone(),
            Some((number, None)) => unseen(Some(format!("Actor {number}"))),
            None if who.is_some_and(|who| who.to_string() == "host") => unseen(Some("You".into())),
            None => unseen(None),
        };
        Speaker { background: self.stage.speaker.background.clone(), ..speaker }
    }

    fn add_quest(&mut self) {
        let memory = &mut self.memory;
        let name = memory.quest_name.clone();
        let Some(goal) = memory.quest_goal.clone() else {
            return self.remark("this quest has no goal");
        };
        if memory.quests.len() < MAX_QUESTS {
            memory.quests.push((name.clone(), goal, memory.quest_reward.clone()));
        }
        self.show(BeatKind::Effect, format!("new quest: {name}"));
    }
}
