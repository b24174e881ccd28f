//! Writes a new event, with a GUID of its own.

use modpacker_core::adding::{Addable, Addition, NEXT, Request, fresh_guid};
use modpacker_core::schema::Schema;
use modpacker_core::tree::{self, Node};
use modpacker_core::{Key, StoredRecord, nearest};
use modpacker_tables::adding::{Brackets, Entry, Literal, Placeholders, Shape, Style};

use super::{event_type, event_types, guid};
use crate::built_in::Adding;

pub(super) const ADDING: Adding = Adding { kinds, write };

/// It only passes signals on, and so does no harm until it is given another type.
const PLAINEST_TYPE: &str = "hub";

fn kinds(schema: &'static Schema) -> Vec<Addable<'static>> {
    vec![Addable { chooses_ids: true, ..Addable::new(&schema.tables["events"]) }]
}

fn write(request: &Request) -> Result<Addition, String> {
    let mut addition = Addition { records: 1, ..Addition::default() };
    let (guid, type_name) = guid_and_type(&request.subjects[0].id, request)?;
    let Some(text) = request.home("events") else {
        let event = Entry::item(event(guid, type_name, &[], request, &mut addition));
        let list = Style::of_json("", None).value(&Literal::Nested(Shape::List, vec![event]), 2);
        addition.append(&request.free_path("events", "json"), "", &list, false);
        return Ok(addition);
    };

    let (path, parsed) = (request.file(text.span.file).path, tree::json(text));
    if let Some(fault) = &parsed.fault {
        return Err(format!("it would go in `{path}`, which cannot be read: {}", fault.message));
    }
    let events = parsed.root.one_or_many();
    let style = Style::of_json(text.text, events.last());
    let event = style.record(&event(guid, type_name, events, request, &mut addition));

    if parsed.root.is_list() {
        let list =
            Brackets { path, text: text.text, comments: &parsed.comments, node: &parsed.root };
        list.append(&[event], &style, &mut addition);
    } else {
        // This modder has a file for each event.
        let path = request.free_path_beside(path, type_name.unwrap_or("event"));
        addition.append(&path, "", &event, false);
    }
    Ok(addition)
}

/// The modder has `typed` a GUID, a type, or neither.
fn guid_and_type(typed: &str, request: &Request) -> Result<(String, Option<&'static str>), String> {
    let schema = super::GAME.schema;
    let type_name = event_type(schema, typed).map(|(name, _)| name);
    if typed == NEXT || type_name.is_some() {
        return Ok((fresh_guid(), type_name));
    }

    let id = guid::id(typed);
    if !guid::is_well_formed(&id) {
        let meant = nearest(typed, event_types(schema).map(|(name, _)| name));
        let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        return Err(format!("give `next`, an event type or a GUID{hint}"));
    }
    if request.ids_of("events").any(|other| other == id) {
        return Err(format!("`{id}` is taken"));
    }
    Ok((id, None))
}

/// `others` are the events of the file that it is modelled on.
fn event(
    mut guid: String,
    type_name: Option<&str>,
    others: &[Node],
    request: &Request,
    addition: &mut Addition,
) -> Literal {
    let written = |key: &str| others.last().and_then(|event| event.get(key)?.as_str());
    if written("guid").is_some_and(|it| it.contains(char::is_uppercase)) {
        guid.make_ascii_uppercase();
    }
    if type_name.is_none() {
        addition.leave_to_fill("type");
    }

    let type_name = type_name.unwrap_or(PLAINEST_TYPE);
    let form = &request.schema.vocabularies["event_types"].forms[type_name];
    // Only a zone as wide as the world sees a player leave its view.
    let zone =
        if type_name == "view_leave" { "world" } else { written("update").unwrap_or("room") };
    let frame = [("guid", &*guid), ("type", type_name), ("update", zone)];
    let mut fields = Vec::from(frame.map(|(key, it)| Entry::field(key, Literal::Text(it.into()))));

    let is_alike = |it: &&StoredRecord| it.get("type") == Some(type_name.into());
    let example = request.records_of("events").iter().find(is_alike).and_then(|it| it.get("data"));
    let mut parameters =
        Placeholders::new(String::new(), request).required(&form.fields, example.as_ref());
    for key in Key::all(&form.fields).filter(|key| key.field.required) {
        addition.leave_to_fill(key.name);
    }

    let mut keys = others.iter().filter_map(Node::members).flatten();
    if keys.any(|it| !request.kind.table.fields.contains_key(&*it.name)) {
        // The others have theirs beside `type`.
        fields.append(&mut parameters);
    } else if !parameters.is_empty() {
        fields.push(Entry::field("data", Literal::Nested(Shape::Group, parameters)));
    }
    if matches!(form.kind.as_deref(), Some("passive" | "active")) {
        fields.push(Entry::field("events", Literal::Nested(Shape::List, Vec::new())));
        addition.leave_to_fill("events");
    }

    let event = Literal::Nested(Shape::Group, fields);
    match others.last() {
        Some(last) => event.like(last),
        None => event,
    }
}
