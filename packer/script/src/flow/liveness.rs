//! Finds the steps that can run. A test opens a way only once a live step can make it hold, so a
//! flag that is set only behind its own test stays unset.

use super::evaluator::Evaluator;
use super::linked::{FlowNode, Guard, Junction, Linked};
use super::steps::Steps;
use super::symbols::{Assignment, SymbolState, Symbols};
use super::values::{Truth, Values};
use super::{Expr, Op};

pub(super) struct Liveness {
    /// For each node.
    pub live: Vec<bool>,
    /// The guards that a live step leads to, and that stay closed.
    pub closed: Vec<usize>,
    /// For each symbol, what the live steps make of it.
    pub states: Vec<SymbolState>,
}

impl Guard<'_> {
    /// What `test`, a part of its condition, may come to. `values` gives those of a symbol.
    pub(super) fn truth<'v>(
        &self,
        test: &Expr,
        steps: &Steps,
        symbols: &Symbols,
        values: impl Fn(usize) -> &'v Values,
    ) -> Truth {
        let script = steps.owner(self.step);
        let known = |expr: &Expr| symbols.find(expr, script).map(&values);
        Evaluator { known: &known, last: self.last }.truth(test)
    }

    /// The symbols that `test`, a part of its condition, depends on.
    pub(super) fn symbols_in(&self, test: &Expr, steps: &Steps, symbols: &Symbols) -> Vec<usize> {
        let mut found = Vec::new();
        for expr in self.with_compared(test) {
            expr.visit(&mut |part| found.extend(symbols.find(part, steps.owner(self.step))));
        }
        found
    }

    /// `test`, and the comparison whose result it asks for, if any.
    pub(super) fn with_compared<'e>(&'e self, test: &'e Expr) -> impl Iterator<Item = &'e Expr> {
        let is_result = |it: &Expr| matches!(it.kind, super::ExprKind::LastResult);
        let compared = match self.last {
            Some(last) if test.contains(&is_result) => Some(last),
            _ => None,
        };
        std::iter::once(test).chain(compared)
    }
}

impl Liveness {
    pub(super) fn of(
        linked: &Linked,
        steps: &Steps,
        symbols: &Symbols,
        skips_failed_jumps: bool,
    ) -> Self {
        let graph = &linked.graph;
        // Where a return with nothing to return to carries on, these are the ones that may.
        let is_no_call = |node| !matches!(linked.node(node), FlowNode::Junction(Junction::Callee));
        let outside_calls = if skips_failed_jumps {
            graph.reachable(uncalled_starts(linked, steps), is_no_call)
        } else {
            Vec::new()
        };

        let mut states: Vec<_> = symbols.list.iter().map(|it| it.initial.clone()).collect();
        let (mut live, mut is_waiting) = (vec![false; graph.len()], vec![false; graph.len()]);
        let mut waiting = vec![Vec::new(); states.len()];
        let mut pending = linked.entries.clone();
        while let Some(node) = pending.pop() {
            if live[node] {
                continue;
            }
            match linked.node(node) {
                FlowNode::Junction(Junction::Guard(guard)) => {
                    let truth =
                        guard.truth(guard.condition, steps, symbols, |it| &states[it].values);
                    if !truth.may_be(guard.wanted) {
                        if !is_waiting[node] {
                            is_waiting[node] = true;
                            for symbol in guard.symbols_in(guard.condition, steps, symbols) {
                                waiting[symbol].push(node);
                            }
                        }
                        continue;
                    }
                }
                FlowNode::Step(step) => match steps.op(step) {
                    Op::Return(_) if skips_failed_jumps && !outside_calls[step] => {
                        live[node] = true;
                        continue;
                    }
                    Op::Set { .. } | Op::Give { .. } | Op::Call { .. } => {
                        for &Assignment { symbol, ref change, .. } in symbols.assignments_at(step) {
                            let state = &mut states[symbol];
                            if waiting[symbol].is_empty() {
                                state.apply(change);
                                continue;
                            }

                            let before = state.clone();
                            state.apply(change);
                            if before != *state {
                                waiting[symbol].retain(|&guard| !live[guard]);
                                pending.extend(&waiting[symbol]);
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
            live[node] = true;
            pending.extend(graph.successors(node));
        }
        let closed = (0..graph.len()).filter(|&node| is_waiting[node] && !live[node]).collect();
        Self { live, closed, states }
    }
}

/// Where the game starts running with nothing to return to.
fn uncalled_starts(linked: &Linked, steps: &Steps) -> impl Iterator<Item = usize> {
    (0..steps.scripts.len()).flat_map(|script| [steps.first(script), linked.inside(script)])
}
