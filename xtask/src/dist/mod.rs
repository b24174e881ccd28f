//! `cargo xtask dist`: the program, and the packages that let other engines read a pack.

mod c;
mod npm;
mod nuget;
mod unity;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::{Result, root, succeed};

use crate::build_folder;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PARTS: [&str; 5] = ["program", "c", "unity", "nuget", "npm"];

/// A part that cannot be built, as for want of a tool, does not stop the others.
pub(crate) fn run(args: &[OsString]) -> Result<u8> {
    let (mut parts, mut runtimes, mut args) = (Vec::new(), None, args.iter());
    while let Some(arg) = args.next() {
        match PARTS.into_iter().find(|part| arg == part) {
            Some(part) => parts.push(part),
            None if arg == "--runtimes" => {
                runtimes =
                    Some(std::path::absolute(args.next().ok_or("`--runtimes` needs a folder")?)?);
            }
            None => return Err(format!("the parts of `dist` are {}", PARTS.join(", ")).into()),
        }
    }
    if parts.is_empty() {
        parts.extend(PARTS);
    }

    fs::create_dir_all(dist())?;
    let runtimes = || runtimes.clone().map_or_else(c::runtimes, Ok);
    let show = |file: PathBuf| println!("{}", file.display());
    let mut status = 0;
    for part in parts {
        let built = match part {
            "program" => program(),
            "c" => c::archive().map(show),
            "unity" => runtimes().and_then(|folder| unity::package(&folder)).map(show),
            "nuget" => runtimes().and_then(|folder| nuget::package(&folder)).map(show),
            _ => npm::package().map(show),
        };

        if let Err(error) = built {
            eprintln!("error: `{part}` is not built: {error}");
            status = 2;
        }
    }
    Ok(status)
}

/// Its tools say which files they write.
fn program() -> Result<()> {
    match crate::run("dist", &["modpacker", "xtask-tools"], ["dist".into()])? {
        0 => Ok(()),
        _ => Err("its archive or its extension could not be written".into()),
    }
}

fn dist() -> PathBuf {
    root().join("dist")
}

/// A folder called `name` that has only the licence, in a folder of the `part`'s own.
fn stage(part: &str, name: &str) -> Result<PathBuf> {
    let above = build_folder()?.join("packages").join(part);
    if above.exists() {
        fs::remove_dir_all(&above)?;
    }

    let folder = above.join(name);
    copy(&root().join("LICENSE"), &folder.join("LICENSE"))?;
    Ok(folder)
}

/// A file, or a folder with all that is in it.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        fs::copy(from, to).map_err(|error| format!("{}: {error}", from.display()))?;
        return Ok(());
    }

    for entry in from.read_dir()? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(name))?;
    }
    Ok(())
}

/// Packs a staged `folder` as `name` in `dist`. Windows has `tar` too.
fn tar(folder: &Path, name: &str) -> Result<PathBuf> {
    // GNU tar would take a drive's letter for a host, so it gets no whole path.
    let mut tar = Command::new("tar");
    tar.args(["-czf", name]).args(folder.file_name()).current_dir(folder.with_file_name(""));
    succeed(tar.env("COPYFILE_DISABLE", "1"), "tar")?;

    copy(&folder.with_file_name(name), &dist().join(name))?;
    Ok(dist().join(name))
}
