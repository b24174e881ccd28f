//! `xtask-bindgen WASM FOLDER` writes the module, gzipped, with its JavaScript and its types.

use std::path::Path;

use libdeflater::{CompressionLvl, Compressor};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, wasm, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("see `cargo xtask --help`".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).generate(folder)?;

    // The module is most of the download, and libdeflate packs it tighter than Node.js does.
    let path = Path::new(folder).join("modpacker_web_bg.wasm");
    let module = std::fs::read(&path)?;
    let mut compressor = Compressor::new(CompressionLvl::best());
    let mut gzipped = vec![0; compressor.gzip_compress_bound(module.len())];
    let length = compressor.gzip_compress(&module, &mut gzipped)?;
    Ok(std::fs::write(path.with_extension("wasm.gz"), &gzipped[..length])?)
}
