//! All of modpacker's I/O: config, scan, probes, cache and outputs. Internal to modpacker: this API
//! changes without notice.

mod cache;
mod check;
mod config;
mod depends;
mod error;
mod observer;
mod place;
mod probe;
mod release;
pub mod rules;
mod run;
mod scan;
mod stamp;
mod survey;

pub use check::{Mod, Options};
pub use error::Error;
pub use observer::{Observer, Silent};
pub use place::{Excerpt, Finding, Place};
pub use release::{PackOptions, Written};
pub use run::{Outcome, run, with_threads};
pub use survey::Shipped;
