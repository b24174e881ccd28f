//! The rules about how events lead to one another.

use std::collections::{HashMap, HashSet};

use modpacker_format::Value;
use modpacker_schemas::Severity;

use super::Constants;
use super::tree::{self, Expr, ExprKind, Kind, Unit};
use super::variables::argument_number;
use crate::heartwood::rules::{
    INCOMPLETE_QUEST, MISSING_OVERRIDE, NEVER_DRAWN, NEVER_STARTED, WRONG_ARGUMENTS,
};
use crate::shared::rules::UNKNOWN_ID;
use crate::shared::{
    Context, Finding, Findings, Reading, Record, Span, Suggester, make_known, nearest, plural,
    shown,
};

/// What `add_quest` relies on. A set of them is a bit each.
const QUEST_PARTS: [&str; 3] = ["q_nm", "q_ev", "q_rew"];
const ALL_PARTS: u8 = 0b111;

fn is(record: &Record, flag: &str) -> bool {
    record.fields.get(flag) == Some(&Value::Bool(true))
}

/// A `goto` or `call`.
struct Passage {
    from: usize,
    /// `None` if it leads out of the mod, or we cannot tell where.
    to: Option<usize>,
    returns: bool,
    /// `None` if their number is hidden.
    arguments: Option<usize>,
    at: Span,
}

pub(super) fn check(
    units: &[Unit],
    constants: &Constants,
    context: &Context,
    reading: &mut Reading,
) {
    let events: Vec<_> = units.iter().filter(|unit| unit.record.table == "events").collect();
    let numbers: HashMap<_, _> =
        events.iter().enumerate().map(|(at, event)| (event.record.id.as_str(), at)).collect();
    let mut passages = Vec::new();
    for (from, event) in events.iter().enumerate() {
        tree::visit(&event.body, &mut |statement| {
            let Kind::Go { event, args, returns, .. } = &statement.kind else { return };
            let arguments = (!args.iter().any(Expr::hides_count)).then_some(args.len());
            let mut add =
                |to, at| passages.push(Passage { from, to, returns: *returns, arguments, at });
            if !constants.ids(event, &mut |id, at| add(numbers.get(id).copied(), at.span)) {
                add(None, event.span);
            }
        });
    }
    quests_are_described(&events, &passages, &mut reading.findings);
    events_get_their_arguments(&events, &passages, &mut reading.findings);
    let started = started(&events, &numbers, &reading.records);
    let overridden = events.iter().filter(|event| !is(&event.record, "override"));
    let overridden: HashSet<_> = overridden.map(|event| event.record.id.as_str()).collect();
    for Unit { record, .. } in &events {
        let exists = context.exists_elsewhere("events", &record.id);
        match (is(record, "override"), exists) {
            (false, true) => reading.findings.push(missing_override(record, context)),
            (true, false) if !overridden.contains(record.id.as_str()) => {
                reading.findings.extend(overrides_nothing(record, context));
            }
            _ => {}
        }
        // Whatever starts the event that it stands in for starts this one.
        if !exists || is(record, "override") {
            can_occur(record, started.contains(record.id.as_str()), &mut reading.findings);
        }
    }
}

/// The guide states the error for the base game's events, and is silent on other mods'.
fn missing_override(event: &Record, context: &Context) -> Finding {
    let (id, list) = (&event.id, &context.schema.ids["events"]);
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
fn overrides_nothing(event: &Record, context: &Context) -> Option<Finding> {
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
        "no event that we know is named `{}`, and the game refuses to override nothing",
        shown(&event.id)
    );
    let finding = UNKNOWN_ID.at(event.span, message).suggest(meant);
    Some(finding.help(format!("if the base game has it, {}", make_known("events", &event.id))))
}

