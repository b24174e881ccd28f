//! What a program may count on in a game file's records.

use std::collections::BTreeMap;

use modpacker_core::schema::{Field, FieldSet, Table, Type};
use modpacker_format::internal::{FieldShape, TableShape};

pub fn shape(table: &Table) -> TableShape {
    let id = table.source.iter().flat_map(|source| &source.id);
    let id = id.filter_map(|position| Some(table.fields.get_index(*position)?.0.clone()));
    TableShape { id: id.collect(), fields: of_fields(&table.fields) }
}

pub(super) fn is_always_there(field: &Field) -> bool {
    field.required || field.default.is_some()
}

fn of_fields(fields: &FieldSet) -> BTreeMap<String, FieldShape> {
    let shape = |field: &Field| FieldShape {
        ty: match field.ty {
            Type::Ref if field.names_numbers => "ref to numbers".into(),
            other => format!("{other:?}").to_lowercase(),
        },
        list: field.list,
        always: is_always_there(field),
        values: field.values.clone(),
        to: field.to.clone(),
        fields: of_fields(&field.fields),
    };
    fields.iter().map(|(name, field)| (name.clone(), shape(field))).collect()
}
