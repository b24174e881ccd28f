//! Times whole processes side by side: modpacker, two archivers, and the least that could be done.

mod editor;
mod live;
mod loading;
mod many_mods;
mod mods;
mod tables;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use modpacker_core::size;
use rayon::prelude::*;
use wait4::Wait4;

use crate::{Result, files, modpacker, write};

pub(crate) use self::live::live;

const RUNS: usize = 5;

/// Measures the folders in `args`, or else mods of its own making. It works on copies.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("Mod");
    println!("Median of {RUNS} runs, on {} cores.\n", rayon::current_num_threads());
    println!(
        "| Mod | Command | Time | Against 7-Zip | Peak memory | Zip |\n|---|---|--:|--:|--:|--:|"
    );
    for folder in args.iter().map(Path::new) {
        files(folder)?
            .iter()
            .try_for_each(|file| write(&source.join(file), fs::read(folder.join(file))?))?;
        if tables::is_one(&source)? {
            tables::compare(scratch.path())?;
            continue;
        }
        compare(
            &folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy(),
            scratch.path(),
        )?;
    }
    for (name, make) in mods::ALL.iter().filter(|_| args.is_empty()) {
        for scale in [1, 10] {
            make(&source, scale)?;
            compare(&format!("{name} {scale}×"), scratch.path())?;
        }
    }
    Ok(())
}

/// What is done, untimed, before each run.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Clear,
    Nothing,
    Edit,
}

/// Prints the rows for `Mod` in `scratch`, and removes it.
fn compare(name: &str, scratch: &Path) -> Result<()> {
    let (ours, this, source) = (modpacker()?, std::env::current_exe()?, scratch.join("Mod"));
    let all = files(&source)?;
    let bytes =
        all.iter().map(|file| Ok(source.join(file).metadata()?.len())).sum::<Result<u64>>()?;
    let mut title = format!("{name}: {} files, {}", all.len(), size(bytes));
    let pictures: Vec<_> = all.iter().filter(|file| file.ends_with(".png")).collect();
    let edited = pictures
        .get(pictures.len() / 2)
        .copied()
        .or_else(|| all.iter().find(|file| file.ends_with(".txt")));
    let pack = "pack Mod --out out --quiet";
    let rows = [
        ("`7zz a -tzip -mmt2`", Path::new("7zz"), "a -tzip -mmt2 out/Mod.zip Mod", Before::Clear),
        ("`zip -r`", Path::new("zip"), "-qr out/Mod.zip Mod", Before::Clear),
        ("floor", &this, "floor Mod out", Before::Clear),
        ("modpacker, cold", &ours, &format!("{pack} --no-cache"), Before::Clear),
        ("modpacker, unchanged", &ours, pack, Before::Nothing),
        ("modpacker, one edit", &ours, pack, Before::Edit),
    ];
    let mut baseline = None;
    for (label, program, args, before) in rows {
        let mut runs = Vec::new();
        // The first run warms the file cache, and ours.
        for _ in 0..=RUNS {
            match (before, edited) {
                (Before::Clear, _) => clear(&scratch.join("out"))?,
                (Before::Edit, Some(file)) => {
                    fs::File::options().append(true).open(source.join(file))?.write_all(b"\n")?
                }
                _ => {}
            }
            runs.extend(measure(Command::new(program).args(args.split(' ')).current_dir(scratch))?);
        }
        let Some(runs) = runs.get_mut(1..) else {
            println!("| {} | {label} | not installed | | | |", std::mem::take(&mut title));
            continue;
        };
        runs.sort();
        let (time, memory) =
            (runs[RUNS / 2].0.as_secs_f64(), runs.iter().map(|run| run.1).max().unwrap_or(0));
        baseline = baseline.or((program == Path::new("7zz")).then_some(time));
        let ratio = baseline.map(|baseline| format!("{:.1}×", baseline / time)).unwrap_or_default();
        let zip = files(&scratch.join("out"))?
            .into_iter()
            .find(|file| file.ends_with(".zip") && !file.contains('/'));
        let zip = zip
            .map(|zip| scratch.join("out").join(zip).metadata())
            .transpose()?
            .map(|zip| format!("{:.2} MB", zip.len() as f64 / 1e6));
        println!(
            "| {} | {label} | {time:.3} s | {ratio} | {} | {} |",
            std::mem::take(&mut title),
            size(memory),
            zip.unwrap_or_default()
        );
    }
    loading::files(&scratch.join("out"))?;
    // In a process of its own, because a child's peak memory starts at its parent's.
    let live = Command::new(&this).arg("live").arg(&source).output()?;
    if !live.status.success() {
        return Err(String::from_utf8_lossy(&live.stderr).into());
    }
    print!("{}", String::from_utf8_lossy(&live.stdout));
    Ok(fs::remove_dir_all(source)?)
}

fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir(folder)?)
}

/// The time and the peak memory of one run; `None` if the program is not installed.
fn measure(command: &mut Command) -> Result<Option<(Duration, u64)>> {
    let started = Instant::now();
    let usage = match command.stdout(Stdio::null()).spawn() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        child => child?.wait4()?,
    };
    if usage.status.success() {
        Ok(Some((started.elapsed(), usage.rusage.maxrss)))
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// Reads and hashes every file, and writes it twice, as a pack and a zip would. It checks nothing.
pub(crate) fn floor(from: &Path, to: &Path) -> Result<()> {
    let outputs = [fs::File::create(to.join("one"))?, fs::File::create(to.join("two"))?];
    files(from)?.par_iter().try_for_each(|file| {
        let bytes = fs::read(from.join(file))?;
        std::hint::black_box(blake3::hash(&bytes));
        Ok(outputs.iter().try_for_each(|mut output| output.write_all(&bytes))?)
    })
}
