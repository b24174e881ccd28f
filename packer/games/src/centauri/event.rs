//! Reads the events of a JSON file, each by itself.

use std::collections::{HashMap, HashSet};

use modpacker_core::rules::{NOT_CHECKED, REPEATED_FIELD, WRONG_TYPE};
use modpacker_core::schema::{Form, Severity};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{
    Draft, FileUse, Findings, Piece, Reading, Record, Span, nearest, shown, spelling,
};
use modpacker_format::Value;

use super::classify::EventEvidence;
use super::json::{self, Prescan};
use super::links::{self, Links};
use super::{event_type, guid, moddable, parameters};
use crate::aliases::{Context, Key};

#[derive(Clone)]
pub(super) struct Event {
    pub record: Record,
    /// Its GUID as it is written.
    pub guid: String,
    /// Its type, if the guide has it.
    pub form: Option<(&'static str, &'static Form)>,
    pub links: Links,
    /// Where its `count` is written, or else where it is.
    pub count_at: Span,
    /// Its `update` is written, though perhaps with a fault that has its own finding.
    pub has_update: bool,
}

impl Event {
    /// Empty if the guide does not have its type.
    pub(super) fn type_name(&self) -> &'static str {
        self.form.map_or("", |(name, _)| name)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&Value> {
        self.record.fields.get("data")?.get(name)
    }
}

#[derive(Clone, Default)]
pub(super) struct Events {
    pub list: Vec<Event>,
    /// GUIDs that a broken file seems to define. A link to one does not dangle.
    pub unread: HashSet<String>,
    /// GUIDs in text that may hold links, and was not read as links. Something may trigger them.
    pub mentioned: HashSet<String>,
}

impl Events {
    pub(super) fn merge(&mut self, more: Events) {
        self.list.extend(more.list);
        self.unread.extend(more.unread);
        self.mentioned.extend(more.mentioned);
    }

    fn mention(&mut self, node: &Node) {
        self.mentioned.extend(guid::all_in(&json::written(node)).map(|(id, _)| id));
    }

    /// Keeps one syntax error from showing again as dangling links and untriggered events.
    fn salvage(&mut self, text: &str) {
        for (id, before) in guid::all_in(text) {
            let key = before.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '[');
            let key = key.get(key.len().saturating_sub(4)..).unwrap_or_default();
            if key.eq_ignore_ascii_case("guid") {
                self.unread.insert(id);
            } else {
                self.mentioned.insert(id);
            }
        }
    }
}

/// Other JSON gives no event and no finding, even if it is broken, unless it is `declared` to hold events.
pub(super) fn read_file(
    text: Piece,
    declared: bool,
    context: &Context,
    reading: &mut Reading,
) -> Events {
    let (schema, file) = (context.schema, text.span.file);
    let mut events = Events::default();
    let evidence = EventEvidence::of_text(text.text, schema);
    if !declared && !evidence.suggests_event() {
        return events;
    }

    let prescan = Prescan::of(text);
    let document =
        json::parse(&prescan, |object| EventEvidence::of_text(object, schema).shows_event());
    let is_event = |node: &&Node| EventEvidence::of_node(node, schema).shows_event();
    let mut nodes: Vec<_> = document.roots.iter().flat_map(Node::one_or_many).collect();
    if !document.whole {
        nodes.retain(is_event);
        events.salvage(text.text);
    } else if !declared && !nodes.iter().any(is_event) {
        let path = &context.folder.entry(file).path;
        if evidence.shows_event() && !moddable::holds(path) {
            let message =
                format!("`{path}` is not an event or a list of events, and ships unchecked");
            let help = "if it has events nested deeper, make them the file's outermost list";
            reading.findings.push(NOT_CHECKED.at(file.whole(), message).help(help));
            reading.files.push(FileUse::of(file));
        }
        return events;
    }
    reading.read_as.insert(file, "events".into());
    reading.findings.extend(document.findings);
    for (number, node) in (1..).zip(nodes) {
        let Some(members) = node.members() else {
            let finding =
                WRONG_TYPE.at(node.head(), "this is not an event, which is an object in `{…}`");
            reading.findings.push(finding.severity(Severity::Warning));
            events.mention(node);
            continue;
        };
        let mut event = read(members, node.head(), context, &mut events, &mut reading.findings);
        if event.record.id.is_empty() {
            event.record.id = format!("{}#{number}", context.folder.entry(file).path);
        }
        event.record.script = vec![node.span];
        events.list.push(event);
    }
    events
}

