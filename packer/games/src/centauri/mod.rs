//! Planet Centauri: events as JSON, room exports, and the files under `assets/moddable`.

mod adding;
mod classify;
mod editing;
mod event;
mod graph;
mod guid;
mod json;
mod limits;
mod links;
mod moddable;
mod parameters;
mod room;
mod rules;
mod wiring;

use modpacker_core::schema::{Form, Schema};
use modpacker_core::{Entry, FileId, Piece, Reading};
use rayon::prelude::*;

use self::event::Events;
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    rules: rules::ALL,
    recognise: classify::recognise,
    read: Read::Records(read),
    read_part: None,
    mark: editing::mark,
    adding: Some(adding::ADDING),
    text_syntax: None,
    schema: &modpacker_schemas::CENTAURI,
};

/// The guide's event types, by name.
fn event_types(schema: &'static Schema) -> impl Iterator<Item = (&'static str, &'static Form)> {
    schema.vocabularies["event_types"].forms.iter().map(|(name, form)| (name.as_str(), form))
}

/// The event type that is called `name` in any letter case.
fn event_type(schema: &'static Schema, name: &str) -> Option<(&'static str, &'static Form)> {
    event_types(schema).find(|(known, _)| known.eq_ignore_ascii_case(name))
}

fn read(context: &Context) -> Reading {
    let files: Vec<_> = context.folder.text_files().collect();
    let parts = files.par_iter().filter_map(|&(file, entry)| read_file(file, entry, context));
    let (mut reading, mut events) = (Reading::default(), Events::default());
    for (part, more) in parts.collect::<Vec<_>>() {
        reading.merge(part);
        events.merge(more);
    }
    graph::check(events, context, &mut reading);
    moddable::across_files(context, &mut reading);
    reading
}

fn read_file(file: FileId, entry: &Entry, context: &Context) -> Option<(Reading, Events)> {
    if entry.declared.is_none() && !classify::is_worth_reading(entry) {
        return None;
    }
    let text = context.folder.text(file)?;
    Some(context.folder.parse_once(file, || read_text(text, entry, context)))
}

fn read_text(text: Piece, entry: &Entry, context: &Context) -> (Reading, Events) {
    let (mut reading, mut events) = (Reading::default(), Events::default());
    let declared = entry.declared.as_deref();
    let is_room = match declared {
        Some(kind) => kind == "rooms",
        None => !entry.is_for_people() && room::start(text.text).is_some(),
    };
    if is_room {
        room::read(text, context, &mut reading);
    } else if declared.is_some() || entry.extension() == "json" {
        events = event::read_file(text, declared.is_some(), context, &mut reading);
    }
    if moddable::is_configuration(entry) {
        moddable::read(text, context, &mut reading);
    }
    (reading, events)
}
