//! How fast a game reads a pack, against the crates that it would use without one.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::Command;

use modpacker_format::Layers;

use super::tables::time;
use crate::{Result, root, write};

/// Every file of the release `Mod` in `out`, on one thread.
pub(super) fn files(out: &Path) -> Result<()> {
    let output = |suffix: &str| -> Result<_> {
        Ok(out.join(
            crate::files(out)?.into_iter().find(|it| it.ends_with(suffix)).ok_or("no output")?,
        ))
    };
    let (pack, zip) = (output(".pack")?, output(".zip")?);
    time("read every file with the `zip` crate", || {
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(&zip)?))?;
        for position in 0..zip.len() {
            let mut file = zip.by_index(position)?;
            let mut bytes = Vec::with_capacity(file.size() as usize);
            file.read_to_end(&mut bytes)?;
        }
        Ok(())
    })?;
    time("read every file from the pack", || {
        let layers = Layers::open(&pack)?;
        Ok(layers.paths().try_for_each(|path| layers.file(path).map(drop))?)
    })
}

/// Builds and runs a program that loads the generated structs from `pack`, and from the CSV files
/// in `source`, and from `pack` with the packs in the folder `mods`. Each table must be named as its
/// file.
pub(super) fn structs(source: &Path, pack: &Path, mods: &Path, scratch: &Path) -> Result<()> {
    let program = scratch.join("loader");
    modpacker::Build::new(source).codegen(program.join("src/tables.rs"))?;
    let code = fs::read_to_string(program.join("src/tables.rs"))?;
    let records = code.lines().filter_map(|line| {
        let (table, types) =
            line.trim().strip_prefix("pub ")?.split_once(": std::collections::BTreeMap<")?;
        let record = types.split_once(", ")?.1.trim_end_matches(">,");
        Some(format!("read::<for_csv::{record}>({:?}),\n", source.join(format!("{table}.csv"))))
    });
    let main = include_str!("loader.rs.in").replace("TABLES", &String::from_iter(records));
    let main = main.replace("PACK", &format!("{pack:?}")).replace("MODS", &format!("{mods:?}"));
    write(&program.join("src/main.rs"), main)?;
    // The `csv` crate does not read 0 and 1 as a `bool`.
    write(
        &program.join("src/for_csv.rs"),
        code.replace(": bool", ": u8").replace("<bool>", "<u8>"),
    )?;
    let manifest = format!(
        "[package]\nname = 'loader'\nedition = '2024'\n[dependencies]\ncsv = '1'\nmodpacker-format.path = {:?}\n",
        root().join("packer/format")
    );
    write(&program.join("Cargo.toml"), manifest)?;
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .args(["run", "--release", "--quiet", "--target-dir"])
        .arg(std::env::current_exe()?.with_file_name("loader"));
    if cargo.current_dir(program).status()?.success() {
        Ok(())
    } else {
        Err("the loader failed".into())
    }
}
