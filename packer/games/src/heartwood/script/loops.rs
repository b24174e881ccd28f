//! Finds a `while` whose body cannot make its condition fail. The shared flow graph finds the
//! loops that have no way out at all.

use foldhash::HashMap;
use modpacker_core::Findings;
use modpacker_script::flow::rules::ENDLESS_LOOP;

use super::facts::Assignment;
use super::tree::{self, Expr, ExprKind, Statement, StatementKind};
use super::variables::assignments;

/// `own` are all the assignments of the event.
pub(super) fn check(event: &[Statement], own: &[Assignment], findings: &mut Findings) {
    // Whether each variable that the event sets is a local.
    let own: HashMap<_, _> =
        own.iter().map(|set| (set.variable.name.as_str(), set.local)).collect();
    tree::visit(event, &mut |statement| {
        let StatementKind::While(condition, body) = &statement.kind else { return };
        if any(body, may_leave) {
            return;
        }

        let calls = any(body, |kind| matches!(kind, StatementKind::Go { .. }));
        let is_ours = |name: &str| own.get(name).is_some_and(|local| *local || !calls);
        let changed = assignments(body);
        let is_fixed =
            |name: &str| is_ours(name) && changed.iter().all(|set| set.variable.name != name);
        let at = statement.span.to(condition.span);
        if reads_only(condition, &is_fixed) && !reads_only(condition, &|_| false) {
            let help =
                "change what the condition reads inside the loop, or leave with `jump` or `end`";
            findings
                .push(ENDLESS_LOOP.at(at, "once this loop starts, nothing can end it").help(help));
        } else if let Some((counter, must_rise)) = counter(condition, &is_fixed)
            && is_ours(counter)
            && let Some(change) = only_moves(counter, !must_rise, body)
        {
            let (needs, does) = if must_rise { ("rises", "lowers") } else { ("falls", "raises") };
            let message =
                format!("this loop ends only if `{counter}` {needs}, and it {does} `{counter}`");
            let finding =
                ENDLESS_LOOP.at(at, message).related(change.span, format!("this {does} it"));
            findings.push(finding.help("count the other way, or reverse the comparison"));
        }
    });
}

fn any(body: &[Statement], test: fn(&StatementKind) -> bool) -> bool {
    body.iter()
        .any(|statement| test(&statement.kind) || statement.bodies().any(|body| any(body, test)))
}

fn may_leave(kind: &StatementKind) -> bool {
    match kind {
        StatementKind::Instruction { form, args, .. } => {
            tree::may_end(form, args) || args.len() > 1 && form.effect.is_some()
        }
        StatementKind::Random { outcomes, .. } | StatementKind::Choice { outcomes, .. } => {
            outcomes.maybe_more > 0
        }
        StatementKind::End(_)
        | StatementKind::Jump(_)
        | StatementKind::Go { returns: false, .. }
        | StatementKind::Unknown { .. } => true,
        _ => false,
    }
}

/// Whether `expr` depends on nothing but literals and the variables that are `allowed`.
fn reads_only(expr: &Expr, allowed: &dyn Fn(&str) -> bool) -> bool {
    match expr.kind {
        ExprKind::Variable(name) => allowed(name),
        ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::Chain(..) | ExprKind::Prefix(..) => {
            expr.children().all(|child| reads_only(child, allowed))
        }
        _ => false,
    }
}

/// The variable that `condition` compares with a fixed limit, and whether it must rise to get there.
fn counter<'a>(condition: &Expr<'a>, is_fixed: &dyn Fn(&str) -> bool) -> Option<(&'a str, bool)> {
    let ExprKind::Chain(signs, operands) = &condition.kind else { return None };
    let ([sign @ ("<" | "<=" | ">" | ">=")], [left, right]) = (&signs[..], &operands[..]) else {
        return None;
    };
    let is_less = sign.starts_with('<');
    for (counter, limit, rises) in [(left, right, is_less), (right, left, !is_less)] {
        if let ExprKind::Variable(name) = counter.kind
            && !is_fixed(name)
            && reads_only(limit, is_fixed)
        {
            return Some((name, rises));
        }
    }
    None
}

/// The first statement of `body` that changes `counter`, if they all move it `up`, or all down.
fn only_moves<'s, 'a>(
    counter: &str,
    up: bool,
    body: &'s [Statement<'a>],
) -> Option<&'s Statement<'a>> {
    let mut moves = Vec::new();
    tree::visit(body, &mut |statement| {
        if let StatementKind::Set {
            name,
            value: Expr { kind: ExprKind::Chain(signs, operands), .. },
            ..
        } = &statement.kind
            && let ([sign @ ("+" | "-")], [itself, amount]) = (&signs[..], &operands[..])
            && let (ExprKind::Variable(read), ExprKind::Int(amount)) = (&itself.kind, &amount.kind)
            && (name.text, *read) == (counter, counter)
            && ((*sign == "+") == (*amount > 0)) == up
        {
            moves.push(statement);
        }
    });
    let changes = assignments(body).iter().filter(|set| set.variable.name == counter).count();
    if moves.len() == changes { moves.first().copied() } else { None }
}
