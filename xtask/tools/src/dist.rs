//! What people download: an archive, and the VS Code extension.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use zip::write::SimpleFileOptions;

use crate::{Result, files, modpacker, root, vsix};

pub(crate) fn run() -> Result<()> {
    let name = format!("modpacker-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let dist = root().join("dist");
    fs::create_dir_all(&dist)?;

    let archive = dist.join(format!("{name}.zip"));
    write_archive(&archive, &name)?;
    println!("{}", archive.display());

    let extension = dist.join(format!("{name}.vsix"));
    vsix::build(&modpacker()?, &extension)?;
    println!("{}", extension.display());
    Ok(())
}

/// The program, the manual and the examples, in a folder called `name`.
fn write_archive(path: &Path, name: &str) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(path)?);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    zip.start_file(format!("{name}/modpacker{EXE_SUFFIX}"), options.unix_permissions(0o755))?;
    zip.write_all(&fs::read(modpacker()?)?)?;

    let mut extras = vec!["README.md".to_owned(), "LICENSE".to_owned()];
    for folder in ["docs", "examples"] {
        extras.extend(
            files(&root().join(folder))?.into_iter().map(|file| format!("{folder}/{file}")),
        );
    }
    for file in extras {
        zip.start_file(format!("{name}/{file}"), options.unix_permissions(0o644))?;
        zip.write_all(&fs::read(root().join(file))?)?;
    }
    zip.finish()?;
    Ok(())
}
