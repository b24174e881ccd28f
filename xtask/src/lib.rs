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
    let run = |npm: &mut Command| match npm.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("npm could not build packer/{project} ({status})")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err("this needs npm on the PATH: install Node.js 20.11 or later".into())
        }
        Err(error) => Err(format!("npm could not be started: {error}")),
    };
    run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    Ok(run(npm().args(["run", script, "--"]).args(args))?)
}
