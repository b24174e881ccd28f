modpacker_core::declare_rules! { pub(super),
    /// A GUID does not have the form `{xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx}`.
    /// Each `x` is a hexadecimal digit, and the braces are part of the GUID. In the game,
    /// `/ev get guid` copies one. A bad GUID in a link is only a warning.
    BAD_GUID = Error | Warning "bad-guid";

    /// An event's `type` is not in the guide, so its parameters were not checked.
    /// Fix the spelling. If the game has the type, list it as `event_types` under `[known]`.
    UNKNOWN_EVENT_TYPE = Warning "unknown-event-type";

    /// A link is not written as a GUID and a signal's name, `["{…}", "default"]`.
    /// The guide describes this form, and the game may not read any other.
    LINK_SHAPE = Warning "link-shape";

    /// A simple event, such as `unlock` or `play_sound`, has links.
    /// It never sends a signal. Move the links to the trigger that starts it.
    LINK_FROM_SIMPLE_EVENT = Warning "link-from-simple-event";

    /// A `default` signal goes to a passive trigger, such as `coming` or `open`.
    /// Only the player can set off such a trigger. Send `activate`, `deactivate` or `reset`, or
    /// link to the event that the trigger starts.
    SIGNAL_TO_PASSIVE = Warning "signal-to-passive";

    /// An event that is not a `hub` sends `pipe` or `pipe_inv`.
    /// Only a hub can send these signals. Send another signal, or put a hub in between.
    PIPE_OUTSIDE_HUB = Warning "pipe-outside-hub";

    /// The `count` of a `dispatch` or `timed_dispatch` is not the number of its links.
    /// Some links then never get a signal, or some signals go to no link. Make the two numbers
    /// equal.
    DISPATCH_COUNT = Warning "dispatch-count";

    /// A `chrono` starts a `chrono` directly.
    /// The game has only one such timer, so one cannot start another. Use a `chrono_local` for one
    /// of them, or put a `chrono_local` in between.
    CHAINED_CHRONO = Warning "chained-chrono";

    /// A `view_leave` has an `update` zone other than `world`.
    /// The guide says that it works properly only with `world`. Write `"update": "world"`.
    VIEW_LEAVE_ZONE = Warning "view-leave-zone";

    /// An event waits for a signal that nothing in the mod sends.
    /// Link a trigger to it with `default`. If something elsewhere in the world sends the signal,
    /// or you start the event with `/ev emit`, allow this rule.
    UNTRIGGERED_EVENT = Warning "untriggered-event";

    /// Events trigger each other in a loop, and none of them waits.
    /// The signal may go round forever and freeze the game. Put a `chrono_local` into the loop.
    LOOP_WITHOUT_DELAY = Warning "loop-without-delay";

    /// The minimum of a random level, rarity, health or drop is above its maximum.
    /// No number fits both. Swap the two.
    MIN_ABOVE_MAX = Error "min-above-max";

    /// A monster has a fixed level, rarity or health, and also limits for a random one.
    /// Only one of the two can be used. Remove the other.
    FIXED_AND_RANDOM = Warning "fixed-and-random";

    /// The second corner of a `coming_zone` comes before the first.
    /// The game may treat the rectangle as empty. Put the smaller numbers into `dx1` and `dy1`.
    REVERSED_ZONE = Warning "reversed-zone";

    /// A room export is cut short or damaged.
    /// Chats and forums cut off long texts. Run `/export` again, and save everything that it
    /// copies.
    BROKEN_ROOM = Error | Warning "broken-room";

    /// The file of a room export also contains other text, or the export is split into lines.
    /// The game writes an export as one long word, and may not import anything else. Keep only that
    /// word. If line breaks are the only problem, this is a note.
    TEXT_AROUND_ROOM = Warning | Note "text-around-room";

    /// A `.txt` file under `assets/moddable` is not configuration: it is a README or a room export, for example.
    /// The game loads every `.txt` there as configuration. Move it out, or change its extension.
    LOADED_AS_CONFIG = Warning "loaded-as-config";

    /// The folder `moddable` is not at `assets/moddable`.
    /// The zip then does not put its files where the game loads them, and players must move them by
    /// hand. Put `assets` at the top of the mod, and `moddable` in it.
    MODDABLE_ROOT = Warning "moddable-root";

    /// The mod defines an entry whose name starts with `pc_`.
    /// The game uses that prefix, so your name may clash with one of its own. Use a prefix such as
    /// `mod_`.
    RESERVED_PREFIX = Warning "reserved-prefix";
}
