//! Tells event files from other JSON. They have no name or folder of their own, and may be broken.

use modpacker_core::schema::{Form, Schema};
use modpacker_core::tree::Node;
use modpacker_core::{Entry, MAX_TEXT};

use super::{GAME, event_type, guid, moddable, room};

pub(super) fn recognise(path: &str, head: &str) -> u32 {
    if moddable::holds(path) {
        // Its configuration is made of braces and keys, which may speak for another game too.
        100
    } else if moddable::is_meant_for_it(path)
        && path.ends_with(".txt")
        && head.trim_start().starts_with('{')
    {
        10
    } else if path.to_ascii_lowercase().ends_with(".json") {
        if EventEvidence::of_text(head, GAME.schema).suggests_event() { 10 } else { 0 }
    } else if room::start(head).is_some() {
        10
    } else {
        0
    }
}

/// A file that is too large to read is an error only if it is likely to be one of ours.
pub(super) fn is_worth_reading(entry: &Entry) -> bool {
    entry.size <= MAX_TEXT || (entry.extension() == "json" && !moddable::holds(&entry.path))
}

/// What keys and values show of an event. Any one alone is common in other JSON.
#[derive(Default)]
pub(super) struct EventEvidence {
    guid: bool,
    braced_guid: bool,
    typed: bool,
    known_type: bool,
    zone: bool,
    /// `update`, `events` or `data`.
    frame: bool,
    parameter: bool,
}

impl EventEvidence {
    /// From the words of a text alone, whatever punctuation it has or lacks.
    pub(super) fn of_text(text: &str, schema: &'static Schema) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_-{}".contains(c));
        let words = words.filter(|word| !word.is_empty());
        let keys = words.clone().map(|key| key.trim_start_matches('{'));
        Self::of(keys.zip(words.skip(1).chain([""])), schema)
    }

    /// From an object's own members.
    pub(super) fn of_node(node: &Node, schema: &'static Schema) -> Self {
        let members = node.members().unwrap_or_default().iter();
        Self::of(members.map(|it| (&*it.name, it.value.as_str().unwrap_or_default())), schema)
    }

    fn of<'a>(
        mut pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone,
        schema: &'static Schema,
    ) -> Self {
        let zones = &schema.tables["events"].fields["update"].values();
        let (mut evidence, mut form) = (Self::default(), None::<&Form>);
        for (key, value) in pairs.clone() {
            let is = |name: &str| key.eq_ignore_ascii_case(name);
            if is("guid") {
                evidence.guid = true;
                evidence.braced_guid |= value.starts_with('{') && guid::is_roughly_one(value);
            } else if is("type") {
                evidence.typed = true;
                form = form.or_else(|| Some(event_type(schema, value.trim())?.1));
            } else if is("update") || is("events") || is("data") {
                evidence.frame = true;
                evidence.zone |=
                    is("update") && zones.iter().any(|it| it.eq_ignore_ascii_case(value));
            }
        }
        evidence.known_type = form.is_some();
        evidence.parameter =
            form.is_some_and(|it| pairs.any(|(key, _)| it.fields.contains_key(key)));
        evidence
    }

    pub(super) fn shows_event(&self) -> bool {
        (self.known_type && (self.guid || self.frame || self.parameter))
            || (self.braced_guid && (self.typed || self.frame))
            || (self.zone && (self.guid || self.typed))
    }

    /// For text that may be cut short, where the first member must do.
    pub(super) fn suggests_event(&self) -> bool {
        self.braced_guid || self.shows_event()
    }
}
