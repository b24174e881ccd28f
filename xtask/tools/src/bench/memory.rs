//! The peak memory of the jobs that take the most for their text.

use std::fs;
use std::path::Path;
use std::process::Command;

use modpacker_core::size;

use super::timing::{print_row, repeat};
use super::{PACK, clear, size_of};
use crate::{Result, modpacker, write};

pub(super) fn measure(scratch: &Path) -> Result<()> {
    let (source, cold) = (scratch.join("Mod"), &format!("{PACK} --no-cache"));
    let lines = |count, line: fn(usize) -> String| String::from_iter((0..count).map(line));

    let events = lines(500_000, |number| format!("id: e{number}\nend\n"));
    write(&source.join("events.txt"), events)?;
    run("500,000 events of two lines", cold, scratch)?;

    let monster = |number| format!("id: m{number}\nname: M\ngfx: kaisernova\nhp: 4\nhq: 4\n\n");
    write(&source.join("monsters.txt"), lines(60_000, monster))?;
    run("60,000 monsters with a warning each", cold, scratch)?;

    let statements = lines(99_000, |number| format!("+xp {}\n", number + 1));
    write(&source.join("events.txt"), format!("id: long\ngroup good\nloc road\n{statements}"))?;
    run("one event of 99,000 statements", cold, scratch)?;

    let frog = |number| format!("{number},Frog {number},{},{}\n", number % 400, number / 2);
    write(&source.join("frogs.csv"), format!("id,name,hp,mother\n{}", lines(300_000, frog)))?;
    write(&source.join("game.toml"), FROGS)?;
    run("300,000 rows", "report Mod --out out --quiet", scratch)
}

const FROGS: &str = r#"title = "Pond"
[tables.frogs]
files = ["frogs.csv"]
id = "id"
display = "name"
[tables.frogs.fields]
id = { type = "int" }
name = { type = "text" }
hp = { type = "int" }
mother = { type = "ref", to = "frogs" }
"#;

/// Prints the rows for `Mod` in `scratch`, and removes it.
fn run(name: &str, args: &str, scratch: &Path) -> Result<()> {
    let text = size_of(&scratch.join("Mod"))?;
    println!(
        "| {name}: {} | 50 MB and 25 times that | | | {} | |",
        size(text),
        size(50_000_000 + 25 * text)
    );

    let mut command = Command::new(modpacker()?);
    command.args(args.split(' ')).current_dir(scratch).stderr(std::process::Stdio::null());
    let measured = repeat(&mut command, || clear(&scratch.join("out")))?;
    print_row(args.split(' ').next().unwrap_or(args), measured, &[], None);
    Ok(fs::remove_dir_all(scratch.join("Mod"))?)
}
