//! What the lines above have set up in a scene: its actors, and its button.

use foldhash::HashMap;
use modpacker_core::Span;

use super::statement::Command;
use crate::well_of_souls::art::{self, Cut};
use crate::well_of_souls::reader::Reader;
use crate::well_of_souls::rules::GAME_AND_OFFER;
use crate::well_of_souls::syntax::ValueNode;

#[derive(Default)]
pub(super) struct Stage {
    /// Which strip each actor has, and who is selected.
    skins: HashMap<i64, String>,
    selected: Option<i64>,
    /// The `GAME` or `OFFER` that has run if execution comes here from above, with its name.
    button: Option<(&'static str, Span)>,
}

impl Stage {
    /// Any line may jump to a label.
    pub(super) fn forget_actors(&mut self) {
        self.skins.clear();
        self.selected = None;
    }

    pub(super) fn run(&mut self, command: &Command, reader: &mut Reader) {
        let arguments = &command.arguments;
        match command.name {
            "ACTOR" => {
                let skin = arguments.get("skin").and_then(ValueNode::text).unwrap_or_default();
                self.selected = command.new_actor();
                if let Some(actor) = self.selected {
                    self.skins.insert(actor, skin.into());
                }
            }
            "SELECT" => self.selected = arguments.int("actor"),
            // The lines that are called may select anyone.
            "CALL" => self.selected = None,
            "POSE" => {
                let Some(skin) = self.selected.and_then(|actor| self.skins.get(&actor)) else {
                    return;
                };
                for frame in arguments.get("frames").into_iter().flat_map(ValueNode::items) {
                    if let Some(number) = frame.int() {
                        art::cell(skin, Cut::Strip, number, frame.span, reader);
                    }
                }
            }
            "END" | "RETURN" | "GOTO" | "GOTO EXIT" | "GOTO SCENE" | "GOTO LINK" => {
                self.button = None
            }
            // This closes the game.
            "GAME" if arguments.get("game").is_none_or(|game| game.int() == Some(0)) => {
                self.button.take_if(|(earlier, _)| *earlier == "GAME");
            }
            "GAME" | "OFFER" | "OFFER2" => self.add_button(command, reader),
            _ => {}
        }
    }

    fn add_button(&mut self, &Command { name, at, .. }: &Command, reader: &mut Reader) {
        match self.button.take() {
            Some((earlier, first)) if (earlier == "GAME") != (name == "GAME") => {
                let finding = GAME_AND_OFFER
                    .at(at, format!("a scene cannot have both `{earlier}` and `{name}`"));
                reader.report(
                    finding
                        .related(first, "the other one is here")
                        .help("move one of them to a scene of its own"),
                );
            }
            _ => self.button = Some((name, at)),
        }
    }
}
