//! End-to-end tests: each runs the command or the public API on a mod in a temporary folder.

mod cases;
mod frosthaven;
mod media;
mod sandbox;
