//! The ids that a rule spells out. One that no record has would switch the rule off in silence.

use std::ops::Range;

use modpacker_core::intern;
use modpacker_core::schema::{Field, NamedId, Schema, Table, Type};
use modpacker_format::Value;

use super::expression::Expression;
use super::syntax::{Syntax, Tree};
use super::types::ExprType;

/// Those in `other`, which a rule of `table` compares with `expression`.
pub(super) fn compared(
    expression: &Expression,
    ty: &ExprType,
    other: &Tree,
    table: &Table,
    schema: &Schema,
) -> Vec<NamedId> {
    let tables = match ty {
        ExprType::Id(tables, _) => Some(*tables),
        _ => tables_of_id_field(expression, table, schema),
    };
    let Some(tables) = tables else { return Vec::new() };

    let items = match &other.syntax {
        Syntax::List(items) => &items[..],
        _ => std::slice::from_ref(other),
    };
    let named = |item: &Tree| match &item.syntax {
        Syntax::Literal(Value::Text(id)) => named(tables, id, &item.at, table, schema),
        Syntax::Literal(Value::Int(id)) => named(tables, &id.to_string(), &item.at, table, schema),
        _ => None,
    };
    items.iter().filter_map(named).collect()
}

/// `key`, if it is looked up in a map whose keys are ids.
pub(super) fn as_key(
    whole: &ExprType,
    key: &str,
    at: &Range<usize>,
    table: &Table,
    schema: &Schema,
) -> Option<NamedId> {
    let ExprType::Compound(Field { ty: Type::Map(map), .. }) = whole else { return None };
    let ExprType::Id(tables, _) = ExprType::of(&map.key, schema) else { return None };
    named(tables, key, at, table, schema)
}

/// For the `id` of the record itself, or of one that it refers to.
fn tables_of_id_field(
    expression: &Expression,
    table: &Table,
    schema: &Schema,
) -> Option<&'static [String]> {
    let Expression::Member(record, name) = expression else { return None };
    let tables = match **record {
        Expression::Record => intern::names(&[table.name.into()]),
        Expression::Follow(_, tables) => tables,
        _ => return None,
    };

    let has_it_as_id = |table: &String| {
        let table = &schema.tables[table];
        matches!(table.id_positions(), &[position] if table.fields.keys()[position] == **name)
    };
    if tables.iter().all(has_it_as_id) { Some(tables) } else { None }
}

/// `None` for a word that a `ref` allows beside ids, such as `none`.
fn named(
    tables: &'static [String],
    id: &str,
    at: &Range<usize>,
    table: &Table,
    schema: &Schema,
) -> Option<NamedId> {
    let fields = schema.types().within(schema.tables.values().flat_map(|it| it.fields.values()));
    let allows = |field: &&Field| field.to() == tables && field.values().iter().any(|it| it == id);
    if id.is_empty() || fields.iter().any(allows) {
        return None;
    }
    Some(NamedId { tables, id: id.into(), at: at.clone(), in_rule_of: Some(table.name) })
}
