//! What a program may count on in a game file's records.

use modpacker_core::schema::{Field, FieldSet, Table, Type, Types};
use modpacker_format::Value;
use modpacker_format::internal::{FieldShape, FieldShapes, TableShape};

use crate::bind::known_by;

pub fn shape(table: &Table) -> TableShape {
    let types = &*table.types;
    let id = table.id_positions().iter().map(|position| table.fields.keys()[*position].clone());

    let mut named = FieldShapes::new();
    for field in types.within(table.fields.values()) {
        if let Type::Named(position) = field.ty {
            named
                .entry(types.0.keys()[position].clone())
                .or_insert_with(|| of_field(&types.0[position], types));
        }
    }
    TableShape { id: id.collect(), fields: of_fields(&table.fields, types), types: named }
}

pub(super) fn is_always_there(field: &Field) -> bool {
    field.required || field.default.is_some()
}

fn of_fields(fields: &FieldSet, types: &Types) -> FieldShapes {
    fields.iter().map(|(name, field)| (name.clone(), of_field(field, types))).collect()
}

fn of_field(field: &Field, types: &Types) -> FieldShape {
    let inner = || field.ty.inner().into_iter().map(|it| of_field(it, types)).collect();
    let plain = FieldShape { ty: field.ty.name().as_str().into(), ..FieldShape::default() };
    let shape = match &field.ty {
        Type::List(list) => {
            let known_by = known_by(field, list, types).into();
            if list.item.ty.is_plain_item() && !list.item.nullable {
                FieldShape { list: true, known_by, ..of_field(&list.item, types) }
            } else {
                FieldShape { ty: "list".into(), of: inner(), known_by, ..plain }
            }
        }
        Type::Named(position) => FieldShape { ty: types.0.keys()[*position].clone(), ..plain },
        Type::Group(fields) => FieldShape { fields: of_fields(fields, types), ..plain },
        Type::Union(union) => FieldShape {
            fields: of_fields(&union.variants, types),
            tag: union.tag.clone(),
            ..plain
        },
        Type::Tuple(tuple) => {
            let mut of: Vec<FieldShape> = inner();
            of.iter_mut().take(tuple.min_len).for_each(|part| part.always = true);
            FieldShape { of, ..plain }
        }
        Type::Ref(ty) if ty.names_numbers => FieldShape {
            ty: "ref to numbers".into(),
            values: ty.words.clone(),
            to: ty.to.into(),
            ..plain
        },
        _ => FieldShape {
            values: field.values().into(),
            to: field.to().into(),
            of: inner(),
            ..plain
        },
    };
    FieldShape { always: is_always_there(field), nullable: field.nullable, ..shape }
}

/// A measure of the memory that `value` takes: a long text counts as several.
pub(crate) fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::List(items) => items.iter().map(count_values).sum(),
        Value::Map(parts) => {
            parts.iter().map(|(key, part)| key.len() / 32 + count_values(part)).sum()
        }
        Value::Text(text) => text.len() / 32,
        _ => 0,
    }
}
