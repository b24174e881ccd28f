//! An object as the record of one table.

use std::collections::BTreeMap;

use modpacker_core::loose;
use modpacker_core::schema::{Field, Table, Type};
use modpacker_core::tree::{Kind, Member, Node};

use super::model::{Object, Property, member};
use super::relink::relative;

/// Its properties, and those of its attributes that `table` has a field for.
pub(super) fn members(object: &Object, table: &Table) -> Vec<Member<'static>> {
    let (mut members, mut lists) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for property in &object.properties {
        let written = &property.member;
        match numbered(&written.name, table) {
            Some((field, number)) => lists.entry(field).or_default().push((number, written)),
            None => members.push(with_path_for(table, property)),
        }
    }

    for (field, mut items) in lists {
        items.sort_by_key(|(number, _)| *number);
        let at = items[0].1.at;
        let items = items.iter().map(|(_, property)| property.value.clone()).collect();
        members.push(member(field, at, Node { span: at, kind: Kind::List(items) }));
    }

    for attribute in &object.attributes {
        let is_its_field = |(name, field): &(&String, &Field)| {
            **name == attribute.name || field.was.iter().any(|was| *was == attribute.name)
        };
        let Some((name, _)) = table.fields.iter().find(is_its_field) else { continue };
        let names = [loose(name), attribute.name.to_string()];
        if object.properties.iter().all(|own| !names.contains(&loose(&own.member.name))) {
            members.push(member(name, attribute.at, attribute.value.clone()));
        }
    }
    members
}

/// A path that the game's template or tile gives has no place here to be relative to, so a field
/// for a file gets it from its own `folder`.
fn with_path_for(table: &Table, property: &Property) -> Member<'static> {
    let mut member = property.member.clone();
    if let Some(path) = &property.file_below
        && let Some((_, field)) =
            table.fields.iter().find(|(name, _)| loose(name) == loose(&member.name))
        && let Type::File(ty) = &table.types.resolve(field).ty
    {
        member.value.kind =
            Kind::Cell(relative(ty.folder.as_deref().unwrap_or_default(), path).into());
    }
    member
}

/// The list that a property such as `act20` or `drop_2` is an item of, and its number.
fn numbered<'n>(name: &'n str, table: &Table) -> Option<(&'n str, u64)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    let field = stem.trim_end_matches(['_', '-', ' ', '.']);

    let is_list = table.fields.get(field).is_some_and(|it| table.types.resolve(it).is_list());
    if is_list && !table.fields.contains_key(name) { Some((field, number)) } else { None }
}
