//! Checks and packs the data of a game that a game file describes, and writes its Rust types. It
//! is light enough for a build script.
//!
//! ```no_run
//! let build = modpacker_build::Build::new("assets").out("dist");
//! build.codegen("src/tables.rs")?;
//! for outcome in build.pack()? {
//!     for finding in &outcome.findings {
//!         eprintln!("{finding}");
//!     }
//!     assert!(outcome.passed, "{} has errors", outcome.name);
//! }
//! # Ok::<(), modpacker_build::Error>(())
//! ```
//!
//! The features `workbooks`, `patches`, `signing` and `optimize` are off by default. The crate
//! `modpacker` has them all, and the games that are built in. To read a pack, use `modpacker-format`.
#![warn(missing_docs)]

mod builder;
mod outcome;
#[doc(hidden)]
pub mod render;

pub use builder::{Builder, Error, Games, OwnGames};
pub use outcome::{Finding, Fix, Outcome, Outputs, Related, Severity, TranslationProgress};

/// A check or a release of your game's data, or of a mod for it.
pub type Build = Builder<OwnGames>;
