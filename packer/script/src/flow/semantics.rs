//! How a game runs its scripts.

use modpacker_core::schema::{Schema, ScriptSettings};

/// The ways in which the games' script languages differ.
pub struct Dialect {
    /// A variable that nothing has set reads as empty, and is no fault.
    pub allows_unset_variables: bool,
    /// A jump that finds no label, and a return with nothing to return to, go on with the next line.
    pub skips_failed_jumps: bool,
    /// One line may be a step of several scripts.
    pub pastes_lines: bool,
    /// Each script has locals, which hold its arguments. Otherwise it has a stage of its own, and
    /// arguments and results travel in variables.
    pub has_locals: bool,
    /// A variable holds a number, a text or a list. Otherwise a number is the same as its digits.
    pub has_types: bool,
    /// The game goes on while a script waits or loops, and may change what the script looks at.
    pub runs_beside_scripts: bool,
    /// A division by zero does nothing, and is no fault.
    pub ignores_division_by_zero: bool,
}

pub trait Semantics: Sync {
    fn schema(&self) -> &'static Schema;

    fn dialect(&self) -> &'static Dialect;

    fn settings(&self) -> &'static ScriptSettings {
        self.schema().settings.scripts.as_ref().expect("a game with scripts describes them")
    }
}
