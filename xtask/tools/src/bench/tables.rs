//! A folder of CSV files: modpacker against SQLite's import, and the pack against its sources.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use modpacker_core::{plural, size};
use modpacker_format::{Pack, Value};

use super::{RUNS, clear, measure};
use crate::{Result, files, modpacker};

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
        measure(Command::new(&ours).args(["new", "Mod", "--infer"]).current_dir(scratch))?;
    }
    let mut sqlite = Command::new("sqlite3");
    sqlite.arg("out/all.db");
    sqlite.args(
        tables.iter().enumerate().map(|(at, file)| format!(".import --csv \"Mod/{file}\" t{at}")),
    );
    let mut pack = Command::new(&ours);
    pack.args(["pack", "Mod", "--out", "out", "--quiet", "--no-cache"]);
    let mut title = plural(tables.len(), "table");
    for (label, mut command) in [("`sqlite3` with `.import`", sqlite), ("modpacker, cold", pack)] {
        let mut runs = Vec::new();
        for _ in 0..RUNS {
            clear(&out)?;
            runs.extend(measure(command.current_dir(scratch))?);
        }
        runs.sort();
        let result = runs.get(RUNS / 2).map_or("not installed | |".into(), |(time, memory)| {
            format!("{:.3} s | | {}", time.as_secs_f64(), size(*memory))
        });
        println!("| {} | {label} | {result} | |", std::mem::take(&mut title));
    }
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
