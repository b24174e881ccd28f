//! The web page: Rust to WebAssembly, its bindings, and then `packer/web/build.mjs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::{Result, npm_run, root};

use crate::cargo;

const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) fn run(args: &[OsString]) -> Result<u8> {
    if args.iter().any(|arg| arg != "--serve") {
        return Err("`cargo xtask web` takes only `--serve`".into());
    }
    let library =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if !Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir() {
        return Err(
            format!("the web page needs another target: `rustup target add {TARGET}`").into()
        );
    }
    let build = std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from);
    let mut compile = cargo("build");
    compile.args([
        "--locked",
        "--package",
        "modpacker-web",
        "--profile",
        "web",
        "--target",
        TARGET,
    ]);
    compile.arg("--target-dir").arg(&build);
    let mut bind = cargo("run");
    bind.args(["--locked", "--package", "xtask-bindgen", "--features", "bindgen", "--"]);
    bind.arg(build.join(TARGET).join("web/modpacker_web.wasm"))
        .arg(root().join("packer/web/generated"));
    if !compile.status()?.success() || !bind.status()?.success() {
        return Err("the WebAssembly could not be built".into());
    }
    npm_run("web", "build", &Vec::from_iter(args.iter().map(OsString::as_os_str)))?;
    Ok(0)
}
