//! Each table as one JSON object, from id to record.
//!
//! A mod's files and a language's have only the records that differ, and null for one that is
//! deleted. So a game that has no merge lays them over its own by id.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::schema::Table;
use modpacker_format::internal::{LayersExt, number_order};
use modpacker_format::{Error, Layers, Value};
use modpacker_tables::codegen::table_schemas;
use rayon::prelude::*;

use super::Export;
use crate::compile::Model;
use crate::{Summary, stack};

/// Each record's JSON, by its id.
type Records = BTreeMap<String, String>;
const DELETED: &str = "null";

pub(super) fn json(summary: &Summary, model: &Model) -> Result<Vec<Export>, Error> {
    let needs = summary.needs();
    let Some(builder) = model.layer_builder(summary, &needs) else { return Ok(Vec::new()) };
    let schema = builder.schema;
    let Some(folder) = schema.json_folder() else { return Ok(Vec::new()) };

    let below = summary.layers_below().to_vec();
    let with_own =
        stack([&below[..], &[builder.build(summary.files_of_layer())?]].concat(), schema)?;
    let source = Versions { below: stack(below, schema)?, with_own };
    let languages = source.with_own.languages().map(|code| Ok((code, source.translated(code)?)));
    let languages = languages.collect::<Result<Vec<_>, Error>>()?;

    let is_game = !needs.changes;
    let folder =
        if is_game { folder.to_owned() } else { format!("{folder}/mods/{}", summary.name) };
    let changed = BTreeSet::from_iter(source.with_own.changed_records().into_iter().map(|it| it.0));
    let of_table = |table: &Table| {
        let (name, mut own, mut exports) = (table.name, Records::new(), Vec::new());
        if is_game || changed.contains(name) {
            own = difference(records(&source.below, name)?, records(&source.with_own, name)?);
        }
        if is_game || !own.is_empty() {
            exports.push((format!("{folder}/{name}.json"), text(&own, table)));
        }
        if !table.has_texts() {
            return Ok(exports);
        }

        for (code, translated) in &languages {
            let mut so_far = records(&translated.below, name)?;
            so_far.extend(own.clone());
            so_far.retain(|_, record| record != DELETED);

            let differing = difference(so_far, records(&translated.with_own, name)?);
            if !differing.is_empty() {
                exports
                    .push((format!("{folder}/lang/{code}/{name}.json"), text(&differing, table)));
            }
        }
        Ok(exports)
    };

    let tables = Vec::from_iter(schema.tables.values()).into_par_iter().map(of_table);
    let mut exports =
        Vec::from_iter(tables.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten());
    if is_game {
        let export = |(name, json)| (format!("{folder}/{name}.schema.json"), format!("{json:#}\n"));
        exports.extend(table_schemas(schema).into_iter().map(export));
    }
    Ok(exports)
}

/// The tables without the mod, and with it. Below a game, they are empty.
struct Versions {
    below: Layers,
    with_own: Layers,
}

impl Versions {
    fn translated(&self, code: &str) -> Result<Self, Error> {
        let (mut below, mut with_own) = (self.below.clone(), self.with_own.clone());
        below.set_language(code)?;
        with_own.set_language(code)?;
        Ok(Self { below, with_own })
    }
}

fn records(layers: &Layers, table: &str) -> Result<Records, Error> {
    let mut all = Vec::new();
    layers.each_record(table, &mut |id, record| {
        all.push((id.into(), record.to_string()));
        Ok(())
    })?;
    Ok(Records::from_iter(all))
}

fn difference(mut old: Records, mut new: Records) -> Records {
    new.retain(|id, record| old.remove(id).as_ref() != Some(record));
    new.extend(old.into_keys().map(|id| (id, DELETED.into())));
    new
}

/// One record on each line, so that a patch stays small. Numbers are in their order.
fn text(records: &Records, table: &Table) -> String {
    let mut records = Vec::from_iter(records);
    if table.numbered || table.id_positions().is_empty() {
        records.sort_by_cached_key(|(id, _)| number_order(id));
    }

    let mut text = String::from("{");
    for (position, (id, record)) in records.into_iter().enumerate() {
        let comma = if position > 0 { "," } else { "" };
        text += &format!("{comma}\n{}: {record}", Value::from(id.as_str()));
    }
    text + "\n}\n"
}
