//! End-to-end tests: each runs the command or the public API on a mod in a temporary folder.

mod cases;
mod command;
mod heartwood;
mod media;
mod never_lost;
mod outputs;
mod paths;
mod sandbox;
