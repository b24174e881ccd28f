//! The project's own commands. This crate builds at once; the work is done by what it starts.

mod dist;
mod wasm;
mod web;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use xtask::{Result, root, succeed};

const USAGE: &str = "\
cargo xtask pack [MOD]... [FLAG]...   pack the mods named, or every example, with a release build
cargo xtask diff OLD NEW [FLAG]...    say what changed between two releases
cargo xtask bench [MOD]...            time modpacker against zip, 7-Zip and SQLite
cargo xtask docs [--check]            write docs/reference, or fail if it is stale
cargo xtask web [--serve]             build the web page into dist/web, and perhaps serve it
cargo xtask header [--check]          write the C library's header, or fail if it is stale
cargo xtask dist [PART]...            build what people download: program, c, unity, nuget, npm";

const RELEASE: &str = "release";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let (task, rest) =
        args.split_first().map_or((None, &[][..]), |(task, rest)| (task.to_str(), rest));
    let outcome = match task {
        Some("pack") => pack(rest),
        Some("diff") => run(RELEASE, &["modpacker"], args.clone()),
        Some("bench") => run(RELEASE, &["modpacker", "xtask-tools"], args.clone()),
        Some("dist") => dist::run(rest),
        Some("header") => succeed(bindgen("header").args(rest), "Rust").map(|()| 0),
        Some("web") => web::run(rest),
        Some("docs") => run(RELEASE, &["xtask-tools"], args.clone()),
        Some("--help" | "-h" | "help") => {
            println!("{USAGE}");
            Ok(0)
        }
        _ => Err(format!("expected one of these:\n{USAGE}").into()),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        2
    }))
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(root().join("Cargo.toml"));
    command
}

/// Where cargo writes.
fn build_folder() -> Result<PathBuf> {
    let folder = std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from);
    Ok(std::path::absolute(folder)?)
}

/// One of the programs in `xtask/bindgen`, each of which has a feature of its name.
fn bindgen(name: &str) -> Command {
    let mut run = cargo("run");
    run.args(["--locked", "--package", "xtask-bindgen", "--features", name]);
    run.args(["--bin", &format!("xtask-{name}"), "--"]);
    run
}

/// Builds each package, runs the last, and gives its exit status.
fn run(profile: &str, packages: &[&str], args: impl IntoIterator<Item = OsString>) -> Result<u8> {
    let invoke = |subcommand, package| {
        let mut command = cargo(subcommand);
        command.args(["--profile", profile, "--locked", "--package", package]);
        command
    };
    for package in packages {
        if !invoke("build", package).status()?.success() {
            return Err(format!("`{package}` could not be built").into());
        }
    }
    let status =
        invoke("run", packages[packages.len() - 1]).args(["--quiet", "--"]).args(args).status()?;
    Ok(status.code().and_then(|code| code.try_into().ok()).unwrap_or(2))
}

fn pack(args: &[OsString]) -> Result<u8> {
    const SWITCHES: [&str; 12] = [
        "--summary",
        "--timings",
        "--deny-warnings",
        "--prune",
        "--no-cache",
        "--optimize",
        "--release",
        "--new-item",
        "--patch",
        "--quiet",
        "-q",
        "--",
    ];
    let takes_value = |flag: &str| {
        flag == "-j" || flag.starts_with("--") && !flag.contains('=') && !SWITCHES.contains(&flag)
    };
    let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    let names_a_mod = (0..words.len())
        .any(|at| !words[at].starts_with('-') && (at == 0 || !takes_value(&words[at - 1])));
    // `examples` is a repository of mods: its modpacker.toml lists them.
    let examples = root().join("examples");
    let examples = examples.strip_prefix(std::env::current_dir()?).unwrap_or(&examples);
    let mods = (!names_a_mod).then(|| examples.into());
    run(
        RELEASE,
        &["modpacker"],
        ["pack".into(), "--no-next".into()].into_iter().chain(mods).chain(args.iter().cloned()),
    )
}
