//! What a name is used for.

use serde::{Deserialize, Serialize};

/// What an occurrence of a name does with the thing that it names.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Defines,
    Gives,
    Sells,
    /// The owner is dropped by this monster.
    Drops,
    Takes,
    Tests,
    Sets,
    Reads,
    Goto,
    Call,
    Fight,
    Quest,
    Includes,
    #[default]
    Mentions,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Defines => "defines",
            Self::Gives => "gives",
            Self::Sells => "sells",
            Self::Drops => "drops",
            Self::Takes => "takes",
            Self::Tests => "tests",
            Self::Sets => "sets",
            Self::Reads => "reads",
            Self::Goto => "goto",
            Self::Call => "call",
            Self::Fight => "fight",
            Self::Quest => "quest",
            Self::Includes => "includes",
            Self::Mentions => "mentions",
        }
    }
}
