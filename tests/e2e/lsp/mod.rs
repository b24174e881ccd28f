//! The language server, through its protocol.

mod editor;
mod features;
mod files;
mod findings;
mod protocol;
mod renames;
