//! How a game runs its scripts, as far as their logic depends on it.

use modpacker_core::schema::{Schema, ScriptSettings};

pub trait Semantics: Sync {
    fn schema(&self) -> &'static Schema;

    /// A variable that nothing has set reads as empty, and is no fault.
    fn allows_unset_variables(&self) -> bool;

    /// A jump that finds no label, and a return with nothing to return to, go on with the next line.
    fn skips_failed_jumps(&self) -> bool;

    /// One line may be a step of several scripts.
    fn pastes_lines(&self) -> bool;

    fn settings(&self) -> &'static ScriptSettings {
        self.schema().settings.scripts.as_ref().expect("a game with scripts describes them")
    }
}
