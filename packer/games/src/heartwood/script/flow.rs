//! Statements that can never run, and loops that can never end.

use foldhash::{HashMap, HashMapExt};

use super::facts::Assignment;

use super::lexer::is_name;
use super::tree::{self, Expr, ExprKind, Kind, Outcomes, Statement, Unit};
use super::variables::assignments;
use crate::heartwood::rules::{ENDLESS_LOOP, UNREACHABLE_STATEMENT};
use crate::shared::{Findings, Span};

/// Instructions that may end the event or go on elsewhere.
const MAY_LEAVE: [&str; 6] =
    ["death_check", "block_check", "add_hp", "add_ee", "start_fight", "start_fight_msg"];

pub(super) fn check(unit: &Unit, own: &[Assignment], findings: &mut Findings) {
    always_leaves(&unit.body, findings);
    jumps_in_circles(&unit.body, Some(&unit.record.id), findings);
    // Whether each variable that the event sets is a local.
    let own: HashMap<_, _> =
        own.iter().map(|set| (set.variable.name.as_str(), set.local)).collect();
    tree::visit(&unit.body, &mut |statement| {
        statement.bodies().into_iter().for_each(|body| jumps_in_circles(body, None, findings));
        if let Kind::While(condition, body) = &statement.kind
            && !any(body, may_leave)
            && stays_as_it_is(condition, body, &own)
        {
            let finding = ENDLESS_LOOP
                .at(statement.span.to(condition.span), "once this loop starts, nothing can end it");
            findings.push(finding.help(
                "change what the condition reads inside the loop, or leave with `jump` or `end`",
            ));
        }
    });
}

fn any(body: &[Statement], test: fn(&Kind) -> bool) -> bool {
    body.iter().any(|statement| {
        test(&statement.kind) || statement.bodies().into_iter().any(|body| any(body, test))
    })
}

fn may_leave(kind: &Kind) -> bool {
    match kind {
        Kind::Instruction { name: "add_hp", args, .. }
            if matches!(args[..], [Expr { kind: ExprKind::Int(0..), .. }]) =>
        {
            false
        }
        Kind::Instruction { name, .. } => MAY_LEAVE.contains(name),
        Kind::Random { outcomes, .. } | Kind::Choice { outcomes, .. } => outcomes.maybe_more > 0,
        Kind::End(_) | Kind::Jump(_) | Kind::Go { returns: false, .. } | Kind::Unknown { .. } => {
            true
        }
        _ => false,
    }
}

/// Whether `condition` reads only variables of this event that `body` leaves alone.
fn stays_as_it_is(condition: &Expr, body: &[Statement], own: &HashMap<&str, bool>) -> bool {
    let changed = assignments(body);
    let calls = any(body, |kind| matches!(kind, Kind::Go { .. }));
    let mut fixed = !matches!(condition.kind, ExprKind::Int(0));
    condition.visit(&mut |expr| {
        fixed &= match expr.kind {
            ExprKind::Variable(name) => {
                own.get(name).is_some_and(|local| *local || !calls)
                    && changed.iter().all(|set| set.variable.name != name)
            }
            ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::Chain(..) | ExprKind::Prefix(..) => {
                true
            }
            _ => false,
        };
    });
    fixed
}

/// A jump back to a label, or a `goto` to the start of `event`, with no way out in between.
fn jumps_in_circles(body: &[Statement], mut event: Option<&str>, findings: &mut Findings) {
    let mut open: HashMap<&str, Span> = HashMap::new();
    for statement in body {
        match &statement.kind {
            Kind::Label(name) => {
                open.insert(name.text, name.span);
            }
            Kind::Jump(Expr { kind: ExprKind::Text(name), span, .. })
                if open.contains_key(name.as_str()) =>
            {
                let finding = ENDLESS_LOOP.at(
                    statement.span.to(*span),
                    "this always jumps back, and nothing in between leads out",
                );
                findings.push(finding.related(open[name.as_str()], "the loop starts here"));
            }
            Kind::Go { event: Expr { kind: ExprKind::Text(id), span, .. }, .. }
                if event == Some(id) =>
            {
                findings.push(
                    ENDLESS_LOOP
                        .at(statement.span.to(*span), "this event always starts itself again"),
                );
            }
            _ => {}
        }
        if any(std::slice::from_ref(statement), may_leave) {
            (open, event) = (HashMap::new(), None);
        }
    }
}

/// Whether control never runs off the end of `body`. Reports the first statement of each stretch
/// that cannot be reached.
fn always_leaves(body: &[Statement], findings: &mut Findings) -> bool {
    let mut left: Option<Span> = None;
    let (mut reported, mut uncertain) = (false, 0);
    for statement in body {
        let label = |kind: &Kind| match kind {
            // One unknown word may be a label without its `@`.
            Kind::Unknown { line, meant, .. } => {
                *meant == Some("label") || line.text.chars().all(is_name)
            }
            kind => matches!(kind, Kind::Label(_)),
        };
        if left.is_some() && any(std::slice::from_ref(statement), label) {
            (left, reported) = (None, false);
        }
        // A spare `end` is a habit, and harms nothing.
        let spare = matches!(statement.kind, Kind::End(None) | Kind::Unknown { .. });
        if let Some(left) = left.filter(|_| !reported && !spare) {
            findings.push(
                UNREACHABLE_STATEMENT
                    .at(statement.span, "this can never run")
                    .related(left, "this always leaves before it"),
            );
            reported = true;
        }
        if leaves(statement, findings) && uncertain == 0 {
            left.get_or_insert(statement.span);
        }
        uncertain = match &statement.kind {
            Kind::Random { outcomes, .. } | Kind::Choice { outcomes, .. }
                if outcomes.maybe_more > 0 =>
            {
                outcomes.maybe_more
            }
            Kind::Unknown { meant: Some("choice" | "rng"), .. } => usize::MAX,
            _ => uncertain.saturating_sub(1),
        };
    }
    left.is_some()
}

fn leaves(statement: &Statement, findings: &mut Findings) -> bool {
    if let Kind::Unknown { meant: Some("}"), .. } = statement.kind {
        return false;
    }
    let every_branch =
        statement.bodies().into_iter().filter(|body| !always_leaves(body, findings)).count() == 0;
    match &statement.kind {
        Kind::End(_) | Kind::Jump(_) | Kind::Go { returns: false, .. } => true,
        Kind::Block(_) | Kind::If { otherwise: Some(_), .. } => every_branch,
        Kind::Random { outcomes, .. } | Kind::Choice { outcomes, .. } => {
            every_branch
                && matches!(outcomes, Outcomes { bodies, complete: true, maybe_more: 0 } if !bodies.is_empty())
        }
        _ => false,
    }
}
