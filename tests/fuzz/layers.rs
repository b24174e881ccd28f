//! Mods of format 3, with any changes at all, on the frozen game of that format.

use std::collections::BTreeMap;
use std::io::Write;

use modpacker_format::internal::{Blob, Entries, Extras, LayersExt, Writer, encode, part};
use modpacker_format::{Hash, Layers, Value};

const GAME: &[u8] = include_bytes!("../fixtures/format-3/Mere-1.0.0.pack");

/// Each line is a mod in JSON: `{"tables": {TABLE: {ID: CHANGE}}}`, with any of a pack's parts beside
/// `tables`. One that has a `shape` is also tried as the game.
pub fn layers(data: &[u8]) {
    let mut layers = Layers::from_bytes(GAME).unwrap();
    let mods =
        data.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    let mut is_frozen_game = true;
    for (number, written) in mods.enumerate() {
        let (pack, before) = (pack(&format!("M{number}"), &written), tables(&layers));
        if written.get(part::SHAPE).is_some() {
            is_frozen_game = false;
            layers = Layers::from_bytes(pack).unwrap_or(layers);
        } else if layers.add_mod_from_bytes(pack).is_err() {
            assert_eq!(tables(&layers), before);
        } else if is_frozen_game {
            assert_sound(&layers);
        }
    }

    let _ = layers.collisions();
    for (table, records) in tables(&layers) {
        for (id, record) in records.iter().take(20) {
            for (field, _) in record.as_map().into_iter().flat_map(|fields| fields.iter()) {
                let _ = layers.origin_of_field(&table, id, field);
            }
        }
    }
}

fn tables(layers: &Layers) -> BTreeMap<String, Vec<(String, Value)>> {
    layers.tables().map(|table| (table.into(), layers.records(table).unwrap_or_default())).collect()
}

/// What the fixture's game file promises of its newts.
fn assert_sound(layers: &Layers) {
    let shape = &layers.merged().shape()["newts"];
    for (id, newt) in layers.records::<Value>("newts").unwrap() {
        for (name, value) in newt.as_map().unwrap().iter() {
            assert_eq!(shape.check(name, &shape.fields[name], value), [], "{id}");
        }
        assert!(
            newt.get("hp").and_then(Value::as_int).is_some_and(|hp| (1..=99).contains(&hp)),
            "{newt}"
        );
        for food in newt.get("eats").and_then(Value::as_list).unwrap() {
            layers.record::<Value>("foods", food.as_str().unwrap()).unwrap();
        }
    }
}

/// Its hashes are right, or no mutation would come past them.
fn pack(name: &str, written: &Value) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), 3).unwrap();
    let mut add = |value: &Value| {
        let bytes = encode(value);
        let blob = Blob { size: bytes.len() as u64, hash: Hash::of(&bytes), deflated: None };
        writer.add(blob, |out| out.write_all(&bytes)).unwrap();
        blob.hash
    };

    let mut parts = BTreeMap::from([(
        part::NEEDS,
        add(&serde_json::from_str(r#"{"changes": true}"#).unwrap()),
    )]);
    parts.extend(
        entries(Some(written))
            .filter(|(name, _)| *name != "tables")
            .map(|(name, it)| (name, add(it))),
    );
    let mut records = BTreeMap::new();
    for (table, of_table) in entries(written.get("tables")) {
        records
            .insert(table, entries(Some(of_table)).map(|(id, record)| (id, add(record))).collect());
    }

    let links = add(&Value::Null);
    let entries = Entries {
        format: 3,
        name,
        version: None,
        game: "Mere",
        schema: 1,
        files: Vec::new(),
        records: records.into_iter().collect(),
        large_tables: Default::default(),
        game_file: Some(links),
        parts: parts.into_iter().collect(),
    };
    writer.finish(&entries, links, Extras::default()).unwrap()
}

fn entries(map: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    map.and_then(Value::as_map).into_iter().flat_map(|fields| fields.iter())
}
