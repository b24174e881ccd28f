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
//! checked against its hash.
//!
//! A game with mods, or with threads that read at once, opens its packs as [`Layers`].
//!
//! The feature `patch` adds `Patch`, which updates an installed mod or a pack. `signatures` adds
//! `PublicKey`, and `Layers::open_signed`.
//!
//! # Large tables
//!
//! A pack that a game file gives stores a table of more than 64 records in
//! compressed blocks. [`Pack`] reads both kinds of table alike. [`Manifest::records`] lists only
//! the small ones. A large table has one hash, in [`Manifest::large_tables`]: two manifests show
//! that it changed, and not which of its records.
#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "internal"),
    allow(unreachable_pub, dead_code, unused_imports, reason = "only that feature exports all")
)]

mod block;
mod cbor;
#[cfg(any(all(feature = "internal", feature = "deflate"), feature = "patch"))]
mod deflate;
#[cfg(any(feature = "internal", feature = "patch"))]
mod encode;
#[allow(missing_docs)]
mod entries;
mod error;
#[cfg(any(feature = "internal", feature = "patch"))]
mod executable;
#[allow(missing_docs)]
mod files;
pub mod generated;
#[allow(missing_docs)]
mod graph;
mod hash;
#[allow(missing_docs)]
mod language;
mod layers;
mod layout;
#[cfg(any(feature = "internal", feature = "patch"))]
mod lock;
mod manifest;
#[allow(missing_docs)]
mod merge;
#[allow(missing_docs)]
mod merged;
#[allow(missing_docs)]
mod needs;
mod pack;
#[cfg(feature = "patch")]
mod patch;
mod path;
#[allow(missing_docs)]
mod record_change;
#[allow(missing_docs)]
mod record_writer;
#[allow(missing_docs)]
mod shape;
#[allow(missing_docs)]
mod shared;
#[cfg(feature = "signatures")]
mod signature;
#[allow(missing_docs)]
mod sorted;
mod stream;
mod tables;
mod threads;
mod value;

#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;

pub use entries::{FileEntry, TableEntry};
pub use error::Error;
pub use hash::Hash;
pub use layers::{
    Animation, Border, Collision, Direction, Frame, Layer, Layers, LeftOut, Point, Slice,
};
pub use manifest::Manifest;
pub use pack::Pack;
#[cfg(feature = "patch")]
pub use patch::{Applied, Patch, PatchOutcome};
pub use path::ModPath;
#[cfg(feature = "signatures")]
pub use signature::PublicKey;
pub use value::{Fields, Value};

/// The newest version of the pack and manifest formats that this crate reads.
pub const FORMAT: u32 = 3;
