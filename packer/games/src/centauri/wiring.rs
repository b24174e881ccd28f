//! Rules about one event and its links.

use std::collections::{HashMap, HashSet};

use modpacker_core::{Finding, Record, Span, plural};

use super::event::Event;
use super::links::Link;
use super::rules::{
    CHAINED_CHRONO, DISPATCH_COUNT, LINK_FROM_SIMPLE_EVENT, PIPE_OUTSIDE_HUB, SIGNAL_TO_PASSIVE,
    VIEW_LEAVE_ZONE,
};
use crate::aliases::Key;

/// What a link leads to, in this mod or in one that it depends on.
pub(super) struct LinkTarget<'a> {
    pub type_name: &'a str,
    pub kind: &'a str,
    pub at: Option<Span>,
}

/// Where all that reaches a hub is `default`, or all is `reset`, that is what its `pipe` links send.
/// A hub that is `mentioned` in text that was not read may get anything.
pub(super) fn follow_pipes(events: &mut [Event], mentioned: &HashSet<String>) {
    let mut arriving = HashMap::new();
    for from in events.iter() {
        for link in &from.links.list {
            // A dispatcher sends the signal that it got, whatever its link says.
            let signal = link.signal.filter(|it| {
                ["default", "reset"].contains(it) && !from.type_name().ends_with("dispatch")
            });
            let all = arriving.entry(link.target.clone()).or_insert(signal);
            if *all != signal {
                *all = None;
            }
        }
    }

    let is_known_hub =
        |it: &&mut Event| it.type_name() == "hub" && !mentioned.contains(&it.record.id);
    for hub in events.iter_mut().filter(is_known_hub) {
        let Some(&Some(signal)) = arriving.get(&hub.record.id) else { continue };
        for link in hub.links.list.iter_mut().filter(|link| link.signal == Some("pipe")) {
            link.signal = Some(signal);
        }
    }
}

pub(super) fn of_event(event: &Event, zone: Key) -> Option<Finding> {
    match event.type_name() {
        "dispatch" | "timed_dispatch" => count_matches_links(event),
        "view_leave" => updates_in_world(event, zone),
        _ if is_simple(&event.record) => has_no_links(event),
        _ => None,
    }
}

fn is_simple(record: &Record) -> bool {
    record.text("kind") == Some("simple")
}

fn has_no_links(event: &Event) -> Option<Finding> {
    let first = event.links.list.first()?;
    let message = format!("`{}` sends no signal, so its links do nothing", event.type_name());
    Some(
        LINK_FROM_SIMPLE_EVENT
            .at(first.at, message)
            .help("move them to the trigger that starts it"),
    )
}

fn count_matches_links(event: &Event) -> Option<Finding> {
    let count = usize::try_from(event.parameter("count")?.as_int()?).ok()?;
    let links = event.links.written;
    if count == links {
        return None;
    }

    let has = plural(links, "link");
    let message = format!("`count` is {count}, and this `{}` has {has}", event.type_name());
    let help = format!("write `\"count\": {links}`, or fix the links");
    Some(DISPATCH_COUNT.at(event.count_at, message).help(help))
}

fn updates_in_world(event: &Event, zone: Key) -> Option<Finding> {
    let (at, has) = match event.record.text("update") {
        None if !event.has_update => (event.record.span_of("type"), "no `update`".into()),
        Some(other) if other != "world" && zone.field.values().iter().any(|it| it == other) => {
            (event.record.span_of("update"), format!("`{other}`"))
        }
        _ => return None,
    };
    let message =
        format!("`view_leave` works properly only in the zone `world`, and this has {has}");
    let finding = VIEW_LEAVE_ZONE.at(at, message).help("write `\"update\": \"world\"`");
    Some(if event.has_update { finding.fix(at, "\"world\"") } else { finding })
}

pub(super) fn of_link(event: &Event, link: &Link, target: Option<LinkTarget>) -> Option<Finding> {
    let (from, signal) = (event.type_name(), link.signal?);
    if is_simple(&event.record) {
        return None;
    }
    if signal.starts_with("pipe") && !["hub", ""].contains(&from) {
        let message =
            format!("only a `hub` can send `{signal}`, and this event's type is `{from}`");
        let help = "send `default`, `reset`, `activate` or `deactivate`, or put a `hub` in between";
        return Some(PIPE_OUTSIDE_HUB.at(link.signal_at, message).help(help));
    }
    if signal != "default" {
        return None;
    }

    let target = target?;
    let mut finding = if target.kind == "passive" {
        let message =
            format!("`default` does nothing to the passive trigger `{}`", target.type_name);
        SIGNAL_TO_PASSIVE
            .at(link.signal_at, message)
            .help("only the player sets it off: send `activate`, `deactivate` or `reset`")
    } else if from == "chrono" && target.type_name == "chrono" {
        CHAINED_CHRONO
            .at(link.at, "a `chrono` cannot start a `chrono` directly: the game has one such timer")
            .help("use a `chrono_local` for one of them, or put one in between")
    } else {
        return None;
    };
    if let Some(at) = target.at {
        finding = finding.related(at, "the link leads here");
    }
    Some(finding)
}
