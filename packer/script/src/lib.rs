//! Checks the logic of scripts, and plays them. Internal to modpacker: this API changes without
//! notice.
//!
//! Nothing here knows a game. Each lowers its scripts to a [`flow::Program`], and says by its
//! [`flow::Semantics`] and its [`play::Runtime`] how they run.

pub mod flow;
pub mod graph;
pub mod play;
pub mod prefixes;
