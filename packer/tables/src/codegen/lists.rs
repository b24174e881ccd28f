//! The ids of a game's tables and the words of its choices, for a map editor to offer.

use modpacker_core::schema::{Field, Schema, Table, Type};
use serde_json::json;

use super::names::Identifiers;

pub struct List {
    /// As generated code would name a type.
    pub name: String,
    pub values: Vec<String>,
}

/// `ids` gives those of a table.
pub fn lists(schema: &Schema, ids: impl Fn(&str) -> Vec<String>) -> Vec<List> {
    let (mut names, mut lists) = (Identifiers::default(), Vec::new());
    let mut add = |name: &str, values: Vec<String>| {
        // An empty list takes its name too, so that no other is renamed when it fills.
        let name = names.camel(name);
        if !values.is_empty() {
            lists.push(List { name, values });
        }
    };

    let (ours, own): (Vec<&Table>, Vec<_>) =
        schema.tables.values().partition(|it| it.is_of_atlases());
    let noun = |table: &Table| table.code.as_ref().unwrap_or(&table.noun).clone();
    for table in own.iter().chain(&ours).filter(|table| !table.id_positions().is_empty()) {
        let is_named = || own.iter().any(|it| crate::named_tables(it).contains(table.name));
        if !table.is_of_atlases() || is_named() {
            add(&noun(table), ids(table.name));
        }
    }

    for (name, field) in &schema.types().0 {
        add_choices(name, field, &mut add);
    }
    for table in own {
        for (name, field) in &table.fields {
            add_choices(&format!("{} {name}", noun(table)), field, &mut add);
        }
    }
    lists
}

fn add_choices(name: &str, field: &Field, add: &mut impl FnMut(&str, Vec<String>)) {
    match field.ty.item() {
        Type::Choice(words) => add(name, words.clone()),
        Type::Group(fields) => {
            for (part, field) in fields {
                add_choices(&format!("{name} {part}"), field, add);
            }
        }
        _ => {}
    }
}

/// As Tiled's Custom Types Editor imports them.
pub fn tiled_types(lists: &[List]) -> String {
    let entry = |(list, id): (&List, u32)| {
        json!({
            "id": id,
            "name": list.name,
            "type": "enum",
            "storageType": "string",
            "values": list.values,
            "valuesAsFlags": false,
        })
    };
    format!("{:#}", serde_json::Value::from_iter(lists.iter().zip(1..).map(entry)))
}

/// As LDtk imports external enums from a text file: `Name: first, second`.
pub fn ldtk_enums(lists: &[List]) -> String {
    let mut text = String::new();
    for List { name, values } in lists {
        let values = Vec::from_iter(values.iter().map(String::as_str).filter(|it| fits_ldtk(it)));
        if !values.is_empty() {
            text += &format!("{name}: {}\n", values.join(", "));
        }
    }
    text
}

/// LDtk's text file has no escapes.
pub fn fits_ldtk(value: &str) -> bool {
    !value.contains([',', ';', ':']) && !value.contains(char::is_whitespace)
}