fn quest_part(kind: &Kind) -> u8 {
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
fn spread(bits: &mut [u8], edges: impl Iterator<Item = (usize, usize)>) {
    let mut onward = vec![Vec::new(); bits.len()];
    edges.for_each(|(from, to)| onward[from].push(to));
    let mut pending: Vec<_> = (0..bits.len()).collect();
    while let Some(from) = pending.pop() {
        for &to in &onward[from] {
            if bits[from] & !bits[to] != 0 {
                bits[to] |= bits[from];
                pending.push(to);
            }
        }
    }
}

/// A part of a quest may be set in the event, in one that it calls, or in one that leads to it.
fn quests_are_described(events: &[&Unit], passages: &[Passage], findings: &mut Findings) {
    let mut sets = vec![0; events.len()];
    for (set, event) in sets.iter_mut().zip(events) {
        tree::visit(&event.body, &mut |statement| *set |= quest_part(&statement.kind));
    }
    let calls = passages.iter().filter(|passage| passage.returns);
    calls.clone().filter(|call| call.to.is_none()).for_each(|call| sets[call.from] = ALL_PARTS);
    spread(&mut sets, calls.clone().filter_map(|call| Some((call.to?, call.from))));
    let mut given = vec![0; events.len()];
    calls.for_each(|call| given[call.from] |= call.to.map_or(ALL_PARTS, |to| sets[to]));
    let mut inherited = vec![0; events.len()];
    let inward = passages.iter().filter_map(|passage| Some((passage.from, passage.to?)));
    inward.clone().for_each(|(from, to)| inherited[to] |= sets[from]);
    spread(&mut inherited, inward);

    for (at, event) in events.iter().enumerate() {
        let mut set = given[at] | inherited[at];
        tree::visit(&event.body, &mut |statement| {
            // After a label, a jump may have come from further down.
            set |= if let Kind::Label(_) = statement.kind {
                sets[at]
            } else {
                quest_part(&statement.kind)
            };
            if matches!(statement.kind, Kind::Instruction { name: "add_quest", .. })
                && set != ALL_PARTS
            {
                let missing = (0..).zip(QUEST_PARTS).filter(|(bit, _)| set & 1 << bit == 0);
                let missing = crate::shared::one_of(missing.map(|(_, part)| part));
                let finding = INCOMPLETE_QUEST
                    .at(statement.span, format!("no {missing} comes before this quest is added"));
                findings.push(finding.help(
                    "a quest needs a name (`q_nm`), an event (`q_ev`) and a reward (`q_rew`)",
                ));
            }
        });
    }
}

/// An event that reads `arg_2` needs three, unless it looks at how many it has.
fn events_get_their_arguments(events: &[&Unit], passages: &[Passage], findings: &mut Findings) {
    let needs = |event: &&Unit| {
        let (mut highest, mut counts) = (None, false);
        tree::visit_expressions(&event.body, &mut |expr| {
            if let ExprKind::Variable(name) = expr.kind {
                counts |= matches!(name, "argc" | "argv");
                highest = highest.max(argument_number(name).map(|number| (number, expr.span)));
            }
        });
        highest.filter(|_| !counts)
    };
    let needs: Vec<_> = events.iter().map(needs).collect();
    for passage in passages {
        if let (Some(to), Some(given)) = (passage.to, passage.arguments)
            && let Some((number, read)) = needs[to].filter(|(number, _)| *number >= given)
        {
            let message = format!(
                "`{}` reads `arg_{number}`, and is given {}",
                shown(&events[to].record.id),
                plural(given, "argument")
            );
            findings.push(WRONG_ARGUMENTS.at(passage.at, message).related(read, "read here"));
        }
    }
}

/// The events that something other than themselves names, even by a typo or in an unclear line.
fn started<'s>(
    events: &[&'s Unit],
    numbers: &HashMap<&'s str, usize>,
    tables: &'s [Record],
) -> HashSet<&'s str> {
    let mut named = HashSet::new();
    for record in tables.iter().chain(events.iter().map(|event| &event.record)) {
        let barred: Vec<_> =
            record.list("not_in_quests").iter().filter_map(Value::as_str).collect();
        let references = record.references.iter().filter(|reference| reference.to[0] == "events");
        let leads = |id: &&str| record.table != "events" || *id != record.id;
        // `not_in_quests` names events too, and starts none.
        let mut ids: Vec<_> =
            references.map(|reference| reference.id.as_str()).filter(leads).collect();
        for id in barred {
            ids.iter().position(|named| *named == id).map(|at| ids.swap_remove(at));
        }
        named.extend(ids);
    }
    let mistyped: Vec<_> = named.iter().copied().filter(|id| !numbers.contains_key(id)).collect();
    if !mistyped.is_empty() {
        let unnamed = Suggester::new(numbers.keys().copied().filter(|id| !named.contains(id)));
        named.extend(mistyped.into_iter().filter_map(|id| unnamed.nearest(id)));
    }
    named.extend(events.iter().flat_map(|event| tree::unclear_names(&event.body)));
    named
}

fn can_occur(event: &Record, started: bool, findings: &mut Findings) {
    let id = shown(&event.id);
    let given = |attribute: &&str| event.was_written(attribute);
    if ["starter", "enchantment"].iter().any(given) {
        return;
    }
    if given(&"special") {
        if !started && !is(event, "override") {
            let finding =
                NEVER_STARTED.at(event.span, format!("nothing starts the special event `{id}`"));
            findings.push(
                finding.help(
                    "lead to it with `goto`, `call` or `q_ev`, or from a monster or a scenario",
                ),
            );
        }
        return;
    }
    let missing: Vec<_> =
        ["group", "loc"].into_iter().filter(|attribute| !given(attribute)).collect();
    let message = format!(
        "the event `{id}` has no {}, so it is never drawn",
        crate::shared::one_of(&missing)
    );
    let finding = NEVER_DRAWN.at(event.span, message);
    findings.push(match missing.len() {
        0 => return,
        2 if is(event, "override") => return,
        2 if started => {
            finding.severity(Severity::Note).help("something else starts it, so mark it `special`")
        }
        _ => finding.help(
            "a random event needs both, such as `group good` and `loc forest`; \
             any other is `special`",
        ),
    });
}

/// Makes records of the units. An event marked `override` replaces the mod's other one of that id.
pub(super) fn apply_overrides(units: Vec<Unit>, reading: &mut Reading) {
    let overriding = units.iter().filter(|unit| is(&unit.record, "override"));
    let winners: HashMap<_, _> =
        overriding.map(|unit| (unit.record.id.clone(), unit.record.span)).collect();
    for Unit { mut record, .. } in units {
        if record.table == "events"
            && winners.get(&record.id).is_some_and(|winner| *winner != record.span)
        {
            reading.references.append(&mut record.references);
        } else {
            reading.records.push(record);
        }
    }
}
