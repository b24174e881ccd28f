crate::declare_rules! { pub(super),
    /// A comment mark, `//` or `---`, stands in the middle of text that players read.
    /// The game drops the rest of the line, as it would in a web address. Reword the text.
    TEXT_CUT_SHORT = Warning "text-cut-short";

    /// A line is spelt in a way that the guide does not show.
    /// We can tell what it means, but the game may not. The message gives the guide's spelling.
    UNDOCUMENTED_SPELLING = Warning "undocumented-spelling";

    /// An event stands in a file of jobs, items or monsters, or one of those in a file of events.
    /// The game probably reads a whole file as one kind. Move the record to a file of its own kind.
    MISPLACED_RECORD = Warning "misplaced-record";

    /// A monster has a `>` setting with no `spell:` above it, or more than four spells.
    /// A setting belongs to the spell before it, and the game takes four spells at most.
    MONSTER_SPELLS = Warning "monster-spells";

    /// A scenario's regions do not hold 64 tiles, or have too few locations.
    /// The board has 64 tiles, and its regions need at least 2, 1, 1 and 2 locations.
    REGION_TILES = Error "region-tiles";

    /// A song's loop points make no loop, or lie past the end of the song.
    /// Both count milliseconds, and `loop_left` must come before `loop_right`.
    LOOP_POINTS = Warning "loop-points";

    /// A job, a weapon or an armor has no `gfx`, and nothing has the name that the game then uses.
    /// Define a sprite called `job_ID`, `weapon_ID` or `armor_ID`, or name another with `gfx`.
    MISSING_GRAPHIC = Warning "missing-graphic";

    /// A front hair has a tag that no back hair in the mod has.
    /// The menu skips it, unless a back hair of the base game has that tag.
    UNMATCHED_HAIR = Note "unmatched-hair";

    /// No weapon, armor or relic is `wanted_by` a new job.
    /// An event that gives `#jobarea` crashes for a player with that job. Tag some gear for it.
    JOB_WITHOUT_GEAR = Warning "job-without-gear";

    /// A reward table lists no item.
    /// The game has nothing to draw from it. Add an item, one a line, below its heading.
    EMPTY_REWARD = Warning "empty-reward";

    /// A record has the id of one in the base game, and so replaces it.
    /// If that is not what you meant, give it an id of its own.
    REPLACES_BASE = Note "replaces-base";

    /// Two ids of one table differ only in letter case.
    /// The game may take them for one. Rename either.
    SIMILAR_IDS = Warning "similar-ids";

    /// A line of an event starts with a word that is no instruction we know.
    /// The guide has lost some of its instructions, so it is reported once. If the game takes it,
    /// list it as `instructions` under `[known]` in `modpacker.toml`.
    UNKNOWN_INSTRUCTION = Warning "unknown-instruction";

    /// A script calls a function that we do not know.
    /// The game refuses one that it lacks, but the guide has lost its list. If the game takes it,
    /// list it as `functions` under `[known]` in `modpacker.toml`.
    UNKNOWN_FUNCTION = Warning "unknown-function";

    /// A script reads a variable that nothing sets and that we do not know as built in.
    /// It may be text that lacks its quotes. If the game has it, list it as `variables` under
    /// `[known]` in `modpacker.toml`.
    UNKNOWN_VARIABLE = Warning "unknown-variable";

    /// An event reads a local that only another event sets.
    /// Locals do not follow `goto` or `call`. Pass the value as an argument, or use `setvar`.
    LOCAL_ELSEWHERE = Warning "local-elsewhere";

    /// An instruction, a function or an event is given too few arguments, too many, or the wrong kind.
    /// It is an error where an instruction lacks one that the guide requires.
    WRONG_ARGUMENTS = Warning "wrong-arguments";

    /// An operator is used on a value that it does not work on, or divides by zero.
    /// It is a warning where the game converts the value, or just finds the two unequal.
    WRONG_OPERAND = Error "wrong-operand";

    /// A fixed index lies outside its select or list.
    /// Indices count from 0. In a select, the game logs a warning and takes the first entry.
    INDEX_OUT_OF_RANGE = Warning "index-out-of-range";

    /// Nothing jumps to a label.
    /// The game refuses to compile that. Remove the label, or add the `jump`.
    UNUSED_EVENT_LABEL = Error "unused-event-label";

    /// An event has two labels of one name.
    /// The game refuses to compile that. Rename one.
    REPEATED_EVENT_LABEL = Error "repeated-event-label";

    /// A jump names a label that its event does not have.
    /// Add the label. To go on in another event, use `goto`. It is a warning where another event
    /// has the label, since the guide is unclear on that.
    UNKNOWN_EVENT_LABEL = Error "unknown-event-label";

    /// `rng N` or a choice is followed by too few statements, or a choice lacks its options.
    /// Each outcome needs one statement; several lines count as one inside `{ }`.
    TOO_FEW_OUTCOMES = Warning "too-few-outcomes";

        /// A line is indented as if an `if`, a `while` or a choice governed it, and it does not; or the other way round.
    /// The game ignores indentation. Put the lines that belong together in `{ }`.
    MISLEADING_INDENTATION = Warning "misleading-indentation";
    /// An event has attributes that exclude each other, such as `first_only` and `notfirst_only`.
    /// It is then never drawn. It is a note where an attribute merely has no effect.
    CONFLICTING_ATTRIBUTES = Warning "conflicting-attributes", "remove one of them";
    /// `add_ee` or a scenario's `enchant_events` names an event that is no enchantment.
    /// Only an event with an `enchantment` line has a name and a place on the map.
    NOT_AN_ENCHANTMENT = Warning "not-an-enchantment", "add `enchantment NAME` to that event";

    /// `add_quest` runs, and nothing has set the quest's name, event or reward.
    /// Put `q_nm`, `q_ev` and `q_rew` before it, here or in an event that leads here.
    INCOMPLETE_QUEST = Warning "incomplete-quest";

    /// A statement stands before the first `id:`, or after a `global`, which ends an event.
    /// It belongs to no event and never runs. Move the `global`, or add an `id:` line.
    OUTSIDE_EVENT = Warning "outside-event";

    /// A global reads another that is defined further down.
    /// Globals are worked out in order, so that one has no value yet. Swap them.
    GLOBAL_ORDER = Warning "global-order";

    /// An event has the id of one in the base game or a dependency, and lacks `override`.
    /// The game refuses that. Add `override` after the id, or choose another id. It is a warning
    /// for a dependency's event, since the guide does not say how mods meet.
    MISSING_OVERRIDE = Error "missing-override";


    /// A random event lacks its `group` or its `loc`.
    /// The game cannot draw it. Add them, or mark it `special` if something else starts it.
    NEVER_DRAWN = Warning "never-drawn";
}
