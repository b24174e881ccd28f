//! A folder of CSV files: modpacker against SQLite's import, and the pack against its sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use modpacker_core::schema::{Schema, Table, TypeName};
use modpacker_core::size;
use modpacker_format::{Pack, Value};
use modpacker_pipeline::DiskVfs;

use super::timing::{RUNS, once, print_row, repeat};
use super::{PACK, clear};
use crate::{Result, files, modpacker, write};

pub(super) fn is_one(folder: &Path) -> Result<bool> {
    let all = files(folder)?;
    Ok(all.iter().filter(|file| file.ends_with(".csv")).count() * 2 > all.len())
}

/// Prints the rows for `Mod` in `scratch`, and removes it.
pub(super) fn compare(scratch: &Path) -> Result<()> {
    let (ours, source, out) = (modpacker()?, scratch.join("Mod"), scratch.join("out"));
    let tables: Vec<_> =
        files(&source)?.into_iter().filter(|file| file.ends_with(".csv")).collect();
    if !source.join("game.toml").exists() {
        once(Command::new(&ours).args(["new", "Mod", "--infer"]).current_dir(scratch))?;
    }
    let game =
        modpacker_analysis::named_game(&DiskVfs, &modpacker_games::registry(), &source, None)?;
    let game = game.game.ok_or("the folder has no game")?;

    let mut sqlite = Command::new("sqlite3");
    sqlite.current_dir(scratch).arg("out/all.db");
    sqlite.args(
        tables.iter().enumerate().map(|(at, file)| format!(".import --csv \"Mod/{file}\" t{at}")),
    );
    let sqlite =
        print_row("`sqlite3` with `.import`", repeat(&mut sqlite, || clear(&out))?, &[], None);
    let seven_zip = super::seven_zip(scratch)?;

    let pack_cold = |label, scratch: &Path, rival| {
        let command = (ours.as_path(), &*format!("{PACK} --no-cache"));
        super::time(label, command, scratch, || clear(&scratch.join("out")), &[rival])
    };
    let cold = pack_cold("modpacker, cold", scratch, ("SQLite", sqlite))?;

    let editable = editable(&tables, game.schema(), &source)?;
    for (which, found) in
        [("median", editable.get(editable.len() / 2)), ("largest", editable.last())]
    {
        let Some((bytes, file, column)) = found else { continue };
        let label = format!("modpacker, one edited row in the {which} table ({})", size(*bytes));
        super::time(&label, (&ours, PACK), scratch, || edit_row(file, *column), &[("cold", cold)])?;
    }

    let ten = scratch.join("ten");
    copy_ten_times(&source, &tables, game.schema(), &ten.join("Mod"))?;
    pack_cold("modpacker, cold, ten copies", &ten, ("ten times one", cold.map(|one| 10.0 * one)))?;
    fs::remove_dir_all(ten)?;
    super::live::in_own_process(&source, seven_zip)?;

    let output = |suffix: &str| -> Result<_> {
        Ok(out.join(files(&out)?.into_iter().find(|it| it.ends_with(suffix)).ok_or("no output")?))
    };
    let pack = output(".pack")?;
    let bytes = pack.metadata()?.len() + output(".manifest.json")?.metadata()?.len();
    println!("| | pack and manifest: {} | | | | |", size(bytes));
    read_one(&pack)?;
    let mods = super::many_mods::pack(&pack, scratch)?;
    super::many_mods::inspect(&pack, &mods)?;
    super::loading::structs(&source, &pack, &mods, scratch)?;
    Ok(fs::remove_dir_all(source)?)
}

/// The files that have a column of plain numbers, each after its size and with that column. Sorted.
fn editable(
    files: &[String],
    schema: &Schema,
    folder: &Path,
) -> Result<Vec<(u64, PathBuf, usize)>> {
    let mut editable = Vec::new();
    for file in files {
        let Some(table) = schema.tables.get(modpacker_core::stem(file)) else { continue };
        let text = fs::read_to_string(folder.join(file))?;
        let mut header = text.lines().next().unwrap_or_default().split(',');
        if !text.contains('"')
            && let Some(column) = header.position(|name| is_plain_number(name, table))
        {
            editable.push((text.len() as u64, folder.join(file), column));
        }
    }
    editable.sort();
    Ok(editable)
}

fn is_plain_number(name: &str, table: &Table) -> bool {
    table.fields.get_full(name).is_some_and(|(position, _, field)| {
        field.type_name() == TypeName::Int
            && !field.unique
            && !table.id_positions().contains(&position)
    })
}

/// Adds one to a number in the middle row.
fn edit_row(file: &Path, column: usize) -> Result<()> {
    let mut rows = Vec::from_iter(fs::read_to_string(file)?.lines().map(String::from));
    let middle = rows.len() / 2;
    let mut cells = Vec::from_iter(rows[middle].split(',').map(String::from));
    cells[column] = (cells[column].parse().unwrap_or(0_i64) + 1).to_string();
    rows[middle] = cells.join(",");
    write(file, rows.join("\n") + "\n")
}

/// Each copy has tables of its own, which name only one another. The game file must be as
/// `new --infer` writes it.
fn copy_ten_times(from: &Path, files: &[String], schema: &Schema, to: &Path) -> Result<()> {
    let game = fs::read_to_string(from.join("game.toml"))?;
    let (head, tables) = game.split_at(game.find("[tables.").ok_or("the game has no table")?);

    let mut game = head.to_owned();
    for copy in 0..10 {
        let mut tables = tables.replace("[tables.", &format!("[tables.c{copy}_"));
        for name in schema.tables.keys() {
            tables =
                tables.replace(&format!("to = \"{name}\""), &format!("to = \"c{copy}_{name}\""));
        }
        for file in files {
            tables = tables.replace(&format!("\"{file}\""), &format!("\"{copy}/{file}\""));
            write(&to.join(format!("{copy}/{file}")), fs::read(from.join(file))?)?;
        }
        game += &tables;
    }
    write(&to.join("game.toml"), game)
}

/// Prints the median time of `work`.
pub(super) fn time(label: &str, mut work: impl FnMut() -> Result<()>) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..2 * RUNS + 1 {
        let started = Instant::now();
        work()?;
        times.push(started.elapsed());
    }
    times.sort();
    println!("| | {label} | {:.4} s | | | |", times[RUNS].as_secs_f64());
    Ok(())
}

/// The middle record of the largest table.
fn read_one(path: &Path) -> Result<()> {
    let mut pack = Pack::open(path)?;
    let table = pack.tables().max_by_key(|table| pack.count(table)).ok_or("no table")?.to_owned();
    let ids = pack.read_ids(&table)?;
    let id = ids.get(ids.len() / 2).ok_or("no record")?;
    time("open the pack, and read one record", || {
        Pack::open(path)?.record::<Value>(&table, id)?;
        Ok(())
    })
}
