//! Plays a mod's scripts without the game, and without any input or output of its own.
//!
//! A [`Story`] is the mod. A [`Machine`] is one run through it: [`Machine::run`] gives the [`Beat`]s
//! up to the next [`Prompt`], and [`Machine::answer`] goes on. A copy of a machine is a way back.

mod assumed;
mod beat;
mod built_in;
mod dice;
mod domain;
mod effects;
mod evaluate;
mod execute;
mod loops;
mod machine;
mod paths;
mod playtest;
mod prompt;
mod recorder;
mod runtime;
mod setup;
mod story;
mod value;

pub use self::beat::{Beat, BeatKind, End, Speaker};
pub use self::domain::Domain;
pub use self::machine::Machine;
pub use self::paths::{Path, Paths, all_paths};
pub use self::playtest::{EarlyStop, Playtest, playtest};
pub use self::prompt::{Prompt, PromptOption};
pub use self::runtime::{FIGHTS, Runtime, Scripts};
pub use self::setup::Setup;
pub use self::story::Story;
pub use self::value::Value;
