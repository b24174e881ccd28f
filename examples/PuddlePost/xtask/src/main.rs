//! `cargo xtask pack`: the game's types, its pack, and then the pack of each mod.

use std::error::Error;
use std::path::Path;

use modpacker_build::Build;

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().nth(1).as_deref() != Some("pack") {
        return Err("usage: cargo xtask pack".into());
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    Build::new(root.join("assets")).codegen(root.join("src/tables.rs"))?;
    for folder in ["assets", "mods/Storm", "mods/Whistler"] {
        for outcome in Build::new(root.join(folder)).out(root.join("dist")).pack()? {
            outcome.findings.iter().for_each(|finding| eprintln!("{finding}"));
            let outputs = outcome.outputs.ok_or(format!("{} has errors", outcome.name))?;
            println!("Packed {}", outputs.pack.display());
        }
    }
    Ok(())
}
