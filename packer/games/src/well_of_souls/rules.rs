modpacker_core::declare_rules! { pub(super),
    /// An `#include` names a file that the world does not have.
    /// The game runs without those lines. Fix the name, add the file, or remove the line.
    MISSING_INCLUDE = Warning "missing-include", "add the file, correct the name, or remove this line";

    /// A file includes itself, directly or through other files.
    /// The game would never finish loading. Remove one `#include` of the cycle.
    INCLUDE_CYCLE = Error "include-cycle";

    /// A comment follows the name in an `#include`.
    /// The game may take the whole rest of the line as the name. Give the comment its own line.
    INCLUDE_COMMENT = Note "include-comment";

    /// No `#include` leads to this text file, so the game never reads it.
    /// It ships unchecked. Include it, remove it, or mark it as `text` under `[files]`.
    NEVER_INCLUDED = Note "never-included";

    /// A section is opened, for example with `+ITEMS`, but never closed.
    /// The game may read the lines after it as rows of that section, or skip them. Add the closing
    /// line, such as `-ITEMS`.
    UNCLOSED_SECTION = Warning "unclosed-section";

    /// A `+` or `-` line names an unknown section, opens a section again, or closes one that is not open.
    /// The game logs it, and may skip the rows. Open and close each of the sixteen sections once.
    SECTION_MARKER = Warning "section-marker";

    /// A line has no meaning where it is: outside every section or scene, or among rows or keys.
    /// It is often a comment without its `;`, or the second half of a line that was broken in two.
    STRAY_WORLD_LINE = Warning "stray-world-line";

    /// A row has fewer columns than its table needs.
    /// The game may drop it. An empty column still needs its comma.
    SHORT_ROW = Warning "short-row";

    /// A row, a dotted field or a command has more values than it takes.
    /// The game ignores the extra ones. Often a text is missing its quotes, or two lines have been
    /// joined.
    SURPLUS_VALUES = Warning "surplus-values";

    /// A text is read as several columns: it has a space but no quotes, or it has a quote inside it.
    /// All later columns are shifted. Put double quotes around the text, and none inside it.
    UNQUOTED_COLUMN = Warning "unquoted-column";

    /// A double quote is never closed, so the text runs to the end of the line.
    /// Close it. This is only a note if no later column becomes part of the text.
    UNCLOSED_COLUMN = Warning "unclosed-column";

    /// The game reads only the digits at the start of a number, and silently drops the rest.
    /// `l41` is 0, and `1O0` is 1. Type the number again.
    MISREAD_NUMBER = Warning "misread-number";

    /// The rows of a class in `+LEVELS` are incomplete or out of order.
    /// A class starts with its level 0 row, then its keyword rows, then a level 1 row with a name.
    CLASS_ROWS = Warning "class-rows";

    /// A line of a scene does not start with a command that the game knows.
    /// The game skips it. Fix the spelling, or start speech with `1:`, `H:` or `N:`.
    UNKNOWN_QUEST_COMMAND = Warning "unknown-quest-command";

    /// A condition, an object to give or take, a menu choice or a cookie is written wrongly.
    /// The game skips it, or reads something else. The message shows the correct form.
    BAD_QUEST_CODE = Warning "bad-quest-code";

    /// A cookie has no name, as in `#<>`.
    /// Nothing can set it, so it is always empty. Write its name.
    EMPTY_COOKIE_NAME = Warning "empty-cookie-name", "write its name";

    /// A jump names a label that its scene does not have.
    /// The game continues with the next line. A label of another scene is written `47@name`.
    UNKNOWN_SCENE_LABEL = Warning "unknown-scene-label", "add the label, or write `47@name` for one in scene 47";

    /// A jump names a scene by its number alone.
    /// A scene's number counts only with `@` in the same word, as in `47@name`. Otherwise the game
    /// probably looks for a label of that name. To start a scene from its top, write `GOTO SCENE 47`.
    BARE_SCENE_NUMBER = Warning "bare-scene-number";

    /// A scene adds both a `GAME` and an `OFFER`.
    /// A scene can have only one of the two. Move the other to a scene of its own.
    GAME_AND_OFFER = Warning "game-and-offer";

    /// `+ELEMENTS` has rows, but some of the eight rows from 0 to 7 are missing.
    /// Spells, items and monsters rely on all eight. Add the missing rows.
    MISSING_ELEMENTS = Warning "missing-elements";

    /// A spell of element 0, which heals, has 0 for its damage.
    /// For other spells, 0 means that the game picks the amount, but not for healing spells. Give
    /// the amount.
    HEALS_NOTHING = Warning "heals-nothing";

    /// A scene has two labels with the same name.
    /// Every jump goes to the first. Rename or remove the other.
    REPEATED_SCENE_LABEL = Warning "repeated-scene-label";

    /// Nothing jumps to a label, and it is not one of the game's event labels.
    /// That does no harm, unless a jump or an event was meant to lead there.
    UNUSED_SCENE_LABEL = Note "unused-scene-label";

    /// A picture, a sound or a page is not in the world, but may be one of the game's own.
    /// Each name is reported only once. If the game has the file, list it as
    /// `stock_files` under `[known]` in `modpacker.toml`.
    MAYBE_STOCK_FILE = Note "maybe-stock-file";

    /// A frame or a cell is past the end of its film strip or sheet.
    /// The game has nothing to draw there. Frames and cells count from 0.
    FRAME_OUTSIDE_SHEET = Warning "frame-outside-sheet";

    /// A map's terrain does not have the size that its picture needs.
    /// One pixel of a `.ter` file covers 4 by 4 pixels of the map. Paint the terrain again.
    TERRAIN_SIZE = Warning "terrain-size";

    /// A `.obl`, `.mon` or `.ter` file does not have the size or the form that the editor writes.
    /// The game loads what is there. Restore the file, or save the map again.
    DAMAGED_MAP_FILE = Warning "damaged-map-file";

    /// Two maps have the same root name.
    /// They then share their links, monsters, terrain and music. Give each map its own root name.
    SHARED_MAP_ROOT = Warning "shared-map-root";

    /// `world.ver` is damaged, or was signed for a different version from the one in `world.ini`.
    /// Only the game can write it: run `/version` there, and then pack.
    WORLD_SIGNATURE = Warning "world-signature";
}

/// The rules which say that a line was not read as meant, those nearest to the cause first.
pub(super) static MISREADING: [&modpacker_core::Rule; 8] = [
    &UNCLOSED_COLUMN,
    &UNQUOTED_COLUMN,
    &SHORT_ROW,
    &STRAY_WORLD_LINE,
    &UNKNOWN_QUEST_COMMAND,
    &MISSING_INCLUDE,
    &SURPLUS_VALUES,
    &modpacker_core::rules::UNKNOWN_FIELD,
];

/// The same for one value of a line.
pub(super) static MISREADING_A_VALUE: [&modpacker_core::Rule; 4] = [
    &BAD_QUEST_CODE,
    &MISREAD_NUMBER,
    &modpacker_core::rules::MISSING_FILE,
    &modpacker_core::rules::UNKNOWN_VALUE,
];
