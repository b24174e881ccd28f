//! The disk: the real file system, the cache, signing, and writing a release safely.
//! Internal to modpacker: this API changes without notice.

mod cache;
mod checking;
mod codegen;
mod destination;
mod disk;
mod files;
mod journal;
mod kept;
mod last;
mod ledger;
mod listing;
mod manifests;
mod new;
mod observer;
mod options;
#[cfg(feature = "patches")]
mod patches;
mod release;
#[cfg(feature = "patches")]
mod releases;
mod reports;
mod run;
#[cfg_attr(not(feature = "signing"), path = "no_signing.rs")]
mod signing;
mod sources;
mod stage;
mod stamp;
mod together;
#[cfg(feature = "patches")]
mod unpack;
mod verify;
mod watch;
mod workshop;
mod zip_end;

pub use checking::{Aborted, check_bundle, open_workspace};
pub use codegen::{Generated, write_code};
pub use disk::{DiskVfs, is_in_zip, real_path, refuse_zip};
pub use last::{ReleaseOf, is_last, newest_kept};
pub use modpacker_format::internal::deflate;
pub use modpacker_tables::Inferred;
pub use new::{infer_game, new_mod};
pub use observer::Observer;
pub use options::PackOptions;
#[cfg(feature = "patches")]
pub use patches::{PatchTarget, fit_patch, write_patch};
pub use release::{Written, write_site};
#[cfg(feature = "patches")]
pub use releases::{OpenRelease, open_last, open_older, open_pair, open_sides, open_zip};
pub use reports::{write_baseline, write_lcov};
pub use run::{Outcome, run, with_threads};
pub use signing::SecretKey;
#[cfg(feature = "signing")]
pub use signing::{generate_keys, public_key};
pub use sources::SourceWriter;
pub use together::{check_all, together_with};
#[cfg(feature = "patches")]
pub use unpack::unpack;
pub use verify::{Expected, verify};
pub use watch::Watcher;
