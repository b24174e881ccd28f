//! Tells the scripts in which no rule can find anything, so that a check need not keep them.

use modpacker_core::schema::Effect;

use super::evaluator::Evaluator;
use super::{Expr, ExprKind, Op, Step, Target};

/// Whether `steps` only run downwards, and have nothing to do with state or with other scripts.
/// All that a caller can learn of such a script is in the steps that [`matters_to_others`].
pub fn is_inert(steps: &[Step], items: &str) -> bool {
    let is_variable = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(_));
    steps.iter().enumerate().all(|(position, step)| {
        let is_plain = match &*step.op {
            Op::Skip | Op::Random(_) => true,
            Op::Jump { .. } => !step.is_written,
            Op::Return(values) => values.is_empty() && position + 2 >= steps.len(),
            Op::Give { kind, .. } => *kind != items,
            Op::Do { form, .. } => {
                form.effect.is_none_or(|it| it == Effect::Fight || !it.bears_on_logic())
            }
            Op::Choice { options, .. } => options.iter().any(|option| option.condition.is_none()),
            Op::Branch { .. } => true,
            _ => false,
        };
        let mut is_open = true;
        step.op.expressions(&mut |expr| is_open &= !expr.contains(&is_variable));
        let conditions = match &*step.op {
            Op::Branch { condition, .. } => vec![condition],
            Op::Choice { options, .. } => options.iter().flat_map(|it| &it.condition).collect(),
            _ => Vec::new(),
        };
        for condition in conditions {
            condition.tests(&mut |test| {
                let truth = Evaluator::ALONE.truth(test);
                is_open &= truth.may_hold && truth.may_fail;
            });
        }
        let leads_down = |to: &Target| matches!(to, Target::Step(to) if *to as usize > position);
        is_plain && is_open && step.op.targets().all(leads_down)
    })
}

pub fn matters_to_others(step: &Step) -> bool {
    matches!(*step.op, Op::Do { may_end: true, .. } | Op::Give { may_end: true, .. })
}
