//! Rust to WebAssembly.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::{Result, succeed};

use crate::{build_folder, cargo};

const TARGET: &str = "wasm32-unknown-unknown";

/// Gives the folder that has the module. `flags` are for the compiler.
pub(crate) fn build(package: &str, profile: &str, flags: &[&str]) -> Result<PathBuf> {
    let library =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if !Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir() {
        return Err(format!("this needs another target: `rustup target add {TARGET}`").into());
    }

    let mut build = cargo("rustc");
    build.args(["--locked", "--lib", "--crate-type", "cdylib", "--target", TARGET]);
    build.args(["--package", package, "--profile", profile]);
    succeed(build.arg("--target-dir").arg(build_folder()?).arg("--").args(flags), "Rust")?;
    Ok(build_folder()?.join(TARGET).join(profile))
}
