//! The C library, for this system.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use xtask::{Result, root, succeed};

use super::{VERSION, copy, dist, stage, tar};
use crate::{build_folder, cargo};

const LIBRARY: &str = "modpacker_reader";

/// Gives the folder that has the libraries.
fn build() -> Result<PathBuf> {
    let mut build = cargo("build");
    build.args(["--locked", "--package", "modpacker-c", "--profile", "reader"]);
    succeed(build.arg("--target-dir").arg(build_folder()?), "Rust")?;
    Ok(build_folder()?.join("reader"))
}

fn shared_library() -> String {
    format!("{DLL_PREFIX}{LIBRARY}{DLL_SUFFIX}")
}

/// A folder with the shared library as `RUNTIME/native/LIBRARY`, where .NET looks for it.
pub(super) fn runtimes() -> Result<PathBuf> {
    let system = match OS {
        "windows" => "win",
        "macos" => "osx",
        other => other,
    };
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };

    let folder = dist().join("runtimes");
    let native = folder.join(format!("{system}-{processor}")).join("native");
    copy(&build()?.join(shared_library()), &native.join(shared_library()))?;
    Ok(folder)
}

/// The header, and the shared and the static library. It leaves `runtimes` in `dist` too.
pub(super) fn archive() -> Result<PathBuf> {
    runtimes()?;
    let (built, name) = (build()?, format!("modpacker-c-{VERSION}-{ARCH}-{OS}"));
    let folder = stage("c", &name)?;
    copy(&root().join("packer/c/include"), &folder.join("include"))?;

    let mut libraries = vec![shared_library()];
    if cfg!(target_env = "msvc") {
        libraries.extend([format!("{LIBRARY}.lib"), format!("{LIBRARY}.dll.lib")]);
    } else {
        libraries.push(format!("lib{LIBRARY}.a"));
    }
    for library in libraries {
        copy(&built.join(&library), &folder.join("lib").join(library))?;
    }
    tar(&folder, &format!("{name}.tar.gz"))
}
