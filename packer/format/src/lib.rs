//! Reads the packs and manifests that modpacker writes. This is the crate that an engine links.
//!
//! ```no_run
//! use modpacker_format::Pack;
//!
//! #[derive(serde::Deserialize)]
//! struct Monster {
//!     name: String,
//!     hp: u32,
//! }
//!
//! let mut pack = Pack::open("dist/Bog-1.2.0.pack")?;
//! let toad: Monster = pack.record("monsters", "bog_toad")?;
//! let picture = pack.file("sprites/toad.png")?;
//! # Ok::<(), modpacker_format::Error>(())
//! ```
//!
//! Opening a pack reads its index only. Each record and file is read when it is asked for, and
//! held against its hash.
#![warn(missing_docs)]

mod entries;
mod error;
mod hash;
mod layout;
mod manifest;
mod pack;
mod path;
mod value;

#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;

pub use entries::FileEntry;
pub use error::Error;
pub use hash::Hash;
pub use manifest::Manifest;
pub use pack::Pack;
pub use path::ModPath;
pub use value::{Fields, Value};

/// The newest version of the pack and manifest formats that this crate reads.
pub const FORMAT: u32 = 1;
