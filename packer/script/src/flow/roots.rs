//! The kinds of first cause that keep code from running.

use foldhash::HashSet;
use modpacker_core::Suggester;

use super::causes::{Causes, Dead};
use super::linked::FlowNode;
use super::switches::Switch;
use super::{Expr, ExprKind, Flow, Op, Operator};

pub(super) enum RootCause {
    /// Nothing is to be said: it is meant, or it follows from a mistake that has its own finding.
    Excused,
    /// A way that a test of literals closes.
    Literal,
    /// A way that the test at this node closes.
    Test(usize),
    /// A symbol that is set only behind a test of it, and the node of that test.
    OwnTest(usize, usize),
    Script(usize),
    /// A step that nothing leads to.
    Step(usize),
}

impl Flow<'_> {
    /// The dead scripts that an unknown id may have been meant for.
    pub(super) fn mistyped_scripts(&self) -> HashSet<&str> {
        let Flow { steps, linked, liveness, .. } = self;
        if linked.unresolved.scripts.is_empty() {
            return HashSet::default();
        }
        let dead = (0..steps.scripts.len()).filter(|&it| !liveness.live[linked.inside(it)]);
        let dead = Suggester::new(dead.map(|it| steps.scripts[it].id.as_str()));
        linked.unresolved.scripts.iter().filter_map(|id| dead.nearest(id)).collect()
    }

    /// What kind of root `members` are, and which of them all the rest is said to follow from.
    pub(super) fn classify(
        &self,
        causes: &Causes,
        members: &[usize],
        mistyped: &HashSet<&str>,
    ) -> (usize, RootCause) {
        let Flow { steps, linked, liveness, .. } = self;
        let nodes = members.iter().filter_map(|&position| match causes.dead[position] {
            Dead::FlowNode(node) => Some((position, node)),
            Dead::Symbol(_) => None,
        });
        let closed = nodes.clone().find(|(_, node)| liveness.closed.binary_search(node).is_ok());
        if let Some((position, guard)) = closed {
            let symbol = members.iter().find_map(|&position| match causes.dead[position] {
                Dead::Symbol(symbol) if self.is_in_guard(symbol, guard) => Some(symbol),
                _ => None,
            });
            let root = match symbol {
                Some(symbol) => RootCause::OwnTest(symbol, guard),
                None if self.is_of_literals(guard) => RootCause::Literal,
                None => RootCause::Test(guard),
            };
            return (position, root);
        }

        let scripts = nodes.clone().filter_map(|(_, node)| match linked.node(node) {
            FlowNode::Inside(script) => Some(script),
            _ => None,
        });
        let root = match (scripts.clone().next(), nodes.clone().next().map(|it| linked.node(it.1)))
        {
            _ if scripts.clone().any(|it| mistyped.contains(steps.scripts[it].id.as_str())) => {
                RootCause::Excused
            }
            (Some(script), _) => {
                let first = nodes.clone().find(|(_, node)| *node == steps.first(script));
                return (first.map_or(members[0], |it| it.0), RootCause::Script(script));
            }
            (None, Some(FlowNode::Step(step))) => {
                // A line that is not understood may be a label, or a test that guards the exit.
                let nearby = step.saturating_sub(2).max(steps.first(steps.owner(step)))..=step;
                let is_near_unknown = nearby
                    .into_iter()
                    .any(|it| matches!(steps.op(it), Op::Unknown { is_garbled: true }));
                if is_near_unknown || self.may_lack_label(step) {
                    RootCause::Excused
                } else {
                    RootCause::Step(step)
                }
            }
            _ => RootCause::Excused,
        };
        (members[0], root)
    }

    /// Whether the label that some jump lacks may belong at `step`.
    fn may_lack_label(&self, step: usize) -> bool {
        let Some(jumps) = self.linked.unresolved.labels.get(&self.steps.owner(step)) else {
            return false;
        };
        match self.switch_of_block(step) {
            None => true,
            Some(Switch::Exit) => jumps.iter().any(|&jump| self.liveness.live[jump]),
            Some(_) => false,
        }
    }

    fn is_in_guard(&self, symbol: usize, node: usize) -> bool {
        let Flow { steps, symbols, linked, .. } = self;
        let guard = linked.guard(node);
        guard.is_some_and(|it| it.symbols_in(it.condition, steps, symbols).contains(&symbol))
    }

    /// As in `if 0`. What follows `while 1` is not meant to be left out.
    fn is_of_literals(&self, node: usize) -> bool {
        let is_open = |it: &Expr| {
            !matches!(it.kind, ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::Apply(..))
                || it.operator() == Some(Operator::Random)
        };
        self.linked
            .guard(node)
            .is_some_and(|guard| guard.wanted && !guard.condition.contains(&is_open))
    }
}
