//! The npm package: the C library as WebAssembly, and its TypeScript.

use std::fs;
use std::path::PathBuf;

use xtask::{Result, npm_run, root};

use super::{VERSION, copy, stage, tar};
use crate::wasm;

/// The first saves 6 kB. The second costs 3 kB, and makes a large table load a fifth faster.
const FLAGS: [&str; 2] = ["-Clink-arg=--compress-relocations", "-Cllvm-args=-inline-threshold=25"];

pub(super) fn package() -> Result<PathBuf> {
    let reader = wasm::build("modpacker-c", "reader-wasm", &FLAGS)?.join("modpacker_reader.wasm");
    let (source, folder) = (root().join("packer/npm"), stage("npm", "package")?);

    let lib = folder.join("lib");
    npm_run("npm", "build", &["--outDir".as_ref(), lib.as_ref()])?;
    copy(&reader, &lib.join("reader.wasm"))?;
    copy(&source.join("README.md"), &folder.join("README.md"))?;

    let manifest = fs::read_to_string(source.join("package.json"))?;
    fs::write(folder.join("package.json"), manifest.replacen("0.0.0", VERSION, 1))?;
    tar(&folder, &format!("modpacker-{VERSION}.tgz"))
}
