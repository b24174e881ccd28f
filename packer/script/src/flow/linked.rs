//! The graph of all scripts' steps.
//!
//! Its nodes are the steps, then one for each script that means "the player is in it", and then
//! the [`Junction`]s.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Name, Span};

use super::Expr;
use crate::graph::Graph;

pub(super) struct Linked<'p> {
    pub graph: Graph,
    pub entries: Vec<usize>,
    pub junctions: Vec<Junction<'p>>,
    pub step_count: usize,
    pub script_count: usize,
    pub unresolved: Unresolved<'p>,
    pub crossings: Vec<Crossing>,
}

#[derive(Clone, Copy)]
pub(super) enum FlowNode<'p> {
    Step(usize),
    /// The player is in this script, so the game may jump to its event labels.
    Inside(usize),
    Junction(Junction<'p>),
}

#[derive(Clone, Copy)]
pub(super) enum Junction<'p> {
    Guard(Guard<'p>),
    /// Leads to each place that a computed name may mean.
    Dispatch,
    /// Leads to what a call runs. It is that step's first successor.
    Callee,
    /// Leads to scripts that start at some later time, as a quest's does.
    Later,
    /// What lies outside the mod, or cannot be found.
    Elsewhere,
}

/// A way that is open only if `condition` comes to `wanted`.
#[derive(Clone, Copy)]
pub(super) struct Guard<'p> {
    pub step: usize,
    pub condition: &'p Expr,
    pub wanted: bool,
    /// What the last comparison compared, if the condition asks and that is certain.
    pub last: Option<&'p Expr>,
}

/// What was named and not found.
#[derive(Default)]
pub(super) struct Unresolved<'p> {
    pub scripts: HashSet<Name>,
    /// By script, the steps that jump to a label which it lacks.
    pub labels: HashMap<usize, Vec<usize>>,
    /// A step, its computed label, and the script in which no label can match that.
    pub unmatched: Vec<(usize, &'p Expr, usize)>,
    /// A place where a script's id is worked out in a way that we cannot follow.
    pub computed_script: Option<Span>,
}

/// A way from one script into the middle of another, on which the stage stays as it is.
pub(super) struct Crossing {
    pub from: usize,
    pub to: usize,
    pub returns: bool,
}

impl<'p> Linked<'p> {
    pub(super) fn node(&self, node: usize) -> FlowNode<'p> {
        match node.checked_sub(self.step_count) {
            None => FlowNode::Step(node),
            Some(script) if script < self.script_count => FlowNode::Inside(script),
            Some(rest) => FlowNode::Junction(self.junctions[rest - self.script_count]),
        }
    }

    pub(super) fn inside(&self, script: usize) -> usize {
        self.step_count + script
    }

    pub(super) fn guard(&self, node: usize) -> Option<Guard<'p>> {
        if let FlowNode::Junction(Junction::Guard(guard)) = self.node(node) {
            Some(guard)
        } else {
            None
        }
    }

    /// Each with its node.
    pub(super) fn guards(&self) -> impl Iterator<Item = (usize, Guard<'p>)> {
        let junctions = self.step_count + self.script_count..self.graph.len();
        junctions.filter_map(|node| Some((node, self.guard(node)?)))
    }
}
