//! Walks over a value, with the shape of each of its parts.

use compact_str::CompactString;

use super::{FieldShape, FieldShapes, Kind, TableShape};
use crate::{Fields, Value};

/// The shapes of what a map holds.
#[derive(Clone, Copy)]
pub(crate) enum Parts<'s> {
    Fields(&'s FieldShapes),
    /// Of a union without a tag, whose one key names the variant.
    Variants(&'s FieldShapes),
    Values(&'s FieldShape),
}

impl<'s> Parts<'s> {
    /// `None` if `map` is not changed key by key.
    pub(crate) fn of(shape: &'s FieldShape, map: &Fields, table: &'s TableShape) -> Option<Self> {
        match (&shape.ty, &shape.tag) {
            (Kind::Group, _) => Some(Self::Fields(&shape.fields)),
            (Kind::Union, None) => Some(Self::Variants(&shape.fields)),
            (Kind::Union, Some(tag)) => {
                let variant = shape.fields.get(map.get(tag)?.as_str()?)?;
                Some(Self::Fields(&table.resolve(variant).fields))
            }
            (Kind::Map, _) => shape.of.get(1).map(Self::Values),
            _ => None,
        }
    }

    pub(crate) fn get(self, key: &str) -> Option<&'s FieldShape> {
        match self {
            Self::Fields(fields) | Self::Variants(fields) => fields.get(key),
            Self::Values(shape) => Some(shape),
        }
    }
}

impl FieldShape {
    /// That of the item at `position`, in a list or a tuple.
    pub(crate) fn item(&self, position: usize) -> Option<&Self> {
        match self.ty {
            Kind::List => self.of.first(),
            Kind::Tuple => self.of.get(position),
            _ => None,
        }
    }

    /// Puts its default under `name`, unless `map` has something there.
    pub(crate) fn give_default(&self, map: &mut Fields, name: &str) {
        if let Some(default) = &self.default
            && map.get(name).is_none()
        {
            map.insert(name.to_owned(), default.clone());
        }
    }

    /// The variant that a value of this union has.
    pub fn variant_of<'v>(&self, value: &'v Value) -> Option<&'v str> {
        match (&self.tag, value) {
            (Some(tag), _) => value.get(tag)?.as_str(),
            (None, Value::Map(parts)) if parts.iter().len() == 1 => Some(parts.iter().next()?.0),
            (None, _) => value.as_str(),
        }
    }
}

impl TableShape {
    /// Gives each group in `value` the defaults of the parts that it lacks.
    pub fn fill(&self, shape: &FieldShape, value: &mut Value) {
        if !matches!(value, Value::List(_) | Value::Map(_)) {
            return;
        }
        let Some(shape) = self.narrow(shape, value) else { return };

        match value {
            Value::List(items) => {
                for (position, item) in items.iter_mut().enumerate() {
                    let Some(shape) = shape.item(position) else { break };
                    self.fill(shape, item);
                }
            }
            Value::Map(map) => {
                let Some(parts) = Parts::of(shape, map, self) else { return };
                for (key, part) in map.iter_mut() {
                    if let Some(shape) = parts.get(key) {
                        self.fill(shape, part);
                    }
                }
                if let Parts::Fields(fields) = parts {
                    for (name, field) in fields {
                        field.give_default(map, name);
                    }
                }
            }
            _ => {}
        }
    }

    /// The same for one field of a record, which may itself be lacking.
    pub(crate) fn fill_field(&self, record: &mut Fields, name: &str, field: &FieldShape) {
        match record.get_mut(name) {
            Some(value) => self.fill(field, value),
            None => field.give_default(record, name),
        }
    }

    /// Shows `visit` each id and each path in `value`, with its shape, and whether it stands in
    /// something that is `acyclic`.
    pub(crate) fn names<'s>(
        &'s self,
        written: &'s FieldShape,
        value: &Value,
        visit: &mut dyn FnMut(&'s FieldShape, &str, bool),
    ) {
        let Some(shape) = self.narrow(written, value) else { return };
        let is_acyclic = written.acyclic || shape.acyclic;
        let visit = &mut |shape, name: &str, within| visit(shape, name, within || is_acyclic);

        match value {
            Value::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    let Some(shape) = shape.item(position) else { break };
                    self.names(shape, item, visit);
                }
            }
            Value::Map(map) => {
                let Some(parts) = Parts::of(shape, map, self) else { return };
                for (key, part) in map.iter() {
                    if let Parts::Values(_) = parts {
                        self.names(&shape.of[0], &self.key_as_value(&shape.of[0], key), visit);
                    }
                    if let Some(shape) = parts.get(key) {
                        self.names(shape, part, visit);
                    }
                }
            }
            Value::Int(_) | Value::Text(_) if shape.ty.is_ref() || shape.ty == Kind::File => {
                let name = value.id();
                if !shape.values.iter().any(|word| **word == *name) {
                    visit(shape, &name, false);
                }
            }
            _ => {}
        }
    }

    /// A record holds each key of a map as text.
    pub(crate) fn key_as_value(&self, shape: &FieldShape, key: &str) -> Value {
        let takes_numbers = |it: &&FieldShape| matches!(it.ty, Kind::Int | Kind::RefToNumbers);
        match key.parse::<i64>() {
            Ok(number) if self.alternatives(shape).iter().any(takes_numbers) => number.into(),
            _ => key.into(),
        }
    }

    pub fn is_default(&self, name: &str, value: &Value) -> bool {
        self.fields.get(name).is_some_and(|field| field.default.as_ref() == Some(value))
    }

    /// An id as a reference to this table holds it.
    pub fn id_as_value(&self, id: &str) -> Value {
        match &self.id[..] {
            [name] => self.fields.get(name).map_or(id.into(), |field| self.key_as_value(field, id)),
            _ => id.into(),
        }
    }

    /// What the declared field that names a record's parents holds, given their `ids`.
    pub fn parents_as_value(&self, ids: Vec<Value>) -> Option<Value> {
        let field = self.resolve(self.fields.get(self.inherit.as_ref()?)?);
        if field.ty == Kind::List { Some(ids.into()) } else { ids.into_iter().next() }
    }

    /// `None` if the table has no id fields, or if `record` lacks one.
    pub(crate) fn id_of(&self, record: &Fields) -> Option<CompactString> {
        let part = |name: &String| {
            record.get(name).or_else(|| self.fields.get(name)?.default.as_ref()).map(Value::id)
        };
        match &self.id[..] {
            [] => None,
            [name] => part(name),
            names => join_id(names.iter().map(part)),
        }
    }
}

/// The id that several fields make up. `None` if one of them is.
pub fn join_id<Id: Default + for<'a> Extend<&'a str>>(
    parts: impl Iterator<Item = Option<impl AsRef<str>>>,
) -> Option<Id> {
    let mut id = Id::default();
    for (position, part) in parts.enumerate() {
        let (part, between) = (part?, if position > 0 { "/" } else { "" });
        let part = part.as_ref();
        if part.bytes().any(|byte| byte == b'/' || byte == b'\\') {
            id.extend([between, &part.replace('\\', "\\\\").replace('/', "\\/")]);
        } else {
            id.extend([between, part]);
        }
    }
    Some(id)
}
