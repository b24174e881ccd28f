modpacker_core::declare_rules! { pub(super),
    /// A comment mark, `//` or `---`, is in the middle of text that players read.
    /// The game drops the rest of the line, even in a web address. Reword the text.
    TEXT_CUT_SHORT = Warning "text-cut-short";

    /// A line is spelt in a way that the guide does not show.
    /// modpacker understands it, but the game may not. The message gives the guide's spelling.
    UNDOCUMENTED_SPELLING = Warning "undocumented-spelling";

    /// An event is in a file of jobs, items or monsters, or one of those is in a file of events.
    /// The game probably expects only one kind of record in a file. Move the record to a file of
    /// its own kind.
    MISPLACED_RECORD = Warning "misplaced-record";

    /// A monster has a `>` setting with no `spell:` above it, or more than four spells.
    /// A setting belongs to the spell before it, and the game takes four spells at most.
    MONSTER_SPELLS = Warning "monster-spells";

    /// The chances of a monster's spells add up to more than 100.
    /// It casts one spell in a turn at most, so they cannot all come as often as they say. Lower
    /// them.
    SPELL_CHANCES = Warning "spell-chances";

    /// A boss is weak to Nasty.
    /// The spells that knock out at once are Nasty, so one of them can end the last fight. Write
    /// `nasty: 1`.
    WEAK_BOSS = Warning "weak-boss";

    /// A monster has `skip_ending`, and also `exp` or `gold`.
    /// The ending that is skipped is what pays them. Give the reward in its `win_ev`.
    UNPAID_REWARD = Warning "unpaid-reward";

    /// A scenario's regions do not add up to 64 tiles, or have too few locations.
    /// The board has 64 tiles, and its regions need at least 2, 1, 1 and 2 locations.
    REGION_TILES = Error "region-tiles";

    /// A song's loop points do not make a loop, or are past the end of the song.
    /// Both are in milliseconds, and `loop_left` must come before `loop_right`.
    LOOP_POINTS = Warning "loop-points";

    /// A job, a weapon or an armor has no `gfx`, and there is no sprite with the default name.
    /// Define a sprite called `job_ID`, `weapon_ID` or `armor_ID`, or name another sprite with
    /// `gfx`.
    MISSING_GRAPHIC = Warning "missing-graphic";

    /// A front hair has a tag that no back hair in the mod has.
    /// The menu skips it, unless a back hair of the base game has that tag.
    UNMATCHED_HAIR = Note "unmatched-hair";

    /// No weapon, armor or relic is `wanted_by` a new job.
    /// An event that gives `#jobarea` crashes for a player with that job. Add the job to the
    /// `wanted_by` of some gear.
    JOB_WITHOUT_GEAR = Warning "job-without-gear";

    /// A reward table lists no item.
    /// The game has nothing to pick from it. Add items below its heading, one per line.
    EMPTY_REWARD = Warning "empty-reward";

    /// A record has the id of one in the base game, and so replaces it.
    /// If that is not what you meant, give it an id of its own.
    REPLACES_BASE = Note "replaces-base";

    /// Two ids of one table differ only in letter case.
    /// The game may treat them as the same id. Rename one of them.
    SIMILAR_IDS = Warning "similar-ids";

    /// A line of an event starts with a word that is not a known instruction.
    /// modpacker does not know every instruction, so each word is reported only once. If the
    /// game accepts it, list it as `instructions` under `[known]` in `modpacker.toml`.
    UNKNOWN_INSTRUCTION = Warning "unknown-instruction";

    /// A script calls a function that modpacker does not know.
    /// The game refuses a function that it does not have, but modpacker does not know them all.
    /// If the game accepts this one, list it as `functions` under `[known]` in `modpacker.toml`.
    UNKNOWN_FUNCTION = Warning "unknown-function";

    /// A script reads a variable that nothing sets and that is not a known built-in variable.
    /// It may be text whose quotes are missing. If the game has the variable, list it as
    /// `variables` under `[known]` in `modpacker.toml`.
    UNKNOWN_VARIABLE = Warning "unknown-variable";

    /// An event reads a local variable that only another event sets.
    /// `goto` and `call` do not pass local variables on. Pass the value as an argument, or use
    /// `setvar`.
    LOCAL_ELSEWHERE = Warning "local-elsewhere";

    /// An instruction, a function or an event is given too few arguments, too many, or the wrong kind.
    /// This is an error if an instruction is missing an argument that the guide requires.
    WRONG_ARGUMENTS = Warning | Error "wrong-arguments";

    /// An operator is used on a value that it does not work on, or divides by zero.
    /// This is only a warning if the game converts the value, or just treats the two values as
    /// unequal.
    WRONG_OPERAND = Error | Warning "wrong-operand";

    /// A fixed index is outside its select or list.
    /// Indices count from 0. In a select, the game logs a warning and takes the first entry.
    INDEX_OUT_OF_RANGE = Warning "index-out-of-range";

    /// Nothing jumps to a label.
    /// The game refuses to compile that. Remove the label, or add the `jump`.
    UNUSED_EVENT_LABEL = Error | Warning "unused-event-label";

    /// An event has two labels with the same name.
    /// The game refuses to compile that. Rename one.
    REPEATED_EVENT_LABEL = Error "repeated-event-label";

    /// A jump names a label that its event does not have.
    /// Add the label. To continue in another event, use `goto`. This is only a warning if another
    /// event has the label, because the guide does not make clear whether that works.
    UNKNOWN_EVENT_LABEL = Error | Warning "unknown-event-label";

    /// `rng N` or a choice is followed by too few statements, or a choice has no options.
    /// Each outcome needs one statement; several lines count as one inside `{ }`.
    TOO_FEW_OUTCOMES = Warning "too-few-outcomes";

    /// A line is indented as if it belonged to an `if`, a `while` or a choice, but it does not; or the other way round.
    /// The game ignores indentation. Put the lines that belong together in `{ }`.
    MISLEADING_INDENTATION = Warning "misleading-indentation";

    /// An event has attributes that contradict each other, such as `first_only` and `notfirst_only`.
    /// The event is then never drawn. This is only a note if an attribute just has no effect.
    CONFLICTING_ATTRIBUTES = Warning | Note "conflicting-attributes", "remove one of them";

    /// `add_ee` or a scenario's `enchant_events` names an event that is not an enchantment.
    /// Only an event with an `enchantment` line has a name and a place on the map.
    NOT_AN_ENCHANTMENT = Warning "not-an-enchantment", "add `enchantment NAME` to that event";

    /// `add_quest` runs before the quest's name, event or reward has been set.
    /// Put `q_nm`, `q_ev` and `q_rew` before it, here or in an event that leads here.
    INCOMPLETE_QUEST = Warning "incomplete-quest";

    /// `q_diff`, `q_area` or another `q_` instruction comes after the last `add_quest` of its event.
    /// They describe the next quest that is added, not the one before. Move it above `add_quest`.
    LATE_QUEST_SETTING = Warning "late-quest-setting", "move it above `add_quest`";

    /// Text for players has a `<tag>` that modpacker does not know.
    /// The game fills in `<location>`, and may show another tag as it is typed. If the game has
    /// this one, list it as `tags` under `[known]` in `modpacker.toml`.
    UNKNOWN_TAG = Warning "unknown-tag";

    /// A statement comes before the first `id:`, or after a `global`, which ends an event.
    /// It belongs to no event and never runs. Move the `global`, or add an `id:` line.
    OUTSIDE_EVENT = Warning "outside-event";

    /// A global reads another global that is defined further down.
    /// Globals get their values from top to bottom, so the other one has no value yet. Swap them.
    GLOBAL_ORDER = Warning "global-order";

    /// An event has the same id as one in the base game or a dependency, but no `override`.
    /// The game refuses that. Add `override` after the id, or choose another id. For a dependency's
    /// event this is only a warning, because the guide does not say what happens between two mods.
    MISSING_OVERRIDE = Error | Warning "missing-override";

    /// A random event is missing its `group` or its `loc`.
    /// The game cannot draw it. Add them, or mark it `special` if something else starts it.
    NEVER_DRAWN = Warning | Note "never-drawn";
}
