//! The rules about how events lead to one another.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::UNKNOWN_ID;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{Finding, Findings, Reading, StoredRecord, Suggester, nearest, plural, shown};

use super::constants::Constants;
use super::facts::{Attributes, Call, Edge, Facts, IdSource, Script};
use super::tree::{self, Statement, StatementKind};
use super::{operands, quests};
use crate::aliases::Context;
use crate::heartwood::rules::{MISSING_OVERRIDE, NEVER_DRAWN, WRONG_ARGUMENTS};

/// Notes the calls in `body`.
pub(super) fn note(body: &[Statement], facts: &mut Facts) {
    tree::visit(body, &mut |statement| {
        if let StatementKind::Go { event, args, returns, .. } = &statement.kind {
            facts.calls.push(Call {
                targets: IdSource::all_in(event),
                returns: *returns,
                arguments: operands::count(args),
                at: event.span,
            });
        }
    });
}

/// Also gives the positions of the records that another one overrides.
pub(super) fn check(
    scripts: &[Script],
    constants: &Constants,
    context: &Context,
    reading: &Reading,
) -> (Findings, Vec<u32>) {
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
    quests::check(scripts, &edges, &mut findings);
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

    let overridden = overridden(scripts, &reading.stored);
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
            findings.push(overrides_nothing(record, context));
        }
        findings.extend(never_drawn(record, attributes, started.contains(record.id.as_str())));
    }
    (findings, overridden)
}

/// Of several events with one id, the last that is marked `override` counts. Gives the others' records.
fn overridden(scripts: &[Script], records: &[StoredRecord]) -> Vec<u32> {
    let record = |script: &Script| &records[script.record as usize];
    let events = scripts.iter().filter(|script| record(script).table == "events");
    let overriding = events.clone().filter(|event| event.attributes.overrides);
    let winners: HashMap<_, _> =
        overriding.map(|event| (record(event).id.as_str(), event.record)).collect();
    let losers = events.filter(|event| {
        winners.get(record(event).id.as_str()).is_some_and(|winner| *winner != event.record)
    });
    losers.map(|event| event.record).collect()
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
fn overrides_nothing(event: &StoredRecord, context: &Context) -> Finding {
    let listed = context.schema.ids["events"]
        .ids
        .iter()
        .chain(context.known.get("events").into_iter().flatten());
    let others = listed.chain(context.external_records("events").map(|(id, _)| id));
    let meant = nearest(&event.id, others.map(String::as_str));
    let message = format!(
        "no known event is named `{}`, and the game refuses `override` if there is nothing to replace",
        shown(&event.id)
    );
    let mut finding = UNKNOWN_ID.at(event.span, message).suggest(meant);
    if meant.is_none() && !context.base_records.contains_key("events") {
        finding.severity = Severity::Note;
    }
    finding.unless_known("if the base game has it,", "events", &event.id)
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
    let (missing, word) = match (group, loc) {
        (true, true) => return None,
        (false, false) if overrides => return None,
        (false, false) => ("`group` or `loc`", "special"),
        (false, true) => ("`group`", "group"),
        (true, false) => ("`loc`", "loc"),
    };
    let finding = NEVER_DRAWN
        .at(event.span, format!("the event `{id}` has no {missing}, so it is never drawn"))
        .unless_named_in_record(word);
    Some(if is_started && !group && !loc {
        finding.severity(Severity::Note).help("something else starts it, so mark it `special`")
    } else {
        finding.help("a random event needs both, such as `group good` and `loc forest`; any other is `special`")
    })
}
