//! Follows the links between the events of all files.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use modpacker_core::schema::Severity;
use modpacker_core::{Findings, Reading, Reference, Suggester, nearest, plural, shown};
use modpacker_format::Value;
use modpacker_script::graph;

use super::event::{Event, Events};
use super::links::Link;
use super::rules::{LOOP_WITHOUT_DELAY, UNKNOWN_EVENT_TYPE, UNTRIGGERED_EVENT};
use super::wiring::{self, LinkTarget};
use super::{event_types, guid};
use crate::aliases::{Context, Key};

/// The types that pass on whatever signal they get.
const RELAYS: [&str; 4] = ["hub", "switch", "dispatch", "timed_dispatch"];
/// A message names this many events of a loop, or of a dead chain.
const NAMED: usize = 5;

struct Graph<'a> {
    events: &'a [Event],
    /// Of two events with one GUID, the first.
    by_id: HashMap<&'a str, usize>,
    suggester: OnceCell<Suggester<'a>>,
}

/// Checks the events as a whole, and adds their records to `reading`.
pub(super) fn check(events: Events, context: &Context, reading: &mut Reading) {
    let Events { mut list, unread, mut mentioned } = events;
    wiring::follow_pipes(&mut list, &mentioned);
    let by_id = list.iter().enumerate().rev().map(|(at, event)| (event.record.id.as_str(), at));
    let graph = Graph { events: &list, by_id: by_id.collect(), suggester: OnceCell::new() };
    let findings = &mut reading.findings;
    let zone = Key::of(&context.schema.tables["events"].fields, "update");
    let mut references = Vec::new();
    for event in &list {
        findings.extend(wiring::of_event(event, zone));
        let mut own = Vec::new();
        for link in &event.links.list {
            findings.extend(wiring::of_link(event, link, graph.target(link, context)));
            if !unread.contains(&link.target) {
                own.extend(graph.reference(link, context, &mut mentioned, findings));
            }
        }
        references.push(own);
    }

    let foreign =
        context.external_records("events").filter_map(|(_, it)| it.get("events")?.as_list());
    mentioned.extend(foreign.flatten().filter_map(|it| Some(it.get("guid")?.as_str()?.to_owned())));
    unknown_types(&list, context, findings);
    graph.every_event_is_triggered(&mentioned, findings);
    graph.every_loop_waits(findings);
    for (mut event, references) in list.into_iter().zip(references) {
        event.record.references.extend(references);
        reading.records.push(event.record);
    }
}

