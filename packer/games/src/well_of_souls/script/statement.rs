//! One line of the quest script, as it was parsed.

use modpacker_core::{Name, Span};
use modpacker_format::{Fields, Value};
use modpacker_script::flow::Step;

use super::program::HiddenUses;
use crate::well_of_souls::line::ScriptLine;
use crate::well_of_souls::reader::Notes;
use crate::well_of_souls::syntax::{Group, LabelTarget, ValueKind};

pub(super) struct ParsedLine {
    pub statement: Statement,
    pub notes: Notes,
    pub step: Step,
    pub hints: HiddenUses,
    /// Its CBOR in the pack's script; empty if it is no step of one.
    pub stored: Vec<u8>,
}

pub(super) enum Statement {
    /// Without a `number`, nothing can open it.
    Scene {
        number: Option<i64>,
        at: Span,
        header: Group,
    },
    Label {
        name: Name,
        at: Span,
    },
    Speech {
        speaker: Value,
        text: String,
    },
    Command(Command),
    /// A cookie gives the command.
    Computed(String),
    /// The game skips it.
    Unknown,
}

pub(super) struct Command {
    pub name: &'static str,
    pub at: Span,
    pub arguments: Group,
    /// Its arguments have shifted, so that they may mean nothing.
    pub is_doubtful: bool,
}

impl Command {
    /// For `ACTOR`, the number of the one that it puts on the stage.
    pub(super) fn new_actor(&self) -> Option<i64> {
        self.arguments.get("actor")?.part("id")?.int()
    }
}

impl Statement {
    /// As the pack holds it.
    pub(super) fn step(&self) -> Option<Fields> {
        let command = |name: Value| Fields::new().with("command", name);
        match self {
            Self::Scene { .. } | Self::Unknown => None,
            Self::Label { name, .. } => {
                Some(Fields::new().with("label", modpacker_core::fold(name)))
            }
            Self::Speech { speaker, text } => Some(
                command("SAY".into()).with("speaker", speaker.clone()).with("text", text.as_str()),
            ),
            Self::Command(Command { name, arguments, .. }) => {
                Some(arguments.fields().with("command", *name))
            }
            Self::Computed(line) => {
                Some(command(Fields::new().with("dynamic", line.as_str()).into()))
            }
        }
    }
}

impl Command {
    /// Where it may jump to.
    pub(super) fn targets(&self) -> impl Iterator<Item = &LabelTarget> {
        self.arguments.nodes().flat_map(|node| node.items()).filter_map(|node| match &node.kind {
            ValueKind::Target(target) | ValueKind::Choice(_, target) => Some(&**target),
            _ => None,
        })
    }
}

/// A line at one of the places where `#include` puts it.
pub(super) struct Pasted<'a> {
    pub line: ScriptLine<'a>,
    /// How often it was pasted before.
    pub earlier: u32,
}

impl Pasted<'_> {
    /// What is wrong with the line itself is reported only here.
    pub(super) fn is_first(&self) -> bool {
        self.earlier == 0
    }
}
