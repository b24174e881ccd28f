//! The NuGet package: the C# binding, with the C library for each system in `runtimes`.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::{Result, root, succeed};

use super::{VERSION, dist, stage};

pub(super) fn package(runtimes: &Path) -> Result<PathBuf> {
    let mut pack = Command::new("dotnet");
    pack.arg("pack").arg(root().join("packer/csharp"));
    pack.args(["--configuration", "Release", "--verbosity", "quiet", "--disable-build-servers"]);
    pack.arg("--artifacts-path").arg(stage("nuget", "build")?).arg("--output").arg(dist());
    pack.arg(format!("-p:Version={VERSION}")).env("NativeFolder", runtimes);

    succeed(&mut pack, "the .NET SDK 8 or later")?;
    Ok(dist().join(format!("Modpacker.{VERSION}.nupkg")))
}
