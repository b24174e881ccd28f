//! Times whole processes side by side: modpacker, two archivers, and the least that could be done.

mod editor;
mod live;
mod loading;
mod many_mods;
mod memory;
mod mods;
mod tables;
mod timing;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use modpacker_core::size;
use rayon::prelude::*;

use self::timing::{Rival, print_row, repeat};
use crate::{Result, files, modpacker, write};

pub(crate) use self::live::live;

const MEMORY: &str = "memory";
const PACK: &str = "pack Mod --out out --quiet";

/// Measures the folders in `args`, or else mods of its own making. It works on copies.
pub(crate) fn run(args: &[&str]) -> Result<()> {
    timing::print_header();
    let own =
        mods::ALL.iter().flat_map(|(name, _)| [1, 10].map(|scale| format!("{name} {scale}×")));
    let own = Vec::from_iter(own.chain([MEMORY.into()]));
    let subjects =
        if args.is_empty() { own.iter().map(String::as_str).collect() } else { args.to_vec() };

    // Each in a process of its own, because a child's peak memory starts at its parent's.
    for subject in subjects {
        if !Command::new(std::env::current_exe()?).args(["measure", subject]).status()?.success() {
            return Err(format!("`{subject}` could not be measured").into());
        }
    }
    Ok(())
}

/// `subject` is a folder, or the name of a mod of its own making.
pub(crate) fn measure(subject: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (scratch, source) = (scratch.path(), scratch.path().join("Mod"));
    if subject == MEMORY {
        return memory::measure(scratch);
    }

    if let Some((make, scale)) = mods::named(subject) {
        make(&source, scale)?;
    } else {
        let folder = Path::new(subject);
        for file in files(folder)? {
            write(&source.join(&file), fs::read(folder.join(file))?)?;
        }
    }

    let name = Path::new(subject).file_name().unwrap_or_default().display();
    println!("| {name}: {} files, {} | | | | | |", files(&source)?.len(), size(size_of(&source)?));
    if tables::is_one(&source)? { tables::compare(scratch) } else { compare(scratch) }
}

fn size_of(folder: &Path) -> Result<u64> {
    files(folder)?.iter().map(|file| Ok(folder.join(file).metadata()?.len())).sum()
}

/// Prints the rows for `Mod` in `scratch`, and removes it.
fn compare(scratch: &Path) -> Result<()> {
    let (ours, source, out) = (modpacker()?, scratch.join("Mod"), scratch.join("out"));
    let all = files(&source)?;
    let pictures = Vec::from_iter(all.iter().filter(|file| file.ends_with(".png")));
    let text = all.iter().find(|file| file.ends_with(".txt"));
    let edited =
        source.join(pictures.get(pictures.len() / 2).copied().or(text).ok_or("no file to edit")?);
    let edit = || Ok(fs::File::options().append(true).open(&edited)?.write_all(b"\n")?);

    let cold = |label, program: &Path, args, rivals: &[Rival]| {
        time(label, (program, args), scratch, || clear(&out), rivals)
    };
    let seven_zip = ("7-Zip", seven_zip(scratch)?);
    cold("`zip -r`", Path::new("zip"), "-qr out/Mod.zip Mod", &[seven_zip])?;
    cold("floor", &std::env::current_exe()?, "floor Mod out", &[seven_zip])?;

    let without_cache = format!("{PACK} --no-cache");
    let cold = ("cold", cold("modpacker, cold", &ours, &without_cache, &[seven_zip])?);
    time("modpacker, unchanged", (&ours, PACK), scratch, || Ok(()), &[seven_zip, cold])?;
    time("modpacker, one edit", (&ours, PACK), scratch, edit, &[seven_zip, cold])?;

    loading::files(&out)?;
    live::in_own_process(&source, seven_zip.1)?;
    Ok(fs::remove_dir_all(source)?)
}

fn seven_zip(scratch: &Path) -> Result<Option<f64>> {
    let command = (Path::new("7zz"), "a -tzip -mmt2 out/Mod.zip Mod");
    time("`7zz a -tzip -mmt2`", command, scratch, || clear(&scratch.join("out")), &[])
}

/// Prints the row of a command that runs in `scratch`, and gives its time.
fn time(
    label: &str,
    (program, args): (&Path, &str),
    scratch: &Path,
    before: impl FnMut() -> Result<()>,
    rivals: &[Rival],
) -> Result<Option<f64>> {
    let measured =
        repeat(Command::new(program).args(args.split(' ')).current_dir(scratch), before)?;

    let out = scratch.join("out");
    let zip = files(&out)?.into_iter().find(|file| file.ends_with(".zip") && !file.contains('/'));
    let zip = zip.map(|zip| out.join(zip).metadata()).transpose()?;
    Ok(print_row(label, measured, rivals, zip.map(|zip| zip.len())))
}

fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir(folder)?)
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
