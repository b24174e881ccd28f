//! What each word of an event file is, for an editor.

use modpacker_core::schema::Schema;
use modpacker_core::syntax::NodeMarker;
use modpacker_core::tree::{self, Member, Node};

use super::event_type;
use crate::aliases::{Document, Key, Meaning, Syntax};

type Marker<'a> = NodeMarker<'a, 'static>;

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    if !document.text.text.trim_start().starts_with(['[', '{'])
        || super::moddable::holds(document.path) && !document.path.ends_with(".json")
    {
        return;
    }

    let parsed = tree::json(document.text);
    let mut marker =
        Marker { text: document.text.text, takes_bare_keys: false, separator: ": ", syntax };
    marker.comments(&parsed.comments);
    for event in parsed.root.one_or_many().iter().flat_map(Node::one_or_many) {
        mark_event(event, document.schema, &mut marker);
    }
}

fn mark_event(event: &Node, schema: &'static Schema, marker: &mut Marker) {
    let fields = &schema.tables["events"].fields;
    let form = event.get("type").and_then(|ty| event_type(schema, ty.text()?));
    let parameters = form.map(|(_, form)| &form.fields);
    let start = event.span.range().map_or(0, |range| range.start);

    for Member { name, at, value } in event.members().unwrap_or_default() {
        // A parameter may also stand beside `type`.
        let beside =
            parameters.filter(|it| it.contains_key(&**name) && !fields.contains_key(&**name));
        let fields = beside.unwrap_or(fields);
        marker.key(*at, Meaning::field(fields, start));

        let Some(key) = Key::find(fields, name) else { continue };
        match (key.name, parameters) {
            ("guid", _) => marker.scalar(value, Meaning::Definition("events")),
            ("type", _) => marker.scalar(value, Meaning::form(&schema.vocabularies["event_types"])),
            ("data", Some(parameters)) => marker.record(value, parameters),
            ("events", _) => {
                value.items().into_iter().flatten().for_each(|link| mark_link(link, key, marker))
            }
            _ => marker.value(value, key),
        }
    }
}

/// `[GUID, signal]`.
fn mark_link(link: &Node, key: Key, marker: &mut Marker) {
    let Some(parts) = link.items() else { return marker.record(link, key.field.fields()) };
    for (key, part) in Key::all(key.field.fields()).zip(parts) {
        marker.value(part, key);
    }
}
