//! The rules about how events lead to one another.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::UNKNOWN_ID;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{
    Finding, Findings, Reading, Span, StoredRecord, Suggester, nearest, one_of, plural, shown,
};
use modpacker_script::graph::Graph;

use super::constants::Constants;
use super::facts::{Attributes, Call, Facts, QuestStep, Script, Target};
use super::tree::{self, Expr, Kind, Statement};
use crate::aliases::Context;
use crate::heartwood::rules::{INCOMPLETE_QUEST, MISSING_OVERRIDE, NEVER_DRAWN, WRONG_ARGUMENTS};

/// What `add_quest` relies on. A set of them is a bit each.
const QUEST_PARTS: [&str; 3] = ["q_nm", "q_ev", "q_rew"];
const ALL_PARTS: u64 = 0b111;

/// Notes the calls in `body`, and what bears on quests.
pub(super) fn note(body: &[Statement], facts: &mut Facts) {
    // A line that is not understood, among those that describe a quest, may be any of them.
    let is_garbled = |it: &Statement| matches!(it.kind, Kind::Unknown { line, meant: None, .. } if !line.text.starts_with(['+', '-']));
    let is_beside = |a: &Statement, b: &Statement| is_garbled(a) && quest_part(&b.kind) != 0;
    if body.windows(2).any(|pair| is_beside(&pair[0], &pair[1]) || is_beside(&pair[1], &pair[0])) {
        facts.quest.push(QuestStep::Sets(ALL_PARTS));
    }
    tree::visit(body, &mut |statement| match &statement.kind {
        Kind::Go { event, args, returns, .. } => facts.calls.push(Call {
            targets: Target::all_in(event),
            returns: *returns,
            arguments: (!args.iter().any(Expr::hides_count)).then_some(args.len()),
            at: event.span,
        }),
        Kind::Label(_) => facts.quest.push(QuestStep::Label),
        Kind::Instruction { name: "add_quest", .. } => {
            facts.quest.push(QuestStep::Adds(statement.span))
        }
        kind if quest_part(kind) != 0 => facts.quest.push(QuestStep::Sets(quest_part(kind))),
        _ => {}
    });
}

/// One way that a `goto` or a `call` may lead, between positions among the scripts.
struct Edge {
    from: usize,
    /// `None` if it leads out of the mod, or we cannot tell where.
    to: Option<usize>,
    returns: bool,
    arguments: Option<usize>,
    at: Span,
}

pub(super) fn check(
    scripts: &[Script],
    constants: &Constants,
    context: &Context,
    reading: &mut Reading,
) {
    let record = |script: &Script| &reading.stored[script.record as usize];
    let events =
        || scripts.iter().enumerate().filter(|(_, script)| record(script).table == "events");
    let numbers = LazyCell::new(|| {
        events().map(|(at, event)| (record(event).id.as_str(), at)).collect::<HashMap<_, _>>()
    });
    let mut edges = Vec::new();
    for (from, script) in scripts.iter().enumerate() {
        for &Call { ref targets, returns, arguments, at } in
            script.facts.iter().flat_map(|facts| &facts.calls)
        {
            let (ids, are_all) = constants.ids(targets);
            let edge = |to, at| Edge { from, to, returns, arguments, at };
            edges.extend(ids.into_iter().map(|(id, at)| edge(numbers.get(id).copied(), at)));
            if !are_all {
                edges.push(edge(None, at));
            }
        }
    }
    let mut findings = Findings::default();
    quests_are_described(scripts, &edges, &mut findings);
    events_get_their_arguments(scripts, &edges, &reading.stored, &mut findings);

    let mut started = named_events(reading);
    // An event that a typo was meant for is not also never started.
    let mistyped: Vec<_> = started.iter().copied().filter(|id| !numbers.contains_key(id)).collect();
    if !mistyped.is_empty() {
        let waiting = events().filter(|(_, event)| {
            !event.attributes.group || !event.attributes.loc || event.attributes.special
        });
        let unnamed = Suggester::new(
            waiting.map(|(_, event)| record(event).id.as_str()).filter(|id| !started.contains(id)),
        );
        started.extend(mistyped.into_iter().filter_map(|id| unnamed.nearest(id)));
    }
    started.extend(
        Script::with_facts(scripts).flat_map(|(_, facts)| &facts.unclear).map(|name| name.as_str()),
    );

    // Of several events with one id, the last that is marked `override` counts.
    let overriding = events().filter(|(_, event)| event.attributes.overrides);
    let winners: HashMap<_, _> =
        overriding.map(|(_, event)| (record(event).id.as_str(), event.record)).collect();
    let losers = events().map(|(_, event)| event).filter(|event| {
        winners.get(record(event).id.as_str()).is_some_and(|winner| *winner != event.record)
    });
    let overridden: Vec<_> = losers.map(|event| event.record).collect();
    let replaced: HashSet<_> =
        overridden.iter().map(|at| reading.stored[*at as usize].id.as_str()).collect();
    for (_, event) in events() {
        let (record, attributes) = (record(event), event.attributes);
        let exists = context.exists_elsewhere("events", &record.id);
        if exists && !attributes.overrides {
            findings.push(missing_override(record, context));
            continue;
        }
        if attributes.overrides && !exists && !replaced.contains(record.id.as_str()) {
            findings.extend(overrides_nothing(record, context));
        }
        findings.extend(never_drawn(record, attributes, started.contains(record.id.as_str())));
    }
    drop((started, replaced, winners));
    drop(numbers);
    reading.overridden = overridden;
    reading.findings.append(findings);
}

