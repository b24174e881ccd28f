//! The VS Code extension, with this platform's program inside. `packer/vscode/vsix.mjs` lays it out.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use xtask::{Result, npm_run};

pub(crate) fn build(program: &Path, out: &Path) -> Result<()> {
    npm_run("vscode", "vsix", &[program.as_ref(), out.as_ref(), platform()?.as_ref()])
}

/// VS Code's name for the platform of this build, which need not be that of Node.js.
fn platform() -> Result<&'static str> {
    Ok(match (OS, ARCH) {
        ("linux", "x86_64") => "linux-x64",
        ("linux", "aarch64") => "linux-arm64",
        ("linux", "arm") => "linux-armhf",
        ("macos", "x86_64") => "darwin-x64",
        ("macos", "aarch64") => "darwin-arm64",
        ("windows", "x86_64") => "win32-x64",
        ("windows", "aarch64") => "win32-arm64",
        _ => return Err(format!("VS Code has no extensions for {OS} on {ARCH}").into()),
    })
}
