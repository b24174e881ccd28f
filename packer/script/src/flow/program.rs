//! What every game's scripts are lowered to: lists of steps, with jumps between them.

use std::sync::Arc;

use modpacker_core::schema::{Form, Role};
use modpacker_core::{Name, Span};

use super::Expr;

/// All the scripts of a mod.
#[derive(Clone, Default)]
pub struct Program {
    /// In the order that the game meets them. Of two with one id, the first is found.
    pub scripts: Vec<Script>,
    /// What the tables, the maps and the dependencies do with the things that scripts use.
    pub outside: Vec<OutsideUse>,
    /// A monster that only scripts send into a fight, and a script that may follow that fight.
    pub after_fights: Vec<(Name, Name)>,
    /// The words on lines that were not understood. Such a line may do anything with them.
    pub unclear: Vec<Name>,
    pub commented_out: Vec<super::CommentedOut>,
}

#[derive(Clone)]
pub struct OutsideUse {
    pub kind: &'static str,
    pub name: Name,
    pub role: Role,
    pub at: Option<Span>,
}

/// An event, a scene, or the line that gives a global its value.
#[derive(Clone)]
pub struct Script {
    pub id: Name,
    pub at: Span,
    /// Never empty, and the last never goes on to the next.
    pub steps: Arc<[Step]>,
    pub start: Start,
    /// Its shape is a guess, because of a fault that was reported or a gap in the guide.
    pub is_uncertain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Something must lead to it.
    WhenLedTo,
    ByItself,
    /// It runs once, before any other, and nothing can lead to it.
    OnLoad,
}

#[derive(Clone)]
pub struct Step {
    pub at: Span,
    /// Shared, since `#include` may paste one line into hundreds of scripts.
    pub op: Arc<Op>,
    /// Where the game fills in variables before it reads a line: the text that it then reads.
    /// `op` is what can be told beforehand.
    pub template: Option<Arc<Expr>>,
    /// Otherwise lowering made it, as the jump over an `else`.
    pub is_written: bool,
}

#[derive(Debug)]
pub enum Op {
    Label(Name, LabelKind),
    Set {
        scope: Scope,
        name: Box<Expr>,
        value: Box<Expr>,
    },
    /// Keeps a value for [`ExprKind::LastResult`](super::ExprKind::LastResult).
    Compare(Box<Expr>),
    /// `operands` are the id, which is empty for gold and the like, and the amount.
    Give {
        kind: &'static str,
        operands: Box<[Expr; 2]>,
        takes: bool,
        may_end: bool,
    },
    /// Any other instruction. Its form's `effect` says what it does with `args`.
    Do {
        name: &'static str,
        form: &'static Form,
        args: Box<[Expr]>,
        may_end: bool,
    },
    /// An instruction without bearing on the logic, in a program that is only checked.
    Skip,
    Jump {
        to: Target,
        args: Box<[Expr]>,
    },
    /// Jumps if `condition` comes to `when`.
    Branch {
        condition: Box<Expr>,
        when: bool,
        to: Target,
    },
    /// Where it `may_be_dismissed`, the next step follows too.
    Choice {
        options: Box<[ChoiceOption]>,
        may_be_dismissed: bool,
    },
    Random(Box<[Target]>),
    Call {
        to: Target,
        args: Box<[Expr]>,
        result: Option<Box<Expr>>,
    },
    Return(Box<[Expr]>),
    /// Stops, whatever has called it.
    End {
        /// The player is no longer in the script, so the game does not jump to its event labels.
        leaves: bool,
    },
    /// Goes on with the script below.
    RunOn,
    /// A line that is not understood. It may end the script.
    Unknown {
        /// It may be a mistyped jump, and is not just an instruction that our lists lack.
        is_garbled: bool,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub enum LabelKind {
    Plain,
    /// The game itself jumps to it, while the player is in its script.
    Event {
        as_typed: Box<str>,
    },
    /// Its name holds a variable, so any jump may lead to it.
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Local,
    Shared,
    /// Set once, on loading.
    Global,
}

#[derive(Debug)]
pub enum Target {
    /// A position in the same script.
    Step(u32),
    Label {
        script: Option<Box<Expr>>,
        label: Box<Expr>,
    },
    Script(Box<Expr>),
}

#[derive(Debug)]
pub struct ChoiceOption {
    pub text: Expr,
    pub condition: Option<Box<Expr>>,
    pub to: Target,
}

impl Step {
    pub fn new(op: Op, at: Span) -> Self {
        Self { at, op: Arc::new(op), template: None, is_written: true }
    }

    pub fn unwritten(op: Op, at: Span) -> Self {
        Self { is_written: false, ..Self::new(op, at) }
    }
}

impl Op {
    pub const GARBLED: Self = Self::Unknown { is_garbled: true };

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let (targets, options): (&[Target], &[ChoiceOption]) = match self {
            Self::Jump { to, .. } | Self::Branch { to, .. } | Self::Call { to, .. } => {
                (std::slice::from_ref(to), &[])
            }
            Self::Random(targets) => (targets, &[]),
            Self::Choice { options, .. } => (&[], options),
            _ => (&[], &[]),
        };
        targets.iter().chain(options.iter().map(|option| &option.to))
    }

    /// Hands `each` the expressions that it works out.
    pub fn expressions<'o>(&'o self, each: &mut impl FnMut(&'o Expr)) {
        match self {
            Self::Set { name, value, .. } => [&**name, value].into_iter().for_each(&mut *each),
            Self::Compare(expr) | Self::Branch { condition: expr, .. } => each(expr),
            Self::Give { operands, .. } => operands.iter().for_each(&mut *each),
            Self::Do { args, .. }
            | Self::Jump { args, .. }
            | Self::Call { args, .. }
            | Self::Return(args) => args.iter().for_each(&mut *each),
            Self::Choice { options, .. } => {
                for option in options {
                    option.condition.as_deref().into_iter().for_each(&mut *each);
                    each(&option.text);
                }
            }
            _ => {}
        }

        for target in self.targets() {
            match target {
                Target::Step(_) => {}
                Target::Script(script) => each(script),
                Target::Label { script, label } => {
                    script.as_deref().into_iter().for_each(&mut *each);
                    each(label);
                }
            }
        }
    }
}
