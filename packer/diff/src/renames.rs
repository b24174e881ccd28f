//! Reads an older release by the names that the newer game file gives its tables and fields.

use modpacker_core::schema::{Field, FieldSet, Schema, Table, Types};
use modpacker_format::{Fields, Value};

/// What the table `name` is called in `schema`.
pub(crate) fn present_table<'a>(name: &'a String, schema: &'a Schema) -> &'a String {
    if schema.tables.contains_key(name) {
        return name;
    }

    let was_it = |table: &Table| table.source.as_ref().is_some_and(|it| it.was.contains(name));
    schema.tables.iter().find(|(_, table)| was_it(table)).map_or(name, |(present, _)| present)
}

/// Whether any field of `table`, at any depth, once had another name.
pub(crate) fn has_old_names(table: &Table) -> bool {
    fn has(field: &Field) -> bool {
        !field.was.is_empty() || field.ty.inner().into_iter().any(has)
    }
    table.fields.values().chain(table.types.0.values()).any(has)
}

/// `record`, with each field under the name that it has in `table`.
pub(crate) fn with_present_names(record: &Value, table: &Table) -> Value {
    match record.as_map() {
        Some(values) => in_group(values, &table.fields, &table.types),
        None => record.clone(),
    }
}

fn in_group(values: &Fields, fields: &FieldSet, types: &Types) -> Value {
    let mut renamed = Fields::new();
    for (name, value) in values.iter() {
        let by_old_name = || fields.iter().find(|(_, it)| it.was.iter().any(|was| was == name));
        match fields.get_key_value(name).or_else(by_old_name) {
            Some((present, field)) => {
                renamed.insert(present.clone(), in_value(value, field, types))
            }
            None => renamed.insert(name.to_owned(), value.clone()),
        }
    }
    renamed.into()
}

fn in_value(value: &Value, field: &Field, types: &Types) -> Value {
    let fields = types.narrow(field, value).fields();
    if let Some(values) = value.as_map()
        && !fields.is_empty()
    {
        return in_group(values, fields, types);
    }

    let Some(items) = value.as_list() else { return value.clone() };
    let item = |(position, item)| in_value(item, types.item(field, value, position), types);
    items.iter().enumerate().map(item).collect()
}
