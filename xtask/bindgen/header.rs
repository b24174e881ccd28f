//! Writes the C library's header. With `--check`, it fails if that is stale.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packer/c");
    let config = cbindgen::Config::from_file(library.join("cbindgen.toml"))?;
    let builder = cbindgen::Builder::new().with_config(config);

    let mut header = Vec::new();
    builder.with_src(library.join("src/lib.rs")).generate()?.write(&mut header);

    let path = library.join("include/modpacker.h");
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => Ok(std::fs::write(path, header)?),
        [flag] if flag == "--check" && std::fs::read(path)? == header => Ok(()),
        [flag] if flag == "--check" => Err("modpacker.h is stale: run `cargo xtask header`".into()),
        _ => Err("see `cargo xtask --help`".into()),
    }
}
