//! [`modpacker_format::Layers`] for C. The C# and TypeScript packages call the same functions.
//!
//! `cbindgen.toml` has the rules that callers follow, which each `SAFETY` comment relies on.

mod animation;
mod boundary;
mod cells;
mod error;
mod file;
/// cbindgen:ignore
#[cfg(target_arch = "wasm32")]
mod host;
mod layers;
mod reading;
mod value;

#[cfg(target_arch = "wasm32")]
use host::OPENER;
#[cfg(not(target_arch = "wasm32"))]
use modpacker_format::internal::{DISK, Opener};

/// To wait for a thread, Rust leaves a handle on the caller's own, which outlives an unloaded library.
///
/// cbindgen:ignore
#[cfg(not(target_arch = "wasm32"))]
const OPENER: Opener = Opener { starts_threads: false, ..DISK };
