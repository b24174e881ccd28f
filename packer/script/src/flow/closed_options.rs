//! Finds the choices whose options can all be closed at once.

use foldhash::HashSet;
use modpacker_core::{Finding, Span, shown};

use super::evaluator::Evaluator;
use super::rules::NO_OPEN_OPTION;
use super::values::{Literal, Values};
use super::{ChoiceOption, Expr, ExprKind, Flow, Operator, Start};

/// Of the combinations of values that might close every option, this many are tried.
const MAX_TRIES: usize = 1000;
/// A choice with more options or more variables than this is not tried.
const MAX_PARTS: usize = 24;

/// A part of a condition whose value is tried out.
struct Unknown<'f> {
    text: &'f str,
    /// Each draw of a random number is a value of its own.
    drawn_at: Option<Span>,
    candidates: Vec<Values>,
}

pub(super) fn can_all_be_closed(
    step: usize,
    options: &[ChoiceOption],
    flow: &Flow,
) -> Option<Finding> {
    let conditions: Vec<_> =
        options.iter().map(|it| it.condition.as_deref()).collect::<Option<_>>()?;
    if conditions.is_empty() || conditions.len() > MAX_PARTS {
        return None;
    }
    let unknowns = unknowns(step, &conditions, flow)?;
    let chosen = closing_values(&conditions, &unknowns, flow)?;

    let values =
        unknowns.iter().zip(chosen).map(|(it, value)| format!("`{}` is {value}", shown(it.text)));
    let when = Vec::from_iter(values).join(" and ");
    let message = match when.as_str() {
        "" => "every option of this choice is closed".into(),
        when => format!("every option of this choice is closed when {when}"),
    };
    let mut finding = NO_OPEN_OPTION.at(flow.steps.all[step].at, message);
    for other in &conditions[1..] {
        finding = finding.related(other.at, "may be closed");
    }
    Some(finding.help("the player would be stuck: add an option that has no condition"))
}

/// A value for each of `unknowns` with which none of the `conditions` holds.
fn closing_values<'u>(
    conditions: &[&Expr],
    unknowns: &'u [Unknown],
    flow: &Flow,
) -> Option<Vec<&'u Values>> {
    let combinations =
        unknowns.iter().fold(1, |all: usize, it| all.saturating_mul(it.candidates.len()));
    for mut number in 0..combinations.min(MAX_TRIES) {
        let mut chosen = Vec::new();
        for Unknown { candidates, .. } in unknowns {
            chosen.push(&candidates[number % candidates.len()]);
            number /= candidates.len();
        }

        let known = |expr: &Expr| Some(chosen[position(expr, unknowns, flow)?]);
        let evaluator = Evaluator { known: &known, last: None };
        if conditions.iter().all(|it| !evaluator.truth(it).may_hold) {
            return Some(chosen);
        }
    }
    None
}

fn is_unknown(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Call(..))
        || matches!(expr.operator(), Some(Operator::Random | Operator::Index))
}

fn drawn_at(expr: &Expr) -> Option<Span> {
    if expr.operator() == Some(Operator::Random) { Some(expr.at) } else { None }
}

fn position(expr: &Expr, unknowns: &[Unknown], flow: &Flow) -> Option<usize> {
    let is_same = |it: &Unknown| it.text == flow.source(expr.at) && it.drawn_at == drawn_at(expr);
    if is_unknown(expr) { unknowns.iter().position(is_same) } else { None }
}

fn unknowns<'f>(step: usize, conditions: &[&Expr], flow: &'f Flow) -> Option<Vec<Unknown<'f>>> {
    let (mut parts, mut pending) = (Vec::new(), conditions.to_vec());
    let mut literals = vec![Literal::Int(0), Literal::Int(1)];
    pending.reverse();
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            _ if is_unknown(expr) => parts.push(expr),
            // What is compared with 0 and 1 alone is taken to be a yes or a no.
            ExprKind::Int(0 | 1) => {}
            ExprKind::Int(int) => {
                literals.extend([-1, 0, 1].map(|by| Literal::Int(int.saturating_add(by))))
            }
            ExprKind::Text(text) => literals.push(Literal::Text(text.clone())),
            _ => pending.extend(expr.operands().iter().rev()),
        }
    }
    if parts.len().max(literals.len() / 3) > MAX_PARTS {
        return None;
    }

    let mut unknowns = Vec::new();
    for part in parts {
        if position(part, &unknowns, flow).is_none() {
            let possible = possible_at(step, part, flow);
            let mut seen = HashSet::default();
            let candidates = literals.iter().chain(&possible.literals);
            let candidates =
                candidates.filter(|it| possible.allows(it) && seen.insert(it.as_name()));
            let candidates = candidates.cloned().map(Values::one).collect();
            unknowns.push(Unknown {
                text: flow.source(part.at),
                drawn_at: drawn_at(part),
                candidates,
            });
        }
    }
    Some(unknowns)
}

/// A variable with several values is taken to be set by now, unless nothing can have set it.
fn possible_at(step: usize, part: &Expr, flow: &Flow) -> Values {
    let script = flow.steps.owner(step);
    let Some(symbol) = flow.symbols.find(part, script).map(|it| &flow.symbols.list[it]) else {
        return Evaluator::ALONE.values(part).into_owned();
    };
    let mut values = symbol.possible.values.clone();
    let above = flow.steps.first(script)..step;
    let next_set = symbol.sets.partition_point(|set| set.step < Some(above.start));
    let is_set_above =
        symbol.sets.get(next_set).and_then(|set| set.step).is_some_and(|it| it < step);
    let is_led_to = flow.steps.scripts[script].start == Start::WhenLedTo;
    if (values.literals.len() > 1 || !values.is_listed()) && (is_set_above || is_led_to) {
        values.unset = false;
    }
    values
}
