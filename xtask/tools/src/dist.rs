//! The archive that people download.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::{Result, files, modpacker, root};

pub(crate) fn run() -> Result<()> {
    let name = format!("modpacker-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let path = root().join("dist").join(format!("{name}.zip"));
    fs::create_dir_all(root().join("dist"))?;
    let mut zip = zip::ZipWriter::new(File::create(&path)?);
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
    println!("{}", path.display());
    Ok(())
}
