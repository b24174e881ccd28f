//! The texts in a game file's records: those that are translated, and those that are keys in the
//! game's own PO files.

mod places;

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{Field, Table, Type};
use modpacker_core::{Context, Name, Reading, Span, Text, TextStorage, Texts};
use modpacker_format::{Fields, Value};

use self::places::is_text_or_key;
pub(crate) use self::places::{TextPlaces, TranslatedCell};

/// A text within a record.
struct FoundText<'a> {
    /// That of the table's field which holds it.
    position: usize,
    path: Name,
    value: &'a str,
    /// How it is declared: as a field or an item, and as the type that this names.
    fields: [&'a Field; 2],
    doc: &'a str,
}

/// `reading` must be sorted.
pub(crate) fn collect(context: &Context, reading: &mut Reading) {
    let Reading { texts, sorted, .. } = reading;
    let wants_texts = context.wants_texts || !texts.in_sheets.is_empty();
    let is_wanted = |table: &&Table| wants_texts && table.has_texts() || table.has_text_keys();
    let tables = Vec::from_iter(context.schema.tables.values().filter(is_wanted));
    let places = std::mem::take(&mut texts.fields);
    if tables.is_empty() {
        return;
    }

    let places = places.into_iter().map(|(record, position, at)| ((record, position), at));
    let mut collector = Collector { places: places.collect(), wants_texts, texts };

    let mut ids = HashMap::default();
    for table in tables {
        // A pack that cannot be read has its own finding.
        let below = context.below.and_then(|below| below.layers.records(table.name).ok());
        let mut earlier: HashMap<String, Value> = below.into_iter().flatten().collect();
        for record in sorted.table(table.name) {
            let earlier = earlier.remove(record.id.as_str());
            let earlier = earlier.as_ref().and_then(Value::as_map);
            collector.record(table, &record.id, &record.fields(), Some(record.span), earlier);
            ids.insert((table.name, record.span), &record.id);
        }
        for (id, record) in &earlier {
            if let Some(fields) = record.as_map() {
                collector.record(table, id, fields, None, None);
            }
        }
    }

    // A row that gave no record has its own finding.
    texts.in_sheets.retain_mut(|cell| {
        let Some(id) = ids.get(&(cell.table, cell.record)) else { return false };
        cell.id.clone_from(id);
        true
    });
}

struct Collector<'a> {
    /// By the place of a record and the position of a field.
    places: HashMap<(Span, usize), Span>,
    wants_texts: bool,
    texts: &'a mut Texts,
}

impl Collector<'_> {
    /// The record stands `at`, unless it is only in what the mod builds on. `earlier` is what the
    /// mod changes, and a text that this has too is not the mod's own.
    fn record(
        &mut self,
        table: &Table,
        id: &str,
        record: &Fields,
        at: Option<Span>,
        earlier: Option<&Fields>,
    ) {
        let inherits = table.source.as_ref().is_some_and(|source| source.inherit.is_some());
        let earlier = earlier.into_iter().flat_map(|earlier| texts_in(table, earlier));
        let earlier = HashSet::from_iter(earlier.map(|it| (it.path, it.value)));

        for FoundText { position, path, value, fields, doc } in texts_in(table, record) {
            let place = at.and_then(|at| self.places.get(&(at, position)).copied());
            let mut at = place.or(at);
            if earlier.contains(&(path.clone(), value)) {
                at = None;
            }

            if let Some(at) = at {
                let patterns = fields.into_iter().flat_map(|field| &field.msgid);
                self.texts.keys.extend(patterns.map(|it| (it.replace("{}", value), at)));
            }
            if self.wants_texts && fields.iter().any(|field| field.translate) {
                self.texts.all.push(Text {
                    table: table.name,
                    id: id.into(),
                    field: path,
                    source: value.into(),
                    at,
                    is_inherited: inherits && place.is_none(),
                    about: doc.to_owned().into(),
                    max_chars: fields.iter().find_map(|field| field.max_chars),
                    storage: TextStorage::Pack,
                });
            }
        }
    }
}

fn texts_in<'a>(table: &'a Table, record: &'a Fields) -> Vec<FoundText<'a>> {
    let mut found = Vec::new();
    for (position, (name, field)) in table.fields.iter().enumerate() {
        if let Some(value) = record.get(name) {
            Walk { table, position, found: &mut found }.value(field, name, "", value);
        }
    }
    found
}

struct Walk<'a, 'w> {
    table: &'a Table,
    position: usize,
    found: &'w mut Vec<FoundText<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// `doc` is that of the nearest field above that has one.
    fn value(&mut self, written: &'a Field, path: &str, doc: &'a str, value: &'a Value) {
        let types = &self.table.types;
        let field = types.narrow(written, value);
        let doc = if written.doc.is_empty() { doc } else { &written.doc };

        match (&field.ty, value) {
            (Type::Text, Value::Text(value)) if !value.trim().is_empty() => {
                let (position, fields) = (self.position, [written, field]);
                if fields.iter().any(is_text_or_key) {
                    self.found.push(FoundText { position, path: path.into(), value, fields, doc });
                }
            }
            (Type::List(list), Value::List(items)) => {
                for item in items {
                    self.value(&list.item, path, doc, item);
                }
            }
            (Type::Tuple(tuple), Value::List(items)) => {
                for (part, item) in tuple.parts.iter().zip(items) {
                    self.value(part, path, doc, item);
                }
            }
            (_, Value::Map(parts)) => {
                for (key, part) in parts.iter() {
                    if let Some(inner) = types.part(field, value, key) {
                        self.value(inner, &format!("{path}.{key}"), doc, part);
                    }
                }
            }
            _ => {}
        }
    }
}
