//! All of modpacker's I/O: config, scan, probes, cache and outputs. Internal to modpacker: this API
//! changes without notice.

mod baseline;
mod cache;
mod check;
mod config;
mod depends;
mod error;
mod fix;
pub mod json_schemas;
mod listing;
mod nested;
mod new;
mod observer;
mod place;
mod probe;
mod recognise;
mod release;
mod releases;
pub mod rules;
mod run;
mod scan;
mod stamp;
mod survey;
mod unpack;
mod verify;
mod watch;
mod workshop;
mod zip_end;

pub use baseline::write_baseline;
pub use check::{Mod, Options};
pub use error::Error;
pub use fix::mends;
pub use new::new_mod;
pub use observer::{Observer, Silent};
pub use place::{Excerpt, Finding, Place};
pub use release::{PackOptions, Written};
pub use release::{real_path, write_site};
pub use releases::{Opened, open, open_last, open_one};
pub use run::{Aborted, Outcome, run, with_threads};
pub use survey::Shipped;
pub use unpack::unpack;
pub use verify::verify;
pub use watch::Watcher;
