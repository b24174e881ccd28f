//! Reads an event's `events`. The shape of a link is inferred, so any other is read where it can be.

use modpacker_core::tree::{Kind, Node};
use modpacker_core::{Draft, Finding, Findings, Span};
use modpacker_format::{Fields, Value};

use super::rules::LINK_SHAPE;
use super::{guid, json};
use crate::aliases::Key;

#[derive(Clone)]
pub(super) struct Link {
    /// The GUID as it is written, and the id that it stands for.
    pub written: String,
    pub target: String,
    pub at: Span,
    /// `None` if it is not one of the guide's.
    pub signal: Option<&'static str>,
    pub signal_at: Span,
}

#[derive(Clone, Default)]
pub(super) struct Links {
    pub list: Vec<Link>,
    /// How many are written, whether they could be read or not.
    pub written: usize,
}

/// Stores the links in `draft`, and returns them with their places.
pub(super) fn read(draft: &mut Draft, key: Key, node: &Node, findings: &mut Findings) -> Links {
    let items = match node.items() {
        None if node.is_empty() => &[],
        // One pair without the list around it.
        Some([first, second]) if is_guid(first) && !is_guid(second) && is_scalar(second) => {
            std::slice::from_ref(node)
        }
        _ => node.one_or_many(),
    };
    let lacks_list = items.first().is_some_and(|first| std::ptr::eq(first, node));
    if lacks_list {
        findings.push(odd_shape(node.head(), "`events` is not a list of pairs"));
    }

    let (mut links, mut values) = (Links { list: Vec::new(), written: items.len() }, Vec::new());
    for item in items {
        let is_pair = matches!(item.items(), Some([target, signal])
            if target.as_str().is_some() && signal.as_str().is_some() && !is_guid(signal));
        if !is_pair && !lacks_list {
            findings.push(odd_shape(item.head(), "this link is not a GUID and a signal's name"));
        }

        let Some((target, signal)) = parts(item) else { continue };
        let written = target.as_str().unwrap_or_default();
        let signal_key = Key::of(key.field.fields(), "signal");
        let value = match signal {
            None => signal_key.field.default.clone().unwrap_or_default(),
            Some(signal) if signal.as_str().is_none() => json::value(signal),
            Some(signal) => draft.check(signal_key, json::value(signal), signal.span, findings),
        };
        let mut signals = signal_key.field.values().iter().map(String::as_str);
        links.list.push(Link {
            written: written.into(),
            target: guid::id(written),
            at: target.span,
            signal: signals.find(|known| Some(*known) == value.as_str()),
            signal_at: signal.unwrap_or(target).span,
        });
        let link = Fields::new().with("guid", guid::id(written)).with("signal", value);
        values.push(Value::from(link));
    }
    draft.store(key, values.into(), node.head(), findings);
    links
}

fn is_guid(node: &Node) -> bool {
    node.as_str().is_some_and(guid::is_roughly_one)
}

fn is_scalar(node: &Node) -> bool {
    matches!(node.kind, Kind::Text(_) | Kind::Number(_))
}

/// The target and the signal, from a list in either order, an object, or a GUID alone.
fn parts<'a>(link: &'a Node<'a>) -> Option<(&'a Node<'a>, Option<&'a Node<'a>>)> {
    let values: Vec<_> = match link.members() {
        Some(members) => members.iter().map(|member| &member.value).collect(),
        None => link.one_or_many().iter().collect(),
    };
    let first = link.items().and_then(<[_]>::first).filter(|first| first.as_str().is_some());
    let target = values.iter().copied().find(|value| is_guid(value)).or(first)?;
    let is_signal = |it: &&Node| !std::ptr::eq(*it, target) && is_scalar(it) && !is_guid(it);
    Some((target, values.into_iter().find(is_signal)))
}

fn odd_shape(at: Span, message: &str) -> Finding {
    LINK_SHAPE
        .at(at, message)
        .help("the game may read only `\"events\": [[\"{GUID}\", \"default\"], …]`")
}
