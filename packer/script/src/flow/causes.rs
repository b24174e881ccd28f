//! Traces all that never runs back to its first causes. Each is one finding, however much follows
//! from it.

use foldhash::HashMap;

use super::linked::FlowNode;
use super::{Flow, Op};
use crate::graph::Graph;

/// Something that never happens.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dead {
    FlowNode(usize),
    /// A symbol lacks a value that only dead steps give it.
    Symbol(usize),
}

pub(super) struct Causes {
    /// Nodes, in their order, and then symbols. The other fields hold positions among these.
    pub dead: Vec<Dead>,
    /// From each to what would happen if it did.
    graph: Graph,
    /// Sets that only lead to one another.
    pub roots: Vec<Vec<usize>>,
    is_claimed: Vec<bool>,
    /// What each was found to follow from. A root follows from itself.
    parents: Vec<Option<usize>>,
}

impl Causes {
    pub(super) fn of(flow: &Flow) -> Self {
        let Flow { linked, liveness, symbols, steps, .. } = flow;
        let nodes: Vec<_> = (0..linked.graph.len()).filter(|&node| !liveness.live[node]).collect();
        let mut positions = vec![None; linked.graph.len()];
        for (position, &node) in (0..).zip(&nodes) {
            positions[node] = Some(position);
        }

        let mut dead: Vec<_> = nodes.iter().map(|&node| Dead::FlowNode(node)).collect();
        let mut edges = Vec::new();
        for (from, &node) in (0..).zip(&nodes) {
            let mut ignored = None;
            match linked.node(node) {
                // That a script runs on into the next, or past a return, is no way to lead there.
                FlowNode::Step(step) if matches!(steps.op(step), Op::RunOn | Op::Return(_)) => {
                    ignored = Some(step + 1)
                }
                FlowNode::Inside(script) => {
                    if let Some(to) = positions[steps.first(script)] {
                        edges.push((from, to));
                    }
                }
                _ => {}
            }

            let onward = linked
                .graph
                .successors(node)
                .filter(|&to| Some(to) != ignored || to >= steps.len());
            edges.extend(onward.filter_map(|to| Some((from, positions[to]?))));
        }
        let mut of_symbols = HashMap::default();
        for assignment in &symbols.assignments {
            let symbol = assignment.symbol;
            if let Some(from) = positions[assignment.step]
                && liveness.states[symbol] != symbols.list[symbol].possible
            {
                let to = *of_symbols.entry(symbol).or_insert_with(|| {
                    dead.push(Dead::Symbol(symbol));
                    dead.len() as u32 - 1
                });
                edges.push((from, to));
            }
        }

        for &node in &liveness.closed {
            for symbol in closed_by(node, flow) {
                edges.extend(of_symbols.get(&symbol).copied().zip(positions[node]));
            }
        }
        let graph = Graph::new(dead.len(), &edges);
        let is_claimed = vec![false; dead.len()];
        Self { roots: graph.sources(), is_claimed, parents: vec![None; dead.len()], dead, graph }
    }

    /// `root`, and all that follows from it and from no root that was asked for before.
    pub(super) fn claim(&mut self, root: usize) -> Vec<usize> {
        let claimed = self.graph.reach(root, &mut self.is_claimed);
        self.parents[root] = Some(root);
        for &from in &claimed {
            for to in self.graph.successors(from) {
                self.parents[to].get_or_insert(from);
            }
        }
        claimed
    }

    /// What `position` follows from, and so on up to its root.
    pub(super) fn ancestors(&self, position: usize) -> impl Iterator<Item = Dead> {
        let parent = |&child: &usize| self.parents[child].filter(|&parent| parent != child);
        std::iter::successors(parent(&position), parent).map(|position| self.dead[position])
    }
}

/// The symbols that keep the guard at `node` closed, though dead steps could open it.
fn closed_by(node: usize, flow: &Flow) -> Vec<usize> {
    let Flow { steps, symbols, liveness, .. } = flow;
    let mut found = Vec::new();
    let Some(guard) = flow.linked.guard(node) else { return found };
    let possible = |test| guard.truth(test, steps, symbols, |it| &symbols.list[it].possible.values);
    if possible(guard.condition).may_be(guard.wanted) {
        guard.condition.tests(&mut |test| {
            if possible(test) != guard.truth(test, steps, symbols, |it| &liveness.states[it].values)
            {
                found.extend(guard.symbols_in(test, steps, symbols));
            }
        });
    }
    found
}
