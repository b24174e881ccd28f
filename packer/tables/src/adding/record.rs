//! The fields of a new record: its id, what marks it as its table's, and all that is required.

use foldhash::HashSet;
use modpacker_core::Key;
use modpacker_core::adding::{Addition, Request, Subject, spelt_path};
use modpacker_core::scalar::word;
use modpacker_core::schema::{Table, Type};

use super::literal::{Entry, Literal, Shape};
use super::placeholders::Placeholders;

pub(super) struct NewRecord {
    pub id: String,
    fields: Vec<Entry>,
}

impl NewRecord {
    /// `earlier` are the others that are being added.
    pub(super) fn of(
        subject: &Subject,
        earlier: &[Self],
        request: &Request,
        addition: &mut Addition,
    ) -> Result<Self, String> {
        let table = request.kind.table;
        let source = table.source.as_ref().expect("it is a game file's table");
        let mut fields = Vec::new();
        for (key, values) in &source.matches {
            fields.extend(values.first().map(|it| Entry::field(key, Literal::Text(it.clone()))));
        }

        let parts = Vec::from_iter(subject.id.splitn(source.id.len().max(1), '/'));
        if parts.len() < source.id.len() {
            let names = source.id.iter().map(|at| Key::at(&table.fields, *at).name);
            return Err(format!("its id is `{}`", Vec::from_iter(names).join("/")));
        }

        let mut placeholders = Placeholders::new(request.name_for(subject), request);
        for (position, key) in Key::all(&table.fields).enumerate() {
            // A row must say something, to be one.
            let is_needed = key.field.required
                || source.value_field == Some(position)
                || table.display.as_deref() == Some(key.name)
                || fields.is_empty() && source.id.is_empty() && position + 1 == table.fields.len();
            let value = if let Some(part) = source.id.iter().position(|at| *at == position) {
                Some(id_part(parts[part], key, table))
            } else if let Some(path) = path_for(key, subject, request) {
                Some(Literal::Text(path.into()))
            } else if is_needed && !source.matches.contains_key(key.name) {
                addition.leave_to_fill(key.name);
                let example = request.example.as_ref().and_then(|fields| fields.get(key.name));
                if key.field.unique {
                    placeholders.unique(key, values_of(key, earlier, request), example)
                } else {
                    placeholders.field(key, &fields, example)
                }
            } else {
                None
            };
            fields.extend(value.map(|value| Entry::field(key.name, value)));
        }
        Ok(Self { id: subject.id.clone(), fields })
    }

    /// It has the field of its id only if that is one that it `says`.
    pub(super) fn value(&self, table: &Table, says: impl Fn(&str) -> bool) -> Literal {
        let name = |position: usize| Key::at(&table.fields, position).name;
        let value_field = table.source.as_ref().and_then(|source| source.value_field).map(name);
        if let Some(entry) = self.fields.iter().find(|entry| Some(entry.name()) == value_field) {
            return entry.value.clone();
        }

        let mut fields = self.fields.clone();
        if let [id] = table.id_positions()
            && !says(name(*id))
        {
            fields.retain(|entry| entry.name() != name(*id));
        }
        Literal::Nested(Shape::Group, fields)
    }
}

fn id_part(part: &str, key: Key, table: &Table) -> Literal {
    match &table.types.resolve(key.field).ty {
        Type::Text => Literal::Text(part.into()),
        Type::Choice(_) => Literal::Word(part.into()),
        Type::Ref(reference) if !reference.names_numbers => Literal::Text(part.into()),
        _ if part.parse::<i64>().is_ok() => Literal::Plain(part.into()),
        _ => Literal::Text(part.into()),
    }
}

/// How `key` names the subject's file, if it is the field for that.
fn path_for<'a>(key: Key, subject: &Subject<'a>, request: &Request) -> Option<&'a str> {
    let path = subject.asset.as_ref()?.path;
    if request.kind.file?.name != key.name {
        return None;
    }
    spelt_path(key.field.file(), path)
}

/// What other records have in a field.
fn values_of(key: Key, earlier: &[NewRecord], request: &Request) -> HashSet<String> {
    let table = request.kind.table.name;
    let own = request.records_of(table).iter().filter_map(|record| record.get(key.name));
    let theirs =
        request.external_records.get(table).into_iter().flat_map(|records| records.values());
    let stored = own.chain(theirs.filter_map(|record| record.get(key.name).cloned()));

    let new = earlier.iter().flat_map(|record| &record.fields).filter(|it| it.name() == key.name);
    let new = new.filter_map(|entry| entry.value.text().map(String::from));
    stored.map(|value| word(&value).into()).chain(new).collect()
}
