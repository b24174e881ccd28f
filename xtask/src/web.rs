//! The web page: Rust to WebAssembly, its bindings, and then `packer/web/build.mjs`.

use std::ffi::OsString;

use xtask::{Result, npm_run, root, succeed};

use crate::{bindgen, wasm};

pub(crate) fn run(args: &[OsString]) -> Result<u8> {
    if args.iter().any(|arg| arg != "--serve") {
        return Err("`cargo xtask web` takes only `--serve`".into());
    }

    let module = wasm::build("modpacker-web", "web", &[])?.join("modpacker_web.wasm");
    let mut bind = bindgen("bindgen");
    succeed(bind.arg(module).arg(root().join("packer/web/generated")), "Rust")?;

    npm_run("web", "build", &Vec::from_iter(args.iter().map(OsString::as_os_str)))?;
    Ok(0)
}
