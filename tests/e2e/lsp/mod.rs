//! The language server, through its protocol.

mod adding;
mod editor;
mod features;
mod files;
mod findings;
mod mods;
mod nested;
mod protocol;
mod renames;
mod translations;
