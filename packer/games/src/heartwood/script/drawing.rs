//! The rules about when an event is drawn or placed.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{Effect, Role, Severity};
use modpacker_core::{Findings, Reading, Record, Spelling, shown};
use modpacker_script::flow::rules::NO_EFFECT;
use modpacker_script::flow::{Op, alternatives};

use super::facts::Script;
use crate::aliases::Context;
use crate::heartwood::rules::{CONFLICTING_ATTRIBUTES, NOT_AN_ENCHANTMENT};

/// Attributes that no player can meet together, and why.
const EXCLUSIVE: [(&str, &str, &str); 3] = [
    ("first_only", "notfirst_only", "nobody is both first and not first"),
    ("lastplace_only", "notlast_only", "nobody is both last and not last"),
    ("first_only", "lastplace_only", "among several players, nobody is both first and last"),
];
const NOT_LAST: [&str; 2] = ["first_only", "notlast_only"];
/// What only matters for an event that is drawn.
const FOR_DRAWING: [&str; 7] = [
    "group",
    "loc",
    "first_only",
    "notfirst_only",
    "lastplace_only",
    "notlast_only",
    "not_in_quests",
];

pub(super) fn attributes_agree(event: &Record, findings: &mut Findings) {
    let has = |name: &str| event.fields.get(name).is_some();
    let exclusive = EXCLUSIVE.into_iter().find(|(a, b, _)| has(a) && has(b));
    let for_last = NOT_LAST.into_iter().find(|it| has(it) && event.text("group") == Some("snok"));
    let for_last =
        for_last.map(|it| ("group", it, "`snok` events are for the player in last place"));
    if let Some((a, b, why)) = exclusive.or(for_last) {
        let (first, second) = if event.span_of(a) < event.span_of(b) { (a, b) } else { (b, a) };
        let message =
            format!("with both `{first}` and `{second}`, this event is never drawn: {why}");
        let finding = CONFLICTING_ATTRIBUTES.at(event.span_of(second), message);
        findings.push(finding.related(event.span_of(first), "the other one is here"));
    } else if let Some(unused) = FOR_DRAWING.into_iter().find(|it| has("special") && has(it)) {
        let message = format!("a special event is never drawn, so `{unused}` has no effect");
        let finding = CONFLICTING_ATTRIBUTES.at(event.span_of(unused), message);
        findings.push(finding.severity(Severity::Note));
    }
    if has("enchantment_diff") && !event.was_written("enchantment") {
        let message = "this event is not an `enchantment`, so `enchantment_diff` has no effect";
        findings.push(
            NO_EFFECT.at(event.span_of("enchantment_diff"), message).severity(Severity::Note),
        );
    }
}

/// What is placed on the map must be an enchantment, and `not_in_quests` must name a quest's goal.
pub(super) fn events_fit_their_uses(scripts: &[Script], context: &Context, reading: &mut Reading) {
    let record = |position: u32| &reading.stored[position as usize];
    let mut placed = Vec::new();
    for step in scripts.iter().flat_map(|script| script.lowered.steps.iter()) {
        if let Op::Do { form, args, .. } = &*step.op
            && form.effect == Some(Effect::Place)
        {
            let events = args.first().into_iter().flat_map(alternatives);
            placed.extend(events.filter_map(|event| Some((event.as_text()?, event.at))));
        }
    }

    let (mut awaited, mut goals) = (Vec::new(), HashSet::default());
    for reference in reading.references.iter().filter(|it| it.to[0] == "events") {
        let (id, owner) = (reference.id.as_str(), reference.owner.map(record));
        match reference.role {
            Role::Tests => awaited.push((id, reference.span)),
            Role::Quest => {
                goals.insert(id);
            }
            _ if owner.is_some_and(|it| it.table == "scenarios") => {
                let listed = owner.and_then(|scenario| scenario.get("enchant_events"));
                let listed = listed.as_ref().and_then(|it| it.as_list()).unwrap_or_default();
                if listed.iter().any(|it| it.as_str() == Some(id)) {
                    placed.push((id, reference.span));
                }
            }
            _ => {}
        }
    }
    if placed.is_empty() && awaited.is_empty() {
        return;
    }

    // An event that overrides another may keep its attributes, and be the goal of the game's quests.
    let own =
        scripts.iter().filter(|it| record(it.record).table == "events" && !it.attributes.overrides);
    let own: HashMap<_, _> = own.map(|event| (record(event.record).id.as_str(), event)).collect();
    let mut findings = Findings::default();
    for (id, at) in placed {
        if let Some(event) = own.get(id).filter(|event| !event.attributes.enchantment) {
            let finding = NOT_AN_ENCHANTMENT
                .at(at, format!("the event `{}` is not an enchantment", shown(id)));
            findings.push(finding.related(record(event.record).span, "defined here"));
        }
    }

    let may_be_any = reading
        .occurrences
        .iter()
        .any(|it| it.role == Role::Quest && it.spelling == Spelling::Computed);
    let unclear = Script::with_facts(scripts).flat_map(|(_, facts)| &facts.unclear);
    goals.extend(unclear.map(|word| word.as_str()));
    let is_mistyped =
        |goal: &&str| !own.contains_key(goal) && !context.exists_elsewhere("events", goal);
    let mistyped = modpacker_core::Suggester::new(goals.iter().copied().filter(is_mistyped));
    for (id, at) in awaited {
        if own.contains_key(id)
            && !goals.contains(id)
            && !may_be_any
            && mistyped.nearest(id).is_none()
        {
            let message =
                format!("no quest has `q_ev {}`, so listing it here has no effect", shown(id));
            let help =
                "`not_in_quests` lists the events at the goals of quests, not those that give them";
            findings.push(NO_EFFECT.at(at, message).help(help));
        }
    }
    reading.findings.append(findings);
}
