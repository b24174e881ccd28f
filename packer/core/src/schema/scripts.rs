//! What a schema may say of scripts: how they run, and what each instruction does.

use serde::Deserialize;

use super::Severity;

/// `[scripts]` in `game.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptSettings {
    /// The table whose records are scripts.
    pub table: String,
    /// The kind of name that holds values. A vocabulary of that name lists the game's own.
    pub variables: String,
    /// The kind of thing that the hero has or lacks, and that only scripts and tables give.
    pub flags: Option<String>,
    /// The kind of thing that scripts give, and that has other sources too.
    pub items: String,
    /// In the names of variables and labels.
    #[serde(default)]
    pub ignores_case: bool,
    /// How bad it is that lines never run.
    pub dead_code: Severity,
    /// The help for a script that nothing leads to.
    pub how_to_start: String,
}

/// Where a script goes on after an instruction, if not simply with the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flow {
    Ends,
    /// It may end the script, or it waits, so that the player can leave.
    MayEnd,
    /// The same, if its amount may be below zero.
    MayKill,
    Jumps,
    /// Jumps if its condition holds, or else if the last result compares with 0 by its `operator`.
    Branches,
    Calls,
    Returns,
    Chooses,
}

/// What an instruction does. One that gives or takes something says so by the `role` of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Sets the variable that its first argument names, by its `operator` if it has one.
    Set,
    /// Keeps a result for the branches that follow.
    Compare,
    /// A test of whether the hero has something.
    Has,
    /// Puts an actor on the stage.
    Actor,
    /// Its arguments are the speaker and the text.
    Speech,
    Fight,
    /// Names the script that runs when the next fight is won.
    AfterFight,
    /// Names the script at the goal of the next quest.
    QuestGoal,
    /// Puts a script on the map.
    Place,
    /// Shows its arguments as text.
    Text,
    /// Names who speaks from now on.
    Speaker,
    Portrait,
    Background,
    Music,
    /// Picks the actor who speaks from now on.
    Select,
    /// Waits for the player to type an answer.
    Ask,
    Push,
    QuestName,
    QuestReward,
    /// Starts the quest that has been described.
    Quest,
    /// A preview only says that it runs.
    Other,
}

impl Effect {
    /// Otherwise only playing needs it.
    pub fn bears_on_logic(self) -> bool {
        matches!(self, Self::Set | Self::Fight | Self::AfterFight | Self::QuestGoal | Self::Place)
    }
}
