//! The Unity package: the C# binding's sources, with the C library for each system in `runtimes`.

use std::fs;
use std::path::{Path, PathBuf};

use xtask::{Result, root};

use super::{VERSION, copy, stage, tar};

const NAME: &str = "com.modpacker.reader";

/// For each runtime of .NET: Unity's names of the system, of the player and of the processor.
const PLATFORMS: [(&str, &str, &str, &str); 4] = [
    ("win-x64", "Windows", "Win64", "x86_64"),
    ("linux-x64", "Linux", "Linux64", "x86_64"),
    ("osx-x64", "OSX", "OSXUniversal", "x86_64"),
    ("osx-arm64", "OSX", "OSXUniversal", "ARM64"),
];

pub(super) fn package(runtimes: &Path) -> Result<PathBuf> {
    let (source, folder) = (root().join("packer/csharp"), stage("unity", "package")?);
    copy(&source.join("Runtime"), &folder.join("Runtime"))?;
    copy(&source.join("README.md"), &folder.join("README.md"))?;

    let manifest = fs::read_to_string(source.join("package.json"))?;
    fs::write(folder.join("package.json"), manifest.replacen("0.0.0", VERSION, 1))?;
    for (runtime, ..) in PLATFORMS {
        let native = runtimes.join(runtime).join("native");
        if native.exists() {
            copy(&native, &folder.join("Plugins").join(runtime))?;
        }
    }

    write_metas(&folder, "")?;
    tar(&folder, &format!("{NAME}-{VERSION}.tgz"))
}

/// Unity passes over whatever has no `.meta` file in a package. `path` leads to `folder`.
fn write_metas(folder: &Path, path: &str) -> Result<()> {
    for entry in Vec::from_iter(folder.read_dir()?) {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let (inner, inner_path) = (folder.join(&name), format!("{path}/{name}"));

        let mut meta = format!("fileFormatVersion: 2\nguid: {:032x}\n", guid(&inner_path));
        if inner.is_dir() {
            meta += "folderAsset: yes\n";
            write_metas(&inner, &inner_path)?;
        } else if let Some(platform) = PLATFORMS.into_iter().find(|it| path.ends_with(it.0)) {
            meta += &plugin_importer(platform);
        }
        fs::write(folder.join(name + ".meta"), meta)?;
    }
    Ok(())
}

/// FNV-1a, so that a file keeps its id from one version to the next.
fn guid(path: &str) -> u128 {
    const START: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let bytes = path.bytes().chain(NAME.bytes());
    bytes.fold(START, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}

fn plugin_importer((_, system, player, processor): (&str, &str, &str, &str)) -> String {
    format!(
        "\
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {processor}
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: {processor}
"
    )
}
