crate::declare_rules! { pub(super),
    /// A comment mark, `//` or `---`, stands in the middle of text that players read.
    /// The game drops the rest of the line, as it would in a web address. Reword the text.
    TEXT_CUT_SHORT = Warning "text-cut-short";

    /// A line is spelt in a way that the guide does not show.
    /// We can tell what it means, but the game may not. The message gives the guide's spelling.
    UNDOCUMENTED_SPELLING = Warning "undocumented-spelling";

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
}
