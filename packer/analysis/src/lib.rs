//! A [`Workspace`] over a [`Vfs`] gives an immutable [`Analysis`] of a mod. Internal to modpacker:
//! this API changes without notice.
//!
//! Nothing here has a disk, a clock, a thread pool or C code of its own, so it runs in a browser.

mod analysis;
mod atlas;
mod baseline;
mod colours;
mod compile;
pub mod config;
mod depends;
mod digest;
mod discover;
mod edits;
mod error;
mod file_cache;
mod file_ids;
pub mod game_file;
mod identity;
pub mod images;
mod infer;
pub mod json_schemas;
pub mod junk;
pub mod layout;
pub mod line_diff;
mod listing;
mod memory;
mod names;
mod nested;
mod outline;
mod picture;
mod place;
mod probe;
mod recognise;
mod rename;
pub mod rules;
mod scan;
mod shipped;
mod summary;
mod survey;
mod symbols;
mod verdict;
mod vfs;
pub mod workshop;
mod workspace;

pub use analysis::Analysis;
pub use baseline::baseline_json;
pub use colours::Colour;
pub use discover::{mod_of, mods_in};
pub use edits::{Edited, fixes, suggestion};
pub use error::{Doing, Error};
pub use game_file::NamedGame;
pub use infer::infer;
pub use listing::{fingerprint, game_in, ships_anything};
pub use memory::MemoryVfs;
pub use names::{Named, Symbol};
pub use picture::Picture;
pub use place::{Excerpt, Finding, Place};
pub use rename::{Rename, plan_rename};
pub use shipped::{Facts, IN_MEMORY, Shipped};
pub use summary::Summary;
pub use survey::{Progress, Silent, facts_of};
pub use symbols::{Kind, Use};
pub use verdict::Verdict;
pub use vfs::{Entries, FileKind, Metadata, Reader, Vfs};
pub use workspace::{Options, Workspace};
