//! What each word of an event file is, for an editor.

use modpacker_core::Key;
use modpacker_core::schema::Schema;
use modpacker_core::syntax::json::{self, Kind, Member, Node};
use modpacker_core::syntax::{Document, Meaning, Syntax};

use super::event_type;

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    if !document.text.text.trim_start().starts_with(['[', '{'])
        || super::moddable::holds(document.path) && !document.path.ends_with(".json")
    {
        return;
    }
    for root in &json::parse(document.text, syntax) {
        for event in std::iter::once(root).chain(root.items()) {
            mark_event(event, document.schema, syntax);
        }
    }
}

fn mark_event(event: &Node, schema: &'static Schema, syntax: &mut Syntax) {
    let fields = &schema.tables["events"].fields;
    let of_type = event.members().iter().find(|member| member.name.word.text == "type");
    let form = of_type.and_then(|member| event_type(schema, member.value.as_ref()?.word.text));
    let parameters = form.map(|(_, form)| &form.fields);
    for Member { name, value } in event.members() {
        // A parameter may also stand beside `type`.
        let word = name.word.text;
        let beside = parameters.filter(|it| it.contains_key(word) && !fields.contains_key(word));
        let fields = beside.unwrap_or(fields);
        name.mark(Meaning::field(fields, event.word.range().start), syntax);
        let Some((key, value)) = Key::find(fields, word).zip(value.as_ref()) else { continue };
        match (key.name, parameters) {
            ("guid", _) => value.mark(Meaning::Definition("events"), syntax),
            ("type", _) => value.mark(Meaning::form(&schema.vocabularies["event_types"]), syntax),
            ("data", Some(parameters)) => value.mark_record(parameters, syntax),
            ("events", _) => value.items().iter().for_each(|link| mark_link(link, key, syntax)),
            _ => value.mark_value(key, syntax),
        }
    }
}

/// `[GUID, signal]`.
fn mark_link(link: &Node, key: Key, syntax: &mut Syntax) {
    let Kind::List(parts) = &link.kind else { return link.mark_record(&key.field.fields, syntax) };
    for (key, part) in Key::all(&key.field.fields).zip(parts) {
        part.mark_value(key, syntax);
    }
}
