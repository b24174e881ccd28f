//! The rules about the logic of scripts, in every game that has them.

modpacker_core::declare_rules! { pub,
    /// An event or a scene is never started by anything that runs.
    /// No player will see it. The finding also lists the scripts that only it leads to, and
    /// everything that depends on them. In Well of Souls this is a note, unless a script that does
    /// run depends on it. It is a note too if the line that starts it is commented out. If your mod only provides events for other mods, allow this rule.
    NEVER_STARTED = Warning | Note "never-started";

    /// A line can never run, because the line before it always ends the script or jumps away.
    /// Remove it, or put a label before it and jump there. In Well of Souls this is a note, unless
    /// a script that does run depends on it. It is a note too if the lines look switched off on
    /// purpose.
    UNREACHABLE_STATEMENT = Warning | Note "unreachable-statement", "remove it, or move it above the line that ends the script or jumps away";

    /// Nothing in a loop can end it.
    /// The game would hang, or the player would be stuck forever. Change a value that the condition
    /// reads, or give the loop a way out.
    ENDLESS_LOOP = Warning "endless-loop";

    /// A scene has no `END`, so it continues into the next scene in the file.
    /// The player then sees both. Add `END`, or `GOTO SCENE` if that is what you meant.
    MISSING_END = Warning "missing-end", "add `END` below its last line";

    /// A token or a cookie is tested or read, but nothing sets it; or a variable is set only after a test that needs it to be set already.
    /// The test has the same result for every player. Most often there is a typo where the name is
    /// set or where it is read.
    NEVER_SET = Warning | Note "never-set";

    /// A variable, a token, a cookie, a global or a constant has a value that nothing uses.
    /// This is a warning if the name is similar to one that is used, because it is then probably a
    /// typo.
    NEVER_READ = Note | Warning "never-read", "use it, or remove it";

    /// A comparison is always false, or always true.
    /// It compares with a value that the variable is never given, a value of the wrong type, or a
    /// number that `rand` cannot give. Correct the value, here or where it is set.
    CONSTANT_TEST = Warning | Note "constant-test";

    /// An operation fails with every value that its variables are ever given.
    /// It adds text to a number, divides by zero, or looks past the end of a list. In Heartwood
    /// Heroes the first operand decides the type of the result. Correct the line, or the value where
    /// it is set.
    IMPOSSIBLE_OPERATION = Warning "impossible-operation";

    /// A jump computes the name of its label, but no label can match that name.
    /// The game continues with the next line. Correct the fixed part of the name, or add the
    /// labels.
    UNMATCHED_JUMP = Warning "unmatched-jump", "correct the fixed part of its name, or add the labels";

    /// One branch of a choice continues into the label of another branch.
    /// The player gets both outcomes. End the first branch, or add a jump if it is meant to
    /// continue there. A branch that ends in some cases and continues in others is assumed to do so
    /// on purpose.
    FALLS_THROUGH = Warning "falls-through";

    /// Every option of a choice has a condition, and all of them can be false at the same time.
    /// The player then has nothing to pick. Add an option that has no condition.
    NO_OPEN_OPTION = Warning "no-open-option";

    /// A `call` expects a result, but the event does not give one.
    /// End the event with `end VALUE`. This is only a note if some paths through the event do give
    /// a result.
    NO_RESULT = Warning | Note "no-result";

    /// An instruction or an attribute does nothing in this place.
    /// `fg_ev` needs a fight after it, and `not_in_quests` needs an event that some quest leads to.
    NO_EFFECT = Warning "no-effect";

    /// A playtest reached a line that would stop the game.
    /// The finding gives the `play` command that repeats the run. If only some heroes meet it, it
    /// names the condition, and is a warning.
    RUN_FAULT = Error | Warning "run-fault";

    /// A playtest reached a line that the game skips, such as a division by zero, or a jump to a computed label that does not exist.
    /// The finding names the heroes who meet it, and gives the `play` command that repeats the run.
    /// It is only a note if it depends on a value of which nothing is known.
    RUN_REMARK = Warning | Note "run-remark";

    /// A playtest met a loop that never ends, or went past a limit on steps, calls or the size of a value.
    /// The finding names the heroes who meet it. It is only a note if it depends on a value of which
    /// nothing is known.
    ENDLESS_RUN = Warning | Note "endless-run";

    /// An actor speaks, but is not placed by this scene, by a scene that it calls, or by a scene that leads to it.
    /// Add an `ACTOR` line, or correct the speaker's number.
    SPEAKER_WITHOUT_ACTOR = Note "speaker-without-actor";
}

/// Those that only a playtest can find.
pub static OF_PLAYTEST: [&modpacker_core::Rule; 3] = [&RUN_FAULT, &RUN_REMARK, &ENDLESS_RUN];
