//! What `cargo xtask` and its tools share.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

/// Installs the packages of `packer/PROJECT`, and runs one of its scripts.
pub fn npm_run(project: &str, script: &str, args: &[&OsStr]) -> Result<()> {
    let npm = || {
        let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        command.current_dir(root().join("packer").join(project));
        command
    };
    const NODE: &str = "Node.js 20.11 or later";
    succeed(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]), NODE)?;
    succeed(npm().args(["run", script, "--"]).args(args), NODE)
}

/// Runs `command`. If its program is missing, the error says to install `product`.
pub fn succeed(command: &mut Command, product: &str) -> Result<()> {
    let program = command.get_program().display().to_string();
    let why = match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => format!("`{program}` has failed ({status})"),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            format!("this needs `{program}` on the PATH: install {product}")
        }
        Err(error) => format!("`{program}` could not be started: {error}"),
    };
    Err(why.into())
}
