//! `bench`, `docs` and `dist`. `cargo xtask` builds modpacker first, and then runs this beside it.

mod bench;
mod dist;
mod docs;
mod vsix;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use xtask::{Result, root};

/// As the command has it, since `bench` times a live workspace in this program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bench", mods @ ..] => bench::run(mods),
        ["measure", subject] => bench::measure(subject),
        ["floor", from, to] => bench::floor(Path::new(from), Path::new(to)),
        ["live", folder, seven_zip @ ..] => {
            let seven_zip = seven_zip.first().and_then(|seconds| seconds.parse().ok());
            modpacker_pipeline::with_threads(None, || bench::live(Path::new(folder), seven_zip))
                .unwrap_or_else(|error| Err(error.into()))
        }
        ["docs"] => docs::run(false),
        ["docs", "--check"] => docs::run(true),
        ["dist"] => dist::run(),
        _ => Err("see `cargo xtask --help`".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The build of the same profile, which stands beside this program.
fn modpacker() -> Result<PathBuf> {
    Ok(std::env::current_exe()?
        .with_file_name(format!("modpacker{}", std::env::consts::EXE_SUFFIX)))
}

/// Every file under `folder`, by its path from there, sorted and without hidden ones.
fn files(folder: &Path) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for entry in folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))? {
        let entry = entry?;
        let name = entry
            .file_name()
            .into_string()
            .map_err(|name| format!("{} is not Unicode", name.display()))?;
        if name.starts_with('.') {
            continue;
        }
        if entry.file_type()?.is_dir() {
            all.extend(files(&entry.path())?.into_iter().map(|inner| format!("{name}/{inner}")));
        } else {
            all.push(name);
        }
    }
    all.sort();
    Ok(all)
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(std::fs::write(path, bytes)?)
}
