//! How running on from each step can end, and the rules that rest on that.

use foldhash::HashSet;
use modpacker_core::schema::{Effect, Severity};
use modpacker_core::{Finding, shown};

use super::evaluator::Evaluator;
use super::linked::{FlowNode, Junction, Linked};
use super::rules::{ENDLESS_LOOP, MISSING_END, NO_EFFECT, NO_RESULT};
use super::steps::Steps;
use super::{Flow, Op, Target};
use crate::graph::Graph;

const RETURNS_NOTHING: u8 = 1;
const RETURNS_VALUE: u8 = 2;
const RETURNS: u8 = RETURNS_NOTHING | RETURNS_VALUE;
/// The script stops, or the player gets a chance to leave.
const STOPS: u8 = 4;
const FIGHTS: u8 = 8;
/// It comes to something that we cannot see into.
const UNKNOWN: u8 = 16;

/// For each node, all that may come of running on from it.
pub(super) struct Endings(Vec<u8>);

impl Endings {
    pub(super) fn of(linked: &Linked, steps: &Steps) -> Self {
        let graph = &linked.graph;
        let (mut bits, ways): (Vec<_>, Vec<_>) =
            (0..graph.len()).map(|node| own_ending(node, linked, steps)).unzip();
        let backwards = graph.reversed();
        // Most edges lead down the script, so that taking the last step first settles nearly all.
        let mut pending: Vec<_> = (0..graph.len()).filter(|&node| bits[node] != 0).collect();
        while let Some(node) = pending.pop() {
            for earlier in backwards.successors(node) {
                let found = match ways[earlier] {
                    Propagation::Closed => 0,
                    Propagation::Open => bits[node],
                    Propagation::Call => {
                        let mut successors = graph.successors(earlier).map(|next| bits[next]);
                        match successors.next().unwrap_or(0) {
                            callee if callee & RETURNS == 0 => callee,
                            callee => successors.fold(callee & !RETURNS, |all, next| all | next),
                        }
                    }
                };
                if found & !bits[earlier] != 0 {
                    bits[earlier] |= found;
                    pending.push(earlier);
                }
            }
        }
        Self(bits)
    }

    /// Whether `step` is a call that never comes back.
    pub(super) fn is_one_way_call(&self, step: usize, flow: &Flow) -> bool {
        matches!(flow.steps.op(step), Op::Call { .. }) && self.of_callee(step, flow) & RETURNS == 0
    }

    fn of_callee(&self, call: usize, flow: &Flow) -> u8 {
        flow.linked.graph.successors(call).next().map_or(0, |callee| self.0[callee])
    }

    fn is_stuck(&self, node: usize) -> bool {
        self.0[node] & !FIGHTS == 0
    }
}

/// Whether what may come of a node's successors may come of the node too.
#[derive(Clone, Copy)]
enum Propagation {
    Open,
    Closed,
    /// What follows it counts only if the callee returns.
    Call,
}

fn own_ending(node: usize, linked: &Linked, steps: &Steps) -> (u8, Propagation) {
    let step = match linked.node(node) {
        FlowNode::Step(step) => step,
        FlowNode::Junction(Junction::Elsewhere) => return (u8::MAX, Propagation::Closed),
        _ if is_no_way_on(node, linked) => return (0, Propagation::Closed),
        _ => return (0, Propagation::Open),
    };
    let own = match steps.op(step) {
        _ if steps.is_uncertain(step) => u8::MAX,
        Op::Call { .. } => return (0, Propagation::Call),
        Op::Return(values) if values.is_empty() => return (RETURNS_NOTHING, Propagation::Closed),
        Op::Return(_) => return (RETURNS_VALUE, Propagation::Closed),
        Op::End { .. } => STOPS,
        Op::RunOn if step + 1 == steps.len() => STOPS,
        Op::Unknown { .. } => u8::MAX,
        Op::Do { form, .. } if form.effect == Some(Effect::Fight) => STOPS | FIGHTS,
        Op::Do { may_end: true, .. } | Op::Give { may_end: true, .. } => STOPS,
        Op::Choice { may_be_dismissed: true, .. } => STOPS,
        _ => 0,
    };
    (own, Propagation::Open)
}

/// Whether the running script cannot go on through `node`.
fn is_no_way_on(node: usize, linked: &Linked) -> bool {
    match linked.node(node) {
        FlowNode::Inside(_) | FlowNode::Junction(Junction::Later) => true,
        // A way that a variable closes has its own finding.
        FlowNode::Junction(Junction::Guard(guard)) => {
            matches!(guard.condition.kind, super::ExprKind::Int(_))
                && !Evaluator::ALONE.truth(guard.condition).may_be(guard.wanted)
        }
        _ => false,
    }
}

