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
//! With `default-features = false`, the command line and its dependencies are left out. A game of
//! your own needs only `modpacker-build`, which is lighter. To read a pack, use `modpacker-format`.
#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;

pub use modpacker_build::{
    Builder, Error, Finding, Fix, Outcome, Outputs, Related, Severity, TranslationProgress,
};

/// A check or a release of one mod, or of every member of a repository of mods.
pub type Build = Builder<AllGames>;

/// The five games that are built in, and `files`.
#[derive(Clone, Copy, Debug)]
pub struct AllGames;

impl modpacker_build::Games for AllGames {
    fn registry() -> modpacker_core::Registry {
        modpacker_games::registry()
    }
}
