//! What only a game's own code can do while its scripts run.

use modpacker_core::Name;

use super::{Machine, Value};
use crate::flow::{Program, Semantics, Step};

/// What a scripted game keeps of a mod that is to be played.
pub struct Scripts {
    pub program: Program,
    pub runtime: &'static dyn Runtime,
}

pub trait Runtime: Semantics {
    /// A function, a test or a variable of the game's own. `None` if only the game knows it.
    fn function(&self, machine: &mut Machine, name: &str, args: &[Value]) -> Option<Value>;

    /// How a fight may end, each with the field of a monster that names the script for it.
    fn outcomes(&self) -> &'static [(&'static str, &'static str)];

    /// Each script has locals, which hold its arguments. Otherwise it has a stage of its own, and
    /// arguments and results travel in variables.
    fn has_locals(&self) -> bool;

    /// The locals or the variables that hold these arguments.
    fn name_arguments(&self, arguments: Vec<Value>) -> Vec<(Name, Value)>;

    /// The game goes on while a script waits or loops, and may change what the script looks at.
    fn runs_beside_scripts(&self) -> bool;

    /// A division by zero does nothing, and is no fault.
    fn ignores_division_by_zero(&self) -> bool;

    /// Where the game fills in a line's variables first: reads the line that comes of that.
    fn read_line(&self, _line: &str) -> Option<Step> {
        None
    }

    /// The step that gives what `--give` names, where that is more than an item's id.
    fn read_gift(&self, _gift: &str) -> Option<Step> {
        None
    }

    /// What `--give` takes for an amount of something, if it can give that.
    fn write_gift(&self, _kind: &str, _id: &str, _amount: i64) -> Option<String> {
        None
    }
}
