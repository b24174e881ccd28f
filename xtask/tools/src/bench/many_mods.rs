//! Mods that each change 100 records, from all over a game of CSV files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use modpacker_format::internal::{Kind, LayersExt, TableShape};
use modpacker_format::{Layers, Value};

use super::tables::time;
use super::timing::once;
use crate::{Result, modpacker, write};

const MODS: usize = 1000;
const RECORDS: usize = 100;

/// A row of a mod's file, which gives one field of a record the value of the record before it.
struct Row {
    file: String,
    header: String,
    cells: String,
}

/// Gives the folder of their packs, which are `m0.pack` and so on.
pub(super) fn pack(game: &Path, scratch: &Path) -> Result<PathBuf> {
    let (ours, rows, out) = (modpacker()?, rows(game)?, scratch.join("mods"));
    if rows.len() < RECORDS {
        return Err("too few records have an id and a number to change".into());
    }

    for number in 0..MODS {
        let mut random = blake3::Hasher::new().update(&number.to_le_bytes()).finalize_xof();
        let mut chosen = BTreeMap::new();
        while chosen.len() < RECORDS {
            let mut bytes = [0; 4];
            random.fill(&mut bytes);
            let position = u32::from_le_bytes(bytes) as usize % rows.len();
            chosen.insert(position, &rows[position]);
        }

        let source = scratch.join(format!("sources/m{number}"));
        let mut files = BTreeMap::from([("modpacker.toml", format!("game = {game:?}"))]);
        for Row { file, header, cells } in chosen.into_values() {
            files.entry(file).or_insert_with(|| header.clone()).push_str(cells);
        }
        for (file, text) in files {
            write(&source.join(file), text)?;
        }

        let mut pack = Command::new(&ours);
        once(pack.arg("pack").arg(&source).arg("--out").arg(&out).args(["--quiet", "--no-cache"]))?;
    }
    Ok(out)
}

/// Times the command with a tenth of the packs in the folder `mods`, and with all.
pub(super) fn inspect(game: &Path, mods: &Path) -> Result<()> {
    for count in [MODS / 10, MODS] {
        let mut inspect = Command::new(modpacker()?);
        inspect.arg("inspect").arg(game).current_dir(mods);
        inspect.args((0..count).map(|number| format!("m{number}.pack")));
        time(&format!("`inspect` with {count} mods"), || once(&mut inspect).map(drop))?;
    }
    Ok(())
}

/// One for each record that has an id and a number. Each table must be named as its file.
fn rows(game: &Path) -> Result<Vec<Row>> {
    let (layers, mut rows) = (Layers::open(game)?, Vec::new());
    for (name, table) in layers.stored_shape()? {
        let Some(field) = number_field(&table) else { continue };
        let header = format!("{},{field}\n", table.id.join(","));
        let records = layers.records::<Value>(&name)?;
        for ((_, before), (_, record)) in records.iter().zip(records.iter().skip(1)) {
            let values = table.id.iter().map(|id| record.get(id)).chain([before.get(field)]);
            let cells: Option<Vec<_>> = values.map(|it| Some(it?.as_int()?.to_string())).collect();
            if let Some(cells) = cells {
                let (file, cells) = (format!("{name}.csv"), cells.join(",") + "\n");
                rows.push(Row { file, header: header.clone(), cells });
            }
        }
    }
    Ok(rows)
}

fn number_field(table: &TableShape) -> Option<&str> {
    if table.id.is_empty() {
        return None;
    }

    let mut fields = table.fields.iter().filter(|(name, _)| !table.id.contains(name));
    let is_number = |kind: &Kind| matches!(kind, Kind::Int | Kind::RefToNumbers);
    let found = fields.find(|(_, it)| is_number(&it.ty) && !it.unique && !it.acyclic);
    found.map(|(name, _)| name.as_str())
}
