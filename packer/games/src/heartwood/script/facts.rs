//! What is kept of an event or a global when its tree is dropped.

use modpacker_core::schema::Role;
use modpacker_core::{Name, Record, Span};
use modpacker_format::Value;

use super::lower::Lowered;
use super::tree::{Expr, ExprKind};

#[derive(Clone)]
pub(super) struct Script {
    /// Its position among the stored records.
    pub record: u32,
    pub attributes: Attributes,
    /// `None` for one that has nothing to do with any other.
    pub facts: Option<Box<Facts>>,
    pub lowered: Lowered,
}

impl Script {
    pub(super) fn with_facts(scripts: &[Self]) -> impl Iterator<Item = (&Self, &Facts)> + Clone {
        scripts.iter().filter_map(|script| Some((script, script.facts.as_deref()?)))
    }
}

/// An attribute counts even if it is mistyped, since that has its own finding.
#[derive(Clone, Copy)]
pub(super) struct Attributes {
    pub starter: bool,
    pub enchantment: bool,
    pub special: bool,
    pub group: bool,
    pub loc: bool,
    pub overrides: bool,
}

impl Attributes {
    /// Whether the game starts the event though nothing in the mod leads to it.
    pub(super) fn is_entry(self) -> bool {
        self.starter
            || self.enchantment
            || self.overrides
            || !self.special && self.group && self.loc
    }

    pub(super) fn of(record: &Record) -> Self {
        Self {
            starter: record.was_written("starter"),
            enchantment: record.was_written("enchantment"),
            special: record.was_written("special"),
            group: record.was_written("group"),
            loc: record.was_written("loc"),
            overrides: record.get("override") == Some(&Value::Bool(true)),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Facts {
    /// The constants that stand where an id is needed.
    pub constant_uses: Vec<ConstantUse>,
    /// The variables that stand there, or where one of some words is needed. Sorted by place.
    pub bare_names: Vec<BareName>,
    /// All its text, if it uses any constant.
    pub text_with_constants: Option<Span>,
    pub labels: Vec<Label>,
    pub jumps: Vec<IdSource>,
    pub assignments: Vec<Assignment>,
    /// What a line that is not understood may set.
    pub may_set: Vec<Name>,
    /// The first read of each variable that is not built in, and that it does not set itself.
    pub reads: Vec<Named>,
    /// The highest `arg_N` that it reads, unless it looks at how many arguments it has.
    pub needs_argument: Option<(usize, Span)>,
    pub calls: Vec<Call>,
    pub quest: Vec<QuestStep>,
    /// The names in the parts that were not understood.
    pub unclear: Vec<Name>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Named {
    pub name: Name,
    pub at: Span,
}

impl Named {
    pub(super) fn new(name: &str, at: Span) -> Self {
        Self { name: name.into(), at }
    }
}

/// One thing that an expression may come to, where an id or a label is needed.
#[derive(Clone, PartialEq)]
pub(super) enum IdSource {
    Id(Named),
    Constant(Named),
    /// With the text that it is known to start with.
    Computed(Named),
}

impl IdSource {
    pub(super) fn all_in(expr: &Expr) -> Vec<Self> {
        let named = |name: &str| Named::new(name, expr.span);
        vec![match &expr.kind {
            ExprKind::Select(_, branches) | ExprKind::Pick(_, branches) => {
                return branches.iter().flat_map(Self::all_in).collect();
            }
            ExprKind::Text(id) => Self::Id(named(id)),
            ExprKind::Constant(name) | ExprKind::Regional(name) => Self::Constant(named(name)),
            ExprKind::Chain(operators, operands) => match (operators[0], &operands[0].kind) {
                ("+", ExprKind::Text(start)) => Self::Computed(named(start)),
                _ => Self::Computed(named("")),
            },
            _ => Self::Computed(named("")),
        }]
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct ConstantUse {
    pub constant: Named,
    pub kinds: &'static [String],
    pub role: Role,
}

#[derive(Clone, PartialEq)]
pub(super) struct BareName {
    pub at: Span,
    pub kinds: &'static [String],
    pub choices: &'static [String],
}

#[derive(Clone, PartialEq)]
pub(super) struct Label {
    pub named: Named,
    /// Its name also stands in an expression of the event.
    pub is_mentioned: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Assignment {
    pub variable: Named,
    pub local: bool,
    /// It reads the variable too, as `addlocal` does, so it cannot be the first to set it.
    pub updates: bool,
}

/// A `goto` or a `call`.
#[derive(Clone, PartialEq)]
pub(super) struct Call {
    pub targets: Vec<IdSource>,
    pub returns: bool,
    /// `None` if their number is hidden.
    pub arguments: Option<usize>,
    pub at: Span,
}

/// One way that a `goto` or a `call` may lead, between positions among the scripts.
pub(super) struct Edge {
    pub from: usize,
    /// `None` if it leads out of the mod, or we cannot tell where.
    pub to: Option<usize>,
    pub returns: bool,
    pub arguments: Option<usize>,
    pub at: Span,
}

/// What bears on a quest, in the order of the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum QuestStep {
    /// A bit for each part that it sets.
    Sets(u64),
    Label,
    Adds(Span),
    /// A setting that no `add_quest` can follow in its event, and the bit of its part, if any.
    Late {
        name: &'static str,
        part: u64,
        at: Span,
    },
}

impl Facts {
    /// Most of its lists have one item or two, and every event of the mod keeps them to the end.
    pub(super) fn shrunk(mut self) -> Box<Self> {
        self.constant_uses.shrink_to_fit();
        self.bare_names.shrink_to_fit();
        self.labels.shrink_to_fit();
        self.jumps.shrink_to_fit();
        self.assignments.shrink_to_fit();
        self.reads.shrink_to_fit();
        self.calls.shrink_to_fit();
        self.quest.shrink_to_fit();
        self.into()
    }
}
