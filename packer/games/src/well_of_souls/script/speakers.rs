//! The texts of one scene, each with its speaker.

use foldhash::HashMap;
use modpacker_core::Text;
use modpacker_format::Value;

use super::statement::{Command, Statement};

#[derive(Default)]
pub(super) struct SceneTexts {
    /// Each with its speaker, if it is speech.
    texts: Vec<(Text, Option<Value>)>,
    /// The name of each actor. `None` where the scene gives it several.
    actors: HashMap<i64, Option<String>>,
}

impl SceneTexts {
    /// `texts` are those of the line that makes the `statement`.
    pub(super) fn add(&mut self, statement: &Statement, texts: &[Text]) {
        for text in texts {
            let (mut text, mut speaker) = (text.clone(), None);
            match statement {
                Statement::Speech { speaker: who, .. } => speaker = Some(who.clone()),
                Statement::Command(command) => self.of_command(command, &mut text),
                _ => {}
            }
            self.texts.push((text, speaker));
        }
    }

    fn of_command(&mut self, command: &Command, text: &mut Text) {
        match (command.name, command.arguments.int("id")) {
            ("TOKEN", Some(number)) => {
                (text.table, text.id) = ("tokens", number.to_string().into())
            }
            ("ACTOR", _) => {
                text.field = "actor".into();
                let Some(number) = command.new_actor() else { return };
                let name = self.actors.entry(number).or_insert_with(|| Some(text.source.clone()));
                name.take_if(|name| *name != text.source);
            }
            _ => {}
        }
    }

    pub(super) fn finish(self, scene: &str) -> Vec<Text> {
        let name = |speaker: &Value| match (speaker.as_int(), speaker.as_str()) {
            (Some(actor), _) => match self.actors.get(&actor) {
                Some(Some(name)) => name.clone(),
                _ => format!("actor {actor}"),
            },
            (_, Some("selected")) => "the selected actor".into(),
            (_, who) => format!("the {}", who.unwrap_or_default()),
        };

        let finish = |(mut text, speaker): (Text, Option<Value>)| {
            if let Some(speaker) = speaker {
                text = text.about(format!("Speaker: {}", name(&speaker)));
            }
            if text.table.is_empty() { text.of_record("scenes", scene) } else { text }
        };
        self.texts.into_iter().map(finish).collect()
    }
}
