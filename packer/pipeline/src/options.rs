//! What a release is asked to do.

use std::path::PathBuf;

/// Each is the flag of the same name.
#[derive(Clone, Debug, Default)]
pub struct PackOptions {
    pub out: Option<PathBuf>,
    pub steam_uploads: Option<PathBuf>,
    pub install: Option<PathBuf>,
    pub prune: bool,
    pub no_cache: bool,
    #[cfg(feature = "optimize")]
    pub optimize: bool,
    pub release: bool,
    pub since: Option<PathBuf>,
    pub new_item: bool,
    /// The text of `--note`.
    pub note: Option<String>,
    pub patch: bool,
    pub sign: Option<crate::signing::SecretKey>,
}
