//! The rules about the `q_` instructions, which describe the quest that `add_quest` then adds.

use modpacker_core::{Findings, one_of};
use modpacker_script::graph::Graph;

use super::facts::{Edge, QuestStep, Script};
use super::tree::{self, Expr, ExprKind, Statement, StatementKind};
use crate::heartwood::rules::{INCOMPLETE_QUEST, LATE_QUEST_SETTING};

/// What `add_quest` relies on. A set of them is a bit each.
const QUEST_PARTS: [&str; 3] = ["q_nm", "q_ev", "q_rew"];
const ALL_PARTS: u64 = 0b111;

pub(super) fn steps(body: &[Statement]) -> Vec<QuestStep> {
    let mut steps = Vec::new();

    // A line that is not understood, among those that describe a quest, may be any of them.
    let is_beside = |a: &Statement, b: &Statement| is_garbled(&a.kind) && quest_part(&b.kind) != 0;
    if body.windows(2).any(|pair| is_beside(&pair[0], &pair[1]) || is_beside(&pair[1], &pair[0])) {
        steps.push(QuestStep::Sets(ALL_PARTS));
    }

    tree::visit(body, &mut |statement| match &statement.kind {
        StatementKind::Label(_) => steps.push(QuestStep::Label),
        StatementKind::Instruction { name: "add_quest", .. } => {
            steps.push(QuestStep::Adds(statement.span))
        }
        kind if quest_part(kind) != 0 => steps.push(QuestStep::Sets(quest_part(kind))),
        _ => {}
    });
    if steps.iter().any(|step| matches!(step, QuestStep::Adds(_))) {
        steps.extend(late_settings(body));
    }
    steps
}

fn is_garbled(kind: &StatementKind) -> bool {
    matches!(kind, StatementKind::Unknown { line, meant: None, .. } if !line.text.starts_with(['+', '-']))
}

/// Those below the last `add_quest`, unless the event may go on elsewhere after them.
fn late_settings(body: &[Statement]) -> Vec<QuestStep> {
    let (mut late, mut may_repeat) = (Vec::new(), false);
    tree::visit(body, &mut |statement| match &statement.kind {
        StatementKind::While(_, inner) => tree::visit(inner, &mut |it| {
            may_repeat |= matches!(it.kind, StatementKind::Instruction { name: "add_quest", .. })
        }),
        StatementKind::Instruction { name: "add_quest", .. }
        | StatementKind::Go { .. }
        | StatementKind::Jump(_) => late.clear(),
        StatementKind::Unknown { line, .. } if !line.text.starts_with(['+', '-']) => late.clear(),
        kind @ StatementKind::Instruction { name, args, .. }
            if name.starts_with("q_") && !resets(args) =>
        {
            late.push(QuestStep::Late { name, part: quest_part(kind), at: statement.span })
        }
        _ => {}
    });
    if may_repeat { Vec::new() } else { late }
}

/// As `q_area NULL` and `q_diff 0` do, which may be meant for the quests of later events.
fn resets(args: &[Expr]) -> bool {
    match args.first().map(|arg| &arg.kind) {
        Some(ExprKind::Int(0)) => true,
        Some(ExprKind::Text(text)) => text == "NULL",
        _ => false,
    }
}

fn quest_part(kind: &StatementKind) -> u64 {
    let part =
        |name: &str| QUEST_PARTS.iter().position(|part| *part == name).map_or(0, |at| 1 << at);
    match kind {
        StatementKind::Instruction { name, .. } => part(name),
        StatementKind::Unknown { line, meant, .. }
            if line.text.starts_with("q_") || meant.is_some_and(|meant| part(meant) != 0) =>
        {
            ALL_PARTS
        }
        _ => 0,
    }
}

/// Lets the bits of each event flow along `edges`, until nothing changes.
fn spread(bits: &mut [u64], edges: impl Iterator<Item = (usize, usize)>) {
    let edges: Vec<_> = edges.map(|(from, to)| (from as u32, to as u32)).collect();
    Graph::new(bits.len(), &edges).spread(bits);
}

/// A part of a quest may be set in the event, in one that it calls, or in one that leads to it.
pub(super) fn check(scripts: &[Script], edges: &[Edge], findings: &mut Findings) {
    let steps = |at: usize| scripts[at].facts.iter().flat_map(|facts| &facts.quest).copied();
    if !(0..scripts.len()).flat_map(steps).any(|step| matches!(step, QuestStep::Adds(_))) {
        return;
    }
    let parts = |step| if let QuestStep::Sets(parts) = step { parts } else { 0 };
    let mut sets: Vec<_> =
        (0..scripts.len()).map(|at| steps(at).fold(0, |all, step| all | parts(step))).collect();
    let calls = edges.iter().filter(|edge| edge.returns);
    for call in calls.clone().filter(|call| call.to.is_none()) {
        sets[call.from] = ALL_PARTS;
    }
    spread(&mut sets, calls.clone().filter_map(|call| Some((call.to?, call.from))));

    let inward = edges.iter().filter_map(|edge| Some((edge.from, edge.to?)));
    let mut inherited = vec![0; scripts.len()];
    for (from, to) in inward.clone() {
        inherited[to] |= sets[from];
    }
    spread(&mut inherited, inward.clone());

    // What an event sets within a call may be meant for its caller's quest.
    let (mut given, mut is_called) = (vec![0; scripts.len()], vec![0; scripts.len()]);
    for call in calls {
        given[call.from] |= call.to.map_or(ALL_PARTS, |to| sets[to]);
        if let Some(to) = call.to {
            is_called[to] = 1;
        }
    }
    spread(&mut is_called, inward);

    for at in 0..scripts.len() {
        let mut set = given[at] | inherited[at];
        // The last `add_quest`, and the parts that were set by then.
        let mut added = None;
        for step in steps(at) {
            if let QuestStep::Adds(span) = step {
                added = Some((span, set));
            }
            match step {
                QuestStep::Sets(parts) => set |= parts,
                // A jump may have come from further down.
                QuestStep::Label => set |= sets[at],
                QuestStep::Adds(span) if set != ALL_PARTS => {
                    let missing = (0..).zip(QUEST_PARTS).filter(|(bit, _)| set & 1 << bit == 0);
                    let missing = one_of(missing.map(|(_, part)| part));
                    let finding = INCOMPLETE_QUEST
                        .at(span, format!("no {missing} comes before this quest is added"));
                    findings.push(finding.help(
                        "a quest needs a name (`q_nm`), an event (`q_ev`) and a reward (`q_rew`)",
                    ));
                }
                QuestStep::Adds(_) => {}
                QuestStep::Late { name, part, at: span } => {
                    // A part that the quest lacks has its finding there.
                    if let Some((added, parts)) = added
                        && part & !parts == 0
                        && is_called[at] == 0
                    {
                        let message =
                            format!("`{name}` comes too late: the quest is added already");
                        let finding = LATE_QUEST_SETTING.at(span, message);
                        findings.push(finding.related(added, "it is added here"));
                    }
                }
            }
        }
    }
}
