//! A JSON Schema for each table's JSON file.
//!
//! It has the types and not the limits, since a config may let a mod break those.

use modpacker_core::schema::Schema;
use serde_json::{Map, Value, json};

use super::lower::{Language, model};
use super::model::{Body, Constants, Member, Model, TypeRef, Variant};

const JSON: Language = Language { taken: "", longest_tuple: 0 };

/// Each after the name of its table.
pub fn table_schemas(schema: &Schema) -> Vec<(String, Value)> {
    let model = &model(schema, &Constants::default(), &JSON);
    let mut schemas = Vec::new();
    for table in &model.tables {
        let mut printer = Printer { model, waiting: Vec::new() };
        let record = printer.of_type(&TypeRef::Item(table.record.clone()));

        let mut definitions = Map::new();
        while let Some(name) = printer.waiting.pop() {
            if !definitions.contains_key(name) {
                let item = &model.items[name];
                definitions.insert(name.into(), described(printer.body(&item.body), &item.doc));
            }
        }

        let file = json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": table.name,
            "type": "object",
            "additionalProperties": record,
            "$defs": definitions,
        });
        schemas.push((table.name.clone(), described(file, &table.doc)));
    }
    schemas
}

fn described(mut schema: Value, doc: &str) -> Value {
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    schema
}

/// Each property has its key, its schema, and whether it is required.
fn object<'k>(all: impl IntoIterator<Item = (&'k str, Value, bool)>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (key, schema, is_required) in all {
        properties.insert(key.into(), schema);
        if is_required {
            required.push(key);
        }
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

struct Printer<'m> {
    model: &'m Model,
    /// The items that have been referred to.
    waiting: Vec<&'m str>,
}

impl<'m> Printer<'m> {
    fn body(&mut self, body: &'m Body) -> Value {
        match body {
            Body::Id { ty, .. } | Body::Alias { ty, .. } => self.of_type(ty),
            Body::Record { members, .. } => object(self.properties(members)),
            Body::Tuple { parts, min_len } => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.of_type(part)));
                json!({ "type": "array", "prefixItems": parts, "minItems": min_len, "items": false })
            }
            Body::Choice(words) => {
                json!({ "enum": Vec::from_iter(words.iter().map(|it| &it.word)) })
            }
            Body::Union { tag, variants } => {
                let variant =
                    |it: &'m Variant| described(self.variant(tag.as_deref(), it), &it.doc);
                json!({ "oneOf": Vec::from_iter(variants.iter().map(variant)) })
            }
            Body::Either(all) => {
                let types = all.iter().flat_map(|it| &it.ty);
                json!({ "anyOf": Vec::from_iter(types.map(|ty| self.of_type(ty))) })
            }
        }
    }

    fn properties(&mut self, members: &'m [Member]) -> Vec<(&'m str, Value, bool)> {
        let property = |it: &'m Member| {
            (it.key.as_str(), described(self.of_type(&it.ty), &it.doc), !it.may_be_absent)
        };
        members.iter().map(property).collect()
    }

    fn variant(&mut self, tag: Option<&'m str>, variant: &'m Variant) -> Value {
        let word = json!({ "const": variant.word });
        match (tag, &variant.ty) {
            (None, None) => word,
            (None, Some(ty)) => object([(variant.word.as_str(), self.of_type(ty), true)]),
            (Some(tag), ty) => {
                let members = ty.as_ref().map_or(&[][..], |ty| self.members_of(ty));
                object([(tag, word, true)].into_iter().chain(self.properties(members)))
            }
        }
    }

    /// Those of the group that a variant with a tag holds.
    fn members_of(&self, ty: &TypeRef) -> &'m [Member] {
        match ty {
            TypeRef::Nullable(ty) => self.members_of(ty),
            TypeRef::Item(name) | TypeRef::Boxed(name) => match &self.model.items[name].body {
                Body::Record { members, .. } => members,
                Body::Alias { ty, .. } => self.members_of(ty),
                _ => &[],
            },
            _ => &[],
        }
    }

    fn of_type(&mut self, ty: &TypeRef) -> Value {
        match ty {
            TypeRef::Int { .. } => json!({ "type": "integer" }),
            TypeRef::Range { .. } => {
                object(["min", "max"].map(|end| (end, json!({ "type": "integer" }), true)))
            }
            TypeRef::Number => json!({ "type": "number" }),
            TypeRef::Bool => json!({ "type": "boolean" }),
            TypeRef::Text | TypeRef::NumberKey(_) => json!({ "type": "string" }),
            TypeRef::Data => json!({}),
            TypeRef::RowId => json!({ "anyOf": [{ "type": "integer" }, { "type": "string" }] }),
            TypeRef::Item(name) | TypeRef::Boxed(name) => {
                self.waiting.extend(self.model.items.get_key_value(name).map(|(it, _)| &**it));
                json!({ "$ref": format!("#/$defs/{name}") })
            }
            TypeRef::Nullable(ty) => json!({ "anyOf": [self.of_type(ty), { "type": "null" }] }),
            TypeRef::List(item) => json!({ "type": "array", "items": self.of_type(item) }),
            TypeRef::Map(key, value) => {
                let mut map =
                    json!({ "type": "object", "additionalProperties": self.of_type(value) });
                if matches!(**key, TypeRef::Item(_)) {
                    map["propertyNames"] = self.of_type(key);
                }
                map
            }
            TypeRef::Tuple(_) => unreachable!("each tuple is an item here"),
        }
    }
}
