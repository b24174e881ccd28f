crate::declare_rules! { pub(super),
    /// A GUID does not have the form `{xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx}`.
    /// Each `x` is a hexadecimal digit, and the braces belong to it. `/ev get guid` copies one in
    /// the game. In a link it is a warning.
    BAD_GUID = Error "bad-guid";

    /// An event's `type` is not in the guide, so its parameters were not checked.
    /// Mend the spelling. If the game has the type, list it as `event_types` under `[known]`.
    UNKNOWN_EVENT_TYPE = Warning "unknown-event-type";

    /// A link is not written as a GUID and a signal's name, `["{…}", "default"]`.
    /// That is the shape that the guide describes, and the game may not read another.
    LINK_SHAPE = Warning "link-shape";

    /// A simple event, such as `unlock` or `play_sound`, has links.
    /// It never sends a signal. Move the links to the trigger that starts it.
    LINK_FROM_SIMPLE_EVENT = Warning "link-from-simple-event";

    /// A `default` signal goes to a passive trigger, such as `coming` or `open`.
    /// Only the player sets those off. Send `activate`, `deactivate` or `reset`, or link to what the
    /// trigger starts.
    SIGNAL_TO_PASSIVE = Warning "signal-to-passive";

    /// An event that is no `hub` sends `pipe` or `pipe_inv`.
    /// Only a hub knows these signals. Send another, or put a hub in between.
    PIPE_OUTSIDE_HUB = Warning "pipe-outside-hub";

    /// The `count` of a `dispatch` or `timed_dispatch` is not the number of its links.
    /// It then never reaches some links, or spends turns on none. Make the two equal.
    DISPATCH_COUNT = Warning "dispatch-count";

    /// A `chrono` starts a `chrono` directly.
    /// The game has one such timer, and cannot chain it. Use a `chrono_local` for one of them, or
    /// put one in between.
    CHAINED_CHRONO = Warning "chained-chrono";

    /// A `view_leave` has an `update` zone other than `world`.
    /// The guide says that it works properly only there. Write `"update": "world"`.
    VIEW_LEAVE_ZONE = Warning "view-leave-zone";

    /// An event waits for a signal that nothing in the mod sends.
    /// Link a trigger to it with `default`. If something elsewhere in the world does, or you start
    /// it with `/ev emit`, allow this rule.
    UNTRIGGERED_EVENT = Warning "untriggered-event";

    /// Events set each other off in a ring, and none of them waits.
    /// The signal may circle without end and freeze the game. Put a `chrono_local` into the ring.
    LOOP_WITHOUT_DELAY = Warning "loop-without-delay";

    /// The least value of a random level, rarity, health or drop is above the greatest.
    /// No number lies between them. Swap the two.
    MIN_ABOVE_MAX = Error "min-above-max";

    /// A monster has a fixed level, rarity or health, and also limits for a random one.
    /// Only one of them can count. Remove the other.
    FIXED_AND_RANDOM = Warning "fixed-and-random";

    /// The second corner of a `coming_zone` lies before the first.
    /// The game may take the rectangle for empty. Put the smaller numbers into `dx1` and `dy1`.
    REVERSED_ZONE = Warning "reversed-zone";

    /// A room export is cut short or damaged.
    /// Chats and forums cut long pastes. Run `/export` again, and save all that it copies.
    BROKEN_ROOM = Error "broken-room";

    /// The file of a room export holds other text too, or the export is broken into lines.
    /// The game writes one unbroken word, and may not import anything else. Keep only that word.
    /// Line breaks alone are a note.
    TEXT_AROUND_ROOM = Warning "text-around-room";

    /// A `.txt` file under `assets/moddable` is no configuration, such as a README or a room export.
    /// The game loads every `.txt` there as configuration. Move it out, or change its extension.
    LOADED_AS_CONFIG = Warning "loaded-as-config";

    /// The mod defines an entry whose name starts with `pc_`.
    /// Those names belong to the game, and may collide with its own. Use a prefix such as `mod_`.
    RESERVED_PREFIX = Warning "reserved-prefix";
}
