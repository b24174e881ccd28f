//! Finds the actors who speak, and whom nothing has put on the stage.

use modpacker_core::Finding;
use modpacker_core::schema::Effect;

use super::rules::SPEAKER_WITHOUT_ACTOR;
use super::{Expr, ExprKind, Flow, Op};
use crate::graph::Graph;

/// Each actor has a bit. `None` for one that is worked out as the script runs.
fn bit(actor: &Expr) -> Option<u64> {
    if let ExprKind::Int(number @ 0..64) = actor.kind { Some(1 << number) } else { None }
}

pub(super) fn check(flow: &Flow, findings: &mut Vec<Finding>) {
    let steps = &flow.steps;
    let (mut placed, mut speeches) = (vec![0; steps.scripts.len()], Vec::new());
    for step in 0..steps.len() {
        match steps.op(step) {
            Op::Do { form, args, .. } if form.effect == Some(Effect::Actor) => {
                placed[steps.owner(step)] |= args.first().and_then(bit).unwrap_or(u64::MAX)
            }
            Op::Do { form, args, .. } if form.effect == Some(Effect::Speech) => {
                speeches.extend(args.first().and_then(bit).map(|actor| (step, actor)))
            }
            Op::Unknown { .. } => placed[steps.owner(step)] = u64::MAX,
            _ => {}
        }
    }

    // What a call places stays when it returns, and all that is placed stays across a jump.
    let crossings = flow.linked.crossings.iter();
    let calls = crossings.clone().filter(|it| it.returns).map(|it| (it.to as u32, it.from as u32));
    Graph::new(placed.len(), &Vec::from_iter(calls)).spread(&mut placed);
    let onward = crossings.map(|it| (it.from as u32, it.to as u32));
    Graph::new(placed.len(), &Vec::from_iter(onward)).spread(&mut placed);
    for (step, actor) in speeches {
        let script = steps.owner(step);
        if placed[script] & actor == 0 && flow.liveness.live[step] {
            placed[script] |= actor;
            let (number, script) = (actor.trailing_zeros(), flow.script_name(script));
            let message = format!("actor {number} speaks, and {script} never places that actor");
            let finding = SPEAKER_WITHOUT_ACTOR.at(steps.all[step].at, message);
            findings.push(finding.help("place the actor first, or let another one speak"));
        }
    }
}
