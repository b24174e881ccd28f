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
mod ledger;
mod listing;
mod manifests;
mod new;
mod observer;
mod options;
mod patches;
mod release;
mod releases;
mod reports;
mod run;
mod signing;
mod sources;
mod stage;
mod stamp;
mod unpack;
mod verify;
mod watch;
mod workshop;
mod zip_end;

pub use checking::{Aborted, check_bundle, open_workspace};
pub use codegen::{Generated, write_code};
pub use disk::{DiskVfs, real_path};
pub use modpacker_format::internal::deflate;
pub use new::{infer_game, new_mod};
pub use observer::Observer;
pub use options::PackOptions;
pub use patches::{PatchTarget, write_patch};
pub use release::{Written, write_site};
pub use releases::{Opened, open_last, open_release, open_releases};
pub use reports::{write_baseline, write_lcov};
pub use run::{Outcome, run, with_threads};
pub use signing::{SecretKey, generate_keys, public_key};
pub use sources::SourceWriter;
pub use unpack::unpack;
pub use verify::verify;
pub use watch::Watcher;
