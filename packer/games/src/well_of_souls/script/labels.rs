//! The labels and the jumps of one scene.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use modpacker_core::{Name, Span, fold};
use modpacker_script::flow::Op;
use modpacker_script::prefixes::Prefixes;

use super::statement::{ParsedLine, Pasted, Statement};
use crate::well_of_souls::dynamic::known_start;
use crate::well_of_souls::syntax::{LabelTarget, ValueKind, ValueNode};

/// The labels that the game itself jumps to: these, and those followed by a number.
const EVENTS: [&str; 5] = [
    "eventhostgive",
    "eventmissionaccepted",
    "eventmissionabandoned",
    "eventmissionrewarded",
    "eventpkattackdone",
];
const NUMBERED_EVENTS: [&str; 5] =
    ["eventactorclick", "eventactorgive", "eventactorattack", "eventactorspell", "eventtimer"];

#[derive(Default)]
pub(super) struct Labels {
    /// The scene's own.
    pub number: Option<i64>,
    /// By name in lower case.
    pub defined: HashMap<Name, Span>,
    /// Labels whose own names hold a cookie.
    pub dynamic: Prefixes,
    pub repeats: Vec<Repeat>,
    /// Words that may reach a jump by way of a cookie.
    pub mentioned: Vec<Name>,
    /// The labels that the scene plainly jumps to, and those that neither it nor the game does.
    pub reached: Vec<Span>,
    pub unreached: Vec<(Name, Span)>,
    /// The jumps that lead to none of `reached`.
    pub jumps: Vec<Jump>,
    /// The labels that the line above does not run into.
    pub behind_exits: Vec<Span>,
    /// The label that no command has followed yet.
    latest: Option<Span>,
    /// The last command ends the scene or jumps away.
    has_left: bool,
}

/// A label with the same name as one above it. If both are the same line, it was included twice.
pub(super) struct Repeat {
    pub name: Name,
    pub at: Span,
    pub first: Span,
    pub earlier_pastes: u32,
}

pub(super) enum To {
    Here,
    Scene(i64),
    /// A cookie gives the scene.
    Anywhere,
}

pub(super) struct Jump {
    pub to: To,
    pub label: Name,
    pub at: Span,
    /// The line's arguments have shifted, so this may be no label at all.
    pub doubtful: bool,
}

impl Labels {
    pub(super) fn add(&mut self, pasted: &Pasted, parsed: &ParsedLine) {
        if pasted.is_first() {
            self.mentioned.extend_from_slice(&parsed.notes.maybe_labels);
        }
        match &parsed.statement {
            Statement::Label { name, at } => return self.define(name, *at, pasted.earlier),
            Statement::Scene { number, .. } => self.number = *number,
            Statement::Command(command) => {
                command.targets().for_each(|target| self.jump(target, command.is_doubtful))
            }
            _ => {}
        }
        if !parsed.stored.is_empty() {
            self.latest = None;
            self.has_left = matches!(
                *parsed.step.op,
                Op::Jump { .. } | Op::Choice { .. } | Op::Return(_) | Op::End { .. }
            );
        }
    }

    fn define(&mut self, name: &Name, at: Span, earlier_pastes: u32) {
        let previous = self.latest.replace(at);
        if self.has_left {
            self.behind_exits.push(at);
        }

        if let Some(start) = known_start(name) {
            return self.dynamic.add(&fold(start));
        }
        match self.defined.entry(fold(name).into()) {
            Entry::Vacant(free) => {
                free.insert(at);
            }
            Entry::Occupied(first) => {
                let first = *first.get();
                // Two spellings of one label, one below the other, mark the same place.
                if first == at || previous != Some(first) {
                    self.repeats.push(Repeat { name: name.clone(), at, first, earlier_pastes });
                }
            }
        }
    }

    fn jump(&mut self, target: &LabelTarget, doubtful: bool) {
        let label = match target.label.as_ref().map(|label| &label.kind) {
            Some(ValueKind::Computed(label)) => fold(label).into(),
            Some(ValueKind::Plain(label)) => label.as_str().unwrap_or_default().into(),
            _ => return,
        };
        let to = match target.scene.as_ref().map(ValueNode::int) {
            None => To::Here,
            Some(Some(number)) if !doubtful || number != 0 => To::Scene(number),
            Some(_) => To::Anywhere,
        };
        self.jumps.push(Jump { to, label, at: target.span, doubtful });
    }

    /// Settles the jumps that need no other scene, which most are. It follows the last line.
    pub(super) fn follow_own_jumps(&mut self) {
        let mut reached = HashSet::default();
        self.jumps.retain(|jump| match (&jump.to, self.defined.get(&jump.label)) {
            (To::Here, Some(&label)) => {
                reached.insert(label);
                false
            }
            _ => true,
        });
        self.jumps.shrink_to_fit();
        let others =
            self.defined.iter().filter(|(name, at)| !reached.contains(*at) && !is_event(name));
        self.unreached = others.map(|(name, at)| (name.clone(), *at)).collect();
        self.behind_exits.retain(|at| !reached.contains(at));
        self.behind_exits.shrink_to_fit();
        self.reached = reached.into_iter().collect();
    }
}

pub(super) fn is_event(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    EVENTS.contains(&name) || stem != name && NUMBERED_EVENTS.contains(&stem)
}
