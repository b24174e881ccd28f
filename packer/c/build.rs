//! Names the shared library, so that a game finds it beside itself and not where it was built.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => "-Wl,-install_name,@rpath/libmodpacker_reader.dylib",
        Ok("linux" | "android") => "-Wl,-soname,libmodpacker_reader.so",
        _ => return,
    };
    println!("cargo:rustc-cdylib-link-arg={flag}");
}
