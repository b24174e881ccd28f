//! What a program may count on in a game file's records.

use std::collections::BTreeMap;

use modpacker_core::schema::{Field, FieldSet, Table, Type};
use modpacker_format::internal::{FieldShape, TableShape};

pub fn shape(table: &Table) -> TableShape {
    let id = table.id_positions().iter().map(|position| table.fields.keys()[*position].clone());
    TableShape { id: id.collect(), fields: of_fields(&table.fields) }
}

pub(super) fn is_always_there(field: &Field) -> bool {
    field.required || field.default.is_some()
}

fn of_fields(fields: &FieldSet) -> BTreeMap<String, FieldShape> {
    let shape = |field: &Field| FieldShape {
        ty: match field.ty.item() {
            Type::Ref(ty) if ty.names_numbers => "ref to numbers".into(),
            other => other.name().as_str().into(),
        },
        list: field.is_list(),
        always: is_always_there(field),
        values: field.values().into(),
        to: field.to().into(),
        fields: of_fields(field.fields()),
    };
    fields.iter().map(|(name, field)| (name.clone(), shape(field))).collect()
}
