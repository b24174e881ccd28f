//! The rules about the logic of scripts, in every game that has them.

crate::declare_rules! { pub,
    /// Nothing that runs leads to an event or a scene.
    /// No player will see it. Those that only it leads to, and all that depends on them, are named
    /// with it. In Well of Souls it is a note, unless a live script depends on it. A mod that only
    /// lends events to others can allow this rule.
    NEVER_STARTED = Warning "never-started";
    /// A line can never run, because the one before it always leaves.
    /// Remove it, or put a label before it and jump there. In Well of Souls it is a note, unless a
    /// live script depends on it.
    UNREACHABLE_STATEMENT = Warning "unreachable-statement", "remove it, or move it above the line that leaves";
    /// Nothing in a loop can end it.
    /// The game would hang, or hold the player for ever. Change what the condition reads, or give
    /// the loop a way out.
    ENDLESS_LOOP = Warning "endless-loop";
    /// A scene has no `END`, and runs on into the next one in the file.
    /// The player then sees both. Add `END`, or `GOTO SCENE` if that is what you meant.
    MISSING_END = Warning "missing-end", "add `END` below its last line";
    /// A token or a cookie is tested or read, and nothing sets it; or a variable is set only behind its own test.
    /// The test has the same result for every player. Most often one of two places has a typo.
    NEVER_SET = Warning "never-set";
    /// A variable, a token, a cookie, a global or a constant has a value that nothing uses.
    /// It is a warning where the name is near that of one which is used, since that is likely a typo.
    NEVER_READ = Note "never-read", "use it, or remove it";
    /// A comparison can never hold, or always holds.
    /// It asks for a value that the variable is never given, for the wrong type, or for a number
    /// that `rand` cannot draw. Correct the value, here or where it is set.
    CONSTANT_TEST = Warning "constant-test";
    /// A jump works out its label, and no label can match.
    /// The game goes on with the next line. Correct the fixed part of the name, or add the labels.
    UNMATCHED_JUMP = Warning "unmatched-jump", "correct the fixed part of its name, or add the labels";
    /// One branch of a choice runs on into the label of another.
    /// The player gets both outcomes. End the first. If it is meant to go on there, let it jump there.
    /// A branch that ends in some cases is taken to go on in the others on purpose.
    FALLS_THROUGH = Warning "falls-through";
    /// Every option of a choice has a condition, and all of them can fail at once.
    /// The player could then pick none. Add an option that has no condition.
    NO_OPEN_OPTION = Warning "no-open-option";
    /// A `call` keeps a result, and the event gives none.
    /// Close the event with `end VALUE`. It is a note where only some of its ways lack that.
    NO_RESULT = Warning "no-result";
    /// An instruction or an attribute stands where it does nothing.
    /// `fg_ev` needs a fight after it, and `not_in_quests` an event that some quest leads to.
    NO_EFFECT = Warning "no-effect";
        /// A playtest came to a line that would stop the game.
    /// The finding gives the `play` command that repeats it. It is a warning where it rests on values that the playtest made up.
    RUN_FAULT = Error "run-fault";
    /// A playtest came to a line that the game passes over: a division by zero, say, or a computed label that does not exist.
    /// The finding gives the `play` command that repeats it. It is a note where it rests on values that the playtest made up.
    RUN_REMARK = Warning "run-remark";
    /// A run of a playtest went past a limit on steps, calls or the size of a value.
    /// Most likely a loop has no way out. It is a note where it rests on values that the playtest made up.
    ENDLESS_RUN = Warning "endless-run";
/// An actor speaks, and neither the scene nor any that it calls or comes from places that actor.
    /// Add an `ACTOR` line, or correct the speaker's number.
    SPEAKER_WITHOUT_ACTOR = Note "speaker-without-actor";
}
