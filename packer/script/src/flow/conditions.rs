//! Finds the tests whose result is the same in every game.

use modpacker_core::schema::Severity;
use modpacker_core::{Finding, shown};

use super::evaluator::Evaluator;
use super::linked::Guard;
use super::rules::CONSTANT_TEST;
use super::symbols::Symbol;
use super::values::{Literal, Values};
use super::{Expr, ExprKind, Flow, Operator};

/// The finding for `test`, a part of the condition of `guard`. A test of literals and globals alone
/// is a switch that its author turns by hand, and has none.
pub(super) fn check(guard: &Guard, test: &Expr, flow: &Flow) -> Option<Finding> {
    if matches!(test.kind, ExprKind::Has(..) | ExprKind::Call(..)) {
        return None;
    }
    let Flow { steps, symbols, .. } = flow;
    let truth = guard.truth(test, steps, symbols, |it| &symbols.list[it].possible.values);
    let mismatch = mismatch(guard, test, flow);
    if truth.may_hold && truth.may_fail && mismatch.is_none() {
        return None;
    }

    let read: Vec<_> =
        guard.symbols_in(test, steps, symbols).into_iter().map(|it| &symbols.list[it]).collect();
    let mut draws = Vec::new();
    for expr in guard.with_compared(test) {
        expr.visit(&mut |part| {
            if part.operator() == Some(Operator::Random) {
                draws.push(part);
            }
        });
    }
    if read.is_empty() && draws.is_empty() || read.iter().any(|symbol| symbol.sets.is_empty()) {
        return None;
    }

    let is_equality = matches!(test.operator(), Some(Operator::Equal | Operator::NotEqual));
    let compared = guard.with_compared(test).nth(1);
    let always = match mismatch {
        Some(_) => test.operator() == Some(Operator::NotEqual),
        None => truth.may_hold,
    };
    // It is common style to guard against a value that cannot come, or to list every order.
    if mismatch.is_none()
        && !is_equality
        && draws.is_empty()
        && (always || is_one_of_several(guard, flow))
    {
        return None;
    }

    let result = if always { "is always true" } else { "is never true" };
    let (at, text) = (compared.unwrap_or(test).at, shown(flow.source(test.at)));
    let mut finding = match compared {
        Some(_) => CONSTANT_TEST
            .at(at, format!("after this comparison, `{text}` {result}"))
            .related(test.at, "tested here"),
        None => CONSTANT_TEST.at(at, format!("`{text}` {result}")),
    };
    for draw in draws {
        let values = Evaluator::ALONE.values(draw);
        finding = finding.help(format!("`{}` gives {values}", shown(flow.source(draw.at))));
    }

    for symbol in read.iter().take(2) {
        finding = explain(finding, symbol, mismatch, flow);
    }
    let Some(doubted) = read.iter().find(|it| symbols.computed.contains_key(it.kind)) else {
        return Some(finding);
    };
    // A test of limits may be there for just such a value.
    let severity = if is_equality { Severity::Warning } else { Severity::Note };
    Some(flow.with_computed_setter(finding.severity(severity), doubted))
}

/// Whether other tests of the same comparison stand next to that of `guard`.
fn is_one_of_several(guard: &Guard, flow: &Flow) -> bool {
    let asks_again = |step: usize| match flow.steps.op(step) {
        super::Op::Branch { condition, .. } => guard.with_compared(condition).count() > 1,
        _ => false,
    };
    guard.last.is_some() && (asks_again(guard.step - 1) || asks_again(guard.step + 1))
}

fn explain(finding: Finding, symbol: &Symbol, mismatch: Option<&str>, flow: &Flow) -> Finding {
    const NAMED: usize = 4;
    let (name, values) = (shown(flow.as_typed(symbol)), &symbol.possible.values);
    let mut finding = match mismatch {
        Some(types) => {
            finding.help(format!("this compares {types}: `{name}` is only ever {values}"))
        }
        None => finding.help(format!("`{name}` is only ever set to {values}")),
    };
    let mut sets: Vec<_> = symbol.sets.iter().map(|set| set.at).take(64).collect();
    sets.sort_unstable();
    sets.dedup();
    for at in sets.into_iter().take(NAMED) {
        finding = finding.related(at, format!("`{name}` is set here"));
    }
    finding
}

/// The two types, where `test` compares a variable with a value of a type that it never holds.
fn mismatch(guard: &Guard, test: &Expr, flow: &Flow) -> Option<&'static str> {
    if !test.operator()?.is_comparison() {
        return None;
    }
    let [left, right] = test.operands() else { return None };

    let script = flow.steps.owner(guard.step);
    let (variable, other) = match flow.symbols.find(left, script) {
        Some(symbol) => (symbol, right),
        None => (flow.symbols.find(right, script)?, left),
    };
    let (held, other) =
        (&flow.symbols.list[variable].possible.values, Evaluator::ALONE.values(other));
    let is_empty = |it: &Literal| *it == Literal::Int(0) || *it == Literal::Text("".into());
    let is_equality = matches!(test.operator(), Some(Operator::Equal | Operator::NotEqual));
    // Such a test asks whether the variable is set at all.
    if is_equality && held.unset && other.literals.iter().any(is_empty) {
        return None;
    }

    let types = |values: &Values| (values.may_be_set_to_number(), values.may_be_text());
    match (types(held), types(&other)) {
        ((false, true), (true, false)) => Some("text with a number"),
        ((true, false), (false, true)) => Some("a number with text"),
        _ => None,
    }
}