/// The guide states the error for the base game's events, and is silent on other mods'.
fn missing_override(event: &StoredRecord, context: &Context) -> Finding {
    let (id, list) = (&event.id.to_string(), &context.schema.ids["events"]);
    let in_base = list.ids.contains(id) && !list.inferred.contains(id)
        || context.known.get("events").is_some_and(|ids| ids.contains(id))
        || context.base_records.get("events").is_some_and(|ids| ids.contains_key(id));
    let (place, severity) = if in_base {
        ("in the base game", Severity::Error)
    } else {
        ("outside this mod", Severity::Warning)
    };
    MISSING_OVERRIDE
        .at(event.span, format!("the event `{}` exists already {place}", shown(id)))
        .severity(severity)
        .help("to replace it, write `override` after the id")
}

/// Without `--base`, only a near id can show that the base game lacks this one.
fn overrides_nothing(event: &StoredRecord, context: &Context) -> Option<Finding> {
    let listed = context.schema.ids["events"]
        .ids
        .iter()
        .chain(context.known.get("events").into_iter().flatten());
    let others = listed.chain(context.neighbours("events").map(|(id, _)| id));
    let meant = nearest(&event.id, others.map(String::as_str));
    if meant.is_none() && !context.base_records.contains_key("events") {
        return None;
    }
    let message = format!(
        "no known event is named `{}`, and the game refuses `override` if there is nothing to replace",
        shown(&event.id)
    );
    let finding = UNKNOWN_ID.at(event.span, message).suggest(meant);
    Some(finding.unless_known("if the base game has it,", "events", &event.id))
}

fn quest_part(kind: &Kind) -> u64 {
    let part =
        |name: &str| QUEST_PARTS.iter().position(|part| *part == name).map_or(0, |at| 1 << at);
    match kind {
        Kind::Instruction { name, .. } => part(name),
        Kind::Unknown { line, meant, .. }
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
fn quests_are_described(scripts: &[Script], edges: &[Edge], findings: &mut Findings) {
    let steps = |at: usize| scripts[at].facts.iter().flat_map(|facts| &facts.quest).copied();
    if !(0..scripts.len()).flat_map(steps).any(|step| matches!(step, QuestStep::Adds(_))) {
        return;
    }
    let parts = |step| if let QuestStep::Sets(parts) = step { parts } else { 0 };
    let mut sets: Vec<_> =
        (0..scripts.len()).map(|at| steps(at).fold(0, |all, step| all | parts(step))).collect();
    let calls = edges.iter().filter(|edge| edge.returns);
    calls.clone().filter(|call| call.to.is_none()).for_each(|call| sets[call.from] = ALL_PARTS);
    spread(&mut sets, calls.clone().filter_map(|call| Some((call.to?, call.from))));
    let mut given = vec![0; scripts.len()];
    calls.for_each(|call| given[call.from] |= call.to.map_or(ALL_PARTS, |to| sets[to]));

    let mut inherited = vec![0; scripts.len()];
    let inward = edges.iter().filter_map(|edge| Some((edge.from, edge.to?)));
    inward.clone().for_each(|(from, to)| inherited[to] |= sets[from]);
    spread(&mut inherited, inward);

    for at in 0..scripts.len() {
        let mut set = given[at] | inherited[at];
        for step in steps(at) {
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
            }
        }
    }
}

/// An event that reads `arg_2` needs three, unless it looks at how many it has.
fn events_get_their_arguments(
    scripts: &[Script],
    edges: &[Edge],
    records: &[StoredRecord],
    findings: &mut Findings,
) {
    for edge in edges {
        if let (Some(to), Some(given)) = (edge.to.map(|to| &scripts[to]), edge.arguments)
            && let Some((number, read)) = to.facts.as_ref().and_then(|facts| facts.needs_argument)
            && number >= given
        {
            let id = shown(&records[to.record as usize].id);
            let message =
                format!("`{id}` reads `arg_{number}`, and is given {}", plural(given, "argument"));
            findings.push(WRONG_ARGUMENTS.at(edge.at, message).related(read, "read here"));
        }
    }
}

/// The ids that something other than the event itself leads to.
fn named_events(reading: &Reading) -> HashSet<&str> {
    let leading =
        reading.references.iter().filter(|it| it.to[0] == "events" && it.role != Role::Tests);
    let from_elsewhere = leading.filter(|reference| {
        let owner = reference.owner.map(|at| &reading.stored[at as usize]);
        owner.is_some_and(|owner| owner.table != "events" || owner.id != reference.id)
    });
    from_elsewhere.map(|reference| reference.id.as_str()).collect()
}

fn never_drawn(event: &StoredRecord, attributes: Attributes, is_started: bool) -> Option<Finding> {
    let Attributes { starter, enchantment, special, group, loc, overrides } = attributes;
    let id = shown(&event.id);
    if starter || enchantment || special {
        return None;
    }
    let missing = match (group, loc) {
        (true, true) => return None,
        (false, false) if overrides => return None,
        (false, false) => "`group` or `loc`",
        (false, true) => "`group`",
        (true, false) => "`loc`",
    };
    let finding = NEVER_DRAWN
        .at(event.span, format!("the event `{id}` has no {missing}, so it is never drawn"));
    let finding = finding.concerns_here(if loc {
        "group"
    } else if group {
        "loc"
    } else {
        "special"
    });
    Some(if is_started && !group && !loc {
        finding.severity(Severity::Note).help("something else starts it, so mark it `special`")
    } else {
        finding.help("a random event needs both, such as `group good` and `loc forest`; any other is `special`")
    })
}
