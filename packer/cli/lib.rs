//! Checks a game mod and builds its release, from an xtask or a build script.
//!
//! ```no_run
//! for outcome in modpacker::Build::new("mods/Bog").out("dist").pack()? {
//!     for finding in &outcome.findings {
//!         eprintln!("{finding}");
//!     }
//!     assert!(outcome.passed, "{} has errors", outcome.name);
//! }
//! # Ok::<(), modpacker::Error>(())
//! ```
//!
//! With `default-features = false`, the command line and its dependencies are left out.
//! To read a pack, use the `modpacker-format` crate.
#![warn(missing_docs)]

mod builder;
mod outcome;
mod render;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;

pub use builder::{Build, Error};
pub use outcome::{Finding, Fix, Outcome, Outputs, Related, Severity};
