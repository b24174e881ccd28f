//! What a run shows.

use modpacker_core::Span;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Beat {
    pub kind: BeatKind,
    pub text: String,
    pub at: Span,
    /// It shows a mistake that only running can find.
    pub is_problem: bool,
    /// For text that the player reads.
    pub speaker: Option<Speaker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BeatKind {
    Text,
    Choice,
    Question,
    Fight,
    Answer,
    /// The player gains or loses something, or the world changes.
    Effect,
    /// The game carries on, though the author hardly meant this.
    Remark,
    /// A value that only the game knows was made up.
    Assumed,
    /// What stops the game.
    Fault,
    Limit,
}

/// Who speaks, and what is seen meanwhile.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Speaker {
    #[serde(rename = "speaker")]
    pub name: Option<String>,
    pub portrait: Option<String>,
    /// Where the portrait is a strip of square frames, the one that is shown.
    #[serde(skip)]
    pub frame: Option<u32>,
    pub background: Option<String>,
}

/// Why a run does not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Ended,
    Waiting,
    Fault,
    Limit,
}

/// What cuts a step short.
pub(crate) enum Stop {
    Fault(String),
    Limit(String),
}
