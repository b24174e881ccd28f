//! The rules about choices: one branch must not run into another, and one option must stay open.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Finding, Span, shown};

use super::endings::Endings;
use super::rules::{FALLS_THROUGH, NO_OPEN_OPTION};
use super::values::{Evaluator, Literal, Values};
use super::{ChoiceOption, Expr, ExprKind, Flow, Op, Operator, Start, Target};

/// Of the combinations of values that might close every option, this many are tried.
const MAX_TRIES: usize = 1000;
/// A choice with more options or more variables than this is not tried.
const MAX_PARTS: usize = 24;

pub(super) fn check(flow: &Flow, endings: &Endings, findings: &mut Vec<Finding>) {
    for script in 0..flow.steps.scripts.len() {
        let mut branches: HashMap<usize, Vec<usize>> = HashMap::default();
        for step in flow.steps.of_script(script) {
            let op = flow.steps.op(step);
            if let Op::Choice { options, .. } = op {
                findings.extend(can_all_be_closed(step, options, flow));
            }
            if matches!(op, Op::Choice { .. } | Op::Random(_)) {
                for label in op.targets().filter_map(|to| label_of(to, script, flow)) {
                    branches.entry(label).or_default().push(step);
                }
            }
        }
        if !branches.is_empty() {
            falling_through(script, &branches, flow, endings, findings);
        }
    }
}

/// Whether the next step always follows.
fn is_plain(op: &Op) -> bool {
    matches!(op, Op::Do { .. } | Op::Skip | Op::Set { .. } | Op::Give { .. })
}

/// The label that an outcome jumps to, at once or after a few plain steps of its own.
fn label_of(to: &Target, script: usize, flow: &Flow) -> Option<usize> {
    let steps = &flow.steps;
    match to {
        Target::Label { script: None, label } => steps.label(script, label.as_text()?),
        Target::Step(position) => {
            let outcome = steps.first(script) + *position as usize..steps.of_script(script).end;
            match outcome.take(MAX_PARTS).map(|step| steps.op(step)).find(|op| !is_plain(op))? {
                Op::Jump { to: to @ Target::Label { .. }, .. } => label_of(to, script, flow),
                _ => None,
            }
        }
        _ => None,
    }
}

/// `branches` has, for each label that an outcome jumps to, the choices of those outcomes.
fn falling_through(
    script: usize,
    branches: &HashMap<usize, Vec<usize>>,
    flow: &Flow,
    endings: &Endings,
    findings: &mut Vec<Finding>,
) {
    let (steps, range) = (&flow.steps, flow.steps.of_script(script));
    // For each step, the branch label from which the script runs down to it, and whether that
    // branch has done anything on the way.
    let mut came_from: Vec<Option<(usize, bool)>> = vec![None; range.len() + 1];
    // A branch that has a way out of its own, and else goes on with the next, is written so on purpose.
    let mut last_exit = None;
    for step in range.clone() {
        let (position, op) = (step - range.start, steps.op(step));
        let mut branch = came_from[position];
        if let Some(choices) = branches.get(&step) {
            let is_sibling = |other: usize| {
                branches[&other].iter().any(|choice| choices.binary_search(choice).is_ok())
            };
            let earlier = branch.filter(|&(other, has_acted)| {
                has_acted && last_exit < Some(other) && is_sibling(other)
            });
            let earlier = earlier.map(|(label, _)| steps.all[label].at);
            let earlier = earlier.or_else(|| unlabelled_outcome(step, choices, flow));
            findings.extend(earlier.and_then(|earlier| falls_into(step, earlier, flow)));
            branch = Some((step, false));
        }
        if steps.all[step].is_written
            && matches!(
                op,
                Op::Jump { .. } | Op::Return(_) | Op::End { .. } | Op::Unknown { is_garbled: true }
            )
        {
            last_exit = Some(step);
        }
        let has_acted = !matches!(op, Op::Label(..));
        let branch = branch.map(|(label, had_acted)| (label, had_acted || has_acted));
        let mut go_on = |to: usize| {
            if to > position {
                came_from[to] = came_from[to].or(branch);
            }
        };
        for to in op.targets() {
            match to {
                Target::Step(to) => go_on(*to as usize),
                Target::Label { script: None, label } => {
                    // To jump into another branch is plainly meant.
                    if let Some(to) = label.as_text().and_then(|name| steps.label(script, name))
                        && !branches.contains_key(&to)
                    {
                        go_on(to - range.start);
                    }
                }
                _ => {}
            }
        }
        if flow.surely_goes_on(step, endings) {
            go_on(position + 1);
        }
    }
}

/// An outcome that is written out in its choice, where `label` of another outcome follows at once.
fn unlabelled_outcome(label: usize, choices: &[usize], flow: &Flow) -> Option<Span> {
    let steps = &flow.steps;
    let choice = *choices.iter().rev().find(|&&choice| choice < label)?;
    if steps.is_uncertain(label) {
        return None;
    }
    let first = steps.first(steps.owner(label));
    let starts = steps.op(choice).targets().filter_map(|to| match to {
        Target::Step(position) => Some(first + *position as usize),
        _ => None,
    });
    // Each outcome but the last closes with a jump past the choice, which lowering has made.
    let past = |step: usize| match steps.op(step) {
        Op::Jump { to: Target::Step(to), .. } if !steps.all[step].is_written => {
            first + *to as usize == label
        }
        _ => false,
    };
    let starts: Vec<_> = starts.chain([label]).collect();
    let outcome = starts.windows(2).find(|outcome| {
        let (start, end) = (outcome[0], outcome[1]);
        let runs_on = || {
            if end == label {
                is_plain(steps.op(end - 1))
            } else {
                start + 1 < end && past(end - 1)
            }
        };
        start < end && runs_on() && flow.liveness.live[end - 1]
    })?;
    // Otherwise more lines stand between the choice and the label, and the jump skips those.
    if !starts[1..starts.len() - 1].iter().all(|&start| past(start - 1)) {
        return None;
    }
    Some(steps.all[outcome[0]].at)
}

fn falls_into(label: usize, earlier: Span, flow: &Flow) -> Option<Finding> {
    let steps = &flow.steps;
    if matches!(steps.op(label + 1), Op::End { .. } | Op::Return(_) | Op::RunOn) {
        return None;
    }
    let at = steps.all[label].at;
    let message = format!(
        "the branch above continues into `@{}`, which is another branch of the same choice",
        shown(flow.source(at))
    );
    let last =
        (steps.first(steps.owner(label))..label).rev().find(|&it| steps.all[it].is_written)?;
    let mut finding = FALLS_THROUGH.at(at, message).related(earlier, "that branch starts here");
    if steps.all[last].at != earlier {
        finding = finding.related(steps.all[last].at, "and continues after this");
    }
    Some(finding.help("end the branch above; if it is meant to continue here, add a jump to here"))
}

/// A part of a condition whose value is tried out.
struct Unknown<'f> {
    text: &'f str,
    /// Each draw of a random number is a value of its own.
    drawn_at: Option<Span>,
    candidates: Vec<Values>,
}

fn can_all_be_closed(step: usize, options: &[ChoiceOption], flow: &Flow) -> Option<Finding> {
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