impl<'a> Graph<'a> {
    fn target(&self, link: &Link, context: &Context<'a>) -> Option<LinkTarget<'a>> {
        let own = self.by_id.get(link.target.as_str()).map(|at| &self.events[*at].record);
        let fields = match own {
            Some(record) => &record.fields,
            None => context.external_records.get("events")?.get(&link.target)?.as_map()?,
        };
        let (type_name, kind) = (fields.get("type")?.as_str()?, fields.get("kind")?.as_str()?);
        Some(LinkTarget { type_name, kind, at: own.map(|record| record.span) })
    }

    /// What the resolver should look up. A mistyped GUID is one mistake, at whichever end it is.
    fn reference(
        &self,
        link: &Link,
        context: &Context,
        mentioned: &mut HashSet<String>,
        findings: &mut Findings,
    ) -> Option<Reference> {
        let is_own = self.by_id.contains_key(link.target.as_str());
        if !is_own {
            let suggester =
                self.suggester.get_or_init(|| Suggester::new(self.by_id.keys().copied()));
            let near = suggester.nearest(&link.target);
            if let Some(near) = near.filter(|near| strsim::osa_distance(near, &link.target) == 1) {
                mentioned.insert(near.into());
                if !guid::is_well_formed(near) {
                    return None;
                }
            }
        }

        let is_copied =
            is_own && self.events[self.by_id[link.target.as_str()]].guid == link.written;
        if !is_copied && let Some(fault) = guid::fault(&link.written, link.at) {
            findings.push(fault.severity(Severity::Warning));
            if !is_own {
                return None;
            }
        }
        let help = "if it is elsewhere in the world, list it as `events` under `[known]` in \
                    modpacker.toml";
        let reference = Reference::new(context.schema.kind("events"), &link.target, link.at);
        Some(Reference { help: Some(help), role: modpacker_core::schema::Role::Goto, ..reference })
    }

    /// For each event, those that its links lead to, as far as they `count`.
    fn edges(&self, count: impl Fn(&Event, &Link, &Event) -> bool) -> graph::Graph {
        let mut edges = Vec::new();
        for (position, from) in (0..).zip(self.events) {
            for link in &from.links.list {
                if let Some(&to) = self.by_id.get(link.target.as_str())
                    && count(from, link, &self.events[to])
                {
                    edges.push((position, to as u32));
                }
            }
        }
        graph::Graph::new(self.events.len(), &edges)
    }

    /// A dead chain is one finding at its head, and so is a cycle.
    fn every_event_is_triggered(&self, mentioned: &HashSet<String>, findings: &mut Findings) {
        let edges = self.edges(may_trigger);
        let entries = self.events.iter().enumerate().filter(|&(at, event)| {
            let id = &event.record.id;
            // No link can lead to an event whose GUID is faulty or taken, which is reported already.
            let is_unreachable = !guid::is_well_formed(id) || self.by_id[id.as_str()] != at;
            is_unreachable || starts_itself(event) || mentioned.contains(id)
        });
        let mut is_settled = edges.reachable(entries.map(|(at, _)| at), |_| true);
        let linked: HashSet<_> = self.edges(|_, _, _| true).edges().map(|(_, to)| to).collect();
        for members in edges.sources() {
            let (at, event) = (members[0], &self.events[members[0]]);
            if is_settled[at] {
                continue;
            }

            let island = edges.reach(at, &mut is_settled);
            let help = if members.len() > 1 || edges.successors(at).any(|to| to == at) {
                "only events that it starts itself lead back to it: link a trigger to one of them"
            } else if linked.contains(&at) {
                "links lead to it, but none sends `default`"
            } else {
                "add its GUID, with `default`, to the `events` of a trigger"
            };
            let message =
                format!("nothing triggers the `{}` `{}`", event.type_name(), event.record.id);
            let mut finding = UNTRIGGERED_EVENT.at(event.record.span, message).help(help);
            for other in island[1..].iter().take(NAMED).map(|&other| &self.events[other]) {
                let label = format!("so this `{}` never runs", other.type_name());
                finding = finding.related(other.record.span, label);
            }
            findings.push(finding);
        }
    }

    fn every_loop_waits(&self, findings: &mut Findings) {
        let edges = self.edges(fires_at_once);
        let components = edges.strongly_connected();
        let mut loops: BTreeMap<usize, Vec<&Event>> = BTreeMap::new();
        for (at, event) in self.events.iter().enumerate() {
            if edges.successors(at).any(|to| components[to] == components[at]) {
                loops.entry(components[at]).or_default().push(event);
            }
        }

        for members in loops.values() {
            let through = match members.len() - 1 {
                0 => String::new(),
                others => format!(" through {}", plural(others, "other event")),
            };
            let name = members[0].type_name();
            let message =
                format!("this `{name}` triggers itself{through}, in a loop with no delay");
            let mut finding = LOOP_WITHOUT_DELAY.at(members[0].record.span, message);
            for other in members[1..].iter().take(NAMED) {
                let label = format!("this `{}` is in the loop", other.type_name());
                finding = finding.related(other.record.span, label);
            }
            findings.push(finding.help("the game may freeze: put a `chrono_local` into the loop"));
        }
    }
}

/// An event of an unknown type may well do so.
fn starts_itself(event: &Event) -> bool {
    !matches!(event.record.text("kind"), Some("simple" | "active"))
        || event.parameter("is_running") == Some(&Value::Bool(true))
}

fn may_trigger(from: &Event, link: &Link, to: &Event) -> bool {
    // A dispatcher sends the signal that it got, whatever its link says.
    if from.type_name().ends_with("dispatch") {
        return true;
    }
    let to = to.type_name();
    match link.signal {
        // On `reset` a creator takes away what the room was built with, which is a use of its own.
        Some("reset") => RELAYS.contains(&to) || to.starts_with("create_"),
        Some("activate" | "deactivate") => to == "hub",
        _ => true,
    }
}

fn fires_at_once(from: &Event, link: &Link, to: &Event) -> bool {
    let is_instant = match from.type_name() {
        "switch" | "hub" | "dice" | "counter" | "dispatch" => true,
        "chrono_local" | "timed_dispatch" => from.parameter("timer") == Some(&Value::Int(0)),
        _ => false,
    };
    let between_hubs = from.type_name() == "hub" && to.type_name() == "hub";
    is_instant
        && match link.signal {
            Some("default" | "pipe") => true,
            Some("reset" | "pipe_inv") => between_hubs,
            _ => false,
        }
}

/// Our list of types is partial, so each unknown one is reported once.
fn unknown_types(events: &[Event], context: &Context, findings: &mut Findings) {
    let mut uses: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for Event { record, .. } in events.iter().filter(|event| event.form.is_none()) {
        if let Some(name) = record.text("type") {
            uses.entry(name).or_default().push(record.span_of("type"));
        }
    }
    uses.retain(|name, _| !context.exists_elsewhere("event_types", name));
    let declared = context.known.get("event_types").into_iter().flatten().map(String::as_str);
    for (name, places) in uses {
        let known = event_types(context.schema).map(|(name, _)| name).chain(declared.clone());
        let finding = UNKNOWN_EVENT_TYPE
            .at(places[0], format!("no event type is named `{}`", shown(name)))
            .suggest(nearest(name, known))
            .unless_known("if the game has it,", "event_types", name);
        findings.push(finding.once_for(name, places[1..].iter().copied()));
    }
}
