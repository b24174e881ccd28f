//! `inspect` of several packs: what a game that loads them in this order reads.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_analysis::Error;
use modpacker_core::plural;
use modpacker_format::{Collision, Layers, Value};
use serde_json::json;

use super::args::PlainFormat;
use super::inspect::{Wanted, outline, select};
use super::status::Failure;
use super::terminal::{STRONG, Terminal, WARN};
use modpacker_build::render::harmless;

/// By table and id.
type Each<T> = BTreeMap<String, BTreeMap<String, T>>;

pub(super) fn run(
    base: &Path,
    mods: &[String],
    wanted: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let unreadable = |error| Error::reading(base, error);
    let mut layers = Layers::open(base).map_err(unreadable)?;
    for path in mods {
        layers.add_mod(path).map_err(|error| Error::reading(Path::new(path), error))?;
    }
    let mut tables = Each::<Value>::new();
    let mut origins = Each::<&str>::new();
    let names = layers.tables().map(|table| (table.to_owned(), ())).collect();
    for table in select(names, wanted.table.as_deref(), "table")?.into_keys() {
        let all = layers.records(&table).map_err(unreadable)?.into_iter().collect();
        let records = select(all, wanted.id.as_deref(), "record")?;
        let origin = |id: &String| Ok((id.clone(), layers.origin_of_record(&table, id)?.name()));
        origins.insert(
            table.clone(),
            records.keys().map(origin).collect::<Result<_, _>>().map_err(unreadable)?,
        );
        tables.insert(table, records);
    }
    let collisions = layers.collisions().map_err(unreadable)?;
    match (wanted.format, &wanted.table) {
        (PlainFormat::Json, _) => {
            let packs =
                layers.packs().iter().map(|it| json!({"name": it.name(), "version": it.version()}));
            let files = layers
                .paths()
                .filter_map(|path| Some((path, layers.origin_of_file(path).ok()?.name())));
            let collisions = collisions
                .iter()
                .map(|it| json!({"table": it.table, "id": it.id, "mods": it.mods}));
            terminal.json(&json!({
                "packs": Vec::from_iter(packs),
                "files": BTreeMap::from_iter(files),
                "tables": tables,
                "origins": origins,
                "collisions": Vec::from_iter(collisions),
            }));
        }
        (PlainFormat::Human, None) => overview(&layers, &origins, &collisions, terminal),
        (PlainFormat::Human, Some(table)) => {
            for ((id, record), origin) in tables[table].iter().zip(origins[table].values()) {
                terminal.line(format_args!(
                    "{STRONG}{}{STRONG:#} from {}",
                    harmless(id),
                    harmless(origin)
                ));
                outline(record, 1, terminal);
            }
        }
    }
    Ok(())
}

fn overview(layers: &Layers, origins: &Each<&str>, collisions: &[Collision], terminal: &Terminal) {
    for pack in layers.packs() {
        let records =
            origins.values().flat_map(BTreeMap::values).filter(|name| **name == pack.name());
        let files = layers
            .paths()
            .filter(|path| layers.origin_of_file(path).is_ok_and(|it| it.name() == pack.name()));
        let title = format!("{} {}", pack.name(), pack.version().unwrap_or("(no version)"));
        let (records, files) = (plural(records.count(), "record"), plural(files.count(), "file"));
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#} gives {records} and {files}",
            harmless(&title)
        ));
    }
    terminal.line("");
    for (table, ids) in origins {
        terminal.line(format_args!("{:>7}  {}", ids.len(), harmless(table)));
    }
    for Collision { table, id, mods, .. } in collisions {
        let what = table
            .as_ref()
            .map_or_else(|| format!("the file `{id}`"), |table| format!("`{id}` in `{table}`"));
        let line = format!("{what} is given by {}; the last one counts", mods.join(" and "));
        terminal.line(format_args!("{WARN}collision{WARN:#}: {}", harmless(&line)));
    }
}
