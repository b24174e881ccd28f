//! End-to-end tests: each runs the command or the public API on a mod in a temporary folder.

mod cache;
mod cases;
mod centauri;
mod command;
mod diff;
mod diff_meaning;
mod faults;
mod fixtures;
mod frosthaven;
mod heartwood;
mod heroquest;
mod manual;
mod media;
mod never_lost;
mod optimize;
mod outputs;
mod paths;
mod releases;
mod report;
mod sandbox;
mod saved;
mod starting;
mod verify;
mod watch;
mod well_of_souls;