fn read(
    members: &[Member],
    at: Span,
    context: &Context,
    events: &mut Events,
    findings: &mut Findings,
) -> Event {
    let written_type = members.iter().rfind(|member| member.name.eq_ignore_ascii_case("type"));
    let form = written_type.and_then(|it| event_type(context.schema, it.value.as_str()?));
    let mut draft = Draft::new(context.schema, "events", "", at);
    let (mut beside, mut under) = (Vec::new(), Vec::new());
    let (mut links, mut guid, mut has_update) = (Links::default(), String::new(), false);
    for member in members {
        let value = &member.value;
        if !belongs_to_frame(&member.name, &draft, form) {
            events.mention(value);
            beside.push(member);
            continue;
        }

        let Some(key) = draft.key(&member.name, member.at, findings) else {
            events.mention(value);
            continue;
        };
        has_update |= key.name == "update";
        match (key.name, value.as_str()) {
            ("guid", Some(written)) => {
                findings.extend(guid::fault(written, value.span));
                guid = written.into();
                draft.store(key, guid::id(written).into(), value.span, findings);
            }
            ("guid", None) => findings.extend(guid::fault(&json::written(value), value.head())),
            ("events", _) => {
                links = links::read(&mut draft, key, value, findings);
                if links.list.len() < links.written || value.items().is_none() {
                    events.mention(value);
                }
            }
            ("data", _) => {
                events.mention(value);
                match value.members() {
                    Some(members) => under.extend(members),
                    None if value.is_empty() || value.items().is_some_and(<[_]>::is_empty) => {}
                    None => {
                        findings.push(parameters::wrong_type("data", "an object in `{…}`", value))
                    }
                }
            }
            _ => parameters::store(&mut draft, key, value, findings),
        }
    }

    let parameters = merged(beside, under, findings);
    let record = &mut draft.record;
    record.span = record.span_of("guid");
    let (data, count_at) = match form {
        Some((name, form)) => {
            let type_at = record.span_of("type");
            if let Some(written) = record.text("type").filter(|written| *written != name) {
                let finding = spelling::miscased(written, name, type_at);
                findings.push(finding.fix(type_at, format!("\"{name}\"")));
            }
            record.fields.insert("type", name);
            record.fields.insert("kind", form.kind.clone());
            let group = parameters::read(parameters, &form.fields, name, type_at, findings);
            let count_at = group.span_of("count");
            (record.absorb(group), count_at)
        }
        None => (Value::Map(parameters::as_written(parameters).collect()), at),
    };
    record.id = record.text("guid").unwrap_or_default().into();
    draft.store(Key::of(draft.schema, "data"), data, at, findings);
    Event { record: draft.finish(findings), guid, form, links, count_at, has_update }
}

/// Whether `name` is, or was meant for, one of the keys that every event has.
fn belongs_to_frame(name: &str, draft: &Draft, form: Option<(&str, &Form)>) -> bool {
    let frame = draft.schema.iter().filter(|(_, field)| !field.derived);
    let mut frame = frame.map(|(name, _)| name.as_str());
    match form {
        Some((_, form)) if form.fields.contains_key(name) => false,
        Some(_) => nearest(name, frame).is_some(),
        // Any word may be a parameter of an unknown type, so only `type` itself is guessed at.
        None => frame.any(|it| it.eq_ignore_ascii_case(name)) || nearest(name, ["type"]).is_some(),
    }
}

/// The parameters from both places. One that stands in both is an error, whichever the game reads.
fn merged<'a>(
    mut beside: Vec<&'a Member<'a>>,
    under: Vec<&'a Member<'a>>,
    findings: &mut Findings,
) -> Vec<&'a Member<'a>> {
    let places: HashMap<_, _> = under.iter().map(|member| (&member.name, member.at)).collect();
    beside.retain(|member| {
        let Some(other) = places.get(&member.name) else { return true };
        let message =
            format!("`{}` is given both next to `type` and under `data`", shown(&member.name));
        let finding = REPEATED_FIELD.at(member.at, message).related(*other, "also given here");
        findings.push(finding.severity(Severity::Error).help("remove one of them"));
        false
    });
    beside.extend(under);
    beside
}
