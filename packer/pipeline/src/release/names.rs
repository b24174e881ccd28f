//! What ends the names of a release's three files, and the names beside them.

pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const ZIP: &str = "zip";
pub(super) const PACK: &str = "pack";

/// The folder, among the outputs, for copies of the files that a build replaces or prunes.
pub(super) const RESCUED: &str = "replaced";

pub(super) const PATCH: &str = "patch";
pub(super) const NOTE: &str = "changes.txt";
pub(super) const UPDATE: &str = "update.zip";
