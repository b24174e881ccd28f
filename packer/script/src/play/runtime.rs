//! What only a game's own code can do while its scripts run.

use modpacker_core::Name;

use super::{Machine, Story, Value};
use crate::flow::{Possible, Program, Semantics, Step};

/// As a kind of thing that scripts can test: how earlier fights have ended.
pub const FIGHTS: &str = "fights";

/// What a scripted game keeps of a mod that is to be played.
pub struct Scripts {
    pub program: Program,
    pub possible: Possible,
    pub runtime: &'static dyn Runtime,
}

pub trait Runtime: Semantics {
    /// A function, a test or a variable of the game's own. `None` if only the game knows it.
    fn function(&self, machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value>;

    /// How a fight may end, each with the field of a monster that names the script for it.
    fn outcomes(&self) -> &'static [(&'static str, &'static str)];

    /// The locals or the variables that hold these arguments.
    fn name_arguments(&self, arguments: Vec<Value>) -> Vec<(Name, Value)>;

    /// Where the game fills in a line's variables first: reads the line that comes of that.
    fn read_line(&self, _line: &str) -> Option<Step> {
        None
    }

    /// The step that gives what `--give` names, where that is more than an item's id.
    fn read_gift(&self, _gift: &str) -> Option<Step> {
        None
    }

    /// What `--give` takes for a thing, if it can give that. `thing` is an id, an id and a count with
    /// a dot between them, or for gold and the like an amount.
    fn write_gift(&self, kind: &str, thing: &str) -> Option<String>;

    /// Whether the game may jump to this event label, now that the script has ended.
    fn may_jump_to(&self, _machine: &Machine, _label: &str) -> bool {
        true
    }

    /// What the player does to make the game jump to this event label: "Click Granny".
    fn describe_event(&self, _machine: &Machine, _label: &str) -> Option<String> {
        None
    }

    /// Whether this script runs only once, at the start of a game.
    fn opens_game(&self, _story: &Story, _id: &str) -> bool {
        false
    }

    /// Whether the values that a run has assumed can all hold at once.
    fn is_consistent(&self, _machine: &Machine) -> bool {
        true
    }

    /// The kind of thing that a test or a variable of the game's own looks at.
    fn kind_tested_by(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Whether `--set` takes this name for the result of one of the game's own tests.
    fn names_test(&self, _name: &str) -> bool {
        false
    }

    /// What the hero must own if a value of the game's is given so.
    fn thing_implied_by(&self, _name: &str, _value: &Value) -> Option<(&'static str, Name)> {
        None
    }

    /// When a value of the game's is `number`, in the game's words: "on map 7".
    fn condition(&self, _story: &Story, _name: &str, _number: i64) -> Option<String> {
        None
    }
}