pub(super) fn check(flow: &Flow, endings: &Endings, findings: &mut Vec<Finding>) {
    endless_loops(flow, endings, findings);
    let mut in_calls = None;
    for (step, written) in flow.steps.all.iter().enumerate() {
        match flow.steps.op(step) {
            Op::Call { to: Target::Script(id), result: Some(result), .. } => {
                let callee = endings.of_callee(step, flow);
                if callee & UNKNOWN != 0 || callee & RETURNS_NOTHING == 0 {
                    continue;
                }
                let (severity, how) = match callee & RETURNS_VALUE {
                    0 => (Severity::Warning, "never gives"),
                    _ => (Severity::Note, "can end without giving"),
                };
                let (id, local) = (shown(flow.source(id.at)), flow.source(result.at));
                let message = format!("`{id}` {how} a result for `{local}`");
                let finding = NO_RESULT.at(result.at, message).severity(severity);
                findings.push(finding.help("end each path through it with `end VALUE`"));
            }
            // The fight may also follow in a caller.
            Op::Do { name, form, .. }
                if form.effect == Some(Effect::AfterFight)
                    && endings.0[step] & FIGHTS == 0
                    && !in_calls.get_or_insert_with(|| called(flow))[step] =>
            {
                let message = format!("no fight follows this `{name}`, so it has no effect");
                let finding = NO_EFFECT.at(written.at, message);
                findings.push(finding.help("put it before the fight that it is meant for"));
            }
            _ => {}
        }
    }
}

/// The nodes that may run within a call.
fn called(flow: &Flow) -> Vec<bool> {
    let linked = &flow.linked;
    let is_callee =
        |node: &usize| matches!(linked.node(*node), FlowNode::Junction(Junction::Callee));
    let callees = (0..linked.graph.len()).filter(is_callee);
    linked.graph.reachable(callees, |node| !is_no_way_on(node, &flow.linked))
}

fn endless_loops(flow: &Flow, endings: &Endings, findings: &mut Vec<Finding>) {
    let graph = &flow.linked.graph;
    let stuck = (0..graph.len())
        .filter(|&node| endings.is_stuck(node) && !is_no_way_on(node, &flow.linked));
    let stuck: Vec<_> = stuck.collect();
    let mut backwards = Vec::new();
    for (position, &node) in (0..).zip(&stuck) {
        let is_one_way = node < flow.steps.len() && endings.is_one_way_call(node, flow);
        for next in graph.successors(node).take(if is_one_way { 1 } else { usize::MAX }) {
            if let Ok(next) = stuck.binary_search(&next) {
                backwards.push((next as u32, position));
            }
        }
    }

    // Read backwards, a loop that nothing leaves is one that nothing enters.
    for members in Graph::new(stuck.len(), &backwards).sources() {
        let members = members.into_iter().map(|position| stuck[position]);
        let steps: Vec<_> = members.filter(|&node| node < flow.steps.len()).collect();
        findings.extend(endless_loop(&steps, flow));
    }
}

fn endless_loop(members: &[usize], flow: &Flow) -> Option<Finding> {
    const NAMED: usize = 10;
    let steps = &flow.steps;
    let (&first, &last) = (members.first()?, members.last()?);
    let by_script: Vec<_> = members.chunk_by(|&a, &b| steps.owner(a) == steps.owner(b)).collect();
    let at = steps.all[last].at;
    let finding = match (steps.op(last), &by_script[..]) {
        // Scripts that only start one another are one finding: that nothing else starts them.
        (_, [_, _, ..]) if !flow.liveness.live[first] => return None,
        (_, [others @ .., _]) if !others.is_empty() => {
            let noun = flow.noun();
            let message = format!("these {noun}s start one another forever: none has a way out");
            others.iter().take(NAMED).fold(ENDLESS_LOOP.at(at, message), |finding, members| {
                let last = members[members.len() - 1];
                let label = format!("{} continues here", flow.script_name(steps.owner(last)));
                finding.related(steps.all[last].at, label)
            })
        }
        (Op::Jump { to: Target::Script(_), .. } | Op::Call { to: Target::Script(_), .. }, _) => {
            ENDLESS_LOOP.at(at, format!("this {} always starts itself again", flow.noun()))
        }
        _ if !steps.all[last].is_written && steps.all[first].at == at => {
            ENDLESS_LOOP.at(at, "once this loop starts, nothing can end it")
        }
        _ => ENDLESS_LOOP
            .at(at, "this always jumps back, and nothing in between leads out")
            .related(steps.all[first].at, "the loop starts here"),
    };
    Some(finding.help("give the loop a way out: a test that jumps past it, or ends the script"))
}

/// `cut_off` are the steps that are dead whatever starts their script.
pub(super) fn missing_ends(
    flow: &Flow,
    endings: &Endings,
    cut_off: &HashSet<usize>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let steps = &flow.steps;
    for script in 1..steps.scripts.len() {
        let end = steps.first(script) - 1;
        if !matches!(steps.op(end), Op::RunOn)
            || steps.scripts[script].id.is_empty()
            || cut_off.contains(&end)
            || !flow.surely_goes_on(end - 1, endings)
            || !flow.liveness.live[end] && flow.liveness.live[flow.linked.inside(script - 1)]
        {
            continue;
        }

        let (above, below) = (flow.script_name(script - 1), flow.script_name(script));
        let finding =
            MISSING_END.at(steps.scripts[script - 1].at, format!("{above} continues into {below}"));
        let finding = finding.related(steps.all[end - 1].at, "nothing ends it after this line");
        findings.push(finding.related(steps.scripts[script].at, "so it continues here"));
    }
    findings
}
