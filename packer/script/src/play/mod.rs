//! Plays a mod's scripts without the game, and without any input or output of its own.
//!
//! A [`Story`] is the mod. A [`Machine`] is one run through it: [`Machine::run`] gives the [`Beat`]s
//! up to the next [`Prompt`], and [`Machine::answer`] goes on. A copy of a machine is a way back.

mod beat;
mod dice;
mod effects;
mod evaluate;
mod execute;
mod hints;
mod machine;
mod paths;
mod playtest;
mod prompt;
mod queue;
mod replay;
mod runtime;
mod steering;
mod story;
mod value;

pub use self::beat::{Beat, BeatKind, End, Speaker};
pub use self::machine::{Machine, Setup};
pub use self::paths::{Path, Paths, all_paths};
pub use self::playtest::{Playtest, playtest};
pub use self::prompt::{Prompt, PromptOption};
pub use self::runtime::{Runtime, Scripts};
pub use self::story::Story;
pub use self::value::Value;
